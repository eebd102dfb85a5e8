"""Whole documents of the kinds that travellers bring."""

import json
import unicodedata
from decimal import Decimal

import pytest
from click.testing import CliRunner

from auditcore.receipts import explain_receipt, read_receipt
from auditcore.text import fold
from tests.receipts import travel_documents
from tui.commands.receipt import receipt as command

each_document = pytest.mark.parametrize("document", travel_documents.load(), ids=lambda each: each.about)


@each_document
def test_the_facts(document):
    receipt = read_receipt(document.text)
    assert (receipt.total and receipt.total.amount, receipt.currency or "", str(receipt.date)) == (
        Decimal(document.total),
        document.currency,
        document.date,
    )
    assert fold(document.merchant) in fold(receipt.merchant or "")


@each_document
def test_the_explanation_chooses_what_was_read(document):
    receipt = read_receipt(document.text)
    chosen = {
        fact: [each.value for each in candidates if each.is_chosen]
        for fact, candidates in explain_receipt(document.text).items()
    }
    assert [Decimal(value.split()[0]) for value in chosen["total"]] == [receipt.total.amount]
    assert (chosen["date"], chosen["merchant"]) == (
        [str(receipt.date)],
        [receipt.merchant] * bool(document.merchant),
    )


@pytest.mark.parametrize(
    "save",
    [lambda text: unicodedata.normalize("NFD", text), lambda text: text.replace("\n", " \r\n\r\n")],
    ids=["decomposed accents", "blank lines"],
)
def test_the_way_of_saving_changes_nothing(save):
    for document in travel_documents.load():
        receipt = read_receipt(save(document.text))
        assert (receipt.total.amount, str(receipt.date)) == (Decimal(document.total), document.date)
        assert fold(document.merchant) in fold(receipt.merchant or "")


def explained(tmp_path, text, *flags):
    file = tmp_path / "bill.txt"
    file.write_text(text, encoding="utf-8")
    result = CliRunner().invoke(command, [str(file), "--explain", *flags])
    assert result.exit_code == 0, result.output
    return result.output


def test_explain_names_the_witnesses(tmp_path):
    text = "Wren [/] Books\n2026-04-02\nAtlas 30.00\nTax 3.00\nStore credit -20.00\nTotal 13.00\n"
    lines = [line.strip() for line in explained(tmp_path, text).splitlines()]
    at = lines.index("33.00 (13.00 + 20.00 paid before)  (line 6, score 12, chosen)")
    assert lines[at + 1 : at + 3] == ["+8  labelled as the total", "+3  the parts add up to it"]


def test_explain_shows_totals_that_are_too_close(tmp_path):
    [read] = json.loads(explained(tmp_path, "Total 20.00\nTotal 25.00\n", "--json"))
    candidates = [(each["value"], each["points"], each["chosen"]) for each in read["candidates"]["total"]]
    assert (read["total"], candidates) == (None, [("25.00", 9, False), ("20.00", 8, False)])
