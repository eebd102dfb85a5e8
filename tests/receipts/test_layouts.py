"""Receipts that a plain reading gets wrong. A "|" in a text is a line break."""

import pytest

from auditcore.receipts import priced_lines, read_receipt


def read(text):
    return read_receipt(text.replace("|", "\n") + "\n")


def lines(text):
    return [(line.text, str(line.amount)) for line in priced_lines(text.replace("|", "\n") + "\n")]


BLOCKS = "Wren|Soup|Bread|Price|12.00|3.00|Subtotal|Delivery|Tax|Total|15.00|FREE|1.20|16.20"
RUNNING = (
    "Wren Inn|Arrival     Departure   Rate|05/13/2026  05/14/2026  90.00|"
    "04/20/2026  Web deposit MC  (50.00)  (50.00)|05/13/2026  Room  90.00  40.00|"
    "05/13/2026  Room tax  9.00  49.00|05/14/2026  Visa  (49.00)  0.00|"
    "Summary|Room  90.00|Taxes  9.00|Balance  0.00"
)


@pytest.mark.parametrize(
    ("text", "total", "line"),
    [
        (BLOCKS, "16.20", 14),
        ("Total|Cash|Change|: 16.20|: 20.00|: 3.80", "16.20", 4),
        ("15.00|Subtotal|1.20|Tax|16.20|Total|20.00|Cash|3.80|Change", "16.20", 5),
        ("Soup  15.00|15.00|Subtotal  1.20|Tax  16.20|Total  20.00|Cash  3.80|Change", "16.20", 4),
        ("Soup  15.00|Subtotal|Tax  15.00|Total  1.20|Visa  16.20|16.20", "16.20", 5),
        ("Soup  15.00|Subtotal  Discount  Tax 8%  Total|15.00  0.00  1.20  16.20", "16.20", 3),
        ("Total HT Total TVA Total TTC|50,00 10,00 60,00", "60.00", 2),
        (
            "Net  VAT %  VAT  To pay|80.00  0  0.00  EUR 80.00|For information: total in NOK 912,00",
            "80.00",
            2,
        ),
        (RUNNING, "99.00", 7),
        ("06/03  Room  80.00|06/03  Room tax  214, 1    8.00|06/04  CRD-AM     88.00|   0.00", "88.00", 3),
        ("Room  80.00|Tax  8.00|Visa  (88.00)|Summary|Room  80.00|Visa  (88.00)|Balance  0.00", "88.00", 3),
        ("1 May  Room  80.00|1 May  Visa  -80.00|2 May  Room  80.00|2 May  Visa  -80.00", "160.00", 4),
        (
            "Amount excl. tax  50.00|Tax  5.00|Amount incl. tax  55.00|Less deposit  20.00|Paid  35.00",
            "55.00",
            3,
        ),
        ("Total  55.00|Deposit  20.00|Total due  35.00", "55.00", 1),
        ("Soup  10.60|Total  10.60|Price includes GST  0.60", "10.60", 2),
        ("Bezahlt  02.03.26 14.25|Parken  € 7,50", "7.50", 2),
        ("Pris 4,50 kr/kWh|Beløp eks. mva 80,00|MVA 25 % 20,00|Beløp inkl. mva 100,00", "100.00", 4),
        ("Server 2 5,5000 € 11,0000 €|USt. 19 % 2,09 €|Zu zahlender Betrag 13,09 €", "13.09", 3),
        ("Montant|36,00 EUR|TVA 20% 6,00 EUR", "36.00", 2),
        (
            "Approx total 700.00 CAD|Ticket billed to Visa  410.00|Subtotal  410.00|Total due  0.00",
            "410.00",
            3,
        ),
        ("Fare  $18.00|Promo: 10% off, up to $5  -$1.80|Visa  $16.20|Get $20.00 for a friend", "16.20", 3),
        ("Bun  2.20|Roll  3.10|QZ  5.30|QY  10.00|QX  4.70", "5.30", 3),
        ("Bun  2.20|Roll  3.10|Subtota1  5.30|Tax  O.40|Amt pa1d  5.70", "5.70", 5),
        ("Total KWD 12.500|Cash KWD 20.000", "12.500", 1),
        ("茶  ¥300|合 計  ¥300|(内消費税  ¥22)|お預り  ¥1,000|お 釣  ¥700", "300.00", 2),
        ("金額 ¥8,200-|宿泊税  200", "8200.00", 1),
        ("面  30.00|消费合计:  30.00|优惠金额:  5.00|实收金额:  25.00", "25.00", 4),
        ("운임 8,400원|결제금액 8,400원", "8400.00", 2),
        ("ยอดรวม  250.00|เงินสด  500.00", "250.00", 1),
        ("Room  100.00|ภาษี VAT  7.00|ยอดที่ต้องจ่าย Grand Total  107.00", "107.00", 3),
        ("Tổng cộng:  90,000đ|Tiền khách đưa:  100,000đ", "90000.00", 1),
        ("ÖSSZESEN:  4 200 Ft|EURÓBAN:  10,50 EUR", "4200.00", 1),
        ("Total  20.00|GST  1.20|QZ  21.20|Cash  50.00|Change  28.80", "21.20", 3),
        ("Bun  2.20|Roll  3.30|QZ  5.50|QY  10.00|QW  4.50|10%  5.00  0.50|Total  5.00  0.50", "5.50", 3),
        ("Soup  30.00|Total  30.00|Tip|Total with tip|Visa|5.00|35.00|35.00", "35.00", 7),
        ("TOTAL 12€50", "12.50", 1),
        ("Total|EUR|48,50|Cash|EUR|50,00", "48.50", 3),
        ("Room  200.00|Tax  20.00|Advance deposit  -100.00|Balance due  120.00", "220.00", 4),
        ("Gross value  20.00|GST  1.18|R.off  0.02|Net value  21.20", "21.20", 4),
        ("Coche  50,00|Cobertura total  30,00|Subtotal  80,00|IVA  16,80|Total del mes  96,80", "96.80", 5),
        ("Total|€12.30|Subtotal|VAT|Total|€10.00|€2.30|€12.30", "12.30", 2),
        ("Ksh900.00 paid to Wren Cabs. New wallet balance is Ksh4,100.00.", "900.00", 1),
        ("Your card has been billed $6.00.|Go monthly for $39.00.", "6.00", 1),
        ("Price US$20.00|Credit used -US$0.50|Final price US$19.50|You earned US$0.98", "20.00", 3),
        ("Hire  47.25|Tolls  2.65|Taxes  4.48|Kindly send  54.38", "54.38", 4),
        ("Cola  35.00|Invoice amount  35.00|Cash  50.00|Change back  15.00", "35.00", 2),
        ("Diesel|Amount  60.03|Pre-auth 200.00", "60.03", 2),
        ("المجموع  ٤٥٫٥٠", "45.50", 1),
    ],
)
def test_total_and_its_line(text, total, line):
    found = read(text).total
    assert found and (str(found.amount), found.line) == (total, line)


