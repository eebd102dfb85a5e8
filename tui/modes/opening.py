"""Opening a workspace, and what is shown while that cannot be done."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import ColumnQuestion, ReviewError
from auditcore.model import Progress
from tui import look
from tui.modes.dialogs import Choice, Picker
from tui.modes.mode import Command, Page
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from auditcore.review.session import Session
    from tui.app import ReviewApp


class Opening(Page):
    def __init__(self, app: ReviewApp) -> None:
        super().__init__(app)
        self.answers: dict[str, str] = {}  # role -> header
        self.problem = ""

    def open(self) -> None:
        self.problem = ""
        self.app.work("Opening the packet", self._load, self._opened, self._failed)

    def commands(self) -> list[Command]:
        return [
            Command("r", "try again", "Read the packet again", self.open),
            Command("q", "quit", "Quit", self._quit),
        ]

    def panes(self) -> list[Content]:
        if not self.problem:
            return [
                document("expense-review", [look.text(f"Opening {self.app.workspace}…", style=look.QUIET)])
            ]
        rows = [
            look.text("✗ The packet was not opened", style=f"bold {look.BAD}"),
            Text(),
            look.text(self.problem),
            Text(),
            look.text("Nothing was changed. Press r to try again, or q to quit.", style=look.QUIET),
        ]
        return [document("expense-review", rows)]

    def _load(self, progress: Progress) -> Session:
        # Imported here, off the screen's thread, so that the first paint waits for none of it.
        import tui.modes.reviewing  # noqa: F401
        from auditcore.review.session import Session

        options = self.app.options()
        reading = replace(options.reading, columns={**options.reading.columns, **self.answers})
        session = Session(self.app.workspace, replace(options, reading=reading, ocr=False), progress)
        session.options = replace(options, ocr=False)
        session.prepare_to_decide()
        return session

    def _opened(self, session: Session) -> None:
        from auditcore.model.claims import InputChoices
        from auditcore.review.correcting import remember_reading
        from tui.modes.reviewing import Reviewing

        self.app.opened = session
        self.app.modes[:] = [page := Reviewing(self.app)]
        page.reloaded()
        if self.answers:
            chosen = ", ".join(f"{header} as the {role}" for role, header in self.answers.items())
            self.app.say(
                remember_reading(session, InputChoices(self.answers), f"Chose to read {chosen}").summary
            )

    def _failed(self, error: ReviewError) -> None:
        self.problem = str(error)
        if isinstance(error, ColumnQuestion):
            choices = [
                Choice(header, partial(self._answer, error.role, header)) for header in error.candidates
            ]
            self.app.modes.append(Picker(self.app, f"Which column is the {error.role}?", choices))

    def _answer(self, role: str, header: str) -> None:
        self.answers[role] = header
        self.open()

    def _quit(self) -> None:
        self.app.exit(self.problem, return_code=2)
