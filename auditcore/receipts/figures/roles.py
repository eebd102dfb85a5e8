"""What a figure is, where its label alone misleads: tendered cash, suggested tips, a table of taxes."""

import re
from decimal import Decimal
from functools import lru_cache

from auditcore.receipts.figures.entry import PAYMENTS, Entry
from auditcore.receipts.figures.labels import FAIR, FINAL, WEAK, Label, Role
from auditcore.receipts.figures.sums import bridges, plain_sum
from auditcore.receipts.page import Page
from auditcore.text.money import CENT, ZERO

_NEIGHBOURS = 12  # entries above one that are weighed with it
_UNSIGNED = PAYMENTS | {"change"}
_SUGGESTS = re.compile(r"suggest|recommended|guide")
_RATE = re.compile(r"([0-9]{1,2}(?:[.,][0-9]{1,3})?) ?%")
_TAX_TABLE = re.compile(r"\b(?:tax|vat|gst|sst|mwst) ?(?:summ|analysis|breakdown|code\b)")


def settle_roles(page: Page, entries: list[Entry]) -> None:
    """Correct the roles that only the sign, the size or the neighbours of an entry reveal."""
    first_total = None
    for index, entry in enumerate(entries):
        if entry.columns and entry.role == "tax" and quantity(page, entry):
            entry.columns = ()  # a city tax for each night
        if entry.columns or entry.amount.is_signed() or _may_mislead(entry.role, entry.label):
            _settle(entry, entries[max(0, index - _NEIGHBOURS) : index])
            _settle_amount(entry)
        if first_total is None and entry.role == "total":
            first_total = index
    if first_total is None:
        return
    if "%" in page.text[entries[max(0, first_total - 1)].start :]:
        _set_aside_suggested_tips(page, entries, first_total)
    if not page.words.isdisjoint(("summary", "summ", "analysis", "breakdown", "code")):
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
    _results_as_items(entries)
    total, since = None, list[Entry]()
    for index, entry in enumerate(entries):
        if entry.role == "total" and entry.label.names and _is_among_items(entries, index):
            entry.role = "item"  # "cobertura total" is an insurance
        elif entry.role == "balance" and not total and [each.role for each in since[-1:]] == ["cash"]:
            entry.role = "change"
        elif total and entry.role in ("subtotal", "tax"):
            _settle_below_total(page, entry, total, since[-_NEIGHBOURS:])
        if entry.role == "total":
            total, since = entry, []
        else:
            since.append(entry)


@lru_cache(maxsize=8192)
def _may_mislead(role: Role, label: Label) -> bool:
    if role in ("total", "tax"):
        return "tax" in label.tags and (role == "total" or "total" in label.tags or label.names > 0)
    return role in ("rounding", "balance", "discount", "change") or not label.tags.isdisjoint(("gift", "tip"))


def _settle(entry: Entry, above: list[Entry]) -> None:
    match entry.role:
        case "item":
            _settle_item(entry, above)
        case "total" | "tax" if _may_mislead(entry.role, entry.label):
            _tell_total_from_tax(entry, above)
        case "total" if entry.amount < 0 and entry.says("paid") and not entry.says("refund"):
            entry.role = "card"
        case "rounding" if abs(entry.amount) >= 1 and (
            not above or abs(entry.amount) > above[-1].amount / 20
        ):
            entry.relabel("total", FAIR)  # the total after rounding
        case "balance" if entry.amount < 0 and (entry.label.names or entry.says("paid")):
            entry.role = "deposit"
        case "balance" if above and above[-1].role in ("rounding", "discount", "tax", "tip"):
            entry.relabel("total", FAIR)  # nothing was paid yet
        case "change" if entry.amount and above and _is_tendered(above, entry):
            above[-1].role = "cash"


def _settle_amount(entry: Entry) -> None:
    if entry.role == "discount":
        entry.amount = -abs(entry.amount)
    elif entry.role in _UNSIGNED:
        entry.amount = abs(entry.amount)
    elif entry.columns and entry.role in ("total", "tax"):
        entry.amount = (max if entry.role == "total" else min)(entry.columns, key=abs)


def _settle_item(entry: Entry, above: list[Entry]) -> None:
    """Below the items, a gift card is spent and not bought, and "tip for Ann" is no longer goods."""
    previous = above[-1].role if above else None
    if entry.says("tip") and previous in ("subtotal", "total"):
        entry.role = "tip"
    elif entry.amount < 0 and entry.says("gift", "deposit", "cash"):
        entry.role = "deposit"
    elif entry.says("gift") and previous in ("subtotal", "tax", "total", "card"):
        entry.role = "aside" if entry.says("balance") and previous == "card" else "deposit"


