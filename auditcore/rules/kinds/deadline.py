"""At most `value` days from the expense to its submission."""

import datetime

from auditcore.model.findings import Finding
from auditcore.rules.alternatives import choose
from auditcore.rules.kind import DATES, SUBJECT, Field, RuleKind, Rules, about, figure_field, number
from auditcore.rules.rulebook import most_specific
from auditcore.rules.tally import Check
from auditcore.text import count


def _check(check: Check, rules: Rules) -> None:
    spent, submitted = check.case.claim.date, check.case.claim.submitted
    if not spent or not submitted:
        check.hint(Finding("deadline_unchecked", "deadline not checked", detail="a date is missing"))
        return
    if all((submitted - spent).days <= (rule.value or 0) for rule in rules):
        return
    chosen = choose(most_specific(rules), check.case, check.book)
    for rule in filter(None, chosen):
        if (days := _days_after(spent, submitted, rule.working_days)) > (rule.value or 0):
            taken = count(days, "working day" if rule.working_days else "day")
            detail = f"it came {taken} after the expense, and the policy allows {number(rule.value)}"
            finding = Finding(
                "late", "late submission", rule=rule, supply="an exception to the deadline", detail=detail
            )
            if rule is chosen.sure:
                check.add(finding)
            else:
                check.hint(finding._replace(code="may_be_late", title="may be late"))
            return


def _days_after(first: datetime.date, last: datetime.date, working_only: bool) -> int:
    days = (last - first).days
    if not working_only:
        return days
    weeks, rest = divmod(days, 7)
    return 5 * weeks + sum((first.weekday() + day) % 7 < 5 for day in range(1, rest + 1))


KIND = RuleKind(
    "deadline",
    "Deadline in days",
    (
        SUBJECT,
        figure_field("The number of days:"),
        Field("working_days", "Working days only", "switch"),
        *DATES,
    ),
    lambda rule: f"{about(rule)}: submit within {number(rule.value)} {'working ' * rule.working_days}days",
    _check,
    lacks=lambda _, roles: (
        "date" if "date" not in roles else "" if "submitted" in roles else "submitted date"
    ),
)
