"""in/rates.csv: the home currency per unit of each foreign one."""

import datetime
import re
from collections.abc import Callable
from decimal import Decimal

from auditcore.errors import InputError
from auditcore.model import no_progress
from auditcore.model.claims import Rate
from auditcore.packet.columns import values
from auditcore.packet.columns.dates import read_dates
from auditcore.packet.columns.numbers import read_numbers
from auditcore.packet.table.grid import Cells, Grid, make_grid
from auditcore.packet.table.headers import understand
from auditcore.packet.table.limits import HEADER_WITHIN
from auditcore.packet.table.rows import read_rows
from auditcore.packet.table.words import quoted
from auditcore.text.dates import date_order
from auditcore.text.money import read_amount, read_currency

_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,15})?[eE][-+]?0?[0-9]")
_LAYOUT = "Write one rate a row under the header currency,rate,date, such as EUR,1.08,2026-03-01"


def read_rates(
    file: str, data: bytes, day_first: bool | None, mark: str | None, usual_day_first: bool
) -> tuple[tuple[Rate, ...], list[str]]:
    """The rates, and warnings on how they were read. A wrong rate changes pay, so a bad row is an error."""
    rows = read_rows(file, data, no_progress)
    if not rows.cells:
        return (), []
    grid = make_grid(file, rows, _find_header(rows.cells))
    if not grid.lines:
        return (), []
    for column in grid.columns:
        column.replace(column.read(_written_out))
    currency = _column(grid.columns, ("currency", "start"), _currency)
    rest = [column for column in grid.columns if column is not currency]
    date = _column(rest, ("date", "day"), values.is_written_date)
    rate = _column([column for column in rest if column is not date], ("rate", "exchange"), read_amount)
    if currency is None or rate is None:
        raise InputError(file, "there is no currency column or no rate column", _LAYOUT, grid.header_line)
    _refuse(grid, currency, lambda cell: not _currency(cell), "a currency code")
    _refuse(grid, rate, lambda cell: not (number := read_amount(cell)) or number[0] <= 0, "a rate above zero")
    dates: list[datetime.date | None] = [None] * len(grid.lines)
    if date:
        _refuse(grid, date, lambda cell: bool(cell) and date_order(cell) is None, "a date")
        dates, _ = read_dates(grid, date, day_first, tuple, usual_day_first)
    rates: dict[tuple[str, datetime.date | None], Rate] = {}
    numbers = read_numbers(grid, rate, mark, is_rate=True)
    for code, number, day, line in zip(currency.read(_currency), numbers, dates, grid.lines, strict=True):
        if code and number:
            first = rates.setdefault((code, day), Rate(code, number[0], day, line))
            if first.rate != number[0]:
                problem = f"line {first.line} gives {code} another rate for the same date"
                raise InputError(file, problem, "Keep one of them, or give each its own date", line)
    return tuple(rates.values()), grid.warnings


def _written_out(cell: str) -> str:
    """A spreadsheet saves a small rate as 3.9E-05."""
    if not _EXPONENT.fullmatch(cell):
        return cell
    figures = f"{Decimal(cell.replace(',', '.')):f}"
    return figures.replace(".", ",") if "," in cell else figures


def _currency(cell: str) -> str | None:
    is_code = len(cell) == 3 and cell.isascii() and cell.isalpha()
    return read_currency(cell) or (cell.upper() if is_code else None)


def _find_header(rows: list[list[str]]) -> int | None:
    """The row that names a rate beside another column, else the last one before the first rate."""
    for place, cells in enumerate(rows[:HEADER_WITHIN]):
        if any(read_currency(cell) for cell in cells) and any(read_amount(cell) for cell in cells):
            return place - 1 if place else None
        names = [understand(cell) for cell in cells]
        if len(cells) > 1 and any(name.meanings == {"currency"} for name in names) and ":" not in cells[0]:
            return place
    return 0


def _column(columns: list[Cells], meanings: tuple[str, ...], test: Callable[[str], object]) -> Cells | None:
    """The column that fits best by name and by values; "base" and "to" name the home currency."""

    def fit(column: Cells) -> float:
        return (
            column.name.says(*meanings)
            + values.share(column, test)
            - 0.5 * column.name.says("converted", "end")
        )

    return max((column for column in columns if fit(column) >= 0.8), key=fit, default=None)


def _refuse(grid: Grid, column: Cells, is_bad: Callable[[str], bool], expected: str) -> None:
    if rows := column.rows_where(is_bad):
        raise InputError(
            grid.file, f"{quoted(column[rows[0]])} is not {expected}", _LAYOUT, grid.lines[rows[0]]
        )
