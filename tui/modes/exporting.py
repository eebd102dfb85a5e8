"""The export dialog: both files as they will be written, and what is still undecided."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.export import AUDIT_FILE, EXTRAS, MISSING_DOCS_FILE, NEED_DECISIONS, export
from auditcore.export.missing_docs import missing_docs_md
from auditcore.export.tables import audit_csv
from auditcore.model import Progress
from auditcore.review.warnings import reopened_warning
from auditcore.text import count, some
from tui import look
from tui.modes.mode import Command, Page
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_ABOUT = {
    "payments": "what to pay whom",
    "notices": "draft e-mails",
    "workbook": "the whole review",
    "log": "who decided what",
}


class Exporting(Page):
    layout = "aside"

    def __init__(self, main: Reviewing) -> None:
        super().__init__(main.app)
        self.session, self.focus = main.session, 1
        self.ticked: set[str] = set()
        self.undecided: list[str] = []
        self.lines: list[str | Text] = []
        self.has_changed = False
        self.written: list[Path] = []

    def open(self) -> None:
        self.app.reload("Preparing the files", self._preview, lambda: self.app.modes.append(self))

    def commands(self) -> list[Command]:
        ticks = [
            Command(
                str(number), name, f"Also write {EXTRAS[name]}: {_ABOUT[name]}", partial(self._tick, name)
            )
            for number, name in enumerate(EXTRAS, 1)
        ]
        accept = Command(
            "a", "", "Accept the recommendations for undecided claims", partial(self._tick, "accept")
        )
        return [
            Command("enter", "write", "Write the files", self._write),
            *ticks,
            accept,
            *super().commands(),
        ]

    def panes(self) -> list[Content]:
        def row(at: int, _: int) -> Text:
            line = self.lines[at]
            return look.text(line) if isinstance(line, str) else line

        return [document("Export", self._choices()), Content("Preview", len(self.lines), row, self, indent=2)]

    def status(self) -> Text:
        more = len(self.ticked - {"accept"})
        what = (
            "both files" + (f" and {more} more" if more else "") + (", as a draft" if self.undecided else "")
        )
        return look.text(("Enter → ", look.KEY), (f"Write {what}", "bold"))

    def _choices(self) -> list[Text]:
        rows = [look.text("! The packet changed, and was read again", style=look.WARN)] * self.has_changed
        if self.undecided:
            rows.append(
                look.text(
                    (f"! {len(self.undecided):,} undecided: ", f"bold {look.WARN}"), some(self.undecided, 8)
                )
            )
        else:
            rows.append(look.text("✓ Nothing is undecided", style=f"bold {look.GOOD}"))
        rows.append(look.text(f"  [x] {AUDIT_FILE}"))
        rows.append(look.text(f"  [x] {MISSING_DOCS_FILE}"))
        for number, (name, file) in enumerate(EXTRAS.items(), 1):
            rows.append(
                look.text((f"{number} ", look.KEY), f"{self._box(name)} {file} ", (_ABOUT[name], look.QUIET))
            )
        if "payments" in self.ticked and (warning := reopened_warning(self.session)):
            rows.insert(0, look.text(f"! {warning}", style=look.WARN))
        if self.undecided and self.ticked & NEED_DECISIONS:
            rows.append(look.text(("a ", look.KEY), f"{self._box('accept')} accept the recommendations"))
        return rows

    def _box(self, name: str) -> str:
        return "[x]" if name in self.ticked else "[ ]"

    def _tick(self, name: str) -> None:
        self.ticked ^= {name}

    def _preview(self, progress: Progress, refresh: bool = True) -> None:
        if refresh:
            self.has_changed = self.session.refresh(progress)
        audit = self.session.audit
        self.undecided = [verdict.claim.receipt_id for verdict in audit.verdicts if verdict.undecided]
        self.lines = []
        for name, data in ((AUDIT_FILE, audit_csv(audit)), (MISSING_DOCS_FILE, missing_docs_md(audit))):
            self.lines += [look.text(f"── out/{name} ──", style=look.KEY), *data.decode().split("\n")]

    def _write(self) -> None:
        def write(progress: Progress) -> None:
            # What is written is what was previewed: a change since then shows a new preview instead.
            self.has_changed = self.session.refresh(progress)
            if self.has_changed:
                self._preview(progress, refresh=False)
            else:
                self.written = export(self.session, self.ticked - {"accept"}, "accept" in self.ticked)

        def done() -> None:
            if self.has_changed:
                self.app.say("The packet changed. Check the preview, and press enter again", look.WARN)
            else:
                self.leave()
                self.app.say(f"✓ Wrote {count(len(self.written), 'file')} to out/")

        self.app.reload("Writing the files", write, done)
