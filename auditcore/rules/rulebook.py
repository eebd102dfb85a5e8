"""A policy's rules as they meet one packet: which of them bear on a claim, and what they come to."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, TypeVar, cast

from auditcore.model.claims import Claim
from auditcore.model.packet import Packet
from auditcore.model.rules import Clause, Policy, Rule
from auditcore.packet import Exchange
from auditcore.rules import counts
from auditcore.rules.asking import Asker
from auditcore.rules.case import Case
from auditcore.subjects import (
    Expense,
    Place,
    covers,
    deciding_words,
    home_country,
    includes,
    narrower,
    speaks_of,
)
from auditcore.text import fold_text

Covering = dict[str, tuple[Rule, ...]]  # by kind
Fact = TypeVar("Fact")


class Rulebook:
    """Made by `open_rulebook`. It keeps no answer, since the audit tries each choice on the same book."""

    def __init__(
        self,
        policy: Policy,
        rules: tuple[Rule, ...],
        bears_on: Mapping[str, Callable[[Rule, Expense], bool]],
        unchecked_on: Mapping[str, Container[Rule]],  # by sheet, for want of a column there
        packet: Packet,
        paid: Sequence[Claim],
        exchange: Exchange,
        asker: Asker,
    ) -> None:
        self.rules, self.exchange, self.asker, self.ask = rules, exchange, asker, asker.ask
        self.table, self.clauses, self.unchecked = packet.table, policy.clauses, list(policy.unchecked)
        self.roles = {column.role for column in packet.table.columns}
        self.words = f" {fold_text(policy.text)} "
        named = [subject for rule in rules for subject in (rule.subject or "", *rule.exempt)]
        self.telling = deciding_words([*named, *(each for one in policy.unchecked for each in one.subjects)])
        self._text, self._bears_on, self._claims, self._paid = policy.text, bears_on, packet.claims, paid
        self._has_dates = any(rule.start or rule.end for rule in rules)
        self._meal_allowance = _meal_allowance(rules)
        self._unchecked_on = {sheet: rules for sheet, rules in unchecked_on.items() if rules}
        self._known: dict[Any, Any] = {}
        self.covering = lru_cache(maxsize=1 << 14)(self._covering)
        self._on_day = lru_cache(maxsize=1 << 14)(self._in_force)

    def rules_for(self, case: Case) -> Covering:
        """The rules of the claim's subject, date and sheet, whatever their conditions."""
        if self._has_dates or self._unchecked_on:
            return self._on_day(case.expense, case.date if self._has_dates else None, case.claim.file)
        return self.covering(case.expense)

    def _covering(self, expense: Expense) -> Covering:
        found = defaultdict(list)
        allowance = self._meal_allowance if covers("per diem", expense) else ()
        for rule in self.rules:
            if self._bears_on[rule.kind](rule, expense) or rule in allowance:
                if not any(covers(subject, expense) for subject in rule.exempt):
                    found[rule.kind].append(rule)
                elif rule.kind == "receipt":
                    found["no_receipt"].append(rule)
        return {kind: tuple(rules) for kind, rules in found.items()}

    def _in_force(self, expense: Expense, date: datetime.date | None, sheet: str) -> Covering:
        unchecked = self._unchecked_on.get(sheet, ())
        found = {
            kind: tuple(rule for rule in (_of_date(rules, date) if date else rules) if rule not in unchecked)
            for kind, rules in self.covering(expense).items()
        }
        return {kind: rules for kind, rules in found.items() if rules}

    def unchecked_for(self, expense: Expense) -> list[Clause]:
        """The unchecked clauses that speak of this kind of expense."""
        return [one for one in self.unchecked if any(speaks_of(each, expense) for each in one.subjects)]

    def figure(self, rule: Rule, case: Case) -> Decimal | None:
        """The rule's value, in the home currency where it is money; None where it has no rate."""
        if rule.value is None or rule.currency is None or not self.exchange.is_foreign(rule.currency):
            return rule.value
        claim = case.claim
        if rule.currency == claim.currency and case.amount is not None and claim.amount:
            return rule.value * case.amount / claim.amount
        rate = self.exchange.rate(rule.currency, claim.date)
        return rule.value * rate if rate else None

    def is_above(self, rule: Rule, case: Case) -> bool:
        """Whether the claim is above the rule's threshold; every claim is above none."""
        threshold = self.figure(rule, case)
        if not threshold or case.amount is None:
            return not rule.value or case.amount is None
        if rule.per == "night" or (rule.per == "day" and covers("hotel", case.expense)):
            threshold *= counts.settled(
                counts.nights(case), "nights", case.amount / threshold, case, self.asker, rule
            ).number
        if rule.per_person:
            threshold *= counts.settled(
                counts.people(case), "people", case.amount / threshold, case, self.asker, rule
            ).number
        return case.amount >= threshold if rule.inclusive else case.amount > threshold

    def claims(self) -> Iterator[tuple[int, Claim]]:
        """Those paid earlier, at their negative positions, and the packet's own."""
        yield from enumerate(self._paid, -len(self._paid))
        yield from enumerate(self._claims)

    def once(self, work_out: Callable[..., Fact], *given: Any) -> Fact:
        """`work_out(book, *given)`, for what a check needs to know of the whole packet or policy."""
        if (key := (work_out, *given)) not in self._known:
            self._known[key] = work_out(self, *given)
        return cast(Fact, self._known[key])

    @cached_property
    def home_country(self) -> Place:
        return home_country(self.exchange.home, self._text)


def _of_date(rules: tuple[Rule, ...], date: datetime.date) -> tuple[Rule, ...]:
    """Of the figures for one rule that are in force, the one that began last or ends first."""

    def closeness(rule: Rule) -> tuple[datetime.date, datetime.timedelta]:
        return rule.start or datetime.date.min, date - (rule.end or datetime.date.max)

    def what(rule: Rule) -> object:
        return rule.subject, rule.per, rule.per_person, rule.field, rule.condition

    live = [rule for rule in rules if (rule.start or date) <= date <= (rule.end or date)]
    return tuple(r for r in live if all(closeness(o) <= closeness(r) for o in live if what(o) == what(r)))


def most_specific(rules: Sequence[Rule]) -> Sequence[Rule]:
    """A rule for this kind of expense replaces one for all claims, or for a wider kind."""
    if len(rules) < 2:
        return rules
    return [r for r in rules if not any(other.condition is None and is_narrower(other, r) for other in rules)]


def is_narrower(rule: Rule, than: Rule) -> bool:
    return rule.subject is not None and (than.subject is None or narrower(rule.subject, than.subject))


def _meal_allowance(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The rules on a day's meals, which also hold for a bare "per diem" where there is no other kind."""
    said = [
        r
        for r in rules
        if r.kind in ("cap", "no_receipt") and "per diem" in fold_text(f"{r.subject} {r.clause}")
    ]
    if all(rule.kind != "cap" for rule in said):
        said += [
            rule
            for rule in rules
            if rule.kind == "cap" and rule.per == "day" and includes(rule.subject or "", "meal")
        ]
    for_meals = tuple(rule for rule in said if rule.subject and includes(rule.subject, "meal"))
    return () if any(rule.kind == "cap" and rule not in for_meals for rule in said) else for_meals
