"""Columns whose names say little."""

import pytest

from auditcore.packet import load_packet


def read(tmp_path, header, *cells):
    (tmp_path / "in").mkdir()
    rows = [f"{cell},2026-03-0{day},{day}0.50" for day, cell in enumerate(cells, 1)]
    (tmp_path / "in/receipts.csv").write_text("\n".join([f"{header},Date,Amount", *rows]))
    return load_packet(tmp_path).table.columns[0].role


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("Stub", ["T-1", "T-2", "T-3", "T-7"], "id"),
        ("Request #", ["Q9", "Q10", "Q11", "Q12"], "id"),
        ("Entry", ["1", "2", "3", "4"], "id"),
        ("Item", ["B1", "B2", "B3", "B4"], "id"),
        ("Item", ["Toner", "Pens", "Paper", "Tape"], "description"),
        ("Claim", ["K1", "K2", "Claim", "K3"], "id"),
        ("Stub", ["T-1", "T-2", "T-3", "Total"], "id"),
        ("Entry", ["40", "12", "77", "5"], None),
        ("Project", ["P-1", "P-2", "P-3", "P-4"], None),
        ("Job", ["J-1", "J-1", "J-2", "J-2"], None),
        ("Receipt Ref", ["a1.txt", "a2.txt", "a3.txt", "a4.txt"], "attachment"),
        ("Budget line", ["Props", "Mileage", "Props", "Sets"], "category"),
        ("Freigabe / Approved by", ["Ada Lind", "", "Bo Reyes", ""], "approval"),
        ("Surveyor", ["Ada Lind", "Ada Lind", "Bo Reyes", "Bo Reyes"], "employee"),
        ("Haunt", ["Pier Hotel", "Pier Hotel", "Nook Cafe", "Nook Cafe"], None),
        ("Submission", ["EL-1", "EL-2", "EL-3", "EL-4"], "id"),
        ("Budget Category", ["Airtime", "Supplies", "Airtime", "Fees"], "category"),
        ("Bucket", ["Hotel", "Taxi", "Meals", "Parking"], "category"),
    ],
)
def test_the_values_give_the_role(tmp_path, header, cells, role):
    assert read(tmp_path, header, *cells) == role


def test_the_only_column_of_money_is_the_amount_though_its_name_suggests_a_conversion(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/receipts.csv").write_text("Date,Billed\n2026-03-02,10.50\n")
    packet = load_packet(tmp_path)
    assert str(packet.claims[0].amount) == "10.50"
    assert '"Billed" was taken for it' in packet.warnings[0]


def test_the_column_that_the_files_are_named_after_is_the_id(load):
    rows = "Trip Leg,Project,Net to Reimburse\nA1,P1,48.50\nA2,P2,48.50\n"
    packet = load(rows, ["receipt_texts/a1.txt", "receipt_texts/A2.txt"])
    assert [column.role for column in packet.table.columns] == ["id", None, "amount"]
    assert [claim.files for claim in packet.claims] == [("receipt_texts/a1.txt",), ("receipt_texts/A2.txt",)]


def test_a_line_s_date_comes_before_its_report_s(load):
    packet = load("Expense Report Date,Line Date,Amount\n2026-03-20,2026-03-02,10.50\n")
    assert [column.role for column in packet.table.columns][1] == "date"


def test_an_organisation_s_name_is_no_employee(load):
    packet = load("Body Name,Date,Amount\nFenwick Town Council,2026-03-02,10.50\n")
    assert packet.table.columns[0].role is None
