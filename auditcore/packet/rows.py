"""A CSV file or a workbook as rows of text, each with its line number."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from auditcore.decoding import decode
from auditcore.errors import InputError
from auditcore.model import Progress
from auditcore.money import decimal_mark_of
from auditcore.packet.headers import header_strength

MOST_ROWS = 2_000_000
MOST_BYTES = 1_000_000_000
MOST_COLUMNS = 1_000
HEADER_WITHIN = 100  # rows from the top
STAGE = "Reading claims"
PROGRESS_EVERY = 5_000

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2_000_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,200}>')
_SPLIT_IT = "Split it into smaller packets"


class Rows(NamedTuple):
    """The rows that are not blank."""

    lines: list[int]
    cells: list[list[str]]
    sheet_warning: str | None = None


def read_rows(file: str, data: bytes, progress: Progress) -> Rows:
    """The content decides the format, since people rename files."""
    if data.startswith(_WORKBOOK_MARKS):
        return _workbook_rows(file, data, progress)
    if file.lower().endswith(".xlsx") and data.lstrip()[:1] == b"<":
        raise InputError(file, "this is a web page, not a workbook", "Open it and save it as .xlsx or CSV")
    return _text_rows(file, data, progress)


def too_large(file: str) -> InputError:
    return InputError(file, "the file is over the limit of 1 GB", _SPLIT_IT)


def _too_long(file: str) -> InputError:
    return InputError(file, f"the file is over the limit of {MOST_ROWS:,} rows", _SPLIT_IT)


def check_row_limit(file: str, claims: int) -> None:
    if claims > MOST_ROWS:
        raise _too_long(file)


def _strength(rows: Iterator[list[str]]) -> float:
    return max(map(header_strength, islice(rows, HEADER_WITHIN)), default=0)


# CSV


def _text_rows(file: str, data: bytes, progress: Progress) -> Rows:
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text or text.startswith("%PDF"):
        line = text.count("\n", 0, text.find("\0") + 1) + 1
        problem = "there is binary data here, so the file is damaged or is not a table"
        raise InputError(file, problem, "Save the table again as CSV (UTF-8) or .xlsx", line)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    separator = _separator(text)
    line_count = text.count("\n") + 1
    if line_count > MOST_ROWS:
        _count_before_reading(file, text, separator)
    rows = Rows([], [])
    for line, cells in _records(file, text.split("\n"), separator):
        if "".join(cells).strip():
            rows.lines.append(line)
            rows.cells.append(cells)
        if line % PROGRESS_EVERY == 0:
            progress(STAGE, line, line_count)
    return rows


def _lenient_rows(text: str, separator: str) -> Iterator[list[str]]:
    return filter(any, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def _separator(text: str) -> str:
    """The one that gives the best header; without a header, the one that splits most lines alike."""
    start = text[:200_000].lstrip("\n")
    if start[:4].lower() == "sep=" and start[4:5] and start[4] in _SEPARATORS:
        return start[4]

    def fit(separator: str) -> tuple[float, int, int]:
        rows = list(islice(_lenient_rows(start, separator), HEADER_WITHIN))
        widths = [len(row) for row in rows if len(row) > 1]
        alike, width = max(((widths.count(width), width) for width in widths), default=(0, 0))
        strength = _strength(iter(rows))
        return (strength if strength >= 2 else 0), alike, width

    return max(_SEPARATORS, key=fit)


def _count_before_reading(file: str, text: str, separator: str) -> None:
    """Refuse an oversized file without first holding its rows in memory."""
    rows = filter(any, csv.reader(_lines(text), delimiter=separator))
    try:
        if next(islice(rows, MOST_ROWS + HEADER_WITHIN, None), None):
            raise _too_long(file)
    except csv.Error:
        return  # the real reading names the line


def _lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + 1_000_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _records(file: str, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on; a quoted cell may run over several."""
    source = (line + "\n" for line in lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    while done < len(lines):
        try:
            for cells in reader:
                if reader.line_num > done + 1 and _swallows_rows(
                    lines[done : reader.line_num], cells, separator
                ):
                    raise _unclosed_quote(file, done + 1)
                yield done + 1, cells
                done = reader.line_num
        except csv.Error as error:
            if "field limit" in str(error) and reader.line_num == done + 1:
                problem = f"a cell is over the limit of {_LONGEST_CELL:,} characters"
                raise InputError(file, problem, "Shorten it", done + 1) from None
            if reader.line_num > done + 1 or lines[done].count('"') % 2 or len(lines[done]) > _LONGEST_CELL:
                raise _unclosed_quote(file, done + 1) from None
            # Text after a closing quote, as in `"Best" Diner`, moves no column.
            yield done + 1, next(csv.reader([lines[done]], delimiter=separator, skipinitialspace=True))
            done += 1


def _swallows_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Two stray quotes make one cell of the rows between them: each of its lines is as wide as a row."""
    return len(cells) > 2 and all(line.count(separator) >= len(cells) - 1 for line in lines if line)


def _unclosed_quote(file: str, line: int) -> InputError:
    remedy = 'Close the quote, or write a quote inside a quoted cell as ""'
    return InputError(file, "a quote in this row is not closed", remedy, line)


# Workbooks


def _workbook_rows(file: str, data: bytes, progress: Progress) -> Rows:
    name, values, others = _claims_sheet(file, data)
    warning = None
    if others:
        names = ", ".join(f'"{other}"' for other in others)
        warning = f'only the sheet "{name}" was read, not {names}. Move any other claims onto it.'
    rows = Rows([], [], warning)
    for line, row in enumerate(values, 1):
        cells = _texts(row)
        if "".join(cells).strip():
            rows.lines.append(line)
            rows.cells.append(cells)
        if line % PROGRESS_EVERY == 0:
            progress(STAGE, line, len(values))
    return rows


def _claims_sheet(file: str, data: bytes) -> tuple[str, list[list[object]], list[str]]:
    """The name and values of the sheet with the best header, and other sheets that may hold claims."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_size(file, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(sheet.name) for sheet in visible or listed]
        fit = {}
        for sheet in sheets:
            top = [_texts(row) for row in sheet.to_python(nrows=HEADER_WITHIN)]
            fit[sheet.name] = (_has_figures(top), _strength(iter(top)))
        best = max(sheets, key=lambda sheet: fit[sheet.name])
        check_row_limit(file, best.height - HEADER_WITHIN)
        values: list[list[object]] = list(map(list, best.to_python(skip_empty_area=False)))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        problem = "the workbook is damaged or has a password"
        raise InputError(file, problem, "Open it and save it again as .xlsx or CSV") from error
    others = [
        name for name, (filled, strength) in fit.items() if filled and strength >= 4 and name != best.name
    ]
    return best.name, values, others


def _check_size(file: str, data: bytes) -> None:
    """Calamine holds every cell up to the farthest value, and aborts the process when memory runs out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise too_large(file)
        for name in (name for name in archive.namelist() if "/worksheets/" in name):
            height = width = 0
            with archive.open(name) as sheet:
                while part := sheet.read(10_000_000):
                    places = _FILLED_CELL.findall(part)
                    height = max([height, *(int(row) for _, row in places[-1:])])
                    width = max([width, *map(_column_number, {letters for letters, _ in places})])
            if height * width > _MOST_CELLS:
                problem = (
                    f"a sheet is over the limit of {_MOST_CELLS:,} cells, counted up to its farthest value"
                )
                raise InputError(file, problem, "Delete stray values far from the table, or save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _has_figures(rows: list[list[str]]) -> bool:
    return any(letter.isdigit() for row in rows for cell in row for letter in cell[:20])


def _texts(row: Sequence[object]) -> list[str]:
    return [value if isinstance(value, str) else _text(value) for value in row]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits; beyond them is binary noise.
        text = f"{Decimal(f'{value:.15g}'):f}" if value % 1 else f"{value:.0f}"
        is_ambiguous = text[-4:-3] == "." and decimal_mark_of(text) == "either"
        return text + "0" if is_ambiguous else text  # the number 1.234 is never a thousand
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
