"""When a rule holds: places, grades, trips, dates, and the cases that only its own words can tell."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from auditcore.model.rules import Condition
from auditcore.subjects import includes
from auditcore.wording.phrasing import Phrase, Piece
from auditcore.wording.spans import NOTHING, Span, Spans

# Words that are part of any statement about expenses.
HARMLESS = """CODE DET PLAIN AUX MUST PREP MARK AND BUT WE YOU IT COST TAIL PAY PAID PERMITTED ROUTINE ONLY
    FOLLOWING IF EVERY GET REMARK EXAMPLES DATED PERIOD PER_PERSON"""
SHOWN = "PLACE ABROAD HOME GRADE CODED HEADS PLACE_WORD CASE OTHERWISE"
_UNTELLING = f"""{HARMLESS} LIMIT UP_TO TAX TIP WITH_EXTRA WITHOUT_EXTRA RECEIPT ITEMISED CURRENCY UNIT MONEY
    PER THRESHOLD SUCH EXCESS"""
_LONGEST_OCCASION = 14  # spans
_EVENTS = ("^for|at|during DET|PLAIN|COMPANY* TOPIC+", "^during DET|PLAIN* WORD+")
_ASKS_FOR_THE_RULE = "PAY PAID LIMIT COST i we what how where need want looking"
_EVERYWHERE = (
    "PLACE|HOME AND abroad|overseas|internationally",
    "abroad|overseas AND in|within? PLACE|HOME",
    "away from PLACE",
)
CLIENTS = "client|clients|customer|customers"
_OTHER_GUESTS = "DET|WORD|FAMILY|COMPANY|COMMA|AND*"
_HOSTING = (
    f"with|host|hosts|hosting|entertain|entertains|entertaining|take|taking|invite {_OTHER_GUESTS} {CLIENTS}",
    f"{CLIENTS} AUX+ entertained|hosted|invited|present",
)
_NO_OCCASION = "ECONOMY local one-time one-off electric passenger"
_TRAVELLING = """travel travels traveling travelling away away_from_home trip trips business_trip
    business_travel overnight out_of_town on_the_road in_the_field mission assignment"""


def shown_by(spans: Spans) -> list[Condition]:
    """The conditions in these words that a claim can show."""
    spans = spans.opened()
    text = spans.text
    where = spans.without(spans.find(*_EVERYWHERE))
    found = [_place(where, text), _trip(where, text), _grade(spans, text)]
    if heads := spans.first("HEADS"):
        found.append(Condition(text, "attendees", (str(heads.value),)))
    elif spans.find(*_HOSTING):
        found.append(Condition(text, "attendees", ("client",)))
    return [each for each in found if each]


def _names(spans: Iterable[Span]) -> tuple[str, ...]:
    return tuple(span.text.lower() for span in spans)


def _is_grade(span: Span, spans: Spans) -> bool:
    """ "Band A" is a grade, unlike "band A cities"."""
    is_ranked = span.has("CODED") and span.text.lower().startswith(("grade", "level", "band"))
    is_title = span.has("GRADE") and not spans.after(span).at(0, "ONCE")  # unlike "volunteer sessions"
    return is_title or (is_ranked and not spans.after(span).at(0, "PLACE_WORD"))


def _place(spans: Spans, text: str) -> Condition | None:
    places = [
        span
        for at, span in enumerate(spans)
        if (span.has("PLACE") and not spans.at(at + 1, "office offices"))
        or (span.has("CODED") and not _is_grade(span, spans))
    ]
    names = _names(places)
    is_rest = spans.find("OTHERWISE PLACE|HOME|PLACE_CLASS? PLACE_WORD") or spans.tagged(
        "OTHERWISE"
    ).untagged("PLAIN all_other any_other remaining everyone_else")
    if is_rest:
        return Condition(text, "place", names, otherwise=True)
    is_class = bool(spans.find("PLACE_CLASS PLACE|HOME? PLACE_WORD") or spans.find("^metro|metros$"))
    if not (names or is_class):
        return None
    negated = spans.has("outside outside_of EXCEPT")
    return Condition(text, "place", names, negated, open_ended=spans.has("SUCH etc") or not names)


def _trip(spans: Spans, text: str) -> Condition | None:
    if spans.has("ABROAD") == spans.has("HOME"):
        return None
    return Condition(text, "trip", ("international" if spans.has("ABROAD") else "domestic",))


def _grade(spans: Spans, text: str) -> Condition | None:
    if spans.find("OTHERWISE GRADE_WORD|YOU") or spans.has("everyone_else"):
        return Condition(text, "grade", otherwise=True)
    grades = [
        span for span in spans if _is_grade(span, spans) or (span.has("CODE") and span.text[0].isalpha())
    ]
    if not grades or spans.has("APPROVAL") or spans.at(0, "with"):  # a guest's rank is not the claimant's
        return None
    return Condition(text, "grade", _names(grades), open_ended=spans.has("OR_MORE OR_LESS PLUS"))


def condition_of(spans: Spans, about: Collection[str | None] = ()) -> list[Condition]:
    """What a qualifier says of when a rule holds. The topics that the rule is `about` tell nothing."""
    if shown := shown_by(spans):
        return shown
    words = spans.opened()
    words = words.without(words.find(*_EVERYWHERE))
    telling = Spans(span for span in words if span.topic not in about or not span.topic).untagged(_UNTELLING)
    if words.has("CASE COUNT DAYS DISTANCE NOT") or (telling and not words.has(_TRAVELLING)):
        return [Condition(words.text, "case")]
    # "When travelling" is shown with the rule, and narrows nothing.
    return [Condition(words.text, "case", otherwise=True)] if words.has(_TRAVELLING) else []


def qualifiers(spans: Spans) -> Iterator[Spans]:
    """The asides, the words after each preposition, and words such as "international"."""
    start = 0
    while start < len(spans):
        end = start + 1
        if spans[start].has("PREP") or spans[start].has(SHOWN) or spans[start].has("PLACE_CLASS"):
            inside = f"{SHOWN} YOU PLACE_CLASS AND COMMA BRACKETS EXAMPLES OR_MORE"
            inside += " DET PLAIN WORD TOPIC COMPANY FAMILY YOU COST TAIL ROUTINE COUNT DAYS of" * spans[
                start
            ].has("PREP")
            while spans.at(end, inside) and (not spans.at(end, "COMMA") or spans.at(end + 1, "PLACE GRADE")):
                end += 1
            yield spans.cut(start, end - (end > start + 1 and spans.at(end - 1, "DET")))
        elif spans[start].has("CONDITION BRACKETS"):
            yield spans.cut(start, end)
        start = end


def from_above(phrase: Phrase) -> list[Condition]:
    """What the lead-ins and headings say of place, trip and grade, and a lead-in's "if" or "only"."""
    found: list[Condition] = []
    for spans in phrase.above("lead heading"):
        only = spans.inside("BRACKETS").find("!OPEN|COMMA* WORD|GRADE|CASE ONLY CLOSE")  # not "(room only)"
        found += condition_of(only.cut(0, -1) or spans.find("^CONDITION !ASIDE* COLON$").cut(0, 1))
        parts = (
            [spans] if len(spans) <= 4 else [each for each in qualifiers(spans) if not each.has("BRACKETS")]
        )
        found += [each for part in parts if not part.find("^OTHERWISE COST?$") for each in shown_by(part)]
    return found


