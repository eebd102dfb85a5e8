import base64
import datetime
import quopri
from decimal import Decimal

import pytest

from auditcore.receipts import split
from tests.documents import samples
from tests.receipts.samples import TEXT, mail

SOLD = ("Wren", datetime.date(2026, 3, 4), Decimal("15.50"))
RECEIPT = (
    b"From: Wren <till@wren.example>\nSubject: Receipt\nDate: Wed, 4 Mar 2026 12:00:00 +0000\n\nTotal 15.50\n"
)


def sale(attachment):
    receipt = attachment.receipt
    return receipt.merchant, receipt.date, receipt.total and receipt.total.amount


def from_kim(subject, body, kind="text/plain"):
    head = f"From: Kim <kim@firm.example>\nTo: ap@firm.example\nSubject: {subject}\n"
    return f"{head}Date: Tue, 31 Mar 2026 09:00:00 +0000\nContent-Type: {kind}\n\n{body}".encode()


FORWARDS = {
    "Lunch": "Total was 99.00\n--- Forwarded message ---\nFrom: Wren <t@w.example>\nDate: 4 March 2026\n\n",
    "FW: Receipt": "Hi\n_____\nFrom: Wren <t@w.example>\nSent: Wednesday, March 4, 2026 1:02 PM\nTo: Kim\n\n",
    "Fwd: Bill": "> Begin forwarded message:\n> \n> From: Wren <t@w.example>\n> Date: 4 March 2026\n> \n> ",
    "WG: Beleg": "<p>Anbei<hr><b>Von:</b> Wren &lt;t@w.example&gt;<br><b>Gesendet:</b> 4. März 2026<p>",
    "Fw: Fw: x": "From: Lee\nSent: 9 March 2026\nSubject: Fw: x\n\nFrom: Wren\nSent: 4 March 2026\n\n",
}


@pytest.mark.parametrize("subject", FORWARDS)
def test_a_forward_is_the_receipt_inside_it(read, subject):
    body = FORWARDS[subject] + "Total 15.50"
    kind = "html" if "<p>" in body else "plain"
    attachment = read("a.eml", from_kim(subject, body, f"text/{kind}"))
    assert sale(attachment) == SOLD
    assert "\f\nFrom: Kim <kim@firm.example>\nTo: ap@firm.example\n" in attachment.text


def test_a_reply_keeps_its_own_sender(read):
    body = "Yes.\n-----Original Message-----\nFrom: Lee\nSent: 2 March 2026\nSubject: Fw: Course\n\n?"
    assert read("a.eml", from_kim("RE: Course", body)).text.startswith(
        "From: Kim <kim@firm.example>\nTo: ap@"
    )


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring), ("7bit", bytes)],
)
def test_a_forward_as_an_attachment(read, encoding, encode):
    part = f"--x\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n"
    part += encode(RECEIPT).decode()
    body = f"--x\n\nI paid 20.00\n{part}\n--x--\n"
    assert sale(read("a.eml", from_kim("Lunch", body, "multipart/mixed; boundary=x"))) == SOLD


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.eml", "utf-8-sig"), ("a.eml", "utf-16"), ("a.txt", "utf-8-sig")]
)
def test_a_mail_saved_from_an_editor(read, name, encoding):
    text = RECEIPT.decode().replace(
        "\nTotal 15.50", "MIME-Version: 1.0\nContent-Transfer-Encoding: base64\n\nVG90YWwgMTUuNTA="
    )
    assert sale(read(name, ("\n" + text).replace("\n", "\r\n").encode(encoding))) == SOLD


def ride(*lines):
    return samples.pdf(samples.lines("Heron Cabs", *lines))


@pytest.mark.parametrize(
    ("first", "second", "sales"),
    [
        (["Receipt no. 81", "Total 9.00"], ["Receipt no. 82", "Total 9.00"], 2),
        (["2026-03-04 08:10", "Total 9.00"], ["2026-03-04 17:45", "Total 9.00"], 2),
        (["2026-03-04", "Total 9.00"], ["2026-03-04", "Total 9.00"], 1),
        (["Invoice no. HC-20011", "Total 9.00"], ["Receipt no. 7741", "For HC-20011", "Total 9.00"], 1),
        (["Total 9.00"], ["Amount 9.00", "Tip 2.00", "Total 11.00"], 1),
    ],
)
def test_attachments_are_parts_only_where_they_are_two_sales(read, first, second, sales):
    attachment = read("a.eml", mail("Attached.", ride(*first), ride(*second)))
    assert [part.name for part in split(attachment)] == (
        ["a.eml"] if sales == 1 else ["a.eml#part=1", "a.eml#part=2"]
    )
    if sales == 2:
        assert {figure.amount for figure in attachment.receipt.other_totals} == {9, 18}
    else:
        assert attachment.receipt.total.amount == Decimal(second[-1].split()[-1])


@pytest.mark.parametrize(
    "message",
    [
        samples.message("Wren", "Receipt", TEXT),
        samples.message("kim@firm.example", "Lunch", "It is attached.", TEXT.encode()),
        samples.message(
            "kim@firm.example", "Lunch", "See this.", samples.message("Wren", "Receipt", TEXT, header=24)
        ),
    ],
)
def test_an_outlook_message(read, message):
    attachment = read("misnamed.eml", samples.outlook(message))
    assert (sale(attachment)[1:], attachment.source) == (SOLD[1:], "mail")


def test_other_files_in_outlooks_container_are_not_called_invalid(read):
    assert read("a.doc", samples.outlook({"WordDocument": b"x"})).receipt.problem.kind == "unread"
    assert read("a.msg", samples.outlook(samples.message("Wren", "Rich text only", ""))).is_unread


def test_a_notes_own_figure_cuts_nothing_while_its_attachment_is_unread(read):
    receipt = read("a.eml", mail("Taxi, with a toll of $6.00", b"{\\rtf1 Total 64.00}")).receipt
    assert (receipt.total, receipt.problem.kind) == (None, "unread")
