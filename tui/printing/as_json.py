"""The contract's JSON: money is a string, dates are ISO, unknown is null."""

from __future__ import annotations

import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from auditcore.money import plain

if TYPE_CHECKING:
    from auditcore.model.receipts import Attachment, Figure
    from auditcore.model.rules import Policy, Rule

Json = dict[str, Any]


def policy(read: Policy) -> Json:
    return {
        "currency": _currency(read.currency),
        "rules": [_rule(rule) for rule in read.rules],
        "unchecked": [
            {
                "line": clause.line,
                "end_line": clause.end_line,
                "text": clause.text,
                "why": clause.why_unchecked,
            }
            for clause in read.unchecked
        ],
        "warnings": list(read.warnings),
    }


def receipt(attachment: Attachment) -> Json:
    facts = attachment.receipt
    return {
        "file": attachment.name,
        "total": _figure(facts.total),
        "date": _date(facts.date),
        "merchant": facts.merchant,
        "currency": _currency(facts.currency),
        "problem": facts.problem.reason if facts.problem else None,
        "tax": _figure(facts.tax),
        "tip": _figure(facts.tip),
        "time": facts.time.isoformat() if facts.time else None,
        "number": facts.number,
        "nights": facts.nights,
        "guests": facts.guests,
    }


def _rule(rule: Rule) -> Json:
    return {
        "kind": rule.kind,
        "value": _value(rule),
        "subject": rule.subject,
        "per": rule.per,
        "per_person": rule.per_person,
        "condition": rule.condition.text if rule.condition else None,
        "line": rule.line or None,
        "currency": _currency(rule.currency),
        "field": rule.field,
    }


def _value(rule: Rule) -> str | None:
    if rule.value is None:
        return None
    if rule.kind in ("deadline", "tip") or rule.value != rule.value.quantize(Decimal("0.01")):
        return f"{rule.value.normalize():f}"
    return plain(rule.value)


def _currency(currency: str | None) -> str | None:
    return "USD" if currency == "$" else currency


def _figure(figure: Figure | None) -> str | None:
    return plain(figure.amount) if figure else None


def _date(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None
