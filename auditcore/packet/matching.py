"""Claims without a file, and receipts without a claim, paired by what they show."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import TypeVar

from auditcore.model.claims import Claim
from auditcore.model.packet import FileMatch
from auditcore.model.receipts import Attachment
from auditcore.packet.exchange import Exchange
from auditcore.packet.fit import ACCOUNTED_FOR, SAME, Fit, Loose, before_tip, days_around, fit, is_same_sale
from auditcore.packet.merchants import is_alike, telling_words
from auditcore.packet.people import People, name_words
from auditcore.text import person_key

T = TypeVar("T")
_MOST_ALIKE = 12  # receipts under one key of the index; a key that more share says too little
_MOST_OFFERED = 5
_MOST_ADDED_UP = 10
_UNREAD = "no total"  # a key of the index


class Matching:
    """Claims are known by their position. `people` is None for the pages of a file that the claims name."""

    def __init__(
        self,
        claims: Sequence[Claim],
        waiting: Sequence[int],
        files: Sequence[Attachment],
        people: People | None,
        exchange: Exchange,
    ) -> None:
        self.files: dict[int, tuple[str, ...]] = {}
        self.why: dict[int, str] = {}
        self.likely: dict[int, tuple[FileMatch, ...]] = {}
        self._claims, self._people = claims, people
        self._taken: dict[str, Attachment] = {}
        self._doubted: set[int | str] = set()  # claims and files that tie
        self._pair_the_obvious(waiting, files)
        loose = [Loose(file, self._owner(file)) for file in files if file.name not in self._taken]
        index = _Index(loose)
        self._fits: dict[int, list[Fit]] = {}
        for has_its_amount in (True, False):  # the wider search costs ten times as much
            for at in waiting if loose else ():
                if at not in self.files:
                    claim, claimant = claims[at], self._claimant(at)
                    near = index.near(claim, claimant, has_its_amount)
                    self._fits[at] = [fit(claim, claimant, receipt, exchange) for receipt in near]
            self._pair_the_best(SAME, SAME)
        self._share_bills()
        self._add_up_receipts()
        self._pair_the_best(ACCOUNTED_FOR, SAME - 1)
        self._share_logs([each for each in loose if each.file.receipt.document == "mileage log"])
        self._offer_the_likely()
        self._add_copies(each for each in loose if each.name not in self._taken)

    def _owner(self, file: Attachment) -> str:
        return self._people.owner(file.name) if self._people is not None else ""

    def _claimant(self, at: int) -> str:
        return self._people.named(self._claims[at].employee) if self._people is not None else ""

    def _give(self, at: int, files: Iterable[Attachment], why: str) -> None:
        for file in files:
            self.files[at] = (*self.files.get(at, ()), file.name)
            self._taken[file.name] = file
        self.why.setdefault(at, why)

    def _free(self, at: int) -> list[Fit]:
        """The fits that are still to be had."""
        if at in self.files or at in self._doubted:
            return []
        fits = (each for each in self._fits[at] if each.receipt.name not in self._taken)
        return [each for each in fits if each.whose >= 0 and each.receipt.name not in self._doubted]

    def _pair_the_obvious(self, waiting: Sequence[int], files: Sequence[Attachment]) -> None:
        """Most of a month: the only claim and the only receipt of an amount and date, from one merchant."""
        only: dict[Hashable, Attachment | None] = {}
        for file in files:
            if (facts := file.receipt).total and facts.date:
                key = facts.total.amount, facts.date
                only[key] = None if key in only else file
        claims = self._claims
        claimed = Counter((claims[at].amount, claims[at].date) for at in waiting)
        for at in waiting:
            claim = claims[at]
            if not (found := only.get((claim.amount, claim.date))) or claimed[claim.amount, claim.date] > 1:
                continue
            printed, owner = found.receipt.merchant or "", self._owner(found)
            is_its = printed.lower() == claim.merchant.lower() or is_alike(claim.merchant, printed)
            if printed and is_its and (not owner or owner == self._claimant(at)):
                where = f", in {owner}'s folder" if owner else ""
                self._give(at, [found], "same amount, same date, same merchant" + where)

    def _pair_the_best(self, lowest: int, highest: int) -> None:
        """From the best fits down. What ties is left for the reviewer, unless the choice changes nothing."""
        by_score = defaultdict(set)
        for at, fits in self._fits.items():
            for each in fits:
                if lowest <= each.amount <= highest and each.is_sure:
                    by_score[each.score].add(at)
        for score in sorted(by_score, reverse=True):
            rivals: dict[tuple[Loose, ...], dict[int, list[Fit]]] = defaultdict(dict)
            for at in sorted(by_score[score]):
                if best := [each for each in self._free(at) if each.score == score and each.is_sure]:
                    rivals[tuple(each.receipt for each in best)][at] = best
            wanted = Counter(receipt for receipts in rivals for receipt in receipts)
            for receipts, theirs in rivals.items():
                if any(wanted[each] > 1 for each in receipts) or not self._deal_out(receipts, theirs):
                    self._doubted |= {*theirs, *(each.name for each in receipts)}

    def _deal_out(self, receipts: Sequence[Loose], fits: dict[int, list[Fit]]) -> bool:
        """Each of these claims fits each of these receipts equally well."""
        sales: list[Loose] = []
        for receipt in sorted(receipts, key=lambda each: str(each.file.receipt.time)):
            if not any(is_same_sale(receipt.file, sale.file) for sale in sales):
                sales.append(receipt)
        if len(sales) > len(fits):
            return False
        dealt = sales + [receipt for receipt in receipts if receipt not in sales]
        claims = [self._claims[at] for at in fits]
        if len(dealt) == 1 and sum(claim.amount or 0 for claim in claims) <= (dealt[0].total or 0):
            dealt *= len(fits)  # parts of one bill
        elif len(dealt) < len(fits) and len({person_key(claim.employee) for claim in claims}) > 1:
            return False
        for (at, best), receipt in zip(fits.items(), dealt, strict=False):
            self._give(at, [receipt.file], best[receipts.index(receipt)].why)
        return True

    def _share_bills(self) -> None:
        sharing: dict[Loose, dict[int, Fit]] = defaultdict(dict)
        for at in self._fits:
            for each in self._free(at):
                if each.merchant and each.date:
                    sharing[each.receipt][at] = each
        for receipt, claims in sharing.items():
            parts = {at: self._claims[at].amount for at in claims if at not in self.files}
            for at in _adding_up(parts, receipt.total):
                self._give(at, [receipt.file], "same date, same merchant, and its claims add up to its total")
            left = [
                at for at in parts if claims[at].amount == ACCOUNTED_FOR and receipt.name not in self._taken
            ]
            for at in _lines_of(receipt, {at: parts[at] for at in left}):
                self._give(
                    at, [receipt.file], "same date, same merchant, and each of its claims is a part of it"
                )

    def _add_up_receipts(self) -> None:
        for at in self._fits:
            fits = [each for each in self._free(at) if each.merchant or each.date > 1]
            parts = {each.receipt.file.name: each.receipt for each in fits}
            if names := _adding_up({name: parts[name].total for name in parts}, self._claims[at].amount):
                why = "same date or merchant, and the receipts add up to the amount"
                self._give(at, [parts[name].file for name in names], why)

    def _share_logs(self, logs: list[Loose]) -> None:
        by_owner = {log.owner: log for log in logs if log.owner}
        for at in self._fits.keys() - self.files.keys() if logs else ():
            dated = (each.receipt for each in self._fits[at] if each.whose >= 0 and each.date > 1)
            log = next((each for each in dated if each in logs), by_owner.get(self._claimant(at)))
            if log and self._claims[at].distance:
                self._give(at, [log.file], "a mileage log of that day, or in the claimant's folder")

    def _offer_the_likely(self) -> None:
        """Another claim's receipt is offered only as the same purchase, which would make this a duplicate."""
        offers = [(at, each) for at in self._fits.keys() - self.files.keys() for each in self._fits[at]]
        best: dict[Loose, Fit] = {}
        for at, each in sorted(offers, key=lambda offer: (offer[1].score, -offer[0]), reverse=True):
            likeliest, why = best.get(each.receipt, each), each.why
            if each.receipt.name in self._taken:
                is_offered = each.amount >= ACCOUNTED_FOR and each.date > 1
                why += ", but another claim has it"
            else:
                is_outdone = each.amount <= likeliest.amount and each.agreement < likeliest.agreement - 1
                is_mileage = self._claims[at].distance and each.amount < SAME
                is_enough = self._people is None and (each.amount or each.date or each.merchant)
                is_offered = bool(each.is_likely or is_enough) and not is_outdone and not is_mileage
            if is_offered and len(self.likely.get(at, ())) < _MOST_OFFERED:
                best[each.receipt] = likeliest
                self.likely[at] = (*self.likely.get(at, ()), FileMatch(each.receipt.name, why))

    def _add_copies(self, left: Iterable[Loose]) -> None:
        """The itemised bill behind a card slip may show what the policy excludes."""
        offered = {match.file for matches in self.likely.values() for match in matches}
        by_bill = defaultdict(list)
        for receipt in left:
            for key in _bills(receipt.file) if receipt.name not in offered else ():
                by_bill[key].append(receipt)
        for at, names in list(self.files.items()) if by_bill else ():
            first = self._taken[names[0]]
            for copy in [each for key in _bills(first) for each in by_bill.get(key, ())[:_MOST_ALIKE]]:
                is_free = copy.name not in self._taken and copy.owner in ("", self._claimant(at))
                if is_free and is_same_sale(first, copy.file):
                    self._give(at, [copy.file], "")


