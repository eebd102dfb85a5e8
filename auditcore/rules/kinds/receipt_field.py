"""The receipt must show `field`. attachments.py checks it."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, about, option_field, threshold
from auditcore.wording import NOTHING, Phrase, Proposal, joined, known, reservations


def _read(phrase: Phrase) -> Iterator[Proposal]:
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
    expenses = known(phrase.spans.before(shows[0])) if shows and shows[0] in phrase.spans else []
    doubts = reservations(phrase) + (
        ["it is for some receipts only"] if phrase.spans.has("CONDITION MONEY NOT") else []
    )
    for field in {span.value: span for span in fields}.values():
        rule = Rule("receipt_field", subject=expenses[0].name if expenses else None, field=field.value)
        yield Proposal(rule, "a receipt must show a detail", joined([field]), list(doubts))


KIND = RuleKind(
    "receipt_field",
    "Something the receipt must show",
    (SUBJECT, option_field("field", "Which", "merchant", "date", "total", "items"), *DATES),
    lambda rule: f"{about(rule)}: the receipt must show the {rule.field}{threshold(rule)}",
    patterns=_read,
)
