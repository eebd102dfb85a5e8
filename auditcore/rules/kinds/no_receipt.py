"""The receipt is waived for `subject` at any amount. attachments.py checks it."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, ONE_SUBJECT, RuleKind, about
from auditcore.wording import (
    NO_RECEIPT,
    UNDERSTOOD,
    Phrase,
    Proposal,
    Spans,
    from_context,
    joined,
    known,
    leftovers,
    reservations,
)

_SELDOM_RECEIPTED = "mileage, toll, parking, tip, public transport"
_SUFFICES = (
    "ENOUGH|WAIVED",
    "MUST|has|have|is|are none",
    "none AUX|MUST",
    "AUX NOT$",
    "neither|nor AUX",
    "^NOT MUST for",
    "NOT AUX|PLAIN* MUST|ask|ask_for for? RECEIPT|for",
    "NOT RECEIPT|paperwork",
    "ONLY|just MUST",
    "MUST ONLY|just",
    "instead|without$",
    "AUX DET ONLY|sole? exception|exceptions",
    "can|may !NOT|COMMA* without RECEIPT?$",
)
_NO_WAIVER = (
    "too|also|as_well|even_for|no_exception|APPROVAL|DAYS|UNPAID|FORBIDDEN",
    "NOT AUX|PLAIN* PAY|PAID|PERMITTED|ENOUGH|WAIVED",
    "MUST|SUPPLY !COMMA* PROOF",
    "PROOF AUX* MUST",
    "^PLAIN|YOU|AUX* MUST|SUPPLY|KEEP DET|PLAIN* RECEIPT",
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    added = _added(phrase)
    waiver = added or spans.find(*NO_RECEIPT, *["^no$"] * phrase.labels.has("RECEIPT"))
    has_figure = spans.has("MONEY") and not added
    if not waiver:
        yield from list(_set_apart(phrase)) or _guess(phrase)
        return
    if (spans.has("PROVISO") and not added) or (
        has_figure and not spans.find("or|and for", "for TOPIC+ COMMA? AND")
    ):
        yield from _set_apart(phrase)
        return
    # "No receipt is needed under $25, or for mileage": the figure is for its own subject alone.
    bounded = spans.find("for !for|RECEIPT|MUST* MONEY OR_LESS?", "!for|AND|RECEIPT|MUST* UNDER|UP_TO MONEY")
    spans = spans.without(bounded * has_figure)
    doubts = reservations(phrase)
    doubts += leftovers(added or spans, f"{UNDERSTOOD} TOPIC", joined(*(each.spans for each in known(spans))))
    doubts += ["it waives the receipt in one case only"] if spans.has("CONDITION") else []
    for name in _named(phrase, spans) or ([] if has_figure else _implied(phrase)):
        yield Proposal(
            Rule("no_receipt", subject=name), "no receipt is needed for a thing", waiver, [*doubts]
        )


def _added(phrase: Phrase) -> Spans:
    """A waiver in an aside, or after a per diem's figure: "$70 a day, without receipts"."""
    in_aside = phrase.spans.inside("BRACKETS REMARK").find(*NO_RECEIPT)
    if in_aside or phrase.spans.has("UNDER OVER not") or not phrase.paragraph.has("PER_DIEM"):
        return in_aside
    return phrase.words.find("without RECEIPT$", "COMMA no RECEIPT AUX? MUST$").untagged("COMMA")


def _named(phrase: Phrase, spans: Spans) -> list[str]:
    names = [name for each in known(spans) if not each.is_travel for name in each.names]
    return names + ["per diem"] * bool(phrase.words.find("PER_DIEM", "for the allowance"))


def _implied(phrase: Phrase) -> list[str]:
    said = joined(phrase.spans, phrase.earlier.spans if phrase.earlier else ())
    if any(span.value in ("mile", "km") for span in said):
        return ["mileage"]
    outer = from_context(phrase)
    return ["per diem"] if phrase.paragraph.has("PER_DIEM") else [*outer.names] if outer else []


def _set_apart(phrase: Phrase) -> Iterator[Proposal]:
    """No shop gives a receipt for mileage or a per diem, so talk of receipts names them to let them off."""
    spans, words = phrase.spans, phrase.words
    names = ["mileage"] * any(span.topic == "mileage" for span in spans)
    names += ["per diem"] * spans.has("PER_DIEM")
    is_rate = spans.has("MONEY PERCENT") and not spans.find("UNDER|UP_TO MONEY", "MONEY OR_LESS")
    if is_rate or not names or words.find(*_NO_WAIVER) or not _is_about_receipts(phrase):
        return
    enough = words.find(*_SUFFICES)
    if enough or words.has("RECEIPT") or not words.has("PAY PAID"):
        doubts = reservations(phrase) + ["no known wording waives the receipt"] * (not enough)
        for name in names:
            rule, evidence = Rule("no_receipt", subject=name), enough or spans.tagged("TOPIC PER_DIEM")
            yield Proposal(rule, "a thing is set apart from the demand for receipts", evidence, [*doubts])


def _is_about_receipts(phrase: Phrase) -> bool:
    earlier = phrase.earlier
    near = (phrase, earlier, earlier and earlier.earlier)
    return phrase.labels.has("RECEIPT") or any(each and each.words.has("RECEIPT paperwork") for each in near)


def _guess(phrase: Phrase) -> Iterator[Proposal]:
    """A missed waiver would hold every such claim, so any denial beside a receipt is worth one question."""
    words = phrase.words
    is_denied = words.has("RECEIPT") and words.has("NOT WAIVED excepted excluded exception")
    if not is_denied or words.has("MONEY UNPAID") or phrase.spans.has("PROVISO"):
        return
    names = [name for each in known(words) if each.is_a(_SELDOM_RECEIPTED) for name in each.names]
    for name in [] if phrase.spans.has("EXCEPTION") else names + ["per diem"] * words.has("PER_DIEM"):
        doubts = ["no known wording waives the receipt"]
        yield Proposal(
            Rule("no_receipt", subject=name), "a denial beside a receipt", words.tagged("RECEIPT NOT"), doubts
        )


KIND = RuleKind(
    "no_receipt",
    "No receipt required",
    (ONE_SUBJECT._replace(prompt="What needs no receipt, such as mileage:"), *DATES),
    lambda rule: f"{about(rule)}: no receipt is required",
    patterns=_read,
)
