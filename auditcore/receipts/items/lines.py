"""Each thing bought with its extended price, squared with the total."""

import re
from decimal import Decimal
from itertools import accumulate
from typing import Literal

from auditcore.model.receipts import PricedLine
from auditcore.receipts.figures.entries import with_whole_prices
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.numbers import are_too_many
from auditcore.receipts.figures.sums import plain_sum
from auditcore.receipts.items.listed import items_of_kind, largest_total, listed_charges, without_restated
from auditcore.receipts.items.names import name_beside, name_of
from auditcore.receipts.merchant.choosing import read_merchant
from auditcore.receipts.page import Page, any_of, find_words, lowered
from auditcore.receipts.stay import is_room, rooms_among
from auditcore.receipts.total.choosing import read_bill
from auditcore.receipts.total.folio import undo_running_balance
from auditcore.text import money

# Also "city lodging tax, flat", but not "room and tax".
_ROOM_TAX = re.compile(
    rf"\b{any_of('stay', 'room_tax')}\b"
    r"|^(?:(?!and|plus|incl|excl|with|before|ex\b)\w+ ){1,3}(?:tax|taxes|levy|vat|gst)\b(?! incl)"
)
_OTHER_TAX = re.compile(r"\b(?:food|beverage|restaurant|parking|f&b|liquor|minibar|bar)\b")
_QUANTITY = re.compile(r"(?<![0-9.,/-])([0-9]{1,3}) ?(?:x )?(?:[a-z]+ ){0,4}(?:@|x|at)\W*(?:[a-z]{3} )?$")
_PROPER_NAME = re.compile(r"[A-Z][a-z']+ (?:& )?[A-Z]")
_VOIDED = re.compile(r"\b(?:void|voided|cancell?ed|comped|removed)\b")


def priced_lines(text: str) -> tuple[PricedLine, ...]:
    """Totals, tax, tips and payments are not items; a room's tax is."""
    printed = Page(text.partition("\f\n")[0])  # what follows a form feed came with the receipt
    if are_too_many(printed):
        return ()
    page, entries, total, whole, _ = read_bill(printed)
    if total and whole:  # the items make up the bill before any deposit is taken off
        total.amount = min(whole.amount, total.amount + plain_sum(e for e in entries if e.role == "deposit"))
    entries = with_whole_prices(page, entries)
    if [entry for entry in entries if entry.columns]:
        undo_running_balance(entries)
    listed, summary = listed_charges(entries), list[Entry]()
    sums = {entry.amount for entry in entries if entry.role in ("total", "subtotal")}
    if plain_sum(entry for entry in listed if entry.role == "item") not in sums:
        listed, summary = without_restated(listed, entries, total) if total else (listed, [])
        for entry in listed:
            entry.amount = _extended(page, entry) if entry.is_rate else entry.amount
    items = _named(page, listed, summary, {entry.line for entry in entries})
    items[:1] = [item for item in items[:1] if not _is_merchant(printed, item, entries)]
    return tuple(_within_total(_without_voided(items, page), entries))


def _named(page: Page, listed: list[Entry], summary: list[Entry], priced: set[int]) -> list[PricedLine]:
    """A summary's "Wine" tells what the name of a bottle may not. "King" is a room only on a hotel's bill."""
    kinds = {item: name_beside(page, kind) for kind in summary for item in items_of_kind(listed, kind)}
    is_folio = page.is_about_lodging() and rooms_among(page, listed)
    items, lines = [], page.original.split("\n")
    for entry in listed if is_folio else [entry for entry in listed if entry.role != "tax"]:
        name = name_of(page, entry, lines, priced)
        name += f" ({kinds[entry]})" if entry in kinds and re.fullmatch(r"\D+", kinds[entry]) else ""
        kind = _kind(entry, lowered(name)) if is_folio else "item"
        if name and entry.amount and (entry.role != "tax" or kind == "room tax"):
            items.append(PricedLine(name, entry.amount, entry.line, kind))
    return items


def _is_merchant(page: Page, item: PricedLine, entries: list[Entry]) -> bool:
    """ "Wine Barn $44.00" names no item."""
    if len(entries) == 1 and item.line == 1 and _PROPER_NAME.search(item.text):
        return True
    if len(entries) > 1 and not any(each.role == "total" and each.amount == item.amount for each in entries):
        return False
    merchant, line = read_merchant(page)
    return item.line == line and merchant is not None and merchant in item.text


def _within_total(items: list[PricedLine], entries: list[Entry]) -> list[PricedLine]:
    """The total may hold the items' tax already, or far more than is itemised."""
    total = largest_total(entries)
    if not total or not any(item.amount > 0 for item in items):
        return items
    untaxed = [item for item in items if item.kind != "room tax"]
    if sum(item.amount for item in untaxed) == total.amount:
        return untaxed
    for count, so_far in enumerate(accumulate(item.amount for item in items), 1):
        if so_far == total.amount and {item.kind for item in items[count:]} == {"room tax"}:
            return items[:count]  # a city tax is charged, and the VAT below it is already in the prices
    return items + _rest_of_total(items, entries, total)


def _rest_of_total(items: list[PricedLine], entries: list[Entry], total: Entry) -> list[PricedLine]:
    """ "Dinner 96.00, of which wine 18.00" is not a bill for wine alone."""
    extras = plain_sum(entry for entry in entries if entry.role in ("tax", "tip", "service"))
    rest = total.amount - sum(item.amount for item in items) - extras
    singles_out = any(e.role == "item" and e.says("included") and e.end > total.end for e in entries)
    is_missing = rest > (0 if singles_out else total.amount / 4) and {item.kind for item in items} == {"item"}
    return [PricedLine("the rest of the total", rest, total.line)] if is_missing else []


def _extended(page: Page, rate: Entry) -> Decimal:
    before, after = page.before(rate.figure_start), page.after(rate.end)
    quantity = _QUANTITY.search(before) or re.match(r" ?x ?([0-9]{1,3})\b", after)
    if not quantity and re.match(r" ?ea(?:ch)?\b", after):
        quantity = re.search(r"(?<![0-9.,/-])([0-9]{1,3}) (?:[a-z]+,? ){1,4}\W*$", before)
    return rate.amount * int(quantity[1]) if quantity else money.ZERO


def _kind(entry: Entry, name: str) -> Literal["item", "room", "room tax"]:
    if entry.role == "tax" or _ROOM_TAX.search(name):
        return "item" if entry.says("included") or _OTHER_TAX.search(name) else "room tax"
    return "room" if is_room(find_words(name)) else "item"


def _without_voided(items: list[PricedLine], page: Page) -> list[PricedLine]:
    """A struck-out item was not bought: drop it together with the line that takes it back."""
    if all(item.amount > 0 for item in items) and not _VOIDED.search(page.text):
        return items
    kept, lines = list[PricedLine](), page.text.split("\n")
    for item in items:
        is_marked, words = _VOIDED.search(lines[item.line - 1], 0, 120), set(find_words(item.text.lower()))
        same_price = (each for each in reversed(kept[-50:]) if each.amount == -item.amount > 0)
        undone = next((e for e in same_price if is_marked or words >= set(find_words(e.text.lower()))), None)
        if undone:
            kept.remove(undone)
        elif not is_marked:
            kept.append(item)
    return kept
