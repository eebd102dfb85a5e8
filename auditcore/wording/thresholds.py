"""What receipts and approvals share: a demand, or a waiver of it, on one side of a figure."""

from collections.abc import Iterator
from dataclasses import replace

from auditcore.model.rules import Kind, Rule
from auditcore.wording.circumstances import (
    SHOWN,
    all_of,
    condition_of,
    dates_in,
    exception,
    section_of,
    shown_by,
)
from auditcore.wording.naming import Named, from_context, known, named
from auditcore.wording.phrasing import Phrase, Piece
from auditcore.wording.proposals import Proposal, leftovers, reservations
from auditcore.wording.spans import Spans, joined

ABOVE = "OVER AT_LEAST OR_MORE BAND THRESHOLD PLUS"
BELOW = "UNDER UP_TO OR_LESS"
FOR_ALL = ("EVERY PLAIN|EVERY* COST", "everything")
_NO_SUBJECT = ("after", "upon", "within", "via", "through", "into")  # "after the workshop", "via the app"
FROM_ABOVE = "the words above it"
UNDERSTOOD = f"""{ABOVE} {BELOW} {SHOWN} MONEY NOT RECEIPT ITEMISED SUPPLY KEEP APPROVAL APPROVED APPROVER
    SELF_APPROVED ASIDE CURRENCY UNLESS SUBMIT DETAIL FIELD TAX WITH_EXTRA WITHOUT_EXTRA FORBIDDEN LIMIT STATE
    EXCEPT NUMBER WAIVED TWICE excess hold sign agree"""
NO_RECEIPT = (
    "no PLAIN|ITEMISED|TOPIC? RECEIPT AUX* MUST",
    "RECEIPT !NOT|RECEIPT* NOT AUX|PLAIN* MUST",
    "NOT PLAIN? MUST !RECEIPT|MUST* RECEIPT",
    "MUST no RECEIPT",
    "RECEIPT AUX WAIVED",
)
# "Goods or training" are anything that is bought.
_NOT_NARROWING = ("TOPIC RECEIPT", "TOPIC|AND|COMMA* goods TOPIC|AND|COMMA*")
# Who approves, and where or how a receipt is handed in, change no rule.
_WHO_AND_HOW = (
    "APPROVAL|SUPPLY|RECEIPT MUST|AUX|PLAIN* from|by|of|to|in|via? "
    "DET|WORD|APPROVER|CAPITAL|AND|of|COMMA|COMPANY|member|partner+",
    "MUST|get|obtain|seek|COLON|DASH DET|WORD|APPROVER|CAPITAL|AND|PLAIN|TOPIC|COMPANY* APPROVAL",
    "COLON|DASH|to|by DET|WORD|APPROVER|CAPITAL|AND|PLAIN* APPROVER WORD|APPROVER|CAPITAL|AND*",
    "^WORD|CAPITAL|APPROVER+ APPROVAL",
    "APPROVAL from|by|of? DET? APPROVER|CAPITAL|partner+ COMMA|OPEN? CAPITAL*",
    "on|in|into|to|via|using|through DET? CAPITAL+",
    "MUST CAPITAL|DET+ ok",
    "WITHIN DAYS",
)


def is_waived(spans: Spans, paper: str) -> bool:
    """ "No receipt is needed" waives it; "not paid without a receipt" denies twice, and so demands it."""
    words = spans.opened()
    if words.has("SELF_APPROVED WAIVED") or spans.find("UNDER|UP_TO MONEY is|are pre-approved|preapproved$"):
        return True
    denials = spans.tagged("NOT")
    if words.find(f"UNLESS !MONEY|COMMA* {paper}"):
        return not (denials or spans.has("FORBIDDEN UNPAID held hold"))
    if spans.find("NOT AUX|PAY|PAID|PLAIN* OVER"):  # "does not exceed" is a bound
        denials = denials.cut(1)
    return len(denials) + spans.has("UNLESS EXCEPT") == 1 and not spans.has("FORBIDDEN UNPAID")


def side(phrase: Phrase, piece: Piece) -> str:
    """Whether the words speak of sums "above" or "below" the figure."""
    if piece.figure.has("BAND"):
        return "above" if piece.figure.value > 1 else "below"
    before = piece.before.find(
        "NOT? OVER|UNDER|UP_TO|AT_LEAST|from|THRESHOLD !TOPIC|MONEY|OVER|UNDER|UP_TO*$"
    )
    after = piece.after.find("^PERIOD|PER_PERSON|CURRENCY|BRACKETS* OR_MORE|OR_LESS|PLUS")
    bound = joined(after, before) or phrase.labels.tagged("" if phrase.has_verb else f"{ABOVE} {BELOW}")
    if (
        bound.has(f"{ABOVE} from")
        and not bound.untagged("nothing").find("NOT OVER")
        and not after.has("OR_LESS")
    ):
        return "above"
    return "below" if bound.has(f"{BELOW} OVER") else ""


