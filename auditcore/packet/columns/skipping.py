"""Rows under the header that are not claims: totals, repeated headers, headings and card repayments.

Dropping a real claim is the worse mistake, so a row goes only when it lacks what the claims have.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, cached_property, partial
from itertools import accumulate

from auditcore.errors import InputError
from auditcore.packet.columns import values
from auditcore.packet.columns.roles import Roles
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.headers import CLEARLY_A_HEADER, MAY_BE_CURRENCY, header_strength
from auditcore.packet.table.words import cells_with_word, has_word, is_one_of, quoted, word_list, words_of
from auditcore.text.money import ZERO, currency_code, read_amount, read_currency

# What says who bought what; a subtotal row has one of them at most.
_DESCRIPTIVE = ("employee", "first_name", "category", "merchant", "description", "notes")
_FORM_LABEL = re.compile(r"[^\d:]{2,40}:(?:\s|$)")  # "Signature:", "Approved by: ..."
_has_digit = re.compile(r"\d").search
_LONGEST_LABEL = 80
_ADVANCE = "To have it deducted, enter it as a dated row with a negative amount."
TOTAL = "a total row"
HEADING = "a heading or a remark"


def skip_other_rows(grid: Grid, roles: Roles) -> None:
    grid.skip(_Sorter(grid, roles).reasons())


def skip_repayments(grid: Grid, roles: Roles, credits: list[int], is_statement: bool) -> None:
    """Skip those of the `credits` that pay off a card; a merchant's refund stays."""
    aside = [roles.get(role) for role in ("id", "date", "amount", "credit", "attachment", "paid_by")]
    columns = [column for column in grid.columns if column not in aside]
    is_rare = len(credits) <= len(grid.lines) / 2  # else "Card payment" may be how the file words a charge
    kind = cache(partial(_kind_of_credit, trust_transfers=is_rare or is_statement))
    kinds = ({kind(column[row]) for column in columns} - {None} for row in credits)
    grid.skip(
        {row: "a card repayment" for row, found in zip(credits, kinds, strict=True) if found == {"repayment"}}
    )


def skip_unfinished(grid: Grid) -> None:
    """Skip card payments that never went through. Beside "Approved", "Declined" is an approver's word."""
    is_card = any(has_word(column.header, "statement_header") for column in grid.columns)
    for column in grid.columns:
        if not column.name.says("status", "outcome") or column.name.says("approval", "report", "receipt"):
            continue
        is_of_payments = column.name.says("transaction", "card", "payment") or any(
            is_one_of(cell, "completed") for cell in column.values[:200]
        )
        if is_of_payments or (is_card and not values.TESTS["approvals"](column)):
            rows = column.rows_where(lambda cell: is_one_of(cell, "not_completed"))
            grid.skip({row: f"a card payment marked {quoted(column[row])}" for row in rows})


def _kind_of_credit(cell: str, trust_transfers: bool) -> str | None:
    if has_word(cell, "refund"):
        return "refund"
    is_transfer = has_word(cell, "transfer") or is_one_of(cell, "repayment_alone")
    return "repayment" if has_word(cell, "repayment") or (is_transfer and trust_transfers) else None


