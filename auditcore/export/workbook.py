"""review.xlsx: the whole review, for those who work in a spreadsheet."""

import datetime
import io
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from auditcore.audit import Audit
from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.review.session import Session
from auditcore.review.state import State
from auditcore.review.summary import GROUPINGS, summarise
from auditcore.text import one_line
from auditcore.text.money import decimals

Cell = str | int | Decimal | datetime.date | None
Row = tuple[Cell, ...]

_MOST_ROWS = 1_048_575
_CLAIMS = {
    "Receipt ID": 12, "Employee": 22, "Date": 11, "Category": 14, "Merchant": 24, "Description": 30,
    "Currency": 9, "Claimed": 11, "Allowed": 11, "Held": 11, "Reduced": 11, "Rejected": 11, "Action": 9,
    "Issue": 60, "Decided by": 14, "Reason": 30, "Notes": 30, "Company card": 14,
}  # fmt: skip
_FINDINGS = {
    "Receipt ID": 12, "Employee": 22, "Code": 20, "Message": 70, "Arithmetic": 32, "Policy line": 11,
    "Policy text": 60,
}  # fmt: skip
_UNCHECKED = {"Line": 7, "Clause": 90, "Why it is unchecked": 50}
_SUMMARY = {"By": 10, "Name": 30, "Claims": 9, "Claimed": 13, "Allowed": 13, "Held": 13}


def review_xlsx(session: Session) -> bytes:
    import xlsxwriter

    data, audit = io.BytesIO(), session.audit
    places = decimals(audit.currency)
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # the same review, the same bytes
        unchecked = [(c.line, c.text, c.why_unchecked) for c in audit.book.unchecked]
        sheet = partial(_sheet, book, f"#,##0.{'0' * places}".rstrip("."))
        sheet("Claims", _CLAIMS, _claims(audit, session.state))
        sheet("Findings", _FINDINGS, _findings(audit, "findings"))
        sheet("Hints", _FINDINGS, _findings(audit, "hints"))
        sheet("Unchecked clauses", _UNCHECKED, unchecked)
        sheet("Summary", _SUMMARY, _summary(audit))
    return data.getvalue()


def _claims(audit: Audit, state: State) -> Iterator[Row]:
    for at, verdict in enumerate(audit.verdicts):
        claim, decision = verdict.claim, verdict.decision
        yield (
            *(claim.receipt_id, claim.employee, claim.date, claim.category, claim.merchant),
            claim.description or claim.notes,
            wording.verdict_currency(verdict, audit.currency),
            *(verdict.amount, verdict.allowed, verdict.held, verdict.reduced, verdict.rejected),
            verdict.action,
            wording.issue(verdict) if wording.has_row(verdict) else "",
            *((decision.reviewer, decision.reason) if decision else ("", "")),
            "; ".join(event.data["text"] for _, event in state.of_kind(at, "note")),
            "yes" if claim.company_paid else "",
        )


def _findings(audit: Audit, which: str) -> Iterator[Row]:
    for verdict in audit.verdicts:
        for each in getattr(verdict, which):
            about = verdict.claim.receipt_id, verdict.claim.employee, each.code
            yield *about, each.issue, each.arithmetic, each.policy_line, each.rule and each.rule.clause


def _summary(audit: Audit) -> Iterator[Row]:
    totals = audit.totals
    yield "packet", audit.currency, totals.claims, totals.claimed, totals.allowed, totals.held
    for by in GROUPINGS:
        yield from ((by, *row) for row in summarise(audit.verdicts, by))


def _sheet(book: Any, money_format: str, name: str, columns: dict[str, int], rows: Iterable[Row]) -> None:
    sheet = book.add_worksheet(name)
    heading = book.add_format({"bold": True, "bottom": 1})
    money, day = book.add_format({"num_format": money_format}), book.add_format({"num_format": "yyyy-mm-dd"})
    for column, (header, width) in enumerate(columns.items()):
        sheet.write_string(0, column, header, heading)
        sheet.set_column(column, column, width + 2)
    last = 0
    for last, row in enumerate(rows, 1):
        if last > _MOST_ROWS:
            raise Refused(
                f"A workbook's sheet holds {_MOST_ROWS:,} rows, and {name} has more. Export without it."
            )
        for column, cell in enumerate(row):
            if isinstance(cell, datetime.date):
                sheet.write_datetime(last, column, cell, day)
            elif isinstance(cell, Decimal | int):
                sheet.write_number(last, column, cell, money if isinstance(cell, Decimal) else None)
            elif cell:
                sheet.write_string(last, column, one_line(cell))  # `write` would make formulas and links
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, last, len(columns) - 1)
