"""Gathers what the patterns make of each passage into a clause, with its rules and reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from auditcore.model.rules import Clause, Rule, Status
from auditcore.policy.layout.passages import Passage, read_passages
from auditcore.policy.leaning import LONGEST_PASSAGE, in_context
from auditcore.policy.rows import is_record
from auditcore.rules import KINDS
from auditcore.subjects import is_private
from auditcore.wording import (
    FIGURE,
    Phrase,
    Proposal,
    Spans,
    from_context,
    is_illustration,
    joined,
    named,
    quoted,
    refuses,
)

# A phrase sounds like a rule with one of the first words, or with one of the second beside a word for a cost.
_RULE_LIKE = "UNPAID OWN_COST OFFICIAL_RATE ECONOMY BUSINESS PER_DIEM"
_BINDING = """MUST NOT ONLY LIMIT UP_TO OVER APPROVAL FORBIDDEN PROVISO EXCEPTION BINDING PERSONAL excluding
    excludes"""
_SPENT = "TOPIC PAY PAID COST RECEIPT DETAIL"


@dataclass
class OpenClause:
    """A clause whose rules may still change in the light of other clauses."""

    passage: Passage
    phrases: list[Phrase] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    unread: str = ""  # why some of it is not checked
    effect: str = ""  # what it does without a rule of its own

    @cached_property
    def words(self) -> Spans:
        return joined(*(joined(phrase.labels.opened(), phrase.words) for phrase in self.phrases))

    def line_of(self, proposal: Proposal) -> int:
        words = proposal.evidence[0].text if proposal.evidence else ""
        above = (*self.passage.header, *self.passage.frames) if proposal.stated_above else ()
        lines = (frame.line for frame in above if words in frame.text and words not in self.passage.text)
        return next(lines, self.passage.line_of(words))

    def finished(self) -> Clause:
        passage = self.passage
        sure = tuple(self._rule(each) for each in self.proposals if not each.doubts)
        unsure = tuple(self._rule(each) for each in self.proposals if each.doubts)
        why = next((each.doubts[0] for each in self.proposals if each.doubts), "") or self.unread
        status: Status = "unchecked" if why else "enforced" if sure or self.effect else "informational"
        return Clause(
            passage.text,
            passage.lines[0].number,
            passage.lines[-1].number,
            status,
            sure,
            " > ".join(frame.text for frame in reversed(passage.frames)),
            self._subjects() if status != "informational" else (),
            why,
            unsure,
            tuple(dict.fromkeys(self._derivation())),
            may_lift=status == "unchecked" and not self.proposals and _may_lift(self.words),
        )

    def _rule(self, proposal: Proposal) -> Rule:
        return replace(proposal.rule, line=self.line_of(proposal), clause=self.passage.text)

    def _subjects(self) -> tuple[str, ...]:
        names = [each.rule.subject for each in self.proposals if each.rule.subject]
        spared = self.words.find("LIMIT does_not_apply|do_not_apply to TOPIC|WORD|COMPANY|AND|COMMA+$").cut(3)
        if spared and not names:  # "The lunch limit does not apply to receptions" bears on receptions.
            return tuple(name for each in named(spared) for name in each.names)
        names += [span.topic for span in self.words if span.topic and span.topic != "travel"]
        if not names and self.phrases and (outer := from_context(self.phrases[0])):
            names += outer.names
        return tuple(dict.fromkeys(names))

    def _derivation(self) -> Iterator[str]:
        for each in self.proposals:
            yield f'Read as "{each.pattern}", from {quoted(each.evidence)}.'
            if each.subject_from:
                yield f'The subject, "{each.rule.subject}", comes from {each.subject_from}.'
            yield from (f"Not sure: {doubt}." for doubt in each.doubts)
        if self.proposals and not any(each.doubts for each in self.proposals) and not self.unread:
            yield "Sure: no word that could change the rule is left over."
        if self.effect:
            yield f"It needs no rule of its own: {self.effect}."
        if self.unread:
            yield f"Unchecked: {self.unread}."
        if not (self.proposals or self.effect or self.unread):
            yield (
                "It is a heading."
                if self.passage.form == "heading"
                else "It sets nothing that a claim must meet."
            )


class Held(NamedTuple):
    """A rule, where it is held."""

    clause: OpenClause
    proposal: Proposal

    @property
    def rule(self) -> Rule:
        return self.proposal.rule

    @property
    def line(self) -> int:
        return self.clause.line_of(self.proposal)

    def change(self, **fields: Any) -> None:
        self.proposal.rule = replace(self.rule, **fields)

    def drop(self, because: str) -> None:
        self.clause.proposals = [each for each in self.clause.proposals if each is not self.proposal]
        self.clause.effect = because


def held_in(clauses: list[OpenClause], *kinds: str) -> Iterator[Held]:
    return (Held(clause, each) for clause in clauses for each in clause.proposals if each.rule.kind in kinds)


def open_clauses(text: str) -> Iterator[OpenClause]:
    passages = list(read_passages(text))
    for passage, found, following in zip_longest(passages, in_context(passages), passages[1:]):
        clause = OpenClause(passage, found)
        if len(passage.text) > LONGEST_PASSAGE:
            clause.unread = "it is too long to read as one sentence"
        elif not found and passage.form not in ("heading", "row"):
            clause.effect = "it is read with the words before it"
        elif passage.form == "row" and is_record(passage) and clause.words.has("MONEY"):
            clause.unread = "its table may be a record, and set no rule"
        elif not _sorts_a_list(clause, following):
            for phrase in found:
                _propose(clause, phrase)
        yield clause


def _sorts_a_list(clause: OpenClause, following: Passage | None) -> bool:
    """ "Travel", with items of its own, refuses nothing."""
    is_parent = following and any(frame.text == clause.passage.text for frame in following.frames[:1])
    return bool(is_parent and clause.passage.bulleted and clause.words.find("^TOPIC COLON?$"))


def _propose(clause: OpenClause, phrase: Phrase) -> None:
    found: list[Proposal] = []
    for kind in sorted(KINDS.values(), key=lambda kind: kind.turn):
        found += kind.patterns(phrase) if kind.patterns else ()
        phrase.taken.update(span for each in found for span in each.evidence.tagged(FIGURE))
    for each in found:
        if all(each.rule != known.rule for known in clause.proposals):
            clause.proposals.append(each)
    clause.effect = clause.effect or ("" if found else _effect(phrase))
    clause.unread = clause.unread or (_unread_figures(phrase, found) if found else _unread(phrase))


def _effect(phrase: Phrase) -> str:
    words = phrase.words
    if words.has("MONEY PERCENT DAYS"):
        return ""
    if words.has("TWICE"):
        return "the audit always looks for duplicates"
    if words.has("AS_RECEIPT"):
        return "the audit never allows more than the receipt shows"
    if (
        words.has("LIMIT excess")
        and words.has("OVER EXCESS")
        and words.has("NOT UNPAID LESS ONLY")
        and not words.has("APPROVAL may")
    ):
        return "the audit cuts a claim to its cap"
    return "a cap covers tax and tip" if words.find("WITH_EXTRA TAX|TIP") and not words.has("NOT") else ""


def _unread_figures(phrase: Phrase, found: list[Proposal]) -> str:
    values = {each.rule.value for each in found}
    left = [span for span in phrase.spans.tagged(FIGURE).without(phrase.taken) if span.value not in values]
    return f"no rule was read from {quoted(left)}" if left else ""


def _unread(phrase: Phrase) -> str:
    """Why a phrase that sounds like a rule gave none."""
    words = joined(phrase.words, phrase.labels)
    is_payment = words.has("PAYER_ACTS") and not words.untagged("COST").has("MUST NOT SUBMIT MONEY PERCENT")
    if is_illustration(phrase) and not words.has("NOT UNPAID LIMIT"):
        return ""
    if figures := words.tagged("MONEY" if not words.has(f"{_SPENT} MUST SUBMIT") else FIGURE):
        return "" if is_payment or words.has("were ranged") else f"no rule was read from {quoted(figures)}"
    return "it is no kind of rule that the audit can check" if _sounds_binding(phrase, words) else ""


def _sounds_binding(phrase: Phrase, words: Spans) -> bool:
    if _effect(phrase) or (words.has("HOUSEKEEPING") and not words.has("TOPIC RECEIPT")):
        return False
    if phrase.listed and any(
        refuses(spans) or spans.has("RECEIPT APPROVAL") for spans in (phrase.lead, phrase.heading)
    ):
        return True
    if (len(words) <= 2 and not phrase.listed) or (phrase.leads_on and not words.has("RECEIPT")):
        return False
    return _has_binding_words(phrase) or any(is_private(span.topic) for span in words if span.topic)


def _has_binding_words(phrase: Phrase) -> bool:
    said = joined(phrase.spans, phrase.labels, phrase.spans.inside("BRACKETS"))
    pairs = (
        (said.has("MUST SUPPLY KEEP"), said.has("RECEIPT APPROVAL DETAIL")),
        (said.untagged("should need needs").has(_BINDING), said.has(_SPENT)),
        (said.has("should"), said.has("TOPIC")),
        (said.has("must"), phrase.heading.has("TOPIC")),
    )
    return (said.has(_RULE_LIKE) or any(map(all, pairs))) and not phrase.spans.find("ASKS$")


def _may_lift(words: Spans) -> bool:
    """ "A dearer hotel may be booked during a trade fair" allows more than the cap does."""
    is_more = (words.has("LIMIT") and words.has("OVER RAISED EXCESS")) or words.find(
        "higher|dearer|more_expensive TOPIC|COST"
    )
    is_granted = words.has("may can PAID PERMITTED") and not words.has("NOT UNPAID FORBIDDEN MUST")
    return bool(is_more and is_granted) or bool(words.find("LIMIT does_not_apply|do_not_apply"))
