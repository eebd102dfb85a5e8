"""Runs and the history, for people and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rich.text import Text

from auditcore.export.wording import DECIDED, money
from auditcore.ledger import History
from auditcore.model.history import Line, Run
from auditcore.review.payments import Payment
from auditcore.text import count
from auditcore.text.money import plain
from tui.look import text
from tui.printing.console import Json, iso, warning

_MOST = 200  # lines that are printed for people


def payment_json(payment: Payment) -> Json:
    payees = [
        {
            **{key: getattr(each, key) or None for key in ("employee_id", "email")},
            "employee": each.employee,
            **{key: plain(getattr(each, key), payment.currency) for key in ("amount", "due", "owed")},
        }
        for each in payment.payees
    ]
    return {
        "run": payment.run and payment.run.number,
        "currency": payment.currency,
        "total": plain(payment.total, payment.currency),
        "payees": payees,
        "folder": payment.folder and str(payment.folder),
        "warnings": payment.warnings,
    }


def payment_rows(payment: Payment) -> Iterator[Text]:
    yield from map(warning, payment.warnings)
    if not payment.payees:
        yield text("Nothing is due, so no run was recorded.")
        return
    head = f"Run {payment.run.number} pays" if payment.run else "A run would pay"
    yield text(f"{head} {money(payment.total, payment.currency)}", style="bold")
    for each in payment.payees:
        owed = f", and owes {plain(each.owed, payment.currency)}" * (each.owed > 0)
        name = each.employee or "no name"
        yield text(
            f"{plain(each.amount, payment.currency):>12}  {name} ({count(each.claims, 'claim')}{owed})"
        )
    if payment.folder:
        yield text(f"Its files are in {payment.folder}")


def void_json(run: Run) -> Json:
    return payment_json(Payment(None, run.currency, Decimal(), [], [], [])) | {"voided": _run_json(run)}


def void_rows(run: Run) -> Iterator[Text]:
    yield text(f"Voided run {run.number} ({money(run.total, run.currency)}). Its claims are due again.")
    yield text("Its files stay as they were: do not pay from them.")


def as_json(store: History) -> Json:
    named = "name", "folder", "closed_at", "closed_by", "currency", "claims", "reopened"
    packets = [
        {key: getattr(each, key) for key in named}
        | {"total_allowed": plain(each.allowed, each.currency), "total_held": plain(each.held, each.currency)}
        for each in store.closings()
    ]
    holds = [
        {
            "packet": hold.closing.name,
            "receipt_id": hold.claim.receipt_id,
            "employee": hold.claim.employee or None,
            "held": plain(hold.held, hold.closing.currency),
            "reason": hold.reason,
            "age_days": hold.age,
        }
        for hold in store.outstanding()
    ]
    debts = [
        {"employee": each.employee, "currency": each.currency, "amount": plain(each.amount, each.currency)}
        for each in store.debts()
    ]
    return {"packets": packets, "holds": holds, "runs": list(map(_run_json, store.runs())), "debts": debts}


def history_rows(store: History) -> Iterator[Text]:
    runs, closings = store.runs(), store.closings()
    yield text("Runs" if runs else "No run has been recorded yet.", style="bold")
    for run in runs:
        yield _item(f"Run {run.number}", f"{money(run.total, run.currency)} for {run.name}, {_about(run)}")
    for nth, debt in enumerate(store.debts()):
        yield from [Text(), text("Owed to the company", style="bold")] * (not nth)
        yield _item(debt.employee or "no name", money(debt.amount, debt.currency))
    yield from (
        Text(),
        text("Closed packets" if closings else "No packet has been closed yet.", style="bold"),
    )
    for each in closings:
        figures = f"{money(each.allowed, each.currency)} allowed, {plain(each.held, each.currency)} held"
        about = f"{count(each.claims, 'claim')}, closed {each.closed_at[:10]} by {each.closed_by}"
        yield _item(each.name, f"{figures}; {about}{', reopened' * each.reopened}")
    for nth, hold in enumerate(store.outstanding()):
        yield from [Text(), text("Holds outstanding", style="bold")] * (not nth)
        age = f"for {count(hold.age, 'day')}" if hold.age else "since today"
        held = f"{money(hold.held, hold.closing.currency)} held {age}, in {hold.closing.name}"
        yield _item(f"{hold.claim.name}  {hold.claim.employee}", f"{held}: {hold.reason}")
    yield from (Text(), text(f"Kept in {store.file}", style="dim"))


def line_json(line: Line) -> Json:
    claim, evidence, decision = line.claim, line.evidence, line.evidence.decision
    texts = "receipt_id", "employee", "merchant", "category", "description", "approval"
    amounts = "amount", "allowed", "paid_before", "due"
    return {
        "run": line.run.number,
        "void": line.run.void is not None,
        "packet": line.run.name,
        **{key: getattr(claim, key) or None for key in texts},
        "date": iso(claim.date),
        "currency": line.run.currency,
        **{key: plain(getattr(line, key), line.run.currency) for key in amounts},
        "findings": [dict(zip(each._fields[:5], each, strict=False)) for each in evidence.findings],
        "decision": decision
        and {key: getattr(decision, key) for key in ("action", "reason", "reviewer", "at")},
        "files": [{"name": file.name, "digest": file.digest} for file in line.attachments],
    }


def line_rows(lines: Sequence[Line], in_full: bool) -> Iterator[Text]:
    yield text(count(len(lines), "paid claim") if lines else "No paid claim matches.", style="bold")
    for line in lines[:_MOST]:
        claim, run = line.claim, line.run
        what = ", ".join(filter(None, (iso(claim.date), claim.merchant, claim.category)))
        paid = f"{money(line.due, run.currency)} in run {run.number}{' (void)' * bool(run.void)}, {run.name}"
        yield _item(claim.label if claim.has_own_id else claim.employee, f"{what}: {paid}")
        yield from (text(f"    {row}") for row in (*evidence_of(line), *_files(line)) if in_full)
    if len(lines) > _MOST:
        yield text(f"These are the newest {_MOST}. Narrow the search, or use --json for all.")


def evidence_of(line: Line) -> Iterator[str]:
    claim, evidence, currency = line.claim, line.evidence, line.run.currency
    claimed, allowed, before = (
        plain(each, currency) for each in (line.amount, line.allowed, line.paid_before)
    )
    more = f", paid before {before}" * bool(line.paid_before) + ", on the company card" * claim.company_paid
    yield f"Claimed {claimed}, allowed {allowed}{more}"
    yield f"Run {line.run.number} recorded {_about(line.run)}"
    yield from filter(None, (claim.description, *evidence.corrections, *evidence.notes))
    if approval := evidence.approved_by or claim.approval:
        yield f"Approval: {approval}"
    for finding in evidence.findings:
        yield finding.message[:1].upper() + finding.message[1:]
        if finding.clause:
            yield f'  {evidence.policy_name}:{finding.policy_line} "{finding.clause}"'
    if decision := evidence.decision:
        reason = f": {decision.reason}" if decision.reason else ""
        yield f"{DECIDED[decision.action]} by {decision.reviewer} on {decision.at[:10]}{reason}"
    elif evidence.kept:
        yield (
            "Passed every check untouched" if evidence.untouched else "Paid as recommended, with no decision"
        )


def _files(line: Line) -> Iterator[str]:
    for file in line.attachments:
        yield f"{file.name}:"
        yield from (f"  │ {row}" for row in file.text.splitlines()[:60])


def _run_json(run: Run) -> Json:
    about = {"run": run.number, "packet": run.name, "folder": run.folder, "at": run.at, "by": run.by}
    total = plain(run.total, run.currency)
    return about | {"currency": run.currency, "total": total, "void": run.void and run.void._asdict()}


def _about(run: Run) -> str:
    void = f"; VOID since {run.void.at[:10]}, by {run.void.by}: {run.void.reason}" if run.void else ""
    return f"on {run.at[:10]} by {run.by}{void}"


def _item(name: str, about: str) -> Text:
    return text("· ", (name, "bold"), f"  {about}")
