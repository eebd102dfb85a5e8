"""What each employee is to be paid: what is allowed, less what went out before the packet was reopened."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from auditcore.audit.audit import Audit
from auditcore.model.verdicts import Verdict
from auditcore.review.log import Step
from auditcore.text import fold
from auditcore.text.money import ZERO, plain

Item = TypeVar("Item")
Payee = tuple[str, str]  # name and e-mail address


class Payment(NamedTuple):
    employee: str
    email: str
    cost_centre: str
    account: str
    currency: str
    allowed: Decimal
    claims: int = 0
    already_paid: Decimal = ZERO

    @property
    def amount(self) -> Decimal:
        return self.allowed - self.already_paid


def payments(audit: Audit, steps: Sequence[Step]) -> list[Payment]:
    """By name. An amount is negative where more was paid, or refunded, than is allowed."""
    closing = paid_closing(steps)
    paid = [
        Payment._make((*names, ZERO, 0, Decimal(amount)))
        for *names, amount in (closing.data["payments"] if closing else ())
    ]
    due = [each for each in _added_up([*_allowed(audit), *paid]) if each.amount]
    return sorted(due, key=lambda each: [each.employee.casefold(), each.email, *map(fold, each[2:4])])


def as_stored(audit: Audit) -> list[list[str]]:
    """For a closing's step in the log: all that the packet has paid to each payee by then."""
    return [[*each[:5], plain(each.allowed)] for each in _allowed(audit)]


def paid_closing(steps: Sequence[Step]) -> Step | None:
    """The last closing that was paid out and then reopened."""
    paid = paid_earlier = last = None
    for step in steps:
        if step.kind == "close":
            paid_earlier, last = paid, step
        elif step.kind == "reopen":
            paid = last if step.data.get("paid") else paid_earlier
    return paid


def claims_by_payee(audit: Audit) -> dict[Payee, list[Verdict]]:
    return _by_payee(audit.verdicts, lambda verdict: (verdict.claim.employee, verdict.claim.email))


def _allowed(audit: Audit) -> list[Payment]:
    """A company card's claims are audited, but not paid out."""
    currency = audit.currency or ""
    return _added_up(
        Payment(claim.employee, address, claim.cost_centre, claim.account, currency, verdict.allowed, 1)
        for (_, address), verdicts in claims_by_payee(audit).items()
        for verdict in verdicts
        if verdict.allowed and not (claim := verdict.claim).company_paid
    )


def _added_up(parts: Iterable[Payment]) -> list[Payment]:
    """One for each payee, cost centre and account, under its first spelling."""
    sums = []
    for (_, address), own in _by_payee(parts, lambda part: (part.employee, part.email)).items():
        splits = defaultdict(list)
        for part in own:
            cost_centre, account = (fold(name) or name for name in (part.cost_centre, part.account))
            splits[cost_centre, account, part.currency].append(part)
        sums += [
            split[0]._replace(
                employee=own[0].employee,
                email=address,
                allowed=sum((part.allowed for part in split), ZERO),
                claims=sum(part.claims for part in split),
                already_paid=sum((part.already_paid for part in split), ZERO),
            )
            for split in splits.values()
        ]
    return sums


def _by_payee(items: Iterable[Item], whose: Callable[[Item], Payee]) -> dict[Payee, list[Item]]:
    """Stricter than the checks: an accent or an address tells two people apart, and only case does not."""
    named = defaultdict(list)
    for item in items:
        name, address = whose(item)
        named[" ".join(unicodedata.normalize("NFC", name).casefold().split())].append((address.lower(), item))
    payees = defaultdict(list)
    for name, own in sorted(named.items()):
        addresses = {address for address, _ in own} - {""}
        only = addresses.pop() if len(addresses) == 1 else ""
        for address, item in own:
            payees[name, address or only].append(item)
    return payees
