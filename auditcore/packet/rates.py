"""A file of exchange rates: one rate a row, or the ECB's, with one day a row and one currency a column."""

import datetime
import re
from collections.abc import Callable
from decimal import Decimal

from auditcore.errors import InputError
from auditcore.model.claims import InputChoices, Rate
from auditcore.packet.columns import values
from auditcore.packet.columns.dates import read_dates
from auditcore.packet.columns.numbers import read_numbers
from auditcore.packet.columns.quotes import Quote, quote_in
from auditcore.packet.reference import rough_rate
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Cells, Grid, make_grid
from auditcore.packet.table.headers import role_scores, understand
from auditcore.packet.table.limits import HEADER_WITHIN
from auditcore.packet.table.words import has_word, quoted, says_nothing
from auditcore.text.dates import date_order, month_number
from auditcore.text.money import ISO_CODES, named_currency, read_amount, read_currency

_MOST_DAYS = 45  # for which a rate of the ECB serves: its file holds currencies that it has stopped quoting
_FAR = Decimal("0.25")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,15})?[eE][-+]?0?[0-9]")
_MONTH = re.compile(r"(?P<month>\w{1,12})[ ./-](?P<year>20\d\d)|(?P<first>20\d\d)[./-](?P<later>\d\d?)")
_PAIR = re.compile(r"([A-Z]{3}) ?[/-]? ?([A-Z]{3})")  # the price of the first in the second
_LAYOUT = "Write one rate a row under the header currency,rate,date, such as EUR,1.08,2026-03-01"
_UNITS = {"1", "10", "100", "1000", "10000"}
_OF_SPENDING = {"employee", "merchant", "category", "attachment"}


def holds_rates(sheet: Sheet) -> bool:
    header_at = _find_header(sheet.cells)
    header = [] if header_at is None else sheet.cells[header_at]
    if _is_by_day(header):
        return True
    names = [understand(cell) for cell in header]
    is_spending = any(
        _OF_SPENDING & role_scores(cell).keys() for cell in header if not understand(cell).says("name")
    )
    titles = [sheet.file, sheet.name, *header]
    if is_spending or any(has_word(title, "allowance_title") for title in titles):
        return False
    if not any(has_word(title, "rates_title") for title in titles):
        return False
    if any(name.says("amount", "total") for name in names) and len(header) > 5:
        return False
    rows = sheet.cells[0 if header_at is None else header_at + 1 :]
    return sum(any(read_currency(cell) or _pair(cell)[0] for cell in cells) for cells in rows) > len(rows) / 2


def read_rates(
    sheet: Sheet, choices: InputChoices, usual_day_first: bool = False, since: datetime.date | None = None
) -> tuple[tuple[Rate, ...], list[str]]:
    """The rates, and warnings on how they were read. A wrong rate changes pay, so a bad row is an error.

    The ECB's file goes back to 1999; its days long before `since` are passed over.
    """
    if not sheet.cells:
        return (), []
    header_at = _find_header(sheet.cells)
    grid = make_grid(sheet, header_at)
    if len(grid.columns) > 1:
        sentences = grid.columns[0].rows_where(_is_sentence)
        grid.skip({row: "a remark" for row in sentences if not any(grid.row(row)[1:])})
    for column in grid.columns:
        if column.name.says("period", "date"):
            column.replace(column.read(_first_day))
    date = _column(grid.columns, ("date", "day"), values.is_written_date)
    days: list[datetime.date | None] = [None] * len(grid.lines)
    if date:
        _refuse(grid, date, lambda cell: bool(cell) and date_order(cell) is None, "a date")
        days, _ = read_dates(grid, date, choices.day_first, tuple, usual_day_first)
    columns = [column for column in grid.columns if column is not date]
    if header_at is not None and _is_by_day(sheet.cells[header_at]):
        return _by_day(grid, columns, days, since), grid.warnings
    rates = _listed(grid, columns, days, choices.decimal_mark) if grid.lines else []
    return _distinct(grid, rates), grid.warnings


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") > 1 or ":" in cell


def _first_day(cell: str) -> str:
    """A month's rate holds from its first day."""
    if date_order(cell):
        return cell
    found = _MONTH.fullmatch(cell.lower())
    month = found and (found["month"] or found["later"])
    number = month and (int(month) if month.isdigit() else month_number(month))
    return f"{found['year'] or found['first']}-{number:02}-01" if found and number else cell


def _distinct(grid: Grid, listed: list[Rate]) -> tuple[Rate, ...]:
    rates: dict[object, Rate] = {}
    for rate in listed:
        first = rates.setdefault((rate.currency, rate.date, rate.base), rate)
        if first.rate != rate.rate:
            problem = f"line {first.line} gives {rate.currency} another rate for the same date"
            raise InputError(grid.file, problem, "Keep one of them, or give each its own date", rate.line)
    return tuple(rates.values())


