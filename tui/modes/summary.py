"""Claimed, allowed and held, with bars. Enter narrows the queue to a row."""

from __future__ import annotations

from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.model import Progress
from auditcore.review.summary import GROUPINGS, By, Row, summarise
from auditcore.text.money import plain
from tui import look
from tui.modes import listing
from tui.modes.mode import Command, ListPage
from tui.widgets.pane import Content

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_PARTS = (("█", look.GOOD, "allowed"), ("▒", look.HOLD, "held"), ("░", look.BAD, "cut"))


class Summary(ListPage):
    def __init__(self, main: Reviewing) -> None:
        super().__init__(main.app)
        self.main = main
        self.by: By = GROUPINGS[0]
        self.rows: list[Row] = []

    def open(self, by: By = GROUPINGS[0]) -> None:
        def show(rows: list[Row]) -> None:
            self.by, self.rows, self.cursor = by, rows, 0
            if self not in self.app.modes:
                self.app.modes.append(self)

        def add_up(progress: Progress) -> list[Row]:
            progress("Adding up", 0, 0)
            rows = summarise(self.main.session.audit.verdicts, by)
            progress("Adding up", 0, 0)  # an escape meanwhile keeps the page from opening
            return rows

        self.app.work("Adding up", add_up, show)

    def length(self) -> int:
        return len(self.rows)

    def commands(self) -> list[Command]:
        groupings = [Command(by[0], by, f"Add up by {by}", partial(self.open, by)) for by in GROUPINGS]
        return [
            Command("enter", "list these claims", "List the claims of this row", self._narrow),
            *groupings,
            Command("t", "", "", self.leave),
            *super().commands(),
        ]

    def press(self, key: str) -> None:
        if step := {"tab": 1, "right": 1, "]": 1, "shift+tab": -1, "left": -1, "[": -1}.get(key):
            self.open(GROUPINGS[(GROUPINGS.index(self.by) + step) % len(GROUPINGS)])
        else:
            super().press(key)

    def pick(self, row: int) -> None:
        super().pick(row - 1)  # the first row is the header

    def move(self, rows: int) -> None:
        super().pick(self.cursor + rows)

    def panes(self) -> list[Content]:
        note = "a claim counts under each of its findings" if self.by == "finding" else ""
        cursor = self.cursor + 1 if self.rows else None
        return [
            Content(
                f"Summary by {self.by}", len(self.rows) + 1, self._row, self.by, False, cursor, subtitle=note
            )
        ]

    def status(self) -> Text:
        if not self.rows:
            return Text()
        legend = look.text(*((f"{sign} {name}   ", colour) for sign, colour, name in _PARTS))
        return legend + look.enter(f"List {self.rows[self.cursor].name}")

    def _row(self, nth: int, width: int) -> Text:
        largest = max(self.rows[0].claimed if self.rows else Decimal(0), Decimal("0.01"))
        figure, name = max(len(plain(largest)) + 2, 9), min(width // 5, 28)
        if nth == 0:
            headers = "".join(header.rjust(figure) for header in ("claimed", "allowed", "held"))
            return look.text(f"  {look.fit(self.by, name)} claims{headers}", style=look.QUIET)
        row = self.rows[nth - 1]
        figures = "".join(plain(amount).rjust(figure) for amount in row[2:])
        line = look.text(
            ("▸ " if nth - 1 == self.cursor else "  ", look.KEY),
            f"{look.fit(row.name, name)}{row.claims:>7,}{figures}  ",
        )
        room, drawn = width - line.cell_len, 0
        for (sign, colour, _), upto in zip(
            _PARTS, (row.allowed, row.allowed + row.held, row.claimed), strict=True
        ):
            cells = max(round(room * upto / largest) - drawn, 0)
            line += look.text((sign * cells, colour))
            drawn += cells
        return line

    def _narrow(self) -> None:
        if self.rows:
            self.leave()
            listing.show_group(self.main, self.by, self.rows[self.cursor].name)
