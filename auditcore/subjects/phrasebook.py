"""Text as comparable words: lower case, no accents, no digits or marks, singular."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from auditcore.text.glossary import ideographs_in_english

Words = tuple[str, ...]
Meaning = TypeVar("Meaning")

# Bytes translate and split several times faster than a regular expression finds words.
_LETTERS = bytes(ord(chr(b).lower()) if b < 128 and chr(b).isalpha() else 32 for b in range(256))
_NOT_PLURAL = frozenset(
    {"gas", "dues", "news", "series", "pils", "plus", "lens", "sms", "saas", "fries", "its", "clothes"}
)
_SINGULAR_IN_IE = frozenset({"movies", "cookies", "smoothies", "brownies", "pies", "ties", "hoodies"})


def raw_words(text: str) -> list[bytes]:
    if not text.isascii():
        # Accents go; any other foreign sign parts words.
        letters = unicodedata.normalize("NFKD", ideographs_in_english(text).replace("ß", "ss"))
        text = "".join(c for c in letters if not unicodedata.combining(c))
    return text.encode("ascii", "replace").translate(_LETTERS).split()


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    if len(word) < 3 or word[-1] != "s" or word in _NOT_PLURAL or word.endswith(("ss", "us", "sis")):
        return "bus" if word == "buses" else word
    if word.endswith("ies") and word not in _SINGULAR_IN_IE:
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes", "buses", "atoes")):
        return word[:-2]
    return word[:-1]


def spellings(word: str) -> set[bytes]:
    """Every raw word whose singular may be `word`."""
    return {form.encode() for form in (word, word + "s", word + "es", word[:-1] + "ies")}


@lru_cache(maxsize=1 << 12)
def words(text: str) -> Words:
    return tuple([singular(word.decode()) for word in raw_words(text)])


def phrases(listed: str) -> list[Words]:
    """A vocabulary file's comma-separated phrases."""
    return [found for phrase in listed.split(",") if (found := words(phrase))]


class Match(NamedTuple, Generic[Meaning]):
    meaning: Meaning
    start: int
    end: int


class PhraseBook(Generic[Meaning]):
    """Finds known phrases in words, left to right, longest first."""

    def __init__(self, meanings: Mapping[Words, Meaning]) -> None:
        self._meanings = meanings
        self._longest: dict[str, int] = {}
        for phrase in meanings:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def find(self, text: Sequence[str]) -> Iterator[Match[Meaning]]:
        start = 0
        while start < len(text):
            if text[start] not in self._longest:
                start += 1
                continue
            for end in range(min(len(text), start + self._longest[text[start]]), start, -1):
                phrase = tuple(text[start:end])
                if phrase in self._meanings:
                    yield Match(self._meanings[phrase], start, end)
                    start = end
                    break
            else:
                start += 1
