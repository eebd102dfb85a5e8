"""What receipts and approvals share: a demand, or a waiver of it, on one side of a figure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from auditcore.model.rules import Kind, Rule
from auditcore.wording.circumstances import SHOWN, all_of, condition_of, dates, exception, shown_by
from auditcore.wording.naming import Named, from_context, named
from auditcore.wording.phrases import Phrase, Piece
from auditcore.wording.proposals import Proposal, leftovers, reservations
from auditcore.wording.spans import NOTHING, Spans, joined

ABOVE = "OVER AT_LEAST OR_MORE BAND THRESHOLD PLUS"
BELOW = "UNDER UP_TO OR_LESS"
UNDERSTOOD = f"""{ABOVE} {BELOW} {SHOWN} MONEY NOT RECEIPT ITEMISED SUPPLY KEEP APPROVAL APPROVED APPROVER
    SELF_APPROVED ASIDE CURRENCY UNLESS SUBMIT DETAIL FIELD TAX WITH_EXTRA WITHOUT_EXTRA FORBIDDEN LIMIT STATE
    EXCEPT NUMBER hold optional waived skip sign agree"""


class Demand(NamedTuple):
    """The words that ask for a receipt or an approval."""

    spans: Spans
    waived: bool


def is_waived(spans: Spans, paper: str) -> bool:
    """ "No receipt is needed" waives it; "not paid without a receipt" denies twice, and so demands it."""
    words = spans.opened()
    if words.has("SELF_APPROVED go_ahead_and optional waived exempt skip") or words.find(
        "^no|none|nobody|n/a ASIDE|OPEN|$"
    ):
        return True
    denials = spans.tagged("NOT").untagged("UP_TO")
    lacks = bool(words.find(f"without|UNLESS !MONEY|COMMA* {paper}"))
    if lacks:
        return not (denials or spans.has("FORBIDDEN UNPAID held hold"))
    if spans.find("NOT AUX|PAY|PAID|PLAIN* OVER"):  # "does not exceed" is a bound
        denials = denials.cut(1)
    return len(denials) + spans.has("UNLESS EXCEPT") == 1 and not spans.has("FORBIDDEN UNPAID")


def side(phrase: Phrase, piece: Piece) -> str:
    """Whether the words speak of sums "above" or "below" the figure."""
    before = piece.before.find(
        "NOT? OVER|UNDER|UP_TO|AT_LEAST|from|between|THRESHOLD !TOPIC|MONEY|OVER|UNDER|UP_TO*$"
    )
    after = piece.after.find("^PERIOD|PER_PERSON|CURRENCY|BRACKETS* OR_MORE|OR_LESS|PLUS")
    bound = joined(after, before, [piece.figure] if piece.figure.has("BAND") else ())
    if not bound and not phrase.has_verb:
        bound = phrase.labels.tagged(f"{ABOVE} {BELOW}")
    if piece.figure.has("BAND"):
        return "above" if piece.figure.value > 1 else "below"
    if bound.has(f"{ABOVE} from") and not bound.find("NOT OVER") and not after.has("OR_LESS"):
        return "above"
    return "below" if bound.has(f"{BELOW} OVER") else ""


def threshold(kind: Kind, phrase: Phrase, piece: Piece, demand: Demand) -> Iterator[Proposal]:
    """The rule that a demand above a figure states, or a waiver below it."""
    where = side(phrase, piece)
    if (where == "below") != demand.waived or not where:
        return
    bound = piece.spans.tagged(f"{ABOVE} {BELOW} from") or phrase.labels.tagged(f"{ABOVE} {BELOW}")
    is_met = bound.has("UNDER") if demand.waived else not bound.has("OVER THRESHOLD") or bound.has("OR_MORE")
    figure = piece.figure
    period = piece.after.first("PERIOD")
    rule = Rule(
        kind,
        figure.value,
        per=period.value if period and period.value == "night" else None,
        per_person=piece.after.has("PER_PERSON"),
        currency=figure.unit,
        inclusive=is_met or figure.has("BAND"),
        **dates(piece.spans, phrase.labels),
    )
    name = f"no {kind} below a figure" if demand.waived else f"{kind} above a figure"
    evidence = joined(
        [figure], bound, demand.spans.opened().tagged("RECEIPT APPROVAL APPROVER SELF_APPROVED")
    )
    for proposal in for_subjects(rule, name, phrase, piece.spans, evidence):
        proposal.manner = "waiver" if demand.waived else "plain"
        yield proposal


def for_subjects(
    rule: Rule, pattern: str, phrase: Phrase, spans: Spans, evidence: Spans
) -> Iterator[Proposal]:
    """The rule for each thing that the words name, with their conditions and exceptions."""
    thing, source = _subject(phrase, spans)
    exceptions = [
        span
        for span in spans.tagged("EXCEPTION PROVISO")
        if span.inner and not span.inner.opened().has("RECEIPT APPROVAL APPROVED")
    ]
    exempt = [
        name
        for span in exceptions
        if span.has("EXCEPTION")
        for each in named(span.inner or NOTHING)
        if each.topics
        for name in each.names
    ]
    cases = (span for span in spans.tagged("CONDITION") if not Spans([span]).opened().has("APPROVAL RECEIPT"))
    conditions = [each for span in cases for each in condition_of(Spans([span]))]
    conditions += shown_by(spans.untagged("GRADE ASIDE CODED"))
    conditions += filter(None, [None if exempt else exception(Spans(exceptions))])
    rule = replace(rule, exempt=tuple(exempt), condition=all_of(conditions))
    doubts = reservations(phrase) + leftovers(
        spans,
        UNDERSTOOD,
        joined(
            thing.spans if thing else (),
            _signers(spans),
            spans.find("TOPIC RECEIPT"),
            spans.find("for TOPIC+ COMMA? or|and for"),
        ),
    )
    for name in thing.names if thing else (None,):
        yield Proposal(replace(rule, subject=name), pattern, evidence, list(doubts), subject_from=source)


def _signers(spans: Spans) -> Spans:
    """Whoever approves or is sent the receipt, by name or by office."""
    patterns = (
        "APPROVAL|SUPPLY MUST|AUX|PLAIN* from|by|of|to|in|via? "
        "DET|WORD|PLACE|APPROVER|CAPITAL|AND|of|COMMA|COMPANY+",
        "MUST|get|obtain|seek|COLON|DASH DET|WORD|APPROVER|CAPITAL|AND|PLAIN|TOPIC|COMPANY* APPROVAL",
        "COLON|DASH|to|by DET|WORD|APPROVER|CAPITAL|AND|PLAIN* APPROVER WORD|APPROVER|CAPITAL|AND*",
        "^WORD|CAPITAL|APPROVER+ APPROVAL",
    )
    return joined(*(spans.find(pattern) for pattern in patterns))


def _subject(phrase: Phrase, spans: Spans) -> tuple[Named | None, str]:
    signers = _signers(spans)
    things = named(spans.without(signers))
    if own := [each for each in things if each.topics and (not each.is_travel or not each.preposition)]:
        return next((each for each in own if _is_measured(spans, each)), own[0]), ""
    label = from_context(phrase, "label column")
    if label and not label.is_travel:
        return label, "its label"
    unknown = [each for each in things if not each.preposition and _is_measured(spans, each)]
    if unknown:
        return unknown[0], ""
    outer = (
        None
        if spans.find("all|any|every PLAIN|EVERY* COST") or spans.has("everything")
        else from_context(phrase)
    )
    return (outer, "the words above it") if outer and not outer.is_travel else (None, "")


def _is_measured(spans: Spans, thing: Named) -> bool:
    """In "chairs over $200", the word before the bound is the subject even if no list knows it."""
    after = spans.after(thing.spans[-1])
    return after.at(0, f"{ABOVE} {BELOW}") and thing.spans[-1].text.endswith("s") and len(thing.spans) <= 3
