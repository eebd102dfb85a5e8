"""Receipts: required above a figure or always, or waived for a kind of expense."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.wording.naming import from_context, known
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, leftovers, reservations
from auditcore.wording.spans import NOTHING, Spans, joined
from auditcore.wording.thresholds import UNDERSTOOD, Demand, for_subjects, is_waived, side, threshold

ONLY_A_STEP = "it may be a step in making a claim, and no demand"
_DEMANDS = {
    "a receipt is required": "RECEIPT !MUST|NOT|OVER* MUST AUX|PLAIN|EVERY* SUPPLY|KEEP|PREP|MARK|ASIDE|AND",
    "receipts are a must": "RECEIPT !MUST|NOT|OVER* MUST$",
    "a claim needs a receipt": "MUST !NOT|RECEIPT|listed|ask* RECEIPT",
    "no receipt, no payment": "no RECEIPT COMMA|DASH|means no|DET",
}
_PASSING = "^PLAIN|ASIDE|COMMA|YOU|AUX|PREP|PAID|PAY|EVERY* SUPPLY|KEEP !NOT|RECEIPT* RECEIPT"
_WAIVERS = (
    "no PLAIN|ITEMISED|TOPIC? RECEIPT AUX* MUST",
    "RECEIPT !NOT|RECEIPT* NOT AUX|PLAIN* MUST",
    "NOT PLAIN? MUST !RECEIPT|MUST* RECEIPT",
    "MUST no RECEIPT",
    "RECEIPT AUX optional",
)


def read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = phrase.pieces()
    for piece in pieces:
        said = piece.spans if piece.spans.opened().has("RECEIPT") or len(pieces) > 1 else phrase.spans
        above = next((spans for spans in (phrase.labels, phrase.lead) if spans.has("RECEIPT")), NOTHING)
        if piece.figure in phrase.taken or not (
            _asks(said) or (above and not said.has("APPROVAL LIMIT PERIOD"))
        ):
            continue
        waived = is_waived(said, "RECEIPT") or bool(piece.after.find("COLON|DASH no"))
        waived = waived or (not _asks(said) and len(above) < 12 and is_waived(above, "RECEIPT"))
        also = piece.after.find("AND COMMA? for? EVERY|TOPIC !AUX|MUST|MONEY*")
        if first := piece.before.find("TOPIC|COMMA|AND|COST+ AND for? EVERY|any_other PLAIN? COST"):
            also = first.before(first.tagged("AND")[-1])
        narrowed = piece._replace(spans=piece.spans.without(also)) if known(also) else piece
        for proposal in threshold("receipt", phrase, narrowed, Demand(joined(said, above), waived)):
            if trouble := joined(said, phrase.labels).first("RECEIPT_TROUBLE"):
                proposal.doubts.append(f'it is about a receipt that is "{trouble.text}"')
            yield proposal
        if known(also) and not waived:
            yield from for_subjects(
                Rule("receipt", Decimal(0)), "a claim needs a receipt", phrase, also, also
            )
        if side(phrase, piece) and not piece.spans.has("LIMIT UP_TO"):
            phrase.taken.add(piece.figure)
    if not pieces:
        yield from _always(phrase)


def _asks(spans: Spans) -> bool:
    """Whether the words are about having a receipt, unlike "receipts over $75 need approval"."""
    if (
        spans.find("RECEIPT OVER|of MONEY")
        and not spans.has("SUPPLY KEEP")
        and spans.has("APPROVAL LESS LIMIT")
    ):
        return False
    return spans.has("RECEIPT") or any(
        span.inner and span.inner.has("RECEIPT") for span in spans.tagged("PROVISO")
    )


def _always(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    pattern, manner = _demand(phrase)
    if (
        not pattern
        or (_waiver(spans) and not spans.has("PROVISO"))
        or spans.find("RECEIPT MUST AUX|PLAIN* SHOW|ITEMISED")
    ):
        return
    if (
        spans.has("RECEIPT_TROUBLE DOCUMENT")
        or phrase.heading.has("lost missing")
        or spans.find("^DET? OUTSIDER AUX")
        or spans.has("excluded")
    ):
        return
    evidence = joined(phrase.words, phrase.labels, phrase.lead).tagged("RECEIPT")
    for proposal in for_subjects(
        Rule("receipt", Decimal(0)), pattern, phrase, _without_fields(spans), evidence
    ):
        is_general = bool(
            joined(spans, phrase.lead).find("EVERY PLAIN|EVERY* COST") or spans.has("everything")
        )
        if manner == "passing" or not (is_general or proposal.rule.subject):
            proposal.manner = "passing"
        if proposal.rule.condition and not proposal.rule.condition.otherwise and spans.has("CONDITION"):
            proposal.doubts.append("it asks for a receipt in one case only")
        if manner == "passing" and not is_general:
            proposal.doubts.append(ONLY_A_STEP)
        if (
            spans.tagged("PROVISO").opened().has("RECEIPT")
            and proposal.rule.subject
            and not spans.find("^DET? TOPIC")
        ):
            proposal.doubts.append("it may be about one case only")
        is_case = bool(spans.tagged("CONDITION").opened().untagged("ROUTINE").has("WORD DEED RECEIPT"))
        if is_general or not (is_case or len(spans.tagged("WORD DEED")) > 3):
            yield proposal


def _without_fields(spans: Spans) -> Spans:
    showing = spans.first("showing")
    return spans.before(showing) if showing else spans


def _demand(phrase: Phrase) -> tuple[str, str]:
    spans = phrase.spans
    if found := next((name for name, pattern in _DEMANDS.items() if spans.find(pattern)), ""):
        return found, "plain"
    lacking = any(span.inner and span.inner.has("RECEIPT") for span in spans.tagged("PROVISO"))
    if (
        phrase.lead.has("ASKS")
        and phrase.lead.find("MUST DET? RECEIPT ASKS")
        and spans.find("^yes|afraid|always PLAIN*$")
    ):
        return "a receipt is required", "passing"
    if lacking and spans.has("NOT FORBIDDEN UNPAID held hold"):
        return "nothing is paid without a receipt", "plain"
    if (
        joined(phrase.labels, phrase.lead if len(phrase.lead) < 4 else ()).has("RECEIPT")
        and spans.find("^yes|always|MUST|EVERY PLAIN|MUST|EVERY|ASIDE*$")
        and not spans.has("NOT")
    ):
        return "a receipt is required", "plain"
    if (
        spans.has("RECEIPT")
        and not phrase.has_verb
        and phrase.lead.has("MUST")
        and not phrase.lead.has("NOT RECEIPT show")
    ):
        return "a list of what a claim needs", "plain" if phrase.lead.has("EVERY") else "passing"
    if (
        not phrase.has_verb
        and known(spans)
        and phrase.lead.find("RECEIPT AUX|EVERY* MUST for?")
        and not phrase.lead.has("NOT SHOW")
    ):
        return "a list of what needs a receipt", "plain"
    return ("attach the receipt", "passing") if spans.find(_PASSING) and not spans.has("NOT") else ("", "")


def _waiver(spans: Spans) -> Spans:
    return next(filter(None, map(spans.find, _WAIVERS)), NOTHING)


def read_waiver(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    brackets = next(
        filter(None, (_waiver(span.inner or NOTHING) for span in spans.tagged("BRACKETS"))), NOTHING
    )
    waiver = _waiver(spans) or brackets or (spans.find("^no$") if phrase.labels.has("RECEIPT") else NOTHING)
    if not waiver or spans.has("PROVISO"):
        return
    if spans.has("MONEY") and not brackets:
        # "No receipt is needed under $25, or for mileage": the figure is for its own subject alone.
        bounded = spans.find("for? !for|AND|RECEIPT|MUST* UNDER|UP_TO MONEY OR_LESS?")
        if not bounded or not spans.has("or and"):
            return
        spans = spans.without(bounded)
    names = [name for each in known(spans) if not each.is_travel for name in each.names]
    names = [*names, "per diem"] if spans.has("PER_DIEM") else names
    earlier = phrase.earlier.spans if phrase.earlier else NOTHING
    outer = from_context(phrase)
    if (not names and not spans.has("MONEY") and not phrase.spans.has("MONEY")) or (brackets and not names):
        names = ["per diem"] if earlier.has("PER_DIEM") else list(outer.names) if outer else []
    doubts = reservations(phrase) + leftovers(
        spans, f"{UNDERSTOOD} TOPIC PER_DIEM", joined(*(each.spans for each in known(spans)))
    )
    doubts += ["it waives the receipt in one case only"] if spans.has("CONDITION") else []
    for name in names:
        yield Proposal(
            Rule("no_receipt", subject=name), "no receipt is needed for a thing", waiver, list(doubts)
        )
