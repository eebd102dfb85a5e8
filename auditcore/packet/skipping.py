"""Rows under the header that are not claims: totals, repeated headers, headings and card repayments.

Dropping a real claim is the worse mistake, so a row goes only when it lacks what the claims have.
"""

import re
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from auditcore.errors import InputError
from auditcore.money import ZERO, currency_code, read_amount
from auditcore.packet import values
from auditcore.packet.grid import Cells, Grid
from auditcore.packet.headers import header_strength
from auditcore.packet.roles import Roles
from auditcore.packet.words import is_one_of, mentions, word_list, words_of

_SPECIFIC = ("id", "date", "attachment")  # what only a single purchase has
_DESCRIPTIVE = ("employee", "first_name", "category", "merchant", "description", "notes")
_FORM_LABEL = re.compile(r"[^\d:]{2,40}:(?:\s|$)")  # "Signature:", "Approved by: ..."
TOTAL = "a total row"
HEADING = "a heading or a remark"


def skip_other_rows(grid: Grid, roles: Roles) -> None:
    grid.skip(_Sorter(grid, roles).reasons())


def skip_repayments(grid: Grid, roles: Roles, credits: list[int]) -> set[int]:
    """Skip those of the `credits` that pay off a card; a merchant's refund stays."""
    columns = [column for column in grid.columns if column is not roles.get("paid_by")]
    repayments = {row for row in credits if _is_repayment([column[row] for column in columns])}
    grid.skip(dict.fromkeys(sorted(repayments), "a card repayment"))
    return repayments


def _is_repayment(cells: list[str]) -> bool:
    texts = [cell for cell in cells if (cell and not cell[-1].isdigit()) or " " in cell]
    if any(mentions(cell, "refund") for cell in texts):
        return False
    return any(mentions(cell, "repayment") or is_one_of(cell, "repayment_alone") for cell in texts)


