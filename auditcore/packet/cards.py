"""The company card's charges, set against the claims."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.packet import CardMatch, Charge
from auditcore.packet.clues import clue
from auditcore.packet.exchange import Exchange, same_currency
from auditcore.packet.fit import currency_of, days_around, rate_between
from auditcore.packet.merchants import is_on_card_as
from auditcore.packet.people import People
from auditcore.text import words

_POSTED = range(-2, 8)  # days after the claim's date
_MOST_TIP, _RATE_SPREAD = Decimal("1.3"), Decimal("0.06")
_MOST_ALIKE = 40  # charges under one key that are looked at
_SURE = "same holder, amount and merchant"


def reconcile(
    claims: Sequence[Claim], charges: Sequence[Charge], people: People, exchange: Exchange
) -> tuple[dict[int, CardMatch], list[Charge]]:
    """The out-of-pocket claims that are on the card, and the charges that nobody claimed. One to one."""
    # One card's statement may have its holder only in its name.
    holders = {file: people.named_in(file.rpartition("/")[2]) for file in {each.file for each in charges}}
    purchases = [
        each._replace(cardholder=each.cardholder or _named(each.memo, people) or holders[each.file])
        for each in _not_refunded(charges)
    ]
    index: dict[object, list[int]] = defaultdict(list)
    for number, charge in enumerate(purchases):
        holder = people.named(charge.cardholder) if charge.cardholder else ""
        if holder or not charge.cardholder:  # else it is the card of someone who claims nothing
            index[holder, charge.date].append(number)
            index[holder, charge.date, charge.amount].append(number)
    pairs = []
    for at, claim in enumerate(claims if purchases else ()):
        for number, days in dict(_near(claim, people.named(claim.employee), index)).items():
            if found := _likeness(claim, purchases[number], days, exchange):
                # A claim that says it was on the card explains the charge before one that does not.
                pairs.append((found[0], not claim.company_paid, abs(days), at, number, found[1]))
    matches: dict[int, CardMatch] = {}
    used: set[int] = set()
    for _, _, _, at, number, why in sorted(pairs):
        if at not in matches and number not in used:
            used.add(number)
            matches[at] = _match(purchases[number], why, people)
    on_card = {at: matches[at] for at in sorted(matches) if not claims[at].company_paid}
    return on_card, [charge for number, charge in enumerate(purchases) if number not in used]


def _named(memo: str, people: People) -> str:
    return people.named(memo) if " " in memo else ""


def _not_refunded(charges: Sequence[Charge]) -> list[Charge]:
    refunds = defaultdict(list)
    for charge in charges:
        if charge.amount < 0:
            refunds[charge.cardholder, -charge.amount].append(charge)
    purchases = []
    for charge in charges:
        possible = refunds.get((charge.cardholder, charge.amount), [])
        if refund := next((each for each in possible[:_MOST_ALIKE] if _takes_back(each, charge)), None):
            possible.remove(refund)
        elif charge.amount > 0:
            purchases.append(charge)
    return purchases


def _takes_back(refund: Charge, charge: Charge) -> bool:
    is_later = not (refund.date and charge.date) or refund.date >= charge.date
    return is_later and is_on_card_as(charge.merchant, refund.merchant)


def _near(claim: Claim, claimant: str, index: dict[object, list[int]]) -> Iterator[tuple[int, int]]:
    """Charges of the claimant or of no named holder, each with its days after the claim."""
    dates = [(None, _POSTED.stop), *days_around(claim.date, _POSTED).items()]
    for holder in {claimant, ""}:
        for date, days in dates:
            for key in ((holder, date), (holder, date, claim.amount), (holder, date, claim.converted)):
                yield from ((number, days) for number in index.get(key, ())[:_MOST_ALIKE])


def _likeness(claim: Claim, charge: Charge, days: int, exchange: Exchange) -> tuple[int, str] | None:
    """A rank, the best first, and the reason."""
    if not claim.amount or claim.amount < 0 or claim.distance:
        return None
    currency = charge.currency or exchange.home
    is_foreign = not same_currency(currency_of(claim, exchange), currency)
    claimed = claim.converted if is_foreign else claim.amount
    is_shop = is_on_card_as(claim.merchant or claim.description, charge.merchant)
    if charge.amount == claimed or (is_foreign and charge.original == claim.amount):
        if is_shop:
            return (
                (0, _SURE) if days in _POSTED else (1, "same amount and merchant, but the charge has no date")
            )
        return (2, "same amount, under another merchant's name") if charge.cardholder or days == 0 else None
    if not is_shop or days not in _POSTED:
        return None
    if is_foreign and claimed is None:
        rate = rate_between(claim.currency or "", currency, claim.date, exchange)
        claimed = claim.amount * rate if rate else charge.amount
    if is_foreign and claimed and abs(charge.amount / claimed - 1) <= _RATE_SPREAD:
        return 3, "same merchant, and the amount may be the claim's once converted"
    if claimed and 1 - _RATE_SPREAD <= charge.amount / claimed <= _MOST_TIP and abs(days) <= 3:
        return 4, "same merchant, and the amounts differ as a tip or an exchange rate would make them"
    return None


def _match(charge: Charge, why: str, people: People) -> CardMatch:
    """Travellers add their own card's statement to prove a rate, and that must not cost them the claim."""
    if why == _SURE and not charge.cardholder:
        return CardMatch(charge, False, "same amount and merchant, but the statement names no holder")
    is_personal = people.owner(charge.file) or people.named_in(charge.file.rpartition("/")[2])
    if why == _SURE and is_personal and not clue("company_card").search(words(charge.file)):
        return CardMatch(charge, False, f"{why}, but the statement may be of the claimant's own card")
    return CardMatch(charge, why == _SURE, why)
