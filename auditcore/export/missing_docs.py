"""missing_docs.md: what employees need to supply, and the packet's totals."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from auditcore.audit import Audit
from auditcore.export.wording import money, purchase, verdict_currency
from auditcore.model.findings import Finding
from auditcore.model.verdicts import Verdict
from auditcore.rules import LACKING
from auditcore.text import count, one_line
from auditcore.text.money import ZERO, plain

# An underscore inside a word is no markup, and ids are full of them.
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def missing_docs_md(audit: Audit) -> bytes:
    flagged = [verdict for verdict in audit.verdicts if verdict.findings or verdict.decision]
    blocks = ["# Missing documents", *_table(flagged, audit.currency), *_lists(flagged, audit.currency)]
    blocks += ["## Totals", *_totals(audit, flagged)]
    return ("\n\n".join(blocks) + "\n").encode()


def total_allowed(audit: Audit) -> str:
    return f"Total allowed after policy caps: {money(audit.totals.allowed, audit.currency)}"


def unconverted(verdicts: list[Verdict]) -> dict[str, Decimal]:
    """The claims that stay out of the totals, added up by their currency."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for verdict in verdicts:
        if not verdict.counted:
            sums[verdict_currency(verdict, None) or ""] += verdict.amount
    return dict(sorted(sums.items()))


def _table(verdicts: list[Verdict], currency: str | None) -> Iterator[str]:
    rows = [
        (*_who(verdict, currency), _text(finding.issue), _text(_supply(verdict, finding) + _which(verdict)))
        for verdict in verdicts
        for finding in verdict.findings
        if finding.code in LACKING
    ]
    if not rows:
        yield "No claim lacks a usable attachment."
        return
    yield f"{count(len(rows), 'claim lacks', 'claims lack')} a usable attachment."
    lines = ["| Receipt ID | Employee | Amount | Reason | What to supply |", "|---|---|---:|---|---|"]
    yield "\n".join(lines + [f"| {' | '.join(row)} |" for row in rows])


def _supply(verdict: Verdict, finding: Finding) -> str:
    if finding.effect == "approve":
        return "Nothing to supply"
    if verdict.action == "reject":
        return "Nothing to supply: the claim is rejected"
    if verdict.action != "hold":
        return "Nothing to supply: the reviewer allowed it without"
    return finding.supply[0].upper() + finding.supply[1:]


def _which(verdict: Verdict) -> str:
    """An id made from a row number does not tell the employee which claim is meant."""
    which = "" if verdict.claim.has_own_id else purchase(verdict.claim)
    return f" ({which})" * bool(which)


def _lists(verdicts: list[Verdict], currency: str | None) -> Iterator[str]:
    unread, held = [], []
    for verdict in verdicts:
        receipt_id, employee, amount = _who(verdict, currency)
        which = f" {receipt_id}" if verdict.claim.has_own_id else _text(_which(verdict))
        line = f"- Claim{which}, {employee}, {amount}: "
        for finding in verdict.findings:
            if finding.code == "unread_attachment":
                done = " (decided by the reviewer)" if verdict.action != "hold" and verdict.decision else ""
                unread.append(line + _text(finding.detail) + done)
        if verdict.decision and verdict.action == "hold" and verdict.recommended != "hold":
            held.append(line + _text(verdict.decision.reason))
    if unread:
        yield "## Attachments that need a manual check"
        yield "These may be in order. Accounts payable checks them, and nothing is needed from the employee."
        yield "\n".join(unread)
    if held:
        yield "## Held by the reviewer"
        yield "\n".join(held)


def _totals(audit: Audit, flagged: list[Verdict]) -> Iterator[str]:
    totals, currency = audit.totals, audit.currency
    yield f"Total claimed: {money(totals.claimed, currency)}"
    held, reduced, rejected = (
        plain(each, currency) for each in (totals.held, totals.reduced, totals.rejected)
    )
    yield total_allowed(audit)
    yield (
        f"The difference of {money(totals.claimed - totals.allowed, currency)} is "
        f"{held} held, {reduced} reduced and {rejected} rejected."
    )
    if apart := unconverted(flagged):
        sums = ", ".join(money(amount, code) for code, amount in apart.items())
        yield f"Not converted, and in neither total: {sums}"
    draft = " This is a draft until all are." if totals.undecided else ""
    to_decide = totals.decided + totals.undecided
    yield f"Flagged claims decided by a reviewer: {totals.decided} of {to_decide}.{draft}"
    at_stake = money(sum((question.at_stake for question in audit.questions), ZERO), currency)
    stake = f", with {at_stake} at stake. The amounts above may change" if audit.questions else ""
    yield f"Open questions: {len(audit.questions)}{stake}."
    yield f"Policy clauses that went unchecked: {len(audit.book.unchecked)}."
    if not any(clause.rules for clause in audit.book.clauses):
        yield "**Warning: no rule was read from the policy, so no claim was checked against it.**"


def _who(verdict: Verdict, currency: str | None) -> tuple[str, str, str]:
    own = verdict_currency(verdict, currency)
    amount = plain(verdict.amount, own) if verdict.counted else money(verdict.amount, own)
    return _text(verdict.claim.receipt_id), _text(verdict.claim.employee) or "(not named)", amount


def _text(text: str) -> str:
    return _MARKUP.sub(lambda found: "&#124;" if found[0] == "|" else "\\" + found[0], one_line(text))