def test_a_total_with_its_label_beside_it_is_not_moved():
    text = "Table 4|Soup  40.00|Subtotal  40.00|Tax  4.00|Tip  8.00|Total  52.00|Guide|7.20|8.00|10.00"
    assert str(read(text).total.amount) == "52.00"


def test_a_last_total_below_larger_figures_is_weighed():
    text = "Paint|7.00|0.42|7.42|7.42|Before tax|Tax|Total with tax|Cash|Tax code  Net|Total  7.00"
    receipt = read(text)
    assert "7.42" in {str(each.amount) for each in (receipt.total, *receipt.other_totals) if each}


def test_a_table_of_taxes_does_not_replace_the_total():
    assert str(read("Total  90.00|Net  VAT  Total|50.00  5.00  55.00").total.amount) == "90.00"


@pytest.mark.parametrize(
    ("text", "candidate"),
    [
        ("Total  20.00|GST  1.20|QZ  21.20", "21.20"),
        ("Total  11.00|Tip  60.00", "71.00"),
        ("Total|Bags|16.20|3.00", "16.20"),
        ("Bun  2.20|Roll  3.10|QZ  5.30|QW  0.70", "5.30"),
    ],
)
def test_what_arithmetic_does_not_confirm_is_only_a_candidate(text, candidate):
    receipt = read(text)
    assert receipt.total is None and receipt.problem.kind == "unread"
    assert candidate in {str(figure.amount) for figure in receipt.other_totals}


@pytest.mark.parametrize(
    "text", ["Total 12 50", "Tea  2.50|Total S.50", "Prepay  50.00|Fuel  42.00|Refund  8.00"]
)
def test_a_part_is_not_taken_for_the_total(text):
    assert read(text).total is None


