"""Stored histories open whole. If not, write a migration; do not remake them."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from auditcore.export import export
from auditcore.ledger import History
from auditcore.review import payments
from tests.packets import claim, rows_of, session_of, write_packet


def copied(tmp_path, name):
    return shutil.copytree(Path(__file__).with_name(name), tmp_path / "copy")


@pytest.fixture(params=["ledger1", "ledger2"])
def stored(request, tmp_path):
    return copied(tmp_path, request.param)


@contextlib.contextmanager
def opened(stored, name):
    session = session_of(stored / name, history=stored / "history.sqlite3")
    yield session
    session.release_lock()


def listed(stored, name):
    with opened(stored, name) as session:
        return [(row["employee"], row["amount"]) for row in rows_of(export(session, ["payments"], True)[-1])]


def format_of(file):
    with contextlib.closing(sqlite3.connect(file)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_a_packet_that_was_closed_twice_is_paid_once(stored):
    history = History(stored / "history.sqlite3")
    assert [[line.claim.receipt_id for line in history.lines(run)] for run in (1, 2)] == [["A", "C"], ["B"]]
    assert [each.reopened for each in history.closings()] == [True, False, True, True]
    assert listed(stored, "january") == [("Bo Reyes", "64.00")]


def test_a_reopened_packet_lists_only_what_never_went_out(stored):
    assert (listed(stored, "february"), listed(stored, "march")) == ([("Ada Lind", "200.00")], [])


def test_a_closing_that_never_went_out_is_void_once_it_is_paid(tmp_path):
    stored = copied(tmp_path, "ledger1")
    with opened(stored, "february") as session:
        assert [(each.employee, each.due) for each in payments.pay(session, True).payees] == [
            ("Ada Lind", 140)
        ]
        assert [run.number for run in session.history.runs() if run.void] == [3]
        assert payments.pay(session, True).run is None


def test_reading_format_1_changes_nothing_and_the_first_write_makes_a_backup(tmp_path):
    stored = copied(tmp_path, "ledger1")
    file, review = stored / "history.sqlite3", stored / "march/review/review.sqlite3"
    before = file.read_bytes(), review.read_bytes()
    again = write_packet(stored / "june", [claim("X", "100.00", date="2026-01-10", merchant="Shop A")])
    assert session_of(again, history=file).audit.verdicts[0].findings[0].code == "duplicate"
    with opened(stored, "march") as session:
        export(session)
        runs = session.history.runs()
        assert (file.read_bytes(), review.read_bytes()) == before and not list(stored.glob("*.bak"))
        payments.void(session, 4, "It never went out")
    assert (format_of(file), format_of(review)) == (2, 2)
    backup = stored / "history.sqlite3.format-1.bak"
    assert (format_of(backup), History(backup).runs(), History(file).runs()[:3]) == (1, runs, runs[:3])


def test_format_2_keeps_voids_debts_accounts_decisions_and_drafts(tmp_path):
    stored = copied(tmp_path, "ledger2")
    with opened(stored, "april") as session:
        history = session.history
        assert [(run.number, run.void.reason) for run in history.runs() if run.void] == [
            (3, "One more look"),
            (5, "The bank refused the file"),
        ]
        assert [(line.account, line.due) for line in history.lines(6)] == [("6100", 400), ("", -260)]
        assert history.lines(6)[1].evidence.decision.reason == "A private stay"
        assert (history.run(6).total, history.debts()) == (140, [])
        assert session.audit.verdicts[2].decision.action == "reject"
        assert payments.pay(session, True).run is None
    with opened(stored, "may") as session:
        assert (
            "that may exported on 2026-06-01 also lists A Ada Lind 500.00"
            in payments.preview(session).warnings[0]
        )
