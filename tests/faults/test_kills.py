"""kill -9 at seeded random moments.

For the long run, which also tells where the kills landed:

    EXPENSE_REVIEW_KILLS=200 pytest -s tests/faults/test_kills.py

Starting takes far longer than writing, so two kills in three wait for the first sign of writing, and
then for a random part of the time that the writing takes.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import time
from collections import Counter

import pytest

from auditcore.export import export
from auditcore.ledger.history import History
from auditcore.review.deciding import decide
from auditcore.review.log import Log
from tests.benchmarks.generator import generate
from tests.faults.running import contents, decided, run
from tests.packets import session_of
from tests.terminal import COMMAND, Terminal

KILLS = int(os.environ.get("EXPENSE_REVIEW_KILLS", "9"))
DECIDING, EXPORTING, CLOSING = (range(len(range(nth, KILLS, 3))) for nth in range(3))
KILLED = -signal.SIGKILL if os.name == "posix" else 1  # the exit status
KEYS = 12  # decisions typed before a kill, at most


@pytest.fixture
def workspace(tmp_path):
    return generate(tmp_path / "packet", 200)


def test_no_decision_that_was_shown_is_lost(workspace):
    chance, landed = random.Random(1), Counter()
    flagged = [each.claim.receipt_id for each in session_of(workspace).audit.verdicts if each.undecided]
    journal = workspace / "review" / "review.sqlite3-journal"
    before = 0
    for kill in DECIDING:
        if before + KEYS > len(flagged):  # otherwise each run resumes what the last kill left
            shutil.rmtree(workspace / "review")
            before = 0
        with Terminal(workspace) as terminal:
            terminal.wait_for(f" {before} of {len(flagged)} decided")
            awaited = chance.randrange(4)
            terminal.send("\r" * awaited)
            terminal.wait_for(f" {before + awaited} of {len(flagged)} decided")
            if kill % 3:
                terminal.send("\r" * (KEYS - awaited))
                _await(journal.exists, seconds=2)
                time.sleep(chance.uniform(0, 0.003))
            else:
                for _ in range(chance.randint(1, KEYS - awaited)):
                    terminal.send("\r")
                    _watch(terminal, chance.uniform(0, 0.1))
            terminal.kill()
            shown = _last_count_shown(terminal)
        was_writing = journal.exists() or any(workspace.glob(f"review/.*.{terminal.pid}.*"))
        saved = decided(workspace)
        assert before + awaited <= shown <= len(saved) <= before + KEYS
        assert saved == flagged[: len(saved)]
        assert session_of(workspace).audit.totals.decided == len(saved)
        unshown = "saved, not yet shown" if len(saved) > shown else "all saved and shown"
        landed["inside a transaction" if was_writing else unshown] += 1
        if journal.exists():  # SQLite leaves one that holds nothing yet; it must not count for the next kill
            assert not any(journal.read_bytes()[:8])
            journal.unlink()
        before = len(saved)
    print(f"\ndeciding: {dict(landed)}")


def test_each_output_is_whole_old_or_new(workspace):
    chance, landed, out = random.Random(2), Counter(), workspace / "out"
    session = session_of(workspace)
    export(session, {"payments", "log"}, accept_recommendations=True)
    old = contents(out)
    decide(session, range(40), "reject", reason="Not in this period")
    session.release_lock()
    command = "audit", workspace, "--also", "payments,log", "--accept-recommendations"

    def restore():
        shutil.rmtree(out)
        out.mkdir()
        for name, data in old.items():
            (out / name).write_bytes(data)

    def is_writing():
        return len(os.listdir(out)) > len(old)  # noqa: PTH208 (pathlib is too slow to catch it)

    moments = _Moments(chance, command, is_writing, lambda: not is_writing(), restore)
    new = contents(out)
    assert new.keys() == old.keys() and all(new[name] != old[name] for name in old)
    for kill in EXPORTING:
        restore()
        status = moments.kill(aimed=bool(kill % 3))
        left = contents(out)
        for name in old:
            assert left[name] in (old[name], new[name]), name
        replaced = sum(left[name] == new[name] for name in old)
        if replaced:  # then all had been staged
            assert set(new.values()) <= set(left.values())
        if is_writing():
            landed["between the renames" if replaced else "while staging"] += 1
        else:
            landed["too late" if status == 0 else "after writing" if replaced else "before writing"] += 1
    assert run(*command).returncode == 0
    assert {name: (out / name).read_bytes() for name in new} == new
    print(f"\nexporting: {dict(landed)}")


def test_the_history_holds_all_of_a_packet_or_none_and_closing_again_finishes(workspace, tmp_path):
    chance, landed, team = random.Random(3), Counter(), tmp_path / "team"
    history = History(team / "history.sqlite3")
    command = "close", workspace, "--accept-recommendations", "--history", history.file

    def restore():
        for folder in (workspace / "review", workspace / "out", team):
            shutil.rmtree(folder, ignore_errors=True)

    def paid():
        return [(past.claim.receipt_id, past.allowed) for past in history.lines(1)]

    def has_ended():
        return not (workspace / ".expense-review.who").exists()

    moments = _Moments(chance, command, (workspace / "review").exists, has_ended, restore)
    whole = paid()
    assert len(whole) > 150
    for kill in CLOSING:
        restore()
        status = moments.kill(aimed=bool(kill % 3))
        unfinished = [
            file for file in (*workspace.glob("review/*"), *team.glob("*")) if file.suffix != ".sqlite3"
        ]
        recorded, steps = paid(), [step.kind for step in Log(workspace).steps]
        assert (recorded, len(history.closings())) in (([], 0), (whole, 1))
        assert recorded or "close" not in steps  # a review that only looks closed could be paid again
        if unfinished:
            landed[
                f"inside a transaction of the {'history' if unfinished[0].parent == team else 'review'}"
            ] += 1
        elif "close" in steps:
            landed["too late" if status == 0 else "after writing"] += 1
        else:
            landed["between transactions" if (workspace / "review").exists() else "before writing"] += 1
        if "close" not in steps:
            again = run(*command)
            assert again.returncode == 0, again.stderr
        assert paid() == whole and len(history.closings()) == 1
        assert [step.kind for step in Log(workspace).steps] == ["decision", "close"]
    print(f"\nclosing: {dict(landed)}")


class _Moments:
    """Times a command that runs undisturbed, to kill later runs at random moments of it."""

    def __init__(self, chance, args, has_begun_writing, has_ended_writing, restore):
        self._chance, self._args, self._has_begun_writing = chance, args, has_begun_writing
        for _ in range(2):  # the first run may have to compile
            restore()
            started = time.perf_counter()
            with self._start() as process:
                self._await_writing(process)
                began = time.perf_counter()
                _await(lambda: has_ended_writing() or process.poll() is not None)
                self._writing = time.perf_counter() - began
            self._whole = time.perf_counter() - started
            assert process.returncode == 0

    def kill(self, aimed):
        """Returns the exit status: 0 where the process had finished."""
        with self._start() as process:
            if aimed:
                self._await_writing(process)
            time.sleep(self._chance.uniform(0, self._writing if aimed else self._whole))
            process.kill()
        assert process.returncode in (0, KILLED)
        return process.returncode

    def _start(self):
        return subprocess.Popen([*COMMAND, *self._args], stdout=subprocess.DEVNULL)

    def _await_writing(self, process):
        _await(lambda: self._has_begun_writing() or process.poll() is not None)


def _await(has_happened, seconds=300):
    deadline = time.perf_counter() + seconds
    while not has_happened() and time.perf_counter() < deadline:
        time.sleep(0.0001)


def _watch(terminal, seconds):
    """Keep reading, as a terminal does: a process whose output is not read stops drawing."""
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        terminal.read(0.001)


def _last_count_shown(terminal):
    """From the bytes, since the kill may have cut a redraw short."""
    while terminal.read():
        pass
    return int(re.findall(rb"(\d+) of \d+ decided", terminal.output)[-1])
