import pytest

from tests.packets import claim
from tests.rules.cases import after, allowed, asked, cap, issue, outcomes, rule

DAILY = cap(80, "per diem", "day"), rule("no_receipt", None, "per diem")
TRAVEL_DAY, NO_MEAL = rule("travel_day", 75, "per diem"), rule("meal_on_per_diem")


def per_diem(amount, description="", day=10, **cells):
    date = f"2026-03-{day:02}"
    return claim(f"P{day}", amount, None, category="Per diem", description=description, date=date, **cells)


def meal(day, **cells):
    return claim(f"M{day}", "30.00", category="dinner", date=f"2026-03-{day:02}", **cells)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("4 days", "280.00"), ("10-13 March", "280.00"), ("Four-day trip", "280.00"), ("2 days", "120.00"),
        ("3 full days", "240.00"),
    ],
)  # fmt: skip
def test_the_first_and_last_day_are_paid_in_part(audit, description, expected):
    assert allowed(audit([per_diem("320.00", description)], *DAILY, TRAVEL_DAY)) == [expected]


def test_the_finding_says_how_the_days_were_counted(audit):
    (verdict,) = audit([per_diem("320.00", "4 days")], *DAILY, TRAVEL_DAY)
    assert "80.00 a day, so 280.00 for 4 days (from the description) with 2 travel days at 75%" in issue(
        verdict
    )
    assert verdict.findings[-1].arithmetic == "4 × 80.00 − 40.00 = 280.00"


@pytest.mark.parametrize("description", ["", "Oslo 10-12 March"])
def test_a_line_for_each_day(audited, description):
    audit = audited([per_diem("80.00", description, day) for day in (10, 11, 12)], *DAILY, TRAVEL_DAY)
    assert (allowed(audit.verdicts), audit.questions) == (["60.00", "80.00", "60.00"], [])


def test_a_lone_day_is_asked_about(audited):
    assert asked(audited([per_diem("80.00")], *DAILY, TRAVEL_DAY)) == [{"yes": "60.00", "no": "80.00"}]
    assert asked(audited([per_diem("60.00")], *DAILY, TRAVEL_DAY)) == []


def test_a_sum_for_days_that_are_not_given_is_asked_about(audited):
    audit = audited([per_diem("240.00", "Oslo")], *DAILY)
    assert (allowed(audit.verdicts), after(audit, "2")) == (["240.00"], "160.00")


@pytest.mark.parametrize(
    ("description", "cells", "expected"),
    [
        ("3 days, 2 lunches provided", {}, "210.00"),
        ("3 days; lunch provided on 2 days", {}, "210.00"),
        ("3 days (lunch included every day)", {}, "195.00"),
        ("3 days, lunch provided on day 2", {}, "225.00"),
        ("3 days, 2 lunches and 1 dinner provided", {}, "178.00"),
        ("3 days, no meals provided", {}, "240.00"),
        ("3 days, lunch not provided", {}, "240.00"),
        ("3 days", {"Lunches provided": "2"}, "210.00"),
    ],
)
def test_provided_meals_come_off(audited, description, cells, expected):
    meals = rule("provided_meal", 15, "lunch"), rule("provided_meal", 40, "dinner", field="percent")
    audit = audited([per_diem("240.00", description, **cells)], *DAILY, *meals)
    assert (allowed(audit.verdicts), audit.questions) == ([expected], [])


def test_how_often_a_meal_was_provided_is_asked(audited):
    audit = audited([per_diem("160.00", "2 days, breakfast included")], *DAILY, rule("provided_meal", 10))
    assert asked(audit) == [{"1": "150.00", "2": "140.00"}]


def test_a_meal_on_a_per_diem_day_is_not_paid(audit):
    rows = [per_diem("240.00", "9-11 March", day=11), meal(9), meal(12), meal(10, employee="Bo Reyes")]
    assert outcomes(audit(rows, *DAILY, NO_MEAL))[1:] == ["reject 0.00 prohibited", *["approve 30.00"] * 2]
    assert allowed(audit(rows, *DAILY))[1] == "30.00"


def test_a_meal_in_the_town_of_a_per_diem_is_on_its_trip(audit):
    rows = [per_diem("240.00", "Lyon, 3 days"), meal(11, description="Dinner in Lyon")]
    assert allowed(audit(rows, *DAILY, NO_MEAL)) == ["240.00", "0.00"]


def test_a_meal_near_a_per_diem_without_dates_is_asked_about(audited):
    audit = audited([per_diem("240.00", "3 days"), meal(10), meal(11), meal(13)], *DAILY, NO_MEAL)
    assert allowed(audit.verdicts)[1:] == ["0.00", "30.00", "30.00"]
    assert [asked(audit, at) for at in (2, 3)] == [[{"yes": "0.00", "no": "30.00"}], []]