def occasion_above(phrase: Phrase, about: Collection[str]) -> list[Condition]:
    """The occasion that the words above name: "When you work late", "Day trips", "Working past 9pm?"."""
    occasions = (
        _occasion(kind, spans, about) for kind, spans in phrase.context[:3] if kind not in "label column"
    )
    return [each for words in occasions for each in condition_of(words.untagged("ASKS"), about)]


def _occasion(kind: str, spans: Spans, about: Collection[str]) -> Spans:
    words = (spans.find("^CONDITION COMMA") or spans).opened()
    if words.has("MONEY") or len(words) > _LONGEST_OCCASION:
        return NOTHING
    is_apart = _is_apart(words, about)
    if kind == "lead" and is_apart and (event := words.find(*_EVENTS)):
        return event
    is_marked = words.untagged(_NO_OCCASION).has("CASE COUNT DAYS DISTANCE late relocation relocating")
    if kind == "question":
        is_supposed = is_marked or (is_apart and len(words) > 5 and not words.has(_ASKS_FOR_THE_RULE))
    else:
        is_hosting = words.at(0, "IF") and words.has("COMPANY FAMILY")
        is_supposed = is_hosting or (words.at(0, "if in_case") and is_apart)  # a "when" is mostly a setting
    return words if is_supposed or (is_marked and (len(words) <= 4 or words.at(0, "PREP IF"))) else NOTHING


