"""A draft e-mail for each employee who is paid less than they claimed. Nothing is sent."""

import contextlib
import email.policy
import re
from collections.abc import Collection, Iterator
from email.message import EmailMessage
from pathlib import Path

from auditcore.audit.audit import Audit
from auditcore.export import wording
from auditcore.ledger import by_payee
from auditcore.model.findings import Finding
from auditcore.model.verdicts import Verdict, digest
from auditcore.text import fold, one_line
from auditcore.text.money import ZERO

# The only text of the packet that reaches a header; "=?" would let an encoded word in.
_ADDRESS = re.compile(r"[A-Za-z0-9_%+'-]+(?:\.[A-Za-z0-9_%+'-]+)*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_OURS = "X-Expense-Review"


def notices(audit: Audit) -> dict[str, bytes]:
    """By file name."""
    drafts = {}
    for person, verdicts in by_payee(audit.verdicts, lambda verdict: verdict.claim):
        employee, address = " ".join(person.name.casefold().split()), person.email
        if any(verdict.action != "approve" for verdict in verdicts):
            name = "-".join(re.findall(r"[a-z0-9]+", fold(employee)))[:50] or "employee"
            drafts[f"{name}-{digest(employee, address + person.id)[:8]}.eml"] = _draft(
                address, verdicts, audit
            )
    return drafts


def remove_outdated(folder: Path, current: Collection[str]) -> None:
    """Our earlier drafts for employees who are no longer affected must not be sent by mistake."""
    for file in folder.glob("*.eml"):
        with contextlib.suppress(OSError):
            if file.name not in current and f"\n{_OURS}: ".encode() in file.read_bytes()[:2000]:
                file.unlink()


def _draft(address: str, verdicts: list[Verdict], audit: Audit) -> bytes:
    message = EmailMessage(email.policy.SMTP)
    if _ADDRESS.fullmatch(address):
        message["To"] = address
    message["Subject"] = "About your expense claims"
    message["X-Unsent"] = "1"  # mail programs open it for editing
    message[_OURS] = "notice"
    message.set_content("\n".join(map(one_line, _body(verdicts, audit))) + "\n", cte="quoted-printable")
    return bytes(message)


def _body(verdicts: list[Verdict], audit: Audit) -> Iterator[str]:
    name = verdicts[0].claim.employee
    counted = [verdict for verdict in verdicts if verdict.counted]
    claimed = wording.money(sum((verdict.amount for verdict in counted), ZERO), audit.currency)
    allowed = wording.money(sum((verdict.allowed for verdict in counted), ZERO), audit.currency)
    yield f"Hello {name}," if name else "Hello,"
    yield ""
    yield f"Thank you for your expense claims. Of {claimed} claimed, {allowed} is allowed today."
    yield "The claims below are not allowed in full, or not yet."
    for verdict in verdicts:
        if verdict.action != "approve":
            yield ""
            yield from _claim(verdict, audit)
    yield ""
    yield "If anything here looks wrong, please reply and we will look at it again."
    yield ""
    yield "Kind regards,"
    yield "Accounts payable"


def _claim(verdict: Verdict, audit: Audit) -> Iterator[str]:
    claim = verdict.claim
    amount = wording.money(verdict.amount, wording.currency_of(verdict, audit.currency))
    about = (
        claim.receipt_id,
        str(claim.date or ""),
        claim.merchant or claim.description or claim.category,
        amount,
    )
    yield "Claim " + ", ".join(part for part in about if part)
    yield f"  Outcome: {wording.outcome(verdict)}"
    for finding in verdict.findings:
        if finding.effect == "approve":  # a waived receipt is no reason why less is paid
            continue
        yield f"  Reason: {_own_part(finding, verdict, audit)}"
        if finding.rule and finding.rule.clause:
            yield f'  The policy says: "{wording.quotation(finding.rule, audit.book.clauses)}"'
    if verdict.decision and verdict.decision.reason:
        yield f"  From the reviewer: {verdict.decision.reason}"
    if verdict.action == "hold":
        yield f"  Please send: {_to_send(verdict)}"


def _to_send(verdict: Verdict) -> str:
    holds = {finding.code for finding in verdict.findings if finding.effect == "hold"}
    if verdict.recommended == "hold" and holds <= {"unread_attachment", "no_rate"}:
        return "nothing. Accounts payable will take the next step."
    return wording.to_supply(verdict) or "what the reviewer asks for above"


def _own_part(finding: Finding, verdict: Verdict, audit: Audit) -> str:
    """The finding, without naming a colleague's claim."""
    other = verdict.claim if finding.other is None else audit.case(finding.other).claim
    is_a_colleagues = fold(other.employee) != fold(verdict.claim.employee)
    if is_a_colleagues and finding.code in ("duplicate", "near_duplicate", "stands_instead"):
        return "this purchase is already covered by another claim"
    return finding.message
