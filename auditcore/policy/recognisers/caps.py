"""Caps and mileage rates: the subject, the period and the conditions of one amount."""

import re
from collections.abc import Iterator
from dataclasses import replace

from auditcore.model.rules import Condition, Per, Rule
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.pieces import Piece
from auditcore.policy.recognisers.readings import Amendment, Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.scope import earlier_subjects
from auditcore.policy.wording import cue, pattern
from auditcore.subjects import narrower
from auditcore.subjects.topics import FILLER
from auditcore.subjects.words import words

_FOR_WHAT = pattern(r"\b(?:for|on|towards?|to\ cover|to\ spend\ on|to\ buy|in|of)\ ")
_OBJECT = pattern(
    r"\b(?:reimburses?|covers?|pays?\ for|claim|expense|buy|purchase|(?:limit|cap|allowance|budget|maximum)\ (?:for|on)|for)\ "
)
_NAMED_ALLOWANCE = pattern(
    r"\b(?:an?|the|your)\ (?=(?:[a-z-]+\ ){{1,4}}(?:allowance|stipend|budget))|¤\ (?=(?:[a-z-]+\ ){{1,4}}(?:allowance|stipend|budget))"
)
_MORE_IF_APPROVED = pattern(r"\b(?:with|if|when|subject\ to)\ (?:[\w']+\ ){{0,3}}(?:{approval}|approved)")
_POINTS_BACK = pattern(r"\b(?:this|that|these|those|it|both)\b")
_ALL_LIMITS = pattern(r"\b(?:all|any|policy|every)\ (?:\w+\ ){{0,2}}{limit_word}|\b(?:limits|caps)\b")
_STATED_BY_DAY = ("hotel", "meal", "per diem", "mileage")


def _is_name(name: str | None) -> bool:
    """Whether open-ended words name a thing, and not a place, a grade or a period."""
    return bool(name and not circumstances.conditions_in(name) and not cue("not_a_purchase").search(name))


def _longer_name(text: str, subjects: tuple[str, ...]) -> tuple[str, ...]:
    """ "Phone accessories" are not the phone."""
    name = naming.open_name(text)
    found = naming.mentions(name) if name else ()
    if not name or len(subjects) > 1 or not found or naming.is_kind_of(subjects[0], *_STATED_BY_DAY):
        return subjects
    rest = name[found[-1].end :]
    differs = not FILLER.issuperset(words(rest)) and not cue("same_thing").search(rest)
    return (name,) if differs and _is_name(rest) and " and " not in rest else subjects


def _known_subjects(piece: Piece) -> tuple[str, ...]:
    text, mark = piece.text, len(piece.before)
    found = naming.groups(text)
    before = [group for group in found if group[0].start < mark]
    after = [group for group in found if group[0].start > mark and _is_object(text[mark : group[0].start])]
    first = naming.names(text, before[0]) if before else ()
    for group in (*before[1:], *after[:1]):
        later = naming.names(text, group)
        is_vague = not first or naming.topic_of(first[0]) in ("travel", "per diem")
        if (is_vague and group[0].topic != "travel") or not first or narrower(later[0], first[0]):
            first = later
    return _longer_name(piece.before, first) if first else ()


def _is_object(between: str) -> bool:
    """Whether a topic after the amount is what the amount is for."""
    return len(between.split()) <= 3 or bool(re.search(r"(?i)\b(?:for|on|towards?|cover|of|in)\b", between))


def _open_subjects(piece: Piece) -> tuple[str, ...]:
    candidates = [
        *(piece.text[found.end() :] for found in _NAMED_ALLOWANCE.finditer(piece.text)),
        piece.before,
        *(piece.before[found.end() :] for found in _OBJECT.finditer(piece.before)),
        *(piece.after[found.end() :] for found in _FOR_WHAT.finditer(piece.after) if found[0] != "in "),
    ]
    name = next(filter(_is_name, map(naming.open_name, candidates[:6])), None)
    return (name,) if name else ()


