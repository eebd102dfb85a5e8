"""decision_log.csv: every step of the review, undone ones included."""

from collections.abc import Iterator

from auditcore.files import as_csv
from auditcore.review.log import Step
from auditcore.review.session import Session

_HEADER = (
    "step", "time", "reviewer", "event", "summary", "receipt_id", "employee", "recommended", "action",
    "allowed_amount", "reason", "undone_by_step", "input_hashes", "attachment_hashes",
)  # fmt: skip


def decision_log_csv(session: Session) -> bytes:
    steps = session.log.steps
    undone_by = {step.data["step"]: str(step.number) for step in steps if step.kind == "undo"}
    return as_csv(_HEADER, (row for step in steps for row in _rows(step, undone_by.get(step.number, ""))))


def _rows(step: Step, undone_by: str) -> Iterator[tuple[str, ...]]:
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
