"""Small workbooks for tests. A cell is a value, or a `Cell` with a format, a link or a formula."""

import datetime
import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import xlsxwriter


class Cell(NamedTuple):
    value: object = None
    currency: str | None = None
    link: str | None = None
    formula: str | None = None  # never calculated


def _cells(row):
    return [cell if isinstance(cell, Cell) else Cell(cell) for cell in row]


def xlsx(sheets, hidden_rows=(), hidden_sheets=(), strays=()):
    data = io.BytesIO()
    options = {"default_date_format": "dd/mm/yyyy", "in_memory": True, "strings_to_formulas": False}
    with xlsxwriter.Workbook(data, options | {"strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                for column, cell in enumerate(_cells(row)):
                    if cell.formula:
                        sheet.write_formula(line, column, cell.formula)
                    elif cell.link:
                        sheet.write_url(line, column, f"external:{cell.link}", string=cell.value)
                    else:
                        style = cell.currency and book.add_format({"num_format": f"[${cell.currency}] 0.00"})
                        sheet.write(line, column, cell.value, style)
            for line in hidden_rows:
                sheet.set_row(line - 1, None, None, {"hidden": True})
            for line, column, text in strays:
                sheet.write(line - 1, column, text)
            if name in hidden_sheets:
                sheet.hide()
    return data.getvalue()


def _ods_cell(cell):
    attributes, text = "", "" if cell.value is None else escape(str(cell.value))
    if cell.formula:
        attributes = f"table:formula={quoteattr('of:' + cell.formula)}"
    elif isinstance(cell.value, datetime.date):
        attributes = f'office:date-value="{cell.value}"'
    elif isinstance(cell.value, int | float):
        attributes = f'office:value="{cell.value}" office:currency="{cell.currency or ""}"'
    if cell.link:
        text = f"<text:a xlink:href={quoteattr('../' + cell.link)}>{text}</text:a>"
    return f"<table:table-cell {attributes}>{f'<text:p>{text}</text:p>' if text else ''}</table:table-cell>"


def ods(sheets, hidden_rows=(), hidden_sheets=(), strays=()):
    tables = []
    for name, rows in sheets.items():
        xml = "".join(
            f'<table:table-row table:visibility="{"collapse" if line in hidden_rows else "visible"}">'
            f"{''.join(map(_ods_cell, _cells(row)))}"
            '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
            for line, row in enumerate(rows, 1)
        )
        for line, column, text in strays:
            xml += (
                f'<table:table-row table:number-rows-repeated="{line - len(rows) - 1}"/><table:table-row>'
                f'<table:table-cell table:number-columns-repeated="{column}"/>{_ods_cell(Cell(text))}'
                "</table:table-row>"
            )
        style = "hidden" if name in hidden_sheets else "shown"
        tables.append(
            f'<table:table table:name={quoteattr(name)} table:style-name="{style}">{xml}</table:table>'
        )
    names = ("office", "style", "table", "text")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    content = (
        f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink">'
        '<style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>'
        f"<office:body>{''.join(tables)}</office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
