"""The part that each sum of money plays: a cap, a rate, or the threshold for a receipt or an approval."""

import re
from collections.abc import Iterator
from typing import Literal

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import caps, circumstances, naming, units
from auditcore.policy.recognisers.mileage import distance_unit, is_bare_rate, read_mileage
from auditcore.policy.recognisers.pieces import Piece, pieces
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.scope import scope_of
from auditcore.policy.wording import cue, pattern

Paper = Literal["receipt", "approval"]
_PAPERS: tuple[Paper, ...] = ("receipt", "approval")

_WAIVED = pattern(r"{negation}|\b(?:without|optional|waived?|exempt|skip|unnecessary)\b")
_REFUSED = pattern(
    r"{negation}|{unpaid}|{forbidden}|\b(?:own|yourself|difference|reduced|cut|capped|personal)\b"
)
_NEEDS_ONE = pattern(r"\b(?:need|require)s?\ (?:one|it|them)\b|\b(?:required|needed|mandatory|optional)\W*$")
_NO_RECEIPT_NEEDED = pattern(
    r"""\b(?:no|without(?:\ an?)?)\ (?:\w+\ )?{receipt} | {receipt}\ (?:\w+\ ){{0,2}}(?:not|optional|waived|unnecessary)
      | \b(?:not|no)\ (?:need|require|have\ to)\w*\ (?:\w+\ ){{0,4}}{receipt} | \bexempt\ from | \bskip\ the"""
)
_THRESHOLD = pattern(r"\bthreshold|\b(?:receipt|approval)\ (?:limit|minimum)")
_AUTHORITY = pattern(r"\b(?:can|may)\ (?:approve|authori[sz]e|sign)|\bapproves?\ (?:\w+\ ){{0,3}}up\ to")
_EXAMPLE_BEFORE = pattern(r"(?:{example}|\be\.g\b)[^()]*$")
_ANOTHER_DEMAND = pattern(
    r"\b(?:addressed|quotes?|quotations?|purchase\ orders?|procurement|tender|affidavit|declaration)\b"
)
_KEEP_UNDER = pattern(
    r"{granting}|\b(?:keep|kept|stay|remain|aim|must|should|shall|needs?\ to|ha(?:s|ve)\ to)\b"
)
_IS = pattern(r"\b(?:is|are|allows?|allowed)\ $")


def read_amounts(statement: Statement) -> Iterator[Reading]:
    found = pieces(statement.text)
    papers: tuple[Paper, ...] = ()
    subjects: tuple[str, ...] = ()
    for piece in found:
        if _is_example(piece, statement):
            yield Understood(enforced=False)
        elif (per := distance_unit(piece, statement, found)) or is_bare_rate(piece, statement):
            yield read_mileage(piece, statement, per, found[0])
        elif papers := _papers(piece, statement, papers):
            for paper in papers:
                yield from _threshold(paper, piece, statement, found[0])
        elif _is_cap(piece, statement, follows_cap=bool(subjects)):
            readings = list(caps.read_cap(piece, statement, found, subjects))
            subjects = tuple(r.rule.subject for r in readings if isinstance(r, Found) and r.rule.subject)
            yield from readings
        else:
            yield Doubt("its amount is no cap, rate or threshold that the audit knows")


def _is_example(piece: Piece, statement: Statement) -> bool:
    above = [frame.text for frame in statement.frames[:2] if len(frame.text.split()) <= 4]
    opening = statement.text[: piece.amount.start]
    return (
        any(map(cue("example").search, above))
        or bool(_EXAMPLE_BEFORE.search(opening) and piece.bound == "none")
        or bool(re.match(r"(?i)(?:for )?(?:example|instance)\b", opening))
    )


def _mentioned(text: str) -> tuple[Paper, ...]:
    return tuple(paper for paper in _PAPERS if cue(paper).search(text))


def _from_context(statement: Statement) -> tuple[Paper, ...]:
    """The paper that the nearest frame asks for; a frame that names both settles nothing."""
    for frame in statement.frames:
        named = _mentioned(frame.text) if frame.kind != "title" else ()
        if named:
            return named if len(named) == 1 else ()
    return ()


def _papers(piece: Piece, statement: Statement, previous: tuple[Paper, ...]) -> tuple[Paper, ...]:
    """What the amount is a threshold for, if it is one."""
    text, bound = piece.text, piece.bound
    named = _mentioned(text)
    if _ANOTHER_DEMAND.search(text) and "approval" not in named:
        return ()
    is_terse = not cue("verb").search(text) or bool(_NEEDS_ONE.search(text))
    earlier = _mentioned(statement.earlier[0])[:1] if statement.earlier and _NEEDS_ONE.search(text) else ()
    # The second half of "over 50 and under 500 needs approval", or of "over EUR 25 / USD 30".
    borrowed = (previous or earlier or _from_context(statement)) if is_terse else ()
    if bound in ("over", "at least"):
        if named == ("approval",) and _is_lifted_cap(piece):
            return ()
        if not named and not borrowed and not _REFUSED.search(text):
            return _mentioned(statement.text[piece.amount.end :])[:1]
        return named or (() if _REFUSED.search(text) and not earlier else borrowed)
    if not named and previous and not re.search(r"[a-z]{4}", piece.before, re.IGNORECASE) and bound == "none":
        return previous
    if _THRESHOLD.search(f"{text} {statement.frames[0].text if statement.frames else ''}"):
        return named or _from_context(statement)
    return _from_below(piece, statement, named or borrowed)