class _Sorter:
    def __init__(self, grid: Grid, roles: Roles) -> None:
        self.grid, self.roles = grid, roles
        self.amount = roles["amount"]
        self.money = [roles[role] for role in ("amount", "credit", "converted") if role in roles]
        self.specific = {role: roles[role] for role in _SPECIFIC if role in roles and roles[role].sample}
        self.descriptive = [roles[role] for role in _DESCRIPTIVE if role in roles and roles[role].sample]
        self.headers = [words_of(column.header) for column in grid.columns]
        self.last_total = -1
        self.totals_so_far = ZERO

    def reasons(self) -> dict[int, str]:
        reasons = {}
        for row in self._suspects():
            if reason := self._reason(row):
                reasons[row] = reason
                self.totals_so_far += self._amount(row) or ZERO
                if reason == TOTAL:
                    self.last_total = row
        return reasons

    def _suspects(self) -> list[int]:
        """The few rows worth a closer look."""
        rows = set(self.amount.rows_where(lambda cell: not cell[-1:].isdigit() and not read_amount(cell)))
        if "date" in self.specific:
            rows.update(self.specific["date"].rows_where(lambda cell: not values.is_date(cell)))
        elif "id" in self.specific:
            rows.update(self.specific["id"].rows_where(lambda cell: not values.is_code(cell)))
        else:
            for column in self.descriptive[:1]:
                rows.update(column.rows_where(lambda cell: not cell))
        for column in self.grid.columns:
            if column not in self.money and (labels := _cells_with_total_word(column)):
                rows.update(column.rows_where(labels.__contains__))
        return sorted(rows)

    def _reason(self, row: int) -> str | None:
        cells = self.grid.row(row)
        has_money = any(read_amount(column[row]) for column in self.money)
        if not has_money and self._is_header(row, cells):
            return "the header again"
        specific = self._specific_roles(row)
        if len(specific) > 1:
            return None
        label = next((column for column in self.grid.columns if _is_total_label(column[row])), None)
        described = sum(1 for column in self.descriptive if column[row] and column is not label)
        if label and self._is_total(row, label, specific, described):
            return TOTAL
        first = next(filter(None, cells), "")
        if not has_money and "id" not in specific and _FORM_LABEL.match(first) and described <= 2:
            return HEADING
        if specific or len(self.specific) + len(self.descriptive) < 2:
            return None
        filled = sum(1 for cell in cells if cell)
        if not has_money:
            is_sparse = filled == 1 and not self.amount[row] and len(self.grid.columns) > 3
            return HEADING if is_sparse or not any(map(words_of, cells)) else None
        if filled == sum(1 for cell in cells if read_amount(cell) or currency_code(cell)):
            if self._amount(row) == 0:
                return "an unused row of the form"
            return TOTAL if self._adds_up(row) else None
        return None

    def _is_header(self, row: int, cells: list[str]) -> bool:
        if words_of(self.amount[row]) == words_of(self.amount.header):
            same = sum(words_of(cell) == header for cell, header in zip(cells, self.headers, strict=True))
            if same >= sum(1 for cell in cells if cell) - 1:
                return True
        if self.amount[row] and not self._specific_roles(row) and header_strength(cells) >= 4:
            remedy = "Keep one table in the file, with the same columns throughout"
            raise InputError(
                self.grid.file, "a second header names other columns", remedy, self.grid.lines[row]
            )
        return False

    def _specific_roles(self, row: int) -> set[str]:
        tests = {"id": _is_id, "date": values.is_date, "attachment": values.is_file_name}
        return {role for role, column in self.specific.items() if tests[role](column[row])}

    def _is_total(self, row: int, label: Cells, specific: set[str], described: int) -> bool:
        is_plain = _is_plain_total(label[row])
        could_be_a_name = label in (self.roles.get(role) for role in ("merchant", "description", "notes"))
        if label in self.specific.values() and label is not self.roles.get("attachment"):
            return is_plain or not specific
        if specific:  # a numbered or dated total row, or a statement's opening balance
            is_balance = len(words_of(label[row])) > 1 and not self.amount[row]
            return is_plain and not described and (is_balance or self._adds_up(row, least=2))
        if described > 1:
            return is_plain and self._adds_up(row, least=2)
        if is_plain:
            return not (described and label is self.roles.get("merchant")) or self._adds_up(row)
        if could_be_a_name:  # "Total Wine" or "Total for March"
            return self._adds_up(row, least=2 if described else 1) or words_of(label[row])[1:2] == ["for"]
        return not described or self._adds_up(row)

    def _amount(self, row: int) -> Decimal | None:
        amount = read_amount(self.amount[row])
        return amount[0] if amount else None

    @cached_property
    def _sums(self) -> list[Decimal]:
        """The sum of the rows before each row."""
        amounts = self.amount.read(read_amount)
        return list(accumulate((amount[0] if amount else ZERO for amount in amounts), initial=ZERO))

    def _adds_up(self, row: int, least: int = 1) -> bool:
        """Whether the row's amount is the sum of the claims above it: all, or those since the last total."""
        start = self.last_total + 1
        sums = [self._sums[row] - self.totals_so_far] if row >= least else []
        if row - start >= least:
            sums.append(self._sums[row] - self._sums[start])
        if row == 0 and len(self._sums) > 3:  # a total may also stand first
            sums.append(self._sums[-1] - self._sums[1])
        return self._amount(row) in sums


def _is_id(cell: str) -> bool:
    return bool(cell) and (values.is_code(cell) or not (" " in cell or ":" in cell or _is_total_label(cell)))


def _cells_with_total_word(column: Cells) -> set[str]:
    quick = re.compile("tot|sum|som|sal|sol|bal|ges|due|owe|less|net|forw|raz|cel|yht|top|[^\x00-\x7f]")
    return {
        cell
        for cell in column.values
        if len(cell) < 80 and quick.search(cell.lower()) and _is_total_label(cell)
    }


def _is_total_label(cell: str) -> bool:
    return mentions(cell, "total") and not values.is_file_name(cell)


def _is_plain_total(label: str) -> bool:
    """Such as "Grand total (EUR)", unlike "Total Wine"."""
    known = word_list("total") | word_list("total_filler")
    return all(word in known or word.isdigit() or currency_code(word) for word in words_of(label))
