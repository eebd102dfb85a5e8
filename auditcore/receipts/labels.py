"""What the words beside a figure say that it is."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from auditcore import vocabulary
from auditcore.receipts import scripts
from auditcore.receipts.page import fold
from auditcore.text import money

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
_LONGEST_PHRASE = 3
_TOKEN = re.compile(r"[^\W\d_]+|[,;|](?= )|(?<=[a-z0-9]{5})\.(?= )| - ")
_GARBLED_TOTAL = re.compile(r"t o t a l|t0tal|tota[01]\b")
MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
# The day on which a folio posts a line is no part of its label.
_POSTED = re.compile(rf"^(?:{MONTH}\.? ?[0-9]{{1,2}}|[0-9]{{1,2}}[ -]?{MONTH})\b(?=.*[a-z])")
_OTHER_SCRIPT = re.compile("[^\0-\u02ff€₹]")
_DOLLAR_PREFIX = re.compile(r"\b[a-z]{2}\$")  # the "us" of "us$" names nothing bought
_WITH_DIGIT = re.compile(r"\b[a-z]+[0-9][a-z]*\b")
_MASKED_CARD = re.compile(r"[*x•]{4}[ -]?[0-9]{4}\b")
_BREAKS = frozenset({",", ";", "|", ".", " - "})
_QUALIFIERS = ("included", "excluded", "plus")
_WITH_CHANGE = frozenset({"cash", "final", "amount"})
_CURRENCY = re.compile(
    r"(?<![a-z])(?:[a-z]{1,2}\$|[a-zł]{2,7}(?![a-z]))|[$€£¥₹₩₪₦₱₺₽₴฿₫円元원ƒ]|(?:đ|руб|грн|лв)(?![^\W\d])|บาท"
)
THREE_DECIMALS = frozenset({"kwd", "omr", "jod", "tnd"})  # "bhd" is mostly a Malaysian company
_CURRENCY_WORDS = {
    "dollar": "$", "dollars": "$", "euro": "EUR", "euros": "EUR", "pounds": "GBP", "rupees": "INR",
    "yen": "JPY", "円": "JPY", "kc": "CZK", "rp": "IDR", "rmb": "CNY", "元": "CNY", "원": "KRW", "won": "KRW",
    "đ": "VND", "ƒ": "HUF", "lei": "RON", "руб": "RUB", "грн": "UAH", "лв": "BGN", "บาท": "THB",
    "baht": "THB", "zl": "PLN", "ksh": "KES", "dhs": "AED", "nt$": "TWD",
} | {code: code.upper() for code in THREE_DECIMALS}  # fmt: skip
_ALSO_WORDS = frozenset({"pen", "try", "mad", "cop", "ron", "rub", "php"})  # ISO codes, but seldom so meant


@lru_cache(maxsize=8192)
def read_label(text: str) -> Label:
    """Classify folded text. Figures and punctuation in it do not count."""
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        latin = _read_words(scripts.latin_part(text))
        if latin.role != "item" and not latin.names and "(" not in text:
            return latin  # the rest says the same in another script
        text = _unspaced_words().sub(r" \g<0> ", scripts.joined(text))
    return _read_words(text)


def _read_words(text: str) -> Label:
    if "$" in text:
        text = _DOLLAR_PREFIX.sub("$", text)
    words = _WITH_DIGIT.sub(_respelled, _GARBLED_TOTAL.sub("total", _POSTED.sub("", text)))
    label = _classify(tuple(_TOKEN.findall(words)))
    if label.role == "item" and label.names <= 1 and _MASKED_CARD.search(text):
        return label._replace(role="card")
    if label.role == "item" and label.tags == {"tip"} and label.names <= 2 and "grat" in text:
        return label._replace(role="tip")  # unlike "tips", it names no goods
    return label


def _respelled(word: re.Match[str]) -> str:
    """OCR puts digits for letters: "r0unding", "pa1d"."""
    spellings = (re.sub("[0-9]", letter, word[0]) for letter in "olis")
    return next((each for each in spellings if len(each) > 3 and (each,) in _phrases()), word[0])


def currency_of(token: str) -> str | None:
    return _CURRENCY_WORDS.get(token) or money.currency_code(token)


@lru_cache(maxsize=8192)
def currency_before(label: str) -> str | None:
    """The currency that a label ends with, as in "total usd", "total (eur):" and "us$"."""
    tail = label.rstrip(" :()-=*.")[-12:]
    found = None
    for match in _CURRENCY.finditer(tail):
        code = None if match[0] in _ALSO_WORDS and "total" not in label else currency_of(match[0])
        if code != "$" or found not in money.DOLLARS:  # "cad $" is Canadian
            found = code
        if match.end() == len(tail):
            return found
    return None


@lru_cache(maxsize=2048)
def currency_after(rest: str) -> str | None:
    match = _CURRENCY.match(rest.lstrip(" ("))
    return currency_of(match[0]) if match and match[0] not in _ALSO_WORDS else None


@lru_cache(maxsize=8192)
def _classify(tokens: tuple[str, ...]) -> Label:
    """In prose only the last clause labels the figure: "taxi to the airport, total"."""
    last_break = max((i for i, token in enumerate(tokens) if token in _BREAKS), default=-1)
    if last_break >= 0:
        last_clause = _from_tags(_tags(tokens[last_break + 1 :]))
        if last_clause.role != "item" and not last_clause.tags.intersection(_QUALIFIERS):
            return last_clause
        if last_clause.names and last_clause.role == "item":
            return last_clause
    return _from_tags(_tags(tuple(token for token in tokens if token not in _BREAKS)))


def _tags(words: tuple[str, ...]) -> list[str]:
    tags, position, phrases = [], 0, _phrases()
    while position < len(words):
        for length in range(min(_LONGEST_PHRASE, len(words) - position), 0, -1):
            if tag := phrases.get(words[position : position + length]):
                break
        word = words[position]
        if not tag and word.startswith(("inclus", "exclus")):  # tills cut these short, and OCR garbles them
            tag = "included" if word[0] == "i" else "excluded"
        if not tag and len(word) > 9 and word.endswith(("total", "totaal")):  # "rechnungstotal"
            tag = "subtotal" if word.startswith(("zwischen", "netto")) else None if "tax" in word else "total"
        if tag == "goods" or (not tag and len(word.strip("x")) > 1 and not currency_of(word)):
            tags.append(_NAME)
        elif tag and tag != "filler":
            tags.append(tag)
        position += length
    return tags


def _from_tags(tags: list[str]) -> Label:
    """A qualifier divides the label: "total incl. tax" is a total, and "tax incl. in total" a tax."""
    cut = next((i for i, tag in enumerate(tags) if tag in _QUALIFIERS), len(tags))
    head, tail = tags[:cut], tags[cut + 1 :]
    role, strength = _role(head or tail)
    if role == "total" and head and tail:
        if tags[cut] == "excluded":
            role, strength = ("total", FAIR) if "tip" in tail else ("subtotal", 0)
        elif "tip" in tail or "rounding" in tail:
            strength = FINAL
        elif "tax" in tail and _NAME not in tags:  # "amount incl. tax"
            strength = max(strength, PLAIN)
    elif role == "item" and "total" in tail and "tax" not in tail:  # "dinner with a client total"
        role, strength = "total", FAIR
    elif role == "tax" and "excluded" in tags:
        role = "subtotal"
    elif role == "subtotal" and "included" in tags and "tax" in tail:
        role, strength = "total", WEAK
    names = tags.count(_NAME)
    return Label(role, strength, frozenset(tags) - {_NAME}, names, bool(tags) and tags[-1] != _NAME)


def _role(ordered: list[str]) -> tuple[Role, int]:
    tags, names = set(ordered), ordered.count(_NAME)
    if not tags:
        return "item", 0
    last = ordered[-1]
    if "subtotal" in tags and (names == 0 or last == "subtotal"):
        return "subtotal", 0
    if (
        "aside" in tags
        and (names <= 1 or tags & {"total", "tip", "amount"})
        and last not in ("total", "paid")
    ):
        return "aside", 0
    if ("measure" in tags and names == 0 and last != "total") or ("total" in tags and last == "each"):
        return "aside", 0
    if names > 1 and last == "total":  # "tax advice for march total"
        return "total", FAIR
    if role := _adjustment(ordered, tags, names) or _payment(tags, names):
        return role, 0
    if "balance" in tags and (names <= 1 or (last == "balance" and "paid" in tags)):
        return "balance", 0
    if "total" in tags:
        if tags & {"items", "roughly"} or (names and last == _NAME):
            return "total", WEAK
        return "total", FAIR if names else FINAL if tags & {"final", "net", "rounding"} else PLAIN
    if "final" in tags and (names == 0 or (last == "final" and "amount" in tags)):
        return "total", PLAIN
    if "paid" in tags and (names <= 1 or last == "paid" or ordered[0] == "paid"):
        return "total", WEAK if names else FAIR
    if "net" in tags and not names:
        return "subtotal", 0
    if tags & {"amount", "refund"} and not names and not tags & {"items", "fare"}:
        return "total", WEAK
    return "item", 0


def _adjustment(ordered: list[str], tags: set[str], names: int) -> Role | None:
    """Words such as "tips" and "tax" also name goods, so other words beside them count against them."""
    if "tip" in tags and names == 0:
        return "tip"
    if "tax" in tags and (names <= 1 or ordered[-1] == "tax" or "fare" in tags or ordered[0] == "tax"):
        return "tax"
    if "discount" in tags or ("reduction" in tags and names == 0 and not tags & {"deposit", "paid"}):
        return "discount"
    if "rounding" in tags and names <= 1 and "total" not in tags and (names == 0 or ordered[0] == "rounding"):
        return "rounding"
    if "service" in tags and names == 0:
        return "service"
    return None


def _payment(tags: set[str], names: int) -> Role | None:
    alone = names == 0 or bool(tags & {"paid", "tendered"})
    if "change" in tags and "fare" not in tags and (names == 0 or (names == 1 and tags & _WITH_CHANGE)):
        return "change"
    if ("deposit" in tags or tags >= {"reduction", "paid"}) and alone:
        return "deposit"
    if "total" in tags and "paid" in tags:
        return None
    if "card" in tags and alone and "fare" not in tags:
        return "aside" if "balance" in tags else "card"
    if ("cash" in tags and alone) or ("tendered" in tags and names <= 1):
        return "cash"
    return None


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    lists = vocabulary.load("receipts_labels")["tags"]
    return {
        tuple((phrase if phrase.isascii() else scripts.joined(fold(phrase))).split()): tag
        for tag, phrases in lists.items()
        for phrase in phrases
    }


@cache
def _unspaced_words() -> re.Pattern[str]:
    return scripts.word_finder(phrase[0] for phrase in _phrases())
