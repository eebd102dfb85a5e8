"""A form with a tax column and no total."""

from decimal import Decimal

import pytest


def form(header, *rows):
    return f"Date;Employee;Merchant;{header}\n" + "".join(f"2026-03-04;Ada Voss;Elm;{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("header", "row", "paid"),
    [
        ("Net;VAT", "100.00;20.00", "120"),
        ("Amount excl. VAT;VAT rate;VAT amount", "100.00;20%;20.00", "120"),
        ("Nettobetrag;MwSt 19%", "1.000,00;190,00", "1190"),
        ("Montant HT;TVA", "10,00;0,55", "10.55"),
        ("Subtotal;GST;PST;Tip", "100.00;5.00;7.00;15.00", "127"),
        ("Amount before tax;CGST;SGST;Total tax", "100.00;9.00;9.00;18.00", "118"),
        ("Net;VAT;VAT number", "100;20;123456789", "120"),
        ("Net;VAT;Total", "100.00;20.00;", "120"),
        ("Net;VAT", "-100.00;20.00", "-120"),
        ("Net;VAT", "100.00;", "100"),
        ("Net;VAT;Total", "100.00;20.00;120.00", "120"),
        ("Gross;VAT", "100.00;20.00", "100"),
        ("Total;Tax", "108.13;8.13", "108.13"),
        ("Amount;of which VAT", "100.00;20.00", "100"),
        ("Amount;VAT", "59.00;9.83", "59"),
        ("Amount;VAT", "59.00;0.00", "59"),
    ],
)
def test_tax_is_added_to_a_net_amount_only(load, header, row, paid):
    packet = load(form(header, row))
    assert ([claim.amount for claim in packet.claims], packet.warnings) == ([Decimal(paid)], ())


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Amount;VAT", "47.50;9.50"),
        ("Net to reimburse;VAT", "47.50;9.50"),
        ("Net;VAT %", "47.50;20"),
        ("Net;VAT", "47.50;20%"),
        ("Net;VAT", "47.50;19"),
        ("Net (EUR);VAT (GBP)", "47.50;8.10"),
    ],
)
def test_where_that_is_open_a_warning_names_the_assumption(load, header, row):
    packet = load(form(header, row))
    assert [claim.amount for claim in packet.claims] == [Decimal("47.50")]
    assert ["no tax was added" in warning for warning in packet.warnings] == [True]


def test_a_chosen_column_is_the_whole_amount(load):
    packet = load(form("Net;VAT", "100.00;20.00"), columns={"amount": "Net"})
    assert ([claim.amount for claim in packet.claims], packet.warnings) == ([100], ())


def test_a_tax_that_cannot_be_read_leaves_the_amount_open(load):
    packet = load(form("Net;VAT", "100.00;20.00", "50.00;tbc", "30.00;exempt", "10.00;n/a", ";2.00"))
    assert [claim.amount for claim in packet.claims] == [120, None, 30, 10, None]
    assert packet.claims[1].amount_cell == "50.00 + tbc"
