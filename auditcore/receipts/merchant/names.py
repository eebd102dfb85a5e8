"""Whether some words are a name at all, and whose. The word lists are in receipts_merchants.toml."""

import re
from functools import cache, lru_cache

from auditcore import vocabulary
from auditcore.receipts.figures.currencies import currency_of
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.page import MONTH, find_words, fold

_LONGEST_NAME = 80
_MOST_WORDS = 8
_DECORATION = " \t*=-–—#_~|[]<>\"'“”«»:;,!•·©®™"
_JOINS = frozenset(
    {"&", "+", "and", "of", "for", "the", "by", "on", "de", "des", "du", "del", "la", "le", "am", "zum"}
)
_OPENS_TITLE = frozenset({"your", "tax", "vat", "sales", "cash", "official", "guest", "e", "from"})
_NUMBER = re.compile(
    r"[#$€£¥₹]|\((?![A-Z]+\)$)|[^\W\d]{0,3}-?[0-9]+(?:[-/.,:][0-9]|[0-9]{3})"
)  # a price, a date or a code
_MONTH = re.compile(rf"{MONTH}\.? ?[0-9]|[0-9](?:st|nd|rd|th)? {MONTH}\b")
_SURNAME_FIRST = re.compile(r"[a-z-]{2,}(?:/|, )([a-z]{2,})\b")
_POSTCODE = re.compile(
    r"^(?:[a-z]{1,2}-)?[0-9]{4,6}\b|\b[a-z]{2},? [0-9]{4,5}\b|\b[0-9][a-z]{2}$|^[0-9]+-[0-9]+ "
)
_INITIALS = re.compile(r"(?<=\b[a-z])\. ?(?=[a-z]\b)")  # "d.i.y." is one word
_UNSPACED = "\u0e00"  # from here on, scripts put no spaces between words


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(
        " ".join(fold(each).split()) for each in vocabulary.load("receipts_merchants")[key].split(",")
    )


def pattern_of(key: str) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(listed(key), key=len, reverse=True))) + ")"


@lru_cache(maxsize=1 << 15)
def name_in(cell: str, is_expected: bool = False) -> str | None:
    """The name that these words are, without a title or a number beside it: "Wren Ltd Invoice 17".

    Where a name is expected, as after its label, it may hold any word.
    """
    words = cell.strip(_DECORATION).split()
    while words and _bare(words[0]) in _OPENS_TITLE | listed("titles"):
        del words[0]
    end = next((at for at, word in enumerate(words) if _ends_name(word, at)), len(words))
    following = " ".join(words[: end + 1])
    while 1 < end < len(words) and _bare(words[end - 1]) in _OPENS_TITLE | _JOINS:
        end -= 1
    name = " ".join(words[:end]).strip(_DECORATION)
    if not _may_be_name(name) or end > _MOST_WORDS or _MONTH.search(fold(following)):
        return None
    if is_expected or has_legal_form(name):
        return _trimmed(name)
    lower = [word for word in words[:end] if word.islower() and telling_words(word)]
    is_prose = len(lower) > 1 + name.islower()
    return (
        None
        if is_prose or _is_heading(name) or is_address(name if has_trade(name) else following)
        else _trimmed(name)
    )


def opening_name(text: str) -> tuple[str | None, str]:
    """The capitalised words that open a piece of prose, and the rest of it."""
    words, end = text.split(), 0
    for word in words[:_MOST_WORDS]:
        is_capital = not word[:2].islower() or word in _JOINS
        if not is_capital or _ends_name(word, end) or (end and _bare(word) in listed("fields")):
            break
        end += 1
        if word[-1] in ",;:!?" or (word[-1] == "." and len(word) > 3 and "." not in word[:-1]):
            break
    while end and words[end - 1].lower() in _JOINS:
        end -= 1
    name = " ".join(words[:end]).strip(_DECORATION)
    return name_in(name), " ".join(words[end:])


def _may_be_name(text: str) -> bool:
    folded = fold(text).strip(" .")
    return (
        bool(telling_words(text))
        and not re.search(r"[@:=]|\bwww\b", folded)
        and folded not in listed("places")
    )


def _is_heading(text: str) -> bool:
    folded = fold(text)
    if not folded.isascii() and any(word in folded for word in _unspaced("titles")):
        return True
    return not listed("fields").isdisjoint(re.findall(r"[^\W\d_]+(?:-\w+)?", folded))


@lru_cache(maxsize=1 << 15)
def telling_words(text: str) -> tuple[str, ...]:
    """Those that not any shop or receipt may have."""
    words = [
        word
        for word in find_words(_INITIALS.sub("", fold(text)))
        if len(word) > 1 and word not in _untelling()
    ]
    return tuple(word for word in words if read_label(word).names or len(words) > 1)


def is_address(line: str) -> bool:
    """A street with a number, or a town with its postcode."""
    folded = fold(line)
    words = find_words(folded)
    if not re.search("[0-9]", folded):
        return not listed("street_first").isdisjoint(words[:2])
    has_street = any(word in listed("streets") or word.endswith(_street_endings()) for word in words)
    return has_street or _POSTCODE.search(folded) is not None


def has_trade(name: str) -> bool:
    folded = fold(name)
    return not listed("trades").isdisjoint(find_words(folded)) or (
        not folded.isascii() and any(word in folded for word in _unspaced("trades"))
    )


def has_legal_form(name: str) -> bool:
    words = [_bare(word) for word in name.replace(" z o.o", " zoo").split()]
    if len(words) > 1 and (words[-1] in listed("legal") or words[0] in listed("legal_first")):
        return True
    return not name.isascii() and any(word in name for word in _unspaced("legal_first"))


def is_person(name: str) -> bool:
    """ "Ms Ada Voss", "Ada Voss", "VOSS/ADA" or "山田 様"; not "Ada's Diner"."""
    words = find_words(fold(name))
    if not words or has_trade(name) or has_legal_form(name) or re.search(r"&|['’]s\b", name, re.IGNORECASE):
        return False
    if (words[0] in listed("honorifics") and len(words) > 1) or name.endswith(
        ("様", "さま", "御中", "귀하", "님")
    ):
        return True
    turned = _SURNAME_FIRST.match(fold(name))
    return 1 < len(words) <= 4 and (turned[1] if turned else words[0]) in listed("given_names")


def _ends_name(word: str, position: int) -> bool:
    if _bare(word) in listed("titles"):
        return True
    is_currency = len(word) == 3 and word.isupper() and currency_of(word.lower())
    return position > 0 and bool(is_currency or _NUMBER.match(word))


def _trimmed(name: str) -> str:
    is_abbreviated = "." in name.split()[-1][:-1]
    return (name if is_abbreviated else name.rstrip("."))[:_LONGEST_NAME]


def _bare(word: str) -> str:
    return fold(word).strip(_DECORATION).replace(".", "")


@cache
def _untelling() -> frozenset[str]:
    return frozenset().union(
        *map(listed, ("general", "trades", "titles", "fields", "legal", "legal_first", "streets"))
    )


@cache
def _street_endings() -> tuple[str, ...]:
    return tuple(word for word in listed("streets") if len(word) > 3 or word in ("str", "weg", "vej"))


@cache
def _unspaced(key: str) -> list[str]:
    return [word for word in listed(key) if max(word) >= _UNSPACED]
