"""Nights, people, days and distance: from their column, else the description, else the attachment."""

import datetime
import re
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.findings import Mark
from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Rule
from auditcore.rules.asking import Asker
from auditcore.rules.case import Case, marks_of
from auditcore.rules.guests import named_guests
from auditcore.subjects import covers
from auditcore.text.dates import month_number
from auditcore.text.money import read_amount


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_WORDS: dict[str, int] = vocabulary.load("checks")["numbers"]
_NUMBER = rf"(?:(?<![\w.,/$£€])|(?<=\bx))(\d{{1,3}}|{'|'.join(_WORDS)})"
_PEOPLE = "people|persons?|pax|ppl|attendees?|diners|covers|heads|staff|employees|participants|adults|of us"
_COMPANY = (
    "clients?|customers?|colleagues?|co-?workers?|guests?|others?|candidates?|prospects?|partners?|members?"
    "|visitors?|teammates?|interns?|reps?"
)
_MONTH_ENDINGS = "uary|ruary|ch|il|e|y|ust|t|tember|ober|ember"
_MONTH = rf"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:{_MONTH_ENDINGS})?\b"
_UNITS = rf"%|[ap]m\b|nights?|days?|weeks?|months?|hours?|min|miles?|km|{_MONTH}"
_ANOTHER_UNIT = rf"(?![\d.,:/%-]\d|[ -]?(?:{_UNITS}))"

