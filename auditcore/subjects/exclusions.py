"""Whether a claim, or a line of its receipt, is something that the policy excludes."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import Literal

from auditcore import vocabulary
from auditcore.subjects.expenses import Category, Expense, heads, read_category
from auditcore.subjects.phrasebook import PhraseBook, Words, phrases, raw_words, spellings, words
from auditcore.subjects.places import without_places
from auditcore.subjects.topics import (
    DENIALS,
    DENIALS_AFTER,
    FILLER,
    TOPICS,
    VAGUE,
    Part,
    alternatives,
    excluded_parts,
    family,
    find_topics,
    lineage,
)

Likelihood = Literal["yes", "maybe", "no"]

_LINES = vocabulary.load("subjects_lines")
_ZERO_PERCENT = re.compile(r"(?<![\d.,])0(?:[.,][05])? ?% ?(?:abv|alc|vol)|(?<![\d.,])0[.,]0(?![\d.,])", re.I)
_JOINED = re.compile(r"[&+/]|\b(?:and|with|plus|incl|including)\b", re.IGNORECASE)
_TITLE_LINES = 6
_PERSONAL = frozenset({"personal", "private"})
# May follow the thing without changing what it is: "gym membership renewal".
_TRAILING = FILLER | {"membership", "subscription", "renewal", "only", "bottle", "pass", "notice", "x"}


@cache
def _marks(topic: str) -> dict[Words, str]:
    """The phrases that show a topic or a narrower one, each with the one that it shows."""
    return {
        phrase: narrow
        for narrow in family(topic)
        for phrase in phrases(f"{TOPICS[narrow]['words']},{_LINES.get(narrow, {}).get('marks', '')}")
    }


@cache
def _mark_book(topic: str) -> PhraseBook[str]:
    look_alikes = dict.fromkeys(phrases(TOPICS[""]["words"]), "")
    # A longer phrase of another topic hides the word inside it: a parking fine is not parking.
    others = {p: "" for entry in TOPICS.values() for p in phrases(entry["words"]) if len(p) > 1}
    return PhraseBook(look_alikes | others | _marks(topic))


@cache
def _guards(topic: str) -> PhraseBook[bool]:
    keys = ("unless",) if "spirit" in lineage(topic) else ("unless", "mixers")
    listed = ",".join(_LINES.get(wider, {}).get(key, "") for wider in lineage(topic) for key in keys)
    return PhraseBook(dict.fromkeys(phrases(listed), True))


def _needed(part: Part) -> frozenset[str]:
    """The words that must all be there for an open-ended subject; "visa fee" is not any "Visa"."""
    return frozenset(part.phrase) if part.extra <= VAGUE else part.extra


def _spans(part: Part, said: Words, *, guarded: bool = True) -> list[tuple[int, int]]:
    """Where the words name the part, unless they deny it: "no alcohol", "alcohol-free"."""
    if part.topic is None:
        needed = _needed(part)
        places = [i for i, word in enumerate(said) if word in needed]
        spans = [(places[0], places[-1] + 1)] if needed.issubset(said) else []
    elif part.extra.issubset(said):
        spans = [
            (match.start, match.end)
            for match in _mark_book(part.topic).find(said)
            if match.meaning and not (guarded and any(_guards(match.meaning).find(said)))
        ]
    else:
        spans = []
    return [
        (start, end)
        for start, end in spans
        if DENIALS.isdisjoint(said[max(0, start - 2) : start])
        and DENIALS_AFTER.isdisjoint(said[end : end + 1])
    ]


def _is_only(part: Part, said: Words) -> bool:
    """Whether a phrase names the part as the thing bought: "monthly gym membership", not "gym towels"."""
    return any(_TRAILING.union(part.extra).issuperset(said[end:]) for _, end in _spans(part, said))


def _believable(part: Part, kind: Category) -> bool:
    """A taxi described as "Gym" went there; a parking claim described as "Parking fine" is one."""
    if part.topic is None or not kind.topics:
        return True
    homes = {home for wider in lineage(part.topic) for home in (wider, *TOPICS[wider].get("found_in", ()))}
    return part.topic in kind.open_to or any(homes.intersection(lineage(topic)) for topic in kind.topics)


def _described_as(excluded: tuple[Part, ...], description: str, kind: Category) -> bool:
    first, *later = heads(description)
    believable = [part for part in excluded if _believable(part, kind)]
    if any(match.meaning != "travel" for head in later for match in find_topics(head)):
        return False  # "wine, dinner"
    if _JOINED.search(description):
        bought = [heads(" ".join(each))[0] for each in alternatives(description)]
        return all(any(_is_only(part, each) for part in believable) for each in bought)
    return any(_is_only(part, first) for part in believable)


def _is_anything_personal(part: Part) -> bool:
    """ "Personal items" and "private expenses", which a category may call just "Personal"."""
    return part.topic is None and part.extra <= _PERSONAL


@lru_cache(maxsize=8192)
def excludes_claim(subject: str, category: str, description: str, merchant: str) -> Likelihood:
    """ "yes" when the claim itself is the excluded thing, "maybe" when it only mentions it."""
    excluded = excluded_parts(subject)
    if not may_name((subject,), f"{category} {description} {merchant}"):
        return "no"
    names, kind = alternatives(category), read_category(category)
    description = without_places(description)  # nights in Bordeaux are no wine
    if names and all(any(_is_only(part, name) or _may_be(part, name) for part in excluded) for name in names):
        return "yes"
    is_personal = len(names) == 1 and set(names[0]) - FILLER in ({word} for word in _PERSONAL)
    if _described_as(excluded, description, kind) or (
        is_personal and any(map(_is_anything_personal, excluded))
    ):
        return "yes"
    # A mixed category ("Meals & Entertainment") or a merchant's name counts only while nothing else is known.
    texts = [description, *([category] if len(names) == 1 else []), *([] if kind.topics else [merchant])]
    for said in map(words, texts):
        if any(_spans(part, said, guarded=len(said) < 4) or _may_be(part, said) for part in excluded):
            return "maybe"
    return "no"


def _may_be(part: Part, said: Words) -> bool:
    meant = (TOPICS[match.meaning].get("may_be") for match in find_topics(said))
    return any(topic and part.topic in lineage(topic) for topic in meant)


@lru_cache(maxsize=8192)
def excludes_line(subject: str, line: str) -> bool:
    """Whether one priced line of a receipt is the excluded thing."""
    said = words(line)
    for part in excluded_parts(subject):
        if _spans(part, said):
            alcohol = part.topic is not None and "alcohol" in lineage(part.topic)
            if not (alcohol and _ZERO_PERCENT.search(line)):
                return True
    return False


@lru_cache(maxsize=8192)
def may_exclude_line(subject: str, line: str) -> bool:
    """Whether a line may well be the excluded thing, without saying so: "Lobby bar", "Pint"."""
    said = words(line)
    topics = [part.topic for part in excluded_parts(subject) if part.topic and not part.extra]
    return any(
        any(_suspect_book(topic).find(said)) and not any(_guards(topic).find(said)) for topic in topics
    )


def _suspects(topic: str) -> list[Words]:
    return phrases(",".join(_LINES.get(narrow, {}).get("maybe", "") for narrow in family(topic)))


@cache
def _suspect_book(topic: str) -> PhraseBook[bool]:
    return PhraseBook(dict.fromkeys(_suspects(topic), True))


def is_headed_as(subject: str, text: str) -> bool:
    """Whether a document's title shows that all of it is the excluded thing, as a penalty notice does."""
    titled = [part for part in excluded_parts(subject) if part.topic and "fine" in lineage(part.topic)]
    head = [words(line) for line in text[:600].split("\n") if 0 < len(line.strip()) < 90] if titled else []
    named = (said[a:b] for said in head[:_TITLE_LINES] for part in titled for a, b in _spans(part, said))
    return any(phrase != ("fine",) for phrase in named)  # the Fine Foods Co. issues none


