"""The CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from auditcore.audit.audit import Audit
from auditcore.export import wording
from auditcore.review.log import Step
from auditcore.review.payments import paid_closing, payments
from auditcore.text import one_line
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
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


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
    return _as_csv(AUDIT_HEADER, rows)


def payments_csv(audit: Audit, steps: Sequence[Step]) -> bytes:
    due = payments(audit, steps)
    names = [
        name
        for name in ("email", "cost_centre", "account")
        if name in audit.book.roles or any(getattr(each, name) for each in due)
    ]
    workings = ["allowed", "already_paid"] if paid_closing(steps) else []
    header = "employee", *names, "amount", "currency", "claims", *workings
    cells = ((getattr(each, name) for name in header) for each in due)
    return _as_csv(
        header, ([plain(cell) if isinstance(cell, Decimal) else str(cell) for cell in row] for row in cells)
    )


def decision_log_csv(steps: Sequence[Step]) -> bytes:
    undone_by = {step.data["step"]: str(step.number) for step in steps if step.kind == "undo"}
    return _as_csv(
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


def _as_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_inert(one_line(cell)) for cell in row] for row in rows)
    return text.getvalue().encode()


def _inert(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
