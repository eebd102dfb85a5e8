"""The files under out/. A further export is a module that makes its content, and a row of `EXTRAS`."""

import contextlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from auditcore.audit import Audit
from auditcore.errors import Refused
from auditcore.export import charges, log, notices, wording, workbook
from auditcore.export.audit_file import audit_csv
from auditcore.export.missing_docs import missing_docs_md, total_allowed, unconverted
from auditcore.files import write_together
from auditcore.model.history import Line
from auditcore.review.drafts import note_draft, payments_csv
from auditcore.review.payments import must_be_decided
from auditcore.review.session import Session
from auditcore.text import fold

__all__ = [
    "AUDIT_FILE", "EXTRAS", "MISSING_DOCS_FILE", "NEED_DECISIONS", "export", "outdated_warning", "two_files",
    "unconverted", "wording", "write_evidence", "write_evidence_to",
]  # fmt: skip

AUDIT_FILE, MISSING_DOCS_FILE = "reimbursement_audit.csv", "missing_docs.md"


class Extra(NamedTuple):
    file: str  # below out/; a folder ends in "/"
    about: str
    content: Callable[[Session], bytes | Mapping[str, bytes]]  # of the file, or of the folder's files
    needs_decisions: bool = False
    before_writing: Callable[[Session], None] | None = None
    tidy: Callable[[Path, Collection[str]], None] | None = None  # the folder, given its current files


EXTRAS = {
    "payments": Extra("payments.csv", "what to pay whom", payments_csv, True, before_writing=note_draft),
    "notices": Extra("notices/", "draft e-mails", notices.notices, True, tidy=notices.remove_outdated),
    "workbook": Extra("review.xlsx", "the whole review", workbook.review_xlsx),
    "log": Extra("decision_log.csv", "who decided what", log.decision_log_csv),
    "charges": Extra("unclaimed_charges.csv", "not claimed", charges.charges_csv),
}
NEED_DECISIONS = frozenset(name for name, extra in EXTRAS.items() if extra.needs_decisions)


def two_files(audit: Audit) -> dict[str, bytes]:
    return {AUDIT_FILE: audit_csv(audit), MISSING_DOCS_FILE: missing_docs_md(audit)}


def export(session: Session, also: Collection[str] = (), accept_recommendations: bool = False) -> list[Path]:
    """Write the two files and the extras named, all or none. Returns their paths."""
    if unknown := sorted(set(also) - EXTRAS.keys()):
        raise Refused(f'There is no export called "{unknown[0]}". Choose from {", ".join(EXTRAS)}.')
    is_draft = NEED_DECISIONS.isdisjoint(also)
    must_be_decided(session, accept_recommendations or is_draft, "payments and notices need")
    out = _writable(session.workspace, session.workspace / "out")
    files = {out / name: data for name, data in two_files(session.audit).items()}
    extras = [extra for name, extra in EXTRAS.items() if name in also]
    for extra in extras:
        place, content = _writable(session.workspace, out / extra.file), extra.content(session)
        files |= {place: content} if isinstance(content, bytes) else {place / n: content[n] for n in content}
    for extra in extras:
        if extra.before_writing:
            extra.before_writing(session)
    write_together(files)
    for extra in extras:
        if extra.tidy:
            extra.tidy(out / extra.file, {file.name for file in files})
    return list(files)


def write_evidence(session: Session, title: str, lines: Sequence[Line]) -> Path:
    """The evidence file of these paid claims, under out/evidence/ and named after its title."""
    name = "-".join(fold(title).split())[:60] or "claims"
    file = session.workspace / "out" / "evidence" / f"evidence-{name}.html"
    return write_evidence_to(_writable(session.workspace, file), title, lines)


def write_evidence_to(file: Path, title: str, lines: Sequence[Line]) -> Path:
    from auditcore.export.evidence import evidence_html

    if not lines:
        raise Refused("No paid claim matches, so there is no evidence to write.")
    for folder in {line.run.folder for line in lines}:
        _writable(Path(folder), file)
    write_together({file: evidence_html(title, lines)})
    return file


def outdated_warning(session: Session) -> str:
    """Whether the files that people pay from still say what is allowed."""
    out, payments, stale = session.workspace / "out", EXTRAS["payments"].file, []
    with contextlib.suppress(OSError):
        if (out / payments).read_bytes() != payments_csv(session):
            stale.append(payments)
    with contextlib.suppress(OSError):
        if total_allowed(session.audit).encode() not in (out / MISSING_DOCS_FILE).read_bytes():
            stale += [AUDIT_FILE, MISSING_DOCS_FILE]
    if not stale:
        return ""
    return f"The amounts have changed since the export of {', '.join(stale)}. Do not pay from that export."


def _writable(workspace: Path, place: Path) -> Path:
    if place.resolve().is_relative_to((workspace / "in").resolve()):
        raise Refused(f"{place} leads into in/, which is never written. Make it a folder of its own.")
    return place
