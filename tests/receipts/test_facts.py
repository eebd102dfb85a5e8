"""The facts other than the total. A "|" in a text is a line break."""

from datetime import date, time

import pytest

from auditcore.receipts import priced_lines, read_receipt


def read(text):
    return read_receipt(text.replace("|", "\n") + "\n")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" | ", "empty"),
        ("[placeholder]", "placeholder"),
        ("Receipt to follow. Total 48.50", "placeholder"),
        ("Receipt lost. The ride was $40.", "lost"),
        ("I couldn't find the receipt", "lost"),
        ("No receipt available; amount 22.00", "lost"),
        ("Coffee 3.00|Total [illegible]", "illegible"),
        ("** VOID **|Soup 12.00|Total 12.00", "voided"),
        ("Ferry, total 48.50 (voided)", "voided"),
        ("Total 40.00|This sale was voided at the customer's request.", "voided"),
        ("Total 40.00|Status: refunded", "refunded"),
        ("Soup 12.00|** VOID **|Total 12.00", "voided"),
        ("Total 40.00|DECLINED|Amount paid 0.00|Please use cash", "declined"),
        ("Total 40.00|DECLINED|NOT PAID", "declined"),
    ],
)
def test_invalid(text, reason):
    receipt = read(text)
    assert (receipt.total, receipt.problem.kind) == (None, "invalid")
    assert reason in receipt.problem.reason


@pytest.mark.parametrize(
    "text",
    [
        "Soup 12.00|Beer 7.00|** VOID **|Beer -7.00|Total 12.00",
        "Total 12.00|Void if removed",
        "Total 12.00|Ticket is void after 90 days",
        "Total 12.00|Cancelled bookings are not refunded.",
        "Booking cancelled|Cancellation fee 12.00|Total 12.00",
        "Total 12.00|Visa declined|Mastercard approved",
        "Damage waiver: declined|Total 12.00",
        "Total 12.00|No receipt, no refund",
        "Total 12.00|We are not responsible for lost receipts",
        "Soup 5.00|[illegible] 7.00|Total 12.00",
        "Total 12.00|Itemised receipt not available",
        "Lost luggage delivery receipt, total 12.00",
        "DUPLICATE COPY|Total 12.00",
    ],
)
def test_alarming_words_on_a_good_receipt(text):
    receipt = read(text)
    assert (receipt.problem, receipt.total.amount) == (None, 12)


def test_ids_and_dates_are_no_amount():
    assert read("Parcel 4471 was delivered on 04.03.2026 at 10:15 to room 12").problem.kind == "no amount"


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("Booking confirmation|Total 300.00|This is not a receipt", "booking confirmation"),
        ("Receipt and booking confirmation|Total 300.00", "receipt"),
        ("Bank statement|04/03/2026 WREN 12.00", "bank statement"),
        ("Quotation|Total 300.00", "quote"),
        ("Total 300.00|Please quote this number", "receipt"),
        ("Mileage log|84 miles", "mileage log"),
        ("VISA ****1234|SALE 20.00|AUTH CODE 1234", "card slip"),
        ("Soup 20.00|Total 20.00|VISA ****1234|AUTH CODE 1234", "receipt"),
    ],
)
def test_kind_of_document(text, document):
    assert read(text).document == document


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Due date 2026-04-03|Invoice date 2026-03-04", date(2026, 3, 4)),
        ("Period March 1, 2026 - March 31, 2026|Issued April 2 , 2026", date(2026, 4, 2)),
        ("03/04/2026|Total €5.00", date(2026, 4, 3)),
        ("03/04/2026|Total $5.00", date(2026, 3, 4)),
        ("03/04/2026|Total $5.00|Return by 17/04/2026", date(2026, 4, 3)),
        ("Hotel|Arrival 02/03/2026  Departure 04/03/2026|Total $5.00", date(2026, 3, 4)),
        ("20260304 12:30", date(2026, 3, 4)),
        ("Date: Thu, 05 Mar 2026 02:00:00 +0000||March 4, 2026", date(2026, 3, 4)),
    ],
)
def test_the_day_of_purchase(text, day):
    assert read(text).date == day


def test_an_assumed_order_is_said_to_be_so():
    receipt = read("Wren|03/04/2026 7:05 PM|Total $5.00")
    assert (receipt.date_is_sure, receipt.other_dates) == (False, (date(2026, 4, 3),))
    assert (receipt.time, receipt.date_line) == (time(19, 5), 2)


