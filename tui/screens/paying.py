"""A payment run as it would be recorded, and recording it."""

from collections.abc import Collection

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export.wording import money
from auditcore.ledger import FORMATS
from auditcore.model import Progress
from auditcore.model.history import Line, Payee
from auditcore.review import payments
from auditcore.text import count, person_key
from tui import look
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Confirm, Notice, Option, Picker, Prompt
from tui.frame.page import Handlers
from tui.views.heading import decide_first, still_open
from tui.views.paid import payee_row
from tui.widgets.pane import Content, document

_BOOKS = {
    "journal": "The journal is for",
    "payable": "Owed to employees",
    "receivable": "Owed by employees",
    "card": "The company card",
    "tax-rate": "Tax rate, for Xero",
}


class Paying(DeskPage):
    NAME, LAYOUT = "pay", "claims"
    payment: payments.Payment
    accepted = False  # the recommendations, for the claims that are undecided

    def prepare(self, progress: Progress) -> None:
        self.session.refresh(progress)
        self.payment = payments.preview(self.session)

    def length(self) -> int:
        return len(self.payment.payees)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "pay": self._pay,
            "accept": self._accept,
            "accounts": self._choose_accounts,
        }

    def unoffered(self) -> Collection[str]:
        return () if self.desk.audit.totals.undecided else ("accept",)

    def contents(self) -> list[Content]:
        payment, undecided = self.payment, self.desk.audit.totals.undecided
        notes = [*payment.warnings, *still_open(self.desk)]
        if undecided:
            taken = ", and will be paid as recommended" * self.accepted
            notes.insert(0, f"{count(undecided, 'flagged claim is', 'flagged claims are')} undecided{taken}.")
        rows = [look.text("! ", each, style=look.WARN) for each in notes]
        before = document(
            "Before you pay", rows or [look.text("✓ Nothing is open", style=f"bold {look.GOOD}")]
        )
        if not payment.payees:
            return [document("Payees", [look.text("Nothing is due.")]), before, document("", [])]
        payee = payment.payees[self.cursor]
        lines = [line for line in payment.lines if _is_theirs(line, payee)]
        known_by = "  ".join(filter(None, (payee.employee_id, payee.email)))
        rows = [look.quiet(known_by)] if known_by else []
        if payee.owed_before:
            rows.append(look.text(f"Less {self.desk.figure(payee.owed_before)} owed from earlier runs"))
        return [
            Content(
                "Payees",
                self.length(),
                lambda nth, width: payee_row(payment.payees[nth], payment.currency, width),
                "payees",
                1,
                self.cursor,
                subtitle=self._total,
            ),
            before,
            Content(
                payee.employee,
                len(rows) + len(lines),
                lambda nth, width: (
                    rows[nth] if nth < len(rows) else self._line_row(lines[nth - len(rows)], width)
                ),
                payee,
                1,
            ),
        ]

    def status(self) -> Text:
        if self._is_barred:
            return look.text(decide_first("pay.accept"), style=look.WARN)
        return look.enter(
            f"Pay {self._total}" if self.payment.payees else "Restore any missing files of earlier runs"
        )

    @property
    def _total(self) -> str:
        paid = sum(1 for each in self.payment.payees if each.amount)
        return f"{money(self.payment.total, self.payment.currency)} to {count(paid, 'person', 'people')}"

    @property
    def _is_barred(self) -> bool:
        return bool(self.desk.audit.totals.undecided) and not self.accepted

    def _line_row(self, line: Line, width: int) -> Text:
        claim, figure = line.claim, self.desk.figure(line.due).rjust(9)
        note = (
            "company card"
            if claim.company_paid
            else f"{self.desk.figure(line.paid_before)} paid" * bool(line.paid_before)
        )
        what = f"{claim.date or ''} {claim.merchant or claim.description or claim.category}"
        return look.text(
            look.fit(what, width - len(note) - len(figure) - 1), (f" {note}", look.QUIET), figure
        )

    def _accept(self) -> None:
        self.accepted = not self.accepted

    async def _pay(self) -> None:
        self.session.must_be_ours()
        if self._is_barred:
            raise Refused(f"{decide_first('pay.accept')}.")
        if self.payment.payees:
            if payments.unmapped(self.session):
                await self._choose_accounts()
            lines = [f"Record a run that pays {self._total}. It cannot be changed afterwards, only voided."]
            await Confirm("Record the run", lines).ask()
        await self.work("Checking the packet", self.session.refresh)
        try:
            paid = await self.work(
                "Paying", lambda _: self.review.pay_as_previewed(self.payment, self.accepted)
            )
        except Refused:
            await self.work("Working out what is due", self.prepare)
            self.move(0)
            raise
        where = f"✓ Run {paid.run.number} is in out/payments/run-{paid.run.number}/" if paid.run else ""
        self.shell.say(where or "Nothing is due, so no run was recorded.")
        self.leave()
        if news := [each for each in paid.warnings if each not in self.payment.warnings]:
            await Notice("Before any money goes out", news).ask()

    async def _choose_accounts(self) -> None:
        """Asked before the first run with a new category. The answers hold for later packets."""
        accounts, books = payments.accounts(self.session), payments.books(self.session)
        new = payments.unmapped(self.session)
        while True:
            options = [Option[tuple[dict[str, str], str] | None]("Use these accounts", None)]
            options += [
                Option(name, (accounts, name), f"→ {accounts[name] or name}{'  (new)' * (name in new)}")
                for name in sorted(accounts, key=lambda name: name not in new)
            ]
            options += [
                Option(_BOOKS.get(name, name), (books, name), f"→ {value}") for name, value in books.items()
            ]
            chosen = await Picker("The journal's accounts: choose one to change it", options).ask()
            if chosen is None:
                break
            table, name = chosen
            if table is books and name == "journal":
                table[name] = await Picker(_BOOKS[name], [Option(each, each) for each in FORMATS]).ask()
            else:
                table[name] = await Prompt(
                    name, ["Its name in QuickBooks, or its code in Xero:"], str.strip, table[name]
                ).ask()
        self.review.choose_accounts(accounts, books)


def _is_theirs(line: Line, payee: Payee) -> bool:
    """Namesakes are told apart by id or address."""
    pairs = (line.claim.employee_id, payee.employee_id), (line.claim.email.lower(), payee.email.lower())
    is_named = person_key(line.claim.employee) == person_key(payee.employee)
    return is_named and all(own == theirs for own, theirs in pairs if own and theirs)
