"""How people write amounts and currencies. Money is Decimal from here on, never float."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from auditcore import vocabulary

ZERO = Decimal("0.00")
CENT = Decimal("0.01")

_TABLE, _WORDS = vocabulary.load("currencies"), vocabulary.load("currency_words")
_DECIMALS: dict[str | None, int] = {code: places for code, (places, _) in _TABLE["currencies"].items()}
_SMALLEST = {code: Decimal(1).scaleb(-places) for code, places in _DECIMALS.items()}

ISO_CODES: frozenset[str] = frozenset(_TABLE["currencies"])
CODES: frozenset[str] = frozenset(_WORDS["common"].split())  # those that are trusted in prose
DOLLARS: frozenset[str] = frozenset(_WORDS["dollars"].split())
WRITTEN_WHOLE: frozenset[str] = frozenset(_TABLE["whole"].split())
SYMBOLS: dict[str, str] = {sign: code for code, signs in _WORDS["symbols"].items() for sign in signs.split()}
LOCAL_SIGNS: dict[str, str] = {sign: code for code, each in _WORDS["local"].items() for sign in each.split()}
_CURRENCY_NAMES = LOCAL_SIGNS | {
    spelling: code
    for code, (_, name) in _TABLE["currencies"].items()
    for spelling in (code, name.upper().replace(" ", ""))
}

_GROUPING = re.compile(r"[\s'’]")

# No real claim is longer or larger; the bounds also keep every later sum inside Decimal's precision.
_LONGEST_CELL = 60
_TOO_LARGE = Decimal(10) ** 12

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—‒‐‑", "-")
    | dict.fromkeys("’‘ʼ٬", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", "")
    | {"٫": "."}
)
_NOT_A_DIGIT = re.compile("[²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff]")  # 12² must not become 122
# The usual spelling, which skips the general reading: 1234.50, $1,234.50
_PLAIN_AMOUNT = re.compile(r"([$€£]?)((?:[0-9]{1,12}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})\.[0-9]{2})")
# The figures, and what stands before and after them. The point of "Rs.500" is not a decimal mark.
_AMOUNT_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?)(\D*)")
_NO_CENTS = re.compile(r"^(?:[.,:]-{1,2}|/-|[.,](?!\S))")  # 12,-  12:-  500/-  12.
_SIGNS = re.compile(r"[-+()]|\b(?:CR|DR)\b\.?")
_NEGATIVE_BY_SIGNS = {
    "": False, "+": False, "DR": False, "-": True, "()": True, "(-)": True, "CR": True,
}  # fmt: skip


def _figures_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    """Whole figures, ungrouped, in threes or in lakhs with one separator throughout; then any decimals."""
    grouped = rf"(?!0)\d{{1,3}}([{grouping}' ])(?:(?:\d{{3}}\1)*|(?:\d{{2}}\1)+)\d{{3}}"
    return re.compile(rf"(?:\d*|{grouped})(?:[{mark}]\d+)?")


_FIGURES = {".": _figures_pattern(".", ","), ",": _figures_pattern(",", ".")}


def decimals(currency: str | None) -> int:
    """The currency's ISO 4217 number of decimals; two where it is unknown."""
    return _DECIMALS.get(currency, 2)


def cents(amount: Decimal, currency: str | None = None) -> Decimal:
    """Round half up to the currency's smallest unit; adding zero turns -0.00 into 0.00."""
    unit = _SMALLEST.get(currency, CENT)
    return amount if amount and amount.same_quantum(unit) else amount.quantize(unit, ROUND_HALF_UP) + 0


def plain(amount: Decimal, currency: str | None = None) -> str:
    """With the currency's decimals, and no symbol or grouping: 1234.50, 12000, 8.250."""
    return f"{cents(amount, currency):f}"


def named_currency(currency: str | None) -> str | None:
    """Where a code must be given, a bare "$" is USD."""
    return "USD" if currency == "$" else currency


def same_currency(one: str | None, other: str | None) -> bool:
    """An unnamed currency is taken for the other one, and "$" for any dollar."""
    if one is None or other is None or one == other:
        return True
    return (one == "$" and other in DOLLARS) or (other == "$" and one in DOLLARS)


