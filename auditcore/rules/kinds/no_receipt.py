"""The receipt is waived for `subject` at any amount. attachments.py checks it."""

from auditcore.rules.kind import DATES, ONE_SUBJECT, RuleKind, about

KIND = RuleKind(
    "no_receipt",
    "No receipt required",
    (ONE_SUBJECT._replace(prompt="What needs no receipt, such as mileage:"), *DATES),
    lambda rule: f"{about(rule)}: no receipt is required",
)
