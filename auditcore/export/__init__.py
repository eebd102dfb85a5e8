"""The files under out/."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from auditcore.audit.audit import Audit
from auditcore.errors import Refused
from auditcore.export import notices
from auditcore.export.missing_docs import missing_docs_md
from auditcore.export.tables import audit_csv, decision_log_csv
from auditcore.export.workbook import review_xlsx
from auditcore.files import write_together
from auditcore.review.drafts import note_draft, payments_csv
from auditcore.review.payments import must_be_decided
from auditcore.review.session import Session
from auditcore.review.warnings import changed_since_closing
from auditcore.text.money import plain

AUDIT_FILE, MISSING_DOCS_FILE = "reimbursement_audit.csv", "missing_docs.md"
EXTRAS = {
    "payments": "payments.csv",
    "notices": "notices/",
    "workbook": "review.xlsx",
    "log": "decision_log.csv",
}
NEED_DECISIONS = frozenset({"payments", "notices"})


def two_files(audit: Audit) -> dict[str, bytes]:
    return {AUDIT_FILE: audit_csv(audit), MISSING_DOCS_FILE: missing_docs_md(audit)}


def export(session: Session, also: Collection[str] = (), accept_recommendations: bool = False) -> list[Path]:
    """Write the two files and the extras named, all or none. Returns their paths."""
    if unknown := sorted(set(also) - EXTRAS.keys()):
        raise Refused(f'There is no export called "{unknown[0]}". Choose from {", ".join(EXTRAS)}.')
    final = not NEED_DECISIONS.isdisjoint(also)
    must_be_decided(session, accept_recommendations or not final, "payments and notices need")
    if "notices" in also and changed_since_closing(session):
        raise Refused(
            "The packet has changed since it was closed. Put new claims in a new workspace, without this "
            "review/ folder. Reopen it only to correct the same claims."
        )
    audit, out = session.audit, session.workspace / "out"
    inputs = (session.workspace / "in").resolve()
    if any(folder.resolve().is_relative_to(inputs) for folder in (out, out / "notices")):
        raise Refused(f"{out} leads into in/, which is never written. Make it a folder of its own.")
    files = two_files(audit)
    drafts = notices.notices(audit) if "notices" in also else {}
    if "payments" in also:
        files[EXTRAS["payments"]] = payments_csv(session)
    if "workbook" in also:
        files[EXTRAS["workbook"]] = review_xlsx(audit, session.state)
    if "log" in also:
        files[EXTRAS["log"]] = decision_log_csv(session.log.steps)
    files |= {EXTRAS["notices"] + name: draft for name, draft in drafts.items()}
    if "payments" in also:
        note_draft(session)
    write_together({out / name: data for name, data in files.items()})
    if "notices" in also:
        notices.remove_outdated(out / "notices", drafts)
    return [out / name for name in files]


def outdated_warning(session: Session) -> str:
    """Whether the files that people pay from still say what is allowed."""
    out, audit, stale = session.workspace / "out", session.audit, []
    with contextlib.suppress(OSError):
        if (out / EXTRAS["payments"]).read_bytes() != payments_csv(session):
            stale.append(EXTRAS["payments"])
    with contextlib.suppress(OSError):
        if f"caps: {plain(audit.totals.allowed)}".encode() not in (out / MISSING_DOCS_FILE).read_bytes():
            stale += [AUDIT_FILE, MISSING_DOCS_FILE]
    if not stale:
        return ""
    return f"The amounts have changed since the export of {', '.join(stale)}. Export again before you pay."
