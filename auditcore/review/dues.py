"""What is due: on each claim, what is allowed less what runs have paid for that purchase."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from auditcore.ledger import by_payee, debtor
from auditcore.model.history import Cited, Debt, Evidence, Line, Payee, Purchase, Run
from auditcore.model.packet import Person
from auditcore.model.verdicts import Verdict
from auditcore.packet import same_currency
from auditcore.review.log import Step
from auditcore.review.session import Session
from auditcore.rules import quotation
from auditcore.text import person_key, some
from auditcore.text.money import ZERO, plain

_WARNINGS = {
    "question": "An open question keeps these out of the run: {}. Answer it, then pay again.",
    "returned": "The reviewer cut these, and the decision has returned for review, so they stay out of the "
    "run: {}. Decide them again.",
    "listed": "These count as allowed, though a question about them is open: {}.",
    "perhaps paid": "An earlier run may have paid these, so the closing leaves them out: {}. If one is a "
    "purchase of its own, reopen the packet and answer its question.",
    "repeat": "Runs have paid for these purchases already, which is deducted: {}. If one is a purchase of "
    "its own, mark it as not a duplicate.",
    "overpaid": "More was paid than is now allowed: {}.",
    "kept": "More was paid than is allowed here, but the decision or amount that was paid on is not in force "
    "in this review, so nothing is taken back: {}. To take it back, decide the claim with a reason.",
    "unseen": "This review is a copy or backup, and lacks decisions that a run was paid on. Check that none "
    "of them cut or rejected what is due here: {}.",
    "held": "These were paid and are now on hold, so nothing is taken back yet: {}.",
    "renamed": "These were paid under another name, and are not paid again: {}.",
    "currency": "These were paid in another currency than the packet now has, and are left alone: {}.",
}


def name_amounts(amounts: Iterable[tuple[str, Decimal]], currency: str | None) -> str:
    return some([f"{name or 'no name'} {plain(amount, currency)}" for name, amount in amounts], 20)


class Dues:
    """The lines of the run that would be recorded now, by their claims' positions."""

    def __init__(self, session: Session, run: Run, is_whole: bool = False) -> None:
        """A draft or a closing `is_whole`: it does not wait for answers and renewed decisions."""
        self._session, self._run, self._is_whole = session, run, is_whole
        self._remarks: dict[str, list[tuple[str, Decimal]]] = defaultdict(list)
        self._repeated: set[int] = set()
        self.before: dict[int, Decimal] = {}  # what each claim's employee has had for it
        self.lines: dict[int, Line] = {}
        for at, verdict in enumerate(session.audit.verdicts):
            if line := self._line(at, verdict):
                self.lines[at] = line
        if session.paid.lacks_steps():
            for at, line in self.lines.items():
                self._remark("unseen", session.audit.verdicts[at], max(line.due, ZERO))

    @property
    def warnings(self) -> list[str]:
        return [
            _WARNINGS[kind].format(name_amounts(each, self._run.currency))
            for kind, each in self._remarks.items()
        ]

    def payees(self, netted: bool) -> list[Payee]:
        """Not `netted`, each is paid what payments.csv lists, and a debt is only carried forward."""
        groups = by_payee(
            range(len(self._session.audit.verdicts)), lambda at: self._session.audit.cases[at].claim
        )
        debts = self._debts([person for person, _ in groups])
        payees = []
        for person, members in groups:
            lines = [self.lines[at] for at in members if at in self.lines]
            due, owed = sum((line.due for line in lines), ZERO), sum((d.amount for d in debts[person]), ZERO)
            amount = due - owed if netted else sum((e.due for e in lines if not e.claim.company_paid), ZERO)
            key = debts[person][0].person if debts[person] else "|".join(person[:3])
            if lines or amount > 0:
                payees.append(Payee(*person[:3], due, owed, max(amount, ZERO), len(lines), key))
        return payees

    def _debts(self, people: list[Person]) -> dict[Person, list[Debt]]:
        debts = defaultdict(list)
        for debt in self._session.history.debts(people):
            if same_currency(debt.currency, self._run.currency) and (person := debtor(debt, people)):
                debts[person].append(debt)
        return debts

    def _line(self, at: int, verdict: Verdict) -> Line | None:
        own = self._session.paid.own.get(at)
        original = next((each.other for each in verdict.findings if each.code == "duplicate"), None)
        if own and (own.allowed or own.paid or original is None or original >= 0):
            purchase, change = own, self._change(at, verdict, own)
        elif original is not None and original < 0:
            purchase = self._session.paid.others[original]
            change = self._beyond(at, verdict, purchase)
        else:
            purchase, change = None, (verdict.allowed, self._entitled(at, verdict))
        expense, due = change
        if verdict.action == "hold" or not (expense or due) or self._waits(at, verdict, expense):
            return None
        return Line(
            self._run,
            verdict.claim,
            verdict.attachments,
            verdict.amount,
            verdict.allowed,
            purchase.paid if purchase else ZERO,
            due,
            expense,
            verdict.payable,
            _evidence(self._session, at, verdict),
            verdict.claim.account,
            purchase.lines[0].purchase if purchase else None,
        )

    def _change(self, at: int, verdict: Verdict, purchase: Purchase) -> tuple[Decimal, Decimal]:
        """In the expense and in what the employee is due, since this packet last paid the claim."""
        self.before[at] = purchase.paid
        expense, due = verdict.allowed - purchase.allowed, self._entitled(at, verdict) - purchase.paid
        paid_to = purchase.latest.claim.employee
        if purchase.paid and person_key(paid_to) != person_key(verdict.claim.employee):
            self._remark("renamed", verdict, purchase.paid, f" (paid to {paid_to or 'no name'})")
        if not same_currency(purchase.run.currency, self._run.currency):
            return self._remark("currency", verdict, verdict.allowed)
        if verdict.action == "hold":
            return self._remark("held", verdict, purchase.paid)
        if due < 0 and (settled := self._session.paid.settled.get(at)) and settled.is_kept(verdict):
            return self._remark("kept", verdict, -due)
        if due < 0 < purchase.paid:
            self._remark("overpaid", verdict, -due)
        return expense, due

    def _beyond(self, at: int, verdict: Verdict, purchase: Purchase) -> tuple[Decimal, Decimal]:
        """A duplicate that the reviewer allows gets only what its purchase has not had."""
        if not verdict.allowed:
            return ZERO, ZERO
        more = verdict.allowed - purchase.allowed
        is_spent = id(purchase) in self._repeated or not same_currency(
            purchase.run.currency, self._run.currency
        )
        if is_spent or more * verdict.allowed < 0:
            more = ZERO
        self._repeated.update([id(purchase)] if more else ())
        self.before[at] = verdict.allowed - more
        self._remark("repeat", verdict, verdict.allowed - more, f" (run {purchase.run.number})")
        return more, ZERO if verdict.claim.company_paid and purchase.paid >= 0 else more

    def _entitled(self, at: int, verdict: Verdict) -> Decimal:
        """The company has paid a card's charge, so its holder owes what is refused, a repeat aside."""
        if not verdict.claim.company_paid:
            return verdict.allowed
        if not verdict.counted or any(finding.code == "duplicate" for finding in verdict.findings):
            return ZERO
        case, taken, charged = (
            self._session.audit.cases[at],
            self._session.audit.standing(at).taken,
            verdict.amount,
        )
        if taken and case.total is not None:
            charged = min(charged, case.at_home(max(case.total - taken, ZERO)))
        return min(verdict.allowed - charged, ZERO)

    def _waits(self, at: int, verdict: Verdict, expense: Decimal) -> bool:
        """An open question leaves a claim at its highest, so only what was overpaid is sure."""
        audit, stale = self._session.audit, verdict.stale
        if expense < 0 < verdict.amount:
            return False
        was_cut = stale and stale.reason and stale.action != "hold" and stale.allowed < verdict.allowed
        # Its recommendation has changed, but nothing that the reviewer's reason was given for.
        if stale and was_cut and not self._is_whole and stale.evidence == audit.evidence(at, stale.employee):
            self._remark("returned", verdict, verdict.allowed)
            return True
        if not (questions := audit.questions_on(at)):
            return False
        if self._run.kind == "closing" and any((each.doubt.other or 0) < 0 for each in questions):
            self._remark("perhaps paid", verdict, verdict.allowed)
            return True
        self._remark("listed" if self._is_whole else "question", verdict, verdict.allowed)
        return not self._is_whole

    def _remark(
        self, kind: str, verdict: Verdict, amount: Decimal, more: str = ""
    ) -> tuple[Decimal, Decimal]:
        if amount:
            self._remarks[kind].append((verdict.claim.label + more, amount))
        return ZERO, ZERO


