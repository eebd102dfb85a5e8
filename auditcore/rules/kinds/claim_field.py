"""The claim must state `field`: its purpose, or its attendees."""

from collections.abc import Callable, Collection, Iterator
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
from auditcore.wording import NOTHING, Phrase, Proposal, from_context, joined, known, leftovers, reservations

_NOTHING = ("", "n a", "na", "none", "tbd", "tbc")


def _read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    # "For each attendee" names no detail.
    details = [
        each
        for each in spans.tagged("DETAIL")
        if each.value == "purpose" or not spans.before(each).find("for|the|each|all$")
    ]
    if not details or not _is_demanded(phrase):
        return
    expenses = [*known(joined(spans, phrase.labels)), None if spans.has("EVERY") else from_context(phrase)]
    names = next((each.names for each in expenses if each and not each.is_travel), (None,))
    understood = "DETAIL STATE SUPPLY RECEIPT ITEMISED FIELD TOPIC COMPANY short brief number project"
    doubts = reservations(phrase) + leftovers(spans, understood)
    for detail in details:
        for name in names:
            subject = name or ("meal" if detail.value == "attendees" else None)
            rule = Rule("claim_field", subject=subject, field=detail.value)
            yield Proposal(rule, "a claim must state a detail", joined([detail]), [*doubts])


def _is_demanded(phrase: Phrase) -> bool:
    spans, lead = phrase.spans, NOTHING if phrase.has_verb else phrase.lead
    if spans.has("NOT MONEY APPROVAL") or spans.find("DETAIL AUX|MUST !be|required"):
        return False
    is_order = spans.find("MUST", "^PLAIN|CONDITION|COMMA* STATE") or (lead.has("MUST") and lead.has("COST"))
    return bool(is_order and (lead.has("STATE") or spans.find("STATE", "COST|TOPIC MUST", "DETAIL AUX MUST")))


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
    patterns=_read,
)
