"""Rules that depend on the place, the grade, the company kept, the case or the date."""

from dataclasses import replace
from datetime import date

import pytest

from auditcore.model.rules import Condition
from tests.packets import claim, slip
from tests.rules.cases import after, allowed, asked, cap, issue, rule


def hotel(value, text, about, *values, **more):
    return cap(value, "hotel", "night", condition=Condition(text, about, values, **more))


def stay(address="", amount="400.00", id="R1", **cells):
    day = f"2026-03-{1 + int(amount[:2]) % 28:02}"
    bill = slip(amount, shop=f"Maple Inn\n{address}".strip(), date=day)
    return claim(id, amount, bill, category="hotel", merchant="Maple Inn", date=day, **cells)


BY_PLACE = (
    hotel(325, "in Chicago or New York", "place", "chicago", "new york"),
    hotel(200, "all other US cities", "place", "us", otherwise=True),
    hotel(275, "international travel", "trip", "international"),
    hotel(150, "in Warsaw", "place", "warsaw"),
)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (stay("8 Pine St, Tulsa, OK 74103"), "200.00"),
        (stay("Brooklyn, NY 11201"), "325.00"),
        (stay("Rue Neuve 4, 69002 Lyon"), "275.00"),
        (stay(city="Warszawa"), "150.00"),
        (stay(city="Omaha"), "200.00"),
        (stay(description="Charlotte, 1 night"), "200.00"),
        (
            claim("R1", "400.00", slip("$400.00", shop="Shop R1"), category="hotel", city="Cambridge"),
            "200.00",
        ),
        (stay(city="Paris, TX"), "200.00"),
        (stay(description="Chicago, 1 night"), "325.00"),
        (stay("Tulsa, OK", description="Chicago client"), "200.00"),
        (stay("Birmingham, AL 35203", description="Stay in Birmingham"), "200.00"),
    ],
)
def test_the_place_that_the_packet_shows_is_not_asked(audited, row, expected):
    audit = audited([row], *BY_PLACE)
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


def test_the_finding_names_the_place_and_the_nights(audit):
    (verdict,) = audit([stay(amount="999.00", description="3 nights in Chicago")], *BY_PLACE)
    assert issue(verdict) == (
        "hotel cap exceeded: the limit in Chicago or New York is 325.00 a night, so 975.00 for 3 nights "
        "(from the description)"
    )


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        (("When staying overnight in Chicago", "place", "chicago"), "the limit in Chicago is"),
        (("Chicago or anywhere in Ohio", "place", "chicago", "ohio"), "for Chicago or anywhere in Ohio is"),
        (("On domestic trips you get a", "trip", "domestic"), "the limit for domestic travel is"),
    ],
)
def test_a_condition_is_fitted_into_the_finding(audit, condition, said):
    (verdict,) = audit([stay(amount="999.00", description="1 night in Chicago")], hotel(325, *condition))
    assert said in issue(verdict)


def test_an_unknown_place_is_asked_and_the_highest_cap_stands(audited):
    audit = audited([stay()], *BY_PLACE)
    assert allowed(audit.verdicts) == ["325.00"]
    assert asked(audit) == [
        {"chicago-new": "325.00", "international-travel": "275.00", "warsaw": "150.00", "other": "200.00"}
    ]


def test_a_towns_tier_is_asked_once(audited):
    tiers = hotel(300, "in Tier 1", "place", "tier 1"), hotel(200, "in Tier 2", "place", "tier 2")
    rows = [stay(amount=amount, id=amount, city="Leeds") for amount in ("250.00", "260.00", "190.00")]
    audit = audited(rows, *tiers)
    (question,) = audit.questions
    assert (question.about, question.claims, question.at_stake) == ("fact", (0, 1), 110)
    assert allowed(audited([stay(**{"city tier": "2"})], *tiers).verdicts) == ["200.00"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Overseas": "no"}, "180.00"), ({"isInternational": "Y"}, "320.00"), ({"domestic": "Y"}, "180.00"),
        ({"trip type": "Domestic"}, "180.00"), ({"city": "Osaka"}, "320.00"), ({"city": "Reno"}, "180.00"),
        ({"country": "Germany"}, "320.00"), ({"International trip": "no"}, "180.00"),
    ],
)  # fmt: skip
def test_at_home_or_abroad(audited, cells, expected):
    rules = hotel(180, "at home", "trip", "domestic"), hotel(320, "abroad", "trip", "international")
    audit = audited([stay(**cells)], *rules)
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


