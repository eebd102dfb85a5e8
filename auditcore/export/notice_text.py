"""What a notice tells an employee: what they will be paid, and why that is less than they claimed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from auditcore.audit import Audit
from auditcore.export import wording
from auditcore.model.findings import Finding
from auditcore.model.history import Payee
from auditcore.model.verdicts import Verdict
from auditcore.rules import quotation
from auditcore.text import one_line, person_key
from auditcore.text.money import ZERO

_OURS_TO_SETTLE = ("unread_attachment", "no_rate")  # no fault of the employee's
_STILL_CHECKING = "We are still checking this claim, and will write again if we need anything for it."
# The details of the other findings say it all, and more plainly than their titles.
_LEADS = {
    "invalid_attachment": "we cannot accept the attachment, as ",
    "paid_by_company": "the company has paid for this already, as ",
}


class Account(NamedTuple):
    """One person's claims in the packet, and their money."""

    positions: Sequence[int]
    paid: Decimal  # by earlier runs
    payee: Payee | None  # in the next run


def notice_text(name: str, account: Account, audit: Audit) -> str:
    blocks = [
        [f"Hello {name}," if name else "Hello,"],
        ["Thank you for your expense claims.", *_sums(account, audit)],
    ]
    for at in account.positions:
        verdict = audit.verdicts[at]
        if audit.questions_on(at):  # the run leaves it out, and the answer may change every reason
            blocks.append([_heading(verdict, audit), f"  Not in this payment. {_STILL_CHECKING}"])
        elif verdict.action != "approve":
            blocks.append([_heading(verdict, audit), *(f"  {line}" for line in _explained(verdict, audit))])
    blocks += [
        ["If anything here looks wrong, please reply and we will look at it again."],
        ["Kind regards,", "Accounts payable"],
    ]
    return "\n\n".join("\n".join(map(one_line, block)) for block in blocks) + "\n"


def _sums(account: Account, audit: Audit) -> Iterator[str]:
    money, payee = partial(wording.money, currency=audit.currency), account.payee
    counted = [audit.verdicts[at] for at in account.positions if audit.verdicts[at].counted]
    claimed = sum((each.amount for each in counted if not each.claim.company_paid), ZERO)
    on_card = sum((each.amount for each in counted if each.claim.company_paid), ZERO)
    if payee and payee.amount:
        sentence = f"You will be paid {money(payee.amount)}"
    else:
        sentence = f"There is nothing {'more ' * bool(account.paid)}to pay you at present"
    yield f"{sentence}. You claimed {money(claimed)}." if claimed > 0 else f"{sentence}."
    if account.paid:
        yield f"You have already been paid {money(account.paid)} for these claims."
    if on_card:
        yield f"Your charges of {money(on_card)} on the company card were paid by the company."
    if payee and payee.owed_before > 0:
        yield f"This takes into account {money(payee.owed_before)} that you owed from earlier claims."
    if payee and payee.owed > 0:
        yield f"That leaves {money(payee.owed)} owed to the company, which will come off your next payment."


def _heading(verdict: Verdict, audit: Audit) -> str:
    claim = verdict.claim
    has_amount = claim.amount is not None or verdict.amount
    amount = (
        wording.money(verdict.amount, wording.verdict_currency(verdict, audit.currency)) if has_amount else ""
    )
    about = ", ".join(filter(None, (wording.purchase(claim), amount)))
    return f"Claim {claim.receipt_id}: {about}" if claim.has_own_id else f"Claim: {about}"


def _explained(verdict: Verdict, audit: Audit) -> Iterator[str]:
    reason = verdict.decision.reason if verdict.decision else ""
    findings = _deciding(verdict)
    yield _outcome(verdict, audit.currency)
    if reason and verdict.is_overruled:
        yield f"Reason: {reason}"
    for nth, finding in enumerate(findings, verdict.is_overruled):
        yield f"{'Also' if nth else 'Reason'}: {_said(finding, verdict, audit)}"
        if finding.rule and finding.rule.clause and not finding.rule.correction:
            yield f'The policy says: "{quotation(finding.rule, audit.book.clauses)}"'
    if reason and not verdict.is_overruled:
        yield f"From the reviewer: {reason}"
    if verdict.action == "hold" and not verdict.is_overruled:
        yield from _next_steps([each for each in findings if each.effect == "hold"])


def _next_steps(holds: list[Finding]) -> Iterator[str]:
    if wanted := dict.fromkeys(each.supply for each in holds if each.supply and each.code != "late"):
        yield f"Please send {' and '.join(wanted)}."
    if any(each.code == "late" for each in holds):
        yield "If there is a reason for the delay, please tell us, so that an exception can be considered."
    if not holds:
        yield _STILL_CHECKING


def _outcome(verdict: Verdict, currency: str | None) -> str:
    money, on_card = partial(wording.money, currency=currency), verdict.claim.company_paid
    if verdict.action == "hold":
        is_sure = not any(finding.code in _OURS_TO_SETTLE for finding in verdict.findings)
        is_less = verdict.counted and verdict.held < verdict.amount
        later = f" {'Once it is settled,' if is_sure else 'Up to'} {money(verdict.held)} can be allowed."
        return "On hold." + later * is_less
    if on_card and not any(finding.code == "duplicate" for finding in verdict.findings):
        refused = money(verdict.amount - verdict.allowed)
        return f"Charged to the company card; {refused} of it is not allowed and is yours to repay."
    return f"{money(verdict.allowed)} is allowed." if verdict.allowed else "This claim is not paid."


def _deciding(verdict: Verdict) -> list[Finding]:
    """The findings that the amount rests on, the one that decided it first."""
    findings = [each for each in verdict.findings if each.code not in _OURS_TO_SETTLE]
    cuts = sorted((each for each in findings if each.effect == "reduce"), key=lambda each: each.limit or ZERO)
    if verdict.is_overruled:  # a hold leaves the cuts standing; any other decision replaces every finding
        return cuts if verdict.action == "hold" and verdict.held < verdict.amount else []
    if verdict.action == "reject":
        return ([each for each in findings if each.effect == "reject"] or cuts)[:1]
    return [each for each in findings if each.effect == "hold"] + cuts


def _said(finding: Finding, verdict: Verdict, audit: Audit) -> str:
    """Without a colleague's claim, or an id made from a row number."""
    other = verdict.claim if finding.other is None else audit.case(finding.other).claim
    if person_key(other.employee) != person_key(verdict.claim.employee):
        return "this purchase is already covered by another claim."
    if finding.code == "duplicate":
        name = (
            f"claim {other.receipt_id}" if other.has_own_id else f"other claim of {wording.purchase(other)}"
        )
        paid = f", paid on {audit.paid[at].run.at[:10]}" if (at := finding.other or 0) < 0 else ""
        return f"it is the same purchase as your {name}{paid} ({finding.detail})."
    lead, detail = _LEADS.get(finding.code, ""), finding.detail.rstrip(".")
    if finding.code == "over_cap":
        lead, detail = (
            f"it is above the {finding.title.removesuffix(' exceeded')}. ",
            detail[:1].upper() + detail[1:],
        )
    return f"{lead + detail if detail else finding.title}."
