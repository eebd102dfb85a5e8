"""A workbook of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from typing import Any

from auditcore.model import Progress
from auditcore.packet.table.cell_text import as_texts, currency_of_format
from auditcore.packet.table.sheet import Sheet

_FIRST_OWN_FORMAT = 164  # the built-in ones take each viewer's own currency


def read_xls(file: str, data: bytes, progress: Progress) -> Iterator[Sheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    formats = {key: each.format_str for key, each in book.format_map.items() if key >= _FIRST_OWN_FORMAT}
    currencies = [currency_of_format(formats.get(style.format_key, "")) for style in book.xf_list]
    for tab in book.sheets():
        if tab.visibility:
            continue
        sheet = Sheet(file, tab.name)
        rows = list(enumerate(tab.get_rows(), 1))
        values = ((line, [_value(cell, book.datemode) for cell in row]) for line, row in rows)
        sheet.fill(((line, as_texts(row)) for line, row in values), tab.nrows, progress)
        sheet.marks.currencies = {
            (line, column): currency
            for line, row in rows
            for column, cell in enumerate(row)
            if cell.ctype == xlrd.XL_CELL_NUMBER and (currency := currencies[cell.xf_index])
        }
        sheet.marks.hidden_lines = {row + 1 for row, about in tab.rowinfo_map.items() if about.hidden}
        links = (link for link in tab.hyperlink_list if link.url_or_path)
        sheet.marks.links = {(link.frowx + 1, link.fcolx): _path(link.url_or_path) for link in links}
        yield sheet


def _value(cell: Any, date_mode: int) -> object:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < 100_000:
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def _path(link: str | bytes) -> str:
    return link.decode("cp1252", errors="replace") if isinstance(link, bytes) else link
