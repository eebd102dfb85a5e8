"""What the checks ask instead of guessing, and the facts that spare them the question."""

from datetime import date

import pytest

from auditcore.model.rules import Condition
from auditcore.model.verdicts import Corrections
from tests.packets import claim, slip
from tests.rules.cases import after, allowed, asked, cap, hints, outcomes, rule

A_HEAD = cap(50, "meal", per_person=True)
ALCOHOL = rule("prohibited", subject="alcohol")


@pytest.mark.parametrize(
    ("description", "people"),
    [
        ("Dinner w/ Initech: P. Gibbons, M. Bolton + me", 3),
        ("Dinner with Anna Berg, Tom Reed and Li Wei", 4),
        ("Lunch with Dr. Osei", 2),
        ("Dinner with Sam and Priya from Initech", 3),
        ("Kickoff (Joan Alder, Kofi Mensah, myself)", 3),
        ("Attendees: A. Lind; Joan Alder (Initech); Piet van der Berg (Initech)", 3),
        ("Hosted Joan Alder & Kofi Mensah to discuss the renewal", 3),
        ("Dinner with Initech (J. Alder, K. Mensah)", 3),
        ("Initech dinner - J. Alder, K. Mensah, R. Díaz and I", 4),
        ("Dinner, J. Alder / K. Mensah / R. Díaz and myself", 4),
        ("Dinner with Initech's Joan Alder and Kofi Mensah", 3),
        ("Dinner with Initech, J. Alder, K. Mensah", 3),
        ("Lunch: me, Joan Alder, Kofi Mensah", 3),
        ("Dinner with J. Alder and 2 colleagues", 4),
        ("Dinner, Denver, J. Alder and me", 2),
        ("Dinner, Denver", 1),
        ("Dinner (Denver, Colorado)", 1),
        ("Solo dinner", 1),
        ("Lunch for Ada Moss, Ben Ito and me", 3),
    ],
)
def test_named_guests_are_counted(audited, description, people):
    audit = audited([claim("R1", "900.00", category="meal", description=description)], A_HEAD)
    assert (allowed(audit.verdicts), asked(audit)) == ([f"{50 * people}.00"], [])


@pytest.mark.parametrize("description", ["Team dinner", "Dinner with Initech", "Dinner with clients"])
def test_company_without_a_count_is_asked(audited, description):
    rows = [claim(id, id, category="meal", description=description) for id in ("180.00", "100.00")]
    audit = audited(rows, A_HEAD)
    assert (allowed(audit.verdicts), asked(audit, 1)) == (["180.00", "100.00"], [])
    assert asked(audit) == [{"2": "100.00", "3": "150.00", "4": "180.00"}]


@pytest.mark.parametrize(
    ("description", "expected", "is_asked"),
    [
        ("Meals, 3-day trip", "150.00", False),
        ("Food for the three day course", "150.00", False),
        ("Meals 2-4 March", "150.00", False),
        ("Breakfast, lunch and dinner for 3 days", "150.00", False),
        ("Meals 3/2-3/4", "150.00", False),
        ("Room service over 3 nights", "170.00", True),
        ("Food Mon-Wed", "170.00", True),
        ("Dinner on a 3-day trip", "50.00", False),
        ("Meals for the whole trip", "170.00", True),
    ],
)
def test_meals_over_several_days(audited, description, expected, is_asked):
    audit = audited(
        [claim("R1", "170.00", category="meals", description=description)], cap(50, "meal", "day")
    )
    assert (allowed(audit.verdicts), bool(asked(audit))) == ([expected], is_asked)


def test_a_stay_of_unknown_length_is_asked(audited):
    audit = audited(
        [claim("R1", "700.00", category="hotel", description="4-day trip")], cap(200, "hotel", "night")
    )
    assert asked(audit) == [{"3": "600.00", "4": "700.00"}]


@pytest.mark.parametrize(
    ("merchant", "expected"),
    [
        ("Avis", "60.00"),
        ("Enterprise", "60.00"),
        ("SIXT GmbH", "60.00"),
        ("Eurostar", "90.00"),
        ("Delta", "90.00"),
    ],
)
def test_a_well_known_merchant_refines_a_general_category(audited, merchant, expected):
    row = claim("R1", "90.00", category="Travel", merchant=merchant, description="Plant visit")
    audit = audited([row], cap(60, "car rental", "day"))
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


