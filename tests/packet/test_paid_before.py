"""Claims that a sheet says were paid are never paid again in silence."""

import pytest

from auditcore.model.claims import InputChoices
from auditcore.packet import load_packet
from tests.workbooks import xlsx

HEADER = "Date,Employee,Merchant,Amount"
MARCH = f"{HEADER}\n2026-03-04,Ada Voss,Elm Inn,10.00\n"


def february(header="", first="", second=None):
    second = first if second is None else second
    return (
        f"{HEADER},{header}\n2026-02-03,Ada Voss,Oak Cafe,20.00,{first}\n"
        f"2026-02-10,Bo Lind,Kestrel,30.00,{second}\n"
    )


def rows(text):
    return [line.split(",") for line in text.splitlines()]


def amounts(packet):
    return sorted(claim.amount for claim in packet.claims)


@pytest.mark.parametrize(
    "name",
    ["paid in February.csv", "Previously reimbursed.csv", "Expenses_Feb_PAID.csv", "Paid/claims.csv",
     "PaidClaims2026.csv", "bereits erstattet.csv", "Already paid - Ada Voss.csv", "paid last month.csv"],
)  # fmt: skip
def test_a_file_named_as_paid_is_left_out(load, name):
    packet = load(MARCH, {name: february()}, name="March.csv")
    assert amounts(packet) == [10]
    (warning,) = packet.warnings
    assert warning.startswith(f"in/{name}")
    assert "left out as paid already" in warning
    assert "take the file for claims" in warning
    assert {line.name: line.role for line in packet.inventory} == {"March.csv": "claims", name: "unused"}


@pytest.mark.parametrize(
    "name",
    ["Paid by me.csv", "paid in cash.csv", "To be reimbursed.csv", "Not yet paid.csv", "Unpaid.csv",
     "Personally paid March.csv", "Paid media/claims.csv", "paid out of pocket.csv", "privat bezahlt.csv"],
)  # fmt: skip
def test_other_names_that_speak_of_paying_are_claims(load, name):
    packet = load(MARCH, {name: february()}, name="March.csv")
    assert (amounts(packet), packet.warnings) == ([10, 20, 30], ())


@pytest.mark.parametrize("name", ["receipts.xlsx", "Claims.xlsx"])
def test_a_tab_named_as_paid_is_left_out(load, name):
    packet = load(xlsx({"Paid in February": rows(february()), "March": rows(MARCH)}), name=name)
    assert amounts(packet) == [10]
    assert ['sheet "Paid in February"' in warning for warning in packet.warnings] == [True]
    assert [line.role for line in packet.inventory] == ["claims"]


@pytest.mark.parametrize(
    ("title", "claimed"),
    [("Acme Ltd - claims paid in February", [10]), ("Already reimbursed", [10]),
     ("Approved claims are paid in March", [10, 20, 30]), ("Amount already paid:", [10, 20, 30])],
)  # fmt: skip
def test_a_title_may_say_so_but_not_an_instruction(load, title, claimed):
    assert amounts(load(MARCH, {"b.csv": f"{title}\n{february()}"}, name="a.csv")) == claimed


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Date reimbursed", "27/02/2026"), ("Reimbursed?", "Yes"), ("Status", "Reimbursed"),
     ("Erstattet am", "27.02.2026")],
)  # fmt: skip
@pytest.mark.parametrize(("is_whole", "claimed"), [(True, [10]), (False, [10, 30])])
def test_rows_with_a_record_of_their_payment_are_left_out(load, header, cell, is_whole, claimed):
    packet = load(MARCH, {"log.csv": february(header, cell, cell * is_whole)}, name="March.csv")
    assert amounts(packet) == claimed
    assert [f'"{header}"' in warning and "left out" in warning for warning in packet.warnings] == [True]


@pytest.mark.parametrize("columns", [("Paid on", "2026-02-27"), ("Payment reference", "BACS 0227")])
def test_one_payment_for_purchases_of_several_days_is_a_run(load, columns):
    packet = load(MARCH, {"log.csv": february(*columns)}, name="March.csv")
    assert amounts(packet) == [10]
    assert ["left out as paid already" in warning for warning in packet.warnings] == [True]


@pytest.mark.parametrize(
    "columns",
    [("Paid by", "Ada"), ("Paid with", "Visa 4417"), ("Date paid", "2026-02-05", "2026-02-12"),
     ("Paid on", "2026-02-03", "2026-02-11"), ("Paid on", "Visa"), ("Reimbursed", "20.00", "30.00"),
     ("Reimbursed on", ""), ("Payment reference", "n/a"), ("To be reimbursed", "Yes"), ("Reimbursed?", "No"),
     ("Due date", "2026-02-27"), ("Status", "Settled")],
)  # fmt: skip
def test_how_and_when_the_employee_paid_is_no_such_record(load, columns):
    packet = load(MARCH, {"form.csv": february(*columns)}, name="March.csv")
    assert (amounts(packet), packet.warnings) == ([10, 20, 30], ())


@pytest.mark.parametrize(
    "columns",
    [("Date paid", "2026-02-27"), ("Status", "Paid"), ("Paid with,Payment ref", "Visa,TX81"),
     ("Payment ref", "UPI 5512", "UPI 7730"), ("Paid on", "2026-02-05", "2026-02-12")],
)  # fmt: skip
def test_a_payment_that_may_be_either_is_a_warning(load, columns):
    packet = load(MARCH, {"form.csv": february(*columns)}, name="March.csv")
    assert amounts(packet) == [10, 20, 30]
    assert ["may have been paid already" in warning for warning in packet.warnings] == [True]


def test_paid_claims_are_read_with_a_warning_where_there_are_no_others(load):
    packet = load(february("Reimbursed on", "2026-02-27"), name="export.csv")
    assert amounts(packet) == [20, 30]
    assert ["may have been paid already" in warning for warning in packet.warnings] == [True]


def test_a_row_that_is_not_reimbursed_yet_is_due(load):
    (claim,) = load(february("Reimbursed?", "Yes", "No"), name="log.csv").claims
    assert (claim.amount, claim.company_paid) == (30, False)


def test_no_row_is_taken_out_of_receipts_csv(load):
    packet = load(february("Reimbursed on", "2026-02-27", ""))
    assert amounts(packet) == [20, 30]
    assert packet.warnings[0].startswith("in/receipts.csv, line 2: ")


def test_the_reviewer_may_take_the_file_for_claims(load, tmp_path):
    load(MARCH, {"paid.csv": february()}, name="March.csv")
    packet = load_packet(tmp_path, InputChoices(files={"paid.csv": "claims"}), ocr=False)
    assert amounts(packet) == [10, 20, 30]


def test_a_claim_that_is_also_among_the_paid_ones_is_named(load):
    packet = load(f"{MARCH}10/02/2026,Bo Lind,Kestrel,30\n", {"paid.csv": february()}, name="March.csv")
    assert "in/March.csv, line 3: the date and amount are those of a paid claim" in "".join(packet.warnings)
