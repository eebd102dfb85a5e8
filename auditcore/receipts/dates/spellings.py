"""Dates in spellings that are looked for only when a receipt shows no usual one, or by its country."""

import datetime
import re

from auditcore.receipts.page import MONTH, Page
from auditcore.text.dates import DateInText, Readings, find_dates, read_date

YEAR_FIRST = frozenset({"JPY", "KRW", "CNY", "TWD", "SEK", "HUF"})

# Eight digits are a date only where a label or a time beside them says so.
_COMPACT = re.compile(
    r"[0-9](?<![0-9]{2})[0-9]{7}(?:(?= {1,3}[0-9]{1,2}:[0-9]{2})|(?<=date: .{8})\b|(?=[/t][0-9]{6}\b))"
)
_ANY_DAY = re.compile(r"[0-9][0-9o]?[-/. ,年]")
_MISREAD = re.compile(r"\b[0-9oli]{1,4}([-/.])(?:[0-9oli]{1,2}|[a-z0]{3})\1[0-9oli]{2,4}\b")
_LETTERS_AS_DIGITS = str.maketrans("oli", "011")
# Each with the spelling that `find_dates` knows. They are compiled on first use.
_RESPELLED = (
    (rf"\b({MONTH})([-/])([0-9]{{1,2}})\2([0-9]{{2}})\b", r"\3 \1 \4"),
    (rf"\b({MONTH}) ([0-9]{{1,2}}),? ([0-9]{{2}})(?= +[0-9]{{1,2}}:|\n)", r"\2 \1 \3"),
    (rf"\b({MONTH}) {{1,2}}([0-9]{{1,2}}) [0-9:]{{5,8}} (?:[a-z]{{2,4}} )?(20[0-9]{{2}})\b", r"\2 \1 \3"),
    (r"\b([0-9]{1,2}) ?[-/.] ?([0-9]{1,2}) ?[-/. ] ?(20[0-9]{2})\b", r"\1/\2/\3"),
    (r"(?:^|(?<=\n)|(?<=[a-z:] ))([0-9]{2}) ([0-9]{2}) (20[0-9]{2})(?![ -]?[0-9]{3})", r"\1/\2/\3"),
    (r"\b(?:date|datum|fecha|data):? +([0-9]{2}) ([0-9]{2}) ([0-9]{2})\b", r"\1/\2/\3"),
    (r"\b([0-9]{1,2}) thang ([0-9]{1,2}),? (?:nam )?([0-9]{4})", r"\3-\2-\1"),
)
_ERA = re.compile(
    r"(令和|民國|民国|\br|\b) ?([0-9]{1,3}) ?[年./] ?([0-9]{1,2}) ?[月./] ?([0-9]{1,2})(?![0-9])"
)
_THAI_MONTHS = ("มค", "กพ", "มีค", "เมย", "พค", "มิย", "กค", "สค", "กย", "ตค", "พย", "ธค")
_THAI = re.compile(r"([0-9]{1,2}) ?([\u0e00-\u0e7f.]{3,7}) ?(2[05][0-9]{2})")
_SHORT = re.compile(r"([23][0-9])([-/.])([01][0-9])\2([0-3][0-9])")


def odd_dates(page: Page) -> list[DateInText]:
    text = page.text
    if ":" in text and (match := _COMPACT.search(text)):
        return _found(match, read_date(match[0], day_first=True))
    if len(_ANY_DAY.findall(text, 0, 2000)) < 2 and text.isascii():  # most notes hold only their amount
        return []
    for pattern, spelling in _RESPELLED:
        if (match := re.search(pattern, text)) and (found := _respelled(match, match.expand(spelling))):
            return found
    if match := _MISREAD.search(text):
        first, middle, last = match[0].split(match[1])
        middle = middle.replace("0", "o") if len(middle) == 3 else middle.translate(_LETTERS_AS_DIGITS)
        parts = first.translate(_LETTERS_AS_DIGITS), middle, last.translate(_LETTERS_AS_DIGITS)
        if found := _respelled(match, match[1].join(parts)):
            return found
    return [] if text.isascii() else _in_asian_calendars(text)


def with_year_first(page: Page, found: list[DateInText]) -> list[DateInText]:
    """Where the year leads, "26/03/04" is in 2026. A year that would come last must be the less likely."""
    turned = []
    for each in found:
        match = _SHORT.fullmatch(page.text, each.start, each.end)
        is_turned = match and not "20" <= match[4] <= match[1]
        day = read_date(f"20{match[1]}-{match[3]}-{match[4]}", True) if match and is_turned else None
        turned.append(each._replace(readings=Readings(day, day)) if day else each)
    return turned


def _in_asian_calendars(text: str) -> list[DateInText]:
    if (match := _THAI.search(text)) and (month := match[2].replace(".", "")) in _THAI_MONTHS:
        return _respelled(match, f"{match[3]}-{_THAI_MONTHS.index(month) + 1}-{match[1]}")
    if match := _ERA.search(text):
        year = int(match[2])
        before_era = 1911 if year > 100 else 2018 if match[1] else 2000  # Taiwan's, Japan's, or none
        return _respelled(match, f"{before_era + year}-{match[3]}-{match[4]}") if year < 130 else []
    return []


def _respelled(match: re.Match[str], written: str) -> list[DateInText]:
    return [DateInText(*match.span(), each.readings) for each in find_dates(written)]


def _found(match: re.Match[str], day: datetime.date | None) -> list[DateInText]:
    return [DateInText(*match.span(), Readings(day, day))] if day else []
