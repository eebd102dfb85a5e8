from dataclasses import replace

import pytest

from auditcore.model.rules import Condition
from tests.packets import claim, slip
from tests.rules.cases import allowed, cap, hints, issue, outcome, outcomes, rule

HOTEL = cap(200, "hotel", "night")


@pytest.mark.parametrize(
    ("amount", "expected"), [("200.00", "approve 200.00"), ("200.01", "reduce 200.00 over_cap")]
)
def test_an_amount_equal_to_the_cap_passes(audit, amount, expected):
    assert outcomes(audit([claim("R1", amount, category="Lodging")], HOTEL)) == [expected]


@pytest.mark.parametrize(
    ("category", "description", "capped"),
    [
        ("dinner", "", True),
        ("meal", "team dinner", True),
        ("", "Dinner in Leeds", True),
        ("other", "Dinner in Leeds", True),
        ("travel", "Dinner in Leeds", True),
        ("taxi", "to client dinner", False),
        ("transport", "Taxi to client dinner", False),
        ("lunch", "instead of dinner", False),
        ("meal", "lunch", False),
        ("meal", "", False),
    ],
)
def test_only_a_general_category_is_refined(audit, category, description, capped):
    (verdict,) = audit([claim("R1", "70.00", category=category, description=description)], cap(50, "dinner"))
    assert verdict.allowed == (50 if capped else 70)
    assert issue(verdict).startswith("dinner cap exceeded") == capped


@pytest.mark.parametrize(
    ("description", "nights"),
    [
        ("", 1), ("2 nights", 2), ("Two nights in Oslo", 2), ("3-night stay", 3), ("2nts", 2),
        ("nights: 3", 3),
        ("Room 12, 1 night", 1), ("28 Feb to 2 Mar", 2), ("30-31 February", 1),
        ("Stay 2026-03-02 to 2026-03-05", 3),
        ("Hotel 2-4 March", 2), ("Mar 2-5", 3), ("2 nights at $300 per night", 2), ("$250 night rate", 1),
        ("3 days, 2 nights", 2), ("Hotel x2 nights", 2), ("overnight", 1),
    ],
)  # fmt: skip
def test_nights_in_a_description(audit, description, nights):
    (verdict,) = audit([claim("R1", "900.00", category="hotel", description=description)], HOTEL)
    assert verdict.allowed == 200 * nights


def test_nights_come_from_the_column_then_the_description_then_the_attachment(audit):
    def stay(id, **cells):
        folio = slip("900.00", "Check-in 2026-03-02", "Check-out 2026-03-06", shop=f"Shop {id}")
        return claim(id, "900.00", folio, category="hotel", **cells)

    verdicts = audit(
        [stay("R1", nights="2", description="3 nights"), stay("R2", description="3 nights"), stay("R3")],
        HOTEL,
    )
    assert allowed(verdicts) == ["400.00", "600.00", "800.00"]
    for verdict, source in zip(verdicts, ["column", "description", "attachment"], strict=True):
        assert source in issue(verdict)


def test_a_nightly_cap_is_measured_on_the_room_and_its_taxes(audit):
    def stay(id, room, total):
        lines = f"Room charge {room}", "Occupancy tax 20.00", "Parking 35.00"
        return claim(id, total, slip(total, *lines, shop=f"Shop {id}"), category="hotel")

    verdicts = audit([stay("R1", "180.00", "235.00"), stay("R2", "210.00", "265.00")], HOTEL)
    assert outcomes(verdicts) == ["approve 235.00", "reduce 235.00 over_cap"]


@pytest.mark.parametrize(("lodging", "expected"), [(False, "59.00"), (True, "74.00")])
def test_a_meal_per_diem_caps_a_bare_per_diem_unless_there_is_another_kind(audit, lodging, expected):
    rules = [cap(59, "meal", "day", clause="The meal per diem is $59.")]
    rules += [cap(150, "lodging", "night", clause="The lodging per diem is $150.")] * lodging
    assert str(audit([claim("R1", "74.00", category="Per diem")], *rules)[0].allowed) == expected


