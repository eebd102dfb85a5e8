"""What a column's name says about its role, judged by the meanings of its words."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.packet.table.words import has_word, spaced, words_of
from auditcore.text.dates import date_order
from auditcore.text.money import LOCAL_SIGNS, SYMBOLS, currency_code, read_amount

GOOD_ENOUGH = 3  # the least score at which a column takes a role
LIKE_A_HEADER, CLEARLY_A_HEADER = 2, 4  # on the scale of `header_strength`
RULED_OUT = 100  # a cost that no score outweighs
_OTHER_MEANING_COST = 4
_MOST_UNKNOWN_COST = 3
_LONGEST_PHRASE = 4
_FIRST_IDEOGRAPH = "\u3000"
_MOST_WORDS = 10  # more is a sentence

_NUMBER_SIGN = re.compile(r"#(?![a-z])|№|\b[Nn]\.?[°º]")
_CURRENCY_SIGN = re.compile(r"(?:\b[A-Z]{1,2})?\$|[€£¥₹₩₪₦₱₺₽₴฿₫]")

_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]")
MAY_BE_CURRENCY = re.compile(r"\b[A-Z]{3}\b|[$€£¥]")
_THRESHOLD = re.compile(r"(?i)(?:[>≥]|\b(?:over|above|from|ab|über|boven|dès))\D{0,5}\d")  # "if over $300"
_PER_CURRENCY = re.compile(
    r"(?:[A-Z]{3}|(?i:units?))[ _](?i:per|pro|je|par|por)[ _](?:1[ _])?(?:[A-Z]{3}\b|[$€£]|(?i:euro))"
    r"|1 ?[A-Z]{3} ?="
)


class Name(NamedTuple):
    """A column's name, understood."""

    meanings: frozenset[str]
    unknown_words: int
    currency: str | None  # as in "Amount (EUR)"

    def says(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)


@lru_cache(maxsize=4096)
def understand(header: str) -> Name:
    header = _REMARK.sub(_unless_instruction, header[:200])
    words = words_of(_NUMBER_SIGN.sub(" number ", spaced(header)))
    if len(words) > _MOST_WORDS:
        return Name(frozenset(), len(words), None)
    sign = _CURRENCY_SIGN.search(header)
    currency = currency_code(sign[0]) if sign else None
    meanings: set[str] = set()
    unknown = 0
    while words:
        length, found = _first_meanings(words)
        if found:
            meanings.update(found)
        elif code := currency_code("eur" if words[0] in ("euro", "euros") else words[0]):
            currency = code
        elif not words[0].isdigit():
            unknown += 1
        words = words[length:]
    if currency:
        meanings.add("money")
        if _PER_CURRENCY.search(header):
            meanings = (meanings - {"money"}) | {"per_currency"}
    if "tax" in meanings and meanings & {"gross", "net"}:  # "incl. VAT" is no tax column
        meanings.remove("tax")
    if meanings == {"filler"} and header.casefold().startswith("item"):
        meanings.add("detail")
    return Name(frozenset(meanings - {"filler"}), unknown, currency)


def _unless_instruction(remark: re.Match[str]) -> str:
    """In "Approved by (if needed)" the brackets only instruct; in "Amount (tax)" they tell the column."""
    text = remark[0][1:-1]
    if code := LOCAL_SIGNS.get(text.upper().rstrip(".")) or SYMBOLS.get(text.upper()):
        return f"({code})"
    if _THRESHOLD.search(text):
        return " "
    return " " if has_word(text, "instruction") and not MAY_BE_CURRENCY.search(text) else remark[0]


@lru_cache(maxsize=4096)
def role_scores(header: str) -> Mapping[str, int]:
    """The roles that a column of this name could take, each with how well the name fits."""
    first, slash, _ = header.partition("/")
    if slash and (own := role_scores(first)).keys() & {"merchant", "description"}:
        return own  # "Purpose / attendees" is no head count
    name = understand(header)
    rules = vocabulary.load("columns_roles")
    scores = {}
    for role, rule in rules["roles"].items():
        heads = name.meanings & rule["is"].keys()
        if not heads or name.says(*rule.get("never", ())) or not name.says(*rule.get("needs", heads)):
            continue
        head = max(sorted(heads), key=rule["is"].get)
        score = rule["is"][head] - min(name.unknown_words, _MOST_UNKNOWN_COST)
        for meaning in name.meanings - {head}:
            if meaning in rule["with"]:
                score += rule["with"][meaning]
            elif meaning not in rule["is"]:
                score -= RULED_OUT if meaning in rules["decisive"] else _OTHER_MEANING_COST
        if score >= GOOD_ENOUGH:
            scores[role] = score
    return scores


def header_strength(cells: Sequence[str]) -> float:
    """How much a row looks like a header: a point for each role that it names, less for figures in it."""
    roles: dict[str, float] = {}
    figures = 0
    for cell in filter(None, map(str.strip, cells[:200])):
        if is_figure(cell):
            figures += 1
        elif scores := role_scores(cell):
            role = max(scores, key=scores.__getitem__)
            is_label = ":" in cell  # "Employee:" belongs to the form above the table
            roles[role] = max(roles.get(role, 0), 0.4 if is_label else 1)
    return sum(roles.values()) + roles.get("amount", 0) - 2 * figures


def is_figure(cell: str) -> bool:
    """An amount or a date."""
    return read_amount(cell) is not None or date_order(cell) is not None


@cache
def _meanings() -> dict[str, tuple[str, ...]]:
    meanings: dict[str, tuple[str, ...]] = {}
    for meaning, words in vocabulary.load("columns").items():
        for entry in words.split():
            word = entry if entry.isascii() else "_".join(words_of(entry))
            meanings[word] = (*meanings.get(word, ()), meaning)
    return meanings


def _first_meanings(words: list[str]) -> tuple[int, tuple[str, ...]]:
    """How many words the first phrase has, and what it means."""
    for length in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
        if meaning := _meaning("_".join(words[:length])):
            return length, meaning
    return 1, _compound(words[0])


def _meaning(word: str) -> tuple[str, ...]:
    known = _meanings()
    return known.get(word) or (known.get(word.removesuffix("s")) if len(word) > 2 else None) or ()


def _compound(word: str) -> tuple[str, ...]:
    """The meanings in a word that was written as one: "belegdatum", "receiptid", "amountusd"."""
    if word[0] >= _FIRST_IDEOGRAPH:
        return tuple(meaning for part in _ideographs().findall(word) for meaning in _meanings()[part])
    for cut in range(2, len(word) - 1):
        start, end = _meaning(word[:cut]), _meaning(word[cut:])
        end = end or _meaning(word[cut + 1 :]) * (word[cut] in "ns" and cut > 4)  # "Ausgabe-n-art"
        if start and end and "filler" not in start + end and len(word) > 4:
            return start + end
    for cut in range(3, len(word) - 4):  # the last part of a compound says what it is
        if end := _meaning(word[cut:]):
            return (*end, "compound")
    return ()


@cache
def _ideographs() -> re.Pattern[str]:
    """Their words run together. A single one tells something only at the end."""
    known = sorted((word for word in _meanings() if word >= _FIRST_IDEOGRAPH), key=len, reverse=True)
    return re.compile("|".join(word if len(word) > 1 else f"{word}$" for word in known))
