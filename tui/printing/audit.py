"""An audit, as JSON and for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rich.text import Text

from auditcore.audit.audit import Audit
from auditcore.export import unconverted, wording
from auditcore.model.findings import Finding
from auditcore.model.packet import Charge
from auditcore.model.questions import Question
from auditcore.model.verdicts import Verdict
from auditcore.review.session import Session
from auditcore.text import count
from auditcore.text.money import ZERO, plain
from tui.look import text
from tui.printing.console import Json, cell, iso, plain_table, show, warning
from tui.printing.policy import unchecked_clause

_MOST_ROWS = 30
_MOST_QUESTIONS = 10
_COLOURS = {"approve": "green", "reduce": "yellow", "hold": "magenta", "reject": "red"}


def as_json(session: Session, warnings: list[str]) -> Json:
    audit, totals = session.audit, session.audit.totals
    return {
        "currency": session.audit.currency,
        "total_claimed": plain(totals.claimed, audit.currency),
        "total_allowed": plain(totals.allowed, audit.currency),
        "total_held": plain(totals.held, audit.currency),
        "warnings": warnings,
        "unchecked": [unchecked_clause(clause) for clause in session.audit.book.unchecked],
        "columns": [column._asdict() for column in session.packet.table.columns],
        "skipped_rows": [row._asdict() for row in session.packet.table.skipped],
        "claims": [
            _claim(each, audit.questions_on(at), audit.currency) for at, each in enumerate(audit.verdicts)
        ],
        "questions": [_question(each, audit) for each in audit.questions],
        "answered": [_question(each, audit) for each in audit.answered],
        "unclaimed_charges": [_charge(each) for each in session.packet.unclaimed_charges],
        "inventory": [
            {"file": each.name, "role": each.role, "why": each.why} for each in session.packet.inventory
        ],
    }


def _question(question: Question, audit: Audit) -> Json:
    currency = audit.currency
    return {
        "id": question.id,
        "about": question.about,
        "text": question.text,
        "at_stake": plain(question.at_stake, currency),
        "choices": [
            {"id": each.id, "text": each.text, "change": plain(each.change, currency)}
            for each in question.choices
        ],
        "figure": question.doubt.figure,
        "policy_line": (question.doubt.rule and question.doubt.rule.line) or None,
        "claims": question.claims,
        "answer": question.answer and question.answer.value,
    }


def _charge(charge: Charge) -> Json:
    return {
        "cardholder": charge.cardholder or None,
        "date": iso(charge.date),
        "merchant": charge.merchant,
        "amount": plain(charge.amount, charge.currency),
    }


def _claim(verdict: Verdict, questions: Iterable[Question], home: str | None) -> Json:
    currency = wording.currency_of(verdict, home)
    return {
        "receipt_id": verdict.claim.receipt_id,
        "employee": verdict.claim.employee or None,
        "date": iso(verdict.claim.date),
        "amount": plain(verdict.amount, currency),
        "allowed_amount": plain(verdict.allowed, currency),
        "action": verdict.action,
        "decided": verdict.decision is not None,
        "findings": [_finding(finding) for finding in verdict.findings],
        "hints": [_finding(hint) for hint in verdict.hints],
        "files": list(dict.fromkeys(file.name.partition("#p")[0] for file in verdict.attachments)),
        "questions": [each.id for each in questions],
    }


def _finding(finding: Finding) -> Json:
    return {"code": finding.code, "message": finding.issue, "policy_line": finding.policy_line}


def report(session: Session, warnings: list[str], written: Iterable[Path]) -> None:
    totals, currency = session.audit.totals, session.audit.currency
    flagged = [verdict for verdict in session.audit.verdicts if verdict.flagged]
    table = plain_table("Receipt", "Employee", "Claimed", "Allowed", "Action", "Issue")
    for verdict in flagged[:_MOST_ROWS]:
        action = text(verdict.action + " ✓" * bool(verdict.decision), style=_COLOURS[verdict.action])
        issues = "; ".join(session.audit.title(finding) for finding in verdict.findings)
        cells = (
            verdict.claim.receipt_id,
            verdict.claim.employee,
            plain(verdict.amount, wording.currency_of(verdict, currency)),
            plain(verdict.allowed, currency),
        )
        table.add_row(*map(cell, cells), action, cell(issues or wording.issue(verdict)))
    more = [text(f"… and {len(flagged) - _MOST_ROWS:,} more in the audit file")] * (len(flagged) > _MOST_ROWS)
    if flagged:
        show(table, *more, Text())
    held, reduced, rejected = (
        plain(each, currency) for each in (totals.held, totals.reduced, totals.rejected)
    )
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
        text(f"Held {held}, reduced {reduced}, rejected {rejected}"),
        *(
            text(f"Not converted, and in neither total: {wording.money(amount, code)}")
            for code, amount in unconverted(flagged).items()
        ),
    )
    if on_card := sum((each.allowed for each in session.audit.verdicts if each.claim.company_paid), ZERO):
        figure = plain(on_card, currency)
        show(text(f"Of the amount allowed, {figure} is on company cards and is not paid out"))
    if unchecked := session.audit.book.unchecked:
        lines = ", ".join(dict.fromkeys(str(clause.line) for clause in unchecked[:12])) + ", …" * (
            len(unchecked) > 12
        )
        where = f"{session.packet.policy_name}: {lines}"
        show(
            text(
                f"{count(len(unchecked), 'policy clause')} went unchecked ({where})",
                style="yellow",
            )
        )
    if charges := session.packet.unclaimed_charges:
        show(text(f"Nobody has claimed {count(len(charges), 'charge')} on the company card"))
    questions(session.audit)
    show(*map(warning, warnings))
    drafts = Counter(file.parent for file in written if file.suffix == ".eml")
    show(*(text(f"Wrote {file}") for file in written if file.suffix != ".eml"))
    show(*(text(f"Wrote {count(number, 'draft')} in {folder}") for folder, number in drafts.items()))


def questions(audit: Audit) -> None:
    if not audit.questions:
        return
    at_stake = wording.money(sum((each.at_stake for each in audit.questions), ZERO), audit.currency)
    heading = f"{count(len(audit.questions), 'question is', 'questions are')} open, with {at_stake} at stake"
    show(Text(), text(heading, style="bold yellow"))
    for question in audit.questions[:_MOST_QUESTIONS]:
        stake = f"{count(len(question.claims), 'claim')}, {plain(question.at_stake, audit.currency)} at stake"
        show(text((question.id, "bold"), f"  {question.text} ({stake})"))
        for each in question.choices:
            change = f"{'+' * (each.change > 0)}{plain(each.change, audit.currency)}"
            show(
                text("    ", (each.id, "bold"), f"  {each.text} ({change if each.allowed else 'no change'})")
            )
        if figure := question.doubt.figure:
            show(text("    ", (figure.upper(), "bold"), f"  Give the {figure} itself"))
    if (more := len(audit.questions) - _MOST_QUESTIONS) > 0:
        show(text(f"… and {more:,} more on the screen and in --json"))
    show(text("Answer on the screen, or with: expense-review answer WORKSPACE QUESTION CHOICE"), Text())
