"""What the program knows of one kind of rule."""

from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.rules import Rule
from auditcore.rules.tally import Check
from auditcore.subjects import Expense, covers
from auditcore.text.money import cents, plain
from auditcore.wording import Patterns

Rules = tuple[Rule, ...]


class Field(NamedTuple):
    """A key of the rule in rules.toml, and how the rule editor asks for it."""

    key: str
    label: str
    type: Literal["figure", "text", "option", "switch", "date"]
    prompt: str = ""
    options: tuple[str, ...] = ()
    required: bool = False


def by_subject(rule: Rule, expense: Expense) -> bool:
    return rule.subject is None or covers(rule.subject, expense)


class RuleKind(NamedTuple):
    name: str
    title: str
    fields: tuple[Field, ...]
    words: Callable[[Rule], str]  # the rule in plain words, without its conditions
    check: Callable[[Check, Rules], None] | None = None  # given those of its rules that bear on the claim
    cuts: bool = False  # its check works on the amount, so it needs a claim that has one
    bears_on: Callable[[Rule, Expense], bool] = by_subject
    lacks: Callable[[Rule, Collection[str | None]], str] | None = None  # the column that a file's roles lack
    rewrite: Callable[[Rule, Rules], Rules] | None = None  # all the policy's rules, as this one changes them
    patterns: Patterns | None = None  # reads it from a policy's phrase
    turn: int = 0  # kinds with looser wordings read later, and only the figures that are left


SUBJECT = Field("subject", "Subject", "text", "What it is about, such as hotel; empty for every claim:")
ONE_SUBJECT = Field("subject", "Subject", "text", "What it is about, such as alcohol:", required=True)
INCLUSIVE = Field("inclusive", "Includes the figure itself", "switch")
LIFTED = Field("lifted_by_approval", "Lifted by an approval", "switch")
BEFORE_TAX = Field("before_tax", "Measured before tax", "switch")
DATES = (
    Field("start", "First day", "date", "The first day that it binds, such as 2026-07-01; empty for none:"),
    Field("end", "Last day", "date", "The last day that it binds, such as 2026-06-30; empty for none:"),
)


def figure_field(prompt: str) -> Field:
    return Field("value", "Figure", "figure", prompt, required=True)


def option_field(key: str, label: str, *options: str) -> Field:
    return Field(key, label, "option", options=options, required=True)


def number(value: Decimal | None) -> str:
    """Without trailing zeros: 20, 0.655."""
    return f"{(value or Decimal(0)).normalize():f}"


def rate(value: Decimal) -> str:
    """Money that may have more decimals than its currency."""
    return plain(value) if value == cents(value) else number(round(value, 4))


def rule_figure(rule: Rule) -> str:
    figure = rate(rule.value or Decimal(0))
    return figure if rule.currency in (None, "$") else f"{rule.currency} {figure}"


def dates(rule: Rule) -> str:
    return f" from {rule.start}" * bool(rule.start) + f" until {rule.end}" * bool(rule.end)


def about(rule: Rule) -> str:
    return rule.subject or "every claim"


def threshold(rule: Rule) -> str:
    words = f" {'from' if rule.inclusive else 'above'} {rule_figure(rule)}" if rule.value else ""
    return words + " per person" * rule.per_person + f" per {rule.per}" * (rule.per not in (None, "claim"))
