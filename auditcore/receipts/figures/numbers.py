"""Which numbers in a receipt are money, and how much."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.currencies import currency_after, currency_before
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.page import MONTH, Page, any_of
from auditcore.text import money

_MOST_NUMBERS = 10_000
# The rest of a whole number after its first digit: grouped by thousands, by lakhs, or not at all.
_DIGITS = r"(?:[0-9]{0,2}(?:[,.'][0-9]{3}){1,3}|[0-9]?(?:,[0-9][0-9]){1,2},[0-9]{3}|[0-9]{0,8}+)"
# The first digit is not inside another number, a date or a time.
_FIRST = r"(?<![0-9].)(?<![0-9][.,:/'].)"
# Neither the start of a date, nor a percentage, a measure or a time of day.
_LAST = r"""(?![0-9]|[.,/:'][0-9]|[ ]?(?:%|(?:kgs?|km|mi|miles?|lbs?|oz|ml|ltrs?|lit(?:re|er)s?|gal|gallons?
    |kwh|hrs?|hours?|mins?|[ap]m|uhr)\b))"""
# The figures with two decimals: on most receipts, all the money there is.
WITH_CENTS = re.compile(
    rf"""[0-9.]{_FIRST}(?:
        (?<!\.)[0-9]{{0,8}}+[.,][0-9][0-9](?=\n)  # the usual price, tried first for speed
      | (?:(?<!\.){_DIGITS}[.,]|(?<=[ $-]\.))[0-9][0-9]{_LAST}  # any other, and ".05"
    )""",
    re.VERBOSE,
)
# OCR may put a space in the last figure of a line: "12. 50".
_ANY_NUMBER = re.compile(
    rf"[0-9]{_FIRST}(?<![ ]\..){_DIGITS}"
    rf"(?:[.,][0-9][0-9]?|(?:\.[ ]|[ ]\.[ ]?)[0-9][0-9](?=\n|\Z))?{_LAST}",
    re.VERBOSE,
)
_NO_CENTS = r"(?<![0-9].)(?<![0-9] .) ?[0-9][0-9,]{0,12}+(?!\.[0-9][0-9])(?<!,..)"
_SYMBOL_AND_NO_CENTS = re.compile(f"[$€£¥₹]{_NO_CENTS}")
_DOLLAR_AND_NO_CENTS = re.compile(rf"\${_NO_CENTS}")  # one character is found faster than any of five
# A bare number is money only where its clause ends, or goes on to say how it was paid.
_ENDS_CLAUSE = re.compile(
    r" *(?:$|\.(?!\w)|[,;)|(}\"']|[/:]-|- |kr\b)|  "
    r"| *(?:paid|incl|including|plus|and|for|on|in|by|with|cash|only|total|at)\b"
)
_ENDS_PRICE = re.compile(r"(?:[.,:/]-| ?kr\.?| [a-z*])? *(?:$|[|;]|[,.] |\.$|\band\b)")
_AFTER_EXPENSE = re.compile(rf"\b{any_of('figures', 'expenses')}(?: receipt)?[ ,:=-]+$")
_NAMES_MONEY = frozenset({"total", "subtotal", "final", "fare", "tip", "tax", "paid", "cash", "change"})
_MONEY_WORD = re.compile(r"\b(?:amount|amt|cost|price|sum|spent|betrag|montant|importe|importo|bedrag)\b")
_TOTAL_FOR = re.compile(r"total (?:for |\()\w+ [a-z]+\)?:? +$")  # "total for 2 nights 680"
_PRICE_FOLLOWS = re.compile(r"(?:, ?[0-9]{1,2})? +[$€£]?[0-9,]+\.[0-9][0-9] *$")
_BROKEN_PRICE = re.compile(r"(?: [0-9]{1,3} |\b[a-z][.,])$")  # the cents of "12 50" and "S.50"
_LEADS_TO_ID = re.compile(
    r"(?:(?:#|\b(?:no|nr|id|ending|in|on|invoice|receipt|order|check|card|visa)\b)[ .:]*|[*•x]{3} ?)$"
)
_LEADS_TO_YEAR = re.compile(rf"\b{MONTH}\.?(?: [0-9]{{1,2}},?)? $")
_GLUED_SIGN = re.compile(r" (?:kr|rm|[rnp])$")  # "R185" is as often a code or a room
_IN_CODE = re.compile(r"[-/][0-9]")
_CODE_ENDS = tuple(f"{digit}-" for digit in range(10))


def are_too_many(page: Page) -> bool:
    """No receipt has so many numbers, and weighing them would hold up the packet."""
    if len(page.text) < _MOST_NUMBERS:
        return False
    return any(islice(_ANY_NUMBER.finditer(page.text), _MOST_NUMBERS, None))


def shows_whole_amounts(page: Page) -> bool:
    pattern = _DOLLAR_AND_NO_CENTS if page.text.isascii() else _SYMBOL_AND_NO_CENTS
    return pattern.search(page.text) is not None


def all_amounts(page: Page, mark: str | None) -> Iterator[re.Match[str]]:
    """Also "$64", "total 96" and "48.5", which only their neighbours tell from counts and ids.

    `mark` is the decimal mark of a receipt with three decimals.
    """
    matches = list(_ANY_NUMBER.finditer(page.text))
    marks = {match[0][-3] for match in matches if _has_cents(match[0])}
    for match in matches:
        if _has_cents(match[0]) or match[0][-4:-3] == mark:
            yield match
        elif not _IN_CODE.match(page.text, match.end()) and not page.text.endswith(
            _CODE_ENDS, 0, match.start()
        ):
            figure, before, after = match[0], page.before(match.start()), page.after(match.end())
            # Three decimals beside prices with two are litres or a unit price.
            is_measure = {figure[-4:-3]} == marks and " " not in figure and not _has_currency(before, after)
            yield from [match] if not is_measure and _is_money(before, figure, after, bool(marks)) else ()


def possible_prices(page: Page, end: int) -> Iterator[re.Match[str]]:
    """The numbers that end a line or a clause: prices where there are no cents, or else ids and counts."""
    for match in _ANY_NUMBER.finditer(page.text, 0, end):
        before = page.before(match.start())
        stands_free = (not before[-1:].isalnum() or _GLUED_SIGN.search(before)) and match[0][0] != "0"
        if stands_free and not before.endswith(_CODE_ENDS) and _ENDS_PRICE.match(page.after(match.end())):
            yield match


def bare_amounts(page: Page) -> tuple[Figure, ...]:
    """Numbers that may be the amount of a note such as "taxi 48", though nothing says so."""
    return tuple(
        Figure(amount_of(match[0]), page.line_at(match.start()))
        for match in _ANY_NUMBER.finditer(page.text, 0, 200)
        if page.after(match.end()).strip() in ("", ".") and len(match[0]) <= 5
        if _AFTER_EXPENSE.search(page.before(match.start()))
    )


@lru_cache(maxsize=8192)
def amount_of(figure: str, mark: str | None = None) -> Decimal:
    """A mark before the last one or two digits is the decimal mark, and so is `mark` before three."""
    if figure[-3:-2] == "." and figure[:-3].isdigit():  # most are written plainly
        return Decimal(figure)
    figure = figure.replace(" ", "")
    if figure[-4:-3] == mark:
        return Decimal(re.sub("[^0-9]", "", figure)).scaleb(-3)
    mark = next((c for c in figure[-3:-1] if c in ".,"), None)
    whole, _, fraction = figure.rpartition(mark) if mark else (figure, "", "")
    return money.cents(Decimal(f"0{re.sub(r'[^0-9]', '', whole)}.{fraction}0"))


def _has_cents(figure: str) -> bool:
    return figure[-3:-2] in (".", ",")


def _has_currency(before: str, after: str) -> bool:
    """A currency that has no cents, so that "45,000 Ft" is thousands even beside a sum in euros."""
    currency = currency_before(before.strip()) or currency_after(after)
    return currency in money.WRITTEN_WHOLE and "/" not in after[:6]


def _is_money(before: str, figure: str, after: str, others_have_cents: bool) -> bool:
    words = before.strip()
    if currency_before(words) and not re.search(r"[0-9] ?[^\w\s]$|\brm$", words):
        return not after[:1].isalpha() or bool(currency_after(after))
    if sign := _GLUED_SIGN.search(before):
        return read_label(before[: sign.start()]).role == "total" and not after[:1].isalpha()
    if before[-1:].isalpha() or re.fullmatch("0[0-9]+", figure):
        return False
    is_sum = read_label(words).role == "total"
    if currency_after(after, is_sum) and not re.match(r" *\S{1,3} ?[0-9]", after):
        return True
    if not _ENDS_CLAUSE.match(after) or _is_reference(before, figure, after):
        return False
    if re.search(r"[0-9] ?= ?$", before):
        return True  # the result of a sum
    return _is_labelled(before) and not (others_have_cents and len(figure) >= 6 and figure.isdigit())


def _is_reference(before: str, figure: str, after: str) -> bool:
    """An id, the end of a card's number, a room in a column before the price, or part of a number."""
    if (len(figure) == 2 and _BROKEN_PRICE.search(before)) or (
        len(figure) == 4 and _LEADS_TO_YEAR.search(before)
    ):
        return True
    if len(figure) == 1 and re.match(r"\. [a-z]", after):
        return True  # an ordinal: "2. Klasse"
    if re.search(r"[0-9][ ,]*$", before) and not re.search(r"(?<![0-9])[0-9]{1,3} $", before):
        return True
    return len(figure) > 11 or bool(_LEADS_TO_ID.search(before) or _PRICE_FOLLOWS.match(after))


def _is_labelled(before: str) -> bool:
    label = read_label(re.split(r"[0-9][,;.] ", before.strip())[-1])
    if label.role == "aside" or "items" in label.tags or before.endswith("qty "):
        return False
    if label.ends_in_tag and (label.tags & _NAMES_MONEY or _MONEY_WORD.search(before)):
        return True
    return label.role == "total" and bool(_TOTAL_FOR.search(before))
