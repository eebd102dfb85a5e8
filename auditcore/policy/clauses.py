"""Gathers what the patterns make of each passage into a clause, with its rules and reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from auditcore.model.rules import Clause, Rule, Status
from auditcore.policy.kinds import PATTERNS
from auditcore.policy.kinds.prohibited import refuses
from auditcore.policy.layout.cues import dangles
from auditcore.policy.layout.passages import Passage, read_passages
from auditcore.policy.rows import is_record, row_phrases
from auditcore.subjects import is_private
from auditcore.wording.naming import from_context
from auditcore.wording.phrases import Context, Phrase, folded, has_verb, phrases
from auditcore.wording.proposals import Proposal, is_illustration, quoted
from auditcore.wording.spans import Spans, joined

# Keeps the work on one passage bounded, and so the whole reading linear.
LONGEST_PASSAGE = 1000  # characters
_RULE_LIKE = """MUST NOT ONLY LIMIT UP_TO OVER MONEY PERCENT DAYS APPROVAL RECEIPT UNPAID FORBIDDEN UNLESS
    EXCEPT BINDING ECONOMY BUSINESS OWN_COST PERSONAL OFFICIAL_RATE DETAIL"""


@dataclass
class Draft:
    """A clause whose rules may still change in the light of other clauses."""

    passage: Passage
    phrases: list[Phrase] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    unread: str = ""  # why some of it is not checked
    effect: str = ""  # what it does without a rule of its own

    @property
    def words(self) -> Spans:
        return joined(*(joined(phrase.labels.opened(), phrase.words) for phrase in self.phrases))

    def line_of(self, proposal: Proposal) -> int:
        return self.passage.line_of(proposal.evidence[0].text if proposal.evidence else "")

    def clause(self) -> Clause:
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


def read_drafts(text: str) -> Iterator[Draft]:
    passages = list(read_passages(text))
    paragraph: tuple[Context, ...] = ()  # labels and questions earlier in the paragraph
    earlier: Phrase | None = None
    broken_list: tuple[Context, ...] = ()
    is_read = False
    for passage, following in zip_longest(passages, passages[1:]):
        draft = Draft(passage)
        if not passage.follows:
            paragraph, earlier = (), None
        above = tuple(
            Context(frame.kind, folded(frame.text)) for frame in passage.frames if frame.kind != "title"
        )
        broken_list = (
            broken_list if _may_be_entry(passage) and not any(each.kind == "lead" for each in above) else ()
        )
        rest = following.text if following and _breaks_off(passage, following) else ""
        if is_read:
            draft.effect = "it is read with the words before it"
        elif len(passage.text) > LONGEST_PASSAGE:
            draft.unread = "it is too long to read as one sentence"
        else:
            draft.phrases = _phrases(
                passage,
                f"{passage.text} {rest[:LONGEST_PASSAGE]}",
                (*paragraph, *broken_list, *above),
                earlier,
            )
            _propose(draft, following)
        if draft.phrases:
            earlier = draft.phrases[-1]
            paragraph = _paragraph_context(draft, paragraph)
        if passage.text.endswith(":"):
            broken_list = (Context("lead", folded(passage.text[-LONGEST_PASSAGE:])),)
        is_read = bool(rest) and not is_read
        yield draft


def _may_be_entry(passage: Passage) -> bool:
    """A PDF or a word processor often leaves a list as short paragraphs with no bullets."""
    if passage.form == "row" or len(passage.text) > 120 or passage.follows:
        return False
    spans = folded(passage.text)
    is_heading = passage.form == "heading" and not passage.loose
    return not is_heading and not has_verb(spans) and not passage.text.endswith(("?", ":"))


def _breaks_off(passage: Passage, following: Passage) -> bool:
    """Whether a blank line or a page's end fell in the middle of a sentence."""
    if passage.cells or following.cells or passage.form == "heading" or passage.text[-1:] in ".:;?!":
        return False
    is_item = (
        following.form == "item"
        and following.frames[:1] == passage.frames[:1]
        and passage.text.endswith((",", " and", " or"))
    )
    return (
        not is_item
        and not following.bulleted
        and (dangles(passage.text) or (following.text[:1].islower() and len(passage.text) > 50))
    )


