"""Other systems' headers, each over one invented claim whose cells show where they end up."""

import datetime
from decimal import Decimal

import pytest

from auditcore import vocabulary
from auditcore.errors import ColumnQuestion, InputError
from auditcore.packet.columns import values

USUAL = {
    "employee": "Ada Voss",
    "date": datetime.date(2026, 3, 14),
    "merchant": "Kestrel Cabs",
    "category": "Taxi",
    "amount": Decimal("48.50"),
}
LAYOUTS = {
    "camel case": (
        "expenseId,employeeName,transactionDate,merchantName,expenseCategory,totalAmount,currencyCode",
        "X1,Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,EUR",
        {"receipt_id": "X1", "currency": "EUR"},
    ),
    "run together": (
        "RECEIPTID,EMPLOYEENAME,EXPENSEDATE,VENDORNAME,CATEGORY,CLAIMAMOUNT",
        "X1,Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50",
        {"receipt_id": "X1"},
    ),
    "German": (
        "Belegnummer;Belegdatum;Mitarbeiter;Kostenart;Lieferant;Nettobetrag;MwSt;Bruttobetrag;"
        "Währung;Kostenstelle",
        "B-7;14.03.2026;Ada Voss;Taxi;Kestrel Cabs;45,33;3,17;48,50;EUR;0410",
        {"receipt_id": "B-7", "cost_centre": "0410"},
    ),
    "French": (
        "N°;Nom;Prénom;Date de la dépense;Type de frais;Fournisseur;Montant HT;TVA;Montant TTC;Justificatif",
        "12;Voss;Ada;14/03/2026;Taxi;Kestrel Cabs;44,09;4,41;48,50 €;oui",
        {"receipt_id": "12", "currency": "EUR", "attachment_cell": "oui"},
    ),
    "Spanish": (
        "Fecha;Nombre;Apellidos;Categoría;Proveedor;Concepto;Base imponible;IVA;Importe total;Forma de pago",
        "14/03/2026;Ada;Voss;Taxi;Kestrel Cabs;Aeropuerto;44,09;4,41;48,50;Tarjeta de empresa",
        {"description": "Aeropuerto", "company_paid": True},
    ),
    "Dutch": (
        "Datum;Medewerker;Kostensoort;Leverancier;Omschrijving;Bedrag excl. btw;Btw;Bedrag incl. btw",
        "14-03-2026;Ada Voss;Taxi;Kestrel Cabs;Schiphol;44,50;4,00;48,50",
        {"description": "Schiphol"},
    ),
    "Japanese": ("日付,氏名,科目,支払先,金額", "2026年3月14日,Ada Voss,Taxi,Kestrel Cabs,48.50", {}),
    "report and entry": (
        "Report Name,Report Id,Report Total,Employee,Approval Status,Transaction Date,Expense Type,Vendor,"
        "City of Purchase,Payment Type,Expense Amount,Approved Amount,Number of Attendees",
        "March,9F,910.00,Ada Voss,Approved,03/14/2026,Taxi,Kestrel Cabs,Reno,Out of Pocket,48.50,40.00,2",
        {"has_own_id": False, "city": "Reno", "attendees": 2, "approval": "Approved", "company_paid": False},
    ),
    "prefixed words": (
        "Expense Item Date,Expense Category,Merchant Name,Expense Description,Expense Currency Code,"
        "Exchange Rate,Expense Amount,Expense Total Amount (in Reimbursement Currency),Submitter Name,"
        "Submitter Email,Is Reimbursable,Mileage Rate,Tax Amount,Approver Name",
        "2026-03-14,Taxi,Kestrel Cabs,Depot,GBP,1.2,48.50,58.20,Ada Voss,ada@example.org,false,0,0,Bo Lind",
        {"converted": Decimal("58.20"), "currency": "GBP", "rate": Decimal("1.2"), "company_paid": True,
         "email": "ada@example.org", "approval": "Bo Lind"},
    ),
    "accounting import": (
        "*ContactName,Employee,*InvoiceNumber,*InvoiceDate,*DueDate,Description,*Quantity,*UnitAmount,"
        "Total,*AccountCode,*TaxType,TaxAmount,Category",
        "Kestrel Cabs,Ada Voss,K-19,14/03/2026,14/04/2026,Rides,2,24.25,48.50,493,No VAT,0.00,Taxi",
        {"account": "493", "receipt_id": "K-19"},
    ),
    "ledger": (
        "Personnel Number,Employee Name,Trip Number,Receipt No.,Posting Date,Document Date,Expense Type,"
        "Vendor,Amount in doc. curr.,Document currency,Amount in local currency,Local Currency,"
        "G/L Account",
        "0042,Ada Voss,771,001,31.03.2026,14.03.2026,Taxi,Kestrel Cabs,48.50,CHF,51.00,EUR,474240",
        {"receipt_id": "001", "trip": "771", "currency": "CHF", "converted": Decimal(51),
         "account": "474240"},
    ),
    "posted and original": (
        "ID,Cardholder,Transaction Date,Posted Date,Merchant,Category,Posted Amount,Posted Currency,"
        "Original Amount,Original Currency,Trip Name",
        "t1,Ada Voss,2026-03-14,2026-03-16,Kestrel Cabs,Taxi,61.10,USD,48.50,GBP,Leeds fair",
        {"currency": "GBP", "converted": Decimal("61.10"), "trip": "Leeds fair"},
    ),
    "abbreviated original": (
        "Date,Receipt,Amount,Net Amount,Currency,Orig. amount,Orig. currency,Source description,"
        "Category,Owner,Note",
        "14-03-2026,2600017,361.80,361.80,DKK,48.50,EUR,Kestrel Cabs,Taxi,Ada Voss,Late",
        {"currency": "EUR", "converted": Decimal("361.80"), "receipt_id": "2600017", "merchant": "",
         "description": "Kestrel Cabs", "notes": "Late"},
    ),
    "currency in a header": (
        "Date,Payer,Supplier,Category,Local Amount,Local Currency,Amount (GBP)",
        "2026-03-14,Ada Voss,Kestrel Cabs,Taxi,48.50,EUR,41.00",
        {"currency": "EUR", "converted": Decimal(41)},
    ),
    "card": (
        "Date,Description,Card Member,Account #,Amount,Appears On Your Statement As,"
        "City/State,Reference,Category",
        "03/14/2026,KESTREL 0042,Ada Voss,-31004,48.50,Kestrel Cabs,RENO NV,'3202607',Taxi",
        {"city": "RENO NV"},
    ),
    "tax beside the total": (
        "Date,Name,Shop,Type,Amount,VAT,Total",
        "2026-03-14,Ada Voss,Kestrel Cabs,Taxi,40.00,8.50,48.50",
        {},
    ),
    "net, tax and gross": (
        "Date,Name,Shop,Type,Net,Tax,Gross",
        "2026-03-14,Ada Voss,Kestrel Cabs,Taxi,40.00,8.50,48.50",
        {},
    ),
    "a type that is about the booking": (
        "Date,Name,Shop,Expense type,Category,Amount",
        "2026-03-14,Ada Voss,Kestrel Cabs,Card purchase,Taxi,48.50",
        {},
    ),
    "ledger accounts as categories": (
        "Date,Transaction Type,Employee,Vendor,Account,Amount,Balance",
        "2026-03-14,Expense,Ada Voss,Kestrel Cabs,Taxi,48.50,48.50\n"
        "2026-03-15,Check,Bo,Elm Inn,Hotel,1,49.50",
        {"account": "Taxi"},
    ),
    "a conversion that only the values show": (
        "Date,Name,Shop,Mode of transport,Receipt amount,Currency,Amount claimed",
        "2026-03-14,Ada Voss,Kestrel Cabs,Taxi,48.50,EUR,41.00\n2026-03-15,Bo,Northline,Rail,9.00,GBP,9.00",
        {"currency": "EUR", "converted": Decimal(41), "paid_by": ""},
    ),
    "bare nouns and a claim date": (
        "Claim,Team Member,Date Incurred,Claim Date,Purchased From,Expense,Cost,Department Family",
        "C-1,Ada Voss,2026-03-14,2026-03-20,Kestrel Cabs,Taxi,48.50,Health",
        {"receipt_id": "C-1", "submitted": datetime.date(2026, 3, 20)},
    ),
    "a report's total on each line": (
        "Name,Date,Vendor,Category,Amount,Claim Total",
        "Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,50.00\nAda Voss,2026-03-15,Northline,Bus,1.50,50.00",
        {},
    ),
    "minor units": (
        "user_name,spent_at,merchant,category,amount_cents",
        "Ada Voss,2026-03-14T09:00:00Z,Kestrel Cabs,Taxi,4850",
        {},
    ),
    "form answers": (
        "Timestamp,Email Address,Your name,Date of purchase,Store or vendor,Type of expense,"
        "How much did you spend?,What was it for?,Upload your receipt",
        "2026/03/20 10:01:02,ada@example.org,Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,Depot,"
        "https://example.org/a",
        {"description": "Depot", "attachment_cell": "https://example.org/a"},
    ),
    "subcategory": (
        "Employee,Date,Category,Subcategory,Vendor,Amount",
        "Ada Voss,2026-03-14,Travel,Taxi,Kestrel Cabs,48.50\nAda Voss,2026-03-15,Travel,Rail,Northline,9.00",
        {},
    ),
    "a column for each category": (
        "Name,Date,Vendor,Hotel,Taxi,Meals,Total",
        "Ada Voss,2026-03-14,Kestrel Cabs,,48.50,,48.50\nAda Voss,2026-03-15,Elm Inn,90.00,,,90.00",
        {},
    ),
    "parts and their total in one currency": (
        "Name,Date,Vendor,Category,Fare cost ($),Hotel ($),Total cost ($)",
        "Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,,48.50\n"
        "Ada Voss,2026-03-15,Elm Inn,Hotel,9.00,90.00,99.00",
        {"converted": None},
    ),
    "manager is neither employee nor approval": (
        "Manager Name,Employee No,Employee,Date,Vendor,Category,Amount,Approval Required,Project Name",
        "Bo Lind,77,Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,Yes,Atlas",
        {"approval": "", "has_own_id": False, "others": ("Bo Lind", "77", "Yes", "Atlas")},
    ),
    "payee as the claimant": (
        "Payee,Date,Merchant,Category,Amount",
        "Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50",
        {},
    ),
    "employee number only": (
        "employee_id,date,merchant,category,amount_usd,receipt_attached,manager_approved",
        "E7,2026-03-14,Kestrel Cabs,Taxi,48.50,True,False",
        {"employee": "E7", "currency": "USD", "approval": "False", "has_own_id": False},
    ),
    "a web form's questions": (
        "Timestamp,Your name,When did you spend it?,Who did you pay?,What kind of expense?,How much?,OK'd by",
        "2026-03-20 10:00:00,Ada Voss,2026-03-14,Kestrel Cabs,Taxi,48.50,Kim Oda",
        {"approval": "Kim Oda"},
    ),
    "mileage rate is no exchange rate": (
        "Employee,Date,Vendor,Category,Miles,Rate,Amount,Currency",
        "Ada Voss,2026-03-14,Kestrel Cabs,Taxi,97,0.50,48.50,USD",
        {"rate": None, "distance": Decimal(97), "distance_unit": "mile"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(load, layout):
    header, rows, special = LAYOUTS[layout]
    claim = load(f"{header}\n{rows}\n").claims[0]
    expected = USUAL | special
    assert {field: getattr(claim, field) for field in expected} == expected


def test_every_column_is_accounted_for(load):
    table = load("Date,Colour,Amount\n14/03/2026,teal,5.00\n").table
    assert [column[:2] for column in table.columns] == [
        ("Date", "date"),
        ("Colour", None),
        ("Amount", "amount"),
    ]
    assert table.columns[0].note == "day first, as line 2 shows"
    assert table.other_headers == ("Colour",)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("Name,Amount,Total\nAda,5.00,7.00\n", ("Amount", "Total")),
        ("Name,Amount,Amount\nAda,5.00,7.00\n", ("Amount", "Amount (2)")),
        ("Name,Amount 1,Amount 2\nAda,5.00,7.00\n", ("Amount 1", "Amount 2")),
        ("Name,Date,Foo,Bar\nAda,2026-03-14,5.00,7.00\n", ("Foo", "Bar")),
        ("Name,Date,Tax\nAda,2026-03-14,5.00\n", ("Tax",)),
        ("Name,Merchant\nAda,Elm Inn\n", ("Name", "Merchant")),
    ],
)
def test_an_unsettled_amount_is_a_question(load, text, candidates):
    with pytest.raises(ColumnQuestion, match="--column amount=HEADER") as question:
        load(text)
    assert (question.value.role, question.value.candidates) == ("amount", candidates)


def test_the_users_choice_wins(load):
    columns = {"amount": "total", "merchant": "", "cost centre": "Name", "employee": "Vendor"}
    claim = load("Name,Vendor,Amount,Total\nLab,Ada,5.00,7.00\n", columns=columns).claims[0]
    assert (claim.amount, claim.merchant, claim.cost_centre, claim.employee) == (7, "", "Lab", "Ada")


def test_a_wrong_choice_lists_what_there_is(load):
    with pytest.raises(ColumnQuestion, match=r'no column "Sum".*"Name", "Amount"'):
        load("Name,Amount\nAda,5\n", columns={"amount": "Sum"})
    with pytest.raises(InputError, match=r'no role "colour".*employee'):
        load("Name,Amount\nAda,5\n", columns={"colour": "Name"})


def test_unknown_names_are_recognised_by_their_values_with_a_warning(load):
    packet = load("Ka,Kb,Kc,Kd\n2026-03-14,a.txt,48.50,GBP\n", ["receipt_texts/a.txt"], employee="Ada")
    claim = packet.claims[0]
    assert (claim.date, claim.amount, claim.currency) == (USUAL["date"], USUAL["amount"], "GBP")
    assert claim.files == ("receipt_texts/a.txt",)
    assert ["--column amount=HEADER" in warning for warning in packet.warnings] == [True]


def test_a_file_without_a_header_loses_no_row(load):
    packet = load("03/14/2026,-48.50,KESTREL CABS\n03/15/2026,-9.00,NORTHLINE\n")
    assert [claim.amount for claim in packet.claims] == [Decimal("48.50"), 9]
    assert any("no header row" in warning for warning in packet.warnings)


@pytest.mark.parametrize(
    ("status", "approver", "kept"),
    [
        ("Approved", "Bo Lind", "Bo Lind"),
        ("Pending", "Bo Lind", "Pending"),
        ("Not approved", "Bo Lind", "Not approved"),
        ("Rejected", "Bo Lind", "Rejected"),
        ("Approved", "n/a", "Approved"),
        ("", "Bo Lind", "Bo Lind"),
    ],
)
def test_a_status_that_withholds_approval_wins_over_a_name(load, status, approver, kept):
    claims = load(f"Amount,Status,Approver\n5,{status},{approver}\n6,Approved,\n").claims
    assert claims[0].approval == kept


def test_a_card_status_is_no_approval(load):
    assert [claim.approval for claim in load("Amount,Status\n5,Cleared\n6,Pending\n").claims] == ["", ""]


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("4", 4), ("4.0", 4), ("3 people", 3), ("0", None), ("n/a", None), ("Ada Voss", 1),
        ("Ada, Bo and Cy", 3), ("Voss, Ada; Lind, Bo", 2), ("Ada (Acme, Inc) & 2 clients", 3),
        ("Ada and the sales team", None), ("3 (Ada, Bo, Cy)", 3), ("Self + 3", 4),
    ],
)  # fmt: skip
def test_attendees_are_counted(load, cell, people):
    claim = load(f'Amount,Attendees\n5,"{cell}"\n').claims[0]
    assert (claim.attendees, claim.attendees_cell) == (people, cell)


