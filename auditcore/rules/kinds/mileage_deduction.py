"""`value` miles or km come off each claim's distance. The mileage check takes them off before its rate."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, RuleKind, figure_field, number
from auditcore.rules.kinds.mileage import UNIT
from auditcore.wording import Phrase, Proposal, joined, reservations

_LONGEST = 200  # more is a band of the year's driving, with a rate of its own
_WORDINGS = (
    "LESS DET|the_first|PLAIN|usual* DISTANCE",
    "take|takes DISTANCE off",
    "DISTANCE !COMMA|MONEY* AUX LESS",
    "the_first DISTANCE !COMMA|MONEY* NOT AUX? PAID|count",
    "the_first DISTANCE !COMMA|MONEY* UNPAID|unpaid|own",
    "NOT PAY for? the_first DISTANCE",
    "after|OVER|WITHOUT_EXTRA the_first DISTANCE",
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    found = phrase.words.find(*_WORDINGS)
    distance = found.first("DISTANCE")
    if distance and distance.value <= _LONGEST:
        rule = Rule("mileage_deduction", distance.value, "mileage", "km" if distance.unit == "km" else "mile")
        phrase.taken.add(distance)
        yield Proposal(
            rule, "a distance comes off each trip", joined([distance], found), reservations(phrase)
        )


KIND = RuleKind(
    "mileage_deduction",
    "Distance that is not paid",
    (figure_field("The distance that comes off each claim:"), UNIT, *DATES),
    lambda rule: f"mileage: {number(rule.value)} {'km' if rule.per == 'km' else 'miles'} come off each claim",
    bears_on=lambda rule, expense: True,
    patterns=_read,
)
