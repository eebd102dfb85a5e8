"""The receipt must show `field`. attachments.py checks it."""

from auditcore.rules.kind import DATES, SUBJECT, RuleKind, about, option_field, threshold

KIND = RuleKind(
    "receipt_field",
    "Something the receipt must show",
    (SUBJECT, option_field("field", "Which", "merchant", "date", "total", "items"), *DATES),
    lambda rule: f"{about(rule)}: the receipt must show the {rule.field}{threshold(rule)}",
)
