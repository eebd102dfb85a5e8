"""A policy's reading, as JSON and for people."""

from __future__ import annotations

from decimal import Decimal

from rich.text import Text

from auditcore.model.rules import Clause, Policy, Rule
from auditcore.review.warnings import NO_RULES
from auditcore.rules import conditions, describe
from auditcore.text import count
from auditcore.text.money import named_currency, plain
from tui.look import text
from tui.printing.console import Json, cell, plain_table, show, warning


def as_json(read: Policy) -> Json:
    return {
        "currency": named_currency(read.currency),
        "rules": [_rule(rule) for rule in read.rules],
        "unchecked": [unchecked_clause(clause) for clause in read.unchecked],
        "warnings": list(read.warnings),
    }


def unchecked_clause(clause: Clause) -> Json:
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


def report(read: Policy) -> None:
    rules, unchecked = plain_table("Line", "Rule"), plain_table("Line", "Unchecked clause", "Why")
    for rule in read.rules:
        rules.add_row(str(rule.line or "+"), cell(describe(rule)))
    for clause in read.unchecked:
        unchecked.add_row(str(clause.line), cell(clause.text), cell(clause.why_unchecked))
    show(rules if read.rules else warning(NO_RULES))
    if read.unchecked:
        show(Text(), unchecked)
    show(Text(), text(f"{count(len(read.rules), 'rule')}, {count(len(read.unchecked), 'unchecked clause')}"))
    show(*map(warning, read.warnings))
