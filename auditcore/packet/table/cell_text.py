"""A workbook's cell as its user sees it: its value as text, and the currency of its number format."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from auditcore.text.money import decimal_mark_of, read_currency

# [$€-407], "CHF", \€, or a bare sign; not the padding after _ and *, nor [Red]
_FORMAT_PART = re.compile(r'\[\$([^\]-]*)-?([^\]]*)\]|"([^"]*)"|((?:\\.)+)|[_*].|\[[^\]]*\]|([$£¥€₹₩₪₺₽])')
# Signs that several countries share, by the Windows locale that the format names.
_BY_LOCALE = {
    ("¥", "804"): "CNY", ("¥", "ZH-CN"): "CNY", ("kr", "406"): "DKK", ("kr", "414"): "NOK",
    ("kr", "814"): "NOK", ("kr", "41D"): "SEK", ("kr", "40F"): "ISK",
}  # fmt: skip


def as_texts(row: Sequence[object]) -> list[str]:
    return [value if isinstance(value, str) else as_text(value) for value in row]


@lru_cache(maxsize=4096, typed=True)  # dates and counts recur
def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits; beyond them is binary noise.
        text = f"{Decimal(f'{value:.15g}'):f}" if value % 1 else f"{value:.0f}"
        is_ambiguous = text[-4:-3] == "." and decimal_mark_of(text) == "either"
        return text + "0" if is_ambiguous else text  # the number 1.234 is never a thousand
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


@lru_cache(maxsize=1024)
def currency_of_format(number_format: str) -> str | None:
    for sign, locale, *literals in _FORMAT_PART.findall(number_format[:255].partition(";")[0]):
        shown = (sign or "".join(literals)).replace("\\", "").replace("￥", "¥").strip(". ")
        if currency := _BY_LOCALE.get((shown, locale.upper().lstrip("0"))) or read_currency(shown):
            return currency
    return None