def test_what_an_unknown_merchant_sells_is_asked(audited):
    rows = [
        claim("R1", "90.00", category="Travel"),
        claim("R2", "90.00", category="Other", description="Cables"),
    ]
    audit = audited(rows, cap(60, "car rental", "day"))
    assert [asked(audit, at) for at in (0, 1)] == [[{"car-rental": "60.00", "other": "90.00"}], []]
    assert audit.questions[0].about == "fact"


def test_which_meal_it_was_is_asked_unless_the_receipt_has_the_time(audited):
    late = slip("40.00", shop="Shop R2", date="2026-03-02 20:15")
    rows = [claim("R1", "40.00", category="meals"), claim("R2", "40.00", late, category="meals")]
    audit = audited(rows, cap(20, "lunch"), cap(35, "dinner"))
    assert allowed(audit.verdicts) == ["40.00", "35.00"]
    assert [asked(audit, at) for at in (0, 1)] == [
        [{"lunch": "20.00", "dinner": "35.00", "other": "40.00"}],
        [],
    ]


def bill(*lines, total="40.00", **cells):
    return claim("R1", total, slip(total, *lines, shop="Shop R1"), **{"category": "dinner", **cells})


def test_a_line_that_may_be_excluded_is_asked(audited):
    assert asked(audited([bill("Trout 31.00", "Lobby bar 9.00")], ALCOHOL)) == [
        {"yes": "31.00", "no": "40.00"}
    ]
    assert asked(audited([bill("Trout 31.00", "Pint of lemonade 9.00")], ALCOHOL)) == []


@pytest.mark.parametrize("line", ["Hole punch", "Cooking oil btl", "Liq soap", "Butter scotch", "Pizza marg"])
def test_a_line_that_only_sounds_like_drink(audited, line):
    audit = audited([bill("Paper 31.00", f"{line} 9.00")], ALCOHOL)
    assert (allowed(audit.verdicts), asked(audit)) == (["40.00"], [])


def test_excluding_guests_leaves_clients_alone(audited):
    rules = rule("prohibited", None, "guest"), rule("prohibited", None, "guest meal")
    audit = audited([bill("Guest room 40.00", category="client meal", description="Client lunch")], *rules)
    assert (allowed(audit.verdicts), asked(audit)) == (["40.00"], [])


def test_a_mention_without_a_price_is_asked(audited):
    audit = audited([bill(description="Dinner and some wine with the team")], ALCOHOL)
    assert (hints(audit.verdicts[0]), after(audit, "12.50")) == (["may_be_excluded"], "27.50")
    assert asked(audited([bill(category="taxi", description="Taxi to the wine fair")], ALCOHOL)) == []


@pytest.mark.parametrize(
    ("subject", "line"),
    [
        ("spa", "Hot Stone 1h"), ("spa service", "Aromatherapy 50 min"), ("alcohol", "Kingfisher Premium"),
        ("alcohol", "Huiswijn"), ("minibar", "In-room refreshments"), ("in-room movie", "TV on demand"),
        ("laundry", "Ironing"), ("tobacco", "Juul pods"), ("toiletry", "Shower gel"),
        ("airline lounge membership", "Lounge membership, annual"),
    ],
)  # fmt: skip
def test_an_excluded_line_by_another_name(audit, subject, line):
    assert allowed(audit([bill("Room 31.00", f"{line} 9.00")], rule("prohibited", None, subject))) == [
        "31.00"
    ]


@pytest.mark.parametrize(
    ("title", "expected"),
    [("PENALTY CHARGE NOTICE", "0.00"), ("Parking Citation", "0.00"), ("Garage", "35.00")],
)
def test_a_document_may_be_a_fine_by_its_title(audit, title, expected):
    row = claim("R1", "35.00", slip("35.00", shop=f"Shop R1\n{title}"), category="parking")
    assert allowed(audit([row], rule("prohibited", None, "parking ticket"))) == [expected]


