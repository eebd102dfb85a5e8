"""Choose the day of purchase, with the order of day and month, the time, and the dates of a hotel stay."""

import datetime
import re
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from auditcore.receipts.dates.labels import meanings, meanings_beside
from auditcore.receipts.dates.spellings import YEAR_FIRST, odd_dates, with_year_first
from auditcore.receipts.dates.witnesses import LEAST, WITNESSES, Candidate
from auditcore.receipts.page import Page, any_of, word_set
from auditcore.receipts.scoring import Scored, Weighed, ranked, shown
from auditcore.text.dates import DateInText, find_dates

LONGEST_STAY = 90  # nights
_MOST_DATES = 100
_PLAIN_LABELS = ({"date"}, {"issue"}, {"issue", "date"}, {"paid"}, {"paid", "date"})
_NEAR = 3  # days

_RANGE = re.compile(r" ?(?:-|to|until|through|bis|au|al|a|t/m|→|~|〜) ?(?:[a-z]{3,9}, )?")
_US_ADDRESS = re.compile(
    rf"[A-Za-z][, ]+(?i:{any_of('dates', 'us_states')})(?<=[A-Z]{{2}}),? {{0,2}}[0-9]{{5}}\b"
    r"|\([0-9]{3}\) ?[0-9]{3}-[0-9]{4}"
)
_MAIL_HEADER = re.compile(
    r"(?:^|\n)[> *]*(?:from|von|de):[^\n]*@[^\n]*\n(?:[> *]*\w+:[^\n]*\n){0,4}?"
    r"[> *]*(?:date|sent|gesendet|datum):"
    r"| [0-9:]{8} [-+][0-9]{4}"
)
# Found from the colon, which is rarer than a digit.
_CLOCK = re.compile(r":(?<=[0-9]:)([0-5][0-9])(?::([0-5][0-9]))?(?![0-9])(?: ?([ap])\.?m\b)?")
_OPENING_HOURS = re.compile(r" ?(?:-|to|bis) ?[0-9]")


class Stay(NamedTuple):
    arrival: DateInText
    departure: DateInText
    day_first: bool
    nights: int


class Dates(NamedTuple):
    date: datetime.date | None = None
    line: int | None = None
    other_dates: tuple[datetime.date, ...] = ()
    is_sure: bool = True
    time: datetime.time | None = None
    stay: Stay | None = None


def read_dates(page: Page, currency: str | None) -> Dates:
    found = _found(page, currency)
    orders = _orders(page, found, currency)
    chosen, stay = _undisputed(page, found, orders)
    if found and not chosen:
        scores, stay = _weigh(page, found, orders)
        chosen = scores[0].candidate.found if scores[0].points >= LEAST else None
    if not chosen:
        return Dates(time=_time(page, 0))
    if len(found) == len(orders) == 1:
        line, time = page.line_at(chosen.start), _time(page, chosen.start)
        return Dates(chosen.readings.choose(orders[0]), line, time=time)
    orders = (stay.day_first, not stay.day_first)[: len(orders)] if stay else orders
    date = chosen.readings.choose(orders[0])
    others = dict.fromkeys([each.readings.choose(order) for each in (chosen, *found) for order in orders])
    del others[date]
    is_sure = len(orders) == 1 or chosen.readings.order != "either"
    return Dates(date, page.line_at(chosen.start), tuple(others), is_sure, _time(page, chosen.start), stay)


def explain_date(page: Page, currency: str | None) -> list[Weighed]:
    """Each day once, with the witnesses of its best candidate."""
    found, weighed = _found(page, currency), dict[datetime.date, Weighed]()
    for score in _weigh(page, found, _orders(page, found, currency))[0]:
        day, line = score.candidate.day, page.line_at(score.candidate.found.start)
        weighed.setdefault(day, shown(score, str(day), line, is_chosen=not weighed and score.points >= LEAST))
    return list(weighed.values())


