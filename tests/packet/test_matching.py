"""Receipts that no claim names find their claims by what they show."""

import random

import pytest

from auditcore.documents import ocr
from auditcore.packet import matching
from auditcore.review.warnings import warnings
from tests.documents.samples import lines, pdf
from tests.months import HEADER, POLICY, files_of, form, load_month, write_month, zipped
from tests.packets import session_of, slip
from tests.receipts.samples import photo

ADA = "Ada Lind,2026-03-02,Fern Deli,Lunch,18.40"
BO = "Bo Reyes,2026-03-02,Fern Deli,Lunch,18.40"


def deli(total="18.40", *lines, **facts):
    return slip(total, *lines, **{"shop": "Fern Deli", **facts})


def likely(packet, at=0):
    return [match.file for match in packet.likely.get(at, ())]


@pytest.mark.parametrize(
    ("receipt", "why"),
    [
        (deli(), "same amount, same date, same merchant"),
        (deli(date="2026-02-20"), "same amount, same merchant"),
        (deli(shop="FD Trading"), "same amount, same date"),
        (deli(shop="FERNDELI", date=""), "same amount, same merchant"),
        (deli("21.40", "Subtotal 18.40", "Tip 3.00"), "an amount that the receipt accounts for"),
        (deli("24.90", "Soup 8.00", "Pie 10.40", "Lager 6.50"), "an amount that the receipt accounts for"),
        (deli("36.80"), "an amount that the receipt accounts for"),
    ],
)
def test_a_sure_match_says_why(tmp_path, receipt, why):
    packet = load_month(tmp_path, {"march.csv": form(ADA), "a.txt": receipt, "b.txt": slip("7.00")})
    assert files_of(packet) == [["a.txt"]]
    assert packet.matched[0].why.startswith(why)


def test_a_mistyped_amount_is_only_likely_and_the_likeliest_comes_first(tmp_path):
    month = {"march.csv": form(ADA), "a.txt": deli("52.10"), "b.txt": deli("14.80")}
    packet = load_month(tmp_path, month | {"c.txt": deli("77.00", date="2026-03-20")})
    assert (files_of(packet), likely(packet)) == ([[]], ["b.txt", "a.txt"])


def test_an_amount_alone_is_only_likely(tmp_path):
    packet = load_month(tmp_path, {"march.csv": form(ADA), "a.txt": slip("18.40", date="2026-03-19")})
    assert (files_of(packet), likely(packet)) == ([[]], ["a.txt"])


def test_a_kind_of_merchant_agrees_with_a_receipt_that_has_the_word(tmp_path):
    ride = slip("18.40", "Taxi fare 18.40", shop="Zip Cars", date="2026-03-03")
    assert files_of(
        load_month(tmp_path, {"m.csv": form(ADA.replace("Fern Deli", "Taxi")), "a.txt": ride})
    ) == [["a.txt"]]


@pytest.mark.parametrize(
    "folder", ["Bo Reyes", "REYES, Bo", "receipts/breyes", "Reyes march.zip", "BoReyes/taxi"]
)
def test_a_file_in_someone_elses_folder_is_never_sure(tmp_path, folder):
    files = {folder: zipped({"a.txt": deli()})} if ".zip" in folder else {f"{folder}/a.txt": deli()}
    packet = load_month(tmp_path, {"march.csv": form(ADA, "Bo Reyes,2026-03-09,Zip Cab,Taxi,9.00")} | files)
    assert (files_of(packet), likely(packet)) == ([[], []], [f"{folder}/a.txt"])
    assert "in Bo Reyes's folder" in packet.likely[0][0].why


def test_a_folder_with_one_persons_form_is_theirs(tmp_path):
    month = {"AL/form.csv": form(ADA), "BR/form.csv": form(BO)}
    packet = load_month(tmp_path, month | {"AL/z.txt": deli(number=7701), "BR/a.txt": deli(number=7702)})
    assert files_of(packet) == [["AL/z.txt"], ["BR/a.txt"]]


def test_a_name_on_the_receipt_breaks_a_tie(tmp_path):
    tickets = {"a.txt": deli("18.40", "Guest: REYES/BO"), "b.txt": deli("18.40", "Guest: LIND/ADA")}
    assert files_of(load_month(tmp_path, {"march.csv": form(ADA, BO)} | tickets)) == [["b.txt"], ["a.txt"]]


