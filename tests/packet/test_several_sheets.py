"""Forms from several people as one packet, and what each sheet is taken for."""

import datetime
from decimal import Decimal

import pytest

from auditcore.errors import ColumnQuestion
from auditcore.model.claims import InputChoices
from auditcore.packet.columns import claim_tables, read_claims
from auditcore.packet.sheet_roles import role_of
from auditcore.packet.table import read_sheets
from tests.workbooks import xlsx

FORM = "Date,Category,Vendor,Amount\n2026-03-04,Taxi,Kestrel,10.00\n"


def read(files, **choices):
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    sheets = [sheet for name, data in contents.items() for sheet in read_sheets(name, data)]
    tables = claim_tables(sheets, InputChoices(**choices), files)
    none = [()] * sum(len(table.employees) for table in tables)
    return read_claims(tables, InputChoices(**choices), none, none, tuple)


def test_forms_with_different_columns_and_languages_make_one_packet():
    claims, table, warnings = read(
        {
            "a.csv": "Name:;Jonas Weber;;Personalnummer:;4711\nEingereicht am:;31.03.2026\n"
            "Nr.;Datum;Kostenart;Betrag;Projekt\n1;04.03.2026;Taxi;1.234,50;P7\n2;14.03.2026;Hotel;90,00;P7\n",
            "b.csv": "Nom :;Roux;Prénom :;Léa\n"
            "N°;Montant TTC;Date;Commerçant;Client\n1;8,20;02/03/2026;Café Nord;Ax\n",
        }
    )
    assert [(c.receipt_id, c.employee, c.date.isoformat(), c.amount, c.file, c.others) for c in claims] == [
        ("row-1", "Jonas Weber", "2026-03-04", Decimal("1234.50"), "a.csv", ("P7", "")),
        ("row-2", "Jonas Weber", "2026-03-14", 90, "a.csv", ("P7", "")),
        ("row-3", "Léa Roux", "2026-03-02", Decimal("8.20"), "b.csv", ("", "Ax")),
    ]
    assert (claims[0].submitted, claims[0].employee_id) == (datetime.date(2026, 3, 31), "4711")
    assert "merchant" in table.absent_roles["a.csv"] - table.absent_roles["b.csv"]
    assert not warnings


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["Ada Voss/expenses.csv", "June Carter/March claim (1).csv"], ["Ada Voss", "June Carter"]),
        (["Acme Ltd/Spesen_Ada_Voss_März.csv", "Acme Ltd/bo-lind-2026-03.csv"], ["Ada Voss", "Bo Lind"]),
        (["Reisekostenabrechnung Voss.csv", "ER_Lind_Jun26.csv"], ["Voss", "Lind"]),
        (["March.csv", "April expenses.csv"], ["", ""]),
        (["Hotels.csv", "Meals.csv"], ["", ""]),
    ],
)
def test_a_form_without_a_name_is_that_of_its_folder_or_file(paths, names):
    assert [claim.employee for claim in read(dict.fromkeys(paths, FORM))[0]] == names


def test_a_tab_for_each_person():
    rows = [["Riverside Trust: expenses for March"], *(line.split(",") for line in FORM.split())]
    claims, _, warnings = read({"March.xlsx": xlsx({"Ada Voss": rows, "Bo O'Neil": rows})})
    assert [(claim.employee, claim.file) for claim in claims] == [
        ("Ada Voss", "March.xlsx#Ada Voss"),
        ("Bo O'Neil", "March.xlsx#Bo O'Neil"),
    ]
    assert not warnings


def test_labels_may_stand_above_their_values():
    (claim,), _, _ = read({"a.csv": f"Employee,Manager,Period\nAda Voss,Bo Lind,March\n{FORM}"})
    assert (claim.employee, claim.manager) == ("Ada Voss", "Bo Lind")


def test_a_chosen_column_holds_for_the_sheets_that_have_it():
    files = {"a.csv": FORM, "b.csv": "Date,Amount,Mine\n2026-03-04,10.00,4.00\n"}
    assert [claim.amount for claim in read(files, columns={"amount": "Mine"})[0]] == [10, 4]
    with pytest.raises(ColumnQuestion):
        read(files, columns={"amount": "Ours"})


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (FORM, "claims"),
        ("Employee,Category,Amount\nAda Voss,Taxi,10.00\n", "claims"),
        ("Name,E-mail,Date,Purpose,Cost\nAda Voss,ada@example.com,2026-03-04,Taxi,10.00\n", "claims"),
        ("Date,Employee,Merchant,Amount,Card no,Receipt\n2026-03-04,Ada,Elm Inn,9.50,4417,a.pdf\n", "claims"),
        ("Päivämäärä;Selite;Summa\n4.3.2026;Taksi;10,00\n", "claims"),
        ("Date,Cardholder,Description,Amount\n2026-03-04,ADA VOSS,ELM INN YORK,10.00\n", "card statement"),
        ("Belegdatum;Buchungstag;Händler;Umsatz\n04.03.2026;05.03.2026;Elm;-10,00\n", "card statement"),
        ("Relevé de carte\nDate;Libellé;Débit;Crédit\n04/03/2026;Elm Inn;10,00;\n", "card statement"),
        ("Fecha;Tarjeta;Titular;Comercio;Importe\n04/03/2026;4417;Ada Voss;Elm;10,00\n", "card statement"),
        ("name,e-mail,grade\nAda Voss,ada@example.com,G2\n", "staff list"),
        ("Personalnummer;Vorname;Nachname;Kostenstelle\n4711;Ada;Voss;4100\n", "staff list"),
        ("Name,Department,Start date,Salary,Reports to\nAda,Sales,2020-01-06,41000.00,Bo\n", "staff list"),
        ("currency,rate\nEUR,1.08\n", "rates"),
        ("Währung;Kurs;Datum\nUSD;0,92;01.03.2026\n", "rates"),
        ("Date,USD,JPY,\n2026-03-04,1.08,160.1,\n", "rates"),
        ("Category,Budget,Spent\nTravel,900.00,410.20\n", "unused"),
        ("Date,Category,Vendor,Amount\n", "unused"),
        ("Datum;Art;Betrag\n;Summe;0\n", "unused"),
        ("Date,Category,Amount\n2026-03-04,Taxi,tbc\n", "claims"),
        ("Room,Seats\nOak,12\n", "unused"),
        ("", "unused"),
    ],
)  # fmt: skip
def test_a_sheet_is_known_by_its_content(text, role):
    assert role_of(read_sheets("export.csv", text.encode())[0])[0] == role
