"""`field` is a kind of document that does not count as a receipt. attachments.py checks it."""

from typing import get_args

from auditcore.model.receipts import Document
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, about, option_field

KIND = RuleKind(
    "refused_document",
    "A document that is no receipt",
    (SUBJECT, option_field("field", "Which", *get_args(Document)[1:]), *DATES),
    lambda rule: f"{about(rule)}: a {rule.field} is not a receipt",
)
