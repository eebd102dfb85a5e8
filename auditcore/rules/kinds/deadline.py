"""At most `value` days from the expense to its submission."""

import datetime
from collections.abc import Iterator

from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import choose
from auditcore.rules.kind import DATES, SUBJECT, Field, RuleKind, Rules, about, figure_field, number
from auditcore.rules.rulebook import most_specific
from auditcore.rules.tally import Check
from auditcore.text import count
from auditcore.wording import (
    Phrase,
    Proposal,
    Span,
    Spans,
    all_of,
    exception,
    joined,
    known,
    named,
    opening_case,
    quoted,
    reservations,
    section_of,
    shown_by,
)

_CLAIM = "COST RECEIPT voucher vouchers form forms documentation substantiation paperwork"
_REFUSED = "NOT FORBIDDEN UNPAID late stale expire expires lapse lapses held"
_LONGEST = 366  # days
_SHORTEST_GUESSED = 14
_LASTING = "TOPIC|trip|trips|stay|stays|rentals of|lasting? longer? OVER|than$"  # how long a trip is
_TOO_LATE = "a late claim is refused"
_LOOSE = "a time beside words of claiming"
_OTHER_DOCUMENTS = (
    "travel|trip|purchase|funding request|requests",
    "^DET? invoice|invoices|payment|payments AUX",
)
_NOT_FROM_THE_EXPENSE = (
    "^!ADVANCE? !ADVANCE? ADVANCE",
    "^of|after|from|following DET|PLAIN* submission|submitting|APPROVAL|receiving|receipt_of|approved",
    "^to APPROVAL|review|respond|pay|process",
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    words = phrase.words
    for days in words.tagged("DAYS")[:3]:
        pattern = _pattern(phrase, days)
        if not pattern or days.value > _LONGEST or _is_other_clock(phrase, days):
            continue
        asides = Spans(span for span in phrase.spans if span.inner and days not in span.inner.opened())
        conditions = filter(
            None,
            [
                *shown_by(asides.tagged("CONDITION") or opening_case(phrase.spans)),
                exception(asides.tagged("PROVISO")),
            ],
        )
        own = (each for each in known(words.before(days)) if each.spans.has("COST") and not each.preposition)
        kind = named(words.find("^claims|claim for TOPIC|WORD+ AUX|MUST"))
        subject = next((each.name for each in (*own, *kind) if not each.is_travel), None)
        rule = Rule(
            "deadline",
            days.value,
            subject,
            working_days=days.has("WORKING"),
            condition=all_of([*conditions, *section_of(phrase)]),
        )
        yield Proposal(
            rule, pattern, joined([days], words.tagged("SUBMIT")), [*_doubts(phrase, days, pattern)]
        )


def _pattern(phrase: Phrase, days: Span) -> str:
    words, above = phrase.words, joined(phrase.labels, phrase.lead)
    before, after = words.before(days), words.after(days)
    if before.find("OVER|after DET|PLAIN?$", "longer than$") or (
        after.at(0, "OR_MORE old late") and not before.find("WITHIN$")
    ):
        return _after_a_time(phrase)
    is_within = days.has("WITHIN") or before.find("WITHIN|UP_TO DET|PLAIN|of*$") or after.at(0, "LIMIT")
    # In "where a claim is declined, we say why within a week", nothing is submitted in that time.
    own = phrase.spans.untagged("CONDITION").opened() if days in phrase.spans else words
    is_claimed = own.find("SUBMIT", "get|turn|have DET* RECEIPT|COST in|to")
    is_answer = above.opened().has("SUBMIT") and not phrase.has_verb
    if is_within and (is_claimed or is_answer):
        return "claim within a time"
    if before.find("YOU AUX* GET|got UP_TO?$") and after.has("SUBMIT"):
        return "you have a time to claim"
    if joined(words, above).has("deadline deadlines window due time_limit cut-off cutoff") or (
        is_answer and above.has("ASKS")
    ):
        return "the deadline is a time"
    return _LOOSE if (is_within or _may_be_timed(words, days)) and _is_about_claims(phrase) else ""


def _may_be_timed(words: Spans, days: Span) -> bool:
    is_counted = words.after(days).find("^after|from DET? SINCE_SPENT|COST|IF")
    return bool(is_counted) or (days.value >= _SHORTEST_GUESSED and words.has("claim claims RECEIPT SUBMIT"))


def _after_a_time(phrase: Phrase) -> str:
    words = phrase.words
    if joined(phrase.spans, phrase.labels, phrase.lead).has(_REFUSED) and words.has(f"SUBMIT {_CLAIM} PAY"):
        return _TOO_LATE
    return (
        _LOOSE
        if words.untagged("COST").has("SUBMIT")
        or (words.has("money claim claims RECEIPT") and not words.has("OTHER_CLOCK"))
        else ""
    )


def _is_about_claims(phrase: Phrase) -> bool:
    around = joined(
        phrase.labels, phrase.lead.opened(), phrase.heading, phrase.earlier.words if phrase.earlier else ()
    )
    is_about = around.has("SUBMIT RECEIPT reimbursement reimbursed") or phrase.words.has(f"{_CLAIM} must")
    return is_about and not phrase.spans.has("OTHER_CLOCK EXCESS")


def _is_other_clock(phrase: Phrase, days: Span) -> bool:
    """Whether the time is the payer's, or runs up to the trip, or is for something other than a claim."""
    words = phrase.words
    before, after = words.before(days), words.after(days)
    if after.find(*_NOT_FROM_THE_EXPENSE) or before.find(
        "AT_LEAST$", _LASTING, "^WE will|shall PLAIN? SUPPLY|DEED", "^DET? APPROVER AUX|MUST APPROVAL|CONSULT"
    ):
        return True
    supposed = phrase.spans.find("^CONDITION COMMA").opened() if days in phrase.spans else ()
    acts = (before.without(supposed) or after).tagged("PAYER_ACTS SUBMIT").untagged(
        "COST take"
    ) or phrase.labels.tagged("PAYER_ACTS")
    is_claimants = before.find("MUST receive", "SUBMIT PLAIN|DET|COST|RECEIPT|AND* for|and PAYER_ACTS")
    if acts.at(len(acts) - 1, "PAYER_ACTS") and not is_claimants and not phrase.spans.has(_REFUSED):
        return True
    return words.has("OTHER_CLOCK") and not words.has(_CLAIM)


def _doubts(phrase: Phrase, days: Span, pattern: str) -> Iterator[str]:
    words = phrase.words
    yield from reservations(phrase)
    if other := phrase.spans.tagged("OTHER_CLOCK").untagged("before leave"):
        yield f"{quoted(other)} suggests that the time is for something else"
    is_bare = not words.before(days).has("WORD TOPIC")
    if pattern == _LOOSE or not (words.has(_CLAIM) or is_bare):
        yield "it does not say that a claim is to be made in that time"
    if other := phrase.spans.find(*_OTHER_DOCUMENTS):
        yield f'"{other.text}" may be no claim'
    if phrase.labels.has("APPROVER") or (
        days.value < 5 and not words.untagged("request requests").has(_CLAIM)
    ):
        yield "the time may be an approver's"
    if pattern == _TOO_LATE and words.has("may"):
        yield "a late claim only may be refused"
    if words.after(days).find(
        "^of|after|from DET? end|close of? DET? month|quarter|year|CALENDAR", "statement"
    ):
        yield "the time does not run from the expense"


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
            detail = f"the claim came {taken} after the expense, and the policy allows {number(rule.value)}"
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
    patterns=_read,
)
