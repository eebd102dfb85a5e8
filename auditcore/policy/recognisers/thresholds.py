"""Amounts above which a claim needs a receipt or an approval."""

from collections.abc import Iterator
from typing import Literal

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.pieces import Piece
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.recognisers.scope import scope_of
from auditcore.policy.wording import cue, pattern

Paper = Literal["receipt", "approval"]

_THRESHOLD = pattern(r"\bthreshold\b|\b(?:receipt|approval)\ (?:limit|minimum)\b")


def is_threshold(piece: Piece, statement: Statement) -> bool:
    """Whether the amount is called one: "Receipt threshold: 25"."""
    labels = (frame.text for frame in statement.frames[:2] if frame.kind == "label")
    return bool(_THRESHOLD.search(" ; ".join((piece.text, statement.lead, *labels))))


def _names_band(condition: Condition) -> bool:
    """ "Tier 2" beside a threshold is the name of its band of amounts, and no class of cities."""
    return len(condition.values) == 1 and condition.values[0].startswith("tier ")


def read_threshold(paper: Paper, piece: Piece, statement: Statement, first: Piece) -> Iterator[Reading]:
    """`first` is the statement's first piece, whose bound and subject a later one may share."""
    text = piece.text
    bound = first.bound if piece.bound == "none" else piece.bound
    from_below = bound in ("under", "at most") and not (
        is_threshold(piece, statement) and piece.amount.upper is None and not cue("approver").search(text)
    )
    if paper == "approval" and from_below and not cue("self_approved").search(text):
        yield Doubt("it says who signs for smaller amounts, which the audit does not check")
        return
    shares_subject = not naming.groups(text, strict=True) and not naming.means_all_claims(text)
    scope = scope_of(f"{first.before} {text}" if piece is not first and shares_subject else text, statement)
    found = [
        *circumstances.conditions_in(text, cases=False),
        *circumstances.frame_conditions(statement.frames),
    ]
    conditions = [each for each in found if each.about in ("place", "trip") and not _names_band(each)]
    per = units.period(piece.after) if paper == "approval" else None
    is_special = paper == "receipt" and cue("special_receipt").search(text)
    for subject in scope.subjects:
        rule = Rule(
            paper,
            piece.amount.upper if from_below and piece.amount.upper else piece.amount.value,
            subject,
            per=None if per is None or per == "claim" or per == "unchecked" else per,
            per_person=units.per_person(text),
            currency=piece.amount.currency,
            condition=circumstances.all_of(conditions),
            exempt=scope.exempt,
            inclusive=bound in ("at least", "under"),
        )
        yield Found(
            rule, piece.amount.written, "waiver" if from_below else "special" if is_special else "plain"
        )
