"""What was paid, to whom, and on what evidence."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.claims import Claim
from auditcore.model.findings import Action, Mark
from auditcore.model.receipts import Attachment
from auditcore.model.verdicts import Decision, Verdict


class Void(NamedTuple):
    at: str
    by: str
    reason: str


class Run(NamedTuple):
    """One payment of a packet. It is never changed; a void is a further record."""

    number: int
    packet: str  # its UUID, which moves with its folder
    name: str
    folder: str
    at: str
    by: str
    currency: str | None
    total: Decimal
    kind: Literal["pay", "closing", "migrated"]
    last_step: str = ""  # of the review that it was paid on; a backup or a copy may lack it
    books: Mapping[str, str] = {}  # the journal's format and standing accounts
    void: Void | None = None


class Payee(NamedTuple):
    """One person in a run."""

    employee: str
    employee_id: str
    email: str
    due: Decimal  # on the run's claims; negative for a refund, an overpayment or a refused card charge
    owed_before: Decimal
    amount: Decimal  # never negative, but in a migrated run
    claims: int
    person: str = ""  # what their debt is kept under

    @property
    def owed(self) -> Decimal:
        """Carried forward to their next run."""
        return self.owed_before + self.amount - self.due


class Debt(NamedTuple):
    employee: str
    currency: str | None
    amount: Decimal  # negative where the company owes it, after a void
    person: str = ""
    employee_id: str = ""
    email: str = ""


class Cited(NamedTuple):
    """A finding, as it stood when its claim was paid."""

    code: str
    message: str
    arithmetic: str = ""
    policy_line: int | None = None
    clause: str = ""
    marks: tuple[Mark, ...] = ()


class Evidence(NamedTuple):
    action: Action = "approve"
    findings: tuple[Cited, ...] = ()
    policy_name: str = ""
    decision: Decision | None = None
    approved_by: str = ""  # an approval that the reviewer recorded
    notes: tuple[str, ...] = ()
    accepted: bool = False  # flagged, and paid as recommended with no decision
    corrections: tuple[str, ...] = ()  # the reviewer's corrections and answers, each with who and when
    kept: bool = True  # False in a migrated run, whose findings and decisions are only in its review
    messages: tuple[tuple[str, str], ...] = ()  # the name and text of each e-mail that may approve it
    matched: str = ""  # why its receipt was taken for its own, where the claim named none

    @property
    def untouched(self) -> bool:
        return self.kept and not (self.findings or self.decision or self.corrections)


class Line(NamedTuple):
    """One claim in a run. Amounts are in the run's currency."""

    run: Run
    claim: Claim
    attachments: tuple[Attachment, ...]
    amount: Decimal
    allowed: Decimal
    paid_before: Decimal  # the sum of `due` in earlier runs for this purchase
    due: Decimal  # to the employee; on the company's card, less what is refused
    expense: Decimal  # by how much `allowed` has grown since those runs
    payable: Decimal  # by the recommendation
    evidence: Evidence
    account: str = ""
    purchase: int | None = None  # what a purchase's lines have in common, once they are recorded


class Purchase(NamedTuple):
    """All that runs have paid for one purchase, void ones aside."""

    lines: tuple[Line, ...]

    @property
    def run(self) -> Run:
        return self.lines[0].run

    @property
    def since(self) -> Run:
        """The run that first paid it, or that paid it anew after it had been taken back in full."""
        return next((line.run for line in reversed(self.lines) if line.expense == line.allowed), self.run)

    @property
    def latest(self) -> Line:
        """As the packet that first paid it last had it."""
        return next(line for line in reversed(self.lines) if line.run.packet == self.run.packet)

    @property
    def allowed(self) -> Decimal:
        return sum((line.expense for line in self.lines), Decimal())

    @property
    def paid(self) -> Decimal:
        return sum((line.due for line in self.lines), Decimal())


class PastClaim(NamedTuple):
    """A purchase that a run paid, and that is not one of this packet's own."""

    run: Run
    claim: Claim
    attachments: tuple[Attachment, ...]
    amount: Decimal  # in the home currency
    allowed: Decimal


class Settled(NamedTuple):
    """A claim of this packet that a run has paid. What other packets paid later takes nothing from it."""

    run: int
    claimed: Decimal  # in the claim's currency
    payable: Decimal  # by the recommendation, then
    allowed: Decimal  # in all its runs
    # When it was paid on a decision, a correction or an amount that this copy of the review never had.
    unseen: str = ""

    def is_kept(self, verdict: Verdict) -> bool:
        """Whether it stays paid though less is allowed: nobody who knew of the payment has lowered it."""
        moment, decision, stale = datetime.datetime.fromisoformat, verdict.decision, verdict.stale
        if verdict.action == "hold" or (
            stale and stale.reason and stale.allowed == self.allowed <= verdict.amount
        ):
            return True
        is_decided = (
            decision and decision.reason and self.unseen and moment(decision.at) > moment(self.unseen)
        )
        return bool(self.unseen) and not is_decided


class Closing(NamedTuple):
    """One closing of a packet."""

    number: int
    packet: str
    name: str
    folder: str
    closed_at: str
    closed_by: str
    currency: str | None
    claims: int
    allowed: Decimal
    held: Decimal
    run: int | None = None  # None where nothing was left to pay
    last_run: int = 0  # of any packet, by then
    reopened: bool = False


class Hold(NamedTuple):
    """A claim that was held when its packet was closed."""

    closing: Closing
    claim: Claim
    held: Decimal
    reason: str

    @property
    def age(self) -> int:
        """In days since its packet was closed."""
        return (datetime.date.today() - datetime.date.fromisoformat(self.closing.closed_at[:10])).days
