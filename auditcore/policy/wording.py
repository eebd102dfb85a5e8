"""The word lists of vocabulary/policy.toml as patterns."""

import re
from collections.abc import Iterable
from functools import cache

from auditcore import vocabulary


def listed(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in vocabulary.load("policy")[name].split(",")]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for whole phrases, longest first; "*" stands for any ending, and a space for a hyphen too."""
    shapes = (
        re.escape(phrase).replace(r"\*", r"\w*").replace(r"\ ", r"[\ -]").replace(r"\-", r"[\ -]?")
        for phrase in sorted(phrases, key=len, reverse=True)
    )
    return rf"(?:\b(?:{'|'.join(shapes)})\b)"


@cache
def cue(name: str) -> re.Pattern[str]:
    """Finds any phrase of one list."""
    return re.compile(any_of(listed(name)), re.IGNORECASE)


class _Cues(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return any_of(listed(name))


def pattern(template: str, **parts: str) -> re.Pattern[str]:
    """Compile a verbose pattern in which "{name}" stands for one of `parts`, or for the list of that name."""
    return re.compile(template.format_map(_Cues(parts)), re.IGNORECASE | re.VERBOSE)
