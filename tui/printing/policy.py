"""A policy's reading, as JSON and for people."""

from __future__ import annotations

from decimal import Decimal

from rich.text import Text

from auditcore.model.rules import Clause, Policy, Rule
from auditcore.review.warnings import NO_RULES
from auditcore.rules import describe, provisos
from auditcore.text import count
from auditcore.text.money import named_currency, plain
from tui.look import text
from tui.printing.console import Json, cell, plain_table, show, warning

_NOT_MONEY = ("deadline", "tip", "travel_day", "uplift", "mileage_deduction")


def as_json(read: Policy, *, explain: bool = False) -> Json:
    shown = {
        "currency": named_currency(read.currency),
        "rules": [_rule(rule) for rule in read.rules],
        "unsure": [
            _rule(rule) | {"why": each.why_unchecked} for each in read.clauses for rule in each.unsure
        ],
        "unchecked": [unchecked_clause(clause) for clause in read.unchecked],
        "warnings": list(read.warnings),
    }
    return shown | {"clauses": [_explained(clause) for clause in read.clauses]} if explain else shown


def _explained(clause: Clause) -> Json:
    return unchecked_clause(clause) | {"status": clause.status, "derivation": list(clause.derivation)}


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
        "condition": provisos(rule) or None,
        "line": rule.line or None,
        "currency": named_currency(rule.currency),
        "field": rule.field,
        "start": rule.start and rule.start.isoformat(),
        "end": rule.end and rule.end.isoformat(),
    }


def _value(rule: Rule) -> str | None:
    if rule.value is None:
        return None
    if (
        rule.kind in _NOT_MONEY
        or rule.field == "percent"
        or rule.value != rule.value.quantize(Decimal("0.01"))
    ):
        return f"{rule.value.normalize():f}"
    return plain(rule.value)


def report(read: Policy, *, explain: bool = False) -> None:
    _explain(read) if explain else _list(read)
    counts = [count(len(read.rules), "rule"), count(len(read.unchecked), "unchecked clause")]
    counts += [count(len(read.unsure), "unsure reading")] if read.unsure else []
    show(Text(), text(", ".join(counts)), *map(warning, read.warnings))


def _list(read: Policy) -> None:
    rules, unsure = plain_table("Line", "Rule"), plain_table("Line", "Unsure: asked about where it matters")
    unchecked = plain_table("Line", "Unchecked clause", "Why")
    for table, listed in ((rules, read.rules), (unsure, read.unsure)):
        for rule in listed:
            table.add_row(str(rule.line or "+"), cell(describe(rule)))
    for clause in read.unchecked:
        unchecked.add_row(str(clause.line), cell(clause.text), cell(clause.why_unchecked))
    show(rules if read.rules else warning(NO_RULES))
    for table in (unsure, unchecked):
        if table.row_count:
            show(Text(), table)


def _explain(read: Policy) -> None:
    for clause in read.clauses:
        show(text(f"Line {clause.line or '+'}, {clause.status}: {clause.text}"))
        steps = [f"Rule: {describe(rule)}" for rule in clause.rules]
        steps += [f"Unsure: {describe(rule)}" for rule in clause.unsure]
        show(*(text(f"    {step}") for step in (*steps, *clause.derivation)))