class _Sorter:
    """Goes down the table once, keeping the sums that a total row would state."""

    def __init__(self, grid: Grid, roles: Roles) -> None:
        self.grid, self.roles = grid, roles
        self.amount = roles["amount"]
        self.money = [roles[role] for role in ("amount", "credit", "converted") if role in roles]
        self.specific = {role: roles[role] for role in _SPECIFIC if role in roles and roles[role].sample}
        self.descriptive = [roles[role] for role in _DESCRIPTIVE if role in roles and roles[role].sample]
        self.headers = [words_of(column.header) for column in grid.columns]
        self.labels = {column: _total_labels(column) for column in grid.columns}
        self.last_total = -1
        self.skipped_sum = ZERO
        self.skipped: dict[int, str] = {}
        self.by_currency: dict[str | None, list[Decimal]] = {}  # the running sums of the claims so far
        self.summed_rows = 0
        # By the currency that a total is for: the row that states another sum, and the claims' own.
        self.wrong_totals: dict[str | None, tuple[int, Decimal]] = {}
        self.right_totals: set[str | None] = set()

    def reasons(self) -> dict[int, str]:
        for row in self._suspects():
            if reason := self._reason(row):
                self.skipped[row] = reason
                self._warn_of_advance(row)
                if reason == TOTAL:
                    self._check_total(row)
                    self.last_total = row
                self.skipped_sum += self._amount(row) or ZERO
        for currency, (row, claimed) in self.wrong_totals.items():
            if self.right_totals and (currency is None or self.right_totals & {currency, None}):
                continue
            self.grid.warn(
                f"the total row says {quoted(self.amount[row])}, but the rows above it add up to {claimed}. "
                "Check that no claim is missing; the total row itself is not used.",
                [row],
            )
        return self.skipped

    def _warn_of_advance(self, row: int) -> None:
        if self._amount(row) and any(has_word(cell, "advance") for cell in self.grid.row(row)):
            advance = quoted(self.amount[row])
            self.grid.warn(
                f"the form shows an advance ({advance}), which was not taken off the claims. {_ADVANCE}",
                [row],
            )

    def _check_total(self, row: int) -> None:
        is_other_figure = any(has_word(cell, "not_the_sum") for cell in self.grid.row(row))
        if not row or not self._amount(row) or is_other_figure or self.roles.keys() & {"converted", "rate"}:
            return
        currency, own = self._in_own_currency(row)
        if self._adds_up(row):
            self.right_totals.add(currency)
        else:
            self.wrong_totals[currency] = row, own[-1] if own else self._sums[row] - self.skipped_sum

    def _suspects(self) -> list[int]:
        """The few rows worth a closer look: without an amount, without a date or id, or saying "total"."""
        rows = set(self.amount.rows_where(lambda cell: not _has_digit(cell)))
        if self.specific:
            rows.update(self._unspecific)
        elif self.descriptive:
            rows.update(self.descriptive[0].rows_where(lambda cell: not cell))
        for column, labels in self.labels.items():
            if labels:
                rows.update(column.rows_where(labels.__contains__))
        return sorted(rows)

    @cached_property
    def _unspecific(self) -> set[int]:
        rows: Iterable[int] = range(len(self.grid.lines))
        if date := self.specific.get("date"):
            rows = date.rows_where(lambda cell: not values.is_date(cell))
        for role in self.specific.keys() - {"date"}:
            cells, test = self.specific[role].texts(), _SPECIFIC[role]
            rows = [row for row in rows if not test(cells[row])]
        return set(rows)

    @cached_property
    def _last_specific(self) -> int:
        """The last row that is surely a claim, or the end where none is."""
        rows = range(len(self.grid.lines) - 1, -1, -1)
        return next((row for row in rows if row not in self._unspecific), len(self.grid.lines))

    def _reason(self, row: int) -> str | None:
        cells = self.grid.row(row)
        has_money = any(read_amount(column[row]) for column in self.money)
        if not has_money and self._is_header(row, cells):
            return "the header again"
        specific = self._specific_roles(row)
        if len(specific) > 1:
            return None
        label = next((column for column in self.grid.columns if column[row] in self.labels[column]), None)
        described = sum(1 for column in self.descriptive if column[row] and column is not label)
        if label and self._is_total(row, label, specific, described):
            return TOTAL
        if self.last_total > self._last_specific and (described < 2 or not has_money):
            return "a summary below the total"
        if not has_money:
            return HEADING if self._is_remark(row, cells, specific, described) else None
        return None if specific else self._unlabelled_sum(row, cells)

    def _unlabelled_sum(self, row: int, cells: list[str]) -> str | None:
        """A figure alone, or under a label in a language that the word lists lack."""
        labels = [cell for cell in cells if cell and not read_amount(cell) and not currency_code(cell)]
        merchant = self.roles["merchant"][row] if "merchant" in self.roles else ""
        if len(self.specific) + len(self.descriptive) < 2:
            return None
        if labels:
            is_label = len(labels) == 1 and "date" in self.specific and not merchant
            return TOTAL if is_label and self._amount(row) and self._adds_up(row, least=2) else None
        if self._amount(row) == 0:
            return "an unused row of the form"
        return TOTAL if self._adds_up(row) else None

    def _is_remark(self, row: int, cells: list[str], specific: set[str], described: int) -> bool:
        """Whether a row without an amount is a heading, a rule or a signature line, and no claim."""
        worded = [cell for cell in cells if words_of(cell)]
        if not worded:
            return True
        if "id" in specific or described > 2:
            return False
        first = worded[0]
        is_in_dates = "date" in self.specific.keys() - specific and self.roles["date"][row] == first
        is_alone = len(worded) == 1 and not self.amount[row] and (len(self.grid.columns) > 3 or is_in_dates)
        if specific:  # "Signed:" and a date, or the day of printing below the total
            return first.endswith(":") or (is_alone and specific == {"date"} and self.last_total >= 0)
        return is_alone or bool(_FORM_LABEL.match(first)) or first[0] in "#*" or has_word(first, "footer")

    def _is_header(self, row: int, cells: list[str]) -> bool:
        if words_of(self.amount[row]) == words_of(self.amount.header):
            same = sum(words_of(cell) == header for cell, header in zip(cells, self.headers, strict=True))
            if same >= sum(1 for cell in cells if cell) - 1:
                return True
        is_words = self.amount[row] and not _has_digit("".join(cells))
        if is_words and header_strength(cells) >= CLEARLY_A_HEADER:
            remedy = "Keep one table in the file, with the same columns throughout"
            raise InputError(
                self.grid.file, "a second header names other columns", remedy, self.grid.lines[row]
            )
        return False

    def _specific_roles(self, row: int) -> set[str]:
        return {role for role, column in self.specific.items() if _SPECIFIC[role](column[row])}

    def _is_total(self, row: int, label: Cells, specific: set[str], described: int) -> bool:
        if label in self.specific.values() and label is not self.roles.get("attachment"):
            return _is_plain_total(label[row]) or not specific
        if _is_plain_total(label[row]):
            return self._is_plain_total_row(row, label, specific, described)
        if specific or described > 1:
            return False
        if label in (self.roles.get(role) for role in ("merchant", "description", "notes")):
            # "Total Wine" or "Total for March"
            return self._adds_up(row, least=described + 1) or words_of(label[row])[1:2] == ["for"]
        return not described or self._adds_up(row)

    def _is_plain_total_row(self, row: int, label: Cells, specific: set[str], described: int) -> bool:
        """The more else a row that says "Total" has of a claim, the more its sum must prove."""
        if specific:  # a numbered or dated total row, or a statement's opening balance
            is_balance = len(words_of(label[row])) > 1 and not self.amount[row]
            return not described and (is_balance or self._adds_up(row, least=2))
        if described > 1:
            return self._adds_up(row, least=2)
        return not (described and label is self.roles.get("merchant")) or self._adds_up(row)

    def _amount(self, row: int) -> Decimal | None:
        amount = read_amount(self.amount[row])
        return amount[0] if amount else None

    @cached_property
    def _sums(self) -> list[Decimal]:
        """The sum of the rows before each row."""
        return list(accumulate(self.amount.read(values.figure), initial=ZERO))

    def _adds_up(self, row: int, least: int = 1) -> bool:
        """Whether the row's amount is the sum of the claims above it: all, or those since the last total."""
        start = self.last_total + 1
        sums = [self._sums[row] - self.skipped_sum] if row >= least else []
        if row - start >= least:
            sums.append(self._sums[row] - self._sums[start])
        if row == 0 and len(self._sums) > 3:  # a total may also stand first
            sums.append(self._sums[-1] - self._sums[1])
        if self._amount(row) in sums:
            return True
        _, own = self._in_own_currency(row)
        return len(own) >= least and self._amount(row) == own[-1]

    def _in_own_currency(self, row: int) -> tuple[str | None, list[Decimal]]:
        """Below claims in several currencies, the one that this row names and the running sum of those."""
        named = [currency_code(word) for cell in self.grid.row(row) for word in MAY_BE_CURRENCY.findall(cell)]
        codes = list(filter(None, (self._currency(row), *named)))
        if not codes:
            return None, []
        for above in range(self.summed_rows, row):
            if above not in self.skipped and (amount := self._amount(above)):
                sums = self.by_currency.setdefault(self._currency(above), [])
                sums.append(amount + sums[-1] if sums else amount)
        self.summed_rows = row
        if len(self.by_currency) < 2:
            return None, []
        # Rows in the home currency may name none.
        code = next((code for code in codes if code in self.by_currency), None)
        return code or codes[0], self.by_currency.get(code, [])

    def _currency(self, row: int) -> str | None:
        stated, amount = self.roles.get("currency"), read_amount(self.amount[row])
        return (read_currency(stated[row]) if stated else None) or (amount[1] if amount else None)


def _is_id(cell: str) -> bool:
    if values.is_code(cell):
        return True
    return " " not in cell and ":" not in cell and bool(words_of(cell)) and not has_word(cell, "total")


# What only a single purchase has, and the test of such a cell.
_SPECIFIC = {"id": _is_id, "date": values.is_date, "attachment": values.is_file_name}


def _total_labels(column: Cells) -> set[str]:
    """The column's short cells with a word such as "total"."""
    found = (cell for cell in cells_with_word(column.values, "total") if len(cell) < _LONGEST_LABEL)
    return {cell for cell in found if not values.is_file_name(cell) and not values.is_code(cell)}


def _is_plain_total(label: str) -> bool:
    """Such as "Grand total (EUR)", unlike "Total Wine"."""
    known = word_list("total") | word_list("total_filler")
    return all(word in known or word.isdigit() or currency_code(word) for word in words_of(label))
