"""The days that a per diem claim is for."""

import datetime
import re
from collections import defaultdict
from typing import NamedTuple

from auditcore.model.claims import Claim
from auditcore.rules import counts
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.tally import Check
from auditcore.subjects import Expense, classify, covers
from auditcore.text import person_key
from auditcore.text.glossary import in_english
from auditcore.text.money import ZERO

DAY = datetime.timedelta(days=1)
_ONE_OF_THEM = re.compile(r"(?<!on )\bday \d", re.IGNORECASE)

Dates = dict[datetime.date, int]  # the position of the claim on each


class TripDays(NamedTuple):
    days: counts.Count
    first: datetime.date | None  # None where the claim's date may be either end of several days


def claimed_on(book: Rulebook) -> dict[str, Dates]:
    """The dates of each person's per diem claims, in this packet and those paid before."""
    dates: dict[str, Dates] = defaultdict(dict)
    for at, claim in book.claims():
        is_claimed = claim.date and 1 < claim.date.year < 9999 and (claim.amount or 0) > 0  # room for a trip
        if claim.date and is_claimed and covers("per diem", _expense(claim)):
            dates[person_key(claim.employee)].setdefault(claim.date, at)
    return dict(dates)


def _expense(claim: Claim) -> Expense:
    return classify(in_english(claim.category), in_english(claim.description), "")


def span_of(claim: Claim, book: Rulebook) -> TripDays:
    remarks, trip = in_english(f"{claim.description}. {claim.notes}"), counts.dates_described(claim)
    length = (trip[1] - trip[0]).days + 1 if trip else 0
    dates = book.once(claimed_on).get(person_key(claim.employee), {})
    # A trip may be claimed a line a day, with its dates on each.
    if _ONE_OF_THEM.search(remarks) or (trip and sum(trip[0] + DAY * n in dates for n in range(length)) > 1):
        return TripDays(counts.Count(1, counts.DESCRIBED), claim.date)
    if days := counts.days_described(remarks):
        counted = counts.Count(days, counts.DESCRIBED)
    elif claim.nights:
        counted = counts.Count(claim.nights, "from the column of nights")
    else:
        counted = counts.Count(length, counts.DATED) if trip else counts.ASSUMED_ONE
    return TripDays(
        counted, trip[0] if trip and counted.number > 1 else claim.date if counted.number == 1 else None
    )


def days_of(check: Check) -> counts.Count:
    """As `span_of`, but the reviewer's count first. A sum well above a day's rate suggests several days."""
    case = check.case
    if case.corrections.nights:
        return counts.Count(case.corrections.nights, counts.CORRECTED)
    days = span_of(case.claim, check.book).days
    daily = [check.book.figure(rule, case) or 0 for rule in check.rules.get("cap", ()) if rule.per == "day"]
    if days is counts.ASSUMED_ONE and any(daily) and (case.amount or 0) * 2 >= max(daily) * 3:
        needed = (case.amount or ZERO) / min(filter(None, daily)) + 1  # travel days are paid in part
        return counts.settled(days._replace(at_least=True), "days", needed, case, check.book.asker)
    return days