def _tell_total_from_tax(entry: Entry, above: list[Entry]) -> None:
    """ "Total (VAT incl.)" and "total includes VAT" may each label either; a tax is the small one."""
    sums = [other.amount for other in above if other.role in ("subtotal", "total")][-1:]
    bill = max(sums or [e.amount for e in above if e.role in ("item", "cash", "card")], default=ZERO)
    if entry.role == "total":
        is_reduced = any(other.role in ("discount", "deposit") and other.amount for other in above)
        entry.role = "tax" if 0 < entry.amount * 3 < bill and not is_reduced else "total"
    elif entry.amount * 2 > bill >= 0 and not entry.columns:
        if entry.says("total") and (bill or not above):
            entry.relabel("total", FAIR)
        elif not above:
            entry.role = "item"  # "tax advice"


def _is_tendered(above: list[Entry], change: Entry) -> bool:
    """What is printed right before the change was handed over, whatever it is called."""
    last = above[-1]
    if last.role == "total":
        return last.says("paid") or any(e.amount == last.amount - abs(change.amount) for e in above[:-1])
    return last.role == "item" and len(above) > 1


def _settle_below_total(page: Page, entry: Entry, total: Entry, between: list[Entry]) -> None:
    if entry.role == "subtotal":
        # Some tills go from a gross value, by way of discounts and tax, to a net one.
        is_net = entry.says("net") and total.label.strength == WEAK and entry.amount != total.amount
        if is_net and bridges(total.amount, between, entry.amount):
            entry.relabel("total", FAIR)
    elif rate := _RATE.search(page.text, entry.start, entry.end):
        percent = Decimal(rate[1].replace(",", "."))
        if percent and abs(total.amount * percent / (100 + percent) - entry.amount) <= CENT:
            entry.mark_included()


def _results_as_items(entries: list[Entry]) -> None:
    """What follows "=" is the total of a note, but only one line's price where a sum comes below."""
    sums = [e for e in entries if e.role in ("subtotal", "total") and not e.says("result")]
    results = {e.line: e for e in entries if e.says("result") and sums and e.line < sums[-1].line}
    for entry in entries:
        if (result := results.get(entry.line)) and entry.end <= result.end:
            entry.is_rate = entry is not result
            entry.relabel("item")


def _is_among_items(entries: list[Entry], index: int) -> bool:
    near = entries[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    subtotal = next((e for e in near if e.role == "subtotal" and e.end > entries[index].end), None)
    if not subtotal:
        return False
    items = [e for e in near if e.role == "item" and not e.is_rate and e.end < subtotal.end]
    return bool(items) and plain_sum([*items, entries[index]]) == subtotal.amount


def _set_aside_restated_tax(entries: list[Entry]) -> None:
    """Below its payment, a folio may give the sum of the taxes that it has posted."""
    payment = next((entry for entry in reversed(entries) if entry.role in ("card", "cash")), None)
    taxes = [entry for entry in entries if entry.role == "tax"]
    if payment and len(taxes) > 2 and taxes[-2].end < payment.end < taxes[-1].end:
        taxes[-1].role = "aside" if plain_sum(taxes[:-1]) == taxes[-1].amount else "tax"


def _set_aside_suggested_tips(page: Page, entries: list[Entry], first_total: int) -> None:
    """Percentages from the total's line on are a choice of tips, with the totals that they would make."""
    choices = [
        entry
        for entry in entries[max(0, first_total - 1) :]
        if entry.role in ("tip", "item") and entry.line >= entries[first_total].line and not entry.label.names
        if "%" in page.text[entry.start : entry.end + 8]
    ]
    heading = _SUGGESTS.search(page.text) if choices else None
    offered = [entry for entry in choices if heading and entry.end > heading.start()]
    if choices := offered or (choices if len(choices) > 1 else []):
        lines = {entry.line for entry in choices}
        for entry in entries:
            if entry.line in lines and entry.start >= choices[0].start:
                entry.role = "aside"


def _set_aside_tax_table(page: Page, entries: list[Entry]) -> None:
    """A tax summary below the bill has totals of its own."""
    end_of_bill = next((entry for entry in entries if entry.role in ("total", "cash", "card")), None)
    if end_of_bill and (heading := _TAX_TABLE.search(page.text, end_of_bill.end)):
        for entry in entries:
            in_table = entry.figure_start > heading.start() and entry.role in ("total", "subtotal", "item")
            if in_table and (entry.columns or entry.label.strength < FINAL):
                entry.role = "aside"
