"""Caps, their uplifts, and caps whose figure is kept elsewhere."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from auditcore.model.rules import Condition, Per, Rule
from auditcore.wording.circumstances import (
    all_of,
    condition_of,
    dates,
    exception,
    from_above,
    left_out,
    qualifiers,
    shown_by,
)
from auditcore.wording.naming import Named, from_context, known, named
from auditcore.wording.phrases import Phrase, Piece, has_verb
from auditcore.wording.proposals import Proposal, is_illustration, leftovers, quoted, reservations
from auditcore.wording.spans import NOTHING, Spans, joined

_CEILING = "UP_TO LIMIT UNDER OR_LESS within"
_REFUSAL = "NOT UNPAID FORBIDDEN EXCESS"
_UNDERSTOOD = f"""{_CEILING} {_REFUSAL} OVER MONEY TAX TIP WITH_EXTRA WITHOUT_EXTRA RECEIPT ITEMISED CURRENCY
    UNIT PER PROVISO EXCEPTION OFFICIAL_RATE STAFF PERSON OWN_COST"""
# Under these, a name that no list knows is a kind of place or person, and not another thing.
_PRICED_BY_CASE = ("hotel", "meal", "airfare")


class _Subject(NamedTuple):
    thing: Named | None
    source: str = ""


def read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = [piece for piece in phrase.pieces() if piece.figure not in phrase.taken]
    subjects = _subjects(phrase, pieces)
    for piece, subject in zip(pieces, subjects, strict=True):
        pattern = _pattern(phrase, piece, pieces[0], subject.thing)
        rule, used = _rule(phrase, piece, pieces, subject.thing)
        doubts = [
            *reservations(phrase),
            *_doubts(phrase, piece, rule, subject),
            *leftovers(piece.spans, _UNDERSTOOD, used),
        ]
        if not pattern:
            doubts.insert(0, "nothing says that the figure is a limit")
        if _is_worth_asking(phrase, piece, rule, pattern):
            evidence = joined([piece.figure], piece.spans.tagged(f"{_CEILING} OVER PERIOD PER_PERSON"))
            yield Proposal(
                rule, pattern or "a figure beside a subject", evidence, doubts, subject_from=subject.source
            )


def _pattern(phrase: Phrase, piece: Piece, first: Piece, thing: Named | None) -> str:
    """The name of the wording that makes the figure a cap."""
    said = joined(first.before, piece.spans)
    above = joined(phrase.labels, phrase.lead)
    if piece.before.has("OVER") or (first.before.has("OVER") and not piece.spans.has(_CEILING)):
        is_repeated = len(piece.spans.tagged("MONEY")) > 1
        is_refused = phrase.spans.has(f"{_REFUSAL} LIMIT ONLY") or is_repeated or above.has("UNPAID NOT")
        return "nothing above a figure is paid" if is_refused else ""
    if said.has(_CEILING):
        return "up to a figure"
    if not has_verb(said):
        is_rate = said.has("PERIOD PER_PERSON") or bool(thing and thing.topics)
        if above.has(f"{_CEILING} PAID PAY") or phrase.heading.has("LIMIT") or is_rate:
            return "a figure listed for a thing"
    is_granted = (
        said.has("PAY PAID rate rates PER_DIEM")
        or said.find("may|can come_to|total|cost|be")
        or said.find("YOU AUX* GET")
    )
    if is_granted and (said.has("PERIOD") or above.has(_CEILING)):
        return "a figure is paid for each period"
    return ""


def _is_worth_asking(phrase: Phrase, piece: Piece, rule: Rule, pattern: str) -> bool:
    is_bounded = phrase.spans.has("UP_TO LIMIT")
    if is_illustration(phrase) and not is_bounded:
        return False
    if piece.figure.has("BARE") and not pattern:
        return False
    if not is_bounded and (piece.spans.has("NO_CAP STORY AT_LEAST") or phrase.labels.has("NO_CAP STORY")):
        return False
    if (piece.before.has("OVER UNDER") and not pattern) or (
        piece.spans.has("NOT") and not piece.before.has("OVER") and piece.spans.has("MUST")
    ):
        return False
    return bool(rule.value) and bool(rule.subject or (pattern and phrase.has_verb))


def _subjects(phrase: Phrase, pieces: list[Piece]) -> list[_Subject]:
    found: list[_Subject] = []
    for piece in pieces:
        found.append(_subject(phrase, piece, found[-1] if found else None))
    first = found[0].thing if found else None
    if first and len(first.names) == len(pieces) > 1 and all(each.thing is first for each in found):
        # "Lunch and dinner are capped at $25 and $50."
        each_one = [named(part) for part in first.spans.split("AND COMMA")]
        if len(each_one) == len(pieces) and not any(shown_by(piece.after) for piece in pieces):
            return [_Subject(things[0]) for things in each_one]
    if (
        len(found) > 1
        and (first is None or found[0].source)
        and not found[1].source
        and shown_by(pieces[0].after)
    ):
        found[0] = found[1]  # "$800 for domestic and $2,500 for international flights"
    return found


def _subject(phrase: Phrase, piece: Piece, previous: _Subject | None) -> _Subject:
    before, after = named(piece.before), named(piece.after)
    heads = [
        each for each in before if not each.preposition or (each.preposition == "for" and each is before[0])
    ]
    objects = [
        each for each in after if each.preposition in ("", "for", "on", "toward", "towards", "to", "in", "of")
    ]
    head, item = _best_known(heads), _best_known([each for each in objects if each.topics != ["tip"]])
    head = head or (
        None if item else _best_known([each for each in before if each.preposition in ("for", "on")])
    )
    label = from_context(phrase, "label column")
    outer = head or (previous.thing if previous else None) or label
    starts_anew = previous is not None or bool(piece.before.find("AND UP_TO|LIMIT|DET*$"))
    if (
        item
        and item.topics != ["travel"]
        and (not outer or starts_anew or item.is_related(outer) or outer.topics == ["travel"])
    ):
        return _Subject(item)
    if head and not (head.topics == ["travel"] and (label or _has_per_diem(phrase))):
        return _Subject(head)
    if previous and not heads:
        return previous
    if label and not (label.topics == ["travel"] and _has_per_diem(phrase)):
        return _Subject(label, "its label")
    return _implied(phrase, piece, [*heads[:1], *objects[:1]], item)


def _best_known(things: list[Named]) -> Named | None:
    found = [each for each in things if each.topics]
    return next((each for each in found if each.topics != ["travel"]), found[0] if found else None)


def _has_per_diem(phrase: Phrase) -> bool:
    return any(spans.has("PER_DIEM") for spans in (phrase.spans, phrase.labels, phrase.lead, phrase.heading))


def _implied(phrase: Phrase, piece: Piece, unknown: list[Named], travel: Named | None) -> _Subject:
    """The subject of a figure whose own words name no known thing."""
    unit = next((span for span in piece.after.tagged("PERIOD") if span.topic or span.value == "night"), None)
    outer, source = from_context(phrase, "lead question heading"), "the words above it"
    earlier = _earlier_subject(phrase)
    if earlier and (not outer or not phrase.lead):
        outer, source = earlier, "the sentence before"
    if _has_per_diem(phrase) and not (outer and outer.is_a("hotel")):
        is_meal = outer and outer.is_a("meal") and not joined(phrase.spans, phrase.labels).has("PER_DIEM")
        return _Subject(outer if is_meal else Named(("per diem",), NOTHING, ""))
    unknown = [
        each
        for each in (*unknown, *(each for spans in phrase.above("label") for each in named(spans)))
        if not each.topics
    ]
    if unknown and not (outer and outer.topics[-1] in _PRICED_BY_CASE and not _is_said_of(piece, unknown[0])):
        return _Subject(unknown[0])
    if unit and (not outer or outer.topics == ["travel"]):
        return _Subject(Named((unit.topic or "hotel",), NOTHING, ""), "its period")
    if asides := [each for span in piece.spans.tagged("CONDITION") for each in known(span.inner or NOTHING)]:
        return _Subject(outer if outer and asides[0].topics == ["travel"] else asides[0], "its condition")
    if outer or travel:
        return _Subject(outer or travel, source)
    if phrase.labels.has("daily") and phrase.labels.has("rate rates"):
        return _Subject(Named(("per diem",), NOTHING, ""), "an unknown heading")
    heading = (
        named(phrase.lead if 0 < len(phrase.lead) < 4 else phrase.heading)
        if not piece.spans.find("EVERY|a_single PLAIN? COST")
        else []
    )
    return _Subject(heading[0] if heading else None, "an unknown heading")


def _is_said_of(piece: Piece, thing: Named) -> bool:
    """ "Change fees up to $200" is about change fees, whatever the heading."""
    return (
        thing.spans[0] in piece.before and thing.spans.has("TAIL COST") and not thing.spans.has("room rooms")
    )


def _earlier_subject(phrase: Phrase) -> Named | None:
    earlier = phrase.earlier
    for _ in range(2):
        if earlier is None:
            return None
        if things := [each for each in known(earlier.spans) if each.topics != ["travel"]]:
            return things[0]
        earlier = earlier.earlier
    return None


def _period(phrase: Phrase, piece: Piece, pieces: list[Piece], thing: Named | None) -> Per:
    is_own = piece.after.at(0, "each") or any(
        each.topics for each in named(piece.spans) if piece is not pieces[0]
    )
    shared = (
        []
        if is_own
        else [
            each.spans
            for each in pieces
            if each is not piece and not (piece is pieces[0] and known(each.spans))
        ]
    )
    lead = phrase.lead if phrase.lead.has("LIMIT PAID PAY rate rates COLON") else NOTHING
    near = (piece.after, piece.before, *shared, phrase.labels, lead)
    for spans in near:
        if periods := [span.value for span in spans.opened().tagged("PERIOD")]:
            period: Per = next((each for each in periods if each != "claim"), "claim")
            return "night" if period == "day" and thing and thing.is_a("hotel") else period
    if unit := phrase.labels.opened().find("OPEN UNIT CLOSE"):
        return cast("Per", unit[1].value)
    if thing and thing.is_a("hotel") and len(thing.names) == 1 and not piece.after.has("total in_total"):
        return "night"
    is_total = thing and thing.is_a("meal") and phrase.labels.has("total") and len(phrase.labels) < 4
    is_daily = _has_per_diem(phrase) and thing and (thing.name == "per diem" or thing.is_a("meal"))
    return "day" if is_total or is_daily else "claim"


def _rule(phrase: Phrase, piece: Piece, pieces: list[Piece], thing: Named | None) -> tuple[Rule, Spans]:
    """The cap, and the spans that went into it."""
    own = thing.spans if thing else NOTHING
    shared = pieces[0].before if piece is not pieces[0] else NOTHING
    parts = [
        *qualifiers(piece.spans.without(own)),
        *(each for each in qualifiers(shared) if each.has("CONDITION PREP") and each[0] is shared[0]),
    ]
    hosted = next(
        (part for part in parts if part.find("^with|for|to DET? client|clients|customer|customers$")), NOTHING
    )
    hosted = hosted if thing and thing.is_a("meal, entertainment, gift") else NOTHING
    name = thing.name if thing else None
    if name and hosted and not own.has("COMPANY"):
        name = f"{named(hosted)[0].name} {name}"
    provisos = piece.spans.tagged("PROVISO EXCEPTION") or pieces[-1].after.tagged("PROVISO")
    lifts = Spans(
        span for span in provisos if span.inner and span.inner.opened().has("APPROVAL APPROVED approves")
    )
    conditions = _conditions(phrase, [part for part in parts if part is not hosted], thing)
    conditions += filter(
        None, [exception(span for span in provisos.without(lifts) if not left_out(Spans([span])))]
    )
    everywhere = joined(piece.spans, pieces[-1].after, pieces[0].before, phrase.labels, phrase.lead)
    figure = piece.figure.inner[0] if piece.figure.inner else piece.figure
    rule = Rule(
        "cap",
        figure.value,
        name,
        _period(phrase, piece, pieces, thing),
        per_person=everywhere.opened().has("PER_PERSON")
        or (own.has("COMPANY") and piece.after.at(0, "each")),
        currency=figure.unit,
        condition=all_of(conditions),
        lifted_by_approval=bool(lifts),
        **left_out(everywhere),  # type: ignore[arg-type]
        **dates(piece.spans, phrase.labels, shared, phrase.lead),
    )
    return rule, joined(
        own,
        piece.before.find("^DET WORD PER_DIEM"),
        *parts,
        *(each.spans for each in known(piece.spans) if thing and each.is_related(thing)),
    )


def _conditions(phrase: Phrase, parts: list[Spans], thing: Named | None) -> list[Condition]:
    about = thing.topics if thing else []
    found = [each for part in parts if not _only_explains(part) for each in condition_of(part, about)]
    own = thing.spans if thing else NOTHING
    earlier = phrase.earlier.spans if phrase.earlier and own and own[0] in phrase.earlier.spans else NOTHING
    found += [each for span in earlier.tagged("CONDITION") for each in condition_of(Spans([span]), about)]
    for kind, spans in phrase.context:
        rest = spans.without(own)
        if kind == "label" and has_verb(rest):
            found += [
                each
                for part in qualifiers(rest.untagged("BRACKETS"))
                if part.has("WORD CONDITION") or shown_by(part)
                for each in condition_of(part, about)
            ]
        elif kind == "label":
            related = [
                span for each in known(rest) if thing and each.is_related(thing) for span in each.spans
            ]
            rest = Spans(span for span in rest.without(related) if not _only_explains(Spans([span])))
            found += condition_of(rest, about)
        elif kind == "column":
            found += shown_by(rest)
    return found + from_above(phrase)


def _only_explains(part: Spans) -> bool:
    """Brackets that give examples or a reason, as most do."""
    words = part.opened()
    is_note = len(part) == 1 and part.has("BRACKETS") and not part.has("CONDITION")
    return is_note and not (shown_by(words) or words.has("CASE COUNT DAYS APPROVAL ONLY for"))


def _doubts(phrase: Phrase, piece: Piece, rule: Rule, subject: _Subject) -> Iterator[str]:
    thing = subject.thing
    near = joined(piece.spans, phrase.labels, phrase.lead if len(phrase.lead) < 12 else (), phrase.heading)
    if other := near.tagged("NO_CAP STORY LESS").without(thing.spans if thing else ()):
        yield f"{quoted(other)} suggests that the figure is no cap"
    if piece.figure.has("BAND") or piece.spans.has("ODD"):
        yield "the figure is a range, or for a period that claims do not show"
    if piece.spans.untagged("ASIDE").has("NOT") and not piece.before.has("OVER"):
        yield "the figure is denied"
    if piece.before.find("by UP_TO?$") or (thing and thing.is_a("insurance") and piece.before.has("covers")):
        yield "the figure may be a difference, or what an insurer pays"
    if thing is None and not phrase.spans.find("EVERY|a_single PLAIN? COST"):
        yield "it names no subject"
    if thing and thing.spans and not thing.topics:
        is_spent = joined(phrase.spans, phrase.labels, phrase.lead).has(
            f"PAY PAID PERIOD COST {_CEILING}"
        ) or phrase.heading.has("LIMIT")
        if (
            not is_spent
            or (subject.source and (phrase.has_verb or not piece.after.has("PERIOD")))
            or len(thing.spans) > 4
        ):
            yield f'"{thing.name}" may not be an expense'
    if subject.source == "the sentence before" and phrase.earlier and len(known(phrase.earlier.spans)) > 1:
        yield "the sentence before names several things"
    if thing and thing.topics == ["travel"] and subject.source and rule.per in ("day", "night"):
        yield "it names nothing narrower than travel"


def read_uplift(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    percent = spans.first("PERCENT")
    if (
        percent is None
        or percent in phrase.taken
        or not (spans.has("RAISED") and joined(spans, phrase.labels).has("LIMIT rate rates"))
    ):
        return
    things = [each for each in known(joined(spans, phrase.labels)) if each.topics != ["travel"]]
    outer = None if spans.has("EVERY") else from_context(phrase)
    thing = things[0] if things else outer if outer and outer.topics != ["travel"] else None
    parts = list(qualifiers(spans.without(thing.spans if thing else ())))
    condition = all_of([*(each for part in parts for each in condition_of(part)), *shown_by(phrase.labels)])
    doubts = reservations(phrase) + leftovers(spans, "PERCENT RAISED LIMIT TOPIC UP_TO", joined(*parts))
    doubts += [] if condition else ["it does not say when the limits are raised"]
    rule = Rule("uplift", percent.value, thing.name if thing else None, condition=condition)
    yield Proposal(rule, "limits go up by a percentage", joined([percent], spans.tagged("RAISED")), doubts)


def read_rate_elsewhere(phrase: Phrase) -> Iterator[Proposal]:
    rate = phrase.words.tagged("OFFICIAL_RATE")
    if not rate or phrase.words.has("MONEY"):
        return
    said = joined(phrase.words, phrase.labels)
    thing = next(iter(known(phrase.spans)), None) or from_context(phrase)
    text = rate.text.lower()
    if (
        "mileage" in text
        or said.has("mile miles km kilometres kilometers")
        or (thing and thing.is_a("mileage"))
    ):
        per: Per = "km" if said.has("km kilometre kilometres kilometer kilometers") else "mile"
        rule = Rule("rate_elsewhere", subject="mileage", per=per, field="mileage")
    elif thing and thing.is_a("hotel"):
        rule = Rule("rate_elsewhere", subject=thing.name, per="night", field="cap")
    elif (thing and thing.is_a("meal")) or "diem" in text:
        rule = Rule(
            "rate_elsewhere",
            subject=thing.name if thing and thing.is_a("meal") else "per diem",
            per="day",
            field="cap",
        )
    else:
        return
    yield Proposal(rule, "paid at an official rate", rate, reservations(phrase))
