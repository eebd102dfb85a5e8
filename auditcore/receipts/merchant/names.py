"""Whether some words are a name at all, and whose. The word lists are in receipts_merchants.toml."""

import re
from functools import cache, lru_cache

from auditcore import vocabulary
from auditcore.receipts.figures.currencies import currency_named
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.page import MONTH, Page, find_words, lowered

CELL_END = re.compile(
    r"  +| [-–—/] |[|·•;]|(?<=[a-z]{4})\. |,(?! ?(?i:inc|llc|ltd|llp|lda|s\.?a|s\.?l|a\.s|s\.r\.[lo])\b)"
)
_LONGEST_NAME, _MOST_WORDS = 80, 8
_DECORATION = " \t*=-–—#_~|[]<>\"'“”«»:;,!•·©®™"
_PLAIN_NAME = re.compile(r" *[A-Z][A-Za-z']+(?: (?:& )?[A-Z][A-Za-z']+){0,5} *")
# A price, a date, a code or a remark.
_NUMBER = re.compile(r"[#$€£¥₹]|\((?![A-Z]+\)$)|[^\W\d]{0,3}-?[0-9]+(?:[-/.,:][0-9]|[0-9]{3})")
_MONTH = re.compile(rf"\b{MONTH}\.? ?[0-9]|[0-9](?:st|nd|rd|th)? ?{MONTH}(?![a-z])")
_POSTCODE = re.compile(
    r"^(?:[a-z]{1,2}-)?[0-9]{4,6} +\w|\b[a-z]{2},? [0-9]{4,5}\b|\b[0-9][a-z]{2}$|^[0-9]+-[0-9]+ "
)
_NO_WORD = re.compile(
    r"(?<=\b[a-z])\. ?(?=[a-z]\b)|\b[a-z]*-?[0-9]{3}\S*"
)  # the points of "d.i.y.", and codes
_SURNAME_FIRST = re.compile(r"[a-z-]{2,}(?:/|, )([a-z]{2,})\b")
_TWO_WORDS_TURNED = re.compile(r"[A-Z][\w'-]+, ?[A-Z][\w-]+")
_TOWN_AND_STATE = re.compile(r"[A-Za-z. ]+, ?[A-Z]{2}(?: +[A-Z]?[0-9]|$)")
_ON_TICKET = re.compile(r"[A-Z-]{3,}/[A-Z /]{3,}")
_NO_LEGAL_FORM = re.compile(r" (?:as|se|sa|ab|ou|co|limited|Spa)$|[a-z] CO$")  # words, and Colorado
_BEFORE_COMPANY = re.compile(r"^[a-zà-ÿ]{2}|:$|[0-9]{4}|©")
_remembered = lru_cache(maxsize=8192)


@cache
def listed(*keys: str) -> frozenset[str]:
    lists = vocabulary.load("receipts_merchants")
    return frozenset(" ".join(lowered(each).split()) for key in keys for each in lists[key].split(","))


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compiled on first use, with each {list} of the vocabulary filled in."""

    def any_of(key: re.Match[str]) -> str:
        return "(?:" + "|".join(map(re.escape, sorted(listed(key[1]), key=len, reverse=True))) + ")"

    return re.compile(re.sub(r"\{([a-z_]+)\}", any_of, template))


@cache
def key_words(*keys: str) -> frozenset[str]:
    """The rarest word of each phrase, as far as its length tells."""
    common = ("receipt", "invoice", "service", "for", "your", "with")
    return frozenset(
        max(find_words(each) or [each], key=lambda w: (w not in common, len(w))) for each in listed(*keys)
    )


def may_have(page: Page, *keys: str) -> bool:
    """A cheap guard for a search for these lists' phrases."""
    return not page.words.isdisjoint(key_words(*keys)) or not page.text.isascii()


