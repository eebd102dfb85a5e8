"""The export dialog: both files as they will be written, and what is still undecided."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import (
    AUDIT_FILE,
    EXTRAS,
    MISSING_DOCS_FILE,
    NEED_DECISIONS,
    export,
    outdated_warning,
    two_files,
)
from auditcore.export.tables import payments_csv
from auditcore.model import Progress
from auditcore.review import closing
from auditcore.text import count, some
from tui import look
from tui.modes.dialogs import Confirm
from tui.modes.mode import Command, Page
from tui.views.preview import INDENT, Preview
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_DECIDE_FIRST = "Payments and notices need all decided. Press a to accept the recommendations"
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
        self.main, self.session, self.focus = main, main.session, 1
        self.ticked: set[str] = set()
        self.accepted = False  # the recommendations, for the claims that are undecided
        self.undecided: list[str] = []
        self.preview = Preview({})
        self.has_changed = False
        self.said = "", look.GOOD

    def open(self) -> None:
        def prepare(progress: Progress) -> None:
            self.has_changed = self.session.refresh(progress)
            self._lay_out()

        self.app.reload("Preparing the files", prepare, lambda: self.app.modes.append(self))

    def commands(self) -> list[Command]:
        commands = [Command("enter", "write", "Write the files", self._write)]
        for number, (name, file) in enumerate(EXTRAS.items(), 1):
            commands.append(
                Command(str(number), name, f"Also write {file}: {_ABOUT[name]}", partial(self._tick, name))
            )
        if self._needs_decisions:
            commands.append(Command("a", "", "Accept the recommendations for undecided claims", self._accept))
        if self._may_say_whether_paid:
            commands.append(Command("p", "", "Say whether the last closing was paid out", self._toggle_paid))
        return [*commands, *super().commands()]

    def panes(self) -> list[Content]:
        preview = self.preview
        return [
            document("Export", self._choices()),
            Content("Preview", len(preview), preview.row, preview, indent=INDENT),
        ]

    def status(self) -> Text:
        if self._needs_decisions and not self.accepted:
            return look.text(_DECIDE_FIRST, style=look.WARN)
        more = f" and {len(self.ticked)} more" if self.ticked else ""
        return look.enter(f"Write both files{more}{', as a draft' if self.undecided else ''}")

    @property
    def _needs_decisions(self) -> bool:
        return bool(self.undecided and self.ticked & NEED_DECISIONS)

    @property
    def _may_say_whether_paid(self) -> bool:
        return "payments" in self.ticked and closing.is_reopened(self.session)

    def _choices(self) -> list[Text]:
        rows = [look.text("! The packet changed, and was read again", style=look.WARN)] * self.has_changed
        if self.undecided:
            undecided = f"! {len(self.undecided):,} undecided: "
            rows.append(look.text((undecided, f"bold {look.WARN}"), some(self.undecided, 8)))
        else:
            rows.append(look.text("✓ Nothing is undecided", style=f"bold {look.GOOD}"))
        rows += [_box(" ", True, AUDIT_FILE), _box(" ", True, MISSING_DOCS_FILE)]
        for number, (name, file) in enumerate(EXTRAS.items(), 1):
            rows.append(_box(str(number), name in self.ticked, f"{file:17}", _ABOUT[name]))
        if self._needs_decisions:
            rows.append(_box("a", self.accepted, "accept the recommendations"))
        if self._may_say_whether_paid:
            rows.append(_box("p", closing.was_paid(self.session), "the last closing was paid out"))
        return rows

    def _tick(self, name: str) -> None:
        self.ticked ^= {name}
        if name == "payments":
            self._lay_out_anew()

    def _accept(self) -> None:
        self.accepted = not self.accepted

    def _toggle_paid(self) -> None:
        if closing.was_paid(self.session):
            lines = ["payments.csv will list its amounts again. If they did go out, they are paid twice."]
            say = partial(self._say_paid, False)
            self.app.modes.append(Confirm(self.app, "Take the last closing as not paid", lines, say))
        else:
            self._say_paid(True)

    def _say_paid(self, paid: bool) -> None:
        self.main.stepped(closing.say_whether_paid(self.session, paid))
        self._lay_out_anew()

    def _lay_out_anew(self) -> None:
        self.app.work("Preparing the files", lambda _: self._lay_out(), lambda _: None)

    def _lay_out(self) -> None:
        audit, files = self.session.audit, {}
        self.undecided = [verdict.claim.receipt_id for verdict in audit.verdicts if verdict.undecided]
        if "payments" in self.ticked:
            files[EXTRAS["payments"]] = payments_csv(audit, self.session.log.steps)
        self.preview = Preview(files | two_files(audit))

    def _write(self) -> None:
        if self._needs_decisions and not self.accepted:
            raise Refused("Nothing was written.")

        def write(progress: Progress) -> None:
            # What is written is what was previewed: a change since then shows a new preview instead.
            self.has_changed = self.session.refresh(progress)
            if self.has_changed:
                self._lay_out()
                self.said = "The packet changed. Check the preview, and press enter again", look.WARN
                return
            written = export(self.session, self.ticked, self.accepted)
            left_over = "" if "payments" in self.ticked else outdated_warning(self.session)
            wrote = f"✓ Wrote {count(len(written), 'file')} to out/"
            self.said = (f"{wrote}. {left_over}", look.WARN) if left_over else (wrote, look.GOOD)

        def done() -> None:
            if not self.has_changed:
                self.leave()
            self.app.say(*self.said)

        self.app.reload("Writing the files", write, done)


def _box(key: str, ticked: bool, name: str, about: str = "") -> Text:
    return look.text((f"{key} ", look.KEY), f"[{'x' if ticked else ' '}] {name} ", (about, look.QUIET))
