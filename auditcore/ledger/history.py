"""The history: runs, closings, drafts and the answers that hold for later packets. Nothing in it changes."""

import contextlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from auditcore.database import Database, now
from auditcore.folders import data_folder
from auditcore.ledger import lookup, tables
from auditcore.ledger.migration import migrate
from auditcore.ledger.tables import insert, last, select
from auditcore.model.claims import Claim
from auditcore.model.history import Closing, Debt, Hold, Line, Payee, Purchase, Run
from auditcore.model.packet import Person
from auditcore.model.questions import Answer
from auditcore.sample import holds_the_sample
from auditcore.text import fold, person_key
from auditcore.text.money import ZERO

Found = TypeVar("Found")
_APPLICATION, _FORMAT = 0x45584849, 2


class Draft(NamedTuple):
    """A payments.csv that was exported, and so may have been paid."""

    number: int
    packet: str | None
    name: str
    folder: str
    at: str
    last_run: int  # of any packet, by then
    amounts: Mapping[str, str]  # by payee


def history_file(workspace: Path | None = None) -> Path:
    """The user's own history; the demo keeps one apart, so that its claims count as paid nowhere else."""
    if workspace and holds_the_sample(workspace):
        return workspace / "demo-history.sqlite3"
    return data_folder() / "history.sqlite3"


class History:
    """Reading never makes or changes the file."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._database = Database(file, _APPLICATION, _FORMAT, "".join(tables.SCHEMA), migrate, 5, 60)

    @contextlib.contextmanager
    def recording(self) -> Iterator["Recorder"]:
        """One transaction. Nobody else can change what is read inside it."""
        with self._database.writing() as connection:
            yield Recorder(connection)

    def remember(self, key: str, value: str | None, reviewer: str) -> None:
        """Keep an answer for later packets. None withdraws it."""
        with self._database.writing() as connection:
            insert(connection, "answers", (key, value, reviewer, now()))

    def remembered(self) -> dict[str, Answer]:
        latest = {key: rest for key, *rest in self._rows("answers ORDER BY rowid")}
        return {key: Answer(*rest) for key, rest in latest.items() if rest[0] is not None}

    def extent(self) -> list[int]:
        """The last run's number, and other counts that grow with whatever can change an amount."""
        names = "runs", "voids", "closings", "reopenings", "answers"
        return self._read(lambda connection: [last(connection, name) for name in names]) or [0] * len(names)

    def runs(self, packet: str | None = None) -> list[Run]:
        where = ("packet = ?", packet) if packet else ("1",)
        return self._read(lambda connection: tables.runs(connection, *where))

    def run(self, number: int) -> Run | None:
        return next(iter(self._read(lambda connection: tables.runs(connection, "number = ?", number))), None)

    def payees(self, run: int) -> list[Payee]:
        return list(map(tables.payee, self._rows("payees WHERE run = ? ORDER BY rowid", run)))

    def lines(self, run: int) -> list[Line]:
        return self._lines("run = ? ORDER BY number", run)

    def lines_of_person(self, name: str, limit: int = 200) -> list[Line]:
        return self.search("", limit, person=name)

    def search(
        self,
        text: str,
        limit: int = 200,
        run: int | None = None,
        person: str | None = None,
        claim: str | None = None,
    ) -> list[Line]:
        """The newest lines in which each word of `text` begins one of theirs. A limit of -1 is none."""
        tests: list[tuple[str, object]] = [
            *(("instr(' ' || words, ?)", f" {fold(term)}") for term in text.split()[:50] if fold(term)),
            ("run = ?", run),
            ("name_key = ?", person and person_key(person)),
            ("instr(words, ?) = 1", claim and f"{fold(claim)} "),  # they begin with the id
        ]
        tests = [test for test in tests if test[1] is not None]
        where = " AND ".join(["1", *(test for test, _ in tests)])
        lines = self._lines(f"{where} ORDER BY number DESC LIMIT ?", *(value for _, value in tests), limit)
        return [line for line in lines if claim is None or fold(line.claim.receipt_id) == fold(claim)]

    def purchases(
        self,
        packet: str | None,
        claims: Iterable[lookup.ClaimWithFiles],
        spans: Collection[str],
        unpaid: Collection[int] = (),
    ) -> list[Purchase]:
        return self._read(lambda connection: lookup.purchases(connection, packet, claims, spans, unpaid))

    def debts(self, people: Iterable[Person] | None = None) -> list[Debt]:
        """What everyone owes, or at least these people."""
        return self._read(lambda connection: _debts(connection, people))

    def closings(self, packet: str | None = None) -> list[Closing]:
        rows = self._rows(*(("closings WHERE packet = ?", packet) if packet else ("closings",)))
        reopened = {row[0] for row in self._rows("reopenings")} if rows else ()
        return sorted(tables.closing(row, row[0] in reopened) for row in rows)

    def listed(self, closing: Closing) -> str:
        """Its payments.csv; empty for a migrated closing."""
        return str(self._rows("closings WHERE number = ?", closing.number)[0][-1])

    def outstanding(self) -> list[Hold]:
        """Holds that no later run has paid, and no later closing holds again."""
        closings = {each.number: each for each in self.closings() if not each.reopened}
        holds = [
            Hold(closings[number], tables.claim_from(json.loads(claim)), Decimal(held), reason)
            for number, held, reason, claim in self._rows("holds ORDER BY rowid")
            if number in closings
        ]
        return self._read(lambda connection: _outstanding(connection, holds))

    def drafts(self, packet: str | None, folder: str) -> list[Draft]:
        rows = self._rows("drafts WHERE packet = ? OR folder = ? ORDER BY number", packet, folder)
        return list(map(_draft, rows))

    def drafts_with(self, tags: Collection[int]) -> list[tuple[int, Draft]]:
        """Each of the tags that a draft lists, with that draft."""

        def find(connection: sqlite3.Connection) -> list[tuple[int, Draft]]:
            query = "SELECT * FROM draft_tags WHERE tag = ?"
            pairs = [pair for each in tags for pair in connection.execute(query, (each,))]
            numbers = ",".join({str(int(number)) for _, number in pairs})
            drafts = {
                row[0]: _draft(row) for row in select(connection, f"drafts WHERE number IN ({numbers})")
            }
            return [(each, drafts[number]) for each, number in pairs]

        return self._read(find)

    def _read(self, find: Callable[[sqlite3.Connection], list[Found]]) -> list[Found]:
        if not self._database.exists():
            return []
        with self._database.reading() as connection:
            return find(connection)

    def _rows(self, source: str, *values: Any) -> list[tuple[Any, ...]]:
        return self._read(lambda connection: select(connection, source, *values))

    def _lines(self, where: str, *values: Any) -> list[Line]:
        return self._read(lambda each: tables.lines(each, select(each, f"lines WHERE {where}", *values)))


