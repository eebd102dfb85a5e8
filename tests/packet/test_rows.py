"""Splitting the file into rows, and telling claims from the rest."""

import datetime
import io
from decimal import Decimal

import pytest
import xlsxwriter

from auditcore.errors import InputError
from auditcore.packet.table import limits

HEADER = "Id,Name,Date,Merchant,Amount\n"
TWO = "A1,Ada,2026-03-14,Elm Inn,10.00\nA2,Bo,2026-03-15,Northline,20.00\n"


def amounts(packet):
    return [claim.amount for claim in packet.claims]


@pytest.mark.parametrize(
    ("body", "line", "problem"),
    [
        (TWO + "A3,Cy,2026-03-16,Elm Inn,1,200.00\n", 4, "6 cells"),
        ("A3,Cy,2026-03-16,Elm, Inn,\n" + TWO, 2, "6 cells"),
        ('A3,Cy,2026-03-16,"Elm Inn,5.00\n' + TWO, 2, "quote"),
        (TWO + 'A3,Cy,2026-03-16,"Elm Inn,5.00', 4, "quote"),
        ('A3,Cy,2026-03-16,"Elm Inn,5.00\n' + TWO + 'A4,Cy,2026-03-16,"Oak Inn",5.00\n', 2, "quote"),
        ('A3,Cy,2026-03-16,"Elm Inn,5.00\n' + TWO + 'A4,Cy,2026-03-16,Pizza 12",5.00\n', 2, "quote"),
        (TWO + "Amount,Merchant,Date,Name,Id\n", 4, "second header"),
    ],
)
def test_a_row_that_would_shift_columns_is_an_error(load, body, line, problem):
    with pytest.raises(InputError, match=problem) as error:
        load(HEADER + body)
    assert (error.value.file, error.value.line) == ("in/receipts.csv", line)


def test_harmless_quotes_and_trailing_separators_are_read(load):
    body = (
        'A1,Ada,2026-03-14,"Best" Diner,10.00,\nA2,Bo,2026-03-15,"Two\nlines",20.00,\n\nA3,Cy,,12" Subs,5,\n'
    )
    claims = load(HEADER + body).claims
    assert [(claim.line, claim.merchant) for claim in claims] == [
        (2, "Best Diner"),
        (3, "Two\nlines"),
        (6, '12" Subs'),
    ]


def test_a_short_row_is_padded_with_a_warning(load):
    packet = load(HEADER + TWO + "A3,Cy,2026-03-16\n")
    assert amounts(packet) == [10, 20, None]
    assert "line 4: fewer cells" in packet.warnings[0]


def test_text_stays_text(load):
    claims = load('sep=;\nId;Name;Amount\n007;NA;5\n="008";null;6\n;None;7\n').claims
    assert [(claim.receipt_id, claim.has_own_id, claim.employee) for claim in claims] == [
        ("007", True, "NA"),
        ("008", True, "null"),
        ("row-3", False, "None"),
    ]


@pytest.mark.parametrize("content", [b"", b" \n,,\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04broken"])
def test_what_is_no_table_is_refused(load, content):
    with pytest.raises(InputError, match=r"in/receipts\.csv"):
        load(content)


def test_a_header_alone_is_an_empty_packet(load):
    packet = load(HEADER)
    assert not packet.claims
    assert "no claims" in packet.warnings[0]


@pytest.mark.parametrize(
    "row",
    [
        "Total,,,,30.00", ",,,Grand total:,30.00", ",,,TOTAL,99.00", ",,Summe,,30.00", ",,,,30.00",
        ",Ada,,Subtotal,30.00", ",Total for Ada,,,30.00", ",Ada Total,,,30.00", ",,,Total March,30.00",
        ",,2026-03-31,Total,30.00", "3,,,Total,30.00", "Total (2 claims),,,,30.00", "Total,,,,=SUM(E2:E3)",
        ",,,Less advance,5.00", "ID,NAME,DATE,MERCHANT,AMOUNT", "Signature:,,Date:,,", "Page 1 of 2",
        "Approved by:,Bo Lind,2026-03-31,,", ",,,,0.00", "---,---,---,---,---",
        ",,2026-03-01,Opening balance,", "Employee signature,____,Date,____,", "# Draft, not final",
    ],
)  # fmt: skip
def test_rows_that_are_not_claims_are_listed(load, row):
    packet = load(f"{HEADER}{TWO}{row}\n")
    assert amounts(packet) == [10, 20]
    assert [skipped.line for skipped in packet.table.skipped] == [4]


