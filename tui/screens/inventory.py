"""What each file was taken for, and the card charges that nobody claimed."""

from rich.text import Text

from auditcore.errors import Refused
from auditcore.model import Progress
from auditcore.model.packet import InventoryLine
from auditcore.review.warnings import unused_files
from auditcore.text import count
from auditcore.text.money import plain
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.page import Handlers
from tui.steps.files import ask_role
from tui.viewer import open_original
from tui.views.attachment import files_pane
from tui.views.inventory import about_file, in_order, inventory_pane
from tui.widgets.pane import Content, document


class InventoryPage(DeskPage):
    NAME, LAYOUT = "inventory", "list"
    SIGNS = (("✎", "Chosen by a reviewer"),)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.lines: list[InventoryLine] = []
        self.spare: set[str] = set()

    def prepare(self, progress: Progress) -> None:
        self.reloaded()

    def reloaded(self) -> None:
        before = [line.name for line in self.lines[self.cursor : self.cursor + 1]]
        lines, unused = self.session.packet.inventory, set(unused_files(self.session.audit))
        self.spare = {line.name for line in lines if line.name in unused or line.role == "unused"}
        self.lines = in_order(lines, self.spare)
        self.pick(next((nth for nth, line in enumerate(self.lines) if line.name in before), 0))

    def length(self) -> int:
        return len(self.lines)

    def handlers(self) -> Handlers:
        return super().handlers() | {"change": self._change, "open": self._open}

    def contents(self) -> list[Content]:
        if not self.lines:
            return [inventory_pane([], 0), document("File", [])]
        line = self.lines[self.cursor]
        file = self.session.packet.attachments.get(line.name)
        shown = files_pane([file] if file else [], line.name, set(), set(), [*about_file(line), Text()])
        shown.title = line.name.rpartition("/")[2]
        return [inventory_pane(self.lines, self.cursor, self.spare), shown]

    def status(self) -> Text:
        return look.enter("Take this file for something else")

    @property
    def _line(self) -> InventoryLine:
        if not self.lines:
            raise Refused("No file is listed.")
        return self.lines[self.cursor]

    async def _change(self) -> None:
        self.session.must_be_open()
        await self.read_anew(*await ask_role(self._line))

    def _open(self) -> None:
        open_original(self.session.packet.path_of(self._line.name))
        self.shell.say(f"Opened {self._line.name}")


class Charges(DeskPage):
    NAME = "charges"

    def length(self) -> int:
        return len(self.session.packet.unclaimed_charges)

    def handlers(self) -> Handlers:
        return super().handlers() | {"export": self._export}

    def contents(self) -> list[Content]:
        title = "Card charges that nobody claimed"
        if self.length():
            subtitle = count(self.length(), "charge")
            return [Content(title, self.length(), self._row, title, 1, self.cursor, subtitle=subtitle)]
        if any(line.role == "card statement" for line in self.session.packet.inventory):
            return [
                document(title, [look.text("✓ Every charge on the statement has a claim.", style=look.GOOD)])
            ]
        return [document(title, [look.quiet("The packet holds no card statement.")])]

    def status(self) -> Text:
        if not self.length():
            return Text()
        charge = self.session.packet.unclaimed_charges[self.cursor]
        return look.quiet(f"From {charge.file}" + f", line {charge.line}" * bool(charge.line))

    def _row(self, nth: int, width: int) -> Text:
        charge = self.session.packet.unclaimed_charges[nth]
        amount = (
            f"{plain(charge.amount, charge.currency or self.desk.audit.currency):>12} {charge.currency or ''}"
        )
        merchant = look.fit(charge.merchant, min(width - 54, 48))
        return look.text(
            f"  {look.fit(charge.cardholder, 22)} {charge.date or ''!s:10}  {merchant}", (amount, "bold")
        )

    async def _export(self) -> None:
        written = await self.work("Writing the files", lambda _: self.review.export(["charges"]))
        self.shell.say(f"✓ Wrote out/{written[-1].name}")
