"""One claim through every check that needs no other claim's allowed amount."""

from decimal import Decimal
from typing import NamedTuple

from auditcore.audit import hints
from auditcore.audit.duplicates import Standing
from auditcore.model.findings import Finding
from auditcore.rules import amounts, caps, exclusions, paperwork
from auditcore.rules.approvals import approval_check
from auditcore.rules.attachments import attachment_finding
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Covering, Rulebook
from auditcore.text.money import ZERO


class Assessment(NamedTuple):
    payable: Decimal
    findings: tuple[Finding, ...] = ()
    hints: tuple[Finding, ...] = ()
    shared_caps: tuple[caps.Cap, ...] = ()  # still to be applied, in date order


class Tally:
    """The amount still payable, and what brought it there."""

    __slots__ = ("findings", "hints", "payable")

    def __init__(
        self, payable: Decimal, findings: tuple[Finding, ...] = (), hints: tuple[Finding, ...] = ()
    ) -> None:
        self.payable, self.findings, self.hints = payable, findings, hints

    def add(self, finding: Finding | None, hint: Finding | None = None) -> None:
        """A limit that takes nothing off is neither a finding nor a hint."""
        if finding and (finding.limit is None or finding.limit < self.payable):
            self.findings += (finding,)
            if finding.limit is not None:
                self.payable = max(finding.limit, ZERO)
        if hint and (hint.limit is None or hint.limit < self.payable):
            self.hints += (hint,)

    def apply_cap(self, case: Case, cap: caps.Cap, used: Decimal = ZERO) -> None:
        for finding in caps.over_cap(case, cap, self.payable, used):
            if finding.code == "over_cap":
                self.add(finding)
            else:
                self.add(None, finding)


def assess(case: Case, standing: Standing, book: Rulebook) -> Assessment:
    rules = book.covering(case.expense)
    tally = Tally((case.claim.amount or ZERO) if case.amount is None else case.amount)
    if case.amount is None:
        tally.add(paperwork.amount_finding(case))
    if tally.payable < 0:  # a refund needs no receipt, but gives back room under a cap
        shared = [cap for cap in caps.caps_of(case, rules, book) if cap.pot] if "cap" in rules else []
        return Assessment(tally.payable, tally.findings, (), tuple(shared) if case.amount else ())
    tally.add(attachment_finding(case, rules, book))
    shared = _limit(case, standing, rules, book, tally) if case.amount else []
    if "approval" in rules or case.claim.approval:
        tally.add(*approval_check(case, rules, book))
    if "deadline" in rules:
        tally.add(*paperwork.late(case, rules, book))
    if "claim_field" in rules:
        tally.findings += tuple(paperwork.missing_information(case, rules, book))
    if case.receipts:
        tally.hints += tuple(hints.receipt_hints(case, standing.shared))
    tally.hints += tuple(hints.claim_hints(case, rules, book))
    return Assessment(tally.payable, tally.findings, tally.hints, tuple(shared))


def _limit(case: Case, standing: Standing, rules: Covering, book: Rulebook, tally: Tally) -> list[caps.Cap]:
    """Receipt total, excluded lines, tip, mileage, caps. Returns the caps that other claims share."""
    # What the receipt supports: a claimant who left the wine out already is not cut for it again.
    supported = None if case.total is None else case.total - standing.taken
    if case.total is not None and (case.claim.amount or ZERO) > case.total - standing.taken:
        tally.add(amounts.mismatch(case, case.total, standing.taken))
    if book.exclusions:
        supported = _exclude(case, supported, book, tally)
    tip_cut = ZERO
    if "tip" in rules and supported is not None and any(file.receipt.tip for file in case.receipts):
        tip_cut = _limit_tip(case, supported, rules, book, tally)
    if "mileage" in rules and amounts.is_mileage(case):
        _limit_mileage(case, rules, book, tally)
    shared = []
    for cap in caps.caps_of(case, rules, book) if "cap" in rules else ():
        if tip_cut:
            cap = cap._replace(tip_cut=tip_cut)
        if cap.pot is None:
            tally.apply_cap(case, cap)
        else:
            shared.append(cap)
    return shared


def _exclude(case: Case, supported: Decimal | None, book: Rulebook, tally: Tally) -> Decimal | None:
    finding, hint = exclusions.claim_exclusion(case, book)
    if finding or not exclusions.may_list_excluded(case, book):
        tally.add(finding, hint)
        return supported
    lines = exclusions.excluded_lines(case, book)
    if lines is None:
        tally.add(None, hint or exclusions.unpriced_hint(case, book))
        return supported
    if lines.sure and supported is not None:
        finding = exclusions.lines_finding(case, lines.sure, supported, lines.every_line)
        supported = ZERO if lines.every_line else supported - exclusions.price_of(lines.sure)
        before = tally.payable
        tally.add(finding._replace(limit=case.at_home(supported)))
        extras = any(f.receipt.tip or (f.receipt.tax and not f.receipt.tax_included) for f in case.receipts)
        if extras and ZERO < tally.payable < before:
            message = "the tax and tip on the excluded lines were not taken off"
            tally.add(
                None, Finding("tax_on_excluded", message, marks=finding.marks, supply="a corrected claim")
            )
    if lines.unsure:
        tally.add(None, exclusions.lines_hint(case, lines.unsure, tally.payable))
    return supported


def _limit_tip(case: Case, supported: Decimal, rules: Covering, book: Rulebook, tally: Tally) -> Decimal:
    """Returns the part of the tip that is not paid."""
    choice, cut = book.choose(amounts.tip_rules(case, rules), case), ZERO
    for rule in choice:
        if rule and (over := amounts.tip_excess(case, rule)):
            finding = over[1]._replace(limit=case.at_home(supported - over[0]))
            if rule is choice.sure and not any(file.rests_on_ocr for file in case.receipts):
                tally.add(finding)
                cut = over[0]
            else:
                tally.add(None, _as_hint(finding, "tip_may_be_over", "the tip may be over the limit"))
    return cut


def _limit_mileage(case: Case, rules: Covering, book: Rulebook, tally: Tally) -> None:
    choice = book.choose(amounts.mileage_rules(case, rules), case)
    if choice.sure:
        finding = amounts.mileage(case, choice.sure, book)
        message = "the mileage rate was not checked, since the claim gives no distance"
        unchecked = Finding("mileage_unchecked", message, rule=choice.sure, supply="the distance")
        tally.add(finding, None if finding else unchecked)
    if choice.stricter and (finding := amounts.mileage(case, choice.stricter, book)):
        tally.add(None, _as_hint(finding, "lower_mileage_rate", "a lower mileage rate may apply"))


def _as_hint(finding: Finding, code: str, opening: str) -> Finding:
    return finding._replace(code=code, title=f"{opening}:{finding.message.partition(':')[2]}")
