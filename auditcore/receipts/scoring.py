"""Candidates for the total, the date or the merchant, scored from a table of named witnesses."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Witness(NamedTuple, Generic[T]):
    says: str  # to the reviewer, of the candidate
    points: int  # negative where it speaks against
    holds: Callable[[T], object]


class Scored(NamedTuple, Generic[T]):
    candidate: T
    points: int
    witnesses: list[Witness[T]]


class Weighed(NamedTuple):
    """A candidate as it is shown to the reviewer."""

    value: str
    line: int
    points: int
    witnesses: tuple[tuple[str, int], ...]
    is_chosen: bool


def ranked(candidates: Iterable[T], witnesses: Iterable[Witness[T]]) -> list[Scored[T]]:
    """The best first; equals keep their order."""
    scored = []
    for candidate in candidates:
        heard = [witness for witness in witnesses if witness.holds(candidate)]
        scored.append(Scored(candidate, sum([witness.points for witness in heard]), heard))
    return sorted(scored, key=lambda each: -each.points)


def shown(scored: Scored[T], value: str, line: int, *, is_chosen: bool) -> Weighed:
    witnesses = tuple((witness.says, witness.points) for witness in scored.witnesses)
    return Weighed(value, line, scored.points, witnesses, is_chosen)
