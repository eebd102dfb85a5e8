"""Approvals, deadlines and required cells."""

import pytest

from tests.packets import claim, slip
from tests.rules.cases import hints, outcome, outcomes, rule

ABOVE_500 = rule("approval", 500)
HELD, PAID = "hold 0.00 approval_missing", "approve 600.00"


@pytest.mark.parametrize(
    "cell",
    ["yes", "Y", "TRUE", "1", "x", "✓", "OK", "Approved", "J. Ito", "jito@example.com",
     "APR-2291", "2026-03-01",
     "Approved by Noor Haddad", "Pre-approved", "Ada Berg", "signed off", "Approved, PO no. 12",
     "Na-yeon Kim",
     "Approved (no receipt needed)", "Yes - after review", "N. Haddad"],
)  # fmt: skip
def test_a_cell_that_records_approval(audit, cell):
    assert outcomes(audit([claim("R1", "600.00", approval=cell)], ABOVE_500)) == [PAID]


@pytest.mark.parametrize(
    "cell",
    ["", "pending", "No", "N", "n/a", "NA", "-", "—", "none", "FALSE", "0", "not approved",
     "Not yet", "TBD", "?",
     "awaiting J. Ito", "Pending - J. Ito", "requested", "submitted", "unapproved", "not required", "self",
     "Ada Lind", "lind, ada", "A. Lind", "ada.lind@example.com", "Approved by Ada Lind", "self-approved",
     "in review", "to be approved", "missing", "rejected", "Denied by J. Ito", "needs approval",
     "N/A - small amount", "sent to J. Ito", "Approved - pending finance", "null", "draft"],
)  # fmt: skip
def test_a_cell_that_records_none(audit, cell):
    assert outcomes(audit([claim("R1", "600.00", approval=cell)], ABOVE_500)) == [HELD]


@pytest.mark.parametrize(
    ("note", "approved"),
    [
        ("Approved by J. Ito", True), ("manager approved", True), ("Pre-approved by finance", True),
        ("Manager approval: yes", True), ("signed off by the CFO", True), ("approval ref APR-12", True),
        ("Authorised by Noor Haddad", True), ("OK'd by Noor", True), ("with manager approval", True),
        ("approval received 1 March", True), ("No alcohol. Approved by J. Ito", True),
        ("Approved by J. Ito, receipt pending", True), ("manager approval attached", True),
        ("not approved", False), ("approval pending", False), ("no manager approval", False),
        ("needs approval", False), ("Manager approval: no", False), ("to be approved by J. Ito", False),
        ("Approved by Ada Lind", False), ("not yet approved by J. Ito", False), ("without approval", False),
        ("approval requested", False), ("from an approved vendor", False), ("wasn't approved", False),
        ("Approved by: ", False), ("Approved by: n/a", False), ("manager approval required", False),
        ("will be approved next week", False), ("approval not obtained", False),
        ("Approved by J. Ito, no receipt", True), ("No receipt but approved by Ricardo Banks", True),
        ("VP sign-off received", True), ("has no approval", False), ("approval from manager pending", False),
        ("approval from Ada Lind", False), ("should be approved", False), ("have asked for approval", False),
        ("Approved: no", False),
    ],
)  # fmt: skip
def test_approval_in_the_notes(audit, note, approved):
    (verdict,) = audit([claim("R1", "600.00", notes=note, approval="")], ABOVE_500)
    assert (outcome(verdict), bool(hints(verdict))) == (PAID if approved else HELD, approved)


@pytest.mark.parametrize(
    ("line", "approved"),
    [
        ("Approved by: J. Ito (manager)", True), ("Manager approval: J. Ito", True),
        ("Manager approved", True),
        ("APPROVED", False), ("VISA **** 1234 APPROVED", False), ("Approval code: 048211", False),
        ("AUTH 04821 APPROVED - THANK YOU", False), ("Transaction approved by issuer", False),
        ("Approved by: ________", False), ("Manager approval: pending", False), ("Approval: 048211", False),
        ("Authorized by PIN", False), ("Approval: Noor Haddad, Director", True),
        ("Approval: not required", False),
        ("Approval: APPROVED ONLINE", False), ("approved_by: J. Ito", True), ("manager_approval: no", False),
    ],
)  # fmt: skip
def test_approval_on_the_attachment(audit, line, approved):
    row = claim("R1", "600.00", slip("600.00", shop="Shop R1") + line)
    assert outcomes(audit([row], ABOVE_500)) == [PAID if approved else HELD]


