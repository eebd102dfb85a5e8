"""An audit, as JSON and for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from rich.table import Table
from rich.text import Text

from auditcore.audit import Audit
from auditcore.export import unconverted, wording
from auditcore.model.findings import Finding
from auditcore.model.packet import Charge
from auditcore.model.questions import Question
from auditcore.model.verdicts import Verdict
from auditcore.review.session import Session
from auditcore.text import count, some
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
    currency = wording.verdict_currency(verdict, home)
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


def report(session: Session, warnings: list[str], written: Collection[Path]) -> None:
    audit = session.audit
    flagged = [verdict for verdict in audit.verdicts if verdict.flagged]
    if flagged:
        show(*_table(flagged, audit), Text())
    show(*_totals(audit, flagged), *_left_unchecked(session), *_questions(audit), *map(warning, warnings))
    drafts = Counter(file.parent for file in written if file.suffix == ".eml")
    show(*(text(f"Wrote {file}") for file in written if file.suffix != ".eml"))
    show(*(text(f"Wrote {count(number, 'draft')} in {folder}") for folder, number in drafts.items()))


def _table(flagged: list[Verdict], audit: Audit) -> Iterator[Table | Text]:
    table = plain_table("Receipt", "Employee", "Claimed", "Allowed", "Action", "Issue")
    for verdict in flagged[:_MOST_ROWS]:
        claim = verdict.claim
        name = claim.receipt_id if claim.has_own_id else str(claim.date or "")
        amounts = plain(verdict.amount, audit.currency), plain(verdict.allowed, audit.currency)
        action = text(verdict.action + " ✓" * bool(verdict.decision), style=_COLOURS[verdict.action])
        issues = "; ".join(map(audit.title, verdict.findings)) or wording.issue(verdict)
        table.add_row(*map(cell, (name, claim.employee, *amounts)), action, cell(issues))
    yield table
    if len(flagged) > _MOST_ROWS:
        yield text(f"… and {len(flagged) - _MOST_ROWS:,} more in the audit file")


def _totals(audit: Audit, flagged: list[Verdict]) -> Iterator[Text]:
    totals, money = audit.totals, partial(plain, currency=audit.currency)
    hinted = sum(bool(verdict.hints) for verdict in audit.verdicts)
    yield text(
        f"{count(totals.claims, 'claim')}: {totals.flagged:,} flagged, "
        f"{totals.undecided:,} of them undecided; {hinted:,} with hints"
    )
    claimed, allowed = (wording.money(each, audit.currency) for each in (totals.claimed, totals.allowed))
    yield text("Claimed ", (claimed, "bold"), ", allowed ", (allowed, "bold green"))
    yield text(
        f"Held {money(totals.held)}, reduced {money(totals.reduced)}, rejected {money(totals.rejected)}"
    )
    for code, amount in unconverted(flagged).items():
        yield text(f"Not converted, and in neither total: {plain(amount, code)} {code}")
    if on_card := sum((each.allowed for each in audit.verdicts if each.claim.company_paid), ZERO):
        yield text(f"Of the amount allowed, {money(on_card)} is on company cards and is not paid out")


def _left_unchecked(session: Session) -> Iterator[Text]:
    if unchecked := session.audit.book.unchecked:
        lines = some(list(dict.fromkeys(str(clause.line) for clause in unchecked)), 12)
        where = f"{session.packet.policy_name}: {lines}"
        yield text(f"{count(len(unchecked), 'policy clause')} went unchecked ({where})", style="yellow")
    if charges := session.packet.unclaimed_charges:
        yield text(f"Nobody has claimed {count(len(charges), 'charge')} on the company card")


def _questions(audit: Audit) -> Iterator[Text]:
    questions, currency = audit.questions, audit.currency
    if not questions:
        return
    at_stake = wording.money(sum((each.at_stake for each in questions), ZERO), currency)
    yield Text()
    heading = f"{count(len(questions), 'question is', 'questions are')} open, with {at_stake} at stake"
    yield text(heading, style="bold yellow")
    for question in questions[:_MOST_QUESTIONS]:
        claims = some([audit.name(at) for at in question.claims], 3)
        yield text((question.id, "bold"), f"  {plain(question.at_stake, currency)} at stake on {claims}")
        yield text(f"  {question.text}")
        for each in question.choices:
            change = (
                f"{'+' * (each.change > 0)}{plain(each.change, currency)}" if each.allowed else "no change"
            )
            yield text("    ", (each.id, "bold"), f"  {each.text} ({change})")
        if figure := question.doubt.figure:
            yield text(f"    {'or ' * bool(question.choices)}the {figure} itself")
    if len(questions) > _MOST_QUESTIONS:
        yield text(f"… and {len(questions) - _MOST_QUESTIONS:,} more on the screen and in --json")
    yield text("Answer on the screen, or with: expense-review answer WORKSPACE QUESTION CHOICE")
    yield Text()
