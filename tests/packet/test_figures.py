"""Amounts, signs, currencies, dates and rates, each decided for a whole column."""

import datetime
from decimal import Decimal

import pytest

from auditcore.errors import InputError
from auditcore.model.claims import Rate


def column(packet, field):
    return [None if (value := getattr(claim, field)) is None else str(value) for claim in packet.claims]


def table(header, *rows):
    return "\n".join([f"Name;{header}", *(f"Ada;{row}" for row in rows)])


@pytest.mark.parametrize(
    ("cells", "choices", "amounts", "warned"),
    [
        (["1.234", "5,50"], {}, ["1234", "5.50"], False),
        (["1,234", "5.50"], {}, ["1234", "5.50"], False),
        (["1,234", "7"], {}, ["1234", "7"], True),
        (["1.234", "7"], {}, ["1234", "7"], True),
        (["1,234", "7"], {"decimal_mark": ","}, ["1.234", "7"], False),
        (["5.50", "6.50", "7,50"], {}, ["5.50", "6.50", "7.50"], True),
    ],
)
def test_the_decimal_mark(load, cells, choices, amounts, warned):
    packet = load(table("Amount", *cells), **choices)
    assert column(packet, "amount") == amounts
    assert ["--decimal point" in warning for warning in packet.warnings] == [True] * warned


def test_attachments_settle_the_decimal_mark_and_the_date_order(load):
    files = {"receipt_texts/a1.txt": "Elm Inn\n3 April 2026\nTotal 1,250.00\n"}
    packet = load(table("Id;Date;Amount", "A1;03/04/2026;1.250"), files)
    assert (column(packet, "date"), column(packet, "amount")) == (["2026-04-03"], ["1250"])
    assert not packet.warnings


@pytest.mark.parametrize(
    ("cells", "choices", "first", "warned"),
    [
        (["03/04/2026", "13/04/2026"], {}, "2026-04-03", False),
        (["03/04/2026", "03/14/2026"], {}, "2026-03-04", False),
        (["03/04/2026"], {}, "2026-03-04", True),
        (["03.04.2026"], {}, "2026-04-03", True),
        (["03/04/2026", "07/04/2026", "11/04/2026"], {}, "2026-04-03", True),
        (["03/04/2026"], {"day_first": True}, "2026-04-03", False),
        (["03/04/2026", "13/04/2026", "14/04/2026", "04/15/2026"], {}, "2026-04-03", True),
        (["04/04/2026", "2026-03-04"], {}, "2026-04-04", False),
    ],
)
def test_the_date_order(load, cells, choices, first, warned):
    packet = load(table("Date;Amount", *(f"{cell};5" for cell in cells)), **choices)
    assert column(packet, "date")[0] == first
    assert ["--dates day-first" in warning for warning in packet.warnings] == [True] * warned


def test_another_date_column_settles_the_order(load):
    packet = load(table("Date;Submitted;Amount", "03/04/2026;20/04/2026;5"))
    assert (column(packet, "date"), packet.warnings) == (["2026-04-03"], ())


def test_unreadable_dates_make_one_warning(load):
    packet = load(table("Date;Amount", "2026-03-04;1", *["2026-02-30;5"] * 9))
    (warning,) = packet.warnings
    assert 'lines 3, 4, 5 and 6 more: "2026-02-30"' in warning
    assert column(packet, "date") == ["2026-03-04"] + [None] * 9


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Amount", ["10.00", "20.00", "(5.00)", "-500.00"]),
        ("Amount", ["-10.00", "-20.00", "5.00", "500.00"]),
        ("Amount", ["10.00", "20.00", "5.00 CR", "500.00 CR"]),
        ("Debit;Credit", ["10.00;", "20.00;0.00", ";5.00", ";500.00"]),
        ("Money out;Money in;Balance", ["-10.00;;1", "-20.00;;2", ";5.00;3", ";500.00;4"]),
        ("Debit Amount;Credit Amount", ["10.00;", "20.00;", ";-5.00", ";-500.00"]),
        ("Amount;Debit/Credit", ["10.00;D", "20.00;D", "5.00;C", "500.00;C"]),
        ("Amount;Type", ["-10.00;debit", "-20.00;debit", "5.00;credit", "500.00;credit"]),
    ],
)
def test_statements_give_charges_refunds_and_no_repayments(load, header, rows):
    texts = ["Online payment Elm Inn", "Northline", "Elm Inn", "PAYMENT - THANK YOU"]
    packet = load(table(f"Description;{header}", *map(";".join, zip(texts, rows, strict=True))))
    assert column(packet, "amount") == ["10.00", "20.00", "-5.00"]
    assert [row[:2] for row in packet.table.skipped] == [(5, "a card repayment")]


def test_refunds_are_not_turned_into_charges(load):
    packet = load(table("Notes;Amount", "Refund of fare;-10.00", "Deposit returned;-20.00", "Taxi;5.00"))
    assert column(packet, "amount") == ["-10.00", "-20.00", "5.00"]


def test_a_few_negatives_in_a_claims_sheet_stay_refunds(load):
    packet = load(table("Amount", "(10.00)", "20.00-", "−30.00", "5.00"))
    assert column(packet, "amount") == ["-10.00", "-20.00", "-30.00", "5.00"]


