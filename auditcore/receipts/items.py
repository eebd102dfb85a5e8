"""The priced lines of a receipt: what was bought, for the checks on exclusions and nightly caps."""

import re
from decimal import Decimal
from itertools import accumulate
from typing import Literal

from auditcore.model.receipts import PricedLine
from auditcore.receipts.figures.entries import with_whole_prices
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.labels import FAIR, read_label
from auditcore.receipts.figures.numbers import are_too_many
from auditcore.receipts.figures.sums import plain_sum
from auditcore.receipts.merchant.choosing import read_merchant
from auditcore.receipts.page import MONTH, Page, any_of, find_words, fold
from auditcore.receipts.restated import items_of_kind, without_restated
from auditcore.receipts.stay import is_room
from auditcore.receipts.total.choosing import read_bill
from auditcore.receipts.total.folio import undo_running_balance
from auditcore.text import money

_ROOM_TAX = re.compile(rf"\b{any_of('stay', 'room_tax')}\b")
_OTHER_TAX = re.compile(r"\b(?:food|beverage|restaurant|parking|f&b|liquor|minibar|bar)\b")
_LEADING_DATE = re.compile(
    r"^[0-9]{1,4}(?:[-/][0-9]{1,2}|[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
    rf"|-?(?i:{MONTH})(?:-?[0-9]{{2,4}})?) +"
)
_LEADING_LINK = re.compile(
    r"(?i)^(?:(?:each|and|plus|with|incl\.?|includes|including|included|of which|a)\W+)+"
)
_TRAILING_SIGN = re.compile(r"(?:[ ,.:=(@$€£¥₹*–—-]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|INR|RM|at|for|of|was)\b)+$")
_SENTENCE = re.compile(r"(?<=[a-z0-9'’]{2}[a-z0-9])\. |; ")
_CLAUSE = re.compile(r"[,:] (?![0-9]+ (?:glass|bottle|pint|night))| \(| [-–—] | \| (?=[^\W\d])")
_QUANTITY = re.compile(r"(?<![0-9.,/-])([0-9]{1,3}) ?(?:x )?(?:[a-z]+ ){0,4}(?:@|x|at)\W*(?:[a-z]{3} )?$")
_PROPER_NAME = re.compile(r"[A-Z][a-z']+ (?:& )?[A-Z]")
_VOIDED = re.compile(r"\b(?:void|voided|cancell?ed|comped|removed)\b")
_ONLY_MEASURE = re.compile(r"(?i)(?:[0-9.,@x()/ ]|[cm]?l\b|oz|btl|bottles?|glass(?:es)?|pints?|large|small)+")
_MOST_TAX = Decimal("1.3")
_LONGEST_TEXT = 120


def priced_lines(text: str) -> tuple[PricedLine, ...]:
    """Each item with its extended price. Totals, tax, tips and payments are not items; a room's tax is."""
    page = Page(text.partition("\f\n")[0])  # what follows a form feed came with the receipt
    if are_too_many(page):
        return ()
    merchant, merchant_line = read_merchant(page)
    page, entries, total, _, _ = read_bill(page)
    entries = with_whole_prices(page, entries)
    if [entry for entry in entries if entry.columns]:
        undo_running_balance(entries)
    _sections_as_items(entries)
    listed, kinds = _listed(entries), {}
    lines, priced = page.original.split("\n"), {entry.line for entry in entries}
    totals = {entry.amount for entry in entries if entry.role == "total"}
    sums = totals | {entry.amount for entry in entries if entry.role == "subtotal"}
    are_extended = plain_sum([entry for entry in listed if entry.role == "item"]) in sums  # as printed
    if total and not are_extended:
        listed, summary = without_restated(listed, entries, total)
        # "Wine" tells what the name of a bottle may not.
        kinds = {item.end: _name(page, kind) for kind in summary for item in items_of_kind(listed, kind)}
    is_folio = _is_folio(page, listed)
    items: list[PricedLine] = []
    for entry in listed:
        if entry.role == "tax" and not is_folio:
            continue
        name = _name(page, entry)
        name = (
            _with_start(name, lines, entry.line, priced) if name else _name_nearby(lines, entry.line, priced)
        )
        if kinds and kinds.get(entry.end) and not re.search("[0-9]", kinds[entry.end]):
            name += f" ({kinds[entry.end]})"
        amount = entry.amount if are_extended else _extended(page, entry)
        kind = _kind(entry, fold(name)) if is_folio else "item"
        is_merchant = entry.line == merchant_line and merchant is not None and merchant in name
        is_merchant &= len(entries) == 1 or amount in totals
        is_merchant |= len(entries) == 1 and entry.line == 1 and bool(_PROPER_NAME.search(name))
        if name and amount and not is_merchant and (entry.role != "tax" or kind == "room tax"):
            items.append(PricedLine(name, amount, entry.line, kind))
    return tuple(_within_total(_without_voided(items, lines), entries))


