"""The claim must state `field`: its purpose, or its attendees."""

from collections.abc import Callable, Collection
from operator import attrgetter

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import binds
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, Rules, about, option_field, threshold
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.tally import Check
from auditcore.text import fold

_NOTHING = ("", "n a", "na", "none", "tbd", "tbc")


def _check(check: Check, rules: Rules) -> None:
    case, claim, book = check.case, check.case.claim, check.book
    attendees = claim.attendees_cell or str(claim.attendees or case.corrections.people or "")
    lacking = {
        "who attended" if rule.field == "attendees" else "the business purpose": rule
        for rule in rules
        if fold(attendees if rule.field == "attendees" else book.once(_purpose_cell)(claim)) in _NOTHING
        and book.is_above(rule, case)
        and binds(rule, case, book)
    }
    if lacking:
        fields, rule = " and ".join(lacking), next(iter(lacking.values()))
        supply, detail = (
            fields.replace("who attended", "the names of those who attended"),
            f"the claim does not state {fields}",
        )
        check.add(
            Finding("missing_information", "missing information", rule=rule, supply=supply, detail=detail)
        )


def _purpose_cell(book: Rulebook) -> Callable[[Claim], str]:
    """The column headed as the purpose, else the description. Notes are optional by nature."""
    headers, table = set(vocabulary.load("checks")["purpose"]["headers"]), book.table
    for column in table.columns:
        if column.role in ("description", "notes") and not headers.isdisjoint(fold(column.header).split()):
            return attrgetter(column.role)
        if column.header in table.other_headers and "purpose" in fold(column.header):
            position = table.other_headers.index(column.header)
            return lambda claim: claim.others[position]
    return lambda claim: claim.description or claim.notes


def _lacks(rule: Rule, roles: Collection[str | None]) -> str:
    has_it = rule.field in roles or (rule.field != "attendees" and "description" in roles)
    return "" if has_it else rule.field or "purpose"


KIND = RuleKind(
    "claim_field",
    "Something the claim must state",
    (SUBJECT, option_field("field", "Which", "purpose", "attendees"), *DATES),
    lambda rule: f"{about(rule)}: must state the {rule.field}{threshold(rule)}",
    _check,
    lacks=_lacks,
)