def test_the_threshold_is_measured_on_the_claimed_amount(audit):
    claims = [claim("R1", "500.00"), claim("R2", "600.00", slip("400.00", shop="Shop R2"))]
    assert outcomes(audit(claims, ABOVE_500)) == [
        "approve 500.00",
        "hold 0.00 amount_mismatch approval_missing",
    ]


@pytest.mark.parametrize(
    ("cell", "action"), [("Rejected", "hold"), ("denied", "hold"), ("pending", "approve"), ("no", "approve")]
)
def test_a_refusal_holds_even_where_no_approval_is_needed(audit, cell, action):
    assert audit([claim("R1", "9.00", approval=cell)])[0].action == action


def test_approval_of_every_claim_is_unchecked_without_a_column(audit):
    assert outcomes(audit([claim("R1", "600.00")], rule("approval", 0))) == [PAID]
    assert outcomes(audit([claim("R1", "600.00", approval="")], rule("approval", 0))) == [HELD]


def test_a_kind_of_claim_needs_approval_with_or_without_a_column(audit):
    claims = [claim("R1", "600.00", category="software"), claim("R2", "600.00")]
    assert outcomes(audit(claims, rule("approval", 0, "software"))) == [HELD, PAID]


def test_a_purchase_split_under_a_threshold_is_a_hint(audit):
    claims = [
        claim(id, amount, merchant="Birch Stores") for id, amount in [("R1", "300.00"), ("R2", "450.00")]
    ]
    verdicts = audit([*claims, claim("R3", "400.00", merchant="Zenith Garage")], ABOVE_500)
    assert outcomes(verdicts) == ["approve 300.00", "approve 450.00", "approve 400.00"]
    assert hints(verdicts[1]) and not hints(verdicts[2])


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [("2026-04-01", "approve 9.00"), ("2026-04-02", "hold 0.00 late"), ("", "approve 9.00")],
)
def test_deadline(audit, submitted, expected):
    assert outcomes(audit([claim("R1", "9.00", submitted=submitted)], rule("deadline", 30))) == [expected]


@pytest.mark.parametrize(("submitted", "action"), [("2026-03-09", "approve"), ("2026-03-10", "hold")])
def test_a_deadline_in_working_days(audit, submitted, action):
    (verdict,) = audit([claim("R1", "9.00", submitted=submitted)], rule("deadline", 5, working_days=True))
    assert verdict.action == action


@pytest.mark.parametrize(
    ("field", "cells", "action"),
    [
        ("purpose", {"purpose": ""}, "hold"),
        ("purpose", {"purpose": "Site visit"}, "approve"),
        ("purpose", {}, "approve"),
        ("purpose", {"notes": ""}, "approve"),
        ("purpose", {"description": "Printer paper", "business purpose": ""}, "hold"),
        ("purpose", {"description": "", "business purpose": "Site visit"}, "approve"),
        ("attendees", {"attendees": ""}, "hold"),
        ("attendees", {"attendees": "Ada, Bo"}, "approve"),
        ("attendees", {}, "approve"),
    ],
)
def test_a_required_cell_in_a_column_that_the_file_has(audit, field, cells, action):
    assert audit([claim("R1", "9.00", **cells)], rule("claim_field", field=field))[0].action == action


@pytest.mark.parametrize(("amount", "result"), [("600.00", PAID), ("603.00", HELD)])
def test_an_approval_threshold_per_night_counts_the_nights(audit, amount, result):
    stay = claim("R1", amount, category="hotel", description="3 nights")
    assert outcomes(audit([stay], rule("approval", 200, "hotel", "night"))) == [result]


def test_a_habit_of_claiming_just_under_a_threshold_is_a_hint(audit):
    claims = [claim(f"R{n}", amount) for n, amount in enumerate(["499.00", "480.00", "500.00", "300.00"])]
    assert [hints(each) for each in audit(claims, ABOVE_500)] == [["just_under_threshold"]] * 3 + [[]]
    assert [hints(each) for each in audit(claims[1:], ABOVE_500)] == [[]] * 3


def test_a_date_after_the_submission_is_a_hint(audit):
    assert hints(audit([claim("R1", "9.00", submitted="2026-03-01")])[0]) == ["after_submission"]
