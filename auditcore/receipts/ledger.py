"""A folio: charges and payments posted in turn, which balance without any line called the total."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import MONTH, PLAIN, Label
from auditcore.receipts.page import Page
from auditcore.receipts.sums import CHARGES, itemised
from auditcore.text.money import ZERO

_POSTED = re.compile(
    rf"[ |]*(?:[0-9]{{1,4}}[-/.][0-9]{{1,2}}(?![0-9]*\n)|[0-9]{{1,2}}[ -]?{MONTH}|{MONTH}\.? ?[0-9])"
)
_SUMMARY = re.compile(r"\b(?:summary|recap|zusammenfassung|recapitulatif|resumen|resumo|riepilogo)\b")
_PAYMENTS = frozenset({"card", "cash", "deposit"})


def undo_running_balance(entries: list[Entry]) -> None:
    """Where the last column is the balance so far, the line's own amount is in a column before it."""
    rows = [e for e in entries if len(e.columns) > 1 and (e.role in CHARGES or _is_payment(e))]
    steps = [b.columns[-1] - a.columns[-1] for a, b in pairwise(rows)]
    fits = [
        step != 0 and abs(step) in map(abs, b.columns[:-1]) for step, b in zip(steps, rows[1:], strict=True)
    ]
    run = fits.index(False) if False in fits else len(fits)
    if run and abs(rows[0].columns[-1]) in map(abs, rows[0].columns[:-1]) and (run > 1 or all(fits)):
        if run > 1 or steps[0] > 0 or not rows[1].columns[-1]:
            for row, step in zip(rows, [rows[0].columns[-1], *steps[:run]], strict=False):
                row.amount, row.columns = abs(step) if row.role in _PAYMENTS else step, ()
    elif len(rows) > 1 and all(len(row.columns) == 2 and not all(row.columns) for row in rows):
        for row in rows:  # a column of charges and one of credits, filled up with zeroes
            charge, credit = row.columns
            row.amount, row.columns = (
                abs(charge or credit) if row.role in _PAYMENTS else charge or -abs(credit),
                (),
            )


def ledger_total(page: Page, entries: list[Entry]) -> Entry | None:
    """The sum of the charges, where the payments clear them exactly. What restates them is set aside."""
    first, last, is_dated = _postings(page, entries)
    is_cleared = any(not entry.amount for entry in entries[last:])
    if not is_dated and not is_cleared:
        return None
    charged = settled = ZERO
    payments = []
    for index, row in enumerate(entries[first:], first):
        closes = index == last and index > first + 1 and row.role == "item"
        if _is_payment(row) or (
            closes and (settled - row.amount == charged or _clears(row, charged, is_cleared))
        ):
            settled += abs(row.amount)
            payments.append(row)
        elif (
            row.role in CHARGES
            and not row.is_rate
            and not (row.role == "tax" and "included" in row.label.tags)
        ):
            charged += row.amount
        if index >= last and charged == settled > 0:
            return _closed(entries, first, index, payments, charged)
    return None


def with_deposit(entries: list[Entry], due: Entry) -> Entry | None:
    """The whole bill, where only what is left after a deposit is printed and the charges add up to both."""
    above = [entry for entry in entries if entry.end < due.end]
    prepaid = sum((abs(entry.amount) for entry in above if "deposit" in entry.label.tags), ZERO)
    if not prepaid or due.label.tags.isdisjoint({"balance", "final"}) or "total" in {e.role for e in above}:
        return None
    whole = replace(due, role="total", amount=due.amount + prepaid, label=Label("total", PLAIN))
    charges = [entry for entry in above if "deposit" not in entry.label.tags]
    return whole if itemised(charges, whole) and not itemised(charges, due) else None


def _postings(page: Page, entries: list[Entry]) -> tuple[int, int, bool]:
    """The first and last row: those that begin with a date, else all that come before a summary."""
    summary = _SUMMARY.search(page.text, entries[0].end)
    rows = [entry for entry in entries if not summary or entry.end <= summary.start()]
    dated = [
        index
        for index, row in enumerate(rows)
        if not row.label.is_blank
        and _POSTED.match(page.text, row.figure_start - len(page.before(row.figure_start)), row.figure_start)
    ]
    if len(dated) > 1:
        return dated[0], dated[-1], True
    return 0, max((index for index, row in enumerate(rows) if row.amount), default=0), False


def _is_payment(row: Entry) -> bool:
    if row.role == "total":
        return "paid" in row.label.tags and "total" not in row.label.tags
    is_credit = row.amount < 0 or "paid" in row.label.tags
    return row.role in _PAYMENTS or (is_credit and not row.label.tags.isdisjoint({"paid", *_PAYMENTS}))


def _clears(row: Entry, charged: Decimal, is_cleared: bool) -> bool:
    """A credit has no sign in a column of its own, and its label may be any code."""
    return is_cleared and row.amount == charged


def _closed(entries: list[Entry], first: int, last: int, payments: list[Entry], amount: Decimal) -> Entry:
    for payment in payments:
        payment.role = payment.role if payment.role in _PAYMENTS else "card"
        payment.amount = abs(payment.amount)
    has_tax = any(entry.role == "tax" for entry in entries[first:last])
    for entry in entries[:first] + entries[last + 1 :]:
        if entry.role in ("item", "subtotal", *_PAYMENTS) or (has_tax and entry.role == "tax"):
            entry.role = "aside"
    printed = [entry for entry in entries if abs(entry.amount) == amount]
    shown = printed[-1] if printed and payments[-1].amount != amount else payments[-1]
    return replace(shown, role="total", amount=amount, label=Label("total", PLAIN), columns=())
