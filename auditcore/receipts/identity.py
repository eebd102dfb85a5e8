"""Which sale a receipt is for: the merchant and the receipt's number."""

import re
import sys
from functools import cache, lru_cache

from auditcore.receipts.figures.currencies import currency_of
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.page import Page, any_of, find_words, fold, word_list, word_set
from auditcore.text.dates import find_dates

_HEADING_LINES = 6
_LONGEST_NAME = 80
_KEYED = re.compile(rf"(?:^|[,;|] )[ *-]*{any_of('merchant', 'keys')}[ *]*[:=][ *]*([^\n<|;,]{{2,80}})", re.M)
_MAILBOX = re.compile(r" (?:receipts?|billing|orders|support|team|payments|no-?reply)$", re.I)
_OTHER_KEY = re.compile(r"[\w /-]{1,24}:")
_GREETING = re.compile(
    r"^(?:welcome to|thanks?(?: you)? for \w+(?: (?:at|with))?|(?:your )?(?:receipt|invoice) from) ", re.I
)
_CLAUSE = re.compile(r"[,;:|(]| [-–—] |(?<=[a-z]{4})\. |  | (?=[$€£#]|[0-9]+[-/.,:][0-9])")
_SENTENCE_END = re.compile(r" [a-z]{3,}\.$")
_TRAILING_CODE = re.compile(r" [A-Z]{0,3}[0-9]{4,}(?:-?[A-Z])?$")  # a company's or a branch's number
_ONE_PRICED_WORD = re.compile(r"\w+(?: [a-z]+)?[ :-]+[$€£¥₹]?[0-9][0-9.,]*")  # as likely an item as a shop
_PLACE = re.compile(
    r"\b(?:at|from) ((?:[A-Z][\w'’.-]*)(?: (?:[A-Z][\w'’.-]*|&|(?:and|of|de|la|the)\b)){0,8})"
)
_PRICE = re.compile(r"[0-9][.,][0-9][0-9]\b")
_MONEY = re.compile(rf"{_PRICE.pattern}|[$€£]|(?i:\btotal\b)")
_PHRASE = re.compile(r"(?i)\b(?:receipt|invoice|to|for|with)\b")
_DIGIT = re.compile("[0-9]")
_SHORT_CODE = re.compile(r"\b[a-z]{1,3}-?[0-9]\w*")
_JOINS_NAMES = frozenset({"&", "and", "of", "the", "de", "la", "le", "du", "del", "am", "zum", "on", "+"})

_MARK = r"(?:number|num|no|nr|n°|id|ref|reference|code|#)"
_CODE = r"((?=[a-z/-]{0,12}[0-9])[a-z0-9][a-z0-9/-]{0,39}+)(?![.,:][0-9]|[\w%]| ?[$€£])"
_BARE_NUMBER = re.compile(rf"(?:^|  |[0-9m] )(?:#|no\.) ?{_CODE}")
_NOT_A_SALE = re.compile(r"\b(?:vat|tax|gst|reg|purchase|customer|member|account|card|per|of)[ .]*$")


def read_merchant(page: Page) -> tuple[str | None, int | None]:
    """The seller's name and its line; None where the text names only a kind of expense."""
    if not page.words.isdisjoint(word_set("merchant", "keys")) and ":" in page.text:
        for match in _KEYED.finditer(page.text, 0, 2000):
            name = page.original[match.start(1) : match.end(1)].partition("  ")[0].strip(' "*')
            name = _MAILBOX.sub("", name)
            is_route = "from" in match[0][: -len(match[1])] and "subject" not in page.words
            if not is_route and "@" not in name and _names_something(name):
                return sys.intern(name), page.line_at(match.start(1))
    looked_at = 0
    for number, line in enumerate(page.original[:1000].split("\n", 20)[:20], 1):
        if line := line.strip():
            if name_in_line := _name_in(line[:200], looked_at == 0):
                return name_in_line, number
            looked_at += 1
            if looked_at == _HEADING_LINES or _PRICE.search(line):
                break
    return None, None


