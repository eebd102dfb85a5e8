"""A CSV file as rows of text, each with its line number."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from auditcore.errors import InputError
from auditcore.model import Progress
from auditcore.packet.table import limits
from auditcore.packet.table.headers import LIKE_A_HEADER, header_strength
from auditcore.packet.table.limits import HEADER_WITHIN, LONGEST_CELL
from auditcore.packet.table.sheet import Sheet
from auditcore.text.decoding import WINDOWS_1252, decode_from, doubtful_word, encoding_of

_SEPARATORS = ",;\t|"
_START = 200_000  # characters in which the header is looked for


def read_delimited(file: str, data: bytes, encoding: str | None, progress: Progress) -> Sheet:
    found = encoding_of(data, encoding)
    sheet, text = Sheet(file), decode_from(data, found).rstrip("\0\x1a")
    if "\0" in text or text.startswith("%PDF"):
        line = text.count("\n", 0, text.find("\0") + 1) + 1
        problem = "there is binary data here, so the file is damaged or is not a table"
        raise InputError(sheet.label, problem, "Save the table again as CSV (UTF-8) or .xlsx", line)
    if not encoding and found == WINDOWS_1252 and (word := doubtful_word(text)):
        sheet.warnings.append(
            f'the file is not Unicode and was read as Windows-1252, which gives "{word}". If that is '
            "garbled, name its code page, as in --encoding cp1250, or save it as CSV (UTF-8)."
        )
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    separator = _separator(text)
    line_count = text.count("\n") + 1
    if line_count > limits.MOST_ROWS:
        _count_before_reading(sheet.label, text, separator)
    sheet.fill(_records(sheet.label, text.split("\n"), separator), line_count, progress)
    return sheet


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
        strength = max((header_strength(row) for row in rows if len(row) > 1), default=0)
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
