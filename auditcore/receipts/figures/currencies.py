"""The currency that stands beside a figure or that a whole receipt names, from the one currency table."""

import re
from functools import cache, lru_cache

from auditcore import vocabulary
from auditcore.receipts.page import Page, lowered, word_set
from auditcore.text import money

_SIGN = re.compile(
    r"(?<![a-z])(?:[a-z]{1,3}\$|[a-zł]{1,7}(?![a-z]))|[$€£¥₹₩₪₦₱₺₽₴฿₫₾₸₡₲₼円元원ƒ]"
    r"|(?:đ|руб|грн|лв)(?![^\W\d])|บาท"
)
_NAMES_SUM = re.compile(r"tota|amount|summe|due|paid|betrag|osszesen|fizetendo|toplam|tutar")
_STATED = re.compile(r"(?i:\b(?:(?:amounts?|prices?) (?:are )?in|currency:?)) +([A-Z]{3})\b")
_THREE_DECIMALS = r"(?<![0-9][.,/])(?<![0-9])[0-9]{1,3}(?:[ ,]?[0-9]{3})?([.,])[0-9]{3}(?![0-9]|[.,][0-9])"
_ENDS_IN_THREE_DECIMALS = re.compile(rf"{_THREE_DECIMALS}\)? *$", re.MULTILINE)


def currency_named(token: str) -> str | None:
    """Not for a sign that is also a word or an abbreviation: "gel", "top", "ft"."""
    return None if token in word_set("currencies", "also_words") else _any_currency(token)


@lru_cache(maxsize=8192)
def currency_before(label: str) -> str | None:
    """The currency that a label ends with, as in "total usd", "total (eur):" and "us$"."""
    tail = label.rstrip(" :()-=*.")[-12:]
    read = _any_currency if _NAMES_SUM.search(label) else currency_named
    found = None
    for match in _SIGN.finditer(tail):
        code = read(match[0])
        if code != "$" or not found:  # "cad $" is Canadian
            found = code
        if match.end() == len(tail):
            return found
    return None


@lru_cache(maxsize=2048)
def currency_after(rest: str, is_sum: bool = False) -> str | None:
    match = _SIGN.match(rest.lstrip(",.:/-").lstrip(" ("))
    if not match:
        return None
    is_alone = len(match[0]) > 1 and rest.strip(" ().,:/-") == match[0]  # one letter is a tax code
    return _any_currency(match[0]) if is_sum and is_alone else currency_named(match[0])


def page_currencies(page: Page) -> tuple[str | None, set[str]]:
    """The one that the text says its amounts are in, and those whose code or symbol is printed anywhere."""
    if page.text.isascii() and page.words.isdisjoint(_currency_words()):
        return None, set()
    named = {
        word.upper() for word in page.words & _currency_words() if currency_named(word) == word.upper()
    } & money.CODES
    return _stated(page), named | {money.SYMBOLS[symbol] for symbol in "€£₹" if symbol in page.original}


def _stated(page: Page) -> str | None:
    """ "Amounts in FJD", or its name in full."""
    if code := _STATED.search(page.original):
        return code[1] if code[1] in money.ISO_CODES else None
    for unit in sorted(page.words & word_set("currencies", "units")):
        words = page.before(page.text.find(unit)).replace("(", " ").split()[-3:]
        names = (money.read_currency(" ".join([*words[start:], unit])) for start in range(len(words)))
        return next(filter(None, names), None)
    return None


def three_decimals(page: Page) -> tuple[str, str] | None:
    """The currency and decimal mark of a receipt in dinars or rials, where 8.250 is not thousands."""
    signs = _three_decimal_signs()
    found = sorted(signs.keys() & page.words) if not page.words.isdisjoint(_currency_words()) else []
    if ".d" in page.text or "r.o" in page.text or not page.text.isascii():
        found += [sign for sign in signs if "." in sign and sign in page.text]
    for sign in found:
        pattern = rf"\b{sign}[ .:)]*{_THREE_DECIMALS}|{_THREE_DECIMALS} *{sign}\b"
        if beside := re.search(pattern, page.text):
            return signs[sign], beside[1] or beside[2]
        is_malaysian = not page.words.isdisjoint(("sdn", "rm"))  # whose companies end in "Bhd"
        if (
            sign.upper() == signs[sign]
            and not is_malaysian
            and (column := _ENDS_IN_THREE_DECIMALS.search(page.text))
        ):
            return signs[sign], column[1]
    return None


def _any_currency(token: str) -> str | None:
    return _signs().get(token) or ("$" if token.endswith("$") else None)


@cache
def _signs() -> dict[str, str]:
    signs = {code: code for code in money.ISO_CODES} | money.LOCAL_SIGNS | money.SYMBOLS
    plurals = {f"{sign}S": code for sign, code in signs.items() if len(sign) > 3}
    lower = {lowered(sign): code for sign, code in (plurals | signs).items()}
    lower.pop("svc", None)  # a service charge
    return lower | {"ƒ": "HUF"}  # as `lowered` writes "Ft"


@cache
def _currency_words() -> frozenset[str]:
    """A cheap guard for all that is read from the whole page."""
    return word_set("currencies", "units").union(_signs(), ("currency", "amounts", "prices")) - {"r", "all"}


@cache
def _three_decimal_signs() -> dict[str, str]:
    """Iraqi prices are whole thousands, whatever the standard allows."""
    signs = _signs() | vocabulary.load("receipts")["currencies"]["dotted"]
    return {sign: code for sign, code in signs.items() if money.decimals(code) == 3 and code != "IQD"}
