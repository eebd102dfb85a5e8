"""Claims are checked while workers still read their attachments, and must come out the same."""

import csv
import random

import pytest

from auditcore.receipts import batch
from auditcore.review.session import Options, Session
from tests.benchmarks.generator import generate


@pytest.mark.parametrize("shuffled", [False, True])
def test_workers_change_no_verdict(tmp_path, monkeypatch, shuffled):
    monkeypatch.setattr(batch, "_FEWEST_FOR_WORKERS", 1)
    claims = generate(tmp_path, 900) / "in" / "receipts.csv"
    (tmp_path / "in" / "receipt_texts" / "unused.txt").write_text("Total 5.00")
    if shuffled:
        header, *rows = csv.reader(claims.read_text(encoding="utf-8").splitlines())
        random.Random(1).shuffle(rows)
        with claims.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([header, *rows])
    alone, helped = (Session(tmp_path, Options(workers=workers)) for workers in (1, 2))
    assert helped.audit.verdicts == alone.audit.verdicts
    assert helped.packet.attachments == alone.packet.attachments
    assert helped.audit.totals.flagged > 100
