"""Rows as a table: the header, what stands above it, and columns that hold each distinct cell once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count, pairwise
from operator import itemgetter
from typing import TypeVar

from auditcore.errors import InputError
from auditcore.model import Progress, no_progress
from auditcore.model.claims import SkippedRow
from auditcore.model.receipts import Receipt
from auditcore.packet.table.headers import (
    LIKE_A_HEADER,
    Name,
    header_strength,
    is_figure,
    role_scores,
    understand,
)
from auditcore.packet.table.limits import HEADER_WITHIN, MOST_COLUMNS, check_rows
from auditcore.packet.table.sheet import Marks, Sheet
from auditcore.packet.table.words import on_lines

T = TypeVar("T")
# Gives each row's receipt, or none at all. It waits for them, so it is asked only what a column leaves open.
Receipts = Callable[[], Sequence[Receipt | None]]
_SAMPLE_SIZE = 200
_INVISIBLE = " \t\n\r\f\v\u00a0\u202f\u2007\u2009\u3000\u200b\u200e\u200f\u2060\ufeff"


@dataclass(eq=False)
class Cells:
    """One column. Work is done once for each distinct value, and rows share the result."""

    header: str
    values: list[str]
    codes: list[int]  # for each row, its place in `values`
    place: int = -1  # among the sheet's columns

    @classmethod
    def of(cls, header: str, cells: Sequence[str], place: int = -1) -> "Cells":
        codes, distinct = _factorize(cells)
        return cls(header, list(map(_tidy, distinct)), codes, place)

    @property
    def name(self) -> Name:
        return understand(self.header)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def spread(self, results: Sequence[T]) -> list[T]:
        """One result for each distinct value, as one for each row."""
        return list(map(results.__getitem__, self.codes))

    def read(self, reader: Callable[[str], T]) -> list[T]:
        return self.spread([reader(value) for value in self.values])

    def texts(self) -> list[str]:
        return self.spread(self.values)

    def rows_where(self, test: Callable[[str], object]) -> list[int]:
        passes = list(map(test, self.values))
        return list(compress(count(), self.spread(passes))) if any(passes) else []

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column, but not its header again."""
        step = len(self.codes) // _SAMPLE_SIZE + 1
        cells = [cell for code in self.codes[::step] if (cell := self.values[code]) not in ("", self.header)]
        return cells or [value for value in self.values[:_SAMPLE_SIZE] if value]

    def replace(self, cells: Sequence[str]) -> None:
        other = Cells.of(self.header, cells)
        self.values, self.codes = other.values, other.codes
        self.__dict__.pop("sample", None)

    def keep(self, rows: Sequence[int]) -> None:
        self.codes, kept = _factorize([self.codes[row] for row in rows])
        self.values = [self.values[code] for code in kept]
        self.__dict__.pop("sample", None)


def _factorize(cells: Sequence[T]) -> tuple[list[int], list[T]]:
    """As `pandas.factorize`, whose import alone takes as long as painting the screen."""
    places = dict(zip(dict.fromkeys(cells), count(), strict=False))
    return list(map(places.__getitem__, cells)), list(places)


@dataclass
class Grid:
    """A table while it is being read, with what the reviewer is to be told about the reading."""

    file: str
    header_line: int | None
    titles: list[list[str]]  # the rows above the header
    lines: list[int]
    columns: list[Cells]
    short_lines: set[int]  # rows with fewer cells than the header
    marks: Marks
    skipped: list[SkippedRow] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: dict[Cells, list[str]] = field(default_factory=dict)

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]

    def warn(self, text: str, rows: Sequence[int] = ()) -> None:
        where = f", {on_lines([self.lines[row] for row in rows])}" if rows else ""
        self.warnings.append(f"{self.file}{where}: {text}")

    def note(self, column: Cells, text: str) -> None:
        self.notes.setdefault(column, []).append(text)

    def skip(self, reasons: dict[int, str]) -> None:
        """Take rows out of the table, and keep account of them."""
        if not reasons:
            return
        self.skipped += [
            SkippedRow(self.lines[row], why, _shown(self.row(row))) for row, why in reasons.items()
        ]
        kept = [row for row in range(len(self.lines)) if row not in reasons]
        self.lines = [self.lines[row] for row in kept]
        for column in self.columns:
            column.keep(kept)