def narrow_to_own_parts(
    claims: list[Claim], parts: Mapping[str, Sequence[Attachment]], exchange: Exchange
) -> list[Attachment]:
    """Claims that name a file of several receipts, or share a zip, keep their own. Returns the rest."""
    naming = defaultdict(list)
    for at, claim in enumerate(claims if parts else ()):
        if claim.files and all(name in parts for name in claim.files):
            naming[claim.files].append(at)
    bundled: dict[str, Attachment] = {}
    for names, waiting in naming.items():
        receipts = [part for name in names for part in parts[name]]
        is_shared_zip = len(waiting) > 1 and len(names) > 1 and ".zip/" in names[0].lower()
        if len(receipts) == len(names) and not is_shared_zip:
            continue
        bundled |= {part.name: part for part in receipts}
        for at, files in _own_parts(claims, waiting, receipts, exchange).items():
            claims[at] = claims[at]._replace(files=files)
    used = {name for claim in claims for name in claim.files} if bundled else set()
    return [part for part in bundled.values() if part.name not in used]


def _own_parts(
    claims: list[Claim], waiting: list[int], parts: list[Attachment], exchange: Exchange
) -> dict[int, tuple[str, ...]]:
    """The claim names the file, so a likely part is its own, and so is what the others leave."""
    found = Matching(claims, waiting, parts, None, exchange)
    own = {at: (likely[0].file,) for at, likely in found.likely.items() if len(waiting) > 1} | found.files
    used = {name for files in own.values() for name in files}
    left = tuple(part.name for part in parts if part.name not in used)
    return dict.fromkeys(waiting, left if len(waiting) - len(own) == 1 else ()) | own


