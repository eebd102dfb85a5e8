"""When a purchase was made: its date and time, and the dates of a hotel stay."""

import datetime
import re
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from auditcore.receipts.date_labels import label_apart, prepayment_date, purchase_date
from auditcore.receipts.odd_dates import YEAR_FIRST, odd_dates, with_year_first
from auditcore.receipts.page import Page, any_of, word_set
from auditcore.text.dates import DateInText, find_dates

LONGEST_STAY = 90  # nights
_MOST_DATES = 200
_HEADING_DATES = 8

_ARRIVAL = re.compile(rf"\b{any_of('dates', 'arrival')}\b(?: date| on)?[ .:]*(?:[a-z]{{3,9}},? )?$")
_DEPARTURE = re.compile(rf"\b{any_of('dates', 'departure')}\b(?: date| on)?[ .:]*(?:[a-z]{{3,9}},? )?$")
_RANGE = re.compile(r" ?(?:-|to|until|through|bis|au|al|a|t/m|→|~|〜) ?")
_US_ADDRESS = re.compile(r"[A-Za-z],? [A-Z]{2},? {1,2}[0-9]{5}\b|\([0-9]{3}\) ?[0-9]{3}-[0-9]{4}")
# Found from the colon, which is rarer than a digit.
_CLOCK = re.compile(r":(?<=[0-9]:)([0-5][0-9])(?::([0-5][0-9]))?(?![0-9])(?: ?([ap])\.?m\b)?")
_TIME_ZONE = re.compile(r" [0-9:]{8} [-+][0-9]{4}")
_OPENING_HOURS = re.compile(r" ?(?:-|to|bis) ?[0-9]")


class Stay(NamedTuple):
    arrival: DateInText
    departure: DateInText
    day_first: bool
    nights: int


class When(NamedTuple):
    date: datetime.date | None = None
    line: int | None = None
    other_dates: tuple[datetime.date, ...] = ()
    is_sure: bool = True
    time: datetime.time | None = None
    stay: Stay | None = None


def read_when(page: Page, currency: str | None) -> When:
    found = list(islice(find_dates(page.text), _MOST_DATES)) or odd_dates(page)
    if not found:
        return When(time=_time(page, 0))
    if currency in YEAR_FIRST:
        found = with_year_first(page, found)
    shown = {each.readings.order for each in found}
    is_open = "either" in shown and ("day" in shown) == ("month" in shown)
    day_first = _likely_day_first(page, found[0], currency) if is_open else "day" in shown
    if len(found) == 1:
        date, start = found[0].readings.choose(day_first), found[0].start
        swapped = (found[0].readings.choose(not day_first),) if is_open else ()
        return When(date, page.line_at(start), swapped, not is_open, _time(page, start))
    stay = _stay(page, found, (day_first, not day_first) if is_open else (day_first,))
    day_first = stay.day_first if stay else day_first
    if stay:
        chosen = prepayment_date(page, found, stay.arrival, day_first) or stay.departure
    else:
        chosen = purchase_date(page, found, day_first)
    chosen = _local_day(page, chosen, found, day_first)
    date = chosen.readings.choose(day_first)
    orders = (day_first, not day_first) if is_open else (day_first,)
    others = dict.fromkeys(each.readings.choose(order) for each in (chosen, *found) for order in orders)
    del others[date]
    is_sure = not is_open or chosen.readings.order != "either"
    return When(date, page.line_at(chosen.start), tuple(others), is_sure, _time(page, chosen.start), stay)


def _local_day(page: Page, chosen: DateInText, found: list[DateInText], day_first: bool) -> DateInText:
    """An e-mail's header is in another time zone, and may be a day after the purchase in its body."""
    if not _TIME_ZONE.match(page.text, chosen.end):
        return chosen
    eve = chosen.readings.choose(day_first) - datetime.timedelta(days=1)
    return next((each for each in found if each.readings.choose(day_first) == eve), chosen)


def _likely_day_first(page: Page, first: DateInText, currency: str | None) -> bool:
    """Only the United States and its neighbours put the month first, and mostly with slashes."""
    if currency not in (None, "$", "USD", "CAD", "PHP"):
        return True
    if not page.words.isdisjoint(word_set("dates", "day_first")):
        return not _US_ADDRESS.search(page.original)
    written = page.text[first.start : first.end]
    return (
        "/" not in written and (currency is None or "." in written) and not _US_ADDRESS.search(page.original)
    )


def _stay(page: Page, found: list[DateInText], orders: tuple[bool, ...]) -> Stay | None:
    """Arrival and departure. Of two ways to read them, the shorter stay is the true one."""
    if not page.is_about_lodging():
        return None
    arrival, departure = _ends_of_stay([(page.before(each.start)[-40:], each) for each in found])
    for below in (False, True):
        if not (arrival and departure):
            labels = [(label_apart(page, each, below=below), each) for each in found[:_HEADING_DATES]]
            arrival, departure = _ends_of_stay(labels)
    if not (arrival and departure):
        pairs = pairwise(found)
        ranges = ((a, b) for a, b in pairs if _RANGE.fullmatch(page.text, a.end, b.start))
        arrival, departure = next(ranges, (None, None))
    if not (arrival and departure):
        return None
    stays = [
        Stay(
            arrival,
            departure,
            order,
            (departure.readings.choose(order) - arrival.readings.choose(order)).days,
        )
        for order in orders
    ]
    return min((s for s in stays if 0 < s.nights <= LONGEST_STAY), key=lambda s: s.nights, default=None)


def _ends_of_stay(labelled: list[tuple[str, DateInText]]) -> tuple[DateInText | None, DateInText | None]:
    arrival = departure = None
    for label, date in labelled:
        arrives, departs = _names_end_of_stay(label)
        arrival = arrival or (date if arrives else None)
        departure = departure or (date if departs else None)
    return arrival, departure


@lru_cache(maxsize=1024)
def _names_end_of_stay(label: str) -> tuple[bool, bool]:
    return bool(_ARRIVAL.search(label)), bool(_DEPARTURE.search(label))


def _time(page: Page, date_start: int) -> datetime.time | None:
    """The first time of day from the date's line on, else the first of all."""
    text = page.text
    for start in (text.rfind("\n", 0, date_start) + 1, 0):
        match = _CLOCK.search(text, start)
        if match and not _OPENING_HOURS.match(text, match.end()):
            hour = text[max(0, match.start() - 2) : match.start()]
            return _clock(hour, *match.groups())
    return None


@lru_cache(maxsize=4096)
def _clock(hour: str, minute: str, second: str | None, half: str | None) -> datetime.time | None:
    hours = int(hour if hour[0] in "0123456789" else hour[1:])
    if half and hours <= 12:
        hours = hours % 12 + (12 if half == "p" else 0)
    return datetime.time(hours, int(minute), int(second or 0)) if hours < 24 else None