def is_found_in(subject: str, expense: Expense) -> bool:
    """Whether a claim of this kind can well hold the excluded thing."""
    kind = read_category(expense.topic or "")
    return any(_believable(part, kind) for part in excluded_parts(subject))


@lru_cache(maxsize=1024)
def _triggers(subjects: tuple[str, ...]) -> tuple[frozenset[bytes], dict[bytes, list[list[set[bytes]]]]]:
    """The longest word of each phrase that could show a subject, and for each, the rest of its phrases."""
    rests = defaultdict(list)
    for part in (part for subject in subjects for part in excluded_parts(subject)):
        shown: list[Words] = list(_marks(part.topic)) if part.topic else [tuple(sorted(_needed(part)))]
        if _is_anything_personal(part):
            shown = [(word,) for word in _PERSONAL]
        elif part.topic:
            shown += _suspects(part.topic)
            doubtful = (e for e in TOPICS.values() if "may_be" in e and part.topic in lineage(e["may_be"]))
            shown += [phrase for entry in doubtful for phrase in phrases(entry["words"])]
        for phrase in shown:
            longest, *rest = map(spellings, sorted(phrase, key=len, reverse=True))
            for form in longest:
                rests[form].append(rest)
    return frozenset(rests), rests


def may_name(subjects: tuple[str, ...], text: str) -> bool:
    """A quick test over a whole receipt: when False, `excludes_line` is False for each of its lines."""
    triggers, rests = _triggers(subjects)
    said = raw_words(text)
    for trigger in triggers.intersection(said):
        for rest in rests[trigger]:
            if not any(forms.isdisjoint(said) for forms in rest):
                return True
    return False
