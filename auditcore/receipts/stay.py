"""How many nights a bill covers, and how many people."""

import re

from auditcore.receipts.dates.choosing import LONGEST_STAY, Stay
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.roles import quantity
from auditcore.receipts.page import Page, any_of, find_words, word_list, word_set
from auditcore.receipts.total.choosing import Bill
from auditcore.text.dates import month_number

_NUMERALS = word_list("stay", "numerals")
_COUNT = rf"([0-9]{{1,3}}|{'|'.join(_NUMERALS)})"
_STARTS = r"(?<![\w.,:/#$-])"
_ENDS = r"(?![\w%]|[.,:/-][0-9])"
_NIGHTS_AFTER_LABEL = re.compile(
    rf"\b(?:nights|nts|(?:night|nuit|noche)\(s\)|nachte|nuits|noches|notti)(?: *[:=] *| +){_COUNT}{_ENDS}"
)
_NIGHTS = re.compile(rf"{_STARTS}{_COUNT}(?: ?x)?[ -]?(?:room |hotel )?{any_of('stay', 'nights')}\b")
# "March 2-4" and "2 to 4 March"
_DAYS_OF_MONTH = re.compile(
    r"\b(?:([a-z]{3,9})\.? )?([0-9]{1,2}) ?(?:-|to) ?(?:\1\.? )?([0-9]{1,2})"
    r"(?![0-9:/-]|\.[0-9])(?: ([a-z]{3,9}))?"
)
_DAYS_IN_FIGURES = re.compile(
    r"(?<![0-9/.])([0-9]{1,2})(?:/|\.(?=[0-9]{1,2}\.))([0-9]{1,2})\.? ?(?:-|to|al|au|a|bis) ?"
    r"([0-9]{1,2})[/.]([0-9]{1,2})(?![0-9])"
)
_DAYS_IN_WORDS = re.compile(r"\b([0-9]{1,2}) ?([a-z]{3,9})\.? ?(?:-|to|al|au|bis|out) ?([0-9]{1,2}) ?\2\b")
_ASIAN_NIGHTS = re.compile(r"(?<![0-9])([1-9][0-9]?) ?[泊晚박](?![\w])")
_COUNT_AFTER_LABEL = re.compile(rf"(?: of| size| count)?[ .:#=]{{0,12}}{_COUNT}{_ENDS}")
_COUNT_BEFORE_LABEL = re.compile(rf"{_STARTS}{_COUNT} ?$")
_OPENING_COUNT = re.compile(rf"(?:^ *|[,;(] ?|  |\b(?:for|of|with|x|stay|hotel) ){_COUNT} $")
# Beside a check's number "gst" is no tax.
_TILL_GUESTS = re.compile(r"\b(?:chk|tbl)\b[^\n]{1,40} gst:? {1,3}([1-9][0-9]?)(?![0-9.,%]| %)")
_MEALS = frozenset({"dinner", "lunch", "breakfast", "brunch", "meal", "table"})
_MEAL_FOR = re.compile(rf"\b(?:{'|'.join(sorted(_MEALS))}) for {_COUNT}{_ENDS}(?! (?:day|night))")


def read_nights(page: Page, bill: Bill, stay: Stay | None) -> tuple[int | None, tuple[int, ...]]:
    """The nights and the lines that show them: a stated count, else the dates, else the room charges."""
    if not stay and page.words.isdisjoint(word_set("stay", "lodging")):
        match = None if page.text.isascii() else _ASIAN_NIGHTS.search(page.text)
        return (int(match[1]), (page.line_at(match.start()),)) if match else (None, ())
    counts = _stated_nights(page)
    if stay and len(counts) != 1:
        lines = page.line_at(stay.arrival.start), page.line_at(stay.departure.start)
        return stay.nights, tuple(dict.fromkeys(lines))
    rooms = rooms_among(bill.page, bill.entries)
    if len(counts) > 1 and counts.keys() <= {room.line for room in rooms}:  # one line for each rate
        return sum(counts.values()), tuple(counts)
    if counts:
        line = max(counts, key=counts.__getitem__)
        return counts[line], (line,)
    return _nights_charged(bill.page, [room for room in rooms if room.amount > 0]) or _days_of_one_month(page)


