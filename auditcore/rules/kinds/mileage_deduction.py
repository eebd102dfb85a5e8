"""`value` miles or km come off each claim's distance. The mileage check takes them off before its rate."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.rules.kind import DATES, RuleKind, figure_field, number
from auditcore.rules.kinds.mileage import UNIT
from auditcore.wording import Phrase, Proposal, joined, reservations


def _read(phrase: Phrase) -> Iterator[Proposal]:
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


KIND = RuleKind(
    "mileage_deduction",
    "Distance that is not paid",
    (figure_field("The distance that comes off each claim:"), UNIT, *DATES),
    lambda rule: f"mileage: {number(rule.value)} {'km' if rule.per == 'km' else 'miles'} come off each claim",
    bears_on=lambda rule, expense: True,
    patterns=_read,
)