def test_a_crowd_with_one_date_and_amount_is_told_apart_by_names(tmp_path):
    names = [
        f"{given} {family}"
        for given in ("Ada", "Bo", "Cy", "Di", "Ed")
        for family in ("Lind", "Holm", "Oda", "Roy")
    ]
    tickets = {f"{n}.txt": deli("18.40", f"Guest: {name}", number=7700 + n) for n, name in enumerate(names)}
    claims = form(*(ADA.replace("Ada Lind", name) for name in names))
    assert files_of(load_month(tmp_path, {"m.csv": claims} | tickets)) == [[name] for name in tickets]


def test_a_good_receipt_goes_before_a_declined_slip(tmp_path):
    month = {"m.csv": form(ADA), "a.txt": deli("18.40", "DECLINED"), "b.txt": deli(date="2026-03-03")}
    assert files_of(load_month(tmp_path, month)) == [["b.txt"]]


def test_two_equal_claims_take_one_of_two_equal_receipts_each(tmp_path):
    month = {"march.csv": form(ADA, ADA), "a.txt": deli(number=7701), "b.txt": deli(number=7702)}
    assert files_of(load_month(tmp_path, month)) == [["a.txt"], ["b.txt"]]


def test_where_two_fit_as_well_the_reviewer_is_asked(tmp_path):
    month = {"march.csv": form(ADA), "a.txt": deli(number=7701), "b.txt": deli(number=7702)}
    packet = load_month(tmp_path / "receipts", month)
    assert (files_of(packet), likely(packet)) == ([[]], ["a.txt", "b.txt"])
    packet = load_month(tmp_path / "claims", {"march.csv": form(ADA, BO), "a.txt": deli()})
    assert (files_of(packet), likely(packet, 0), likely(packet, 1)) == ([[], []], ["a.txt"], ["a.txt"])


def test_copies_and_the_bill_behind_a_slip_go_to_one_claim(tmp_path):
    paid = deli("18.40", "Amount 16.00", "Tip 2.40")
    month = {"march.csv": form(ADA), "a.txt": paid, "a (1).txt": paid, "bill.txt": deli("16.00", "Pie 16.00")}
    assert sorted(files_of(load_month(tmp_path, month))[0]) == ["a (1).txt", "a.txt", "bill.txt"]


def test_claims_that_add_up_to_a_bill_share_it_and_receipts_that_add_up_serve_one_claim(tmp_path):
    shares = form(ADA, "Bo Reyes,2026-03-02,Fern Deli,Lunch,11.10", "Cy Holm,2026-03-05,Zip Cab,Taxis,21.50")
    rides = {"c.txt": slip("9.00", shop="Zip Cab"), "d.txt": slip("12.50", shop="Zip Cab", date="2026-03-05")}
    packet = load_month(tmp_path, {"march.csv": shares, "a.txt": deli("29.50")} | rides)
    assert files_of(packet) == [["a.txt"], ["a.txt"], ["c.txt", "d.txt"]]


@pytest.mark.parametrize(("total", "files"), [("16.80", ["a.txt"]), ("61.00", [])])
def test_a_foreign_receipt_matches_at_a_believable_rate(tmp_path, total, files):
    month = {
        "march.csv": form(f"{ADA},USD", header=f"{HEADER},Currency"),
        "rates.csv": "currency,rate\nEUR,1.1\n",
    }
    packet = load_month(tmp_path, month | {"a.txt": deli(f"{total} EUR")})
    assert (files_of(packet), likely(packet)) == ([files], [] if files else ["a.txt"])


@pytest.mark.parametrize("copies", [1, 2])
def test_a_receipt_claimed_twice_is_paid_once(tmp_path, copies):
    again = "Ada Lind,2026-03-19,Fern Deli,Sandwiches,18.40"
    receipts = {f"{number}.txt": deli(number=7701) for number in range(copies)}
    write_month(tmp_path, {"march.csv": form(ADA, again), "policy.md": POLICY} | receipts)
    assert [str(verdict.allowed) for verdict in session_of(tmp_path).audit.verdicts] == ["18.40", "0.00"]


def test_a_name_in_several_folders_is_the_claimants_own(tmp_path):
    claims = form(
        f"{BO},scan.txt",
        f"{ADA},Scan.TXT",
        "Cy Holm,2026-03-09,Zip Cab,Taxi,9.00,scan.txt",
        header=f"{HEADER},File",
    )
    packet = load_month(
        tmp_path, {"m.csv": claims, "Ada/scan.txt": deli("1.00"), "Reyes/scan.txt": deli("2.00")}
    )
    assert files_of(packet) == [["Reyes/scan.txt"], ["Ada/scan.txt"], []]


