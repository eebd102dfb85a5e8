"""reimbursement_audit.csv: a row for each claim that has a finding or was not approved in full."""

from auditcore.audit import Audit
from auditcore.export import wording
from auditcore.files import as_csv
from auditcore.model.verdicts import Verdict
from auditcore.text.money import plain

_HEADER = ("receipt_id", "employee", "amount", "category", "issue", "allowed_amount", "recommended_action")


def audit_csv(audit: Audit) -> bytes:
    flagged = (each for each in audit.verdicts if (each.findings or each.decision) and wording.has_row(each))
    return as_csv(_HEADER, (_row(verdict, audit.currency) for verdict in flagged))


def _row(verdict: Verdict, home: str | None) -> tuple[str, ...]:
    claim, currency = verdict.claim, wording.verdict_currency(verdict, home)
    return (
        claim.receipt_id,
        claim.employee,
        plain(verdict.amount, currency),
        claim.category,
        wording.issue(verdict),
        plain(verdict.allowed, currency),
        wording.recommended_action(verdict, home),
    )
