"""What the words beside a figure say that it is. The words and the rules are in receipts_labels.toml."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from auditcore import vocabulary
from auditcore.receipts.figures.currencies import currency_named
from auditcore.receipts.page import MONTH, lowered

# A "deposit" was paid earlier or from a gift balance; an "aside" is no part of the bill.
Role = Literal[
    "item", "subtotal", "tax", "tip", "service", "discount", "rounding", "total", "balance",
    "cash", "card", "change", "deposit", "aside",
]  # fmt: skip

# How firmly a label names the total.
WEAK, FAIR, PLAIN, FINAL = 1, 2, 3, 4


class Label(NamedTuple):
    role: Role = "item"
    strength: int = 0
    tags: frozenset[str] = frozenset()  # the vocabulary's lists that its words are in
    names: int = 0  # words in no list, which name what was bought
    ends_in_tag: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.names and not self.tags


_NAME = "name"
_LONGEST_PHRASE = 4
_TOKEN = re.compile(r"[^\W\d_]+|[,;|](?= )|(?<=[a-z0-9]{5})\.(?= )| - ")
_GARBLED_TOTAL = re.compile(r"t o t a l|t0tal|tota[01]\b")
# The day on which a line is posted or due is no part of its label, nor is the "us" of "us$".
_NO_LABEL = re.compile(
    rf"\b(?:{MONTH}\.? ?[0-9]{{1,2}}(?![0-9])|[0-9]{{1,2}}[ -]?{MONTH})\b(?:,? [0-9]{{4}})?"
    r"|\b[a-z]{2}(?=\$)"
)
_WITH_DIGIT = re.compile(r"\b[a-z]+[0-9][a-z]*\b")
_MASKED_CARD = re.compile(r"[*x•]{4}[ -]?[0-9]{4}\b|\b(?:ax|vi|vs|ds) \*+[0-9]{4}\b")
_BREAKS = frozenset({",", ";", "|", ".", " - "})
_WHOLE, _SUMS = ("total", "totaal", "gesamt", "slut", "eind", "kokonais"), ("total", "amount")
_QUALIFIERS = ("included", "excluded", "plus")
# These are compiled on first use: such wide classes would slow every start.
_OTHER_SCRIPT = "[^\0-\u02ff€₹•]"
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"  # Thai, kana, Han, Hangul


@lru_cache(maxsize=8192)
def read_label(text: str) -> Label:
    """Classify lowered text. Figures and punctuation in it do not count."""
    if not text.isascii() and re.search(_OTHER_SCRIPT, text):
        latin = _read_words(re.sub("[^\0-\u036f]+", " ", text))
        if latin.role != "item" and not latin.names and "(" not in text:
            return latin  # the rest says the same in another script
        text = _unspaced_words().sub(r" \g<0> ", _joined(text))
    return _read_words(text)


def _read_words(text: str) -> Label:
    words = _WITH_DIGIT.sub(_respelled, _GARBLED_TOTAL.sub("total", _NO_LABEL.sub("", text)))
    label = _classify(tuple(_TOKEN.findall(words)))
    if label.role == "item" and label.names <= 1 and _MASKED_CARD.search(text):
        return label._replace(role="card")
    if label.tags == {"tip"} and label.names <= 2 and "grat" in text:
        return label._replace(role="tip")  # unlike "tips", it names no goods
    return label


def _respelled(word: re.Match[str]) -> str:
    """OCR puts digits for letters: "r0unding", "pa1d"."""
    spellings = (re.sub("[0-9]", letter, word[0]) for letter in "olis")
    return next((each for each in spellings if len(each) > 3 and (each,) in _phrases()), word[0])


@lru_cache(maxsize=8192)
def _classify(tokens: tuple[str, ...]) -> Label:
    """In prose only the last clause labels the figure: "taxi to the airport, total"."""
    last_break = max((i for i, token in enumerate(tokens) if token in _BREAKS), default=-1)
    if last_break >= 0:
        clause = _from_tags(_tags(tokens[last_break + 1 :]))
        if clause.names if clause.role == "item" else clause.tags.isdisjoint(_QUALIFIERS):
            return clause
    return _from_tags(_tags(tuple(token for token in tokens if token not in _BREAKS)))


def _tags(words: tuple[str, ...]) -> list[str]:
    tags, position, phrases = [], 0, _phrases()
    while position < len(words):
        for length in range(min(_LONGEST_PHRASE, len(words) - position), 0, -1):
            if tag := phrases.get(words[position : position + length]):
                break
        tag = tag or _unlisted(words[position])
        tags += {"goods": [_NAME], "gift": [_NAME, "gift"], "filler": []}.get(tag, [tag])
        position += length
    return tags


def _unlisted(word: str) -> str:
    if word.startswith(("inclus", "exclus")):  # tills cut these short, and OCR garbles them
        return "included" if word[0] == "i" else "excluded"
    if len(word) > 9 and word.endswith(("total", "totaal")) and "tax" not in word:  # "rechnungstotal"
        return "subtotal" if word.startswith(("zwischen", "netto")) else "total"
    if word.startswith(_WHOLE) and any(
        _phrases().get((word.removeprefix(each),)) in _SUMS for each in _WHOLE
    ):
        return "total"  # "totalsumma"
    return _NAME if len(word.strip("x")) > 1 and not currency_named(word) else "filler"


def _from_tags(tags: list[str]) -> Label:
    """A qualifier divides the label: "total incl. tax" is a total, and "tax incl. in total" a tax."""
    cut = next((i for i, tag in enumerate(tags) if tag in _QUALIFIERS), len(tags))
    head, tail = tags[:cut], tags[cut + 1 :]
    role, strength = _role(head or tail)
    if cut < len(tags):
        role, strength = _qualified(role, strength, tags[cut], tail if head or role != "total" else [], tags)
    return Label(role, strength, frozenset(tags) - {_NAME}, tags.count(_NAME), tags[-1:] not in ([], [_NAME]))


def _qualified(
    role: Role, strength: int, qualifier: str, tail: list[str], tags: list[str]
) -> tuple[Role, int]:
    match role, qualifier:
        case "total", "excluded" if tail:
            return ("total", FAIR) if "tip" in tail else ("subtotal", 0)
        case "total", _ if "tip" in tail or "rounding" in tail:
            return role, FINAL
        case "total", _ if "tax" in tail and _NAME not in tags:  # "amount incl. tax"
            return role, max(strength, PLAIN)
        case "item", _ if "total" in tail and "tax" not in tail:  # "dinner with a client total"
            return "total", FAIR
        case "tax", "excluded":
            return "subtotal", 0
        case "subtotal", "included" if "tax" in tail:
            return "total", WEAK
    return role, strength


def _role(tags: list[str]) -> tuple[Role, int]:
    """By the first rule that fits."""
    for rule in vocabulary.load("receipts_labels")["roles"] if tags else ():
        if _fits(rule, tags):
            return rule["role"], rule.get("strength", 0)
    return "item", 0


def _fits(rule: dict[str, Any], tags: list[str]) -> bool:
    present, names = set(tags), tags.count(_NAME)
    return present.issuperset(rule["has"].split()) and all(
        (
            rule.get("least_names", 0) <= names <= rule.get("names", names),
            "any" not in rule or not present.isdisjoint(rule["any"].split()),
            not any(present.issuperset(each.split("+")) for each in rule.get("not", "").split()),
            rule.get("first", tags[0]) == tags[0],
            rule.get("last", tags[-1]) == tags[-1],
            tags[-1] not in rule.get("not_last", "").split(),
        )
    )


def _joined(text: str) -> str:
    """Without the marks and gaps that would cut a word in pieces: "合 計"."""
    text = "".join(c for c in text if unicodedata.category(c)[0] != "M")
    return (
        re.sub(rf"(?<={_UNSPACED}) +(?={_UNSPACED})", "", text) if max(text, default="") >= "\u0e00" else text
    )


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    lists = vocabulary.load("receipts_labels")["tags"]
    return {
        tuple((phrase if phrase.isascii() else _joined(lowered(phrase))).split()): tag
        for tag, phrases in lists.items()
        for phrase in phrases
    }


@cache
def _unspaced_words() -> re.Pattern[str]:
    """Finds known words inside longer runs. One character says too little, except "tax" at a run's end."""
    words = [word for word, *_ in _phrases() if len(word) > 1 and re.match(_UNSPACED, word)]
    return re.compile("|".join([*sorted(words, key=len, reverse=True), f"[税稅](?!{_UNSPACED})"]))
