"""Whether two claims' descriptions name different journeys, such as the way out and the way back."""

import re
from functools import lru_cache
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.rules import Case
from auditcore.subjects import covers
from auditcore.text import fold_text

_ARROW = re.compile(r"\s*(?:-*>|[→➔⇒–—]| - |(?<=[A-Z]{3})[-/](?=[A-Z]{3}))\s*")


class _Journey(NamedTuple):
    origin: frozenset[str]
    destination: frozenset[str]
    legs: frozenset[str]  # "out", "back", "morning", "evening"


def differ(one: Case, other: Case) -> bool:
    if one.purpose == other.purpose or not (one.purpose and other.purpose) or not _is_a_journey(one):
        return False
    first, second = _journey(one.purpose), _journey(other.purpose)
    if first.legs != second.legs and ((first.legs and second.legs) or "back" in first.legs | second.legs):
        return True
    if first.origin & second.destination or second.origin & first.destination:
        return True
    ends = (first.destination, second.destination), (first.origin, second.origin)
    return bool(first.destination and second.destination) and any(a and b and not a & b for a, b in ends)


def _is_a_journey(case: Case) -> bool:
    subjects = vocabulary.load("journeys")["subjects"]
    known = case.expense.known and case.claim.distance is None
    return not known or any(covers(subject, case.expense) for subject in subjects)


@lru_cache(maxsize=1 << 12)
def _journey(description: str) -> _Journey:
    listed = vocabulary.load("journeys")
    ends: dict[str, set[str]] = {"from": set(), "to": set()}
    side, legs = "from", set[str]()
    said = fold_text(_ARROW.sub(" to ", description)).split()
    for word in said:
        legs.update(leg for leg, names in listed["legs"].items() if word in names)
        if word in listed["to"] or word in listed["from"]:
            side = "to" if word in listed["to"] else "from"
        elif word not in listed["fillers"] and not any(word in names for names in listed["legs"].values()):
            ends[side].add(word)
    has_ends = any(word in listed["to"] or word in listed["from"] for word in said)
    # A word on both sides, as in "Leeds office to York office", names neither end.
    origin, destination = (ends["from"] - ends["to"], ends["to"] - ends["from"]) if has_ends else ((), ())
    return _Journey(frozenset(origin), frozenset(destination), frozenset(legs))
