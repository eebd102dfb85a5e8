"""A receipt's text, prepared once for all the readers."""

import re
import unicodedata
from functools import cache

from auditcore import vocabulary

CELL = re.compile(r"[^ |]+(?: [^ |]+)*")  # of a table: two spaces or a bar end it
MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
_LONGEST_LABEL = 160  # how far a reader looks along a line, which keeps it linear on endless lines
_ONLY_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in range(256))
# In a row of values, this comma is no decimal mark.
_COMMA_AFTER_DATE = re.compile(r",(?:(?<=[0-9]-[0-9]{2}-[0-9]{2},)|(?<=[0-9]/[0-9]{4},))(?=[0-9])")
_JOINS_WORDS = re.compile(r"_(?<=[a-z]_)(?=[a-z])")  # "check_in"
_GROUPING_SPACE = re.compile(
    r"(?<=[0-9])(?<![0-9]{4})(?<![.,/-][0-9]{2})[\u00a0\u202f\u2009](?=[0-9]{3}(?![0-9]))"
)
# In lower case, or before a price with cents, it would be feet.
_FORINT = re.compile(r"(?:(?<=[0-9])|(?<=[0-9-] ))Ft(?=\.? *$|  (?! *[$0-9,]+\.[0-9][0-9]))", re.MULTILINE)
_EURO_AS_MARK = re.compile(r"€(?<=[0-9]€)(?=[0-9][0-9](?![0-9]|[.,][0-9]))")  # "12€50"
_SAME_LETTER = {"ı": "i", "ς": "σ", "٫": "."}


class _PlainLetters(dict[int, str]):
    """For `str.translate`: one lower-case, unaccented character for each character."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_hangul = 0xAC00 <= code <= 0xD7A3  # its syllables decompose into letters, not accents
        plain = character if is_hangul else unicodedata.normalize("NFKD", character)[0].lower()[0]
        if character.isdecimal():  # Arabic, Devanagari and Thai digits
            plain = str(int(character))
        self[code] = plain = _SAME_LETTER.get(plain, plain)
        return plain


_PLAIN = _PlainLetters(zip(map(ord, "−–—‐‑’×\u200b\u200c\ufeff"), "-----'x   ", strict=True))


def lowered(text: str) -> str:
    """Lower case without accents. Every character keeps its position."""
    if text.isascii() and "Ft" not in text:
        return text.lower()
    if "€" in text:
        text = _EURO_AS_MARK.sub(",", text)
    if "Ft" in text:
        text = _FORINT.sub("ƒ ", text)
    return text.translate(_PLAIN)


class Page:
    """`text` is lowered, and a position in it is the same position in `original`.

    Looking a word up in `words` is far cheaper than a search, so most patterns are guarded by it.
    """

    __slots__ = ("original", "text", "words")

    def __init__(self, original: str) -> None:
        if "\r" in original:
            original = original.replace("\r\n", "\n").replace("\r", "\n")
        if not original.isascii():
            original = unicodedata.normalize("NFC", _GROUPING_SPACE.sub("'", original)).replace("\xa0", " ")
        self.original = original.replace("\t", "  ")
        self.text = lowered(self.original)
        if "," in self.text:
            self.text = _COMMA_AFTER_DATE.sub(";", self.text)
        if "_" in self.text:
            self.text = _JOINS_WORDS.sub(" ", self.text)
        self.words = set(self.text.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split())

    def is_about_lodging(self) -> bool:
        words = self.words
        if not words.isdisjoint(word_set("stay", "lodging")):
            return True
        if ("out" in words and "check" in words and "in" in words) or (
            "arrival" in words and "guest" in words
        ):
            return True
        return not self.text.isascii() and any(word in self.text for word in _lodging_in_other_scripts())

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def before(self, position: int) -> str:
        """The line up to this position."""
        return self.text[max(0, position - _LONGEST_LABEL) : position].rpartition("\n")[2]

    def after(self, position: int) -> str:
        """The line from this position on."""
        return self.text[position : position + _LONGEST_LABEL].partition("\n")[0]


@cache
def word_list(table: str, key: str) -> tuple[str, ...]:
    return tuple(vocabulary.load("receipts")[table][key])


@cache
def word_set(table: str, key: str) -> frozenset[str]:
    return frozenset(word_list(table, key))


@cache
def _lodging_in_other_scripts() -> list[str]:
    return [lowered(word) for word in word_list("stay", "lodging") if not word.isascii()]


def any_of(table: str, key: str) -> str:
    """A pattern for any phrase of a list; a hyphen may stand for a space."""
    phrases = sorted(word_list(table, key), key=len, reverse=True)
    return "(?:" + "|".join(phrase.replace(" ", "[ -]") for phrase in phrases) + ")"


find_words = re.compile(r"[^\W\d_]+").findall
