"""Which of a policy's rules apply to a claim, and which the packet cannot show."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.model.claims import Claim, Table
from auditcore.model.rules import Clause, Policy, Rule
from auditcore.packet.exchange import Exchange
from auditcore.rules import counts
from auditcore.rules.asking import Asker
from auditcore.rules.case import Case
from auditcore.rules.conditions import applies, binds
from auditcore.subjects import Expense, covers, narrower, related, telling_words
from auditcore.subjects.topics import includes
from auditcore.text import words

Covering = dict[str, tuple[Rule, ...]]  # by kind


class Choice(NamedTuple):
    """Among rules that are alternatives: the one that gives a finding, and a stricter one that may apply."""

    sure: Rule | None
    stricter: Rule | None = None


class Rulebook:
    def __init__(self, policy: Policy, table: Table, exchange: Exchange, asker: Asker | None = None) -> None:
        self.exchange = exchange
        self.asker = asker or Asker()
        self.ask = self.asker.ask
        self.purpose_of = _purpose_cell(table)
        self.roles = {column.role for column in table.columns} | ({"purpose"} if self.purpose_of else set())
        self.words = f" {words(policy.text)} "
        self.clauses = tuple(self._as_checkable(clause) for clause in policy.clauses)
        self.unchecked = [clause for clause in self.clauses if clause.status == "unchecked"]
        self.rules = tuple(rule for rule in policy.rules if not self._why_unchecked(rule))
        self.exclusions = tuple(rule for rule in self.rules if rule.kind == "prohibited" and rule.subject)
        self.excluded_subjects = tuple(dict.fromkeys(rule.subject or "" for rule in self.exclusions))
        named = [subject for rule in self.rules for subject in (rule.subject or "", *rule.exempt)]
        self.telling = telling_words(
            [*named, *(each for clause in self.unchecked for each in clause.subjects)]
        )
        self._meal_allowance = _meal_allowance(self.rules)
        self.covering = lru_cache(maxsize=1 << 14)(self._covering)

    def _covering(self, expense: Expense) -> Covering:
        """The rules whose subject takes in this expense, whatever their conditions."""
        found = defaultdict(list)
        allowance = self._meal_allowance if covers("per diem", expense) else ()
        for rule in self.rules:
            if rule.kind != "prohibited" and (_takes_in(rule, expense) or rule in allowance):
                left_out = any(covers(subject, expense) for subject in rule.exempt)
                if not left_out:
                    found[rule.kind].append(rule)
                elif rule.kind == "receipt":
                    found["no_receipt"].append(rule)
        return {kind: tuple(rules) for kind, rules in found.items()}

    def unchecked_for(self, expense: Expense) -> list[Clause]:
        """The unchecked clauses that speak of this kind of expense."""
        return [
            clause for clause in self.unchecked if any(related(each, expense) for each in clause.subjects)
        ]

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
            threshold *= counts.nights(case).number
        if rule.per_person:
            threshold *= counts.people(case).number
        return case.amount >= threshold if rule.inclusive else case.amount > threshold

    def choose(self, rules: Sequence[Rule], case: Case) -> Choice:
        """Settle alternatives by what the claim shows; what it does not show goes the claimant's way."""
        if len(rules) == 1 and rules[0].condition is None and not self._is_foreign(rules[0]):
            return Choice(rules[0])
        rules = [rule for rule in rules if self.figure(rule, case) is not None]
        own = [rule for rule in rules if rule.currency and rule.currency == case.claim.currency]
        rules = own if case.foreign and own else [r for r in rules if not self._is_foreign(r)] or rules
        if len(rules) == 1 and not (rules[0].condition and rules[0].condition.otherwise):
            bound = binds(rules[0], case)  # where its condition fails, there is no limit at all
            return Choice(rules[0] if bound else None, rules[0] if bound is None else None)
        met, general, unknown = list[Rule](), list[Rule](), list[Rule]()
        for rule in rules:
            if rule.condition is None or rule.condition.otherwise:
                general.append(rule)
            elif (shown := applies(rule, case)) is not False:
                (met if shown else unknown).append(rule)
        options = sorted((met or general) + unknown, key=lambda rule: self.figure(rule, case) or 0)
        if not options:
            return Choice(None)
        return Choice(options[-1], options[0] if options[0].value != options[-1].value else None)

    def _is_foreign(self, rule: Rule) -> bool:
        return self.exchange.is_foreign(rule.currency)

    def _as_checkable(self, clause: Clause) -> Clause:
        reasons = [reason for rule in clause.rules if (reason := self._why_unchecked(rule))]
        if not reasons and clause.rules and all(self._has_no_rate(rule) for rule in clause.rules):
            reasons = [f"it is checked only for claims in {clause.rules[0].currency}, for want of a rate"]
        if not reasons or clause.status == "unchecked":
            return clause
        return replace(clause, status="unchecked", why_unchecked=reasons[0])

    def _has_no_rate(self, rule: Rule) -> bool:
        return self._is_foreign(rule) and not self.exchange.rate(rule.currency or "", datetime.date.max)

    def _why_unchecked(self, rule: Rule) -> str:
        """The column that the rule needs and the claims file lacks."""
        needs: tuple[str, ...] = ()
        if rule.kind == "deadline":
            needs = ("submitted",) if "date" in self.roles else ("date",)
        elif rule.kind == "approval" and not rule.value and rule.subject is None:
            needs = ("approval",)
        elif rule.kind == "cap" and rule.per == "trip":
            needs = ("trip",)
        elif rule.kind == "claim_field":
            needs = ("attendees",) if rule.field == "attendees" else ("purpose",)
        if not needs or not self.roles.isdisjoint(needs):
            return ""
        return f"the claims file has no {needs[0].replace('submitted', 'submitted date')} column"


def _purpose_cell(table: Table) -> Callable[[Claim], str] | None:
    """The column headed as the purpose, else the description. Notes are optional by nature."""
    headers = set(vocabulary.load("checks")["purpose"]["headers"])
    for column in table.columns:
        if headers.isdisjoint(words(column.header).split()):
            continue
        if column.role in ("description", "notes"):
            return attrgetter(column.role)
        if column.header in table.other_headers and "purpose" in words(column.header):
            position = table.other_headers.index(column.header)
            return lambda claim: claim.others[position]
    if any(column.role == "description" for column in table.columns):
        return lambda claim: claim.description or claim.notes
    return None


def most_specific(rules: Sequence[Rule]) -> Sequence[Rule]:
    """A rule for this kind of expense replaces one for all claims, or for a wider kind."""
    if len(rules) < 2:
        return rules
    return [
        rule
        for rule in rules
        if not any(other.condition is None and is_narrower(other, rule) for other in rules)
    ]


def is_narrower(rule: Rule, than: Rule) -> bool:
    return rule.subject is not None and (than.subject is None or narrower(rule.subject, than.subject))


def _meal_allowance(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The rules of a "meal per diem", which also hold for a bare "per diem" where there is no other kind."""
    said = [r for r in rules if r.kind in ("cap", "no_receipt") and "per diem" in words(r.clause)]
    for_meals = tuple(rule for rule in said if rule.subject and includes(rule.subject, "meal"))
    return () if any(rule.kind == "cap" and rule not in for_meals for rule in said) else for_meals


def _takes_in(rule: Rule, expense: Expense) -> bool:
    if rule.kind in ("mileage", "tip"):  # their subject names the rule itself as often as an expense
        return True
    return rule.subject is None or covers(rule.subject, expense)
