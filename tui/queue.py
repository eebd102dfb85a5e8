"""Which questions and claims are listed, in which order, and where the cursor is."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from auditcore.model import Progress, no_progress
from auditcore.model.questions import Question
from auditcore.model.verdicts import Verdict
from auditcore.review.summary import By, group_of, names_of, spot_check
from auditcore.text import fold, fold_text

FILTERS: dict[str, Callable[[Verdict], bool]] = {
    "flagged": lambda verdict: verdict.undecided or (verdict.flagged and verdict.decision is not None),
    "undecided": lambda verdict: verdict.undecided,
    "hints": lambda verdict: bool(verdict.hints),
    "all": lambda verdict: True,
    "questions": lambda verdict: False,
    "spot check": lambda verdict: True,
}
# No order depends on a decision, so deciding never moves a row from under the cursor.
ORDERS: dict[str, Callable[[Verdict], Any]] = {
    "file order": lambda verdict: 0,
    "amount": lambda verdict: -verdict.amount,
    "employee": lambda verdict: fold(verdict.claim.employee),
    "date": lambda verdict: str(verdict.claim.date),
    "category": lambda verdict: fold(verdict.claim.category),
    "finding": lambda verdict: verdict.findings[0].code if verdict.findings else "~",
}
INSTANT = 2000  # claims that can be searched or decided between two keys
_FEW = 50  # changed claims that are cheaper to place one by one than to list everything again


@dataclass(frozen=True)
class View:
    filter: str = "flagged"
    order: str = "file order"
    search: str = ""
    group: tuple[By, str] | None = None  # a row of the summary
    widened_from: str | None = None  # the filter to go back to when the search or group is cleared

    def widened(self) -> "View":
        return replace(self, filter="all", widened_from=self.filter)

    def cleared(self) -> "View":
        return View(self.widened_from or self.filter, self.order)

    def shows(self, verdict: Verdict) -> bool:
        if not FILTERS[self.filter](verdict):
            return False
        if self.group and group_of(self.group[1]) not in map(group_of, names_of(verdict, self.group[0])):
            return False
        return not self.search or _matches(verdict, self.search.casefold().split())

    def lists(self, question: Question) -> bool:
        if self.search or self.group:
            return False
        return self.filter == "questions" or (self.filter in ("flagged", "undecided") and not question.answer)

    @property
    def title(self) -> str:
        parts = [self.filter, self.group[1] if self.group else "", self.search and f'"{self.search}"']
        parts += [f"by {self.order}"] if self.order != "file order" else []
        return " · ".join(["Queue", *filter(None, parts)])


class Queue:
    """The questions come first. A row is known by its question's id, or by its claim's position."""

    def __init__(
        self,
        verdicts: Sequence[Verdict],
        questions: Iterable[Question],
        view: View,
        progress: Progress = no_progress,
    ) -> None:
        self.verdicts, self.view = verdicts, view
        self.cursor = 0
        self.questions = [question for question in questions if view.lists(question)]
        self._sample = spot_check(verdicts) if view.filter == "spot check" else range(len(verdicts))
        self._places: dict[int, tuple[Any, int]] = {}  # each claim's sort key, as it was when it was listed
        for at in range(len(verdicts)):
            if not at % 5000:
                progress("Searching" if view.search else "Listing", at, len(verdicts))
            if self._shows(at):
                self._places[at] = ORDERS[view.order](verdicts[at]), at
        self.claims = sorted(self._places, key=self._places.__getitem__)

    def __len__(self) -> int:
        return len(self.questions) + len(self.claims)

    def __getitem__(self, row: int) -> Question | int:
        return self.questions[row] if row < len(self.questions) else self.claims[row - len(self.questions)]

    @property
    def question(self) -> Question | None:
        return self.questions[self.cursor] if self.cursor < len(self.questions) else None

    @property
    def claim(self) -> int | None:
        return self.claims[self.cursor - len(self.questions)] if self.claims and not self.question else None

    @property
    def current(self) -> str | int | None:
        return self.question.id if self.question else self.claim

    def go_to_row(self, row: int) -> None:
        self.cursor = max(min(row, len(self) - 1), 0)

    def go_to(self, wanted: str | int | None) -> bool:
        """Put the cursor on a question or a claim, if it is listed."""
        ids = [question.id for question in self.questions]
        if isinstance(wanted, str) and wanted in ids:
            self.cursor = ids.index(wanted)
        elif isinstance(wanted, int) and wanted in self._places:
            self.cursor = len(ids) + self._row_of(self._places[wanted])
        else:
            return False
        return True

    def go_to_open(self, step: int = 1, from_here: bool = False) -> bool:
        """The next open question or undecided claim, going round the end."""
        size, start = len(self), self.cursor + step * (not from_here)
        ahead = chain(range(start, size), range(min(start, size)))
        behind = chain(range(start, -1, -1), range(size - 1, start, -1))
        for row in ahead if step > 0 else behind:
            listed = self[row]
            if not listed.answer if isinstance(listed, Question) else self.verdicts[listed].undecided:
                self.cursor = row
                return True
        return False

    def update(
        self, changed: Collection[int], questions: Iterable[Question], keep: int | None = None
    ) -> None:
        """List what has come to match, and `keep`. What is settled leaves only the undecided filter."""
        current, lingers = self.current, self.view.filter != "undecided"
        by_id = {question.id: question for question in questions}
        kept = [by_id.pop(each.id) for each in self.questions if lingers and each.id in by_id]
        self.questions = kept + [question for question in by_id.values() if self.view.lists(question)]
        self._update_claims(chain(changed, () if keep is None else (keep,)), keep, len(changed) <= _FEW)
        if not self.go_to(current):
            self.go_to_row(self.cursor)

    def _update_claims(self, changed: Iterable[int], keep: int | None, few: bool) -> None:
        places = self._places
        for at in changed:
            shown = at == keep or self._shows(at)
            if shown and at not in places:
                places[at] = ORDERS[self.view.order](self.verdicts[at]), at
                if few:
                    self.claims.insert(self._row_of(places[at]), at)
            elif not shown and at in places and self.view.filter == "undecided":
                if few:
                    del self.claims[self._row_of(places[at])]
                del places[at]
        if not few:
            self.claims = sorted(places, key=places.__getitem__)

    def _shows(self, at: int) -> bool:
        return at in self._sample and self.view.shows(self.verdicts[at])

    def _row_of(self, place: tuple[Any, int]) -> int:
        return bisect_left(self.claims, place, key=self._places.__getitem__)


def _matches(verdict: Verdict, wanted: list[str]) -> bool:
    claim = verdict.claim
    cells = (
        *(
            claim.receipt_id * claim.has_own_id,
            claim.employee,
            claim.category,
            claim.merchant,
            claim.description,
            claim.notes,
        ),
        *(
            str(claim.date or ""),
            str(verdict.amount),
            claim.amount_cell,
            claim.city,
            claim.trip,
            *claim.others,
        ),
        *(claim.approval, claim.cost_centre, claim.account),
        *(finding.message for finding in verdict.findings + verdict.hints),
        *(f"{file.name.rpartition('/')[2]}\n{file.text}" for file in verdict.attachments),
    )
    haystack = "\n".join(cells).casefold()
    if not haystack.isascii():  # "muller" finds Müller
        haystack += f"\n{fold_text(haystack)}"
    return all(word in haystack for word in wanted)