@pytest.mark.parametrize(
    ("text", "merchant", "number"),
    [
        ("TAX INVOICE|Wren & Anvil|Tel 555 0100|Table 4  Check #2291", "Wren & Anvil", "2291"),
        ("Dinner at Wren Grill, total 75.00", "Wren Grill", None),
        ("MESA WREN CANTINA|12 Mill St|Total 9.00", "MESA WREN CANTINA", None),
        ("Wren Table Bistro|Total 9.00", "Wren Table Bistro", None),
        ("Taxi receipt 48.50", None, None),
        ("Taxi from Airport to Hotel, total 30.00", None, None),
        ("Receipt 2026-03-04|Vendor: Wren Ltd|Invoice no. w-17", "Wren Ltd", "W-17"),
        ("From: Wren Billing <a@wren.example>|Subject: Order 88213", "Wren", "88213"),
        ("Wren Rail|Ticket 2 adults|VAT no. 123456789", "Wren Rail", None),
    ],
)
def test_merchant_and_number(text, merchant, number):
    receipt = read(text)
    assert (receipt.merchant, receipt.number) == (merchant, number)


@pytest.mark.parametrize(
    ("text", "nights", "guests"),
    [
        ("Three-night stay for 2 guests", 3, 2),
        ("Room 14   Nights 2", 2, None),
        ("Hotel, check-in 2026-03-02, check-out 2026-03-06", 4, None),
        ("property: Inn|check_in: 2026-03-02|check_out: 2026-03-04", 2, None),
        ("Hotel stay March 2-4, total 680", 2, None),
        ("Room  100.00|Room tax  9.00|Room  100.00|Room tax  9.00|Room service  20.00", 2, None),
        ("Room, 2 nights  200.00|Room, 1 night  130.00", 3, None),
        ("Table 4 Guests 6", None, 6),
        ("Total for 3 people: 120", None, 3),
        ("Hostel, 2 nights: 80", 2, None),
        ("Dinner for four, $210.00", None, 4),
    ],
)
def test_nights_and_guests(text, nights, guests):
    receipt = read(text)
    assert (receipt.nights, receipt.guests) == (nights, guests)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dinner at Wine Barn. Steak 42.00, wine 18.00, total 60.00", {"Steak": 42, "wine": 18}),
        ("2 beers at $7 each, burger $15, total $29", {"2 beers": 14, "burger": 15}),
        ("Dinner total 96.00 including wine 18.00", {"wine": 18, "the rest of the total": 78}),
        ("Dinner at The Wine Barn $44.00", {}),
        ("Wren|Lager 2 @ 8.00    16.00|Tax 1.00|Total 17.00|Visa 17.00", {"Lager 2": 16}),
        ("Wren|Soup 10.00|Lager 2 x 16.00|Total 26.00", {"Soup": 10, "Lager 2": 16}),
        ("Wren|Lager|2 x 8.00  16.00|Total 16.00", {"Lager": 16}),
        ("Food total 30.00|Liquor total 18.00|Total 48.00", {"Food total": 30, "Liquor total": 18}),
        ("Soup 30.00|Food total 30.00|Gin 18.00|Bar total 18.00|Total 48.00", {"Soup": 30, "Gin": 18}),
        ("Soup 12.00|Beer 7.00|VOID Beer -7.00|Total 12.00", {"Soup": 12}),
        ("Wren|Table    7|Thali    420|Beer    300|Total    720", {"Thali": 420, "Beer": 300}),
    ],
)
def test_priced_lines(text, expected):
    assert {line.text: line.amount for line in priced_lines(text.replace("|", "\n"))} == expected


def test_a_folio_with_a_running_balance():
    text = "Room  100.00  100.00\nCity tax  9.00  109.00\nIn-room movie  15.00  124.00\nTotal  124.00\n"
    assert [(line.amount, line.kind) for line in priced_lines(text)] == [
        (100, "room"),
        (9, "room tax"),
        (15, "item"),
    ]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("City lodging tax, flat", "room tax"), ("Hotel levy (fixed)", "room tax"), ("Room and tax", "room")],
)
def test_a_tax_on_a_folio_whatever_follows_it(name, kind):
    lines = priced_lines(f"Wren Inn\nRoom  100.00\n{name}  20.00\nTotal  120.00\n")
    assert [line.kind for line in lines] == ["room", kind]


def test_tax_inside_a_room_price_is_not_added_to_it():
    text = "Accommodation  120.00\nNet  100.00\nVAT  20.00\nTotal  120.00\n"
    assert [line.kind for line in priced_lines(text)] == ["room"]
    assert read_receipt(text).tax_included


@pytest.mark.parametrize("stay", ["Vom 11.03. bis 13.03.2026", "Stay 11 Mar - 13 Mar 2026", "Nuit(s) : 2"])
def test_a_stay_whose_first_day_has_no_year(stay):
    assert read_receipt(f"Hotel Elm\n{stay}\nRoom 300.00\nTotal 300.00\n").nights == 2
