"""What every page asks of the app: keys in order, steps that ask and wait, slow work, and the theme."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.notifications import SeverityLevel
from textual.worker import WorkerFailed

from auditcore.errors import ReviewError
from auditcore.model import Progress
from auditcore.text import one_line
from tui import actions, look, themes
from tui.escape_key import keep_escapes
from tui.gate import Gate, Typed
from tui.jobs import Job, Result
from tui.settings import read_settings

_SEVERITIES: dict[str, SeverityLevel] = {look.BAD: "error", look.WARN: "warning"}
_TERMINATED = 143  # as a shell reports SIGTERM


class Shell(App[str], inherit_bindings=False):
    TITLE = "expense-review"
    ENABLE_COMMAND_PALETTE = False  # each page opens it, on its own actions
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (look.NARROW, "wide")]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        keep_escapes()
        self.settings = read_settings()
        actions.remap(self.settings.keys)
        for theme in themes.textual_themes():
            self.register_theme(theme)
        self.wear(self.settings.theme)
        self.animation_level = "none"
        self.error_console = Console(quiet=True)  # Textual prints a crash with its variables: claims
        self.crash: BaseException | None = None
        self.job: Job[object] | None = None
        self.asking: object = None  # the dialog that a step waits for
        self.steps = 0
        self.gate = Gate(self, lambda: self.steps > 0 and self.screen is not self.asking)
        self.message = look.text()
        self._is_toasted = False
        self._event_loop: asyncio.AbstractEventLoop | None = None

    def on_load(self) -> None:
        self._event_loop = asyncio.get_running_loop()

    def on_mount(self) -> None:
        if self.settings.keys:
            self.set_keymap({name: ",".join(keys.split()) for name, keys in self.settings.keys.items()})
        self.run_worker(self.gate.run(self._deliver))

    def on_unmount(self) -> None:
        if self.job:
            self.job.cancelled = True

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Typed) or event.is_forwarded:
            await super().on_event(event)
            return
        key = event.key if isinstance(event, events.Key) else ""
        job = self.job if self.job and self.job.is_noticeable and self.gate.is_empty else None
        if key == "ctrl+c" and (selected := self.screen.get_selected_text()):
            self.copy_to_clipboard(selected)
        elif key in ("ctrl+c", "ctrl+q") or (job and key == "q"):
            self.exit()
        elif job and job.can_be_cancelled and key == "escape":
            job.cancelled = True
        elif isinstance(event, events.Paste):
            self.gate.waiting.put_nowait(events.Paste(one_line(event.text)))
        else:
            self.gate.waiting.put_nowait(events.Key("enter", "\r") if key == "ctrl+j" else event)

    def end_from_signal(self) -> None:
        """By way of the event loop, so that the terminal is restored."""
        if self._event_loop is None:
            sys.exit(_TERMINATED)
        self._event_loop.call_soon_threadsafe(partial(self.exit, return_code=_TERMINATED))

    def get_key_display(self, binding: Binding) -> str:
        return actions.key(binding.id) if binding.id else super().get_key_display(binding)

    def wear(self, theme: str) -> None:
        self.console.push_theme(themes.text_styles(theme))
        self.theme = theme

    def say(self, message: str, style: str = look.GOOD) -> None:
        """Shown until the next action."""
        self.message = look.text(message, style=style)
        if self._is_toasted:
            self._is_toasted = False
            self.clear_notifications()

    def toast_message(self) -> None:
        """For a message that is longer than a line."""
        if not self._is_toasted:
            self._is_toasted = True
            severity = _SEVERITIES.get(str(self.message.style), "information")
            self.notify(self.message.plain, severity=severity, timeout=60, markup=False)

    def start(self, step: Awaitable[object]) -> None:
        """Run a step that may ask or work. Keys wait for it, except while its dialog is open."""

        async def run() -> None:
            try:
                await step
            finally:
                self.steps -= 1

        self.steps += 1
        self.run_worker(run())

    async def work(self, title: str, task: Callable[[Progress], Result]) -> Result:
        """Run a task on another thread. Until it ends, nothing is drawn from the review.

        Not as a worker of its own: waiting for one fails when the app ends, and that counts as a crash.
        """
        job = Job(title, task)
        self.job = job  # type: ignore[assignment]
        try:
            result = await asyncio.to_thread(job.run)
        finally:
            job.cancelled, self.job = True, None
        if isinstance(result, ReviewError):
            raise result
        return result

    async def _deliver(self, event: Typed) -> None:
        if self.return_code is None:
            await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """Textual has no public way to learn what ended the app."""
        cause: BaseException = error
        while isinstance(cause, WorkerFailed):
            cause = cause.error
        self.crash = self.crash or cause
        super()._handle_exception(error)