def _framed_subjects(statement: Statement) -> tuple[tuple[str, ...], Condition | None]:
    """The subject from the context, and the label that only picks a case of it ("Hotel" > "Shared room")."""
    wider = naming.context_subjects(statement.frames)
    for frame in statement.frames:
        if frame.kind in ("heading", "title", "question") and (earlier := earlier_subjects(statement)):
            return earlier, None
        if own := naming.frame_subjects(frame):
            return _longer_name(frame.text, wider if naming.topic_of(own[0]) == "travel" else own), None
        name = naming.open_name(frame.text) if frame.kind not in ("title", "question") else None
        if name and _is_name(name) and (frame.kind == "label" or not wider):
            if wider and naming.is_kind_of(wider[0], *_STATED_BY_DAY):
                return wider, Condition(frame.text, "case")
            return (name,), None
    return earlier_subjects(statement), None


def _with_company(subjects: tuple[str, ...], frames: tuple[Frame, ...]) -> tuple[str, ...]:
    """Dinner under the heading "Client meals" is a client dinner."""
    for frame in frames:
        found = naming.mentions(frame.text)
        company = found and naming.company_of(frame.text, found[0])
        if company and frame.kind != "title":
            return tuple(
                f"{company} {name}" if naming.is_kind_of(name, "meal") and company not in name else name
                for name in subjects
            )
    return subjects


def _subjects(
    piece: Piece, statement: Statement, per: str | None, previous: tuple[str, ...]
) -> tuple[tuple[str, ...], Condition | None]:
    own = _known_subjects(piece)
    framed, case = _framed_subjects(statement)
    is_vague = not own or naming.topic_of(own[0]) in ("travel", "per diem")
    if is_vague and (per == "night" or cue("room").search(piece.before)):
        hotels = [name for name in (*previous, *framed) if naming.is_kind_of(name, "hotel")]
        if hotels or not own or naming.topic_of(own[0]) == "travel":
            return (hotels[0] if hotels else "hotel",), case
    if own and is_vague and framed and naming.is_kind_of(framed[0], "meal"):
        return framed[:1], case
    if own and naming.is_kind_of(own[0], "hotel") and cue("room").fullmatch(own[0]):
        return tuple(name for name in framed if naming.is_kind_of(name, "hotel"))[:1] or ("hotel",), case
    if own and (naming.topic_of(own[0]) != "travel" or not framed):
        return own, None
    opened = _open_subjects(piece)
    settled = previous or framed
    if opened and not (settled and naming.is_kind_of(settled[0], *_STATED_BY_DAY)):
        return opened, None
    return settled, case


def _period(piece: Piece, statement: Statement, siblings: list[Piece]) -> str | None:
    # "15 for lunch and 30 for dinner per day" shares a period; "hotel 200 a night, dinner 50" does not.
    shared = [other.text for other in siblings if not _known_subjects(piece) or not _known_subjects(other)]
    shared += [siblings[0].before] if siblings and not _known_subjects(siblings[0]._replace(after="")) else []
    frames = [frame.text for frame in statement.frames if frame.kind != "title"]
    found = filter(None, map(units.period, (piece.text, *shared)))
    return next(found, None) or next(filter(None, map(_frame_period, frames)), None)


def _frame_period(text: str) -> str | None:
    """A heading such as "Meals and per diem" lists topics; it sets no period."""
    return None if re.search(r"(?i)(?:and|&|/) per diem|per diems? (?:and|&)", text) else units.period(text)


