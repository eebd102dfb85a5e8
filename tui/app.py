"""The screen's frame: it hands each key to the topmost mode, and draws what the modes describe.

Textual's own inputs and modal screens take the keyboard a moment after the key that opens them, so a
reason typed in a burst would act as commands. Here the mode changes before the next key is looked at.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from auditcore.errors import Refused, ReviewError
from auditcore.model import Progress
from tui import look
from tui.escape_key import keep_escapes
from tui.jobs import Job, Result
from tui.modes.dialogs import Dialog, Notice, Picker
from tui.modes.help import Help, palette
from tui.modes.mode import Mode, Page
from tui.modes.opening import Opening
from tui.views.footer import keys_line, with_message
from tui.widgets.line import Line
from tui.widgets.pane import Content, Pane, document

if TYPE_CHECKING:
    from auditcore.review.session import Options, Session


class ReviewApp(App[str], inherit_bindings=False):
    TITLE = "expense-review"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, workspace: Path, options: Callable[[], Options]) -> None:
        super().__init__()
        keep_escapes()
        self.workspace, self.options = workspace, options
        self.opened: Session | None = None
        self.modes: list[Mode] = []
        self.job: Job[Any] | None = None
        self.crash: Exception | None = None
        self.heading: Callable[[int], tuple[Text, Text]] = lambda width: (look.text("expense-review"), Text())
        self._typed_ahead: deque[str | events.Paste] = deque()
        self._message = Text()
        self._is_drawn = False
        self._shape: object = None
        self._panes = [self._new_pane(name) for name in ("first", "second", "third")]
        self._dialog, self._body = self._new_pane("dialog"), Container(*self._panes, id="body")
        self._lines = {name: Line(id=name) for name in ("heading", "banner", "status", "keys")}

    @property
    def session(self) -> Session:
        assert self.opened is not None
        return self.opened

    @property
    def page(self) -> Page:
        return next(mode for mode in reversed(self.modes) if isinstance(mode, Page))

    def pane(self, nth: int) -> Pane:
        return self._panes[nth]

    def compose(self) -> ComposeResult:
        lines = self._lines
        yield from (
            lines["heading"],
            lines["banner"],
            self._body,
            lines["status"],
            lines["keys"],
            self._dialog,
        )

    def on_mount(self) -> None:
        self.modes.append(opening := Opening(self))
        self._ticker = self.set_interval(0.1, self._draw_progress, pause=True)
        self.job = Job("Opening the packet", lambda _: None)  # keys typed before the first paint wait too
        self.draw()
        self.call_after_refresh(opening.open)

    def on_unmount(self) -> None:
        if self.job:
            self.job.cancelled = True
        if self.opened:
            self.opened.release_lock()

    def on_resize(self) -> None:
        self.redraw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._typed(event)
        elif isinstance(event, events.Paste):
            self._typed_ahead.append(event)
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self._wheel(event)
        else:
            await super().on_event(event)
            return
        self._catch_up()

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        mode = self.modes[-1]
        if self.job:
            return
        if isinstance(mode, Picker) and click.pane is self._dialog and click.row is not None:
            mode.cursor = min(click.row, max(len(mode.shown) - 1, 0))
            self.attempt(mode.accept)
        elif isinstance(mode, Page) and click.pane in self._panes:
            mode.focus = self._panes.index(click.pane)
            if mode.focus == 0 and click.row is not None:
                mode.pick(click.row)
        self.redraw()

    def say(self, message: str, style: str = look.GOOD) -> None:
        """Shown until the next key."""
        self._message = look.text(message, style=style)

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except ReviewError as error:
            self.complain(error)

    def ask(self, question: Callable[..., object], *args: object) -> None:
        """Open a dialog. A refusal waits for enter or escape, so that an answer typed ahead is no command."""
        try:
            question(*args)
        except Refused as refusal:
            self.modes.append(Notice(self, str(refusal)))

    def complain(self, error: ReviewError) -> None:
        self.say(f"✗ {error}", look.BAD)

    def work(
        self,
        title: str,
        task: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[ReviewError], object] | None = None,
    ) -> None:
        """Run a task on another thread. Until it ends, keys wait and nothing is drawn from the session."""
        job = self.job = Job(title, task)

        def finish() -> None:
            self.job = None
            self._ticker.pause()
            try:
                result = job.result()
            except ReviewError as error:
                (failed or self.complain)(error)
            else:
                self.attempt(lambda: done(result))
            self._catch_up()

        self._ticker.resume()
        job.start(lambda: self.call_later(finish))

    def reload(
        self, title: str, task: Callable[[Progress], object], then: Callable[[], object] = lambda: None
    ) -> None:
        """`work` for a task that may load the session anew, of which every page must hear."""
        audit = self.session.audit

        def load(progress: Progress) -> None:
            task(progress)
            self.session.prepare_to_decide()

        def tell_pages() -> None:
            for mode in list(self.modes) if self.session.audit is not audit else ():
                if isinstance(mode, Page):
                    mode.reloaded()

        def done(_: None) -> None:
            tell_pages()
            then()

        def failed(error: ReviewError) -> None:
            tell_pages()
            self.complain(error)

        self.work(title, load, done, failed)

    def redraw(self) -> None:
        """Once, after a burst of keys."""
        if self._is_drawn:
            self._is_drawn = False
            self.call_later(self.draw)

    def draw(self) -> None:
        self._is_drawn = True
        if not self.modes or (self.job and self.opened):
            return
        page, top, width = self.page, self.modes[-1], self.size.width
        contents = page.panes()
        heading, banner = self.heading(width - 2)
        dialog = top.content() if isinstance(top, Dialog) else None
        if dialog is None and self._message.cell_len > width - 2:  # too long for the status line
            dialog = document("", [self._message])
        height = min(_height(dialog, width - 4) + 2, self.size.height * 2 // 3) if dialog else 0
        layout, shown = ("one", [page.focus]) if page.zoomed else (page.layout, range(len(contents)))
        self._arrange(
            layout, shown, page.focus if top is page else None, width < look.NARROW, bool(banner), height
        )
        for pane, content in zip(self._panes, contents, strict=False):
            pane.show(content)
        if dialog:
            self._dialog.show(dialog)
        self._lines["heading"].show(heading)
        self._lines["banner"].show(banner)
        labels = [(command.key, command.label) for command in top.commands()]
        status, keys = top.status(), keys_line(labels, top is page, width - 2)
        if top is page:
            status, keys = with_message(status, keys, self._message, width - 2)
        self._lines["status"].show(status)
        self._lines["keys"].show(keys)
        self._draw_progress()

    def _new_pane(self, name: str) -> Pane:
        return Pane(name, self.draw, lambda: self._is_drawn and not self.job)

    def _arrange(
        self, layout: str, shown: Sequence[int], focus: int | None, narrow: bool, banner: bool, dialog: int
    ) -> None:
        shape = layout, shown, focus, narrow, banner, dialog
        if shape == self._shape:  # restyling costs more than a key may
            return
        self._shape = shape
        self.screen.set_class(narrow, "narrow")
        self._body.set_classes(layout)
        # On a narrow screen the attachment stands beside both the queue and the claim.
        order = (0, 2, 1) if narrow and layout == "three" else (0, 1, 2)
        self._body.sort_children(key=lambda pane: order.index(self._panes.index(pane)))  # type: ignore[arg-type]
        for nth, pane in enumerate(self._panes):
            pane.display = nth in shown
            pane.set_class(nth == focus, "focused")
        self._lines["banner"].display = banner
        self._dialog.display = bool(dialog)
        self._dialog.styles.height = dialog
        self._dialog.set_class(focus is None, "focused")

    def _draw_progress(self) -> None:
        if (job := self.job) and job.is_noticeable:
            progress = look.bar(job.done, job.total, 20) if job.total else Text()
            self._lines["status"].show(
                Text.assemble(
                    look.text(f"{job.stage}… "),
                    progress,
                    ("  esc cancels" * job.can_be_cancelled, look.QUIET),
                )
            )

    def _typed(self, event: events.Key) -> None:
        key = event.character if event.is_printable and event.character else event.key
        waiting = self.job is not None and self.job.is_noticeable and not self._typed_ahead
        if key in ("ctrl+c", "ctrl+q") or (waiting and key == "q"):
            self.exit()
        elif self.job and waiting and key == "escape":
            self.job.cancelled = True
        else:
            self._typed_ahead.append({"ctrl+j": "enter", "f1": "?"}.get(key, key))

    def _wheel(self, event: events.MouseEvent) -> None:
        shown = [
            nth
            for nth, pane in enumerate(self._panes)
            if pane.display and pane.region.contains_point(event.screen_offset)
        ]
        if shown and not self.job and self.modes[-1] is self.page:
            self.page.scroll(shown[0], 2 if isinstance(event, events.MouseScrollDown) else -2)

    def _catch_up(self) -> None:
        while self._typed_ahead and not self.job and self.return_code is None:
            key, mode = self._typed_ahead.popleft(), self.modes[-1]
            self._message = Text()
            if isinstance(key, events.Paste):
                if isinstance(mode, Dialog):
                    mode.insert(key.text)
            elif isinstance(mode, Page) and key == "?":
                self.modes.pop() if isinstance(mode, Help) else self.modes.append(Help(mode))
            elif isinstance(mode, Page) and key in ("ctrl+p", ":"):
                if isinstance(mode, Help):
                    mode.leave()
                self.modes.append(palette(self.page))
            else:
                self.attempt(partial(mode.press, key))
        self.redraw()

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print the crash with its local variables, which hold claims."""


def _height(content: Content, width: int) -> int:
    if not content.wrap:
        return content.size
    return sum(1 + content.row(at, width).cell_len // max(width - 8, 1) for at in range(content.size))
