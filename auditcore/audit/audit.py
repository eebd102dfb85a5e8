"""The verdicts and questions on a packet, as a function of its rules, answers, decisions and history.

Three stages, each over the smallest set of claims that can affect one another: each claim alone, then
families of claims that may be one purchase, then chains of claims that share a cap. An update runs the
same stages on the families and chains that it touches.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, cast

from auditcore.audit import fingerprint
from auditcore.audit.assess import Assessment, shared_caps_of
from auditcore.audit.checking import Checker
from auditcore.audit.duplicates import Standing, signatures
from auditcore.audit.links import Links
from auditcore.audit.preparing import prepare
from auditcore.audit.questions import Questions, Supposed, Trial
from auditcore.audit.relations import UNRELATED, Relation, as_paid, duplicate, relate
from auditcore.audit.settling import settle, verdict_of
from auditcore.model import Progress, no_progress
from auditcore.model.findings import Finding
from auditcore.model.history import PastClaim, Settled
from auditcore.model.packet import Packet
from auditcore.model.questions import Answer, Doubt, Question
from auditcore.model.rules import Policy
from auditcore.model.verdicts import UNCORRECTED, Corrections, Decision, Totals, Verdict
from auditcore.packet import Exchange, home_currency, same_currency
from auditcore.rules import Case, Rulebook
from auditcore.text import shorten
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
        answers: Mapping[str, Answer] | None = None,
        settled: Mapping[int, Settled] | None = None,
    ) -> None:
        """`answers` are those about rules and facts; a claim's own are among its corrections."""
        self.packet, self.paid, self._settled = packet, paid, settled or {}
        self.currency = home_currency(
            policy.currency, packet.claims, packet.table.converted_currency, packet.dollar
        )
        self.totals = Totals()
        self._corrections, self._decisions = dict(corrections or {}), dict(decisions or {})
        self._answers = dict(answers or {})
        values = {key: answer.value for key, answer in self._answers.items()}
        self._checker = Checker(packet, policy, Exchange(self.currency, packet.rates), values, paid)
        self._checker.choose_files(self._corrections)
        self._questions = Questions(packet.claims)
        self._relations: dict[int, Relation] = {}
        self._paid_cases = [self._paid_case(past) for past in paid]
        self._paid_shares = self._shares_paid()
        self._signatures: list[tuple[int, ...]] = []
        self.cases: list[Case] = []
        self._assessments: list[Assessment] = []
        # Nothing here refers back to the audit, so that a reload frees it without the collector.
        self._families = Links(partial(_signatures_of, self._signatures, self._paid_cases))
        self._chains = Links(partial(_pots_of, self._assessments))
        self.verdicts: list[Verdict] = []
        self._changed: set[int] = set()
        self._run(progress)

    @property
    def book(self) -> Rulebook:
        """Of the sure and the confirmed rules."""
        return self._checker.book

    @property
    def questions(self) -> Sequence[Question]:
        """The open ones, the most money first."""
        return self._questions.open(self)

    @property
    def answered(self) -> Sequence[Question]:
        """Those whose answer bears on an amount in this packet."""
        return self._questions.answered(self)

    def questions_on(self, at: int) -> Sequence[Question]:
        return self._questions.on(self, at)

    def claims_raising(self, question: Question) -> list[int]:
        """They may be more than those whose amount hangs on it."""
        return self._questions.raisers(question.id)

    def case(self, at: int) -> Case:
        return self.cases[at] if at >= 0 else self._paid_cases[at]

    def name(self, at: int, as_filed: bool = False) -> str:
        """`as_filed` is for the audit file, whose rows have ids even where the claims had none."""
        claim = self.case(at).claim
        receipt_id = shorten(claim.receipt_id) if as_filed else claim.name
        if at >= 0:
            return receipt_id
        run = self.paid[at].run
        return (
            f"{receipt_id} in {shorten(run.name)}, {'paid' if run.kind == 'pay' else 'closed'} {run.at[:10]}"
        )

    def title(self, finding: Finding) -> str:
        """For the screen and the employee, to whom an id made from a row number means nothing."""
        is_duplicate = finding.code == "duplicate" and finding.other is not None
        return f"duplicate of {self.name(finding.other or 0)}" if is_duplicate else finding.title

    def standing(self, at: int) -> Standing:
        return self._relations.get(at, UNRELATED).standing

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

    def evidence(self, at: int, employee: str | None = None) -> str:
        claim = self.cases[at].claim
        claim = claim if employee in (None, claim.employee) else claim._replace(employee=employee or "")
        return fingerprint.of_evidence(claim, self.cases[at].attachments)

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
        self._corrections.update(corrections)
        claims = corrections.keys() | self._checker.choose_files(self._corrections)
        touched = {at for family in self._families.families(claims) for at in family}
        for at in claims:
            self._families.remove(at)
            self.cases[at] = self._prepare(at)
            self._signatures[at] = signatures(self.cases[at])
            self._families.add(at)
        self._update(self._relate(self._families.families(touched)) | claims, ())

    def answer_to(self, doubt: Doubt, at: int) -> Answer | None:
        value = self._checker.asker.answer(doubt, self.cases[at])
        if value is None:
            return None
        return Answer(value, "", "") if doubt.about == "claim" else self._answers[doubt.key]

    def trial(self, claims: Collection[int], supposed: Supposed) -> Trial:
        """What these answers would do to these claims and to those that share a cap with them."""
        checker, asker = self._checker, self._checker.asker
        own = {doubt.key: value for doubt, value in supposed if doubt.about == "claim"}
        tried, still_open = {}, list[Doubt]()
        with checker.supposing({doubt.key: value for doubt, value in supposed if doubt.about != "claim"}):
            for at in claims:
                fix = self._corrections.get(at, UNCORRECTED)
                case = checker.prepare(at, replace(fix, answers={**fix.answers, **own}) if own else fix)
                tried[at] = case, checker.assess(at, case, self._relations.get(at, UNRELATED))
                still_open += (doubt for doubt in asker.take() if asker.answer(doubt, case) is None)
            paid = self._paid_shares if own else self._shares_paid()
        sharing = self._chains.holders(cap.pot for _, each in tried.values() for cap in each.shared_caps)
        chain = {at for members in self._chains.families([*claims, *sharing]) for at in members}
        settled = settle(self._assessed(chain) | tried, paid, self._with_overruling, self._settled)
        changed = {
            at: verdict.allowed for at, verdict in settled if verdict.allowed != self.verdicts[at].allowed
        }
        return Trial(changed, still_open)

    def _run(self, progress: Progress) -> None:
        claims = self.packet.claims
        size = len(claims)
        steps = size + size // _LAST_STAGES
        for slots in (self.cases, self._assessments):
            slots += [cast(Any, None)] * size
        # Each claim is first taken alone, and in the order of its files, which may still be being read.
        order = sorted(range(size), key=lambda at: claims[at].files)
        for done in range(0, size, _RUN):
            progress(_STAGE, done, steps)
            self._take_alone(order[done : done + _RUN])
        del order
        self._signatures += map(signatures, self.cases)  # only now, when the workers' memory is free
        for at in range(-len(self.paid), size):
            self._families.add(at)
        linked = (at for at in sorted(self._families.linked()) if at >= 0)
        for at in self._relate(self._families.families(linked)):
            self._assessments[at] = self._assess(at)
        for at, assessment in enumerate(self._assessments):
            if assessment.shared_caps:
                self._chains.add(at)
        verdicts: dict[int, Verdict] = {}
        chains = self._chains.families(
            sorted(self._chains.linked() | self._decisions.keys() | self._settled.keys())
        )
        for chain in chains:
            verdicts.update(
                settle(self._assessed(chain), self._paid_shares, self._with_decision, self._settled)
            )
        for at in range(size):
            if not at % _REPORT_EVERY:
                progress(_STAGE, size + at // _LAST_STAGES, steps)
            verdict = verdicts.get(at) or verdict_of(self.cases[at], self._assessments[at], self._paid_shares)
            self.verdicts.append(verdict)
            self.totals.add(verdict)

    def _update(self, reassess: set[int], resettle: Iterable[int]) -> None:
        touched = {at for chain in self._chains.families(reassess) for at in chain}
        for at in reassess:
            self._chains.remove(at)
            self._assessments[at] = self._assess(at)
            self._chains.add(at)
        for chain in self._chains.families(touched.union(resettle)):
            for at, verdict in settle(
                self._assessed(chain), self._paid_shares, self._with_decision, self._settled
            ):
                self.totals.add(self.verdicts[at], -1)
                self.totals.add(verdict)
                self.verdicts[at] = verdict
                self._changed.add(at)
                self._questions.note(at, "settled", ())

    def _take_alone(self, run: list[int]) -> None:
        """Step by step over the whole run, which keeps each step in the processor's cache."""
        for at in run:
            self.cases[at] = self._prepare(at)
        for at in run:
            self._assessments[at] = self._assess(at)

    def _prepare(self, at: int) -> Case:
        case = self._checker.prepare(at, self._corrections.get(at, UNCORRECTED))
        self._questions.note(at, "prepared", self._checker.asker.take())
        return case

    def _assess(self, at: int) -> Assessment:
        assessment = self._checker.assess(at, self.cases[at], self._relations.get(at, UNRELATED))
        self._questions.note(at, "assessed", self._checker.asker.take())
        return assessment

    def _assessed(self, claims: Iterable[int]) -> dict[int, tuple[Case, Assessment]]:
        return {at: (self.cases[at], self._assessments[at]) for at in claims}

    def _paid_case(self, past: PastClaim) -> Case:
        files = {file.name: file for file in past.attachments}
        case = prepare(past.claim, files, self.book.exchange, UNCORRECTED, self.book.telling)
        return case._replace(amount=past.amount)

    def _shares_paid(self) -> dict[Hashable, Decimal]:
        """How much of each shared cap earlier packets used."""
        shares: dict[Hashable, Decimal] = defaultdict(Decimal)
        for past, case in zip(self.paid, self._paid_cases, strict=True):
            if same_currency(past.run.currency, self.currency):
                pots = {cap.pot: cap for cap in shared_caps_of(case, self.book)}
                for pot, cap in pots.items():
                    shares[pot] += cap.share(case, past.allowed)
        self._checker.asker.take()  # what was paid is not in doubt
        return dict(shares)

    def _relate(self, families: Iterable[list[int]]) -> set[int]:
        """Settle who duplicates or resembles whom. Returns the claims for which that changed."""
        changed = set()
        for family in families:
            found = self._relations_in(family) if len(family) > 1 else {}
            changed |= {at for at in family if found.get(at) != self._relations.pop(at, None)}
            self._relations |= found
        self._checker.asker.take()  # each claim raises its own when it is assessed
        return changed

    def _relations_in(self, family: list[int]) -> dict[int, Relation]:
        """A claim that was paid stands as it did then: later runs are nothing to it."""
        giving_way = {at for at in family if self._gives_way(at)}
        runs = {at: self._settled[at].run for at in family if at in self._settled}

        def among(members: list[int]) -> dict[int, Relation]:
            cases = {at: self.case(at) for at in members}
            return relate(cases, self.book, self.name, self._is_usable, giving_way, runs.keys())

        found = among(family)
        for run in set(runs.values()):
            earlier = [at for at in family if at >= 0 or self.paid[at].run.number < run]
            if len(earlier) < len(family):
                then = among(earlier)
                for at in (at for at in runs if runs[at] == run):
                    pair = then.get(at, UNRELATED), found.get(at, UNRELATED)
                    found[at] = as_paid(self.cases[at], self._settled[at].claimed, *pair)
        return found

    def _is_usable(self, at: int) -> bool:
        return self._checker.attachment_finding(self.cases[at]) is None

    def _gives_way(self, at: int) -> bool:
        decision = self._decisions.get(at)
        return decision is not None and decision.gives_way and self._is_on_this_evidence(at, decision)

    def _is_on_this_evidence(self, at: int, decision: Decision) -> bool:
        return decision.on_same_files or decision.evidence == self.evidence(at, decision.employee)

    def _with_overruling(self, at: int, verdict: Verdict) -> Verdict:
        """No answer moves an amount that the reviewer has set against the recommendation."""
        now = self.verdicts[at]
        return verdict._replace(decision=now.decision) if now.is_overruled else verdict

    def _with_decision(self, at: int, verdict: Verdict) -> Verdict:
        decision = self._decisions.get(at)
        if decision is None:
            return verdict
        if decision.recommendation == _WHATEVER:
            return verdict._replace(decision=decision)
        successor = self.standing(at).gave_way_to
        if decision.recommendation != verdict.fingerprint and successor is not None:
            # Its rejection returns for review while the other claim stands: never recommend paying both.
            pair = {at: self.cases[at], successor: self.case(successor)}
            repeat = duplicate(pair, at, successor, "it stands since this claim was rejected", self.name)
            findings = tuple(filter(None, (repeat, self._checker.attachment_finding(self.cases[at]))))
            verdict = verdict._replace(findings=findings, hints=(), recommended="reject", payable=ZERO)
            self._checker.asker.take()
        is_current = decision.recommendation == verdict.fingerprint or (
            decision.outlasts_checks and not self._hangs_on_more(at, verdict)
        )
        if is_current and self._is_on_this_evidence(at, decision):
            return verdict._replace(decision=decision)
        return verdict._replace(stale=decision)

    def _hangs_on_more(self, at: int, verdict: Verdict) -> bool:
        """Whether another claim or a corrected rule, and not the program, may have changed its verdict."""
        pots = {cap.pot for cap in self._assessments[at].shared_caps}
        is_cut_for_others = any(each.code == "over_cap" for each in verdict.findings) and (
            len(self._chains.holders(pots)) > 1 or any(pot in self._paid_shares for pot in pots)
        )
        return is_cut_for_others or any(
            each.code == "duplicate" or (each.rule and each.rule.correction) for each in verdict.findings
        )


def _signatures_of(own: list[tuple[int, ...]], paid: list[Case], at: int) -> tuple[int, ...]:
    return own[at] if at >= 0 else signatures(paid[at], own_packet=False)


def _pots_of(assessments: list[Assessment], at: int) -> list[Hashable]:
    return [cap.pot for cap in assessments[at].shared_caps]