def test_a_hotels_service_charge_counts_towards_the_nightly_cap(audit):
    folio = slip("214.00", "Room charge 180.00", "Service charge 14.00", "Occupancy tax 20.00")
    assert outcomes(audit([claim("R1", "214.00", folio, category="hotel")], HOTEL)) == [
        "reduce 200.00 over_cap"
    ]


@pytest.mark.parametrize(
    ("description", "people"),
    [
        ("Dinner", 1), ("Dinner for 4", 4), ("Dinner for four", 4), ("3 people", 3), ("5 attendees", 5),
        ("party of 6", 6), ("4 pax", 4), ("Dinner with 2 clients", 3), ("me + 2", 3), ("team of 5", 5),
        ("Dinner for 2 days", 1), ("Dinner for 3 March", 1), ("Dinner for Q4 planning", 1),
        ("attendees: 4", 4),
        ("Dinner with 2 clients and 1 colleague", 4), ("Dinner with clients (4 people)", 4),
        ("Dinner with 3 people including me", 3), ("Dinner for 2026 kickoff", 1),
    ],
)  # fmt: skip
def test_people_in_a_description(audit, description, people):
    row = claim("R1", "900.00", category="dinner", description=description)
    assert audit([row], cap(50, "dinner", per_person=True))[0].allowed == 50 * people


def test_every_cap_that_applies_must_hold(audit):
    claims = [claim("R1", "40.00", category="lunch"), claim("R2", "70.00", category="dinner")]
    verdicts = audit(claims, cap(25, "lunch"), cap(60, "dinner"), cap(80, "meal", "day"))
    assert allowed(verdicts) == ["25.00", "55.00"]


@pytest.mark.parametrize(
    ("per", "dates", "expected"),
    [
        ("day", ["2026-03-02", "2026-03-02", "2026-03-03"], ["60.00", "40.00", "60.00"]),
        ("week", ["2026-03-08", "2026-03-02", "2026-03-09"], ["40.00", "60.00", "60.00"]),
        ("week", ["2025-12-31", "2026-01-02", "2026-01-04"], ["60.00", "40.00", "0.00"]),
        ("month", ["2026-03-31", "2026-04-01", "2026-03-01"], ["40.00", "60.00", "60.00"]),
        ("quarter", ["2026-01-05", "2026-03-31", "2026-04-01"], ["60.00", "40.00", "60.00"]),
        ("year", ["2025-12-31", "2026-01-01", "2026-12-31"], ["60.00", "60.00", "40.00"]),
        ("day", ["", "", "2026-03-03"], ["60.00", "60.00", "60.00"]),
    ],
)
def test_period_caps_add_up_in_date_then_file_order(audit, per, dates, expected):
    claims = [claim(f"R{n}", "60.00", category="meals", date=date) for n, date in enumerate(dates)]
    assert allowed(audit(claims, cap(100, "meal", per))) == expected


def test_a_period_cap_counts_only_what_one_employee_is_allowed(audit):
    claims = [
        claim("R1", "60.00", category="meals"),
        claim("R2", "60.00", category="meals", merchant="Shop R1"),
        claim("R3", "30.00", None, category="meals"),
        claim("R4", "90.00", category="meals", employee="Bo Reyes"),
        claim("R5", "40.00", category="meals"),
        claim("R6", "5.00", category="meals", employee="ADA  LIND"),
    ]
    assert outcomes(audit(claims, cap(100, "meal", "day"))) == [
        "approve 60.00",
        "reject 0.00 duplicate",
        "hold 0.00 missing_attachment",
        "approve 90.00",
        "approve 40.00",
        "reject 0.00 over_cap",
    ]


def test_a_trip_cap_needs_a_trip_column(audit):
    trips = [claim(f"R{n}", "60.00", trip=trip) for n, trip in enumerate(["Oslo", "Rome", "Oslo"])]
    assert allowed(audit(trips, cap(100, per="trip"))) == ["60.00", "60.00", "40.00"]
    no_trips = [claim("R1", "60.00"), claim("R2", "60.00")]
    assert allowed(audit(no_trips, cap(100, per="trip"))) == ["60.00", "60.00"]


