"""Runs every recogniser over one statement, and judges a statement that none of them reads."""

from auditcore.policy.layout.passages import Passage
from auditcore.policy.layout.statements import (
    Statement,
)
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import naming
from auditcore.policy.recognisers.amendments import read_amendments, read_definitions, read_provisos
from auditcore.policy.recognisers.amounts import read_amounts
from auditcore.policy.recognisers.approvals import read_approvals
from auditcore.policy.recognisers.deadlines import read_deadlines
from auditcore.policy.recognisers.details import read_details
from auditcore.policy.recognisers.documents import read_receipt_fields, read_refused_documents
from auditcore.policy.recognisers.exclusions import read_exclusions
from auditcore.policy.recognisers.readings import (
    Amendment,
    Doubt,
    Found,
    Reading,
    Understood,
)
from auditcore.policy.recognisers.receipts import read_receipts
from auditcore.policy.recognisers.refusals import refusing_frame
from auditcore.policy.recognisers.tips import read_tips
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

_CUT_TO_CAP = pattern(
    r"\b(?:reduced|cut|capped|only\ up|paid\ up|reimbursed\ up)\ (?:to|at)\ the\ (?:\w+\ )?{limit_word}$"
)
_TWICE = pattern(r"{twice}(?!\ (?:a|per|each|monthly)\b)")


def recognise(statement: Statement, passage: Passage) -> list[Reading]:
    if cue("history").search(statement.heading):
        return [Understood(enforced=False)]
    readings = [*read_amounts(statement), *read_tips(statement), *read_deadlines(statement)]
    if not figures(statement.text).amounts and not _has(Found, readings):
        readings += [*read_amendments(statement), *read_definitions(statement)]
    papers = [
        *read_refused_documents(statement),
        *read_receipt_fields(statement),
        *read_receipts(statement),
        *read_details(statement),
    ]
    if not _has(Amendment, readings):
        refusals = list(read_exclusions(statement))
        if _has(Found, readings + papers):
            # The refusal is of what breaks that rule; only a private thing is refused outright beside it.
            refusals = [r for r in refusals if isinstance(r, Found) and _is_private(r, readings)]
        is_refused = any(not isinstance(refusal, Doubt) for refusal in refusals)
        readings += refusals if is_refused else list(read_approvals(statement)) or refusals
    provisos = [each for each in read_provisos(statement) if not (each.subjects and _refuses(readings))]
    return [*(readings + papers or [_unread(statement, passage)]), *provisos]


def _refuses(readings: list[Reading]) -> bool:
    return any(isinstance(each, Found) and each.rule.kind == "prohibited" for each in readings)


def _is_private(refusal: Found, others: list[Reading]) -> bool:
    topic = naming.topic_of(refusal.rule.subject or "")
    capped = {naming.topic_of(each.rule.subject or "") for each in others if isinstance(each, Found)}
    return topic is not None and is_private(topic) and topic not in capped


def _unread(statement: Statement, passage: Passage) -> Doubt | Understood:
    """A statement that gave no rule: does it sound like one?"""
    text = statement.text
    is_row_name = passage.form == "row" and not any(frame.kind == "column" for frame in statement.frames)
    if _TWICE.search(passage.text) or cue("receipt_limits").search(text) or _CUT_TO_CAP.search(text):
        return Understood(enforced=True)
    if any(figures(text)):
        return Doubt("it sets a figure that the audit does not check")
    if not statement.earlier and not text.endswith(":") and refusing_frame(statement, loosely=True):
        return Doubt("it is listed as not paid for, but names no one thing")
    if text.endswith((":", "?")) or cue("housekeeping").search(text) or is_row_name:
        return Understood(enforced=False)
    above = statement.lead
    is_private_thing = any(is_private(mention.topic) for mention in naming.mentions(text))
    is_binding = any(cue(name).search(text) for name in ("binding", "approval", "disowning"))
    if is_private_thing or is_binding or cue("demand").search(above):
        return Doubt("the audit has no check for it")
    return Understood(enforced=False)


def _has(kind: type, readings: list[Reading]) -> bool:
    return any(isinstance(reading, kind) for reading in readings)
