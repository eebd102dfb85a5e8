"""Approvals, above a figure or for a kind of expense."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.wording.naming import known
from auditcore.wording.phrases import Phrase, Piece
from auditcore.wording.proposals import Proposal
from auditcore.wording.spans import NOTHING, Spans, joined
from auditcore.wording.thresholds import Demand, for_subjects, is_waived, side, threshold

_ASKED = "APPROVAL SELF_APPROVED"
_DEMANDS = (
    "MUST !NOT|COMMA|MONEY* APPROVAL|APPROVED",
    "APPROVAL AUX|PLAIN|from|by|DET|APPROVER* MUST",
    "^PLAIN|CONDITION|COMMA* get|obtain|seek|request|ask !COMMA* APPROVAL",
    "^PLAIN* ask_your_manager|ask_first",
)


def read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = phrase.pieces()
    for piece in pieces:
        demand = _demand(phrase, piece) if piece.figure not in phrase.taken else None
        if demand and not _is_cap(phrase, piece, demand):
            yield from threshold("approval", phrase, piece, demand)
            if side(phrase, piece) == "below" and not known(joined(piece.spans, phrase.labels)):
                phrase.taken.add(piece.figure)  # the lowest band of approvers sets no cap
    if not pieces:
        yield from _whatever_the_amount(phrase)


def _demand(phrase: Phrase, piece: Piece) -> Demand | None:
    for spans in (piece.spans, phrase.spans):
        if spans.opened().has(_ASKED) or spans.find("MUST|AUX PLAIN* APPROVED|sign|agree|okay"):
            return Demand(spans, is_waived(spans, "APPROVAL|APPROVED"))
    above = next((spans for spans in (phrase.labels, phrase.lead) if spans.opened().has(_ASKED)), NOTHING)
    is_signed = piece.after.find("COLON|DASH|to|go_to|by|MUST DET|PLAIN|WORD* APPROVER") or phrase.labels.has(
        "APPROVER"
    )
    if above or (is_signed and not piece.spans.has("PAY PAID LIMIT")):
        says_none = piece.after.find("COLON|DASH NOT|n")
        return Demand(
            joined(above, piece.spans), bool(says_none) or (len(above) < 8 and is_waived(above, "APPROVAL"))
        )
    return None


def _is_cap(phrase: Phrase, piece: Piece, demand: Demand) -> bool:
    """ "Hotels up to $200 unless approved" is a cap that approval lifts."""
    if side(phrase, piece) == "above":
        is_denied = piece.before.has("NOT") and piece.after.has("PROVISO")
        return bool(is_denied and known(joined(piece.spans, phrase.labels)))
    lacks = any(span.inner and span.inner.opened().has(_ASKED) for span in piece.spans.tagged("ASIDE"))
    return bool(piece.after.find("^PERIOD|PER_PERSON") or piece.before.has("LIMIT")) and (
        lacks or not demand.waived
    )


def _whatever_the_amount(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    demand = next(filter(None, map(spans.find, _DEMANDS)), NOTHING) if not spans.has("NOT") else NOTHING
    if not demand and spans.has("NOT PAID") and (asides := spans.tagged("PROVISO CONDITION")):
        aside = asides[-1].inner or NOTHING
        asks = aside.at(0, "without") if spans.has("NOT") else aside.at(0, "ONLY with")
        demand = aside.tagged("APPROVAL") if asks else NOTHING
        spans = spans.without(asides.cut(-1)) if demand else spans
    lead = phrase.labels if phrase.labels.has("APPROVAL") else phrase.lead
    if not demand and not phrase.has_verb and not spans.has("WORD") and _heads_a_list(lead) and known(spans):
        demand = lead.tagged("APPROVAL")
    if (
        not demand
        or spans.has("OVER EXCESS LIMIT RECEIPT_TROUBLE PAPERWORK DAYS COUNT")
        or is_waived(lead, "APPROVAL")
    ):
        return
    rule = Rule("approval", Decimal(0))
    is_for_all = bool(spans.find("EVERY PLAIN|EVERY* COST") or spans.find("^PLAIN* COST"))
    for proposal in for_subjects(rule, "approval whatever the amount", phrase, spans, demand):
        if proposal.subject_from or not (proposal.rule.subject or is_for_all):
            proposal.doubts.append("it does not say what needs the approval")
        if spans.has("BRACKETS CASE ECONOMY") or (
            phrase.earlier and phrase.earlier.spans.has("CONDITION OVER")
        ):
            proposal.doubts.append("it may be for some cases only")
        if is_for_all or (proposal.rule.subject and proposal.subject_from != "the words above it"):
            yield proposal


def _heads_a_list(lead: Spans) -> bool:
    return bool(lead.has("APPROVAL") and (lead.has("MUST") or len(lead) == 1))