def test_a_forms_line_number_or_a_word_in_its_cell_names_no_file(tmp_path):
    claims = form(f"1,{ADA},Photo", header=f"No.,{HEADER},Receipt")
    month = {"m.csv": claims, "Receipt (1).txt": slip("5.00"), "photo.txt": slip("6.00"), "x.txt": deli()}
    assert files_of(load_month(tmp_path, month)) == [["x.txt"]]


def test_claims_that_name_one_zip_get_their_own_receipts_from_it(tmp_path):
    claims = form(f"{ADA},all.zip", "Ada Lind,2026-03-05,Zip Cab,Taxi,21.50,all.zip", header=f"{HEADER},File")
    inside = {"1.txt": slip("12.50", shop="Zip Cab", date="2026-03-05"), "2.txt": deli()}
    packet = load_month(tmp_path, {"m.csv": claims, "all.zip": zipped(inside)})
    assert files_of(packet) == [["all.zip/2.txt"], ["all.zip/1.txt"]]


def test_unnamed_receipts_settle_the_order_of_day_and_month(tmp_path):
    claims = form("Ada Lind,03/04/2026,Fern Deli,Lunch,18.40", "Ada Lind,05/04/2026,Zip Cab,Taxi,9.00")
    receipts = {
        "a.txt": deli(date="3 April 2026"),
        "b.txt": slip("9.00", shop="Zip Cab", date="5 April 2026"),
    }
    packet = load_month(tmp_path, {"m.csv": claims} | receipts)
    assert [str(claim.date) for claim in packet.claims] == ["2026-04-03", "2026-04-05"]


def test_a_printed_claim_form_is_no_proof(tmp_path):
    printed = "Expense Report\nAda Lind\n2026-03-02 Fern Deli 18.40\n2026-03-05 Zip Cab 9.00\nTotal 27.40\n"
    assert files_of(load_month(tmp_path, {"m.csv": form(ADA), "signed.txt": printed})) == [[]]


def test_one_mileage_log_serves_several_journeys(tmp_path):
    claims = form(
        *(f"Ada Lind,2026-03-0{day},,Mileage,{day}.00,{day}0" for day in (2, 5)), header=f"{HEADER},Miles"
    )
    log = "Mileage log\n2026-03-02 Office to depot 20 miles\n2026-03-05 Office to quarry 50 miles\n"
    session = session_of(write_month(tmp_path, {"m.csv": claims, "Ada/log.txt": log, "policy.md": POLICY}))
    assert files_of(session.packet) == [["Ada/log.txt"]] * 2
    assert str(session.audit.totals.allowed) == "7.00"


@pytest.mark.parametrize("cell", ["trip.pdf", "Trip.pdf (page 2)", ""])
def test_each_claim_gets_its_own_page_and_a_page_left_over_is_told(tmp_path, cell):
    receipts = [slip("9.00", shop="Zip Cab", date="2026-03-05"), deli(), slip("3.00", date="2026-03-09")]
    claims = form(f"{ADA},{cell}", f"Ada Lind,2026-03-05,Zip Cab,Taxi,9.00,{cell}", header=f"{HEADER},File")
    month = {"m.csv": claims, "trip.pdf": pdf(*(lines(*each.splitlines()) for each in receipts))}
    session = session_of(write_month(tmp_path, month | {"policy.md": POLICY}))
    assert files_of(session.packet) == [["trip.pdf#page=2"], ["trip.pdf#page=1"]]
    assert "1 file belongs to no claim: trip.pdf#page=3." in warnings(session)


def test_in_a_named_file_a_date_is_enough_to_find_the_page_of_a_wrong_claim(tmp_path):
    rows = [f"Ada Lind,2026-03-0{day},,Taxi,{day}7.10,trip.pdf" for day in (2, 5)]
    pages = [lines(*slip(f"{day}.95", date=f"2026-03-0{day}").splitlines()) for day in (5, 2)]
    packet = load_month(tmp_path, {"m.csv": form(*rows, header=f"{HEADER},File"), "trip.pdf": pdf(*pages)})
    assert files_of(packet) == [["trip.pdf#page=2"], ["trip.pdf#page=1"]]


@pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
def test_photos_are_matched_once_they_are_read(tmp_path):
    claims = form("Ada Lind,2026-03-04,Wren and Anvil,Lunch,15.50")
    write_month(tmp_path, {"m.csv": claims, "policy.md": POLICY, "Ada.zip": zipped({"IMG_1.png": photo()})})
    session = session_of(tmp_path, ocr=False)
    assert (files_of(session.packet), session.packet.likely, warnings(session)) == ([[]], {}, [])
    session.take_reading(session.read_pending(*session.pending()))
    assert session.refresh()
    assert files_of(session.packet) == [["Ada.zip/IMG_1.png"]]


def test_matching_is_one_to_one_and_a_claim_meets_few_receipts(tmp_path, monkeypatch):
    chance, rows, month, met = random.Random(5), [], {}, []
    for number in range(400):
        date, total = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", f"{10 + number}.35"
        rows.append(f"Ada Lind,{date},,Supplies,{total}")
        month[f"{number}.txt"] = slip(total, date=date)
    fit = matching.fit
    monkeypatch.setattr(matching, "fit", lambda *given: met.append(given) or fit(*given))
    packet = load_month(tmp_path, month | {"m.csv": form(*rows)})
    assert files_of(packet) == [[f"{number}.txt"] for number in range(400)]
    assert 400 <= len(met) < 400 * 10


@pytest.mark.parametrize(("folder", "is_sure"), [("Ada Lind/", True), ("", False)])
def test_a_converted_amount_on_the_day_is_enough_in_the_claimants_folder(tmp_path, folder, is_sure):
    month = {
        "m.csv": form("Ada Lind,2025-03-03,,Dinner,$27.50"),
        f"{folder}a.txt": "Al Fanar\n2025-03-03\nTotal AED 100.00\n",
    }
    packet = load_month(tmp_path, month)
    assert (bool(packet.claims[0].files), bool(packet.likely)) == (is_sure, not is_sure)


@pytest.mark.parametrize(
    ("claim", "name", "text"),
    [
        (
            "2026-03-20,Qantas,To Perth,85.00",
            "a.txt",
            "QF ticket\nIssued 2 Mar 2026\nFri 20 Mar\nTotal 85.00",
        ),
        ("2026-03-09,,Toner from Amazon,45.10", "a.txt", "Sold by: Elm Ltd\namazon.in\nTotal 45.10"),
        ("2026-03-19,,Taxi,60.00", "taxi 19-03-2026.txt", "Yellow Cab\nTotal 60.00"),
        ("2026-03-09,Telstra,Work use 60%,53.40", "a.txt", "Telstra\n2026-03-09\nTotal 89.00"),
        ("2026-03-09,Elm Bistro,Up to the limit,80.00", "a.txt", "Elm Bistro\n2026-03-09\nTotal 97.40"),
    ],
)
def test_a_day_without_a_year_a_brand_or_a_stated_part_ties_a_receipt(tmp_path, claim, name, text):
    assert files_of(load_month(tmp_path, {"m.csv": form(f"Ada Lind,{claim}"), name: text})) == [[name]]


def test_claims_for_some_lines_of_one_bill_share_it(tmp_path):
    bill = "Linkt\nTax invoice\n19/03/2026 M2 4.50\n20/03/2026 M7 6.20\n24/03/2026 M7 6.80\nTotal 17.50\n"
    claims = form("Ada Lind,2026-03-19,Linkt,Toll,4.50", "Ada Lind,2026-03-20,Linkt,Toll,6.20")
    assert files_of(load_month(tmp_path, {"m.csv": claims, "a.txt": bill})) == [["a.txt"], ["a.txt"]]


def test_copies_with_one_number_are_one_sale_though_one_names_no_merchant(tmp_path):
    unnamed = "2026-03-02\nReceipt no. 4471\nTOTAL 18.40\n"
    packet = load_month(tmp_path, {"march.csv": form(ADA), "a.txt": deli(number=4471), "b.txt": unnamed})
    assert packet.attachments["b.txt"].receipt.merchant is None
    assert files_of(packet) == [["a.txt", "b.txt"]]


def test_a_name_in_several_folders_means_the_one_under_the_employee_id(tmp_path):
    rows = form(f"{ADA},E101,bill.txt", f"{BO},E202,bill.txt", header=f"{HEADER},Staff ID,Attachment")
    packet = load_month(
        tmp_path, {"march.csv": rows, "E101/bill.txt": deli(), "E202/bill.txt": deli(number=7)}
    )
    assert (files_of(packet), packet.warnings) == ([["E101/bill.txt"], ["E202/bill.txt"]], ())
