"""What a cap is for: named beside its amount, or by the words above it."""

from auditcore.model.rules import Condition
from auditcore.policy.layout.blocks import REAL_QUESTION
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import has_figure
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.pieces import NO_AMOUNT, Piece
from auditcore.policy.recognisers.scope import earlier_subjects
from auditcore.policy.wording import cue, pattern
from auditcore.subjects import narrower
from auditcore.subjects.topics import COMPANY, FILLER
from auditcore.subjects.words import words

_FOR_WHAT = pattern(r"\b(?:for|on|towards?|to\ cover|to\ spend\ on|to\ buy|to\ set\ up|in|of)\ ")
_OBJECT = pattern(
    r"""\b(?:reimburses?|covers?|pays?\ for|claim|expense|buy|purchase|keep|need|contribute\ to
        |(?:limit|cap|allowance|budget|maximum)\ (?:for|on)|for|compensates?|refunds?|repays?|recoup|recover
        |towards?)\ """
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
        |(?<=\w\ )(?:pays|covers|reimburses|refunds|contributes|compensates|meets|bears|agrees
          |is\ \w+\ to\ pay)
        |(?:shall|must)\ (?:pay|contribute|reimburse)|(?:will|shall)\ be\ (?:reimbursed|repaid)\ for
        |gets?|receives?|(?:is|are)\ (?:entitled|given)|ha(?:s|ve)(?=\ (?:up\ to\ )?$))\b"""
)
_WHO_CLAIMS = pattern(
    r"""(?P<who>(?:[\w-]+\ ){{0,2}}(?:\w+s|staff|folk|people))
        \ (?:(?:may|can)\ (?:each\ |also\ )?(?:claim|expense|spend)|are\ entitled)\b""",
    clues="claim|expense|spend|entitled",
)
_EVERYONE = pattern(
    r"(?:.*\ and\ |all\ |our\ |the\ |eligible\ )?(?:staff|folks?|people|colleagues|{claimant})(?:\ and\ .*)?"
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
_ACTIVITIES = pattern(r"\b(?:(?P<meal>eat|eats|eating)|(?P<hotel>sleep|sleeping)|(?P<flight>flying))\b")
_SPENDING = pattern(r"{spending}|{ceiling}")
_FEE = pattern(r"(?!{leading})[a-z-]+\ (?:fee|charge)s\b", clues=" fees| charges")
_VERB_THEN_SUM = pattern(r"\W*(?:and\ |then\ )?\w+\ ¤\ (?:towards?|to|on)\ .*")  # "put 50 towards glasses"
TOTAL = pattern(r"\btotal\ of\ ¤|¤[\w\ /]{{0,10}}\ (?:in\ (?:total|all)|altogether)\b")
_OWN_UNIT = pattern(r"\ per\ (?!room)")
_PAUSE = pattern(r"\w\ ?[,(–—]")
_OFFERS = pattern(r"\b(?:can|may)\ (?:claim|expense)\b|\b(?:is|are)\ (?:{paid}|fine)|\bwe\ {pay}")
_HIRE = pattern(r"\w\ (?:hire|rental|repair|purchase)$")  # "bike hire" is a thing, "by bike" a case
_TOWARDS = pattern(r"\btowards?\ $")
_WHOSE = pattern(r"^(?:employee|staff)\ ")
_DAILY_ALLOWANCE = pattern(r"\bdaily\ (?:rate|allowance)")


def subjects_of(
    piece: Piece, statement: Statement, per: str | None, previous: tuple[str, ...]
) -> tuple[tuple[str, ...], Condition | None]:
    own = known_subjects(piece)
    framed, case = _framed_subjects(statement)
    has_label = framed and any(frame.kind == "label" for frame in statement.frames[:1])
    if has_label and not naming.groups(piece.text.lstrip(" ("), strict=True):
        own = ()  # a label outranks a topic that is named only in passing
    topic = naming.topic_of(own[0]) if own else None
    is_vague = not own or topic in ("travel", "per diem")
    settled = previous or framed
    says_room = (
        per == "night" or _ROOM.search(piece.before) or (settled and cue("room").fullmatch(settled[0]))
    )
    is_room = says_room and not (has_label and naming.is_kind_of(framed[0], "parking", "incidental"))
    if (is_vague and is_room and topic != "per diem") or (own and cue("room").fullmatch(own[0])):
        above = (name for frame in statement.frames for name in naming.frame_subjects(frame))
        return (_hotel_word(*previous, *framed, *above),), case
    if not own and previous and TOTAL.search(piece.text) and naming.is_kind_of(previous[0], "meal"):
        return ("meal",), None  # "…and 40 for dinner, for a daily total of 75"
    if own and is_vague and framed and naming.is_kind_of(framed[0], "meal", "hotel"):
        return framed[:1], case
    if own and (topic != "travel" or not framed):
        return own, None
    opened = open_subjects(piece)
    is_labelled = previous or any(frame.kind == "label" for frame in statement.frames)
    # "Parking: long-term lots only, up to 28": what a pause parts from the amount is only a remark.
    is_remark = bool(_PAUSE.search(piece.before)) and opened != open_subjects(piece._replace(before=""))
    is_remark |= ", " in piece.after and not open_subjects(piece._replace(after=piece.after.split(", ")[0]))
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
    if not previous and (not framed or framed == earlier_subjects(statement)):
        return _just_named(statement) or (() if _turns_away(piece) else framed), case
    return settled, case


def _turns_away(piece: Piece) -> bool:
    """ "Checks are 900 each" is not about what the sentence before was, as "The limit is 90" is."""
    name = naming.first_phrase(piece.before)[0]
    is_plural = name.endswith("s") and piece.before.removeprefix(name).startswith(" are ")
    return is_plural and not (
        cue("not_a_thing").search(name) or cue("all_claims").search(name) or _SPENDING.search(name)
    )


def _just_named(statement: Statement) -> tuple[str, ...]:
    """ "You can claim for gloves. The most is 8": the thing need not be a known topic."""
    if not statement.earlier or any(frame.kind == "label" for frame in statement.frames):
        return ()
    text = statement.earlier[0]
    if not _OFFERS.search(text) or naming.mentions(text) or has_figure(text):
        return ()
    return open_subjects(Piece(NO_AMOUNT, text, ""))


def known_subjects(piece: Piece) -> tuple[str, ...]:
    text, mark = piece.text, len(piece.before)
    is_open = open_subjects(piece._replace(after="")) and not naming.mentions(naming.first_phrase(text)[0])
    found = naming.groups(text, strict=bool(is_open))
    before = [group for group in found if group[0].start < mark]
    after = [group for group in found if group[0].start > mark and _is_object(text[mark : group[0].start])]
    if (who := _WHO_CLAIMS.match(text)) and before and before[0][0].start < who.end("who"):
        before = before[1:]  # "medical staff may claim…"
    before = [group for group in before if not text.startswith("'s", group[-1].end)]  # "the courier's hotel"
    if units.period(text) == "night":
        before.sort(key=lambda group: group[0].topic != "hotel")
    before = [] if after and _OPENS_ITEM.search(piece.before) else before
    first = naming.names(text, before[0]) if before else ()
    for group in (*before[1:], *after[:1]):
        later = naming.names(text, group)
        is_vague = not first or naming.topic_of(first[0]) in ("travel", "per diem")
        is_aim = group in after and _TOWARDS.search(text, mark, group[0].start)
        if (is_vague and group[0].topic != "travel") or not first or is_aim or narrower(later[0], first[0]):
            first = later
    return _longer_name(piece.before, first) if first else ()


def open_subjects(piece: Piece) -> tuple[str, ...]:
    if fee := _FEE.match(piece.before):
        return (naming.tidy(fee[0]),)  # a change fee is no flight, under whatever heading
    candidates = [
        *(piece.text[found.end() :] for found in _NAMED_ALLOWANCE.finditer(piece.text)),
        *([] if _CLAIMANT.search(piece.before) or _VERB_THEN_SUM.fullmatch(piece.text) else [piece.before]),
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


def by_activity(piece: Piece, statement: Statement) -> tuple[str, ...]:
    """A subject that only a verb names: "what you eat", or the heading "Sleeping"."""
    for text in (statement.text, statement.heading):
        # "When you sleep away from home" is no hotel.
        if (found := _ACTIVITIES.search(text)) and (found["meal"] or text == statement.heading):
            said = words(f"{statement.text} {' '.join(statement.earlier[:1])}")
            company = [COMPANY[word] for word in said if word in COMPANY and units.per_person(piece.text)]
            return (" ".join((*company[:1], found.lastgroup or "")),)
    return ()


def with_company(subjects: tuple[str, ...], frames: tuple[Frame, ...]) -> tuple[str, ...]:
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


def is_surely_spending(piece: Piece, statement: Statement) -> bool:
    """A subject that the vocabulary lacks may be pay, a prize or a card's limit: the words must settle it."""
    above = [frame for frame in statement.frames if frame.kind != "title"]
    said = " ; ".join((statement.text, *(frame.text for frame in above)))
    if cue("no_expense").search(said):
        return False
    is_plain_list = not cue("verb").search(statement.text) and all(frame.kind == "label" for frame in above)
    is_limit = piece.bound == "at most" or (piece.bound != "none" and cue("verb").search(statement.text))
    is_rate = units.per_person(piece.text) or (_OWN_UNIT.match(piece.after) and naming.mentions(said))
    return bool(is_limit or is_plain_list or is_rate or _SPENDING.search(said))


