"""The words of a claim in English, in which policies are read. The result is for checks, never for show."""

import re
from functools import cache, lru_cache

from auditcore import vocabulary
from auditcore.text import fold_as_listed

_WORD = re.compile(r"([^\W\d_]+)")
_LONGEST_PHRASE = 3  # words
_SHORTEST_PART = 4  # letters of a compound's part
_LONGEST_WORD = 30
_FIRST_IDEOGRAPH = "\u3000"


@lru_cache(maxsize=1 << 12)
def in_english(text: str) -> str:
    """ "Abendessen mit 3 Kunden" is "dinner with 3 clients". Words that are not known stay as they are."""
    text = ideographs_in_english(text)
    if not any(map(_may_be_foreign, _WORD.findall(text))):
        return _table("beside").get(_key(text), text) if text.isalpha() else text
    pieces = _WORD.split(text)  # the words are at the odd places
    keys = [_key(piece) if at % 2 else "" for at, piece in enumerate(pieces)]
    is_foreign, found, at = False, [], 1
    while at < len(pieces):
        english, length = _phrase(keys[at : at + 2 * _LONGEST_PHRASE : 2])
        is_foreign |= bool(english)
        found += [pieces[at - 1], english or _table("beside").get(keys[at], pieces[at])]
        at += 2 * length
    return "".join([*found, pieces[-1]]) if is_foreign else text


def ideographs_in_english(text: str) -> str:
    """The Chinese, Japanese and Korean words alone, which is quick enough for a whole receipt."""
    if text.isascii() or max(text) < _FIRST_IDEOGRAPH:
        return text
    return _ideographs().sub(lambda found: f" {_table('sure')[found[0]]} ", text)


def _phrase(keys: list[str]) -> tuple[str, int]:
    for length in range(len(keys), 1, -1):
        if english := _table("sure").get(" ".join(keys[:length])):
            return english, length
    return _word(keys[0]), 1


@lru_cache(maxsize=1 << 14)
def _word(key: str) -> str:
    """Also in the plural, or as a compound: Hotelkosten, Kundenessen."""
    sure, parts = _table("sure"), _table("parts")
    if english := sure.get(key) or sure.get(key.removesuffix("s")):
        return english
    for cut in range(_SHORTEST_PART - 1, min(len(key), _LONGEST_WORD) - _SHORTEST_PART + 1):
        start, end = key[:cut], key[cut:]
        first = sure.get(start) or parts.get(start) or sure.get(start.removesuffix("s"))
        if first and (last := sure.get(end) or _table("endings").get(end)):
            return f"{first} {last}"
    return ""


@lru_cache(maxsize=1 << 14)
def _may_be_foreign(word: str) -> bool:
    return _key(word) in _longest_words() or bool(_word(_key(word)))


def _key(text: str) -> str:
    return text if text >= _FIRST_IDEOGRAPH else fold_as_listed(text)


@cache
def _table(name: str) -> dict[str, str]:
    listed = vocabulary.load("glossary")[name]
    return {" ".join(each.split()): english for english in listed for each in listed[english].split(",")}


@cache
def _longest_words() -> frozenset[str]:
    return frozenset(max(phrase.split(), key=len) for phrase in _table("sure"))


@cache
def _ideographs() -> re.Pattern[str]:
    """These scripts put no space between words."""
    return re.compile("|".join(sorted((k for k in _table("sure") if k >= _FIRST_IDEOGRAPH), key=len)[::-1]))
