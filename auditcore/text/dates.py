"""How people write dates, in a cell of the claims and in running text. Today's clock plays no part."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from auditcore import vocabulary

Order = Literal["day", "month", "either", "fixed"]


class Readings(NamedTuple):
    """What one written date may mean. One of the two is always a date."""

    day_first: date | None
    month_first: date | None

    @property
    def order(self) -> Order:
        if self.day_first == self.month_first:
            return "fixed"
        if self.day_first and self.month_first:
            return "either"
        return "day" if self.day_first else "month"

    def choose(self, day_first: bool) -> date:
        """The reading in this order, or the only one that is on the calendar."""
        chosen = (self.day_first if day_first else self.month_first) or self.day_first or self.month_first
        assert chosen
        return chosen


class DateInText(NamedTuple):
    start: int
    end: int
    readings: Readings


_YEARS = range(1900, 2100)
_BUDDHIST_YEARS = range(2550, 2600)  # as Thailand counts them
_LONGEST_CELL = 80
_SERIAL_ZERO = date(1899, 12, 30)  # day 0 of a spreadsheet
_SERIALS = range(25569, 73051)  # 1970 to 2099: other numbers are more likely ids or amounts

_ORDINAL = r"(?:st|nd|rd|th|er|o|º|°)?"
_YEAR = r"(?:19|20|25(?=[5-9]))[0-9][0-9]"
_MONEY = r"[ ](?:euros|dollars|pounds|eur\b|usd\b|gbp\b|€)(?![ ]?[0-9])"  # "4 March, 23 euros" has no year
_WORD = r"[^\W\d_]{3,12}"
# Every spelling is found from its first digit, which lets the scan skip all other text quickly.
# The look-arounds after it turn away prices and times at once.
_IN_TEXT = re.compile(
    rf"""(?P<first>[0-9](?<![0-9].)(?<![0-9]\..)[0-9]{{0,3}}+)(?!\n|\.[0-9][0-9]\n|:)(?:
        # 04/03/2026, 2026-03-04, 4. 3. 26; OCR may run the year into the time
        (?P<mark>[-/.])[ ]?(?P<second>[0-9]{{1,2}})[ ]?(?P=mark)[ ]?
            (?P<third>{_YEAR}|[0-9]{{1,2}}(?![0-9]|[-/.,][0-9])|[0-9][0-9](?=-?[0-9][0-9]:))
        # (March) 4th, 2026
      | {_ORDINAL}(?:[ ]?,[ ]{{0,2}}|[-/ ]|\.[ ])(?P<year_after>{_YEAR})(?![0-9])
        # (Jun)04'25
      | ,?[ ]?['’](?P<short_year>[0-9][0-9])(?![0-9])
        # 4 March 2026, 04-Mar-26, 2026-Mar-04; but "12 March 4, 2026" starts at the month
      | {_ORDINAL}[-/., ]{{0,3}}+(?:of[ ]|de[ ])?(?P<month>{_WORD}+)[-/., ]{{0,3}}+
            (?:del?[ ]|['’]|\n(?={_YEAR}\b(?![-/.][0-9])))?
            (?P<last>{_YEAR}|[0-9]{{1,2}}(?![0-9]|[:.,'’][0-9]|[ ]?[ap]m\b
                |{_ORDINAL}[ ,]{{1,3}}{_YEAR}\b|{_MONEY}))
      | [ ]?[年년][ ]?(?P<asian_month>[0-9]{{1,2}})[ ]?[月월][ ]?(?P<asian_day>[0-9]{{1,2}})
    )""",
    re.VERBOSE,
)
_MONTH_BEFORE = re.compile(rf"(?<![^\W\d_])({_WORD})[-/., ]{{0,3}}(?:the )?$")

# Spellings too loose to look for in text, but safe when they are the whole cell.
_CLOCK = r"(?:[t ,]+\d{1,2}[:.h]?\d\d.*)?"
_COMPACT = re.compile(rf"(\d{{8}}|\d{{14}})(?:\.0+)?{_CLOCK}", re.ASCII)
_REIWA = re.compile(r"^(?:令和|r) ?([0-9]{1,2})(?=[年.])")  # Japan's era, which began in 2019
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_ANY_MARKS = re.compile(r"\D*?(\d{1,4})[^\w:]{1,3}(\d{1,2})[^\w:]{1,3}(\d{1,4})(?![\d:]).*", re.ASCII)
_MONTH_DAY_YEAR = re.compile(
    rf"({_WORD})\W{{0,3}}([0-9]{{1,2}}){_ORDINAL}\W{{1,3}}"
    r"(?:[0-9:]{5,8} (?:[a-z+0-9]{1,6} )?)?([0-9]{4}|[0-9]{2})(?![0-9:])"  # a time may precede the year
)


def read_date(cell: str, day_first: bool) -> date | None:
    """The date in one cell. `day_first` settles only what the cell leaves open."""
    readings = _read_cell(cell)
    return readings.choose(day_first) if readings else None


def date_order(cell: str) -> Order | None:
    """What a cell proves about the order of day and month; None when it holds no date."""
    readings = _read_cell(cell)
    return readings.order if readings else None


def find_dates(text: str) -> Iterator[DateInText]:
    """Each full date in lower-case text, in order."""
    position = 0
    while match := _IN_TEXT.search(text, position):
        first, _, second, third, year_after, short_year, month, last, asian_month, asian_day = match.groups()
        start = match.start()
        if second:
            readings = _from_figures(first, second, third)
        elif month:
            year, day = (first, last) if len(first) == 4 else (last, first)
            readings = _from_words(year, month, day)
        elif asian_month:
            readings = _from_figures(first, asian_month, asian_day)
        elif word := _MONTH_BEFORE.search(text, max(0, start - 20), start):
            readings, start = _from_words(year_after or short_year, word[1], first), word.start()
        else:
            readings = None
        if readings:
            yield DateInText(start, match.end(), readings)
        position = match.end() if readings else match.end("first")


def month_number(word: str) -> int | None:
    """The month that a lower-case name or abbreviation stands for."""
    return _months().get(word if word.isascii() else _without_accents(word))


@lru_cache(maxsize=8192)
def _read_cell(cell: str) -> Readings | None:
    cell = " ".join(unicodedata.normalize("NFKC", cell[:_LONGEST_CELL]).lower().split()).strip("'\"=")
    cell = _REIWA.sub(lambda year: str(int(year[1]) + 2018), cell)
    if match := _COMPACT.fullmatch(cell):
        run = match[1]
        return _from_figures(run[:4], run[4:6], run[6:8]) or _from_figures(run[:2], run[2:4], run[4:8])
    if match := _SERIAL.fullmatch(cell):
        serial = int(match[1])
        return _fixed(_SERIAL_ZERO + timedelta(serial)) if serial in _SERIALS else None
    for found in find_dates(cell):
        return found.readings
    if (match := _MONTH_DAY_YEAR.search(cell)) and (readings := _from_words(match[3], match[1], match[2])):
        return readings
    match = _ANY_MARKS.fullmatch(cell)
    return _from_figures(*match.groups()) if match else None


@lru_cache(maxsize=8192)
def _from_figures(first: str, second: str, third: str) -> Readings | None:
    if len(first) == 4:
        return _fixed(_calendar(first, int(second), int(third)))
    if len(first) == 3:
        return None
    day_first = _calendar(third, int(second), int(first))
    month_first = _calendar(third, int(first), int(second))
    return Readings(day_first, month_first) if day_first or month_first else None


@lru_cache(maxsize=8192)
def _from_words(year: str, month: str, day: str) -> Readings | None:
    number = month_number(month)
    return _fixed(_calendar(year, number, int(day))) if number else None


def _fixed(day: date | None) -> Readings | None:
    return Readings(day, day) if day else None


def _calendar(year: str, month: int, day: int) -> date | None:
    number = int(year)
    if number in _BUDDHIST_YEARS:
        number -= 543
    if len(year) == 2:
        number += 2000 if number < 70 else 1900
    try:
        return date(number, month, day) if number in _YEARS else None
    except ValueError:
        return None


@cache
def _months() -> dict[str, int]:
    meanings: dict[str, set[int]] = {}
    whole_names: dict[str, int] = {}
    for names in vocabulary.load("months").values():
        for number, name in enumerate(names.split(), 1):
            whole_names[name] = number
            for length in range(3, min(len(name), 6)):
                meanings.setdefault(name[:length], set()).add(number)
    short = {start: numbers.pop() for start, numbers in meanings.items() if len(numbers) == 1}
    # "mar" also begins the Finnish for November.
    return short | whole_names | {"mar": 3}


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
