"""Tagged stretches of a sentence, and patterns over their tags."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

_MOST_REPEATS = 14  # keeps matching linear in the length of a sentence


@dataclass(eq=False, slots=True)
class Span:
    """A word, a known phrase, a figure or a whole aside. Its tags are in capitals, beside its own words."""

    text: str
    tags: frozenset[str]
    gap: str = " "  # what stands between it and the span before
    value: Any = None  # of a figure, a period or a currency
    unit: str | None = None  # a sum's currency, or what a number counts
    topic: str | None = None
    inner: "Spans | None" = None  # of an aside

    def has(self, tags: str) -> bool:
        """Whether it has any of these tags."""
        return not self.tags.isdisjoint(_split(tags))


class _Step(NamedTuple):
    tags: frozenset[str]
    wanted: bool
    least: int
    most: int


class Spans(tuple[Span, ...]):
    """Spans in their order. Wherever several tags are given, any one of them will do."""

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset().union(*[span.tags for span in self])

    @property
    def text(self) -> str:
        return "".join(span.gap + span.text for span in self).strip(" ,.:-")

    def has(self, tags: str) -> bool:
        return not self.tags.isdisjoint(_split(tags))

    def tagged(self, tags: str) -> "Spans":
        return Spans(span for span in self if span.has(tags))

    def untagged(self, tags: str) -> "Spans":
        return Spans(span for span in self if not span.has(tags))

    def without(self, others: Iterable[Span]) -> "Spans":
        gone = set(others)
        return Spans(span for span in self if span not in gone)

    def first(self, tags: str) -> Span | None:
        return next((span for span in self if span.has(tags)), None)

    def cut(self, start: int | None = None, end: int | None = None) -> "Spans":
        return Spans(self[start:end])

    def before(self, span: Span) -> "Spans":
        return self.cut(0, self.index(span))

    def after(self, span: Span) -> "Spans":
        return self.cut(self.index(span) + 1)

    def at(self, position: int, tags: str) -> bool:
        """Whether there is a span at this position, with one of the tags."""
        return 0 <= position < len(self) and self[position].has(tags)

    def split(self, tags: str) -> Iterator["Spans"]:
        start = 0
        for end in [*(at for at, span in enumerate(self) if span.has(tags)), len(self)]:
            if end > start:
                yield self.cut(start, end)
            start = end + 1

    def opened(self) -> "Spans":
        """With the words of each aside in its place."""
        return Spans(each for span in self for each in (span.inner.opened() if span.inner else (span,)))

    def inside(self, tags: str) -> "Spans":
        """The words of the asides that have these tags."""
        return self.tagged(tags).opened()

    def find(self, *patterns: str) -> "Spans":
        """The first run that fits one of the patterns; empty where none does.

        A pattern is a row of steps. "A|B" is a span with either tag and "!A|B" one with neither; "?", "*" and
        "+" repeat a step, and "^" and "$" are the two ends.
        """
        return next((self.cut(*run) for pattern in patterns for run in self.runs(pattern)), NOTHING)

    def runs(self, pattern: str) -> Iterator[tuple[int, int]]:
        steps, needed, from_start, to_end = _compiled(pattern)
        if any(map(self.tags.isdisjoint, needed)):
            return
        start = 0
        while start < (1 if from_start else len(self)):
            end = self._fit(steps, start, to_end)
            if end > start:
                yield start, end
            start = max(end, start + 1)

    def _fit(self, steps: tuple[_Step, ...], at: int, to_end: bool) -> int:
        """Where the longest fit from `at` ends, or -1."""
        if not steps:
            return at if not to_end or at == len(self) else -1
        tags, wanted, least, most = steps[0]
        end, last = at, min(len(self), at + most)
        while end < last and self[end].tags.isdisjoint(tags) != wanted:
            end += 1
        for stop in range(end, at + least - 1, -1):
            if (found := self._fit(steps[1:], stop, to_end)) >= 0:
                return found
        return -1


NOTHING = Spans()


def joined(*parts: Iterable[Span]) -> Spans:
    return Spans(span for part in parts for span in part)


def merged(spans: Spans, tags: str, value: Any = None, unit: str | None = None) -> Span:
    """One span in the place of several."""
    text = "".join(span.gap + span.text for span in spans)[len(spans[0].gap) :]
    return Span(text, _split(tags), spans[0].gap, value, unit)


@cache
def _split(tags: str) -> frozenset[str]:
    return frozenset(tags.split())


@cache
def _compiled(pattern: str) -> tuple[tuple[_Step, ...], list[frozenset[str]], bool, bool]:
    repeats = {"?": (0, 1), "*": (0, _MOST_REPEATS), "+": (1, _MOST_REPEATS)}
    steps = []
    for step in pattern.strip("^$").split():
        least, most = repeats.get(step[-1], (1, 1))
        tags = (step[:-1] if step[-1] in repeats else step).removeprefix("!")
        steps.append(_Step(frozenset(tags.split("|")), step[0] != "!", least, most))
    return (
        tuple(steps),
        [step.tags for step in steps if step.wanted and step.least],
        pattern[0] == "^",
        pattern[-1] == "$",
    )
