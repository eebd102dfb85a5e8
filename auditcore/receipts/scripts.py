"""Labels in scripts that put no spaces between words, or that write vowels as marks."""

import re
import unicodedata
from collections.abc import Iterable

_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"  # Thai, kana, Han, Hangul
_LETTER_SPACING = re.compile(rf"(?<={_UNSPACED}) +(?={_UNSPACED})")  # "合 計"
_NOT_LATIN = re.compile("[\u0370-\ud7a3]+")


def joined(text: str) -> str:
    """Without the marks and gaps that would cut a word in pieces."""
    return _LETTER_SPACING.sub("", "".join(c for c in text if unicodedata.category(c)[0] != "M"))


def latin_part(text: str) -> str:
    return _NOT_LATIN.sub(" ", text)


def word_finder(words: Iterable[str]) -> re.Pattern[str]:
    """Finds these words inside longer runs. One character says too little, except "tax" at a run's end."""
    unspaced = sorted((w for w in words if len(w) > 1 and re.match(_UNSPACED, w)), key=len, reverse=True)
    return re.compile("|".join([*unspaced, f"[税稅](?!{_UNSPACED})"]))
