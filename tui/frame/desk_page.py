"""A page of an open packet."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from auditcore.errors import Refused
from auditcore.model import Progress
from auditcore.model.claims import InputChoices
from auditcore.model.history import Line
from tui import look
from tui.desk import Desk
from tui.frame.page import Handlers, Page
from tui.jobs import Result
from tui.queue import INSTANT
from tui.views.heading import banner, heading


class DeskPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.review, self.session = desk, desk.review, desk.session
        self._audit = desk.audit

    def prepare(self, progress: Progress) -> None:
        """What is slow, for `open_over`. It runs on another thread."""

    async def open_over(self, beneath: "DeskPage") -> None:
        await beneath.work("Preparing the page", self.prepare)
        self._audit = self.desk.audit
        beneath.open_page(self)

    def reloaded(self) -> None:
        """The packet has been loaded anew, so positions and verdicts may have changed."""
        self.move(0)

    def heading(self, width: int) -> tuple[Text, Text]:
        return heading(self.desk, width), banner(self.desk)

    def handlers(self) -> Handlers:
        return super().handlers() | {"undo": self.undo}

    def draw(self) -> None:
        if self.shell.job:
            return
        self.desk.catch_up()
        if self._audit is not self.desk.audit:
            self._audit = self.desk.audit
            self.reloaded()
        super().draw()

    async def work(self, title: str, task: Callable[[Progress], Result]) -> Result:
        """On another thread. The task may change or reload the review."""

        def run(progress: Progress) -> Result:
            try:
                return task(progress)
            finally:
                self.desk.catch_up()

        return await self.shell.work(title, run)

    async def change(self, title: str, claims: int, task: Callable[[], Result]) -> Result:
        """At once where it touches few claims, since a thread would take longer than the task."""
        return task() if claims <= INSTANT else await self.work(title, lambda _: task())

    async def read_anew(self, choice: InputChoices, summary: str) -> None:
        await self.work("Reading the packet", partial(self.review.choose_reading, choice, summary))
        self.saved()

    async def write_evidence(self, title: str, lines: Sequence[Line]) -> None:
        if not lines:
            raise Refused("An evidence file shows a payment, and no run has paid this yet.")
        file = await self.work("Writing the file", lambda _: self.review.write_evidence(title, lines))
        self.shell.say(f"✓ Wrote {file.relative_to(self.session.workspace).as_posix()}")

    def saved(self, show: int | None = None) -> None:
        """Show the step that has just been saved, and its effects on other claims."""
        self.desk.catch_up(show)
        self.shell.say(f"✓ {self.session.log.steps[-1].summary}")

    async def undo(self) -> None:
        was_open = {question.id for question in self.review.questions}
        step, claims = await self.work("Undoing", lambda _: self.review.take_back())
        reopened = [each.id for each in self.review.questions if each.id not in was_open]
        if step.kind == "answer" and reopened:
            self.desk.queue.go_to(reopened[0])
        else:
            self.desk.catch_up(claims[0] if claims else None)
        self.shell.say(f"Undone: {step.summary}", look.WARN)
