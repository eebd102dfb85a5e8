"""A flight or train (`subject`) is booked in no class above `field`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from auditcore import vocabulary
from auditcore.model.findings import Finding, Mark
from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Rule
from auditcore.rules.approvals import is_approved
from auditcore.rules.case import Case
from auditcore.rules.conditions import approval_lifts, holds, parts_of
from auditcore.rules.kind import DATES, LIFTED, SUBJECT, RuleKind, Rules, option_field
from auditcore.rules.tally import Check
from auditcore.subjects import covers
from auditcore.text.money import ZERO
from auditcore.wording import (
    Phrase,
    Proposal,
    Spans,
    all_of,
    condition_of,
    exception,
    from_context,
    joined,
    qualifiers,
    reservations,
    shown_by,
)

_NAMED = vocabulary.load("checks")["travel_classes"]
_CLASSES = ("economy", *_NAMED)
_PATTERNS = [re.compile(pattern, re.IGNORECASE) for pattern in _NAMED.values()]
_OFFER = re.compile(r"(?i)\b(?:upgrade (?:to|now|for)|try|no|not|from only|free|complimentary)\b")
_CLASS_TAGS = {"ECONOMY": "economy", "PREMIUM": "premium", "BUSINESS": "business"}
_WAYS = {"airfare": "flight", "train": "train"}


def _read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    if (
        not spans.has(" ".join(_CLASS_TAGS))
        or spans.has("NOT UNPAID FORBIDDEN MONEY APPROVAL")
        or phrase.lead.has("NOT UNPAID APPROVAL")
    ):
        return
    parts = list(spans.split("and")) if len(spans.tagged(" ".join(_CLASS_TAGS))) > 1 else [spans]
    for part in parts:
        classes = [name for tag, name in _CLASS_TAGS.items() if part.has(tag)]
        cases = [
            each
            for each in qualifiers(part)
            if each.opened().has("COUNT ABROAD HOME GRADE CODED long-haul short-haul")
        ]
        bounds = part.find("OVER|UNDER|AT_LEAST COUNT")
        conditions = [each for case in (*cases, bounds) if case for each in condition_of(case)] + shown_by(
            phrase.labels
        )
        conditions += filter(None, [exception(part.tagged("PROVISO EXCEPTION"))])
        for way in _ways(phrase, part) if classes else ():
            rule = Rule("travel_class", subject=way, field=classes[-1], condition=all_of(conditions))
            yield Proposal(
                rule, "travel in a class", part.tagged(" ".join(_CLASS_TAGS)), reservations(phrase)
            )


def _ways(phrase: Phrase, part: Spans) -> list[str]:
    outer = from_context(phrase)
    for topics in (
        [span.topic for span in joined(part, phrase.labels)] + ["airfare"] * part.has("FLY"),
        outer.topics if outer else [],
    ):
        if found := [way for topic, way in _WAYS.items() if topic in topics]:
            return found
    return []


def _check(check: Check, rules: Rules) -> None:
    case = check.case
    rank, marks = _class_shown(case)
    if not rank:
        return
    shown = [(rule, {holds(part, rule, case, check.book) for part in parts_of(rule)}) for rule in rules]
    lower = [rule for rule, met in shown if False not in met and _rank(rule) < rank]
    if not lower or any(_rank(rule) >= rank and met <= {True} for rule, met in shown):
        return
    rule = min(lower, key=_rank)
    if approval_lifts(rule) and is_approved(check, rule):
        return
    fact = f"the ticket is {_CLASSES[rank]} class, and the policy pays for {rule.field or 'economy'}"
    choices = Choice("all", "All of it: this class was allowed"), Choice("none", "Nothing")
    text = f"{fact.capitalize()}. What is payable? You may give the {rule.field or 'economy'} fare."
    answer = check.ask(Doubt("travel class", "claim", text, choices, "amount", "0", rule, marks))
    if answer not in (None, "all"):
        fare = ZERO if answer == "none" else Decimal(str(answer))
        detail = fact + f", which would have cost {case.money(fare)}" * bool(fare)
        check.add(Finding("prohibited", "not reimbursable", "reduce", fare, rule, marks, detail=detail))


def _rank(rule: Rule) -> int:
    return _CLASSES.index(rule.field or "economy")


def _class_shown(case: Case) -> tuple[int, tuple[Mark, ...]]:
    lines = [(case.english, tuple[Mark, ...]())] + [
        (line, (Mark(file.name, number),))
        for file in case.receipts
        for number, line in enumerate(file.text[:10_000].split("\n"), 1)
    ]
    found = [
        (rank, marks)
        for line, marks in lines
        for rank, pattern in enumerate(_PATTERNS, 1)
        if pattern.search(line) and not _OFFER.search(line)
    ]
    return max(found, default=(0, ()))


def _words(rule: Rule) -> str:
    return f"{rule.subject or 'flights and trains'}: in no class above {rule.field}"


KIND = RuleKind(
    "travel_class",
    "Highest class of travel",
    (
        SUBJECT._replace(prompt="flight or train; empty for both:"),
        option_field("field", "Class", "economy", "premium", "business"),
        LIFTED,
        *DATES,
    ),
    _words,
    _check,
    cuts=True,
    bears_on=lambda rule, expense: covers(rule.subject or "flight or train", expense),
    patterns=_read,
)
