"""Numbers and the words around them, joined into sums, percentages, lengths of time, periods and dates."""

import datetime
from collections.abc import Callable
from decimal import Decimal

from auditcore.text.dates import month_number, read_date
from auditcore.wording.spans import Span, Spans, joined, merged

FIGURE = "MONEY PERCENT DAYS"
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_ONE_DAY = datetime.timedelta(days=1)
_BEFORE_SUM = "UP_TO LIMIT OVER UNDER AT_LEAST THRESHOLD COLON DASH OPEN TOPIC AUX at of to from between"
_AFTER_SUM = """MARK PREP PERIOD PER_PERSON AND IF UNLESS AUX MUST LIMIT OR_MORE OR_LESS OTHERWISE WITH_EXTRA
    WITHOUT_EXTRA UP_TO each"""
_SHARES = {"tenth": 10, "fifth": 20, "quarter": 25}
_YEARS = range(1990, 2100)


def _number(figures: str) -> Decimal:
    """The last mark is the decimal one, unless three digits follow it as they do in a group."""
    last = max(figures.rfind("."), figures.rfind(","))
    digits = "".join(filter(str.isdigit, figures))
    decimals = len(figures) - last - 1
    is_whole = last < 0 or (decimals == 3 and figures[0] not in "0.")
    return Decimal(digits) if is_whole else Decimal(digits).scaleb(-decimals)


def _value(run: Spans) -> Decimal:
    number, multiple = run.tagged("NUMBER")[0], run.first("MULTIPLE")
    return _number(number.value) * (int(multiple.value) if multiple else 1)


def _spelled(run: Spans) -> Span | None:
    if run.has("NUMBER"):  # "thirty (30)"
        return merged(run, "NUMBER", run.tagged("NUMBER")[0].value)
    total = group = 0
    for part in (int(span.value) for span in run.tagged("SPELLED")):
        if part == 1000:
            total, group = total + (group or 1) * 1000, 0
        else:
            group = (group or 1) * 100 if part == 100 else group + part
    return merged(run, "NUMBER" if total + group > 1 else "NUMBER DET PLAIN", str(total + group))


def _date(run: Spans) -> Span | None:
    if written := run.first("DAY"):
        either = {read_date(written.text, day_first) for day_first in (True, False)} - {None}
        return merged(run, "DATE", (*either, *either)) if len(either) == 1 else merged(run, "WORD")
    month = next(filter(None, (month_number(span.text.lower()) for span in run.tagged("CAPITAL"))), None)
    numbers = [int(_number(span.value)) for span in run.tagged("NUMBER")]
    # "KES 2,000" is no June, though a Finn would shorten the month so.
    if not month or numbers[-1] not in _YEARS or run.has("CURRENCY") or not run[-1].text.isdecimal():
        return None
    try:
        first = datetime.date(numbers[-1], month, numbers[0] if len(numbers) > 1 else 1)
    except ValueError:
        return None
    last = first if len(numbers) > 1 else (first + 31 * _ONE_DAY).replace(day=1) - _ONE_DAY
    return merged(run, "DATE", (first, last))


def _dated(run: Spans) -> Span | None:
    """The first and last day that a rule holds; None for an open end."""
    dates = run.tagged("DATE")
    first, last = dates[0].value[0], dates[-1].value[1]
    if len(dates) > 1:
        return merged(run, "DATED", (first, last))
    if run[0].has("SINCE after"):
        return merged(run, "DATED", (last + _ONE_DAY if run[0].has("after") else first, None))
    return merged(run, "DATED", (None, first - _ONE_DAY if run[0].has("BEFORE") else last))


def _whole_year(run: Spans) -> Span:
    return merged(run, "DATED", (datetime.date(run[1].value, 1, 1), datetime.date(run[1].value, 12, 31)))


def _sum(run: Spans) -> Span | None:
    if run.has("LARGE"):  # a company's figures, never a claim's
        return merged(run, "STORY")
    named = [span.value for span in run.tagged("CURRENCY") if span.value]
    currency = next((code for code in named if code != "$"), named[0] if named else None)
    if run.has("MINOR"):
        return merged(run, "MONEY", _value(run) / 100, "GBP" if run.has("p pence") else currency)
    return merged(run, "MONEY", _value(run), currency)


def _top_percent(run: Spans) -> Span | None:
    return None if run.has("and") != run.has("between") else merged(run, "PERCENT", _value(run.cut(-2)))


def _length(run: Spans) -> Span | None:
    unit = "day" if run.has("fortnight") else run[-1].value
    if unit in ("mile", "km"):
        return merged(run, "DISTANCE", _value(run), unit)
    if unit not in _DAYS:
        return merged(run, "COUNT", _value(run))
    days = (
        (_value(run) if run.has("NUMBER") else Decimal(1)) * _DAYS[unit] * (14 if run.has("fortnight") else 1)
    )
    return merged(run, "DAYS WORKING" if run.has("WORKING") else "DAYS", days, unit)


