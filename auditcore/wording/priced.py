"""What a figure is the price of, and for what period."""

from typing import NamedTuple, cast

from auditcore.model.rules import Per
from auditcore.subjects import narrower
from auditcore.wording.circumstances import shown_by
from auditcore.wording.naming import Named, from_context, known, named
from auditcore.wording.phrasing import Phrase, Piece
from auditcore.wording.spans import NOTHING, Spans, joined

EARLIER = "the sentence before"
# Under these, a name that no list knows is a kind of place or person, and not another thing.
_PRICED_BY_CASE = ("hotel", "meal", "airfare", "per diem")
_NIGHTLY = "hotel, parking, meal, per diem"  # what else may be priced by the night
_PER_DIEM = Named(("per diem",), NOTHING, "")
_HOTEL = Named(("hotel",), NOTHING, "", ("hotel",))
_WHOLE_STAY = (
    "total|in_total|altogether",
    "whole|entire|full WORD|ONCE|UNIT",
    "for DET DAYS|COUNT",
    "travel AND",
)


class Subject(NamedTuple):
    expense: Named | None
    source: str = ""  # where it stands, if not beside the figure


def subjects_of(phrase: Phrase, pieces: list[Piece]) -> list[Subject]:
    found: list[Subject] = []
    for piece in pieces:
        found.append(_stated(phrase, piece, found[-1] if found else None) or _implied(phrase, piece))
    if len(found) < 2:
        return found
    first = found[0].expense
    if (
        first
        and all(each.expense is first for each in found)
        and not any(shown_by(each.after) for each in pieces)
    ):
        each_one = [expense for part in first.spans.split("AND COMMA") for expense in named(part)]
        if len(each_one) == len(pieces):  # "Lunch and dinner are capped at $25 and $50."
            return [Subject(expense) for expense in each_one]
    if (first is None or found[0].source) and not found[1].source and shown_by(pieces[0].after):
        found[0] = found[1]  # "$800 for domestic and $2,500 for international flights"
    return found


def _heads(piece: Piece) -> list[Named]:
    before = named(piece.before)
    return [
        each for each in before if not each.preposition or (each.preposition == "for" and each is before[0])
    ]


def _objects(piece: Piece) -> list[Named]:
    leading = ("", "for", "on", "toward", "towards", "to", "in", "of")
    found = [each for each in named(piece.after) if each.preposition in leading and each.topics != ["tip"]]
    # In "take $500 and learn something", the unknown word is a verb.
    return [each for each in found if each.topics or not piece.after.before(each.spans[0]).find("AND$")]


def _best_known(expenses: list[Named]) -> Named | None:
    return min((each for each in expenses if each.topics), key=lambda each: each.is_travel, default=None)


def _stated(phrase: Phrase, piece: Piece, previous: Subject | None) -> Subject | None:
    """The known thing that the figure's own words or its label name."""
    if previous and previous.expense and previous.expense.is_a("meal") and piece.before.find("PERIOD total"):
        return Subject(Named(("meal",), NOTHING, "", ("meal",)))  # "…, for a daily total of $55"
    item = _best_known(_objects(piece))
    head, label = _head(piece, has_item=item is not None), from_context(phrase, "label column")
    starts_anew = previous or piece.before.find("AND UP_TO|LIMIT|DET*$")
    if item and not item.is_travel and (starts_anew or _refines(item, head or label)):
        return Subject(item)
    if head and head.is_a("conference, training") and _periods(piece.after) == ["night"]:
        return Subject(_HOTEL, "its period")  # "For conferences we pay up to $200 a night."
    if head and not (head.is_travel and (label or _has_per_diem(phrase))):
        return Subject(head)
    return previous if previous and not _heads(piece) else _labelled(phrase, label)


def _head(piece: Piece, *, has_item: bool) -> Named | None:
    claimed = named(piece.before.find("PAY DET? TOPIC+ UP_TO$"))
    oblique = [
        each for each in named(piece.before) if each.preposition in ("for", "on", "in") and not has_item
    ]
    return _best_known(claimed) or _best_known(_heads(piece)) or _best_known(oblique)


def _refines(item: Named, outer: Named | None) -> bool:
    """In "meals: $20 for lunch" lunch is the subject; in "hotel: $300 for conferences" it is a case."""
    if outer is None or outer.is_travel:
        return True
    return item.is_related(outer) and not narrower(outer.name, item.name)


def _labelled(phrase: Phrase, label: Named | None) -> Subject | None:
    is_daily = _has_per_diem(phrase) or (phrase.labels.has("ABROAD HOME") and "day" in _periods(phrase.spans))
    return Subject(label, "its label") if label and not (label.is_travel and is_daily) else None


def _has_per_diem(phrase: Phrase) -> bool:
    is_daily_rate = phrase.labels.find("daily rate|rates") and not phrase.heading.has("TOPIC")
    return bool(is_daily_rate) or joined(phrase.spans, phrase.labels, phrase.lead, phrase.heading).has(
        "PER_DIEM"
    )


def _implied(phrase: Phrase, piece: Piece) -> Subject:
    outer = Subject(from_context(phrase, "lead question heading"), "the words above it")
    if (earlier := _earlier_expense(phrase)) and not (outer.expense and phrase.lead):
        outer = Subject(earlier, EARLIER)
    topic = outer.expense.topics[-1] if outer.expense else ""
    if _has_per_diem(phrase) and topic != "hotel":
        return (
            outer
            if topic == "meal" and not joined(phrase.spans, phrase.labels).has("PER_DIEM")
            else Subject(_PER_DIEM)
        )
    return _unknown(phrase, piece, topic) or _from_around(phrase, piece, outer)


