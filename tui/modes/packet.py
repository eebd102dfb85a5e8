"""How the claims file was read, with the packet's warnings. The reviewer can choose another reading."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.model.claims import ROLES, InputChoices
from auditcore.review.correcting import choose_reading
from auditcore.review.warnings import warnings
from auditcore.text import shorten
from tui import look
from tui.modes import deciding
from tui.modes.dialogs import Choice, Picker, Prompt
from tui.modes.mode import Command, ListPage
from tui.widgets.pane import Content

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


class PacketPage(ListPage):
    layout = "list"

    def __init__(self, main: Reviewing) -> None:
        super().__init__(main.app)
        self.main, self.session = main, main.session
        main.warnings = warnings(self.session)

    def length(self) -> int:
        return len(self.session.packet.table.columns)

    def reloaded(self) -> None:
        self.move(0)

    def commands(self) -> list[Command]:
        ask = self.app.ask
        dates = {"Day first": InputChoices(day_first=True), "Month first": InputChoices(day_first=False)}
        marks = {
            "Point: 1,234.50": InputChoices(decimal_mark="."),
            "Comma: 1.234,50": InputChoices(decimal_mark=","),
        }
        return [
            Command(
                "enter", "change role", "Read this column as something else", partial(ask, self._ask_role)
            ),
            Command(
                "d",
                "dates",
                "Say whether the day or the month comes first",
                partial(ask, self._ask, "Date order", dates),
            ),
            Command(
                "m",
                "decimal mark",
                "Say which the decimal mark is",
                partial(ask, self._ask, "Decimal mark", marks),
            ),
            Command(
                "e", "employee", "Name the employee, where no column does", partial(ask, self._ask_employee)
            ),
            Command("u", "undo", "Undo the last step", partial(deciding.undo, self.main)),
            Command("w", "", "", self.leave),
            *super().commands(),
        ]

    def panes(self) -> list[Content]:
        table = self.session.packet.table
        rows = [look.text("! ", warning, style=look.WARN) for warning in self.main.warnings]
        rows += [Text()] if rows else [look.text("✓ No warnings", style=look.GOOD), Text()]
        rows.append(look.text("Skipped rows" if table.skipped else "No row was skipped.", style=look.HEADING))

        def row(nth: int, _: int) -> Text:
            if nth < len(rows):
                return rows[nth]
            line, reason, cells = table.skipped[nth - len(rows)]
            return look.text(f"· line {line}: {reason}  ", (shorten(cells, 200), look.QUIET))

        title = f"Columns of {table.file.rpartition('/')[2]}"
        return [
            Content(title, len(table.columns), self._column, "columns", cursor=self.cursor),
            Content("Warnings and skipped rows", len(rows) + len(table.skipped), row, "warnings"),
        ]

    def status(self) -> Text:
        header = self.session.packet.table.columns[self.cursor].header
        return look.enter(f'Read "{shorten(header)}" as something else')

    def _column(self, nth: int, width: int) -> Text:
        header, role, note = self.session.packet.table.columns[nth]
        read_as = (role.replace("_", " "), look.ACCENT) if role else ("shown only", look.QUIET)
        return look.text(
            ("▸ " if nth == self.cursor else "  ", look.KEY),
            look.fit(header, width // 3),
            " → ",
            read_as,
            (f"  {note}", look.QUIET),
        )

    def _ask_role(self) -> None:
        header, role, _ = self.session.packet.table.columns[self.cursor]
        freed = {role: ""} if role else {}
        readings = {each.replace("_", " "): InputChoices({**freed, each: header}) for each in ROLES}
        self._ask(f"Column {shorten(header)}", {**readings, "shown only": InputChoices(freed)})

    def _ask(self, title: str, readings: dict[str, InputChoices]) -> None:
        self.session.must_be_open()
        choices = [
            Choice(label, partial(self._choose, reading, f"{title}: {label.lower()}"))
            for label, reading in readings.items()
        ]
        self.app.modes.append(Picker(self.app, title, choices))

    def _ask_employee(self) -> None:
        self.session.must_be_open()
        lines = ["Whose claims are these, where no column says?"]
        self.app.modes.append(
            Prompt(
                self.app,
                "Employee",
                lines,
                lambda name: self._choose(InputChoices(employee=name), f"Employee: {name}"),
            )
        )

    def _choose(self, reading: InputChoices, summary: str) -> None:
        self.app.reload(
            "Reading the claims",
            partial(choose_reading, self.session, reading, summary),
            partial(self.app.say, f"✓ {summary}"),
        )
