"""Processes that die while they write, and two that pay at once.

For the long run, which also tells where the kills landed:

    EXPENSE_REVIEW_KILLS=1000 EXPENSE_REVIEW_RACES=100 pytest -s tests/faults/test_ledger_faults.py

Each process is forked with its packet loaded, so that every kill falls on the work itself. A timer's signal
that nothing handles ends it as abruptly as kill -9, and at a finer moment than another process could choose.
"""

import contextlib
import importlib
import os
import random
import shutil
import signal
import sqlite3
import time
import traceback
from collections import Counter
from pathlib import Path

import pytest

from auditcore.export import export
from auditcore.ledger import History
from auditcore.review import closing, payments
from auditcore.review.deciding import decide
from tests.faults.running import contents, decided
from tests.packets import claim, five_flagged, session_of, write_packet
from tests.systems import needs_posix

KILLS = int(os.environ.get("EXPENSE_REVIEW_KILLS", "40")) // 4  # for each of the four
RACES = int(os.environ.get("EXPENSE_REVIEW_RACES", "6"))
STORED = Path(__file__).parent.parent / "stored" / "version1"

pytestmark = [needs_posix, pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")]


def forked(work):
    if pid := os.fork():
        return pid
    try:
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def status_of(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def kills(work, restore):
    """Yields after each of KILLS processes has died at a random moment of `work`."""
    importlib.import_module("filelock")  # or most would die importing it
    chance, span, landed = random.Random(1), 0.1, 0

    def doomed(seconds):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        work()

    while landed < KILLS:
        restore()
        seconds = chance.uniform(1e-5, span)
        status = status_of(forked(lambda: doomed(seconds)))  # noqa: B023
        assert status in (0, -signal.SIGALRM)
        # The span settles where one process in five ends in time, so that the last moments are hit too.
        span *= 1.1 if status else 0.68
        if status:
            landed += 1
            yield


def remove(*folders):
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def is_in_a_transaction(folder):
    return any(folder.glob("*-journal")) or any(folder.glob(".*.staged"))


def test_a_decision_that_was_confirmed_is_kept(tmp_path):
    workspace, landed = five_flagged(tmp_path / "packet"), Counter()
    session, shown = session_of(workspace), tmp_path / "shown"

    def work():
        with shown.open("wb", buffering=0) as stream:
            for at in range(1, 6):
                decide(session, [at], None)
                stream.write(b".")

    def restore():
        remove(workspace / "review")
        shown.write_bytes(b"")

    for _ in kills(work, restore):
        landed["in a transaction" if is_in_a_transaction(workspace / "review") else "between two"] += 1
        saved = decided(workspace)
        assert saved == ["R2", "R3", "R4", "R5", "R6"][: len(saved)]
        assert len(saved) - len(shown.read_bytes()) in (0, 1)
    print(f"\ndeciding: {dict(landed)}")


def test_an_export_is_whole_and_its_draft_is_noted_first(tmp_path):
    workspace, team, landed = five_flagged(tmp_path / "packet"), tmp_path / "team", Counter()
    session, out = session_of(workspace, history=team / "history"), workspace / "out"
    export(session, ["payments"], True)
    old = contents(out)
    decide(session, [1], "reject", reason="private")
    export(session, ["payments"], True)
    new = contents(out)
    assert all(new[name] != old[name] for name in old)

    def restore():
        remove(out, team)
        out.mkdir()
        for name, data in old.items():
            (out / name).write_bytes(data)

    for _ in kills(lambda: export(session, ["payments"], True), restore):
        left = contents(out)
        where = "noting the draft" if is_in_a_transaction(team) else "staging" * (len(left) > len(old))
        landed[where or ("after" if left == new else "before")] += 1
        assert all(left[name] in (old[name], new[name]) for name in old)
        if left["payments.csv"] == new["payments.csv"]:
            assert len(session.history.drafts(None, str(workspace.resolve()))) == 1
    print(f"\nexporting: {dict(landed)}")


def test_a_run_is_whole_or_absent_and_paying_again_only_finishes_it(tmp_path):
    workspace, team, landed = five_flagged(tmp_path / "packet"), tmp_path / "team", Counter()
    history, run_folder = History(team / "history"), workspace / "out" / "payments" / "run-1"
    session = session_of(workspace, history=history.file, watch=False)

    def pay_anew():
        again = session_of(workspace, history=history.file, watch=False)
        payment = payments.pay(again, accept_recommendations=True)
        again.release_lock()
        return payment

    def recorded():
        lines = [(line.claim.receipt_id, line.due) for line in history.search("")]
        return [run.total for run in history.runs()], history.payees(1), lines

    pay_anew()
    whole, files = recorded(), contents(run_folder)
    assert whole[0] == [531] and len(whole[2]) == 4
    for _ in kills(
        lambda: payments.pay(session, True), lambda: remove(workspace / "review", workspace / "out", team)
    ):
        was_writing, was_recorded = is_in_a_transaction(team), recorded() == whole
        assert was_recorded or recorded() == ([], [], [])
        assert not run_folder.exists() or (was_recorded and contents(run_folder) == files)
        where = "after" if run_folder.exists() else "between the record and the files"
        landed[where if was_recorded else "in the transaction" if was_writing else "before it wrote"] += 1
        assert (pay_anew().run is None) == was_recorded
        assert (recorded(), contents(run_folder)) == (whole, files)
    print(f"\npaying: {dict(landed)}")


def test_a_migration_is_whole_or_absent_and_follows_its_backup(tmp_path):
    team, landed = tmp_path / "team", Counter()
    file, backup = team / "history.sqlite3", team / "history.sqlite3.format-1.bak"

    def restore():
        remove(team)
        team.mkdir()
        shutil.copy(STORED / "history.sqlite3", file)

    def read(file):
        history = History(file)
        return history.runs(), history.search(""), history.closings(), history.outstanding()

    def version(file):
        with contextlib.closing(sqlite3.connect(file)) as connection:
            return connection.execute("PRAGMA user_version").fetchone()[0]

    restore()
    whole = read(file)
    for _ in kills(lambda: History(file).remember("grade:ada", "director", "kim"), restore):
        was_writing = any(team.glob("history.sqlite3-journal"))
        assert read(file) == whole
        where = "migrating" if was_writing else "backing up"
        landed["after" if version(file) == 2 else where] += 1
        assert version(file) == 1 or (version(backup), read(backup)) == (1, whole)
        History(file).remember("grade:ada", "director", "kim")
        assert (version(file), read(file)) == (2, whole)
    print(f"\nmigrating: {dict(landed)}")


def test_two_processes_that_pay_one_purchase_at_once_pay_it_once(tmp_path):
    """Both have loaded their packet, and found the purchase unpaid, before either begins."""
    ways = [lambda each: payments.pay(each, True), lambda each: closing.close(each, True)]
    winners = Counter()
    for race in range(RACES):
        history = History(tmp_path / f"history {race // 2}")  # every other race also makes the file
        bought = [claim("R1", f"{100 + race}.00", merchant=f"Shop {race}")]
        sessions = [
            session_of(write_packet(tmp_path / f"{race}{n}", bought), history=history.file) for n in "ab"
        ]
        assert all(each.audit.totals.allowed == 100 + race for each in sessions)
        start = time.monotonic() + 0.05

        def run(session, way, start=start):
            time.sleep(max(start - time.monotonic(), 0))
            way(session)

        pairs = zip(sessions, (ways[0], ways[race % 3 == 2]), strict=True)
        processes = [forked(lambda pair=pair: run(*pair)) for pair in pairs]
        assert list(map(status_of, processes)) == [0, 0]
        (line,) = history.search(f"{100 + race}.00")
        assert (line.due, line.run.total, len(history.runs())) == (100 + race, 100 + race, 1 + race % 2)
        winners[line.run.name[-1]] += 1
    print(f"\nraces won: {dict(winners)}")