@pytest.mark.parametrize(
    ("amount", "expected"), [("115.00", []), ("130.00", [{"claimed": "130.00", "rate": "110.00"}])]
)
def test_a_foreign_receipt_is_asked_about_above_five_percent(audited, amount, expected):
    row = claim("R1", amount, slip("EUR 100.00", shop="Shop R1"))
    assert asked(audited([row], rates="currency,rate\nEUR,1.10\n")) == expected


@pytest.mark.parametrize(
    ("cell", "head", "total"),
    [("$205.50", "Shop R1", "USD 150.00"), ("205.50", "Shop R1\nAlbany, NY", "$150.00")],
)
def test_another_countrys_dollars_are_no_mismatch(audited, cell, head, total):
    row = claim("R1", cell, slip(total, shop=head))
    audit = audited([row], currency="CAD", rates="currency,rate\nUSD,1.37\n")
    assert (outcomes(audit.verdicts), asked(audit)) == (["approve 205.50"], [])


MILE = rule("mileage", "0.50", per="mile")


def drive(amount="60.00", **cells):
    return claim("R1", amount, category="mileage", **{"distance": "100", **cells})


@pytest.mark.parametrize(("distance", "expected"), [("100", "35.00"), ("20", "0.00")])
def test_deducted_miles_come_off_before_the_rate(audit, distance, expected):
    assert allowed(audit([drive(distance=distance)], MILE, rule("mileage_deduction", 30, per="mile"))) == [
        expected
    ]


def test_a_mileage_rate_binds_the_claims_of_its_dates(audit):
    raised = rule("mileage", "0.55", per="mile", start=date(2026, 3, 3))
    assert [allowed(audit([drive(date=day)], MILE, raised)) for day in ("2026-03-02", "2026-03-03")] == [
        ["50.00"],
        ["55.00"],
    ]


@pytest.mark.parametrize(("description", "expected"), [("Site visit", "50.00"), ("By motorbike", "24.00")])
def test_the_vehicle_is_a_car_and_the_years_first_rate_applies(audited, description, expected):
    rules = (
        rule("mileage", "0.50", per="mile", condition=Condition("for the first 10,000 miles")),
        rule("mileage", "0.25", per="mile", condition=Condition("thereafter")),
        rule("mileage", "0.24", "motorcycle", "mile"),
    )
    audit = audited([drive(description=description)], *rules)
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


def test_several_legs_ask_for_the_distance(audited):
    assert (
        after(audited([drive(distance="", description="40 miles out, 45 miles back")], MILE), "85") == "42.50"
    )


def test_a_rate_kept_elsewhere_is_asked_for(audited):
    audit = audited([drive()], rule("rate_elsewhere", per="mile", field="mileage"))
    assert (allowed(audit.verdicts), after(audit, "0.585")) == (["60.00"], "58.50")
    stay = claim("R1", "500.00", category="hotel", nights="2")
    assert (
        after(audited([stay], rule("rate_elsewhere", None, "hotel", "night", field="cap")), "180") == "360.00"
    )


@pytest.mark.parametrize(
    ("line", "is_asked"),
    [
        ("Cabin: Business", True),
        ("FIRST CLASS", True),
        ("Economy", False),
        ("Upgrade to business class", False),
    ],
)
def test_a_ticket_above_the_class_asks_for_the_fare(audited, line, is_asked):
    audit = audited(
        [bill(line, total="900.00", category="airfare")],
        rule("travel_class", None, "flight", field="economy"),
    )
    assert asked(audit) == [{"all": "900.00", "none": "0.00"}] * is_asked
    assert not is_asked or after(audit, "310") == "310.00"


def test_the_reviewer_may_clear_one_finding_while_the_others_stand(audit):
    row, rules = bill("Trout 31.00", "Lager 9.00"), (ALCOHOL, cap(35, "dinner"))
    (verdict,) = audit([row], *rules, corrections={0: Corrections(cleared=("prohibited",))})
    assert (outcomes([verdict]), hints(verdict)) == (["reduce 35.00 over_cap"], ["cleared"])


def test_a_declaration_stands_in_for_a_lost_receipt(audit):
    verdicts = audit([claim("R1", "9.00", None)], corrections={0: Corrections(declared_lost=True)})
    assert outcomes(verdicts) == ["approve 9.00 missing_attachment"]