@lru_cache(maxsize=1 << 15)
def _name_in(line: str, is_first: bool) -> str | None:
    line = _GREETING.sub("", line.strip(" *=-#_~|[]"))
    clauses = [clause.strip(" .!*") for clause in _CLAUSE.split(line)]
    is_prose = bool(_MONEY.search(line) or _SENTENCE_END.search(line))
    is_key = _OTHER_KEY.match(line) and not (is_first and is_prose)
    place = _PLACE.search(line)
    if place and not _names_something(line[: place.start()]) and not line.startswith(" to ", place.end()):
        return _proper_name(place[1].partition(". ")[0].rstrip("."))
    if is_key or (is_prose and not is_first):
        return None
    if _ONE_PRICED_WORD.fullmatch(line):
        return None
    name = _TRAILING_CODE.sub("", clauses[0])
    if is_prose or _PHRASE.search(name):
        return _proper_name(name)
    has_code = len(_DIGIT.findall(name)) > (3 if is_first else 0) or "www." in name.lower()
    return name[:_LONGEST_NAME] if _names_something(name) and not has_code else None


def _proper_name(clause: str) -> str | None:
    """The capitalised words that open a clause, when only general words follow: "Crumb & Co breakfast"."""
    words = clause.split()
    ends = (
        index
        for index, word in enumerate(words)
        if not (word[0].isupper() or word in _JOINS_NAMES)
        or word.lower() in ("receipt", "invoice", "total", "for", "to", "with")
        or (len(word) == 3 and word.isupper() and currency_of(word))
    )
    end = next(ends, len(words))
    name, rest = " ".join(words[:end]), " ".join(words[end:])
    if end and words[end - 1] in _JOINS_NAMES:  # "Bottle of wine"
        return None
    return name[:_LONGEST_NAME] if _names_something(name) and not _names_something(rest) else None


def _names_something(text: str) -> bool:
    folded = fold(text)
    for date in find_dates(folded):
        folded = folded[: date.start]
        break
    generic = word_set("merchant", "generic")
    words = [word for word in find_words(_SHORT_CODE.sub("", folded)) if word not in generic]
    return any(len(word) > 1 and (read_label(word).names or len(words) > 1) for word in words)


def read_number(page: Page, date_line: int | None) -> tuple[str | None, int | None]:
    """The number of this sale and its line."""
    patterns = _number_patterns()
    for label in sorted(patterns.keys() & page.words, key=_number_ranks().__getitem__):
        for match in patterns[label].finditer(page.text, 0, 20_000):
            if _is_number(page, match):
                return match[2].upper().rstrip("/-"), page.line_at(match.start(2))
    if date_line and ("#" in page.text or "no" in page.words):  # beside the date, a number needs no label
        bare = _BARE_NUMBER.search(page.text.split("\n", date_line)[date_line - 1][:200])
        if bare:
            return bare[1].upper(), date_line
    return None, None


def _is_number(page: Page, match: re.Match[str]) -> bool:
    mark, code = match.groups()
    if code.isdigit() and len(code) > 2:
        return "invoice" in match[0] or not _NOT_A_SALE.search(page.before(match.start())[-12:])
    after = page.after(match.end())
    if not mark and len(code) <= 2 and after and not after.startswith(("  ", ",")):
        return False  # "ticket 2 adults"
    if not mark and ":" in match[0] and "total" in page.before(match.start()):
        return False
    date = next(find_dates(code + after[:16]), None)
    return not (date and date.start == 0 and date.end >= len(code))


@cache
def _number_patterns() -> dict[str, re.Pattern[str]]:
    """One pattern a label: a search that starts with a fixed word is many times faster."""
    patterns = {}
    for label in _number_ranks():
        word = rf"{label}(?<![a-z]{label})(?![a-z])"
        long_code = "" if label in word_set("number", "own") else r"(?(1)|(?=[a-z0-9-]{5}))"
        patterns[label] = re.compile(
            rf"{word}(?:[ .-]{{0,2}}({_MARK})(?![a-z]))?[ .:#-]{{0,12}}+{long_code}{_CODE}"
        )
    return patterns


@cache
def _number_ranks() -> dict[str, int]:
    return {
        label: rank for rank, label in enumerate(word_list("number", "own") + word_list("number", "marked"))
    }
