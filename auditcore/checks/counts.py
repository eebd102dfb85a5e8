"""Nights, people, days and distance: from their column, else the description, else the attachment."""

import re
from decimal import Decimal
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.checks.case import Case, marks_of
from auditcore.model.verdicts import Mark
from auditcore.money import read_amount

_WORDS: dict[str, int] = vocabulary.load("checks")["numbers"]
_NUMBER = rf"(?<![\w.,/$£€])(\d{{1,3}}|{'|'.join(_WORDS)})"
_PEOPLE = "people|persons?|pax|ppl|attendees?|diners|covers|heads|staff|employees|participants|adults|of us"
_COMPANY = "clients?|customers?|colleagues?|co-?workers?|guests?|others|candidates?|prospects?|partners?"
_ANOTHER_UNIT = r"(?![\d.,:/%-]\d|\s?(?:%|[ap]m\b|nights?|days?|weeks?|months?|hours?|min|miles?|km))"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_NIGHTS = _pattern(
    rf"{_NUMBER}[ x×-]{{0,3}}(?:nights?|nts?|nächte|nuits?|noches?)\b|\bnights?\s?[:=x×]\s?(\d{{1,3}})\b"
)
_SPANS = {
    unit: _pattern(rf"{_NUMBER}[ x×-]{{0,3}}(?:full |field |working )?{unit}s\b")
    for unit in ("day", "week", "month")
}
_HEADS = _pattern(
    rf"{_NUMBER}[ -]?(?:{_PEOPLE})\b|\b(?:party|team|group|table) (?:of|for) (?!a\b){_NUMBER}\b"
    rf"|\b(?:attendees|guests|people|pax|covers)\s?[:=]\s?(\d{{1,3}})\b"
)
_COMPANIONS = _pattern(rf"(?:\bwith|\bplus|\band|\+) ?{_NUMBER} (?:{_COMPANY})\b")
_GUESTS = _pattern(rf"{_NUMBER} guests\b|\bfor (?!a\b|single\b){_NUMBER}\b{_ANOTHER_UNIT}")
_DISTANCE = _pattern(r"(?<![\w.,])(\d[\d.,]{0,8}) ?(mi|miles?|kms?|kilomet(?:er|re)s?)\b")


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


def nights(case: Case) -> Count:
    if case.corrections.nights:
        return Count(case.corrections.nights, _CORRECTED)
    if case.claim.nights:
        return Count(case.claim.nights, "from the nights column")
    if number := _said(_NIGHTS, case.remarks):
        return Count(number, "from the description")
    shown = [file for file in case.receipts if file.receipt.nights]
    if shown:
        marks = tuple(mark for file in shown for mark in marks_of(file, *file.receipt.nights_lines))
        return Count(sum(file.receipt.nights or 0 for file in shown), "from the attachment", marks)
    return ASSUMED_ONE


def people(case: Case) -> Count:
    if case.corrections.people:
        return Count(case.corrections.people, _CORRECTED)
    if case.claim.attendees:
        return Count(case.claim.attendees, "from the attendees column")
    remarks = case.remarks
    number = _said(_HEADS, remarks)
    if not number and (companions := _said(_COMPANIONS, remarks)):
        number = companions + 1
    if number := number or _said(_GUESTS, remarks):
        return Count(number, "from the description")
    for file in case.receipts:
        if file.receipt.guests:
            return Count(file.receipt.guests, "from the attachment", marks_of(file, file.receipt.guests_line))
    return ASSUMED_ONE


def periods(case: Case, unit: str) -> int:
    """How many days, weeks or months one claim says that it covers."""
    return (_said(_SPANS[unit], case.remarks) if unit in _SPANS else None) or 1


def distance(case: Case) -> Distance | None:
    claim = case.claim
    if claim.distance:
        return Distance(claim.distance, claim.distance_unit, "from the distance column")
    places = [(case.remarks, "from the description")]
    places += [(file.text, "from the attachment") for file in case.attachments]
    for text, source in places:
        found = {(figures.rstrip(".,"), unit[0].lower()) for figures, unit in _DISTANCE.findall(text)}
        # Several legs, or "each way", leave the whole distance open.
        if len(found) == 1 and not re.search("each way|one.way|x ?2|twice|per day", text, re.IGNORECASE):
            figures, unit = found.pop()
            if read := read_amount(figures):
                return Distance(read[0], "km" if unit == "k" else "mile", source)
    return None


def _said(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    if not found:
        return None
    number = next(group for group in found.groups() if group).casefold()
    return int(number) if number.isdecimal() else _WORDS.get(number)
