"""Forms as people lay them out and fill them in."""

import pytest

from tests.workbooks import xlsx


@pytest.fixture
def read(load):
    def read(text, *fields, name="form.xlsx", tab="Sheet1"):
        packet = load(xlsx({tab: [row.split("|") for row in text.split("\n")]}), name=name)
        return ["|".join(str(getattr(claim, field) or "") for field in fields) for claim in packet.claims]

    return read


def test_a_second_table_holds_more_claims_of_the_same_person(read):
    form = """Name|Ada Lind
Part A: purchases
Date|Supplier|Details|Total
2026-03-03|Elm Inn|Room|90.00
||Subtotal|90.00
Part B: Own car
Date|From|To|Km|Amount
2026-03-04|Leeds|York|40|20.00
Signed|Date|Name"""
    assert read(form, "employee", "category", "distance", "amount") == [
        "Ada Lind|||90.00",
        "Ada Lind|Own car|40|20.00",
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Date|Details|Amount (EUR)||\n||Net|VAT|Total",
        "Date|Details|Cost in EUR||\n||Net|VAT|Gross",
        "Date|Details|Figures||\n||Net (EUR)|VAT (EUR)|Total (EUR)",
    ],
)
def test_a_header_of_two_rows_is_one(read, header):
    form = f"{header}\n2026-03-03|Paper|10.00|2.00|12.00"
    assert read(form, "date", "description", "amount") == ["2026-03-03|Paper|12.00"]


@pytest.mark.parametrize(
    ("title", "days", "dates"),
    [
        ("March 2026", ["3 Mar", "17th March"], ["2026-03-03", "2026-03-17"]),
        ("Januar 2027", ["28.12.", "14.01."], ["2026-12-28", "2027-01-14"]),
        ("Submitted:|2027-01-05", ["12/28", "Jan 2"], ["2026-12-28", "2027-01-02"]),
        ("経費精算書", ["令和8年3月4日", "3月5日"], ["2026-03-04", "2026-03-05"]),
        ("Expenses", ["3 Mar", "4 Mar"], ["", ""]),
    ],
)
def test_a_day_takes_its_year_from_the_form(read, title, days, dates):
    rows = "".join(f"\n{day}|Taxi|Zip Cab|9.00" for day in days)
    assert read(f"{title}\nDate|Category|Vendor|Amount{rows}", "date") == dates


GROUPED = """Name|Date|Details|Amount
Ada Lind|2026-03-03|Taxi|9.00
||Lunch|8.00
Bo Reyes|2026-03-04|Bus|2.00
"|ditto|Train|7.00"""


def test_a_name_or_date_is_written_once_for_several_rows(read):
    assert read(GROUPED, "employee", "date") == 2 * ["Ada Lind|2026-03-03"] + 2 * ["Bo Reyes|2026-03-04"]


def test_a_blank_stays_where_other_rows_repeat_the_name_and_in_the_plain_file(read):
    assert read(GROUPED.replace("Bo Reyes", "Ada Lind"), "employee")[1] == ""
    assert read(GROUPED, "employee", name="receipts.xlsx")[1] == ""


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("Ada Lind\n{0}\nBo Reyes\n{0}", ["Ada Lind", "Bo Reyes"]),
        ("{0}\nTotal|||9.00\nName:|Ada Lind\nApproved by:|Bo Reyes", ["Ada Lind"]),
        ("Ground Transport\n{0}\nOffice Supplies\n{0}", ["", ""]),
    ],
)
def test_names_between_or_below_the_rows(read, rows, names):
    assert read("Date|Vendor|Details|Amount\n" + rows.format("2026-03-03|Elm|Pens|9.00"), "employee") == names


def test_a_quantity_is_a_distance_nights_or_days(read):
    rows = ("Mileage|80|0.5|40.00", "Hotel|2|90|180.00", "Tagegeld|3|28|84.00", "Books|4|5|20.00")
    form = "Date|Type|Qty|Rate|Amount" + "".join(f"\n2026-03-03|{row}" for row in rows)
    assert read(form, "distance", "nights") == ["80|", "|2", "|3", "|"]


def test_a_tab_names_the_category(read):
    form = "Date|Purpose|Days|Amount\n2026-03-03|Fair|3|84.00"
    assert read(form, "category", "nights", tab="Per diem") == ["Per diem|3"]


def test_a_column_names_the_category_though_its_tax_stands_apart(read):
    form = (
        "Date|Details|Hotel|Meals|GST|Total\n2026-03-03|Elm|100.00||5.00|105.00\n2026-03-04|Oak||20.00||20.00"
    )
    assert read(form, "category") == ["Hotel", "Meals"]


