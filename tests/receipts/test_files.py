import io
from decimal import Decimal

import pytest
from PIL import Image

from auditcore.documents import ocr
from auditcore.receipts import priced_lines, read_attachment
from tests.receipts import samples

TOTAL = Decimal("15.50")
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return read_attachment(tmp_path / name, name, **options)

    return read


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("a.txt", samples.TEXT.encode(), "text"),
        ("a.md", samples.TEXT.replace("\n", "\r\n").encode("utf-16"), "text"),
        ("a.pdf", samples.pdf(), "pdf"),
        ("misnamed.txt", samples.pdf(), "pdf"),
        ("a.html", samples.html(), "html"),
        ("plain.eml", samples.mail(samples.TEXT), "mail"),
        ("html.eml", samples.mail(samples.html().decode(), subtype="html"), "mail"),
        ("attached.eml", samples.mail("See the attached file.", samples.pdf()), "mail"),
        ("both.eml", samples.mail(samples.TEXT, samples.pdf()), "mail"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format(read, name, content, source):
    attachment = read(name, content)
    total = attachment.receipt.total
    assert (total.amount, attachment.source) == (TOTAL, source)
    assert attachment.text.split("\n")[total.line - 1].split() == ["Total", "15.50"]
    assert [line.text for line in priced_lines(attachment.text)] == ["Soup", "Bread"]


@pytest.mark.parametrize("sender", [b"Ren\xc3\xa9 <", b"=?iso-8859-1?q?Ren=E9?= <a: b; c@wren.example>"])
def test_a_mail_with_a_malformed_sender(read, sender):
    receipt = read("a.eml", b"From: " + sender + b"\nSubject: Receipt\n\nTotal 15.50\n").receipt
    assert (receipt.merchant, receipt.total.amount) == ("René", TOTAL)


def test_a_pdf_that_stores_its_columns_apart(read):
    labels = [(50, 700 - 20 * row, text) for row, text in enumerate(["Soup", "Total", "Thank you"])]
    assert (
        read("a.pdf", samples.pdf([*labels, (300, 700, "12.00"), (300, 680, "15.50")])).receipt.total[0]
        == TOTAL
    )


def test_a_mail_with_two_receipts_offers_each_and_their_sum(read):
    receipt = read(
        "a.eml", samples.mail("Both", samples.pdf(), samples.pdf([(50, 700, "Total 4.50")]))
    ).receipt
    assert receipt.problem.kind == "unread"
    assert {figure.amount for figure in receipt.other_totals} == {TOTAL, Decimal("4.50"), 20}


@pytest.mark.parametrize(
    ("name", "content", "kind", "reason"),
    [
        ("a.txt", b"", "invalid", "empty"),
        ("a.txt", bytes(range(256)), "invalid", "corrupt"),
        ("a.pdf", b"%PDF-1.4 cut short", "invalid", "corrupt"),
        ("a.jpg", b"not a picture", "invalid", "corrupt"),
        ("a.docx", b"PK\x03\x04", "unread", "does not open"),
        ("a.rtf", b"{\\rtf1 Total 5.00}", "unread", "kind of file"),
        ("a.txt", b"Total 5.00\n" * 200_000, "unread", "2 MB of text"),
        ("a.pdf", samples.pdf(pages=201), "unread", "200 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_a_problem(read, name, content, kind, reason):
    problem = read(name, content).receipt.problem
    assert problem.kind == kind
    assert reason in problem.reason


def test_files_that_are_not_opened(tmp_path):
    with (tmp_path / "large.pdf").open("wb") as stream:
        stream.truncate(51 * 1024 * 1024)
    large, gone = (read_attachment(tmp_path / name, name) for name in ("large.pdf", "gone.txt"))
    assert "50 MB" in large.receipt.problem.reason
    assert "could not be opened" in gone.receipt.problem.reason
    assert large.digest != gone.digest


def test_without_the_extra_a_photo_says_how_to_install_it(read, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    problem = read("a.png", samples.photo()).receipt.problem
    assert problem.kind == "unread"
    assert "[ocr]" in problem.reason


@needs_ocr
def test_a_photo_waits_is_read_in_silence_and_is_then_cached(read, capfd):
    assert read("a.png", samples.photo(), ocr=False).receipt.problem.kind == "pending"
    attachment = read("a.png", samples.photo())
    assert (attachment.receipt.total.amount, attachment.rests_on_ocr) == (TOTAL, True)
    assert read("b.png", samples.photo(), ocr=False).text == attachment.text
    assert capfd.readouterr() == ("", "")


@needs_ocr
def test_a_scan_on_its_side_is_read_even_without_a_cache(read, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("EXPENSE_REVIEW_CACHE", str(tmp_path / "a file"))
    assert read("a.pdf", samples.photo("PDF", turn=90)).receipt.total.amount == TOTAL


@needs_ocr
def test_bad_pictures(read):
    huge = io.BytesIO()
    Image.new("1", (10_001, 10_000)).save(huge, "PNG")
    assert "100 megapixels" in read("a.png", huge.getvalue()).receipt.problem.reason
    assert read("b.png", samples.photo()[:300]).receipt.problem.kind == "invalid"


def test_a_figure_far_out_on_the_first_line_has_no_label_above_it(tmp_path):
    (tmp_path / "a.txt").write_text("Shop" + " " * 400 + "17.87\nTotal 17.87\n")
    assert read_attachment(str(tmp_path / "a.txt"), "a.txt").receipt.total.line == 2
