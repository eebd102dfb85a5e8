"""A workbook of any format as sheets, with what its user would not see made plain."""

import io
import zipfile
from collections.abc import Iterable
from itertools import pairwise

from auditcore.errors import Cancelled, InputError
from auditcore.model import Progress, no_progress
from auditcore.packet.table.grid import find_header
from auditcore.packet.table.headers import LIKE_A_HEADER, header_strength, is_figure
from auditcore.packet.table.limits import (
    HEADER_WITHIN,
    MOST_COLUMNS,
    MOST_WORKBOOK_CELLS,
    check_bytes,
    check_cells,
)
from auditcore.packet.table.sheet import Sheet
from auditcore.packet.table.words import on_lines

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(file: str, data: bytes, progress: Progress) -> list[Sheet]:
    try:
        sheets = [sheet for sheet in _tabs(file, data, progress) if sheet.cells]
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        problem = "the workbook is damaged or has a password"
        raise InputError(f"in/{file}", problem, "Open it and save it again as .xlsx or CSV") from error
    for sheet in sheets:
        sheet.has_siblings = len(sheets) > 1
        _show_formulas(sheet)
        _even_out(sheet)
    for earlier, sheet in pairwise(sheets):
        _continue(earlier, sheet)
    return sheets or [Sheet(file)]


def _tabs(file: str, data: bytes, progress: Progress) -> Iterable[Sheet]:
    from auditcore.packet.table import ods, xls, xlsx

    if data.startswith(_COMPOUND_FILE):
        return xls.read_xls(file, data, progress)
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(f"in/{file}", sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        with archive.open(name) as part:
            if name.endswith((".xml", ".rels")) and b"<!DOCTYPE" in part.read(10_000):
                problem = "XML that declares entities is not read"
                raise InputError(f"in/{file}", problem, "Open the workbook and save it again")
    if "content.xml" in archive.namelist():
        return ods.read_ods(file, archive)
    return xlsx.read_xlsx(file, data, archive, progress)


def _show_formulas(sheet: Sheet) -> None:
    """An uncalculated formula is no zero. A row that holds nothing else is an unused row of the form."""
    if not sheet.marks.uncalculated:
        return
    rows = dict(zip(sheet.lines, sheet.cells, strict=True))
    places = [(line, column) for line, column in sheet.marks.uncalculated if line in rows]
    for line, column in places:
        rows[line] += [""] * (column + 1 - len(rows[line]))
        rows[line][column] = ""
    rows = {line: cells for line, cells in rows.items() if "".join(cells).strip()}
    for line, column in places:
        if line in rows:
            rows[line][column] = sheet.marks.uncalculated[line, column]
    sheet.lines, sheet.cells = list(rows), list(rows.values())


def _even_out(sheet: Sheet) -> None:
    """No cell of a workbook can shift, so its rows are never too short or too long for the header."""
    widths = set(map(len, sheet.cells))
    if len(widths) > 1:
        width = max(widths)
        if width > MOST_COLUMNS or width * len(sheet.cells) > MOST_WORKBOOK_CELLS:
            _drop_strays(sheet)
        else:
            for cells in sheet.cells:
                cells += [""] * (width - len(cells))


def _drop_strays(sheet: Sheet) -> None:
    """Keep the columns that the top of the sheet uses, and say where else there are values."""
    tops = (cells[:MOST_COLUMNS] for cells in sheet.cells[:HEADER_WITHIN])
    width = max((place for cells in tops for place, cell in enumerate(cells, 1) if cell.strip()), default=1)
    strays = [
        line for line, cells in zip(sheet.lines, sheet.cells, strict=True) if "".join(cells[width:]).strip()
    ]
    if strays:
        sheet.warnings.append(f"values far to the right of the table were not read, on {on_lines(strays)}.")
    check_cells(sheet.label, width * len(sheet.cells))
    rows = [
        (line, (cells + [""] * width)[:width]) for line, cells in zip(sheet.lines, sheet.cells, strict=True)
    ]
    sheet.lines, sheet.cells = [], []
    sheet.fill(rows, 0, no_progress)


def _continue(earlier: Sheet, sheet: Sheet) -> None:
    """Give a sheet without a header that of the sheet before it, where its rows have the same build."""
    if not earlier.cells or not sheet.cells or _has_header(sheet) or not _has_header(earlier):
        return
    start = (find_header(earlier) or 0) + 1
    builds = {_figure_columns(cells) for cells in earlier.cells[start : start + HEADER_WITHIN]}
    rows = [cells for cells in sheet.cells[:HEADER_WITHIN] if _figure_columns(cells) in builds - {()}]
    width = len(earlier.cells[start - 1])
    fitting = [cells for cells in rows if sum(map(bool, cells)) > 2 and not any(cells[width:])]
    if len(fitting) >= len(sheet.cells[:HEADER_WITHIN]) / 2:
        sheet.lines = [0] * start + sheet.lines
        sheet.cells = [list(cells) for cells in earlier.cells[:start]] + sheet.cells
        _even_out(sheet)
        sheet.warnings.append(f'there is no header, so the rows were taken to continue "{earlier.name}".')


def _has_header(sheet: Sheet) -> bool:
    return max(map(header_strength, sheet.cells[:HEADER_WITHIN])) >= LIKE_A_HEADER


def _figure_columns(cells: list[str]) -> tuple[int, ...]:
    return tuple(place for place, cell in enumerate(cells) if cell and is_figure(cell))
