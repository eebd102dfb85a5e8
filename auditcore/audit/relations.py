"""What the other claims of its family mean for a claim."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from typing import NamedTuple, Protocol

from auditcore.audit import doubts
from auditcore.audit.duplicates import ALONE, Cases, Standing, standings
from auditcore.audit.lookalikes import Likeness, ids_used_twice, likely_repeats, split_purchases
from auditcore.model.findings import Finding
from auditcore.model.questions import Doubt
from auditcore.rules import Case, Rulebook
from auditcore.text import person_key
from auditcore.text.money import ZERO


class Namer(Protocol):
    def __call__(self, at: int, as_filed: bool = False) -> str: ...


class Relation(NamedTuple):
    standing: Standing = ALONE
    duplicate: Finding | None = None
    hints: tuple[Finding, ...] = ()
    repeats: tuple[tuple[Doubt, Finding], ...] = ()  # the claims that it may repeat, and what a yes finds
    split: Likeness | None = None


UNRELATED = Relation()


def relate(
    family: Cases,
    book: Rulebook,
    name: Namer,
    usable: Callable[[int], bool],
    giving_way: Collection[int],
    paid: Collection[int],
) -> dict[int, Relation]:
    """For each claim of this packet that is not UNRELATED."""
    refunds = {at: case for at, case in family.items() if (case.claim.amount or ZERO) < 0}
    purchases = {at: case for at, case in family.items() if at not in refunds}
    found = standings(purchases, usable, giving_way, paid)
    if len(refunds) > 1:
        found |= standings(refunds, usable, giving_way, paid)
    originals = {at: case for at, case in purchases.items() if found.get(at, ALONE).duplicate_of is None}
    repeats = list(likely_repeats(originals, lambda at: found.get(at, ALONE).shared))
    splits = {each.at: each for each in split_purchases(originals, book)}
    hints: dict[int, dict[str, Finding]] = defaultdict(dict)
    for at, hint in (*ids_used_twice(family), *_hints(repeats, splits.values(), found, name)):
        if hint.code != "near_duplicate" or not family[at].corrections.separate:
            hints[at].setdefault(hint.code, hint)
    asked: dict[int, dict[int, tuple[Doubt, Finding]]] = defaultdict(dict)
    for each in repeats:
        if each.is_likely and not any(_is_settled(family[at]) for at in (each.at, each.other)):
            doubt = doubts.about_repeat(family[each.at], family[each.other], name(each.other), each)
            asked[each.at].setdefault(
                each.other, (doubt, duplicate(family, each.at, each.other, each.why, name))
            )
    return {
        at: Relation(
            standing := found.get(at, ALONE),
            None
            if (first := standing.duplicate_of) is None
            else duplicate(family, at, first, standing.why, name),
            tuple(hints[at].values()),
            tuple(asked[at].values()),
            splits.get(at),
        )
        for at in {*found, *hints, *asked, *splits}
        if at >= 0
    }


def as_paid(case: Case, claimed: Decimal, then: Relation, now: Relation) -> Relation:
    """A paid claim stands as it did. Raised since, it gets only what later runs have left of its receipt."""
    if now.standing == then.standing or case.total is None or (case.claim.amount or ZERO) <= claimed:
        return then
    taken = case.total - claimed if now.duplicate else min(now.standing.taken, case.total - claimed)
    return then._replace(standing=then.standing._replace(shared=True, taken=max(taken, then.standing.taken)))


def duplicate(cases: Cases, at: int, original: int, why: str, name: Namer) -> Finding:
    case = cases[at]
    if original >= 0 and person_key(cases[original].claim.employee) != person_key(case.claim.employee):
        why += ", claimed by another employee"
    title = f"duplicate of {name(original, as_filed=True)}"
    return Finding("duplicate", title, "reject", ZERO, marks=case.total_marks, other=original, detail=why)


def _is_settled(case: Case) -> bool:
    return case.corrections.separate or "near_duplicate" in case.corrections.raised


def _hints(
    repeats: list[Likeness], splits: Collection[Likeness], found: dict[int, Standing], name: Namer
) -> Iterator[tuple[int, Finding]]:
    for each in repeats:
        first, second = sorted((each.at, each.other))
        title = f"may repeat {name(first)}"
        yield second, Finding("near_duplicate", title, "reduce", ZERO, other=first, detail=each.why)
    for each in splits:
        supply = "the approval" if each.rule and each.rule.kind == "approval" else "the receipt"
        yield each.at, Finding("split_purchase", each.why, rule=each.rule, other=each.other, supply=supply)
    for at, standing in found.items():
        if standing.gave_way_to is not None:
            title = f"it stands in place of {name(at)}, the same purchase, which was rejected"
            yield standing.gave_way_to, Finding("stands_instead", title, "reduce", ZERO, other=at)
