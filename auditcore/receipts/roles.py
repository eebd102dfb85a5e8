"""What a figure is, where its label alone misleads: tendered cash, suggested tips, a table of taxes."""

import re
from decimal import Decimal

from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import FAIR, FINAL, WEAK, Label
from auditcore.receipts.page import Page
from auditcore.receipts.sums import bridges, plain_sum
from auditcore.text.money import CENT

_NEIGHBOURS = 12  # entries above one that are weighed with it
_UNSIGNED = frozenset({"cash", "card", "change", "deposit"})
_SUGGESTS = re.compile(r"suggest|recommended|guide")
_RATE = re.compile(r"([0-9]{1,2}(?:[.,][0-9]{1,3})?) ?%")
_TAX_TABLE = re.compile(r"\b(?:tax|vat|gst|sst|mwst) ?(?:summ|analysis|breakdown|code\b)")


def settle_roles(page: Page, entries: list[Entry]) -> None:
    """Correct the roles that only the sign, the size or the neighbours of an entry reveal."""
    seen_total = False
    percentages = []
    for index, entry in enumerate(entries):
        if entry.role != "item":
            if entry.columns and entry.role == "tax" and quantity(page, entry):
                entry.columns = ()  # a city tax for each night
            _settle(entry, entries[index - _NEIGHBOURS if index > _NEIGHBOURS else 0 : index])
        elif entry.amount.is_signed() and "gift" in page.text[entry.start : entry.end]:
            entry.role, entry.amount = "deposit", -entry.amount
        elif "tip" in entry.label.tags and index and entries[index - 1].role in ("subtotal", "total"):
            entry.role = "tip"  # below the items, "tip for Ann" is no longer something bought
        if entry.role == "total":
            if (
                not seen_total and index and entries[index - 1].line == entry.line
            ):  # "18%: tip 9.00, total 59.00"
                tip = entries[index - 1]
                percentages += [tip] if tip.role == "tip" and "%" in page.text[tip.start : tip.end] else []
            seen_total = True
        elif seen_total and entry.role in ("tip", "item") and "%" in page.text[entry.start : entry.end + 8]:
            percentages.append(entry)
    if percentages:
        _set_aside_suggested_tips(page, entries, percentages)
    if seen_total and not page.words.isdisjoint(("summary", "summ", "analysis", "breakdown", "code")):
        _set_aside_tax_table(page, entries)


def quantity(page: Page, entry: Entry) -> int | None:
    """The count on a line, where its last two figures are the price of one and of that many."""
    if len(entry.columns) < 2 or entry.columns[-2] <= 0:
        return None
    count, rest = divmod(entry.columns[-1], entry.columns[-2])
    is_printed = str(count) in page.text[entry.start : entry.figure_start].replace("x", " ").split()
    return int(count) if is_printed and not rest else None


def settle_doubtful_roles(page: Page, entries: list[Entry]) -> None:
    """Further corrections, which a receipt that ends in its only total does not need."""
    _set_aside_restated_tax(entries)
    total, since = None, list[Entry]()
    for index, entry in enumerate(entries):
        if entry.role == "total" and entry.label.names and _is_among_items(entries, index):
            entry.role = "item"  # "cobertura total" is an insurance
        elif entry.role == "balance" and since and since[-1].role == "cash" and not total:
            entry.role = "change"
        elif total and entry.role in ("total", "subtotal", "tax"):
            _settle_below_total(page, entry, total, since[-_NEIGHBOURS:])
        if entry.role == "total":
            total, since = entry, []
        else:
            since.append(entry)


def _set_aside_restated_tax(entries: list[Entry]) -> None:
    """Below its payment, a folio may give the sum of the taxes that it has posted."""
    payment = next((entry for entry in reversed(entries) if entry.role in ("card", "cash")), None)
    taxes = [entry for entry in entries if entry.role == "tax"]
    if payment and len(taxes) > 2 and taxes[-2].end < payment.end < taxes[-1].end:
        taxes[-1].role = "aside" if plain_sum(taxes[:-1]) == taxes[-1].amount else "tax"


