"""Closing and reopening the packet."""

from auditcore.errors import Refused
from auditcore.export import outdated_warning
from auditcore.export.wording import money
from auditcore.model import Progress
from auditcore.review.payments import Payment, preview
from auditcore.text import count
from tui.actions import key
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Confirm, Notice, Option, Picker, Prompt
from tui.steps.deciding import a_reason
from tui.views.heading import still_open


async def close(page: DeskPage) -> None:
    session, desk = page.session, page.desk
    session.must_be_ours()

    def check(progress: Progress) -> tuple[str, Payment]:
        session.refresh(progress)
        return outdated_warning(session), preview(session)

    def record(progress: Progress) -> list[str]:
        if session.refresh(progress):
            raise Refused("The packet has changed, and was read again. Look it over, then close it.")
        return page.review.close_with_warnings()

    outdated, payment = await page.work("Checking the packet", check)
    totals = desk.audit.totals
    if totals.undecided:
        raise Refused(
            f"{count(totals.undecided, 'flagged claim is', 'flagged claims are')} undecided. "
            f"Decide them first; {key('review.mark_all')}, then enter, confirms all that are listed."
        )
    unpaid = money(payment.total, payment.currency)
    paid = f"{unpaid} is allowed and not yet paid, and is recorded as a run. " * bool(payment.payees)
    lines = [
        f"{paid}{desk.figure(totals.held)} is recorded as held, and the review is locked.",
        *(f"! {warning}" for warning in (outdated, *payment.warnings, *still_open(desk)) if warning),
    ]
    await Confirm("Close the packet", lines).ask()
    warnings = await page.work("Closing the packet", record)
    page.shell.say("✓ Closed the packet")
    if news := [each for each in warnings if each not in payment.warnings]:
        await Notice("Before any money goes out", news).ask()


async def reopen(page: DeskPage) -> None:
    page.session.must_be_ours()
    reason = await Prompt("Reopen the packet", ["Reason:"], a_reason).ask()
    options = [
        Option("Yes", True, "from now on, only the difference is paid"),
        Option("No", False, "they are listed for payment again"),
    ]
    paid = await Picker("Have its payments gone out?", options).ask()
    await page.work("Checking claims", lambda _: page.review.reopen_packet(reason, paid=paid))
    page.shell.say("✓ Reopened the packet")