@pytest.mark.parametrize(
    ("leaves_out", "expected"),
    [({}, "50.00"), ({"before_tip": True}, "60.00"), ({"before_tip": True, "before_tax": True}, "66.00")],
)
def test_a_cap_covers_tax_and_tip_unless_it_says_otherwise(audit, leaves_out, expected):
    bill = slip("76.00", "Subtotal 60.00", "Tax 6.00", "Tip 10.00", shop="Shop R1")
    assert allowed(
        audit([claim("R1", "76.00", bill, category="dinner")], cap(50, "dinner", **leaves_out))
    ) == [expected]


@pytest.mark.parametrize(
    ("approval", "expected"),
    [
        ("J. Ito", "approve 300.00"),
        ("", "reduce 200.00 over_cap"),
        ("pending", "reduce 200.00 over_cap"),
        ("denied", "hold 0.00 over_cap approval_missing"),
    ],
)
def test_approval_may_lift_a_cap(audit, approval, expected):
    row = claim("R1", "300.00", category="hotel", approval=approval)
    assert outcomes(audit([row], cap(200, "hotel", "night", lifted_by_approval=True))) == [expected]


def test_approval_lifts_no_other_cap(audit):
    row = claim("R1", "300.00", category="hotel", approval="J. Ito")
    assert allowed(audit([row], HOTEL, rule("approval", 250))) == ["200.00"]


LONDON = cap(300, "hotel", "night", condition=Condition("in London", "place", ("London",)))
ELSEWHERE = cap(200, "hotel", "night", condition=Condition("elsewhere", "place", otherwise=True))


@pytest.mark.parametrize("general", [ELSEWHERE, HOTEL])
@pytest.mark.parametrize(
    ("amount", "cells", "expected", "hinted"),
    [
        ("350.00", {"city": "London"}, "reduce 300.00 over_cap", False),
        ("250.00", {"city": "London"}, "approve 250.00", False),
        ("250.00", {"description": "Stay in London"}, "approve 250.00", False),
        ("250.00", {"city": "Leeds"}, "reduce 200.00 over_cap", False),
        ("250.00", {}, "approve 250.00", True),
        ("350.00", {}, "reduce 300.00 over_cap", True),
        ("150.00", {}, "approve 150.00", False),
    ],
)
def test_caps_by_place(audit, general, amount, cells, expected, hinted):
    (verdict,) = audit([claim("R1", amount, category="hotel", **cells)], LONDON, general)
    assert (outcome(verdict), bool(hints(verdict))) == (expected, hinted)


def lone(text, about="case", *values):
    return cap(200, "hotel", "night", condition=Condition(text, about, values))


@pytest.mark.parametrize(
    ("only_cap", "description", "binds"),
    [
        (lone("when travelling"), "", True),
        (lone("while away overnight on company business"), "", True),
        (lone("domestic travel", "trip", "domestic"), "", True),
        (lone("unless the conference hotel costs more", "exception"), "Site visit", True),
        (lone("for conferences"), "Sales conference", True),
        (lone("unless the conference hotel costs more", "exception"), "Sales conference", False),
        (lone("for conferences"), "Site visit", False),
        (lone("abroad", "trip", "international"), "", False),
        (lone("in London", "place", "london"), "", False),
        (lone("for interns", "grade", "interns"), "", False),
    ],
)
def test_a_lone_cap_binds_the_usual_case_and_hints_at_a_special_one(audit, only_cap, description, binds):
    (verdict,) = audit([claim("R1", "250.00", category="hotel", description=description)], only_cap)
    assert (verdict.allowed, hints(verdict)) == ((200, []) if binds else (250, ["stricter_cap"]))


def test_an_exception_that_asks_for_approval_is_settled_by_one(audit):
    claims = [claim(f"R{n}", "250.00", category="hotel", approval=by) for n, by in enumerate(["J. Ito", ""])]
    assert allowed(audit(claims, lone("unless a director authorises more", "exception"))) == [
        "250.00",
        "200.00",
    ]


