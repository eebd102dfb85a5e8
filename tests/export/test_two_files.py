import pytest

from auditcore import Refused
from auditcore.export import export
from auditcore.review.deciding import decide
from tests.packets import claim, five_flagged, rows_of, session_of, write_packet
from tests.systems import link


def exported(session):
    audit, missing = export(session)
    return rows_of(audit), missing.read_text(encoding="utf-8")


def test_a_plain_export_writes_the_two_files_and_nothing_else(tmp_path):
    rows, missing = exported(session_of(five_flagged(tmp_path)))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in", "out"]
    assert sorted(each.name for each in (tmp_path / "out").iterdir()) == [
        "missing_docs.md",
        "reimbursement_audit.csv",
    ]
    assert (
        (tmp_path / "out/reimbursement_audit.csv")
        .read_bytes()
        .startswith(b"receipt_id,employee,amount,category,issue,allowed_amount,recommended_action\n")
    )
    assert [(row["receipt_id"], row["allowed_amount"], row["recommended_action"]) for row in rows] == [
        ("R2", "400.00", "Reduce to 400.00 (not yet confirmed)"),
        ("R3", "0.00", "Reject (not yet confirmed)"),
        ("R4", "0.00", "Hold for the receipt, then 64.00 is payable (not yet confirmed)"),
        ("R5", "69.00", "Reduce to 69.00 (not yet confirmed)"),
        ("R6", "32.00", "Reduce to 32.00 (not yet confirmed)"),
    ]
    assert "| R4 | Bo Reyes | 64.00 | missing attachment: " in missing
    assert "Total claimed: 730.00 USD\n" in missing
    assert "Total allowed after policy caps: 531.00 USD\n" in missing
    assert "199.00 USD is 64.00 held, 105.00 reduced and 30.00 rejected" in missing
    assert "0 of 5. This is a draft" in missing


def test_a_decision_replaces_the_action_and_the_amount(tmp_path):
    session = session_of(five_flagged(tmp_path))
    decide(session, [3], "approve", reason="seen on paper")
    decide(session, [0, 1, 2, 4, 5], None)
    rows, missing = exported(session)
    assert [row["receipt_id"] for row in rows] == ["R2", "R3", "R4", "R5", "R6"]
    assert (rows[2]["allowed_amount"], rows[2]["recommended_action"]) == (
        "64.00",
        "Approve in full: seen on paper",
    )
    assert "Nothing to supply: the reviewer allowed it without" in missing
    assert "5 of 5.\n" in missing


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@cmd"])
def test_a_formula_is_made_inert(tmp_path, name):
    rows, _ = exported(session_of(write_packet(tmp_path, [claim("A", "9.00", None, employee=name)])))
    assert rows[0]["employee"] == f"'{name}"


def test_text_cannot_break_the_table(tmp_path):
    name = "Eve | <b>x</b>\n[link](y) \x1b[31m"
    rows, missing = exported(session_of(write_packet(tmp_path, [claim("A_1", "9.00", None, employee=name)])))
    (line,) = [line for line in missing.split("\n") if line.startswith("| A_1 ")]
    assert line.count("|") == 6
    assert r"Eve &#124; \<b\>x\</b\> \[link\](y)" in line
    assert "\x1b" not in missing + rows[0]["employee"]


def test_unread_files_and_unconverted_claims_stand_apart(tmp_path):
    claims = [claim("A", "9.00", None, currency="USD"), claim("B", "850.00", currency="MXN")]
    write_packet(tmp_path, claims)
    (tmp_path / "in/receipt_texts/A.docx").write_bytes(b"PK\x03\x04\x00\x00")
    _, missing = exported(session_of(tmp_path))
    assert "|" not in missing
    assert "- Claim A, Ada Lind, 9.00: " in missing
    assert "Total claimed: 9.00 USD" in missing
    assert "in neither total: 850.00 MXN" in missing


def test_with_no_currency_and_no_rule_the_file_says_so(tmp_path):
    _, missing = exported(session_of(write_packet(tmp_path, [claim("A", "9.00")], "Be nice.\n")))
    assert "Total claimed: 9.00\n" in missing
    assert "no rule was read from the policy" in missing


def test_out_may_not_lead_into_in(tmp_path):
    link(five_flagged(tmp_path) / "out", tmp_path / "in")
    with pytest.raises(Refused, match="never written"):
        export(session_of(tmp_path))


def test_a_waived_receipt_awaits_no_confirmation(tmp_path):
    write_packet(tmp_path, [claim("A", "9.00", None)], "Receipts are required over $25.\n")
    export(session_of(tmp_path))
    (row,) = rows_of(tmp_path / "out/reimbursement_audit.csv")
    assert row["recommended_action"] == "Approve in full"
