"""The contract's JSON: money is a string, dates are ISO, unknown is null."""

from __future__ import annotations

import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from auditcore.money import named_currency, plain
from auditcore.policy.describe import conditions

if TYPE_CHECKING:
    from auditcore.model.receipts import Attachment, Figure
    from auditcore.model.rules import Clause, Policy, Rule
    from auditcore.model.verdicts import Finding, Verdict
    from auditcore.review.history import History
    from auditcore.review.session import Session

Json = dict[str, Any]


def audit(session: Session, warnings: list[str]) -> Json:
    totals = session.audit.totals
    return {
        "currency": session.audit.currency,
        "total_claimed": plain(totals.claimed),
        "total_allowed": plain(totals.allowed),
        "total_held": plain(totals.held),
        "warnings": warnings,
        "unchecked": [_unchecked(clause) for clause in session.audit.book.unchecked],
        "columns": [column._asdict() for column in session.packet.table.columns],
        "skipped_rows": [row._asdict() for row in session.packet.table.skipped],
        "claims": [_claim(verdict) for verdict in session.audit.verdicts],
    }


def policy(read: Policy) -> Json:
    return {
        "currency": named_currency(read.currency),
        "rules": [_rule(rule) for rule in read.rules],
        "unchecked": [_unchecked(clause) for clause in read.unchecked],
        "warnings": list(read.warnings),
    }


def receipt(attachment: Attachment) -> Json:
    facts = attachment.receipt
    return {
        "file": attachment.name,
        "total": _figure(facts.total),
        "date": _date(facts.date),
        "merchant": facts.merchant,
        "currency": named_currency(facts.currency),
        "problem": facts.problem.reason if facts.problem else None,
        "tax": _figure(facts.tax),
        "tip": _figure(facts.tip),
        "time": facts.time.isoformat() if facts.time else None,
        "number": facts.number,
        "nights": facts.nights,
        "guests": facts.guests,
    }


def history(store: History) -> Json:
    packets = [
        {
            **{
                key: getattr(each, key)
                for key in ("name", "folder", "closed_at", "closed_by", "currency", "claims", "reopened")
            },
            "total_allowed": plain(each.allowed),
            "total_held": plain(each.held),
        }
        for each in store.closings()
    ]
    holds = [
        {
            "packet": hold.closing.name,
            "receipt_id": hold.claim.receipt_id,
            "employee": hold.claim.employee or None,
            "held": plain(hold.held),
            "reason": hold.reason,
            "age_days": hold.age,
        }
        for hold in store.outstanding()
    ]
    return {"packets": packets, "holds": holds}


def _claim(verdict: Verdict) -> Json:
    return {
        "receipt_id": verdict.claim.receipt_id,
        "employee": verdict.claim.employee or None,
        "date": _date(verdict.claim.date),
        "amount": plain(verdict.amount),
        "allowed_amount": plain(verdict.allowed),
        "action": verdict.action,
        "decided": verdict.decision is not None,
        "findings": [_finding(finding) for finding in verdict.findings],
        "hints": [_finding(hint) for hint in verdict.hints],
    }


def _finding(finding: Finding) -> Json:
    return {"code": finding.code, "message": finding.issue, "policy_line": finding.policy_line}


def _unchecked(clause: Clause) -> Json:
    return {
        "line": clause.line,
        "end_line": clause.end_line,
        "text": clause.text,
        "why": clause.why_unchecked,
    }


def _rule(rule: Rule) -> Json:
    return {
        "kind": rule.kind,
        "value": _value(rule),
        "subject": rule.subject,
        "per": rule.per,
        "per_person": rule.per_person,
        "condition": conditions(rule) or None,
        "line": rule.line or None,
        "currency": named_currency(rule.currency),
        "field": rule.field,
    }


def _value(rule: Rule) -> str | None:
    if rule.value is None:
        return None
    if rule.kind in ("deadline", "tip") or rule.value != rule.value.quantize(Decimal("0.01")):
        return f"{rule.value.normalize():f}"
    return plain(rule.value)


def _figure(figure: Figure | None) -> str | None:
    return plain(figure.amount) if figure else None


def _date(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None
