"""HTML, Word, e-invoices and pictures as receipts, and the properties that hold for every reader."""

import base64
import datetime
import io
import random
from decimal import Decimal
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from auditcore.documents import File, ocr, picture, read_document
from auditcore.receipts import priced_lines, split
from auditcore.receipts.contents import read_contents
from tests.documents import samples
from tests.fuzz import fuzz_documents
from tests.receipts import samples as receipts

TOTAL = Decimal("15.50")
PRICES = st.decimals("0.01", "9999", places=2)
ITEMS = st.lists(
    st.tuples(st.sampled_from(["Soup", "Nuts & bolts", "Toner <black>"]), PRICES), min_size=1, max_size=5
)
WORDS = st.lists(st.text("abcé€<>&\"'()019.", min_size=1, max_size=8), min_size=1, max_size=6)


@pytest.mark.parametrize(
    "unseen",
    [
        "<img alt='a > b Total 9.00'>",
        '<a title="<p>Total 9.00</p>"></a>',
        "<div style='DISPLAY: none'><div>x</div>Total 9.00</div>",
        "<p hidden>Total 9.00",
        "<![if mso]><!--[if mso]>Total 9.00<![endif]--><![odd]>",
        "<s>Total 9.00</s>",
        "<img src='data:image/png;base64,iVBO\u00a0Rw0K'>",
    ],
)
def test_what_a_browser_does_not_show_is_not_read(read, unseen):
    assert read("a.html", f"{unseen}<p>Total 15.50".encode()).text == "Total 15.50\n"


def test_cells_of_several_lines_are_read_across(read):
    page = b"<table><tr><td>Soup<br>Bread<br>Total<td>12.00<br>3.50<br>15.50</table>"
    assert read("a.html", page).text == "Soup  12.00\nBread  3.50\nTotal  15.50\n"


def test_a_word_invoice_with_its_seller_in_the_letterhead(read):
    content = samples.word(samples.table(["Soup", "15.50"], ["Total", "15.50"]), header="Wren and Anvil")
    assert read("a.docx", content).text == "Wren and Anvil\nSoup  15.50\nTotal  15.50\n"


@settings(max_examples=25)
@given(st.sampled_from([samples.ubl, samples.cii]), ITEMS, PRICES)
def test_an_e_invoice_gives_its_own_figures(write, items, tax):
    text, _, receipt, _ = read_contents(File("upload", write(items, tax)), ocr=False)
    assert receipt.total.amount == sum(price for _, price in items) + tax
    assert (receipt.merchant, receipt.date) == ("Wren and Anvil", datetime.date(2026, 3, 4))
    assert (receipt.currency, receipt.number.upper()) == ("EUR", "W-1207")
    assert all(f"{name}  {price}\n" in text for name, price in items)


@pytest.mark.parametrize("seller", ["Total Energies", "Void Studio 54"])
def test_names_in_an_e_invoice_do_not_change_its_total(read, seller):
    items = [("Total care plan", Decimal(100)), ("Wine", Decimal("20.5"))]
    attachment = read("a.xml", samples.ubl(items, Decimal("24.100"), seller))
    assert attachment.receipt.total.amount == Decimal("144.60")
    assert ("Wine", Decimal("20.50")) in [line[:2] for line in priced_lines(attachment.text)]


def test_a_credit_note_is_no_proof_of_spending(read):
    for content in (
        samples.ubl([("Soup", TOTAL)], 0, root="CreditNote"),
        samples.cii([("Soup", TOTAL)], 0, code=381),
    ):
        assert "Total: -15.50 EUR" in read("a.xml", content).text


ENTITIES = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><Invoice>&b;</Invoice>'


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xml", lambda: ENTITIES.encode(), "declares entities"),
        ("a.xml", lambda: ENTITIES.encode("utf-16"), "declares entities"),
        ("a.xml", lambda: b"<Order><Total>5.00</Total></Order>", "kind of file"),
        ("a.xml", lambda: b"<a>" * 500_001, "500,000"),
        ("a.docx", lambda: samples.packed({"word/document.xml": ENTITIES}), "declares entities"),
        ("a.docx", lambda: samples.packed({"word/document.xml": " " * 11_000_000}), "10 MB of XML"),
        ("a.docx", lambda: samples.packed(dict.fromkeys(map(str, range(10_001)), "")), "10,000"),
        ("a.xlsx", lambda: samples.packed({"xl/workbook.xml": ""}), "kind of file"),
    ],
)
def test_a_file_that_is_refused_is_left_for_a_manual_check(read, name, content, reason):
    problem = read(name, content()).receipt.problem
    assert (problem.kind, reason in problem.reason) == ("unread", True)


def saved(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


GREY = Image.open(io.BytesIO(receipts.photo())).convert("L")


@pytest.mark.parametrize(
    "content",
    [
        saved(GREY.convert("I").point(lambda grey: grey * 257).convert("I;16"), "PNG"),
        saved(GREY.convert("I").point(lambda grey: grey * 16).convert("I;16B"), "TIFF"),
        saved(GREY.convert("F").point(lambda grey: grey / 255), "TIFF"),
        saved(GREY, "TIFF", big_tiff=True),
        saved(Image.merge("LA", (Image.new("L", GREY.size), ImageChops.invert(GREY))), "PNG"),
    ],
    ids=["16 bits", "12 bits", "floats", "BigTIFF", "transparent"],
)
def test_a_scan_looks_the_same_however_it_is_stored(tmp_path, content):
    (tmp_path / "scan").write_bytes(content)
    assert ImageChops.difference(picture(tmp_path / "scan").convert("L"), GREY).getextrema()[1] <= 1


@pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
def test_pictures_in_other_files_are_read(read):
    other = Image.new("L", GREY.size, "white")
    other.paste(GREY.crop((0, 0, 520, 140)))
    scan = read("a.tif", saved(GREY, "TIFF", save_all=True, append_images=[other]))
    assert (len(split(scan)), scan.receipt.total.amount, scan.text.count("Wren")) == (1, TOTAL, 2)
    pasted = f"<p>Lunch<img src='data:image/png;base64,{base64.b64encode(receipts.photo()).decode()}'>"
    assert read("a.html", pasted.encode()).receipt.total.amount == TOTAL
    assert read("b.heic", b"\0\0\0\x18ftypheic" + bytes(40)).receipt.problem.kind == "unread"


WRITERS = {
    "a.html": lambda lines: "".join(f"<p>{escape(line)}" for line in lines).encode(),
    "a.docx": lambda lines: samples.word("".join(map(samples.paragraph, lines))),
    "a.pdf": lambda lines: samples.pdf(samples.lines(*lines)),
    "a.eml": lambda lines: receipts.mail("\n".join(lines)),
    "a.msg": lambda lines: samples.outlook(samples.message("Wren", "Receipt", "\r\n".join(lines))),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(lines=st.lists(WORDS.map(" ".join), min_size=1, max_size=5))
def test_text_comes_out_as_it_went_in(name, lines):
    (page,) = read_document(File(name, WRITERS[name](lines))).pages
    assert page.text.splitlines()[-len(lines) :] == lines


@pytest.mark.parametrize("reader", fuzz_documents.READERS)
def test_a_damaged_file_gives_a_total_or_a_problem(reader):
    (name, make), chance = fuzz_documents.READERS[reader], random.Random(1)
    for _ in range(40):
        fuzz_documents.check(File(name, make(chance)))
