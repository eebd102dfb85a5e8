"""A run as a balanced journal, in the form that QuickBooks Online or Xero imports."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from auditcore.files import as_csv
from auditcore.model.history import Line, Payee, Run
from auditcore.text.money import ZERO, plain

# What a run's `books` hold, unless the user has chosen otherwise.
BOOKS = {
    "journal": "quickbooks",
    "payable": "Employee Reimbursements Payable",
    "receivable": "Due from Employees",
    "card": "Company Card",
    "tax-rate": "Tax Exempt",
}
_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"


class Posting(NamedTuple):
    account: str
    description: str
    amount: Decimal  # a debit is positive
    cost_centre: str = ""
    employee: str = ""


def postings(run: Run, payees: Sequence[Payee], lines: Sequence[Line]) -> list[Posting]:
    books, expenses = {**BOOKS, **run.books}, defaultdict[tuple[str, str], Decimal](Decimal)
    for line in lines:
        expenses[line.account or line.claim.category or "Uncategorized Expense", line.claim.cost_centre] += (
            line.expense
        )
    found = [
        Posting(account, f"Expenses, {centre}" if centre else "Expenses", amount, centre)
        for (account, centre), amount in sorted(expenses.items())
    ]
    on_card = sum((line.expense - line.due for line in lines), ZERO)
    found.append(Posting(books["card"], "Spent on company cards", -on_card))
    for payee in payees:
        name = payee.employee
        found.append(Posting(books["receivable"], f"Owed by {name}", payee.amount - payee.due, "", name))
        found.append(Posting(books["payable"], f"To pay to {name}", -payee.amount, "", name))
    return [posting for posting in found if posting.amount]


def _quickbooks(run: Run, number: str, posting: Posting) -> tuple[str, ...]:
    figure = plain(abs(posting.amount), run.currency)
    sides = (figure, "") if posting.amount > 0 else ("", figure)
    return f"ER-{number}", run.at[:10], *posting[:2], *sides, posting.employee, posting.cost_centre


def _xero(run: Run, number: str, posting: Posting) -> tuple[str, ...]:
    day, centre = datetime.date.fromisoformat(run.at[:10]), posting.cost_centre
    head = f"Expense run {number}, {run.name}", f"{day.day} {_MONTHS[day.month - 1]} {day.year}"
    tax_rate, figure = {**BOOKS, **run.books}["tax-rate"], plain(posting.amount, run.currency)
    return (
        *head,
        posting.description,
        posting.account,
        tax_rate,
        figure,
        centre and "Cost Centre",
        centre,
        "",
        "",
    )


class JournalFormat(NamedTuple):
    header: str
    row: Callable[[Run, str, Posting], tuple[str, ...]]
    most: int  # rows in a file, its header included


FORMATS = {
    "quickbooks": JournalFormat(
        "Journal No.,Journal Date,Account Name,Description,Debits,Credits,Name,Class", _quickbooks, 1000
    ),
    "xero": JournalFormat(
        "*Narration,*Date,Description,*AccountCode,*TaxRate,*Amount,"
        "TrackingName1,TrackingOption1,TrackingName2,TrackingOption2",
        _xero,
        300,
    ),
}


def journal_files(run: Run, payees: Sequence[Payee], lines: Sequence[Line]) -> Iterator[tuple[str, bytes]]:
    """Where one file would be too long to import, each is balanced through the payable account."""
    books, whole = {**BOOKS, **run.books}, postings(run, payees, lines)
    form = FORMATS[books["journal"]]
    size = form.most - 2
    for nth, start in enumerate(range(0, len(whole) or 1, size), 1):
        part, suffix = whole[start : start + size], f"-{nth}" * (nth > 1)
        if rest := sum((posting.amount for posting in part), ZERO) if len(whole) > size else ZERO:
            part.append(Posting(books["payable"], "Carried between this run's journals", -rest))
        rows = (form.row(run, f"{run.number}{suffix}", posting) for posting in part)
        yield f"journal{suffix}.csv", as_csv(form.header.split(","), rows)
