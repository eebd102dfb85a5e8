from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcore.text.money import cents, decimal_mark_of, plain, read_amount, read_currency


@pytest.mark.parametrize(
    ("cell", "amount", "currency"),
    [
        ("12", "12", None), (" 12.5 ", "12.5", None), (",85", "0.85", None), ("$.50", "0.50", "$"),
        ("$1,084.60", "1084.60", "$"), ("1.084,60 €", "1084.60", "EUR"), ("CHF 1’084.60", "1084.60", "CHF"),
        ("1\u202f084,60", "1084.60", None), ("Rs.1,23,456", "123456", "INR"), ("₹500/-", "500", "INR"),
        ("€ 45,-", "45", "EUR"), ("120 kr.", "120", None), ("usd12", "12", "USD"), ("$12 CAD", "12", "CAD"),
        ("($5.00)", "-5", "$"), ("$(5.00)", "-5", "$"), ("5.00-", "-5", None), ("−5", "-5", None),
        ("-£5", "-5", "GBP"), ("5.00 CR", "-5", None), ("5.00DR", "5", None), ("+5", "5", None),
        ("1,234", "1234", None), ("1.234", "1234", None), ("0.125", "0.125", None),
        ("１２．５", "12.5", None),
        ("1234,567", "1234.567", None), ("'12.50", "12.5", None), ("3,000円", "3000", "JPY"),
    ],
)  # fmt: skip
def test_amounts_as_people_write_them(cell, amount, currency):
    assert read_amount(cell) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "cell",
    [
        "", "-", "$", "NaN", "Infinity", "1e999", "1E+3", "9" * 30, "1000000000000",
        "12,34.5", "1.2.3", "1,2345,678",
        "12 34", "10-20", "10+5", "=5", "5%", "12k", "about 12", "(5", "--5", "12²", "12½", "2026-03-04",
        "04.03.2026", "1_000", "$5 €", "12:30", "R001", "EUR 5 USD",
    ],
)  # fmt: skip
def test_anything_else_is_unreadable(cell):
    assert read_amount(cell) is None


def test_a_given_mark_is_followed_and_never_turns_cents_into_thousands():
    assert read_amount("1,234", ",") == (Decimal("1.234"), None)
    assert read_amount("1.234", ".") == (Decimal("1.234"), None)
    assert read_amount("12,50", ".") is None
    assert read_amount("12.50", ",") is None


@pytest.mark.parametrize(
    ("cell", "mark"),
    [
        ("1.50", "."),
        ("1,5", ","),
        ("1,234", "either"),
        ("1,234,567", "."),
        ("12", None),
        ("a.b", None),
        ("9" * 13 + ".5", None),
    ],
)
def test_what_a_cell_proves(cell, mark):
    assert decimal_mark_of(cell) == mark


@pytest.mark.parametrize(
    ("cell", "code"),
    [("eur", "EUR"), ("US Dollars", "USD"), ("GBP - Pound", "GBP"), ("Euro (EUR)", "EUR"), ("cash", None)],
)
def test_currency_cells(cell, code):
    assert read_currency(cell) == code


def test_cents_round_half_up_without_a_negative_zero():
    assert [plain(Decimal(text)) for text in ("2.675", "-0.001", "1200")] == ["2.68", "0.00", "1200.00"]


@given(
    hundredths=st.integers(0, 10**13),
    marks=st.sampled_from([".,", ",.", ". ", ",\u00a0", ".'", ".", ","]),
    currency=st.sampled_from([("{}", None), ("${}", "$"), ("{} €", "EUR"), ("GBP {}", "GBP")]),
    sign=st.sampled_from(["{}", "-{}", "({})", "{}-", "−{}", "{} CR"]),
)
def test_any_spelling_reads_back(hundredths, marks, currency, sign):
    amount = Decimal(hundredths).scaleb(-2)
    figures = f"{amount:,.2f}".translate({ord("."): marks[0], ord(","): marks[1:]})
    cell = sign.format(currency[0].format(figures))
    expected = (amount if sign == "{}" else -amount, currency[1])
    assert read_amount(cell) == read_amount(cell, marks[0]) == expected


@given(st.text("0123456789.,' -+()$€eEkrCR\u00a0−", max_size=24), st.sampled_from([None, ".", ","]))
def test_a_reading_keeps_every_digit_and_can_be_rounded(cell, mark):
    if read := read_amount(cell, mark):
        assert "".join(filter(str.isdigit, cell)).strip("0") == f"{abs(read[0]):f}".replace(".", "").strip(
            "0"
        )
        assert abs(cents(read[0]) - read[0]) <= Decimal("0.005")


@pytest.mark.parametrize(
    ("currency", "written"),
    [(None, "1234.57"), ("$", "1234.57"), ("HUF", "1234.57"), ("JPY", "1235"), ("KWD", "1234.568")],
)
def test_each_currency_has_its_iso_decimals(currency, written):
    assert plain(Decimal("1234.5675"), currency) == written


def test_three_digits_are_decimals_in_a_currency_that_has_three():
    assert read_amount("BD 8.250") == (Decimal("8.250"), "BHD")
    assert read_amount("12,500 TND") == (Decimal("12.500"), "TND")
    assert read_amount("1,200.500 KWD") == (Decimal("1200.500"), "KWD")
    assert read_amount("8.250 EUR") == (Decimal(8250), "EUR")
