"""Find each money figure on a receipt, and give it its label, its sign and its currency."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from auditcore.receipts.figures import numbers
from auditcore.receipts.figures.currencies import (
    currency_after,
    currency_before,
    currency_named,
    three_decimals,
)
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.labels import FAIR, FINAL, PLAIN, WEAK, Label, read_label
from auditcore.receipts.figures.roles import settle_roles
from auditcore.receipts.figures.sums import itemised, plain_sum
from auditcore.receipts.page import CELL, Page

_LONGEST_LABEL = 120
_MOST_COLUMNS = 8
_HEADING_NUMBERS = 12
_MOST_WHOLE_PRICES = 100
_TERSE_LINES = 4
_POSITION = attrgetter("end")
_ZEROES = bytes.maketrans(b"123456789", b"0" * 9)
_SYMBOL = r"(?:(?:[a-z]{1,3} ?)?[$€£¥₹] ?|[a-z]{2,3} ?)?"
_MINUS = re.compile(rf"(?:^|[ $€£]|\brm)-{_SYMBOL}$|(?:  - |\(-\) ?){_SYMBOL}$")  # "cafe - 34.00" has a dash
_OPEN_BRACKET = re.compile(rf"(?:^|  |[0-9)] )\({_SYMBOL}$")  # in a column; prose has "wine ($18.00)"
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
_TIMESTAMP = re.compile(r" *[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4},? +[0-9:]{4,8}(?: ?[ap]m)? *")
_CLAUSE_END = re.compile(r"[,;+=|()]|\. |  | - |\b(?=(?:and|plus|incl|including|with)\b)|$")


def read_entries(page: Page) -> list[Entry]:
    """The entries in reading order. The slower search for whole amounts runs only where it may matter."""
    entries: list[Entry] = []
    dinars = three_decimals(page)
    if not dinars and page.text.count("\n") > _TERSE_LINES and not numbers.shows_whole_amounts(page):
        entries = _labelled(page.text, numbers.WITH_CENTS.finditer(page.text))
    if not [entry for entry in entries if entry.role == "total" and entry.label.strength >= FAIR]:
        currency, mark = dinars or (None, None)
        entries = _labelled(page.text, numbers.all_amounts(page, mark), mark)
        for entry in entries if dinars else ():
            if entry.amount.as_tuple().exponent == -3:
                entry.currency = currency
    settle_roles(page, entries)
    return entries


def with_whole_prices(page: Page, entries: list[Entry]) -> list[Entry]:
    """Unmarked numbers are prices if the bill adds up with them. Those above may be a table or a room."""
    sums = [entry for entry in entries if entry.role in ("subtotal", "total") and entry.amount > 0]
    parts = [entry for entry in entries if entry.role != "subtotal"]
    if (
        not sums
        or plain_sum([e for e in parts if e.role == "item"]) == sums[0].amount
        or any(itemised(parts, each) for each in sums[:3])
    ):
        return entries
    whole = max(sums, key=lambda entry: entry.amount)
    for run in _runs_of_numbers(page, whole, {entry.end for entry in entries}):
        if itemised(sorted(parts + run, key=_POSITION), whole):
            return sorted(entries + run, key=_POSITION)
    return entries


def _runs_of_numbers(page: Page, whole: Entry, known: set[int]) -> list[list[Entry]]:
    """The unmarked numbers above a sum, less more and more of the first; then only those with a name."""
    found = _labelled(page.text, numbers.possible_prices(page, whole.end))[-_MOST_WHOLE_PRICES:]
    found = [e for e in found if e.end not in known and 0 < abs(e.amount) <= 2 * whole.amount]
    settle_roles(page, found)
    named = [entry for entry in found if not entry.label.is_blank]
    return [each[skipped:] for each in (found, named) for skipped in range(min(len(each), _HEADING_NUMBERS))]


def _labelled(text: str, matches: Iterable[re.Match[str]], mark: str | None = None) -> list[Entry]:
    entries: list[Entry] = []
    line, previous_end = 1, 0
    # A label means the same whatever its digits, so with zeroes for them more labels are found in the cache.
    pattern = text.encode(errors="replace").translate(_ZEROES).decode()
    for match in matches:
        figure_start, end = match.span()
        new_lines = text.count("\n", previous_end, figure_start)
        line += new_lines
        start = text.rfind("\n", previous_end, figure_start) + 1 if new_lines else previous_end
        if figure_start - start > _LONGEST_LABEL:
            start = figure_start - _LONGEST_LABEL
        label, currency, is_plain = _read_before(pattern[start:figure_start])
        amount = numbers.amount_of(match[0], mark) if mark else numbers.amount_of(match[0])
        entry = Entry(label.role, amount, line, label, currency, start, figure_start, end)
        if not is_plain or text[end : end + 1] != "\n":
            _read_neighbours(entry, text[start:figure_start], text[end : end + 40].partition("\n")[0])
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


def _read_neighbours(entry: Entry, before: str, after: str) -> None:
    """Apply what stands right beside the figure: a sign, a currency, a unit."""
    if entry.currency == "JPY" and after.strip() in ("-", "也") and entry.label.tags <= {"amount"}:
        entry.role, entry.label = "total", Label("total", PLAIN)  # the dash keeps digits from being added
    elif entry.label.strength == WEAK and _PER_MEASURE.match(after):
        entry.role = "item"
    if _is_negative(before[-16:], after, entry):
        entry.amount = -entry.amount
    if after and entry.currency in (None, "$") and not re.match(r" *[a-z$€£]{1,3} ?[0-9]", after):
        entry.currency = currency_after(after, entry.role == "total") or entry.currency
    if entry.role in ("tip", "tax") and after.startswith((" incl", ")")) and not entry.says("plus"):
        entry.mark_included()
    if entry.role == "item":
        entry.is_rate = bool(_PER_UNIT_BEFORE.search(before[-24:]) or _PER_UNIT_AFTER.match(after))
        if len(after) > 3:
            _take_label_from_after(entry, after)


def _is_negative(before: str, after: str, entry: Entry) -> bool:
    if after[:1] == ")" and _OPEN_BRACKET.search(before):
        return True
    if after.rstrip() in ("-", " cr", "cr") and entry.role != "total":
        return True
    return "-" in before and _MINUS.search(before) is not None


def _take_label_from_after(entry: Entry, after: str) -> None:
    """Prose may put the label last: "$5 tip", "48.50 in total"."""
    words = re.split(r" (?:on|at) ", _CLAUSE_END.split(after.lstrip(), maxsplit=1)[0])[0]
    label = read_label("paid" if words.startswith(("paid to ", "sent to ")) else words)
    if label.names or "included" in label.tags or re.search(r"[0-9]", words):
        return
    is_unnamed = entry.label.names == 0 and not entry.says("fare")
    if label.role in ("tip", "total") or (is_unnamed and label.role in ("tax", "card", "service")):
        entry.role, entry.label = label.role, label._replace(tags=label.tags | entry.label.tags)


def _continue_line(text: str, entries: list[Entry], entry: Entry) -> None:
    """A further figure on a line is another column, unless it has a label or a currency of its own."""
    last, gap = entries[-1], text[entry.start : entry.figure_start].lstrip()
    clause = _CLAUSE_END.search(gap) if entry.role == last.role != "item" else None
    if clause and 0 < clause.start() <= clause.end() < len(gap):
        rest = read_label(gap[clause.end() :])
        if rest.role == "item":
            entry.role, entry.label = "item", rest  # in "$5 tip, $40 fare" the word belongs to the first
    if (trailing := currency_after(gap)) and (own := currency_after(text[entry.end : entry.end + 5])):
        last.currency, entry.currency = trailing, own  # "100.00 EUR (108.50 USD)"
    two_currencies = len({entry.currency, last.currency} - {None}) == 2
    if two_currencies and entry.role == "item" and entry.label.names <= 2:
        entry.role, entry.label = last.role, last.label
    elif "=" in gap and not last.is_rate and entry.label.names <= 1 and last.role != "aside":
        entry.role, entry.label = "total", Label("total", FINAL, frozenset({"result"}))
    elif _is_next_column(last, entry, gap):
        if not entry.is_rate or last.is_rate:  # "beer 16.00 (2 @ 8.00)" keeps its first figure
            last.columns = (*(last.columns or (last.amount,)), entry.amount)[-_MOST_COLUMNS:]
            last.amount, last.is_rate = entry.amount, entry.is_rate
        last.end, last.currency = entry.end, last.currency or entry.currency
        return
    entries.append(entry)


def _is_next_column(last: Entry, entry: Entry, gap: str) -> bool:
    if entry.role != "item" or (last.role == "aside" and entry.amount < 0 < last.amount):
        return False  # "10% off, up to $5  -$2.00"
    if last.is_rate and entry.label.names <= 1 and "," not in gap:
        return True
    return entry.label.is_blank and not re.search(r"[,;+]|and", gap)


def _take_label_from_above(text: str, entry: Entry, previous_end: int) -> None:
    """E-mails and narrow slips print "Total" on one line and the figure alone on the next."""
    if re.search(r"[0-9]", text[entry.start : entry.figure_start]):
        return
    lines = text[max(previous_end, entry.start - _LONGEST_LABEL) : entry.start].rstrip().split("\n")
    if len(lines) > 1 and (currency_named(lines[-1].strip()) or _TIMESTAMP.fullmatch(lines[-1])):
        lines.pop()  # a currency or the time of payment, on a line of its own between the two
    if len(lines) > 1 or not previous_end:
        headings = CELL.findall(lines[-1])
        cells = CELL.findall(text[entry.start : entry.start + _LONGEST_LABEL].partition("\n")[0])
        label = read_label(headings[0] if headings and len(headings) == len(cells) else lines[-1].strip())
        is_label = (
            label.strength >= FAIR
            or label.tags & {"deposit", "gift"}
            or (label.role != "item" and not label.names)
        )
        if is_label and not re.search(r"[0-9][.,]", lines[-1]):
            entry.role, entry.label = label.role, label
