"""`field` is a kind of document that does not count as a receipt. attachments.py checks it."""

from collections.abc import Iterator
from typing import get_args

from auditcore.model.receipts import DocumentKind
from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, about, option_field
from auditcore.wording import NOTHING, Phrase, Proposal, joined, reservations

_NOT_ENOUGH = (
    "PERMITTED RECEIPT sufficient enough substitute suffice valid adequate count counts replace proof"
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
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


KIND = RuleKind(
    "refused_document",
    "A document that is no receipt",
    (SUBJECT, option_field("field", "Which", *get_args(DocumentKind)[1:]), *DATES),
    lambda rule: f"{about(rule)}: a {rule.field} is not a receipt",
    patterns=_read,
)
