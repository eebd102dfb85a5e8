"""One example for each witness of a total, a date and a merchant. A "|" in a text is a line break."""

import pytest

from auditcore.receipts import explain_receipt, read_receipt
from auditcore.receipts.dates import witnesses as dates
from auditcore.receipts.merchant import choosing as merchants
from auditcore.receipts.total import witnesses as totals

MAIL = "From: Wren <till@wren.example>|Subject: Receipt|Date: Thu, 05 Mar 2026 02:00:00 +0000||"

# What the witness says, a text on which it is heard, and what is then read.
TOTALS = [
    ("labelled as the final amount", "Total 40.00|Grand total 45.00", "45.00"),
    ("labelled as the total", "Total 86.40|Amount paid 43.20", "86.40"),
    ("labelled as paid, or as a total of something", "Soup 9.00|Bread 4.00|Amount paid 14.00", "14.00"),
    ("labelled as an amount", "Gate 4 12.00|Gate 5 3.00|Amount 20.00", "20.00"),
    (
        "a folio's charges, which its payments clear",
        "1 May Room 80.00|2 May Room 70.00|2 May Visa 150.00",
        "150.00",
    ),
    ("a total's label stands apart from it", "Subtotal|Tax|Total|15.00|1.20|16.20", "16.20"),
    ("the only sum on the receipt", "Ferry to the island $12.00", "12.00"),
    ("it closes a bill that labels no total", "Pens 2.00|Subtotal 7.00|Visa 7.00", "7.00"),
    ("the message opens with it as billed", "Your card was charged $6.00.|Go monthly for $39.00.", "6.00"),
    ("the parts add up to it", "Tea 2.00|Bun 3.00|Visa 5.00", "5.00"),
    ("it is what was paid", "Total 20.00|Total 25.00|Visa 25.00", "25.00"),
    ("it is what was paid, but for cash rounding", "Total 9.98|Cash 20.00|Change 10.00", "9.98"),
    ("printed as a total more than once", "Total 8.00|Pens 3.00|Total 8.00", "8.00"),
    ("no sum is larger", "Total 20.00|Total 25.00", None),
    ("its label may belong to another figure", "Subtotal|Tax|Total|15.00|1.20|16.20", "16.20"),
    ("a larger figure below has no label", "Wren|4.00|6.00|10.00|0.80|12.30", None),
    ("a row of a table below a larger total", "Total 90.00|Total 50.00 5.00 55.00", "90.00"),
    ("charges below may come on top of it", "Price 40.00|Booking fee 5.00", None),
    ("only the part of a prepayment that came back", "Prepay 50.00|Fuel 42.00|Refund 8.00", None),
    ("a later sum builds on it", "Total 50.00|Tax 4.00|Total 54.00", "54.00"),
    ("its tip would double it", "Total 11.00|Tip 60.00", None),
    ("its minus may be only a dash", "Total -48.50", None),
    ("its digits are smudged", "Total 4?8.50", None),
]
DATES = [
    (
        "check-out, and not paid ahead",
        "Hotel|Booked 2 Feb 2026|Arrival 2 Mar 2026|Departure 4 Mar 2026",
        "03-04",
    ),
    ("labelled as the day of issue or purchase", "Date 9 Mar 2026|Invoice date 4 Mar 2026", "03-04"),
    ("labelled as the day of payment", "Workshop|9 Apr 2026|Paid on 4 Mar 2026", "03-04"),
    ("labelled as the day of the order", "3/20/26, 9:14 AM|Ordered by Ann Lee on 4 March 2026", "03-04"),
    ("labelled as the date", "Offer 9 Mar 2026|Date 4 Mar 2026", "03-04"),
    ("the day on which the e-mail was sent", MAIL + "Seat 4A", "03-05"),
    ("the end of a rental or of parking", "Entry 2 Mar 2026 05:41|Exit 4 Mar 2026 21:17", "03-04"),
    ("the earliest day on a ticket", "Train 8 24/03/2026 09:10|16/03/2026", "03-16"),
    (
        "a folio's last posting",
        "Inn|2 Mar 2026 Room 9.00|3 Mar 2026 Room 9.00|4 Mar 2026 Visa 18.00",
        "03-04",
    ),
    ("a time of day stands beside it", "Since you asked|1 Mar 2026|4 Mar 2026 12:30", "03-04"),
    ("part of a longer code", "Ref AB/2026/01/15|4 Mar 2026", "03-04"),
    ("a card charged a day or so later", "4 March 2026|Visa|5 March 2026 04:18", "03-04"),
    ("the day of a journey or an event", "Departs 9 Apr 2026|4 Mar 2026", "03-04"),
    ("one end of a period", "1 Feb 2026 - 28 Feb 2026|4 Mar 2026", "03-04"),
    ("a day by which something is due", "Due 3 Apr 2026|4 Mar 2026", "03-04"),
    ("sent after a day that the message names", MAIL + "Thanks for riding|March 4, 2026", "03-04"),
    ("a year away from the other dates", "Licence 9 Jan 2019|4 Mar 2026|Served 4 Mar 2026", "03-04"),
    ("after the e-mail was sent", MAIL + "Date: 9 April 2026", "03-05"),
    (
        "a deposit, or the payment of an earlier bill",
        "Payment received 9 Feb 2026 -61.10|4 Mar 2026",
        "03-04",
    ),
    ("paid a day or so after the purchase", "Ride date 4 Mar 2026|Charged on 5 Mar 2026", "03-04"),
    ("an expiry date or a birthday", "Total 5.00|Card expires 08/31/2028", None),
    ("the name of a street", "Wren|Rue du 8 Mai 45|Total 5.00", None),
]
MERCHANTS = [
    ("labelled as the seller", "Paywell|Sold by|Wren Data Ltd", "Wren Data Ltd"),
    ("the receipt thanks or greets in this name", "Skip|Seat 4|Thank you for flying Wren Air.", "Wren Air"),
    ("the e-mail's sender", MAIL + "Quiet Carriage", "Wren"),
    ("the first name on the receipt", "Receipt|Wren and Anvil|Soup 4.00", "Wren and Anvil"),
    ("it holds the copyright", "Total 5.00|© 2026 Wrenly. All rights reserved.", "Wrenly"),
    ("a web or e-mail address has it", "Total 5.00|Wren Anvil|www.wrenanvil.example", "Wren Anvil"),
    ("a well-known seller", "Total 5.00|You paid for an easyJet seat", "easyJet"),
    ("it names a trade, such as a hotel", "Total 5.00|Wren Inn", "Wren Inn"),
    ("it has a legal form", "Total 5.00|Wren GmbH & Co. KG Amtsgericht Bonn", "Wren GmbH & Co. KG"),
    ("a footer gives it with its address", "Total 5.00|The Wren · 18 Mill Street", "The Wren"),
    ("a phone or tax number follows", "Wren|Tel 555 0100", "Wren"),
    ("in the heading", "Wren|Anvil Yard|Soup 4.00", "Wren"),
    ("an address follows", "Wren|4 Mill Lane", "Wren"),
    ("printed more than once", "Wren Inn|Room 90.00|Wren Inn", "Wren Inn"),
    ("only in a web or e-mail address", "Wren|Soup 4.00|www.surveyor.example", "Wren"),
    (
        "may be the addressee: a seller's particulars follow",
        "Tessel Ltd|4 Mill Lane|Total 5.00|Wren Ltd, 9 Dock Road",
        "Wren Ltd",
    ),
    ("written like a phrase", "Zahlbar sofort|Total 5.00|Wren GmbH", "Wren GmbH"),
    ("nothing marks it as a business", "Total 5.00|Safe Onward Journey", None),
    ("a person's name", "Ms Ada Voss|Total 5.00", None),
    ("a bank or a payment service", "Total 5.00|Wren Ltd|Nordic Bank AB, 4 Mill Lane", "Wren Ltd"),
    ("in the customer's name or address", "Bill to|Tessel Ltd|Total 5.00|Wren Ltd", "Wren Ltd"),
]


def read(fact, says, text):
    text = text.replace("|", "\n") + "\n"
    assert says in {each for candidate in explain_receipt(text)[fact] for each, _ in candidate.witnesses}
    return getattr(read_receipt(text), fact)


@pytest.mark.parametrize(("says", "text", "total"), TOTALS)
def test_total(says, text, total):
    found = read("total", says, text)
    assert (found and str(found.amount)) == total


@pytest.mark.parametrize(("says", "text", "day"), DATES)
def test_date(says, text, day):
    found = read("date", says, text)
    assert (found and str(found)) == (day and f"2026-{day}")


@pytest.mark.parametrize(("says", "text", "name"), MERCHANTS)
def test_merchant(says, text, name):
    assert read("merchant", says, text) == name


@pytest.mark.parametrize(("examples", "table"), [(TOTALS, totals), (DATES, dates), (MERCHANTS, merchants)])
def test_every_witness_has_an_example(examples, table):
    assert [says for says, _, _ in examples] == [witness.says for witness in table.WITNESSES]
