"""The history: runs, debts, closed packets and holds, each opening down to a claim."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export.wording import money
from auditcore.ledger import History
from auditcore.model import Progress
from auditcore.model.history import Run
from auditcore.text import count
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Prompt
from tui.frame.page import Handlers
from tui.screens.claims_paid import RunPage, SearchPage
from tui.steps.deciding import a_reason
from tui.views.paid import about_run, payee_row
from tui.widgets.pane import Content, document


class HistoryRow(NamedTuple):
    kind: tuple[str, str]  # with its colour
    name: str
    amount: str
    details: list[str]
    run: Run | None = None


class HistoryPage(DeskPage):
    NAME, LAYOUT = "history", "list"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.entries: list[HistoryRow] = []

    def prepare(self, progress: Progress) -> None:
        self.entries = list(_entries(self.session.history))

    def length(self) -> int:
        return len(self.entries)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "open": lambda: RunPage(self.desk, self._run).open_over(self),
            "evidence": lambda: RunPage(self.desk, self._run).write_evidence_from(self),
            "search": self._search,
            "void": self._void,
        }

    def unoffered(self) -> Collection[str]:
        return () if self.entries and self.entries[self.cursor].run else ("open", "evidence", "void")

    def contents(self) -> list[Content]:
        kept = [look.quiet(f"Kept in {self.session.history.file}")]
        if not self.entries:
            nothing = look.text("No run has been recorded, and no packet closed.")
            return [document("History", [nothing]), document("", kept)]
        entry = self.entries[self.cursor]
        payees = self.session.history.payees(entry.run.number) if entry.run else []
        above, currency = [*map(look.text, entry.details), *kept, Text()], entry.run and entry.run.currency

        def row(nth: int, width: int) -> Text:
            return above[nth] if nth < len(above) else payee_row(payees[nth - len(above)], currency, width)

        listed = Content("History", len(self.entries), self._row, "history", 1, self.cursor)
        return [
            listed,
            Content(f"{entry.kind[0]} · {entry.name}", len(above) + len(payees), row, self.cursor),
        ]

    def status(self) -> Text:
        return Text() if self.unoffered() else look.enter(f"List the claims of run {self._run.number}")

    @property
    def _run(self) -> Run:
        if not (self.entries and (run := self.entries[self.cursor].run)):
            raise Refused("Move to a run first.")
        return run

    def _row(self, nth: int, width: int) -> Text:
        (kind, colour), name, amount, *_ = self.entries[nth]
        return look.text("  ", (f"{kind:14}", colour), look.fit(name, width - 17 - len(amount)), f" {amount}")

    async def _search(self) -> None:
        typed = await Prompt(
            "Search the history", ["Words in a paid claim, such as a name or a merchant:"], str.strip
        ).ask()
        await SearchPage(self.desk, typed).open_over(self)

    async def _void(self) -> None:
        run = self._run
        lines = [
            f"Void it only if the {money(run.total, run.currency)} never went out.",
            "Its claims will be due again. Reason:",
        ]
        reason = await Prompt(f"Void run {run.number}", lines, a_reason).ask()
        await self.work("Voiding the run", lambda _: self.review.void(run.number, reason))
        await self.work("Reading the history", self.prepare)
        self.shell.say(f"✓ Voided run {run.number}. Do not pay from its files", look.WARN)


def _entries(history: History) -> Iterator[HistoryRow]:
    for run in sorted(history.runs(), reverse=True, key=lambda run: run.number):
        kind = (f"Run {run.number}, void", look.BAD) if run.void else (f"Run {run.number}", look.GOOD)
        yield HistoryRow(
            kind, f"{run.at[:10]}  {run.name}", money(run.total, run.currency), about_run(run), run
        )
    for debt in history.debts():
        words = (
            "It comes off their next payment." if debt.amount > 0 else "It is added to their next payment."
        )
        yield HistoryRow(("Owed", look.WARN), debt.employee, money(debt.amount, debt.currency), [words])
    for hold in history.outstanding():
        age = f"for {count(hold.age, 'day')}" if hold.age else "since today"
        details = [f"Held {age}, in {hold.closing.name}.", look.sentence(hold.reason)]
        yield HistoryRow(
            ("Held", look.HOLD), hold.claim.label, money(hold.held, hold.closing.currency), details
        )
    for each in reversed(history.closings()):
        details = [
            f"Closed on {each.closed_at[:10]} by {each.closed_by}{', and reopened' * each.reopened}.",
            f"{count(each.claims, 'claim')}, with {money(each.held, each.currency)} held.",
        ]
        kind = ("Reopened", look.WARN) if each.reopened else ("Closed packet", look.QUIET)
        yield HistoryRow(
            kind, f"{each.closed_at[:10]}  {each.name}", money(each.allowed, each.currency), details
        )
