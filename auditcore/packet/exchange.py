"""The home currency, and conversion into it."""

import datetime
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from operator import itemgetter

from auditcore.model.claims import Claim, Rate
from auditcore.packet.reference import reference_rate, rough_rate
from auditcore.text import some
from auditcore.text.money import DOLLARS, cents, named_currency, same_currency

__all__ = ["Exchange", "home_currency", "reference_rate", "same_currency"]

# How many times a rate may be the reference rate, or the other way round.
_NEAR, _FAR, _INCREDIBLE = Decimal("1.1"), Decimal("1.25"), 3

_Pair = tuple[str, str | None]  # a currency, and the one that its rate is in


def home_currency(
    of_policy: str | None, claims: Sequence[Claim], of_converted: str | None, dollar: str
) -> str | None:
    """The policy's currency, else that of most claims. A bare "$" is the claims' dollar, else `dollar`."""
    if of_policy and of_policy != "$":
        return of_policy
    # A claim that had to be converted is foreign, however many of them there are.
    votes = Counter(
        claim.currency for claim in claims if claim.currency and claim.converted in (None, claim.amount)
    )
    ranked = [currency for currency, _ in votes.most_common()]
    if of_policy == "$" or ranked[:1] == ["$"]:
        # A few "CAD" cells among bare figures are the foreign ones.
        bare = votes["$"] + sum(claim.currency is None for claim in claims)
        return next((code for code in ranked if code in DOLLARS and votes[code] >= bare), dollar)
    return ranked[0] if ranked else of_converted


class Exchange:
    """Converts at a claim's own rate, else at the packet's. One that cannot be right is not applied."""

    def __init__(self, home: str | None, rates: Iterable[Rate]) -> None:
        self.home = home
        self._undated: dict[_Pair, Decimal] = {}
        self._dated: dict[_Pair, list[tuple[datetime.date, Rate]]] = defaultdict(list)
        for rate in rates:
            if rate.date:
                self._dated[rate.currency, rate.base].append((rate.date, rate))
            else:
                self._undated[rate.currency, rate.base] = rate.rate
        for dated in self._dated.values():
            dated.sort(key=itemgetter(0))
        self._bases = sorted({base for _, base in (*self._dated, *self._undated) if base})

    def is_foreign(self, currency: str | None) -> bool:
        if currency is None or currency == self.home:
            return False
        return self.home is None or not same_currency(currency, self.home)

    def rate(self, currency: str, date: datetime.date | None) -> Decimal | None:
        """The latest of the packet's rates on or before the date, else an undated one."""
        return self._credible(self._listed(currency, date), currency, date)

    def convert(self, claim: Claim) -> Decimal | None:
        """The claim's amount at home, or None where it has no amount or no rate."""
        if claim.amount is None:
            return None if claim.converted is None else cents(claim.converted, self.home)
        if claim.currency is None or not self.is_foreign(claim.currency):
            return cents(claim.amount, self.home)
        if claim.converted:
            return cents(claim.converted.copy_sign(claim.amount), self.home)
        rate = self._credible(claim.rate, claim.currency, claim.date) or self.rate(claim.currency, claim.date)
        # A rate turned round is cut off after 15 digits, which must not tip a half cent.
        return cents(round(claim.amount * rate, 7), self.home) if rate else None

    def warnings(self, claims: Iterable[Claim]) -> list[str]:
        """One for each currency with a rate far from the reference rate, and for each fate of such a rate."""
        far: dict[tuple[str, bool], list[tuple[Claim, Decimal, Decimal]]] = defaultdict(list)
        for claim in claims:
            if not claim.currency or not claim.amount or not self.is_foreign(claim.currency):
                continue
            own = abs(claim.converted / claim.amount) if claim.converted else claim.rate
            rate = own or self._listed(claim.currency, claim.date)
            usual = rate and rough_rate(claim.currency, self.home, claim.date)
            if rate and usual and _is_far(rate, usual):
                is_applied = bool(claim.converted or self._credible(rate, claim.currency, claim.date))
                far[claim.currency, is_applied].append((claim, rate, usual))
        return [self._warning(found, is_applied) for (_, is_applied), found in far.items()]

    def _warning(self, found: list[tuple[Claim, Decimal, Decimal]], is_applied: bool) -> str:
        claim, rate, usual = found[0]
        fate = "It was applied all the same" if is_applied else "It was not applied"
        turned = ", and looks quoted the other way round" if _times_off(1 / rate, usual) < _NEAR else ""
        names = some([each.name for each, _, _ in found])
        return (
            f"The exchange rate for {names}, {_short(rate)} {self.home} per {claim.currency}, is far from "
            f"the reference rate of about {_short(usual)}{turned}. {fate}; check it, and correct it in the "
            "claim or the rates file."
        )

    def _credible(self, rate: Decimal | None, currency: str, date: datetime.date | None) -> Decimal | None:
        usual = rate and rough_rate(currency, self.home, date)
        return None if rate and usual and _times_off(rate, usual) > _INCREDIBLE else rate

    def _listed(self, currency: str, date: datetime.date | None) -> Decimal | None:
        code, home = named_currency(currency) or "", named_currency(self.home)
        rate = self._in(None, code, date)
        for base in self._bases:
            foreign, at_home = self._in(base, code, date), self._in(base, home or base, date)
            rate = rate or (foreign and at_home and foreign / at_home)
        return rate

    def _in(self, base: str | None, code: str, date: datetime.date | None) -> Decimal | None:
        if code == base:
            return Decimal(1)
        dated = self._dated.get((code, base), [])
        position = bisect_right(dated, date, key=itemgetter(0)) if date else 0
        if not date or not position:
            return self._undated.get((code, base))
        day, rate = dated[position - 1]
        return None if rate.most_days and (date - day).days > rate.most_days else rate.rate


def _times_off(rate: Decimal, usual: Decimal) -> Decimal:
    return max(rate / usual, usual / rate)


def _is_far(rate: Decimal, usual: Decimal) -> bool:
    off = _times_off(rate, usual)
    return off > _FAR or _times_off(1 / rate, usual) < _NEAR < off


def _short(rate: Decimal) -> str:
    return f"{Context(prec=4).create_decimal(rate).normalize():f}"
