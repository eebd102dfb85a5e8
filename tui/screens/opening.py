"""Opening a workspace, and what is shown while that cannot be done."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import ColumnQuestion, FileQuestion, Refused, ReviewError
from auditcore.model import Progress
from tui import look
from tui.frame.page import Handlers, Page
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from auditcore.api import FullReview
    from auditcore.model.claims import InputChoices
    from auditcore.model.packet import InventoryLine
    from auditcore.review.session import Options
    from tui.desk import Desk


class Opening(Page):
    """It imports the library only once it is painted, and on another thread."""

    NAME, LAYOUT = "opening", "list"

    def __init__(self, workspace: Path, options: Callable[[], Options]) -> None:
        super().__init__()
        self.workspace, self.options = workspace, options
        self.review: FullReview | None = None
        self.answers: list[tuple[InputChoices, str]] = []  # with their summaries
        self.problem = ""
        self.files: list[InventoryLine] = []

    def on_mount(self) -> None:
        self.shell.steps += 1  # keys typed before the first paint wait too
        self.call_after_refresh(self._begin)

    def length(self) -> int:
        return len(self.files)

    def handlers(self) -> Handlers:
        return super().handlers() | {"retry": self._retry, "change": self._change, "back": self._quit}

    def unoffered(self) -> Collection[str]:
        return () if self.files else ("change",) if self.problem else self.actions

    def contents(self) -> list[Content]:
        rows = [look.quiet(f"Opening {self.workspace}…")]
        if self.problem:
            retry = "Nothing was changed. Press ", look.key("opening.retry"), " to try again, or "
            rows = look.blocks(
                [look.text("✗ The packet was not opened", style=f"bold {look.BAD}")],
                [look.text(self.problem)],
                [look.quiet(*retry, look.key("opening.back"), " to quit.")],
            )
        self.query_one("#body").set_classes("list" if self.files else "one")
        self.panes[1].display = bool(self.files)
        if not self.files:
            return [document("", rows), document("", [])]
        from tui.views.inventory import about_file, inventory_pane

        rows += [Text(), *about_file(self.files[self.cursor])]
        return [inventory_pane(self.files, self.cursor), document("", rows)]

    def status(self) -> Text:
        return look.enter("Take this file for something else") if self.files else Text()

    def _begin(self) -> None:
        self.attempt(self._open)
        self.shell.steps -= 1

    async def _open(self) -> None:
        self.problem = ""
        try:
            desk = await self.shell.work("Opening the packet", self._load)
        except ReviewError as error:
            await self._failed(error)
            return
        from auditcore.review.correcting import remember_reading
        from tui.screens.review import ReviewPage

        self.open_page(ReviewPage(desk))
        for choice, summary in self.answers:
            self.shell.say(f"✓ {remember_reading(desk.session, choice, summary).summary}")

    def _load(self, progress: Progress) -> Desk:
        import tui.screens.review  # noqa: F401
        from auditcore.api import FullReview
        from auditcore.review.session import Session, merged_choices
        from tui.desk import Desk

        options = replace(self.options(), ocr=False)
        reading = options.reading
        for choice, _ in self.answers:
            reading = merged_choices(reading, choice)
        session = Session(self.workspace, replace(options, reading=reading), progress)
        session.options = options
        self.review = FullReview(session)
        return Desk(self.review)

    async def _failed(self, error: ReviewError) -> None:
        from auditcore.model.claims import InputChoices
        from tui.frame.dialogs import Option, Picker
        from tui.steps.files import taken_for
        from tui.views.inventory import in_order

        self.problem = str(error)
        self.files = in_order(error.inventory) if isinstance(error, FileQuestion) else self.files
        self.move(0)
        self.draw()
        if not (isinstance(error, ColumnQuestion | FileQuestion) and error.candidates):
            return
        is_column = isinstance(error, ColumnQuestion)
        title = f"Which column is the {error.role}?" if is_column else f"Which file holds the {error.role}?"
        name = await Picker(title, [Option(each, each) for each in error.candidates]).ask()
        choice = InputChoices({error.role: name}) if is_column else taken_for(name, error.role)
        self.answers.append((choice, f"Chose to read {name} as the {error.role}"))
        await self._open()

    async def _retry(self) -> None:
        self.answers.clear()
        await self._open()

    async def _change(self) -> None:
        from tui.steps.files import ask_role

        if not self.files:
            raise Refused("The packet is not open.")
        self.answers.append(await ask_role(self.files[self.cursor]))
        await self._open()

    def _quit(self) -> None:
        self.app.exit(self.problem, return_code=2)
