"""Rates for a mile or a kilometre."""

import re

from auditcore.model.rules import Condition, Per, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.pieces import Piece
from auditcore.policy.recognisers.readings import Found
from auditcore.policy.wording import pattern

_DISTANCE_BAND = pattern(
    r"\b(?:first|over|above|beyond|up\ to|after)\ [\d,.]+\ (?:\w+\ )?(?:miles|km|kilomet\w+)"
)
_EXTRA = pattern(r"\ban?\ (?:extra|additional|further)\ $")
_THREE_PLACES = re.compile(r"\d[.,]\d{3}")
_HIGHEST_RATE = 50  # in any currency; more is a sum, not a rate
_HIGHEST_BARE_RATE = 3


def distance_unit(piece: Piece, statement: Statement, all_pieces: list[Piece]) -> Per | None:
    """The unit that the amount names, or shares with another amount, its column or its lead-in."""
    if own := units.distance_unit(piece.text):
        return own
    is_banded = _DISTANCE_BAND.search(piece.after)  # "for the first 5,000 km a year"
    if (units.period(piece.after) and not is_banded) or piece.amount.value > _HIGHEST_RATE:
        return None
    if piece.bound in ("over", "at least") or any(m.topic != "mileage" for m in naming.mentions(piece.text)):
        return None
    around = [other.text for other in all_pieces] + [frame.text for frame in statement.frames[:3]]
    if shared := next(filter(None, map(units.distance_unit, around)), None):
        return shared
    # Small change under "First 10,000 miles" is a rate.
    band = _DISTANCE_BAND.search(" ".join(around)) if piece.amount.value < _HIGHEST_BARE_RATE else None
    return None if band is None else "mile" if "mile" in band[0].lower() else "km"


def is_bare_rate(piece: Piece, statement: Statement) -> bool:
    """ "The mileage rate is 0.70" names no unit."""
    if piece.amount.value >= _HIGHEST_BARE_RATE or units.period(piece.text):
        return False
    named = [m.name for m in naming.mentions(piece.text)] or naming.context_subjects(statement.frames)
    return any(naming.is_kind_of(name, "mileage") for name in named)


def read_mileage(piece: Piece, statement: Statement, per: Per | None, first: Piece) -> Found:
    found = [*circumstances.conditions_in(piece.text), *circumstances.frame_conditions(statement.frames)]
    if band := _DISTANCE_BAND.search(" ".join([piece.text, *(frame.text for frame in statement.frames[:2])])):
        found.insert(0, Condition(band[0], "case"))
    elif extra := _EXTRA.search(piece.before):
        found.append(Condition(f"as {extra[0].strip()} rate", "case"))
    value = piece.amount.value
    if value > _HIGHEST_RATE and _THREE_PLACES.fullmatch(piece.amount.written):
        value /= 1000  # "1.125" a mile has no thousands
    currency = piece.amount.currency or first.amount.currency
    rule = Rule("mileage", value, "mileage", per, currency=currency, condition=circumstances.all_of(found))
    return Found(rule, piece.amount.written)
