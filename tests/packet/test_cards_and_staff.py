"""The company card's statement, the staff list and loose approvals, set against the claims."""

import pytest

from auditcore.packet import as_login, logins
from tests.months import HEADER, form, load_month, write_month
from tests.packets import slip

STAY = "Zoë Müller,2026-03-10,Quayside Hotel,1 night,140.00"
CARD = "Cardholder,Card number,Posting date,Description,Amount"


def reconciled(tmp_path, *charges, claims=None, name="card statement.csv"):
    return load_month(tmp_path, {"march.csv": claims or form(STAY), name: form(*charges, header=CARD)})


@pytest.mark.parametrize(
    ("charge", "sure"),
    [
        ("ZOE MUELLER,1234,2026-03-17,QUAYSIDE HTL LEEDS,140.00", True),
        ('"MULLER, ZOE K",1234,2026-03-08,SQ *QUAYSIDEHOTEL,140.00', True),
        ("MS Z MULLER,1234,2026-03-11,QYSD HOTEL,140.00", True),
        ("ZOE MULLER,1234,2026-03-11,QUAYSIDE HOTEL,154.00", False),
        ("ZOE MULLER,1234,2026-03-11,NORTHERN LODGINGS PLC,140.00", False),
        (",1234,2026-03-11,QUAYSIDE HOTEL,140.00", False),
        ("ZOE MULLER,1234,2026-03-18,QUAYSIDE HOTEL,140.00", None),
        ("ZOE MULLER,1234,2026-03-07,QUAYSIDE HOTEL,140.00", None),
        ("ZOE BRANDT,1234,2026-03-11,QUAYSIDE HOTEL,140.00", None),
        ("SUSANNE MULLER,1234,2026-03-11,QUAYSIDE HOTEL,140.00", False),
        ("ZOE MULLER,1234,2026-03-11,QUAYSIDE HOTEL,23.00", None),
    ],
)
def test_a_charge_is_the_claims_by_holder_amount_merchant_and_date(tmp_path, charge, sure):
    packet = reconciled(tmp_path, charge)
    assert [match.sure for match in packet.on_card.values()] == ([] if sure is None else [sure])
    assert len(packet.unclaimed_charges) == (sure is None)


def test_the_receipt_names_the_merchant_where_the_claim_does_not(tmp_path):
    write_month(tmp_path / "in", {"a.txt": slip("140.00", shop="Quayside Hotel", date="2026-03-10")})
    claims = form(STAY.replace("Quayside Hotel", ""))
    assert (
        reconciled(tmp_path, "ZOE MULLER,1234,2026-03-12,QUAYSIDE HTL,140.00", claims=claims).on_card[0].sure
    )


def test_a_charge_explains_one_claim_and_a_refunded_one_none(tmp_path):
    charge = "ZOE MULLER,1234,2026-03-12,QUAYSIDE HOTEL,140.00"
    twice = form(STAY, STAY.replace("03-10", "03-11"))
    assert list(reconciled(tmp_path / "a", charge, claims=twice).on_card) == [1]
    packet = reconciled(tmp_path / "b", charge, "ZOE MULLER,1234,2026-03-14,QUAYSIDE HOTEL,-140.00")
    assert (packet.on_card, packet.unclaimed_charges) == ({}, [])


def test_a_claim_that_says_it_was_on_the_card_takes_its_charge(tmp_path):
    claims = form(f"{STAY},Company card", header=f"{HEADER},Paid by")
    packet = reconciled(tmp_path, "ZOE MULLER,1234,2026-03-12,QUAYSIDE HOTEL,140.00", claims=claims)
    assert (packet.on_card, packet.unclaimed_charges) == ({}, [])


@pytest.mark.parametrize(("name", "sure"), [("my visa statement", False), ("corporate card statement", True)])
def test_a_statement_in_the_claimants_folder_may_be_of_their_own_card(tmp_path, name, sure):
    packet = reconciled(tmp_path, "ZOE MULLER,1234,2026-03-12,QUAYSIDE HOTEL,140.00", name=f"Zoe/{name}.csv")
    assert packet.on_card[0].sure is sure


STAFF = form(
    "Ada Lind,E1,ada@example.org,Director,Bo Reyes",
    "Sam Roy,E2,sam@example.org,Junior,Ada Lind",
    "Sam Roy,E3,roy@example.org,Senior,Ada Lind",
    header="Name,Employee id,E-mail,Grade,Manager",
)


def test_the_staff_list_fills_in_claims_and_tells_namesakes_apart(tmp_path):
    people = ['"LIND, Ada",', "A. Lind,", "Sam Roy,roy@example.org", "Sam Roy,", "Cy Holm,"]
    rows = [f"{person},2026-03-02,Taxi,9.00" for person in people]
    claims = form(*rows, header="Employee,E-mail,Date,Description,Amount")
    packet = load_month(tmp_path, {"march.csv": claims, "people.csv": STAFF})
    assert [(claim.employee, claim.employee_id, claim.grade, claim.manager) for claim in packet.claims] == [
        ("LIND, Ada", "E1", "Director", "Bo Reyes"),
        ("Ada Lind", "E1", "Director", "Bo Reyes"),
        ("Sam Roy", "E3", "Senior", "Ada Lind"),
        ("Sam Roy", "", "", ""),
        ("Cy Holm", "", "", ""),
    ]
    assert any("several people called Sam Roy" in each for each in packet.warnings)
    assert any("does not have Cy Holm" in each for each in packet.warnings)


