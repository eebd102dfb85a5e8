"""What the audit could not settle, and what each answer would do."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.findings import Mark
from auditcore.model.rules import Rule

About = Literal["rule", "fact", "claim"]
Figure = Literal["amount", "rate", "count"]


class Choice(NamedTuple):
    id: str  # short, to be typed: "yes", "no", "london"
    text: str


class Doubt(NamedTuple):
    """What a check would have to guess. It becomes a question only where an answer changes an amount."""

    # Equal for equal doubts. A rule's or a fact's key is remembered across packets ("grade:dana okafor");
    # a claim's need only be unique within its claim ("people").
    key: str
    about: About
    text: str
    choices: tuple[Choice, ...] = ()
    figure: Figure | None = None  # the reviewer may type one, and it is the answer
    trial: str | None = None  # a likely figure, to measure what is at stake; else the whole claim is
    rule: Rule | None = None
    marks: tuple[Mark, ...] = ()
    other: int | None = None  # the claim to compare with
    files: tuple[str, ...] = ()  # attachments to show
    filed_under: int | None = None  # the first of several claims that raise one doubt about a claim


class Effect(NamedTuple):
    """A choice, and what it would do to this packet."""

    id: str
    text: str
    change: Decimal  # in the total allowed
    allowed: Mapping[int, Decimal]  # the new amounts of the claims that change, by position


class Answer(NamedTuple):
    value: str  # a choice's id, or a figure
    reviewer: str
    at: str


class Question(NamedTuple):
    id: str
    about: About
    text: str
    at_stake: Decimal
    choices: tuple[Effect, ...]
    claims: tuple[int, ...]  # positions
    doubt: Doubt  # its evidence, and the figure that it takes
    answer: Answer | None = None
