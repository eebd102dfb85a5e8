"""Closing and reopening the packet, and the history of closed ones."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import outdated_warning
from auditcore.export.wording import money
from auditcore.model import Progress
from auditcore.money import plain
from auditcore.review import closing
from auditcore.text import count
from tui.modes.dialogs import Confirm, Prompt
from tui.modes.mode import Page
from tui.views.history import history_rows
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.app import ReviewApp
    from tui.modes.reviewing import Reviewing


class HistoryPage(Page):
    def __init__(self, app: ReviewApp, rows: list[Text]) -> None:
        super().__init__(app)
        self.rows = rows

    def panes(self) -> list[Content]:
        return [document("History", self.rows)]


def show_history(page: Reviewing) -> None:
    app = page.app
    app.work(
        "Reading the history",
        lambda _: history_rows(page.session.history),
        lambda rows: app.modes.append(HistoryPage(app, rows)),
    )


def close_or_reopen(page: Reviewing) -> None:
    session, app = page.session, page.app
    session.must_be_ours()
    warnings: list[str] = []

    def check(progress: Progress) -> None:
        session.refresh(progress)
        warnings.append(outdated_warning(session))

    if not session.is_closed:
        app.reload("Checking the packet", check, partial(_ask_to_close, page, warnings))
        return

    def reopen(reason: str) -> None:
        closing.reopen(session, reason)
        app.reload(
            "Checking claims",
            partial(session.load, packet=session.packet),
            partial(app.say, "✓ Reopened the packet"),
        )

    lines = ["Its payments leave the history until you close it again. Reason:"]
    app.modes.append(Prompt(app, "Reopen the packet", lines, reopen))


def _ask_to_close(page: Reviewing, warnings: list[str]) -> None:
    session, app = page.session, page.app
    totals = session.audit.totals
    if totals.undecided:
        undecided = count(totals.undecided, "flagged claim is", "flagged claims are")
        raise Refused(
            f"{undecided} undecided. Decide them first; m, then enter, confirms all that are listed."
        )
    paid = money(plain(totals.allowed), session.audit.currency)
    cards = ", company cards included," if "paid_by" in session.audit.book.roles else ""
    lines = [
        f"Record {paid}{cards} as paid and {plain(totals.held)} as held, and lock the review.",
        "Later packets are checked against what was paid.",
        *(f"! {warning}" for warning in warnings if warning),
    ]

    def close(progress: Progress) -> None:
        if session.refresh(progress):
            raise Refused("The packet has changed, and was read again. Look it over, then close it.")
        closing.close(session)

    run = partial(app.reload, "Closing the packet", close, partial(app.say, "✓ Closed the packet"))
    app.modes.append(Confirm(app, "Close the packet", lines, run))