def for_whom(statement: Statement) -> str:
    """ "Nurses may claim…" is for some of the staff; "employees may claim…" is for all."""
    found = _WHO_CLAIMS.match(statement.text)
    return f"for {found['who'].lower()}" if found and not _EVERYONE.fullmatch(found["who"]) else ""


def _is_name(name: str | None) -> bool:
    """Whether open-ended words name a thing, and not a place, a grade or a period."""
    is_case = name and circumstances.conditions_in(name, cases=not _HIRE.search(name))
    return bool(name and not is_case and not cue("not_a_purchase").search(name))


def _longer_name(text: str, subjects: tuple[str, ...]) -> tuple[str, ...]:
    """ "Phone accessories" are not the phone."""
    name = naming.open_name(text)
    found = naming.mentions(name) if name else ()
    if not name or len(subjects) > 1 or not found or naming.is_kind_of(subjects[0], *_STATED_BY_DAY):
        return subjects
    rest = name[found[-1].end :]
    differs = not FILLER.issuperset(words(rest)) and not cue("same_thing").search(rest)
    return (name,) if differs and _is_name(rest) and " and " not in rest else subjects


def _is_object(between: str) -> bool:
    """Whether a topic after the amount is what the amount is for."""
    return len(between.split()) <= 3 or bool(_OBJECT_LINK.search(between) and not _PURPOSE.search(between))


def _is_caption(frame: Frame) -> bool:
    """ "Standing desks?" names a thing; "How much?" does not."""
    if frame.kind == "lead" and cue("verb").search(frame.text):
        return bool(_SPENDING.search(frame.text)) and not _CLAIMANT.search(frame.text)
    return frame.kind != "question" or not (REAL_QUESTION.match(frame.text) or len(frame.text.split()) > 3)


def _hotel_word(*subjects: str) -> str:
    """The policy's word for a hotel; "room rate" is none."""
    return next((name for name in subjects if name in naming.HOTEL_WORDS), "hotel")
