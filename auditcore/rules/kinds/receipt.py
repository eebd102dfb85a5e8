"""A receipt is required above `value`; 0 is always. attachments.py checks the rules on receipts together."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, INCLUSIVE, SUBJECT, RuleKind, about, figure_field, threshold
from auditcore.wording import (
    FOR_ALL,
    NO_RECEIPT,
    NOTHING,
    ONLY_A_STEP,
    Phrase,
    Piece,
    Proposal,
    Spans,
    at_threshold,
    condition_of,
    for_subjects,
    is_waived,
    joined,
    known,
    side,
)

_ALWAYS = Rule("receipt", Decimal(0))
_LONG = 20  # spans
_STEP = "attach the receipt"
_LOOSE = "a receipt beside a demand"
_GIVEN = "SUPPLY|KEEP|for|before|to|MARK|ASIDE"
_DEMANDS = {
    "a receipt is required": f"RECEIPT !MUST|NOT|OVER* MUST AUX|PLAIN|EVERY|AND* {_GIVEN}",
    "receipts are a must": "RECEIPT !MUST|NOT|OVER* MUST$",
    "a claim needs a receipt": "MUST !NOT|RECEIPT|listed|ask* RECEIPT",
    "no receipt, no payment": "no RECEIPT COMMA|DASH|means|= no|DET",
    _STEP: "^PLAIN|ASIDE|COMMA|YOU|AUX|PREP|PAID|PAY|EVERY* SUPPLY|KEEP !NOT|RECEIPT* RECEIPT",
}
_PLAIN_STEPS = (
    "^PLAIN|YOU|REMARK* attach|provide|submit|KEEP DET|PLAIN|ITEMISED|WORD|of* RECEIPT",
    "^DET? RECEIPT",
)
_IN_PASSING = (
    "attach|submit|upload|include|provide|send|keep|save|staple|ask|photo|picture|copy|copies|scan|scans "
    "!NOT|COMMA|AUX* RECEIPT",
    "lacking DET|PLAIN|ITEMISED* RECEIPT",
    "submission|presentation|presentation_of|production of? DET|PLAIN* RECEIPT",
)
_THINGS = "TOPIC|COMMA|AND|COST|ASIDE|EVERY|TAIL+"
_ALSO_WAIVED = (
    "TOPIC|PER_DIEM|COMMA|AND|COST+ AND for? DET|PLAIN* COST UNDER|UP_TO|of?$",
    "TOPIC|PER_DIEM|COMMA|COST+ AND for",
)
# These ask something of a receipt, or of someone else, and not for one.
_OTHER_MATTERS = (
    "RECEIPT MUST AUX|PLAIN* SHOW|ITEMISED",
    "^HEDGE|COMMA|DET* OUTSIDER AUX",
    "after RECEIPT$",
    "DAYS of|after receipt",
    "on DET RECEIPT$",
    "RECEIPT_TROUBLE|DOCUMENT|excluded",
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = phrase.pieces()
    for piece in pieces:
        said = piece.spans if piece.spans.opened().has("RECEIPT") or len(pieces) > 1 else phrase.spans
        above = next((spans for spans in (phrase.labels, phrase.lead) if spans.has("RECEIPT")), NOTHING)
        is_asked = _asks(said) or (above and not said.has("APPROVAL LIMIT PERIOD"))
        if is_asked and piece.figure not in phrase.taken:
            yield from _above_a_figure(phrase, piece, said, above)
    if all(piece.before.has("even_for even_if") for piece in pieces):
        yield from _always(phrase)


def _asks(spans: Spans) -> bool:
    """Whether the words are about having a receipt, unlike "receipts over $75 need approval"."""
    is_a_claim = spans.find("RECEIPT OVER|of MONEY") and spans.has("APPROVAL LESS LIMIT")
    is_named = joined(spans, spans.inside("PROVISO")).has("RECEIPT")
    return is_named and (spans.has("SUPPLY KEEP") or not is_a_claim)


def _above_a_figure(phrase: Phrase, piece: Piece, said: Spans, above: Spans) -> Iterator[Proposal]:
    waived = is_waived(said, "RECEIPT") or bool(piece.after.find("COLON|DASH no"))
    waived = waived or (not _asks(said) and len(above) < 12 and is_waived(above, "RECEIPT"))
    # "For hotels, and for anything over $25" makes two demands.
    first = piece.before.find(
        f"{_THINGS} AND for? EVERY|any_other|all_other PLAIN|EVERY* COST",
        f"{_THINGS} AND for anything|everything|other",
        *_ALSO_WAIVED * waived,
    )
    also = (
        first.before((first.find("AND for") or first.tagged("AND")[-1:])[0])
        if first
        else piece.after.find("AND COMMA? for? EVERY|TOPIC !AUX|MUST*")
    )
    also = also if known(also) else NOTHING
    narrowed = piece._replace(spans=piece.spans.without(also.without([piece.figure])))
    trouble = joined(said, phrase.labels).first("RECEIPT_TROUBLE")
    for proposal in at_threshold("receipt", phrase, narrowed, joined(said, above), waived=waived):
        proposal.doubts += [f'it is about a receipt that is "{trouble.text}"'] if trouble else []
        yield proposal
    if also and not waived:
        yield from for_subjects(_ALWAYS, "a claim needs a receipt", phrase, also, also)
    if side(phrase, piece) and not piece.spans.has("LIMIT UP_TO"):
        phrase.taken.add(piece.figure)


def _always(phrase: Phrase) -> Iterator[Proposal]:
    spans, pattern = phrase.spans, _demand(phrase)
    if not pattern or _is_waiver(spans) or spans.find(*_OTHER_MATTERS) or phrase.heading.has("lost missing"):
        return
    is_for_all = bool(joined(spans, phrase.lead).find(*FOR_ALL))
    evidence = joined(phrase.words, phrase.labels, phrase.lead).tagged("RECEIPT")
    is_invoice = not is_for_all and not evidence.untagged("invoice invoices attachment")
    is_wordy = not is_for_all and len(spans.tagged("WORD DEED")) > 4
    if pattern in (_STEP, _LOOSE) and is_invoice:
        return
    for proposal in for_subjects(_ALWAYS, pattern, phrase, next(spans.split("showing")), evidence):
        if is_invoice and not proposal.rule.subject:
            proposal.doubts.append("an invoice may be asked for in place of a claim")
        if is_wordy and pattern == _STEP:
            proposal.doubts.append("the receipt is one matter among several")
        proposal.doubts += _doubts(phrase, proposal, is_step=pattern == _STEP and not is_for_all)
        if pattern == _STEP or not (is_for_all or proposal.rule.subject):
            proposal.manner = "passing"
        yield proposal


def _is_waiver(spans: Spans) -> bool:
    is_for_mileage = spans.has("ONLY ENOUGH") and any(span.topic == "mileage" for span in spans)
    return is_for_mileage or bool(spans.find(*NO_RECEIPT) and not spans.has("PROVISO"))


def _doubts(phrase: Phrase, proposal: Proposal, *, is_step: bool) -> Iterator[str]:
    spans = phrase.spans
    cases = condition_of(spans.tagged("CONDITION").untagged("RELATIVE"))
    if proposal.pattern == _LOOSE or any(not each.otherwise for each in cases):
        yield "it may ask for a receipt in one case only"
    if len(spans) > _LONG or spans.has("OWN_COST"):
        yield "the demand may be about something else in this sentence"
    if proposal.subject_from and phrase.earlier and known(phrase.earlier.spans):
        yield "it may be about the things just named"
    if is_step:
        yield ONLY_A_STEP if spans.find(*_PLAIN_STEPS) else "it tells where or how to send a receipt"


def _demand(phrase: Phrase) -> str:
    spans, words = phrase.spans, phrase.words
    is_refused = spans.has("NOT FORBIDDEN UNPAID held hold")
    if is_refused and spans.inside("PROVISO").has("RECEIPT"):
        return "nothing is paid without a receipt"
    if found := next((name for name, pattern in _DEMANDS.items() if spans.find(pattern)), ""):
        return "" if found == _STEP and is_refused else found
    if is_refused:
        is_lacking = spans.inside("CONDITION").find("NOT !COMMA* RECEIPT") or spans.has("lacking")
        is_lacking = is_lacking or joined(*phrase.above("label question")).find("^no RECEIPT ASKS?$")
        return _LOOSE if is_lacking and spans.has("PAY PAID FORBIDDEN money") else ""
    with_one = words.find(
        "ONLY !COMMA* RECEIPT", "PAID|SUBMIT|COST !TOPIC* with|upon|along_with DET|PLAIN|of* RECEIPT"
    )
    with_one = (
        with_one if words.has("PAY PAID SUBMIT reimbursement") and not known(spans.cut(0, 3)) else NOTHING
    )
    return _finishes_a_demand(phrase) or (_LOOSE if with_one or words.find(*_IN_PASSING) else "")


def _finishes_a_demand(phrase: Phrase) -> str:
    spans, lead = phrase.spans, phrase.lead
    is_asked = phrase.labels.has("RECEIPT") or lead.find("^RECEIPT COLON?$", "MUST DET? RECEIPT ASKS")
    if is_asked and spans.find("^yes|always|afraid|MUST|EVERY PLAIN|MUST|EVERY|ASIDE*$"):
        return "a receipt is required"
    if phrase.has_verb or lead.has("NOT show"):
        return ""
    if spans.has("RECEIPT") and lead.has("MUST SUPPLY") and not lead.has("RECEIPT"):
        return "a list of what a claim needs" if lead.find(*FOR_ALL) else _STEP
    is_heading = lead.find("RECEIPT AUX|EVERY* MUST for?") and not lead.has("SHOW")
    return "a list of what needs a receipt" if is_heading and known(spans) else ""


KIND = RuleKind(
    "receipt",
    "Receipt required above an amount",
    (SUBJECT, figure_field("The amount above which it is required; 0 for always:"), INCLUSIVE, *DATES),
    lambda rule: f"{about(rule)}: a receipt is required{threshold(rule)}",
    patterns=_read,
    turn=1,
)