def _is_lifted_cap(piece: Piece) -> bool:
    """ "No hotel may exceed 200 without approval" is a cap; "a hotel above 200 needs approval" is not."""
    return (
        bool(re.match(r"(?i)no \w", piece.before) and naming.groups(piece.before))
        and "approv" not in piece.before
    )


def _from_below(piece: Piece, statement: Statement, papers: tuple[Paper, ...]) -> tuple[Paper, ...]:
    """ "Under 25, no receipt" and "up to 500 without approval" set thresholds; a cap may mention either."""
    text = piece.text
    if piece.bound == "none" or units.period(piece.after) not in (None, "claim"):
        return ()
    has_subject = bool(naming.groups(text, strict=True) or naming.context_subjects(statement.frames))
    is_limit = re.search(r"(?i)\b(?:max|limit|cap|allowance|per diem)", text)
    if "receipt" in papers and _WAIVED.search(text) and not (is_limit and has_subject):
        said_here = cue("receipt").search(text)
        return ("receipt",) if not said_here or _NO_RECEIPT_NEEDED.search(text) else ()
    if "approval" in papers and not has_subject:
        return ("approval",)
    return ()


def _threshold(paper: Paper, piece: Piece, statement: Statement, first: Piece) -> Iterator[Reading]:
    text, bound = piece.text, piece.bound
    if bound == "none" and piece is not first:
        bound = first.bound
    from_below = bound in ("under", "at most") and not _THRESHOLD.search(text)
    if paper == "approval" and from_below and not cue("self_approved").search(text):
        yield from _lowest_band(piece)
        return
    value = piece.amount.upper if from_below and piece.amount.upper else piece.amount.value
    if paper == "approval" and bound == "at least" and not value:
        yield from _lowest_band(piece)
        return
    # A later piece with no subject of its own goes on about the first one's.
    own_words = text if piece is first or naming.groups(text, strict=True) else f"{first.before} {text}"
    scope = scope_of(
        own_words
        if piece is first or first.bound != "at most" or not naming.means_all_claims(text)
        else text,
        statement,
    )
    conditions = [
        *circumstances.conditions_in(text, cases=False),
        *circumstances.frame_conditions(statement.frames),
    ]
    per = units.period(piece.after)
    if per == "unchecked" or (per not in (None, "claim") and paper == "receipt"):
        per = None
    is_special = paper == "receipt" and cue("special_receipt").search(text)
    for subject in scope.subjects:
        rule = Rule(
            paper,
            value,
            subject,
            per=None if per == "claim" else per,
            per_person=units.per_person(text),
            currency=piece.amount.currency,
            condition=circumstances.all_of([each for each in conditions if each.about in ("place", "trip")]),
            exempt=scope.exempt,
            inclusive=bound in ("at least", "under"),
        )
        yield Found(
            rule, piece.amount.written, "waiver" if from_below else "special" if is_special else "plain"
        )


def _lowest_band(piece: Piece) -> Iterator[Reading]:
    if _AUTHORITY.search(piece.text):
        yield Doubt("the audit does not check how much each approver may sign for")
    else:
        yield Doubt("it names who signs the smallest claims, which the audit does not check")


def _is_cap(piece: Piece, statement: Statement, *, follows_cap: bool) -> bool:
    text, bound = piece.text, piece.bound
    is_terse = not cue("verb").search(text)
    if cue("no_cap").search(text) or not (piece.amount.value or piece.amount.upper):
        return False
    if bound in ("over", "at least") and piece.amount.upper is None:
        return bound == "over" and bool(_REFUSED.search(f"{text} {statement.lead}"))
    if bound == "under":
        return (is_terse or bool(_KEEP_UNDER.search(text))) and not cue("receipt").search(text)
    if bound == "at most" or follows_cap or units.period(text) or units.per_person(text):
        return True
    if is_terse:
        # With no currency and no word of a limit, it may be any number.
        above = " ".join(frame.text for frame in statement.frames[:3])
        return bool(
            piece.amount.currency
            or cue("ceiling").search(above)
            or naming.mentions(f"{text} {statement.lead}")
        )
    is_granted = cue("granting").search(piece.before) and not cue("negation").search(piece.before)
    return bool(is_granted or _IS.search(piece.before))
