"""What a pattern makes of a phrase: a rule, why, and what keeps it from being sure."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from auditcore.model.rules import Rule
from auditcore.wording.circumstances import HARMLESS
from auditcore.wording.phrasing import Phrase
from auditcore.wording.spans import Span, Spans, joined

ONLY_A_STEP = "it may be a step in making a claim, and no demand"

_A_STORY = ("^he|she !AND", "^WORD books|spends|buys|stays|takes|flies|submits|orders|eats DET|MONEY|in|at")


@dataclass
class Proposal:
    rule: Rule
    pattern: str  # the name of the wording that it was read from
    evidence: Spans  # the words that decided it; the first of them gives the rule its line
    doubts: list[str] = field(default_factory=list)  # it is sure only with none
    # A waiver may restate a threshold, and a passing mention yields to a rule that is spelled out.
    manner: Literal["plain", "waiver", "passing"] = "plain"
    subject_from: str = ""  # where the subject stands, if not in the phrase
    stated_above: bool = False  # the lead-in states it, and the phrase only names its subject


Patterns = Callable[[Phrase], Iterator[Proposal]]


def leftovers(spans: Spans, understood: str, used: Iterable[Span] = ()) -> list[str]:
    """A doubt for the words that no pattern accounts for, since they could change the rule."""
    left = spans.without(used).untagged(f"{HARMLESS} {understood}")
    return [f"these words are left over: {quoted(left)}"] if left else []


def is_illustration(phrase: Phrase) -> bool:
    # "Examples of what is not paid" are rules.
    near = (*phrase.above("label"), *phrase.above("lead heading")[:2])
    above = [each for each in near if not each.opened().has("PAID UNPAID PAY")]
    earlier = [phrase.earlier.spans] if phrase.earlier and not phrase.spans.has("LIMIT UP_TO MUST") else []
    if phrase.spans.find(*_A_STORY):
        return True
    own = [] if phrase.spans.find("^examples of") else [phrase.spans]
    return any(spans.has("EXAMPLE") for spans in (*own, *above, *earlier))


def reservations(phrase: Phrase) -> list[str]:
    """What weakens any rule in this phrase."""
    found = ["it stands in an example"] if is_illustration(phrase) else []
    bracketed = phrase.spans.tagged("BRACKETS").opened().find("OPEN HEDGE CLOSE")
    if hedge := joined(phrase.spans, phrase.labels, phrase.lead, bracketed).tagged("HEDGE"):
        found.append(f"it is softened by {quoted(hedge)}")
    if phrase.spans.has("ASKS") and phrase.spans[-1].has("ASKS"):
        found.append("it is a question")
    return found


def quoted(spans: Iterable[Span]) -> str:
    return ", ".join(dict.fromkeys(f'"{span.text}"' for span in spans))