def test_a_bank_statement_of_card_payments_names_who_was_paid(load):
    packet = load("Name,Type,Amount\nElm Inn,Card payment,-41.00\nNorthline,Card payment,-4.00\n")
    assert [(claim.merchant, claim.amount) for claim in packet.claims] == [("Elm Inn", 41), ("Northline", 4)]


def test_debits_and_credits_beside_a_local_amount(load):
    rows = ["48.50;GBP;57.00;0;EUR", "9.00;EUR;9.00;0;EUR", "4.00;GBP;0;5.00;EUR"]
    packet = load(table("Local amount;Local currency;Debit;Credit;Currency", *rows))
    assert column(packet, "amount") == ["48.50", "9.00", "-4.00"]
    assert column(packet, "converted") == ["57.00", "9.00", "-5.00"]


def test_money_that_the_employee_repays_lowers_the_total(load):
    packet = load(table("Notes;Amount", "Hotel;90.00", "Repayment of minibar;-10.00"))
    assert column(packet, "amount") == ["90.00", "-10.00"]


def test_a_negative_claim_paid_by_card_is_no_repayment(load):
    packet = load(
        table("Merchant;Payment method;Amount", "Elm Inn;Card payment;-10.00", "Elm Inn;Cash;50.00")
    )
    assert column(packet, "amount") == ["-10.00", "50.00"]


def test_currencies(load):
    packet = load(table("Amount;Currency", "$5;cad", "€5;", "5;Euros", "5;KWD", "5;Doubloon", "5;n/a"))
    assert column(packet, "currency") == ["CAD", "EUR", "EUR", "KWD", "DOUBLOON", None]
    assert "line 6" in packet.warnings[0]


def test_an_original_amount_on_foreign_rows_only(load):
    rows = ["-10.00;;", "-23.00;20.00;GBP", "11.50;10.00;GBP", "-7.00;0.00;"]
    rows = [f"4410;{row}" for row in rows]
    packet = load(table("Card;Amount (EUR);Foreign amount;Foreign currency", *rows))
    assert column(packet, "amount") == ["10.00", "20.00", "-10.00", "7.00"]
    assert column(packet, "currency") == ["EUR", "GBP", "GBP", "EUR"]
    assert column(packet, "converted") == ["10.00", "23.00", "-11.50", "7.00"]
    assert packet.table.converted_currency == "EUR"


def test_an_original_currency_without_its_amount_does_not_describe_the_claim(load):
    packet = load(table("Amount;Original currency", "10.00;USD", "23.00;GBP"))
    assert column(packet, "currency") == [None, None]


def test_a_converted_amount_is_the_claim_where_no_currency_is_named(load):
    packet = load(table("Amount;Converted amount", "3000;20.10", "9.00;"))
    assert column(packet, "amount") == ["20.10", "9.00"]


def test_a_base_amount_before_tax_is_no_conversion(load):
    packet = load(table("Base amount;GST;Total;Currency", "100.00;18.00;118.00;INR"))
    assert (column(packet, "amount"), column(packet, "converted")) == (["118.00"], [None])


def test_a_column_for_each_currency(load):
    packet = load(table("Amount (USD);Amount (EUR)", "10.00;", ";20.00"))
    assert (column(packet, "amount"), column(packet, "currency")) == (["10.00", "20.00"], ["USD", "EUR"])


@pytest.mark.parametrize(
    "text",
    [
        "currency,rate,date\nEUR,1.085,2026-03-14\n",
        "Rates for March\nDate;Exchange rate;Currency\n14.03.2026;1,085;eur\n",
        "currency,rate,date\nＥＵＲ,1.085E+00,2026-03-14\n",
        "base,currency,date,rate\nUSD,EUR,14 Mar 2026,1.085\n",
        "EUR,1.085,2026-03-14\n",
    ],
)
def test_rates(load, text):
    (rate,) = load(table("Amount", "5"), {"rates.csv": text}).rates
    assert rate == Rate("EUR", Decimal("1.085"), datetime.date(2026, 3, 14), text.count("\n"))


@pytest.mark.parametrize(
    "row", ["GBP,0,", "GBP,abc,", "GBP,,", "Doubloon,2,", "GBP,1.3,soon", "EUR,1.2,", "GBP,1,3,"]
)
def test_a_bad_rate_is_an_error_with_its_line(load, row):
    with pytest.raises(InputError, match=r"in/rates\.csv, line 3"):
        load(table("Amount", "5"), {"rates.csv": f"currency,rate,date\nEUR,1.1,\n{row}\n"})


def test_a_currencys_decimals_settle_three_digits_after_a_mark(load):
    packet = load('Name,Amount,Currency\nAda,8.250,OMR\nAda,"12,500",TND\nAda,12.000,JPY\nAda,7,USD\n')
    assert [claim.amount for claim in packet.claims] == [Decimal("8.25"), Decimal("12.5"), 12000, 7]
    assert not packet.warnings
    assert load("Name,Amount (JOD)\nAda,3.750\n").claims[0].amount == Decimal("3.75")
