import datetime
import email
import email.policy
import zipfile
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from auditcore import Refused
from auditcore.export import EXTRAS, export, outdated_warning
from auditcore.review.deciding import decide, note, undo
from auditcore.review.warnings import warnings
from tests.packets import claim, five_flagged, rows_of, session_of, slip, write_packet


def drafts(folder):
    files = sorted((folder / "out/notices").iterdir())
    return [email.message_from_bytes(file.read_bytes(), policy=email.policy.default) for file in files]


@pytest.mark.parametrize("extra", ["payments", "notices"])
def test_payments_and_notices_need_every_flagged_claim_decided(tmp_path, extra):
    with pytest.raises(Refused, match="5 flagged claims are undecided"):
        export(session_of(five_flagged(tmp_path)), [extra])
    assert not (tmp_path / "out").exists()


def test_payments_and_company_cards_add_up_to_the_total_allowed(tmp_path):
    cells = [
        ("10.10", "Ada Lind", "Sales", "employee"),
        ("20.25", "ADA LIND", "Sales", "employee"),
        ("-5.00", "Ada Lind", "Sales", "employee"),
        ("7.00", "Ada Lind", "Lab", "employee"),
        ("99.99", "Bo Reyes", "Lab", "company card"),
    ]
    claims = [
        claim(f"R{number}", amount, **{"employee": name, "cost centre": centre, "paid by": payer})
        for number, (amount, name, centre, payer) in enumerate(cells)
    ]
    session = session_of(write_packet(tmp_path, claims))
    export(session, ["payments"])
    rows = rows_of(tmp_path / "out/payments.csv")
    assert [tuple(row.values()) for row in rows] == [
        ("Ada Lind", "Lab", "7.00", "USD", "1"),
        ("Ada Lind", "Sales", "25.35", "USD", "3"),
    ]
    assert sum(Decimal(row["amount"]) for row in rows) + Decimal("99.99") == session.audit.totals.allowed


def test_a_notice_holds_only_the_employees_own_claims(tmp_path):
    shared = slip("30.00", shop="Kiosk", number="4410")
    claims = [
        claim("FIRST", "30.00", shared, merchant="Kiosk", email="ada@example.com"),
        claim("Z1", "30.00", shared, merchant="Kiosk", employee="Zoë Müller", email="zoe@example.com"),
        claim("Z2", "260.00", employee="Zoë Müller", category="hotel", email="zoe@example.com"),
        claim("Z3", "12.00", None, employee="Zoë Müller", email="zoe@example.com"),
    ]
    export(session_of(write_packet(tmp_path, claims)), ["notices"], accept_recommendations=True)
    (draft,) = drafts(tmp_path)
    body = draft.get_content()
    assert (draft["To"], draft.defects) == ("zoe@example.com", [])
    for said in (
        "Hello Zoë Müller",
        "200.00 USD is allowed.",
        "Hotel: at most $200 per night.",
        "Please send the receipt.",
    ):
        assert said in body
    assert "FIRST" not in body
    assert "Ada" not in body


def test_no_name_alters_a_header_or_a_path(tmp_path):
    hostile = claim(
        "A", "9.00", None, employee="../../x\r\nBcc: e@example.com", email="a@example.com\nBcc: e@example.com"
    )
    claims = [hostile, claim("B", "9.00", None, employee="李雷"), claim("C", "9.00", None, employee="韩梅")]
    written = export(session_of(write_packet(tmp_path, claims)), ["notices"], accept_recommendations=True)
    assert [file.parent for file in written[2:]] == [tmp_path / "out/notices"] * 3
    assert all(draft["Bcc"] is None and draft["To"] is None for draft in drafts(tmp_path))


def test_an_outdated_draft_is_removed_but_no_other_file(tmp_path):
    session = session_of(write_packet(tmp_path, [claim("A", "9.00", None)]))
    export(session, ["notices"], accept_recommendations=True)
    (tmp_path / "out/notices/mine.eml").write_text("Subject: mine\n\nkeep")
    decide(session, [0], "approve", reason="seen")
    export(session, ["notices"])
    assert [draft["Subject"] for draft in drafts(tmp_path)] == ["mine"]


def test_the_workbook_has_real_numbers_and_dates_and_no_formula(tmp_path):
    claims = [claim("007", "260.50", category="hotel", employee="Zoë", description="=1+1")]
    session = session_of(write_packet(tmp_path, claims))
    note(session, [0], "asked on Monday")
    file = export(session, ["workbook"])[-1]
    book = CalamineWorkbook.from_path(file)
    assert book.sheet_names == ["Claims", "Findings", "Hints", "Unchecked clauses", "Summary"]
    row = dict(zip(*book.get_sheet_by_name("Claims").to_python(), strict=True))
    assert (row["Receipt ID"], row["Employee"], row["Description"]) == ("007", "Zoë", "=1+1")
    assert (row["Date"], row["Claimed"], row["Allowed"]) == (datetime.date(2026, 3, 2), 260.5, 200)
    assert row["Notes"] == "asked on Monday"
    sheet = zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml").decode()
    assert ("<f>" in sheet, "<autoFilter" in sheet, 'state="frozen"' in sheet) == (False, True, True)


def test_the_log_keeps_undone_decisions_and_the_hashes(tmp_path):
    session = session_of(five_flagged(tmp_path))
    decide(session, [1], "reject", reason="private stay")
    undo(session)
    first, second = rows_of(export(session, ["log"])[-1])
    assert [first[key] for key in ("reviewer", "receipt_id", "action", "reason", "undone_by_step")] == [
        "kim", "R2", "reject", "private stay", "2",
    ]  # fmt: skip
    assert f"policy.md={session.hashes['policy.md']}" in first["input_hashes"]
    assert "receipts.csv=" in first["input_hashes"]
    assert second["event"] == "undo"


def test_the_same_review_gives_the_same_bytes(tmp_path):
    decide(first := session_of(five_flagged(tmp_path)), range(6), None)
    before = {file: file.read_bytes() for file in export(first, EXTRAS)}
    assert before == {file: file.read_bytes() for file in export(session_of(tmp_path), EXTRAS)}


def test_namesakes_are_paid_and_written_to_apart(tmp_path):
    people = [("Lê Hùng", ""), ("Lê Hưng", ""), ("Wei Lu", "w1@example.com"), ("Wei Lu", "w2@example.com")]
    claims = [
        claim(f"R{n}", "90.00", slip(f"2{n}.00", shop=f"Shop R{n}"), employee=name, email=address)
        for n, (name, address) in enumerate(people)
    ]
    session = session_of(write_packet(tmp_path, claims))
    export(session, ["payments", "notices"], accept_recommendations=True)
    rows = rows_of(tmp_path / "out/payments.csv")
    assert [(row["employee"], row["email"]) for row in rows] == people
    assert [row["amount"] for row in rows] == ["20.00", "21.00", "22.00", "23.00"]
    assert len(drafts(tmp_path)) == 4
    assert "go with the name Wei Lu." in warnings(session)[0]


def test_closing_is_told_of_an_export_that_is_out_of_date(tmp_path):
    session = session_of(five_flagged(tmp_path))
    export(session, ["payments"], accept_recommendations=True)
    decide(session, range(6), None)
    assert outdated_warning(session) == ""
    decide(session, [1], "reject", reason="private stay")
    assert "payments.csv, reimbursement_audit.csv" in outdated_warning(session)
