"""Counts the people whom a description names: "Dinner with J. Ruiz, M. Holt + me"."""

import re

from auditcore import vocabulary
from auditcore.rules.mails import is_named
from auditcore.subjects import places_named
from auditcore.text import fold

_OPENING = re.compile(
    r"\b(?:with|hosted|hosting|attended by|attendees|guests)\b:?|\bw/|\bfor\b|[:(,;]| [-–—] ", re.I
)
_BETWEEN = re.compile(r"[,;&+/]|\b(?:and|plus|with)\b")
_ASIDE = re.compile(r"\([^()]*\)|\b(?:of|from|at|re|to|about|for|on|in|after)\b[^,;]*?(?=,|;|\band\b|[&+]|$)")
_TITLE = r"(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? |(?:[^\W\d_a-z]\.? ?){1,2}(?<=[. ]))"
_WORD = r"[^\W\d_a-z][^\W\d_]+(?:['’-][^\W\d_]+)?"
_NAME = re.compile(
    rf"(?P<title>{_TITLE})?{_WORD}(?P<surname>(?: (?:van|von|de|der|den|el|al|da))* {_WORD}){{0,2}}"
)
_FIRMS_OWN = re.compile(r"^.*\w['’]s (?=[A-Z])")
_FIRM = re.compile(r"\b(?:Inc|Ltd|LLC|GmbH|Corp|Co|plc)$")
_SELF = ("me", "myself", "i", "self")
_NO_PERSON = frozenset(vocabulary.load("checks")["caps"]["no_person"])


def named_guests(remarks: str, claimant: str) -> tuple[int, bool]:
    """How many are named, with the claimant, and whether that is all: "with Acme" may be one or many."""
    readings = [
        _count(remarks[found.end() :][:400], claimant, found[0]) for found in _OPENING.finditer(remarks[:400])
    ]
    return max(readings, key=lambda each: (each[1], each[0]), default=(0, False))


def _count(listed: str, claimant: str, opening: str) -> tuple[int, bool]:
    names, is_all, has_self = [], True, False
    sentence = re.split(r"(?<=[a-z]{3})(?<!Prof)\. | [-–—] |: ", listed)[0]
    for piece in _BETWEEN.split(_ASIDE.sub(" ", sentence)):
        piece = _FIRMS_OWN.sub("", piece.strip(" )."))
        if piece.lower() in _SELF or (piece and is_named(piece, claimant)):
            has_self = True
        elif _FIRM.search(piece) or (places_named(piece) and " " not in piece and not opening[0].isalpha()):
            continue
        elif (name := _NAME.fullmatch(piece)) and _NO_PERSON.isdisjoint(fold(piece).split()):
            names.append(name)
        elif _NO_PERSON.intersection(fold(piece).split()):
            is_all = False
    if len(names) > 2 and not any(names[0].groups()) and all(any(name.groups()) for name in names[1:]):
        del names[0]  # "with Acme, J. Ruiz and M. Holt"
    return (len(names) + 1, is_all) if names and (has_self or _are_people(names, opening)) else (0, False)


def _are_people(names: list[re.Match[str]], opening: str) -> bool:
    """One name alone may be a firm's, and bare names after a colon or bracket may be those of towns."""
    are_full = all(name["surname"] and not places_named(name[0]) for name in names)
    is_list = len(names) > 1 and (are_full or (opening[0].isalpha() and opening.lower() != "for"))
    return is_list or any(name["title"] for name in names)
