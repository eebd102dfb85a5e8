"""The patterns of each kind of rule. A figure that one kind has read is not offered to the next."""

from auditcore.policy.kinds import (
    approval,
    cap,
    deadline,
    details,
    mileage,
    no_receipt,
    per_diem,
    prohibited,
    receipt,
    tip,
    travel_class,
)
from auditcore.wording.proposals import Patterns

PATTERNS: tuple[Patterns, ...] = (
    mileage.read,
    mileage.read_deduction,
    tip.read,
    per_diem.read_travel_day,
    per_diem.read_provided_meal,
    per_diem.read_meal_on_per_diem,
    cap.read_uplift,
    cap.read_rate_elsewhere,
    receipt.read,
    no_receipt.read,
    approval.read,
    cap.read,
    deadline.read,
    details.read_claim_field,
    details.read_receipt_field,
    details.read_refused_document,
    travel_class.read,
    prohibited.read,
)
