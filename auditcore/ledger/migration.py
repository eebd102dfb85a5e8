"""From format 1, which kept whole closings, to runs. A packet's later closing pays only the difference."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal

from auditcore.ledger import tables
from auditcore.ledger.people import by_payee
from auditcore.model.history import Closing, Evidence, Hold, Line, Payee, Run
from auditcore.text import fold
from auditcore.text.money import ZERO


def migrate(connection: sqlite3.Connection) -> None:
    closings = tables.select(connection, "closings ORDER BY number")
    reopenings = tables.select(connection, "reopenings")
    claims = defaultdict(list)
    for number, *row in tables.select(connection, "claims ORDER BY rowid"):
        claims[number].append(row)
    for table in ("claims", "reopenings", "closings"):
        connection.execute(f"DROP TABLE {table}")
    for statement in tables.SCHEMA:
        connection.execute(statement)
    tables.insert(connection, "reopenings", *reopenings)
    paid: dict[str, dict[Hashable, Line]] = defaultdict(dict)
    for stored in closings:
        closing = tables.closing((*stored, stored[0], stored[0]), False)
        run = Run(*closing[:7], ZERO, "migrated")
        allowed, holds = _contents(closing, run, claims.pop(closing.number, []))
        lines = list(_changes(allowed, paid[closing.packet], tables.last(connection, "lines")))
        payees = list(_payees(lines))
        tables.add_run(connection, run._replace(total=sum((p.amount for p in payees), ZERO)), payees, lines)
        tables.add_closing(connection, closing, holds, "")


def _contents(closing: Closing, run: Run, rows: list[list[str]]) -> tuple[dict[Hashable, Line], list[Hold]]:
    lines, holds, seen = dict[Hashable, Line](), [], Counter[Hashable]()
    for *figures, reason, fields, files in rows:
        amount, allowed, held = map(Decimal, figures)
        attachments = tuple(map(tables.attachment_from, json.loads(files)))
        claim = tables.claim_from({**json.loads(fields), "files": [file.name for file in attachments]})
        if reason:
            holds.append(Hold(closing, claim, held, reason))
        if allowed:
            key = fold(claim.employee), claim.date, fold(claim.merchant or claim.description), claim.amount
            seen[key] += 1
            evidence = Evidence("approve" if allowed == amount else "reduce", kept=False)
            lines[key, seen[key]] = Line(
                run, claim, attachments, amount, allowed, ZERO, ZERO, ZERO, allowed, evidence
            )
    return lines, holds


def _changes(now: dict[Hashable, Line], paid: dict[Hashable, Line], number: int) -> Iterator[Line]:
    """The lines that take the packet from what it had `paid`, which is kept up to date, to `now`."""
    rejected = Evidence("reject", kept=False)
    gone = {
        key: line._replace(allowed=ZERO, evidence=rejected) for key, line in paid.items() if key not in now
    }
    for key, line in (now | gone).items():
        before = paid.get(key)
        if expense := line.allowed - (before.allowed if before else ZERO):
            number += 1
            paid[key] = line._replace(
                paid_before=before.paid_before + before.due if before else ZERO,
                due=ZERO if line.claim.company_paid else expense,
                expense=expense,
                purchase=before.purchase if before else number,
            )
            yield paid[key]


def _payees(lines: list[Line]) -> Iterator[Payee]:
    """A negative sum was listed for payment as it was, so none is carried forward."""
    for person, own in by_payee(lines, lambda line: line.claim):
        due = sum((line.due for line in own), ZERO)
        yield Payee(person.name, "", "", due, ZERO, due, len(own))
