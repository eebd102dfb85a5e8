"""Nights, people, days and distance: from their column, else the description, else the attachment."""

import datetime
import re
from decimal import Decimal
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.model.findings import Mark
from auditcore.rules.case import Case, marks_of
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
_DAYS_BILLED = _pattern(rf"{_NUMBER} days? ?(?:[@x×]|at\b)|\bdays ?: ?(\d{{1,3}})\b(?![.,]\d)")
# "2-4 March", "28 Feb to 2 Mar", "March 2nd - 4th"
_DAY, _UNTIL = r"(\d{1,2})(?:st|nd|rd|th)?", r" ?(?:[-–]|to|until|through) ?"
_DAY_FIRST = _pattern(rf"(?<![\w./-]){_DAY}(?: ({_MONTH}))?{_UNTIL}{_DAY} ({_MONTH})")
_MONTH_FIRST = _pattern(rf"\b({_MONTH})\.? {_DAY}{_UNTIL}(?:({_MONTH})\.? )?{_DAY}\b")
_ISO_RANGE = _pattern(rf"\d{{4}}-(\d\d)-(\d\d){_UNTIL}\d{{4}}-(\d\d)-(\d\d)")
_LONGEST_STAY = 60  # days

_HEADS = _pattern(
    rf"{_NUMBER}[ -]?(?:{_PEOPLE})\b|\b(?:party|team|group|table) (?:of|for) {_NUMBER}\b"
    rf"|\b(?:attendees|guests|people|pax|covers|headcount)\s?[:=]\s?(\d{{1,3}})\b"
)
_COMPANIONS = _pattern(
    rf"(?:\bwith|\bplus|\band|[+&]) ?(?:{_NUMBER}|\ban?) (?:\w+ )?(?:{_COMPANY})\b"
    rf"|\b(?:me|myself|self) ?(?:\+|plus|and) ?{_NUMBER}\b"
)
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


class Distance(NamedTuple):
    length: Decimal
    unit: str | None
    source: str


ASSUMED_ONE = Count(1, "assumed")
_CORRECTED = "set by the reviewer"
_DESCRIBED = "from the description"


def nights(case: Case) -> Count:
    if case.corrections.nights:
        return Count(case.corrections.nights, _CORRECTED)
    if case.claim.nights:
        return Count(case.claim.nights, "from the nights column")
    if number := _said(_NIGHTS, case.remarks):
        return Count(number, _DESCRIBED)
    shown = [file for file in case.receipts if file.receipt.nights]
    if shown:
        marks = tuple(mark for file in shown for mark in marks_of(file, *file.receipt.nights_lines))
        return Count(sum(file.receipt.nights or 0 for file in shown), "from the attachment", marks)
    # Last, because they may be the dates of the conference and not of the stay.
    if number := _days_between(case):
        return Count(number, "from the dates in the description")
    return ASSUMED_ONE


def people(case: Case) -> Count:
    if case.corrections.people:
        return Count(case.corrections.people, _CORRECTED)
    if case.claim.attendees:
        return Count(case.claim.attendees, "from the attendees column")
    remarks = case.remarks
    number = _said(_HEADS, remarks)
    if not number and (companions := [_number(found) for found in _COMPANIONS.finditer(remarks)]):
        number = sum(companions) + 1
    if number := number or _said(_GUESTS, remarks):
        return Count(number, _DESCRIBED)
    for file in case.receipts:
        if file.receipt.guests:
            return Count(file.receipt.guests, "from the attachment", marks_of(file, file.receipt.guests_line))
    return ASSUMED_ONE


def periods(case: Case, unit: str) -> Count:
    """How many days, weeks or months one claim says that it covers."""
    if unit not in _SPANS:
        return ASSUMED_ONE
    if unit in case.remarks.lower() and (number := _said(_SPANS[unit], case.remarks)):
        return Count(number, _DESCRIBED)
    if unit != "day":
        return ASSUMED_ONE
    if covers("per diem", case.expense):
        if stayed := case.corrections.nights or case.claim.nights:
            return Count(stayed, _CORRECTED if case.corrections.nights else "from the nights column")
    elif covers("meal", case.expense):  # one bill is one day's, however long the trip
        return ASSUMED_ONE
    for file in case.receipts:
        if (found := _DAYS_BILLED.search(file.text)) and (number := _number(found)):
            line = file.text.count("\n", 0, found.start()) + 1
            return Count(number, "from the attachment", marks_of(file, line))
    if between := _days_between(case):
        return Count(between + 1, "from the dates in the description")
    return ASSUMED_ONE


def distance(case: Case) -> Distance | None:
    claim = case.claim
    if claim.distance:
        return Distance(claim.distance, claim.distance_unit, "from the distance column")
    if _DISTANCE.search(case.remarks):
        return _distance_in(case.remarks, _DESCRIBED)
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


def _days_between(case: Case) -> int | None:
    """From the first to the last day of a range of dates in the description."""
    remarks = case.remarks
    if found := _ISO_RANGE.search(remarks):
        month, day, last_month, last_day = found.groups()
    elif found := _DAY_FIRST.search(remarks):
        day, month, last_day, last_month = found.groups()
    elif found := _MONTH_FIRST.search(remarks):
        month, day, last_month, last_day = found.groups()
    else:
        return None
    first, last = (
        int(name) if name.isdecimal() else month_number(name.casefold()) or 0
        for name in (month or last_month, last_month or month)
    )
    year = case.claim.date.year if case.claim.date else 2000  # without one, a year with a 29 February
    try:
        end = datetime.date(year + (last < first), last, int(last_day))
        days = (end - datetime.date(year, first, int(day))).days
    except ValueError:
        return None
    return days if 0 < days <= _LONGEST_STAY else None


def _said(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return _number(found) if found else None


def _number(found: re.Match[str]) -> int:
    """A match without a figure is "a client"."""
    number = next((group for group in found.groups() if group), "1").casefold()
    return int(number) if number.isdecimal() else _WORDS.get(number, 1)