def _undisputed(
    page: Page, found: list[DateInText], orders: tuple[bool, ...]
) -> tuple[DateInText | None, Stay | None]:
    """Nothing to weigh: the only date is plainly labelled or not at all, or a stay ends on the bill's day."""
    if len(found) == 1:
        opens_line = page.text[found[0].start - 1 : found[0].start] in ("", "\n")
        return found[0] if opens_line or meanings_beside(page, found[0]) in _PLAIN_LABELS else None, None
    if len(found) == 3 and found[0].readings == found[2].readings:
        stay = _stay(page, found, [meanings_beside(page, each) for each in found], orders)
        return stay.departure if stay else None, stay
    return None, None


def _found(page: Page, currency: str | None) -> list[DateInText]:
    found = list(islice(find_dates(page.text), _MOST_DATES)) or odd_dates(page)
    return with_year_first(page, found) if currency in YEAR_FIRST else found


def _weigh(
    page: Page, found: list[DateInText], orders: tuple[bool, ...]
) -> tuple[list[Scored[Candidate]], Stay | None]:
    labels = [meanings(page, each) for each in found]
    stay = _stay(page, found, labels, orders)
    is_mail = "subject" in page.words or "@" in page.text or " +0" in page.text
    headers = {page.line_at(m.end()) for m in _MAIL_HEADER.finditer(page.text, 0, 5000)} if is_mail else ()
    candidates: list[Candidate] = []
    for each, said in zip(found, labels, strict=True):
        if headers and page.line_at(each.start) in headers:
            said = frozenset({"sent"})
        elif stay and each is stay.arrival:
            said |= {"arrival"}
        day = each.readings.choose(stay.day_first if stay else orders[0])
        around = page.before(each.start), page.after(each.end)
        is_check_out = stay is not None and each is stay.departure
        candidates.append(Candidate(page, each, day, said, *around, is_check_out, candidates))
    return ranked(candidates, WITNESSES), stay


def _orders(page: Page, found: list[DateInText], currency: str | None) -> tuple[bool, ...]:
    """Whether the day comes first: one answer where the dates prove it, else both with the likelier first."""
    proved = {each.readings.order for each in found}
    if "either" not in proved or ("day" in proved) != ("month" in proved):
        return ("day" in proved,)
    first = next(each for each in found if each.readings.order == "either")
    day_first = _likely_day_first(page, first, currency)
    if "fixed" in proved:  # the other order may put it beside a date that is written in words
        fixed = [each.readings.choose(True) for each in found if each.readings.order == "fixed"]
        gaps = [
            min(abs((first.readings.choose(o) - day).days) for day in fixed)
            for o in (day_first, not day_first)
        ]
        day_first ^= gaps[1] <= _NEAR < gaps[0]
    return day_first, not day_first


def _likely_day_first(page: Page, first: DateInText, currency: str | None) -> bool:
    """Only the United States and its neighbours put the month first, and mostly with slashes."""
    if currency not in (None, "$", "USD", "CAD", "PHP"):
        return True
    written = page.text[first.start : first.end]
    looks_foreign = "/" not in written and (currency is None or "." in written)
    if looks_foreign or not page.words.isdisjoint(word_set("dates", "day_first")):
        return not _US_ADDRESS.search(page.original)
    return False


def _stay(
    page: Page, found: list[DateInText], labels: list[frozenset[str]], orders: tuple[bool, ...]
) -> Stay | None:
    """Arrival and departure. Of two ways to read them, the shorter stay is the true one."""
    if len(found) < 2 or not page.is_about_lodging():
        return None
    arrivals, departures = (
        [each for each, said in zip(found, labels, strict=True) if end in said]
        for end in ("arrival", "departure")
    )
    ends = [(arrivals[0], departures[0])] if arrivals and departures else []
    ends = ends or [(a, b) for a, b in pairwise(found) if _RANGE.fullmatch(page.text, a.end, b.start)][:1]
    stays = [
        Stay(first, last, order, (last.readings.choose(order) - first.readings.choose(order)).days)
        for first, last in ends
        for order in orders
    ]
    return min((s for s in stays if 0 < s.nights <= LONGEST_STAY), key=lambda s: s.nights, default=None)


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
