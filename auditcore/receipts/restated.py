"""Priced lines that only repeat others: a sum in the heading, a summary by kind, another currency."""

from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.sums import bridges, plain_sum
from auditcore.text.money import ZERO

_MOST_IN_HEADING = 3
_MOST_KINDS = 8
_MOST_ITEMS = 200


def without_restated(
    listed: list[Entry], entries: list[Entry], total: Entry
) -> tuple[list[Entry], list[Entry]]:
    """The lines that make up the total, and the summary by kind ("Food", "Wine") where there is one."""
    if total.currency not in (None, "$"):
        listed = [entry for entry in listed if entry.currency in (None, "$", total.currency)]
    items = [entry for entry in listed if entry.role == "item"]
    if not 1 < len(items) <= _MOST_ITEMS or any(item.is_rate for item in items):
        return listed, []
    whole = plain_sum(items)
    charges = [entry for entry in entries if entry.role != "item" and entry.end < total.end]
    if bridges(whole, charges, total.amount):
        return listed, []
    deposits = [item for item in items if "deposit" in item.label.tags]  # unsigned in a column of credits
    if deposits and bridges(whole - plain_sum(deposits), charges, total.amount):
        return [entry for entry in listed if entry not in deposits], []
    for count in range(1, min(len(items), _MOST_KINDS)):
        kinds = items[-count:]
        if plain_sum(kinds) * 2 == whole and bridges(whole / 2, charges, total.amount):
            return [entry for entry in listed if entry not in kinds], kinds
    for count in range(1, min(len(items), _MOST_IN_HEADING + 1)):
        heading, rest = items[:count], items[count:]
        repeats = {total.amount, *(item.amount for item in rest)}
        is_apart = rest[0].line > heading[-1].line + 1 or heading[-1].amount == total.amount
        is_repeat = is_apart and all(each.amount in repeats for each in heading)
        if is_repeat and bridges(plain_sum(rest), charges, total.amount):
            return [entry for entry in listed if entry not in heading], []
    return listed, []


def items_of_kind(listed: list[Entry], kind: Entry) -> list[Entry]:
    """The one run of items that adds up to a line of the summary."""
    items = [entry for entry in listed if entry.role == "item"]
    starts, runs, running = {ZERO: 0}, [], ZERO
    for end, item in enumerate(items, 1):
        running += item.amount
        if running - kind.amount in starts:
            runs.append(items[starts[running - kind.amount] : end])
        starts[running] = end
    return runs[0] if len(runs) == 1 else []
