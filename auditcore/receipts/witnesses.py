"""A total under a label that is not known, found by arithmetic alone."""

from decimal import Decimal
from itertools import accumulate, pairwise

from auditcore.receipts.entry import Entry
from auditcore.receipts.sums import CASH_ROUNDING, itemised

_LAST_FIGURES = 12  # only payments, a table of taxes and small print follow a total
_MOST_PARTS = 100


def witnessed(entries: list[Entry]) -> tuple[Entry | None, list[Entry]]:
    """The figure that is both the sum of those above and what was paid, and those that are only one."""
    figures = [entry for entry in entries if entry.amount and not entry.is_rate and entry.role != "aside"]
    sums, paid = [], []
    for index in range(max(0, len(figures) - _LAST_FIGURES), len(figures)):
        entry = figures[index]
        if entry.amount < 0 or entry.role not in ("item", "total", "subtotal", "balance"):
            continue
        if _is_sum(figures[max(0, index - _MOST_PARTS) : index], entry):
            sums.append(entry)
        if _is_paid(entry.amount, figures[index + 1 :], is_sum=entry in sums):
            paid.append(entry)
    both = [entry for entry in sums if entry in paid and entry.amount == sums[-1].amount]
    return both[0] if both else None, sums[-1:] + paid[-1:]


def settled_sum(entries: list[Entry]) -> Entry | None:
    """The last figure that those right above add up to and that is then paid, whatever the labels say."""
    figures = [entry for entry in entries if entry.amount and not entry.is_rate]
    for index in reversed(range(max(2, len(figures) - _LAST_FIGURES), len(figures) - 1)):
        amount = figures[index].amount
        above = [entry.amount for entry in reversed(figures[max(0, index - _MOST_PARTS) : index])]
        sums = list(accumulate(above))[1:]
        # Discounts and rounding are often printed without their sign.
        if amount <= 0 or amount == above[0] or not {amount, amount + 2 * above[0]} & set(sums):
            continue
        below = [abs(entry.amount) for entry in figures[index + 1 : index + 3]]
        if below[0] == amount or (len(below) == 2 and below[0] % 1 == 0 and below[0] - below[1] == amount):
            return figures[index]
    return None


def _is_sum(above: list[Entry], entry: Entry) -> bool:
    amounts = [other.amount for other in reversed(above)]
    if len(set(amounts)) < 2 or amounts[0] == entry.amount:
        return False
    runs = list(accumulate(amounts))
    # Either all the lines make it up, or a subtotal that they make up and the lines below that.
    starts = [n for n in range(1, len(runs)) if runs[n] == entry.amount]
    is_whole = any(runs[-1] - runs[n] in (0, amounts[n]) for n in starts)
    return is_whole or itemised(above, entry)


def _is_paid(amount: Decimal, below: list[Entry], *, is_sum: bool) -> bool:
    """A round sum less the change, or the same figure again."""
    if is_sum and below and abs(below[0].amount) == amount and below[0].role in ("item", "card", "cash"):
        return True
    return any(
        given.amount % 1 == 0
        and given.role in ("item", "cash")
        and change.role in ("item", "change")
        and abs(given.amount - abs(change.amount) - amount) <= (CASH_ROUNDING if is_sum else 0)
        for given, change in pairwise(below[:3])
    )