@pytest.mark.parametrize(
    ("row", "amount"),
    [
        ("A3,Cy,2026-03-16,Total,30.00", 30), (",Cy,2026-03-16,Total Wine,30.00", 30),
        (",Cy,,Total Wine,31.00", 31),
        (",,,TotalEnergies,30.00", 30), (",,2026-03-16,Total,31.00", 31), (",Cy,,New Balance,31.00", 31),
        ("A3,Cy,2026-03-16,Elm Inn,", None), ("A3,,,,", None), (",Cy,,Elm Inn,tbc", None), (",,,,31.00", 31),
        ("A3,Cy,2026-03-16,Elm Inn,Amount", None), ("A3,Cy,2026-03-16,Elm Inn,0.00", 0),
    ],
)  # fmt: skip
def test_claims_that_resemble_other_rows_stay(load, row, amount):
    packet = load(f"{HEADER}{TWO}{row}\n")
    assert amounts(packet) == [10, 20, amount]
    assert not packet.table.skipped


def test_a_dated_claim_without_an_amount_is_no_form_label(load):
    assert amounts(load("Notes,Date,Amount\nTaxi,2026-03-14,5\nLunch: client,2026-03-15,\n")) == [5, None]


def test_subtotals_and_a_summary_below_the_total(load):
    text = (
        "Date,Category,Vendor,Amount\n2026-03-14,Taxi,Kestrel,10\n2026-03-15,Taxi,Kestrel,20\n,,,30\n"
        "2026-03-16,Hotel,Elm Inn,90\n2026-03-17,Hotel,Elm Inn,5\n,,,95\n,,Total,125\n"
        ",Taxi,,30\n,Hotel,,95\n"
    )
    assert amounts(load(text)) == [10, 20, 90, 5]


def test_a_total_that_the_claims_do_not_reach_is_a_warning(load):
    assert not load(f"{HEADER}{TWO}Total,,,,30.00\n").warnings
    (warning,) = load(f"{HEADER}{TWO}Total,,,,45.00\n").warnings
    assert "line 4" in warning
    assert "30.00" in warning


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(table):
                sheet.write_row(number + 2, 1, cells)
    return data.getvalue()


def test_a_workbook_is_read_from_the_sheet_with_the_claims(load):
    claims = [
        ["Id", "Name", "Date", "Amount", "Receipt attached"],
        [1001, "Ada", datetime.date(2026, 3, 4), 0.1 + 0.2, True],
        ["007", "Bo", datetime.datetime(2026, 3, 5, 9, 30), 1.234, False],
        [1003, "Bo", "2026-03-06", "1,234.00", ""],
    ]
    packet = load(workbook(Summary=[["Total", 5]], Claims=claims, Blank=[]), name="receipts.xlsx")
    assert [(claim.line, claim.receipt_id, claim.date.day, claim.amount) for claim in packet.claims] == [
        (4, "1001", 4, Decimal("0.3")),
        (5, "007", 5, Decimal("1.234")),
        (6, "1003", 6, 1234),
    ]
    assert not packet.warnings


@pytest.mark.parametrize("extra", [1, 500])
def test_too_many_rows_are_refused(load, monkeypatch, extra):
    monkeypatch.setattr(limits, "MOST_ROWS", 50)
    assert len(load("Amount\n" + "5\n\n" * 50).claims) == 50
    with pytest.raises(InputError, match="limit of 50 rows"):
        load("Amount\n" + "5\n" * (50 + extra))


def test_too_many_bytes_or_columns_are_refused(load, monkeypatch):
    with pytest.raises(InputError, match="limit of 1,000 columns"):
        load("Amount" + ",x" * limits.MOST_COLUMNS + "\n5\n")
    monkeypatch.setattr(limits, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="limit of 1 GB"):
        load(HEADER + TWO)


def test_the_day_of_printing_below_the_total_is_no_claim(load):
    rows = (
        'Date,Employee,Vendor,Amount\n2026-03-02,Ada,Pier,10.50\nTOTAL,,,10.50\n"Run on March 20, 2026",,,\n'
    )
    assert len(load(rows).claims) == 1


