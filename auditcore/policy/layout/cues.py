"""What a line's own words say of its place in the layout."""

from functools import cache

from auditcore import vocabulary
from auditcore.text import fold_text
from auditcore.wording import FIGURE, tag

_LONGEST_TITLE = 8  # words
_LOOKED_AT = 400  # characters


@cache
def cue(name: str) -> frozenset[str]:
    return frozenset(vocabulary.load("policy_layout")[name].split())


def says(text: str, name: str) -> bool:
    return not cue(name).isdisjoint(fold_text(text.replace("'", " ").replace("’", " ")).split())


def has_figure(text: str, tags: str = FIGURE) -> bool:
    return tag(text[:_LOOKED_AT]).has(tags)


def dangles(text: str) -> bool:
    """Whether a line stops where no sentence can. "650 USD" is whole; "up to USD" is not."""
    *_, before, last = ["", "", *text[-30:].split()]
    if last.isupper() and len(last) == 3 and before[-1:].isdigit():
        return False
    return last.endswith(",") or (last.lower() in cue("dangling") and before.lower() not in cue("scheme"))


def is_title(text: str) -> bool:
    """Whether a line is a few words that name something and state nothing."""
    is_short = len(text.split()) <= _LONGEST_TITLE and text[-1:] not in ".;,!"
    return is_short and not (dangles(text) or says(text, "verb") or has_figure(text))


def is_asked(text: str) -> bool:
    return says(text, "asking") or text.partition(" ")[0].lower() in cue("asking_first")
