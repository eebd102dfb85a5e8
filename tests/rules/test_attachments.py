import pytest

from tests.packets import claim, session_of, slip, write_packet
from tests.rules.cases import cap, hints, issue, outcome, outcomes, rule


@pytest.mark.parametrize(
    ("receipt", "expected"),
    [
        (None, "hold 0.00 missing_attachment"),
        ("", "hold 0.00 invalid_attachment"),
        ("[placeholder]", "hold 0.00 invalid_attachment"),
        ("Receipt lost, will ask the shop for a copy", "hold 0.00 invalid_attachment"),
        ("Scan is illegible", "hold 0.00 invalid_attachment"),
        ("Birch Stores\nTOTAL 48.50\n*** VOID ***", "hold 0.00 invalid_attachment"),
        ("Birch Stores\nTOTAL 48.50\nCARD DECLINED", "hold 0.00 invalid_attachment"),
        ("Birch Stores\nThank you for your visit", "hold 0.00 invalid_attachment"),
        (slip("12.00", shop="Zenith Garage"), "hold 0.00 invalid_attachment"),
        (slip("112.00", shop="Zenith Garage"), "hold 0.00 invalid_attachment"),
        (slip("48.50", shop="Zenith Garage"), "approve 48.50"),
        (slip("48.49", shop="Birch Stores"), "reduce 48.49 amount_mismatch"),
        (slip("40.00", shop="BIRCH STORES LTD #114"), "reduce 40.00 amount_mismatch"),
        (slip("60.00", shop="Birch Stores"), "approve 48.50"),
        ("Taxi receipt, total 48.50", "approve 48.50"),
        ("Taxi receipt, total 40.00", "reduce 40.00 amount_mismatch"),
        ("Receipt\nTotal: $40.00", "reduce 40.00 amount_mismatch"),
        ("Office supplies\nTotal: $40.00", "reduce 40.00 amount_mismatch"),
        ("Birch Stores\nSubtotal 40.00\nTip 8.50\nTotal 48.50", "approve 48.50"),
        ("Birch Stores\nTotal 40.00\nCash 48.50\nChange 8.50", "reduce 40.00 amount_mismatch"),
        (slip("48.50", "DUPLICATE COPY", shop="Birch Stores"), "approve 48.50"),
    ],
)
def test_what_an_attachment_supports(audit, receipt, expected):
    assert outcomes(audit([claim("R1", "48.50", receipt, merchant="Birch Stores")])) == [expected]


def test_an_unknown_format_is_for_a_person_to_check(audit):
    (verdict,) = audit([claim("R1", "9.00", None, attachment="a.dwg")], files={"a.dwg": "\0\1\2drawing"})
    assert outcome(verdict) == "hold 0.00 unread_attachment"
    assert issue(verdict).startswith("attachment needs manual check")


@pytest.mark.parametrize(
    ("amount", "first", "second", "expected"),
    [
        ("50.00", slip("20.00", number="101"), slip("30.00", number="102"), "approve 50.00"),
        ("60.00", slip("20.00", number="101"), slip("30.00", number="102"), "reduce 50.00 amount_mismatch"),
        ("40.00", slip("20.00", number="101"), slip("20.00", number="102"), "approve 40.00"),
        ("40.00", slip("20.00", number="101"), slip("20.00", number="101"), "reduce 20.00 amount_mismatch"),
        ("20.00", slip("20.00"), "Agenda for the workshop", "approve 20.00"),
        ("20.00", "", slip("20.00"), "approve 20.00"),
        ("20.00", "", "[placeholder]", "hold 0.00 invalid_attachment"),
    ],
)
def test_several_files_on_a_claim(audit, amount, first, second, expected):
    row = claim("R1", amount, None, merchant="Corner Shop", attachment="a.txt; b.txt")
    assert outcomes(audit([row], files={"a.txt": first, "b.txt": second})) == [expected]


@pytest.mark.parametrize(
    ("amount", "inclusive", "action"),
    [
        ("24.99", True, "approve"),
        ("25.00", True, "hold"),
        ("25.00", False, "approve"),
        ("25.01", False, "hold"),
    ],
)
def test_a_receipt_threshold(audit, amount, inclusive, action):
    (verdict,) = audit([claim("R1", amount, None)], rule("receipt", 25, inclusive=inclusive))
    assert verdict.action == action
    assert issue(verdict).startswith("missing attachment")


def test_a_waived_receipt_leaves_the_other_findings(audit):
    verdicts = audit([claim("R1", "20.00", None, category="lunch")], rule("receipt", 25), cap(15, "lunch"))
    assert outcomes(verdicts) == ["reduce 15.00 missing_attachment over_cap"]


