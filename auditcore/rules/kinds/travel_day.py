"""The first and last day of a per diem are paid at `value` percent."""

import re
from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.questions import Doubt
from auditcore.model.rules import Rule
from auditcore.rules import counts, per_diem
from auditcore.rules.alternatives import binds
from auditcore.rules.asking import yes_or_no
from auditcore.rules.kind import DATES, RuleKind, Rules, figure_field, number
from auditcore.rules.tally import Check, Deduction
from auditcore.subjects import covers
from auditcore.text import count, person_key
from auditcore.text.money import ZERO
from auditcore.wording import Phrase, Proposal, joined, reservations

_AN_END = re.compile(
    r"\b(?:depart|return|arriv|outbound|homeward|(?:first|last|final|travel) day|day 1\b|day (\d+) of \1\b)",
    re.I,
)
_FULL = re.compile(r"\b(?:full|whole|middle) days?\b", re.IGNORECASE)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    said = joined(phrase.words, phrase.labels)
    days = said.tagged("TRAVEL_DAY") or said.find(
        "first|the_first|departure|arrival|outward|outbound !COMMA|PERCENT* "
        "last|return|final|departure day|days",
        "day|days !COMMA* leave|depart|departure|arrive|outward !COMMA|PERCENT* return|back|home|leave",
    )
    share = phrase.spans.first("PERCENT")
    if days and (share or said.has("half")) and not said.has("TIP"):
        value = share.value if share else Decimal(50)
        rule = Rule("travel_day", 100 - value if said.has("LESS") and said.has("by") else value, "per diem")
        phrase.taken.update(phrase.spans.tagged("MONEY"))  # "75%, which is $45" only works it out
        yield Proposal(
            rule,
            "first and last day at a percentage",
            joined([share] if share else (), days),
            reservations(phrase),
        )


def _check(check: Check, rules: Rules) -> None:
    rule = next((rule for rule in rules if binds(rule, check.case, check.book)), None)
    if rule and (days := _travel_days(check, rule)):
        words = f"{count(days, 'travel day')} at {number(rule.value)}%"
        check.deductions += (Deduction(words, rule, days * (100 - (rule.value or ZERO)) / 100),)


def _travel_days(check: Check, rule: Rule) -> int:
    claim, remarks = check.case.claim, check.case.english
    if _FULL.search(remarks) and not _AN_END.search(remarks):
        return 0
    days = per_diem.days_of(check)
    if days.number > 1:
        return 2
    if (trip := counts.dates_described(claim)) and claim.date:
        return int(claim.date in trip)
    if _AN_END.search(remarks):
        return 1
    dates = check.book.once(per_diem.claimed_on).get(person_key(claim.employee), {})
    if claim.date and claim.date in dates:  # the ends of a run of days, unless the month cuts it off
        open_sides = [
            day for day in (claim.date - per_diem.DAY, claim.date + per_diem.DAY) if day not in dates
        ]
        if len(open_sides) < 2 and all(day.month == claim.date.month for day in open_sides):
            return len(open_sides)
    choices = yes_or_no(f"pay {number(rule.value)}%", "it was a full day")
    text = "Is this per diem for the first or last day of a trip?"
    return int(check.ask(Doubt("travel day", "claim", text, choices, rule=rule)) == "yes")


KIND = RuleKind(
    "travel_day",
    "Share of a per diem on the first and last day",
    (figure_field("The percentage that is paid:"), *DATES),
    lambda rule: f"per diem: {number(rule.value)}% on the first and last day",
    _check,
    cuts=True,
    bears_on=lambda rule, expense: covers("per diem", expense),
    patterns=_read,
)