def test_unreadable_nights_are_a_warning(load):
    packet = load("Name,Amount,Nights\nAda,5,2 nights\nAda,5,0\nAda,5,#REF!\n")
    assert [claim.nights for claim in packet.claims] == [2, None, None]
    assert ['line 4: "#REF!"' in warning for warning in packet.warnings] == [True]


def test_a_distance_takes_its_unit_from_the_cell_or_a_unit_column(load):
    claims = load("Amount,Distance,Unit\n5,12.5 km,\n5,30,mi\n5,0,\n").claims
    assert [(claim.distance, claim.distance_unit) for claim in claims] == [
        (Decimal("12.5"), "km"),
        (30, "mile"),
        (None, None),
    ]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Employee name:,Ada Voss", "Ada Voss"),
        ("Manager:,Bo Lind,Claimant:,Ada Voss", "Ada Voss"),
        ("Name: Ada Voss", "Ada Voss"),
        ("Expense report for Ada Voss", "Ada Voss"),
        ("Expense report for March Travel", ""),
        ("Employee ID:,E17\nCompany name:,Acme", ""),
        ("Name:,,Department:,Sales", ""),
    ],
)
def test_the_employee_above_the_header(load, title, name):
    packet = load(f"{title}\nDate,Vendor,Amount\n2026-03-14,Elm Inn,5.00\n")
    assert packet.claims[0].employee == name
    assert any("--employee NAME" in warning for warning in packet.warnings) == (not name)


