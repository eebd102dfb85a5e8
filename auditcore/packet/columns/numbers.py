"""Columns of numbers, with the decimal mark decided once for each."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from auditcore.packet.table.grid import Cells, Grid, Receipts
from auditcore.packet.table.words import quoted
from auditcore.text.money import decimal_mark_of, decimals, read_amount

Amount = tuple[Decimal, str | None]

_MARK_NAMES = {".": "decimal point", ",": "decimal comma"}
_POINT = re.compile(r"\d\.\d")  # unlike that of "Rs. 8,960"
_OVERRIDE = "Use --decimal point or --decimal comma"


def read_numbers(
    grid: Grid,
    column: Cells,
    mark: str | None,
    *,
    like: Sequence[Cells] = (),
    receipts: Receipts = tuple,
    is_rate: bool = False,
    currencies: Sequence[str | None] = (),
) -> list[Amount | None]:
    """Each row's number and currency.

    Only cells such as 1,234 depend on the mark. Unless the user gave it, it comes from the column, the
    rows' `currencies`, the columns `like` it, or the rows' receipts. Failing those, 1,234 is a thousand,
    but a rate is not.
    """
    marks = {cell: decimal_mark_of(cell) for cell in column.values}
    counts = Counter(marks.values())
    settled: dict[int, Amount | None] = {}
    if mark is None and (mark := _proved(counts)):
        grid.note(column, _MARK_NAMES[mark])
    elif mark is None and counts["either"]:
        rows = column.rows_where(lambda cell: marks[cell] == "either")
        settled = _settled_by_currency(column, rows, currencies)
        if ambiguous := [column[row] for row in rows if row not in settled]:
            mark = _mark_from_elsewhere(grid, column, set(ambiguous), like, receipts)
            mark = mark or _assume(grid, column, ambiguous[0], is_rate)
    contrary = "," if mark == "." else "."
    if mark and counts[contrary]:
        rows = column.rows_where(lambda cell: marks[cell] == contrary)
        grid.warn(
            f"{quoted(column.header)} is read with a {_MARK_NAMES[mark]}, but {quoted(column[rows[0]])} "
            f"can only have a {_MARK_NAMES[contrary]} and was read so. Check the figures. {_OVERRIDE}.",
            rows,
        )
    numbers = column.read(lambda cell: read_amount(cell, mark if marks[cell] == "either" else None))
    return [settled.get(row, number) for row, number in enumerate(numbers)] if settled else numbers


def _settled_by_currency(
    column: Cells, rows: list[int], currencies: Sequence[str | None]
) -> dict[int, Amount | None]:
    """8.250 dinars are eight and a quarter, and 8.250 yen are thousands, whichever the mark."""
    settled = {}
    for row in rows:
        as_written = read_amount(column[row])
        places = decimals((as_written and as_written[1]) or (currencies[row] if currencies else None))
        if places != 2:
            has_point = bool(_POINT.search(column[row]))
            settled[row] = read_amount(column[row], "." if has_point == (places == 3) else ",")
    return settled


def _proved(counts: Counter[str | None]) -> str | None:
    if counts["."] or counts[","]:
        return "." if counts["."] >= counts[","] else ","
    return None


def _mark_from_elsewhere(
    grid: Grid, column: Cells, ambiguous: set[str], like: Sequence[Cells], receipts: Receipts
) -> str | None:
    for other in like:
        if mark := _proved(Counter(map(decimal_mark_of, other.values))):
            grid.note(column, f"{_MARK_NAMES[mark]}, like {quoted(other.header)}")
            return mark
    votes: Counter[str | None] = Counter()
    for cell, receipt in zip(column.texts(), receipts(), strict=False):
        if cell in ambiguous and receipt and receipt.total:
            for mark in _MARK_NAMES:
                amount = read_amount(cell, mark)
                # The two readings are a thousandfold apart, so the size of the total tells.
                votes[mark] += bool(
                    amount and abs(amount[0]) / 5 <= receipt.total.amount <= abs(amount[0]) * 5
                )
    if mark := _proved(votes):
        grid.note(column, f"{_MARK_NAMES[mark]}, as the attachments show")
    return mark


def _assume(grid: Grid, column: Cells, example: str, is_rate: bool) -> str:
    mark = "." if bool(_POINT.search(example)) == is_rate else ","
    amount = read_amount(example, mark)
    grid.note(column, f"{_MARK_NAMES[mark]}, assumed")
    if amount and not (is_rate and mark == "."):  # nobody writes a rate of a thousand as 1.085
        grid.warn(
            f"the figures under {quoted(column.header)} could have a decimal point or a decimal comma. "
            f"{quoted(example)} was read as {amount[0]}. {_OVERRIDE} to settle it."
        )
    return mark
