"""An OpenDocument workbook. One element may stand for a million blank rows, which are only counted."""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from auditcore.packet.table.cell_text import as_text
from auditcore.packet.table.limits import HEADER_WITHIN, check_cells, check_rows
from auditcore.packet.table.sheet import Marks, Sheet
from auditcore.text.money import read_amount, read_currency

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"


def read_ods(file: str, archive: zipfile.ZipFile) -> Iterator[Sheet]:
    from defusedxml.ElementTree import iterparse

    hidden_styles: set[str | None] = set()
    sheet, line, seen = Sheet(file), 1, 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_STYLE}style" and element.find(f"*[@{_TABLE}display='false']") is not None:
            hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table-row":
            times = max(int(element.get(f"{_TABLE}number-rows-repeated", 1)), 1)
            if cells := _cells(sheet, element, line):
                check_rows(sheet.label, len(sheet.lines) + times - HEADER_WITHIN)
                check_cells(sheet.label, seen := seen + times * len(cells))
                sheet.lines += range(line, line + times)
                sheet.cells += [cells, *(_cells(sheet, element, line + nth) for nth in range(1, times))]
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    sheet.marks.hidden_lines.update(range(line, line + times))
            line += times
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheet.name = element.get(f"{_TABLE}name", "")
            if element.get(f"{_TABLE}style-name") not in hidden_styles:
                yield sheet
            sheet, line = Sheet(file), 1


def _cells(sheet: Sheet, row: Element, line: int) -> list[str]:
    """Up to the last that holds anything."""
    cells: list[str] = []
    column = 0
    for cell in row:
        times = max(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), 1)
        shown = "\n".join("".join(_pieces(paragraph)) for paragraph in cell.findall(f"{_TEXT}p"))
        text = _value(cell, shown)
        if text.strip():
            check_cells(sheet.label, (column + times) * 1000)
            cells += [""] * (column - len(cells)) + [text] * times
        if text.strip() or f"{_TABLE}formula" in cell.attrib:
            _mark(sheet.marks, cell, shown, line, range(column, max(len(cells), column + 1)))
        column += times
    return cells


def _pieces(paragraph: Element) -> Iterator[str]:
    yield paragraph.text or ""
    for child in paragraph:
        yield from _pieces(child) if child.tag in (f"{_TEXT}span", f"{_TEXT}a") else child.text or " "
        yield child.tail or ""


def _value(cell: Element, shown: str) -> str:
    if number := cell.get(f"{_OFFICE}value"):
        return as_text(float(number))
    if date := cell.get(f"{_OFFICE}date-value"):
        return date.replace("T", " ").removesuffix(" 00:00:00")
    return cell.get(f"{_OFFICE}boolean-value", "").upper() or shown


def _mark(marks: Marks, cell: Element, shown: str, line: int, columns: range) -> None:
    # "$" is shown for many dollars, so the sign that the user sees comes before the file's code for it.
    figure = read_amount(shown) if f"{_OFFICE}value" in cell.attrib else None
    currency = (figure[1] if figure else None) or read_currency(cell.get(f"{_OFFICE}currency", ""))
    link = cell.find(f".//{_TEXT}a[@{_HREF}]")
    formula = cell.get(f"{_TABLE}formula")
    for place in ((line, column) for column in columns):
        if currency:
            marks.currencies[place] = currency
        if link is not None:  # a relative link starts from within the archive
            marks.links[place] = link.attrib[_HREF].removeprefix("../")
        if formula and not len(cell) and f"{_OFFICE}value" not in cell.attrib:
            marks.uncalculated[place] = "=" + formula.partition("=")[2]
