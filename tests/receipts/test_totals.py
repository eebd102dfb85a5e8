"""The total, and the figures that must not be taken for it. A "|" in a text is a line break."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcore.receipts import priced_lines, read_receipt


def read(text):
    return read_receipt(text.replace("|", "\n") + "\n")


def others(receipt):
    return {str(figure.amount) for figure in receipt.other_totals}


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Ferry receipt, total 17.25", "17.25"),
        ("Amount: 96", "96.00"),
        ("paid $64", "64.00"),
        ("Ferry, $48.5 in total", "48.50"),
        ("Total - $48.50", "48.50"),
        ("Total:-450.00", "450.00"),
        ("Total ........ 48.50", "48.50"),
        ("Invoice 1001 for 250 dollars", "250.00"),
        ("Ferry,2026-03-04,48.50", "48.50"),
        ("Received with thanks £12.10", "12.10"),
        ("Visa application fee 185.00", "185.00"),
        ("Tax preparation 300.00", "300.00"),
        ("Taxi: $40 fare + $8 tip = $48", "48.00"),
        ("Hotel: 2 nights x 340 = 680", "680.00"),
        ("Lunch total 18.00 on 3/4/2026 at 12.30", "18.00"),
        ("Total|$48.50|Subtotal|$45.00", "48.50"),
        ("Summe 1.234,50|Gegeben 1.300,00|Rückgeld 65,50", "1234.50"),
        ("Total TTC 1 234,50 €", "1234.50"),
        ("Total NOK 2 350,00", "2350.00"),
        ("Total PLN 2 300,50, paid by card", "2300.50"),
        ("Total EUR 1 900", "1900.00"),
        ("Room NOK 12 400", "12400.00"),
        ("Summa SEK 1 250:-", "1250.00"),
        ("Total $5 100 pages", "5.00"),
        ("Jun 2  Room  90.00|Jun 2  Taxes  9.00|Jun 3  Amex 4471  -99.00|Balance  0.00", "99.00"),
        ("Chairs 90.00|Delivery 15.00|Rechnungstotal CHF 105.00", "105.00"),
        ("Room 80.00|Tax 8.00|PD CASH 88.00", "88.00"),
        ("Amount paid   Date paid   Method|$64.00   Apr 2, 2026   Visa|Plan x 1  $64.00", "64.00"),
        ("Total CHF 1'234.50", "1234.50"),
        ("Total Rs. 1,23,450/-", "123450.00"),
        ("合計 ¥1,430|お預り ¥2,000|お釣り ¥570", "1430.00"),
        ("Total Rp 55.000", "55000.00"),
        ("Diesel 31.250 L|Price 1.599|Total 49.97", "49.97"),
        ("Amount 40.00|Tip ____|Total ____", "40.00"),
        ("Total 54.00|Tip 18% 9.72|Total 63.72|Suggested: 15% 8.10 20% 10.80", "63.72"),
        ("Soup 54.00|Total 54.00|Tip 9.00", "63.00"),
        ("Total $56.00 (tip $8.00 included)", "56.00"),
        ("Total $30.00|Fare $25.00|Tip $5.00", "30.00"),
        ("Total 100.00|Deposit paid -30.00|Balance due 70.00", "100.00"),
        ("Total 50.00|Gift card -20.00|Amount due 30.00|Visa 30.00", "50.00"),
        ("Total 100.00|Discount 10.00|Amount due 90.00", "90.00"),
        ("Total 86.40|Amount paid 43.20", "86.40"),
        ("Food total 40.00|Drinks total 20.00|Tax 4.80|Total 64.80", "64.80"),
        ("Total 21.20|Total savings 4.00|Total qty 3.00|VAT summary|Total 20.00 1.20", "21.20"),
        ("Pens 8.00|Total (VAT incl) 8.00|Total includes VAT 1.33", "8.00"),
        ("Total 9.98|Rounding 0.02|Total 10.00", "10.00"),
        ("Room 120.00|Room 120.00|Mastercard -240.00|Balance 0.00", "240.00"),
        ("Subtotal 200.00|CGST 5.00|SGST 5.00|Net amount 210.00", "210.00"),
        ("Pens 6.00|Ink 4.00|Cash 20.00|Change 10.00", "10.00"),
        ("Paid 20.00 cash, change 5.40, total 14.60", "14.60"),
        ("Pens 5.00|TOTAL 12. 50", "12.50"),
        ("Pens 5.00|Ink 7.00|T O T A L 12.00", "12.00"),
        ("Total for 2 nights 680", "680.00"),
        ("Total 108.00|Total per guest 27.00", "108.00"),
        ("$24.00 paid on March 4, 2026|Plan $20.00|Tax $4.00", "24.00"),
        ("Gallons: 10.25|Price/gal: $3.45|Fuel sale $35.36", "35.36"),
        ("Ink 10.60|Cash 20.00|Change 9.40|VAT summary|Total 10.00 0.60", "10.60"),
        ("Credit note|Total refund -12.00", "-12.00"),
    ],
)
def test_the_total(text, total):
    receipt = read(text)
    assert (str(receipt.total.amount), receipt.problem) == (total, None)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("Subtotal 40.00|Tax 3.20", {"43.20"}),
        ("Price 40.00|Booking fee 5.00", {"40.00", "45.00"}),
        ("Total 40.00 plus tax 3.20", {"40.00", "43.20"}),
        ("Outward|Total 20.00||Back|Total 25.00", {"20.00", "25.00", "45.00"}),
        ("Hotel, 2 nights at $340/night", {"340.00", "680.00"}),
        ("Pens 5.00|Total 25.J", {"5.00"}),
        ("Taxi 48", {"48.00"}),
        ("Chairs 90.00|Delivery 15.00|Damage 105.00", {"105.00", "210.00"}),
        ("Total 4?.50", set()),
        ("Total $4#.#0", set()),
        ("Cash tendered 50.00", set()),
    ],
)
def test_an_unsure_total_is_unread(text, candidates):
    receipt = read(text)
    assert (receipt.total, receipt.problem.kind, others(receipt)) == (None, "unread", candidates)


@pytest.mark.parametrize(
    "ending",
    [
        "Cash 100.00|Change 50.00",
        "Cash 60.00",
        "15% tip 7.50 total 57.50|20% tip 10.00 total 60.00",
        "Suggested gratuity|18% = 9.00",
        "Declared value $500",
    ],
)
def test_what_follows_the_total_supports_no_larger_claim(ending):
    receipt = read(f"Soup 50.00|Total 50.00|{ending}")
    assert (receipt.total.amount, others(receipt), receipt.tip) == (50, set(), None)


def test_a_deposit_may_be_claimed_with_the_rest():
    assert str(read("Deposit -100.00|Room 150.00|Tax 9.00|Total due 59.00").total.amount) == "159.00"
    assert others(read("Deposit -100.00|Total due 59.00")) == {"159.00"}


def test_a_long_list_of_figures_is_not_weighed():
    assert "too many figures" in read("15.00|" * 20_000).problem.reason


def test_a_second_currency_is_kept_apart():
    receipt = read("Total 100.00 EUR (108.50 USD)")
    assert (receipt.total.amount, receipt.currency) == (100, "EUR")
    assert receipt.other_totals == ((Decimal("108.50"), 1, "USD"),)


def test_arithmetic_overrules_a_label_only_after_ocr():
    text = "Soup 30.00\nSubtotal 30.00\nTax 2.50\nTotal 82.50\nVisa 32.50\n"
    assert read_receipt(text, misread=True).total.amount == Decimal("32.50")
    typed = read_receipt(text)
    assert (typed.total.amount, typed.adds_up) == (Decimal("82.50"), False)


WORDINGS = [
    ("Subtotal", "Sales tax", "Tip", "Total", "Cash", "Change"),
    ("Sub-total:", "VAT 20%", "Gratuity", "Amount due", "Tendered", "Change due"),
    ("Zwischensumme", "MwSt", "Trinkgeld", "Gesamtbetrag", "Gegeben", "Rückgeld"),
    ("Sous-total", "TVA", "Pourboire", "Total TTC", "Espèces", "Rendu"),
]
GOODS = ["Rib tips", "Gift card", "Oil change", "Flap disc", "Crème brûlée", "2 Cash boxes", "Baseball cap"]


@given(
    items=st.lists(st.tuples(st.sampled_from(GOODS), st.integers(100, 300_000)), min_size=1, max_size=8),
    tax_rate=st.integers(1, 25),
    tip_rate=st.integers(0, 30),
    change=st.integers(0, 9000),
    words=st.sampled_from(WORDINGS),
    marks=st.sampled_from([",.", ".,", "'.", "\u00a0,"]),
    money=st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_a_receipt_reads_back_however_it_is_printed(
    items, tax_rate, tip_rate, change, words, marks, money, case, line_end
):
    subtotal = sum(price for _, price in items)
    tax, tip = subtotal * tax_rate // 100, subtotal * tip_rate // 100
    total = subtotal + tax + tip
    rows = [*items, *zip(words, (subtotal, tax, tip, total, total + change, change), strict=True)]
    figures = [f"{Decimal(n) / 100:,.2f}".translate(str.maketrans(",.", marks)) for _, n in rows]
    lines = [f"{name:<24}{money.format(figure):>16}" for (name, _), figure in zip(rows, figures, strict=True)]
    text = case(line_end.join(["Wren & Anvil", "2026-03-04 12:30", *lines]))

    receipt = read_receipt(text)

    assert (receipt.total.amount * 100, receipt.total.line) == (total, len(items) + 6)
    assert (receipt.tax.amount * 100, receipt.tip.amount * 100 if receipt.tip else 0) == (tax, tip)
    assert receipt.adds_up
    assert not receipt.other_totals
    assert [line.amount * 100 for line in priced_lines(text)] == [price for _, price in items]


PIECES = [
    "total",
    "tip",
    "tax",
    "cash",
    "change",
    "void",
    "$",
    "-",
    "12.50",
    "1,200",
    "7",
    "%",
    "@",
    "=",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map(" ".join))
def test_any_text_has_a_total_or_a_problem(text):
    receipt = read_receipt(text)
    assert (receipt.total is None) != (receipt.problem is None)
    assert all(line.line >= 1 and line.amount for line in priced_lines(text))


def test_a_compound_of_known_words_is_a_total_and_an_unknown_label_may_be_one():
    text = "Bokhandeln\nAtlas  149,00 kr\nFrakt  0,00 kr\n{}  149,00 kr\n"
    assert read_receipt(text.format("Slutbelopp")).total.amount == 149
    assert 149 in [figure.amount for figure in read_receipt(text.format("Alltihop")).other_totals]


@pytest.mark.parametrize("sign", ["R", "kr", "Rs.", "CHF", "zł"])
def test_a_sign_may_touch_a_figure_that_is_grouped_with_spaces(sign):
    text = f"Elm Air\nFare {sign}2 486.96\nPaper A4 576.04\nTotal {sign}3 063.00\n"
    assert str(read_receipt(text).total.amount) == "3063.00"


def test_a_total_before_the_tip_is_the_subtotal():
    facts = read_receipt("Elm Grill\nRump 260.00\nBill total 260.00\nGratuity 50.00\nTotal paid 310.00\n")
    assert (facts.subtotal.amount, facts.tip.amount, facts.total.amount) == (260, 50, 310)


@pytest.mark.parametrize("money", ["R{}", "kr{}", "RM{}", "{} Euro", "Fr. {}.00", "{},00 TL"])
def test_whole_figures_and_signs_that_are_also_words(money):
    room, bar, total = (money.format(amount) for amount in (480, 85, 565))
    text = f"Elm Hotel\nInvoice 4471\nBed  {room}\nMinibar  {bar}\nTotal  {total}\n"
    assert (read_receipt(text).total.amount, [line.amount for line in priced_lines(text)]) == (565, [480, 85])
