"""A file as sheets of text, and a sheet as columns under a header.

delimited, workbook (xlsx, ods, xls), ofx    one format each, to `Sheet`s
headers                                      what a column's name says
sections                                     the several tables of a form
grid                                         a sheet's columns under its header
"""

from auditcore.errors import InputError
from auditcore.model import Progress, no_progress
from auditcore.packet.table import delimited, ofx, workbook
from auditcore.packet.table.sections import sections
from auditcore.packet.table.sheet import Sheet

__all__ = ["Sheet", "is_table_file", "read_sheets"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def is_table_file(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".ofx", ".qfx", *_WORKBOOKS))


def read_sheets(
    file: str, data: bytes, encoding: str | None = None, progress: Progress = no_progress
) -> list[Sheet]:
    """The visible sheets that hold anything, or one empty sheet. People rename files, so content decides."""
    if workbook.is_workbook(data):
        return [each for sheet in workbook.read_workbook(file, data, progress) for each in sections(sheet)]
    if file.lower().endswith(_WORKBOOKS) and data.lstrip()[:1] == b"<":
        remedy = "Open it and save it as .xlsx or CSV"
        raise InputError(f"in/{file}", "this is a web page, not a workbook", remedy)
    if ofx.is_ofx(data):
        return [ofx.read_ofx(file, data, encoding)]
    return sections(delimited.read_delimited(file, data, encoding, progress))