def _unknown(phrase: Phrase, piece: Piece, topic_above: str) -> Subject | None:
    """ "Change fees up to $200" is about change fees, whatever the heading."""
    labels = [each for spans in phrase.above("label") for each in named(spans)]
    near = (*_heads(piece)[:1], *_objects(piece)[:1], *labels)
    unknown = next((each for each in near if not (each.topics or _is_who_claims(piece, each))), None)
    if unknown is None or "night" in _periods(phrase.labels):
        return None
    if "night" in _periods(joined(piece.after, phrase.lead)) and not unknown.spans.has("TAIL COST"):
        return None  # a place or a rank, unlike a "resort fee"
    if topic_above not in _PRICED_BY_CASE or (
        unknown.spans[0] in piece.before and unknown.spans.has("fee fees")
    ):
        return Subject(unknown)
    is_bought = piece.after.find("^for|on DET|PLAIN+ WORD")
    return Subject(unknown, "a word that no list knows") if is_bought and phrase.has_verb else None


def _is_who_claims(piece: Piece, name: Named) -> bool:
    """As in "nurses who use their own phone can claim"."""
    rest = piece.before.after(name.spans[-1]) if name.spans[-1] in piece.before else NOTHING
    return bool(rest.opened().at(0, "who") or rest.find("^YOU? ASIDE? may|can PLAIN? claim|spend|expense"))


def _from_its_period(phrase: Phrase, piece: Piece, outer: Named | None) -> Subject | None:
    near = joined(piece.after, piece.before.find("PERIOD rate|LIMIT"), phrase.labels, phrase.lead)
    unit = next((span for span in near.tagged("PERIOD") if span.topic or span.value == "night"), None)
    if unit and (not outer or outer.is_travel or (unit.value == "night" and not outer.is_a(_NIGHTLY))):
        return Subject(Named((unit.topic or "hotel",), NOTHING, "", (unit.topic or "hotel",)), "its period")
    return None


def _from_around(phrase: Phrase, piece: Piece, outer: Subject) -> Subject:
    if priced := _from_its_period(phrase, piece, outer.expense):
        return priced
    if not outer.expense and piece.before.find("a|your room"):
        return Subject(_HOTEL, 'the word "room"')
    supposed = _best_known(named(piece.spans.tagged("CONDITION").opened()))
    if supposed and not (outer.expense and (supposed.is_travel or supposed.is_related(outer.expense))):
        return Subject(supposed, "its condition")
    if outer.expense or piece.spans.find("EVERY PLAIN? COST"):
        return outer
    if travel := _best_known(_objects(piece)):
        return Subject(travel)
    return _from_a_title(phrase)


def _from_a_title(phrase: Phrase) -> Subject:
    if phrase.earlier and not phrase.earlier.has_verb and (title := named(phrase.earlier.spans)):
        return Subject(title[-1], EARLIER)  # "Practice gear. Up to $75 a year."
    above = named(phrase.lead if 0 < len(phrase.lead) < 4 else phrase.heading)
    return Subject(above[0] if above else None, "a heading that names nothing known")


def _earlier_expense(phrase: Phrase) -> Named | None:
    before = [each.spans for each in (phrase.earlier, phrase.earlier and phrase.earlier.earlier) if each]
    return next((expense for spans in before for expense in known(spans) if not expense.is_travel), None)


def period_of(phrase: Phrase, piece: Piece, pieces: list[Piece], expense: Named | None) -> Per:
    """A figure with a subject of its own does not take the period of its neighbour."""
    is_own = piece.after.at(0, "each") or (piece is not pieces[0] and known(piece.spans))
    shared = [
        each.spans
        for each in pieces
        if not is_own and (each is pieces[0] or not each.spans.has("TOPIC total"))
    ]
    lead = phrase.lead if phrase.lead.has("LIMIT PAID PAY rate rates COLON") else NOTHING
    if not lead and phrase.heading.has("LIMIT"):  # "Annual learning budget"
        lead = phrase.heading
    is_hotel = expense is not None and expense.is_a("hotel")
    earlier = phrase.earlier.spans if phrase.earlier and continues_a_figure(phrase) else NOTHING
    for spans in (piece.after, piece.before, *shared, phrase.labels, lead, earlier):
        if periods := _periods(spans):
            period = next((each for each in periods if each != "claim"), "claim")
            return "night" if period == "day" and is_hotel else cast("Per", period)
    return _usual_period(phrase, piece, expense)


def continues_a_figure(phrase: Phrase) -> bool:
    """ "In London it is £190" leans on the figure just stated."""
    follows = phrase.earlier and phrase.earlier.spans.has("MONEY") and phrase.earlier.taken
    return bool(
        follows and (shown_by(phrase.spans) or phrase.spans.has("DATED FORMERLY")) and not known(phrase.spans)
    )


def _periods(spans: Spans) -> list[str]:
    words = spans.untagged("REMARK").opened()
    return [span.value for span in words.tagged("PERIOD") or words.find("OPEN UNIT CLOSE").tagged("UNIT")]


def _usual_period(phrase: Phrase, piece: Piece, expense: Named | None) -> Per:
    if expense is None or piece.after.has("total in_total"):
        return "claim"
    if expense.is_a("hotel") and len(expense.names) == 1:
        return "claim" if piece.spans.find(*_WHOLE_STAY) else "night"
    is_total = expense.is_a("meal") and phrase.labels.has("total") and len(phrase.labels) < 4
    return "day" if is_total or _has_per_diem(phrase) else "claim"
