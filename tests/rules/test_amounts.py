"""Excluded lines, tips, mileage, currency, and the order of the deductions."""

import pytest

from auditcore.model.rules import Condition
from tests.packets import claim, slip
from tests.rules.cases import cap, hints, issue, outcome, outcomes, rule

ALCOHOL = rule("prohibited", subject="alcohol")


def dinner(amount, *lines, total=None, **cells):
    return claim("R1", amount, slip(total or amount, *lines, shop="Shop R1"), category="dinner", **cells)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (dinner("50.00", "Risotto 32.00", "House wine 18.00"), "reduce 32.00 prohibited"),
        (dinner("32.00", "Risotto 32.00", "House wine 18.00", total="50.00"), "approve 32.00"),
        (dinner("40.00", "Risotto 32.00", "House wine 18.00", total="50.00"), "reduce 32.00 prohibited"),
        (dinner("55.00", "Risotto 32.00", "House wine 18.00", "Tax 5.00"), "reduce 37.00 prohibited"),
        (dinner("22.00", "Lager 8.00", "House wine 12.00", "Tax 2.00"), "reject 0.00 prohibited"),
        (dinner("20.00", "Beer battered cod 16.00", "Ginger beer 4.00"), "approve 20.00"),
        (dinner("20.00", "Risotto 20.00", description="Dinner, no alcohol"), "approve 20.00"),
        (
            dinner("50.00", "Soup 32.00", "Wine 18.00", description="Dinner with wine"),
            "reduce 32.00 prohibited",
        ),
        (claim("R1", "20.00", category="alcohol"), "reject 0.00 prohibited"),
        (claim("R1", "20.00", category="other", description="Bottle of wine"), "reject 0.00 prohibited"),
        (claim("R1", "20.00", category="taxi", description="Taxi to the wine fair"), "approve 20.00"),
        (claim("R1", "20.00", None, category="alcohol"), "reject 0.00 missing_attachment prohibited"),
    ],
)
def test_exclusions(audit, row, expected):
    assert outcomes(audit([row], ALCOHOL)) == [expected]


def test_tax_on_excluded_lines_is_only_a_hint(audit):
    (verdict,) = audit([dinner("55.00", "Risotto 32.00", "House wine 18.00", "Tax 5.00")], ALCOHOL)
    assert len(hints(verdict)) == 1


def test_excluding_parking_fines_leaves_parking(audit):
    claims = [
        claim("R1", "9.00", category="parking"),
        claim("R2", "60.00", category="parking", description="Parking fine"),
    ]
    verdicts = audit(claims, rule("prohibited", subject="parking fine"))
    assert outcomes(verdicts) == ["approve 9.00", "reject 0.00 prohibited"]


def test_approval_may_lift_an_exclusion(audit):
    claims = [
        claim(id, "20.00", category="alcohol", approval=by) for id, by in [("R1", "J. Ito"), ("R2", "")]
    ]
    verdicts = audit(claims, rule("prohibited", subject="alcohol", lifted_by_approval=True))
    assert outcomes(verdicts) == ["approve 20.00", "reject 0.00 prohibited"]


@pytest.mark.parametrize(
    ("claimed", "tip", "total", "before_tax", "expected"),
    [
        ("132.00", "22.00", "132.00", False, "approve 132.00"),
        ("140.00", "30.00", "140.00", False, "reduce 132.00 tip_over_limit"),
        ("132.00", "22.00", "132.00", True, "reduce 130.00 tip_over_limit"),
        ("132.00", "30.00", "140.00", False, "approve 132.00"),  # the claim already leaves the excess out
        ("135.00", "30.00", "140.00", False, "reduce 132.00 tip_over_limit"),
        ("150.00", "30.00", "140.00", False, "reduce 132.00 amount_mismatch tip_over_limit"),
    ],
)
def test_tips(audit, claimed, tip, total, before_tax, expected):
    row = dinner(claimed, "Subtotal 100.00", "Tax 10.00", f"Tip {tip}", total=total)
    assert outcomes(audit([row], rule("tip", 20, before_tax=before_tax))) == [expected]


