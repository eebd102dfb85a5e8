"""Find each money figure on a receipt, and give it its label, its sign and its currency."""

import re
from collections.abc import Iterable
from functools import lru_cache

from auditcore.receipts import figures
from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import (
    FAIR,
    FINAL,
    PLAIN,
    THREE_DECIMALS,
    WEAK,
    Label,
    currency_after,
    currency_before,
    currency_of,
    read_label,
)
from auditcore.receipts.page import Page
from auditcore.receipts.roles import settle_roles
from auditcore.text import money

_LONGEST_LABEL = 120
_MOST_COLUMNS = 8
_HEADER_NUMBERS = 4
_TERSE_LINES = 4
_ZEROES = str.maketrans("123456789", "0" * 9)
_SYMBOL = r"(?:(?:[a-z]{1,3} ?)?[$€£¥₹] ?|[a-z]{2,3} ?)?"
_MINUS = re.compile(rf"(?:^|[ $€£]|\brm)-{_SYMBOL}$|  - {_SYMBOL}$")  # "cafe - 34.00" is only a dash
_OPEN_BRACKET = re.compile(rf"(?:^|  )\({_SYMBOL}$")  # in a column; prose has "wine ($18.00)"
_PER_UNIT_BEFORE = re.compile(
    rf"(?:@|[0-9] ?(?:[a-z]+ )?(?:x|at|(?<= )a)"
    rf"|(?:^|room |nightly |daily )rate(?: of)?:?|per night:?) ?{_SYMBOL}$"
)
_PER_UNIT_AFTER = re.compile(
    r" ?(?:[a-z]{3} ?|kr ?|[$€£] ?)?(?:/ ?[a-z]|per\b|each\b|ea\b|a night|nightly|x ?[0-9])"
)
_PER_MEASURE = re.compile(
    r" ?(?:[a-z]{1,3}|[$€£])? ?(?:/ ?|per )(?:kwh|l|ltr|lit[er]{2}|gal|gallon|kg|min)\b"
)
_CLAUSE_END = re.compile(r"[,;+=|()]|\. |  | - |\b(?=(?:and|plus|incl|including|with)\b)|$")
_COLUMN_GAP = re.compile(" {2,}")
_THOUSANDS = re.compile(r"(?<![0-9.,:/%])(?<!\S-)[0-9]{1,3}(?: [0-9]{3})? $")


def read_entries(page: Page) -> list[Entry]:
    """The entries in reading order. The slower search for whole amounts runs only where it may matter."""
    entries: list[Entry] = []
    if page.text.count("\n") > _TERSE_LINES and not figures.shows_whole_amounts(page):
        entries = _label(page.text, figures.with_cents(page))
    if not [entry for entry in entries if entry.role == "total" and entry.label.strength >= FAIR]:
        matches = list(figures.with_or_without_cents(page))
        entries = _label(page.text, matches)
        if entries and not any(entry.role == "item" for entry in entries):
            entries = _with_whole_prices(page, matches) or entries
        if not page.words.isdisjoint(THREE_DECIMALS):
            for entry in entries:
                if page.text[entry.end - 4 : entry.end - 3] in (".", ","):
                    entry.amount, entry.columns = money.cents(entry.amount / 1000), ()
    settle_roles(page, entries)
    return entries


def _with_whole_prices(page: Page, matches: list[re.Match[str]]) -> list[Entry] | None:
    """Unmarked whole numbers are prices if they add up to a sum below; those above may be a table or room."""
    known = {match.start() for match in matches}
    column = [m for m in figures.in_last_column(page) if m.start() not in known and m.end() < max(known)]
    for skipped in range(min(len(column), _HEADER_NUMBERS)):
        entries = _label(page.text, sorted(matches + column[skipped:], key=lambda match: match.start()))
        prices = sum(entry.amount for entry in entries if entry.role == "item")
        if any(entry.amount == prices for entry in entries if entry.role in ("subtotal", "total")):
            return entries
    return None


def _label(text: str, matches: Iterable[re.Match[str]]) -> list[Entry]:
    entries: list[Entry] = []
    line, previous_end = 1, 0
    pattern = text.translate(_ZEROES)  # a label means the same whatever its digits, so more are cached
    for match in matches:
        figure_start, end = match.span()
        new_lines = text.count("\n", previous_end, figure_start)
        line += new_lines
        start = text.rfind("\n", previous_end, figure_start) + 1 if new_lines else previous_end
        if figure_start - start > _LONGEST_LABEL:
            start = figure_start - _LONGEST_LABEL
        label, currency, is_plain = _read_before(pattern[start:figure_start])
        amount = figures.amount_of(match[0])
        entry = Entry(label.role, amount, line, label, currency, start, figure_start, end)
        if not is_plain or text[end : end + 1] != "\n":
            _read_neighbours(text, entry, text[start:figure_start])
        if entries and not new_lines:
            _continue_line(text, entries, entry)
        else:
            if not is_plain and entry.label.is_blank:
                _take_label_from_above(text, entry, previous_end)
            entries.append(entry)
        previous_end = end
    return entries


@lru_cache(maxsize=8192)
def _read_before(before: str) -> tuple[Label, str | None, bool]:
    """The label, its currency, and whether it is plain: words, then a gap, with no sign or quantity."""
    words = before.strip()
    label = read_label(words)
    is_plain = not label.is_blank and before.rstrip("$€£").endswith("  ") and words[-1] not in "@-"
    return label, currency_before(words), is_plain


