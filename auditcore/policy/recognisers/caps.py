"""Caps: the subject, the period and the conditions of one amount."""

from collections.abc import Iterator
from dataclasses import replace

from auditcore.model.rules import Condition, Per, Rule
from auditcore.policy.layout.blocks import REAL_QUESTION
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.pieces import Piece
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.recognisers.scope import earlier_subjects
from auditcore.policy.wording import cue, pattern
from auditcore.subjects import narrower
from auditcore.subjects.topics import COMPANY, FILLER, parts
from auditcore.subjects.words import words

_FOR_WHAT = pattern(r"\b(?:for|on|towards?|to\ cover|to\ spend\ on|to\ buy|to\ set\ up|in|of)\ ")
_OBJECT = pattern(
    r"""\b(?:reimburses?|covers?|pays?\ for|claim|expense|buy|purchase|keep|need|contribute\ to
        |(?:limit|cap|allowance|budget|maximum)\ (?:for|on)|for)\ """
)
# Where an open-ended subject may start: "a … allowance", and after `_OBJECT` and `_FOR_WHAT`.
_NAMED_ALLOWANCE = pattern(
    r"""\b(?:an?|the|your)\ (?=(?:[a-z-]+\ ){{1,4}}(?:allowance|stipend|budget))
      | ¤\ (?=(?:[a-z-]+\ ){{1,4}}(?:allowance|stipend|budget))"""
)
# Whoever "may claim" is a person, not the thing claimed.
_CLAIMANT = pattern(
    r"""\b(?:(?:may|can|will)\ (?!(?:\w+ly\ |also\ )?(?:be|not|never|cost|run|go|come|total|reach)\b)\w+
        |(?:will|do|does)\ not\ (?:pay|reimburse|cover)
        |gets?|receives?|(?:is|are)\ (?:entitled|given)|ha(?:s|ve)(?=\ (?:up\ to\ )?$))\b"""
)
_WHO_CLAIMS = pattern(
    r"""(?P<who>(?:[\w-]+\ ){{0,2}}(?:\w+s|staff|folk|people))
        \ (?:(?:may|can)\ (?:each\ |also\ )?(?:claim|expense|spend)|are\ entitled)\b"""
)
_EVERYONE = pattern(
    r"(?:.*\ and\ |all\ |our\ |the\ |eligible\ )?(?:staff|folks?|people|colleagues|{claimant})(?:\ and\ .*)?"
)
_MORE_IF_APPROVED = pattern(
    r"(?<!more\ )(?<!higher\ )\b(?:with|if|when|subject\ to)\ (?:[\w']+\ ){{0,3}}(?:{approval}|approved)"
)
# Under these topics an unknown label picks a case ("Hotel" > "Shared room"), not another thing.
_STATED_BY_DAY = ("hotel", "meal", "per diem", "mileage")
_OBJECT_LINK = pattern(r"\b(?:for|on|towards?|cover|of|in|applies\ to|to\ (?:set\ up|buy|furnish|equip))\b")
# "Flights, taxis, and up to 60 for meals": the amount opens an item of its own.
_OPENS_ITEM = pattern(r"\b(?:and|plus)\ (?:up\ to\ |an?\ (?:\w+\ ){{1,2}}of\ )$")
_ROOM = pattern(r"(?!stay\ (?:{under}|within|with|at\ or)\b){room}")  # "stay under 60" names no room
_ACTIVITY = pattern(r"\w+ing(?:\ (?:stuff|things?|it|back|paid))?")  # "Submitting" heads steps, not a thing
# After the thing itself: "towards a battery to keep your laptop going".
_PURPOSE = pattern(r"\b(?:for|on|towards?)\ an?\ .*\b(?:to|so|that|which|if|when)\ ")
SAME_AGAIN = pattern(
    r"\b(?:that|this|it)\ (?:is|goes|rises|increases|drops|becomes)\b|{limit_word}\ (?:is|goes|rises)"
)
_ACTIVITIES = pattern(r"\b(?:(?P<meal>eat|eats|eating)|(?P<hotel>sleep|sleeping)|(?P<flight>flying))\b")
_ON_ANY = pattern(r"\ (?:on|for|in)\ (?:a|any)\ (?:single|one)\ {all_claims}")
_EVENT = pattern(r"\b(?:annual|yearly|quarterly|monthly|weekly)\ (?:\w+\ )?{gathering}")
_WHOLE_DAY = pattern(r"(?:full|whole|half|partial)[\ -]days?\b|day\ (?:total|rate)")
_SPENDING = pattern(r"{spending}|{ceiling}")
_BARE = pattern(r"\W*(?:and\ )?¤(?:\ per\ \w+)?\W*")
_TOTAL = pattern(r"\btotal\ of\ ¤|¤[\w\ /]{{0,10}}\ (?:in\ (?:total|all)|altogether)\b")
_OWN_UNIT = pattern(r"\ per\ (?!room)")
_PAUSE = pattern(r"\w\ ?[,(–—]")
_WHOSE = pattern(r"^(?:employee|staff)\ ")
_DAILY_ALLOWANCE = pattern(r"\bdaily\ (?:rate|allowance)")
_EACH_BY_ITSELF = pattern(r"\beach\W*$|\beach\ (?:capped|limited|up\ to)")
_TOPICS_ONLY = pattern(r"(?:and|&|/)\ per\ diem|per\ diems?\ (?:and|&)")
_LIFTS = pattern(r"{beyond}|\b(?:unless|without|except|no)\b")
_WAIVES = pattern(r"{approver}\ (?:can|may)\ (?:waive|raise|lift|allow|agree)")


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
    is_open = _open_subjects(piece._replace(after="")) and not naming.mentions(naming.first_phrase(text)[0])
    found = naming.groups(text, strict=bool(is_open))
    before = [group for group in found if group[0].start < mark]
    after = [group for group in found if group[0].start > mark and _is_object(text[mark : group[0].start])]
    if (who := _WHO_CLAIMS.match(text)) and before and before[0][0].start < who.end("who"):
        before = before[1:]  # "medical staff may claim…"
    before = [] if after and _OPENS_ITEM.search(piece.before) else before
    first = naming.names(text, before[0]) if before else ()
    for group in (*before[1:], *after[:1]):
        later = naming.names(text, group)
        is_vague = not first or naming.topic_of(first[0]) in ("travel", "per diem")
        if (is_vague and group[0].topic != "travel") or not first or narrower(later[0], first[0]):
            first = later
    return _longer_name(piece.before, first) if first else ()


