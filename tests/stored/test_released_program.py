"""A program written against docs/api.md and docs/commands.md of the first release. Never adapt it.

It uses nothing that those pages did not offer, and it passes on that release.
"""

import csv
import json
import subprocess
import sys
from decimal import Decimal

import pytest

from auditcore import Finding, InputError, Refused, Review, ReviewError, Totals, Verdict, WriteError

CLAIMS = """\
id,who,date,category,merchant,description,gross
A1,Noor Haddad,04/03/2026,hotel,Quay House,2 nights,"460,00"
A2,Noor Haddad,05/03/2026,taxi,Town Cabs,To the station,"31,50"
A3,Emil Strand,06/03/2026,supplies,Ink Spot,Toner,"64,00"
"""
READING = {"columns": {"employee": "who", "amount": "gross"}, "day_first": True, "decimal_mark": ","}
FLAGS = [
    "--column",
    "employee=who",
    "--column",
    "amount=gross",
    "--dates",
    "day-first",
    "--decimal",
    "comma",
    "--reviewer",
    "kim",
]


@pytest.fixture
def packet(tmp_path):
    files = {
        "receipts.csv": CLAIMS,
        "policy.md": "# Expenses\n\n- Hotel: at most $200 per night.\n- Every claim needs a receipt.\n"
        "- Flights must be booked through the agency.\n",
        "receipt_texts/A1.txt": "Quay House\n2026-03-04\nTOTAL $460.00\n",
        "receipt_texts/A2.txt": "Town Cabs\n2026-03-05\nTOTAL $31.50\n",
    }
    for name, text in files.items():
        file = tmp_path / "march" / "in" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return tmp_path / "march"


def command(*args, status=0):
    words = [sys.executable, "-c", "from tui.cli import main; main()", *map(str, args)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, check=False)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout) if "--json" in args else done.stdout


def has(keys, *objects):
    return bool(objects) and all(set(keys.split()) <= each.keys() for each in objects)


def payments(packet):
    with (packet / "out" / "payments.csv").open(encoding="utf-8", newline="") as stream:
        return [row[:2] for row in csv.reader(stream)][1:]


def test_the_api(packet, tmp_path):
    history = tmp_path / "team.sqlite3"
    with Review(str(packet), reviewer="kim", employee=None, rules=None, history=history, **READING) as review:
        hotel, taxi, toner = review.verdicts
        assert isinstance(hotel, Verdict) and review.currency == "USD"
        claim = hotel.claim
        assert (claim.receipt_id, claim.employee, str(claim.date), claim.line) == (
            "A1",
            "Noor Haddad",
            "2026-03-04",
            2,
        )
        assert (claim.category, claim.merchant, claim.description) == ("hotel", "Quay House", "2 nights")
        assert (hotel.amount, hotel.allowed, hotel.held, hotel.reduced, hotel.rejected) == (
            460,
            400,
            0,
            60,
            0,
        )
        assert (hotel.recommended, hotel.action, hotel.decision) == ("reduce", "reduce", None)
        assert hotel.counted and hotel.flagged and hotel.undecided and not (taxi.flagged or taxi.hints)
        (finding,) = hotel.findings
        assert isinstance(finding, Finding) and (finding.code, finding.policy_line) == ("over_cap", 3)
        assert finding.message.startswith("hotel cap exceeded") and "400.00" in finding.arithmetic
        (clause,) = review.unchecked
        assert (clause.line, clause.end_line) == (5, 5) and "agency" in clause.text and clause.why_unchecked
        assert toner.held == 64 and all(isinstance(each, str) for each in review.warnings)

        with pytest.raises(Refused):
            review.decide(2, "approve")
        decision = review.decide(2, "reduce", amount=Decimal("50.00"), reason="Seen on paper").decision
        assert (decision.action, decision.allowed, decision.reason) == ("reduce", 50, "Seen on paper")
        assert decision.reviewer == "kim" and decision.at
        review.decide(0)
        assert review.undo() is None
        totals = review.totals
        assert isinstance(totals, Totals)
        assert (totals.claimed, totals.allowed) == (Decimal("555.50"), Decimal("481.50"))
        assert (totals.held, totals.reduced, totals.rejected) == (0, 74, 0)
        assert (totals.claims, totals.flagged, totals.decided, totals.undecided) == (3, 2, 1, 1)

        assert [file.name for file in review.export()] == ["reimbursement_audit.csv", "missing_docs.md"]
        written = review.export(["payments", "notices", "workbook", "log"], accept_recommendations=True)
        assert {file.suffix for file in written} == {".csv", ".md", ".eml", ".xlsx"}
        assert sorted(payments(packet)) == [["Emil Strand", "50.00"], ["Noor Haddad", "431.50"]]
        review.close_packet(accept_recommendations=True)
        with pytest.raises(Refused):
            review.decide(1)
        review.reopen_packet("A late receipt", paid=True)
        review.decide(2, "approve", reason="It came")
        review.export(also=["payments"])
        assert payments(packet) == [["Emil Strand", "14.00"]]


def test_the_errors(packet):
    assert all(issubclass(each, ReviewError) for each in (InputError, Refused, WriteError))
    (packet / "in" / "receipts.csv").write_text('id,amount\nA1,"5\n', encoding="utf-8")
    with pytest.raises(InputError) as raised:
        Review(packet)
    assert str(raised.value.file).endswith("receipts.csv") and raised.value.line == 2
    command("audit", packet, status=2)


def test_the_commands(packet, tmp_path):
    history = ["--history", tmp_path / "team.sqlite3"]
    audit = command("audit", packet, "--json", *FLAGS, *history)
    assert has("currency total_claimed total_allowed total_held warnings skipped_rows", audit)
    assert has("line end_line text why", *audit["unchecked"]) and has("header role note", *audit["columns"])
    assert has("receipt_id employee date amount allowed_amount action decided hints", *audit["claims"])
    assert has("code message policy_line", *audit["claims"][0]["findings"])
    assert [each["allowed_amount"] for each in audit["claims"]] == ["400.00", "31.50", "0.00"]

    policy = command("policy", packet / "in" / "policy.md", "--json")
    assert has("currency warnings", policy) and has("line end_line text why", *policy["unchecked"])
    assert has("kind value subject per per_person condition line currency field", *policy["rules"])
    (receipt,) = command("receipt", packet / "in" / "receipt_texts" / "A2.txt", "--json")
    assert has("file date merchant currency problem tax tip time number nights guests", receipt)
    assert receipt["total"] == "31.50"

    command("close", packet, "--accept-recommendations", *FLAGS, *history)
    past = command("history", "--json", *history)
    assert has("name folder closed_at closed_by currency claims reopened total_held", *past["packets"])
    assert has("packet receipt_id employee held reason age_days", *past["holds"])
    assert (past["packets"][0]["total_allowed"], past["holds"][0]["held"]) == ("431.50", "64.00")
    command("reopen", packet, "--reason", "The bank refused the file", "--unpaid", *FLAGS, *history)
    command("audit", packet, "--also", "payments,log", *FLAGS, *history)
    assert payments(packet) == [["Noor Haddad", "431.50"]]
    assert "demo" in command("demo", tmp_path / "demo")
