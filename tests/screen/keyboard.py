"""Drives the screen with real key events, each call's keys in one burst."""

import asyncio
import contextlib
import functools
import re

from textual import events
from textual.keys import key_to_character

from auditcore.review.session import Options
from tui.app import ReviewApp

_NAMES = {" ": "space", "/": "slash", "?": "question_mark", ":": "colon"}
_NAMES |= {"[": "left_square_bracket", "]": "right_square_bracket"}


def on_screen(test):
    """Lets an async test run without a plugin."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Reviewer:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def press(self, *keys):
        for key in keys:
            character = key if len(key) == 1 else key_to_character(key)
            await self.app.on_event(events.Key(_NAMES.get(key, key), character))
        await self.settle()

    async def type(self, text):
        """The text, then enter."""
        await self.press(*text, "enter")

    async def settle(self):
        async def finished():
            await self.app.gate.waiting.join()
            await self.app.gate.settled()

        waiting = asyncio.ensure_future(finished())
        async with asyncio.timeout(120):
            while not waiting.done() and self.app.return_code is None:
                await asyncio.wait([waiting], timeout=0.1)
        waiting.cancel()
        if self.app.crash:
            raise self.app.crash

    async def shown(self):
        """The whole screen, once it is painted."""
        for _ in range(3):
            await self.settle()
            await self.app.screen.wait_for_refresh()
        return self.painted

    @property
    def painted(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def lines(self, pane=None):
        """Of the screen or of one pane, without borders and padding."""
        lines = (await self.shown()).split("\n")
        if pane is not None:
            left, top, right, bottom = self.app.screen.panes[pane].region.corners
            lines = [line[left:right] for line in lines[top:bottom]]
        return [" ".join(re.sub("[│▁-▇]", " ", line).split()) for line in lines]

    async def where(self, text):
        lines = (await self.shown()).split("\n")
        return next((line.index(text), y) for y, line in enumerate(lines) if text in line)

    async def click(self, text):
        await self.pilot.click(offset=await self.where(text))
        await self.shown()

    async def sees(self, *texts):
        shown = await self.shown()
        assert all(text in shown for text in texts), f"{[t for t in texts if t not in shown]} in\n{shown}"

    async def does_not_see(self, text):
        assert text not in await self.shown()

    @property
    def session(self):
        return self.app.opening.review.session

    @property
    def desk(self):
        return self.app.screen_stack[1].desk

    @property
    def steps(self):
        return [step.summary for step in self.session.log.steps]

    @property
    def open_id(self):
        return self.session.packet.claims[self.desk.at].receipt_id

    def verdict(self, receipt_id):
        return next(each for each in self.session.audit.verdicts if each.claim.receipt_id == receipt_id)


@contextlib.asynccontextmanager
async def reviewing(workspace, size=(120, 40), **options):
    app = ReviewApp(workspace, lambda: Options(**{"reviewer": "kim", **options}))
    async with app.run_test(size=size, notifications=True) as pilot:
        reviewer = Reviewer(app, pilot)
        await reviewer.settle()
        yield reviewer