@_remembered
def first_name(text: str, is_expected: bool = False) -> str | None:
    """In "Wren Ltd, 4 Mill Lane" and "Invoice - Wren". Columns may run together after a legal form."""
    text = re.sub(r"(?i) (?:bill|billed|ship|sold|invoice) to:?$|<.*", "", text.strip())
    if _TOWN_AND_STATE.match(text) and not has_trade(text):
        return None
    if is_person(text):
        return name_in(text)
    cells = [cell for cell in CELL_END.split(text) if cell.strip()]
    first = next((cell for cell in cells[:2] if telling_words(cell) or is_address(cell)), "")
    return company(first) or name_in(first, is_expected)


def company(cell: str) -> str | None:
    """The capitalised words up to a legal form."""
    words = cell.split()
    legal = [
        at
        for at in range(1, len(words))
        if _bare(words[at]) in listed("legal") and has_legal_form(" ".join(words[: at + 1]))
    ]
    if not legal:
        return None
    start = end = legal[0]
    while end + 1 in legal or (end + 2 in legal and words[end + 1] == "&"):  # "GmbH & Co. KG"
        end += 1
    while start and not _is_before_company(words[start - 1]):
        start -= 1
    return name_in(" ".join(words[start : end + 1]))


def _is_before_company(word: str) -> bool:
    return bool(_BEFORE_COMPANY.search(word)) and not (
        word in listed("joins") and word not in ("by", "of", "for", "the", "a")
    )


@_remembered
def name_in(cell: str, is_expected: bool = False) -> str | None:
    """The name that these words are, without a title or a number beside it: "Wren Ltd Invoice 17".

    Where a name is expected, as after its label, it may hold any word.
    """
    words = cell.strip(_DECORATION).split()
    while words and (_bare(words[0]) in listed("before_titles") or _is_title(words[0])):
        del words[0]
    end = next((at for at, word in enumerate(words) if _ends_name(word, at)), len(words))
    with_number = " ".join(words[: end + 1])
    while 1 < end < len(words) and _bare(words[end - 1]) in listed("before_titles", "joins"):
        end -= 1
    name = " ".join(words[:end]).strip(_DECORATION)
    if end > _MOST_WORDS or not _may_be_name(name) or _MONTH.search(lowered(with_number)):
        return None
    is_doubtful = not is_expected and not has_legal_form(name)
    if is_doubtful and (_is_heading(name) or is_address(name if has_trade(name) else with_number)):
        return None
    is_abbreviated = "." in name.split()[-1][:-1]
    return (name if is_abbreviated else name.rstrip("."))[:_LONGEST_NAME]


@_remembered
def plain_name(line: str) -> str | None:
    """A line of a few capitalised words, none of which needs a second look. Far quicker than `name_in`."""
    lower = line.strip().lower()
    words, doubtful = (
        lower.split(),
        listed("titles", "before_titles", "fields", "street_first", "intermediaries"),
    )
    if not _PLAIN_NAME.fullmatch(line) or not doubtful.isdisjoint(words) or _is_title(words[-1]):
        return None
    is_other = lower in listed("places") or (
        words[0] in listed("honorifics", "given_names") and is_person(line)
    )
    return None if is_other or untelling().issuperset(words) else line.strip()


def opening_name(text: str) -> tuple[str | None, str]:
    """The capitalised words that open a piece of prose, and the rest of it."""
    words, end = text.split(), 0
    for word in words[:_MOST_WORDS]:
        is_capital = not word[:2].islower() or word in listed("joins")
        if not is_capital or _ends_name(word, end) or (end and _bare(word) in listed("fields")):
            break
        end += 1
        if re.search(r"[,;:!?]$|^[^.]{3,}\.$", word):
            break
    while end and words[end - 1].lower() in listed("joins"):
        end -= 1
    return name_in(" ".join(words[:end])), " ".join(words[end:])


