"""Approval is required above `value`; 0 is always."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import binds
from auditcore.rules.approvals import APPROVAL, is_approved, is_refused
from auditcore.rules.kind import DATES, INCLUSIVE, SUBJECT, RuleKind, Rules, about, figure_field, threshold
from auditcore.rules.tally import Check
from auditcore.text import shorten
from auditcore.wording import (
    FOR_ALL,
    FROM_ABOVE,
    NOTHING,
    Phrase,
    Piece,
    Proposal,
    Spans,
    at_threshold,
    for_subjects,
    is_waived,
    joined,
    known,
    side,
)

_ASKED = "APPROVAL SELF_APPROVED"
_AGREED = ("MUST|AUX PLAIN* APPROVED|sign|agree|okay", "MUST CAPITAL|DET+ ok")
_DEMANDS = (
    "MUST !NOT|COMMA|MONEY* APPROVAL|APPROVED",
    "APPROVAL AUX|PLAIN|from|by|DET|APPROVER* MUST",
    "^PLAIN|CONDITION|COMMA* get|obtain|seek|request|ask|ask_for !COMMA* APPROVAL",
    "^PLAIN* ask_your_manager|ask_first",
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = phrase.pieces()
    for piece in pieces:
        demand, waived = _demand(phrase, piece)
        if demand and piece.figure not in phrase.taken and not _is_cap(phrase, piece, waived=waived):
            yield from at_threshold("approval", phrase, piece, demand, waived=waived)
            if side(phrase, piece) == "below" and not known(joined(piece.spans, phrase.labels)):
                phrase.taken.add(piece.figure)  # the lowest band of approvers sets no cap
        elif not demand and piece.figure not in phrase.taken:
            yield from _guess(phrase, piece)
    if not pieces:
        yield from _whatever_the_amount(phrase)
        yield from _above_that(phrase)


def _guess(phrase: Phrase, piece: Piece) -> Iterator[Proposal]:
    """Someone is to be asked or told above a figure."""
    words = phrase.words
    roles = "" if piece.figure.has("BARE") else "APPROVER"
    if (asked := words.tagged(f"CONSULT ask {roles}")) and not words.has("RECEIPT NO_CAP LIMIT UNPAID"):
        for each in at_threshold("approval", phrase, piece, asked, waived=bool(words.find("NOT MUST+ ask"))):
            each.doubts.append("it does not say that an approval is needed")
            yield each


def _above_that(phrase: Phrase) -> Iterator[Proposal]:
    """ "Above that, ask first" takes the figure just stated, unless that was a cap."""
    that, earlier = phrase.spans.find("OVER that|this"), phrase.earlier
    if earlier and earlier.spans.find("OVER MONEY !MONEY* ASKS$") and not phrase.spans.has("NOT"):
        that = phrase.spans.tagged("APPROVAL")  # "Over $500? Get it approved."
    figures = earlier.spans.tagged("MONEY").without(earlier.taken) if earlier and that else NOTHING
    if len(figures) == 1 and phrase.spans.has("APPROVAL"):
        rule = Rule("approval", figures[0].value, currency=figures[0].unit)
        yield from for_subjects(rule, "approval above the figure just stated", phrase, phrase.spans, that)


def _demand(phrase: Phrase, piece: Piece) -> tuple[Spans, bool]:
    """The words about an approval, and whether they waive it."""
    for spans in (piece.spans, phrase.spans):
        if spans.opened().has(_ASKED) or spans.opened().find(*_AGREED):
            return spans, is_waived(spans, "APPROVAL|APPROVED")
    above = next((spans for spans in (phrase.labels, phrase.lead) if spans.opened().has(_ASKED)), NOTHING)
    signer = piece.after.find(
        "COLON|DASH|to|go_to|by|MUST DET|PLAIN|WORD* APPROVER"
    ) or phrase.labels.untagged("TOPIC").tagged("APPROVER")
    demand = above or (NOTHING if piece.spans.untagged("COST").has("PAY PAID LIMIT") else signer)
    return demand, bool(piece.after.find("COLON|DASH NOT")) or (
        len(above) < 8 and is_waived(above, "APPROVAL")
    )


def _is_cap(phrase: Phrase, piece: Piece, *, waived: bool) -> bool:
    """ "Hotels up to $200 unless approved" is a cap that approval lifts."""
    if side(phrase, piece) == "above":
        is_denied = piece.before.has("NOT UNPAID") and piece.after.has("PROVISO")
        return is_denied and bool(known(joined(piece.spans, phrase.labels)))
    is_rate = piece.after.at(0, "PERIOD PER_PERSON") or piece.before.has("LIMIT")
    return is_rate and (not waived or piece.spans.inside("ASIDE").has(f"{_ASKED} APPROVED"))


def _whatever_the_amount(phrase: Phrase) -> Iterator[Proposal]:
    spans, lead = phrase.spans, phrase.labels if phrase.labels.has("APPROVAL") else phrase.lead
    demand = _stated(spans)
    if not (demand or phrase.has_verb or spans.has("WORD NOT")) and (lead.has("MUST") or len(lead) == 1):
        demand = lead.tagged("" if is_waived(lead, "APPROVAL") else "APPROVAL")
    is_formal = any(
        stem in demand.text.lower() for stem in ("approv", "authori", "sign", "permission", "ask")
    )
    if not is_formal or spans.has("OVER EXCESS LIMIT RECEIPT_TROUBLE PAPERWORK DAYS COUNT"):
        return
    is_for_all = spans.find(*FOR_ALL, "^PLAIN* COST")
    earlier = phrase.earlier.spans if phrase.earlier else NOTHING
    is_narrowed = spans.has("BRACKETS CASE ECONOMY") or earlier.has("CONDITION OVER DAYS")
    for each in for_subjects(
        Rule("approval", Decimal(0)), "approval whatever the amount", phrase, spans, demand
    ):
        if is_narrowed or each.subject_from == FROM_ABOVE:
            each.doubts.append("it may be for some cases only")
        each.stated_above = demand[0] not in spans.opened()
        if is_for_all or (each.rule.subject and each.subject_from != FROM_ABOVE):
            yield each


def _stated(spans: Spans) -> Spans:
    if spans.has("NOT"):
        return spans.inside("PROVISO").find("^without !COMMA* APPROVAL")
    only_if = spans.inside("CONDITION").find("^ONLY !COMMA* APPROVAL") if spans.has("PAID") else NOTHING
    return spans.find(*_DEMANDS) or only_if


def _check(check: Check, rules: Rules) -> None:
    case, book = check.case, check.book
    above = [
        rule for rule in rules if (case.amount is not None or not rule.value) and book.is_above(rule, case)
    ]
    if not above or is_refused(case):
        return
    bound = {rule: binds(rule, case, book) for rule in above}
    rule = max(above, key=lambda rule: (bound[rule] is True, bound[rule] is None, rule.value or 0))
    if bound[rule] is False or is_approved(check, rule):
        return
    detail = f"{_scope(rule, check)} needs approval, and none is recorded"
    detail += f' (the claim is marked "{shorten(case.claim.approval)}")' * bool(case.claim.approval)
    finding = Finding("approval_missing", "approval missing", rule=rule, supply=APPROVAL, detail=detail)
    if bound[rule]:
        check.add(finding)
    else:
        check.hint(finding._replace(code="approval_may_be_needed", title="approval may be needed"))


def _scope(rule: Rule, check: Check) -> str:
    figure = check.book.figure(rule, check.case)
    if not figure:
        return about(rule)
    bound = (
        f"of {check.case.money(figure)} or more" if rule.inclusive else f"above {check.case.money(figure)}"
    )
    return (
        f"{rule.subject or 'an expense'} {bound}"
        + " a person" * rule.per_person
        + " a night" * (rule.per == "night")
    )


KIND = RuleKind(
    "approval",
    "Approval required above an amount",
    (SUBJECT, figure_field("The amount above which it is required; 0 for always:"), INCLUSIVE, *DATES),
    lambda rule: f"{about(rule)}: approval is required{threshold(rule)}",
    _check,
    lacks=lambda rule, roles: "" if rule.value or rule.subject or "approval" in roles else "approval",
    patterns=_read,
    turn=1,
)
