"""How large a claims file may be."""

from auditcore.errors import InputError

MOST_ROWS = 2_000_000
MOST_BYTES = 1_000_000_000
MOST_COLUMNS = 1_000
MOST_WORKBOOK_CELLS = 50_000_000
LONGEST_CELL = 2_000_000
HEADER_WITHIN = 100  # rows from the top
LONGEST_FORM = 1_000  # rows; more is an export, which leaves nothing to its layout
PROGRESS_EVERY = 5_000  # rows

_SPLIT_IT = "Split it into smaller packets"


def check_bytes(file: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(file, "the file is over the limit of 1 GB", _SPLIT_IT)


def check_rows(file: str, rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(file, f"the file is over the limit of {MOST_ROWS:,} rows", _SPLIT_IT)


def check_cells(file: str, cells: int) -> None:
    if cells > MOST_WORKBOOK_CELLS:
        problem = f"a sheet's values spread over more than the limit of {MOST_WORKBOOK_CELLS:,} cells"
        raise InputError(file, problem, "Delete stray values far from the table, or save it as CSV")
