"""The sheet of a workbook that holds the claims, and its values as text."""

import datetime
import io
import re
import zipfile
from collections.abc import Sequence
from decimal import Decimal

from auditcore.errors import InputError
from auditcore.packet.table.headers import CLEARLY_A_HEADER, header_strength
from auditcore.packet.table.limits import HEADER_WITHIN, MOST_WORKBOOK_CELLS, check_bytes, check_rows
from auditcore.text.money import decimal_mark_of

# In a sheet's XML: <c r="B7" t="s">, but not the empty <c r="B7"/>.
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,200}>')


def claims_sheet(file: str, data: bytes) -> tuple[str, Sequence[Sequence[object]], list[str]]:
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
            top = [as_texts(row) for row in sheet.to_python(nrows=HEADER_WITHIN)]
            fit[sheet.name] = (_has_figures(top), max(map(header_strength, top), default=0))
        best = max(sheets, key=lambda sheet: fit[sheet.name])
        check_rows(file, best.height - HEADER_WITHIN)
        values: Sequence[Sequence[object]] = best.to_python(skip_empty_area=False)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        problem = "the workbook is damaged or has a password"
        raise InputError(file, problem, "Open it and save it again as .xlsx or CSV") from error
    others = [
        name
        for name, (filled, strength) in fit.items()
        if filled and strength >= CLEARLY_A_HEADER and name != best.name
    ]
    return best.name, values, others


def _check_size(file: str, data: bytes) -> None:
    """Calamine holds every cell up to the farthest value, and aborts the process when memory runs out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(file, sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if "/worksheets/" in name):
            height = width = 0
            with archive.open(name) as sheet:
                while part := sheet.read(10_000_000):
                    places = _FILLED_CELL.findall(part)
                    height = max([height, *(int(row) for _, row in places[-1:])])
                    width = max([width, *map(_column_number, {letters for letters, _ in places})])
            if height * width > MOST_WORKBOOK_CELLS:
                problem = f"a sheet's values spread over more than the limit of {MOST_WORKBOOK_CELLS:,} cells"
                raise InputError(file, problem, "Delete stray values far from the table, or save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _has_figures(rows: list[list[str]]) -> bool:
    return any(letter.isdigit() for row in rows for cell in row for letter in cell[:20])


def as_texts(row: Sequence[object]) -> list[str]:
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
