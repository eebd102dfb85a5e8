"""A CSV file or a workbook as rows of text, each with its line number."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from auditcore.errors import InputError
from auditcore.model import Progress
from auditcore.packet.table import limits
from auditcore.packet.table.headers import LIKE_A_HEADER, header_strength
from auditcore.packet.table.limits import HEADER_WITHIN, LONGEST_CELL, PROGRESS_EVERY
from auditcore.packet.table.workbook import as_texts, claims_sheet
from auditcore.text.decoding import decode

_SEPARATORS = ",;\t|"
_START = 200_000  # characters in which the header is looked for
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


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


def _filled(records: Iterable[tuple[int, list[str]]], line_count: int, progress: Progress) -> Rows:
    rows = Rows([], [])
    for count, (line, cells) in enumerate(records, 1):
        if "".join(cells).strip():
            rows.lines.append(line)
            rows.cells.append(cells)
        if count % PROGRESS_EVERY == 0:
            progress("Reading claims", line, line_count)
    return rows


def _workbook_rows(file: str, data: bytes, progress: Progress) -> Rows:
    name, values, others = claims_sheet(file, data)
    rows = _filled(enumerate(map(as_texts, values), 1), len(values), progress)
    if not others:
        return rows
    names = ", ".join(f'"{other}"' for other in others)
    return rows._replace(
        sheet_warning=f'only the sheet "{name}" was read, not {names}. Move any other claims onto it.'
    )


def _text_rows(file: str, data: bytes, progress: Progress) -> Rows:
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text or text.startswith("%PDF"):
        line = text.count("\n", 0, text.find("\0") + 1) + 1
        problem = "there is binary data here, so the file is damaged or is not a table"
        raise InputError(file, problem, "Save the table again as CSV (UTF-8) or .xlsx", line)
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    separator = _separator(text)
    line_count = text.count("\n") + 1
    if line_count > limits.MOST_ROWS:
        _count_before_reading(file, text, separator)
    return _filled(_records(file, text.split("\n"), separator), line_count, progress)


def _lenient_rows(text: str, separator: str) -> Iterator[list[str]]:
    return filter(any, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def _separator(text: str) -> str:
    """The one that gives the best header; without a header, the one that splits most lines alike."""
    start = text[:_START].lstrip("\n")
    if start[:4].lower() == "sep=" and start[4:5] and start[4] in _SEPARATORS:
        return start[4]

    def fit(separator: str) -> tuple[float, int, int]:
        rows = list(islice(_lenient_rows(start, separator), HEADER_WITHIN))
        widths = [len(row) for row in rows if len(row) > 1]
        alike, width = max(((widths.count(width), width) for width in widths), default=(0, 0))
        strength = max(map(header_strength, rows), default=0)
        return (strength if strength >= LIKE_A_HEADER else 0), alike, width

    return max(_SEPARATORS, key=fit)


def _count_before_reading(file: str, text: str, separator: str) -> None:
    """Refuse an oversized file without first holding its rows in memory."""
    top = list(map(header_strength, islice(_lenient_rows(text[:_START], separator), HEADER_WITHIN)))
    header_at = top.index(max(top)) if top else 0
    rows = filter(any, csv.reader(_lines(text), delimiter=separator))
    try:
        count = sum(1 for _ in islice(rows, limits.MOST_ROWS + HEADER_WITHIN + 1))
    except csv.Error:
        return  # the real reading names the line
    limits.check_rows(file, count - header_at - 1)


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
                problem = f"a cell is over the limit of {LONGEST_CELL:,} characters"
                raise InputError(file, problem, "Shorten it", done + 1) from None
            if reader.line_num > done + 1 or lines[done].count('"') % 2 or len(lines[done]) > LONGEST_CELL:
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
