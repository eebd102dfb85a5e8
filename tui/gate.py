"""Keeps keys that were typed ahead in order.

Textual's dialogs and inputs take the keyboard a moment after the key that opens them, so a reason typed in
a burst would act as commands. The gate lets a key through only when the last has had all its effects.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

Typed = events.Key | events.Paste


class Gate:
    def __init__(self, app: App[Any], is_busy: Callable[[], bool]) -> None:
        self.waiting: asyncio.Queue[Typed] = asyncio.Queue()
        self._app, self._is_busy = app, is_busy
        self._holds_one = False

    @property
    def is_empty(self) -> bool:
        return self.waiting.empty() and not self._holds_one

    async def run(self, deliver: Callable[[Typed], Awaitable[None]]) -> None:
        while True:
            event = await self.waiting.get()
            self._holds_one = True
            await self.settled()
            searches = [each for each in self._app.workers if each.node is self._app.screen]
            if searches and not (isinstance(event, events.Key) and event.is_printable):
                while not all(each.is_finished for each in searches):  # the palette is listing matches
                    await asyncio.sleep(0.003)
                await self.settled()
            self._holds_one = False
            await deliver(event)
            self.waiting.task_done()

    async def settled(self) -> None:
        """Returns once no message is on its way, and no step is under way."""
        app = self._app
        while True:
            while self._is_busy():
                await asyncio.sleep(0.003)
            screen, focused = app.screen, app.focused
            for node in (focused or screen).ancestors_with_self:
                await _has_handled_all(node)
            is_unchanged = screen is app.screen and focused is app.focused and not self._is_busy()
            nodes = (app, *screen.walk_children(with_self=True))
            if is_unchanged and not any(node.message_queue_size for node in nodes if node.is_running):
                return


async def _has_handled_all(node: MessagePump) -> None:
    reached = asyncio.get_running_loop().create_future()
    if node.call_later(_arrive, reached):
        await asyncio.wait([reached], timeout=0.1)  # a node that closes meanwhile never answers


def _arrive(reached: asyncio.Future[None]) -> None:
    reached.set_result(None)
