"""One claim through every check that needs no other claim's allowed amount."""

from decimal import Decimal
from typing import NamedTuple

from auditcore.audit import hints
from auditcore.audit.duplicates import Standing
from auditcore.model.findings import Finding
from auditcore.rules import (
    KINDS,
    Cap,
    Case,
    Check,
    Rulebook,
    attachment_finding,
    check_amount,
    check_refusal,
    check_total,
    with_subject,
)

_CHECKS = [(kind.name, kind.check, kind.cuts) for kind in KINDS.values() if kind.check]


class Assessment(NamedTuple):
    payable: Decimal
    findings: tuple[Finding, ...] = ()
    hints: tuple[Finding, ...] = ()
    shared_caps: tuple[Cap, ...] = ()  # still to be applied, in date order


def assess(case: Case, standing: Standing, book: Rulebook) -> Assessment:
    """The attachment, the receipt's total, then each kind of rule in the order of the registry."""
    check = Check(with_subject(case, book), book)
    case = check.case
    if case.amount is None:
        check_amount(check)
    if check.payable < 0:  # a refund needs no receipt, but gives back room under a cap
        return Assessment(check.payable, check.findings, (), shared_caps_of(case, book))
    check.add(attachment_finding(case, book))
    if case.amount:
        check_total(check, standing.taken)
    for kind, apply, cuts in _CHECKS:
        if kind in check.rules and (case.amount or not cuts):
            apply(check, check.rules[kind])
    if case.claim.approval:
        check_refusal(check)
    if case.receipts:
        check.hints += tuple(hints.receipt_hints(case, standing.shared))
    check.hints += tuple(hints.claim_hints(case, book))
    return Assessment(check.payable, check.findings, check.hints, check.shared_caps)


def shared_caps_of(case: Case, book: Rulebook) -> tuple[Cap, ...]:
    """For a claim that only uses or frees a part of them: a refund, or one that is paid already."""
    check, apply = Check(with_subject(case, book), book), KINDS["cap"].check
    if apply and case.amount and "cap" in check.rules:
        apply(check, check.rules["cap"])
    return check.shared_caps
