"""The CSV files."""

from collections.abc import Iterator, Sequence

from auditcore.audit.audit import Audit
from auditcore.export import wording
from auditcore.files import as_csv
from auditcore.review.log import Step
from auditcore.text.money import plain

AUDIT_HEADER = (
    "receipt_id",
    "employee",
    "amount",
    "category",
    "issue",
    "allowed_amount",
    "recommended_action",
)
_LOG_HEADER = (
    "step", "time", "reviewer", "event", "summary", "receipt_id", "employee", "recommended", "action",
    "allowed_amount", "reason", "undone_by_step", "input_hashes", "attachment_hashes",
)  # fmt: skip


def audit_csv(audit: Audit) -> bytes:
    rows = (
        (
            verdict.claim.receipt_id,
            verdict.claim.employee,
            plain(verdict.amount),
            verdict.claim.category,
            wording.issue(verdict),
            plain(verdict.allowed),
            wording.recommended_action(verdict),
        )
        for verdict in audit.verdicts
        if (verdict.findings or verdict.decision) and wording.has_row(verdict)
    )
    return as_csv(AUDIT_HEADER, rows)


def decision_log_csv(steps: Sequence[Step]) -> bytes:
    undone_by = {step.data["step"]: str(step.number) for step in steps if step.kind == "undo"}
    return as_csv(
        _LOG_HEADER, (row for step in steps for row in _log_rows(step, undone_by.get(step.number, "")))
    )


def _log_rows(step: Step, undone_by: str) -> Iterator[tuple[str, ...]]:
    about = str(step.number), step.at, step.reviewer, step.kind, step.summary
    inputs = " ".join(f"{name}={digest}" for name, digest in sorted(step.inputs.items()))
    if not step.events:
        yield *about, "", "", "", "", "", step.data.get("reason", ""), undone_by, inputs, ""
    for _, receipt_id, employee, data in step.events:
        decided = (data.get(key, "") for key in ("recommended", "action", "allowed"))
        files = " ".join(f"{name}={digest}" for name, digest in data.get("attachments", {}).items())
        yield (
            *about,
            receipt_id,
            employee,
            *decided,
            data.get("reason") or data.get("text", ""),
            undone_by,
            inputs,
            files,
        )
