"""Which figures stand for things bought: not a sum in the heading, a summary by kind or another currency."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate

from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.labels import FAIR
from auditcore.receipts.figures.sums import bridges, plain_sum
from auditcore.text.money import ZERO

_MOST_IN_HEADING, _MOST_KINDS, _MOST_ITEMS = 3, 8, 200
_MOST_TAX = Decimal("1.3")


def largest_total(entries: list[Entry]) -> Entry | None:
    totals = [e for e in entries if e.role == "total" and e.label.strength >= FAIR and e.amount]
    return max(totals, key=lambda entry: entry.amount, default=None)


def listed_charges(entries: list[Entry]) -> list[Entry]:
    """The items stand above the total, unless the total comes first, as in an e-mail or a note."""
    total = largest_total(entries)
    if total:
        _sections_as_items([entry for entry in entries if entry.end < total.end], total)
    charges = [entry for entry in entries if entry.role in ("item", "discount", "tax")]
    if total and any(entry.role == "item" and entry.end < total.end for entry in charges):
        charges = [entry for entry in charges if entry.line <= total.line]
    elif total:
        charges = [entry for entry in charges if abs(entry.amount) <= total.amount]
    return _without_unit_prices(charges)


def _without_unit_prices(charges: list[Entry]) -> list[Entry]:
    """One on a line of its own only explains the line beside it."""
    prices = {entry.line for entry in charges if not entry.is_rate}
    return [e for e in charges if not e.is_rate or e.label.names or not prices & {e.line - 1, e.line + 1}]


def _sections_as_items(above: list[Entry], whole: Entry) -> None:
    """ "Liquor total" stands for its items, unless the last few lines make it up, with or without tax."""
    prices: list[Decimal] = []
    for entry in above:
        if entry.role in ("item", "discount"):
            prices.append(entry.amount)
        elif entry.role in ("total", "subtotal"):
            sums, prices = list(accumulate(reversed(prices))), []
            is_taxed = len(sums) > 1 and sums[-1] <= entry.amount <= sums[-1] * _MOST_TAX
            if (
                entry.label.names
                and 0 < entry.amount < whole.amount
                and not (is_taxed or entry.amount in sums)
            ):
                entry.role = "item"


def without_restated(
    listed: list[Entry], entries: list[Entry], total: Entry
) -> tuple[list[Entry], list[Entry]]:
    """The lines that make up the total, and the summary by kind ("Food", "Wine") where there is one."""
    if total.currency not in (None, "$"):
        listed = [entry for entry in listed if entry.currency in (None, "$", total.currency)]
    items = [entry for entry in listed if entry.role == "item"]
    charges = [entry for entry in entries if entry.role != "item" and entry.end < total.end]
    for extra, is_summary in _restatements(items, total):
        if bridges(plain_sum(items) - plain_sum(extra), charges, total.amount):
            return [entry for entry in listed if entry not in extra], extra if is_summary else []
    return listed, []


def _restatements(items: list[Entry], total: Entry) -> Iterator[tuple[list[Entry], bool]]:
    """Lines that may be no items at all, and whether they are a summary."""
    if not 1 < len(items) <= _MOST_ITEMS or any(item.is_rate for item in items):
        return
    yield [], False
    yield [item for item in items if item.says("deposit")], False  # unsigned in a column of credits
    for count in range(1, min(len(items), _MOST_KINDS)):
        if plain_sum(items[-count:]) * 2 == plain_sum(items):
            yield items[-count:], True
    for count in range(1, min(len(items), _MOST_IN_HEADING + 1)):
        heading, rest = items[:count], items[count:]
        is_apart = rest[0].line > heading[-1].line + 1 or heading[-1].amount == total.amount
        if is_apart and {each.amount for each in heading} <= {each.amount for each in (total, *rest)}:
            yield heading, False


def items_of_kind(listed: list[Entry], kind: Entry) -> list[Entry]:
    """The one run of items that adds up to a line of the summary."""
    items = [entry for entry in listed if entry.role == "item"]
    starts, runs = {ZERO: 0}, []
    for end, running in enumerate(accumulate(item.amount for item in items), 1):
        if running - kind.amount in starts:
            runs.append(items[starts[running - kind.amount] : end])
        starts[running] = end
    return runs[0] if len(runs) == 1 else []
