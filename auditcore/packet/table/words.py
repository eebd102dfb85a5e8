"""Text as bare words, and the word lists that cells are compared with."""

import re
from collections.abc import Sequence
from functools import cache

from auditcore import vocabulary
from auditcore.text import fold_as_listed

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)")
_TICKS = "✓✔☑✅√"
_LONGEST_LABEL = 200  # whatever marks a header or a label shows well before this


def words_of(text: str) -> list[str]:
    """The words at the start of a text, in lower case and without accents."""
    return _folded(text[:_LONGEST_LABEL]).split()


def spaced(name: str) -> str:
    """The words of "CompanyCard_June2026"."""
    return _CAMEL_CASE.sub(" ", name)


def _folded(text: str) -> str:
    """An apostrophe parts words here, as in "date d'achat"."""
    return fold_as_listed(text.replace("'", " ").replace("’", " "))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(map(_folded, vocabulary.load("columns_cells")[name].split()))


@cache
def _any_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(word_list(name)))})\b")


def has_word(text: str, name: str) -> bool:
    """Whether the text holds a word or phrase of the named list."""
    return _any_of(name).search(" ".join(words_of(text))) is not None


def cells_with_word(cells: list[str], name: str) -> list[str]:
    """As `has_word`, for many cells: most columns are cleared by plain searches through all their text."""
    text = "\n".join(cells)
    folded = text.lower() if text.isascii() else "\n".join(map(_roughly_folded, cells))
    clues = [clue for clue in _clues(name) if clue in folded]
    if not clues:
        return []
    has_clue = re.compile("|".join(clues)).search
    return [cell for cell in cells if has_clue(_roughly_folded(cell)) and has_word(cell, name)]


def _roughly_folded(cell: str) -> str:
    return cell.lower() if cell.isascii() else _folded(cell)


@cache
def _clues(name: str) -> list[str]:
    """The fewest words of which each entry of the list holds one."""
    longest = {max(entry.split(), key=len) for entry in word_list(name)}
    return [word for word in longest if not any(other in word for other in longest - {word})]


def is_one_of(text: str, name: str) -> bool:
    """Whether the whole text is a word or phrase of the named list."""
    return " ".join(words_of(text)) in word_list(name)


def is_yes(text: str) -> bool:
    return is_one_of(text, "yes") or (text != "" and text[0] in _TICKS)


def says_nothing(text: str) -> bool:
    """Empty, a dash, "n/a" and the like."""
    return not words_of(text) or is_one_of(text, "nothing")


def quoted(text: str) -> str:
    """A cell, short enough for a message."""
    text = " ".join(text[:200].split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def on_lines(lines: Sequence[int]) -> str:
    """Such as "line 4" or "lines 4, 9, 12 and 30 more"."""
    listed = ", ".join(str(line) for line in lines[:3])
    more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}{more}"
