"""A folio: charges and payments posted in turn, which balance without any line called the total."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from auditcore.receipts.figures.entry import CHARGES, PAYMENTS, Entry
from auditcore.receipts.figures.labels import Label
from auditcore.receipts.page import MONTH, Page
from auditcore.text.money import ZERO

_POSTED = re.compile(
    rf"[ |]*(?:[0-9]{{1,4}}[-/.][0-9]{{1,2}}(?![0-9]*\n)|[0-9]{{1,2}}[ -]?{MONTH}|{MONTH}\.? ?[0-9])"
)
_SUMMARY = re.compile(r"\b(?:summary|recap|zusammenfassung|recapitulatif|resumen|resumo|riepilogo)\b")


def undo_running_balance(entries: list[Entry]) -> None:
    """Where the last column is the balance so far, the line's own amount is in a column before it."""
    rows = [e for e in entries if len(e.columns) > 1 and (e.role in CHARGES or _is_payment(e))]
    amounts = _steps_of_balance(rows)
    if not amounts and len(rows) > 1 and all(len(row.columns) == 2 and not all(row.columns) for row in rows):
        amounts = [row.columns[0] or -abs(row.columns[1]) for row in rows]  # charges and credits, with zeroes
    for row, amount in zip(rows, amounts, strict=False):
        row.amount, row.columns = abs(amount) if row.role in PAYMENTS else amount, ()


def _steps_of_balance(rows: list[Entry]) -> list[Decimal]:
    steps: list[Decimal] = []
    for (before, balance), row in zip(
        pairwise([ZERO, *(row.columns[-1] for row in rows)]), rows, strict=True
    ):
        if balance == before or abs(balance - before) not in map(abs, row.columns[:-1]):
            break
        steps.append(balance - before)
    # Two rows may fit by chance, as a quantity's price and its sum do.
    is_short_folio = len(steps) == len(rows) == 2 and (steps[1] > 0 or not rows[1].columns[-1])
    return steps if len(steps) > 2 or is_short_folio else []


def close_folio(page: Page, entries: list[Entry]) -> bool:
    """Where the payments clear the charges exactly, add their sum as a total and set the rest aside."""
    first, last, is_dated = _postings(page, entries)
    if any(entry.role == "change" for entry in entries):
        return False  # a till's slip
    is_cleared = any(not entry.amount for entry in entries[last:])
    charged, payments = ZERO, list[Entry]()
    settled = ZERO
    for index, row in enumerate(entries[first:] if is_dated or is_cleared else (), first):
        # A credit has no sign in a column of its own, and its label may be any code.
        clears = settled - row.amount == charged or (is_cleared and row.amount == charged)
        if _is_payment(row) or (clears and row.role == "item" and index == last > first + 1):
            settled += abs(row.amount)
            payments.append(row)
        elif row.role in CHARGES and not row.is_rate and not (row.role == "tax" and row.says("included")):
            charged += row.amount
        if index >= last and charged == settled > 0:
            _close(entries, first, index, payments, charged)
            return True
    return False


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
        return row.says("paid") and not row.says("total")
    return row.role in PAYMENTS or row.says("paid") or (row.amount < 0 and row.says(*PAYMENTS))


def _close(entries: list[Entry], first: int, last: int, payments: list[Entry], amount: Decimal) -> None:
    for payment in payments:
        payment.role = payment.role if payment.role in PAYMENTS else "card"
        payment.amount = abs(payment.amount)
    has_tax = any(entry.role == "tax" for entry in entries[first:last])
    for entry in entries[:first] + entries[last + 1 :]:
        if entry.role != "tax" or has_tax:
            entry.role = "aside"
    printed = [entry for entry in entries if abs(entry.amount) == amount]
    shown = printed[-1] if printed and payments[-1].amount != amount else payments[-1]
    total = replace(shown, role="total", amount=amount, label=Label("total"), columns=())
    total.figure_start = total.end = entries[last].end + 1
    entries.insert(last + 1, total)