def test_each_heading_names_the_employee_below_it(load):
    text = "Name: Ada Voss\nDate,Vendor,Amount\n2026-03-14,Elm Inn,5\nName: Bo Lind\n2026-03-15,Elm Inn,6\n"
    assert [claim.employee for claim in load(text).claims] == ["Ada Voss", "Bo Lind"]
    assert [claim.employee for claim in load(text, employee="Cy").claims] == ["Cy", "Cy"]


def test_the_roles_use_only_meanings_and_tests_that_exist():
    meanings = {*vocabulary.load("columns"), "money", "per_currency"}
    rules = vocabulary.load("columns_roles")
    assert set(rules["decisive"]) <= meanings
    for rule in rules["roles"].values():
        assert {*rule["is"], *rule["with"], *rule.get("never", ())} <= meanings
        assert rule.get("values", "words") in values.TESTS


@pytest.mark.parametrize(
    ("header", "role"),
    [
        ("Approved by (if needed)", "approval"),
        ("Genehmigt von (falls Betrag über 100)", "approval"),
        ("Attendees [names and company, where required]", "attendees"),
        ("Merchant (tax id)", None),
    ],
)
def test_an_instruction_in_brackets_is_no_part_of_a_name(load, header, role):
    assert load(f"Name,Amount,{header}\nAda,5,Bo Lind\n").table.columns[2].role == role


def test_a_question_about_the_trip_names_no_trip(load):
    claims = load("Name,Amount,International trip?\nAda,5,Yes\nAda,6,No\n").claims
    assert [(claim.trip, claim.others) for claim in claims] == [("", ("Yes",)), ("", ("No",))]


@pytest.mark.parametrize(
    ("header", "role"), [("Motif / invités", "description"), ("Aussteller / Ort", "merchant")]
)
def test_of_two_things_in_one_column_the_first_gives_its_role(load, header, role):
    assert load(f"Name,Amount,{header}\nAda,5,Elm Inn\n").table.columns[2].role == role


def test_a_form_with_a_column_for_each_category_and_no_total(load):
    rows = "2026-03-13,45.00,\n2026-03-14,,52.00\n2026-03-15,1.00,2.00\n"
    claims = load(f"Date,Travel,Meals\n{rows}").claims
    assert [(claim.amount, claim.category) for claim in claims] == [(45, "Travel"), (52, "Meals"), (None, "")]
