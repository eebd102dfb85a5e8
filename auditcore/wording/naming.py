"""The things that a phrase names, each by its whole name."""

from collections.abc import Iterator
from typing import NamedTuple

from auditcore.subjects import includes, lineage, singular
from auditcore.wording.phrasing import Phrase
from auditcore.wording.spans import Spans, joined
from auditcore.wording.tagging import listed

NOUN = "TOPIC WORD COMPANY PERSONAL FAMILY"
_NAME = "TOPIC|WORD|COMPANY|PERSONAL|FAMILY|TAIL|COST|PER_DIEM+"
_BEFORE_NAME = "DET PLAIN ABROAD HOME CASE PERIOD PLACE ITEMISED"


class Named(NamedTuple):
    """One thing, or several joined by commas, "and" and "or"."""

    names: tuple[str, ...]
    spans: Spans
    preposition: str  # "" where it is the subject or the object of the phrase

    implied: tuple[str, ...] = ()  # its topics, where no words name it

    @property
    def is_travel(self) -> bool:
        """Travel mostly says when, and not what."""
        return self.topics == ["travel"]

    @property
    def name(self) -> str:
        return " and ".join(self.names)

    @property
    def topics(self) -> list[str]:
        return [span.topic for span in self.spans if span.topic] or list(self.implied)

    def is_a(self, topics: str) -> bool:
        return any(wider in topics.split(", ") for topic in self.topics[-1:] for wider in lineage(topic)[:2])

    def is_related(self, other: "Named") -> bool:
        return any(includes(a, b) or includes(b, a) for a in self.topics for b in other.topics)


def name_of(spans: Spans) -> str:
    """In lower case and the singular, without a last word that adds nothing: "hotel charges" are "hotel"."""
    while len(spans) > 1 and _adds_nothing(spans):
        spans = spans.cut(0, -1)
    if spans.find("^evening_meal|evening_meals$"):
        return "dinner"
    if spans.find("^overnight_stay|overnight_stays|bed_and_breakfast$"):
        return "hotel"
    *first, last = spans.text.lower().replace("'s", "").removeprefix("the ").split(" ")
    if (
        first
        and singular(last) in ("room", "stay", "night", "ride")
        and includes(name := " ".join(first), spans[0].topic or "")
    ):
        return name
    return " ".join(
        [
            *first,
            last
            if last in listed("no_singular") or (singular(last).endswith("y") and last.endswith("ies"))
            else singular(last),
        ]
    )


def _adds_nothing(spans: Spans) -> bool:
    if spans[-1].has("TOPIC") or spans[-2].has("PERSONAL"):
        return False
    return spans[-1].has("COST LIMIT") or (
        spans[-1].has("room rooms fare fares ticket tickets") and spans[-2].has("TOPIC")
    )


def named(spans: Spans) -> list[Named]:
    found: list[Named] = []
    last = 0
    for start, end in _runs(spans):
        run = spans.cut(start, end)
        between = spans.cut(last, start).untagged(f"{_BEFORE_NAME} BRACKETS")
        is_other = not run.has("TOPIC") or run.find("^travel$")  # "Hotel, foreign travel"
        is_aside = between.has("COMMA") and is_other and not spans.cut(last).has("AND")
        opens = (
            bool(found)
            and between.has("COMMA")
            and spans[0].has("PREP")
            and len(found) == 1
            and not between.has("AND")
        )
        if (
            found and between and not between.untagged("AND COMMA") and not opens and not is_aside
        ):  # "In May, lunch…"
            names, whole, preposition, _ = found.pop()
            found.append(Named((*names, name_of(run)), joined(whole, between, run), preposition))
        else:
            found.append(Named((name_of(run),), run, _preposition(spans.cut(last, start))))
        last = end
    return found


def _runs(spans: Spans) -> Iterator[tuple[int, int]]:
    for start, end in spans.runs(_NAME):
        while start < end and not spans[start].has(f"{NOUN} room registration"):
            start += 1
        run = spans.cut(start, end)
        # "Hotel costs include…": nothing after the word for its cost is part of the name.
        cost = next(
            (at for at, span in enumerate(run) if at and span.has("COST") and not span.has(NOUN)), len(run)
        )
        if run.has(f"{NOUN} registration"):
            yield start, start + min(cost + 1, len(run))


def _preposition(before: Spans) -> str:
    """ "The limit for" and "the cost of" lead to the thing itself, and count as none."""
    before = before.find("PREP DET|PLAIN|ABROAD|HOME|CASE|PERIOD|PLACE|COST|LIMIT*$") and before
    word = next((span for span in reversed(before) if span.has("PREP")), None)
    if word is None:
        return ""
    if word.has("of") and before.before(word):
        return ""
    leads = before.before(word).find("COST|LIMIT|PAY|PAID|TAIL|RECEIPT|APPROVAL|MUST|use PLAIN?$")
    return (
        "" if leads and word.has("for on of toward towards related_to associated_with") else word.text.lower()
    )


def known(spans: Spans) -> list[Named]:
    """The things that the vocabulary knows. Travel says when, unless nothing else is named."""
    found = [each for each in named(spans) if each.topics]
    return [each for each in found if not each.is_travel] or found


def _telling(kind: str, spans: Spans) -> Spans:
    """ "Breakfast included" names no subject, nor do a heading's unknown words."""
    spans = spans.without(spans.find("COMMA|OPEN TOPIC|TAX|AND+ included"))
    return spans.untagged("WORD") if kind == "heading" else spans


def from_context(phrase: Phrase, kinds: str = "label column lead question heading") -> Named | None:
    """The nearest known thing above the phrase."""
    found = []
    for kind, spans in phrase.context:
        expenses = known(_telling(kind, spans)) if kind in kinds else []
        if kind in "lead question" and not expenses:
            included = (
                spans.tagged("EXAMPLES") if spans.has("PERIOD") else ()
            )  # "a night, including breakfast"
            expenses = known(_telling(kind, spans.without(included).opened())) if kind in kinds else []
        is_case = (
            kind == "label" and spans.at(0, "in at") and phrase.lead.has("TOPIC PER_DIEM")
        )  # "In a hotel:"
        found += [] if is_case else expenses[:1]
    return next((each for each in found if not each.is_travel), found[0] if found else None)


def is_commonly_paid(topic: str) -> bool:
    return not listed("commonly_paid").isdisjoint(lineage(topic))