def _evidence(session: Session, at: int, verdict: Verdict) -> Evidence:
    entries, packet = session.state.entries.get(at, ()), session.packet
    cited = tuple(
        Cited(
            each.code,
            each._replace(title=session.audit.title(each)).issue,
            each.arithmetic,
            each.policy_line,
            quotation(each.rule, session.policy.clauses) if each.rule else "",
            each.marks,
        )
        for each in verdict.findings
    )
    return Evidence(
        verdict.action,
        cited,
        session.packet.policy_name,
        verdict.decision,
        session.audit.cases[at].corrections.approved_by,
        tuple(_signed(event.data["text"], step) for step, event in entries if step.kind == "note"),
        verdict.undecided,
        tuple(_signed(step.summary, step) for step, _ in entries if step.kind not in ("note", "decision")),
        messages=tuple((name, packet.attachments[name].text) for name in packet.approvals.get(at, ())),
        matched=packet.matched[at].why if at in packet.matched else "",
    )


def _signed(text: str, step: Step) -> str:
    return f"{text} ({step.reviewer}, {step.at[:10]})"


def debt_warnings(payees: Sequence[Payee], currency: str | None) -> list[str]:
    netted = [(p.employee, p.due - p.amount) for p in payees if p.owed_before > 0 and p.due > p.amount]
    owing = [(payee.employee, payee.owed) for payee in payees if payee.owed > 0]
    said = (
        ("Taken off for what was owed from earlier runs: {}.", netted),
        ("Owed to the company, and carried forward to their next run: {}.", owing),
    )
    return [text.format(name_amounts(amounts, currency)) for text, amounts in said if amounts]
