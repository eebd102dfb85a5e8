"""A provided meal (`subject`) takes `value` off a per diem: an amount, or a percent where `field` says so."""

import re
from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Rule
from auditcore.rules import counts, per_diem
from auditcore.rules.alternatives import binds
from auditcore.rules.kind import DATES, Field, RuleKind, Rules, figure_field, number, rule_figure
from auditcore.rules.tally import Check, Deduction
from auditcore.rules.whereabouts import cells_of, flag
from auditcore.subjects import covers
from auditcore.text import count, fold
from auditcore.text.money import ZERO
from auditcore.wording import Phrase, Proposal, joined, known, reservations

_PROVIDED = re.compile(
    r"\b(?:provided|included|incl|includes|supplied|catered|covered|free|hosted|paid (?:for )?by)\b", re.I
)
_DENIED = re.compile(r"\b(?:no|not|none|without)\b", re.IGNORECASE)
_DAILY = re.compile(
    r"\b(?:daily|(?:each|every|all|both|per) (?:\w+ )?(?:days?|mornings?|evenings?))\b", re.IGNORECASE
)
_ON_ONE_DAY = re.compile(r"\bon (?:the |day )?(?:\d|first|last|second|\w+day\b)(?!.*\band\b)", re.IGNORECASE)
_MEALS = ("breakfast", "lunch", "dinner")


def _read(phrase: Phrase) -> Iterator[Proposal]:
    said = joined(phrase.words, phrase.labels, phrase.lead.opened())
    around = joined(said, phrase.heading, phrase.earlier.words if phrase.earlier else ())
    if not (said.has("LESS") and around.has("PER_DIEM PROVIDED") and phrase.spans.has("MONEY PERCENT")):
        return
    for piece in phrase.pieces("MONEY PERCENT"):
        meals = [span.topic for span in joined(piece.spans.opened(), phrase.labels) if span.topic in _MEALS]
        for meal in meals or (["meal"] if any(each.is_a("meal") for each in known(said)) else []):
            is_share = piece.figure.has("PERCENT")
            rule = Rule(
                "provided_meal",
                piece.figure.value,
                meal,
                currency=piece.figure.unit,
                field="percent" if is_share else None,
            )
            yield Proposal(
                rule,
                "a provided meal comes off",
                joined([piece.figure], said.tagged("LESS")),
                reservations(phrase),
            )


def _check(check: Check, rules: Rules) -> None:
    for rule in rules:
        for meal in [each for each in _MEALS if each in (rule.subject or "")] or (*_MEALS, "meal"):
            if (times := _times(check, rule, meal)) and binds(rule, check.case, check.book):
                words = f"{count(times, meal, 'lunches' * (meal == 'lunch'))} provided"
                if rule.field == "percent":
                    check.deductions += (Deduction(words, rule, days=times * (rule.value or ZERO) / 100),)
                else:
                    each = check.book.figure(rule, check.case) or ZERO
                    check.deductions += (Deduction(words, rule, amount=times * each),)


def _times(check: Check, rule: Rule, meal: str) -> int:
    """How often the claim says that this meal was provided: in a column of its own, or in words."""
    case = check.case
    cells = list(cells_of(case, check.book))
    counted = [cell for header, cell in cells if meal in fold(header) and cell.isdecimal()]
    if counted:
        return int(counted[0])
    texts = [
        *re.split(r"[;.(](?!\d)", case.english),
        *(f"{cell} provided" for header, cell in cells if _PROVIDED.search(header)),
    ]
    said = [
        text for text in texts if meal in text.lower() and _PROVIDED.search(text) and not _DENIED.search(text)
    ]
    if not said and not flag(case, check.book, {meal}):
        return 0
    return _times_in(said[0] if said else "", check, rule, meal)


def _times_in(text: str, check: Check, rule: Rule, meal: str) -> int:
    """From words such as "lunch provided on 2 days", else from the reviewer."""
    days = per_diem.days_of(check).number
    before = counts.number_before(rf"{meal}|days?(?= provided)", text)
    if times := before or counts.number_after(rf"{meal}\w* (?:\w+ )?(?:on|for|x)", text):
        return times
    if days == 1 or _DAILY.search(text):
        return days
    if _ON_ONE_DAY.search(text) or re.search(rf"\ban? (?:\w+ )?{meal}\b", text, re.IGNORECASE):
        return 1
    choices = tuple(Choice(str(each), count(each, "day")) for each in range(1, min(days, 7) + 1))
    doubt = Doubt(
        f"provided {meal}", "claim", f"On how many days was {meal} provided?", choices, "count", "1", rule
    )
    return int(Decimal(check.ask(doubt) or 1))


KIND = RuleKind(
    "provided_meal",
    "Deduction from a per diem for a provided meal",
    (
        Field("subject", "Meal", "text", "Which meal, such as lunch; empty for any:"),
        figure_field("The amount or percentage that comes off:"),
        Field("field", "The figure is", "option", options=("amount", "percent")),
        *DATES,
    ),
    lambda rule: (
        f"per diem: less {f'{number(rule.value)}%' if rule.field == 'percent' else rule_figure(rule)} "
        f"for a provided {rule.subject or 'meal'}"
    ),
    _check,
    cuts=True,
    bears_on=lambda rule, expense: covers("per diem", expense),
    patterns=_read,
)
