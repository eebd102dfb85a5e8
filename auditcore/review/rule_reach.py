"""How many claims each rule touches."""

from collections import Counter

from auditcore.audit import Audit
from auditcore.model.rules import Rule
from auditcore.subjects import covers


def claims_touched(audit: Audit) -> tuple[Counter[Rule], Counter[Rule]]:
    """For each rule, how many claims it bears on, and on how many it gives a finding."""
    bearing, flagging = Counter[Rule](), Counter[Rule]()
    for expense, claims in Counter(case.expense for case in audit.cases).items():
        for kind, rules in audit.book.covering(expense).items():
            subject = "mileage" if kind.startswith("mileage") else ""
            if kind != "prohibited" and (not subject or covers(subject, expense)):
                bearing.update(dict.fromkeys(rules, claims))
    for verdict in audit.verdicts:
        if verdict.findings:
            flagging.update(
                {each.rule for each in verdict.findings if each.rule and each.effect != "approve"}
            )
    return bearing | flagging, flagging