def rooms_among(page: Page, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.role == "item" and is_room(_words(page, entry))]


def _nights_charged(page: Page, rooms: list[Entry]) -> tuple[int, tuple[int, ...]] | None:
    """Like lines for each night, or one line with a quantity."""
    count = (quantity(page, rooms[0]) or 0) if len(rooms) == 1 else len(rooms)
    are_alike = len({tuple(_words(page, room)[-1:]) for room in rooms}) == 1
    return (count, tuple(room.line for room in rooms)) if are_alike and 0 < count <= LONGEST_STAY else None


def read_guests(page: Page) -> tuple[int | None, int | None]:
    """The number of people and its line."""
    labels = word_set("stay", "guests") & page.words
    for label in sorted(labels, key=word_list("stay", "guests").index) if labels else ():
        start = page.text.find(label)
        after = _COUNT_AFTER_LABEL.match(page.text, start + len(label))
        before = _COUNT_BEFORE_LABEL.search(page.before(start)[-12:])
        match = before if _count_leads(page, start) or not after else after
        if match and _count(match[1]) and (label != "party" or match is after):
            return _count(match[1]), page.line_at(start)
    if "gst" in page.words and (match := _TILL_GUESTS.search(page.text)):
        return int(match[1]), page.line_at(match.start())
    may_say = "for" in page.words and not page.words.isdisjoint(_MEALS)
    if may_say and (match := _MEAL_FOR.search(page.text)) and _count(match[1]):
        return _count(match[1]), page.line_at(match.start())
    return None, None


def is_room(words: list[str]) -> bool:
    return not word_set("stay", "room").isdisjoint(words) and word_set("stay", "not_room").isdisjoint(words)


def _count_leads(page: Page, label_start: int) -> bool:
    """In "for 3 people: 120" the count comes before its label; in "table 4 guests 2" it follows."""
    return _OPENING_COUNT.search(page.before(label_start)) is not None


def _words(page: Page, entry: Entry) -> list[str]:
    return find_words(page.text[entry.start : entry.figure_start])


def _stated_nights(page: Page) -> dict[int, int]:
    """Line number to count."""
    if page.words.isdisjoint(word_set("stay", "nights")):
        return {}
    labelled = _NIGHTS_AFTER_LABEL.search(page.text)
    if labelled and 0 < _count(labelled[1]) <= LONGEST_STAY and not _count_leads(page, labelled.start()):
        return {page.line_at(labelled.start()): _count(labelled[1])}
    counts: dict[int, int] = {}
    for _, match in zip(range(LONGEST_STAY), _NIGHTS.finditer(page.text), strict=False):
        if 0 < _count(match[1]) <= LONGEST_STAY and not re.search(
            "cancel|no.show", page.before(match.start())
        ):
            counts.setdefault(page.line_at(match.start()), _count(match[1]))
    return counts


def _days_of_one_month(page: Page) -> tuple[int | None, tuple[int, ...]]:
    for match in _DAYS_OF_MONTH.finditer(page.text):
        nights = int(match[3]) - int(match[2])
        if 0 < nights < 31 and (month_number(match[1] or "") or month_number(match[4] or "")):
            return nights, (page.line_at(match.start()),)
    for match in _DAYS_IN_WORDS.finditer(page.text):
        if month_number(match[2]) and int(match[1]) < int(match[3]):
            return int(match[3]) - int(match[1]), (page.line_at(match.start()),)
    for match in _DAYS_IN_FIGURES.finditer(page.text):
        steps = int(match[3]) - int(match[1]), int(match[4]) - int(match[2])
        if min(steps) == 0 and 0 < max(steps) < 31:  # the month is the figure that stays the same
            return max(steps), (page.line_at(match.start()),)
    return None, ()


def _count(written: str) -> int:
    return int(written) if written.isdigit() else _NUMERALS.index(written) + 1
