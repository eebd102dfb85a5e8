"""What a mile or kilometre is paid at, and the distance that comes off first."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.wording.circumstances import all_of, condition_of, dates, from_above, qualifiers
from auditcore.wording.phrases import Phrase, Piece
from auditcore.wording.proposals import Proposal, is_illustration, reservations
from auditcore.wording.spans import Spans, joined

_DEAREST = 100  # a mile, in any currency that is written with decimals


def read(phrase: Phrase) -> Iterator[Proposal]:
    above = joined(phrase.labels, phrase.lead).opened()
    for piece in phrase.pieces():
        near = (piece.spans.opened(), above, phrase.words if piece.figure.value < 2 else ())
        units = [
            span for spans in near for span in spans if span.value in ("mile", "km") and span.has("PERIOD")
        ]
        if piece.after.at(0, "PERIOD") and piece.after[0] not in units:
            continue
        is_mileage = any(
            span.topic == "mileage" or span.value in ("mile", "km")
            for span in joined(phrase.words, above, phrase.heading)
        )
        if not units and not (is_mileage and piece.figure.value < 2):
            continue
        value = piece.figure.value
        if piece.figure.has("BARE") and above.has("MINOR"):
            value /= 100
        rule = Rule(
            "mileage",
            value,
            "mileage",
            units[0].value if units else None,
            currency=piece.figure.unit,
            condition=all_of(
                [
                    *(each for part in _cases(phrase, piece) for each in condition_of(part, ["mileage"])),
                    *from_above(phrase),
                ]
            ),
            **dates(piece.spans, phrase.labels, phrase.lead),
        )
        doubts = reservations(phrase)
        doubts += ["it tells of an earlier rate"] if piece.spans.has("STORY") else []
        if not is_illustration(phrase) or len(phrase.pieces()) == 1:
            yield Proposal(
                rule, "a rate for each mile or kilometre", joined([piece.figure], units[:1]), doubts
            )


def _cases(phrase: Phrase, piece: Piece) -> Iterator[Spans]:
    """Only a kind of vehicle, a stretch of distance or a place sets one rate apart from another."""
    for part in (*qualifiers(piece.spans), *phrase.above("label column"), *piece.spans.split("MONEY PERIOD")):
        words = part.opened()
        if words.untagged("ECONOMY").has("CASE PLACE CODED COUNT") or words.find(
            "first|the_first|after|OVER DISTANCE"
        ):
            yield part if len(part) < 8 else words.tagged("CASE PLACE DISTANCE the_first after OVER")


def read_deduction(phrase: Phrase) -> Iterator[Proposal]:
    words = phrase.words
    found = words.find("LESS DET|the_first|PLAIN* DISTANCE") or words.find("DISTANCE !COMMA|MONEY* AUX LESS")
    found = (
        found
        or words.find("the_first DISTANCE !COMMA|MONEY* NOT AUX? PAID")
        or words.find("NOT PAY for? the_first DISTANCE")
    )
    if distance := found.first("DISTANCE"):
        rule = Rule("mileage_deduction", distance.value, "mileage", "km" if distance.unit == "km" else "mile")
        yield Proposal(
            rule, "a distance comes off each trip", joined([distance], found), reservations(phrase)
        )
