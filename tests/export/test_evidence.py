"""The evidence file, and the export of card charges."""

import hashlib
import html
import re

import pytest
from click.testing import CliRunner
from PIL import Image

from auditcore import Refused
from auditcore.export import export, write_evidence, write_evidence_to
from auditcore.export.evidence import evidence_html
from auditcore.model.receipts import Attachment, Receipt
from auditcore.review.deciding import decide
from auditcore.review.payments import pay, void
from tests.packets import claim, five_flagged, rows_of, session_of, slip, write_packet
from tui.cli import cli


def paid(folder):
    session = session_of(folder)
    pay(session, accept_recommendations=True)
    return session


def evidence(session):
    return write_evidence(session, "Run 1", session.history.lines(1)).read_text(encoding="utf-8")


def visible(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_a_claim_shows_its_policy_sentence_arithmetic_decision_and_run(tmp_path):
    session = session_of(five_flagged(tmp_path))
    decide(session, [1], None)
    pay(session, accept_recommendations=True)
    page = evidence(session)
    for said in (
        "Run 1, of the", "“Hotel: at most $200 per night.” policy.md, line 3", "Reduced by kim on",
        "Claimed 460.00 Not allowed -60.00 Allowed 400.00 Due to the employee 400.00 USD",
        "It passed the checks untouched", "kim accepted all recommendations",
        "Due on these claims 531.00 USD",
    ):  # fmt: skip
        assert said in visible(page)
    assert "<mark>House wine 18.00</mark>" in page


def test_users_text_stays_text_and_nothing_is_loaded(tmp_path):
    markup = '<img src="https://example.com/a"><script>b</script>'
    claims = [claim("A", "9.00", slip("9.00", markup, shop="Shop A"), employee=markup, description=markup)]
    page = evidence(paid(write_packet(tmp_path, claims)))
    assert markup in visible(page)
    assert not re.search(r"<(?:img|script|link|iframe)|url\(", page)


def test_a_picture_is_embedded_only_while_it_is_the_file_that_was_checked(tmp_path):
    session, photo = paid(write_packet(tmp_path, [claim("A", "9.00")])), tmp_path / "in/A.png"
    Image.new("RGB", (60, 90), "white").save(photo)
    file = Attachment("A.png", "", "ocr", hashlib.sha256(photo.read_bytes()).hexdigest(), Receipt())
    lines = [line._replace(attachments=(file,)) for line in session.history.lines(1)]
    assert b'<img src="data:image/jpeg;base64,' in evidence_html("A", lines)
    Image.new("RGB", (60, 90), "black").save(photo)
    assert b"has changed since the payment" in evidence_html("A", lines)
    assert b"<img" not in evidence_html("A", lines)
    photo.unlink()
    assert b"no longer in the packet" in evidence_html("A", lines)


def test_a_void_run_says_so_and_counts_for_nothing(tmp_path):
    session = paid(write_packet(tmp_path, [claim("A", "9.00")]))
    void(session, 1, "wrong bank file")
    assert "as never paid out: wrong bank file" in evidence(session)
    assert "void runs aside 0.00 USD" in visible(evidence(session))


def test_an_approvers_message_is_shown(tmp_path):
    folder = write_packet(tmp_path, [claim("A", "900.00")], "Expenses over $500 need a manager's approval.\n")
    message = "From: Bo Reyes <bo@example.com>\nTo: Ada Lind <ada@example.com>\nSubject: Re: Shop A\n\n"
    (folder / "in/ok.eml").write_text(
        f"{message}Ada Lind, I approve the 900.00 at Shop A.\n", encoding="utf-8"
    )
    assert "I approve the 900.00 at Shop A." in evidence(paid(folder))


def test_the_command_writes_one_persons_claims_and_never_into_the_inputs(tmp_path):
    session, file = paid(five_flagged(tmp_path / "march")), tmp_path / "bo.html"
    result = CliRunner().invoke(cli, ["history", "--person", "Bo Reyes", "--evidence", str(file)])
    assert result.exit_code == 0
    assert "Shop R5" in file.read_text(encoding="utf-8")
    assert "Ada" not in visible(file.read_text(encoding="utf-8"))
    with pytest.raises(Refused, match="never written"):
        write_evidence_to(tmp_path / "march/in/policy.md", "Run 1", session.history.lines(1))


def test_the_charges_that_nobody_claimed(tmp_path):
    folder = write_packet(tmp_path, [claim("A", "9.00", merchant="Kiosk")])
    statement = "Date,Post date,Cardholder,Description,Amount\n2026-03-02,2026-03-03,ADA LIND,KIOSK,9.00\n"
    (folder / "in/card.csv").write_text(
        f"{statement}2026-03-05,2026-03-06,BO REYES,=ELM,41.5\n", encoding="utf-8"
    )
    (row,) = rows_of(export(session_of(folder), ["charges"])[-1])
    assert list(row.values()) == ["BO REYES", "2026-03-05", "'=ELM", "41.50", "USD", "card.csv", "3"]
