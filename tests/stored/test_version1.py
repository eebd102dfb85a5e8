"""A review and a history of schema version 1 open whole. If not, write a migration; do not remake them."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from auditcore.model.claims import InputChoices
from auditcore.model.verdicts import Corrections
from auditcore.review.closing import close, reopen
from auditcore.review.deciding import undo
from auditcore.review.state import saved_reading
from auditcore.review.warnings import changed_since_closing, warnings
from tests.packets import session_of

KINDS = "decision note correction reading rules undo close reopen"


@pytest.fixture
def session(tmp_path):
    copy = shutil.copytree(Path(__file__).with_name("version1"), tmp_path / "copy")
    session = session_of(copy / "march", history=copy / "history.sqlite3")
    yield session
    session.release_lock()


def test_every_step_is_read(session):
    steps = session.log.steps
    assert len(steps) == 25 and {step.kind for step in steps} == set(KINDS.split())
    assert (steps[0].reviewer, steps[0].at) == ("kim", "2026-04-01T09:03:00+00:00")
    assert [step.data["reason"] for step in steps if step.kind == "reopen"] == ["The rules changed"]
    assert [event.data["text"] for _, event in session.state.of_kind(5, "note")] == ["Asked for it on Monday"]
    assert saved_reading(steps) == InputChoices({"cost_centre": "ref"}, day_first=True)
    assert session.packet.claims[0].cost_centre == "North"
    assert [rule.value for rule in session.policy.rules if rule.per == "night"] == [210]
    assert session.is_closed and not changed_since_closing(session)


def test_every_decision_stands(session):
    verdicts = session.audit.verdicts
    assert not session.state.gone and not any(verdict.stale for verdict in verdicts)
    assert [
        (each.claim.receipt_id, each.action, str(each.allowed), each.decision.reviewer, each.decision.reason)
        for each in verdicts
        if each.decision
    ] == [
        ("R02", "reduce", "420.00", "kim", ""),
        ("R03", "approve", "64.00", "kim", "Seen on paper"),
        ("R04", "reduce", "71.00", "lou", "Tip paid in cash, recounted"),
        ("R05", "reject", "0.00", "kim", "Für den Privatgebrauch"),
        ("R06", "hold", "0.00", "kim", ""),
        ("R10", "reduce", "30.00", "kim", "Own share"),
        ("R15", "reject", "0.00", "kim", ""),
        ("R17", "hold", "0.00", "kim", ""),
        ("R18", "reject", "0.00", "kim", ""),
        ("R19", "hold", "0.00", "kim", ""),
        ("R19", "reject", "0.00", "kim", ""),
        ("R19", "hold", "0.00", "kim", ""),
    ]
    totals = session.audit.totals
    assert (totals.claimed, totals.allowed, totals.held, totals.undecided) == (1763, 1471, 80, 0)


def test_every_correction_applies(session):
    corrections = {
        claim.receipt_id: session.state.corrections(at) for at, claim in enumerate(session.packet.claims)
    }
    assert {name: each for name, each in corrections.items() if each != Corrections()} == {
        "R07": Corrections(total=Decimal(88)),
        "R08": Corrections(amount=Decimal(21)),
        "R09": Corrections(nights=3),
        "R10": Corrections(people=2),
        "R11": Corrections(category="supplies"),
        "R12": Corrections(linked=("receipt_texts/scan.txt",)),
        "R14": Corrections(separate=True),
        "R16": Corrections(stands=10),
        "R17": Corrections(raised=("below_receipt",)),
    }


def test_the_history_is_read(session):
    history = session.history
    assert [(each.name, each.closed_by, str(each.allowed), each.reopened) for each in history.closings()] == [
        ("february", "kim", "75.00", False),
        ("march", "kim", "1470.50", True),
        ("march", "lou", "1471.00", False),
    ]
    (paid,) = session.audit.paid
    facts = paid.attachments[0].receipt
    assert (paid.claim.receipt_id, paid.allowed, facts.total.amount, facts.number) == ("F1", 75, 75, "4471")
    holds = [(past.claim.receipt_id, past.held) for past in history.outstanding()]
    assert holds == [("F2", 18), ("R06", 50), ("R17", 15), ("R19", 7), ("R19", 8)]


def test_the_review_can_go_on(session):
    reopen(session, "One more look")
    session.load()
    undo(session)
    assert session.audit.verdicts[3].allowed == Decimal("70.50")
    assert close(session).closing.allowed == Decimal("1470.50")
    assert [each.reopened for each in session.history.closings()] == [False, True, True, False]


@pytest.fixture
def april(tmp_path):
    """Its e-mails are read differently today, and its two fares are no duplicates."""
    return shutil.copytree(Path(__file__).with_name("version1") / "april", tmp_path / "april")


def test_decisions_and_corrections_outlast_a_better_reader(april):
    session = session_of(april)
    decided = [(each.action, each.allowed) for each in session.audit.verdicts if each.decision]
    assert decided == [("reduce", 46), ("approve", 70), ("reject", 0)]
    assert session.state.corrections(0).total == 46
    assert any("recommends something else for A4" in each for each in warnings(session))


def test_they_return_for_review_once_the_file_or_the_policy_is_another(april):
    mail = april / "in" / "receipt_texts" / "A1.eml"
    mail.write_bytes(mail.read_bytes().replace(b"43.00", b"41.00"))
    session = session_of(april)
    assert session.audit.verdicts[0].stale and session.state.lapsed(0) == ["total"]
    (april / "in" / "policy.md").write_text("Receipts are required above $10.\n", encoding="utf-8")
    assert session_of(april).audit.verdicts[3].stale


def test_they_outlast_a_column_that_is_only_now_understood(tmp_path):
    """Its rows have no ids, and its merchants were not read then."""
    session = session_of(shutil.copytree(Path(__file__).with_name("version1") / "may", tmp_path / "may"))
    assert [claim.merchant for claim in session.packet.claims] == ["Birch Inn", "Fir Cabs"]
    assert session.state.corrections(0).nights == 2
    decided = [(each.action, each.allowed) for each in session.audit.verdicts if each.decision]
    assert (decided, session.state.gone) == ([("reduce", 400), ("reject", 0)], [])