_NIGHTS = _pattern(
    rf"{_NUMBER}[ x×-]{{0,3}}(?:hotel |room )?(?:nights?|nts?|nächte|übernachtungen|nuit(?:ée)?s?|noches?)\b"
    r"|\bnights?\s?[:=x×]\s?(\d{1,3})\b"
)
_SPANS = {
    unit: _pattern(
        rf"(?<!within ){_NUMBER}(?:[ x×-]{{0,3}}(?:full |field |working |rental )?{unit}s\b"
        rf"(?! (?:before|after|late|early|ago|in advance))"
        rf"|[ -]{unit} (?:pass|rental|hire|car|parking|per diem))"
    )
    for unit in ("day", "week", "month")
}
_DAYS_LONG = _pattern(rf"{_NUMBER}[ -]day\b")
_MEALS = _pattern(rf"{_NUMBER} ?(?:x )?(?:breakfasts|lunches|dinners|(?:evening )?meals)\b")
_ONE_MEAL = _pattern(r"\b(?:breakfast|lunch|dinner|supper|evening meal)\b")
_SOME_MEALS = _pattern(
    r"\b(?:meals|breakfasts|lunches|dinners|food|subsistence|groceries|lunch(?: and| ?[&+,]) dinner)\b"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
_WHOLE_TRIP = _pattern(
    r"\b(?:(?<!\d )days|nights?|week(?:end)?|all|whole|entire|(?:for|during) (?:the )?(?:trip|stay)"
    rf"|{_WEEKDAY} ?(?:[-–]|to|through) ?{_WEEKDAY})\b"
)
_SOME_NIGHTS = _pattern(r"\b(?:nights|days|week(?:end|s)?|multi.?(?:day|night)|(?:extended|long) stay)\b")
_DAYS_BILLED = _pattern(rf"{_NUMBER} days? ?(?:[@x×]|at\b)|\bdays ?: ?(\d{{1,3}})\b(?![.,]\d)")
# "2-4 March", "28 Feb to 2 Mar", "March 2nd - 4th"
_DAY, _UNTIL = r"(\d{1,2})(?:st|nd|rd|th)?", r" ?(?:[-–]|to|until|through) ?"
_DAY_FIRST = _pattern(rf"(?<![\w./-]){_DAY}(?: ({_MONTH}))?{_UNTIL}{_DAY} ({_MONTH})")
_MONTH_FIRST = _pattern(rf"\b({_MONTH})\.? {_DAY}{_UNTIL}(?:({_MONTH})\.? )?{_DAY}\b")
_ISO_RANGE = _pattern(rf"\d{{4}}-(\d\d)-(\d\d){_UNTIL}\d{{4}}-(\d\d)-(\d\d)")
_FIGURE_RANGE = _pattern(rf"(?<![\d/.])(\d\d?)[/.](\d\d?)\.?{_UNTIL}(\d\d?)[/.](\d\d?)\b")
_LONGEST_STAY = 60  # days

_HEADS = _pattern(
    rf"{_NUMBER}[ -]?(?:{_PEOPLE})\b|\b(?:party|team|group|table) (?:of|for) {_NUMBER}\b"
    rf"|\b(?:attendees|guests|people|pax|covers|headcount)\s?[:=]\s?(\d{{1,3}})\b"
)
_COMPANIONS = _pattern(
    rf"(?:\bwith|\bplus|\band|[+&]) ?(?:{_NUMBER}|\ban?) (?:\w+ )?(?:{_COMPANY})\b"
    rf"|\b(?:me|myself|self) ?(?:\+|plus|and) ?{_NUMBER}\b"
)
_ALONE = _pattern(r"\b(?:alone|solo|by myself|on my own|just me|(?:my)?self only|for one\b(?! \w))")
_IN_COMPANY = _pattern(
    r"\b(?:team|group|crew|department|clients|customers|colleagues|guests|entertain\w+|hosted|hosting)\b"
    r"|\b(?:client|customer|business) (?:meal|breakfast|lunch|dinner|event)|\b(?:with|w/) ?(?:the |our |a )?"
    rf"(?:{_COMPANY}|(?-i:[A-Z]))"
)
_WITH_NAME = re.compile(r"\b(?:with|w/) ?[A-Z]")
_GUESTS = _pattern(rf"{_NUMBER} (?:guests|team members)\b|\bfor (?!single\b){_NUMBER}\b{_ANOTHER_UNIT}")

_LENGTH = r"(?<![\w.,])(\d[\d.,]{0,8}) ?(mi|miles?|kms?|kilomet(?:er|re)s?)\b"
_DISTANCE = _pattern(_LENGTH)
_WHOLE_DISTANCE = _pattern(rf"\btotal(?: distance| driven| mileage)?:?\s{{1,40}}{_LENGTH}")
_EACH_WAY = _pattern(r"each (?:way|direction)")
_REPEATED = _pattern(r"one.way|\b\d ?[x×] ?\d|\b[x×] ?[2-9]\b(?![.,]\d)|twice|times|trips|days|per day|daily")


class Count(NamedTuple):
    number: int
    source: str  # for the message: "from the description"
    marks: tuple[Mark, ...] = ()
    at_least: bool = False  # the claim suggests several, and not how many


class Distance(NamedTuple):
    length: Decimal
    unit: str | None
    source: str


ASSUMED_ONE = Count(1, "assumed")
SEVERAL = Count(2, "the fewest that the claim suggests", at_least=True)
_ONE_OR_MORE = Count(1, "assumed", at_least=True)
CORRECTED = "set by the reviewer"
DESCRIBED = "from the description"
DATED = "from the dates in the description"


def nights(case: Case) -> Count:
    if case.corrections.nights:
        return Count(case.corrections.nights, CORRECTED)
    if case.claim.nights:
        return Count(case.claim.nights, "from the claim's column")
    if number := _said(_NIGHTS, case.english):
        return Count(number, DESCRIBED)
    shown = [file for file in case.receipts if file.receipt.nights]
    if shown:
        marks = tuple(mark for file in shown for mark in marks_of(file, *file.receipt.nights_lines))
        return Count(sum(file.receipt.nights or 0 for file in shown), "from the attachment", marks)
    # Last, because they may be the dates of the conference and not of the stay.
    if dates := dates_described(case.claim):
        return Count((dates[1] - dates[0]).days, DATED)
    if (days := days_described(case.english) or 0) > 1:
        return Count(days - 1, DESCRIBED, at_least=True)
    return SEVERAL if _SOME_NIGHTS.search(case.english) else ASSUMED_ONE


def people(case: Case) -> Count:
    if case.corrections.people:
        return Count(case.corrections.people, CORRECTED)
    if case.claim.attendees:
        return Count(case.claim.attendees, "from the claim's column")
    remarks = case.english
    number = _said(_HEADS, remarks) or (1 if _ALONE.search(remarks) else None)
    listed, is_whole = named_guests(remarks, case.claim.employee)
    if not number and (companions := [_number(found) for found in _COMPANIONS.finditer(remarks)]):
        # "With Acme and 2 colleagues" leaves Acme's number open.
        return Count(
            sum(companions) + max(listed, 1), DESCRIBED, (), not listed and bool(_WITH_NAME.search(remarks))
        )
    if number := number or _said(_GUESTS, remarks):
        return Count(number, DESCRIBED)
    if listed and is_whole:
        return Count(listed, "named in the description")
    for file in case.receipts:
        if file.receipt.guests:
            return Count(file.receipt.guests, "from the attachment", marks_of(file, file.receipt.guests_line))
    if listed or _IN_COMPANY.search(f"{case.claim.category} {remarks} {case.claim.attendees_cell}"):
        return SEVERAL._replace(number=max(listed, 2))
    return ASSUMED_ONE


def periods(case: Case, unit: str) -> Count:
    """How many days, weeks or months one claim says that it covers; for "claim", how many meals."""
    remarks, is_meal = case.english, covers("meal", case.expense)
    if unit == "claim":
        return Count(number, DESCRIBED) if is_meal and (number := _said(_MEALS, remarks)) else ASSUMED_ONE
    if unit not in _SPANS:
        return ASSUMED_ONE
    if unit in remarks.lower() and (number := _said(_SPANS[unit], remarks)):
        return Count(number, DESCRIBED)
    if unit != "day":
        return ASSUMED_ONE
    if is_meal and not _SOME_MEALS.search(remarks):  # one bill is one day's, however long the trip
        is_long = days_described(remarks) or _said(_NIGHTS, remarks)
        is_open = is_long and not _ONE_MEAL.search(f"{case.claim.category} {remarks}")
        return _ONE_OR_MORE if is_open else ASSUMED_ONE
    for file in () if is_meal else case.receipts:
        if (found := _DAYS_BILLED.search(file.text)) and (number := _number(found)):
            line = file.text.count("\n", 0, found.start()) + 1
            return Count(number, "from the attachment", marks_of(file, line))
    if days := days_described(remarks):
        return Count(days, DESCRIBED)
    if dates := dates_described(case.claim):
        return Count((dates[1] - dates[0]).days + 1, DATED)
    return _ONE_OR_MORE if _WHOLE_TRIP.search(remarks) else ASSUMED_ONE


def days_described(remarks: str) -> int | None:
    """ "3 days", or "a 4-day trip"."""
    return _said(_SPANS["day"], remarks) or _said(_DAYS_LONG, remarks) if "day" in remarks.lower() else None


def settled(
    counted: Count, noun: str, needed: Decimal, case: Case, asker: Asker, rule: Rule | None = None
) -> Count:
    """A count that is only a least one is asked for, where it would take `needed` to cover the claim."""
    if not counted.at_least or needed <= counted.number:
        return counted
    numbers = range(counted.number, min(ceil(needed), counted.number + 4) + 1)
    text = f"How many {noun} does this claim cover{', the claimant included' * (noun == 'people')}?"
    choices = tuple(Choice(str(number), str(number)) for number in numbers)
    answer = asker.ask(Doubt(noun, "claim", text, choices, "count", str(counted.number), rule), case)
    return Count(max(int(Decimal(answer)), 1), CORRECTED) if answer else Count(ceil(needed), "not known")


def distance(case: Case) -> Distance | None:
    claim = case.claim
    if claim.distance:
        return Distance(claim.distance, claim.distance_unit, "")
    if _DISTANCE.search(case.remarks):
        return _distance_in(case.remarks, DESCRIBED)
    return _distance_in("\n".join(file.text for file in case.attachments), "from the attachment")


def _distance_in(text: str, source: str) -> Distance | None:
    """Several legs or repeated trips leave the whole distance open, unless a total is given."""
    stated = _WHOLE_DISTANCE.findall(text)
    found = stated or _DISTANCE.findall(text)
    if len(found) != 1 or (not stated and _REPEATED.search(text)):
        return None
    figures, unit = found[0]
    read = read_amount(figures.rstrip(".,"))
    ways = 2 if not stated and _EACH_WAY.search(text) else 1
    return Distance(read[0] * ways, "km" if unit[0] in "kK" else "mile", source) if read else None


def has_legs(case: Case) -> bool:
    """Whether it speaks of distances at all, where `distance` found no whole one."""
    return any(_DISTANCE.search(text) for text in (case.remarks, *(file.text for file in case.attachments)))


def dates_described(claim: Claim) -> tuple[datetime.date, datetime.date] | None:
    """The first and the last day of a range of dates in the description."""
    remarks = f"{claim.description}. {claim.notes}"
    if found := _ISO_RANGE.search(remarks):
        month, day, last_month, last_day = found.groups()
    elif found := _DAY_FIRST.search(remarks):
        day, month, last_day, last_month = found.groups()
    elif found := _MONTH_FIRST.search(remarks):
        month, day, last_month, last_day = found.groups()
    elif found := _FIGURE_RANGE.search(remarks):
        day, month, last_day, last_month = found.groups()
        if claim.date is None or claim.date.month not in (int(month), int(last_month)):
            month, day, last_month, last_day = found.groups()
    else:
        return None
    first, last = (
        int(name) if name.isdecimal() else month_number(name.casefold()) or 0
        for name in (month or last_month, last_month or month)
    )
    near = claim.date or datetime.date(2000, 6, 1)  # without one, a year with a 29 February
    year = near.year + round((near.month - first) / 12)
    try:
        start = datetime.date(year, first, int(day))
        end = datetime.date(year + (last < first), last, int(last_day))
    except ValueError:
        return None
    return (start, end) if 0 < (end - start).days <= _LONGEST_STAY else None


def _said(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return _number(found) if found else None


def _number(found: re.Match[str]) -> int:
    """A match without a figure is "a client"."""
    number = next((group for group in found.groups() if group), "1").casefold()
    return int(number) if number.isdecimal() else _WORDS.get(number, 1)


def number_before(noun: str, text: str) -> int | None:
    """The 2 of "2 conference lunches". `noun` is a pattern."""
    return _said(_pattern(rf"(?<!day ){_NUMBER} ?(?:x )?(?!days?\b)(?:[a-z]+ )?(?:{noun})"), text)


def number_after(words: str, text: str) -> int | None:
    """The 2 of "lunch on 2 days". `words` is a pattern."""
    return _said(_pattern(rf"(?:{words}) ?{_NUMBER}(?: days\b|\b(?! ?{_MONTH}| \w))"), text)
