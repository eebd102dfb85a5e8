"""The caps on `subject`, or all of them, are `value` percent higher under `condition`."""

from collections.abc import Iterator
from dataclasses import replace

from auditcore.model.rules import Rule
from auditcore.rules.conditions import parts_of
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, Rules, figure_field, number
from auditcore.subjects import includes
from auditcore.text.money import ZERO
from auditcore.wording import (
    Phrase,
    Proposal,
    all_of,
    condition_of,
    from_context,
    joined,
    known,
    leftovers,
    qualifiers,
    reservations,
    shown_by,
)

_RAISABLE = "LIMIT rate rates figure figures amounts uplift supplement spend"


def _read(phrase: Phrase) -> Iterator[Proposal]:
    spans, said = phrase.spans, joined(phrase.spans, phrase.labels)
    percent = spans.first("PERCENT")
    if percent is None or percent in phrase.taken or not said.has(_RAISABLE):
        return
    is_multiple = percent.value > 100 and spans.find("PERCENT of DET")  # "125% of the limit"
    if not (is_multiple or spans.has("RAISED exceeded")):
        return
    expenses = [*known(said), None if spans.has("EVERY") else from_context(phrase)]
    expense = next((each for each in expenses if each and not each.is_travel), None)
    parts = list(qualifiers(spans.without(expense.spans if expense else ())))
    condition = all_of([*(each for part in parts for each in condition_of(part)), *shown_by(phrase.labels)])
    doubts = reservations(phrase) + leftovers(spans, "PERCENT RAISED LIMIT TOPIC UP_TO OVER", joined(*parts))
    doubts += [] if condition else ["it does not say when the limits are raised"]
    value = percent.value - 100 if is_multiple else percent.value
    rule = Rule("uplift", value, expense.name if expense else None, condition=condition)
    yield Proposal(rule, "limits go up by a percentage", joined([percent], spans.tagged("RAISED")), doubts)


def _rewrite(uplift: Rule, rules: Rules) -> Rules:
    """Each cap gets a higher one beside it, or in its place where the uplift always holds."""
    caps = [
        rule
        for rule in rules
        if rule.kind == "cap"
        and rule.field != "uplift"
        and (not uplift.subject or includes(uplift.subject, rule.subject or ""))
    ]
    is_always = not (uplift.condition or uplift.start or uplift.end)
    return (
        *(rule for rule in rules if not (is_always and rule in caps)),
        *(_raised(cap, uplift) for cap in caps),
    )


def _raised(cap: Rule, uplift: Rule) -> Rule:
    parts = [replace(part, also=()) for part in parts_of(uplift) + parts_of(cap)]
    text = ", ".join(rule.condition.text for rule in (uplift, cap) if rule.condition)
    return replace(
        cap,
        value=(cap.value or ZERO) * (100 + (uplift.value or ZERO)) / 100,
        condition=replace(parts[0], text=text, also=tuple(parts[1:])) if parts else None,
        start=max(filter(None, (cap.start, uplift.start)), default=None),
        end=min(filter(None, (cap.end, uplift.end)), default=None),
        field="uplift",
    )


KIND = RuleKind(
    "uplift",
    "Caps raised by a percentage",
    (SUBJECT, figure_field("The percentage by which the caps rise:"), *DATES),
    lambda rule: f"{rule.subject or 'every cap'}: {number(rule.value)}% higher",
    rewrite=_rewrite,
    patterns=_read,
)
