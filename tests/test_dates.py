from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcore.text.dates import date_order, find_dates, read_date

DAYS = st.dates(date(1971, 1, 1), date(2068, 12, 31))


@pytest.mark.parametrize("day_first", [True, False])
@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-04", "2026/3/4", "2026.03.04", "2026. 03. 04.", "2026 03 04", "2026-03-04T23:10:00-08:00",
        "2026-03-04 00:00:00", "20260304", "20260304T101500Z", "46085", "46085.75", "4 March 2026",
        "04MAR2026", "March 4th, 2026", "Mar. 4, 26", "Mar-04-2026", "Wed, 4 Mar 2026 10:15:00 +0100",
        "Wednesday the 4th of March, 2026", "Wed Mar 04 10:15:00 UTC 2026", "4. März 2026", "4 Mrz 26",
        "4 mars 2026", "4 de marzo de 2026", "4 de março de 2026", "4 mrt. 2026", "2026-Mar-04",
        " '2026-03-04 ", "4 Mar '26", "mar. 4 mars 2026", "04-Mar-26", "2026年3月4日",
    ],
)  # fmt: skip
def test_spellings_that_leave_no_doubt(cell, day_first):
    assert read_date(cell, day_first) == date(2026, 3, 4)
    assert date_order(cell) == "fixed"


@pytest.mark.parametrize(
    "cell",
    ["03/04/2026", "3.4.26", "03-04-26 14:05", "3 4 2026", "Fri 3/4/2026 2:05 PM", "03042026", "3\\4\\26"],
)
def test_the_order_settles_an_ambiguous_cell(cell):
    assert date_order(cell) == "either"
    assert (read_date(cell, True), read_date(cell, False)) == (date(2026, 4, 3), date(2026, 3, 4))


def test_what_a_cell_proves():
    assert [date_order(c) for c in ("13/04/2026", "04/13/2026", "04/04/2026")] == ["day", "month", "fixed"]
    assert read_date("13/04/2026", day_first=False) == date(2026, 4, 13)


@pytest.mark.parametrize(
    "cell",
    ["", "n/a", "31/02/2026", "2026-13-04", "March 2026", "4 March", "48.50", "1234", "10:15:30", "R001"],
)
def test_no_date(cell):
    assert read_date(cell, True) is None
    assert date_order(cell) is None


@given(DAYS, st.sampled_from("/.- "), st.sampled_from(["%Y", "%y"]), st.booleans())
def test_figures_read_back(day, mark, year, day_first):
    parts = ["%d", "%m", year] if day_first else ["%m", "%d", year]
    assert read_date(day.strftime(mark.join(parts)), day_first) == day


@given(DAYS, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %B %d %Y"]))
def test_dates_are_found_in_text(day, spelling):
    text = f"table 12  {day.strftime(spelling)} 19:45\ntotal 12.50".lower()
    assert [found.readings.choose(True) for found in find_dates(text)] == [day]


@given(st.text("0123456789/-.: ,marchTé年٣"), st.booleans())
def test_any_cell_is_a_date_to_both_functions_or_to_neither(cell, day_first):
    assert (read_date(cell, day_first) is None) == (date_order(cell) is None)
