"""Decides a rule's condition from what a claim shows."""

import re
from collections.abc import Iterable
from functools import lru_cache

from auditcore.model.claims import Claim
from auditcore.model.rules import Condition
from auditcore.policy import places
from auditcore.policy.wording import cue
from auditcore.subjects.topics import COMPANY
from auditcore.subjects.words import words

# A class with its code, such as "tier 1" or "grade b".
_CODED = re.compile(r"(?:tier|zone|band|class|category|group|region|grade|level) \w{1,3}")
_LONGEST_CELL = 40  # characters; a longer cell is prose, not a grade or a tier


def holds(condition: Condition, claim: Claim) -> bool | None:
    """Whether the condition is met; None when the packet does not show it.

    An `otherwise` condition depends on its sibling rules, so it is None here.
    """
    answers = [_holds(each, claim) for each in (condition, *condition.also)]
    return False if False in answers else None if None in answers else True


def _holds(condition: Condition, claim: Claim) -> bool | None:
    if condition.otherwise or not condition.values:
        return None
    if condition.about == "place":
        answer = _in_place(condition.values, claim.city, claim.others)
    elif condition.about == "grade":
        answer = _in_class(condition.values, claim.others)
    elif condition.about == "trip":
        answer = _on_trip(condition.values[0], (claim.trip, claim.category, claim.description, *claim.others))
    elif condition.about == "attendees":
        answer = _attended(condition.values[0], claim)
    else:
        return None
    if answer is None or (condition.open_ended and not answer):
        return None
    return answer != condition.negated


def _any(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return True if True in found else None if None in found or not found else False


@lru_cache(maxsize=4096)
def _in_place(values: tuple[str, ...], city: str, cells: tuple[str, ...]) -> bool | None:
    tiers = tuple(value for value in values if _CODED.fullmatch(value))
    if tiers and (stated := _in_class(tiers, (city, *cells))) is not None:
        return stated
    return _any(places.lies_in(city, value) for value in values if value not in tiers) if city else None


def _spelling(text: str) -> str:
    return " ".join(text.lower().replace("-", " ").replace("_", " ").split()).removesuffix("s")


@lru_cache(maxsize=4096)
def _in_class(values: tuple[str, ...], cells: tuple[str, ...]) -> bool | None:
    """Whether a cell names one of these grades or tiers. Only another code of the same scheme says no."""
    shown = {_spelling(cell) for cell in cells if len(cell) <= _LONGEST_CELL}
    if shown.intersection(map(_spelling, values)):
        return True
    schemes = {value.split()[0] for value in values if _CODED.fullmatch(value)}
    return False if any(_CODED.fullmatch(cell) and cell.split()[0] in schemes for cell in shown) else None


@lru_cache(maxsize=4096)
def _on_trip(kind: str, cells: tuple[str, ...]) -> bool | None:
    shown = {name for name in ("domestic", "international") for cell in cells if _says(name, cell)}
    return shown == {kind} if len(shown) == 1 else None


def _says(kind: str, cell: str) -> bool:
    """An "International Airport" or a "National Museum" says nothing of the trip."""
    found = cue(kind).search(cell)
    if not found or found[0].lower() == "national":
        return False
    after = words(cell[found.end() :])[:1]
    return not after or after[0] in (
        "trip",
        "travel",
        "flight",
        "airfare",
        "hotel",
        "lodging",
        "meal",
        "stay",
    )


def _attended(value: str, claim: Claim) -> bool | None:
    """`value` is a least head count, or the kind of company kept."""
    if value.isdigit():
        return None if claim.attendees is None else claim.attendees >= int(value)
    said = words(f"{claim.category} {claim.description} {claim.attendees_cell}")
    if any(COMPANY.get(word) == value for word in said):
        return True
    return False if claim.attendees == 1 else None