@_remembered
def telling_words(text: str) -> tuple[str, ...]:
    """Those that not any shop or receipt may have."""
    words = [w for w in find_words(_NO_WORD.sub("", lowered(text))) if len(w) > 1 and w not in untelling()]
    return tuple(word for word in words if len(words) > 1 or read_label(word).names)


def name_key(name: str) -> str:
    """What two spellings of one name share."""
    return "".join(telling_words(name)[:1])


@_remembered
def is_address(line: str) -> bool:
    """A street with a number, or a town with its postcode."""
    lower = lowered(line)
    if not re.search("[0-9]", lower):
        return lower.removeprefix("off ").partition(" ")[0] in listed("street_first")
    return bool(pattern(r"\b{streets}\b|{street_endings}\b").search(lower) or _POSTCODE.search(lower))


@_remembered
def has_trade(name: str) -> bool:
    return has_word(lowered(name), "trades")


@_remembered
def has_legal_form(name: str) -> bool:
    words = name.replace(" z o.o", " zoo").split()
    if len(words) > 1 and _bare(words[-1]) in listed("legal"):
        return not _NO_LEGAL_FORM.search(name)
    return has_word(lowered(words[0]) if words else "", "legal_first") and (
        len(words) > 1 or not name.isascii()
    )


@_remembered
def is_person(name: str) -> bool:
    """ "Ms Ada Voss", "Ada Voss", "VOSS/ADA" or "山田 様"; not "Ada's Diner"."""
    lower = lowered(name)
    words, turned = find_words(lower), _SURNAME_FIRST.match(lower)
    if _TWO_WORDS_TURNED.fullmatch(name):  # or a town and its state
        return not has_trade(name) and not has_legal_form(name)
    if name.endswith(("様", "さま", "御中", "귀하", "님")) or _ON_TICKET.fullmatch(name):
        return True
    is_titled = len(words) > 1 and words[0] in listed("honorifics")
    if not is_titled and not (
        1 < len(words) <= 4 and (turned[1] if turned else words[0]) in listed("given_names")
    ):
        return False
    return not (has_trade(name) or has_legal_form(name) or re.search(r"&|'s\b", lower))


def _may_be_name(text: str) -> bool:
    lower = lowered(text).strip(" .")
    if text.partition(" ")[0] in listed("joins") or re.search(r"[@:=]|\bwww\b", lower):
        return False
    return bool(telling_words(text)) and lower not in listed("places")


def _is_heading(text: str) -> bool:
    """Or a sentence."""
    if text.count(" ") < 3 and _PLAIN_NAME.fullmatch(text) and has_trade(text.split()[-1]):
        return False  # "First Class Cabs"
    uncapitalised = [word for word in text.split() if word.islower() and telling_words(word)]
    lower = lowered(text).replace("-", "")
    if re.fullmatch("[A-Z]{3} [A-Z]{2} [A-Z]{3}", text):
        return True  # a flight: "OSL BQ JFK"
    return len(uncapitalised) > 1 + text.islower() or has_word(lower, "fields") or has_word(lower, "titles")


def has_word(lower: str, key: str) -> bool:
    """From Thai on, scripts put no spaces between words."""
    if not lower.isascii() and any(word in lower for word in listed(key) if max(word) >= "\u0e00"):
        return True
    return not listed(key).isdisjoint(find_words(lower))


def _ends_name(word: str, position: int) -> bool:
    is_currency = len(word) == 3 and word.isupper() and currency_named(word.lower())
    return _is_title(word) or (position > 0 and bool(is_currency or _NUMBER.match(word)))


@_remembered
def _is_title(word: str) -> bool:
    """Also at the end of a compound: "Hotelrechnung"."""
    bare = _bare(word)
    return any(bare[start:] in listed("titles") for start in (0, *range(3, len(bare) - 6)))


@_remembered
def _bare(word: str) -> str:
    return lowered(word).strip(_DECORATION).replace(".", "")


def untelling() -> frozenset[str]:
    return listed("general", "trades", "titles", "fields", "legal", "legal_first", "streets")
