"""Claims that resemble each other. Only neighbours in sorted order are compared, to stay linear."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from auditcore.audit.duplicates import Cases, claim_id, receipts_differ, statements
from auditcore.audit.journeys import differ
from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules import Case, Rulebook
from auditcore.text import count, fold, person_key
from auditcore.text.money import ZERO, plain

_NUDGE = Decimal("0.05")  # of the amount
_MOST_TIP = Decimal("0.30")
_NEAR_DAYS = 3

Pairs = Iterator[tuple[int, int, str, bool]]  # two claims, why they are alike, and whether to ask


class Likeness(NamedTuple):
    at: int  # the claim that would be cut or held
    other: int
    why: str
    is_likely: bool = True  # else it is only a hint
    rule: Rule | None = None  # of a split purchase, like the next two
    together: Decimal = ZERO
    first: int | None = None


def ids_used_twice(cases: Cases) -> Iterator[tuple[int, Finding]]:
    own = {at: case for at, case in cases.items() if at >= 0 and case.claim.has_own_id}
    for members in _grouped(own, lambda case: (case.claim.file, claim_id(case.claim.receipt_id))):
        for at in members:
            other = members[at == members[0]]
            message = f"this id is also used on line {cases[other].claim.line}"
            yield at, Finding("id_used_twice", message, other=other, supply="an id of its own")


def likely_repeats(cases: Cases, shared: Callable[[int], bool]) -> Iterator[Likeness]:
    """Of two claims on one purchase the larger would stand, and one that was paid always does."""
    priced = {at: case for at, case in cases.items() if case.claim.amount and case.amount}
    stated = ((at, named, "one says so, though they differ", True) for at, named, _ in statements(priced))
    found = (*stated, *_one_visit(priced, shared), *_one_charge(priced), *_one_sale(priced, shared))
    for one, other, why, is_likely in found:
        stands, at = sorted((one, other), key=lambda at: (at >= 0, -(priced[at].amount or ZERO), at))
        if at >= 0:
            yield Likeness(at, stands, why, is_likely)


def split_purchases(cases: Cases, book: Rulebook) -> Iterator[Likeness]:
    """One visit claimed in pieces, each under a threshold that their sum is above."""
    own = {at: case for at, case in cases.items() if at >= 0 and case.claim.amount and case.amount}
    for members in _grouped(own, _visit):
        amounts = [cases[at].amount or ZERO for at in members]
        together, first = sum(amounts, ZERO), cases[members[0]]
        rules = book.covering(first.expense)
        lacking = any(not cases[at].attachments for at in members)
        for rule in rules.get("approval", ()) + (rules.get("receipt", ()) if lacking else ()):
            threshold = book.figure(rule, first)
            if threshold and max(amounts) <= threshold < together and not differ(first, cases[members[1]]):
                why = (
                    f"{count(len(members), 'claim')} at this merchant on this day come to "
                    f"{plain(together, first.home)}, above the {rule.kind} threshold of "
                    f"{plain(threshold, first.home)}"
                )
                for at in members:
                    other = members[at == members[0]]
                    yield Likeness(at, other, why, rule=rule, together=together, first=members[0])
                break


def _one_visit(cases: Cases, shared: Callable[[int], bool]) -> Pairs:
    for members in (*_grouped(cases, _visit), *_grouped(cases, _visit_on_receipt)):
        members.sort(key=lambda at: cases[at].claim.amount or ZERO)
        for low, high in pairwise(members):
            if not (shared(low) and shared(high)):
                if why := _why_alike(cases[low], cases[high]):
                    yield low, high, why, True
            elif min(low, high) < 0 and cases[low].claim.amount == cases[high].claim.amount:
                yield low, high, "an equal part of this receipt was paid to the same employee", True


def _one_charge(cases: Cases) -> Pairs:
    for members in _grouped(cases, _charge):
        members.sort(key=lambda at: cases[at].claim.date or datetime.date.min)
        for early, late in pairwise(members):
            one, other = cases[early], cases[late]
            dates = one.claim.date, other.claim.date
            is_near = not (dates[0] and dates[1]) or 0 < (dates[1] - dates[0]).days <= _NEAR_DAYS
            if is_near and other.claim.distance is None and not receipts_differ(one, other):
                yield early, late, "the same employee, merchant and amount", not _is_routine(one, other)


def _is_routine(one: Case, other: Case) -> bool:
    """Fares and parking recur, so two days' claims are asked about only where a receipt ties them."""
    if differ(one, other):
        return True
    if not (one.claim.date and other.claim.date) or (one.receipts and other.receipts):
        return False
    return not any(
        file.receipt.date == without.claim.date
        for case, without in ((one, other), (other, one))
        for file in case.receipts
    )


def _one_sale(cases: Cases, shared: Callable[[int], bool]) -> Pairs:
    for key, why in ((_moment, "receipts of the same shop, time and total"), (_check, "one check number")):
        for members in _grouped(cases, key):
            for first, second in pairwise(members):
                if not shared(second):
                    yield first, second, why, True


def _grouped(cases: Cases, key: Callable[[Case], Hashable | None]) -> list[list[int]]:
    groups = defaultdict(list)
    for at in sorted(cases):
        groups[key(cases[at])].append(at)
    return [members for shared, members in groups.items() if shared is not None and len(members) > 1]


def _buyer_and_shop(case: Case) -> Hashable | None:
    printed = case.receipts[0].receipt.merchant if case.receipts else None
    shop = fold(case.claim.merchant or printed or case.purpose)
    return (person_key(case.claim.employee), fold(case.claim.merchant), shop) if shop else None


def _visit(case: Case) -> Hashable | None:
    who = case.claim.date and _buyer_and_shop(case)
    return who and (who, case.claim.date, case.claim.currency)


def _visit_on_receipt(case: Case) -> Hashable | None:
    date = case.receipts[0].receipt.date if case.receipts else None
    who = date and _buyer_and_shop(case)
    return who and (who, date, case.claim.currency)


def _charge(case: Case) -> Hashable | None:
    who = _buyer_and_shop(case)
    return who and (who, case.claim.amount)


def _moment(case: Case) -> Hashable | None:
    facts = case.receipts[0].receipt if case.receipts else None
    if not (facts and facts.total and facts.date and facts.time and facts.merchant) or facts.number:
        return None
    return fold(facts.merchant), facts.date, facts.time, facts.total.amount


def _check(case: Case) -> Hashable | None:
    facts = case.receipts[0].receipt if case.receipts else None
    if not (facts and facts.number and facts.merchant):
        return None
    return fold(facts.merchant), facts.number.casefold(), facts.date


def _why_alike(low: Case, high: Case) -> str | None:
    less, more = low.claim.amount or ZERO, high.claim.amount or ZERO
    documents = {file.receipt.document for case in (low, high) for file in case.receipts}
    tips = [file.receipt.tip.amount for file in high.receipts if file.receipt.tip]
    if more - less in tips or (documents == {"receipt", "card slip"} and more - less <= less * _MOST_TIP):
        return "they look like a bill and its card slip"
    if ZERO < more - less <= more * _NUDGE and not receipts_differ(low, high) and not differ(low, high):
        return "the same employee, date and merchant, and nearly the same amount"
    return None