def _settle_period(subject: str | None, per: str | None, piece: Piece) -> Per:
    if subject and naming.is_kind_of(subject, "hotel") and per in (None, "day"):
        return "night"
    is_shared = units.period(piece.text) is None
    if per == "night" and subject and not naming.is_kind_of(subject, "hotel"):
        return "claim" if is_shared else "day"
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
    if _MORE_IF_APPROVED.search(piece.after) and piece is not first:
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
    named, case = _subjects(piece, statement, per, previous)
    subjects: tuple[str | None, ...] = _with_company(named, statement.frames)
    says_all = naming.means_all_claims(
        f"{piece.before} {statement.frames[0].text if statement.listed and statement.frames else ''}"
    )
    if not subjects and not says_all:
        yield Doubt("it does not say what the amount is for")
        return
    if len(named) > 1 and per not in (None, "claim", "night") and not _each_by_itself(named, piece):
        subjects = (" and ".join(named),)
    near = [frame.text for frame in statement.frames if frame.kind != "title"]
    last = all_pieces[-1]
    closing = last.text if piece is last or not units.period(last.after) or not _known_subjects(piece) else ""
    said = " ; ".join((piece.text, *near[:3]))
    rule = Rule(
        "cap",
        piece.amount.upper or piece.amount.value,
        per_person=any(
            map(units.per_person, (piece.text, all_pieces[0].before, _shared_tail(piece, all_pieces), *near))
        ),
        currency=piece.amount.currency,
        condition=_condition(piece, statement, case, all_pieces[0]),
        lifted_by_approval=bool(cue("approval").search(f"{piece.text} {closing}"))
        and not _MORE_IF_APPROVED.search(statement.text),
        before_tax=units.before_tax(said),
        before_tip=units.before_tip(said),
    )
    for subject in subjects or (None,):
        yield Found(
            replace(rule, subject=subject, per=_settle_period(subject, per, piece)), piece.amount.written
        )


def _each_by_itself(subjects: tuple[str, ...], piece: Piece) -> bool:
    return bool(re.search(r"(?i)\beach\W*$|\beach (?:capped|limited|up to)", piece.text))


def _shared_tail(piece: Piece, all_pieces: list[Piece]) -> str:
    """ "Lunch 20 and dinner 40 per person" is per person twice; "taxi 20, dinner 40 per person" once."""
    last = all_pieces[-1]
    own, other = _known_subjects(piece), _known_subjects(last)
    alike = all(naming.is_kind_of(name, "meal") for name in (*own, *other))
    return last.text if alike and not units.period(piece.after) else ""


def read_mileage(piece: Piece, statement: Statement, per: Per, first: Piece) -> Found:
    found = [*circumstances.conditions_in(piece.text), *circumstances.frame_conditions(statement.frames)]
    if band := re.search(
        r"(?i)\b(?:over|above|beyond|up to|after) [\d,.]+ (?:business )?(?:miles|km|kilomet\w+)",
        f"{piece.text} {statement.frames[0].text if statement.frames else ''}",
    ):
        found.append(Condition(band[0], "case"))
    value = piece.amount.value
    if value >= 100 and re.fullmatch(r"\d[.,]\d{3}", piece.amount.written):
        value /= 1000  # "1.125" is a rate with three places
    currency = piece.amount.currency or first.amount.currency
    rule = Rule("mileage", value, "mileage", per, currency=currency, condition=circumstances.all_of(found))
    return Found(rule, piece.amount.written)


def read_amendments(statement: Statement) -> Iterator[Reading]:
    """Statements about caps that have no figure of their own."""
    text = statement.text
    speaks_of_limit = cue("limit_word").search(text) or _POINTS_BACK.search(text) or statement.earlier
    found = naming.groups(text, strict=True)
    subjects = naming.names(text, found[0]) if found and found[0][0].topic != "tip" else ()
    points_back = not subjects and not (
        _ALL_LIMITS.search(text) and not naming.context_subjects(statement.frames)
    )
    is_exception = re.search(r"(?i)\bexceptions?\b", text)
    if cue("approval").search(text) and cue("beyond").search(text) and not re.search(r"\d", text):
        if speaks_of_limit or is_exception or re.search(r"(?i)\b(?:anything|higher|more)\b", text):
            yield Amendment(
                "lifted_by_approval",
                subjects,
                points_back and not (is_exception and not naming.context_subjects(statement.frames)),
            )
        return
    if not speaks_of_limit:
        return
    if units.before_tax(text):
        yield Amendment("before_tax", subjects, points_back)
    if units.before_tip(text):
        yield Amendment("before_tip", subjects, points_back)
    if units.per_person(text):
        yield Amendment("per_person", subjects, points_back)
    if cue("tax_or_tip").search(text) and re.search(r"(?i)\binclu|\bcounts? towards?|\bcovers?\b", text):
        yield Understood(enforced=True)
