"""How long after an expense it may be claimed."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.wording.circumstances import all_of, condition_of, exception
from auditcore.wording.naming import known
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, quoted, reservations
from auditcore.wording.spans import Span, Spans, joined

_CLAIM = "COST RECEIPT voucher vouchers form forms documentation substantiation paperwork"
_REFUSED = "NOT FORBIDDEN UNPAID late stale expire expires lapse lapses held"


def read(phrase: Phrase) -> Iterator[Proposal]:
    words = phrase.words
    for days in words.tagged("DAYS")[:3]:
        pattern = _pattern(phrase, days)
        if not pattern or _is_other_clock(phrase, days):
            continue
        holds = [
            span for span in phrase.spans.tagged("ASIDE") if span.inner and days not in span.inner.opened()
        ]
        conditions = [
            each
            for span in holds
            if span.has("CONDITION")
            for each in condition_of(Spans([span]))
            if each.about != "case"
        ]
        conditions += filter(None, [exception(Spans(holds).tagged("PROVISO"))])
        own = [each for each in known(words.before(days)) if not each.is_travel and not each.preposition]
        subject = own[0].name if own and own[0].spans.has("COST") else None
        rule = Rule(
            "deadline", days.value, subject, working_days=days.has("WORKING"), condition=all_of(conditions)
        )
        yield Proposal(
            rule, pattern, joined([days], words.tagged("SUBMIT WITHIN")), list(_doubts(phrase, days, pattern))
        )


def _pattern(phrase: Phrase, days: Span) -> str:
    words = phrase.words
    before, after = words.before(days), words.after(days)
    above = joined(phrase.labels, phrase.lead)
    is_within = (
        days.has("WITHIN")
        or before.find("WITHIN|UP_TO DET|PLAIN|of*$")
        or after.at(0, "LIMIT deadline window")
    )
    is_past = before.find("OVER|after DET|PLAIN?$") or after.at(0, "OR_MORE old late")
    if is_past and joined(phrase.spans, above).has(_REFUSED) and words.has(f"SUBMIT {_CLAIM} PAY"):
        return "a late claim is refused"
    if is_within and (
        words.has("SUBMIT")
        or words.find("get|turn|have DET* RECEIPT|COST in|to")
        or (above.has("SUBMIT") and not phrase.has_verb)
    ):
        return "claim within a time"
    if before.find("YOU AUX* have|has|get|got UP_TO?$") and after.has("SUBMIT"):
        return "you have a time to claim"
    if joined(before, above).has("deadline deadlines window due time_limit cut-off") and not is_past:
        return "the deadline is a time"
    is_answer = phrase.lead.has("ASKS") and phrase.lead.has("SUBMIT") and not phrase.has_verb
    return "the deadline is a time" if is_answer else ""


def _is_other_clock(phrase: Phrase, days: Span) -> bool:
    """Whether the time is the payer's, or runs up to the trip, or is for something other than a claim."""
    words = phrase.words
    before, after = words.before(days), words.after(days)
    if after.cut(0, 3).has("in_advance advance before prior prior_to ahead notice") or before.cut(-1).has(
        "AT_LEAST"
    ):
        return True
    if after.find(
        "^of|after|from|following DET|PLAIN* submission|submitting|APPROVAL|receiving|receipt_of|approved"
    ):
        return True
    if before.find("^WE will|shall|aims|aim PLAIN? send|SUPPLY"):
        return True
    acts = (before or after).tagged("PAYER_ACTS SUBMIT").untagged("COST take") or phrase.labels.tagged(
        "PAYER_ACTS"
    )
    last = acts[-1] if acts else None
    if last and last.has("PAYER_ACTS") and not before.find("MUST receive") and not phrase.spans.has(_REFUSED):
        return not before.find("SUBMIT PLAIN|DET|COST|RECEIPT|AND* for|and PAYER_ACTS")
    return words.has("OTHER_CLOCK") and not words.has(_CLAIM)


def _doubts(phrase: Phrase, days: Span, pattern: str) -> Iterator[str]:
    words = phrase.words
    yield from reservations(phrase)
    if other := phrase.spans.tagged("OTHER_CLOCK").untagged("before leave"):
        yield f"{quoted(other)} suggests that the time is for something else"
    is_bare = not words.before(days).has("WORD TOPIC") and joined(
        words, phrase.labels, phrase.lead, phrase.heading
    ).has("SUBMIT")
    if not words.has(_CLAIM) and not is_bare and not words.find("WE AUX* NOT PAY"):
        yield "it does not say that a claim is meant"
    if pattern == "a late claim is refused" and words.has("may"):
        yield "a late claim only may be refused"
    if words.after(days).find("^of|after|from DET? end|close of? DET? month|quarter|year|CALENDAR|statement"):
        yield "the time does not run from the expense"