@pytest.mark.parametrize(
    ("description", "expected"), [("1 night in Leeds", 200), ("Leeds project", 250), ("Stay in March", 250)]
)
def test_a_description_may_show_the_place(audit, description, expected):
    row = claim("R1", "250.00", category="hotel", description=description)
    assert audit([row], LONDON, ELSEWHERE)[0].allowed == expected


def test_alternatives_may_name_their_subject_in_two_words(audit):
    row = claim("R1", "250.00", category="hotel", city="London")
    assert allowed(audit([row], LONDON, replace(ELSEWHERE, subject="accommodation"))) == ["250.00"]


def test_a_cap_for_each_person_and_one_for_the_table_both_hold(audit):
    claims = [claim(f"R{n}", "900.00", category="dinner", attendees=n) for n in (2, 9)]
    verdicts = audit(claims, cap(50, "dinner", per_person=True), cap(300, "dinner"))
    assert allowed(verdicts) == ["100.00", "300.00"]


def test_a_hosts_cap_replaces_the_cap_on_their_own_meals(audit):
    row = claim("R1", "260.00", category="client meal", attendees="4")
    verdicts = audit([row], cap(60, "client meal", per_person=True), cap(75, "meal", "day"))
    assert allowed(verdicts) == ["240.00"]


def test_a_nightly_price_is_no_count_of_nights(audit):
    folio = slip("900.00", "Check-in 2026-03-02", "Check-out 2026-03-05", shop="Shop R1")
    row = claim("R1", "900.00", folio, category="hotel", description="Hotel at $300 a night")
    assert allowed(audit([row], HOTEL)) == ["600.00"]


@pytest.mark.parametrize(
    ("category", "description", "line", "days"),
    [
        ("car rental", "3 days", "", 3),
        ("car rental", "3-day rental", "", 3),
        ("car rental", "", "Compact, 3 days @ 100.00", 3),
        ("car rental", "booked 10 days before", "Return within 30 days", 1),
        ("per diem", "2-4 March", "", 3),
        ("meals", "Workshop 2-4 March", "", 1),
    ],
)
def test_one_claim_may_cover_several_days(audit, category, description, line, days):
    row = claim(
        "R1", "300.00", slip("300.00", line, shop="Shop R1"), category=category, description=description
    )
    assert audit([row], cap(50, None, "day"))[0].allowed == 50 * days


def test_a_refund_gives_back_no_more_of_a_cap_than_was_used(audit):
    claims = [claim(f"R{n}", amount, category="meals") for n, amount in enumerate(["-30.00", "120.00"])]
    assert allowed(audit(claims, cap(100, "meal", "day"))) == ["-30.00", "100.00"]


def test_a_cap_is_named_in_the_singular(audit):
    (verdict,) = audit([claim("R1", "60.00")], cap(50, "supplies"))
    assert issue(verdict).startswith("supply cap exceeded")


@pytest.mark.parametrize("tax", ["Lodging tax, fixed", "Hotel tax (flat)", "Room levy per stay", "VAT 8%"])
def test_tax_is_paid_on_top_of_a_cap_that_leaves_it_out(audit, tax):
    folio = slip("236.00", "Room 220.00", f"{tax} 16.00", shop="Maple Inn")
    row = claim("R1", "236.00", folio, category="hotel", merchant="Maple Inn")
    assert allowed(audit([row], cap(200, "hotel", "night", before_tax=True))) == ["216.00"]


@pytest.mark.parametrize("description", ["Hôtel Lyon, 2 nuitées", "大阪 2泊"])
def test_nights_are_counted_in_other_languages(audit, description):
    row = claim("R1", "500.00", category="hotel", description=description)
    assert allowed(audit([row], cap(200, "hotel", "night"))) == ["400.00"]


def test_a_cap_for_meals_with_clients_replaces_the_daily_one(audit):
    hosting = cap(50, "meal", per_person=True, condition=Condition("with clients", "attendees", ("client",)))
    rows = [
        claim("R1", "160.00", category="client meal", description="3 people"),
        claim("R2", "60.00", category="meal", description="alone", date="2026-03-09"),
    ]
    assert allowed(audit(rows, cap(45, "meal", "day"), hosting)) == ["150.00", "45.00"]