def _is_among_items(entries: list[Entry], index: int) -> bool:
    near = entries[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    subtotal = next((e for e in near if e.role == "subtotal" and e.end > entries[index].end), None)
    items = [e for e in near if subtotal and e.role == "item" and not e.is_rate and e.end < subtotal.end]
    return bool(subtotal and items and plain_sum([*items, entries[index]]) == subtotal.amount)


def _settle_below_total(page: Page, entry: Entry, total: Entry, between: list[Entry]) -> None:
    if entry.role == "total":
        prepaid = plain_sum([each for each in between if each.role == "deposit"])
        if prepaid and entry.amount == total.amount - prepaid:
            entry.role = "card" if "paid" in entry.label.tags else "balance"
    elif entry.role == "subtotal":
        # Some tills go from a gross value, by way of discounts and tax, to a net one.
        is_net = "net" in entry.label.tags and total.label.strength == WEAK and entry.amount != total.amount
        if is_net and bridges(total.amount, between, entry.amount):
            entry.role, entry.label = "total", entry.label._replace(strength=FAIR)
    elif rate := _RATE.search(page.text, entry.start, entry.end):
        percent = Decimal(rate[1].replace(",", "."))
        if percent and abs(total.amount * percent / (100 + percent) - entry.amount) <= CENT:
            entry.label = entry.label._replace(tags=entry.label.tags | {"included"})


def _settle(entry: Entry, above: list[Entry]) -> None:
    role, tags = entry.role, entry.label.tags
    if (
        role in ("total", "tax")
        and "tax" in tags
        and (role == "total" or "total" in tags or entry.label.names)
    ):
        _tell_total_from_tax(entry, above)
    elif role == "total" and entry.amount < 0 and "paid" in tags and "refund" not in tags:
        entry.role = "card"
    elif role == "rounding" and abs(entry.amount) >= 1:
        entry.role, entry.label = "total", Label("total", FAIR)  # the total after rounding
    elif role == "balance" and above and above[-1].role in ("rounding", "discount", "tax", "tip"):
        entry.role, entry.label = "total", Label("total", FAIR)  # nothing was paid yet
    elif role == "discount":
        entry.amount = -abs(entry.amount)
    elif role == "change" and entry.amount and above and _is_tendered(above, entry):
        above[-1].role = "cash"
    if entry.role in _UNSIGNED:
        entry.amount = abs(entry.amount)
    elif entry.columns and entry.role in ("total", "tax"):
        entry.amount = (max if entry.role == "total" else min)(entry.columns, key=abs)


def _tell_total_from_tax(entry: Entry, above: list[Entry]) -> None:
    """ "Total (VAT incl.)" and "total includes VAT" may each label either; a tax is the small one."""
    sums = [other.amount for other in above if other.role in ("subtotal", "total")][-1:]
    bill = max(sums or [other.amount for other in above if other.role in ("item", "cash", "card")], default=0)
    if (
        entry.role == "total"
        and all(e.role != "discount" or not e.amount for e in above)
        and 0 < entry.amount * 3 < bill
    ):
        entry.role = "tax"
    elif entry.role == "tax" and entry.amount * 2 > bill >= 0 and not entry.columns:
        if "total" in entry.label.tags and (bill or not above):
            entry.role, entry.label = "total", entry.label._replace(strength=FAIR)
        elif not above:
            entry.role = "item"  # "tax advice"


def _is_tendered(above: list[Entry], change: Entry) -> bool:
    """What is printed right before the change was handed over, whatever it is called."""
    last = above[-1]
    if last.role == "total":
        return "paid" in last.label.tags or any(
            e.amount == last.amount - abs(change.amount) for e in above[:-1]
        )
    return last.role == "item" and len(above) > 1


def _set_aside_suggested_tips(page: Page, entries: list[Entry], percentages: list[Entry]) -> None:
    """Percentages after the total are a choice of tips, with the totals that they would make."""
    choices = [entry for entry in percentages if not entry.label.names]
    heading = _SUGGESTS.search(page.text)
    offered = [entry for entry in choices if heading and entry.end > heading.start()]
    if choices := offered or (choices if len(choices) > 1 else []):
        lines = {entry.line for entry in choices}
        for entry in entries:
            if entry.line in lines and entry.start >= choices[0].start:
                entry.role = "aside"


def _set_aside_tax_table(page: Page, entries: list[Entry]) -> None:
    """A tax summary below the bill has totals of its own."""
    end_of_bill = next((entry for entry in entries if entry.role in ("total", "cash", "card")), None)
    heading = end_of_bill and _TAX_TABLE.search(page.text, end_of_bill.end)
    if heading:
        for entry in entries:
            in_table = entry.figure_start > heading.start() and entry.role in ("total", "subtotal", "item")
            if in_table and (entry.columns or entry.label.strength < FINAL):
                entry.role = "aside"
