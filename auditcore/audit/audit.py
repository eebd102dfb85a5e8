"""The verdicts on a packet, as a function of its claims, rules, corrections, decisions and history.

Three stages, each over the smallest set of claims that can affect one another: families of claims that
may be one purchase, then each claim alone, then chains of claims that share a cap. An update runs the
same stages on the families and chains that it touches.
"""

import datetime
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, cast

from auditcore.audit import fingerprint
from auditcore.audit.assess import Assessment, Tally, assess
from auditcore.audit.duplicates import ALONE, Standing, signatures, standings
from auditcore.audit.links import Links
from auditcore.audit.lookalikes import ids_used_twice, lookalikes
from auditcore.audit.preparing import prepare
from auditcore.model import Progress, no_progress
from auditcore.model.findings import Action, Finding
from auditcore.model.history import PastClaim
from auditcore.model.packet import Packet
from auditcore.model.rules import Policy
from auditcore.model.verdicts import UNCORRECTED, Corrections, Decision, Totals, Verdict
from auditcore.packet.exchange import Exchange, home_currency
from auditcore.rules import caps
from auditcore.rules.attachments import attachment_finding
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.text import fold, shorten
from auditcore.text.money import ZERO

_STAGE = "Checking claims"
_RUN = 250  # claims
_REPORT_EVERY = 1000
_LAST_STAGES = 10  # times quicker than the first
_WHATEVER = "*"  # a decision on trial holds for any recommendation


