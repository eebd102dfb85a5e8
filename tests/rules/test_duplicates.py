import pytest

from tests.packets import claim, slip
from tests.rules.cases import cap, hints, issue, outcomes

PAID_ONCE = ["approve 30.00", "reject 0.00 duplicate"]
BOTH_PAID = ["approve 30.00", "approve 30.00"]


def at_the_shop(id, amount="30.00", receipt=..., **cells):
    return claim(id, amount, receipt, **{"merchant": "Corner Shop", **cells})


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (slip("30.00"), slip("30.00"), PAID_ONCE),
        (slip("30.00", number="101"), slip("30.00"), PAID_ONCE),
        (slip("30.00", number="101"), slip("30.00", "DUPLICATE COPY", number="101"), PAID_ONCE),
        (slip("30.00", number="101"), slip("30.00", number="102"), BOTH_PAID),
        (slip("30.00", "Time 08:10"), slip("30.00", "Time 17:45"), BOTH_PAID),
        (slip("30.00"), slip("30.00", date="2026-03-03"), BOTH_PAID),
        (slip("60.00", number="101"), slip("60.00", number="101"), BOTH_PAID),
        (slip("30.00"), None, ["approve 30.00", "reject 0.00 duplicate missing_attachment"]),
        (None, slip("30.00"), ["reject 0.00 duplicate missing_attachment", "approve 30.00"]),
        ("", slip("30.00"), ["reject 0.00 duplicate invalid_attachment", "approve 30.00"]),
        (None, None, ["hold 0.00 missing_attachment", "reject 0.00 duplicate missing_attachment"]),
    ],
)
def test_rows_that_agree(audit, first, second, expected):
    assert outcomes(audit([at_the_shop("R1", receipt=first), at_the_shop("R2", receipt=second)])) == expected


@pytest.mark.parametrize("cells", [{"merchant": "Zenith Garage"}, {"date": "2026-03-20"}])
def test_equal_amounts_alone_are_nothing(audit, cells):
    verdicts = audit([at_the_shop("R1"), at_the_shop("R2", **cells)])
    assert outcomes(verdicts) == BOTH_PAID
    assert not any(map(hints, verdicts))


def test_the_description_stands_in_for_a_merchant_column(audit):
    claims = [
        claim(f"R{n}", "30.00", f"Taxi {n}, total 30.00", description=text)
        for n, text in enumerate(["Taxi out", "taxi  OUT", "Taxi back"])
    ]
    for row, _ in claims:
        del row["merchant"]
    assert outcomes(audit(claims)) == [*PAID_ONCE, "approve 30.00"]


@pytest.mark.parametrize(
    ("receipt", "expected"),
    [
        (slip("30.00"), PAID_ONCE),
        (slip("30.00", number="77"), PAID_ONCE),
        ("Taxi receipt, total 30.00", BOTH_PAID),
    ],
)
def test_one_receipt_in_two_files_across_employees(audit, receipt, expected):
    claims = [at_the_shop("R1", receipt=receipt), at_the_shop("R2", receipt=receipt, employee="Bo Reyes")]
    assert outcomes(audit(claims)) == expected


def test_one_number_at_two_shops_is_two_receipts(audit):
    claims = [
        claim(id, "30.00", slip("30.00", shop=shop, number="1001"), merchant=shop)
        for id, shop in [("R1", "Birch Stores"), ("R2", "Zenith Garage")]
    ]
    assert outcomes(audit(claims)) == BOTH_PAID


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        (["90.00", "90.00"], ["approve 90.00", "reject 0.00 duplicate"]),
        (["45.00", "45.00"], ["approve 45.00", "approve 45.00"]),
        (["30.00", "30.00", "30.00"], ["approve 30.00"] * 3),
        (["60.00", "30.00"], ["approve 60.00", "approve 30.00"]),
        (["60.00", "50.00"], ["approve 60.00", "reduce 30.00 amount_mismatch"]),
        (["60.00", "30.00", "10.00"], ["approve 60.00", "approve 30.00", "reject 0.00 amount_mismatch"]),
        (["60.00", "60.00"], ["approve 60.00", "reject 0.00 duplicate"]),
        (["60.00", "30.00", "60.00"], ["approve 60.00", "approve 30.00", "reject 0.00 duplicate"]),
    ],
)
def test_parts_of_one_bill(audit, amounts, expected):
    claims = [
        at_the_shop(f"R{n}", amount, None, employee=f"Person {n}", attachment="bill.txt")
        for n, amount in enumerate(amounts)
    ]
    assert outcomes(audit(claims, files={"bill.txt": slip("90.00")})) == expected