def test_the_point_of_a_currency_is_no_decimal_point(read):
    assert read("Date|Details|Amount\n2026-03-03|Room|Rs. 8,960/-", "amount", "currency") == ["8960|INR"]


def test_brackets_give_a_currency_or_a_threshold(read):
    form = "Date|Details|Amount (zł)|Approved by (if over €300)\n2026-03-03|Desk|900.00|Kim Oda"
    assert read(form, "currency", "approval") == ["PLN|Kim Oda"]


@pytest.mark.parametrize("header", ["Party Name", "Name", "Kiosk name"])
def test_other_names_under_the_claimants_are_merchants(read, header):
    form = f"Employee:|Ada Lind\nDate|{header}|Details|Amount\n2026-03-03|Fern Deli|Lunch|9.00"
    assert read(form, "employee", "merchant") == ["Ada Lind|Fern Deli"]


def test_the_only_text_says_what_a_row_is_for(read):
    assert read("Name|Date|Story|Amount\nAda Lind|2026-03-03|Stand at the fair|9.00", "description") == [
        "Stand at the fair"
    ]


@pytest.mark.parametrize(
    ("header", "currency"),
    [("Transaction Amount", "USD"), ("Amount", "USD"), ("Posted Amount", ""), ("Amount (CAD)", "CAD")],
)
def test_a_transactions_currency_is_that_of_an_amount_that_is_not_converted(read, header, currency):
    form = f"Date|Details|Transaction Currency|{header}\n2026-03-03|Taxi|USD|9.00"
    assert read(form, "currency") == [currency]


def test_headers_in_ideographs_are_taken_apart(read):
    form = "申請者名|支出日|支払先名|参加人数|申請金額\n佐藤 健|2026/3/3|寿司幸|3|9000"
    assert read(form, "employee", "date", "merchant", "attendees") == ["佐藤 健|2026-03-03|寿司幸|3"]


HEADER, TAXI = "Date|Category|Vendor|Amount", "2026-03-13|Taxi|Zip Cab|9.00"


@pytest.mark.parametrize(
    "form",
    [
        f"Full name|Staff no.|Department|Line manager\nAda Lind|102|Ops|Kim Oda\n{HEADER}\n{TAXI}",
        f"Pay to:|Ada Lind\n{HEADER}\n{TAXI}",
        f"Name:|Ada Lind\n{HEADER}\ne.g. 01/01/2026|Taxi|City Cabs|12.00\n{TAXI}",
        f"Name:|Ada Lind\n{HEADER}\n2026-01-01|Taxi|EXAMPLE - delete this row|12.00\n{TAXI}",
        f"Name:|Ada Lind\n{HEADER}\n(day)|(category)|(merchant)|(total)\n{TAXI}",
        f"Name:|Ada Lind\nNo.|{HEADER}\n1|{TAXI}\n2||||0.00\n3||||",
        "Name:|Ada Lind\nDate|Details|Km|Mileage amount|Expense amount\n2026-03-13|Drive|30|9.00|",
    ],
)
def test_a_form_has_one_claim_whatever_its_template_adds(read, form):
    assert read(form, "employee", "amount") == ["Ada Lind|9.00"]


def test_payees_who_recur_are_the_claimants(read):
    form = "Contact|Date|Details|Amount" + 2 * "\nAda Lind|2026-03-13|Taxi|9.00"
    assert read(form, "employee", "merchant") == 2 * ["Ada Lind|"]


@pytest.mark.parametrize(
    "other",
    [
        "Employee|Category|Total\nAda Lind|Taxi|9.00",
        "Employee|Period end|Date|Total claimed\nAda Lind|March|2026-03-31|9.00",
        "Employee|Date|Task|Hours\nAda Lind|2026-03-13|Survey|7.5",
        "Country|Currency|Meals rate\nUK|GBP|45.00\nUK, London|GBP|60.00",
    ],
)
def test_another_tab_with_figures_adds_no_claim_and_no_rate(load, other):
    tabs = {"A": f"Employee|{HEADER}\nAda Lind|{TAXI}", "B": other}
    packet = load(
        xlsx({tab: [row.split("|") for row in tabs[tab].split("\n")] for tab in tabs}), name="a.xlsx"
    )
    assert (len(packet.claims), packet.rates) == (1, ())


@pytest.mark.parametrize(
    ("header", "day", "submitted"),
    [("Date Captured", "2026-03-30", "2026-03-30"), ("Timestamp", "2026-03-30 09:00", "2026-03-30"),
     ("Report Date", "2026-03-01", ""), ("Date Paid", "2026-03-30", "")],
)  # fmt: skip
def test_a_later_date_of_entry_is_the_submitted_date(read, header, day, submitted):
    assert read(f"{HEADER}|{header}\n{TAXI}|{day}", "date", "submitted") == [f"2026-03-13|{submitted}"]
