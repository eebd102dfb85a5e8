"""Dates in spellings that are looked for only when a receipt shows no usual one."""

import re

from auditcore.dates import DateInText, Readings, find_dates, read_date
from auditcore.receipts.page import Page

# Eight digits are a date only where a label or a time beside them says so.
_COMPACT = re.compile(
    r"[0-9](?<![0-9]{2})[0-9]{7}(?:(?= {1,3}[0-9]{1,2}:[0-9]{2})|(?<=date: .{8})\b|(?=[/t][0-9]{6}\b))"
)
_MISREAD = re.compile(r"\b[0-9oli]{1,4}([-/.])[0-9oli]{1,2}\1[0-9oli]{2,4}\b")
_LETTERS_AS_DIGITS = str.maketrans("oli", "011")
_VIETNAMESE = re.compile(r"([0-9]{1,2}) thang ([0-9]{1,2}),? (?:nam )?([0-9]{4})")
_ERA = re.compile(r"(令和|民國|民国) ?([0-9]{1,3}) ?年 ?([0-9]{1,2}) ?月 ?([0-9]{1,2})")
_YEAR_BEFORE_ERA = {"令和": 2018, "民國": 1911, "民国": 1911}


def odd_dates(page: Page) -> list[DateInText]:
    text = page.text
    if ":" in text and (match := _COMPACT.search(text)):
        return _found(match, match[0])
    if "thang" in page.words and (match := _VIETNAMESE.search(text)):
        return _found(match, "/".join(match.groups()))
    if "年" in text and (match := _ERA.search(text)):
        return _found(match, f"{_YEAR_BEFORE_ERA[match[1]] + int(match[2])}-{match[3]}-{match[4]}")
    if not page.words.isdisjoint(("o", "l", "i")) and (match := _MISREAD.search(text)):
        respelled = find_dates(match[0].translate(_LETTERS_AS_DIGITS))
        return [DateInText(*match.span(), each.readings) for each in respelled]
    return []


def _found(match: re.Match[str], written: str) -> list[DateInText]:
    day = read_date(written, day_first=True)
    return [DateInText(*match.span(), Readings(day, day))] if day else []
