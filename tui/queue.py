"""Which claims are listed, in which order, and where the cursor is."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from auditcore.model import Progress, no_progress
from auditcore.model.verdicts import Verdict
from auditcore.review.summary import By, group_of, names_of
from auditcore.text import fold, words

FILTERS: dict[str, Callable[[Verdict], bool]] = {
    "flagged": lambda verdict: verdict.flagged,
    "undecided": lambda verdict: verdict.undecided,
    "hints": lambda verdict: bool(verdict.hints),
    "all": lambda verdict: True,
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

    @property
    def title(self) -> str:
        parts = [self.filter, self.group[1] if self.group else "", self.search and f'"{self.search}"']
        parts += [f"by {self.order}"] if self.order != "file order" else []
        return " · ".join(["Receipts", *filter(None, parts)])


class Queue:
    def __init__(self, verdicts: list[Verdict], view: View, progress: Progress = no_progress) -> None:
        self.verdicts, self.view = verdicts, view
        self.cursor = 0
        self._places: dict[int, tuple[Any, int]] = {}  # each row's sort key, as it was when it was listed
        for at, verdict in enumerate(verdicts):
            if not at % 5000:
                progress("Searching" if view.search else "Listing", at, len(verdicts))
            if view.shows(verdict):
                self._places[at] = ORDERS[view.order](verdict), at
        self.rows = sorted(self._places, key=self._places.__getitem__)

    @property
    def current(self) -> int | None:
        return self.rows[self.cursor] if self.rows else None

    def go_to_row(self, row: int) -> None:
        self.cursor = max(min(row, len(self.rows) - 1), 0)

    def go_to(self, at: int | None) -> bool:
        """Put the cursor on a claim, if it is listed."""
        if at not in self._places:
            return False
        self.cursor = self._row_of(self._places[at])
        return True

    def go_to_undecided(self, step: int = 1, from_here: bool = False) -> bool:
        """The next undecided flagged claim, going round the end."""
        size, start = len(self.rows), self.cursor + step * (not from_here)
        ahead = chain(range(start, size), range(min(start, size)))
        behind = chain(range(start, -1, -1), range(size - 1, start, -1))
        for row in ahead if step > 0 else behind:
            if self.verdicts[self.rows[row]].undecided:
                self.cursor = row
                return True
        return False

    def update(self, changed: Collection[int], keep: int | None = None) -> None:
        """List the claims that have come to match, and `keep`. Others leave only the undecided filter."""
        current, places, few = self.current, self._places, len(changed) <= _FEW
        for at in chain(changed, () if keep is None else (keep,)):
            shown = at == keep or self.view.shows(self.verdicts[at])
            if shown and at not in places:
                places[at] = ORDERS[self.view.order](self.verdicts[at]), at
                if few:
                    self.rows.insert(self._row_of(places[at]), at)
            elif not shown and at in places and self.view.filter == "undecided":
                if few:
                    del self.rows[self._row_of(places[at])]
                del places[at]
        if not few:
            self.rows = sorted(places, key=places.__getitem__)
        if not self.go_to(current):
            self.go_to_row(self.cursor)

    def _row_of(self, place: tuple[Any, int]) -> int:
        return bisect_left(self.rows, place, key=self._places.__getitem__)


def _matches(verdict: Verdict, wanted: list[str]) -> bool:
    claim = verdict.claim
    cells = (
        *(claim.receipt_id, claim.employee, claim.category, claim.merchant, claim.description, claim.notes),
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
        haystack += f"\n{words(haystack)}"
    return all(word in haystack for word in wanted)
