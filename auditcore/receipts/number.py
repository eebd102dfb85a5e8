"""The number that a receipt gives to its sale."""

import re
from functools import cache

from auditcore.receipts.page import Page, word_list, word_set
from auditcore.text.dates import find_dates

_MARK = r"(?:number|num|no|nr|n°|id|ref|reference|code|#)"
_CODE = r"((?=[a-z/-]{0,12}[0-9])[a-z0-9][a-z0-9/-]{0,39}+)(?![.,:][0-9]|[\w%]| ?[$€£])"
_BARE_NUMBER = re.compile(rf"(?:^|  |[0-9m] )(?:#|no\.) ?{_CODE}")
_NOT_A_SALE = re.compile(r"\b(?:vat|tax|gst|reg|purchase|customer|member|account|card|per|of)[ .]*$")


def read_receipt_number(page: Page, date_line: int | None) -> tuple[str | None, int | None]:
    """The number of this sale and its line."""
    for label in sorted(page.words & _labels(), key=_number_ranks().__getitem__):
        for match in _pattern(label).finditer(page.text, 0, 20_000):
            if _is_number(page, match):
                return match[2].upper().rstrip("/-"), page.line_at(match.start(2))
    if date_line and ("#" in page.text or "no" in page.words):  # beside the date, a number needs no label
        bare = _BARE_NUMBER.search(page.text.split("\n", date_line)[date_line - 1][:200])
        if bare:
            return bare[1].upper(), date_line
    return None, None


def _is_number(page: Page, match: re.Match[str]) -> bool:
    mark, code = match.groups()
    if code.isdigit() and len(code) > 2:
        return "invoice" in match[0] or not _NOT_A_SALE.search(page.before(match.start())[-12:])
    after = page.after(match.end())
    if not mark and len(code) <= 2 and after and not after.startswith(("  ", ",")):
        return False  # "ticket 2 adults"
    if not mark and ":" in match[0] and "total" in page.before(match.start()):
        return False
    date = next(find_dates(code + after[:16]), None)
    return not (date and date.start == 0 and date.end >= len(code))


@cache
def _pattern(label: str) -> re.Pattern[str]:
    """One pattern a label: a search that starts with a fixed word is many times faster."""
    word = rf"{label}(?<![a-z]{label})(?![a-z])"
    long_code = "" if label in word_set("number", "own") else r"(?(1)|(?=[a-z0-9-]{5}))"
    return re.compile(rf"{word}(?:[ .-]{{0,2}}({_MARK})(?![a-z]))?[ .:#-]{{0,12}}+{long_code}{_CODE}")


@cache
def _labels() -> frozenset[str]:
    return frozenset(_number_ranks())


@cache
def _number_ranks() -> dict[str, int]:
    return {
        label: rank for rank, label in enumerate(word_list("number", "own") + word_list("number", "marked"))
    }