def make_grid(sheet: Sheet, header_at: int | None, progress: Progress = no_progress) -> Grid:
    """The table under the header, which is row `header_at`; without one, columns are named by number."""
    file, start = sheet.label, 0 if header_at is None else header_at + 1
    lines, body = sheet.lines[start:], sheet.cells[start:]
    check_rows(file, len(body))
    widths = Counter(map(len, body))
    header = [""] * widths.most_common(1)[0][0] if header_at is None else sheet.cells[header_at]
    header_line = None if header_at is None else sheet.lines[header_at]
    if len(header) > MOST_COLUMNS:
        problem = f"the table is over the limit of {MOST_COLUMNS:,} columns"
        raise InputError(file, problem, "Remove the columns that are not needed", header_line)
    if max(widths, default=0) > len(header):
        _refuse_long_rows(file, lines, body, len(header), widths)
    named = max((place for place, name in enumerate(header, 1) if name.strip()), default=len(header))
    short = {line for line, cells in zip(lines, body, strict=True) if len(cells) < named}
    columns = _columns(header, body, progress)
    titles = [[_tidy(cell) for cell in cells] for cells in sheet.cells[: header_at or 0]]
    grid = Grid(file, header_line, titles, lines, columns, short, sheet.marks)
    grid.skipped += [
        SkippedRow(line, "above the header", _shown(cells))
        for line, cells in zip(sheet.lines, titles, strict=False)
        if line  # a continued sheet borrows them
    ]
    for warning in sheet.warnings:
        grid.warn(warning)
    return grid


def _columns(header: list[str], body: list[list[str]], progress: Progress) -> list[Cells]:
    """Every column that has a name or a value. Short rows are filled up."""
    width = len(header)
    body = [cells if len(cells) >= width else cells + [""] * (width - len(cells)) for cells in body]
    columns = []
    for place, name in enumerate(_distinct_names(header)):
        progress("Reading columns", place, len(header))
        column = Cells.of(name, list(map(itemgetter(place), body)), place)
        if header[place].strip() or any(column.values):
            columns.append(column)
    return columns


def find_header(sheet: Sheet, chosen: Sequence[str] = ()) -> int | None:
    """The place of the header among the rows; `chosen` are names that the user says it has."""
    top = sheet.cells[:HEADER_WITHIN]
    wanted = {name.strip().casefold() for name in chosen if name}
    strengths = [
        header_strength(cells) + 3 * len(wanted.intersection(cell.strip().casefold() for cell in cells))
        for cells in top
    ]
    best = max(strengths)
    if best >= LIKE_A_HEADER:  # the first strong row: a later, stronger one may head a second table
        strong = [
            place for place, strength in enumerate(strengths) if strength >= max(LIKE_A_HEADER, best * 0.7)
        ]
        return next((at for at, later in pairwise(strong) if not _labels_one_row(top[at:later])), strong[-1])
    # Names that are all unknown: the first row that fills the table's width, unless it holds figures.
    filled = [sum(1 for cell in cells if cell.strip()) for cells in top]
    place = next(place for place, count in enumerate(filled) if count > max(filled) / 2)
    return None if any(is_figure(cell.strip()) for cell in top[place]) else place


def _labels_one_row(rows: list[list[str]]) -> bool:
    """A form may begin with "Name | Department | Manager" over their values."""
    roles = {role for cell in rows[0] for role in role_scores(cell)}
    filled = sum(sum(map(bool, cells)) > 1 for cells in rows)
    return filled == 2 and "employee" in roles and roles.isdisjoint({"description", "merchant", "category"})


def _refuse_long_rows(
    file: str, lines: list[int], body: list[list[str]], width: int, widths: Counter[int]
) -> None:
    """Even an empty extra cell may mean shifted columns, unless the file ends most rows that way."""
    usual, count = widths.most_common(1)[0]
    allowed = usual if count > 1 and count > len(body) / 2 else width
    for line, cells in zip(lines, body, strict=True):
        if len(cells) > width and (len(cells) > allowed or "".join(cells[width:]).strip()):
            problem = f"the row has {len(cells)} cells, but the header has {width}"
            raise InputError(file, problem, "Put quotes around any cell that holds the separator", line)


def _distinct_names(header: list[str]) -> list[str]:
    """Every column needs a name of its own for --column to point at."""
    seen: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(header, 1):
        name = " ".join(_tidy(cell).split()) or f"Column {place}"
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})")
    return names


def _tidy(cell: str) -> str:
    cell = cell.strip(_INVISIBLE)
    if '"' in cell and cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1]  # how exporters keep a spreadsheet from dropping leading zeros
    return cell


def _shown(cells: list[str]) -> str:
    return " | ".join(filter(None, cells))
