"""What closed packets paid and held. Only closing and reopening write it."""

import datetime
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from auditcore.database import Database, now, sealed, verified
from auditcore.folders import data_folder
from auditcore.model.claims import Claim
from auditcore.model.history import Closing, PastClaim
from auditcore.model.questions import Answer
from auditcore.model.receipts import Attachment, Figure, Problem, Receipt
from auditcore.model.verdicts import Verdict
from auditcore.sample import is_demo
from auditcore.text import fold

_SCHEMA = """
CREATE TABLE closings (
    number INTEGER PRIMARY KEY, packet TEXT NOT NULL, name TEXT NOT NULL, folder TEXT NOT NULL,
    closed_at TEXT NOT NULL, closed_by TEXT NOT NULL, currency TEXT, claims INTEGER NOT NULL,
    allowed TEXT NOT NULL, held TEXT NOT NULL, checksum INTEGER NOT NULL
);
CREATE TABLE reopenings (
    closing INTEGER NOT NULL REFERENCES closings, at TEXT NOT NULL, reviewer TEXT NOT NULL,
    reason TEXT NOT NULL, checksum INTEGER NOT NULL
);
CREATE TABLE claims (
    closing INTEGER NOT NULL REFERENCES closings, amount TEXT NOT NULL, allowed TEXT NOT NULL,
    held TEXT NOT NULL, reason TEXT NOT NULL, claim TEXT NOT NULL, attachments TEXT NOT NULL,
    checksum INTEGER NOT NULL
);
"""
_ANSWERS = "CREATE TABLE answers (key TEXT, value TEXT, reviewer TEXT, at TEXT, checksum INTEGER NOT NULL);"
_TEXTS = (
    "receipt_id",
    "employee",
    "category",
    "merchant",
    "description",
    "notes",
    "currency",
    "city",
    "trip",
)


def history_file(workspace: Path | None = None) -> Path:
    """The user's own history; the demo keeps one apart, so that its claims count as paid nowhere else."""
    if workspace and is_demo(workspace):
        return workspace / "demo-history.sqlite3"
    return data_folder() / "history.sqlite3"


def closing_among(closings: list[Closing], packet: str | None) -> Closing | None:
    """The packet's own, unless it was reopened."""
    return next((each for each in closings if each.packet == packet and not each.reopened), None)


