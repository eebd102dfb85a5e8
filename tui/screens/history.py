"""The page of closed packets and outstanding holds."""

from auditcore.model import Progress
from tui.screens.desk_page import DeskPage
from tui.views.history import history_rows
from tui.widgets.pane import Content, document


class HistoryPage(DeskPage):
    NAME, HAS_LIST = "history", False

    def prepare(self, progress: Progress) -> None:
        self.rows = history_rows(self.session.history)

    def contents(self) -> list[Content]:
        return [document("History", self.rows)]
