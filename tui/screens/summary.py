"""Claimed, allowed and held, with bars. Enter narrows the queue to a row."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

from rich.text import Text

from auditcore.model import Progress
from auditcore.review.summary import GROUPINGS, By, Row, summarise
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.page import Handlers
from tui.steps import listing
from tui.widgets.pane import Content

_PARTS = (("█", look.GOOD, "allowed"), ("▒", look.HOLD, "held"), ("░", look.BAD, "cut"))


class Summary(DeskPage):
    NAME = "summary"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.by: By = GROUPINGS[0]
        self.rows: list[Row] = []

    def prepare(self, progress: Progress) -> None:
        progress("Adding up", 0, 0)
        self.rows, self.cursor = summarise(self.desk.audit.verdicts, self.by), 0
        progress("Adding up", 0, 0)  # an escape meanwhile keeps the page from opening

    def length(self) -> int:
        return len(self.rows)

    def handlers(self) -> Handlers:
        now = GROUPINGS.index(self.by)
        groupings = {"next_pane": GROUPINGS[(now + 1) % len(GROUPINGS)], "previous_pane": GROUPINGS[now - 1]}
        regroup = {
            name: partial(self._add_up, by) for name, by in (groupings | {by: by for by in GROUPINGS}).items()
        }
        return {**super().handlers(), **regroup, "list": self._narrow}

    def clicked(self, pane: int, row: int) -> None:
        self.pick(row - 1)  # the first row is the header

    def contents(self) -> list[Content]:
        note = "a claim counts under each of its findings" if self.by == "finding" else ""
        cursor = self.cursor + 1 if self.rows else None
        return [
            Content(f"Summary by {self.by}", len(self.rows) + 1, self._row, self.by, 1, cursor, subtitle=note)
        ]

    def status(self) -> Text:
        if not self.rows:
            return Text()
        legend = look.text(*((f"   {sign} {name}", colour) for sign, colour, name in _PARTS))
        return look.enter(f"List {self.rows[self.cursor].name}") + legend

    def _row(self, nth: int, width: int) -> Text:
        largest = max(self.rows[0].claimed if self.rows else Decimal(0), Decimal("0.01"))
        figure, name = max(len(self.desk.figure(largest)) + 2, 9), min(width // 5, 28)
        if nth == 0:
            headers = "".join(header.rjust(figure) for header in ("claimed", "allowed", "held"))
            return look.quiet(f"  {look.fit(self.by, name)} claims{headers}")
        row = self.rows[nth - 1]
        figures = "".join(self.desk.figure(amount).rjust(figure) for amount in row[2:])
        line = look.text(f"  {look.fit(row.name, name)}{row.claims:>7,}{figures}  ")
        room, drawn = width - line.cell_len, 0
        for (sign, colour, _), upto in zip(
            _PARTS, (row.allowed, row.allowed + row.held, row.claimed), strict=True
        ):
            cells = max(round(room * upto / largest) - drawn, 0)
            line += look.text((sign * cells, colour))
            drawn += cells
        return line

    async def _add_up(self, by: By) -> None:
        self.rows = await self.work("Adding up", lambda _: summarise(self.desk.audit.verdicts, by))
        self.by, self.cursor = by, 0

    async def _narrow(self) -> None:
        if self.rows:
            view = self.desk.queue.view.cleared().widened()
            await listing.show(self, replace(view, group=(self.by, self.rows[self.cursor].name)))
            self.leave()
