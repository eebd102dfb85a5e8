"""A full disk, and files and folders that may not be written."""

import shutil
import sys
from pathlib import Path

import pytest

from auditcore.ledger.history import History, history_file
from auditcore.review.deciding import decide, note
from tests.faults.running import (
    OUTPUTS,
    assert_explained,
    bound_by_permissions,
    contents,
    decided,
    reviewer,
    run,
)
from tests.packets import claim, five_flagged, session_of, write_packet
from tests.systems import needs_posix

needs_prlimit = pytest.mark.skipif(sys.platform != "linux", reason="changes a running process's limit")


@pytest.fixture
def workspace(tmp_path):
    """With files from an earlier export."""
    workspace = five_flagged(tmp_path / "packet")
    (workspace / "out").mkdir()
    for name in OUTPUTS:
        (workspace / "out" / name).write_text("earlier")
    return workspace


def assert_outputs_untouched(workspace):
    assert contents(workspace / "out") == dict.fromkeys(OUTPUTS, b"earlier")


def limit_files(terminal, largest=None):
    import resource

    no_limit = resource.RLIM_INFINITY
    resource.prlimit(
        terminal.pid, resource.RLIMIT_FSIZE, (no_limit if largest is None else largest, no_limit)
    )


@needs_prlimit
def test_on_a_full_disk_the_screen_shows_nothing_as_saved_and_each_step_can_be_retried(workspace):
    with reviewer(workspace, env={"PYTHONDONTWRITEBYTECODE": "1"}) as terminal:
        terminal.wait_for("0 of 5 decided")
        # No room to create the review; none for its journal; room for a part of the journal.
        for done, largest in enumerate((100, 0, 5000)):
            limit_files(terminal, largest)
            terminal.send("\r")
            assert f"{done} of 5 decided" in terminal.wait_for("review.sqlite3: could not be written")
            assert len(decided(workspace)) == done
            limit_files(terminal)
            terminal.send("\r")
            terminal.wait_for(f"{done + 1} of 5 decided")
        terminal.send("\r\r")
        terminal.wait_for("5 of 5 decided")

        limit_files(terminal, 100)
        terminal.send("x\r")
        terminal.wait_for("reimbursement_audit.csv: could not be written")
        assert_outputs_untouched(workspace)
        limit_files(terminal)
        terminal.send("\r")
        terminal.wait_for("Wrote 2 files")

        limit_files(terminal, 100)
        terminal.send("C\r")
        terminal.wait_for("history.sqlite3: could not be written")
        assert not session_of(workspace).is_closed
        limit_files(terminal)
        terminal.send("C\r")
        terminal.wait_for("Closed the packet")
    assert decided(workspace) == ["R2", "R3", "R4", "R5", "R6"]
    assert len(History(history_file()).closings()) == 1


def test_a_disk_that_fills_at_the_last_file_replaces_none(workspace):
    assert_explained(run("audit", workspace, "--also", "workbook", largest_file=3000), 1, "review.xlsx")
    assert_outputs_untouched(workspace)


def test_a_disk_that_fills_in_the_history_records_nothing_and_closing_again_works(tmp_path):
    workspace = write_packet(tmp_path, [claim(f"R{number}", "10.00") for number in range(200)])
    history = History(history_file())
    assert_explained(run("close", workspace, largest_file=40_000), 1, history.file)
    assert history.closings() == [] and not session_of(workspace).is_closed
    assert run("close", workspace).returncode == 0
    assert len(history.lines(1)) == 200


def test_a_disk_that_fills_between_history_and_review_pays_nothing_twice(workspace):
    session = session_of(workspace)
    decide(session, range(1, 6), "reject", reason="Private")
    for _ in range(150):  # until the review has outgrown the history
        note(session, [1], "Checked. " * 250)
    session.release_lock()
    assert_explained(run("close", workspace, largest_file=300_000), 1, "review.sqlite3")
    assert session_of(workspace).is_closed
    assert run("close", workspace).returncode == 0
    assert [past.claim.receipt_id for past in History(history_file()).search("")] == ["R1"]


@pytest.mark.parametrize("name", ["out", "out/missing_docs.md"])
def test_a_read_only_output_is_named_and_nothing_is_replaced(workspace, name):
    (workspace / name).chmod(0o555)
    assert_explained(
        run("audit", workspace, command=bound_by_permissions()), 1, workspace / name, "try again"
    )
    assert_outputs_untouched(workspace)


def test_a_folder_in_place_of_an_output_is_named_and_nothing_is_replaced(workspace):
    (workspace / "out" / "decision_log.csv").mkdir()
    assert_explained(run("audit", workspace, "--also", "log"), 1, "decision_log.csv")
    assert_outputs_untouched(workspace)


@needs_posix
def test_an_output_that_was_made_private_stays_private(workspace):
    file = workspace / "out" / "missing_docs.md"
    file.chmod(0o600)
    assert run("audit", workspace).returncode == 0
    assert "Total claimed" in file.read_text() and file.stat().st_mode & 0o777 == 0o600


def test_a_read_only_in_folder_works_and_is_not_touched(workspace):
    inputs = [workspace / "in", *(workspace / "in").rglob("*")]
    for path in inputs:
        path.chmod(0o555)
    before = contents(workspace / "in"), [path.stat().st_mtime_ns for path in inputs]
    with reviewer(workspace, command=bound_by_permissions()) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("\r" * 5 + "x\r")
        terminal.wait_for("Wrote 2 files")
        terminal.send("C\r")
        terminal.wait_for("Closed the packet")
    assert (contents(workspace / "in"), [path.stat().st_mtime_ns for path in inputs]) == before


def test_a_read_only_workspace_can_be_looked_at_and_says_why_it_cannot_be_decided(workspace):
    workspace.chmod(0o555)
    with reviewer(workspace, command=bound_by_permissions()) as terminal:
        terminal.wait_for("0 of 5 decided")
        terminal.send("\r")
        assert "0 of 5 decided" in terminal.wait_for("review.sqlite3: could not be written")


@pytest.mark.parametrize("name", ["ledger1", "ledger2"])
def test_a_history_that_may_only_be_read_serves_a_draft_but_no_run(tmp_path, name):
    stored = shutil.copytree(Path(__file__).parent.parent / "stored" / name, tmp_path / "copy")
    history = stored / "history.sqlite3"
    before, given = (
        history.read_bytes(),
        (stored / "february", "--history", history, "--accept-recommendations"),
    )
    history.chmod(0o444)
    drafted = run("audit", *given, "--also", "payments", command=bound_by_permissions())
    assert "cannot be written, so no other packet is warned" in drafted.stdout
    assert "Ada Lind,200.00" in (stored / "february/out/payments.csv").read_text(encoding="utf-8")
    assert_explained(run("pay", *given, command=bound_by_permissions()), 1, history)
    assert history.read_bytes() == before and not (stored / "february/out/payments").exists()