def _within_total(items: list[PricedLine], entries: list[Entry]) -> list[PricedLine]:
    """Square the items with the total: it may hold their tax already, or far more than is itemised."""
    totals = [entry for entry in entries if entry.role == "total"]
    total = max(totals, key=lambda entry: (entry.amount, entry.label.strength), default=None)
    if not total or total.label.strength < FAIR or not any(item.amount > 0 for item in items):
        return items
    untaxed = [item for item in items if item.kind != "room tax"]
    prices = sum(item.amount for item in untaxed)
    if prices == total.amount:
        return untaxed
    if len(untaxed) < len(items):  # a city tax is charged, and the VAT below it is already in the prices
        for count, so_far in enumerate(accumulate(item.amount for item in items), 1):
            if so_far == total.amount and all(item.kind == "room tax" for item in items[count:]):
                return items[:count]
    # "Dinner 96.00, of which wine 18.00" is not a bill for wine alone.
    rest = total.amount - prices - plain_sum([e for e in entries if e.role in ("tax", "tip", "service")])
    singles_out = any(e.role == "item" and "included" in e.label.tags and e.end > total.end for e in entries)
    if rest > (0 if singles_out else total.amount / 4) and all(item.kind == "item" for item in items):
        return [*items, PricedLine("the rest of the total", rest, total.line)]
    return items


def _sections_as_items(entries: list[Entry]) -> None:
    """ "Liquor total" stands for its items where the bill does not list them."""
    whole = max((entry for entry in entries if entry.role == "total"), key=lambda e: e.amount, default=None)
    items: list[Entry] = []
    for entry in entries:
        if entry.role in ("item", "discount"):
            items.append(entry)
        elif entry.role in ("total", "subtotal"):
            is_section = whole and entry.end < whole.end and 0 < entry.amount < whole.amount
            if is_section and entry.label.names and not _are_listed(entry, items):
                entry.role = "item"
            items = []


def _are_listed(section: Entry, items: list[Entry]) -> bool:
    """Whether the last few items above a section's total make it up, with or without tax."""
    sums = list(accumulate(item.amount for item in reversed(items)))
    return section.amount in sums or (len(sums) > 1 and sums[-1] <= section.amount <= sums[-1] * _MOST_TAX)


def _listed(entries: list[Entry]) -> list[Entry]:
    """The items stand above the total, unless the total comes first, as in an e-mail or a note."""
    charges = [entry for entry in entries if entry.role in ("item", "discount", "tax")]
    totals = [e for e in entries if e.role == "total" and e.label.strength >= FAIR and e.amount]
    if totals:
        last = max(totals, key=lambda entry: entry.amount)
        above = [entry for entry in charges if entry.end < last.end]
        if any(entry.role == "item" for entry in above):
            charges = above + [entry for entry in charges if entry.line == last.line and entry.end > last.end]
        else:
            charges = [entry for entry in charges if abs(entry.amount) <= last.amount]
    # A unit price on a line of its own only explains the line beside it.
    prices = {entry.line for entry in charges if not entry.is_rate}
    return [e for e in charges if not e.is_rate or e.label.names or not prices & {e.line - 1, e.line + 1}]