SENIOR = hotel(300, "for directors and above", "grade", "directors", open_ended=True)
OTHERS = hotel(150, "for other staff", "grade", otherwise=True)
CODED = hotel(150, "for G1 and G2", "grade", "g1", "g2"), hotel(200, "for G3 and G4", "grade", "g3", "g4")
NAMED = hotel(250, "for Manager", "grade", "manager"), hotel(150, "for Analyst", "grade", "analyst")


@pytest.mark.parametrize(
    ("rules", "grade", "expected"),
    [
        (CODED, "G2", "150.00"), (CODED, "g4", "200.00"), (CODED, "Grade G3", "200.00"),
        ((SENIOR, OTHERS), "VP Sales", "300.00"), ((SENIOR, OTHERS), "Senior Engineer", "150.00"),
        (NAMED, "Senior Analyst", "150.00"), (NAMED, "Project Manager", "250.00"),
    ],
)  # fmt: skip
def test_a_grade_that_the_packet_shows(audited, rules, grade, expected):
    audit = audited([stay(grade=grade)], *rules)
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


def test_a_grade_is_asked_once_for_each_person(audited):
    audit = audited([stay(amount=each, id=each) for each in ("200.00", "210.00", "100.00")], *NAMED)
    assert asked(audit) == [{"manager": "200.00", "analyst": "150.00", "other": "200.00"}]
    assert [question.claims for question in audit.questions] == [(0, 1)]


def test_a_grade_that_the_policy_does_not_name_is_asked(audited):
    assert after(audited([stay(grade="Wizard")], SENIOR, OTHERS), "other") == "150.00"


def test_two_figures_for_one_rule(audited):
    audit = audited([stay(amount="230.00")], cap(200, "hotel", "night"), cap(250, "hotel", "night"))
    assert (audit.questions[0].about, asked(audit)) == ("rule", [{"200": "200.00", "250": "230.00"}])


def test_a_special_case_is_asked_unless_the_claim_shows_it(audited):
    rules = cap(200, "hotel", "night"), hotel(300, "for conferences", "case")
    assert asked(audited([stay(description="Site visit")], *rules)) == [{"yes": "300.00", "no": "200.00"}]
    for cells in ({"description": "Sales conference"}, {"conference": "yes"}):
        audit = audited([stay(**cells)], *rules)
        assert (allowed(audit.verdicts), asked(audit)) == (["300.00"], [])


@pytest.mark.parametrize(
    ("description", "line", "expected", "is_asked"),
    [
        ("Dinner on my own", "", "30.00", False),
        ("Dinner, Denver", "", "30.00", False),
        ("Dinner after client visit", "Guests: 1", "30.00", False),
        ("Team dinner", "", "30.00", False),
        ("Customer dinner", "", "40.00", False),
        ("Dinner with Northwind", "", "40.00", True),
        ("", "", "40.00", True),
    ],
)
def test_an_exception_for_clients(audited, description, line, expected, is_asked):
    alcohol = rule("prohibited", None, "alcohol", condition=Condition("unless hosting clients", "exception"))
    bill = slip("40.00", line, "Trout 30.00", "Lager 10.00", shop="Shop R1")
    audit = audited([claim("R1", "40.00", bill, category="meals", description=description)], alcohol)
    assert allowed(audit.verdicts) == [expected]
    assert asked(audit) == [{"yes": "40.00", "no": "30.00"}] * is_asked


@pytest.mark.parametrize(
    "rules",
    [
        (cap(75, "dinner", end=date(2026, 6, 30)), cap(85, "dinner")),
        (cap(75, "dinner"), cap(85, "dinner", start=date(2026, 7, 1))),
        (cap(75, "dinner", start=date(2025, 1, 1)), cap(85, "dinner", start=date(2026, 7, 1))),
    ],
)
def test_a_cap_binds_the_claims_of_its_dates(audited, rules):
    days = "2026-06-30", "2026-07-01", ""
    audit = audited(
        [claim(f"R{n}", "99.00", category="dinner", date=day) for n, day in enumerate(days)], *rules
    )
    assert allowed(audit.verdicts) == ["75.00", "85.00", "85.00"]
    assert [(question.about, question.claims) for question in audit.questions] == [("claim", (2,))]


