"""What a total is made of: subtotal, tax and tip, and whether they add up to it."""

from decimal import Decimal
from typing import NamedTuple

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.sums import CASH_ROUNDING, bridges, plain_sum
from auditcore.text.money import ZERO


class Parts(NamedTuple):
    subtotal: Figure | None = None
    tax: Figure | None = None
    tax_included: bool = False
    tip: Figure | None = None
    adds_up: bool = True


def read_parts(entries: list[Entry], total: Entry, amount: Decimal) -> Parts:
    """`total` is the entry chosen as the total, and `amount` is its sum with any later tip or prepayment."""
    by_role: dict[str, list[Entry]] = {"subtotal": [], "tax": [], "tip": [], "item": []}
    for entry in entries:
        if entry.role in by_role and entry.amount and not entry.is_rate:
            by_role[entry.role].append(entry)
    subtotals, taxes, tips, items = by_role.values()
    tip = _together([entry for entry in tips if 0 < entry.amount < amount]) if tips else None
    tax = _tax([entry for entry in taxes if abs(entry.amount) < abs(amount)], total) if taxes else None
    before_tip = amount - tip.amount if tip else amount
    before_tax = before_tip - tax.amount if tax else before_tip
    prices = plain_sum(items or subtotals[-1:])
    is_inside = tax is not None and prices != before_tax and _is_in_prices(taxes[0], prices - before_tip)
    if not subtotals:
        bill = _bill_before(tip, entries, amount) if is_inside or not tax else None
        return Parts(bill, tax, is_inside, tip)
    adds_up = subtotals[-1].amount == before_tax or _leads_to_total(entries, subtotals, total)
    return Parts(subtotals[-1].figure(), tax, is_inside, tip, adds_up)


def _is_in_prices(tax: Entry, shortfall: Decimal) -> bool:
    return abs(shortfall) <= CASH_ROUNDING or tax.says("included")


def _bill_before(tip: Figure | None, entries: list[Entry], amount: Decimal) -> Figure | None:
    """A first total to which the tip is added serves as the subtotal."""
    bills = (each for each in entries if tip and each.role == "total" and each.amount + tip.amount == amount)
    return next((each.figure() for each in bills), None)


def _tax(taxes: list[Entry], total: Entry) -> Figure | None:
    """Tax lines below the total only restate those above it."""
    above = [entry for entry in taxes if entry.end < total.end] if len(taxes) > 1 else []
    if above and not any(entry.says("total") for entry in above):
        return Figure(plain_sum(above), above[0].line)
    return _together(above or taxes)


def _together(entries: list[Entry]) -> Figure | None:
    """The sum of some lines, where a figure printed again, or their own total, counts once."""
    if len(entries) < 2:
        return entries[0].figure() if entries else None
    amounts = {entry.amount for entry in entries}
    whole, largest = sum(amounts, ZERO), max(amounts)
    is_halved = len(amounts) == 1 and len({entry.label for entry in entries}) == 1 and len(entries) == 2
    if is_halved and entries[0].role == "tax" and entries[1].line == entries[0].line + 1:
        return Figure(whole * 2, entries[0].line)  # equal state and central taxes
    return Figure(largest if whole == largest * 2 else whole, entries[0].line)


def _leads_to_total(entries: list[Entry], subtotals: list[Entry], total: Entry) -> bool:
    """False only for one subtotal above the total that no reading of the lines between can explain."""
    if len(subtotals) > 1 or subtotals[0].end > total.end or subtotals[0].columns:
        return True
    below = [entry for entry in entries if entry.end > subtotals[0].end]
    between = [entry for entry in below if entry.end < total.end]
    if any(entry.columns or entry.role in ("aside", "deposit", "total") for entry in between):
        return True
    return any(bridges(subtotals[0].amount, some, total.amount, CASH_ROUNDING) for some in (between, below))
