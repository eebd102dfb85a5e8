"""The company card's charges, set against the claims."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.packet import CardMatch, Charge, Person
from auditcore.model.receipts import Attachment
from auditcore.packet.card_numbers import cards_in
from auditcore.packet.clues import clue
from auditcore.packet.exchange import Exchange, same_currency
from auditcore.packet.fit import RATE_SPREAD, claim_currency, days_around, rate_between
from auditcore.packet.merchants import is_on_card_as
from auditcore.packet.people import People, name_words
from auditcore.text import fold_text

_POSTED = range(-2, 8)  # days after the claim's date
_MOST_TIP = Decimal("1.3")
_MOST_ALIKE = 40  # charges under one key that are looked at
_LIKENESSES = (  # the closest first
    "same amount and merchant",
    "same amount, under another merchant's name",
    "same merchant, and the amount may be the claim's once converted",
    "same merchant, and a tip or an exchange rate could explain the difference",
)


def match_charges(
    claims: Sequence[Claim],
    charges: Sequence[Charge],
    files: Mapping[str, Attachment],
    people: People,
    exchange: Exchange,
) -> tuple[dict[int, CardMatch], list[Charge]]:
    """The out-of-pocket claims that are on the card, and the charges that nobody claimed. One to one."""
    purchases = _not_refunded(charges)
    holders = [_holder(charge, people) for charge in purchases]
    index: dict[object, list[int]] = defaultdict(list)
    for number, (charge, (holder, _)) in enumerate(zip(purchases, holders, strict=True)):
        index[holder, charge.date].append(number)
        index[holder, charge.date, charge.amount].append(number)
    pairs = []
    for at, claim in enumerate(claims if purchases else ()):
        for number, days in dict(_near(claim, people.named(claim.employee), index)).items():
            rank = _likeness(claim, purchases[number], days, files, exchange)
            doubt = _doubt(claim, purchases[number], holders[number], files)
            if rank == 0 or (rank and (not doubt or days == 0)):
                # A claim that says it was on the card explains the charge before one that does not.
                pairs.append((rank, doubt, not claim.company_paid, abs(days), at, number))
    matches: dict[int, CardMatch] = {}
    used: set[int] = set()
    for rank, doubt, _, _, at, number in sorted(pairs):
        if at not in matches and number not in used:
            used.add(number)
            why = f"{_LIKENESSES[rank]}, but {doubt}" if doubt else f"same holder, {_LIKENESSES[rank]}"
            matches[at] = CardMatch(purchases[number], not rank and not doubt, why)
    on_card = {at: matches[at] for at in sorted(matches) if not claims[at].company_paid}
    return on_card, [charge for number, charge in enumerate(purchases) if number not in used]


def with_holders(charges: list[Charge], staff: Sequence[Person]) -> list[Charge]:
    """Where the statement gives only a card's number, the staff list may say whose it is."""
    cards = Counter(person.card for person in staff)
    holders = {person.card: person.name for person in staff if person.card and cards[person.card] == 1}
    return [each._replace(cardholder=each.cardholder or holders.get(each.card, "")) for each in charges]


def _doubt(
    claim: Claim, charge: Charge, holder: tuple[str | None, str], files: Mapping[str, Attachment]
) -> str:
    """A receipt that shows the card's number needs no holder."""
    name, doubt = holder
    if not name and charge.card and any(charge.card in cards_in(files[each].text) for each in claim.files):
        doubt = ""
    return doubt or "the charge has no date" * (charge.date is None)


def _holder(charge: Charge, people: People) -> tuple[str | None, str]:
    """The claimant whose card it is, and any doubt of that. "" may be anyone, and None claims nothing."""
    whose_file = people.named_in(charge.file.rpartition("/")[2]) or people.owner(charge.file)
    written = charge.cardholder or (" " in charge.memo and people.named(charge.memo)) or whose_file
    if not written or not people:
        return "", "nothing says that the card is the claimant's"
    if holder := people.named(written):
        # Travellers add their own card's statement to prove a rate, and that must not cost them the claim.
        is_personal = whose_file and not clue("company_card").search(fold_text(charge.file))
        return holder, "the statement may be of the claimant's own card" if is_personal else ""
    holder, doubt = people.named_in(written), f"it is {written}'s card"  # Bob may be ROBERT
    if holder and name_words(holder)[-1] in name_words(written):
        return holder, doubt
    may_be_anyones = clue("shared_card").search(fold_text(written)) or people.has_other_scripts
    return "" if may_be_anyones else None, doubt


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
    for date, days in [(None, _POSTED.stop), *days_around(claim.date, _POSTED).items()]:
        for holder in {claimant, ""}:
            for key in ((holder, date), (holder, date, claim.amount), (holder, date, claim.converted)):
                yield from ((number, days) for number in index.get(key, ())[:_MOST_ALIKE])


def _likeness(
    claim: Claim, charge: Charge, days: int, files: Mapping[str, Attachment], exchange: Exchange
) -> int | None:
    """Its place among `_LIKENESSES`."""
    if not claim.amount or claim.amount < 0 or claim.distance:
        return None
    is_foreign = not same_currency(claim_currency(claim, exchange), charge.currency or exchange.home)
    is_shop = is_on_card_as(claim.merchant or claim.description, charge.merchant)
    if (is_foreign and charge.original == claim.amount) or charge.amount == _billed(claim, is_foreign):
        printed = (files[name].receipt.merchant or "" for name in claim.files)
        return 0 if is_shop or any(is_on_card_as(each, charge.merchant) for each in printed) else 1
    if not is_shop:
        return None
    ratio = charge.amount / (_billed(claim, is_foreign) or _converted(claim, charge, exchange))
    if is_foreign and abs(ratio - 1) <= RATE_SPREAD:
        return 2
    return 3 if 1 - RATE_SPREAD <= ratio <= _MOST_TIP and days <= 3 else None


def _billed(claim: Claim, is_foreign: bool) -> Decimal | None:
    return claim.converted if is_foreign else claim.amount


def _converted(claim: Claim, charge: Charge, exchange: Exchange) -> Decimal:
    """Without any rate, the charge may well be the claim."""
    rate = rate_between(claim.currency or "", charge.currency or exchange.home, claim.date, exchange)
    return claim.amount * rate if claim.amount and rate else charge.amount
