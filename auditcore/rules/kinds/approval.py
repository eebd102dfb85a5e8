"""Approval is required above `value`; 0 is always."""

from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import binds
from auditcore.rules.approvals import APPROVAL, is_approved, is_refused
from auditcore.rules.kind import DATES, INCLUSIVE, SUBJECT, RuleKind, Rules, about, figure_field, threshold
from auditcore.rules.tally import Check
from auditcore.text import shorten


def _check(check: Check, rules: Rules) -> None:
    case, book = check.case, check.book
    above = [
        rule for rule in rules if (case.amount is not None or not rule.value) and book.is_above(rule, case)
    ]
    if not above or is_refused(case):
        return
    bound = {rule: binds(rule, case, book) for rule in above}
    rule = max(above, key=lambda rule: (bound[rule] is True, bound[rule] is None, rule.value or 0))
    if bound[rule] is False or is_approved(check, rule):
        return
    detail = f"{_scope(rule, check)} needs approval, and none is recorded"
    detail += f' (the claim is marked "{shorten(case.claim.approval)}")' * bool(case.claim.approval)
    finding = Finding("approval_missing", "approval missing", rule=rule, supply=APPROVAL, detail=detail)
    if bound[rule]:
        check.add(finding)
    else:
        check.hint(finding._replace(code="approval_may_be_needed", title="approval may be needed"))


def _scope(rule: Rule, check: Check) -> str:
    figure = check.book.figure(rule, check.case)
    if not figure:
        return about(rule)
    bound = (
        f"of {check.case.money(figure)} or more" if rule.inclusive else f"above {check.case.money(figure)}"
    )
    return (
        f"{rule.subject or 'an expense'} {bound}"
        + " a person" * rule.per_person
        + " a night" * (rule.per == "night")
    )


KIND = RuleKind(
    "approval",
    "Approval required above an amount",
    (SUBJECT, figure_field("The amount above which it is required; 0 for always:"), INCLUSIVE, *DATES),
    lambda rule: f"{about(rule)}: approval is required{threshold(rule)}",
    _check,
    lacks=lambda rule, roles: "" if rule.value or rule.subject or "approval" in roles else "approval",
)
