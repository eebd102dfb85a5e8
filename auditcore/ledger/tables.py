"""The history's tables, and how values go into their rows and come back. Every row is sealed."""

import datetime
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from itertools import islice
from typing import Any

from auditcore.database import sealed, verified
from auditcore.model.claims import Claim
from auditcore.model.findings import Mark
from auditcore.model.history import Cited, Closing, Evidence, Hold, Line, Payee, Run, Void
from auditcore.model.receipts import Attachment, Figure, Problem, Receipt
from auditcore.model.verdicts import Decision
from auditcore.text import fold, fold_text, person_key

_COLUMNS = {
    "runs": "number INTEGER PRIMARY KEY, packet, name, folder, at, reviewer, currency, total, kind, "
    "last_step, books",
    "voids": "run, at, reviewer, reason, void",
    "payees": "run, employee, employee_id, email, due, owed_before, amount, claims, person, name_key",
    "lines": "number INTEGER PRIMARY KEY, run, purchase, name_key, date, words, data",
    "closings": "number INTEGER PRIMARY KEY, packet, name, folder, closed_at, closed_by, currency, claims, "
    "allowed, held, run, last_run, listed",
    "reopenings": "closing, at, reviewer, reason",
    "holds": "closing, held, reason, claim",
    "drafts": "number INTEGER PRIMARY KEY, packet, name, folder, at, last_run, amounts",
    "answers": "key, value, reviewer, at",
}
_INDEXES = (
    "runs (packet)",
    "lines (run)",
    "lines (purchase) WHERE purchase != number",
    "lines (name_key, date)",
    "payees (run)",
    *(f"payees ({column}) WHERE due != amount" for column in ("person", "name_key", "email")),
    "closings (packet)",
    "drafts (folder)",
    "drafts (packet)",
)
SCHEMA = (
    *(f"CREATE TABLE {name} ({columns}, checksum INTEGER NOT NULL);" for name, columns in _COLUMNS.items()),
    *(
        f"CREATE TABLE {name}_tags (tag INTEGER, number INTEGER, PRIMARY KEY (tag, number)) WITHOUT ROWID;"
        for name in ("line", "draft")
    ),
    *(f"CREATE INDEX index_{number} ON {index};" for number, index in enumerate(_INDEXES)),
    *(
        f"CREATE TRIGGER {name}_{verb} BEFORE {verb} ON {name} BEGIN SELECT RAISE(ABORT, 'append only'); END;"
        for name in _COLUMNS
        for verb in ("update", "delete")
    ),
)
_AMOUNTS = "amount", "allowed", "paid_before", "due", "expense", "payable"
_FACTS = "date", "time", "merchant", "number", "currency", "guests", "nights", "document"
_DATE = datetime.date.fromisoformat
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("amount", "converted", "rate", "distance"), Decimal),
    **dict.fromkeys(("total", "tax", "tip"), lambda pair: Figure(Decimal(pair[0]), pair[1])),
    "date": _DATE,
    "submitted": _DATE,
    "time": datetime.time.fromisoformat,
    "problem": lambda pair: Problem(*pair),
    "files": tuple,
}
_EVIDENCE_TYPES: dict[str, Any] = {
    **dict.fromkeys(("notes", "corrections"), tuple),
    "messages": lambda pairs: tuple(map(tuple, pairs)),
    "findings": lambda rows: tuple(Cited._make((*row[:5], tuple(map(Mark._make, row[5])))) for row in rows),
    "decision": lambda row: Decision(row[0], Decimal(row[1]), *row[2:]),
}


def insert(connection: sqlite3.Connection, table: str, *rows: Sequence[Any]) -> None:
    if rows:
        cells = (sealed(*(str(cell) if isinstance(cell, Decimal) else cell for cell in row)) for row in rows)
        connection.executemany(f"INSERT INTO {table} VALUES ({'?, ' * len(rows[0])}?)", cells)


def select(connection: sqlite3.Connection, source: str, *values: Any) -> list[tuple[Any, ...]]:
    return list(verified(connection.execute(f"SELECT * FROM {source}", values)))


def last(connection: sqlite3.Connection, table: str) -> int:
    return int(connection.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0])


def tag(*parts: object) -> int:
    """A look-up key. It is stored, so it must not change; a collision only fetches one row too many."""
    text = "\x1f".join(f"{part.normalize():f}" if isinstance(part, Decimal) else str(part) for part in parts)
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], signed=True)


def receipt_tags(attachments: Iterable[Attachment]) -> Iterator[int]:
    """What two copies of a receipt have in common, whoever claims them; the most telling first."""
    for file in attachments:
        facts = file.receipt
        if facts.total and facts.number:
            yield tag("number", facts.number.casefold(), facts.total.amount)
        if facts.total and facts.date:
            yield tag("day", facts.date, facts.total.amount, fold(facts.merchant or "")[:3])
        if facts.number and facts.date:  # a bill and its card slip
            yield tag("check", facts.number.casefold(), facts.date)
        if facts.number or facts.date or file.is_unread:
            yield tag("file", file.digest)


def purchase_tags(claim: Claim, attachments: Iterable[Attachment]) -> Iterator[int]:
    """What a purchase has in common with itself in another packet."""
    what = fold(claim.merchant or claim.description or claim.category)
    yield tag("claim", person_key(claim.employee), claim.date, what, claim.amount)
    yield from (tag(each, claim.amount) for each in islice(receipt_tags(attachments), 1))


def date_of(claim: Claim, attachments: Iterable[Attachment]) -> datetime.date | None:
    return claim.date or next((file.receipt.date for file in attachments if file.receipt.date), None)


