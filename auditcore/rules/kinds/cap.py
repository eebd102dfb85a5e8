"""At most `value` for each `per`."""

from collections.abc import Hashable, Sequence

from auditcore import vocabulary
from auditcore.model.rules import Rule
from auditcore.rules import counts, per_diem
from auditcore.rules.alternatives import Chosen, choose
from auditcore.rules.approvals import is_approved
from auditcore.rules.caps import Cap
from auditcore.rules.case import Case
from auditcore.rules.conditions import approval_lifts, is_far_fetched, parts_of
from auditcore.rules.kind import (
    BEFORE_TAX,
    DATES,
    LIFTED,
    SUBJECT,
    Field,
    RuleKind,
    Rules,
    about,
    figure_field,
    option_field,
    rule_figure,
)
from auditcore.rules.kinds import cap_patterns
from auditcore.rules.rulebook import Rulebook, is_narrower
from auditcore.rules.tally import Check
from auditcore.subjects import covers, includes
from auditcore.text import fold, person_key
from auditcore.text.money import ZERO

_SPANS = ("claim", "night", "day", "week", "trip", "month", "quarter", "year")  # shortest first
_HOSTING = frozenset(vocabulary.load("checks")["caps"]["hosting"])
PERIODS = option_field("per", "Period", *_SPANS)


def _check(check: Check, rules: Rules) -> None:
    """Every cap that applies must hold. Those that other claims share are left for the audit to apply."""
    case, book = check.case, check.book
    figures = (book.figure(rule, case) if rule.per in ("claim", "night") else None for rule in rules)
    if all(figure is not None and check.payable <= figure for figure in figures):  # as most claims are
        return
    chosen = [choose(group, case, book) for group in _alternatives(_in_question(rules, case, book), case)]
    caps = [
        _cap(check, rule, each)
        for each in chosen
        if len(chosen) == 1 or not _gives_way(each, chosen, case)
        for rule in filter(None, each)
    ]
    for cap in sorted(caps, key=lambda cap: (_SPANS.index(cap.per), cap.each)):
        if approval_lifts(cap.rule) and (cap.pot or cap.excess(case, check.payable)):
            cap = cap._replace(is_lifted=is_approved(check, cap.rule))
        if cap.pot:
            check.shared_caps += (cap,)
        elif check.payable > 0:
            cap.apply(check)


def _cap(check: Check, rule: Rule, chosen: Chosen) -> Cap:
    case, per = check.case, _per(rule, check.case)
    each, found = check.book.figure(rule, case) or ZERO, {}
    is_per_diem = per == "day" and covers("per diem", case.expense)
    if per == "night":
        found["night"] = counts.nights(case)
    else:
        periods = per_diem.days_of(check) if is_per_diem else counts.periods(case, per)
        if periods.number > 1 or periods.at_least:
            found["meal" if per == "claim" else per] = periods
    if rule.per_person:
        found["person"] = counts.people(case)
    needed = check.payable / each if each else ZERO
    for noun, counted in found.items():
        others = [other.number for name, other in found.items() if name != noun] or [1]
        plural = "people" if noun == "person" else f"{noun}s"
        found[noun] = counts.settled(counted, plural, needed / others[0], case, check.book.asker, rule)
    pot = None if found.get(per, counts.ASSUMED_ONE).number > 1 else _pot(rule, per, case)
    is_sure, deductions = rule is chosen.sure, check.deductions if is_per_diem else ()
    is_highest = is_sure and chosen.stricter is not None
    return Cap(rule, is_sure, each, per, pot, found, deductions, check.tip_cut, is_highest)


def _per(rule: Rule, case: Case) -> str:
    """A hotel's day is a night: one bill covers several."""
    if rule.per == "day" and covers("hotel", case.expense) and includes("hotel", rule.subject or ""):
        return "night"
    return rule.per if rule.per in _SPANS else "claim"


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


def _in_question(rules: Rules, case: Case, book: Rulebook) -> Sequence[Rule]:
    """A cap for overtime is no question for a lunch eaten alone, or for a meal that has a cap of its own."""

    def is_for_others(rule: Rule) -> bool:
        is_for_a_crew = rule.per_person and counts.people(case).number == 1
        has_own = any(not other.condition and is_narrower(other, rule) for other in rules)
        return (is_for_a_crew or has_own) and is_far_fetched(rule, case, book)

    return [rule for rule in rules if not (rule.condition and is_for_others(rule))] or rules


def _are_alternatives(one: Rule, other: Rule) -> bool:
    if one.condition is None and other.condition is None:  # a cap for each person and one for the table
        return (one.subject, one.per_person) == (other.subject, other.per_person)
    # "Hotels in London" and "accommodation elsewhere" name one subject.
    return one.subject == other.subject or not (is_narrower(one, other) or is_narrower(other, one))


def _gives_way(own: Chosen, chosen: list[Chosen], case: Case) -> bool:
    """A higher cap for a special case ("client dinner") would mean nothing if the wider one bound it."""
    wide = own.sure or own.stricter
    # For a meal in company, one that may apply does so until the reviewer has said.
    specials = (
        sure or (maybe if maybe and maybe.per_person and counts.people(case).number > 1 else None)
        for sure, maybe in chosen
    )
    return wide is not None and any(special and _replaces(special, wide, case) for special in specials)


def _replaces(special: Rule, wide: Rule, case: Case) -> bool:
    if _SPANS.index(_per(special, case)) > _SPANS.index(_per(wide, case)):
        return False
    is_shared = (
        special.per_person and not wide.per_person and special.condition and covers("meal", case.expense)
    )
    if (_is_hosting(special) or is_shared) and wide.subject and not _is_hosting(wide):  # it may be a "dinner"
        guests = 1 if wide.per_person else counts.people(case).number
        return (special.value or ZERO) * guests > (wide.value or 0)
    return is_narrower(special, wide) and (special.value or 0) > (wide.value or 0)


def _is_hosting(rule: Rule) -> bool:
    company = [word for each in parts_of(rule) if each.about == "attendees" for word in each.values]
    return rule.per_person and not _HOSTING.isdisjoint([*(rule.subject or "").split(), *company])


def _pot(rule: Rule, per: str, case: Case) -> Hashable | None:
    claim = case.claim
    period: Hashable
    if per == "trip":
        period = fold(claim.trip) or None
    elif per in ("claim", "night") or claim.date is None:
        period = None
    elif per == "day":
        period = claim.date
    elif per == "week":
        period = claim.date.isocalendar()[:2]
    else:
        period = claim.date.year, (claim.date.month - 1) // {"month": 1, "quarter": 3, "year": 12}[per]
    return None if period is None else (person_key(claim.employee), rule.subject, per, period)


def _words(rule: Rule) -> str:
    period = "" if rule.per_person and rule.per == "claim" else f" per {rule.per or 'claim'}"
    return f"{about(rule)}: at most {rule_figure(rule)}{' per person' * rule.per_person}{period}"


KIND = RuleKind(
    "cap",
    "Cap on an amount",
    (
        SUBJECT,
        figure_field("The most that is paid:"),
        PERIODS,
        Field("per_person", "Per person", "switch"),
        LIFTED,
        BEFORE_TAX,
        Field("before_tip", "Measured before tip", "switch"),
        *DATES,
    ),
    _words,
    _check,
    cuts=True,
    lacks=lambda rule, roles: "trip" if rule.per == "trip" and "trip" not in roles else "",
    patterns=cap_patterns.read,
    turn=2,
)