def _is_object(between: str) -> bool:
    """Whether a topic after the amount is what the amount is for."""
    return len(between.split()) <= 3 or bool(_OBJECT_LINK.search(between) and not _PURPOSE.search(between))


def _open_subjects(piece: Piece) -> tuple[str, ...]:
    candidates = [
        *(piece.text[found.end() :] for found in _NAMED_ALLOWANCE.finditer(piece.text)),
        *([] if _CLAIMANT.search(piece.before) else [piece.before]),
        *(piece.before[found.end() :] for found in _OBJECT.finditer(piece.before)),
        *(piece.after[found.end() :] for found in _FOR_WHAT.finditer(piece.after) if found[0] != "in "),
    ]
    name = next(filter(_is_name, map(naming.open_name, candidates[:6])), None)
    return (name,) if name else ()


def _framed_subjects(statement: Statement) -> tuple[tuple[str, ...], Condition | None]:
    """The subject from the context, and the label that only picks a case of it ("Hotel" > "Shared room")."""
    wider = naming.context_subjects(statement.frames)
    vague: tuple[str, ...] = ()
    for frame in statement.frames:
        if frame.kind in ("heading", "title", "question") and (earlier := earlier_subjects(statement)):
            return earlier, None
        own = naming.frame_subjects(frame)
        if own and naming.topic_of(own[0]) in ("travel", "per diem"):
            vague = vague or _longer_name(frame.text, own)
        elif own and not vague:
            return _longer_name(frame.text, own), None
        elif own:
            return (own if naming.topic_of(wider[0]) != "per diem" else vague), None
        elif frame.kind == "label" or (frame.kind != "title" and not wider and _is_caption(frame)):
            name = naming.open_name(_WHOSE.sub("", frame.text))
            is_activity = frame.kind == "heading" and _ACTIVITY.fullmatch(name or "")
            if name and _is_name(name) and not is_activity:
                if name in COMPANY and wider and naming.is_kind_of(wider[0], "meal", "gift"):
                    return (f"{COMPANY[name]} {wider[0]}",), None  # "Meals" > "Clients"
                is_case = len(wider) == 1 and naming.is_kind_of(wider[0], *_STATED_BY_DAY)
                return (wider, Condition(frame.text, "case")) if is_case else ((name,), None)
    return earlier_subjects(statement) or vague, None


