"""The word lists of vocabulary/policy.toml as patterns."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, cast

from auditcore import vocabulary

# In a phrase, "*" is any ending, a space may be a hyphen, and a hyphen may be a space or nothing.
# Any mark may stand in for either, because that compiles faster than a set of the two.
_SIGNS = str.maketrans(
    {mark: re.escape(mark) for mark in string.punctuation} | {"*": r"\w*", " ": r"\W", "-": r"\W?"}
)


_NO_VERB = r"(?!\W(?:per\Wview|tv|television|movie))"  # after "pay"


def listed(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in vocabulary.load("policy")[name].split(",")]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for whole phrases, preferring the longest."""
    return rf"(?:\b{_tree(list(phrases))}\b)"


def _tree(phrases: list[str]) -> str:
    """Phrases that start alike share their start, which is quicker both to compile and to match."""
    if len(phrases) == 1:
        return phrases[0].translate(_SIGNS)
    rests: dict[str, list[str]] = defaultdict(list)
    for phrase in phrases:
        rests[phrase[:1]].append(phrase[1:])
    order = sorted(rests, key=lambda start: (start == "", start == "*"))
    branches = [start.translate(_SIGNS) + _tree(rests[start]) if start else "" for start in order]
    if branches[1:] == [""] and len(branches[0]) == 1:
        return f"{branches[0]}?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


@cache
def _list_pattern(name: str) -> str:
    phrases = listed(name)
    return f"(?:{any_of(phrases)}{_NO_VERB})" if "pay" in phrases else any_of(phrases)


@cache
def cue(name: str) -> re.Pattern[str]:
    """Finds any phrase of one list."""
    return re.compile(_list_pattern(name), re.IGNORECASE)


class _Parts(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return _list_pattern(name)


class _Uncompiled:
    """A pattern that is compiled on first use. A short policy needs few, and all of them take 0.3 s."""

    def __init__(self, template: str, parts: dict[str, str]) -> None:
        self._template, self._parts = template, _Parts(parts)

    def __getattr__(self, name: str) -> Any:
        compiled = re.compile(self._template.format_map(self._parts), re.IGNORECASE | re.VERBOSE)
        setattr(self, name, getattr(compiled, name))
        return getattr(compiled, name)


class _Guarded:
    """A pattern that is not even compiled until a text holds one of the clues that every match has."""

    def __init__(self, inner: _Uncompiled, clues: str) -> None:
        self._inner, self._clues = inner, clues.split("|")

    def _may_match(self, text: str) -> bool:
        return any(map(text.lower().__contains__, self._clues))

    def search(self, text: str) -> Any:
        return self._inner.search(text) if self._may_match(text) else None

    def match(self, text: str) -> Any:
        return self._inner.match(text) if self._may_match(text) else None

    def fullmatch(self, text: str) -> Any:
        return self._inner.fullmatch(text) if self._may_match(text) else None

    def sub(self, replacement: str, text: str) -> Any:
        return self._inner.sub(replacement, text) if self._may_match(text) else text


def pattern(template: str, *, clues: str = "", **parts: str) -> re.Pattern[str]:
    """A verbose pattern in which "{name}" stands for one of `parts`, or for the list of that name.

    `clues`, as in "fee|charge", are scraps of text of which every match holds one. They spare start-up time.
    """
    uncompiled = _Uncompiled(template, parts)
    return cast("re.Pattern[str]", _Guarded(uncompiled, clues) if clues else uncompiled)
