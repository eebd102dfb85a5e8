"""The review as an append-only log in review/review.sqlite3. Everything else is derived from it."""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from auditcore.database import Database, sealed, verified
from auditcore.database import now as now
from auditcore.errors import InputError, Refused
from auditcore.review.keys import ClaimKey

StepKind = Literal[
    "decision", "note", "correction", "answer", "reading", "rules", "undo", "close", "reopen", "pay", "void"
]

_SCHEMA = """
CREATE TABLE packet (uuid TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE steps (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, summary TEXT NOT NULL, reviewer TEXT NOT NULL,
    at TEXT NOT NULL, inputs TEXT NOT NULL, data TEXT NOT NULL, events INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);
CREATE TABLE events (
    step INTEGER NOT NULL REFERENCES steps, claim_id TEXT NOT NULL, claim_fields TEXT NOT NULL,
    receipt_id TEXT NOT NULL, employee TEXT NOT NULL, data TEXT NOT NULL, checksum INTEGER NOT NULL
);
""" + "".join(
    f"CREATE TRIGGER {table}_{verb} BEFORE {verb} ON {table} BEGIN SELECT RAISE(ABORT, 'append only'); END;"
    for table in ("steps", "events")
    for verb in ("update", "delete")
)


class Event(NamedTuple):
    """What one step did to one claim."""

    key: ClaimKey
    receipt_id: str
    employee: str
    data: dict[str, Any]


class Step(NamedTuple):
    """One thing that the reviewer did, and one step of undo."""

    number: int
    kind: StepKind
    summary: str
    reviewer: str
    at: str
    inputs: Mapping[str, str]  # the input files' hashes
    data: dict[str, Any]
    events: Sequence[Event]


class Log:
    def __init__(self, workspace: Path) -> None:
        # Format 2 has the tables of format 1, and steps and keys that its readers would take wrongly.
        self._database = Database(workspace / "review" / "review.sqlite3", 0x45585256, 2, _SCHEMA)
        self.packet: str | None = None
        self.steps: list[Step] = []
        if self._database.exists():
            self._read()

    def identify(self) -> str:
        """The packet's UUID, made with the log if there is none yet."""
        if self.packet is None:
            with self._database.writing() as connection:
                packet = _packet(connection)
            self.packet = packet
        return self.packet

    def is_current(self) -> bool:
        """Whether nobody has added a step since this log was read."""
        self._must_not_have_gone()
        if not self._database.exists():
            return True
        with self._database.reading() as connection:
            return bool(connection.execute("SELECT count(*) FROM steps").fetchone()[0] == len(self.steps))

    def append(self, step: Step) -> None:
        """The step is on disk when this returns."""
        self._must_not_have_gone()
        with self._database.writing() as connection:
            (last,) = connection.execute("SELECT coalesce(max(number), 0) FROM steps").fetchone()
            if last != step.number - 1:
                raise Refused("The saved review has changed since it was opened. Reload it, then try again.")
            packet = _packet(connection)
            connection.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                sealed(*step[:5], json.dumps(step.inputs), json.dumps(step.data), len(step.events)),
            )
            connection.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    sealed(step.number, *e.key, e.receipt_id, e.employee, json.dumps(e.data))
                    for e in step.events
                ),
            )
        self.packet = packet
        self.steps.append(step)

    def _must_not_have_gone(self) -> None:
        """Going on would start an empty review in its place, and export without its decisions."""
        if self.steps and not self._database.exists():
            remedy = "Put it back and try again, or open the packet anew to start without its decisions"
            raise InputError(self._database.file, "has gone since it was opened", remedy)

    def _read(self) -> None:
        with self._database.reading() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("a page is damaged")
            events = defaultdict(list)
            for number, claim_id, fields, receipt_id, employee, data in verified(
                connection.execute("SELECT * FROM events ORDER BY rowid")
            ):
                events[number].append(
                    Event(ClaimKey(claim_id, fields), receipt_id, employee, json.loads(data))
                )
            for number, kind, summary, reviewer, at, inputs, data, event_count in verified(
                connection.execute("SELECT * FROM steps ORDER BY number")
            ):
                own = events.pop(number, [])
                if number != len(self.steps) + 1 or len(own) != event_count:
                    raise sqlite3.DatabaseError("a step or an event is missing")
                self.steps.append(
                    Step(number, kind, summary, reviewer, at, json.loads(inputs), json.loads(data), own)
                )
            self.packet = _stored_packet(connection)
            if events or (self.steps and not self.packet):
                raise sqlite3.DatabaseError("a step or the packet's UUID is missing")


def _stored_packet(connection: sqlite3.Connection) -> str | None:
    return next((packet for (packet,) in verified(connection.execute("SELECT * FROM packet"))), None)


def _packet(connection: sqlite3.Connection) -> str:
    """The packet's UUID. The first writer makes it."""
    packet = _stored_packet(connection)
    if packet is None:
        packet = uuid.uuid4().hex
        connection.execute("INSERT INTO packet VALUES (?, ?)", sealed(packet))
    return packet
