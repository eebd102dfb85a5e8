"""The export: both files as they will be written, and what is still open."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import (
    AUDIT_FILE,
    EXTRAS,
    MISSING_DOCS_FILE,
    NEED_DECISIONS,
    outdated_warning,
    two_files,
)
from auditcore.model import Progress
from auditcore.review import closing
from auditcore.review.drafts import payments_csv, warnings_of_draft
from auditcore.text import count, shorten, some
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Confirm
from tui.frame.page import Handlers
from tui.views.heading import decide_first, still_open
from tui.views.preview import INDENT, Preview
from tui.widgets.pane import Content, document


class Exporting(DeskPage):
    NAME, LAYOUT, HAS_LIST = "export", "aside", False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.ticked: set[str] = set()
        self.accepted = False  # the recommendations, for the claims that are undecided
        self.undecided: list[str] = []
        self.preview = Preview({})
        self.has_changed = False
        self.draft_warnings: list[str] = []

    def prepare(self, progress: Progress) -> None:
        self.has_changed = self.session.refresh(progress)
        self._lay_out()

    def on_mount(self) -> None:
        self.call_next(self.set_focus, self.panes[1])

    def handlers(self) -> Handlers:
        ticks = {f"tick_{nth + 1}": partial(self._tick, nth) for nth in range(9)}
        return {
            **super().handlers(),
            **ticks,
            "write": self._write,
            "accept": self._accept,
            "paid": self._toggle_paid,
        }

    def unoffered(self) -> Collection[str]:
        return () if self._needs_decisions else ("accept",)

    def clicked(self, pane: int, row: int) -> object:
        """The boxes are the last rows."""
        boxes = list(self._boxes())
        nth = row - (self.panes[0].shown.size - len(boxes))
        return self.handlers()[boxes[nth]]() if pane == 0 and nth >= 0 else None

    def contents(self) -> list[Content]:
        state = look.text("✓ Nothing is undecided", style=f"bold {look.GOOD}")
        if self.undecided:
            undecided = f"! {len(self.undecided):,} undecided: ", f"bold {look.WARN}"
            state = look.text(undecided, some(list(dict.fromkeys(filter(None, self.undecided))), 6))
        notes = ["The packet changed, and was read again."] * self.has_changed
        notes += [*self.draft_warnings, *still_open(self.desk)]
        rows = [state, *(look.text(f"! {each}", style=look.WARN) for each in notes), Text()]
        always = (AUDIT_FILE, MISSING_DOCS_FILE)
        rows += [look.text(f"  [x] {name}") for name in ([", ".join(always)] if self.is_narrow else always)]
        for action, (ticked, name, about) in self._boxes().items():
            box = f" [{'x' if ticked else ' '}] {name:21} "
            rows.append(look.text(look.key(f"export.{action}"), box, (about, look.QUIET)))
        preview = self.preview
        return [
            replace(document("Export", rows), indent=INDENT),
            Content("Preview", len(preview), preview.row, preview, indent=INDENT, version=preview),
        ]

    def status(self) -> Text:
        if self._needs_decisions and not self.accepted:
            return look.text(decide_first("export.accept"), style=look.WARN)
        more = f" and {len(self.ticked)} more" if self.ticked else ""
        return look.enter(f"Write both files{more}{', as a draft' if self.undecided else ''}")

    @property
    def _needs_decisions(self) -> bool:
        return bool(self.undecided and self.ticked & NEED_DECISIONS)

    def _boxes(self) -> dict[str, tuple[bool, str, str]]:
        """By the action that ticks each."""
        boxes = {
            f"tick_{number}": (name in self.ticked, extra.file, extra.about)
            for number, (name, extra) in enumerate(EXTRAS.items(), 1)
        }
        if self._needs_decisions:
            boxes["accept"] = self.accepted, "accept the recommendations", ""
        if "payments" in self.ticked and closing.is_reopened(self.session):
            boxes["paid"] = closing.was_paid(self.session), "the last closing was paid out", ""
        return boxes

    async def _tick(self, nth: int) -> None:
        names = list(EXTRAS)[nth : nth + 1]
        self.ticked ^= set(names)
        if "payments" in names:
            await self.work("Preparing the files", lambda _: self._lay_out())

    def _accept(self) -> None:
        self.accepted = self._needs_decisions and not self.accepted

    async def _toggle_paid(self) -> None:
        if "paid" in self._boxes():
            if was_paid := closing.was_paid(self.session):
                lines = ["payments.csv will list its amounts again. If they did go out, they are paid twice."]
                await Confirm("Take the last closing as not paid", lines).ask()
            self.review.say_whether_paid(not was_paid)
            await self.work("Preparing the files", self.prepare)
            self.has_changed = False

    def _lay_out(self) -> None:
        audit, files = self.session.audit, {}
        claims = (verdict.claim for verdict in audit.verdicts if verdict.undecided)
        self.undecided = [claim.name if claim.has_own_id else shorten(claim.employee) for claim in claims]
        if "payments" in self.ticked:
            files[EXTRAS["payments"].file] = payments_csv(self.session)
        self.draft_warnings = warnings_of_draft(self.session) if "payments" in self.ticked else []
        self.preview = Preview(files | two_files(audit), audit.packet.claims)

    async def _write(self) -> None:
        def write(progress: Progress) -> tuple[str, str]:
            # What is written is what was previewed: a change since then shows a new preview instead.
            self.has_changed = self.session.refresh(progress)
            if self.has_changed:
                self._lay_out()
                return "The packet changed. Check the preview, and press enter again", look.WARN
            written = self.review.export(self.ticked, accept_recommendations=self.accepted)
            left_over = "" if "payments" in self.ticked else outdated_warning(self.session)
            wrote = f"✓ Wrote {count(len(written), 'file')} to out/"
            return (f"{wrote}. {left_over}", look.WARN) if left_over else (wrote, look.GOOD)

        if self._needs_decisions and not self.accepted:
            raise Refused("Nothing was written.")
        self.shell.say(*await self.work("Writing the files", write))
        if not self.has_changed:
            self.leave()
