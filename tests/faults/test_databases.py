"""A review or history that is damaged, locked or newer: stop, explain, change nothing, export nothing."""

import contextlib
import random
import shutil
import sqlite3

import pytest

from auditcore.errors import InputError
from auditcore.ledger.history import History, history_file
from auditcore.review.closing import close
from auditcore.review.deciding import decide
from auditcore.review.log import Log
from tests.faults.running import assert_explained, decided, reviewer, run
from tests.packets import claim, five_flagged, session_of, write_packet
from tests.systems import link


@pytest.fixture
def workspace(tmp_path):
    """With two decisions, and an earlier packet in the history."""
    earlier = session_of(write_packet(tmp_path / "earlier", [claim("E1", "400.00"), claim("E2", "7.00")]))
    close(earlier)
    earlier.release_lock()
    session = session_of(five_flagged(tmp_path / "packet"))
    decide(session, [1], None)
    decide(session, [2], None)
    session.release_lock()
    return session.workspace


@pytest.fixture(params=["review", "history"])
def database(request, workspace):
    return workspace / "review" / "review.sqlite3" if request.param == "review" else history_file()


def connected(file):
    return contextlib.closing(sqlite3.connect(file, isolation_level=None))


def emptied(file):
    file.write_bytes(b"")


def cut_short(file):
    file.write_bytes(file.read_bytes()[:6000])


def with_another_amount(file):
    file.write_bytes(file.read_bytes().replace(b"400.00", b"900.00"))


def newer(file):
    with connected(file) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize("harm", [emptied, cut_short, with_another_amount, newer])
def test_audit_stops_and_explains(workspace, database, harm):
    harm(database)
    before = database.read_bytes()
    assert_explained(run("audit", workspace), 2, database, "newer version" if harm is newer else "damaged")
    assert database.read_bytes() == before and not (workspace / "out").exists()


def test_a_locked_database_stops_audit_until_it_is_free(workspace, database):
    before = database.read_bytes()
    with connected(database) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert_explained(run("audit", workspace), 2, database, "locked")
    assert database.read_bytes() == before and not (workspace / "out").exists()
    assert run("audit", workspace).returncode == 0


def test_closing_does_not_write_over_another_kind_of_database(workspace, tmp_path):
    other = shutil.copy(workspace / "review" / "review.sqlite3", tmp_path / "other.sqlite3")
    before = other.read_bytes()
    assert_explained(run("close", workspace, "--accept-recommendations", "--history", other), 2, other)
    assert other.read_bytes() == before and decided(workspace) == ["R2", "R3"]


def test_the_screen_explains_damage_and_goes_on_once_the_file_is_restored(workspace, database):
    whole = database.read_bytes()
    cut_short(database)
    with reviewer(workspace) as terminal:
        terminal.wait_for(f"{database.name}: is damaged")
        assert database.read_bytes() == whole[:6000]
        database.write_bytes(whole)
        terminal.send("r")
        terminal.wait_for("2 of 5 decided")
        emptied(database)
        terminal.send("x")
        terminal.wait_for(f"{database.name}: is damaged")
        assert database.read_bytes() == b"" and not (workspace / "out").exists()


def test_a_decision_is_not_shown_while_the_review_is_locked(workspace):
    with reviewer(workspace) as terminal:
        terminal.wait_for("2 of 5 decided")
        with connected(workspace / "review" / "review.sqlite3") as connection:
            connection.execute("BEGIN IMMEDIATE")
            terminal.send("\r")
            assert "2 of 5 decided" in terminal.wait_for("is locked by another program")
        terminal.send("\r")
        terminal.wait_for("3 of 5 decided")
    assert decided(workspace) == ["R2", "R3", "R4"]


def test_a_review_that_is_moved_away_under_an_open_screen_is_not_started_again(workspace):
    with reviewer(workspace) as terminal:
        terminal.wait_for("2 of 5 decided")
        (workspace / "review").rename(workspace / "aside")
        for key in "\rx":
            terminal.send("k")
            terminal.wait_for("R3 · Ada Lind")
            terminal.send(f"j{key}")
            terminal.wait_for("review.sqlite3: has gone")
        assert not (workspace / "review").exists() and not (workspace / "out").exists()
        (workspace / "aside").rename(workspace / "review")
        terminal.send("\r")
        terminal.wait_for("3 of 5 decided")


def test_a_link_to_a_drive_that_is_not_connected_is_not_taken_for_an_empty_database(workspace, database):
    shutil.rmtree(database.parent)
    link(database.parent, workspace / "not connected")
    assert_explained(run("audit", workspace), 2, database.parent, "is a link")
    assert not (workspace / "out").exists()


def test_no_flipped_bit_changes_what_is_read_in_silence(workspace, database):
    def read():
        log = Log(workspace)
        return log.packet, log.steps, History(history_file()).search("")

    whole, expected, refused = database.read_bytes(), read(), 0
    chance = random.Random(1)
    for at in chance.sample([at for at, byte in enumerate(whole) if byte], 600):
        database.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :])
        try:
            assert read() == expected, at
        except InputError:
            refused += 1
    assert refused > 150  # the share of the file that is read varies with SQLite's build


@pytest.mark.parametrize(("table", "row"), [("steps", 1), ("steps", 2), ("events", 2), ("packet", 1)])
def test_a_row_that_has_gone_from_the_review_is_damage(workspace, table, row):
    with connected(workspace / "review" / "review.sqlite3") as connection:
        connection.execute(f"DROP TRIGGER IF EXISTS {table}_delete")
        connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
    with pytest.raises(InputError, match="damaged"):
        Log(workspace)