@pytest.mark.parametrize(
    "says",
    ["Approved, Ada: total $640.00.", "Ada, go ahead with the Tilde Summit.", "OK for the conference pass"],
)
def test_an_approval_goes_to_the_claim_that_it_speaks_of_and_is_no_receipt(tmp_path, says):
    claims = form(
        "Ada Lind,2026-03-02,Tilde Summit,Conference pass,640.00",
        "Ada Lind,2026-03-04,Quayside Hotel,Three nights for the conference,710.00",
        "Bo Reyes,2026-03-02,Tilde Summit,Conference pass,640.00",
    )
    mail = f"From: Kim Oda <kim@example.org>\nTo: Ada Lind\nDate: 2 Mar 2026 09:00 +0000\n\n{says}\n"
    packet = load_month(
        tmp_path, {"march.csv": claims, "re.eml": mail, "a.txt": slip("9.00", "VISA APPROVED")}
    )
    assert packet.approvals == {0: ("re.eml",)}
    assert not any(claim.files for claim in packet.claims)
    assert [line.role for line in packet.inventory] == ["receipt", "claims", "approval"]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("From: kim@example.org\nSubject: RE: desk\n\nSure, buy it for $640.00, Ada.", "approval"),
        ("From: shop@example.org\nSubject: RE: desk\n\nYour receipt, Ada. Total $640.00", "receipt"),
        ("Purchase approval\nAda's desk\n2026-03-01\nTotal 640.00\nApproved by Kim Oda", "approval"),
        (slip("640.00", "Desk 640.00", "Approved by Kim Oda"), "receipt"),
    ],
)
def test_a_total_does_not_make_an_approval_a_receipt(tmp_path, text, role):
    packet = load_month(tmp_path, {"m.csv": form("Ada Lind,2026-03-02,Oak Works,Desk,640.00"), "a.txt": text})
    assert (packet.inventory[0].role, bool(packet.approvals)) == (role, role == "approval")


@pytest.mark.parametrize(
    ("more", "sure"),
    [
        ({}, False),
        ({"staff.csv": "Name,Grade,Card (last 4)\nAda Lind,A,417\nBo Reyes,A,9921\n"}, True),
        ({"a.txt": slip("18.40", "VISA ****0417")}, True),
        ({"a.txt": slip("18.40", "VISA ****5555")}, False),
    ],
)
def test_a_cards_number_says_whose_it_is(tmp_path, more, sure):
    month = {
        "m.csv": form("Ada Lind,2026-03-02,Corner Shop,Paper,18.40"),
        "card.csv": form("xx0417,2026-03-03,CORNER SHOP,18.40", header="Card no.,Posted,Payee,Debit"),
    }
    assert load_month(tmp_path, month | more).on_card[0].sure == sure


@pytest.mark.parametrize("login", ["AL", "alind", "linda", "adalind", "ada.lind"])
def test_the_staff_list_gives_the_name_for_initials_or_a_login(tmp_path, login):
    staff = "Name,E-mail,Grade\nAda Lind,ada.lind@example.org,A\nBo Lind,bo@example.org,B\n"
    packet = load_month(tmp_path, {"m.csv": form(f"{login},2026-03-02,Elm,Paper,18.40"), "staff.csv": staff})
    assert (packet.claims[0].employee, packet.claims[0].grade) == ("Ada Lind", "A")


@pytest.mark.parametrize(
    ("written", "name", "fits"),
    [("aevans", "Ada Evans", True), ("kmueller", "Kim Müller", True), ("k.oda", "Dr Kim Oda", True),
     ("kimoda", "Kim Lee Oda", True), ("koda2", "Kim Oda", False), ("ko", "Kim Oda", False)],
)  # fmt: skip
def test_the_logins_of_a_name(written, name, fits):
    assert (as_login(written) in logins(name)) == fits


@pytest.mark.parametrize(("claimant", "holder"), [("Ada Lind", "OFFICE CARD 2"), ("佐藤 健", "KEN SATO")])
def test_a_shared_card_or_a_name_in_another_script_is_a_question(tmp_path, claimant, holder):
    month = {
        "m.csv": form(f"{claimant},2026-03-02,Corner Shop,Paper,18.40"),
        "card.csv": form(f"{holder},2026-03-03,CORNER SHOP,18.40", header="Cardholder,Posted,Payee,Debit"),
    }
    assert load_month(tmp_path, month).on_card[0].sure is False


@pytest.mark.parametrize(
    ("shop", "listed"), [("Deutsche Bahn", "DB VERTRIEB"), ("Zoom", "PAYPAL *ZOOMVIDEOCO")]
)
def test_a_statement_gives_initials_or_runs_a_name_on(tmp_path, shop, listed):
    month = {
        "m.csv": form(f"Ada Lind,2026-03-02,{shop},Work,18.40"),
        "card.csv": form(f"ADA LIND,2026-03-03,{listed},18.40", header="Cardholder,Posted,Payee,Debit"),
    }
    assert load_month(tmp_path, month).on_card[0].sure


def test_the_lists_coded_grade_replaces_a_job_title_on_the_claim(tmp_path):
    claims = form("Ada Lind,2026-03-02,Fern Deli,Lunch,18.40,Surveyor", header=f"{HEADER},Designation")
    staff = "Name,Staff ID,Designation,Job group\nAda Lind,E1,Surveyor,B\nBo Reyes,E2,Driver,A\n"
    assert load_month(tmp_path, {"march.csv": claims, "staff.csv": staff}).claims[0].grade == "B"


def test_a_reply_that_approves_a_sum_with_its_tax_is_no_receipt(tmp_path):
    mail = "From: Kim Roe <kim@example.com>\nTo: Zoë Müller <zoe@example.com>\nSubject: Re: hotel\n\n"
    mail += "I approve the Quayside Hotel at $140.00 including HST.\n\n> With tax it comes to $140.00.\n"
    assert load_month(tmp_path, {"march.csv": form(STAY), "re.eml": mail}).approvals == {0: ("re.eml",)}
