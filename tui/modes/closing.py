"""Closing and reopening the packet."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from auditcore.errors import Refused
from auditcore.export import outdated_warning
from auditcore.export.wording import money
from auditcore.model import Progress
from auditcore.review import closing
from auditcore.text import count
from auditcore.text.money import plain
from tui.modes.dialogs import Choice, Confirm, Picker, Prompt

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


def close(page: Reviewing) -> None:
    session, app = page.session, page.app
    session.must_be_ours()
    warnings: list[str] = []

    def check(progress: Progress) -> None:
        session.refresh(progress)
        warnings.append(outdated_warning(session))

    app.reload("Checking the packet", check, partial(app.ask, _ask_to_close, page, warnings))


def reopen(page: Reviewing) -> None:
    session, app = page.session, page.app
    session.must_be_ours()

    def ask_whether_paid(reason: str) -> None:
        if not reason.strip():
            raise Refused("Type a reason, or press escape.")
        choices = [
            Choice("Yes", partial(save, reason, True), "from now on, payments.csv lists only the difference"),
            Choice("No", partial(save, reason, False), "payments.csv lists them again"),
        ]
        app.modes.append(Picker(app, "Have its payments gone out?", choices))

    def save(reason: str, paid: bool) -> None:
        closing.reopen(session, reason, paid)
        load = partial(session.load, packet=session.packet)
        app.reload("Checking claims", load, partial(app.say, "✓ Reopened the packet"))

    lines = ["Close it again when you are done, so that later packets see what it paid.", "Reason:"]
    app.modes.append(Prompt(app, "Reopen the packet", lines, ask_whether_paid))


def _ask_to_close(page: Reviewing, warnings: list[str]) -> None:
    session, app = page.session, page.app
    totals = session.audit.totals
    if totals.undecided:
        undecided = count(totals.undecided, "flagged claim is", "flagged claims are")
        raise Refused(
            f"{undecided} undecided. Decide them first; m, then enter, confirms all that are listed."
        )
    paid = money(totals.allowed, session.audit.currency)
    cards = ", company cards included," if "paid_by" in session.audit.book.roles else ""
    lines = [
        f"Record {paid}{cards} as paid and {plain(totals.held)} as held, and lock the review.",
        "Later packets are checked against what was paid.",
        *(f"! {warning}" for warning in warnings if warning),
    ]

    def record(progress: Progress) -> None:
        if session.refresh(progress):
            raise Refused("The packet has changed, and was read again. Look it over, then close it.")
        closing.close(session)

    run = partial(app.reload, "Closing the packet", record, partial(app.say, "✓ Closed the packet"))
    app.modes.append(Confirm(app, "Close the packet", lines, run))
