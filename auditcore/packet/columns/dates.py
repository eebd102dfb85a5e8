"""The date columns, with the day/month order decided once for each."""

import datetime
from collections import Counter

from auditcore.packet.columns import values
from auditcore.packet.table.grid import Cells, Grid, Receipts
from auditcore.packet.table.words import quoted, says_nothing
from auditcore.text.dates import Order, date_order, read_date

_BothWays = tuple[datetime.date | None, datetime.date | None]  # day first, month first
_ORDER_NAMES = {True: "day first", False: "month first"}
_OVERRIDE = "Use --dates day-first or --dates month-first"


def read_dates(
    grid: Grid, column: Cells, day_first: bool | None, receipts: Receipts, usual: bool
) -> tuple[list[datetime.date | None], bool | None]:
    """The column's dates, and the order used where one was needed.

    `usual` is the order to assume where all else fails.
    """
    orders = {cell: date_order(cell) for cell in column.values}
    counts = Counter(orders.values())
    if day_first is None and (counts["either"] or counts["day"] or counts["month"]):
        day_first = _decide_order(grid, column, orders, receipts, usual)
    elif day_first is not None and counts["either"]:
        grid.note(column, _ORDER_NAMES[day_first])
    own_order = {"day": True, "month": False}
    dates = column.read(lambda cell: read_date(cell, own_order.get(orders[cell] or "", bool(day_first))))
    contrary: Order = "month" if day_first else "day"
    if counts[contrary]:
        rows = column.rows_where(lambda cell: orders[cell] == contrary)
        grid.warn(
            f"{quoted(column.header)} is read {_ORDER_NAMES[bool(day_first)]}, but {quoted(column[rows[0]])} "
            f"can only be {_ORDER_NAMES[not day_first]} and was read so. Check the dates. {_OVERRIDE}.",
            rows,
        )
    if rows := column.rows_where(lambda cell: orders[cell] is None and not says_nothing(cell)):
        grid.warn(
            f"{quoted(column[rows[0]])} under {quoted(column.header)} cannot be read as a date, so checks "
            "that need the date pass over it. Write it as 2026-03-31, or name another column with --column.",
            rows,
        )
    return dates, day_first


def proved_orders(column: Cells) -> set[bool]:
    """True where a cell can only be day first, False where one can only be month first."""
    return {order == "day" for order in map(date_order, column.values) if order in ("day", "month")}


def _decide_order(
    grid: Grid,
    column: Cells,
    orders: dict[str, Order | None],
    receipts: Receipts,
    usual: bool,
) -> bool:
    if proof := _proof(grid, column, orders):
        grid.note(column, f"{_ORDER_NAMES[proof[0]]}, as line {proof[1]} shows")
        return proof[0]
    ambiguous = [cell for cell, order in orders.items() if order == "either"]
    readings = {cell: (read_date(cell, True), read_date(cell, False)) for cell in ambiguous}
    if not readings:
        return usual
    if shown := _order_of_other_dates(grid, column) or _order_of_receipts(column, readings, receipts):
        grid.note(column, f"{_ORDER_NAMES[shown[0]]}, {shown[1]}")
        return shown[0]
    are_dotted = all("." in cell for cell in readings)
    day_first = _closer_together(list(readings.values()), usual or are_dotted)
    if day_first and usual and are_dotted:
        grid.note(column, "day first, as dotted dates are outside the US")
        return True
    example = next(iter(readings))
    grid.note(column, f"{_ORDER_NAMES[day_first]}, assumed")
    grid.warn(
        f"the dates under {quoted(column.header)} could be day first or month first. They were read "
        f"{_ORDER_NAMES[day_first]}: {quoted(example)} is {read_date(example, day_first)}. "
        f"{_OVERRIDE} to settle it."
    )
    return day_first


def _order_of_other_dates(grid: Grid, column: Cells) -> tuple[bool, str] | None:
    for other in grid.columns:
        is_dates = other is not column and values.share(other, values.is_written_date) >= 0.8
        if is_dates and (proof := _proof(grid, other, {cell: date_order(cell) for cell in other.values})):
            return proof[0], f"like {quoted(other.header)}"
    return None


def _order_of_receipts(
    column: Cells, readings: dict[str, _BothWays], receipts: Receipts
) -> tuple[bool, str] | None:
    votes: Counter[bool] = Counter()
    for cell, receipt in zip(column.texts(), receipts(), strict=False):
        if receipt and receipt.date_is_sure and receipt.date in readings.get(cell, ()):
            votes[receipt.date == readings[cell][0]] += 1
    return None if votes[True] == votes[False] else (votes[True] > votes[False], "as the attachments show")


def _proof(grid: Grid, column: Cells, orders: dict[str, Order | None]) -> tuple[bool, int] | None:
    """The order that most of the telling cells have, and the line of the first."""
    day = column.rows_where(lambda cell: orders[cell] == "day")
    month = column.rows_where(lambda cell: orders[cell] == "month")
    rows = max(day, month, key=len)
    return (rows is day, grid.lines[rows[0]]) if rows else None


def _closer_together(readings: list[_BothWays], usual: bool) -> bool:
    """A packet's claims lie within weeks; read the wrong way round they scatter over the year."""
    spans = []
    for dates in zip(*readings, strict=True):
        days = [date.toordinal() for date in dates if date]
        spans.append(max(days, default=0) - min(days, default=0))
    by_day, by_month = spans
    if len(readings) >= 3 and max(spans) > 3 * min(spans):
        return by_day < by_month
    return usual
