"""Text to tagged spans, by the phrase tables of vocabulary/policy_tags.toml."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any

from auditcore import vocabulary
from auditcore.subjects import PhraseBook, find_topics, places_named, singular
from auditcore.text import money
from auditcore.wording.figures import with_figures
from auditcore.wording.senses import with_senses
from auditcore.wording.spans import Span, Spans, merged

_TOKEN = re.compile(
    r"""(?P<gap>\s*(?:(?<=[^\W_])-(?=[^\W\d_])|(?<=[^\W\d_])-(?=\d))?)(?:
        (?P<DAY>\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})
      | (?P<CODE>[\w.+-]{1,40}@[\w.-]+|[a-z][\w-]{1,30}\.(?:com|org|net|io)\b\S*|[0-9a-f]{12,40}\b
            |\d\d?:\d\d|\d+(?:\.\d\d?){2,}|\d{3}-\d{4}|(?<![\w$])[A-MO-QS-Z]\d\d?\b
            |[RN]0?\d\b(?![.,]\d|\ \d{3}\b)|50\d\(?c\)?\(?\d\)?|\d\ufe0f?\u20e3)
      | (?P<NUMBER>[1-9]\d{0,2}(?:,\d\d(?=,\d)){0,3}(?:[,.'\ ]\d{3}(?!\d)){1,3}(?:[.,]\d\d?(?!\d))?
            |\d{1,9}(?:[.,]\d{1,4})?|(?<![\w.])\.\d{1,3})(?:[.,/][-–—](?!\d))?
      | (?P<CURRENCY>[A-Z]{0,3}\$|[RN](?=\d))
      | (?P<WORD>[A-Z]&[A-Z]{1,2}s?\b|[^\W\d_]+)(?:'[sS]\b|(?<=s)'(?!\w))?
      | (?P<MARK>\S))""",
    re.VERBOSE,
)
_CONTRACTION = re.compile(
    r"(?i)\b(?:won'?t|can'?t|cannot|shan't|dont)\b|n't\b|'(?:ll|re|ve|m)\b|(?:(?<=\bit)|(?<=hat)|(?<=here))'s\b"
)
_LIST_MARK = re.compile(
    r"(?:(?<=[:;,] )|(?<= and )|(?<= or )|^)\(?(?:[a-h]|[ivx]{1,4}|\d)\) "
    r"|\((?:[a-h]|[ivx]{1,4})\) "
)
_OPENING_MARK = re.compile(r"^(?:\([A-Z][\w ]{2,30}\) (?=[A-Z(]))?(?:\(\d\d?\) )?")  # "(Evidence) (1) "
_FOOTNOTE = re.compile(r"(?<=[^\s(])\[\^?\d\d?\]")
_WRITTEN_OUT = {
    "wont": "will not",
    "cant": "can not",
    "cannot": "can not",
    "shant": "shall not",
    "dont": "do not",
}
_WRITTEN_OUT |= {"nt": " not", "ll": " will", "re": " are", "ve": " have", "s": " is", "m": " am"}
_SPELLING = str.maketrans("’‘_‑−[]", "'' --()", '“”"')
_MARKS = {",": "COMMA", ";": "STOP", ":": "COLON", "(": "OPEN", ")": "CLOSE", "?": "ASKS", "+": "PLUS"}
_MARKS |= dict.fromkeys("-–—=→", "DASH")
_NOT_PLURAL = frozenset(
    {"yours", "ours", "does", "has", "was", "this", "tops", "means", "advances", "samples"}
)
_WORDLIKE_CODES = frozenset({"TRY", "PEN", "MAD", "RUB", "COP", "RON", "ALL", "TOP", "CUP"})
_LETTER_SIGNS = {"R": "ZAR", "N": "NGN"}

Words = tuple[str, ...]
_Entry = tuple[frozenset[str], Any]


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(
        " ".join(each.split()) for each in vocabulary.load("policy_tags")["words"][name].split(",")
    )


@lru_cache(maxsize=1 << 14)
def _key(word: str) -> str:
    word = word.lower()
    return word if word in _NOT_PLURAL else singular(word)


def _phrases(table: str) -> Iterator[Words]:
    for phrase in table.split(","):
        if "(" not in phrase and "~" not in phrase[-1:]:
            yield tuple(map(_key, phrase.split()))
            continue
        choices = [part.split("|") for part in phrase.replace(")", "(").split("(")]
        for written in map(" ".join, product(*choices)):
            stem = written.rstrip("~ ").removesuffix("e")
            forms = (
                (written.rstrip("~ "), f"{stem}ed", f"{stem}ing")
                if stem.strip() and "~" in written
                else (written,)
            )
            yield from (tuple(map(_key, form.split())) for form in forms)


@cache
def _book() -> PhraseBook[_Entry]:
    tables = vocabulary.load("policy_tags")
    tags: dict[Words, set[str]] = defaultdict(set)
    values: dict[Words, str] = {}
    for tag, table in tables["tags"].items():
        for phrase in _phrases(table):
            tags[phrase].add(tag)
    for tag, by_value in tables["values"].items():
        for value, table in by_value.items():
            for phrase in _phrases(table):
                tags[phrase].add(tag)
                values[phrase] = value
    return PhraseBook(
        {phrase: (frozenset(each), values.get(phrase)) for phrase, each in tags.items() if phrase}
    )


@lru_cache(maxsize=4096)
def tag(text: str) -> Spans:
    """Every word of the text is in one span. One that no table knows has the tag WORD."""
    unmarked, marks = _LIST_MARK.subn("", text)
    text = _FOOTNOTE.sub("", unmarked if marks > 1 else _OPENING_MARK.sub("", text))
    text = _CONTRACTION.sub(
        lambda short: _WRITTEN_OUT[short[0].lower().replace("'", "")], text.translate(_SPELLING)
    )
    tokens = list(_TOKEN.finditer(text.strip().rstrip(".!;, ")))
    keys = [_key(token[token.lastgroup or 0]) for token in tokens]
    known = {(found.start, found.end): found.meaning for found in _book().find(keys)}
    topics = {
        (found.start, found.end): found.meaning
        for found in find_topics(keys)
        if " ".join(keys[found.start : found.end]) not in listed("never_topics")
    }
    ends = dict(sorted([*known, *topics]))  # the longer phrase at each start
    spans, start = [], 0
    while start < len(tokens):
        end = ends.get(start, start + 1)
        entry = known.get((start, end))
        if entry is None and end == start + 1:  # a longer phrase that began earlier may have hidden it
            entry = next((found.meaning for found in _book().find(keys[start:end])), None)
        spans.append(_span(tokens[start:end], entry, topics.get((start, end))))
        start = end
    return _with_names(with_senses(with_figures(_settle_topics(Spans(spans)))))


def _span(tokens: list[re.Match[str]], entry: _Entry | None, topic: str | None) -> Span:
    first = tokens[0]
    text = first.string[first.end("gap") : tokens[-1].end()]
    form = first.lastgroup or "MARK"
    tags, value = entry if entry and text not in ("US", "IT") else (frozenset(), None)
    more = {text.lower().replace(" ", "_")}
    if len(tokens) == 1 and (currency := _currency(text, form)):
        more.add("CURRENCY")
        value = currency
    elif form == "MARK":
        more |= {"MARK", _MARKS.get(text, "MARK")}
    elif form != "WORD" and len(tokens) == 1:
        more.add(form)
        value = first[form]
    elif not topic and tags <= listed("weak_tags"):
        more.add("WORD")
    if topic:
        more.add("TOPIC")
    if text[0].isupper():
        more.add("CAPITAL")
    return Span(text, tags | more, first["gap"][:1], value, topic=topic)


def _currency(text: str, form: str) -> str | None:
    if form == "CURRENCY":
        return _LETTER_SIGNS.get(text) or money.read_currency(text) or "$"
    if text.upper() in _WORDLIKE_CODES or not (form == "MARK" or len(text) == 3):
        return None
    return money.currency_code(text)


def _settle_topics(spans: Spans) -> Spans:
    """Tell the nouns from the words that only look like one."""
    for at, span in enumerate(spans):
        if span.has("WORD") and not span.has("CAPITAL") and _follows_doer(spans, at):
            span.tags = (span.tags - {"WORD"}) | {"DEED"}
        is_prefix = at + 1 < len(spans) and spans[at + 1].gap == "-"  # "in-flight"
        if is_prefix and span.has("PREP non co no") and not span.has("per"):
            span.tags = frozenset({"WORD", "non"} if span.has("non") else {"WORD"})
        if span.topic and _is_no_noun(spans, at):
            span.tags, span.topic = (span.tags - {"TOPIC"}) | {"PLAIN"}, None
    return Spans(spans)


def _follows_doer(spans: Spans, at: int) -> bool:
    before = at - 1 - spans.at(at - 1, "not also never")
    is_payers = at == 2 and spans.at(0, "the") and spans.at(1, "WE") and spans[at].text.endswith("s")
    return is_payers or spans.at(before, "may can must should will shall do does please you we")


def _is_no_noun(spans: Spans, at: int) -> bool:
    """One may book a course and be fine, and an electronic copy is no electronics."""
    if spans[at].text.lower() not in listed("ambiguous"):
        return spans[at].has("electronic")
    is_order = not at and spans[at].has("book") and len(spans) > 1 and not spans.at(1, "LIMIT COST COLON")
    return is_order or spans.at(at - 1, "AUX MUST YOU to please NOT") or spans.at(at + 1, "DET")


def _with_names(spans: Spans) -> Spans:
    """Capitals name the payer where it pays, and a place where the gazetteer or an "in" says so."""
    for start, end in reversed(list(spans.runs("CAPITAL+"))):
        name, rest = spans.cut(start, end), spans.cut(end, end + 5)
        if not name.has("WORD"):
            continue
        if rest.find("^AUX+ NOT? PLAIN|ONLY|HEDGE? PAY") or rest.find(
            "^NOT|ONLY|HEDGE? reimburses|pays|covers"
        ):
            spans = Spans((*spans[:start], merged(name, "WE"), *spans[end:]))
            continue
        spans = _with_place(spans, start, end)
    return spans


def _with_place(spans: Spans, start: int, end: int) -> Spans:
    names = " ".join(places_named(spans.cut(start, end).text)).split()
    found = [at for at in range(start, end) if spans[at].text.lower() in names]
    if not found and spans.at(start - 1, "in outside") and spans.at(start - 2, "TOPIC PERIOD MONEY"):
        found = [at for at in range(start, end) if spans.at(at, "WORD")]
    if not found:
        return spans
    return Spans(
        (*spans[: found[0]], merged(spans.cut(found[0], found[-1] + 1), "PLACE"), *spans[found[-1] + 1 :])
    )