def test_feet_are_not_forints():
    assert read("Café cable 100 ft  12.00|Total  12.00").currency is None


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Chk 12  Feb09'26 07:15PM", "2026-02-09"),
        ("Bill 17/O3/2026", "2026-03-17"),
        ("Ngày 9 tháng 2 năm 2026", "2026-02-09"),
        ("令和8年2月9日", "2026-02-09"),
        ("19/02/2569", "2026-02-19"),
        ("Feb-09-26", "2026-02-09"),
        ("Mon Feb  9 12:30:01 2026", "2026-02-09"),
        ("O9-0CT-2O26", "2026-10-09"),
        ("9 ก.พ. 2569", "2026-02-09"),
        ("26/02/09|Tea  ¥300", "2026-02-09"),
        ("Order date   Invoice date|16.02.2026   19.02.2026", "2026-02-19"),
        ("Fecha 19/02/2026|Facture antes del 28/02/2026", "2026-02-19"),
        ("19/02/2026 12:58|Permit date issued: 14/03/2022", "2026-02-19"),
        ("Wren Rides  15 June 2026|Thanks|Visa|16/06/2026 03:12", "2026-06-15"),
        ("9 февраля 2026", "2026-02-09"),
        ("Flight 12  Tue, Mar 10, 2026|Date of purchase: Mon, Feb 09, 2026", "2026-02-09"),
        ("Event: June 3, 2026 at 9:00 AM|Order #1188 - February 9, 2026", "2026-02-09"),
        ("Train 8  24/02/2026 09:10|16/02/2026", "2026-02-16"),
        ("Entered: 03/14/2026 05:41|Exited: 03/16/2026 21:17", "2026-03-16"),
        ("Pickup                 Return|May 4, 2026 8:05 AM    May 6, 2026 7:50 AM", "2026-05-06"),
        ("Bonn, 19.05.2026|Übergabe: 16.05.2026 08:55|Rückgabe: 17.05.2026 17:40", "2026-05-19"),
        ("Échéance Numéro Date|16/03/2026 F-12 14/02/2026", "2026-02-14"),
        ("Hotel|Check In     Check Out|4 Mar 2026   6 Mar 2026", "2026-03-06"),
        ("Hotel|Aankomst|Vertrek|13-05-2026|15-05-2026", "2026-05-15"),
        ("Hotel|Check-in 4 Mar 2026|Check-out 6 Mar 2026|Paid on 9 Feb 2026", "2026-02-09"),
        ("Wren|Store|Till|2026-03-04|12|March 4, 2026 Soup 5.50", "2026-03-04"),
        ("Hotel|Payment date 9 Feb 2026|Check-in 4 Mar 2026|Check-out 6 Mar 2026", "2026-02-09"),
        ("Hotel|13/05/2026  Room  9.00|14/05/2026  Room  9.00|15/05/2026  Visa  18.00", "2026-05-15"),
    ],
)
def test_date(text, date):
    assert str(read(text + "|Total  18.00").date) == date


def test_the_parts_of_a_folio_count_once():
    receipt = read(RUNNING)
    assert (receipt.nights, str(receipt.tax.amount)) == (1, "9.00")
    assert lines(RUNNING) == [("Room", "90.00"), ("Room tax", "9.00")]


@pytest.mark.parametrize(
    "text",
    [
        "2 May  Deposit moved in  40.00|2 May  Room  90.00|3 May  Visa  50.00|Total  90.00  90.00",
        "Hotell|Losji  1 090,00|Eurocard  -1 090,00|Totalt  1 090,00",
    ],
)
def test_a_payment_is_no_priced_line(text):
    assert len(lines(text)) == 1


def test_tax_that_is_summed_up_below_the_payment_counts_once():
    text = "Room  50.00|GST  5.00|" * 2 + "Visa  110.00|GST  10.00|Total with GST  110.00|Balance  0.00"
    assert str(read(text).tax.amount) == "10.00"


@pytest.mark.parametrize(
    "text",
    [
        "Guest Ann|Arrival 14/02/2026|Departure 16/02/2026",
        "Albergo|Pernottamento 04/06 - 06/06",
        "酒店|入住：2026-04-16  离店：2026-04-18",
        "ご宿泊 (2泊)",
    ],
)
def test_nights(text):
    assert read(text + "|Total  180.00").nights == 2


def test_items_in_a_block_get_their_names():
    assert lines(BLOCKS) == [("Soup", "12.00"), ("Bread", "3.00")]


def test_a_summary_by_kind_names_the_items_and_adds_none():
    text = "Chk 4  Gst 6|Hake  30.00|Rioja  20.00|Food  30.00|Wine  20.00|18% Party Grat  9.00|Total  59.00"
    assert lines(text) == [("Hake (Food)", "30.00"), ("Rioja (Wine)", "20.00")]
    assert (read(text).guests, str(read(text).tip.amount)) == (6, "9.00")


def test_the_sum_in_a_heading_is_no_item():
    assert lines("Thanks for coming|$7.70|Latte  $4.00|Bun  $3.00|Tax  $0.70|Total  $7.70") == [
        ("Latte", "4.00"),
        ("Bun", "3.00"),
    ]


def test_nights_and_city_tax_by_quantity():
    text = "Hotel|Chambre  3  50,00  150,00|Taxe de séjour  3  2,00  6,00|TVA  13,64|Total TTC  156,00"
    assert read(text).nights == 3
    assert [amount for _, amount in lines(text)] == ["150.00", "6.00"]


def test_a_row_of_a_table_keeps_its_whole_name_where_a_pdf_has_closed_the_gaps():
    text = "Elm Inn\nBed 90.00\nMinibar (incl. VAT) 12.00\nIn-room movie. Ref 21 9.00\nTotal 111.00\n"
    assert [line.text for line in priced_lines(text)][1:] == ["Minibar (incl. VAT)", "In-room movie. Ref 21"]
