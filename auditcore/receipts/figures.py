"""Which numbers in a receipt are money, and how much."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from auditcore.model.receipts import Figure
from auditcore.receipts.labels import currency_after, currency_before, read_label
from auditcore.receipts.page import Page, any_of
from auditcore.text import money

_MOST_NUMBERS = 10_000
# The rest of a whole number after its first digit: grouped by thousands, by lakhs, or not at all.
_DIGITS = r"(?:[0-9]{0,2}(?:[,.'][0-9]{3}){1,3}|[0-9]?(?:,[0-9][0-9]){1,2},[0-9]{3}|[0-9]{0,8}+)"
# The first digit is not inside another number, a date or a time.
_FIRST = r"(?<![0-9].)(?<![0-9][.,:/'].)"
# Neither the start of a date, nor a percentage, a measure or a time of day.
_LAST = r"""(?![0-9]|[.,/:][0-9]|[ ]?(?:%|(?:kgs?|km|mi|miles?|lbs?|oz|ml|ltrs?|lit(?:re|er)s?|gal|gallons?
    |kwh|hrs?|hours?|mins?|[ap]m|uhr)\b))"""
_WITH_CENTS = re.compile(
    rf"""[0-9.]{_FIRST}(?:
        (?<!\.)[0-9]{{0,8}}+[.,][0-9][0-9](?=\n)  # the usual price, tried first for speed
      | (?:(?<!\.){_DIGITS}[.,]|(?<=[ $-]\.))[0-9][0-9]{_LAST}  # any other, and ".05"
    )""",
    re.VERBOSE,
)
# OCR may put a space in the last figure of a line: "12. 50".
_ANY_NUMBER = re.compile(
    rf"[0-9]{_FIRST}{_DIGITS}(?:[.,][0-9][0-9]?|(?:\.[ ]|[ ]\.[ ]?)[0-9][0-9](?=\n|\Z))?{_LAST}", re.VERBOSE
)
_NO_CENTS = r"(?<![0-9].)(?<![0-9] .) ?[0-9][0-9,]{0,12}+(?!\.[0-9][0-9])(?<!,..)"
_SYMBOL_AND_NO_CENTS = re.compile(f"[$€£¥₹]{_NO_CENTS}")
_DOLLAR_AND_NO_CENTS = re.compile(rf"\${_NO_CENTS}")  # one character is found faster than any of five
# A bare number is money only where its clause ends, or goes on to say how it was paid.
_ENDS_CLAUSE = re.compile(
    r" *(?:$|\.(?!\w)|[,;)|(}\"']|[/:]-|- |kr\b)|  "
    r"| *(?:paid|incl|including|plus|and|for|on|in|by|with|cash|only|total|at)\b"
)
_MORE_GROUPS = re.compile(
    r"[0-9]{1,3}(?: [0-9]{3}){1,3}(?:[.,][0-9][0-9](?![.,/]?[0-9])|(?=[ ]*(?:\n|\Z)|[.,:]-|[.,;]\s| kr\b))"
)
_EARLIER_GROUPS = re.compile(r"(?<![0-9.,])[0-9]{1,3}(?: [0-9]{3}){0,2} $")
_AFTER_EXPENSE = re.compile(rf"\b{any_of('figures', 'expenses')}(?: receipt)?[ ,:=-]+$")
_NAMES_MONEY = frozenset({"total", "subtotal", "final", "fare", "tip", "tax", "paid", "cash", "change"})
_MONEY_WORD = re.compile(r"\b(?:amount|amt|cost|price|sum|spent|betrag|montant|importe|importo|bedrag)\b")
_TOTAL_FOR = re.compile(r"total (?:for |\()\w+ [a-z]+\)?:? +$")  # "total for 2 nights 680"
_PRICE_FOLLOWS = re.compile(r"(?:, ?[0-9]{1,2})? {2,}[$€£]?[0-9,]+\.[0-9][0-9] *$")
_BROKEN_PRICE = re.compile(r"(?: [0-9]{1,3} |\b[a-z][.,])$")  # the cents of "12 50" and "S.50"
_LEADS_TO_ID = re.compile(r"(?:#|\b(?:no|nr|id|ending|in|on|invoice|receipt|order|check|card|visa)\b)[ .:]*$")


def are_too_many(page: Page) -> bool:
    """No receipt has so many numbers, and weighing them would hold up the packet."""
    if len(page.text) < _MOST_NUMBERS:
        return False
    return any(islice(_ANY_NUMBER.finditer(page.text), _MOST_NUMBERS, None))


def with_cents(page: Page) -> Iterable[re.Match[str]]:
    """The figures with two decimals: on most receipts, all the money there is."""
    return _WITH_CENTS.finditer(page.text)


def shows_whole_amounts(page: Page) -> bool:
    pattern = _DOLLAR_AND_NO_CENTS if page.text.isascii() else _SYMBOL_AND_NO_CENTS
    return pattern.search(page.text) is not None


def with_or_without_cents(page: Page) -> Iterator[re.Match[str]]:
    """Also "$64", "total 96" and "48.5", which only their neighbours tell from counts and ids."""
    matches = list(_ANY_NUMBER.finditer(page.text))
    decimal_marks = {match[0][-3] for match in matches if _has_cents(match[0])}
    for match in matches:
        figure = match[0]
        if _has_cents(figure):
            yield match
        elif _MORE_GROUPS.match(page.text, match.start()):
            continue  # the "1" of "1 900", which is joined to its last group later
        elif figure[-4:-3] in decimal_marks and len(decimal_marks) == 1 and " " not in figure:
            continue  # three decimals on this receipt: litres or a unit price
        elif _is_money(page.before(match.start()), figure, page.after(match.end()), bool(decimal_marks)):
            yield match


def in_last_column(page: Page) -> list[re.Match[str]]:
    """Whole numbers set right at the end of a line: prices where the currency has no cents, or else ids."""
    return [
        match
        for match in _ANY_NUMBER.finditer(page.text)
        if page.text.endswith("  ", 0, match.start()) and not page.after(match.end()).strip()
    ]


def bare_amounts(page: Page) -> tuple[Figure, ...]:
    """Numbers that may be the amount of a note such as "taxi 48", though nothing says so."""
    ends_note = (
        m for m in _ANY_NUMBER.finditer(page.text, 0, 200) if page.after(m.end()).strip() in ("", ".")
    )
    return tuple(
        Figure(amount_of(match[0]), page.line_at(match.start()))
        for match in ends_note
        if _AFTER_EXPENSE.search(page.before(match.start())) and len(match[0]) <= 5
    )


@lru_cache(maxsize=65536)
def amount_of(figure: str) -> Decimal:
    """A mark before the last one or two digits is the decimal mark; any other groups thousands."""
    if figure[-3:-2] == "." and figure.replace(".", "", 1).isdigit():  # most are written plainly
        return Decimal(figure)
    figure = figure.replace(" ", "")
    mark = next((c for c in figure[-3:-1] if c in ".,"), None)
    whole, _, fraction = figure.rpartition(mark) if mark else (figure, "", "")
    return money.cents(Decimal(f"0{re.sub(r'[^0-9]', '', whole)}.{fraction}0"))


def _has_cents(figure: str) -> bool:
    return figure[-3:-2] in (".", ",")


def _is_money(before: str, figure: str, after: str, others_have_cents: bool) -> bool:
    if re.match(r"[-/][0-9]", after) or re.search(r"[0-9]-$", before):
        return False  # part of a date or a code
    label_text = before.strip()
    lead = _EARLIER_GROUPS.search(before)
    if lead and _MORE_GROUPS.match(lead[0] + figure + after) and currency_before(before[: lead.start()]):
        return True
    if currency_before(label_text) and not re.search(r"[0-9] ?[^\w\s]$|\brm$", label_text):
        return not after[:1].isalpha() or bool(currency_after(after))
    if before[-1:].isalpha() or (len(figure) > 1 and figure[0] == "0" and figure.isdigit()):
        return False
    if currency_after(after) and not re.match(r" *\S{1,3} ?[0-9]", after):
        return True
    if re.search(r"[0-9] ?= ?$", before) and _ENDS_CLAUSE.match(after):
        return True  # the result of a sum
    if len(figure) == 2 and _BROKEN_PRICE.search(before):
        return False
    if len(figure) == 4 and before.rstrip().endswith(("***", "•")) and figure.isdigit():
        return False  # the end of a card's number
    if _PRICE_FOLLOWS.match(after):
        return False  # a room or a reference, in a column before the price
    if not _ENDS_CLAUSE.match(after) or len(figure) > 9 or _LEADS_TO_ID.search(before):
        return False
    if re.search(r"[0-9][ ,]*$", before) and not re.search(r"(?<![0-9])[0-9]{1,3} $", before):
        return False
    label = read_label(re.split(r"[0-9][,;.] ", label_text)[-1])
    if label.role == "aside" or "items" in label.tags:
        return False
    if label.ends_in_tag and (label.tags & _NAMES_MONEY or _MONEY_WORD.search(label_text)):
        return not others_have_cents or len(figure) < 6 or " " in figure
    return label.role == "total" and bool(_TOTAL_FOR.search(before))