def _is_by_day(header: list[str]) -> bool:
    """The ECB's layout, which companies use too."""
    codes = [cell.strip() for cell in header[1:] if cell.strip()]
    is_codes = all(len(code) == 3 and code.isupper() for code in codes)
    return is_codes and bool(ISO_CODES.intersection(codes)) and understand(header[0]).says("date", "period")


def _by_day(
    grid: Grid, columns: list[Cells], days: list[datetime.date | None], since: datetime.date | None
) -> tuple[Rate, ...]:
    old = {row for row, day in enumerate(days) if since and day and (since - day).days > _MOST_DAYS}
    grid.skip(dict.fromkeys(old, "long before the claims"))
    days = [day for row, day in enumerate(days) if row not in old]
    rates = []
    for column in columns:
        _refuse(grid, column, lambda cell: not says_nothing(cell) and _is_no_rate(cell), "a rate above zero")
        # The ECB groups no thousands, so any mark is the decimal one.
        numbers = column.read(
            lambda cell: read_amount(cell, "," if "," in cell[-6:] and "." not in cell else ".")
        )
        rows = zip(numbers, days, grid.lines, strict=True)
        rates += [Rate(column.header, n[0], day, line, None, _MOST_DAYS) for n, day, line in rows if n]
    if not _are_per_euro(rates):
        return tuple(rates)
    return tuple(
        each._replace(rate=Quote("EUR").per_unit(each.rate, each.currency), base="EUR") for each in rates
    )


def _are_per_euro(rates: list[Rate]) -> bool:
    """Else they are in the home currency: the euro has a column, or they are far from the ECB's."""
    firsts = {each.currency: each for each in reversed(rates)}
    usual = ((each.rate, rough_rate(code, "EUR", each.date)) for code, each in firsts.items())
    are_near = [abs(rate * in_euros - 1) < _FAR for rate, in_euros in usual if in_euros]
    return "EUR" not in firsts and (any(are_near) or not are_near)


def _listed(
    grid: Grid, columns: list[Cells], days: list[datetime.date | None], mark: str | None
) -> list[Rate]:
    for column in columns:
        column.replace(column.read(_written_out))
    currency = _column(columns, ("currency", "start"), _currency)
    rest = [column for column in columns if column is not currency]
    counts = next(filter(_are_counts, rest), None)
    rate = _column([column for column in rest if column is not counts], ("rate", "exchange"), read_amount)
    if currency is None or rate is None:
        raise InputError(
            grid.file, "there is no currency column or no rate column", _LAYOUT, grid.header_line
        )
    _refuse(grid, currency, lambda cell: not _currency(cell), "a currency code")
    _refuse(grid, rate, _is_no_rate, "a rate above zero")
    quote = quote_in(rate.header)
    target = next((each for each in rest if each.name.says("end") and values.TESTS["currency"](each)), None)
    rates = []
    for row, number in enumerate(read_numbers(grid, rate, mark, is_rate=True)):
        if number and (code := _currency(currency[row])):
            own = quote._replace(units=int(counts[row])) if counts else quote
            priced_in = read_currency(target[row]) if target else _pair(currency[row])[1]
            base = own.base if own.is_inverse(code) else named_currency(priced_in)
            rates.append(Rate(code, own.per_unit(number[0], code), days[row], grid.lines[row], base))
    return rates


def _are_counts(column: Cells) -> bool:
    """Central banks quote some currencies by the hundred."""
    return column.name.says("count", "part", "amount") and _UNITS.issuperset(column.values)


def _is_no_rate(cell: str) -> bool:
    return values.figure(cell) <= 0


def _written_out(cell: str) -> str:
    """A spreadsheet saves a small rate as 3.9E-05."""
    if not _EXPONENT.fullmatch(cell):
        return cell
    figures = f"{Decimal(cell.replace(',', '.')):f}"
    return figures.replace(".", ",") if "," in cell else figures


def _currency(cell: str) -> str | None:
    is_code = len(cell) == 3 and cell.isascii() and cell.isalpha()
    return read_currency(cell) or (cell.upper() if is_code else _pair(cell)[0])


def _pair(cell: str) -> tuple[str | None, str | None]:
    found = _PAIR.fullmatch(cell)
    return (found[1], found[2]) if found and ISO_CODES.issuperset(found.groups()) else (None, None)


def _find_header(rows: list[list[str]]) -> int | None:
    """The row that names a rate beside another column, else the last one before the first rate."""
    for place, cells in enumerate(rows[:HEADER_WITHIN]):
        if any(read_currency(cell) for cell in cells) and any(read_amount(cell) for cell in cells):
            return place - 1 if place else None
        names = [understand(cell) for cell in cells]
        if _is_by_day(cells):
            return place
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
