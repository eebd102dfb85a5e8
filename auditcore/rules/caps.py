"""Caps on one claim, and caps that an employee's claims share over a period."""

import re
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from math import prod
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.model.findings import Finding, Mark
from auditcore.model.rules import Rule
from auditcore.receipts import priced_lines
from auditcore.rules import counts
from auditcore.rules.approvals import approval_of, hint_of
from auditcore.rules.case import Case
from auditcore.rules.conditions import approval_lifts, described_city
from auditcore.rules.rulebook import Choice, Covering, Rulebook, is_narrower
from auditcore.subjects import covers
from auditcore.text import count, fold
from auditcore.text.money import ZERO, cents, plain

Factors = list[tuple[counts.Count, str, str]]  # what a cap is multiplied by, with its singular and plural

_SPANS = ("claim", "night", "day", "week", "trip", "month", "quarter", "year")  # shortest first
_HOSTING = frozenset(vocabulary.load("checks")["caps"]["hosting"])


class Cap(NamedTuple):
    """A cap as it bears on one claim."""

    rule: Rule
    sure: bool  # False for a stricter cap that gives only a hint
    each: Decimal  # the rule's figure in the home currency
    pot: Hashable | None  # what the claims that share it have in common
    tip_cut: Decimal = ZERO  # what the tip limit has taken off already, in the claim's currency


def caps_of(case: Case, rules: Covering, book: Rulebook) -> list[Cap]:
    """Every cap that applies, those of the shortest span first."""
    if len(rules["cap"]) == 1:
        choices = [book.choose(rules["cap"], case)]
    else:
        choices = [book.choose(each, case) for each in _alternatives(rules["cap"], case)]
        choices = [choice for choice in choices if not _gives_way(choice, choices, case)]
    caps = []
    for choice in choices:
        for chosen in choice:
            if chosen and (each := book.figure(chosen, case)) is not None:
                caps.append(Cap(chosen, chosen is choice.sure, each, _pot(chosen, case)))
    if len(caps) > 1:
        caps.sort(key=lambda cap: (_SPANS.index(_per(cap.rule, case)), cap.each))
    return caps


def over_cap(case: Case, cap: Cap, payable: Decimal, used: Decimal = ZERO) -> Iterator[Finding]:
    """What the cap says of a claim that others have `used` part of it: `over_cap`, a hint, or nothing."""
    used = min(max(used, ZERO), cap.each)  # a refund gives back no more than was used
    if payable <= cap.each - used:
        return
    rule, per = cap.rule, _per(cap.rule, case)
    factors = _factors(case, cap, per)
    if payable <= prod(each.number for each, _, _ in factors) * (cap.each - used):  # spares reading the folio
        return
    limit, sums, sources, marks = _limit(case, cap, per, used, factors)
    outside, left_out, outside_marks = _outside(case, cap, per, payable)
    if payable - outside <= limit:
        return
    if approval_lifts(rule) and (approval := approval_of(case)).state == "given":
        if cap.sure and (hint := hint_of(approval, rule)):
            yield hint
        return
    if outside:
        sums += f", plus {plain(outside)} {left_out} outside the cap"
    if condition := rule.condition:
        sources.append(f'its condition is "{condition.text}"')
        if condition.about == "place" and not case.claim.city and described_city(case.remarks):
            sources.append("place from the description")
    detail = f"{sums} ({', '.join(sources)})" if sources else sums
    name = re.sub(r"[^\w -]+", " ", rule.subject or "").strip() or _ADJECTIVES.get(per, "claim")
    name = re.sub(r"ies$", "y", name)  # the contract wants the singular, and "supplies" is read as it stands
    finding = Finding(
        "over_cap",
        f"{name} cap exceeded: {detail}",
        "reduce",
        limit + outside,
        rule,
        marks + outside_marks,
        sums,
    )
    if cap.sure:
        yield finding
    else:
        yield finding._replace(code="stricter_cap", title=f"a stricter {name} cap may apply: {detail}")


def share_of(case: Case, cap: Cap, allowed: Decimal) -> Decimal:
    """How much of a shared cap an allowed amount uses up."""
    rule = cap.rule
    if allowed > 0 and (rule.before_tax or rule.before_tip):
        allowed -= _outside(case, cap, _per(rule, case), allowed)[0]
    return allowed / counts.people(case).number if rule.per_person else allowed


_ADJECTIVES = {
    "night": "nightly",
    "day": "daily",
    "week": "weekly",
    "month": "monthly",
    "quarter": "quarterly",
    "year": "yearly",
    "trip": "trip",
}


def _per(rule: Rule, case: Case) -> str:
    """A hotel's day is a night: one bill covers several."""
    if rule.per == "day" and rule.subject and covers("hotel", case.expense) and _is_about_rooms(rule.subject):
        return "night"
    return rule.per if rule.per in _SPANS else "claim"


def _is_about_rooms(subject: str) -> bool:
    return bool(re.search("hotel|lodging|accommodation|room", subject))


def _alternatives(rules: Sequence[Rule], case: Case) -> list[list[Rule]]:
    """The caps in groups, of each of which one applies: the rates for London and for elsewhere."""
    groups: list[list[Rule]] = []
    for rule in rules:
        for group in groups:
            if _per(rule, case) == _per(group[0], case) and _are_alternatives(rule, group[0]):
                group.append(rule)
                break
        else:
            groups.append([rule])
    return groups


