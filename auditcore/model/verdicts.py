"""What the audit says of a claim, and what the reviewer makes of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from auditcore.model.claims import Claim
from auditcore.model.findings import Action, Finding
from auditcore.model.receipts import Attachment
from auditcore.text.money import ZERO


@dataclass(frozen=True)
class Corrections:
    """The facts that the reviewer set right on one claim."""

    amount: Decimal | None = None  # in the home currency, where the claim has none
    total: Decimal | None = None
    nights: int | None = None
    people: int | None = None
    category: str | None = None
    linked: tuple[str, ...] = ()
    separate: bool = False  # not a duplicate
    stands: int = 0  # among duplicates, the one chosen last stands
    raised: tuple[str, ...] = ()  # the codes of hints turned into findings
    cleared: tuple[str, ...] = ()  # the codes of findings that the reviewer set aside
    approved_by: str = ""  # an approval that the reviewer records
    declared_lost: bool = False  # a signed declaration is accepted in place of the receipt
    answers: Mapping[str, str] = field(default_factory=dict)  # to the doubts about this claim, by key
    follows: "Decision | None" = None  # the cut on a claim that has gone, and that this one is like


UNCORRECTED = Corrections()


class Decision(NamedTuple):
    action: Action
    allowed: Decimal
    reason: str
    reviewer: str
    at: str  # ISO, with its offset from UTC
    evidence: str  # fingerprints of what the reviewer saw
    recommendation: str
    gives_way: bool = False  # rejected by choice, so that a duplicate of it may stand
    # Of an earlier release's decision. Where the packet is as it was, a program that reads or checks it
    # differently is no reason to take the decision back.
    on_same_files: bool = False
    outlasts_checks: bool = False
    employee: str | None = None  # the name that `evidence` was taken with, which may have been corrected


class Verdict(NamedTuple):
    """One claim after the audit. `allowed`, `held`, `reduced` and `rejected` add up to `amount`."""

    claim: Claim
    attachments: tuple[Attachment, ...]
    amount: Decimal  # in the home currency; the claim's own figure where it is not `counted`
    counted: bool  # in the totals: False when there is no exchange rate
    findings: tuple[Finding, ...]
    hints: tuple[Finding, ...]
    recommended: Action
    payable: Decimal  # by the recommendation, once any hold is cleared
    decision: Decision | None = None
    stale: Decision | None = None  # made before the claim, its attachment or the recommendation changed

    @property
    def action(self) -> Action:
        return self.decision.action if self.decision else self.recommended

    @property
    def recommended_allowed(self) -> Decimal:
        return ZERO if self.recommended in ("hold", "reject") else self.payable

    @property
    def allowed(self) -> Decimal:
        return self.decision.allowed if self.decision else self.recommended_allowed

    @property
    def held(self) -> Decimal:
        if self.action != "hold":
            return ZERO
        return self.amount if self.recommended == "reject" else self.payable

    @property
    def rejected(self) -> Decimal:
        return self.amount if self.action == "reject" else ZERO

    @property
    def reduced(self) -> Decimal:
        return ZERO if self.action == "reject" else self.amount - self.allowed - self.held

    @property
    def flagged(self) -> bool:
        """Whether it has a row in the audit file, or a decision that has returned for review."""
        return bool(self.findings) or self.action != "approve" or self.stale is not None

    @property
    def undecided(self) -> bool:
        """A waived receipt is reported, and needs no decision."""
        return self.decision is None and (self.recommended != "approve" or self.stale is not None)

    @property
    def is_overruled(self) -> bool:
        return (self.action, self.allowed) != (self.recommended, self.recommended_allowed)

    @property
    def fingerprint(self) -> str:
        """Of the recommendation: its wording is left out, so that a better message undoes no decision."""
        codes = sorted({finding.code for finding in self.findings})
        return digest(self.recommended, f"{self.amount:.2f}", f"{self.payable:.2f}", *codes)


@dataclass
class Totals:
    claimed: Decimal = ZERO
    allowed: Decimal = ZERO
    held: Decimal = ZERO
    rejected: Decimal = ZERO
    claims: int = 0
    flagged: int = 0
    undecided: int = 0
    waived: int = 0  # flagged only for a receipt that is not needed, and left so

    @property
    def reduced(self) -> Decimal:
        return self.claimed - self.allowed - self.held - self.rejected

    @property
    def decided(self) -> int:
        return self.flagged - self.undecided - self.waived

    def add(self, verdict: Verdict, times: int = 1) -> None:
        """Count a claim in, or with `times` -1 out again."""
        self.claims += times
        if not (verdict.findings or verdict.decision or verdict.stale):
            amount = verdict.amount * times
            self.claimed += amount
            self.allowed += amount
            return
        self.flagged += verdict.flagged * times
        self.undecided += verdict.undecided * times
        self.waived += (verdict.decision is None and not verdict.undecided) * times
        if verdict.counted:
            self.claimed += verdict.amount * times
            self.allowed += verdict.allowed * times
            self.held += verdict.held * times
            self.rejected += verdict.rejected * times


def digest(*parts: str) -> str:
    return hashlib.sha256("\x1f".join(parts).encode("utf-8", "replace")).hexdigest()[:20]