def at_threshold(
    kind: Kind, phrase: Phrase, piece: Piece, demand: Spans, *, waived: bool
) -> Iterator[Proposal]:
    """The rule that a demand above a figure states, or a waiver below it."""
    if side(phrase, piece) != ("below" if waived else "above"):
        return
    figure = piece.figure
    bound = piece.spans.tagged(f"{ABOVE} {BELOW} from") or phrase.labels.tagged(f"{ABOVE} {BELOW}")
    rule = Rule(
        kind,
        figure.value,
        per="night" if any(span.value == "night" for span in piece.after.tagged("PERIOD")) else None,
        per_person=piece.after.has("PER_PERSON"),
        currency=figure.unit,
        inclusive=bound.has("UNDER")
        if waived
        else bound.has("OR_MORE BAND") or not bound.has("OVER THRESHOLD"),
        **dates_in(piece.spans, phrase.labels),
    )
    name = f"no {kind} below a figure" if waived else f"{kind} above a figure"
    evidence = joined([figure], bound, demand.opened().tagged("RECEIPT APPROVAL APPROVER SELF_APPROVED"))
    for proposal in for_subjects(rule, name, phrase, piece.spans, evidence):
        yield replace(proposal, manner="waiver" if waived else "plain")


def for_subjects(
    rule: Rule, pattern: str, phrase: Phrase, spans: Spans, evidence: Spans
) -> Iterator[Proposal]:
    """The rule for each thing that the words name, with their conditions and exceptions."""
    who_and_how = joined(*(spans.cut(*run) for pattern in _WHO_AND_HOW for run in spans.runs(pattern)))
    rest = spans.without(who_and_how.untagged("RECEIPT APPROVAL MUST MONEY"))
    expense, source = _subject(phrase, rest)
    asides = Spans(
        span for span in spans if span.inner and not span.inner.opened().has("RECEIPT APPROVAL APPROVED")
    )
    exempt = tuple(name for each in known(asides.inside("EXCEPTION")) for name in each.names)
    exempt += ("per diem",) * asides.inside("EXCEPTION").has("PER_DIEM")
    conditions = [*condition_of(asides.tagged("CONDITION")), *shown_by(rest.untagged("GRADE ASIDE CODED"))]
    conditions += shown_by(
        spans.find("^for GRADE COMMA", "^GRADE need|needs|require|requires").tagged("GRADE")
    )
    conditions += section_of(phrase) if rule.kind == "approval" else []
    conditions += filter(None, [None if exempt else exception(asides.tagged("EXCEPTION PROVISO"))])
    rule = replace(rule, exempt=exempt, condition=all_of(conditions))
    used = joined(expense.spans if expense else (), *map(spans.find, _NOT_NARROWING))
    for name in expense.names if expense else (None,):
        doubts = reservations(phrase) + leftovers(rest, UNDERSTOOD, used)
        yield Proposal(replace(rule, subject=name), pattern, evidence, doubts, subject_from=source)


def _subject(phrase: Phrase, spans: Spans) -> tuple[Named | None, str]:
    if spans.has("goods"):
        return None, ""
    expenses = named(spans)
    measured = [each for each in expenses if _is_measured(spans, each)]
    if own := [
        each
        for each in (*measured, *expenses)
        if each.topics and not (each.is_travel and each.preposition) and each.preposition not in _NO_SUBJECT
    ]:
        return own[0], ""
    is_pointed = spans.opened().find("one_of|of these|those|them", "such COST", "^IF? these|those")
    if is_pointed and phrase.earlier and (listed := known(phrase.earlier.spans)):  # "if one of these is over"
        return listed[0], "the sentence before"
    label = from_context(phrase, "label column")
    if label and not label.is_travel:
        return label, "its label"
    if trip := spans.opened().find("^IF? DET? whole|entire? trip|trips|business_trip|business_trips"):
        return Named(("travel",), trip, ""), ""
    if measured and not measured[0].preposition:
        return measured[0], ""
    is_for_all = spans.find("all|any|every|a_single PLAIN|EVERY* COST", "everything")
    return (None, "") if is_for_all else _subject_above(phrase)


def _subject_above(phrase: Phrase) -> tuple[Named | None, str]:
    outer = from_context(phrase)
    is_expense = outer and not outer.is_travel and not outer.is_a("tip")  # such a heading is mostly advice
    return (outer, FROM_ABOVE) if is_expense else (None, "")


def _is_measured(spans: Spans, expense: Named) -> bool:
    """In "chairs over $200", the word before the bound is the subject even if no list knows it."""
    last = expense.spans[-1]
    return spans.after(last).at(0, f"{ABOVE} {BELOW}") and last.text.endswith("s") and len(expense.spans) <= 3
