"""The receipt is waived for `subject` at any amount. attachments.py checks it."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, ONE_SUBJECT, RuleKind, about
from auditcore.wording import (
    NO_RECEIPT,
    NOTHING,
    UNDERSTOOD,
    Phrase,
    Proposal,
    from_context,
    joined,
    known,
    leftovers,
    reservations,
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    in_brackets = spans.inside("BRACKETS").find(*NO_RECEIPT)
    waiver = (
        spans.find(*NO_RECEIPT)
        or in_brackets
        or (spans.find("^no$") if phrase.labels.has("RECEIPT") else NOTHING)
    )
    has_figure = spans.has("MONEY") and not in_brackets
    if (
        not waiver
        or spans.has("PROVISO")
        or (has_figure and not spans.find("or|and for", "for TOPIC+ COMMA? AND"))
    ):
        return
    # "No receipt is needed under $25, or for mileage": the figure is for its own subject alone.
    spans = spans.without(
        spans.find("for? !for|AND|RECEIPT|MUST* UNDER|UP_TO MONEY OR_LESS?") if has_figure else ()
    )
    things = [each for each in known(spans) if not each.is_travel]
    names = [name for each in things for name in each.names] + ["per diem"] * bool(
        phrase.words.find("PER_DIEM", "for the allowance")
    )
    if not names and not has_figure:
        outer = from_context(phrase)
        names = (
            ["per diem"]
            if phrase.earlier and phrase.earlier.spans.has("PER_DIEM")
            else [*outer.names]
            if outer
            else []
        )
    doubts = reservations(phrase) + leftovers(
        spans, f"{UNDERSTOOD} TOPIC", joined(*(each.spans for each in things))
    )
    doubts += ["it waives the receipt in one case only"] if spans.has("CONDITION") else []
    for name in names:
        yield Proposal(
            Rule("no_receipt", subject=name), "no receipt is needed for a thing", waiver, [*doubts]
        )


KIND = RuleKind(
    "no_receipt",
    "No receipt required",
    (ONE_SUBJECT._replace(prompt="What needs no receipt, such as mileage:"), *DATES),
    lambda rule: f"{about(rule)}: no receipt is required",
    patterns=_read,
)
