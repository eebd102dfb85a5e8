"""Runs the checks in the contract's order; the only place where amounts are combined."""

from auditcore.audit.audit import Audit
from auditcore.audit.duplicates import claim_id
from auditcore.audit.fingerprint import of_attachments as attachments_fingerprint
from auditcore.audit.fingerprint import of_fields as fields_fingerprint
from auditcore.audit.hints import HABIT, is_just_under, thresholds

__all__ = [
    "HABIT", "Audit", "attachments_fingerprint", "claim_id", "fields_fingerprint", "is_just_under",
    "thresholds",
]  # fmt: skip
