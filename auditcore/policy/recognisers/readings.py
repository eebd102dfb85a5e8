"""What a recogniser can make of a statement."""

from typing import Literal, NamedTuple

from auditcore.model.rules import Rule


class Found(NamedTuple):
    rule: Rule
    anchor: str = ""  # words on the line that states it
    # "waiver": said from below ("none needed under 25"). "special": only a special kind of receipt.
    # "cut-off": a last day, beside which an earlier deadline is no conflict.
    # "passing": a mention ("attach your receipts") that gives way to a threshold.
    manner: Literal["plain", "waiver", "special", "cut-off", "passing"] = "plain"
    setting: str = ""  # a condition that any such claim meets: "when away overnight"
    column: str = ""  # the name of the table column that holds it


class Doubt(NamedTuple):
    """The statement, or a part of it, is not enforced."""

    reason: str


class Amendment(NamedTuple):
    """Said of caps that are stated elsewhere: "these limits leave out tax"."""

    change: Literal["lifted_by_approval", "before_tax", "before_tip", "per_person"]
    subjects: tuple[str, ...]
    points_back: bool  # "this limit": only the caps just stated


class Proviso(NamedTuple):
    """An exception to the exclusions of these subjects, or with none to the exclusion just stated."""

    text: str
    subjects: tuple[str, ...]


class Definition(NamedTuple):
    """The places that make up a class of places: "Tier 1 cities are …"."""

    name: str
    places: tuple[str, ...]
    open_ended: bool


class Understood(NamedTuple):
    """The statement needs no rule: the audit does it anyway, or it asks nothing of a claim."""

    enforced: bool


Reading = Found | Doubt | Amendment | Proviso | Definition | Understood
