import datetime
import email
import email.policy

import pytest

from auditcore.export import export
from auditcore.review.deciding import decide
from auditcore.review.payments import pay
from tests.packets import POLICY, claim, session_of, slip, write_packet


def notice(session):
    file = export(session, ["notices"], accept_recommendations=True)[-1]
    return email.message_from_bytes(file.read_bytes(), policy=email.policy.default)


def text(session):
    return notice(session).get_content().replace("\r\n", "\n")


def test_the_reason_that_decided_the_amount_leads(tmp_path):
    stay = claim("A", "300.00", slip("260.00", shop="Shop A"), category="hotel")
    said = text(session_of(write_packet(tmp_path, [stay])))
    assert said.index("Reason: it is above the hotel cap. The limit is 200.00") < said.index(
        "Also: the receipt is for 260.00"
    )
    assert "You will be paid 200.00 USD. You claimed 300.00 USD." in said


def test_a_finding_that_the_reviewer_overrode_is_no_reason(tmp_path):
    session = session_of(write_packet(tmp_path, [claim("A", "260.00", category="hotel")]))
    decide(session, [0], "reject", reason="the stay was private")
    assert "  This claim is not paid.\n  Reason: the stay was private\n\n" in text(session)
    assert "cap" not in text(session)


def test_a_reviewers_hold_names_no_waived_receipt(tmp_path):
    session = session_of(
        write_packet(tmp_path, [claim("A", "9.00", None)], "Receipts are required over $25.\n")
    )
    decide(session, [0], "hold", reason="the project's number, please")
    assert "  On hold.\n  Reason: the project's number, please\n\n" in text(session)


def test_a_limit_of_this_program_is_not_put_to_the_employee(tmp_path):
    folder = write_packet(tmp_path, [claim("A", "9.00", None)], files={"A.rtf": "{\\rtf1 Total 9.00}"})
    assert "  On hold.\n  We are still checking this claim, and" in text(session_of(folder))


def test_the_sum_is_what_the_run_pays(tmp_path):
    claims = [
        claim("A", "100.00", **{"paid by": "employee"}),
        claim("B", "230.00", category="hotel", **{"paid by": "company card"}),
    ]
    session = session_of(write_packet(tmp_path, claims))
    said = text(session)
    assert "You will be paid 70.00 USD. You claimed 100.00 USD." in said
    assert "30.00 USD of it is not allowed and is yours to repay" in said
    assert pay(session, accept_recommendations=True).total == 70
    assert "There is nothing more to pay you" in text(session)
    assert "You have already been paid 70.00 USD" in text(session)


def test_no_id_made_from_a_row_number_is_shown(tmp_path):
    folder = write_packet(tmp_path, [], files={"a.txt": slip("9.00", shop="Kiosk", number="71")})
    row = "Ada Lind,2026-03-02,Kiosk,9.00,a.txt\n"
    (folder / "in/receipts.csv").write_text(f"name,date,merchant,amount,file\n{row}{row}", encoding="utf-8")
    said = text(session_of(folder))
    assert "it is the same purchase as your other claim of 2026-03-02, Kiosk" in said
    assert "row-" not in said


@pytest.mark.parametrize(
    ("reviewer", "sender"),
    [
        ("Kim Lee <kim@example.com>", "Kim Lee <kim@example.com>"),
        ("kim", "Accounts payable <accounts-payable@example.invalid>"),
    ],
)
def test_the_headers(tmp_path, reviewer, sender):
    claims = [claim("A", "9.00", None, employee="Lind, Zoë", email="Zoë Lind <zoe@example.com>")]
    session = session_of(write_packet(tmp_path, claims), reviewer=reviewer)
    decide(session, [0], None)
    draft = notice(session)
    assert (draft["From"], draft["To"]) == (sender, '"Lind, Zoë" <zoe@example.com>')
    assert draft["Date"].datetime == datetime.datetime.fromisoformat(session.log.steps[-1].at)


@pytest.mark.parametrize(
    ("code", "claimed", "allowed"), [("JPY", "260", "200"), ("KWD", "260.125", "200.000")]
)
def test_every_file_has_the_currencys_decimals(tmp_path, code, claimed, allowed):
    stay = claim("A", claimed, slip(f"{code} {claimed}", shop="Shop A"), category="hotel", currency=code)
    session = session_of(write_packet(tmp_path, [stay], POLICY.replace("$", f"{code} ")))
    assert f"You will be paid {allowed} {code}. You claimed {claimed} {code}." in text(session)
    decide(session, [0], None)
    audit, missing = (file.read_text(encoding="utf-8") for file in export(session))
    assert f",{claimed},hotel," in audit
    assert f",{allowed},Reduce to {allowed}\n" in audit
    assert f"Total claimed: {claimed} {code}\n" in missing
