"""A workbook is read as its user sees it."""

import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditcore.errors import InputError
from auditcore.packet.table import read_sheets
from auditcore.packet.table.cell_text import currency_of_format
from tests.workbooks import Cell, ods, parts_of, xlsx, zipped

HEADER = ["Name", "Date", "Merchant", "Amount", "Receipt"]
DAY = datetime.date(2026, 3, 4)


def row(amount, receipt=""):
    return ["Ada Voss", DAY, "Elm Inn", amount, receipt]


@pytest.fixture(params=[xlsx, ods])
def book(request, load):
    def book(sheets, files=(), **options):
        sheets = sheets if isinstance(sheets, dict) else {"Claims": sheets}
        return load(request.param(sheets, **options), files, name="receipts.xlsx")

    return book


def money(packet):
    return [(claim.amount, claim.currency) for claim in packet.claims]


def test_a_currency_format_counts(book):
    packet = book([HEADER, row(Cell(20, "EUR")), row(Cell(12000, "JPY")), row(Cell(8.25, "BHD")), row(5)])
    assert money(packet) == [(20, "EUR"), (12000, "JPY"), (Decimal("8.25"), "BHD"), (5, None)]
    assert packet.claims[0].date == DAY


def test_a_currency_column_outranks_the_one_format_of_a_form(book):
    packet = book([[*HEADER, "Currency"], [*row(Cell(20, "GBP")), "EUR"], [*row(Cell(30, "GBP")), ""]])
    assert money(packet) == [(20, "EUR"), (30, "GBP")]
    assert not packet.warnings


@pytest.mark.parametrize(
    ("number_format", "currency"),
    [
        ('#,##0.00\\ "zł"', "PLN"), ("[$¥-804]#,##0.00", "CNY"), ("#,##0.00\\ [$kr-41D]", "SEK"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$"), ("#,##0.00\\ \\€", "EUR"),
        ("£0.00;[Red]-£0", "GBP"),
        ("\\C\\H\\F 0.00", "CHF"), ("[$-409]d-mmm-yy", None), ('0 "km"', None), ("#,##0.00\\ _€", None),
    ],
)  # fmt: skip
def test_the_currency_that_a_format_shows(number_format, currency):
    assert currency_of_format(number_format) == currency


def test_a_link_names_the_receipt_whichever_cell_has_it(book):
    rows = [HEADER, row(5, Cell("Open", link="receipt_texts/a b.txt")), row(6)]
    rows[2][2] = Cell("Elm Inn", link="receipt_texts/c.txt")
    claims = book(rows, ["receipt_texts/a b.txt", "receipt_texts/c.txt"]).claims
    assert [claim.files for claim in claims] == [("receipt_texts/a b.txt",), ("receipt_texts/c.txt",)]
    assert claims[1].merchant == "Elm Inn"


def test_a_link_made_by_a_formula(load):
    rows = [HEADER, row(5, Cell(formula='=HYPERLINK("receipt_texts/a.txt","View")'))]
    packet = load(xlsx({"Claims": rows}), ["receipt_texts/a.txt"], name="receipts.xlsx")
    assert (packet.claims[0].files, packet.warnings) == (("receipt_texts/a.txt",), ())


def test_a_hidden_row_is_named_and_a_hidden_sheet_is_not_read(book):
    sheets = {"Claims": [HEADER, row(5), row(6)], "Old": [HEADER, row(7)]}
    packet = book(sheets, hidden_rows=[3], hidden_sheets=["Old"])
    assert money(packet) == [(5, None), (6, None)]
    assert "line 3: the row is hidden" in packet.warnings[0]


def test_an_uncalculated_formula_is_no_zero(book):
    unused = [None, None, None, Cell(formula="=F4*0.7")]
    packet = book(
        [HEADER, row(5), row(Cell(formula="=100+20")), unused, ["Total", "", "", Cell(formula="=D2+D3")]]
    )
    assert [(claim.amount, claim.amount_cell) for claim in packet.claims] == [(5, "5"), (None, "=100+20")]
    (warning,) = packet.warnings
    assert "line 3: a formula has not been calculated" in warning


def test_rows_continue_on_a_sheet_without_a_header(book):
    packet = book({"One": [HEADER, row(5)], "Two": [row(6), row(7)], "Three": [row(8)]})
    assert [(claim.amount, claim.line) for claim in packet.claims] == [(5, 2), (6, 1), (7, 2), (8, 1)]
    assert 'sheet "Two": there is no header, so the rows were taken to continue "One"' in packet.warnings[0]


def test_a_sheet_of_another_build_is_named_and_a_summary_is_not_paid_again(book):
    summary = [["Name", "Date", "Total"], ["Ada Voss", DAY, 5]]
    packet = book({"Claims": [HEADER, row(5)], "More": [[6, "Oak Inn", "Bo", DAY]], "Summary": summary})
    assert money(packet) == [(5, None)]
    (warning,) = packet.warnings
    assert 'no claims were read from "More".' in warning


@pytest.mark.parametrize("stray", [(1_048_576, 45, " "), (20_000, 16_383, "x")])
def test_a_stray_cell_far_from_the_table_costs_nothing(book, stray):
    packet = book([HEADER, row(Cell(5.5, "EUR"))], strays=[stray])
    assert (money(packet), packet.claims[0].date) == ([(Decimal("5.5"), "EUR")], DAY)
    assert len(packet.warnings) == (stray[2] == "x")


def test_a_workbook_of_excel_2003(load):
    packet = load(Path(__file__).with_name("claims.xls").read_bytes(), name="receipts.xlsx")
    assert money(packet) == [(Decimal("20.5"), "EUR"), (3000, "JPY")]
    assert (packet.claims[0].employee, packet.claims[0].date) == ("Zoë Lind", DAY)
    assert "line 3: the row is hidden" in packet.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b"<table:table-row ", b'<table:table-row table:number-rows-repeated="999999999" ', "2,000,000 rows"),
        (b"<table:table-cell >", b'<table:table-cell table:number-columns-repeated="999999999">', "cells"),
        (b"<office:document", b'<!DOCTYPE a [<!ENTITY b "c">]><office:document', "entities"),
    ],
)
def test_a_small_file_that_describes_a_vast_one_is_refused(old, new, problem):
    parts = parts_of(ods({"Claims": [HEADER]}))
    with pytest.raises(InputError, match=problem):
        read_sheets("a.ods", zipped(parts | {"content.xml": parts["content.xml"].replace(old, new, 1)}))


