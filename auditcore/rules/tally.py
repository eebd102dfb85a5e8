"""What the checks have found of one claim so far."""

from decimal import Decimal
from typing import Any, NamedTuple

from auditcore.model.findings import Finding
from auditcore.model.questions import Doubt
from auditcore.model.rules import Rule
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.text.money import ZERO

Findings = tuple[Finding, ...]


class Deduction(NamedTuple):
    """What comes off a per diem."""

    words: str  # "2 travel days at 75%"
    rule: Rule
    days: Decimal = ZERO  # so many times the daily rate
    amount: Decimal = ZERO


class Tally:
    """The amount still payable, and what brought it there."""

    __slots__ = ("case", "findings", "hints", "payable")

    def __init__(self, case: Case, payable: Decimal, findings: Findings = (), hints: Findings = ()) -> None:
        self.case, self.payable, self.findings, self.hints = case, payable, findings, hints

    def add(self, finding: Finding | None) -> bool:
        """False where the reviewer has cleared it. A limit that takes nothing off is no finding."""
        if finding is None:
            return True
        is_cleared = finding.code in self.case.corrections.cleared
        if finding.limit is not None and finding.limit >= self.payable:
            return not is_cleared
        if is_cleared:
            self.hints += (finding._replace(code="cleared", title="cleared", detail=finding.message),)
        else:
            self.findings += (finding,)
            self.payable = self.payable if finding.limit is None else max(finding.limit, ZERO)
        return not is_cleared

    def hint(self, hint: Finding | None) -> None:
        if hint and (hint.limit is None or hint.limit < self.payable):
            self.hints += (hint,)


class Check(Tally):
    """One claim on its way through the kinds of rule, with what the earlier ones leave for the later."""

    __slots__ = ("book", "deductions", "rules", "shared_caps", "supported", "tip_cut")

    def __init__(self, case: Case, book: Rulebook) -> None:
        super().__init__(case, (case.claim.amount or ZERO) if case.amount is None else case.amount)
        self.book, self.rules = book, book.rules_for(case)
        # What the receipt supports, in the claim's currency: who left the wine out is not cut for it again.
        self.supported = case.total
        self.tip_cut = ZERO
        self.deductions: tuple[Deduction, ...] = ()
        self.shared_caps: tuple[Any, ...] = ()  # of caps.Cap, still to be applied in date order

    def ask(self, doubt: Doubt) -> str | None:
        return self.book.asker.ask(doubt, self.case)