@pytest.mark.parametrize(
    ("note", "is_duplicate"),
    [
        ("Duplicate of R001", True), ("dup of r001", True), ("duplicate submission of R001", True),
        ("Resubmission of R001", True), ("Same receipt as R001", True), ("copy of receipt R001", True),
        ("Duplicates R001.", True), ("Duplicate (see R001)", True), ("already claimed as R001", True),
        ("not a duplicate of R001", False), ("This isn't a duplicate of R001", False),
        ("no duplicate of R001", False), ("Possible duplicate of R001?", True), ("Return leg of R001", False),
        ("Same hotel as R001", False), ("Duplicate keys cut", False), ("Duplicate of R999", False),
        ("Duplicate of R002", False), ("Same trip as R001", False),
    ],
)  # fmt: skip
def test_a_claim_that_says_it_is_a_duplicate(audit, note, is_duplicate):
    verdicts = audit([claim("R001", "30.00"), claim("R002", "30.00", "Total 30.00", notes=note)])
    assert outcomes(verdicts) == (PAID_ONCE if is_duplicate else BOTH_PAID)


def test_an_attachment_that_says_it_is_a_duplicate(audit):
    second = claim("R002", "30.00", "Duplicate of R001\nTotal 30.00", date="2026-03-09")
    assert outcomes(audit([claim("R001", "30.00"), second])) == PAID_ONCE


def test_a_duplicate_lists_nothing_else_and_names_the_claim_that_stands(audit):
    verdicts = audit([at_the_shop(id, category="lunch") for id in ("R1", "R2", "R3")], cap(20, "lunch"))
    assert outcomes(verdicts) == ["reduce 20.00 over_cap", "reject 0.00 duplicate", "reject 0.00 duplicate"]
    assert all(issue(verdict).startswith("duplicate of R1") for verdict in verdicts[1:])


def test_a_third_row_does_not_join_two_rides(audit):
    claims = [
        at_the_shop("R1", receipt=None),
        at_the_shop("R2", receipt=slip("30.00", number="101")),
        at_the_shop("R3", receipt=slip("30.00", number="102")),
    ]
    assert [verdict.action for verdict in audit(claims)] == ["reject", "approve", "approve"]


def test_a_refund_is_no_duplicate_of_its_purchase(audit):
    claims = [
        at_the_shop(id, amount, None, attachment="a.txt")
        for id, amount in [("R1", "30.00"), ("R2", "-30.00")]
    ]
    assert outcomes(audit(claims, files={"a.txt": slip("30.00")})) == ["approve 30.00", "approve -30.00"]


def test_a_nudged_amount_is_a_hint(audit):
    verdicts = audit([at_the_shop("R1"), at_the_shop("R2", "30.10")])
    assert outcomes(verdicts) == ["approve 30.00", "approve 30.10"]
    assert hints(verdicts[1])


def test_an_id_used_twice_is_a_hint(audit):
    claims = [claim("R1", amount, None, attachment=f"{amount}.txt") for amount in ("5.00", "80.00")]
    verdicts = audit(claims, files={f"{n}.txt": slip(n, shop="Shop R1") for n in ("5.00", "80.00")})
    assert outcomes(verdicts) == ["approve 5.00", "approve 80.00"]
    assert hints(verdicts[1])


@pytest.mark.parametrize(
    ("note", "receipt"),
    [("Possible duplicate of R1", "Total 35.00"), ("Duplicate of R1", slip("35.00", date="2026-03-09"))],
)
def test_a_statement_that_the_evidence_leaves_open_is_a_hint(audit, note, receipt):
    _, second = audit([at_the_shop("R1"), at_the_shop("R2", "35.00", receipt, notes=note, date="2026-03-09")])
    assert (second.action, hints(second)) == ("approve", ["near_duplicate"])


def test_a_stamp_beside_a_number_names_no_claim(audit):
    claims = [
        claim("1001", "30.00", "Total 30.00"),
        claim("1002", "30.00", "DUPLICATE RECEIPT 1001\nTotal 30.00"),
    ]
    assert outcomes(audit(claims)) == BOTH_PAID


@pytest.mark.parametrize("second", [{"amount": "33.00"}, {"amount": "30.00", "currency": "EUR"}])
def test_one_foreign_receipt_is_paid_once(audit, second):
    claims = [
        at_the_shop("R1", "33.00", None, attachment="a.txt", currency="USD"),
        at_the_shop("R2", receipt=None, attachment="a.txt", date="2026-03-03", **second),
    ]
    verdicts = audit(claims, files={"a.txt": slip("EUR 30.00")}, rates="currency,rate\nEUR,1.1\n")
    assert outcomes(verdicts) == ["approve 33.00", "reject 0.00 duplicate"]


def test_one_mileage_log_serves_many_days(audit):
    claims = [
        claim(f"R{n}", "30.00", None, category="mileage", merchant="", attachment="log.txt", date=date)
        for n, date in enumerate(["2026-03-02", "2026-03-03", "2026-03-03"])
    ]
    verdicts = audit(claims, files={"log.txt": "Mileage log\n2 March 60 miles\n3 March 60 miles"})
    assert outcomes(verdicts) == ["approve 30.00", *PAID_ONCE]


@pytest.mark.parametrize(
    ("ids", "expected"), [(("R002", "R004"), PAID_ONCE), (("48211", "48290"), BOTH_PAID)]
)
def test_a_heading_that_repeats_a_short_id_is_no_receipt_number(audit, ids, expected):
    claims = [at_the_shop(id, receipt=f"Receipt no. {id}\nCorner Shop\nTotal 30.00") for id in ids]
    assert outcomes(audit(claims)) == expected
