import csv
import datetime
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditcore.errors import InputError
from auditcore.model.claims import InputChoices
from auditcore.model.packet import Person
from auditcore.packet.rates import read_rates
from auditcore.packet.sheet_roles import role_of
from auditcore.packet.staff import read_staff
from auditcore.packet.statement import read_charges
from auditcore.packet.table import read_sheets

DAY = datetime.date(2026, 3, 14)


def sheet(text):
    return read_sheets("file.csv", text.encode())[0]


def charges(text):
    found, warnings = read_charges(sheet(text), InputChoices())
    assert not warnings
    return [charge[:5] for charge in found]


def ofx(*transactions, closed=False):
    def element(tag, value):
        return f"<{tag}>{value}</{tag}>" if closed else f"<{tag}>{value}\n"

    body = "".join(
        f"<STMTTRN>{''.join(element(*pair) for pair in each.items())}{'</STMTTRN>' * closed}"
        for each in transactions
    )
    return f"OFXHEADER:100\n\n<OFX>{element('CURDEF', 'EUR')}<BANKTRANLIST>{body}</BANKTRANLIST></OFX>"


@pytest.mark.parametrize(
    "text",
    [
        "Date,Cardholder,Description,Debit,Credit\n03/14/2026,A VOSS,ELM INN,1200.50,\n"
        "03/14/2026,,AUTOPAY PAYMENT,,900.00\n03/14/2026,A VOSS,OAK REFUND,,8.00\n",
        "Karteninhaber:;A VOSS\nBelegdatum;Beschreibung;Umsatz\n14.03.2026;ELM INN;-1.200,50\n"
        "14.03.2026;OAK REFUND;8,00\n14.03.2026;Zahlungseingang;900,00\n",
        "Date,Merchant,Memo,Amount,Status\n2026-03-14,ELM INN,Cardholder: A VOSS (4417),1200.50,Settled\n"
        "2026-03-14,ELM INN,,70.00,Declined\n2026-03-14,OAK REFUND,Card holder A VOSS 4417,-8.00,Settled\n",
    ],
)
def test_purchases_are_positive_and_repayments_are_left_out(text):
    assert charges(text) == [
        ("A VOSS", DAY, "ELM INN", Decimal("1200.50"), None),
        ("A VOSS", DAY, "OAK REFUND", -8, None),
    ]


def test_a_statement_without_a_header_has_its_balance_last():
    text = "14/03/2026,-45.20,ELM INN LEEDS,-45.20\n14/03/2026,-4.00,OAK CAB YORK,-49.20\n"
    assert role_of(sheet(text))[0] == "card statement"
    found, _ = read_charges(sheet(text), InputChoices())
    assert [each[2:4] for each in found] == [("ELM INN LEEDS", Decimal("45.20")), ("OAK CAB YORK", 4)]


def test_holders_stand_between_the_rows_with_their_cards():
    text = "Date,Details,Amount\nA VOSS - card ending 4417,,\n2026-03-14,ELM,9.00\n"
    text += "Card **** 0021: Bo Lind,,\n2026-03-14,OAK,8.00\n"
    assert role_of(sheet(text))[0] == "card statement"
    assert [charge[0] for charge in charges(text)] == ["A VOSS", "Bo Lind"]


@pytest.mark.parametrize(
    "text",
    [
        "Date,From,To,Odo start,Odo end,Km,Purpose\n2026-03-14,Leeds,York,1000,1040,40,Site\n",
        "Employee,Date,Description,Estimated cost,Approved by\nAda Voss,2026-03-14,Course,900.00,Bo Lind\n",
    ],
)
def test_a_logbook_or_a_register_of_approvals_holds_no_claims(text):
    assert role_of(sheet(text))[0] == "unused"


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("Currency,1 AUD buys\nUSD,0.625\n", ("USD", Decimal("1.6"), None, "AUD")),
        ("Pair,Rate\nUSD/CAD,1.36\nEUR/CAD,1.5\nSource: the bank\n", ("USD", Decimal("1.36"), None, "CAD")),
        ("Date,USD,EUR\n2026-03-14,1.36,1.48\n", ("USD", Decimal("1.36"), DAY, None)),
        ("Date,USD\n2026-03-14,86.5\n", ("USD", Decimal("86.5"), DAY, None)),
        (
            "Month,Currency,Rate\nMarch 2026,USD,0.9\n04/2026,USD,0.8\n",
            ("USD", Decimal("0.9"), DAY.replace(day=1), None),
        ),
    ],
)
def test_a_companys_own_rates(text, rate):
    assert role_of(sheet(text))[0] == "rates"
    first = read_rates(sheet(text), InputChoices())[0][0]
    assert (*first[:3], first.base) == rate


def test_a_lone_negative_line_is_a_purchase():
    assert charges("Date,Description,Amount\n2026-03-14,ELM INN,-9.00\n") == [("", DAY, "ELM INN", 9, None)]


def test_a_foreign_purchase_keeps_both_figures():
    text = "Date,Merchant,Original amount,Original currency,Billed amount (GBP)\n"
    text += "2026-03-14,ELM,50.00,EUR,43.10\n"
    (charge,), _ = read_charges(sheet(text), InputChoices())
    assert (charge.amount, charge.currency) == (Decimal("43.10"), "GBP")
    assert (charge.original, charge.original_currency) == (50, "EUR")