def currency_code(token: str) -> str | None:
    """The ISO code that a symbol or code stands for, or "$" for a bare dollar sign."""
    token = token.strip().upper()
    return token if token in CODES else SYMBOLS.get(token)


def read_number(figures: str, decimal_mark: str = ".") -> Decimal:
    """Digits with any grouping, as a number. The caller has matched them and knows the decimal mark."""
    grouping = "," if decimal_mark == "." else "."
    return Decimal(_GROUPING.sub("", figures).replace(grouping, "").replace(decimal_mark, "."))


def read_currency(cell: str) -> str | None:
    """The currency that a whole cell names: "eur", "€", "Euros", "US Dollar", "USD $", "GBP - Pound"."""
    text = unicodedata.normalize("NFKC", cell).upper().replace(".", "").strip()
    joined = text.replace(" ", "")
    for token in (joined, joined.removesuffix("S")):
        if code := currency_code(token) or _CURRENCY_NAMES.get(token):
            return code
    beside_symbol = joined.strip("$€£¥₹()")
    beside_name = re.fullmatch(r"([A-Z]{3}) ?[-–(:] ?[A-Z ]{4,40}\)?|[A-Z ]{4,40}\(([A-Z]{3})\)", text)
    code = (beside_name[1] or beside_name[2]) if beside_name else beside_symbol
    return code if code in ISO_CODES else None


def read_amount(cell: str, decimal_mark: str | None = None) -> tuple[Decimal, str | None] | None:
    """A cell's amount and the currency that it names, or None unless the whole cell is one amount.

    Without a `decimal_mark` the cell decides, and a lone mark before three digits groups thousands,
    unless the cell names a currency that has three decimals.
    """
    if decimal_mark != "," and (usual := _PLAIN_AMOUNT.fullmatch(cell)):
        return Decimal(usual[2].replace(",", "")), SYMBOLS.get(usual[1])
    parts = _amount_parts(cell)
    if parts is None:
        return None
    figures, negative, currency = parts
    marks = [mark for mark in _possible_marks(figures) if decimal_mark in (None, mark)]
    if not marks:
        return None
    is_other_mark = (marks[0] in figures) != (decimals(currency) == 3)
    amount = read_number(figures, marks[-1] if is_other_mark else marks[0])
    return (-amount if negative else amount), currency


def decimal_mark_of(cell: str) -> str | None:
    """The decimal mark that an amount proves: "." or ",", "either" for 1,234, and None for 1234."""
    if _PLAIN_AMOUNT.fullmatch(cell):
        return "."
    parts = _amount_parts(cell)
    if parts is None or not ("." in parts[0] or "," in parts[0]):
        return None
    marks = _possible_marks(parts[0])
    return "either" if len(marks) == 2 else marks or None


def _possible_marks(figures: str) -> str:
    """The decimal marks with which these figures are a number of a believable size."""
    marks = [mark for mark, pattern in _FIGURES.items() if pattern.fullmatch(figures)]
    return "".join([mark for mark in marks if len(figures) <= 12 or read_number(figures, mark) < _TOO_LARGE])


def _amount_parts(cell: str) -> tuple[str, bool, str | None] | None:
    """The figures, whether they are negative, and their currency."""
    if len(cell) > _LONGEST_CELL:
        return None
    if not cell.isascii():
        if _NOT_A_DIGIT.search(cell):
            return None
        cell = unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)
    match = _AMOUNT_PARTS.fullmatch(cell.strip().removeprefix("'"))
    if match is None or (match[1] in ("R", "r") and match[2].isdigit()):  # R001 is an id, not one rand
        return None
    around = _sign_and_currency(match[1], match[3])
    return (match[2], *around) if around else None


@lru_cache(maxsize=1024)
def _sign_and_currency(before: str, after: str) -> tuple[bool, str | None] | None:
    """What stands around the figures; None where it is anything else."""
    around = f"{before} {_NO_CENTS.sub('', after)}".upper()
    negative = _NEGATIVE_BY_SIGNS.get("".join(_SIGNS.findall(around)).rstrip("."))
    unit = _SIGNS.sub(" ", around).strip()
    currency = read_currency(unit) if unit else None
    is_crowns = unit.rstrip(".") == "KR"  # of several countries, so it names no currency
    if negative is None or (unit and not currency and not is_crowns):
        return None
    return negative, currency