def test_an_uplift_raises_the_caps_where_it_applies(audited):
    uplift = rule("uplift", 25, condition=Condition("in Oslo", "place", ("oslo",)))
    rows = [
        claim(f"R{n}", "120.00", category="dinner", city=city)
        for n, city in enumerate(["Oslo", "Bergen", ""])
    ]
    audit = audited(rows, cap(80, "dinner"), uplift)
    assert allowed(audit.verdicts) == ["100.00", "80.00", "100.00"]
    assert asked(audit, 2) == [{"oslo": "100.00", "other": "80.00"}]
    assert allowed(audited(rows[:1], cap(80, "dinner"), replace(uplift, subject="hotel")).verdicts) == [
        "80.00"
    ]


def test_approval_for_trips_abroad_is_asked_only_where_the_claim_may_be_one(audited):
    abroad = rule("approval", 0, "travel", condition=Condition("abroad", "trip", ("international",)))
    rows = [claim("R1", "20.00", category="taxi"), claim("R2", "300.00", category="airfare")]
    audit = audited([*rows, claim("R3", "90.00", category="hotel", city="Oslo")], abroad)
    assert allowed(audit.verdicts) == ["20.00", "300.00", "0.00"]
    assert [question.claims for question in audit.questions] == [(1,)]


def test_a_small_towns_namesake_abroad_is_not_taken_for_it(audited):
    rules = hotel(120, "at home", "trip", "domestic"), hotel(160, "abroad", "trip", "international")
    audit = audited([stay(city="Ludlow")], *rules, currency="GBP")
    assert asked(audit) == [{"at-home": "120.00", "abroad": "160.00"}]


def test_a_village_counts_where_the_address_and_the_description_agree(audited):
    rules = "- Hotel in Vancouver: max $300 a night.\n- Hotel elsewhere: max $200 a night."
    both = audited([stay("31 Mill Rd, Larchmere, BC", description="Larchmere, 1 night")], policy=rules)
    assert (allowed(both.verdicts), asked(both)) == (["200.00"], [])
    address_alone = audited([stay("31 Mill Rd, Larchmere", description="1 night")], policy=rules)
    assert allowed(address_alone.verdicts) == ["300.00"]
    assert asked(address_alone)


def test_staff_are_below_management(audited):
    table = "| Level | Hotel per night |\n|---|---|\n| Staff | $180 |\n| Management | $240 |"
    audit = audited([stay(grade="Staff"), stay(id="R2", amount="410.00", grade="Management")], policy=table)
    assert (allowed(audit.verdicts), asked(audit)) == (["180.00", "240.00"], [])


def test_a_claim_filed_under_a_rules_own_name_meets_its_case(audited):
    table = "| Type | Limit | Remarks |\n|-|-|-|\n| Overtime meal | $15 | When working past 8 pm |"
    audit = audited([claim("R1", "22.40", category="Overtime meal")], policy=table)
    assert (allowed(audit.verdicts), asked(audit)) == (["15.00"], [])


def test_hosting_a_client_replaces_the_dinner_cap(audited):
    rules = "## Meals\n\nDinner: max $40. When you host a client, the maximum is $70 per person."
    row = claim("R1", "150.00", category="Client meal", description="Dinner for 3")
    assert allowed(audited([row], policy=rules).verdicts) == ["150.00"]


@pytest.mark.parametrize(
    ("category", "description", "expected"),
    [
        ("hotel", "Bordeaux, 3 nights", "90.00"),
        ("meal", "Lunch in Bordeaux", "90.00"),
        ("meal", "Wine", "0.00"),
    ],
)
def test_a_town_is_no_wine(audited, category, description, expected):
    audit = audited([claim("R1", "90.00", category=category, description=description)], policy="No wine.")
    assert (allowed(audit.verdicts), asked(audit)) == ([expected], [])


