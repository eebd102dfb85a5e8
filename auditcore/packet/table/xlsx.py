"""An .xlsx workbook. Calamine reads the values; what else the user sees is searched for in the XML."""

import html
import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from auditcore.model import Progress
from auditcore.packet.table.cell_text import as_texts, currency_of_format
from auditcore.packet.table.limits import HEADER_WITHIN, PROGRESS_EVERY, check_cells, check_rows
from auditcore.packet.table.sheet import Marks, Place, Sheet

_MOST_BLANK_CELLS = 2_000_000  # calamine holds every cell up to the farthest value
_ATTRIBUTE = re.compile(rb"""([\w:]{1,40})=(["'])(.*?)\2""", re.DOTALL)
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,200}>')  # not the empty <c r="B7"/>
_FORMULA = re.compile(
    rb' r="([A-Z]{1,3}\d{1,9})"([^<>/]{0,200})>\s*<(?:\w+:)?f\b[^<>]{0,200}?(?:/>|>([^<]*)</(?:\w+:)?f>)'
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_HYPERLINK = re.compile(r'HYPERLINK\("([^"]+)"(?:[,;] ?"([^"]*)")?\)', re.IGNORECASE)


def read_xlsx(file: str, data: bytes, archive: zipfile.ZipFile, progress: Progress) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook

    book, parts = archive.read("xl/workbook.xml"), _targets(archive, "xl/workbook.xml")
    values, currencies = CalamineWorkbook.from_filelike(io.BytesIO(data)), _currency_styles(archive)
    zeros_are_blanks = b"fullCalcOnLoad" in book  # as programs that do not calculate mark their files
    for tab in _elements(book, "sheet"):
        part = posixpath.normpath(posixpath.join("/xl", parts[tab["id"]])).lstrip("/")
        if tab.get("state", "visible") != "visible" or "chartsheets/" in part:
            continue
        sheet, xml = Sheet(file, tab["name"]), archive.read(part)
        height, width, filled = _extent(xml)
        check_rows(sheet.label, height - HEADER_WITHIN)
        rows: Iterable[Sequence[object]]
        if height * width > 10 * filled + _MOST_BLANK_CELLS:
            rows = _sparse_rows(sheet, data)
        else:
            check_cells(sheet.label, height * width)
            rows = values.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        sheet.fill(((line, as_texts(row)) for line, row in enumerate(rows, 1) if row), height, progress)
        _find_marks(sheet.marks, xml, currencies, _targets(archive, part))
        _find_formulas(sheet.marks, xml, zeros_are_blanks)
        yield sheet


def _extent(xml: bytes) -> tuple[int, int, int]:
    """The height and width up to the farthest value, and the number of values."""
    height = width = filled = 0
    for start in range(0, len(xml), 10_000_000):
        places = _FILLED_CELL.findall(xml, start, start + 10_000_300)
        height = max([height, *map(int, {row for _, row in places})])
        width = max([width, *(_column(letters.decode()) + 1 for letters in {each for each, _ in places})])
        filled += len(places)
    return height, width, filled


def _sparse_rows(sheet: Sheet, data: bytes) -> Iterator[Sequence[object]]:
    """Ten times slower than calamine, but it holds one row at a time."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # of features that it would drop on saving
    tab = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet.name]
    tab.reset_dimensions()
    seen = 0
    for line, row in enumerate(tab.iter_rows(values_only=True)):
        if row or line % PROGRESS_EVERY == 0:
            check_cells(sheet.label, seen := seen + len(row))
            check_rows(sheet.label, line - HEADER_WITHIN)
        yield row


def _find_marks(marks: Marks, xml: bytes, currencies: dict[str, str], targets: dict[str, str]) -> None:
    if currencies:
        styles = "|".join(currencies).encode()
        for cell in re.finditer(rb' s="(%b)"[^<>/]{0,200}>' % styles, xml):
            tag = xml[xml.rfind(b"<", 0, cell.start()) : cell.end()]
            if found := _FILLED_CELL.search(tag):
                marks.currencies[int(found[2]), _column(found[1].decode())] = currencies[cell[1].decode()]
    if b"hidden=" in xml:
        hidden = (row for row in _elements(xml, "row") if row.get("hidden") in ("1", "true"))
        marks.hidden_lines.update(int(row["r"]) for row in hidden if "r" in row)
    for link in _elements(xml, "hyperlink") if targets else ():
        if link.get("id") in targets:
            marks.links[_place(link["ref"])] = targets[link["id"]]


def _find_formulas(marks: Marks, xml: bytes, zeros_are_blanks: bool) -> None:
    has_formulas = re.search(rb"f>|<f ", xml)
    for reference, attributes, text, value in _FORMULA.findall(xml) if has_formulas else ():
        place, formula = _place(reference.decode()), html.unescape(text.decode())
        if link := _HYPERLINK.fullmatch(formula):
            marks.links[place] = link[1]
        if (value == b"0" and zeros_are_blanks) or (not value and b't="str"' not in attributes):
            marks.uncalculated[place] = (link[2] or link[1]) if link else f"={formula or '...'}"


def _currency_styles(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the number of the style. Built-in formats take each viewer's own currency, so they name none."""
    xml = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    above, _, below = xml.partition(b"cellXfs")
    formats = {each["numFmtId"]: each["formatCode"] for each in _elements(above, "numFmt")}
    styles = enumerate(formats.get(style.get("numFmtId", ""), "") for style in _elements(below, "xf"))
    return {str(number): code for number, text in styles if (code := currency_of_format(text))}


def _targets(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """What each id in the part points to."""
    folder, _, name = part.rpartition("/")
    relations = f"{folder}/_rels/{name}.rels"
    xml = archive.read(relations) if relations in archive.namelist() else b""
    return {each["Id"]: each["Target"] for each in _elements(xml, "Relationship")}


def _elements(xml: bytes, name: str) -> Iterator[dict[str, str]]:
    """The attributes of each element of this name. Namespace prefixes are dropped."""
    tag = rb"""<(?:\w+:)?%b\s((?:[^<>"]|"[^"<]*+")*+)>""" % name.encode()
    for element in re.finditer(tag, xml):
        pairs = _ATTRIBUTE.findall(element[1][:5000])
        yield {key.decode().rpartition(":")[2]: html.unescape(value.decode()) for key, _, value in pairs}


def _place(reference: str) -> Place:
    found = _REFERENCE.match(reference)
    if found is None:
        raise ValueError(reference)
    return int(found[2]), _column(found[1])


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
