"""Exchange rates: which way round they are quoted, and whether they can be right."""

import datetime
from decimal import Decimal

import pytest

from auditcore.model.claims import Claim, InputChoices
from auditcore.packet.exchange import Exchange, reference_rate
from auditcore.packet.rates import read_rates
from auditcore.packet.table import read_sheets

DAY = datetime.date(2024, 3, 9)  # a Saturday
ECB = "Date,USD,JPY,RUB,\n2024-03-11,1.2,170,N/A,\n2024-03-08,1.125,168.75,N/A,\n2022-03-01,1.1,128,117.2,\n"


def exchange(text, home="USD"):
    return Exchange(home, read_rates(read_sheets("rates.csv", text.encode())[0], InputChoices())[0])


def claim(amount, currency, **fields):
    return Claim(2, "R1", amount=Decimal(amount), currency=currency, date=DAY, **fields)


@pytest.mark.parametrize(
    ("header", "rate"),
    [
        ("Exchange rate (JPY per USD)", "160"), ("FX rate per $", "160"), ("Rate (1 USD = ?)", "160"),
        ("JPY per USD", "160"), ("Wechselkurs je USD", "160"), ("fx_rate_per_home_currency", "160"),
        ("Exchange rate (USD per JPY)", "0.00625"), ("Exchange rate per unit", "0.00625"),
        ("Exchange rate per 100 JPY", "0.625"),
    ],
)  # fmt: skip
def test_a_rate_is_read_as_its_header_says(load, header, rate):
    packet = load(f"Name,Date,Amount,Currency,{header}\nAda,{DAY},8000,JPY,{rate}\n")
    assert Exchange("USD", ()).convert(packet.claims[0]) == 50
    assert exchange(f"Currency,{header}\nJPY,{rate}\n").convert(claim(8000, "JPY")) == 50


def test_rates_by_the_hundred():
    assert exchange("Currency,Units,Rate\nJPY,100,0.625\nEUR,1,1.1\n").convert(claim(8000, "JPY")) == 50


def test_the_ecbs_file_gives_cross_rates_and_none_that_is_stale():
    assert exchange(ECB).convert(claim(6000, "JPY")) == 40
    assert exchange(ECB).convert(claim(80, "EUR")) == 90
    assert exchange(ECB, "EUR").convert(claim(90, "USD")) == 80
    assert exchange(ECB, "JPY").convert(claim("10.01", "USD")) == 1502
    assert exchange(ECB).convert(claim(900, "RUB")) is None
    assert exchange("Date, USD, JPY, \n8 March 2024, 1.125, 168.75, \n").convert(claim(6000, "JPY")) == 40


def test_the_reference_rate_is_that_of_the_last_working_day():
    assert reference_rate("EUR", "USD", DAY) == reference_rate("EUR", "$", DAY.replace(day=8))
    assert Decimal("1.09") < reference_rate("EUR", "USD", DAY) < Decimal("1.10")
    assert reference_rate("AED", "USD", DAY) is None
    assert reference_rate("EUR", "USD", datetime.date(2090, 1, 1)) is None


@pytest.mark.parametrize(
    ("currency", "rate", "converted", "warning"),
    [
        ("JPY", "150", None, "other way round. It was not applied"),
        ("AED", "3.67", None, "other way round. It was not applied"),
        ("GBP", "0.79", 79, "other way round. It was applied all the same"),
        ("EUR", "1.60", 160, "It was applied all the same"),
        ("EUR", "1.15", 115, None),
    ],
)
def test_a_rate_far_from_the_reference_is_never_applied_in_silence(currency, rate, converted, warning):
    listed = (exchange(f"currency,rate\n{currency},{rate}\n"), claim(100, currency))
    for rates, each in (listed, (Exchange("USD", ()), claim(100, currency, rate=Decimal(rate)))):
        assert rates.convert(each) == converted
        assert [warning in text for text in rates.warnings([each])] == [True] * bool(warning)


def test_a_list_of_pairs_is_read_from_either_side():
    rates = exchange("From,To,Rate\nEUR,USD,1.1\nUSD,JPY,160\n")
    assert (rates.convert(claim(100, "EUR")), rates.convert(claim(8000, "JPY"))) == (110, 50)
    assert exchange("From,To,Rate,Date\nUSD,EUR,0.9,2024-01-01\n", "EUR").convert(claim(100, "USD")) == 90


@pytest.mark.parametrize("per_km", ["", "0.30"])
def test_a_bare_rate_beside_a_distance_is_an_exchange_rate_in_rows_without_one(load, per_km):
    rows = f"Ada,{DAY},,8000,JPY,0.00625\nAda,{DAY},10,3.00,USD,{per_km}\nTotal,,,53.00,,\n"
    packet = load(f"Name,Date,km,Amount,Currency,Taux / Rate\n{rows}")
    assert [Exchange("USD", ()).convert(each) for each in packet.claims] == [50, 3]
    assert not packet.warnings
