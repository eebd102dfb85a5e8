"""What a check says of a claim."""

from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.rules import Rule

Action = Literal["approve", "reduce", "hold", "reject"]


class Mark(NamedTuple):
    """A receipt line that a finding rests on."""

    file: str
    line: int


class Finding(NamedTuple):
    """A finding or a hint, with its evidence. A hint's `effect` and `limit` apply only once it is raised."""

    code: str
    title: str  # the contract's opening words, such as "hotel cap exceeded"
    effect: Action = "hold"
    limit: Decimal | None = None  # the most that is payable after it
    rule: Rule | None = None
    marks: tuple[Mark, ...] = ()
    arithmetic: str = ""
    supply: str = ""  # what clears a hold
    other: int | None = None  # the claim to compare with: its position, or a negative one in the history
    detail: str = ""

    @property
    def message(self) -> str:
        return f"{self.title}: {self.detail}" if self.detail else self.title

    @property
    def policy_line(self) -> int | None:
        return (self.rule.line or None) if self.rule else None

    @property
    def issue(self) -> str:
        """The message, naming the correction to the policy's reading that caused it."""
        return (
            f"{self.message} [{self.rule.correction}]" if self.rule and self.rule.correction else self.message
        )
