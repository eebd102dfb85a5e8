"""A run's folder. It follows from the record alone, so it can be written again with the same bytes."""

from collections.abc import Sequence

from auditcore.files import as_csv
from auditcore.ledger.journal import journal_files
from auditcore.model.history import Line, Payee, Run
from auditcore.text.money import plain

_PAYMENTS = "employee,employee_id,email,amount,currency,claims,due,owed_before,owed_after,run"
_LINES = (
    "receipt_id,employee,date,merchant,category,cost_centre,account,paid_by,"
    "claimed,allowed,paid_before,due,currency,issue,decided_by,run"
)


def run_files(run: Run, payees: Sequence[Payee], lines: Sequence[Line]) -> dict[str, bytes]:
    return {
        "payments.csv": as_csv(_PAYMENTS.split(","), (_payment(run, payee) for payee in payees)),
        "lines.csv": as_csv(_LINES.split(","), (_line(run, line) for line in lines)),
        **dict(journal_files(run, payees, lines)),
    }


def _payment(run: Run, payee: Payee) -> tuple[str, ...]:
    amount, *workings = (
        plain(x, run.currency) for x in (payee.amount, payee.due, payee.owed_before, payee.owed)
    )
    return *payee[:3], amount, run.currency or "", str(payee.claims), *workings, str(run.number)


def _line(run: Run, line: Line) -> tuple[str, ...]:
    claim, decision = line.claim, line.evidence.decision
    return (
        claim.receipt_id,
        claim.employee,
        str(claim.date or ""),
        claim.merchant,
        claim.category,
        claim.cost_centre,
        line.account,
        "company card" if claim.company_paid else "employee",
        *(plain(each, run.currency) for each in (line.amount, line.allowed, line.paid_before, line.due)),
        run.currency or "",
        "; ".join(finding.message for finding in line.evidence.findings),
        decision.reviewer if decision else "",
        str(run.number),
    )
