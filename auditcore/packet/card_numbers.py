"""The last four figures of a card, by which statements, staff lists and receipts name it."""

import re

from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import has_word

_MASKED = re.compile(
    r"(?i)(?:[x*•]{2}|\.\.\.|…|\bending(?: in| with)?|\bendziffern?)[ :-]{0,2}(\d{4})(?![\d.,]?\d)"
)
_LAST = re.compile(r"(\d{4})\D{0,2}$")


def cards_in(text: str) -> list[str]:
    return _MASKED.findall(text)


def card_column(grid: Grid) -> list[str]:
    """For each row, from a column such as "Card no." or "Last 4"."""
    column = next(filter(_holds_cards, grid.columns), None)
    return column.read(_last_figures) if column else [""] * len(grid.lines)


def _holds_cards(column: Cells) -> bool:
    is_named = column.name.says("card") or has_word(column.header, "last_four")
    return is_named and not column.name.says("date", "part") and any(map(_last_figures, column.sample))


def _last_figures(cell: str) -> str:
    """A spreadsheet drops the zero of 0417."""
    found = _LAST.search(cell.zfill(4) if len(cell) == 3 and cell.isdigit() else cell[-10:])
    return found[1] if found else ""
