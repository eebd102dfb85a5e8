"""An audit, as JSON and for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rich.text import Text

from auditcore.export import wording
from auditcore.export.missing_docs import unconverted
from auditcore.model.findings import Finding
from auditcore.model.verdicts import Verdict
from auditcore.review.session import Session
from auditcore.text import count
from auditcore.text.money import ZERO, plain
from tui.look import text
from tui.printing.console import Json, cell, iso, plain_table, show, warning
from tui.printing.policy import unchecked_clause

_MOST_ROWS = 30
_COLOURS = {"approve": "green", "reduce": "yellow", "hold": "magenta", "reject": "red"}


def as_json(session: Session, warnings: list[str]) -> Json:
    totals = session.audit.totals
    return {
        "currency": session.audit.currency,
        "total_claimed": plain(totals.claimed),
        "total_allowed": plain(totals.allowed),
        "total_held": plain(totals.held),
        "warnings": warnings,
        "unchecked": [unchecked_clause(clause) for clause in session.audit.book.unchecked],
        "columns": [column._asdict() for column in session.packet.table.columns],
        "skipped_rows": [row._asdict() for row in session.packet.table.skipped],
        "claims": [_claim(verdict) for verdict in session.audit.verdicts],
    }


def _claim(verdict: Verdict) -> Json:
    return {
        "receipt_id": verdict.claim.receipt_id,
        "employee": verdict.claim.employee or None,
        "date": iso(verdict.claim.date),
        "amount": plain(verdict.amount),
        "allowed_amount": plain(verdict.allowed),
        "action": verdict.action,
        "decided": verdict.decision is not None,
        "findings": [_finding(finding) for finding in verdict.findings],
        "hints": [_finding(hint) for hint in verdict.hints],
    }


def _finding(finding: Finding) -> Json:
    return {"code": finding.code, "message": finding.issue, "policy_line": finding.policy_line}


def report(session: Session, warnings: list[str], written: Iterable[Path]) -> None:
    totals, currency = session.audit.totals, session.audit.currency
    flagged = [verdict for verdict in session.audit.verdicts if verdict.flagged]
    table = plain_table("Receipt", "Employee", "Claimed", "Allowed", "Action", "Issue")
    for verdict in flagged[:_MOST_ROWS]:
        action = text(verdict.action + " ✓" * bool(verdict.decision), style=_COLOURS[verdict.action])
        issues = "; ".join(finding.message.partition(":")[0] for finding in verdict.findings)
        cells = (
            verdict.claim.receipt_id,
            verdict.claim.employee,
            plain(verdict.amount),
            plain(verdict.allowed),
        )
        table.add_row(*map(cell, cells), action, cell(issues or wording.issue(verdict)))
    more = [text(f"… and {len(flagged) - _MOST_ROWS:,} more in the audit file")] * (len(flagged) > _MOST_ROWS)
    if flagged:
        show(table, *more, Text())
    hinted = sum(bool(verdict.hints) for verdict in session.audit.verdicts)
    show(
        text(
            f"{count(totals.claims, 'claim')}: {totals.flagged:,} flagged, "
            f"{totals.undecided:,} of them undecided; {hinted:,} with hints"
        ),
        text(
            "Claimed ",
            (wording.money(totals.claimed, currency), "bold"),
            ", allowed ",
            (wording.money(totals.allowed, currency), "bold green"),
        ),
        text(
            f"Held {plain(totals.held)}, reduced {plain(totals.reduced)}, rejected {plain(totals.rejected)}"
        ),
        *(
            text(f"Not converted, and in neither total: {plain(amount)} {code}")
            for code, amount in unconverted(flagged).items()
        ),
    )
    if on_card := sum((each.allowed for each in session.audit.verdicts if each.claim.company_paid), ZERO):
        show(text(f"Of the amount allowed, {plain(on_card)} is on company cards and is not paid out"))
    if unchecked := session.audit.book.unchecked:
        lines = ", ".join(dict.fromkeys(str(clause.line) for clause in unchecked[:12])) + ", …" * (
            len(unchecked) > 12
        )
        show(
            text(
                f"{count(len(unchecked), 'policy clause')} went unchecked (policy.md: {lines})",
                style="yellow",
            )
        )
    show(*map(warning, warnings))
    drafts = Counter(file.parent for file in written if file.suffix == ".eml")
    show(*(text(f"Wrote {file}") for file in written if file.suffix != ".eml"))
    show(*(text(f"Wrote {count(number, 'draft')} in {folder}") for folder, number in drafts.items()))
