"""Deadlines for claims, apart from payment times, booking notice and retention periods."""

import re
from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import Span, figures
from auditcore.policy.recognisers import circumstances
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.wording import cue, pattern

_WITHIN = pattern(
    r"\b(?:within|inside|in|(?:no|not)\ (?:later|more)\ than|by|have|has|at\ most|up\ to|maximum(?:\ of)?|max|due|is|of)\ (?:the\ (?:next|first)\ |a\ (?:period|maximum)\ of\ )?$|^$"
)
_PAST = pattern(
    r"\b(?:after|older\ than|more\ than|later\ than|over|beyond|past|exceeding|outside(?:\ of)?)\ (?:the\ )?$"
)
_REFUSED = pattern(
    r"\b(?:will|shall|are|is|do|does|can|must)\ ?(?:not|never|no\ longer)\b|\bnot\ (?:be\ )?{paid}|{forbidden}|{unpaid}|\b(?:late|forfeit\w*|void|expired?|held|lapses?)\b"
)
_MAYBE = pattern(r"\b(?:may|might|could|risk|discretion|taxable)\b")
_HANDING_IN = pattern(
    r"\b(?:submit\w*|file[ds]?|filing|sen[dt]|hand(?:ed)?\ in|turn(?:ed)?\ in|lodged?|upload\w*|claim(?:ed)?\ (?:it|them|within|your|expenses)|be\ (?:claimed|made|received|entered|reported|presented|requested)|reach|due|deadline|get\ .{{0,30}}\ in)\b"
)
_FROM_SUBMISSION = pattern(
    r"\ (?:of|after|from|following)\ (?:the\ |its\ |your\ |their\ |final\ |manager\ )?(?:date\ of\ )?{from_submission}"
)
_NOTICE = pattern(r"'?\ (?:in\ advance|before|prior|ahead|notice)")
_NAMED_LIMIT = pattern(r"\ (?:submission|filing|claims?)\ (?:deadline|window|limit|period)|\ deadline")


def read_deadlines(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    start = 0
    for span in figures(text).periods:
        yield from _deadline(span, text[start : span.start], statement)
        start = span.end


def _last_action(text: str) -> str | None:
    """Whose clock runs: the claimant's or the payer's, by the verb nearest the figure."""
    found = [(m.end(), "claim") for m in _HANDING_IN.finditer(text)]
    for verb in cue("paying").finditer(text):
        # "To be reimbursed, …" and "submit for payment" name the aim, not the action.
        if not re.search(r"(?i)\b(?:to be|to get|for|to)\s$", text[: verb.start()]):
            found.append((verb.start(), "pay"))
    return max(found)[1] if found else None


def _action(before: str, after: str, statement: Statement) -> str | None:
    if re.match(
        r"(?i) to (?:\w+ and )?(?:submit|file|claim|send|hand|turn|get)", after
    ) or _NAMED_LIMIT.match(after):
        return "claim"
    if own := _last_action(before):
        return own
    if re.search(r"(?i)\b(?:have|has) $", before) and _HANDING_IN.search(after):
        return "claim"
    if _HANDING_IN.search(after) and not before.strip().count(" "):
        return "claim"
    labels = [frame.text for frame in statement.frames[:3] if frame.kind != "title"]
    if re.search(r"(?i)\b(?:submissions?|claims?|expenses|reports?)\b", before):
        return "claim"
    if cue("verb").search(before) and not re.search(r"(?i)\b(?:have|has|is) $", before):
        return None
    for label in labels:
        if said := _last_action(label) or ("claim" if cue("deadline_title").search(label) else None):
            return said
    return None


def _deadline(span: Span, before: str, statement: Statement) -> Iterator[Reading]:
    text = statement.text
    after = text[span.end :]
    if (
        _NOTICE.match(after)
        or cue("mishap").search(before)
        or (cue("other_clock").search(before[-60:]) and not _HANDING_IN.search(before[-40:]))
    ):
        return
    is_within = _WITHIN.search(before) or _NAMED_LIMIT.match(after)
    is_cut_off = not is_within and bool(_PAST.search(before))
    if is_cut_off:
        said = f"{text} {statement.lead}"
        is_claim = cue("submitting").search(before) or re.search(r"(?i)older than|\bold\b|anything", text)
        if (
            not is_claim
            or not _REFUSED.search(said)
            or _MAYBE.search(text)
            or "(" in before[before.rfind(")") + 1 :]
        ):
            return
    elif not is_within:
        return
    elif (action := _action(before, after, statement)) != "claim" or _FROM_SUBMISSION.match(after):
        if action is not None:
            yield Understood(enforced=False)
        return
    if span.value < 1 or span.value % 1:
        return
    conditions = [c for c in circumstances.conditions_in(text, cases=False) if c.about == "trip"]
    if start := cue("unseen_start").search(after[:50]):
        conditions.append(Condition(f"counted from the {start[0]}", "case"))
    if (exception := circumstances.exception_in(after)).lower().startswith(("unless", "except")):
        conditions.append(Condition(exception, "exception"))
    days = Decimal(int(span.value))
    rule = Rule("deadline", days, condition=circumstances.all_of(conditions), working_days=span.working_days)
    yield Found(rule, span.written, "cut-off" if is_cut_off else "plain")
    if cue("where_possible").search(text):
        yield Doubt("it is worded as advice")
