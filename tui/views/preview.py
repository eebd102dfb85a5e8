"""The exported files, laid out to be read from their own bytes."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence

from rich.text import Text

from auditcore.export import AUDIT_FILE, EXTRAS, wording
from auditcore.model.claims import Claim
from tui import look

Cells = dict[str, str]
INDENT = 2
# Not that of an earlier packet's claim, which the packet's name follows.
_MADE_ID = re.compile(r"(?:^|(?<=^\| )|(?<=duplicate of ))row-(\d{1,9})(?=$|:| \|)")
_LONGEST_ROW = 5000  # characters; a longer one is slow to wrap, and may pass the csv module's limit


class Preview:
    """Rows are laid out only when they come into view."""

    def __init__(self, files: Mapping[str, bytes], claims: Sequence[Claim] = ()) -> None:
        self._claims = claims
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
            return _markdown(self._in_words(line))
        if not line:
            return look.text("No rows.", style=look.QUIET) if self._rows[nth - 1][1] is None else Text()
        cells = map(self._in_words, next(csv.reader([line])))
        return _TABLES[name](dict(zip(self._headers[name], cells, strict=True)), width)

    def _in_words(self, text: str) -> str:
        """An id made from a row number gives way to the claim's date and merchant."""

        def named(found: re.Match[str]) -> str:
            claims = self._claims[int(found[1]) - 1 : int(found[1])]
            return next((wording.purchase(each) for each in claims if not each.has_own_id), found[0])

        return _MADE_ID.sub(named, text)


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
