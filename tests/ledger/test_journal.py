from decimal import Decimal

import pytest

from auditcore.errors import Refused
from auditcore.review import payments
from tests.packets import claim, rows_of, session_of, write_packet


@pytest.fixture
def session(tmp_path):
    rows = [
        claim("A", "290.00", category="hotel", **{"cost centre": "Sales", "paid by": "company card"}),
        claim("B", "40.00", category="taxi", **{"cost centre": "Sales"}),
        claim("C", "25.00", category="Taxi", employee="=Bo", **{"cost centre": "Lab"}),
        claim("D", "8.00", employee="=Bo", account="6100", **{"cost centre": "Lab"}),
    ]
    session = session_of(write_packet(tmp_path / "june", rows))
    yield session
    session.release_lock()


def test_accounts_come_from_the_claim_or_else_from_the_mapping_which_is_asked_once(session):
    assert payments.unmapped(session) == ["hotel", "Taxi"]
    payments.map_accounts(session, {"TAXI": "Travel:Ground", "hotel": ""})
    assert payments.unmapped(session) == []
    rows = rows_of(payments.pay(session, True).folder / "journal.csv")
    assert [
        (row["Account Name"], row["Debits"], row["Credits"], row["Name"], row["Class"]) for row in rows
    ] == [
        ("6100", "8.00", "", "", "Lab"),
        ("Travel:Ground", "25.00", "", "", "Lab"),
        ("Travel:Ground", "40.00", "", "", "Sales"),
        ("hotel", "200.00", "", "", "Sales"),
        ("Company Card", "", "290.00", "", ""),
        ("Employee Reimbursements Payable", "", "33.00", "'=Bo", ""),
        ("Due from Employees", "50.00", "", "Ada Lind", ""),
    ]


def test_xero_takes_signed_amounts_and_a_date_in_words(session):
    payments.choose_books(session, {"journal": "xero", "card": "805"})
    payment = payments.pay(session, True)
    rows = rows_of(payment.folder / "journal.csv")
    assert sum(Decimal(row["*Amount"]) for row in rows) == 0
    assert {(row["*Narration"], row["*TaxRate"]) for row in rows} == {("Expense run 1, june", "Tax Exempt")}
    assert [row["*Amount"] for row in rows if row["*AccountCode"] == "805"] == ["-290.00"]
    day, month, year = rows[0]["*Date"].split()
    assert (int(day), month.isalpha(), year) == (int(payment.run.at[8:10]), True, payment.run.at[:4])


@pytest.mark.parametrize("books", [{"journal": "abacus"}, {"petty-cash": "1"}])
def test_an_unknown_setting_is_refused(session, books):
    with pytest.raises(Refused, match="The journal"):
        payments.choose_books(session, books)


def test_a_journal_too_long_to_import_is_split_into_balanced_files(tmp_path):
    rows = [claim(f"R{n}", f"{n}.50", None, employee=f"Person {n}") for n in range(1, 321)]
    session = session_of(write_packet(tmp_path, rows, "Receipts are required above $1000.\n"))
    payments.choose_books(session, {"journal": "xero"})
    files = [rows_of(file) for file in sorted(payments.pay(session, True).folder.glob("journal*"))]
    session.release_lock()
    assert [(len(each), sum(Decimal(row["*Amount"]) for row in each)) for each in files] == [
        (24, 0),
        (299, 0),
    ]
