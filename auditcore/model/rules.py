"""A policy as its clauses, and the rules read from them."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Kind = str  # a name in rules.KINDS, where each kind says what it makes of a rule's fields
Per = Literal["claim", "night", "day", "week", "month", "quarter", "year", "trip", "mile", "km"]
Status = Literal["enforced", "unchecked", "informational"]


@dataclass(frozen=True)
class Condition:
    """When a rule applies, in the policy's words and, where it can be decided, as data."""

    text: str
    about: Literal["place", "grade", "trip", "attendees", "case", "exception"] = "case"
    values: tuple[str, ...] = ()
    negated: bool = False  # "outside London"
    otherwise: bool = False  # "all other cities": holds when none of its sibling rules does
    open_ended: bool = False  # `values` are only examples: "cities such as Paris", "directors and above"
    also: tuple["Condition", ...] = ()  # further conditions that must hold too; `text` names them all


@dataclass(frozen=True)
class Rule:
    kind: Kind
    value: Decimal | None = None
    subject: str | None = None  # the policy's own words, mostly singular, lower case; None for all claims
    per: Per | None = None
    per_person: bool = False
    currency: str | None = None  # of `value`, where the clause names one; an ISO code or "$"
    condition: Condition | None = None
    exempt: tuple[str, ...] = ()  # subjects left out: "every claim other than mileage"
    inclusive: bool = False  # a threshold that the figure itself meets: "25 or more"
    lifted_by_approval: bool = False  # a cap or exclusion: "unless a manager approves"
    before_tax: bool = False  # a tip measured on the bill before tax; a cap that leaves tax out
    before_tip: bool = False  # a cap that leaves the tip out
    field: str | None = None
    line: int = 0  # where it is stated; 0 for a rule that the reviewer added with no clause
    clause: str = ""  # Clause.text, quoted in findings
    correction: str | None = None  # names the reviewer's correction that made or changed this rule
    working_days: bool = False  # a deadline that counts Monday to Friday only
    start: datetime.date | None = None  # it binds the claims of these dates, both included
    end: datetime.date | None = None


@dataclass(frozen=True)
class Clause:
    """A sentence, list item or table row, as plain text on one line."""

    text: str
    line: int
    end_line: int
    status: Status
    rules: tuple[Rule, ...] = ()  # an unchecked clause may be enforced in part
    context: str = ""  # its headings and lead-in
    subjects: tuple[str, ...] = ()  # what it speaks of, to show it beside such claims
    why_unchecked: str = ""
    unsure: tuple[Rule, ...] = ()  # proposed, and enforced only once the reviewer confirms them
    derivation: tuple[str, ...] = ()  # why it was read so, a sentence a step
    may_lift: bool = False  # unchecked, and it may allow more than a rule on its `subjects` does


@dataclass(frozen=True)
class Policy:
    text: str
    clauses: tuple[Clause, ...]
    currency: str | None = None  # an ISO code, or "$"
    warnings: tuple[str, ...] = ()  # clauses that conflict

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(rule for clause in self.clauses for rule in clause.rules)

    @property
    def unsure(self) -> tuple[Rule, ...]:
        return tuple(rule for clause in self.clauses for rule in clause.unsure)

    @property
    def unchecked(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.status == "unchecked")
