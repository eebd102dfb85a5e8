"""Respell what looks like money and is not, and money that does not look it. Positions are kept."""

import re
from collections.abc import Iterator

from auditcore.receipts.figures.currencies import currency_after, currency_before
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.figures.numbers import amount_of
from auditcore.receipts.page import Page
from auditcore.text import money

_TIME = re.compile(r"(?<![0-9.,])(?:[01]?[0-9]|2[0-3])(\.)[0-5][0-9](?![0-9]|[.,][0-9])")
_LEADS_TIME = re.compile(r"\b(?:time|kl|klo|ore|ora|uhrzeit|zeit|tijd|tid|godz|pukul)[.:]? {1,2}$")
_ENDS_IN_DATE = re.compile(r"[0-9][-/.][0-9]{1,2}[-/.][0-9]{2,4}\.?,? {1,2}(?:- |at |um )?$")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9][0-9](?![0-9]|[.,][0-9])")
_PADDED = re.compile(r"(?<=[0-9][.,][0-9][0-9])00(?![0-9]|[.,/-][0-9])")  # "31,8000"
_DATE_START = re.compile(r"[0-9][-/.][0-9]{1,2}[-/.][0-9][0-9]$")
_LETTER_FOR_DIGIT = re.compile(r"(?<![a-z0-9.,])(?=[0-9o]{0,6}[0-9])[0-9o]{1,6}[.,][0-9o]{2}(?![a-z0-9.,/])")
_SPACED = re.compile(
    r"(?<![0-9_,:/%#+])(?<![0-9 ]\.)(?<!\w-)([1-9][0-9]{0,2}) ([0-9]{3}(?: [0-9]{3}){0,2}([.,][0-9]{2,3})?)"
    r"(?![0-9]|[.,/-][0-9])"
)
_ENDS_AMOUNT = re.compile(r" *(?:$|[|)]|[.,:]-|[.,;](?: |$)|kr\b|[a-z*]$)|  ")
_GLUED = re.compile(r"([^\W\d]+)\.?$")
_NEAR = 1000  # characters


def tidied(page: Page) -> Page:
    """The same page where nothing needs it."""
    text = page.text
    changes = dict.fromkeys(_points_in_times(page), ":") | dict.fromkeys(_grouping_spaces(page), "'")
    for match in _PADDED.finditer(text):
        if not _DATE_START.search(text, max(0, match.start() - 8), match.start()):
            changes |= dict.fromkeys(range(*match.span()), " ")
    for match in _LETTER_FOR_DIGIT.finditer(text):
        changes |= {at: "0" for at in range(*match.span()) if text[at] == "o"}
    if not changes:
        return page
    return Page("".join([changes.get(at, character) for at, character in enumerate(page.original)]))


def _points_in_times(page: Page) -> Iterator[int]:
    after_dates = []
    for match in _TIME.finditer(page.text):
        before = page.before(match.start())[-24:]
        if _LEADS_TIME.search(before):
            yield match.start(1)
        elif _ENDS_IN_DATE.search(before) and len(match[0]) == 5:
            after_dates.append(match)
    # "2026-03-04 12.50" may be a fare, unless the prices are written another way or a time begins with zero.
    has_symbols = len(after_dates) > 1 and re.search("[$€£]", page.text)
    if has_symbols or any(time[0][0] == "0" for time in after_dates) or _DECIMAL_COMMA.search(page.text):
        yield from (time.start(1) for time in after_dates)


def _grouping_spaces(page: Page) -> Iterator[int]:
    """ "1 234,50" is one figure, unless the 1 is a quantity. The sums show how large a price can be."""
    spaced = [match for match in _SPACED.finditer(page.text) if _may_be_one_figure(page, match)]
    sums = [match for match in spaced if _is_sum(page, match)]
    largest = max((amount_of(match[0]) for match in sums), default=0)
    has_no_sums = not sums and page.words.isdisjoint(("total", "summe", "totalt", "summa"))
    for match in spaced:
        is_marked = "," in match[0] or currency_after(page.after(match.end()))
        if amount_of(match[0]) <= largest or (has_no_sums and is_marked):
            yield from (at for at in range(*match.span()) if page.text[at] == " ")


def _may_be_one_figure(page: Page, match: re.Match[str]) -> bool:
    after = page.after(match.end())
    if _GLUED.search(page.before(match.start())[-12:]) and not _follows_sign(page, match):
        return False  # "A4 500.00"
    if not (match[3] or _ENDS_AMOUNT.match(after) or currency_after(after, True)):
        return False  # "$5 100 pages"
    following = re.match(r" +([0-9][0-9 ]*[.,][0-9][0-9])", after)
    if following and amount_of(following[1]) == int(match[1]) * amount_of(match[2]):
        return False  # a quantity, a price and their product
    if not match[3] or _follows_sign(page, match):
        return True
    nearby = page.text[max(0, match.start() - _NEAR) : match.end() + _NEAR]
    return not re.search(rf"(?<![0-9.,])(?<!(?<![0-9.,])[0-9] )(?<!{match[1]} ){re.escape(match[2])}", nearby)


def _follows_sign(page: Page, match: re.Match[str]) -> bool:
    """Set close, as in "R3 563.00", a sign that is also a word is a currency's."""
    before = page.before(match.start())
    glued = _GLUED.search(before[-12:])
    return bool(
        money.read_currency(glued[1]) or glued[1] == "kr" if glued else currency_before(before.strip())
    )


def _is_sum(page: Page, match: re.Match[str]) -> bool:
    before = page.before(match.start()).strip()
    if not before:
        before = page.text[max(0, match.start() - 80) : match.start()].rstrip().rpartition("\n")[2]
    return (
        bool(currency_before(before))
        or _follows_sign(page, match)
        or read_label(before).role not in ("item", "aside")
    )
