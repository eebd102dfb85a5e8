"""From assessments to verdicts: the caps that claims share, and the action to recommend."""

import datetime
from collections.abc import Callable, Hashable, Iterator, Mapping
from decimal import Decimal

from auditcore.audit.assess import Assessment
from auditcore.model.findings import Action, Finding
from auditcore.model.history import Settled
from auditcore.model.verdicts import Verdict
from auditcore.rules import Case, Tally
from auditcore.text.money import ZERO

Used = Mapping[Hashable, Decimal]  # of each shared cap


def settle(
    chain: Mapping[int, tuple[Case, Assessment]],
    paid: Used,
    decided: Callable[[int, Verdict], Verdict],
    settled: Mapping[int, Settled],
) -> Iterator[tuple[int, Verdict]]:
    """Verdicts for claims that share caps. What was paid and is not taken back uses them before any other."""
    verdicts = dict(_in_order(chain, paid, decided, settled))
    kept = {
        at
        for at, each in verdicts.items()
        if at in settled and each.allowed < settled[at].allowed and settled[at].is_kept(each)
    }
    if 0 < len(kept) < len(chain):
        used = {cap.pot: paid.get(cap.pot, ZERO) for _, each in chain.values() for cap in each.shared_caps}
        for at in kept:
            case, assessment = chain[at]
            for pot, cap in {cap.pot: cap for cap in assessment.shared_caps}.items():
                used[pot] += cap.share(case, settled[at].allowed)
        others = {at: each for at, each in chain.items() if at not in kept}
        verdicts.update(_in_order(others, used, decided, settled))
    return iter(verdicts.items())


def _in_order(
    chain: Mapping[int, tuple[Case, Assessment]],
    paid: Used,
    decided: Callable[[int, Verdict], Verdict],
    settled: Mapping[int, Settled],
) -> Iterator[tuple[int, Verdict]]:
    """By date, then in file order."""
    used: dict[Hashable, Decimal] = {}
    for at in sorted(chain, key=lambda at: (chain[at][0].claim.date or datetime.date.max, at)):
        case, assessment = chain[at]
        pots = {cap.pot: cap for cap in assessment.shared_caps}
        for pot in pots.keys() - used.keys():
            used[pot] = paid.get(pot, ZERO)
        before = used
        if at in settled:  # other packets' runs leave it the room that it had when it was paid
            room = {pot: cap.each - cap.share(case, settled[at].payable) for pot, cap in pots.items()}
            before = {pot: min(used[pot], max(used[pot] - paid.get(pot, ZERO), room[pot])) for pot in pots}
        verdict = decided(at, verdict_of(case, assessment, before))
        for pot, cap in pots.items():
            used[pot] += cap.share(case, verdict.allowed)
        yield at, verdict


def verdict_of(case: Case, assessment: Assessment, used: Used) -> Verdict:
    payable, findings, hints, shared_caps = assessment
    if shared_caps or case.corrections.raised:
        tally = Tally(case, payable, findings, hints)
        for cap in shared_caps if payable > 0 else ():
            cap.apply(tally, used.get(cap.pot, ZERO))
        _raise_hints(tally, case.corrections.raised)
        payable, findings, hints = tally.payable, tally.findings, tally.hints
    counted = case.amount is not None or case.claim.amount is None
    amount = (case.claim.amount or ZERO) if case.amount is None else case.amount
    action = _recommend(findings, payable) if findings else "approve"
    return Verdict(case.claim, case.attachments, amount, counted, findings, hints, action, payable)


def allowed_alone(case: Case, assessment: Assessment) -> Decimal:
    return verdict_of(case, assessment, {}).allowed


def _raise_hints(tally: Tally, codes: tuple[str, ...]) -> None:
    raised = [hint for hint in tally.hints if hint.code in codes]
    if raised:
        tally.hints = tuple(hint for hint in tally.hints if hint.code not in codes)
    for hint in raised:
        tally.add(hint._replace(title="raised by the reviewer", detail=hint.message))


def _recommend(findings: tuple[Finding, ...], payable: Decimal) -> Action:
    """Reject outranks hold, which outranks reduce; a reduction to nothing is a reject."""
    effects = {finding.effect for finding in findings}
    if "reject" in effects or ("reduce" in effects and payable == 0):
        return "reject"
    return "hold" if "hold" in effects else "reduce" if "reduce" in effects else "approve"
