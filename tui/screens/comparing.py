"""A duplicate beside its original."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.findings import Mark
from auditcore.model.verdicts import Verdict
from auditcore.review.correcting import Fact
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.page import Handlers
from tui.steps import correcting, deciding
from tui.views.attachment import files_pane
from tui.views.claim import headline, title
from tui.widgets.pane import Content, Pane


class Comparing(DeskPage):
    NAME, LAYOUT, HAS_LIST = "compare", "even", False
    SIGNS = (("◁", "A line that the other receipt lacks"),)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.audit, self.question = desk.audit, desk.queue.question
        at = self.question.claims[0] if self.question else desk.at
        other = self.question.doubt.other if self.question else self.audit.counterpart(at)
        if other is None:
            raise Refused("No other claim resembles this one.")
        # The one that stands, or came first, is on the left.
        self.first, self.second = sorted((at, other), key=lambda each: (self._is_duplicate(each), each))

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "confirm": self._confirm,
            "separate": partial(self._correct, "separate"),
            "stands": partial(self._correct, "stands"),
        }

    def unoffered(self) -> Collection[str]:
        may_stand = self.first >= 0 and self._is_duplicate(self.second)
        offered = {"confirm": self._to_confirm(), "stands": may_stand, "separate": self._is_pair}
        return [name for name, is_of_use in offered.items() if not is_of_use]

    def contents(self) -> list[Content]:
        return [self._side(self.first, self.second), self._side(self.second, self.first)]

    def status(self) -> Text:
        second = self.audit.verdicts[self.second]
        about = (each for each in second.findings + second.hints if each.other == self.first)
        said = [each._replace(title=self.audit.title(each)).message for each in about]
        why = look.text(self.question.text if self.question else look.sentence(said[0]) if said else "")
        if verdict := self._to_confirm():
            side = "The left one" if self.desk.at == self.first else "The right one"
            which = verdict.claim.name if verdict.claim.has_own_id else side
            words = f"{which}: {wording.recommendation(verdict, self.audit.currency)}"
            return Text.assemble(look.enter(words, look.ACTION_COLOURS[verdict.recommended]), "   ", why)
        return why

    def scroll_pane(self, pane: Pane, lines: int) -> None:
        for each in self.panes:
            each.scroll_lines(lines)

    def reloaded(self) -> None:
        self.leave()

    @property
    def _is_pair(self) -> bool:
        """A meal is compared with the per diem that covers it, and they are no duplicates."""
        return any(
            at >= 0 and correcting.may_repeat(self.audit.verdicts[at]) for at in (self.first, self.second)
        )

    def _to_confirm(self) -> Verdict | None:
        return deciding.to_confirm(self.desk) if self.desk.may_decide and not self.desk.marked else None

    def _confirm(self) -> None:
        if self._to_confirm():
            deciding.confirm(self)
            self.leave()

    def _is_duplicate(self, at: int) -> bool:
        return self.audit.standing(at).duplicate_of is not None

    async def _correct(self, fact: Fact) -> None:
        if fact not in self.unoffered():
            await correcting.save(self, self.second, fact)
            self.leave()

    def _side(self, at: int, other: int) -> Content:
        case, theirs = self.audit.case(at), self.audit.case(other).attachments
        if at < 0:
            state = f"Paid {self.desk.figure(self.audit.paid[at].allowed)} as {self.audit.name(at)}"
        else:
            state = "Duplicate" if self._is_duplicate(at) else "Stands" * self._is_pair
        claimed = case.claim.amount_cell if case.amount is None else self.desk.figure(case.amount)
        above = [
            look.text(state, style=f"bold {look.BAD if state == 'Duplicate' else look.GOOD}"),
            *headline(case.claim),
            look.text(("Claimed ", look.QUIET), (claimed, "bold")),
            Text() if case.attachments else look.quiet("No attachment"),
        ]
        known = {" ".join(line.split()) for file in theirs for line in file.text.split("\n")}
        differing = {
            Mark(file.name, number)
            for file in case.attachments
            for number, line in enumerate(file.text.split("\n"), 1)
            if theirs and line.strip() and " ".join(line.split()) not in known
        }
        pane = files_pane(case.attachments, ("compared", at), set(), differing, above)
        return replace(pane, title=title(case.claim) + " · ◁ differs" * bool(differing))