class History:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._database = Database(file, 0x45584849, 2, _SCHEMA + _ANSWERS, _migrate)

    def remember(self, key: str, value: str | None, reviewer: str) -> None:
        """Keep an answer for later packets. None withdraws it."""
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO answers VALUES (?, ?, ?, ?, ?)", sealed(key, value, reviewer, now())
            )

    def remembered(self) -> dict[str, Answer]:
        if not self._database.exists():
            return {}
        with self._database.reading() as connection:
            last = {
                key: rest
                for key, *rest in verified(connection.execute("SELECT * FROM answers ORDER BY rowid"))
            }
        return {key: Answer(*rest) for key, rest in last.items() if rest[0] is not None}

    def closings(self) -> list[Closing]:
        if not self._database.exists():
            return []
        with self._database.reading() as connection:
            reopened = {row[0] for row in verified(connection.execute("SELECT * FROM reopenings"))}
            rows = verified(connection.execute("SELECT * FROM closings ORDER BY number"))
            return [
                Closing._make((*row[:8], Decimal(row[8]), Decimal(row[9]), row[0] in reopened))
                for row in rows
            ]

    def closing_of(self, packet: str | None) -> Closing | None:
        return closing_among(self.closings(), packet)

    def paid_before(self, packet: str | None, closings: list[Closing] | None = None) -> list[PastClaim]:
        """What other packets paid. A closed packet sees only earlier ones, so its files never change.

        Pass `closings` if they have been read: each reading checks the whole file.
        """
        closings = self.closings() if closings is None else closings
        own = closing_among(closings, packet)
        others = [c for c in closings if c.packet != packet and (own is None or c.number < own.number)]
        return [past for past in self._claims(others) if past.allowed]

    def outstanding(self) -> list[PastClaim]:
        """Holds that no later packet has paid or held again."""
        holds, later = [], Counter[object]()
        claims = self._claims([closing for closing in self.closings() if not closing.reopened])
        closing, since = None, Counter[object]()
        for past in reversed(claims):
            if past.closing is not closing:
                later.update(since)
                closing, since = past.closing, Counter()
            claim = past.claim
            # Not the amount: a claim often comes back corrected.
            key = fold(claim.employee), claim.date or claim.amount, fold(claim.merchant or claim.category)
            if past.reason and later[key]:
                later[key] -= 1
            elif past.reason:
                holds.append(past)
            since[key] += 1
        return holds[::-1]

    def record(self, closing: Closing, verdicts: Iterable[Verdict]) -> None:
        """The closing and all its claims, or nothing."""
        with self._database.writing() as connection:
            (number,) = connection.execute("SELECT coalesce(max(number), 0) + 1 FROM closings").fetchone()
            row = sealed(number, *closing[1:8], str(closing.allowed), str(closing.held))
            connection.execute("INSERT INTO closings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            rows = (sealed(number, *_row(each)) for each in verdicts if each.allowed or each.action == "hold")
            connection.executemany("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def withdraw(self, closing: Closing, reviewer: str, reason: str) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO reopenings VALUES (?, ?, ?, ?, ?)",
                sealed(closing.number, now(), reviewer, reason),
            )

    def _claims(self, closings: list[Closing]) -> list[PastClaim]:
        wanted = {closing.number: closing for closing in closings}
        if not wanted:
            return []
        with self._database.reading() as connection:
            rows = verified(connection.execute("SELECT * FROM claims ORDER BY rowid"))
            return [_past_claim(wanted[number], *row) for number, *row in rows if number in wanted]


def _migrate(connection: sqlite3.Connection) -> None:
    connection.execute(_ANSWERS)


def _row(verdict: Verdict) -> tuple[str, ...]:
    claim, reason = verdict.claim, ""
    if verdict.action == "hold":
        holds = [finding.message for finding in verdict.findings if finding.effect == "hold"]
        reason = (verdict.decision and verdict.decision.reason) or "; ".join(holds) or "held by the reviewer"
    fields = {
        name: getattr(claim, name)
        for name in (*_TEXTS, "line", "date", "amount", "attendees", "company_paid")
    }
    files = [_file_fields(file) for file in verdict.attachments]
    amounts = verdict.amount, verdict.allowed, verdict.held
    return *map(str, amounts), reason, json.dumps(fields, default=str), json.dumps(files, default=str)


def _file_fields(file: Attachment) -> dict[str, Any]:
    facts = file.receipt
    return {
        **{name: getattr(file, name) for name in ("name", "text", "source", "digest")},
        **{
            name: getattr(facts, name)
            for name in ("date", "time", "merchant", "number", "currency", "guests", "document")
        },
        **{
            name: figure and figure[:2]
            for name, figure in (("total", facts.total), ("tax", facts.tax), ("tip", facts.tip))
        },
        "problem": facts.problem and facts.problem[:2],
    }


def _past_claim(
    closing: Closing, amount: str, allowed: str, held: str, reason: str, claim: str, files: str
) -> PastClaim:
    attachments = tuple(_attachment(closing, fields) for fields in json.loads(files))
    fields = json.loads(claim)
    fields["date"] = fields["date"] and datetime.date.fromisoformat(fields["date"])
    fields["amount"] = fields["amount"] and Decimal(fields["amount"])
    paid = Claim(**fields, files=tuple(file.name for file in attachments))
    return PastClaim(closing, paid, attachments, Decimal(amount), Decimal(allowed), Decimal(held), reason)


def _attachment(closing: Closing, fields: dict[str, Any]) -> Attachment:
    # File names recur between packets, so each is made one of its closing.
    name = f"closing {closing.number}/{fields.pop('name')}"
    text, source, digest = fields.pop("text"), fields.pop("source"), fields.pop("digest")
    for key in ("total", "tax", "tip"):
        fields[key] = fields[key] and Figure(Decimal(fields[key][0]), fields[key][1])
    fields["date"] = fields["date"] and datetime.date.fromisoformat(fields["date"])
    fields["time"] = fields["time"] and datetime.time.fromisoformat(fields["time"])
    fields["problem"] = fields["problem"] and Problem(*fields["problem"])
    return Attachment(name, text, source, digest, Receipt(**fields))
