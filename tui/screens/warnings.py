"""The packet's warnings, and how its columns were read. The reviewer can choose another reading."""

from collections.abc import Collection
from functools import partial

from rich.text import Text

from auditcore.errors import Refused
from auditcore.model.claims import ROLES, InputChoices
from auditcore.review.warnings import sweeping_rule
from auditcore.text import shorten
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Option, Picker, Prompt
from tui.frame.page import Handlers
from tui.steps import rule_editing
from tui.widgets.pane import Content

_DATES = {"Day first": InputChoices(day_first=True), "Month first": InputChoices(day_first=False)}
_MARKS = {
    "Point: 1,234.50": InputChoices(decimal_mark="."),
    "Comma: 1.234,50": InputChoices(decimal_mark=","),
}


class Warnings(DeskPage):
    NAME, LAYOUT = "warnings", "even"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        desk.warnings = desk.review.warnings
        self.reloaded()

    def reloaded(self) -> None:
        self.table, self.sweeping = self.session.packet.table, sweeping_rule(self.desk.audit)
        self.desk.read_warnings.update(self.desk.warnings)
        self.move(0)

    def length(self) -> int:
        return len(self.table.columns)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "role": self._ask_role,
            "rule": self._correct_rule,
            "dates": partial(self._ask, "Date order", _DATES),
            "decimal": partial(self._ask, "Decimal mark", _MARKS),
            "employee": self._ask_employee,
        }

    def unoffered(self) -> Collection[str]:
        return () if self.sweeping else ("rule",)

    def contents(self) -> list[Content]:
        skipped = self.table.skipped
        rows = look.blocks(
            *([look.text("! ", warning, style=look.WARN)] for warning in self.desk.warnings),
            [] if self.desk.warnings else [look.text("✓ No warnings", style=look.GOOD)],
            [look.text("Skipped rows" if skipped else "No row was skipped.", style=look.HEADING)],
        )

        def row(nth: int, _: int) -> Text:
            if nth < len(rows):
                return rows[nth]
            line, reason, cells = skipped[nth - len(rows)]
            return look.lines(
                look.text(f"· line {line}: {reason}"), look.text((shorten(cells, 200), look.QUIET))
            )

        title = f"Columns of {self.table.file.rpartition('/')[2]}"
        return [
            Content(title, self.length(), self._column, "columns", cursor=self.cursor, indent=4),
            Content("Warnings and skipped rows", len(rows) + len(skipped), row, "warnings"),
        ]

    def status(self) -> Text:
        return look.enter(f'Read "{shorten(self.table.columns[self.cursor].header)}" as something else')

    def _column(self, nth: int, width: int) -> Text:
        header, role, note = self.table.columns[nth]
        read_as = _label(role), look.ACCENT if role else look.QUIET
        return look.text(
            "  ", look.fit(header, width // 3), " → ", read_as, (f"  {note}".rstrip(), look.QUIET)
        )

    def _correct_rule(self) -> object:
        clause = next((each for each in self.desk.audit.book.clauses if self.sweeping in each.rules), None)
        if not (clause and self.sweeping):
            raise Refused("No one rule stops most of this packet.")
        return rule_editing.correct(self, clause, self.sweeping)

    async def _ask_role(self) -> None:
        header, role, _ = self.table.columns[self.cursor]
        freed = {role: ""} if role else {}
        readings = {_label(each): InputChoices({**freed, each: header}) for each in ROLES}
        readings[_label(None)] = InputChoices(freed)
        await self._ask(f"Column {shorten(header)}", readings, _label(role))

    async def _ask(self, title: str, readings: dict[str, InputChoices], now: str = "") -> None:
        self.session.must_be_open()
        options = [Option(label, label, "(now)" * (label == now)) for label in readings]
        label = await Picker(title, options, list(readings).index(now) if now in readings else 0).ask()
        await self.read_anew(readings[label], f"{title}: {label.lower()}")

    async def _ask_employee(self) -> None:
        self.session.must_be_open()
        name = await Prompt("Employee", ["Whose claims are these, where no column says?"], str.strip).ask()
        await self.read_anew(InputChoices(employee=name), f"Employee: {name}")


def _label(role: str | None) -> str:
    return role.replace("_", " ") if role else "shown only"