class Audit:
    """Claims are known by their position in the packet; claims paid earlier have negative positions."""

    def __init__(
        self,
        packet: Packet,
        policy: Policy,
        corrections: Mapping[int, Corrections] | None = None,
        decisions: Mapping[int, Decision] | None = None,
        paid: Sequence[PastClaim] = (),
        progress: Progress = no_progress,
    ) -> None:
        self.packet, self.paid = packet, paid
        self.currency = home_currency(policy.currency, packet.claims, packet.table.converted_currency)
        self.book = Rulebook(policy, packet.table, Exchange(self.currency, packet.rates))
        self.totals = Totals()
        self._corrections, self._decisions = dict(corrections or {}), dict(decisions or {})
        self._standings: dict[int, Standing] = {}
        self._lookalikes: dict[int, tuple[Finding, ...]] = {}
        self._paid_cases = [self._paid_case(past) for past in paid]
        self._paid_shares = self._shares_paid()
        self._signatures: list[list[int]] = []
        self.cases: list[Case] = []
        self._assessments: list[Assessment] = []
        # Nothing here refers back to the audit, so that a reload frees it without the collector.
        self._families = Links(partial(_signatures_of, self._signatures, self._paid_cases))
        self._chains = Links(partial(_pots_of, self._assessments))
        self.verdicts: list[Verdict] = []
        self._changed: set[int] = set()
        self._run(progress)

    def case(self, at: int) -> Case:
        return self.cases[at] if at >= 0 else self._paid_cases[at]

    def name(self, at: int) -> str:
        receipt_id = shorten(self.case(at).claim.receipt_id)
        if at >= 0:
            return receipt_id
        closing = self.paid[at].closing
        return f"{receipt_id} in {shorten(closing.name)}, closed {closing.closed_at[:10]}"

    def standing(self, at: int) -> Standing:
        return self._standings.get(at, ALONE)

    def counterpart(self, at: int) -> int | None:
        """The claim that this one duplicates or resembles, else one that duplicates it."""
        for family in itertools.chain([[at]], self._families.families([at])):
            for member in family:
                verdict = self.verdicts[max(member, 0)]
                for finding in verdict.findings + verdict.hints if member >= 0 else ():
                    if finding.other is not None and at in (member, finding.other):
                        return finding.other if member == at else member
        return None

    def take_changed(self) -> set[int]:
        """The claims that were recomputed since this was last asked."""
        changed, self._changed = self._changed, set()
        return changed

    def evidence(self, at: int) -> str:
        return fingerprint.of_evidence(self.cases[at].claim, self.cases[at].attachments)

    def decide(self, decisions: Mapping[int, Decision | None]) -> None:
        """Set or clear decisions, and recompute what they affect."""
        swapped = []
        for at, decision in decisions.items():
            before = self._gives_way(at)
            if decision is None:
                self._decisions.pop(at, None)
            else:
                self._decisions[at] = decision
            if self._gives_way(at) != before:
                swapped.append(at)
        self._update(self._relate(self._families.families(swapped)), decisions)

    def foresee(self, decisions: Mapping[int, Decision]) -> dict[int, str]:
        """The fingerprint that each recommendation would have once all these decisions apply."""
        before = {at: self._decisions.get(at) for at in decisions}
        self.decide({at: decision._replace(recommendation=_WHATEVER) for at, decision in decisions.items()})
        foreseen = {at: self.verdicts[at].fingerprint for at in decisions}
        self.decide(before)
        return foreseen

    def correct(self, corrections: Mapping[int, Corrections]) -> None:
        """Set the corrections of claims, or read their attachments anew, and recompute what that affects."""
        touched = {at for family in self._families.families(corrections) for at in family}
        for at, fix in corrections.items():
            self._families.remove(at)
            self._corrections[at] = fix
            self.cases[at] = self._prepare(at)
            self._signatures[at] = signatures(self.cases[at])
            self._families.add(at)
        self._update(self._relate(self._families.families(touched)) | corrections.keys(), ())

    def _run(self, progress: Progress) -> None:
        claims = self.packet.claims
        size = len(claims)
        steps = size + size // _LAST_STAGES
        for slots in (self.cases, self._signatures, self._assessments):
            slots += [cast(Any, None)] * size
        # Each claim is first taken alone, and in the order of its files, which may still be being read.
        order = sorted(range(size), key=lambda at: claims[at].files)
        for done in range(0, size, _RUN):
            progress(_STAGE, done, steps)
            self._take_alone(order[done : done + _RUN])
        del order
        for at in range(-len(self.paid), 0):
            self._families.add(at)
        linked = (at for at in sorted(self._families.linked()) if at >= 0)
        for at in self._relate(self._families.families(linked)):
            self._assessments[at] = self._assess(at)
        for at, assessment in enumerate(self._assessments):
            if assessment.shared_caps:
                self._chains.add(at)
        verdicts: dict[int, Verdict] = {}
        for chain in self._chains.families(sorted(self._chains.linked())):
            verdicts.update(self._settle(chain))
        for at in range(size):
            if not at % _REPORT_EVERY:
                progress(_STAGE, size + at // _LAST_STAGES, steps)
            self.verdicts.append(verdict := verdicts.get(at) or self._verdict(at, {}))
            self.totals.add(verdict)

    def _update(self, reassess: set[int], resettle: Iterable[int]) -> None:
        touched = {at for chain in self._chains.families(reassess) for at in chain}
        for at in reassess:
            self._chains.remove(at)
            self._assessments[at] = self._assess(at)
            self._chains.add(at)
        for chain in self._chains.families(touched.union(resettle)):
            for at, verdict in self._settle(chain).items():
                self.totals.add(self.verdicts[at], -1)
                self.totals.add(verdict)
                self.verdicts[at] = verdict
                self._changed.add(at)

    def _take_alone(self, run: list[int]) -> None:
        """Step by step over the whole run, which keeps each step in the processor's cache."""
        for at in run:
            self.cases[at] = self._prepare(at)
        for at in run:
            self._signatures[at] = signatures(self.cases[at])
        for at in run:
            self._families.add(at)
        for at in run:
            self._assessments[at] = assess(self.cases[at], ALONE, self.book)

    def _prepare(self, at: int) -> Case:
        fix = self._corrections.get(at, UNCORRECTED)
        return prepare(
            self.packet.claims[at], self.packet.attachments, self.book.exchange, fix, self.book.telling
        )

    def _paid_case(self, past: PastClaim) -> Case:
        files = {file.name: file for file in past.attachments}
        return prepare(past.claim, files, self.book.exchange, UNCORRECTED, self.book.telling)._replace(
            amount=past.amount
        )

    def _shares_paid(self) -> dict[Hashable, Decimal]:
        """How much of each shared cap earlier packets used."""
        shares: dict[Hashable, Decimal] = defaultdict(Decimal)
        for past, case in zip(self.paid, self._paid_cases, strict=True):
            rules = self.book.covering(case.expense)
            if "cap" in rules and not past.closing.reopened and past.closing.currency == self.currency:
                for pot, cap in {
                    cap.pot: cap for cap in caps.caps_of(case, rules, self.book) if cap.pot
                }.items():
                    shares[pot] += caps.share_of(case, cap, past.allowed)
        return dict(shares)

    def _relate(self, families: Iterable[list[int]]) -> set[int]:
        """Settle who duplicates or resembles whom. Returns the claims for which that changed."""
        changed = set()
        for family in families:
            found, hints = self._relations(family) if len(family) > 1 else ({}, {})
            for at in family:
                now = found.get(at), hints.get(at)
                if at >= 0 and now != (self._standings.pop(at, None), self._lookalikes.pop(at, None)):
                    changed.add(at)
                if at >= 0 and now[0]:
                    self._standings[at] = now[0]
                if at >= 0 and now[1]:
                    self._lookalikes[at] = now[1]
        return changed

    def _relations(self, family: list[int]) -> tuple[dict[int, Standing], dict[int, tuple[Finding, ...]]]:
        everyone = {at: self.case(at) for at in family}
        purchases = {at: case for at, case in everyone.items() if (case.claim.amount or ZERO) >= 0}
        cases = {at: case for at, case in purchases.items() if at >= 0 or not self.paid[at].closing.reopened}
        giving_way = {at for at in cases if self._gives_way(at)}
        found = standings(cases, self._is_usable, giving_way)
        originals = {at: case for at, case in cases.items() if found.get(at, ALONE).duplicate_of is None}
        hints = [
            *ids_used_twice(everyone),
            *lookalikes(originals, lambda at: found.get(at, ALONE).shared, self.book, self.name),
        ]
        for at, standing in found.items():
            if standing.gave_way_to is not None:
                message = f"it stands in place of {self.name(at)}, the same purchase, which was rejected"
                hints.append(
                    (standing.gave_way_to, Finding("stands_instead", message, "reduce", ZERO, other=at))
                )
        if len(cases) < len(purchases):
            for at, standing in standings(purchases, self._is_usable, giving_way).items():
                if (other := standing.duplicate_of) is not None and other not in cases:
                    message = f"may repeat {self.name(other)}, which was reopened: {standing.why}"
                    hints.append((at, Finding("near_duplicate", message, "reduce", ZERO, other=other)))
        by_claim: dict[int, dict[str, Finding]] = defaultdict(dict)
        for at, hint in hints:
            if hint.code != "near_duplicate" or not everyone[at].corrections.separate:
                by_claim[at].setdefault(hint.code, hint)
        return found, {at: tuple(each.values()) for at, each in by_claim.items()}

    def _attachment_finding(self, at: int) -> Finding | None:
        case = self.cases[at]
        return attachment_finding(case, self.book.covering(case.expense), self.book)

    def _is_usable(self, at: int) -> bool:
        return self._attachment_finding(at) is None

    def _gives_way(self, at: int) -> bool:
        decision = self._decisions.get(at)
        return decision is not None and decision.gives_way and decision.evidence == self.evidence(at)

    def _assess(self, at: int) -> Assessment:
        standing = self._standings.get(at, ALONE)
        if standing.duplicate_of is not None:
            return Assessment(ZERO, self._as_duplicate(at, standing.duplicate_of, standing.why))
        assessment = assess(self.cases[at], standing, self.book)
        if at in self._lookalikes:
            return assessment._replace(hints=assessment.hints + self._lookalikes[at])
        return assessment

    def _as_duplicate(self, at: int, original: int, why: str) -> tuple[Finding, ...]:
        case = self.cases[at]
        if original >= 0 and fold(self.cases[original].claim.employee) != fold(case.claim.employee):
            why += ", claimed by another employee"
        message = f"duplicate of {self.name(original)}: {why}"
        duplicate = Finding("duplicate", message, "reject", ZERO, marks=case.total_marks, other=original)
        problem = self._attachment_finding(at)
        return (duplicate, problem) if problem else (duplicate,)

    def _settle(self, chain: list[int]) -> dict[int, Verdict]:
        """Verdicts for claims that share caps, in date order, then file order."""
        verdicts, used = {}, dict[Hashable, Decimal]()
        for at in sorted(chain, key=lambda at: self.cases[at].claim.date or datetime.date.max):
            verdicts[at] = verdict = self._verdict(at, used)
            for pot, cap in {cap.pot: cap for cap in self._assessments[at].shared_caps}.items():
                used[pot] = used.get(pot, ZERO) + caps.share_of(self.cases[at], cap, verdict.allowed)
        return verdicts

    def _verdict(self, at: int, used: Mapping[Hashable, Decimal]) -> Verdict:
        case = self.cases[at]
        payable, findings, hints, shared_caps = self._assessments[at]
        if shared_caps or case.corrections.raised:
            tally = Tally(payable, findings, hints)
            for cap in shared_caps if payable > 0 else ():
                tally.apply_cap(case, cap, used.get(cap.pot, ZERO) + self._paid_shares.get(cap.pot, ZERO))
            _raise_hints(tally, case.corrections.raised)
            payable, findings, hints = tally.payable, tally.findings, tally.hints
        counted = case.amount is not None or case.claim.amount is None
        amount = (case.claim.amount or ZERO) if case.amount is None else case.amount
        action = _recommend(findings, payable) if findings else "approve"
        verdict = Verdict(case.claim, case.attachments, amount, counted, findings, hints, action, payable)
        return self._with_decision(at, verdict, self._decisions[at]) if at in self._decisions else verdict

    def _with_decision(self, at: int, verdict: Verdict, decision: Decision) -> Verdict:
        if decision.recommendation == _WHATEVER:
            return verdict._replace(decision=decision)
        successor = self.standing(at).gave_way_to
        if decision.recommendation != verdict.fingerprint and successor is not None:
            # Its rejection returns for review while the other claim stands: never recommend paying both.
            findings = self._as_duplicate(at, successor, "it stands since this claim was rejected")
            verdict = verdict._replace(findings=findings, hints=(), recommended="reject", payable=ZERO)
        if decision.recommendation == verdict.fingerprint and decision.evidence == self.evidence(at):
            return verdict._replace(decision=decision)
        return verdict._replace(stale=decision)


def _signatures_of(own: list[list[int]], paid: list[Case], at: int) -> list[int]:
    return own[at] if at >= 0 else signatures(paid[at], own_packet=False)


def _pots_of(assessments: list[Assessment], at: int) -> list[Hashable]:
    return [cap.pot for cap in assessments[at].shared_caps]


def _raise_hints(tally: Tally, codes: tuple[str, ...]) -> None:
    raised = [hint for hint in tally.hints if hint.code in codes]
    if raised:
        tally.hints = tuple(hint for hint in tally.hints if hint.code not in codes)
    for hint in raised:
        tally.add(hint._replace(title=f"raised by the reviewer: {hint.message}"))


def _recommend(findings: tuple[Finding, ...], payable: Decimal) -> Action:
    """Reject outranks hold, which outranks reduce; a reduction to nothing is a reject."""
    effects = {finding.effect for finding in findings}
    if "reject" in effects or ("reduce" in effects and payable == 0):
        return "reject"
    return "hold" if "hold" in effects else "reduce" if "reduce" in effects else "approve"
