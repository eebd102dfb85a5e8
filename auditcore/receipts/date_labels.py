"""Which of a receipt's dates is that of the purchase, going by the words beside or above each."""

import re

from auditcore.receipts.page import CELL, Page, find_words, word_set
from auditcore.text.dates import DateInText

_REACH = 600  # characters above and below a date in which its label may stand
_LONGEST_BOOKING = 365  # days between paying and travelling
_OTHER, _JOURNEY, _PERIOD, _BARE, _CLOCKED, _END, _DATED, _PURCHASE = -3, -2, -1, 0, 1, 2, 3, 5
_PAID = frozenset({"paid", "charged", "payment", "purchase", "purchased"})
_PART_PAID = frozenset({"deposit", "advance", "folio"})
_KINDS = ("purchase", "issue", "journey", "start", "end", "other")
_DIGIT = re.compile("[0-9]")
_PRICED = re.compile(r" *[a-z].* [0-9]+[.,][0-9][0-9]$")
_CLOCK = re.compile(r"[0-9]:[0-5][0-9](?![0-9])")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[,.]?")
_AFTER_NUMBER = re.compile(r"[0-9]\S* +(?:-|del|du|vom|am|van|de|of|on|from|dated|placed on) $")
_PLACE = re.compile(r" *[a-z][a-z .-]{2,30}, (?:den |le |am )?")  # a letter's "Bonn, 9.5.2026"
_RANGE_GOES_ON = re.compile(r" ?(?:-|to|bis) ?[0-9]")
_RANGE_BEGAN = re.compile(r"[0-9] ?(?:to| -) $")


def purchase_date(page: Page, found: list[DateInText], day_first: bool) -> DateInText:
    """Among equals the first is taken, unless the text is about something paid before or after its time."""
    labels = [_label(page, each) for each in found]
    is_booked = not page.words.isdisjoint(word_set("dates", "paid_before"))
    is_metered = not page.words.isdisjoint(word_set("dates", "paid_after"))
    ranks, has_begun = [], False
    for each, words in zip(found, labels, strict=True):
        is_end = has_begun and (is_metered or not is_booked) and _says(words, "end")
        ranks.append(_END if is_end else _rank(page, each, words))
        has_begun |= _says(words, "start")
    best = max(ranks)
    chosen = found[ranks.index(best)]
    if best not in (_BARE, _CLOCKED):
        return chosen
    day = chosen.readings.choose(day_first)
    days = [
        (each.readings.choose(day_first), each) for each, rank in zip(found, ranks, strict=True) if rank >= 0
    ]
    near = [pair for pair in days if abs((pair[0] - day).days) <= _LONGEST_BOOKING]
    if (
        page.is_about_lodging()
        and len(postings := [p for p in near if not page.before(p[1].start).strip()]) > 2
    ):
        return max(postings, key=lambda pair: pair[0])[1]
    if is_booked:
        first = min(near, key=lambda pair: pair[0])
        return first[1] if first[0] < day else chosen
    # A card is often charged in the night after the day in the heading.
    return near[0][1] if (day - near[0][0]).days == 1 and page.line_at(near[0][1].start) <= 3 else chosen


def prepayment_date(
    page: Page, found: list[DateInText], arrival: DateInText, day_first: bool
) -> DateInText | None:
    """The day on which a stay was paid for in advance, as a booking site's receipt gives it."""
    if page.words.isdisjoint(_PAID) or not page.words.isdisjoint(_PART_PAID):
        return None
    earlier = (each for each in found if each.readings.choose(day_first) < arrival.readings.choose(day_first))
    return next((each for each in earlier if not _PAID.isdisjoint(_label(page, each))), None)


def _rank(page: Page, found: DateInText, words: list[str]) -> int:
    if _says(words, "other") or "return" in words:
        return _OTHER
    if _says(words, "journey") and not _says(words, "purchase"):
        return _JOURNEY
    before, after = page.before(found.start), page.after(found.end)
    is_clocked = bool(_CLOCK.search(before[-14:] + after[:14]))
    is_period = _RANGE_GOES_ON.match(after) or _RANGE_BEGAN.search(before)
    if is_period and not is_clocked and not _says(words, "purchase"):
        return _PERIOD
    if before[-1:] in ("-", "/") or "a" <= before[-1:] <= "z":  # part of a longer code
        return _JOURNEY + is_clocked + 2 * _says(words, "issue")
    if _says(words, "purchase"):
        return _PURCHASE + (not _says(words, "order"))
    if _says(words, "issue") and not _says(words, "start"):
        return _DATED + is_clocked
    return _DATED if not after.strip() and _PLACE.fullmatch(_WEEKDAY.sub("", before)) else int(is_clocked)


def _says(words: list[str], kind: str) -> bool:
    return not word_set("dates", kind).isdisjoint(words)


def _label(page: Page, found: DateInText) -> list[str]:
    before = _WEEKDAY.sub("", page.before(found.start))
    if before.startswith("subject:"):
        return []
    if _AFTER_NUMBER.search(before):  # "order 1188 of 4 March"
        return find_words(before)[:1]
    words = find_words(re.split(r"[0-9]{2}|[,;] ", before)[-1])[-3:]
    if words and (not before.endswith("  ") or any(_says(words, kind) for kind in _KINDS)):
        return words
    return find_words(label_apart(page, found, below=False))[-3:] or words


def label_apart(page: Page, found: DateInText, *, below: bool) -> str:
    """The heading of a date's column, or its place in a block of labels that a block of values follows."""
    before = page.before(found.start)
    start = found.start - len(before)
    row = before + page.after(found.start)
    above = [line for line in page.text[max(0, start - _REACH) : start].split("\n") if line.strip(" -=_|")]
    if below:
        above = page.text[start : start + _REACH].split("\n")[1:2]
    cells = list(CELL.finditer(row))
    if len(cells) == 1 and above and len(CELL.findall(above[-1])) == 1:
        words = above[-1].split()
        is_one_word = " " not in page.text[found.start : found.end]
        if len(words) == len(row.split()) > 1 and is_one_word and not _CLOCK.search(row):
            return words[min(len(before.split()), len(words) - 1)]
        rest = page.text[start : start + _REACH].split("\n")
        return "" if below or find_words(_WEEKDAY.sub("", before)) else _in_block(above, rest)
    if not above or _DIGIT.search(above[-1]):
        return ""
    headings = list(CELL.finditer(above[-1]))
    if len(headings) == len(cells):
        heading = headings[sum(cell.end() <= len(before) for cell in cells)]
    else:
        heading = min(headings or cells, key=lambda each: abs(each.start() - len(before)))
        if abs(heading.start() - len(before)) > 3:
            return ""
    # A column of postings is headed "Date" too, and its first row is no more the purchase than any other.
    is_table = _DIGIT.match(page.text[start + len(row) : start + _REACH].lstrip()) and not before.strip()
    return "" if is_table and heading[0] in word_set("dates", "issue") else heading[0]


def _in_block(above: list[str], rest: list[str]) -> str:
    earlier = next((n for n, line in enumerate(reversed(above)) if not _DIGIT.search(line)), len(above))
    later = next(
        (n for n, line in enumerate(rest) if not _DIGIT.search(line) or _PRICED.match(line)), len(rest)
    )
    labels = above[: len(above) - earlier][-earlier - later :]
    if later and len(labels) == earlier + later > 1 and not any(map(_DIGIT.search, labels)):
        return labels[earlier].strip()
    return "" if earlier or len(above[-1].split()) > 3 else above[-1].strip()
