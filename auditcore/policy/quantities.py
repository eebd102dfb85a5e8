"""The figures in a sentence: sums of money, percentages and lengths of time."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.policy.wording import any_of, pattern
from auditcore.text import money

_WORDS = vocabulary.load("policy")
NUMBER_WORDS: dict[str, int] = _WORDS["number_words"]
_MULTIPLES: dict[str, int] = _WORDS["multiples"]
_CURRENCY_NAMES: dict[str, str] = _WORDS["currency_names"]
_DAYS: dict[str, Decimal | int] = {
    "hour": Decimal(1) / 24,
    "day": 1,
    "week": 7,
    "fortnight": 14,
    "month": 30,
    "year": 365,
}

# Codes that are also English words count only in capitals.
_WORDLIKE = {"TRY", "PEN", "MAD", "RUB", "COP", "RON"}
_SIGNS = "|".join(
    re.escape(sign) for sign in sorted(money.SYMBOLS, key=len, reverse=True) if not sign[-1].isalpha()
)
_CODES = "|".join(sorted((money.CODES - _WORDLIKE) | {"RS", "RM", "ZŁ", "KČ", "KR"}))
# Rand and naira, but not an id such as R001 or R2.
_LETTER_SIGN = r"(?<![\w-])(?-i:[RN])(?=[1-9](?:\d|[\ ,.]\d\d))"
CURRENCY = (
    rf"(?:(?<![a-z])(?:{_CODES}|(?-i:{'|'.join(sorted(_WORDLIKE))}))(?![a-z])(?:\ ?[$€£₹])?"
    rf"|{_LETTER_SIGN}|(?<![a-z])(?:{_SIGNS}|(?-i:[A-Z]){{1,2}}\$)"
    rf"|{any_of(name for name in _CURRENCY_NAMES if len(name) > 1)})"
)
ANY_CURRENCY = pattern("{currency}", currency=CURRENCY)
# Grouped in threes, or in lakhs; else plain, with either decimal mark.
_NUMBER = r"""(?:[1-9]\d{0,2}(?:,\d\d(?=,\d)){0,3}(?:[,.'\ ]\d{3}(?!\d)){1,3}(?:[.,]\d{1,2})?
    |\d{1,9}(?:[.,]\d{1,4})?|(?<=[$£€])\.\d{1,3}|\.\d\d(?=\ ?(?:/|per\ |a\ )))(?!\d)"""
_FIGURE = pattern(
    r"""{numbered}\ ?\d+(?:\.\d+)*                      # "tier 1" and "section 4.2" are no figures
      | (?P<before>{currency}\ ?)?(?:(?<![\w.,/:])|(?(before)|(?!)))(?P<number>{number})
        (?:\ ?(?P<multiple>{multiples})\b)?(?:[.,]-|/-)?
        (?: \ ?(?P<percent>%|per\ ?cent\b)
          | (?P<minor>p\b|c\b|\ ?¢|\ ?(?:pence|cents?|ct|paise|sen)\b)
          | \+?[\ -]?(?:(?P<working>business|working|work)\ ?|calendar\ |consecutive\ |full\ )?
            (?P<time>hour|day|week|fortnight|month|year)s?\b
          | \ ?(?P<after>{currency})(?!\ ?\d) )?""",
    currency=CURRENCY,
    number=_NUMBER,
    multiples="|".join(_MULTIPLES),
)
# A number with no currency is money only where the words around it leave nothing else.
_BEFORE_BARE = pattern(r"(?:^|[:=<>≤≥(|]|[–—-]\ |{bound}\.?|{before_amount})\ ?$")
_AFTER_BARE = pattern(
    r"""$|[,;)/|]|\+(?!\ ?(?:night|people|person|guest|attendee|mile|km|star|team))|:\ |\.(?!\d)
      | \ [(–—/|-]|[–-]\d|\ {after_amount}|\ {verb}"""
)
_ENDS_BARE = pattern(r"\ ?(?:per\b|/\ ?[a-z]|a\ (?:night|day|week|month|year|head)\b|{ceiling})")
_RANGE = pattern(r"\ ?(?:-|–|—|to|and|up\ to|through)\ ?")
_SPELLED = pattern(
    r"""(?<!any\ )(?P<words>{number}(?:(?:[\ -]|\ and\ ){number}){{0,6}})
        (?:\ \((?P<figures>\d[\d,.]*%?)\)|(?=[\ -](?:{counted}|{currency})))""",
    number=any_of([*NUMBER_WORDS, "hundred", "thousand"]),
    currency=CURRENCY,
)
_SPELLED_AFTER = pattern(
    r"(?<=\d)\ \([a-z\ -]{{3,30}}\)(?=\ (?:\w+\ )?days)", clues=") "
)  # "14 (fourteen) days"
_TELEPHONE = re.compile(r"[- ]0\d{3}\b")
_ONE_PERIOD = pattern(
    r"\b(within|than|after|have)\ (?:a|an)\ (?=(?:calendar\ )?(?:week|fortnight|month|year)\b)"
)
_REPEATED = pattern(
    r"\b[\d,]+\ (?:\w+\ )?(?:dollars|pounds|euros?|per\ ?cent|cents|days)\ \(([^()a-z]*\d[^()]{{0,9}})\)"
)
_LARGE = pattern(r"(?:m|bn|b)\b|\ (?:million|billion|crore)")  # a company's figures, never a claim's
_ORDINAL = pattern(
    r"\b(?:[a-z-]+(?:th|st|nd|rd)\ \()?(\d{{1,3}})(?:th|st|nd|rd)\)?\ day\ (?=following|after)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_BOUNDED = pattern(r"(?:{over}|{under}|\b(?:up\ to|max|maximum|limit|cap))\W*$|^$")
_DATE_GOES_ON = re.compile(r"[/-][01]\d\b")
_HAS_CENTS = re.compile(r"[.,]\d\d$")


class Amount(NamedTuple):
    value: Decimal
    currency: str | None
    start: int
    end: int
    written: str  # its digits, to find its line
    upper: Decimal | None = None  # of a band, "500 to 1,000"


class Span(NamedTuple):
    """A percentage, or a length of time in days."""

    value: Decimal
    start: int
    end: int
    written: str
    working_days: bool = False


class Figures(NamedTuple):
    amounts: tuple[Amount, ...]
    percents: tuple[Span, ...]
    periods: tuple[Span, ...]


def in_figures(text: str) -> str:
    """Write "thirty (30) days", "fifty dollars" and "within a month" with digits."""
    text = _SPELLED_AFTER.sub("", text)
    text = _SPELLED.sub(lambda found: found["figures"] or str(_spelled_value(found["words"])), text)
    return _ORDINAL.sub(r"\1 days ", _REPEATED.sub(r"\1", _ONE_PERIOD.sub(r"\1 1 ", text)))


def _spelled_value(words: str) -> int:
    total = group = 0
    for word in re.split(r"[ -]", words.lower()):
        if word == "thousand":
            total, group = total + (group or 1) * 1000, 0
        elif word == "hundred":
            group = (group or 1) * 100
        else:
            group += NUMBER_WORDS.get(word, 0)
    return total + group


def currency_of(token: str) -> str | None:
    token = " ".join(token.lower().replace("-", " ").split())
    known = _CURRENCY_NAMES.get(token) or money.currency_code(token) or money.currency_code(token[:3])
    return known or (money.read_currency(token) or "$" if token.endswith("$") else None)


def _value(figures: str) -> Decimal:
    """The last mark is the decimal one, unless three digits follow it as they do in a group."""
    last = max(figures.rfind("."), figures.rfind(","))
    if last < 0 or (len(figures) - last == 4 and figures[0] not in "0."):
        return Decimal(re.sub(r"\D", "", figures))
    return Decimal(f"0{re.sub(r'[^0-9]', '', figures[:last])}.{figures[last + 1 :]}")


def _is_bare_amount(text: str, found: re.Match[str]) -> bool:
    digits = found["number"]
    before, after = text[max(0, found.start() - 30) : found.start()], text[found.end() : found.end() + 40]
    if _ENDS_BARE.match(after):
        return True
    if _TELEPHONE.match(after):
        return False
    if _YEAR.fullmatch(digits) and (not _BOUNDED.search(before) or _DATE_GOES_ON.match(after)):
        return False
    return bool(_AFTER_BARE.match(after) and (_HAS_CENTS.search(digits) or _BEFORE_BARE.search(before)))


def _amount(text: str, found: re.Match[str]) -> Amount | None:
    value = _value(found["number"]) * _MULTIPLES.get((found["multiple"] or "").lower(), 1)
    named = [currency_of(token) for token in (found["after"], found["before"]) if token]
    currency = next((code for code in named if code and code != "$"), named[0] if named else None)
    if found["minor"]:
        value, currency = value / 100, "GBP" if found["minor"].strip().lower() in ("p", "pence") else currency
    elif _LARGE.match(text, found.end()) or (not named and not _is_bare_amount(text, found)):
        return None
    return Amount(value, currency, found.start(), found.end(), found["number"])


@lru_cache(maxsize=4096)
def figures(text: str) -> Figures:
    amounts: list[Amount] = []
    percents, periods = [], []
    for found in _FIGURE.finditer(text) if any(map(str.isdigit, text)) else ():
        if not found["number"]:
            continue
        span = Span(_value(found["number"]), found.start(), found.end(), found["number"])
        if found["percent"]:
            percents.append(span)
        elif found["time"] and not found["before"]:
            days = round(span.value * _DAYS[found["time"].lower()], 2)
            periods.append(span._replace(value=days, working_days=bool(found["working"])))
        elif amount := _amount(text, found):
            if amounts and _is_band(text, amounts[-1], amount):
                low = amounts.pop()
                amount = low._replace(
                    end=amount.end, upper=amount.value, currency=low.currency or amount.currency
                )
            amounts.append(amount)
    # "10" in "10-30 days" and "15" in "15 to 20%" are not money.
    starts = [span.start for span in (*percents, *periods)]
    amounts = [a for a in amounts if a.currency or not any(_RANGE.fullmatch(text, a.end, s) for s in starts)]
    return Figures(tuple(amounts), tuple(percents), tuple(periods))


def _is_band(text: str, low: Amount, high: Amount) -> bool:
    joint = _RANGE.fullmatch(text, low.end, high.start)
    if not joint or low.value >= high.value:
        return False
    return "and" not in joint[0].lower() or text[: low.start].lower().endswith("between ")


def has_figure(text: str) -> bool:
    return any(figures(in_figures(text[:400])))
