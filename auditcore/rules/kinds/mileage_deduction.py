"""`value` miles or km come off each claim's distance. The mileage check takes them off before its rate."""

from auditcore.rules.kind import DATES, RuleKind, figure_field, number
from auditcore.rules.kinds.mileage import UNIT

KIND = RuleKind(
    "mileage_deduction",
    "Distance that is not paid",
    (figure_field("The distance that comes off each claim:"), UNIT, *DATES),
    lambda rule: f"mileage: {number(rule.value)} {'km' if rule.per == 'km' else 'miles'} come off each claim",
    bears_on=lambda rule, expense: True,
)