def test_a_tip_limit_is_rounded_half_up_before_comparing(audit):
    row = dinner("11.62", "Subtotal 10.10", "Tip 1.52")  # 15% is 1.515
    assert outcomes(audit([row], rule("tip", 15))) == ["approve 11.62"]


@pytest.mark.parametrize(
    ("amount", "cells", "expected"),
    [
        ("65.50", {"distance": "100"}, "approve 65.50"),
        ("70.00", {"distance": "100"}, "reduce 65.50 mileage_over_rate"),
        ("7.21", {"distance": "11"}, "approve 7.21"),  # 7.205
        ("70.00", {"description": "100 miles to the plant"}, "reduce 65.50 mileage_over_rate"),
        ("65.50", {"description": "50 miles each way"}, "approve 65.50"),
        ("65.50", {"description": "2 x 50 miles"}, "approve 65.50"),
        ("65.50", {"description": "40 miles out, 60 miles back"}, "approve 65.50"),
        ("786.00", {"description": "1,200 miles in March"}, "approve 786.00"),
        ("70.00", {"description": "Drive to the plant"}, "approve 70.00"),
        ("65.50", {"distance": "100 km"}, "reduce 40.70 mileage_over_rate"),
    ],
)
def test_mileage(audit, amount, cells, expected):
    row = claim("R1", amount, category="mileage", **cells)
    assert outcomes(audit([row], rule("mileage", "0.655", per="mile"))) == [expected]


def test_a_taxi_with_a_distance_is_not_mileage(audit):
    row = claim("R1", "40.00", category="taxi", distance="12")
    assert outcomes(audit([row], rule("mileage", "0.45", per="mile"))) == ["approve 40.00"]


def test_the_order_of_deductions(audit):
    row = dinner("150.00", "Steak 80.00", "Wine 20.00", "Subtotal 100.00", "Tip 30.00", total="130.00")
    (verdict,) = audit([row], cap(90, "dinner"), rule("tip", 20), ALCOHOL)
    assert [(finding.code, finding.limit) for finding in verdict.findings] == [
        ("amount_mismatch", 130),
        ("prohibited", 110),
        ("tip_over_limit", 100),
        ("over_cap", 90),
    ]


def test_a_hold_outranks_a_reduction_and_keeps_what_will_be_payable(audit):
    (verdict,) = audit([claim("R1", "300.00", None, category="hotel")], cap(200, "hotel", "night"))
    assert outcome(verdict) == "hold 0.00 missing_attachment over_cap"
    assert (verdict.held, verdict.reduced, verdict.rejected) == (200, 100, 0)


RATES = "currency,rate,date\nEUR,1.10,2026-03-01\nEUR,1.20,2026-03-05\nGBP,1.255,\n"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"currency": "EUR"}, "approve 11.00"),
        ({"currency": "EUR", "date": "2026-03-05"}, "approve 12.00"),
        ({"currency": "EUR", "date": "2026-02-27"}, "hold 0.00 no_rate"),
        ({"currency": "GBP"}, "approve 12.55"),
        ({"currency": "EUR", "exchange rate": "1.0555"}, "approve 10.56"),
        ({"currency": "EUR", "converted amount": "10.90"}, "approve 10.90"),
        ({"currency": "CHF"}, "hold 0.00 no_rate"),
        ({"currency": "USD"}, "approve 10.00"),
    ],
)
def test_conversion(audit, cells, expected):
    (verdict,) = audit([claim("R1", "10.00", **cells)], rates=RATES)
    assert outcome(verdict) == expected
    assert verdict.counted == ("no_rate" not in expected)


def test_a_foreign_receipt_is_compared_in_its_own_currency_and_capped_in_ours(audit):
    claims = [
        claim("R1", "100.00", slip("EUR 80.00", shop="Shop R1"), currency="EUR"),
        claim("R2", "100.00", currency="EUR", category="dinner"),
    ]
    verdicts = audit(claims, cap(105, "dinner"), rates=RATES)
    assert outcomes(verdicts) == ["reduce 88.00 amount_mismatch", "reduce 105.00 over_cap"]


