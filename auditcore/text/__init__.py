"""Users' text, made safe to show and fit to compare."""

import re
import unicodedata
from functools import lru_cache

_ESCAPE_CODES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)"
_CONTROLS = r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
_UNSAFE = re.compile(f"{_ESCAPE_CODES}|{_CONTROLS}")
_NOT_A_WORD = re.compile(r"[\W_]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]|['’]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "æ": "ae", "ı": "i"})


def one_line(text: str) -> str:
    """Without escape codes, control characters and direction overrides; line ends become spaces."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "", text)


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, so that two spellings of a name are equal."""
    return fold_text(text)


@lru_cache(maxsize=8192)
def person_key(name: str) -> str:
    """The same for "Dana Okafor" and "OKAFOR, Dana"."""
    return " ".join(sorted(fold(name).split()))


def fold_text(text: str) -> str:
    """`fold` for long text, which is not worth caching."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    return _NOT_A_WORD.sub(" ", _ACCENTS.sub("", text)).casefold().strip()


def fold_as_listed(text: str) -> str:
    """As the word lists spell it. `fold` keeps these letters, since stored fingerprints hash it."""
    return fold_text(text).translate(_PLAIN_LETTERS)


def shorten(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
