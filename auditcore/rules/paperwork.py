"""The claim's own cells: its amount, its dates, and what the policy wants stated."""

import datetime
from collections.abc import Iterator

from auditcore.model.findings import Finding
from auditcore.rules.case import Case
from auditcore.rules.conditions import binds
from auditcore.rules.rulebook import Covering, Rulebook, most_specific
from auditcore.text import count, fold, shorten
from auditcore.text.money import named_currency

_NOTHING = ("", "n a", "na", "none", "tbd", "tbc")


def amount_finding(case: Case) -> Finding:
    """Why a claim has no amount in the home currency."""
    claim = case.claim
    if claim.amount is None:
        cell = (
            f'the amount "{shorten(claim.amount_cell)}" cannot be read'
            if claim.amount_cell
            else 'the amount is blank ("")'
        )
        return Finding("invalid_claim", f"invalid claim: {cell}", supply="the amount claimed")
    currency = named_currency(claim.currency)
    when = f" on or before {claim.date}" if claim.date else ""
    return Finding(
        "no_rate", f"no exchange rate for {currency}{when}", supply=f"an exchange rate for {currency}"
    )


def late(case: Case, rules: Covering, book: Rulebook) -> tuple[Finding | None, Finding | None]:
    """A finding, or else a hint."""
    claim = case.claim
    if not claim.date or not claim.submitted:
        return None, Finding("deadline_unchecked", "the deadline was not checked, since a date is missing")
    choice = book.choose(most_specific(rules["deadline"]), case)
    for rule in choice:
        if rule is None or rule.value is None or (claim.submitted - claim.date).days <= rule.value:
            continue
        days = _days_after(claim.date, claim.submitted, rule.working_days)
        if days > rule.value:
            taken = count(days, "working day" if rule.working_days else "day")
            fact = f"submitted {taken} after the expense, and the policy allows {rule.value:.0f}"
            finding = Finding(
                "late",
                f"late submission: {fact}",
                rule=rule,
                arithmetic=f"{claim.submitted} − {claim.date} = {taken}",
                supply="an exception to the deadline",
            )
            if rule is choice.sure:
                return finding, None
            return None, finding._replace(code="may_be_late", title=f"{fact} in some cases")
    return None, None


def _days_after(first: datetime.date, last: datetime.date, working_only: bool) -> int:
    days = (last - first).days
    if not working_only:
        return days
    weeks, rest = divmod(days, 7)
    return 5 * weeks + sum((first.weekday() + day) % 7 < 5 for day in range(1, rest + 1))


def missing_information(case: Case, rules: Covering, book: Rulebook) -> Iterator[Finding]:
    claim = case.claim
    attendees = claim.attendees_cell or str(claim.attendees or case.corrections.people or "")
    purpose = book.purpose_of(claim) if book.purpose_of else ""
    lacking = {
        "the attendees" if rule.field == "attendees" else "the business purpose": rule
        for rule in rules["claim_field"]
        if fold(attendees if rule.field == "attendees" else purpose) in _NOTHING
        and binds(rule, case)
        and book.is_above(rule, case)
    }
    if lacking:
        fields = " and ".join(lacking)
        message = f"missing information: the claim does not state {fields}"
        yield Finding("missing_information", message, rule=next(iter(lacking.values())), supply=fields)
