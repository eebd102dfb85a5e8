"""The ways in which a receipt's labels may belong to its figures."""

from dataclasses import dataclass, replace
from typing import Literal

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.entries import read_entries, with_whole_prices
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.roles import settle_doubtful_roles
from auditcore.receipts.page import Page
from auditcore.receipts.total import realigning
from auditcore.receipts.total.folio import close_folio, undo_running_balance
from auditcore.text.money import DOLLARS

LayoutKind = Literal["printed", "folio", "labels above", "headings above", "labels below"]
_LONGEST_REREAD = 50_000  # characters; a longer text is read only as printed


@dataclass(slots=True)
class Layout:
    kind: LayoutKind
    page: Page  # the text that the entries point into; its lines are numbered as the original's
    entries: list[Entry]  # in the receipt's own currency
    foreign: list[Figure]  # sums that are repeated in a second currency
    moved: frozenset[int] = frozenset()  # the lines whose label has changed


def as_printed(page: Page, entries: list[Entry]) -> list[Layout]:
    """The figures under the labels beside them, and as a folio's postings where those balance."""
    printed = _layout("printed", page, entries)
    postings = [replace(entry) for entry in printed.entries]
    if len(postings) > 2 and close_folio(page, postings):
        return [printed, replace(printed, kind="folio", entries=postings)]
    return [printed]


def realigned(page: Page) -> list[Layout]:
    layouts, lines = [], page.text.split("\n")
    ways: dict[LayoutKind, realigning.Way] = {
        "labels above": realigning.labels_above,
        "headings above": realigning.headings_above,
        "labels below": realigning.labels_below,
    }
    for kind, realign in ways.items() if len(page.text) <= _LONGEST_REREAD else ():
        if text := realign(page):
            new = Page(text)
            pairs = enumerate(zip(lines, new.text.split("\n"), strict=True), 1)
            moved = frozenset(number for number, (old, now) in pairs if old != now)
            layouts.append(replace(_layout(kind, new, read_entries(new)), moved=moved))
    return layouts


def _layout(kind: LayoutKind, page: Page, entries: list[Entry]) -> Layout:
    undo_running_balance(entries)
    settle_doubtful_roles(page, entries)
    own, foreign = _split_currencies(with_whole_prices(page, entries) if kind == "printed" else entries)
    roughly = [entry for entry in own if entry.role == "total" and entry.says("roughly")]
    foreign += [Figure(entry.amount, entry.line, entry.currency) for entry in roughly]
    return Layout(kind, page, [entry for entry in own if entry not in roughly], foreign)


def _split_currencies(entries: list[Entry]) -> tuple[list[Entry], list[Figure]]:
    """The first total's currency is the receipt's own."""
    first = next((e for e in entries if e.role == "total" and not e.says("roughly")), None)
    others = _in_other_currency(entries, first) if first else set()
    sums = [e for e in entries if e in others and e.role in ("total", "card", "item")]
    foreign = [Figure(e.amount, e.line, e.currency) for e in sums if first and e.line >= first.line]
    return [entry for entry in entries if entry not in others], foreign


def _in_other_currency(entries: list[Entry], first: Entry) -> set[Entry]:
    own = first.currency or next((e.currency for e in entries if e.currency and e.line <= first.line), None)
    amounts = {entry.amount for entry in entries if entry.currency in (own, None)}
    return {entry for entry in entries if entry.amount not in amounts and _is_foreign(entry, first, own)}


def _is_foreign(entry: Entry, first: Entry, own: str | None) -> bool:
    if not own and entry.role == "total" and entry.label.strength >= first.label.strength:
        return False
    return "$" not in (own, entry.currency) or not {own, entry.currency} <= {"$", None, *DOLLARS}
