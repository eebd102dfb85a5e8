"""The page of closed packets and outstanding holds."""

from rich.text import Text

from tui.modes.mode import Command, Page
from tui.views.history import history_rows
from tui.widgets.pane import Content, document


class HistoryPage(Page):
    def __init__(self, beneath: Page, rows: list[Text]) -> None:
        super().__init__(beneath.app)
        self.rows = rows

    def commands(self) -> list[Command]:
        return [Command("H", "", "", self.leave), *super().commands()]

    def panes(self) -> list[Content]:
        return [document("History", self.rows)]


def show_history(page: Page) -> None:
    app = page.app
    app.work(
        "Reading the history",
        lambda _: history_rows(app.session.history),
        lambda rows: app.modes.append(HistoryPage(page, rows)),
    )
