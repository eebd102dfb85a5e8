"""The claim's own amount, and what its receipt's total leaves of it."""

from decimal import Decimal

from auditcore.model.findings import Finding
from auditcore.model.questions import Choice, Doubt
from auditcore.packet import reference_rate
from auditcore.rules.attachments import unread
from auditcore.rules.case import Case
from auditcore.rules.tally import Check
from auditcore.text import shorten
from auditcore.text.money import ZERO, cents, named_currency, plain

_CARD_SPREAD = Decimal("1.05")  # a card's own rate and fee stay within this


def check_amount(check: Check) -> None:
    """For a claim that has no amount in the home currency."""
    claim = check.case.claim
    if claim.amount is None:
        cell = shorten(claim.amount_cell)
        detail = f'the amount "{cell}" cannot be read' if cell else 'the amount is blank ("")'
        check.add(Finding("invalid_claim", "invalid claim", supply="the amount claimed", detail=detail))
        return
    currency = named_currency(claim.currency)
    detail = f"none is given for {currency}" + f" on or before {claim.date}" * bool(claim.date)
    check.add(
        Finding("no_rate", "no exchange rate", supply=f"an exchange rate for {currency}", detail=detail)
    )


def check_total(check: Check, taken: Decimal) -> None:
    """Hold the claim to its receipt's total, of which earlier claims have `taken` a part."""
    case = check.case
    if case.total is None:
        if case.receipts:
            _check_foreign_total(check)
        return
    check.supported = case.total - taken
    claimed = case.claim.amount or ZERO
    if claimed > check.supported and not check.add(_mismatch(case, case.total, taken)):
        check.supported = claimed


def _mismatch(case: Case, total: Decimal, taken: Decimal) -> Finding:
    claimed, left = case.claim.amount or ZERO, max(total - taken, ZERO)
    detail = (
        f"the receipt is for {case.shown(total)}, which is {case.shown(claimed - total)} less than claimed"
    )
    if taken:
        detail = f"the receipt is for {case.shown(total)}, and earlier claims leave {case.shown(left)} of it"
    if case.corrections.total is not None:
        detail += " (total set by the reviewer)"
    elif doubtful := [file for file in case.attachments if file.rests_on_ocr]:
        return unread(f"as read from the image, {detail}", doubtful[0], None)._replace(marks=case.total_marks)
    elif others := [file for file in case.attachments if file.is_unread and file not in case.mails]:
        return unread(f"{detail}, but {others[0].name.rpartition('/')[2]} could not be read", others[0], None)
    return _cut_to(case.at_home(left), case, detail)


def _cut_to(limit: Decimal, case: Case, detail: str) -> Finding:
    marks = case.total_marks
    return Finding("amount_mismatch", "amount mismatch", "reduce", limit, marks=marks, detail=detail)


def _check_foreign_total(check: Check) -> None:
    """A receipt in another currency than its claim is no mismatch, since the card's own rate is not known."""
    case, worth = check.case, ZERO
    for facts in (file.receipt for file in case.receipts):
        currency = named_currency(facts.currency) or case.home
        if not (facts.total and currency and case.home):
            return
        rate = Decimal(1) if currency == case.home else check.book.exchange.rate(currency, case.date)
        rate = rate or (reference_rate(currency, case.home, case.date) if case.date else None)
        if not rate:
            return
        worth += cents(facts.total.amount * rate, case.home)
    if check.payable <= worth * _CARD_SPREAD:
        return
    totals = ((each.receipt.currency, each.receipt.total) for each in case.receipts)
    printed = " and ".join(f"{code} {plain(total.amount, code)}" for code, total in totals if total)
    detail = f"the receipt is for {printed}, which was worth {case.money(worth)} on that day"
    choices = (
        Choice("claimed", f"{case.money(check.payable)}, as claimed"),
        Choice("rate", f"{case.money(worth)}, at that day's rate"),
    )
    text = f"{case.money(check.payable)} is claimed, but {detail}. What did it cost?"
    answer = check.ask(
        Doubt("conversion", "claim", text, choices, "amount", str(worth), marks=case.total_marks)
    )
    if answer == "rate":
        check.add(_cut_to(worth, case, detail))
    elif answer and answer != "claimed":
        cost = Decimal(answer)
        check.add(_cut_to(cost, case, f"the receipt is for {printed}, which cost {case.money(cost)}"))
