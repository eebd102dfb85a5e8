"""Finding the purchases that bear on a packet by index, however long the history is."""

import datetime
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from auditcore.ledger import tables
from auditcore.model.claims import Claim
from auditcore.model.history import Purchase
from auditcore.model.receipts import Attachment
from auditcore.text import person_key

ClaimWithFiles = tuple[Claim, tuple[Attachment, ...]]

_NEAR = 3  # days within which two claims may be taken for one purchase
_MONTHS = {"year": 12, "quarter": 3, "month": 1}


def purchases(
    connection: sqlite3.Connection,
    packet: str | None,
    claims: Iterable[ClaimWithFiles],
    spans: Collection[str],
    unpaid: Collection[int],
) -> list[Purchase]:
    """The packet's own, and those that a claim may repeat or share a cap of one of these `spans` with."""
    tags, days = set[int](), set[tuple[str, str, str]]()
    for claim, attachments in claims:
        person, date = person_key(claim.employee), tables.date_of(claim, attachments)
        tags.update(tables.receipt_tags(attachments))
        tags.update([tables.trip_tag(claim)] if claim.trip and "trip" in spans else ())
        days.add((person, "", ""))
        days.update((person, *_around(day, ())) for file in attachments if (day := file.receipt.date))
        if date:
            days.add((person, *_around(date, spans)))
        else:
            tags.add(tables.amount_tag(claim))
    asked: list[tuple[str, tuple[Any, ...]]] = [
        # The + drops the number's type. `run` has none, so SQLite would otherwise pass over its index.
        ("run IN (SELECT +number FROM runs WHERE packet = ?)", (packet,)),
        *(("name_key = ? AND date BETWEEN ? AND ?", each) for each in _joined(days)),
        *(("number IN (SELECT number FROM line_tags WHERE tag = ?)", (each,)) for each in tags),
    ]
    found = {
        purchase
        for where, values in asked
        for (purchase,) in connection.execute(f"SELECT purchase FROM lines WHERE {where}", values)
    }
    whole = "lines WHERE number = ? OR (purchase = ? AND purchase != number) ORDER BY number"
    rows = [row for each in sorted(found) for row in tables.select(connection, whole, each, each)]
    if found != {row[2] for row in rows}:
        raise sqlite3.DatabaseError("a line is missing")
    standing = defaultdict(list)
    for line in tables.lines(connection, rows):
        if not line.run.void and line.run.number not in unpaid:
            standing[line.purchase].append(line)
    return [Purchase(tuple(lines)) for lines in standing.values()]


def _around(date: datetime.date, spans: Collection[str]) -> tuple[str, str]:
    reach, day = 6 if "week" in spans else _NEAR, date.toordinal()
    first, last = max(day - reach, 1), min(day + reach, datetime.date.max.toordinal())
    start, end = (str(datetime.date.fromordinal(each)) for each in (first, last))
    if months := next((months for span, months in _MONTHS.items() if span in spans), 0):
        month = (date.month - 1) // months * months + 1
        return min(start, f"{date.year:04}-{month:02}"), max(
            end, f"{date.year:04}-{month + months - 1:02}-31"
        )
    return start, end


def _joined(days: set[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """A person's overlapping spans as one, so that no line is fetched twice."""
    joined: list[tuple[str, str, str]] = []
    for person, start, end in sorted(days):
        if joined and joined[-1][0] == person and start <= joined[-1][2]:
            joined[-1] = person, joined[-1][1], max(end, joined[-1][2])
        else:
            joined.append((person, start, end))
    return joined
