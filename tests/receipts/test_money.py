"""Currencies without cents or with three decimals, and sums paid from a balance. A "|" is a line break."""

from decimal import Decimal

import pytest

from auditcore.receipts import priced_lines, read_receipt


def read(text):
    return read_receipt(text.replace("|", "\n") + "\n")


@pytest.mark.parametrize(
    ("text", "total", "currency"),
    [
        ("Wren Taxi|Összesen: 7 350 Ft", "7350", "HUF"),
        ("Wren Taxi|Total: 12 900 Ft.", "12900", "HUF"),
        ("Wren|Total HUF 12.900", "12900", "HUF"),
        ("Wren|Total 4 800,- Ft", "4800", "HUF"),
        ("Wren|Fare 6 100 Ft", "6100", "HUF"),
        ("Wren|Total 6100 ft", "6100", "HUF"),
        ("Wren|Celkem 1 240 Kč", "1240", "CZK"),
        ("Wren|Total 1 250 000 ₫", "1250000", "VND"),
        ("Wren|Total 15 000 FCFA", "15000", "XOF"),
        ("Wren|Total 4 500 ISK", "4500", "ISK"),
        ("Wren|Total ₩18,000", "18000", "KRW"),
        ("Wren|Total 9 500 KZT", "9500", "KZT"),
        ("面馆|合计 ¥45.50", "45.50", "CNY"),
        ("Wren|Total BSD 40.00", "40", "BSD"),
        ("Wren|Total 40.00 GEL", "40", "GEL"),
        ("Wren|Fare 40.00 XCD", "40", "XCD"),
        ("Wren|Total CI$ 40.00", "40", "KYD"),
        ("Wren|Total TT$120.00", "120", "TTD"),
        ("Wren|Amounts in FJD|Total $40.00", "40", "FJD"),
        ("Wren|Currency: BWP|Total 40.00", "40", "BWP"),
        ("Wren|Total 40.00 Cayman Islands dollars", "40", "KYD"),
        ("Wren|Hair gel 4.00|Tank top 9.00|Total 13.00", "13", None),
        ("Wren|Cable 100 Ft  12.00|Total  12.00", "12", None),
        ("Wren Sdn Bhd|Rice 1.000|Total 12.00", "12", None),
        ("Wren|Grill 4.500|VAT 0.450|Total OMR 4.950", "4.950", "OMR"),
        ("Wren|Total 12.750 JD", "12.750", "JOD"),
        ("Wren|Total (KD): 1,250.500", "1250.500", "KWD"),
        ("Wren|Total K.D. 3.250", "3.250", "KWD"),
        ("Wren|Prices in BHD|Tea 0.800|Total 0.800", "0.800", "BHD"),
        ("Wren|Total 18,400 TND", "18.400", "TND"),
        ("Wren|Total IQD 25,000", "25000", "IQD"),
    ],
)
def test_a_total_in_its_currency(text, total, currency):
    receipt = read(text)
    assert (receipt.total and receipt.total.amount, receipt.currency) == (Decimal(total), currency)


@pytest.mark.parametrize(
    "tender",
    [
        "Gift card -30.00",
        "Gift card ending 1234 -30.00",
        "Gift card 30.00",
        "Gift card balance applied (30.00)",
        "Gift certificate redeemed: -$30.00",
        "Store credit -30.00",
        "Less store credit 30.00",
        "Store credit used 30.00-",
        "Paid from account balance -30.00",
        "Paid with reward points -30.00",
        "Account credit applied -30.00",
        "Wren wallet -30.00",
        "Wren Cash -30.00",
        "E-gift voucher -30.00",
        "Guthaben -30,00",
        "Carte cadeau -30,00",
    ],
)
@pytest.mark.parametrize("rest", ["Total 22.00|Visa 22.00", "Amount due 22.00", "Charged to Visa 22.00"])
def test_a_balance_is_a_way_of_paying(tender, rest):
    assert read(f"Wren|Atlas 50.00|Subtotal 50.00|Tax 2.00|{tender}|{rest}").total.amount == 52


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Atlas 50.00|Gift card -50.00|Total 0.00", 50),
        ("Atlas 50.00|Subtotal 50.00|Tax 2.00|Store credit -52.00|Order total 0.00", 52),
        ("Atlas 50.00|Promo code -30.00|Total 20.00", 20),
        ("Atlas 50.00|Promotional credit -30.00|Total 20.00", 20),
        ("Atlas 50.00|Free gift discount -30.00|Total 20.00", 20),
        ("Atlas 50.00|Gift card 25.00|Total 75.00", 75),
        ("Atlas 50.00|Subtotal 50.00|Gift wrap 3.00|Total 53.00", 53),
        ("Atlas 50.00|Total 50.00|Gift card 50.00|Gift card balance 12.00", 50),
        ("Water 1.00|Deposit 0.25|Total 1.25", Decimal("1.25")),
    ],
)
def test_what_is_a_discount_or_bought(text, total):
    assert read(text).total.amount == total


def test_a_voucher_may_be_either():
    receipt = read("Atlas 50.00|Voucher -30.00|Total 20.00")
    assert (receipt.total.amount, [each.amount for each in receipt.other_totals]) == (20, [50])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wren\nTable 12\nCurry 640\nStout x2 500\nTOTAL INR 1140", {"Curry": 640, "Stout x2": 500}),
        ("Wine Barn | Curry 640 | Stout 500 | Total Rs 1,140", {"Curry": 640, "Stout": 500}),
        ("Wren\nCurry 640/-; Stout 500/-; Total 1140/-", {"Curry": 640, "Stout": 500}),
        ("Wren\nCurry 1,600\nStout 400\nGST 5% 100\nTotal ₹2,100", {"Curry": 1600, "Stout": 400}),
        ("Wren\nCurry 1600\nStout 400\nService 10% 200\nTotal ₹2200", {"Curry": 1600, "Stout": 400}),
        ("Wren\nGulyás 2 400\nSör 900\nÖsszesen 3 300 Ft", {"Gulyás": 2400, "Sör": 900}),
        ("Wren\nCurry\n640\nStout\n500\nTotal Rs 1140", {"Curry": 640, "Stout": 500}),
        (
            "Wren\nHake 30.00\nGlass of house\n  red wine 8.00\nTotal 38.00",
            {"Hake": 30, "Glass of house red wine": 8},
        ),
        ("Wren\nHake 30.00\nRioja Reserva\n175ml 8.00\nTotal 38.00", {"Hake": 30, "Rioja Reserva 175ml": 8}),
        (
            "Wren\nHake 30.00\nIndia Pale Ale,\ndraught pint\n8.00\nTotal 38.00",
            {"Hake": 30, "India Pale Ale, draught pint": 8},
        ),
        ("Wren\nTable 12\nRoom 40\nTotal Rs 1140", {}),
    ],
)
def test_whole_and_wrapped_prices(text, expected):
    assert {line.text: line.amount for line in priced_lines(text + "\n")} == expected
