"""A receipt is required above `value`; 0 is always. attachments.py checks the rules on receipts together."""

from auditcore.rules.kind import DATES, INCLUSIVE, SUBJECT, RuleKind, about, figure_field, threshold

KIND = RuleKind(
    "receipt",
    "Receipt required above an amount",
    (SUBJECT, figure_field("The amount above which it is required; 0 for always:"), INCLUSIVE, *DATES),
    lambda rule: f"{about(rule)}: a receipt is required{threshold(rule)}",
)
