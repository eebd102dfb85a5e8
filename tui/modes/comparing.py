"""A duplicate beside its original."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.findings import Mark
from auditcore.model.verdicts import Verdict
from auditcore.review.correcting import Fact
from auditcore.text.money import plain
from tui import look
from tui.modes import correcting, deciding
from tui.modes.mode import Command, Page
from tui.views.attachment import files_pane
from tui.views.claim import headline, title
from tui.widgets.pane import Content

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


class Comparing(Page):
    layout = "even"
    signs = (("◁", "A line that the other receipt lacks"),)

    def __init__(self, main: Reviewing) -> None:
        super().__init__(main.app)
        self.main, self.audit = main, main.session.audit
        other = self.audit.counterpart(main.at)
        if other is None:
            raise Refused("No other claim resembles this one.")
        # The one that stands, or came first, is on the left.
        self.first, self.second = sorted((main.at, other), key=lambda at: (self._is_duplicate(at), at))

    def commands(self) -> list[Command]:
        commands = [
            Command("n", "not duplicates", "These are two purchases", partial(self._correct, "separate"))
        ]
        if self.first >= 0 and self._is_duplicate(self.second):
            commands.append(
                Command(
                    "s",
                    "the right one stands",
                    "Let the claim on the right stand",
                    partial(self._correct, "stands"),
                )
            )
        if self._to_confirm():
            commands.insert(
                0, Command("enter", "confirm", "Confirm the recommendation and go on", self._confirm)
            )
        return [*commands, Command("c", "", "", self.leave), *super().commands()]

    def panes(self) -> list[Content]:
        return [self._side(self.first, self.second), self._side(self.second, self.first)]

    def status(self) -> Text:
        second = self.audit.verdicts[self.second]
        said = [each.message for each in second.findings + second.hints if each.other == self.first]
        why = look.text(look.sentence(said[0]) if said else "")
        if verdict := self._to_confirm():
            words = f"{self.audit.name(self.main.at)}: {wording.recommendation(verdict)}"
            return Text.assemble(look.enter(words, look.ACTION_COLOURS[verdict.recommended]), "   ", why)
        return why

    def scroll(self, pane: int, rows: int) -> None:
        for each in (0, 1):
            super().scroll(each, rows)

    def reloaded(self) -> None:
        self.leave()

    def _to_confirm(self) -> Verdict | None:
        main = self.main
        return None if main.marked or main.holder or main.session.is_closed else deciding.to_confirm(main)

    def _confirm(self) -> None:
        self.leave()
        deciding.confirm(self.main)

    def _is_duplicate(self, at: int) -> bool:
        return self.audit.standing(at).duplicate_of is not None

    def _correct(self, fact: Fact) -> None:
        correcting.save(self.main, self.second, fact)
        self.leave()

    def _side(self, at: int, other: int) -> Content:
        case, theirs = self.audit.case(at), self.audit.case(other).attachments
        if at < 0:
            past = self.audit.paid[at]
            state = f"Paid {plain(past.allowed)} in {past.closing.name}, closed {past.closing.closed_at[:10]}"
        else:
            state = "Duplicate" if self._is_duplicate(at) else "Stands"
        above = [
            look.text(state, style=f"bold {look.BAD if state == 'Duplicate' else look.GOOD}"),
            *headline(case.claim),
            look.text(
                ("Claimed ", look.QUIET),
                (plain(case.amount) if case.amount is not None else case.claim.amount_cell, "bold"),
            ),
            Text() if case.attachments else look.text("No attachment", style=look.QUIET),
        ]
        known = {" ".join(line.split()) for file in theirs for line in file.text.split("\n")}
        differing = {
            Mark(file.name, number)
            for file in case.attachments
            for number, line in enumerate(file.text.split("\n"), 1)
            if theirs and line.strip() and " ".join(line.split()) not in known
        }
        pane = files_pane(title(case.claim), case.attachments, ("compared", at), set(), differing, above)
        return replace(pane, title=f"{pane.title} · ◁ differs") if differing else pane