def _are_alternatives(one: Rule, other: Rule) -> bool:
    if one.condition is None and other.condition is None:  # a cap for each person and one for the table
        return (one.subject, one.per_person) == (other.subject, other.per_person)
    # "Hotels in London" and "accommodation elsewhere" name one subject.
    return one.subject == other.subject or not (is_narrower(one, other) or is_narrower(other, one))


def _gives_way(choice: Choice, choices: list[Choice], case: Case) -> bool:
    """A higher cap for a special case ("client dinner") would mean nothing if the wider one bound it."""
    wide = choice.sure
    return wide is not None and any(
        special is not None
        and special is not wide
        and is_narrower(special, wide)
        and _for_the_table(special, wide, case) > (wide.value or 0)
        and _SPANS.index(_per(special, case)) <= _SPANS.index(_per(wide, case))
        for special, _ in choices
    )


def _for_the_table(special: Rule, wide: Rule, case: Case) -> Decimal:
    """A host's cap for each guest, as it compares with a cap on the host's own meals."""
    hosts = (
        special.per_person and not wide.per_person and _HOSTING.intersection((special.subject or "").split())
    )
    return (special.value or ZERO) * (counts.people(case).number if hosts else 1)


def _pot(rule: Rule, case: Case) -> Hashable | None:
    per, claim = _per(rule, case), case.claim
    period: Hashable
    if per in ("claim", "night"):
        return None
    if per == "trip":
        period = fold(claim.trip) or None
    elif claim.date is None or counts.periods(case, per).number > 1:
        period = None
    elif per == "day":
        period = claim.date
    elif per == "week":
        period = claim.date.isocalendar()[:2]
    else:
        months = {"month": 1, "quarter": 3, "year": 12}[per]
        period = claim.date.year, (claim.date.month - 1) // months
    return None if period is None else (fold(claim.employee), rule.subject, per, period)


def _factors(case: Case, cap: Cap, per: str) -> Factors:
    factors: Factors = []
    if per == "night":
        factors.append((counts.nights(case), "night", "nights"))
    elif (periods := counts.periods(case, per)).number > 1:
        factors.append((periods, per, f"{per}s"))
    if cap.rule.per_person:
        factors.append((counts.people(case), "person", "people"))
    return factors


def _limit(
    case: Case, cap: Cap, per: str, used: Decimal, factors: Factors
) -> tuple[Decimal, str, list[str], tuple[Mark, ...]]:
    """What is left of the cap, with its arithmetic, where its counts came from, and their receipt lines."""
    limit = cap.each - used
    sums = plain(cap.each) if factors and not cap.pot else f"{plain(cap.each)} per {per}"
    if used:
        sums = f"{sums} − {plain(used)} already allowed"
        sums = f"({sums})" if factors else sums
    for each, one, many in reversed(factors):
        limit *= each.number
        sums = f"{count(each.number, one, many)} × {sums}"
    if factors or used:
        sums += f" = {plain(limit)}"
    sources = [f"{many} {each.source}" for each, _, many in factors]
    if case.expense.source != "category" and cap.rule.subject:
        sources.append(f"taken as {case.expense.label} from the {case.expense.source}")
    return cents(limit), sums, sources, tuple(mark for each, _, _ in factors for mark in each.marks)


def _outside(case: Case, cap: Cap, per: str, payable: Decimal) -> tuple[Decimal, str, tuple[Mark, ...]]:
    """The part of the payable amount that the cap does not measure, its name, and the receipt's lines."""
    rule = cap.rule
    if case.total is None:
        return ZERO, "", ()
    if per == "night" and (folio := _room_charges(case, rule)):
        return max(payable - case.at_home(folio[0]), ZERO), "of other charges", folio[1]
    outside, names = (-cap.tip_cut if rule.before_tip else ZERO), []
    for file in case.receipts:
        facts = file.receipt
        for left_out, figure, name in (
            (rule.before_tax, facts.tax, "tax"),
            (rule.before_tip, facts.tip, "tip"),
        ):
            if left_out and figure:
                outside += figure.amount
                names.append(name)
    return min(case.at_home(outside), payable), "of " + " and ".join(dict.fromkeys(names)), case.total_marks


def _room_charges(case: Case, rule: Rule) -> tuple[Decimal, tuple[Mark, ...]] | None:
    """The room and its taxes, where the folio tells them from other charges."""
    lines = [(file.name, line) for file in case.receipts for line in priced_lines(file.text)]
    price = {
        kind: sum((line.amount for _, line in lines if line.kind == kind), ZERO)
        for kind in ("room", "room tax", "item")
    }
    total = case.total or ZERO
    if not price["room"] or price["item"] < 0 or price["room"] + price["item"] > total:
        return None
    if rule.before_tax:
        # A terse bill gives the nightly rate alone; then the lines do not come near its total.
        if sum(price.values()) * 4 < total * 3:
            return None
        room = price["room"]
    elif price["item"] and price["room tax"] and sum(price.values()) * 10 >= total * 9:
        room = price["room"] + price["room tax"]
    else:
        room = total - price["item"]
    return room, tuple(Mark(name, line.line) for name, line in lines if line.kind != "item")
