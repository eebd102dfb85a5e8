"""The exported files, laid out to be read. Every word and figure is taken from the files' own bytes."""

import csv
from collections.abc import Callable, Mapping

from rich.text import Text

from auditcore.export import AUDIT_FILE, EXTRAS
from tui import look

Cells = dict[str, str]
INDENT = 2
_LONGEST_ROW = 5000  # characters; a longer one is slow to wrap, and may pass the csv module's limit


class Preview:
    """Rows are laid out only when they come into view."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._rows: list[tuple[str, str | None]] = []  # a file's name and a line of it; None for its heading
        self._headers: dict[str, list[str]] = {}
        for name, data in files.items():
            lines = data.decode().split("\n")
            if name in _TABLES:
                self._headers[name] = lines.pop(0).split(",")
            self._rows += [(name, None), *((name, line) for line in lines)]

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, nth: int, width: int) -> Text:
        name, line = self._rows[nth]
        if line is None:
            return look.text(f"── out/{name} ──", style=look.KEY)
        if len(line) > _LONGEST_ROW:
            return look.text(f"{line[:_LONGEST_ROW]}…")
        if name not in _TABLES:
            return _markdown(line)
        if not line:
            return look.text("No rows.", style=look.QUIET) if self._rows[nth - 1][1] is None else Text()
        return _TABLES[name](dict(zip(self._headers[name], next(csv.reader([line])), strict=True)), width)


def _claim(cells: Cells, width: int) -> Text:
    action = cells["recommended_action"]
    colour = next((c for name, c in look.ACTION_COLOURS.items() if action.lower().startswith(name)), "")
    who = look.text((f"{cells['receipt_id']}  {cells['employee']}", "bold"), f"  {cells['category']}")
    figures = look.text(f"{cells['amount']} → ", (cells["allowed_amount"], f"bold {colour}"))
    return look.lines(
        look.spread(who, figures, width, INDENT),
        look.text((cells["issue"], look.QUIET)),
        look.text((action, colour)),
    )


def _payment(cells: Cells, width: int) -> Text:
    splits = [f"  {cells[name]}" for name in ("cost_centre", "account") if cells.get(name)]
    figures = look.text((cells["amount"], "bold"), f" {cells['currency']}".rstrip())
    if "already_paid" in cells:
        figures = look.text((f"{cells['allowed']} − {cells['already_paid']} paid = ", look.QUIET)) + figures
    return look.spread(
        look.text((cells["employee"] or "(not named)", "bold"), *splits), figures, width, INDENT
    )


def _markdown(line: str) -> Text:
    if line.startswith(("| Receipt ID | ", "|---")):
        return look.text(line, style=look.QUIET)
    return look.text(line, style="bold" if line.startswith(("#", "Total ")) else "")


_TABLES: dict[str, Callable[[Cells, int], Text]] = {AUDIT_FILE: _claim, EXTRAS["payments"].file: _payment}