def _bills(file: Attachment) -> list[Hashable]:
    """Its date with its total, and with its total before the tip."""
    facts = file.receipt
    return [(facts.date, bill) for bill in (facts.total and facts.total.amount, before_tip(facts)) if bill]


def _lines_of(receipt: Loose, parts: dict[int, Decimal | None]) -> Sequence[int]:
    """Several claims for different parts of a bill, such as a folio's room and its dinner."""
    amounts = set(filter(None, parts.values()))
    fits = len(amounts) == len(parts) > 1 and sum(amounts) <= (receipt.total or 0)
    return list(parts) if fits and not receipt.is_a_list else ()


def _adding_up(parts: dict[T, Decimal | None], total: Decimal | None) -> Sequence[T]:
    """The only choice of several parts that comes to the total."""
    amounts = {key: amount for key, amount in parts.items() if amount and total and 0 < amount < total}
    sizes = range(2, len(amounts) + 1) if len(amounts) <= _MOST_ADDED_UP else [len(amounts)]
    choices = (keys for size in sizes for keys in combinations(amounts, size))
    found = [keys for keys in choices if sum(amounts[key] for key in keys) == total]
    return found[0] if len(found) == 1 else ()


class _Index:
    """Receipts by owner and by amount, date and merchant, so that a claim meets only a few."""

    def __init__(self, receipts: list[Loose]) -> None:
        self._under: dict[str | None, dict[Hashable, list[Loose]]] = defaultdict(lambda: defaultdict(list))
        for receipt in receipts:
            facts = receipt.file.receipt
            shops = telling_words(facts.merchant or "")[:2]
            pairs = [(facts.date, other) for other in (*receipt.totals, *shops)]
            for key in (*receipt.totals, *receipt.dates, *shops, *pairs, *[_UNREAD] * (not receipt.total)):
                self._under[receipt.owner][key].append(receipt)
            for key in pairs if receipt.owner else ():
                self._under[None][key].append(receipt)  # in anyone's folder
        # Colleagues at one conference have the same date and amount, and only their names differ.
        unowned = self._under[""]
        for receipt in receipts:
            exact = receipt.file.receipt.date, receipt.total
            for word in receipt.names if len(unowned.get(exact, ())) > _MOST_ALIKE else ():
                unowned[exact, word].append(receipt)

    def near(self, claim: Claim, claimant: str, has_its_amount: bool) -> list[Loose]:
        exact = claim.date, claim.amount
        keys: list[Hashable] = [claim.amount, claim.converted, exact, *product([exact], name_words(claimant))]
        if not has_its_amount:
            shops = telling_words(claim.merchant)[:2] or telling_words(claim.description)
            days = days_around(claim.date, range(-1, 2))
            keys += [claim.date, *shops, _UNREAD, *product(days, (claim.amount, *shops))]
        found: set[Loose] = set()
        for under in (self._under[owner] for owner in {"", claimant, None}):
            groups = (under[key] for key in keys if key in under)
            found.update(*(group for group in groups if len(group) <= _MOST_ALIKE))
            found.update(under.get(exact, ())[:_MOST_ALIKE])  # of a crowd that fits, some must be offered
        return sorted(found, key=lambda receipt: receipt.name)
