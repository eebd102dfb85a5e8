"""What the receipt, the tip limit and the mileage rate leave payable."""

from decimal import Decimal

from auditcore import vocabulary
from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules import counts
from auditcore.rules.attachments import unread
from auditcore.rules.case import Case, marks_of
from auditcore.rules.rulebook import Covering, Rulebook
from auditcore.subjects import covers
from auditcore.text import fold
from auditcore.text.money import ZERO, cents, plain

_KM_A_MILE = Decimal("1.609344")
_FARES = vocabulary.load("checks")["mileage"]["fares"]


def mismatch(case: Case, total: Decimal, taken: Decimal) -> Finding:
    """For a claim above its receipt's total, of which earlier claims have `taken` a part."""
    claimed, left = case.claim.amount or ZERO, max(total - taken, ZERO)
    fact = f"claimed {case.shown(claimed)}, and the receipt's total is {case.shown(total)}"
    if case.corrections.total is not None:
        fact += " (set by the reviewer)"
    elif doubtful := [file for file in case.attachments if file.rests_on_ocr]:
        return unread(f"{fact} as read by OCR", doubtful[0], None)._replace(marks=case.total_marks)
    elif others := [file for file in case.attachments if file.is_unread]:
        return unread(f"{fact}, but {others[0].name.rpartition('/')[2]} could not be read", others[0], None)
    arithmetic = f"{case.shown(claimed)} − {case.shown(total)} = {case.shown(claimed - total)} too much"
    if taken:
        fact += f", of which earlier claims take {case.shown(min(taken, total))}"
        arithmetic = f"{case.shown(total)} − {case.shown(min(taken, total))} = {case.shown(left)} left"
    message = f"amount mismatch: {fact}"
    return Finding(
        "amount_mismatch", message, "reduce", case.at_home(left), None, case.total_marks, arithmetic
    )


def tip_excess(case: Case, rule: Rule) -> tuple[Decimal, Finding] | None:
    """The part of the tip above the rule's percentage, in the claim's currency, and its finding."""
    file = next((file for file in case.receipts if file.receipt.tip and file.receipt.total), None)
    if file is None or rule.value is None:
        return None
    facts = file.receipt
    assert facts.tip and facts.total
    bill, base = facts.total.amount - facts.tip.amount, "bill"
    if rule.before_tax:
        tax = facts.tax or next((other.receipt.tax for other in case.attachments if other.receipt.tax), None)
        bill, base = bill - (tax.amount if tax else ZERO), "bill before tax"
    most = bill * rule.value / 100
    excess = facts.tip.amount - cents(most)
    if excess <= 0 or bill <= 0:
        return None
    percent, tip = f"{rule.value.normalize():f}%", case.shown(facts.tip.amount)
    return excess, Finding(
        "tip_over_limit",
        f"tip limit exceeded: the tip is {tip}, and {percent} of the {base} is {case.shown(most)}",
        "reduce",
        rule=rule,
        marks=marks_of(file, facts.tip, facts.total, facts.tax if rule.before_tax else None),
        arithmetic=f"{tip} − {percent} × {case.shown(bill)} = {case.shown(excess)} too much",
    )


def tip_rules(case: Case, rules: Covering) -> list[Rule]:
    """A limit for taxi tips does not bind a restaurant's, and replaces the general one for a taxi."""
    general = [rule for rule in rules["tip"] if fold(rule.subject or "tip") in ("tip", "gratuity")]
    own = [rule for rule in rules["tip"] if rule not in general and covers(rule.subject or "", case.expense)]
    return own if any(rule.condition is None for rule in own) else own + general


def is_mileage(case: Case) -> bool:
    if covers("mileage", case.expense):
        return True
    if not case.claim.distance or case.receipts or case.claim.merchant:
        return False
    return not any(covers(fare, case.expense) for fare in _FARES)


def mileage_rules(case: Case, rules: Covering) -> list[Rule]:
    """The rates for the vehicle that the claim names, else all of them."""
    said = f" {fold(f'{case.claim.category} {case.remarks}')} "
    named = [
        rule
        for rule in rules["mileage"]
        if rule.subject and rule.subject != "mileage" and f" {fold(rule.subject)} " in said
    ]
    found = named or list(rules["mileage"])
    unit = case.claim.distance_unit
    return [rule for rule in found if rule.per == unit] or found


def mileage(case: Case, rule: Rule, book: Rulebook) -> Finding | None:
    """The limit that distance × rate sets; None where the distance is not known."""
    distance, rate = counts.distance(case), book.figure(rule, case)
    if distance is None or rate is None:
        return None
    unit = rule.per or distance.unit or "mile"
    length, shown = distance.length, f"{distance.length.normalize():f} {_plural(distance.unit or unit)}"
    if distance.unit and distance.unit != unit:
        length = length * _KM_A_MILE if unit == "km" else length / _KM_A_MILE
        shown += f" ({plain(length)} {_plural(unit)})"
    each = plain(rate) if rate == cents(rate) else f"{round(rate, 4).normalize():f}"
    arithmetic = f"{shown} × {each} = {plain(length * rate)}"
    message = f"mileage rate exceeded: {arithmetic} (distance {distance.source})"
    return Finding("mileage_over_rate", message, "reduce", cents(length * rate), rule, (), arithmetic)


def _plural(unit: str) -> str:
    return "km" if unit == "km" else "miles"