def test_a_receipt_in_another_currency_is_a_hint(audit):
    (verdict,) = audit([claim("R1", "110.00", slip("EUR 100.00", shop="Shop R1"), currency="USD")])
    assert (outcome(verdict), len(hints(verdict))) == ("approve 110.00", 1)


def test_without_a_policy_currency_most_claims_decide(audit):
    claims = [claim(f"R{n}", "5.00", currency=code) for n, code in enumerate(["USD", "GBP", "GBP"])]
    first, *others = audit(claims, currency=None)
    assert issue(first).startswith("no exchange rate") and first.amount == 5
    assert outcomes(others) == ["approve 5.00"] * 2


def test_a_bare_dollar_is_the_claims_dollar(audit):
    assert outcomes(audit([claim("R1", "5.00", currency="CAD")], currency="$")) == ["approve 5.00"]


def test_a_few_other_dollars_among_bare_figures_are_foreign(audit):
    claims = [claim(f"R{n}", "5.00", currency=code) for n, code in enumerate(["", "", "CAD"])]
    assert outcomes(audit(claims, currency="$")) == ["approve 5.00", "approve 5.00", "hold 0.00 no_rate"]


def test_a_receipt_that_prices_only_the_wine_is_not_all_wine(audit):
    assert outcomes(audit([dinner("80.00", "House wine 20.00")], ALCOHOL)) == ["reduce 60.00 prohibited"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("50.00", "Soup 32.00", "Wine 18.00"), ("50.00", "Soup 32.00", "Wine 18.00"), "32.00"),
        (("42.00", "Soup 24.00", "Wine 18.00"), ("50.00", "Amount 42.00", "Tip 8.00"), "32.00"),
        (("18.00", "Wine 18.00"), ("50.00", "Soup 50.00"), "50.00"),
    ],
)
def test_excluded_lines_are_taken_once_and_only_from_this_sale(audit, first, second, expected):
    row = claim("R1", "50.00", None, merchant="Corner Shop", category="dinner", attachment="a.txt; b.txt")
    (verdict,) = audit([row], ALCOHOL, files={"a.txt": slip(*first), "b.txt": slip(*second)})
    assert f"{verdict.allowed}" == expected


def test_an_exclusion_whose_exception_the_packet_cannot_settle_is_a_hint(audit):
    unless = rule("prohibited", subject="laundry", condition=Condition("unless away for 5 days", "exception"))
    (verdict,) = audit([claim("R1", "20.00", category="laundry")], unless)
    assert (outcome(verdict), hints(verdict)) == ("approve 20.00", ["may_be_excluded"])


def test_a_taxis_own_tip_limit_replaces_the_general_one(audit):
    ride = slip("23.00", "Fare 20.00", "Tip 3.00", shop="Shop R1")
    verdicts = audit([claim("R1", "23.00", ride, category="taxi")], rule("tip", 20), rule("tip", 10, "taxi"))
    assert outcomes(verdicts) == ["reduce 22.00 tip_over_limit"]


def test_the_total_of_a_mileage_log_gives_the_distance(audit):
    log = "Mileage log\nOffice to plant 30 miles\nPlant to office 30 miles\nTotal: 60 miles"
    verdicts = audit([claim("R1", "40.00", log, category="mileage")], rule("mileage", "0.50", per="mile"))
    assert outcomes(verdicts) == ["reduce 30.00 mileage_over_rate"]


def test_a_cap_that_leaves_the_tip_out_does_not_give_its_excess_back(audit):
    row = dinner("90.00", "Subtotal 60.00", "Tip 30.00")
    verdicts = audit([row], rule("tip", 20), cap(50, "dinner", before_tip=True))
    assert outcomes(verdicts) == ["reduce 62.00 tip_over_limit over_cap"]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Dinner with beer and cocktails. Total 50.00", ["may_be_excluded"]),
        ("Dinner, no alcohol. Total 50.00", []),
    ],
)
def test_a_terse_note_that_names_alcohol_without_its_price_is_a_hint(audit, note, expected):
    (verdict,) = audit([claim("R1", "50.00", note, category="dinner")], ALCOHOL)
    assert (outcome(verdict), hints(verdict)) == ("approve 50.00", expected)
