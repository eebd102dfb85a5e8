"""The review as an append-only log in review/review.sqlite3. Everything else is derived from it."""

import datetime
import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, NamedTuple

from auditcore.errors import Refused
from auditcore.review.database import Database
from auditcore.review.keys import ClaimKey

Kind = Literal["decision", "note", "correction", "reading", "rules", "undo", "close", "reopen"]

_SCHEMA = """
CREATE TABLE packet (uuid TEXT NOT NULL);
INSERT INTO packet VALUES (lower(hex(randomblob(16))));
CREATE TABLE steps (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, summary TEXT NOT NULL, reviewer TEXT NOT NULL,
    at TEXT NOT NULL, inputs TEXT NOT NULL, data TEXT NOT NULL
);
CREATE TABLE events (
    step INTEGER NOT NULL REFERENCES steps, claim_id TEXT NOT NULL, claim_fields TEXT NOT NULL,
    receipt_id TEXT NOT NULL, employee TEXT NOT NULL, data TEXT NOT NULL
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
    kind: Kind
    summary: str
    reviewer: str
    at: str
    inputs: Mapping[str, str]  # the input files' hashes
    data: dict[str, Any]
    events: Sequence[Event]


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


class Log:
    def __init__(self, workspace: Path) -> None:
        self._database = Database(workspace / "review" / "review.sqlite3", 0x45585256, 1, _SCHEMA)
        self.packet: str | None = None
        self.steps: list[Step] = []
        if self._database.exists():
            self._read()

    def identify(self) -> str:
        """The packet's UUID, made with the log if there is none yet."""
        if self.packet is None:
            with self._database.writing() as connection:
                (self.packet,) = connection.execute("SELECT uuid FROM packet").fetchone()
        assert self.packet is not None
        return self.packet

    def is_current(self) -> bool:
        """Whether nobody has added a step since this log was read."""
        if not self._database.exists():
            return not self.steps
        with self._database.reading() as connection:
            return bool(connection.execute("SELECT count(*) FROM steps").fetchone()[0] == len(self.steps))

    def append(self, step: Step) -> None:
        """The step is on disk when this returns."""
        with self._database.writing() as connection:
            (last,) = connection.execute("SELECT coalesce(max(number), 0) FROM steps").fetchone()
            if last != step.number - 1:
                raise Refused("The saved review has changed since it was opened. Reload it, then try again.")
            (packet,) = connection.execute("SELECT uuid FROM packet").fetchone()
            connection.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*step[:5], json.dumps(step.inputs), json.dumps(step.data)),
            )
            connection.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)",
                ((step.number, *e.key, e.receipt_id, e.employee, json.dumps(e.data)) for e in step.events),
            )
        self.packet = packet
        self.steps.append(step)

    def _read(self) -> None:
        with self._database.reading() as connection:
            (self.packet,) = connection.execute("SELECT uuid FROM packet").fetchone()
            events: dict[int, list[Event]] = {}
            for number, kind, summary, reviewer, at, inputs, data in connection.execute(
                "SELECT * FROM steps ORDER BY number"
            ):
                events[number] = []
                step = Step(
                    number, kind, summary, reviewer, at, json.loads(inputs), json.loads(data), events[number]
                )
                self.steps.append(step)
            for number, claim_id, fields, receipt_id, employee, data in connection.execute(
                "SELECT * FROM events ORDER BY rowid"
            ):
                event = Event(ClaimKey(claim_id, fields), receipt_id, employee, json.loads(data))
                Decimal(event.data.get("allowed", 0))  # a damaged amount stops the reading here
                events[number].append(event)