class Recorder:
    """Writes inside `History.recording`: all of it, or nothing."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, run: Run, payees: Sequence[Payee], lines: Sequence[Line]) -> None:
        tables.add_run(self._connection, run, payees, lines)

    def void(self, run: int, reviewer: str, reason: str, void: bool = True) -> None:
        insert(self._connection, "voids", (run, now(), reviewer, reason, int(void)))

    def closing(self, closing: Closing, holds: Iterable[Hold], listed: str) -> Closing:
        number, last_run = last(self._connection, "closings") + 1, last(self._connection, "runs")
        closing = closing._replace(number=number, last_run=last_run)
        tables.add_closing(self._connection, closing, holds, listed)
        return closing

    def reopening(self, closing: Closing, reviewer: str, reason: str) -> None:
        insert(self._connection, "reopenings", (closing.number, now(), reviewer, reason))

    def draft(self, draft: Draft, tags: Collection[int]) -> None:
        number = last(self._connection, "drafts") + 1
        insert(self._connection, "drafts", (number, *draft[1:-1], json.dumps(draft.amounts)))
        self._connection.executemany(
            "INSERT INTO draft_tags VALUES (?, ?)", ((t, number) for t in sorted(tags))
        )


def _draft(row: tuple[Any, ...]) -> Draft:
    return Draft._make((*row[:-1], json.loads(row[-1])))


def _debts(connection: sqlite3.Connection, people: Iterable[Person] | None) -> list[Debt]:
    """A debt changes only where a run pays a person other than what is due, and such rows are indexed."""
    query, changing = (
        "SELECT person FROM payees WHERE due != amount",
        "payees WHERE due != amount AND person = ?",
    )
    asked: list[tuple[str, tuple[str, ...]]] = [(query, ())] if people is None else []
    for each in people or ():
        asked.append((f"{query} AND name_key = ?", (person_key(each.name),)))
        asked += [(f"{query} AND email = ?", (each.email,))] * bool(each.email)
    persons = sorted({person for question in asked for (person,) in connection.execute(*question)})
    rows = [row for person in persons for row in select(connection, f"{changing} ORDER BY rowid", person)]
    runs = tables.runs_numbered(connection, {row[0] for row in rows})
    debts: dict[tuple[str, str | None], Debt] = {}
    for row in rows:
        payee, run = tables.payee(row), runs[row[0]]
        if not run.void:
            key = payee.person, run.currency
            owed = (debts[key].amount if key in debts else ZERO) + payee.amount - payee.due
            debts[key] = Debt(
                payee.employee, run.currency, owed, payee.person, payee.employee_id, payee.email
            )
    return [debt for debt in debts.values() if debt.amount]


def _outstanding(connection: sqlite3.Connection, holds: list[Hold]) -> list[Hold]:
    def key(claim: Claim) -> tuple[object, ...]:
        # Not the amount: a claim often comes back corrected.
        return person_key(claim.employee), claim.date or claim.amount, fold(claim.merchant or claim.category)

    latest = {key(hold.claim): hold.closing for hold in holds}
    outstanding, cleared = [], Counter[object]()
    for hold in holds:
        claim, own = hold.claim, key(hold.claim)
        source = "lines WHERE name_key = ? AND date LIKE ? AND run > ?"
        rows = select(connection, source, own[0], str(claim.date or "%"), hold.closing.last_run)
        paid = [
            line for line in tables.lines(connection, rows) if key(line.claim) == own and not line.run.void
        ]
        if latest[own] == hold.closing:
            cleared[own] += 1
            outstanding += [hold] * (cleared[own] > len(paid))
    return outstanding