def _within_one(run: Spans) -> Span | None:
    length = _length(run.cut(1)) if run[-1].value in _DAYS or run.has("fortnight") else None
    return merged(run, "DAYS WITHIN", length.value, length.unit) if length else None


def _period(run: Spans) -> Span | None:
    last = run[-1]
    if last.has("UNIT"):
        is_loose = last.value == "trip" and not run.has("per / each")  # "on a trip" says when
        return None if is_loose else merged(run, "PERIOD", last.value)
    if last.has("PERSON STAFF"):
        is_loose = not run.has("per / each") and not last.has("head person")
        return None if is_loose else merged(run, "PER_PERSON" if last.has("PERSON") else "PLAIN")
    if not run[0].has("per / each") or (run[0].has("/") and last.has("CAPITAL") and last.gap):
        return None
    return _once(run) if run[0].has("per /") or last.has("way") else None


def _once(run: Spans) -> Span:
    span = merged(run, "ODD" if run.has("ODD_PERIOD") else "PERIOD", "claim")
    span.topic = run[-1].topic  # "$50 per meal" may be all that names the subject
    return span


def _band(run: Spans) -> Span | None:
    low, high = run.tagged("MONEY NUMBER")
    value = low.value if low.has("MONEY") else _number(low.value)
    if (run.has("and") and not run.has("between")) or value >= high.value:
        return None
    band = merged(run, "MONEY BAND", value, low.unit or high.unit)
    band.inner = Spans([high])
    return band


_Join = Callable[[Spans], Span | None]
_NUMBERS: tuple[tuple[str, _Join], ...] = (
    ("in|for one CALENDAR? UNIT", lambda run: merged(run, "PERIOD", run[-1].value)),
    ("one item|purchase|expense|claim|transaction", lambda run: merged(run, "COST EVERY")),
    ("three quarters", lambda run: merged(run, "PERCENT", Decimal(75))),
    ("SPELLED+ OPEN NUMBER CLOSE", _spelled),
    ("NUMBER OPEN SPELLED+ CLOSE", _spelled),
    ("SPELLED+ and SPELLED+", lambda run: _spelled(run) if run.has("hundred thousand") else None),
    ("SPELLED+", _spelled),
    ("DAY", _date),
    ("NUMBER / NUMBER", lambda run: None if run[1].gap else merged(run, "COUNT")),
    ("NUMBER st|nd|rd|th? of? CAPITAL COMMA? NUMBER", _date),
    ("CAPITAL NUMBER st|nd|rd|th? COMMA? NUMBER", _date),
    ("CAPITAL NUMBER", _date),
    ("SINCE|between? DATE UNTIL|DASH|and DATE", _dated),
    ("SINCE|UNTIL|BEFORE|after DATE", _dated),
    (
        "SCHEME NUMBER|CODE|a|b|c|d|e|i|ii|iii|iv",
        lambda run: None if run[1].text == "a" else merged(run, "CODED"),
    ),
    ("NUMBERED COLON? NUMBER|CODE", lambda run: merged(run, "PLAIN")),
    ("between? NUMBER PERCENT_SIGN? and|DASH|to NUMBER PERCENT_SIGN", _top_percent),
    ("NUMBER PERCENT_SIGN", lambda run: merged(run, "PERCENT", _value(run))),
    ("CURRENCY? NUMBER MINOR", _sum),
    ("CURRENCY CURRENCY? NUMBER MULTIPLE|LARGE? CURRENCY?", _sum),
    ("NUMBER MULTIPLE|LARGE? CURRENCY", _sum),
    ("NUMBER PLUS|OR_MORE? PEOPLE", lambda run: merged(run, "HEADS", _value(run))),
    ("NUMBER DASH|to NUMBER CALENDAR? UNIT|COUNTED", lambda run: merged(run, "COUNT")),
    ("NUMBER st|nd|rd|th|PLUS|OR_MORE? CALENDAR? UNIT|COUNTED|fortnight", _length),
    ("within a CALENDAR? UNIT|fortnight", _within_one),
    ("a UNIT ago|old", lambda run: _length(run.cut(0, 2))),
    (
        "MONEY|PERCENT|DAYS OPEN MONEY|PERCENT|DAYS CLOSE",
        lambda run: run[0] if run[0].value == run[2].value else None,
    ),
)
_PERIODS: tuple[tuple[str, _Join], ...] = (
    ("for|in|over|during|to PER|the|any|one CALENDAR? UNIT", _period),
    ("on any given|single|one day", lambda run: merged(run, "PERIOD", "day")),
    (
        "every|per DAYS",
        lambda run: merged(run, "PERIOD", "year") if run[1].value == 360 else None,
    ),  # 12 months
    ("PER CALENDAR? UNIT|PERSON|STAFF|ONCE|ODD_PERIOD", _period),
    ("PER_PERSON and UNIT", lambda run: merged(run, "PER_PERSON PERIOD", run[-1].value)),
    (
        "by UNIT|PERSON",
        lambda run: merged(run, "PERIOD", run[1].value) if run[1].value else merged(run, "PER_PERSON"),
    ),
    ("once|twice PERIOD", lambda run: merged(run, "ODD")),  # how often, and not for how long
    ("YOU and GRADE", lambda run: merged(run, "YOU")),  # "staff and volunteers" are everyone
    ("GRADE and YOU", lambda run: merged(run, "YOU")),
    ("by a fifth|quarter|tenth", lambda run: merged(run, "PERCENT", Decimal(_SHARES[run[-1].text.lower()]))),
    ("and|or up", lambda run: merged(run, "OR_MORE")),
)
# "€90 the night": each with how many of its last spans name the period.
_PERIODS_AFTER_A_SUM = (("MONEY the night|day", 2), ("MONEY PER_PERSON? for the trip", 3))
# "On 1 July the limit rises from $35 to $40"
_CHANGES: tuple[tuple[str, _Join], ...] = (
    ("on DATE", lambda run: merged(run, "DATED", (run[1].value[0], None))),
    ("RAISED|changes from", lambda run: merged(run, "AUX FORMERLY")),
    ("RAISED|changes to", lambda run: merged(run, "AUX")),
)
_BANDS: tuple[tuple[str, _Join], ...] = (
    ("between|from? MONEY|NUMBER DASH|to|and|through|up_to MONEY", _band),
)


