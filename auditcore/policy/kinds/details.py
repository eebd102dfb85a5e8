"""What a claim must state, what a receipt must show, and the documents that are no receipt."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.wording.naming import from_context, known
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, leftovers, reservations
from auditcore.wording.spans import NOTHING, joined

_NOT_ENOUGH = (
    "PERMITTED RECEIPT sufficient enough substitute suffice valid adequate count counts replace proof"
)


def read_claim_field(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    lead = phrase.lead if not phrase.has_verb else NOTHING
    details = [
        span
        for span in spans.tagged("DETAIL")
        if not spans.before(span).find("for|the|each|all$") or span.value == "purpose"
    ]
    is_demanded = (
        spans.has("MUST")
        or spans.find("^PLAIN|CONDITION|COMMA* STATE")
        or (lead.has("MUST") and lead.has("COST"))
    )
    if (
        not details
        or not is_demanded
        or spans.has("NOT MONEY APPROVAL")
        or spans.find("DETAIL AUX|MUST !be|required")
    ):
        return
    things = [each for each in known(joined(spans, phrase.labels)) if not each.is_travel]
    outer = None if spans.has("EVERY") else from_context(phrase)
    names = things[0].names if things else outer.names if outer and not outer.is_travel else (None,)
    understood = "DETAIL STATE SUPPLY RECEIPT ITEMISED FIELD TOPIC COMPANY short brief number project"
    doubts = reservations(phrase) + leftovers(spans, understood)
    for detail in details:
        is_stated = (
            spans.has("STATE")
            or lead.has("STATE")
            or spans.find("COST|TOPIC MUST")
            or spans.find("DETAIL AUX MUST")
        )
        for name in names if is_stated else ():
            rule = Rule(
                "claim_field",
                subject=name or ("meal" if detail.value == "attendees" else None),
                field=detail.value,
            )
            yield Proposal(rule, "a claim must state a detail", joined([detail]), list(doubts))


def read_receipt_field(phrase: Phrase) -> Iterator[Proposal]:
    demand = "RECEIPT|it|they MUST? AUX|PLAIN* SHOW"
    is_about = phrase.spans.has("RECEIPT") or (
        phrase.earlier is not None and phrase.earlier.spans.has("RECEIPT")
    )
    shows = phrase.words.find(demand) if is_about else NOTHING
    if shows and (shows.has("MUST") or phrase.spans.has("MUST SUPPLY")):
        fields = phrase.words.after(shows[-1]).tagged("FIELD")
    elif phrase.lead.has("RECEIPT") and phrase.lead.find(demand) and not phrase.has_verb:
        fields = phrase.spans.tagged("FIELD")
    else:
        return
    things = known(phrase.spans.before(shows[0])) if shows and shows[0] in phrase.spans else []
    doubts = reservations(phrase) + (
        ["it is for some receipts only"] if phrase.spans.has("CONDITION MONEY NOT") else []
    )
    for field in {span.value: span for span in fields}.values():
        rule = Rule("receipt_field", subject=things[0].name if things else None, field=field.value)
        yield Proposal(rule, "a receipt must show a detail", joined([field]), list(doubts))


def read_refused_document(phrase: Phrase) -> Iterator[Proposal]:
    for spans in (phrase.spans, *(span.inner or NOTHING for span in phrase.spans.tagged("BRACKETS"))):
        is_refused = (spans.has("NOT") and spans.has(f"{_NOT_ENOUGH} accept")) or spans.has(
            "insufficient unacceptable"
        )
        if not is_refused or spans.has("CONDITION required"):
            continue
        for document in spans.tagged("DOCUMENT"):
            rule = Rule("refused_document", field=document.value)
            doubts = reservations(phrase) + (
                ["it has an exception"] if spans.has("PROVISO EXCEPTION") else []
            )
            yield Proposal(rule, "a document is no receipt", joined([document], spans.tagged("NOT")), doubts)
