"""Caps: the period, the conditions and the terms of one amount."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from auditcore.model.rules import Condition, Per, Rule
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.cap_subjects import (
    TOTAL,
    by_activity,
    for_whom,
    is_surely_spending,
    known_subjects,
    open_subjects,
    subjects_of,
    with_company,
)
from auditcore.policy.recognisers.pieces import Piece
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import parts

_MORE_IF_APPROVED = pattern(
    r"(?<!more\ )(?<!higher\ )\b(?:with|if|when|subject\ to)\ (?:[\w']+\ ){{0,3}}(?:{approval}|approved)",
    clues="with |if |when |subject to",
)
SAME_AGAIN = pattern(
    r"\b(?:that|this|it)\ (?:is|goes|rises|increases|drops|becomes)\b|{limit_word}\ (?:is|goes|rises)"
)
_ANYTHING_UP_TO = pattern(r"\banything\ up\ to\ $")  # is about some thing, unnamed
_ON_ANY = pattern(r"\ (?:on|for|in)\ (?:a|any)\ (?:single|one)\ {all_claims}", clues=" single | one ")
_EVENT = pattern(r"\b(?:annual|yearly|quarterly|monthly|weekly)\ (?:\w+\ )?{gathering}", clues="annual|ly ")
_WHOLE_DAY = pattern(r"(?:full|whole|half|partial)[\ -]days?\b|day\ (?:total|rate)")
_IN_ALL = pattern(r"\b(?:total|combined|together|altogether|in\ all)\b")
_BARE = pattern(r"\W*(?:and\ )?¤(?:\ per\ \w+)?\W*")
_EACH_BY_ITSELF = pattern(r"\beach\W*$|\beach\ (?:capped|limited|up\ to)")
_TOPICS_ONLY = pattern(r"(?:and|&|/)\ per\ diem|per\ diems?\ (?:and|&)")
_LIFTS = pattern(r"{beyond}|\b(?:unless|without|except|absent|no)\b")


def _period(piece: Piece, statement: Statement, siblings: list[Piece]) -> str | None:
    # "15 for lunch and 30 for dinner per day" shares a period; "hotel 200 a night, dinner 50" does not.
    shared = [other.text for other in siblings if not _has_subject(piece) or not _has_subject(other)]
    shared = [text for text in shared if not TOTAL.search(text)]
    shared += [siblings[0].before] if siblings and not known_subjects(siblings[0]._replace(after="")) else []
    shared += [siblings[0].before] if siblings and piece.before.lstrip(", ").startswith("and for ") else []
    leans = not cue("verb").search(piece.text) or SAME_AGAIN.search(piece.before)
    if statement.earlier and not known_subjects(piece) and leans:
        shared.append(statement.earlier[0])  # "…300 a year; interns, 100"
    frames = [frame for frame in statement.frames if frame.kind != "title"]
    found = chain(map(units.period, (piece.text, *shared)), map(_frame_period, frames))
    per = next(filter(None, found), None)
    # The total of breakfast, lunch and dinner is a day's.
    is_total = any(frame.kind == "label" and frame.text.lower() == "total" for frame in statement.frames)
    is_meal = any(naming.is_kind_of(name, "meal") for name in naming.context_subjects(statement.frames))
    return per or ("day" if is_total and is_meal else None)


def _has_subject(piece: Piece) -> bool:
    return bool(known_subjects(piece) or open_subjects(piece))


def _frame_period(frame: Frame) -> str | None:
    """Neither "Meals and per diem" nor "The annual retreat" sets a period."""
    text = frame.text
    names_event = _EVENT.search(text) and not cue("limit_word").search(text)
    if _TOPICS_ONLY.search(text) or (names_event and frame.kind != "column"):
        return None
    return "day" if _WHOLE_DAY.match(text) else units.period(text)


def _settle_period(subject: str | None, per: str | None, piece: Piece) -> Per:
    if subject and " and " not in subject and naming.is_kind_of(subject, "hotel") and per in (None, "day"):
        return "night"
    is_shared = units.period(piece.text) is None
    if per == "night" and subject and not naming.is_kind_of(subject, "hotel"):
        is_daily = naming.is_kind_of(subject, "meal", "per diem", "incidental", "tip")
        return "claim" if is_shared else "day" if is_daily else "night"
    if per is None and subject and naming.is_kind_of(subject, "per diem"):
        return "day"
    return next((known for known in units.PERIODS if known == per), "claim")


def _condition(piece: Piece, statement: Statement, case: Condition | None, first: Piece) -> Condition | None:
    found = list(circumstances.conditions_in(piece.text))
    if piece is not first:
        # "For directors, 300 in London and 200 elsewhere": what opens the sentence holds for all of it.
        opening = circumstances.conditions_in(first.before)
        found += [each for each in opening if each.about in ("grade", "trip")]
    found += circumstances.frame_conditions(statement.frames)
    if statement.frames and statement.frames[0].kind == "question" and not found:
        found += circumstances.supposed(statement.frames[0].text)
    if piece is not first and _MORE_IF_APPROVED.search(piece.after):
        found.append(Condition("with approval", "case"))
    exception = circumstances.exception_in(piece.after)
    if (
        exception.lower().startswith(("unless", "except"))
        and not found
        and not cue("approval").search(exception)
    ):
        found.append(Condition(exception, "exception"))
    return circumstances.all_of(found or ([case] if case else []))


def read_cap(
    piece: Piece, statement: Statement, all_pieces: list[Piece], previous: tuple[str, ...]
) -> Iterator[Reading]:
    """`previous` holds the subjects of the cap before it in the statement."""
    per = _period(piece, statement, [other for other in all_pieces if other is not piece])
    if per == "unchecked":
        yield Doubt("the audit cannot count by this period")
        return
    first = all_pieces[0]
    opening = known_subjects(first) or (open_subjects(first._replace(after="")) if piece is not first else ())
    named, case = subjects_of(piece, statement, per, previous or opening)
    in_turn = known_subjects(first)
    is_bare_list = 1 < len(in_turn) == len(all_pieces) and all(
        _BARE.fullmatch(p.text) for p in all_pieces[1:]
    )
    if is_bare_list or "respectively" in statement.text.lower():
        named = (in_turn[all_pieces.index(piece)],) if len(in_turn) == len(all_pieces) else ()
    named = with_company(named or by_activity(piece, statement), statement.frames)
    # "Anything under 20" is a threshold for something, never a cap on every claim.
    says_all = naming.means_all_claims(f"{piece.before} {statement.lead}") or _ON_ANY.match(piece.after)
    is_for_all = says_all and not _ANYTHING_UP_TO.search(piece.before)
    if not named and (piece.bound == "under" or not is_for_all):
        yield Doubt("it does not say what the amount is for")
        return
    if named and not parts(named[0])[0].topic and not is_surely_spending(piece, statement):
        yield Doubt("it does not say that the amount limits a claim")
        return
    is_pot = per not in (None, "claim", "night") or _IN_ALL.search(piece.text)
    if len(named) > 1 and is_pot and not _EACH_BY_ITSELF.search(piece.text):
        named = (" and ".join(named),)  # they share one pot
    rule = replace(
        _terms(piece, statement, all_pieces), condition=_condition(piece, statement, case, all_pieces[0])
    )
    setting = circumstances.setting_in(f"{piece.text}; {statement.lead}") or for_whom(statement)
    column = next((frame.text for frame in statement.frames if frame.kind == "column"), "")
    for subject in named or (None,):
        cap = replace(rule, subject=subject, per=_settle_period(subject, per, piece))
        yield Found(cap, piece.amount.written, setting=setting, column=column)


def _terms(piece: Piece, statement: Statement, all_pieces: list[Piece]) -> Rule:
    """The cap's amount, and what it counts and what lifts it."""
    near = [frame.text for frame in statement.frames if frame.kind != "title"]
    # "Lunch 20 and dinner 40 per person" is per person twice; "taxi 20, dinner 40 per person" once.
    opening, last = all_pieces[0]._replace(after=""), all_pieces[-1]
    subjects = (*known_subjects(piece), *known_subjects(last))
    alike = not known_subjects(last) or all(naming.is_kind_of(name, "meal") for name in subjects)
    own = (piece.text, last.text) if alike else (piece.text,)
    said = " ; ".join((*own, *near[:3], *([] if known_subjects(opening) else [opening.before])))
    return Rule(
        "cap",
        piece.amount.upper or piece.amount.value,
        per_person=any(map(units.per_person, (*own, all_pieces[0].before, *near))),
        currency=piece.amount.currency,
        lifted_by_approval=any(map(_lets_approval_lift, own))
        and not _MORE_IF_APPROVED.search(statement.text),
        before_tax=units.before_tax(said),
        before_tip=units.before_tip(said),
    )


def _lets_approval_lift(text: str) -> bool:
    return bool(cue("approval").search(text) and _LIFTS.search(text))