def _is_caption(frame: Frame) -> bool:
    """ "Standing desks?" names a thing; "How much?" does not."""
    return frame.kind != "question" or not (REAL_QUESTION.match(frame.text) or len(frame.text.split()) > 3)


def _by_activity(piece: Piece, statement: Statement) -> tuple[str, ...]:
    """A subject that only a verb names: "what you eat", or the heading "Sleeping"."""
    for text in (statement.text, statement.heading):
        # "When you sleep away from home" is no hotel.
        if (found := _ACTIVITIES.search(text)) and (found["meal"] or text == statement.heading):
            said = words(f"{statement.text} {' '.join(statement.earlier[:1])}")
            company = [COMPANY[word] for word in said if word in COMPANY and units.per_person(piece.text)]
            return (" ".join((*company[:1], found.lastgroup or "")),)
    return ()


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
    has_label = framed and any(frame.kind == "label" for frame in statement.frames[:1])
    if has_label and not naming.groups(piece.text.lstrip(" ("), strict=True):
        own = ()  # a label outranks a topic that is named only in passing
    topic = naming.topic_of(own[0]) if own else None
    is_vague = not own or topic in ("travel", "per diem")
    settled = previous or framed
    is_room = per == "night" or _ROOM.search(piece.before) or (settled and cue("room").fullmatch(settled[0]))
    if (is_vague and is_room and topic != "per diem") or (own and cue("room").fullmatch(own[0])):
        above = (name for frame in statement.frames for name in naming.frame_subjects(frame))
        return (_hotel_word(*previous, *framed, *above),), case
    if not own and previous and _TOTAL.search(piece.text) and naming.is_kind_of(previous[0], "meal"):
        return ("meal",), None  # "…and 40 for dinner, for a daily total of 75"
    if own and is_vague and framed and naming.is_kind_of(framed[0], "meal", "hotel"):
        return framed[:1], case
    if own and (topic != "travel" or not framed):
        return own, None
    opened = _open_subjects(piece)
    is_labelled = previous or any(frame.kind == "label" for frame in statement.frames)
    # "Parking: long-term lots only, up to 28": what a pause parts from the amount is only a remark.
    is_remark = _PAUSE.search(piece.before) and opened != _open_subjects(piece._replace(before=""))
    if opened and previous and piece.before == "(":
        return previous, Condition(f"for {opened[0]}", "case")  # "cars: 90 (140 for a van)"
    if opened and not (
        is_labelled and settled and (is_remark or naming.is_kind_of(settled[0], *_STATED_BY_DAY))
    ):
        return opened, None
    if not settled and _DAILY_ALLOWANCE.search(f"{piece.text} {statement.lead}"):
        return ("per diem",), None
    if case and per is None and _OWN_UNIT.match(piece.after) and not units.per_person(piece.text):
        return (naming.tidy(case.text),), None  # "Porter: 2 per bag" is no kind of room
    return settled, case


def _period(piece: Piece, statement: Statement, siblings: list[Piece]) -> str | None:
    # "15 for lunch and 30 for dinner per day" shares a period; "hotel 200 a night, dinner 50" does not.
    shared = [other.text for other in siblings if not _has_subject(piece) or not _has_subject(other)]
    shared = [text for text in shared if not _TOTAL.search(text)]
    shared += [siblings[0].before] if siblings and not _known_subjects(siblings[0]._replace(after="")) else []
    leans = not cue("verb").search(piece.text) or SAME_AGAIN.search(piece.before)
    if statement.earlier and not _known_subjects(piece) and leans:
        shared.append(statement.earlier[0])  # "…300 a year; interns, 100"
    frames = [frame for frame in statement.frames if frame.kind != "title"]
    found = filter(None, map(units.period, (piece.text, *shared)))
    per = next(found, None) or next(filter(None, map(_frame_period, frames)), None)
    # The total of breakfast, lunch and dinner is a day's.
    is_total = any(frame.kind == "label" and frame.text.lower() == "total" for frame in statement.frames)
    is_meal = any(naming.is_kind_of(name, "meal") for name in naming.context_subjects(statement.frames))
    return per or ("day" if is_total and is_meal else None)


def _has_subject(piece: Piece) -> bool:
    return bool(_known_subjects(piece) or _open_subjects(piece))


