"""Runs the recognisers over each passage, and says which passages are left unchecked."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from auditcore.model.rules import Clause, Rule, Status
from auditcore.policy.layout.passages import Frame, Passage, read_passages
from auditcore.policy.layout.statements import (
    Statement,
    normal,
    normal_frames,
    run_in_heading,
    sentence_statements,
)
from auditcore.policy.layout.tables import row_statements
from auditcore.policy.quantities import figures, has_figure
from auditcore.policy.recognisers import naming
from auditcore.policy.recognisers.amendments import read_amendments, read_definitions, read_provisos
from auditcore.policy.recognisers.amounts import read_amounts
from auditcore.policy.recognisers.approvals import read_approvals
from auditcore.policy.recognisers.deadlines import read_deadlines
from auditcore.policy.recognisers.details import read_details
from auditcore.policy.recognisers.exclusions import read_exclusions, refusing_frame
from auditcore.policy.recognisers.readings import (
    Amendment,
    Definition,
    Doubt,
    Found,
    Proviso,
    Reading,
    Understood,
)
from auditcore.policy.recognisers.receipts import read_receipts
from auditcore.policy.recognisers.tips import read_tips
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

# Keeps the work on one passage bounded, and so the whole reading linear.
LONGEST_PASSAGE = 1000  # characters
_CUT_TO_CAP = pattern(
    r"\b(?:reduced|cut|capped|only\ up|paid\ up|reimbursed\ up)\ (?:to|at)\ the\ (?:\w+\ )?{limit_word}$"
)


@dataclass
class Draft:
    """A clause whose rules may still change in the light of other clauses."""

    passage: Passage
    found: list[Found] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)
    provisos: list[Proviso] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    doubt: str = ""
    built_in: bool = False  # the audit does what it says without a rule of its own

    def clause(self) -> Clause:
        passage = self.passage
        doubt = self.doubt or next(filter(None, (_undecidable(f.rule) for f in self.found)), "")
        status: Status = (
            "unchecked" if doubt else "enforced" if self.found or self.built_in else "informational"
        )
        text = passage.text
        rules = tuple(
            replace(found.rule, line=found.rule.line or passage.line_of(found.anchor), clause=text)
            for found in self.found
        )
        context = " > ".join(frame.text for frame in reversed(passage.frames))
        subjects = [rule.subject for rule in rules if rule.subject]
        if status != "informational":
            subjects += [mention.name for mention in naming.mentions(text[:LONGEST_PASSAGE])]
            subjects = subjects or list(naming.context_subjects(passage.frames))
        first, last = passage.lines[0].number, passage.lines[-1].number
        return Clause(text, first, last, status, rules, context, tuple(dict.fromkeys(subjects)), doubt)


def _undecidable(rule: Rule) -> str:
    condition = rule.condition
    if condition is None or condition.otherwise or (rule.kind == "prohibited" and rule.lifted_by_approval):
        return ""
    is_decided = condition.about not in ("case", "exception")
    return "" if is_decided else f'a packet does not show when this applies: "{condition.text}"'


def read_drafts(text: str) -> Iterator[Draft]:
    labels: tuple[Frame, ...] = ()
    earlier: tuple[str, ...] = ()
    passages = list(read_passages(text))
    for passage, following in zip_longest(passages, passages[1:]):
        if not passage.follows:
            labels, earlier = (), ()
        draft = Draft(passage)
        if len(passage.text) > LONGEST_PASSAGE:
            draft.doubt = "it is too long to read as one sentence"
        elif passage.form != "heading" or _states_amount(passage):
            heading = run_in_heading(passage) if following and following.follows else None
            statements = [] if heading else _statements(passage, labels, earlier)
            for statement in statements:
                _add(draft, statement)
            if heading:
                labels = (heading,)
            elif passage.text.endswith("?") and not has_figure(passage.text):
                labels, earlier = (Frame(normal(passage.text), "question", passage.lines[0].number),), ()
            elif statements:
                last = statements[-1]
                labels = tuple(frame for frame in last.frames if frame.kind == "label")[:3]
                earlier = (last.text, *last.earlier[:2])
        yield draft


def _statements(passage: Passage, labels: tuple[Frame, ...], earlier: tuple[str, ...]) -> list[Statement]:
    if passage.form == "row":
        return list(row_statements(passage))
    frames = (*labels, *normal_frames(passage.frames))
    listed = passage.form == "item" or (bool(frames) and frames[0].text.endswith(":") and not passage.follows)
    line = passage.lines[0].number
    return list(sentence_statements(passage.text, frames, line, listed=listed, earlier=earlier))


def _recognise(statement: Statement) -> list[Reading]:
    readings = [*read_amounts(statement), *read_tips(statement), *read_deadlines(statement)]
    has_rule = any(isinstance(reading, Found) for reading in readings)
    if not figures(statement.text).amounts and not has_rule:
        readings += [*read_amendments(statement), *read_definitions(statement)]
    is_amendment = any(isinstance(reading, Amendment) for reading in readings)
    papers = [*read_receipts(statement), *read_details(statement)]
    if not is_amendment:
        refusals = list(read_exclusions(statement))
        if has_rule or any(isinstance(reading, Found) for reading in papers):
            # The refusal is of what breaks that rule; only a private thing is refused outright beside it.
            refusals = [r for r in refusals if isinstance(r, Found) and _is_private(r, readings)]
        readings += refusals or read_approvals(statement)
    return readings + papers


def _is_private(refusal: Found, others: list[Reading]) -> bool:
    topic = naming.topic_of(refusal.rule.subject or "")
    capped = {naming.topic_of(each.rule.subject or "") for each in others if isinstance(each, Found)}
    return topic is not None and is_private(topic) and topic not in capped


def _add(draft: Draft, statement: Statement) -> None:
    readings = _recognise(statement)
    draft.provisos += read_provisos(statement)
    for reading in readings:
        if isinstance(reading, Found):
            if all(reading.rule != known.rule for known in draft.found):
                draft.found.append(reading)
        elif isinstance(reading, Amendment):
            draft.amendments.append(reading)
        elif isinstance(reading, Definition):
            draft.definitions.append(reading)
        elif isinstance(reading, Doubt):
            draft.doubt = draft.doubt or reading.reason
        elif isinstance(reading, Understood):
            draft.built_in |= reading.enforced
    if not readings:
        verdict = _unread(statement, draft.passage)
        if isinstance(verdict, Doubt):
            draft.doubt = draft.doubt or verdict.reason
        else:
            draft.built_in |= verdict.enforced


def _unread(statement: Statement, passage: Passage) -> Doubt | Understood:
    """A statement that gave no rule: does it sound like one?"""
    text = statement.text
    is_row_name = passage.form == "row" and not any(frame.kind == "column" for frame in statement.frames)
    if cue("twice").search(passage.text) or cue("receipt_limits").search(text) or _CUT_TO_CAP.search(text):
        return Understood(enforced=True)
    if any(figures(text)):
        return Doubt("it sets a figure that the audit does not check")
    if not statement.earlier and not text.endswith(":") and refusing_frame(statement, loosely=True):
        return Doubt("it is listed as not paid for, but names no one thing")
    if text.endswith((":", "?")) or cue("housekeeping").search(text) or is_row_name:
        return Understood(enforced=False)
    above = statement.lead
    is_private_thing = any(is_private(mention.topic) for mention in naming.mentions(text))
    if is_private_thing or cue("binding").search(text) or cue("demand").search(above):
        return Doubt("the audit has no check for it")
    return Understood(enforced=False)


def _states_amount(heading: Passage) -> bool:
    return not heading.cells and any(amount.currency for amount in figures(heading.text).amounts)
