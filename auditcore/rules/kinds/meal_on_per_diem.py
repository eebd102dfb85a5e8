"""A meal is not reimbursable on a day for which the employee claims a per diem."""

import datetime
from collections.abc import Iterator

from auditcore.model.findings import Finding
from auditcore.model.questions import Doubt
from auditcore.model.rules import Rule
from auditcore.rules import counts, per_diem
from auditcore.rules.alternatives import binds
from auditcore.rules.asking import yes_or_no
from auditcore.rules.kind import DATES, RuleKind, Rules
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.tally import Check
from auditcore.rules.whereabouts import place_of
from auditcore.subjects import covers, is_private, places_described
from auditcore.text import person_key
from auditcore.text.money import ZERO
from auditcore.wording import Phrase, Proposal, joined, reservations

_Days = dict[tuple[str, datetime.date | None], tuple[int, bool, str]]
_LONGEST_TRIP = 100  # days
_MEALS = ("breakfast", "lunch", "dinner")


def _is_about_both(phrase: Phrase) -> bool:
    words = phrase.words
    topics = [span.topic for span in words if span.topic]
    if set(topics).isdisjoint((*_MEALS, "meal")) or any(map(is_private, topics)):  # not "wine at dinner"
        return False
    is_daily = words.find("the allowance") and words.has("UNIT PERIOD")
    return bool(is_daily) or joined(phrase.paragraph, phrase.heading).has("PER_DIEM")


def _read(phrase: Phrase) -> Iterator[Proposal]:
    words = phrase.words
    if not _is_about_both(phrase) or words.has("LESS provided") or words.find("MUST !COMMA* RECEIPT"):
        return
    instead = words.find(
        "PER_DIEM !STOP* instead_of|in_lieu_of|in_place_of|replaces|rather_than", "either !STOP* PER_DIEM"
    )
    is_refused = words.has("NOT UNPAID FORBIDDEN") and words.has("PAY PAID UNPAID PERMITTED COST")
    beside = words.has("WITHOUT_EXTRA both same also separately separate additional as_well UNIT PERIOD IF")
    # "Meals on day trips are not paid" names a case of its own.
    beside = (beside or phrase.goes_on) and (words.has("PER_DIEM") or not phrase.spans.has("CASE DAYS"))
    covers = words.find("PER_DIEM AUX|PLAIN|MUST|to* covers|cover|includes EVERY|DET* TOPIC")
    if not (instead or (is_refused and beside) or covers):
        return
    doubts = reservations(phrase) + (
        []
        if instead or is_refused or covers.has("all")
        else ["it does not say that a meal beside it is refused"]
    )
    phrase.taken.update(words.tagged("NOT UNPAID FORBIDDEN"))
    evidence = words.tagged("PER_DIEM NOT TOPIC")
    yield Proposal(Rule("meal_on_per_diem"), "a per diem instead of meals", evidence, doubts)


def _check(check: Check, rules: Rules) -> None:
    case, rule = check.case, rules[0]
    found = check.book.once(_covered_days).get((person_key(case.claim.employee), case.date))
    # The per diem on that day shows that the trip is of the kind that has one.
    if found is None or (
        rule.condition and rule.condition.about == "exception" and not binds(rule, case, check.book)
    ):
        return
    other, is_sure, town = found
    is_sure = is_sure or bool(town and (place := place_of(case, check.book)) and place.town == town)
    text = "" if is_sure else f"A per diem is claimed around {case.date}. Does it cover this meal?"
    if counts.people(case).number > 1:
        text = f"This meal was for several people. Does the per diem for {case.date} cover it?"
    choices = yes_or_no("decline the meal", "pay it as well")
    if not text or check.ask(Doubt("per diem day", "claim", text, choices, rule=rule, other=other)) == "yes":
        detail = f"the per diem claimed for {case.date} covers that day's meals"
        check.add(Finding("prohibited", "not reimbursable", "reduce", ZERO, rule, other=other, detail=detail))


def _covered_days(book: Rulebook) -> _Days:
    """For each person and day, the per diem claim, whether it is surely for that day, and its town."""
    claims, covered = dict(book.claims()), _Days()
    for person, dates in book.once(per_diem.claimed_on).items():
        for date, at in dates.items():
            counted, first = per_diem.span_of(claims[at], book)
            place = next(filter(None, places_described(claims[at].description)), None)
            days = min(counted.number, _LONGEST_TRIP)
            for offset in range(0 if first else 1 - days, days):
                day, is_sure = (first or date) + per_diem.DAY * offset, bool(first) or not offset
                if is_sure or (person, day) not in covered:
                    covered[person, day] = at, is_sure, place.town if place else ""
    return covered


KIND = RuleKind(
    "meal_on_per_diem",
    "No meal on a per diem day",
    DATES,
    lambda rule: "meals: not reimbursable on a day with a per diem",
    _check,
    cuts=True,
    bears_on=lambda rule, expense: covers("meal", expense),
    patterns=_read,
)
