"""Drives the screen through Textual's Pilot, with real key presses."""

import asyncio
import contextlib
import functools

from auditcore.review.session import Options
from tui.app import ReviewApp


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
        await self.pilot.press(*keys)
        await self.settle()

    async def type(self, text):
        """The text, then enter."""
        await self.press(*("space" if letter == " " else letter for letter in text), "enter")

    async def settle(self):
        async with asyncio.timeout(120):
            await self.pilot.pause()
            while self.app.job:
                await asyncio.sleep(0.01)
        await self.pilot.pause()
        await self.pilot.pause()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def open_id(self):
        return self.app.session.packet.claims[self.app.modes[0].queue.current].receipt_id

    def verdict(self, receipt_id):
        return next(each for each in self.app.session.audit.verdicts if each.claim.receipt_id == receipt_id)


@contextlib.asynccontextmanager
async def reviewing(workspace, size=(120, 40), **options):
    app = ReviewApp(workspace, lambda: Options(**{"reviewer": "kim", **options}))
    async with app.run_test(size=size) as pilot:
        reviewer = Reviewer(app, pilot)
        await reviewer.settle()
        yield reviewer
