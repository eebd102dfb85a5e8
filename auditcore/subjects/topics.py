"""The tree of things that expenses are for, and a rule's subject as a place in it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from auditcore import vocabulary
from auditcore.subjects.phrasebook import Match, PhraseBook, Words, phrases, words

_DATA = vocabulary.load("subjects")
TOPICS: dict[str, dict[str, Any]] = _DATA["topics"]


def _word_set(listed: str) -> frozenset[str]:
    return frozenset(word for phrase in phrases(listed) for word in phrase)


FILLER = _word_set(_DATA["filler"])
SETTING = _word_set(_DATA["setting"])
VAGUE = _word_set(_DATA["vague"])
LINKS = _word_set(_DATA["links"])
DENIALS = _word_set(_DATA["denials"])
DENIALS_AFTER = _word_set(_DATA["denials_after"])
COMPANY = {word: group for group, listed in _DATA["company"].items() for word in _word_set(listed)}

_NAMES = {phrase: topic for topic, entry in TOPICS.items() for phrase in phrases(entry["words"])}
_MERCHANTS = vocabulary.load("merchants")
_SHOPS, _BRANDS = (
    {phrase: topic for topic, listed in _MERCHANTS[table].items() for phrase in phrases(listed)}
    for table in ("anywhere", "whole")
)
_FIRM = _word_set(_MERCHANTS["firm"])
_FLYING = frozenset(word for phrase in phrases(TOPICS["airfare"]["words"]) for word in phrase)
_BY_NAME = PhraseBook(_NAMES)
_BY_SHOP = PhraseBook(_NAMES | _SHOPS)
_ALTERNATIVES = re.compile(r"[,/&+;]|\b(?:and|or)\b", re.IGNORECASE)


class Part(NamedTuple):
    """One alternative of a subject: "airport parking" is the topic parking with the extra word airport."""

    topic: str | None
    extra: frozenset[str]
    phrase: Words


def find_topics(text: Sequence[str]) -> list[Match[str]]:
    """The topics that the words name, apart from the catch-all."""
    return [match for match in _BY_NAME.find(text) if match.meaning not in ("", "other")]


def trades(name: Words) -> list[str]:
    """What a merchant's name says that it sells. A topic's own word counts only for travel and food."""
    if brand := _BRANDS.get(tuple(word for word in name if word not in _FIRM)):
        return [brand]
    return [
        topic
        for topic, start, end in _BY_SHOP.find(name)
        if name[start:end] in _SHOPS or (topic and {"travel", "meal"}.intersection(lineage(topic)))
    ]


@cache
def lineage(topic: str) -> Words:
    """The topic, then each wider one."""
    wider = TOPICS[topic].get("is")
    return (topic, *lineage(wider)) if wider else (topic,)


@cache
def family(topic: str) -> Words:
    """The topic and every narrower one."""
    return tuple(other for other in TOPICS if topic in lineage(other))


def alternatives(text: str) -> list[Words]:
    """Split "taxi and rideshare", but not a known phrase such as "bed and breakfast"."""
    whole = words(text)
    if whole in _NAMES:
        return [whole]
    return [found for piece in _ALTERNATIVES.split(text) if (found := words(piece))]


@lru_cache(maxsize=4096)
def excluded_parts(subject: str) -> tuple[Part, ...]:
    """As `parts`, but excluding a guest's meals leaves a client's alone."""
    own = {COMPANY[word]: word for word in words(subject) if word in ("guest", "partner")}
    found = [part for part in parts(subject) if part.topic or not part.extra <= own.keys()]
    return tuple(part._replace(extra=frozenset(own.get(word, word) for word in part.extra)) for part in found)


@lru_cache(maxsize=4096)
def parts(subject: str) -> tuple[Part, ...]:
    found = [_part(phrase) for phrase in alternatives(subject)]
    # "client meals and entertainment": the company named first holds for the rest.
    company = found[0].extra.intersection(COMPANY.values()) if found else frozenset()
    found = [part if part.extra else part._replace(extra=company) for part in found]
    # Entertaining a client or a team is mostly done over a meal.
    hosted = [part._replace(topic="meal") for part in found if part.topic == "entertainment" and company]
    return (*found, *hosted)


def _part(phrase: Words) -> Part:
    head = _head(phrase)
    # "Own-vehicle mileage" names one topic twice.
    own = [match for match in find_topics(phrase) if head and match.meaning == head.meaning]
    rest = [word for at, word in enumerate(phrase) if not any(each.start <= at < each.end for each in own)]
    extra = {COMPANY.get(word, word) for word in rest if word not in FILLER and word not in LINKS}
    if head is None:
        return Part(None, frozenset(extra or phrase), phrase)
    if head.meaning != "travel" and head.start:
        extra.discard("travel")
    # A hotel upgrade is not any upgrade, and "personal alcohol" leaves a client's wine alone.
    if is_private(head.meaning) and not {"upgrade", "alcohol"}.intersection(lineage(head.meaning)):
        extra -= SETTING
    if head.meaning == "seat upgrade":
        extra -= _FLYING
    return Part(TOPICS[head.meaning].get("may_be", head.meaning), frozenset(extra), phrase)


def _within(a: Part, b: Part) -> bool:
    if b.topic is None:
        return b.extra <= a.extra.union(a.phrase)
    return a.topic is not None and b.topic in lineage(a.topic) and b.extra <= a.extra


def includes(large: str, small: str) -> bool:
    """Whether one subject takes in all of another."""
    # Parts made from one phrase are readings of it, and one that fits is enough.
    fitting = {p.phrase for p in parts(small) if any(_within(p, q) for q in parts(large))}
    return bool(fitting) and fitting == {p.phrase for p in parts(small)}


@lru_cache(maxsize=4096)
def narrower(a: str, b: str) -> bool:
    """Whether subject `a` is a strict special case of subject `b`, as dinner is of meal."""
    return includes(b, a) and not includes(a, b)


def is_private(topic: str) -> bool:
    """Whether the topic is one that is hardly ever a business cost."""
    return any(TOPICS[wider].get("private") for wider in lineage(topic))


def _head(phrase: Words) -> Match[str] | None:
    """The topic that a phrase is a kind of. The last noun is the thing: "hotel parking" is parking."""
    matches = find_topics(phrase)
    for match in reversed(matches):
        if is_private(match.meaning) and (SETTING | FILLER).issuperset(phrase[match.end :]):
            return match  # "minibar snacks"
    # "Travel" only says when: "meals during travel".
    matches = [match for match in matches if match.meaning != "travel"] or matches
    if not matches:
        return None
    head = matches[-1]
    following = phrase[head.end : head.end + 1]
    return head if FILLER.union(LINKS, ["travel"]).issuperset(following) else None  # a hotel safe is no hotel
