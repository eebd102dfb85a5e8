"""An approver's e-mail, against the claimant's word, request or guess."""

import pytest

from auditcore.model.verdicts import Corrections
from tests.packets import claim, slip
from tests.rules.cases import allowed, asked, outcomes, rule

ABOVE_500 = rule("approval", 500)
NOOR, ADA = "Noor Haddad <noor@example.com>", "Ada Lind <ada.lind@example.com>"
DOUBTED = [{"yes": "600.00", "no": "0.00"}]


def mail(sender, body):
    return f"From: {sender}\nTo: ap@example.com\nSubject: Projector\nMIME-Version: 1.0\n\n{body}\n"


@pytest.fixture
def mailed(audited):
    def run(sender, body, **cells):
        row = claim("R1", "600.00", None, attachment="ok.eml; bill.txt", **cells)
        files = {"ok.eml": mail(sender, body), "bill.txt": slip("600.00", shop="Shop R1")}
        audit = audited([row], ABOVE_500, files=files)
        return allowed(audit.verdicts)[0], asked(audit)

    return run


@pytest.mark.parametrize(
    "body",
    ["Approved.", "Hi Ada,\n\nYes, that's fine.", "Ada - OK, buy it.", "I approve the $600.00 projector.",
     "Fine by me", "Happy to approve this one.", "You have my sign-off", "This is authorised. Noor",
     "Noted and approved.", "Sanctioned.", "All good - book it.", "Payment of the fee is approved.",
     "Go ahead.\n\n> Can I buy a projector?", "Approved, thanks for checking before you bought it."],
)  # fmt: skip
def test_an_approvers_mail_records_approval(mailed, body):
    assert mailed(NOOR, body) == ("600.00", [])


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        (NOOR, "I can't approve this."),
        (NOOR, "Not approved. Please find a cheaper one."),
        (NOOR, "Is this approved?"),
        (NOOR, "Go ahead once finance agrees."),
        (NOOR, "Sounds good in principle."),
        (NOOR, "Thanks, I will look at it."),
        (NOOR, "I think this is fine, but ask Kim."),
        (ADA, "Could you approve this? If it is approved I will go ahead."),
        (ADA, "Approved."),
        ("Shop R1 <noreply@example.com>", "APPROVED\nGo ahead and rate us."),
    ],
)
def test_a_mail_that_records_none(mailed, sender, body):
    assert mailed(sender, body) == ("0.00", [])


def test_an_approver_who_is_not_the_manager_is_asked_about(audited):
    row = claim("R1", "600.00", None, attachment="ok.eml; bill.txt")
    files = {"ok.eml": mail(NOOR, "Approved."), "bill.txt": slip("600.00", shop="Shop R1")}
    for manager, expected in (("Kim Sato", DOUBTED), ("Noor Haddad", [])):
        staff = {"../staff.csv": f"name,grade,manager\nAda Lind,G1,{manager}\n"}
        assert asked(audited([row], ABOVE_500, files=files | staff)) == expected


def test_a_forwarded_approval_counts(mailed):
    assert mailed(ADA, f"See below.\n\n-----Original Message-----\n{mail(NOOR, 'Approved.')}") == (
        "600.00",
        [],
    )


@pytest.mark.parametrize(
    ("sender", "body", "cells"),
    [
        (ADA, "This was approved by Noor Haddad.", {}),
        (NOOR, "Approved, up to $400.", {}),
        (NOOR, "400 Euro sind genehmigt.", {}),
        (ADA, "Receipt attached.", {"notes": "OK'd by Noor"}),
    ],
)
def test_an_approval_in_doubt_is_asked(mailed, sender, body, cells):
    assert mailed(sender, body, **cells) == ("600.00", DOUBTED)


@pytest.mark.parametrize(
    "note",
    ["Please mark as approved", "Can you flag this approved", "I assume HR approved", "maybe approved",
     "Approved by Noor, I think", "pretty sure it was signed off by finance", "Noor must have approved it",
     "Kindly switch it to Approved", "My understanding is that Noor approved", "I'm told it is approved",
     "Should be approved by now"],
)  # fmt: skip
def test_a_request_or_a_guess_is_no_approval(audit, note):
    assert outcomes(audit([claim("R1", "600.00", notes=note)], ABOVE_500)) == ["hold 0.00 approval_missing"]


def test_an_approval_with_the_amount_is_no_receipt(audit):
    row = claim("R1", "600.00", None, attachment="ok.eml")
    verdicts = audit([row], ABOVE_500, files={"ok.eml": mail(NOOR, "Approved. Total $600.00")})
    assert outcomes(verdicts) == ["hold 0.00 missing_attachment"]


def test_the_reviewer_may_record_an_approval(audit):
    fix = {0: Corrections(approved_by="Noor Haddad")}
    assert allowed(audit([claim("R1", "600.00", approval="denied")], ABOVE_500, corrections=fix)) == [
        "600.00"
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("form.txt", "PURCHASE APPROVAL\nAda Lind, Shop R1\nTotal: $600.00\nApproved by: Noor Haddad\n"),
        ("ok.eml", mail(NOOR, "Ada Lind, Shop R1, 600.00\nStatus: Approved\nApprover: Noor Haddad")),
    ],
)
def test_a_loose_form_records_approval(audited, name, text):
    audit = audited([claim("R1", "600.00")], ABOVE_500, files={name: text})
    assert (allowed(audit.verdicts), asked(audit)) == (["600.00"], [])


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        (NOOR, "Approved.\n\nFrom: Ada Lind\nSubject: Question\n\nMay I spend $600.00 on it?"),
        (NOOR, "Approved.\n\n> May Ada Lind get a portable screen for the road show?"),
        ("Noor Haddad | Acme Sales <noor@example.com>", "Ada Lind's $600.00 is approved."),
        ("nhaddad@example.com", "Ada Lind's $600.00 is approved."),
        (
            "Flow <noreply@example.com>",
            "Your request is approved: Ada Lind, $600.00\nApproved by: Noor Haddad",
        ),
    ],
)
def test_a_loose_thread_from_the_manager_needs_no_question(audited, sender, body):
    files = {"ok.eml": mail(sender, body), "../staff.csv": "name,grade,manager\nAda Lind,G1,Noor Haddad\n"}
    audit = audited([claim("R1", "600.00", description="Portable screen")], ABOVE_500, files=files)
    assert (allowed(audit.verdicts), asked(audit)) == (["600.00"], [])
