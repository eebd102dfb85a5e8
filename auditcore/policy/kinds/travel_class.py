"""The highest class that one may fly or take a train in."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.wording.circumstances import all_of, condition_of, exception, qualifiers, shown_by
from auditcore.wording.naming import from_context
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, reservations
from auditcore.wording.spans import Spans, joined

_CLASSES = {"ECONOMY": "economy", "PREMIUM": "premium", "BUSINESS": "business"}
_WAYS = {"airfare": "flight", "train": "train"}


def read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    if (
        not spans.has(" ".join(_CLASSES))
        or spans.has("NOT UNPAID FORBIDDEN MONEY APPROVAL")
        or phrase.lead.has("NOT UNPAID APPROVAL")
    ):
        return
    parts = list(spans.split("and")) if len(spans.tagged(" ".join(_CLASSES))) > 1 else [spans]
    for part in parts:
        classes = [name for tag, name in _CLASSES.items() if part.has(tag)]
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
            yield Proposal(rule, "travel in a class", part.tagged(" ".join(_CLASSES)), reservations(phrase))


def _ways(phrase: Phrase, part: Spans) -> list[str]:
    outer = from_context(phrase)
    for topics in (
        [span.topic for span in joined(part, phrase.labels)] + ["airfare"] * part.has("FLY"),
        outer.topics if outer else [],
    ):
        if found := [way for topic, way in _WAYS.items() if topic in topics]:
            return found
    return []