@pytest.mark.parametrize(
    ("header", "states", "kept"),
    [
        ("Name,Status", ["Failed", "Settled"], [2]),
        ("Cardholder,Status", ["Cancelled", "Pending"], [2]),
        ("Name,Transaction state", ["DECLINED", ""], [2]),
        ("Name,Status", ["Declined", "Approved"], [1, 2]),
    ],
)
def test_a_card_payment_that_never_went_through_is_no_claim(load, header, states, kept):
    packet = load(f"{header},Date,Amount\nAda,{states[0]},2026-03-14,1\nAda,{states[1]},2026-03-14,2\n")
    assert amounts(packet) == kept
    assert len(packet.table.skipped) == 2 - len(kept)


def test_windows_1252_is_named_where_another_code_page_would_differ(load):
    text = "Name,Amount\nŁucja Kołodziej,5\n"
    assert "--encoding" in load(text.encode("cp1250")).warnings[0]
    packet = load(text.encode("cp1250"), encoding="cp1250")
    assert (packet.claims[0].employee, packet.warnings) == ("Łucja Kołodziej", ())
    assert not load("Name,Amount\nZoë Müller,£5\n".encode("cp1252")).warnings


@pytest.mark.parametrize(
    "trip", ["Trip start date", "Travel date from", "Date of trip end", "Departure date"]
)
def test_the_trips_dates_are_not_the_claims(load, trip):
    (claim,) = load(f"Name,{trip},Date,Amount\nAda,2026-03-02,2026-03-03,5\n").claims
    assert claim.date.day == 3


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Receipt format", "scan"), ("Receipt kind of file", "PDF"), ("Attachment", "image/png")],
)
def test_a_files_format_is_not_its_name(load, header, cell):
    (claim,) = load(f"Id,Name,Amount,{header}\nA1,Ada,5,{cell}\n", ["receipt_texts/A1.txt"]).claims
    assert claim.files == ("receipt_texts/A1.txt",)


def test_a_total_in_an_unknown_language_is_known_by_its_sum(load):
    rows = "Date,Purpose,Amount\n2026-03-14,Taxi,10\n2026-03-15,Taxi,20\n"
    assert amounts(load(f"{rows},Kokku,30\n")) == [10, 20]
    assert amounts(load(f"{rows},Parking,31\n")) == [10, 20, 31]


def test_an_advance_on_a_form_is_not_passed_over_in_silence(load):
    packet = load(f"{HEADER}{TWO},,,Summe,30.00\n,,,abzüglich Vorschuss,25.00\n")
    assert amounts(packet) == [10, 20]
    assert 'line 5: the form shows an advance ("25.00")' in packet.warnings[0]


IN_TWO_CURRENCIES = (
    "Date,Employee,Merchant,Currency,Amount\n2026-03-04,Ada,Elm,EUR,10.00\n2026-03-05,Ada,Oak,GBP,7.00\n"
    "2026-03-06,Ada,Ash,EUR,20.00\n"
)


@pytest.mark.parametrize(
    "totals",
    [
        "Total,,,EUR,30.00\nTotal,,,GBP,7.00\n",
        ",,Total GBP,,7.00\n,,Total EUR,,30.00\n",
        "Totals,,,EUR,30.00\n,,,GBP,7.00\n",
        ",,,EUR,30.00\n,,,GBP,7.00\n",
    ],
)
def test_each_currency_may_have_its_own_total(load, totals):
    packet = load(IN_TWO_CURRENCIES + totals)
    assert ([claim.amount for claim in packet.claims], packet.warnings) == ([10, 7, 20], ())


def test_totals_by_the_symbols_of_the_amounts(load):
    rows = "2026-03-04,Ada,€10.00\n2026-03-05,Ada,£7.00\n2026-03-06,Ada,€20.00\nTotal,,€30.00\nTotal,,£7.00\n"
    packet = load(f"Date,Employee,Amount\n{rows}")
    assert ([claim.amount for claim in packet.claims], packet.warnings) == ([10, 7, 20], ())


def test_a_wrong_total_of_one_currency_is_a_warning(load):
    (warning,) = load(f"{IN_TWO_CURRENCIES}Total,,,EUR,45.00\nTotal,,,GBP,7.00\n").warnings
    assert 'says "45.00", but the rows above it add up to 30.00' in warning