def trip_tag(claim: Claim) -> int:
    return tag("trip", person_key(claim.employee), fold(claim.trip))


def amount_tag(claim: Claim) -> int:
    return tag("amount", person_key(claim.employee), claim.amount)


def add_run(connection: sqlite3.Connection, run: Run, payees: Iterable[Payee], lines: Iterable[Line]) -> None:
    insert(connection, "runs", (*run[:10], json.dumps(run.books)))
    insert(connection, "payees", *((run.number, *each, person_key(each.employee)) for each in payees))
    rows, tags = [], []
    for number, line in enumerate(lines, last(connection, "lines") + 1):
        claim = line.claim
        date = str(date_of(claim, line.attachments) or "")
        texts = claim.receipt_id, claim.employee, claim.merchant, claim.category, claim.description, run.name
        said = fold_text(" ".join((*texts, claim.trip, date, str(line.amount), str(line.allowed))))
        purchase = line.purchase or number
        rows.append((number, run.number, purchase, person_key(claim.employee), date, said, _line_data(line)))
        own = {*receipt_tags(line.attachments), amount_tag(claim), *([trip_tag(claim)] if claim.trip else ())}
        tags += [(each, number) for each in own]
    insert(connection, "lines", *rows)
    connection.executemany("INSERT INTO line_tags VALUES (?, ?)", sorted(tags))


def add_closing(connection: sqlite3.Connection, closing: Closing, holds: Iterable[Hold], listed: str) -> None:
    insert(connection, "closings", (*closing[:12], listed))
    rows = ((closing.number, hold.held, hold.reason, _json(_claim_fields(hold.claim))) for hold in holds)
    insert(connection, "holds", *rows)


def voids(connection: sqlite3.Connection) -> dict[int, Void]:
    rows = select(connection, "voids ORDER BY rowid")
    standing = {run: Void(*about) if void else None for run, *about, void in rows}
    return {run: void for run, void in standing.items() if void}


def runs(connection: sqlite3.Connection, where: str = "1", *values: Any) -> list[Run]:
    void = voids(connection)
    return [
        Run._make((*row[:7], Decimal(row[7]), *row[8:10], json.loads(row[10]), void.get(row[0])))
        for row in select(connection, f"runs WHERE {where} ORDER BY number", *values)
    ]


def runs_numbered(connection: sqlite3.Connection, numbers: Set[int]) -> dict[int, Run]:
    listed = ",".join(str(int(number)) for number in numbers)
    found = {run.number: run for run in runs(connection, f"number IN ({listed})")}
    if found.keys() != numbers:
        raise sqlite3.DatabaseError("a row names a run that is not there")
    return found


def lines(connection: sqlite3.Connection, rows: Sequence[tuple[Any, ...]]) -> list[Line]:
    found = runs_numbered(connection, {row[1] for row in rows})
    return [_line(found[row[1]], row[2], json.loads(row[-1])) for row in rows]


def payee(row: tuple[Any, ...]) -> Payee:
    return Payee._make((*row[1:4], *map(Decimal, row[4:7]), *row[7:9]))


def closing(row: tuple[Any, ...], reopened: bool) -> Closing:
    return Closing._make((*row[:8], Decimal(row[8]), Decimal(row[9]), *row[10:12], reopened))


def claim_from(fields: Mapping[str, Any]) -> Claim:
    return Claim(**_typed(fields, Claim._fields))


def attachment_from(fields: Mapping[str, Any]) -> Attachment:
    facts = Receipt(**_typed(fields, Receipt._fields))
    return Attachment(fields["name"], fields["text"], fields["source"], fields["digest"], facts)


def _typed(
    fields: Mapping[str, Any], known: Sequence[str], types: Mapping[str, Any] = _TYPES
) -> dict[str, Any]:
    return {
        name: types[name](value) if name in types and value is not None else value
        for name, value in fields.items()
        if name in known
    }


def _json(value: object) -> str:
    return json.dumps(value, default=str, separators=(",", ":"))


def _unusual(value: Claim | Evidence) -> dict[str, Any]:
    """By name, so that a later release may add a field."""
    usual = value._field_defaults
    return {name: each for name, each in value._asdict().items() if name not in usual or each != usual[name]}


def _claim_fields(claim: Claim) -> dict[str, Any]:
    return _unusual(claim._replace(others=(), offered_files=()))


def _file_fields(file: Attachment) -> dict[str, Any]:
    facts = file.receipt
    pairs = {"total": facts.total, "tax": facts.tax, "tip": facts.tip, "problem": facts.problem}
    return {
        **{name: getattr(file, name) for name in ("name", "text", "source", "digest")},
        **{name: value for name in _FACTS if (value := getattr(facts, name)) is not None},
        **{name: value[:2] for name, value in pairs.items() if value},
    }


def _line_data(line: Line) -> str:
    evidence = _unusual(line.evidence)
    if decision := line.evidence.decision:
        evidence["decision"] = *decision[:5], "", ""  # its fingerprints are the review's affair
    files = [_file_fields(file) for file in line.attachments]
    amounts = [getattr(line, name) for name in _AMOUNTS]
    return _json([_claim_fields(line.claim), files, amounts, evidence, line.account])


def _line(run: Run, purchase: int, data: list[Any]) -> Line:
    claim, files, amounts, fields, account = data
    evidence = Evidence(**_typed(fields, Evidence._fields, _EVIDENCE_TYPES))
    head = run, claim_from(claim), tuple(map(attachment_from, files))
    return Line._make((*head, *map(Decimal, amounts), evidence, account, purchase))
