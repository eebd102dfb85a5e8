"""How people write amounts and currencies. Money is Decimal from here on, never float."""

import re
from decimal import ROUND_HALF_UP, Decimal

ZERO = Decimal("0.00")
CENT = Decimal("0.01")

# A bare "$" stays "$": only the claims can say whose dollar it is.
SYMBOLS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "HK$": "HKD",
    "S$": "SGD", "R$": "BRL", "MX$": "MXN", "$": "$", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR",
    "₩": "KRW", "₪": "ILS", "₦": "NGN", "₱": "PHP", "₺": "TRY", "₽": "RUB", "₴": "UAH", "฿": "THB",
    "₫": "VND", "RS": "INR", "RS.": "INR", "RM": "MYR", "ZŁ": "PLN", "KČ": "CZK",
}  # fmt: skip
CODES = frozenset({
    "AED", "ARS", "AUD", "BDT", "BGN", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK", "DKK", "EGP", "EUR",
    "GBP", "GHS", "HKD", "HUF", "IDR", "ILS", "INR", "ISK", "JPY", "KES", "KRW", "LKR", "MAD", "MXN", "MYR",
    "NGN", "NOK", "NZD", "PEN", "PHP", "PKR", "PLN", "QAR", "RON", "RSD", "RUB", "SAR", "SEK", "SGD", "THB",
    "TRY", "TWD", "UAH", "USD", "UYU", "VND", "ZAR",
})  # fmt: skip
DOLLARS = frozenset({"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD", "ARS", "CLP", "COP", "UYU"})

_GROUPING = re.compile(r"[\s'’]")


def cents(amount: Decimal) -> Decimal:
    """Round half up to two places; adding zero turns -0.00 into 0.00."""
    return amount.quantize(CENT, ROUND_HALF_UP) + ZERO


def plain(amount: Decimal) -> str:
    return f"{cents(amount):f}"


def currency_code(token: str) -> str | None:
    """The ISO code that a symbol or code stands for, or "$" for a bare dollar sign."""
    token = token.strip().upper()
    return token if token in CODES else SYMBOLS.get(token)


def read_number(figures: str, decimal_mark: str = ".") -> Decimal:
    """Digits with any grouping, as a number. The caller has matched them and knows the decimal mark."""
    grouping = "," if decimal_mark == "." else "."
    return Decimal(_GROUPING.sub("", figures).replace(grouping, "").replace(decimal_mark, "."))
