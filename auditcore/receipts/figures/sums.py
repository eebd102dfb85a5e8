"""A receipt's own arithmetic: what was paid, and whether its parts lead to a total."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from auditcore.receipts.figures.entry import CHARGES, PAYMENTS, Entry
from auditcore.text.money import CENT, ZERO

CASH_ROUNDING = Decimal("0.05")


def plain_sum(entries: Iterable[Entry]) -> Decimal:
    return sum([entry.amount for entry in entries], ZERO)


def bridges(start: Decimal, between: list[Entry], end: Decimal, tolerance: Decimal = CENT) -> bool:
    """Whether the charges and discounts printed between two figures lead from one to the other.

    Each kind may count or not, since tax may be included already and a discount merely restated.
    """
    kinds: dict[str, list[Decimal]] = {}
    for entry in between:
        if entry.role in CHARGES and entry.amount and not entry.is_rate:
            kinds.setdefault(entry.role, []).append(entry.amount)
    reachable = {start}
    for role, amounts in kinds.items():
        whole = sum(amounts, ZERO)
        # A kind may end with its own total, and tills often leave the sign off rounding.
        steps = {whole, amounts[-1], -whole} if role == "rounding" else {whole, amounts[-1]}
        reachable |= {amount + step for amount in reachable for step in steps}
    return end in reachable or any(abs(amount - end) <= tolerance for amount in reachable)


def add_up_to(parts: list[Entry], amount: Decimal) -> bool:
    """Whether the last subtotal, or else the items, lead to this amount."""
    last = next((index for index in reversed(range(len(parts))) if parts[index].role == "subtotal"), None)
    if last is not None and bridges(parts[last].amount, parts[last + 1 :], amount):
        return True
    items = [entry for entry in parts if entry.role == "item" and not entry.is_rate]
    return bool(items) and bridges(plain_sum(items), [e for e in parts if e.role != "item"], amount)


def itemised(entries: list[Entry], total: Entry) -> bool:
    return add_up_to([entry for entry in entries if entry.figure_start < total.figure_start], total.amount)


def paid(entries: list[Entry]) -> list[Entry]:
    """Each way to read the payment lines as the sum paid. Cash less change keeps both in its columns."""
    payments = [entry for entry in entries if entry.role in PAYMENTS and entry.amount]
    if not payments:
        return []
    change = next((entry for entry in entries if entry.role == "change"), None)
    amounts = [payments[0].amount, payments[-1].amount, plain_sum(payments)]
    if change:
        return [
            replace(payments[-1], amount=amount - change.amount, columns=(amount, change.amount))
            for amount in dict.fromkeys(amounts)
            if amount > change.amount
        ]
    if len(payments) == 1:
        return payments
    is_repeated = amounts[0] == amounts[1]  # a card slip below the bill, or two equal shares
    return [replace(payments[-1], amount=amount) for amount in amounts[1 if is_repeated else 2 :]]