def test_an_unreadable_charge_is_named():
    text = "Date,Merchant,Amount\n2026-03-14,ELM,9.00\n2026-03-14,OAK,nine\n"
    assert 'line 3: the amount "nine" cannot be read' in read_charges(sheet(text), InputChoices())[1][0]


@pytest.mark.parametrize("closed", [False, True])
def test_ofx(closed):
    posted = {"DTPOSTED": "20260316120000[-5:EST]", "DTUSER": "20260314"}
    text = ofx(
        posted | {"TRNTYPE": "POS", "TRNAMT": "-12,50", "NAME": "B&amp;Q", "MEMO": "Kaarthouder A VOSS 77"},
        posted | {"TRNTYPE": "PAYMENT", "TRNAMT": "500.00", "NAME": "THANKS"},
        posted | {"TRNTYPE": "CREDIT", "TRNAMT": "3.00", "MEMO": "ELM INN"},
        closed=closed,
    )
    assert role_of(sheet(text))[0] == "card statement"
    assert charges(text) == [("A VOSS", DAY, "B&Q", Decimal("12.50"), "EUR"), ("", DAY, "ELM INN", -3, "EUR")]
    with pytest.raises(InputError, match="cut off"):
        sheet(text[:-30])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.decimals("0.01", "99999", places=2), min_size=1, max_size=8), st.booleans())
def test_every_ofx_purchase_comes_back(amounts, closed):
    rows = ({"TRNTYPE": "DEBIT", "DTPOSTED": "20260314", "TRNAMT": -each, "NAME": "Elm"} for each in amounts)
    assert [charge[3] for charge in charges(ofx(*rows, closed=closed))] == amounts


@pytest.mark.parametrize(
    "text",
    [
        "Staff ID,Name,Email,Band,Line manager,Cost centre\n007,Ada Voss,ada@example.com,B2,Bo Lind,41\n"
        "008,Bo Lind,,,,\n",
        "Mitarbeiterliste\nPersonalnummer;Name;Vorname;E-Mail;Stufe;Vorgesetzter;Kostenstelle\n"
        "007;Voss;Ada;ada@example.com;B2;008;41\n008;Lind;Bo;;;-;\n;Summe;;;;;\n",
        "Nº empleado;Nombre;Apellidos;Correo;Categoría;Jefe;Centro de coste\n"
        "007;Ada;Voss;ada@example.com;B2;Bo Lind;41\n008;Bo;Lind;;;;\n",
        "Centre de coût\tNom\tPrénom\tMatricule\tCourriel\tNiveau\tResponsable\n"
        "41\tVoss\tAda\t007\tada@example.com\tB2\tBo Lind\n\tLind\tBo\t008\t\t\t\n",
    ],
)
def test_a_staff_list(text):
    ada = Person("Ada Voss", "007", "ada@example.com", "B2", "Bo Lind", "41")
    assert read_staff(sheet(text)) == ([ada, Person("Bo Lind", "008")], [])


NAMES = st.sampled_from(["Ada Voss", "Bo Lind", "Zoë O'Neill", "Kim van Dijk", "Li Na"])


def saved(header, rows, order, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([row[at] for at in order] for row in (header, *rows))
    return text.getvalue()


@settings(max_examples=60)
@given(
    st.lists(st.tuples(NAMES, st.decimals("0.01", "99999", places=2)), min_size=1, max_size=6),
    st.permutations(range(4)),
    st.sampled_from(",;\t"),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "-{}", "{}-", "({})"]),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]),
)
def test_a_statement_saved_in_any_way_reads_back(spent, order, delimiter, marks, sign, dates):
    figures = str.maketrans(",.", marks)
    rows = [
        (name, f"{DAY:{dates}}", "ELM INN, LEEDS", sign.format(f"{amount:,}".translate(figures)))
        for name, amount in spent
    ]
    text = saved(("Cardholder", "Date", "Merchant", "Amount"), rows, order, delimiter)
    assert charges(text) == [(name, DAY, "ELM INN, LEEDS", amount, None) for name, amount in spent]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(NAMES, st.sampled_from(["1", "G2", "Senior", "M 3"])), min_size=1, max_size=6),
    st.permutations(range(4)),
    st.sampled_from(",;\t"),
)
def test_a_staff_list_saved_in_any_way_reads_back(people, order, delimiter):
    rows = [(name, f"{at:03}", f"p{at}@example.com", grade) for at, (name, grade) in enumerate(people)]
    text = saved(("Name", "Employee no.", "E-mail", "Grade"), rows, order, delimiter)
    assert read_staff(sheet(text)) == ([Person(*row) for row in rows], [])


def test_a_whole_name_is_not_joined_to_its_own_half():
    text = "Name;First name;Grade\nVoss, Ada;Ada;G2\nLind;Bo;G3\n"
    assert [person.name for person in read_staff(sheet(text))[0]] == ["Voss, Ada", "Bo Lind"]


def test_a_staff_list_without_names_is_refused():
    with pytest.raises(InputError, match="no column of the staff list holds names"):
        read_staff(sheet("Grade,Amount\nG1,5\n"))