def _name(page: Page, entry: Entry) -> str:
    before = page.original[entry.start : entry.figure_start]
    name = _TRAILING_SIGN.sub("", " ".join(before.split())).removesuffix(" x")
    if "  " not in before.lstrip():  # prose
        name = _SENTENCE.split(name)[-1]
        opens_line = page.text[entry.start - 1 : entry.start] in ("", "\n")
        if opens_line and (entry.line == 1 or re.search("[0-9]", page.after(entry.end))):
            # "Dinner at the Wine Bar, steak 40.00, ...": what comes before the item is the occasion.
            name = _CLAUSE.split(name)[-1]
    name = _LEADING_LINK.sub("", _LEADING_DATE.sub("", name.lstrip(" ,;.+|()*•-") + " ")).strip(" |")
    if entry.label.names or entry.role != "item" or entry.label.tags - {"included", "plus"}:
        return name
    # The price may lead: "$18 for wine".
    after = re.split(
        r"[,;.()+$€£]| and | plus ", page.original[entry.end : entry.end + 60].partition("\n")[0]
    )[0]
    is_named = any(len(word) > 2 for word in find_words(after)) and read_label(fold(after)).names
    return re.sub(r"^(?:for|of|on|in) ", "", after.strip()) if is_named else ""


def _with_start(name: str, lines: list[str], line: int, priced: set[int]) -> str:
    """A long name is wrapped, and its price may stand beside the rest: "Glass of house", "red wine  8.00"."""
    if line < 3 or line - 1 in priced:
        return name
    start, rest = lines[line - 2][:_LONGEST_TEXT], lines[line - 1]
    is_indented = len(rest) - len(rest.lstrip()) > len(start) - len(start.lstrip())
    goes_on = (name[0].islower() and not start.islower()) or _ONLY_MEASURE.fullmatch(name)
    label = read_label(fold(start))
    is_name = label.names and not label.tags and not re.search(r"[0-9][-/:.][0-9]|:", start)
    return " ".join([*start.split(), name]) if is_name and (is_indented or goes_on) else name


def _name_nearby(lines: list[str], line: int, priced: set[int]) -> str:
    """A till that needs two lines for an item prints its name above the figures, or else below."""
    for number in (line - 1, line + 1):
        if 0 < number <= len(lines) and number not in priced:
            name = " ".join(lines[number - 1][:_LONGEST_TEXT].split())
            label = read_label(fold(name))
            if label.names and not label.tags & {"aside", "amount", "total"}:
                priced.add(number)
                return name
    return ""


def _extended(page: Page, entry: Entry) -> Decimal:
    if entry.is_rate:
        before, after = page.before(entry.figure_start), page.after(entry.end)
        quantity = _QUANTITY.search(before) or re.match(r" ?x ?([0-9]{1,3})\b", after)
        if not quantity and re.match(r" ?ea(?:ch)?\b", after):
            quantity = re.search(r"(?<![0-9.,/-])([0-9]{1,3}) (?:[a-z]+,? ){1,4}\W*$", before)
        return entry.amount * int(quantity[1]) if quantity else money.ZERO
    return entry.amount


def _is_folio(page: Page, entries: list[Entry]) -> bool:
    """ "Double" and "king" name rooms only on a hotel's bill."""
    if not page.is_about_lodging():
        return False
    return any(e.role == "item" and is_room(find_words(page.text[e.start : e.figure_start])) for e in entries)


def _kind(entry: Entry, name: str) -> Literal["item", "room", "room tax"]:
    words = find_words(name)
    if entry.role == "tax" or _ROOM_TAX.search(name):
        is_inside_prices = "included" in entry.label.tags
        return "item" if is_inside_prices or _OTHER_TAX.search(name) else "room tax"
    return "room" if is_room(words) else "item"


def _without_voided(items: list[PricedLine], lines: list[str]) -> list[PricedLine]:
    """A struck-out item was not bought: drop it together with the line that takes it back."""
    kept: list[PricedLine] = []
    for item in items:
        is_marked = _VOIDED.search(lines[item.line - 1][:_LONGEST_TEXT].lower())
        same_price = (i for i in reversed(kept[-50:]) if i.amount == -item.amount)
        words = set(find_words(item.text.lower()))
        undone = next((i for i in same_price if is_marked or words >= set(find_words(i.text.lower()))), None)
        if undone and item.amount < 0:
            kept.remove(undone)
        elif not is_marked:
            kept.append(item)
    return kept