@pytest.mark.parametrize(
    ("waived", "category", "expected"),
    [("own-vehicle mileage", "mileage", "9.00"), ("transit", "tram", "9.00"), ("transit", "taxi", "0.00")],
)
def test_what_a_waiver_takes_in(audited, waived, category, expected):
    row = claim("R1", "9.00", None, category=category)
    assert allowed(audited([row], rule("no_receipt", subject=waived)).verdicts) == [expected]


def test_a_lodging_levy_counts_towards_the_nightly_cap(audited):
    folio = slip("222.00", "Room 200.00", "PST 8% 16.00", "MRDT 3% 6.00", shop="Maple Inn")
    row = claim("R1", "222.00", folio, category="hotel", merchant="Maple Inn")
    assert allowed(audited([row], cap(195, "hotel", "night")).verdicts) == ["195.00"]


OVERTIME = "Meals: max $60 a day.\n\nOvertime food: when harvest runs late, the limit is $20 per person."


@pytest.mark.parametrize(
    ("category", "description", "amount"),
    [("Meals", "Lunch", "26.00"), ("Overtime food", "Crew, 5 people", "92.50")],
)
def test_a_cap_for_a_special_case_is_for_the_claims_that_point_to_it(audited, category, description, amount):
    audit = audited([claim("R1", amount, category=category, description=description)], policy=OVERTIME)
    assert (allowed(audit.verdicts), asked(audit)) == ([amount], [])


def test_a_meal_in_company_is_asked_about_before_it_is_cut_to_one_persons_cap(audited):
    rules = "- Dinner: max $40.\n- Client meals: max $60 per person."
    audit = audited(
        [claim("R1", "150.00", category="Dinner", description="With Acme, 3 people")], policy=rules
    )
    assert [sorted(each.values()) for each in asked(audit)] == [["150.00", "40.00"]]
    team = audited([claim("R1", "150.00", category="Dinner", description="Team, 3 people")], policy=rules)
    assert (allowed(team.verdicts), asked(team)) == (["40.00"], [])


@pytest.mark.parametrize(("description", "expected"), [("For Acme", "50.00"), ("For the team", "65.00")])
def test_a_gift_is_for_a_client_unless_it_is_for_the_team(audited, description, expected):
    row = claim("R1", "65.00", category="Gift", description=description)
    assert allowed(audited([row], policy="A gift to a customer is limited to $50.").verdicts) == [expected]


def test_a_distance_with_no_category_or_merchant_is_mileage(audited):
    row = claim("R1", "60.00", None, category="", merchant="", description="To Kingston and back", km="100")
    assert allowed(audited([row], rule("no_receipt", subject="mileage")).verdicts) == ["60.00"]


def test_a_village_lies_in_the_country_whose_money_its_receipt_is_in(audited):
    bill = slip("CHF 400.00", shop="Maple Inn\nDorfweg 5, 7299 Lärchenau")
    row = claim(
        "R1", "400.00", bill, category="hotel", merchant="Maple Inn", description="Lärchenau, 1 night"
    )
    audit = audited([row], policy="- Hotel in Switzerland: max CHF 180.\n- Hotel abroad: max CHF 240.")
    assert (allowed(audit.verdicts), asked(audit)) == (["180.00"], [])


def test_a_clamp_release_fee_is_a_fine(audited):
    row = claim("R1", "125.00", category="Parking", description="Clamp release fee")
    assert allowed(audited([row], policy="Parking fines are not reimbursed.").verdicts) == ["0.00"]


def test_a_village_may_have_its_state_after_it_with_no_comma(audited):
    rules = "- Hotel in Melbourne: max $300 a night.\n- Hotel elsewhere: max $200 a night."
    audit = audited([stay("39 Mill St, Larch Hill VIC", description="1 night, Larch Hill")], policy=rules)
    assert (allowed(audit.verdicts), asked(audit)) == (["200.00"], [])


def test_a_meal_with_a_cap_of_its_own_is_not_asked_about_overtime(audited):
    rules = "- Lunch: max $30.\n- Meals during overtime: max $18."
    audit = audited([claim("R1", "25.00", category="Lunch")], policy=rules)
    assert (allowed(audit.verdicts), asked(audit)) == (["25.00"], [])
