"""Gathers what each passage's statements say into a clause, with its rules and its status."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from auditcore.model.rules import Clause, Rule, Status
from auditcore.policy.layout.passages import Frame, Passage, read_passages
from auditcore.policy.layout.statements import (
    Statement,
    last_amount,
    normal,
    normal_frames,
    run_in_heading,
    sentence_statements,
    split_labels,
    with_amount,
)
from auditcore.policy.layout.tables import is_record, row_statements
from auditcore.policy.quantities import figures, has_figure
from auditcore.policy.recognisers import naming
from auditcore.policy.recognisers.circumstances import conditions_in
from auditcore.policy.recognisers.readings import (
    Amendment,
    Definition,
    Doubt,
    Found,
    Proviso,
    Understood,
)
from auditcore.policy.recognisers.scope import EVERY_CLAIM
from auditcore.policy.recognisers.statement import recognise
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import includes

# Keeps the work on one passage bounded, and so the whole reading linear.
LONGEST_PASSAGE = 1000  # characters
_LEANS_BACK = pattern(
    r"\b(?:this|that|these|those|they|them|such|it(?!\ is\ \w+\ to))\b|{limit_word}|^{beyond}|{tax_or_tip}"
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
    spare = ""  # the amount just stated, where it set no rule
    line = 0  # on which the passage before ended
    passages = list(read_passages(text))
    for passage, following in zip_longest(passages, passages[1:]):
        if not passage.follows:
            labels, earlier, spare = (), (), ""
        draft = Draft(passage)
        if len(passage.text) > LONGEST_PASSAGE:
            draft.doubt = "it is too long to read as one sentence"
        elif is_record(passage) and has_figure(passage.text):
            draft.doubt = "its table may be a record, and set no rule"
        elif _states_amount(passage) if passage.form == "heading" else not _is_category(passage, following):
            opens_line = passage.lines[0].number > line and len(passage.text.split()) <= 2
            is_run_in = following and following.follows
            heading = run_in_heading(passage, opens_line=opens_line) if is_run_in else None
            if _starts_afresh(passage, labels, earlier, opens_line=passage.lines[0].number > line):
                labels, earlier = (), ()
            labels = labels if _stays_with(labels, passage) else ()
            statements = [] if heading else _statements(passage, labels, earlier)
            for statement in statements:
                count = len(draft.found)
                _add(draft, with_amount(statement, spare))
                spare = last_amount(statement) if len(draft.found) == count else ""
            if heading:
                labels, earlier = (heading,), ()
            elif passage.text.endswith("?") and not has_figure(passage.text):
                labels, earlier = (Frame(normal(passage.text), "question", passage.lines[0].number),), ()
            elif statements:
                last = statements[-1]
                # A question outlasts a short "Great." or "Yes."
                kinds = ("label", "question") if len(last.text.split()) == 1 and labels else ("label",)
                labels = tuple(frame for frame in last.frames if frame.kind in kinds)[:3]
                earlier = (last.text, *last.earlier[:2])
        line = passage.lines[-1].number
        yield draft


def _statements(passage: Passage, labels: tuple[Frame, ...], earlier: tuple[str, ...]) -> list[Statement]:
    if passage.form == "row":
        return list(row_statements(passage))
    frames = (*labels, *normal_frames(passage.frames))
    listed = passage.form == "item" or (bool(frames) and frames[0].text.endswith(":") and not passage.follows)
    line = passage.lines[0].number
    return list(sentence_statements(passage.text, frames, line, listed=listed, earlier=earlier))


def _add(draft: Draft, statement: Statement) -> None:
    for reading in recognise(statement._replace(after_list=draft.passage.after_list), draft.passage):
        match reading:
            case Found() if all(reading.rule != known.rule for known in draft.found):
                draft.found.append(reading)
            case Amendment():
                draft.amendments.append(reading)
            case Proviso():
                draft.provisos.append(reading)
            case Definition():
                draft.definitions.append(reading)
            case Doubt():
                draft.doubt = draft.doubt or reading.reason
            case Understood():
                draft.built_in |= reading.enforced


def _is_category(item: Passage, following: Passage | None) -> bool:
    """ "Travel", with items of its own, only sorts a list."""
    is_parent = following and following.frames[:1] == (Frame(item.text, "lead", item.lines[0].number),)
    named = naming.mentions(item.text) if is_parent and item.form == "item" else ()
    is_bare = len(named) == 1 and named[0].end - named[0].start == len(item.text.rstrip(":"))
    return is_bare and naming.is_ordinary(named[0].topic)


def _states_amount(heading: Passage) -> bool:
    return not heading.cells and any(amount.currency for amount in figures(heading.text).amounts)


def _starts_afresh(
    passage: Passage, labels: tuple[Frame, ...], earlier: tuple[str, ...], *, opens_line: bool
) -> bool:
    """ "Dinner: 30" leans on nothing before it, nor does a new line after it; "London: 300" does."""
    if not passage.follows:
        return False
    own = split_labels(passage.text, 0)[0]
    if any(naming.is_ordinary(mention.topic) for label in own for mention in naming.mentions(label.text)):
        return True
    if not opens_line:
        return False
    if own:
        name = naming.open_name(own[-1].text)
        return bool(name and not conditions_in(own[-1].text) and not cue("not_a_purchase").search(name))
    is_whole_rule = labels and labels[0].kind == "label" and any(map(has_figure, earlier[:1]))
    return bool(is_whole_rule and not _LEANS_BACK.search(passage.text) and not conditions_in(passage.text))


def _stays_with(labels: tuple[Frame, ...], passage: Passage) -> bool:
    """A paragraph's label lapses once a sentence turns to another topic, or to all expenses."""
    line = passage.lines[0].number
    if labels and labels[0].kind == "label" and labels[0].line < line and split_labels(passage.text, line)[0]:
        return False  # the next line has a label of its own
    subjects = naming.context_subjects(labels)
    if not subjects:
        return True
    turned_to = [
        m for m in naming.mentions(naming.first_phrase(passage.text)[0]) if naming.is_ordinary(m.topic)
    ]
    is_same = any(includes(subject, mention.name) for subject in subjects for mention in turned_to)
    return not EVERY_CLAIM.search(passage.text) and (not turned_to or is_same or turned_to[0].topic == "tip")