def _read_neighbours(text: str, entry: Entry, before: str) -> None:
    """Apply what stands right beside the figure: thousands, a sign, a currency, a unit."""
    after = text[entry.end : entry.end + 40].partition("\n")[0]
    if before[-2:-1].isdigit():
        _join_thousands(text, entry, before)
        before = text[entry.start : entry.figure_start]
    close = before[-16:]
    if entry.currency == "JPY" and after.strip() in ("-", "也") and entry.label.tags <= {"amount"}:
        entry.role, entry.label = "total", Label("total", PLAIN)  # the dash keeps digits from being added
    elif after and entry.label.strength == WEAK and _PER_MEASURE.match(after):
        entry.role = "item"
    if (
        ("-" in close and _MINUS.search(close))
        or (after[:1] == ")" and _OPEN_BRACKET.search(close))
        or (after.rstrip() in ("-", " cr", "cr") and entry.role != "total")
    ):
        entry.amount = -entry.amount
    if after and entry.currency in (None, "$") and not re.match(r" *[a-z$€£]{1,3} ?[0-9]", after):
        entry.currency = currency_after(after) or entry.currency
    if entry.role in ("tip", "tax") and (after.startswith((" incl", ")")) and "plus" not in entry.label.tags):
        entry.label = entry.label._replace(tags=entry.label.tags | {"included"})
    if entry.role == "item":
        entry.is_rate = bool(_PER_UNIT_BEFORE.search(before[-24:]) or _PER_UNIT_AFTER.match(after))
    if entry.role == "item" and len(after) > 3:
        _take_label_from_after(entry, after)


def _join_thousands(text: str, entry: Entry, before: str) -> None:
    """ "1 234,50" is one figure, unless the 1 is a quantity."""
    figure, lead = text[entry.figure_start : entry.end], _THOUSANDS.search(before[-12:])
    if not lead or not re.fullmatch(r"[0-9]{3}(?:[.,][0-9][0-9])?", figure):
        return
    words = before.removesuffix(lead[0])
    currency = currency_before(words.strip())
    nearby = text[max(0, entry.start - 1000) : entry.end + 1000]
    stands_alone_nearby = nearby.count(figure) > nearby.count(lead[0] + figure)
    if not stands_alone_nearby and (currency or "," in figure or entry.role == "total"):
        entry.amount = figures.amount_of(lead[0] + figure)
        entry.figure_start -= len(lead[0])
        entry.currency = currency


def _take_label_from_after(entry: Entry, after: str) -> None:
    """Prose may put the label last: "$5 tip", "48.50 in total"."""
    words = re.split(r" (?:on|at) ", _CLAUSE_END.split(after.lstrip(), maxsplit=1)[0])[0]
    label = read_label("paid" if words.startswith(("paid to ", "sent to ")) else words)
    if label.names or "included" in label.tags or re.search(r"[0-9]", words):
        return
    is_unnamed = entry.label.names == 0 and "fare" not in entry.label.tags
    if label.role in ("tip", "total") or (is_unnamed and label.role in ("tax", "card", "service")):
        entry.role, entry.label = label.role, label._replace(tags=label.tags | entry.label.tags)


def _continue_line(text: str, entries: list[Entry], entry: Entry) -> None:
    """A further figure on a line is another column, unless it has a label or a currency of its own."""
    last, gap = entries[-1], text[entry.start : entry.figure_start]
    if entry.role != "item" and entry.role == last.role and (clause := _CLAUSE_END.search(gap.lstrip())):
        rest = read_label(gap.lstrip()[clause.end() :])
        if clause.start() and clause.end() < len(gap.lstrip()) and rest.role == "item":
            entry.role, entry.label = "item", rest  # in "$5 tip, $40 fare" the word belongs to the first
    if (trailing := currency_after(gap)) and (own := currency_after(text[entry.end : entry.end + 5])):
        last.currency, entry.currency = trailing, own  # "100.00 EUR (108.50 USD)"
    two_currencies = entry.currency and last.currency and entry.currency != last.currency
    if two_currencies and entry.role == "item" and entry.label.names <= 2:
        entry.role, entry.label = last.role, last.label
    elif "=" in gap and not last.is_rate and entry.label.names <= 1 and last.role != "aside":
        entry.role, entry.label = "total", Label("total", FINAL)
    elif last.role == "aside" and entry.amount < 0 < last.amount:
        pass  # "10% off, up to $5  -$2.00"
    elif entry.role == "item" and (
        (last.is_rate and entry.label.names <= 1 and "," not in gap)
        or (entry.label.is_blank and not re.search(r"[,;+]|and", gap))
    ):
        if not entry.is_rate or last.is_rate:  # "beer 16.00 (2 @ 8.00)" keeps its first figure
            last.columns = (*(last.columns or (last.amount,)), entry.amount)[-_MOST_COLUMNS:]
            last.amount, last.is_rate = entry.amount, entry.is_rate
        last.end, last.currency = entry.end, last.currency or entry.currency
        return
    entries.append(entry)


def _take_label_from_above(text: str, entry: Entry, previous_end: int) -> None:
    """E-mails and narrow slips print "Total" on one line and the figure alone on the next."""
    if re.search(r"[0-9]", text[entry.start : entry.figure_start]):
        return
    lines = text[max(previous_end, entry.start - _LONGEST_LABEL) : entry.start].rstrip().split("\n")
    if len(lines) > 1 and currency_of(lines[-1].strip()):
        lines.pop()  # "total", "eur" and the figure, each on its own line
    if len(lines) > 1 or not previous_end:
        headings = _COLUMN_GAP.split(lines[-1].strip())
        cells = _COLUMN_GAP.split(text[entry.start : entry.start + _LONGEST_LABEL].partition("\n")[0].strip())
        label = read_label(headings[0] if len(headings) == len(cells) else lines[-1].strip())
        if label.role != "item" and not label.names and not re.search(r"[0-9][.,]", lines[-1]):
            entry.role, entry.label = label.role, label