def _is_apart(words: Spans, about: Collection[str]) -> bool:
    topics = [span.topic for span in words if span.topic and span.topic != "travel"]
    return not any(includes(a, b) or includes(b, a) for a in topics for b in about)


def section_of(phrase: Phrase) -> list[Condition]:
    """The people or the trips that a heading is wholly about: "Contractors", "International travel"."""
    heading = phrase.heading.find("^for? GRADE$", "^ABROAD|HOME travel|trips$")
    return [] if heading.has("APPROVER") else shown_by(heading)


def opening_case(spans: Spans) -> Spans:
    """ "For contractors," and "On trips under five days," at the start of a phrase."""
    opening = spans.find("^PREP|CONDITION !COMMA|MONEY* COMMA").cut(0, -1)
    return (
        opening
        if opening.opened().has(f"{SHOWN} COUNT DAYS outside outside_of") and not opening.has("AND")
        else NOTHING
    )


def all_of(conditions: Iterable[Condition]) -> Condition | None:
    """One condition for several. The first about a place, a grade or a trip is the nearest, and stands."""
    kept: dict[str, Condition] = {}
    for each in conditions:
        kept.setdefault(each.text if each.about == "case" else each.about, each)
    binding = [each for each in kept.values() if not (each.otherwise and each.about == "case")]
    if not kept:
        return None
    first, *more = sorted(
        binding or [*kept.values()][:1], key=lambda each: (not each.otherwise, each.about != "place")
    )
    text = ", ".join(dict.fromkeys(each.text for each in (first, *more)))
    return replace(first, text=text, also=tuple(more))


def exception(spans: Spans) -> Condition | None:
    return Condition(spans.opened().untagged("OPEN CLOSE").text, "exception") if spans else None


def dates_in(*places: Spans) -> dict[str, Any]:
    """A rule's `start` and `end`, from the first of these places that gives them."""
    dated = next((span for spans in places for span in spans.opened().tagged("DATED")), None)
    return dict(zip(("start", "end"), dated.value, strict=True)) if dated else {}


def change_of(phrase: Phrase) -> date | None:
    """The day from which a figure holds, in this phrase or the one before."""
    earlier = phrase.earlier.spans if phrase.earlier and phrase.earlier.taken else NOTHING
    return dates_in(phrase.spans, earlier).get("start")


def dates_of(phrase: Phrase, piece: Piece, opening: Spans = NOTHING) -> dict[str, Any]:
    """Those of a figure. "$22 from 1 July (previously $18)" ends the old figure on 30 June."""
    start = change_of(phrase)
    if start and (
        piece.before.find("FORMERLY$") or (piece.spans.has("FORMERLY") and not piece.spans.has("DATED"))
    ):
        return {"end": start - timedelta(days=1)}
    is_later = piece.spans.find("thereafter|afterwards|then|from_then_on", "after that")
    end = dates_in(phrase.spans, phrase.earlier.spans if phrase.earlier else NOTHING).get("end")
    if is_later and end and not piece.spans.has("DATED"):
        return {"start": end + timedelta(days=1)}
    return dates_in(piece.spans, phrase.labels, NOTHING if is_later else opening, phrase.lead)


def left_out(spans: Spans) -> dict[str, Any]:
    """Whether these words put tax or tip on top of a figure."""
    words = spans.opened()
    if words.find("TAIL|COST plus|+ TAX") and not words.has("MONEY"):  # "room rate plus taxes" is what counts
        return {}
    said = words.find("WITHOUT_EXTRA DET|PLAIN|of* TAX|TIP AND|COMMA|TAX|TIP*") or words.find("pretax")
    said = said or words.find("NOT WITH_EXTRA|counting DET|PLAIN* TAX|TIP AND|COMMA|TAX|TIP*")
    said = said or words.find("TAX|TIP AND|TAX|TIP* AUX* NOT included|count|counted")
    said = said or words.find("TAX|TIP AND|TAX|TIP* AUX|PAID|NOT* WITHOUT_EXTRA|in_addition")
    said = said or words.find("TAX|TIP !COMMA|NOT|MONEY* on_top|in_addition|over_and_above")
    return {name: True for name, tag in (("before_tax", "TAX"), ("before_tip", "TIP")) if said.has(tag)}