def _frame_period(frame: Frame) -> str | None:
    """Neither "Meals and per diem" nor "The annual retreat" sets a period."""
    text = frame.text
    names_event = _EVENT.search(text) and not cue("limit_word").search(text)
    if _TOPICS_ONLY.search(text) or (names_event and frame.kind != "column"):
        return None
    return "day" if _WHOLE_DAY.match(text) else units.period(text)


def _settle_period(subject: str | None, per: str | None, piece: Piece) -> Per:
    if subject and naming.is_kind_of(subject, "hotel") and per in (None, "day"):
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
    opening = _known_subjects(first) or (
        _open_subjects(first._replace(after="")) if piece is not first else ()
    )
    named, case = _subjects(piece, statement, per, previous or opening)
    in_turn = _known_subjects(first)
    is_bare_list = 1 < len(in_turn) == len(all_pieces) and all(
        _BARE.fullmatch(p.text) for p in all_pieces[1:]
    )
    if is_bare_list or "respectively" in statement.text.lower():
        named = (in_turn[all_pieces.index(piece)],) if len(in_turn) == len(all_pieces) else ()
    named = _with_company(named or _by_activity(piece, statement), statement.frames)
    # "Anything under 20" is a threshold for something, never a cap on every claim.
    is_for_all = naming.means_all_claims(f"{piece.before} {statement.lead}") or _ON_ANY.match(piece.after)
    if not named and (piece.bound == "under" or not is_for_all):
        yield Doubt("it does not say what the amount is for")
        return
    if named and not parts(named[0])[0].topic and not _is_surely_spending(piece, statement):
        yield Doubt("it does not say that the amount limits a claim")
        return
    if len(named) > 1 and per not in (None, "claim", "night") and not _EACH_BY_ITSELF.search(piece.text):
        named = (" and ".join(named),)  # they share one pot
    rule = replace(
        _terms(piece, statement, all_pieces), condition=_condition(piece, statement, case, all_pieces[0])
    )
    setting = circumstances.setting_in(f"{piece.text}; {statement.lead}") or _for_whom(statement)
    column = next((frame.text for frame in statement.frames if frame.kind == "column"), "")
    for subject in named or (None,):
        cap = replace(rule, subject=subject, per=_settle_period(subject, per, piece))
        yield Found(cap, piece.amount.written, setting=setting, column=column)


def _for_whom(statement: Statement) -> str:
    """ "Nurses may claim…" is for some of the staff; "employees may claim…" is for all."""
    found = _WHO_CLAIMS.match(statement.text)
    return f"for {found['who'].lower()}" if found and not _EVERYONE.fullmatch(found["who"]) else ""


def _is_surely_spending(piece: Piece, statement: Statement) -> bool:
    """A subject that the vocabulary lacks may be pay, a prize or a card's limit: the words must settle it."""
    above = [frame for frame in statement.frames if frame.kind != "title"]
    said = " ; ".join((statement.text, *(frame.text for frame in above)))
    if cue("no_expense").search(said):
        return False
    is_plain_list = not cue("verb").search(statement.text) and all(frame.kind == "label" for frame in above)
    is_limit = piece.bound == "at most" or (piece.bound != "none" and cue("verb").search(statement.text))
    is_rate = units.per_person(piece.text) or (_OWN_UNIT.match(piece.after) and naming.mentions(said))
    return bool(is_limit or is_plain_list or is_rate or _SPENDING.search(said))


def _hotel_word(*subjects: str) -> str:
    """The policy's word for a hotel; "room rate" is none."""
    return next((name for name in subjects if name in naming.HOTEL_WORDS), "hotel")


def _terms(piece: Piece, statement: Statement, all_pieces: list[Piece]) -> Rule:
    """The cap's amount, and what it counts and what lifts it."""
    near = [frame.text for frame in statement.frames if frame.kind != "title"]
    # "Lunch 20 and dinner 40 per person" is per person twice; "taxi 20, dinner 40 per person" once.
    last = all_pieces[-1]
    subjects = (*_known_subjects(piece), *_known_subjects(last))
    alike = not _known_subjects(last) or all(naming.is_kind_of(name, "meal") for name in subjects)
    own = (piece.text, last.text) if alike else (piece.text,)
    said = " ; ".join((*own, *near[:3]))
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
    return bool((cue("approval").search(text) and _LIFTS.search(text)) or _WAIVES.search(text))
