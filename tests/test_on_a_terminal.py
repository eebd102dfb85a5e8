"""The installed command on a real pty."""

import os
import random
import signal
import subprocess

import pytest

from auditcore.sample import set_up_demo
from tests.packets import five_flagged, session_of
from tests.terminal import EXPENSE_REVIEW, Terminal


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_seven_keys_decide_and_export_what_audit_writes(tmp_path):
    inputs = files_in(five_flagged(tmp_path) / "in")
    with Terminal(str(tmp_path)) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("\r\r\r\r\rx\r")
        terminal.wait_for("Wrote 2 files")
        terminal.send("q")
        assert terminal.wait() == 0
    from_the_screen = files_in(tmp_path / "out")
    assert b"5 of 5.\n" in from_the_screen["missing_docs.md"]
    subprocess.run([EXPENSE_REVIEW, "audit", tmp_path], check=True)
    assert (files_in(tmp_path / "out"), files_in(tmp_path / "in")) == (from_the_screen, inputs)


def test_a_burst_and_a_kill_leave_exactly_that_decision(tmp_path):
    with Terminal(str(five_flagged(tmp_path)), "--reviewer", "noor", size=(80, 24)) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("ra quad [/] rate, undue\r")
        terminal.wait_for("1 of 5 decided")
        terminal.kill()
    session = session_of(tmp_path)
    decision = session.audit.verdicts[1].decision
    assert len(session.log.steps) == 1
    assert (decision.action, decision.reason, decision.reviewer) == (
        "reject",
        "a quad [/] rate, undue",
        "noor",
    )


def test_escape_cancels_whatever_follows_it_at_once(tmp_path):
    with Terminal(str(five_flagged(tmp_path))) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("roops\x1b\rroops\x1b/wine")
        terminal.wait_for('all · "wine"')
    assert [step.summary for step in session_of(tmp_path).log.steps] == ["Reduced R2 to 400.00"]


def test_keys_typed_while_the_packet_loads_wait_for_it(tmp_path):
    with Terminal(str(five_flagged(tmp_path))) as terminal:
        terminal.wait_for("╭")
        terminal.send(
            "\rr\rjjdno\x1bd"
        )  # confirm; reject; move; start a hold, think again; hold with no text yet
        terminal.wait_for("Reason, which the employee will see")
        assert "2 of 5 decided" in terminal.screen


def test_the_terminal_is_restored_after_sigterm(tmp_path):
    with Terminal(str(five_flagged(tmp_path))) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("\rr")
        terminal.wait_for("Press enter, or type a reason")
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.wait() == 143
    for switch in (b"1049", b"1000", b"2004"):  # the second screen, mouse reports, bracketed paste
        assert (
            terminal.output.rfind(b"\x1b[?%bl" % switch) > terminal.output.rfind(b"\x1b[?%bh" % switch) >= 0
        )
    assert len(session_of(tmp_path).log.steps) == 1


# An escape by itself would cancel work that is slow on a busy machine. After another key it waits its turn.
ESCAPE = "j\x1b"
KEYS = [*"jjkgGaedrunfsicmptwxHP]/?112345AL ", *"\r" * 14, *[ESCAPE] * 5, "\t", "\x1b[B", "\x1b[A", "\x7f"]


def steps_after(workspace, bursts):
    set_up_demo(workspace)
    with Terminal(str(workspace), size=(80, 24)) as terminal:
        terminal.wait_for("0 of 10 decided")
        for burst in bursts:
            terminal.send(burst)
            while terminal.read(0.12):  # longer than a lone escape is waited on
                pass
        terminal.send(ESCAPE * 4 + "jq")
        assert terminal.wait(120) == 0
    return [
        (step.summary, [(event.receipt_id, event.data.get("reason")) for event in step.events])
        for step in session_of(workspace).log.steps
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_random_keys_save_the_same_in_a_burst_and_slowly(tmp_path, seed):
    keys = random.Random(seed).choices(KEYS, k=70)
    burst = steps_after(tmp_path / "a" / "march", ["".join(keys)])
    assert burst == steps_after(tmp_path / "b" / "march", keys)
    assert len(burst) > 2, "the keys saved too little to compare"
