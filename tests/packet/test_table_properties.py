"""However a table is saved, the same claims come back; however it is damaged, no row goes unaccounted."""

import csv
import datetime
import io
from decimal import Decimal

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditcore.errors import InputError

REUSING_THE_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
HEADERS = [
    ["Receipt ID", "Employee", "Date", "Merchant", "Amount"],
    ["claimRef", "staffName", "expenseDate", "vendorName", "totalAmount"],
    ["BELEGNR", "MITARBEITER", "DATUM", "LIEFERANT", "BETRAG"],
]
CLAIMS = st.lists(
    st.tuples(
        st.sampled_from(["Zoë Müller", "Voss, Ada", "NA", "O'Neil; Bo"]),
        st.dates(datetime.date(2020, 1, 1), datetime.date(2030, 1, 1)),
        st.sampled_from(["Total Wine", 'The "Elm"', "Two\nlines", "a\tb", "Date", "007", "Payment"]),
        st.integers(1, 10**8).map(lambda hundredths: Decimal(hundredths).scaleb(-2)),
    ),
    min_size=1,
    max_size=6,
)


@REUSING_THE_FOLDER
@given(
    claims=CLAIMS,
    header=st.sampled_from(HEADERS),
    order=st.permutations(range(5)),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    marks=st.sampled_from([".,", ",.", ".", ", "]),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
    extras=st.sets(st.sampled_from(["title", "blank", "header", "total"])),
)
def test_any_way_of_saving_reads_back(
    load, claims, header, order, separator, line_end, quoting, encoding, marks, dates, extras
):
    def money(amount):
        return f"{amount:,}".translate({ord("."): marks[0], ord(","): marks[1:]})

    claims = [("Bo Lind", datetime.date(2026, 3, 25), "Elm Inn", Decimal("1.50")), *claims]  # shows the order
    rows = [
        [f"{number:03}", name, date.strftime(dates), merchant, money(amount)]
        for number, (name, date, merchant, amount) in enumerate(claims)
    ]
    rows[1:1] = [header] * ("header" in extras) + [[""] * 5] * ("blank" in extras)
    rows += [["", "", "", "Total", money(sum(claim[3] for claim in claims))]] * ("total" in extras)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Expenses, March; draft"], []] * ("title" in extras))
    writer.writerows([row[place] for place in order] for row in [header, *rows])

    packet = load(text.getvalue().encode(encoding))

    assert [(claim.employee, claim.date, claim.merchant, claim.amount) for claim in packet.claims] == claims
    assert [claim.receipt_id for claim in packet.claims] == [f"{number:03}" for number in range(len(claims))]
    assert len(packet.table.skipped) == len(extras - {"blank"})
    assert not packet.warnings


@REUSING_THE_FOLDER
@given(
    st.lists(
        st.lists(
            st.sampled_from(["", "Ada", "Total", "5.00", "-5", "1,2", "2026-03-04", "Amount", "x:", "A1"]),
            min_size=1,
            max_size=4,
        ),
        max_size=8,
    )
)
def test_every_line_is_a_claim_or_skipped_or_an_error(load, rows):
    text = "\n".join(["Id;Name;Date;Amount", *map(";".join, rows)])
    filled = [line for line, row in enumerate(rows, 2) if any(row)]
    try:
        packet = load(text)
    except InputError as error:
        assert error.line in [1, *filled]
    else:
        assert sorted(row.line for row in (*packet.claims, *packet.table.skipped)) == filled