WORDS = st.text("abcÉß€&<>\"' ", min_size=1, max_size=8).map(lambda text: f"x{text}x")
FIGURES = st.tuples(st.integers(-9999, 9999), st.sampled_from([None, "EUR", "JPY"])).map(lambda x: Cell(*x))


@pytest.mark.parametrize("write", [xlsx, ods])
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(WORDS.map(Cell) | FIGURES, min_size=3, max_size=3), min_size=1, max_size=6))
def test_every_cell_comes_back_in_its_place(write, rows):
    (sheet,) = read_sheets("book", write({"Tab": rows}))
    assert sheet.cells == [[str(cell.value) for cell in cells] for cells in rows]
    places = ((line, at, cell) for line, cells in enumerate(rows, 1) for at, cell in enumerate(cells))
    assert sheet.marks.currencies == {(line, at): cell.currency for line, at, cell in places if cell.currency}


MILEAGE = ["Date", "From", "To", "Miles", "Rate", "Amount"]


@pytest.mark.parametrize(
    "rows",
    [
        [MILEAGE],
        [MILEAGE, *[["", "", "", "", 0.45, 0]] * 3, ["Total", "", "", 0, "", 0]],
        [["Name", "Ada Voss", "Rate per mile", 0.45], MILEAGE, [1, "", "", 0, 0.45, 0]],
        [["Name", "Ada Voss", "Date", DAY], MILEAGE[:4], ["Total", "", "miles", 0]],
        [["No.", *MILEAGE], [1, "", "", "", "", 0.45, 0], [2, "", "", "", "", 0.45, 0]],
        [MILEAGE, ["Example", "Leeds", "York", 24, 0.45, 10.8], ["", "", "", "", 0.45, 0]],
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["receipts.xlsx", "Ada.xlsx"])
def test_a_mileage_tab_that_nobody_filled_in_is_no_warning(load, rows, name):
    packet = load(xlsx({"Claims": [HEADER, row(5)], "Mileage": rows}), name=name)
    assert (money(packet), packet.warnings) == ([(5, None)], ())


def test_journeys_without_an_amount_are_a_warning(book):
    packet = book({"Claims": [HEADER, row(5)], "Mileage": [MILEAGE[:4], [DAY, "Leeds", "York", 24]]})
    assert 'no claims were read from "Mileage".' in packet.warnings[0]