def _phrases(
    passage: Passage, text: str, context: tuple[Context, ...], earlier: Phrase | None
) -> list[Phrase]:
    if passage.form == "row":
        return list(row_phrases(passage, context))
    in_list = bool(context) and context[0].kind == "lead" and not passage.follows
    if passage.form == "heading" and (
        passage.cells or not ((in_list and passage.loose) or folded(text).has("CURRENCY MONEY"))
    ):
        return []
    is_bare = not passage.follows and not has_verb(folded(text))
    return list(phrases(text, context, listed=passage.form == "item" or in_list or is_bare, earlier=earlier))


def _paragraph_context(draft: Draft, paragraph: tuple[Context, ...]) -> tuple[Context, ...]:
    """ "Hotel." and "Hotel:" head the rest of their paragraph, and a question holds for its answer."""
    first = draft.phrases[0]
    if draft.passage.text.endswith("?"):
        return (Context("question", first.spans),)
    if (labels := first.above("label")) and not (first.spans.has("MONEY") and len(first.spans) < 5):
        return (Context("heading", labels[-1]),)
    is_run_in = (
        len(first.spans) <= 3
        and first.spans.has("TOPIC WORD")
        and not draft.passage.follows
        and not first.has_verb
        and not draft.proposals
    )
    return (Context("heading", first.spans),) if is_run_in else paragraph


def _propose(draft: Draft, following: Passage | None) -> None:
    if draft.passage.form == "row" and is_record(draft.passage) and draft.words.has("MONEY"):
        draft.unread = "its table may be a record, and set no rule"
        return
    heads_list = (
        following is not None
        and following.frames[:1]
        and following.frames[0].line == draft.passage.lines[0].number
    )
    for phrase in draft.phrases:
        found: list[Proposal] = []
        for patterns in PATTERNS:
            found += patterns(phrase)
            phrase.taken.update(span for each in found for span in each.evidence.tagged("MONEY PERCENT DAYS"))
        if heads_list and len(phrase.spans) == 1 and not phrase.spans.has("MONEY"):
            continue  # "Travel", with items of its own, only sorts a list
        for each in found:
            if all(each.rule != known.rule for known in draft.proposals):
                draft.proposals.append(each)
        draft.effect = draft.effect or ("" if found else _effect(phrase))
        draft.unread = draft.unread or _unread(phrase, found)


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


def _unread(phrase: Phrase, found: list[Proposal]) -> str:
    """Why a phrase that sounds like a rule, or a figure in it, gave none."""
    words = joined(phrase.words, phrase.labels if not found else ())
    if found:
        left = phrase.spans.tagged("MONEY PERCENT").without(phrase.taken)
        values = {each.rule.value for each in found}
        return (
            f"no rule was read from {quoted(left)}" if any(span.value not in values for span in left) else ""
        )
    is_entry = phrase.listed and any(refuses(each.spans) for each in phrase.context[:2])
    is_private_cost = any(is_private(span.topic) for span in words if span.topic)
    if _effect(phrase) or not (words.has(_RULE_LIKE) or is_entry or is_private_cost):
        return ""
    is_title = (len(words) <= 2 and not is_entry and not phrase.listed) or (
        phrase.leads_on and not words.has("RECEIPT")
    )
    if is_title and not words.has("MONEY PERCENT DAYS"):
        return ""
    is_payment = (
        words.has("DAYS")
        and words.has("PAYER_ACTS")
        and not words.untagged("COST").has("MUST NOT SUBMIT MONEY")
    )
    is_housekeeping = words.has("HOUSEKEEPING") and not words.has("MONEY DAYS TOPIC RECEIPT")
    if is_payment or is_housekeeping or (is_illustration(phrase) and not words.has("NOT UNPAID LIMIT")):
        return ""
    if figures := words.tagged("MONEY PERCENT DAYS"):
        return f"no rule was read from {quoted(figures)}"
    return "it is no kind of rule that the audit can check"


def _may_lift(words: Spans) -> bool:
    """ "A dearer hotel may be booked during a trade fair" allows more than the cap does."""
    is_more = (words.has("LIMIT") and words.has("OVER RAISED EXCESS")) or words.find(
        "higher|dearer|more_expensive TOPIC|COST"
    )
    is_granted = words.has("may can PAID PERMITTED") and not words.has("NOT UNPAID FORBIDDEN MUST")
    return bool(is_more and is_granted) or bool(words.find("LIMIT do|does NOT apply"))
