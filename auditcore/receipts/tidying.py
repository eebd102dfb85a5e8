"""Respell what looks like money and is not, and money that does not look it. Positions are kept."""

import re

from auditcore.receipts.page import Page

_TIME = re.compile(r"(?<![0-9.,])(?:[01]?[0-9]|2[0-3])(\.)[0-5][0-9](?![0-9]|[.,][0-9])")
_LEADS_TIME = re.compile(r"\b(?:time|kl|klo|ore|ora|uhrzeit|zeit|tijd|tid|godz|pukul)[.:]? {1,2}$")
_ENDS_IN_DATE = re.compile(r"[0-9][-/.][0-9]{1,2}[-/.][0-9]{2,4}\.?,? {1,2}(?:- |at |um )?$")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9][0-9](?![0-9]|[.,][0-9])")
_PADDED = re.compile(r"(?<=[0-9][.,][0-9][0-9])00(?![0-9]|[.,/-][0-9])")  # "31,8000"
_DATE_START = re.compile(r"[0-9][-/.][0-9]{1,2}[-/.][0-9][0-9]$")
_LETTER_FOR_DIGIT = re.compile(r"(?<![a-z0-9.,])(?=[0-9o]{0,6}[0-9])[0-9o]{1,6}[.,][0-9o]{2}(?![a-z0-9.,/])")


def tidied(page: Page) -> Page:
    """The same page where nothing needs it."""
    text, changes = page.text, {}
    has_decimal_commas = _DECIMAL_COMMA.search(text) is not None
    after_dates = []
    for match in _TIME.finditer(text):
        before = page.before(match.start())[-24:]
        if _LEADS_TIME.search(before):
            changes[match.start(1)] = ":"
        elif _ENDS_IN_DATE.search(before) and len(match[0]) == 5:
            after_dates.append(match)
    # "2026-03-04 12.50" may be a fare, unless the prices are written another way.
    if has_decimal_commas or (after_dates and _has_marked_prices(text, after_dates)):
        changes |= {match.start(1): ":" for match in after_dates}
    for match in _PADDED.finditer(text):
        if not _DATE_START.search(text, max(0, match.start() - 8), match.start()):
            changes |= dict.fromkeys(range(*match.span()), " ")
    for match in _LETTER_FOR_DIGIT.finditer(text):
        changes |= {at: "0" for at in range(*match.span()) if text[at] == "o"}
    if not changes:
        return page
    return Page("".join([changes.get(at, character) for at, character in enumerate(page.original)]))


def _has_marked_prices(text: str, times: list[re.Match[str]]) -> bool:
    """A time that begins with a zero gives the others away, and so does a symbol on the real prices."""
    return any(time[0][0] == "0" for time in times) or (len(times) > 1 and bool(re.search("[$€£]", text)))
