import io
from decimal import Decimal

import pytest
from PIL import Image

from auditcore.documents import ocr, picture
from auditcore.receipts import split
from tests.documents.samples import cii, lines, pdf, stream, text_at
from tests.receipts.samples import LINES, photo

TOTAL = Decimal("15.50")
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
BLANK = lines("Wren and Anvil", "Amount 12.00", "Tip ______________________________", "Total")


def annotated(content, *annotations, **more):
    listed = " ".join(f"{4 + number} 0 R" for number in range(len(annotations)))
    return pdf(content, page=f"/Annots[{listed}]", objects=annotations, **more)


@pytest.mark.parametrize(
    ("entries", "catalog"),
    [
        ("/Subtype/FreeText/Contents({})", ""),
        ("/Subtype/Widget/FT/Tx/T(f{0})/V({0})", "/AcroForm<</Fields[4 0 R 5 0 R]>>"),
        ("/Subtype/Widget/FT/Tx/T(f)/V({})", ""),
    ],
)
def test_what_was_typed_onto_a_page_stands_beside_its_label(read, entries, catalog):
    typed = [
        f"<<{entries.format(text)}/Rect[120 {y} 300 {y + 20}]>>"
        for text, y in (("3.50", 648), ("15.50", 624))
    ]
    receipt = read("a.pdf", annotated(BLANK, *typed, catalog=catalog)).receipt
    assert (receipt.tip.amount, receipt.total.amount) == (Decimal("3.50"), TOTAL)


def test_a_field_takes_its_value_from_its_parent(read):
    widget, field = (
        "<</Subtype/Widget/Parent 5 0 R/Rect[120 696 300 716]>>",
        "<</FT/Tx/T(t)/V(15.50)/Kids[4 0 R]>>",
    )
    form = pdf(
        lines("Total"), page="/Annots[4 0 R]", objects=[widget, field], catalog="/AcroForm<</Fields[5 0 R]>>"
    )
    assert read("a.pdf", form).receipt.total.amount == TOTAL


@pytest.mark.parametrize(("flags", "is_void"), [(4, True), (2, False)])
def test_a_stamp_counts_unless_it_is_hidden(read, flags, is_void):
    stamp = f"<</Subtype/Stamp/Subj(VOID)/F {flags}/Rect[300 500 400 530]>>"
    assert (read("a.pdf", annotated(lines(*LINES), stamp)).receipt.total is None) == is_void


@pytest.mark.parametrize(
    ("rotation", "matrix"),
    [
        (90, "0 1 -1 0 900 0"),
        (180, "-1 0 0 -1 600 800"),
        (270, "0 -1 1 0 -300 800"),
        (0, "0 1 -1 0 900 0"),
        (0, "1 0 0 1 0 0"),
    ],
)
def test_columns_are_lined_up_however_the_page_is_turned(read, rotation, matrix):
    figures = "".join(
        text_at(300, y, text, 14) for y, text in ((652, "4.50"), (676, "20.00"), (700, "15.50"))
    )
    content = f"{matrix} cm\n{lines('Total', 'Cash', 'Change')}{figures}"
    assert read("a.pdf", pdf(content, page=f"/Rotate {rotation}")).receipt.total.amount == TOTAL


def with_photo(caption):
    image = Image.open(io.BytesIO(photo())).convert("L")
    entries = (
        f"/Subtype/Image/Width {image.width}/Height {image.height}/ColorSpace/DeviceGray/BitsPerComponent 8"
    )
    objects = [stream(image.tobytes().hex(), f"{entries}/Filter/ASCIIHexDecode")]
    return pdf(
        f"{lines(caption)}q 260 0 0 200 50 450 cm /I Do Q", objects=objects, resources="/XObject<</I 4 0 R>>"
    )


GARBLED = pdf(lines(*LINES, font="G"))
CAPTIONED = with_photo("Lunch, of which bread was $3.50")


@needs_ocr
@pytest.mark.parametrize(
    "content",
    [GARBLED, pdf(lines(*LINES, font="G"), glyphs_from=0x410), CAPTIONED],
    ids=["private", "letters", "photo"],
)
def test_ocr_reads_what_the_text_layer_does_not_hold(read, content):
    attachment = read("a.pdf", content)
    assert (attachment.receipt.total.amount, attachment.rests_on_ocr) == (TOTAL, True)


@pytest.mark.parametrize("content", [GARBLED, CAPTIONED], ids=["garbled", "photo"])
def test_without_ocr_such_a_file_is_not_invalid_and_cuts_nothing(read, monkeypatch, content):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    attachment = read("a.pdf", content)
    assert attachment.rests_on_ocr
    assert attachment.is_unread or attachment.receipt.problem is None


def test_factur_x_is_read_from_its_invoice(read):
    objects = [
        "<</Type/Filespec/F(factur-x.xml)/EF<</F 5 0 R>>>>",
        stream(cii([("Soup", TOTAL)], 0).decode()),
    ]
    content = pdf(
        lines("Page 1", "12.00 3.50"),
        objects=objects,
        catalog="/Names<</EmbeddedFiles<</Names[(a) 4 0 R]>>>>",
    )
    receipt = read("a.pdf", content).receipt
    assert (receipt.merchant, receipt.total.amount) == ("Wren and Anvil", TOTAL)


CAB = ["Heron Cabs", "2026-03-05", "Total 9.00"]
FOLIO = ["Quay Hotel", "Folio no. 88120", "2026-03-06", "Room 90.00", "Breakfast 10.00"]


@pytest.mark.parametrize(
    ("pages", "parts"),
    [
        ([LINES, CAB], {"#page=1": "15.50", "#page=2": "9.00"}),
        ([CAB, ["Heron Cabs", "2026-03-05", "Total 11.00"]], {"#page=1": "9.00", "#page=2": "11.00"}),
        ([CAB, ["Heron Cabs", "2026-03-06", "Total 9.00"]], {"#page=1": "9.00", "#page=2": "9.00"}),
        ([["My receipts"], CAB, ["Terms of carriage"], LINES], {"#page=1-3": "9.00", "#page=4": "15.50"}),
        ([CAB, FOLIO, ["Folio no. 88120", "Total 100.00"]], {"#page=1": "9.00", "#page=2-3": "100.00"}),
        ([FOLIO, ["Page 2 of 2", "2026-03-07", "Parking 5.00", "Total 105.00"]], {"": "105.00"}),
        (
            [
                ["Quay Hotel", "2026-03-06", "Room 90.00"],
                ["Quay Hotel", "2026-03-07", "Room 90.00", "Total 180.00"],
            ],
            {"": "180.00"},
        ),
        ([CAB, CAB], {"": "9.00"}),
    ],
)
def test_a_file_is_split_where_its_pages_are_other_sales(read, pages, parts):
    whole = read("a.pdf", pdf(*(lines(*page) for page in pages)))
    assert {part.name[5:]: str(part.receipt.total.amount) for part in split(whole)} == parts
    assert len({part.digest for part in split(whole)}) == len(parts)


def test_a_page_can_be_drawn(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(lines(*CAB), ""))
    first, second, third = (picture(tmp_path / "a.pdf", page) for page in (1, 2, 3))
    assert (first.convert("L").getextrema(), second.convert("L").getextrema(), third) == (
        (0, 255),
        (255, 255),
        None,
    )
