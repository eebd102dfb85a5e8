"""Which way round a header quotes its exchange rates."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from auditcore.packet.table.headers import understand
from auditcore.text.money import named_currency, same_currency

# What follows "per", or stands between "1" and "=": "JPY per USD", "units to the euro", "1 EUR =", "per 100"
_UNIT = re.compile(
    r"(?:\b(?:per|pro|je|par|pour|por|za|to the|to(?= 1\b)|for(?= 1\b))\b"
    r"|^(?:.*[(:])?(?= ?1[^=]*(?:=|\bbuys\b)))"
    r" ?(?P<count>10{0,3}(?!\d))?(?P<unit>[^=()]*)",
    re.IGNORECASE,
)
_DIGITS = Context(prec=15)


class Quote(NamedTuple):
    """A rate is the price of `units` units of `currency`; None is each row's foreign currency."""

    currency: str | None = None
    units: int = 1
    is_per_home: bool = False  # as in "per unit of home currency"

    def is_inverse(self, foreign: str | None) -> bool:
        return self.is_per_home or not same_currency(self.currency, foreign)

    def per_unit(self, rate: Decimal, foreign: str | None) -> Decimal:
        """The price of one unit of the foreign currency."""
        if self.is_inverse(foreign):
            return _DIGITS.divide(self.units, rate)
        return rate if self.units == 1 else rate / self.units

    @property
    def base(self) -> str | None:
        return named_currency(self.currency)


def quote_in(header: str) -> Quote:
    found = _UNIT.search(header[:200].replace("_", " "))
    if found is None:
        return Quote()
    unit = understand(found["unit"].strip())
    return Quote(unit.currency, int(found["count"] or 1), unit.says("converted", "company"))
