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
    lead = phrase.lead if not phrase.has_verb else NOTHING
    details = [
        span
        for span in spans.tagged("DETAIL")
        if not spans.before(span).find("for|the|each|all$") or span.value == "purpose"
    ]
    is_demanded = (
        spans.has("MUST")
        or spans.find("^PLAIN|CONDITION|COMMA* STATE")
        or (lead.has("MUST") and lead.has("COST"))
    )
    if (
        not details
        or not is_demanded
        or spans.has("NOT MONEY APPROVAL")
        or spans.find("DETAIL AUX|MUST !be|required")
    ):
        return
    things = [each for each in known(joined(spans, phrase.labels)) if not each.is_travel]
    outer = None if spans.has("EVERY") else from_context(phrase)
    names = things[0].names if things else outer.names if outer and not outer.is_travel else (None,)
    understood = "DETAIL STATE SUPPLY RECEIPT ITEMISED FIELD TOPIC COMPANY short brief number project"
    doubts = reservations(phrase) + leftovers(spans, understood)
    for detail in details:
        is_stated = (
            spans.has("STATE")
            or lead.has("STATE")
            or spans.find("COST|TOPIC MUST")
            or spans.find("DETAIL AUX MUST")
        )
        for name in names if is_stated else ():
            rule = Rule(
                "claim_field",
                subject=name or ("meal" if detail.value == "attendees" else None),
                field=detail.value,
            )
            yield Proposal(rule, "a claim must state a detail", joined([detail]), list(doubts))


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
