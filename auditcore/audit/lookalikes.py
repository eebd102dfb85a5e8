"""Hints that compare claims: near-duplicates, a purchase split under a threshold, an id used twice."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from itertools import pairwise

from auditcore.audit.duplicates import Cases, claim_id, receipts_differ, statements
from auditcore.model.findings import Finding
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.text import count, fold
from auditcore.text.money import ZERO, plain

_NUDGE = Decimal("0.05")  # of the amount
_MOST_TIP = Decimal("0.30")
_NEAR_DAYS = 3

Namer = Callable[[int], str]
Hints = Iterator[tuple[int, Finding]]


def ids_used_twice(cases: Cases) -> Hints:
    own = {at: case for at, case in cases.items() if at >= 0 and case.claim.has_own_id}
    for members in _grouped(own, lambda case: claim_id(case.claim.receipt_id)):
        for at in members:
            other = members[at == members[0]]
            message = f"this id is also used on line {cases[other].claim.line}"
            yield at, Finding("id_used_twice", message, other=other, supply="an id of its own")


def lookalikes(cases: Cases, shared: Callable[[int], bool], book: Rulebook, name: Namer) -> Hints:
    """`cases` holds no duplicates. Only neighbours in sorted order are compared, to stay linear."""
    priced = {at: case for at, case in cases.items() if case.claim.amount and case.amount}
    for at, named, _ in statements(priced):
        yield _near_duplicate(at, named, f"{name(at)} says so, though the two differ", name)
    for members in _grouped(priced, _visit):
        members.sort(key=lambda at: priced[at].claim.amount or ZERO)
        for low, high in pairwise(members):
            if not (shared(low) and shared(high)) and (why := _why_alike(priced[low], priced[high])):
                yield _near_duplicate(low, high, why, name)
        yield from _split({at: priced[at] for at in members if at >= 0}, book)
    for members in _grouped(priced, _charge):
        members.sort(key=lambda at: priced[at].claim.date or datetime.date.min)
        for early, late in pairwise(members):
            one, other = priced[early].claim.date, priced[late].claim.date
            near = not (one and other) or 0 < (other - one).days <= _NEAR_DAYS
            if (
                near
                and priced[late].claim.distance is None
                and not receipts_differ(priced[early], priced[late])
            ):
                yield _near_duplicate(early, late, "the same employee, merchant and amount", name)
    for members in _grouped(priced, _moment):
        for first, second in pairwise(members):
            if not shared(second):
                yield _near_duplicate(first, second, "receipts of the same shop, time and total", name)


def _grouped(cases: Cases, key: Callable[[Case], Hashable | None]) -> list[list[int]]:
    groups = defaultdict(list)
    for at in sorted(cases):
        groups[key(cases[at])].append(at)
    return [members for shared, members in groups.items() if shared is not None and len(members) > 1]


def _shop(case: Case) -> str:
    printed = case.receipts[0].receipt.merchant if case.receipts else None
    return fold(case.claim.merchant or printed or case.purpose)


def _visit(case: Case) -> Hashable | None:
    claim = case.claim
    if not claim.date or not (shop := _shop(case)):
        return None
    return fold(claim.employee), fold(claim.merchant), shop, claim.date, claim.currency


def _charge(case: Case) -> Hashable | None:
    claim, shop = case.claim, _shop(case)
    return (fold(claim.employee), fold(claim.merchant), shop, claim.amount) if shop else None


def _moment(case: Case) -> Hashable | None:
    facts = case.receipts[0].receipt if case.receipts else None
    if not (facts and facts.total and facts.date and facts.time and facts.merchant) or facts.number:
        return None
    return fold(facts.merchant), facts.date, facts.time, facts.total.amount


def _why_alike(low: Case, high: Case) -> str | None:
    less, more = low.claim.amount or ZERO, high.claim.amount or ZERO
    documents = {file.receipt.document for case in (low, high) for file in case.receipts}
    tips = [file.receipt.tip.amount for file in high.receipts if file.receipt.tip]
    if more - less in tips or (documents == {"receipt", "card slip"} and more - less <= less * _MOST_TIP):
        return "they look like a bill and its card slip"
    if more - less <= more * _NUDGE and not receipts_differ(low, high):
        return "the same employee, date and merchant, and nearly the same amount" if less != more else None
    return None


def _near_duplicate(one: int, other: int, why: str, name: Namer) -> tuple[int, Finding]:
    first, second = sorted((one, other))
    return second, Finding("near_duplicate", f"may repeat {name(first)}: {why}", "reduce", ZERO, other=first)


def _split(cases: Cases, book: Rulebook) -> Hints:
    """One visit claimed in pieces, each under a threshold that their sum is above."""
    if len(cases) < 2:
        return
    members = sorted(cases)
    amounts = [cases[at].amount or ZERO for at in members]
    together, largest, first = sum(amounts, ZERO), max(amounts), cases[members[0]]
    rules = book.covering(first.expense)
    lacking = any(not case.attachments for case in cases.values())
    for rule in rules.get("approval", ()) + (rules.get("receipt", ()) if lacking else ()):
        threshold = book.figure(rule, first)
        if threshold and largest <= threshold < together:
            message = (
                f"{count(len(members), 'claim')} at this merchant on this day come to {plain(together)}, "
                f"above the {rule.kind} threshold of {plain(threshold)}"
            )
            supply = "a recorded approval" if rule.kind == "approval" else "the receipt"
            for at in members:
                other = members[at == members[0]]
                yield at, Finding("split_purchase", message, rule=rule, other=other, supply=supply)
            return