# A lone year says when a rate was set; two say when each holds.
_YEARS_APART: tuple[tuple[str, _Join], ...] = (("for|in YEAR", _whole_year),)


def with_figures(spans: Spans) -> Spans:
    spans = _joined(spans, _NUMBERS) if spans.has("NUMBER SPELLED DAY SCHEME within ago old") else spans
    if spans.has("RAISED changes goes_up_to") and spans.has("DATE DATED"):
        spans = _joined(spans, _CHANGES)
    spans = _joined(spans, _PERIODS)
    if spans.has("NUMBER"):
        spans = Spans(_as_sum(spans, at) if span.has("NUMBER") else span for at, span in enumerate(spans))
    for start, end in reversed(list(spans.runs("MONEY a|an ONCE !TOPIC|WORD|TAIL?"))):  # "$30 a ride"
        if end - start == 4 or end == len(spans):
            spans = Spans((*spans[: start + 1], _once(spans.cut(start + 1, start + 3)), *spans[start + 3 :]))
    for pattern, length in _PERIODS_AFTER_A_SUM:
        for _, end in reversed(list(spans.runs(pattern))):
            period = merged(spans.cut(end - length, end), "PERIOD", spans[end - 1].value)
            spans = joined(spans[: end - length], [period], spans[end:])
    bands = () if spans.find("FORMERLY MONEY to") else _BANDS
    return _joined(spans, bands + _YEARS_APART * (len(spans.tagged("YEAR")) > 1))


def _joined(spans: Spans, joins: tuple[tuple[str, _Join], ...]) -> Spans:
    for pattern, join in joins:
        for start, end in reversed(list(spans.runs(pattern))):
            if whole := join(spans.cut(start, end)):
                spans = Spans((*spans[:start], whole, *spans[end:]))
    return spans


def _as_sum(spans: Spans, at: int) -> Span:
    """A number with no currency is money only where the words around it leave nothing else."""
    span = spans[at]
    value = _number(span.value)
    is_bounded = spans.at(at - 1, "UP_TO LIMIT OVER UNDER")
    if (
        len(span.text) == 4
        and value in _YEARS
        and not is_bounded
        and len(spans) > 1
        and not spans.at(at + 1, "PERIOD")
    ):
        return merged(spans.cut(at, at + 1), "YEAR PLAIN", int(value))
    opens = not at or spans.at(at - 1, _BEFORE_SUM) or value.as_tuple().exponent == -2
    closes = at + 1 == len(spans) or spans.at(at + 1, _AFTER_SUM)
    if spans.at(at - 1, "TOPIC") and spans.at(at + 1, "PREP AUX"):  # "see Travel 101 for more"
        closes = False
    is_sum = (opens and closes) or spans.at(at + 1, "PERIOD PER_PERSON")
    return (
        merged(spans.cut(at, at + 1), "MONEY BARE", value)
        if is_sum and span.text[0] in ".0123456789"
        else span
    )
