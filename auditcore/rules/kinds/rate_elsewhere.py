"""A cap or mileage rate (`field`) whose figure the policy leaves to someone else. The reviewer gives it."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Per, Rule
from auditcore.rules import counts
from auditcore.rules.asking import rules_key
from auditcore.rules.kind import DATES, SUBJECT, RuleKind, Rules, by_subject, option_field
from auditcore.rules.kinds.cap import PERIODS
from auditcore.rules.kinds.mileage import UNIT, is_mileage
from auditcore.rules.tally import Check
from auditcore.text import shorten
from auditcore.wording import NOTHING, Named, Phrase, Proposal, from_context, joined, known, reservations

_UNCHECKED = (Choice("none", "Leave it unchecked"),)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    rate, said = (
        phrase.spans.untagged("REMARK").opened().tagged("OFFICIAL_RATE"),
        joined(phrase.words, phrase.labels),
    )
    if not rate or said.has("MONEY"):
        return
    expense = next(iter(known(phrase.spans)), None) or from_context(phrase) or Named((), NOTHING, "")
    distances: list[Per] = [span.value for span in said if span.value in ("mile", "km")]
    if distances or expense.is_a("mileage") or "mileage" in rate.text.lower():
        rule = Rule(
            "rate_elsewhere", subject="mileage", per=distances[0] if distances else "mile", field="mileage"
        )
    elif expense.is_a("hotel, meal"):
        rule = Rule(
            "rate_elsewhere",
            subject=expense.name,
            per="night" if expense.is_a("hotel") else "day",
            field="cap",
        )
    elif said.has("PER_DIEM") or "diem" in rate.text.lower():
        rule = Rule("rate_elsewhere", subject="per diem", per="day", field="cap")
    else:
        return
    yield Proposal(rule, "paid at an official rate", rate, reservations(phrase))


def _check(check: Check, rules: Rules) -> None:
    for rule in rules:
        kind = "mileage" if rule.field == "mileage" else "cap"
        stated = check.rules.get(kind, ())
        is_stated = any(
            kind == "mileage" or (each.subject, each.condition) == (rule.subject, rule.condition)
            for each in stated
        )
        if is_stated or (kind == "mileage" and not (is_mileage(check.case) and counts.distance(check.case))):
            continue
        unit: Per = "km" if check.case.claim.distance_unit == "km" else "mile"
        per = rule.per or (unit if kind == "mileage" else "claim")
        year = f" in {check.case.date.year}" if check.case.date else ""  # such rates are set year by year
        quoted = shorten(rule.clause, 120).rstrip(".")
        text = f'The policy says "{quoted}", and gives no figure. What is it per {per}{year}?'
        doubt = Doubt(f"rate:{rules_key([rule])}:{per}{year}", "rule", text, _UNCHECKED, rule=rule)
        answer = check.ask(doubt._replace(figure="rate" if kind == "mileage" else "amount"))
        if answer and answer != "none":
            given = replace(rule, kind=kind, value=Decimal(answer), per=per, field=None)
            check.rules = check.rules | {kind: (*stated, given)}


def _words(rule: Rule) -> str:
    return (
        f"{rule.subject or rule.field}: at a rate{f' per {rule.per}' * bool(rule.per)} that is set elsewhere"
    )


KIND = RuleKind(
    "rate_elsewhere",
    "A cap or rate whose figure is set elsewhere",
    (
        option_field("field", "Which", "cap", "mileage"),
        SUBJECT,
        PERIODS._replace(options=PERIODS.options + UNIT.options, required=False),
        *DATES,
    ),
    _words,
    _check,
    cuts=True,
    bears_on=lambda rule, expense: rule.field == "mileage" or by_subject(rule, expense),
    patterns=_read,
)
