"""Labels in scripts that put no spaces between words, or that write vowels as marks."""

import re
import unicodedata
from collections.abc import Iterable

# Compiled on first use: such wide classes would slow every start.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"  # Thai, kana, Han, Hangul
_LETTER_SPACING = rf"(?<={_UNSPACED}) +(?={_UNSPACED})"  # "合 計"
_NOT_LATIN = "[^\0-\u036f]+"


def joined(text: str) -> str:
    """Without the marks and gaps that would cut a word in pieces."""
    text = "".join(c for c in text if unicodedata.category(c)[0] != "M")
    return re.sub(_LETTER_SPACING, "", text) if " " in text and max(text) >= "\u0e00" else text


def latin_part(text: str) -> str:
    return re.sub(_NOT_LATIN, " ", text)


def word_finder(words: Iterable[str]) -> re.Pattern[str]:
    """Finds these words inside longer runs. One character says too little, except "tax" at a run's end."""
    unspaced = sorted((w for w in words if len(w) > 1 and re.match(_UNSPACED, w)), key=len, reverse=True)
    return re.compile("|".join([*unspaced, f"[税稅](?!{_UNSPACED})"]))
