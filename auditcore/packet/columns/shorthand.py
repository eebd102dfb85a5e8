"""What a form holds of its template, and what people leave out: the year, a repeated name or date."""

import datetime
import re
from itertools import pairwise

from auditcore.packet.columns import values
from auditcore.packet.columns.roles import Roles
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.limits import LONGEST_FORM
from auditcore.packet.table.words import has_word, is_one_of, quoted, words_of
from auditcore.text.dates import date_order, read_date
from auditcore.text.money import read_amount

_TELLING = ("employee", "date", "category", "merchant", "description", "notes", "distance", "attachment")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_DITTO_MARKS = "\"'“”„〃"
_LONGEST_DAY = 24  # characters


def skip_template_rows(grid: Grid, roles: Roles) -> None:
    """The form's own example and instructions, and its numbered rows that nobody filled in."""
    told = [roles[role] for role in _TELLING if role in roles]
    if not told or len(grid.lines) > LONGEST_FORM:
        return
    reasons = {}
    for row, figure in enumerate(roles["amount"].read(read_amount)):
        cells = list(filter(None, grid.row(row)))
        is_blank = not (figure[0] if figure else roles["amount"][row].strip("-–"))
        if is_blank and cells and cells[0].isdigit() and not any(column[row] for column in told):
            reasons[row] = "an unused row of the form"
        elif row < 2 and cells and is_instruction(cells):
            reasons[row] = "the form's example or instructions"
    grid.skip(reasons)


def is_instruction(cells: list[str]) -> bool:
    starts = [" ".join(words_of(cells[0])[:length]) for length in (1, 2)]
    starts += [cell.split()[0] for cell in cells if cell.split()[0].isupper() and len(cell) > 6]
    is_example = any(is_one_of(start, "example") for start in starts)
    return is_example or has_word(cells[0], "date_pattern") or all(cell[0] == "(" for cell in cells)


def add_years(grid: Grid, roles: Roles) -> None:
    """A day without a year is the one nearest to the form's other dates, or in the year of its title."""
    column = roles.get("date")
    days = [cell for cell in column.values if _is_without_year(cell)] if column else []
    if not column or not days or not (near := _some_date(grid, column, days[-1])):
        return
    dated = {cell: _nearest(cell, near) for cell in days}
    column.replace([dated.get(cell, cell) for cell in column.texts()])
    grid.note(column, f"{quoted(days[0])} has no year, and was read as {quoted(dated[days[0]])}")


def _is_without_year(cell: str) -> bool:
    is_short = len(cell) < _LONGEST_DAY and len(re.findall(r"\d+", cell)) in (1, 2)
    return is_short and not values.is_date(cell) and values.is_date(_in_year(cell, 2024))


def _in_year(cell: str, year: int) -> str:
    if re.search("[月월]", cell):
        return f"{year}年{cell}"
    mark = re.search(r"\d([-./])\d", cell)
    return f"{cell.rstrip('.')}{mark[1] if mark else ' '}{year}"


def _some_date(grid: Grid, column: Cells, last_day: str) -> datetime.date | None:
    titles = [cell for cells in grid.titles for cell in cells]
    dates = (cell for cell in (*column.values, *titles) if values.is_written_date(cell))
    if cell := next(dates, None):
        return read_date(cell, True)
    year = _YEAR.search(" ".join([*titles, grid.file]))
    return read_date(_in_year(last_day, int(year[0])), True) if year else None


def _nearest(cell: str, near: datetime.date) -> str:
    def distance(written: str) -> int:
        readings = [read_date(written, order) for order in (True, False)] if date_order(written) else []
        return min((abs((date - near).days) for date in readings if date), default=1000)

    return min((_in_year(cell, near.year + step) for step in (0, -1, 1)), key=distance)


def fill_down(grid: Grid, roles: Roles) -> None:
    """A ditto mark means the cell above. So does a blank, in a column that never repeats itself."""
    for role, fewest in (("employee", 1), ("date", 2)):
        if not (column := roles.get(role)):
            continue
        cells, blanks = column.texts(), column.rows_where(lambda cell: not cell)
        dittos = column.rows_where(_is_ditto)
        repeats = any(one == other and not _is_ditto(one) for one, other in pairwise(filter(None, cells)))
        if repeats or len(blanks + dittos) < max(fewest, len(cells) / 4) or not cells[0]:
            blanks = []
        for row in filter(None, sorted(dittos + blanks)):
            cells[row] = cells[row - 1]
        if dittos or blanks:
            column.replace(cells)
        if blanks:
            grid.warn(f"{quoted(column.header)} is blank, and was taken from the row above.", blanks)


def _is_ditto(cell: str) -> bool:
    return (cell != "" and not cell.strip(_DITTO_MARKS)) or (len(cell) < 15 and is_one_of(cell, "ditto"))
