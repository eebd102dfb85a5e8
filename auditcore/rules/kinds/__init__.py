"""One file for each kind of rule, with its patterns, fields, plain words and check."""

from auditcore.rules.kind import RuleKind
from auditcore.rules.kinds import (
    approval,
    cap,
    claim_field,
    deadline,
    meal_on_per_diem,
    mileage,
    mileage_deduction,
    no_receipt,
    prohibited,
    provided_meal,
    rate_elsewhere,
    receipt,
    receipt_field,
    refused_document,
    tip,
    travel_class,
    travel_day,
    uplift,
)

# In the order of their checks: exclusions, tip, mileage, caps, and then what holds a claim.
_MODULES = (
    receipt, no_receipt, receipt_field, refused_document, prohibited, meal_on_per_diem, travel_class, tip,
    rate_elsewhere, mileage_deduction, mileage, travel_day, provided_meal, uplift, cap, approval, deadline,
    claim_field,
)  # fmt: skip
KINDS: dict[str, RuleKind] = {module.KIND.name: module.KIND for module in _MODULES}