def test_a_subjects_receipt_rule_outranks_the_general_one(audit):
    claims = [
        claim("R1", "20.00", None, category="lodging"),
        claim("R2", "20.00", None, category="taxi"),
        claim("R3", "90.00", None, category="mileage"),
        claim("R4", "90.00", None, category="per diem"),
    ]
    rules = rule("receipt", 25), rule("receipt", 0, "hotel"), rule("no_receipt", subject="mileage")
    assert [verdict.action for verdict in audit(claims, *rules)] == ["hold", "approve", "approve", "hold"]


def test_a_threshold_for_one_subject_waives_no_other(audit):
    claims = [claim("R1", "9.00", None, category="taxi"), claim("R2", "9.00", None)]
    assert [verdict.action for verdict in audit(claims, rule("receipt", 25, "taxi"))] == ["approve", "hold"]


def test_a_mileage_log_needs_no_amount(audit):
    log = "Mileage log\n2026-03-02 Leeds to York and back\n52 miles"
    assert outcomes(audit([claim("R1", "23.40", log, category="mileage")])) == ["approve 23.40"]


def test_a_refund_needs_no_receipt_and_has_no_finding(audit):
    verdicts = audit([claim("R1", "-30.00", None, category="alcohol")], rule("prohibited", subject="alcohol"))
    assert outcomes(verdicts) == ["approve -30.00"]


@pytest.mark.parametrize("cell", ["", "tbc", "12.3.4"])
def test_an_unreadable_amount(audit, cell):
    verdict, _ = audit(
        [claim("R1", cell, slip("5.00", shop="Zenith Garage"), merchant="Birch Stores"), claim("R2", "7.00")]
    )
    assert (outcome(verdict), verdict.amount) == ("hold 0.00 invalid_claim", 0)
    assert issue(verdict).startswith("invalid claim") and cell in issue(verdict)


def test_a_policy_may_demand_more_than_a_terse_note(audit):
    claims = [claim("R1", "48.50", "Taxi receipt, total 48.50"), claim("R2", "9.00")]
    verdicts = audit(claims, rule("receipt_field", field="date"))
    assert outcomes(verdicts) == ["hold 0.00 invalid_attachment", "approve 9.00"]


def test_a_refused_kind_of_document(audit):
    statement = "Credit card statement\nStatement period March 2026\n2026-03-02 Shop R1 48.50\nTotal 48.50"
    verdicts = audit([claim("R1", "48.50", statement)], rule("refused_document", field="card statement"))
    assert outcomes(verdicts) == ["hold 0.00 invalid_attachment"]


@pytest.mark.parametrize(
    ("receipt", "count"),
    [
        (slip("20.00", shop="Birch Stores"), 0),
        (slip("20.00", shop="BIRCH STORES INC."), 0),
        (slip("25.00", shop="Birch Stores"), 1),
        (slip("20.00", shop="Zenith Garage"), 1),
        (slip("20.00", shop="Birch Stores", date="2026-01-15"), 1),
        (slip("20.00", "Subtotal 12.00", "Tax 1.00", shop="Birch Stores"), 1),
    ],
)
def test_a_receipt_that_only_differs_is_a_hint(audit, receipt, count):
    (verdict,) = audit([claim("R1", "20.00", receipt, merchant="Birch Stores")])
    assert (outcome(verdict), len(hints(verdict))) == ("approve 20.00", count)


@pytest.mark.parametrize(("left_out", "action"), [("mileage", "approve"), ("hotel", "hold")])
def test_what_a_receipt_threshold_leaves_out(audit, left_out, action):
    claims = [claim(f"R{amount}", amount, None, category=left_out) for amount in ("10", "90")]
    assert [each.action for each in audit(claims, rule("receipt", 25, exempt=(left_out,)))] == [action] * 2


def test_receipts_from_several_shops_that_add_up_to_the_claim(audit):
    row = claim("R1", "50.00", None, merchant="Birch Stores", attachment="a.txt; b.txt")
    files = {"a.txt": slip("20.00", shop="Birch Stores"), "b.txt": slip("30.00", shop="Zenith Garage")}
    assert outcomes(audit([row], files=files)) == ["approve 50.00"]


@pytest.mark.parametrize(
    ("merchant", "amount", "result"),
    [
        ("Gantry Hardware", "64.80", "hold 0.00 unread_attachment"),
        ("Gantry Hardware", "327.00", "approve 327.00"),
        ("Orchid Machinery", "64.80", "approve 64.80"),
        ("Orchid Machinery", "400.00", "hold 0.00 unread_attachment"),
    ],
)
def test_what_ocr_reads_differently_is_held_and_never_cut(tmp_path, merchant, amount, result):
    photo = slip("327.00", shop="Orchid Machinery")
    session = session_of(write_packet(tmp_path, [claim("R1", amount, photo, merchant=merchant)]))
    session.take_reading(session.audit.verdicts[0].attachments[0]._replace(source="ocr"))
    assert outcomes(session.audit.verdicts) == [result]
