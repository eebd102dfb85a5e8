"""What a claim is for, and whether a rule's subject applies to it."""

import datetime
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from auditcore.subjects.phrasebook import Words, phrases, raw_words, spellings, words
from auditcore.subjects.topics import (
    COMPANY,
    DENIALS,
    FILLER,
    LINKS,
    TOPICS,
    VAGUE,
    Part,
    alternatives,
    family,
    find_topics,
    lineage,
    parts,
    trades,
)

NamedBy = Literal["category", "description", "merchant", "attachment", "reviewer"]
Telling = frozenset[str] | None  # the words worth keeping; None for all

_NIGHTS = re.compile(r"\b(?:\d{1,2}|one|two|three|four|five|six|seven)[ -]?nights?\b", re.IGNORECASE)
_BREAK = re.compile(r"[,;:(]| [-–—] ")
_MEALS_OF_THE_DAY = ("breakfast", "lunch", "dinner")
_MEAL_WORDS = frozenset(
    form
    for meal in _MEALS_OF_THE_DAY
    for phrase in phrases(TOPICS[meal]["words"])
    for form in spellings(phrase[0])
)
_SEVERAL_MEALS = re.compile(r"\b(?:meals|days?|week)\b", re.IGNORECASE)
_MEALTIMES = {"breakfast": range(500, 1030), "lunch": range(1130, 1430), "dinner": range(1730, 2400)}
_JOURNEYS = ("travel", "transport", "ground transport")
_NO_WORDS = frozenset[str]()  # shared, since even an empty set is large
_LETTERHEAD_LINES = 3
_LONGEST_TEXT = 2000  # characters; what a claim is for is said early


class Expense(NamedTuple):
    """What a claim is for."""

    label: str  # a word for messages
    source: NamedBy  # what settled it
    known: bool  # the vocabulary knows the category
    topic: str | None = None
    category: Words = ()
    naming: frozenset[str] = frozenset()  # the words that say what was bought
    shown: frozenset[str] = frozenset()  # all its words, which may qualify that
    is_open: bool = False  # its category is general, and nothing else says what was bought


class Category(NamedTuple):
    topics: Words  # several for "Parking & Tolls"
    open_to: frozenset[str]  # what the description may refine it to
    known: bool
    general: bool  # the description says what was bought


@cache
def _refinements(topic: str) -> frozenset[str]:
    roots = TOPICS[topic].get("general", ())
    if "*" in roots:
        return frozenset(TOPICS)
    return frozenset(narrow for root in roots for narrow in family(root)) - set(lineage(topic))


@lru_cache(maxsize=4096)
def read_category(category: str) -> Category:
    named = []
    for phrase in alternatives(category):
        found = [match.meaning for match in find_topics(phrase)]
        # "Travel - Lodging" and "Meals (travel)": the specific word is the category.
        specific = [topic for topic in found if "general" not in TOPICS[topic]]
        named += (specific or [topic for topic in found if topic != "travel"] or found)[-1:]
    topics = tuple(dict.fromkeys(t for t in named if not any(t in lineage(o)[1:] for o in named)))
    if not topics:
        catch_all = {word for phrase in phrases(TOPICS["other"]["words"]) for word in phrase}
        empty = catch_all.union(FILLER).issuperset(words(category))
        return Category((), _refinements("other") if empty else frozenset(), empty, empty)
    open_to = frozenset().union(*map(_refinements, topics), topics if len(topics) > 1 else ())
    return Category(topics, open_to, True, any("general" in TOPICS[topic] for topic in topics))


@lru_cache(maxsize=64)
def heads(description: str) -> tuple[Words, ...]:
    """What each part of a description says was bought: "taxi", not "to client dinner"."""
    found = []
    for piece in _BREAK.split(description[:_LONGEST_TEXT]):
        said = words(piece)
        inside = {i for match in find_topics(said) for i in range(match.start, match.end)}
        ends = (i for i, word in enumerate(said) if (word in LINKS or word in DENIALS) and i not in inside)
        found.append(said[: next(ends, len(said))])
    return tuple(found)


def _only_meal(text: Words) -> str | None:
    meals = {match.meaning for match in find_topics(text)}.intersection(_MEALS_OF_THE_DAY)
    return meals.pop() if len(meals) == 1 else None


def _from_description(description: str, kind: Category) -> str | None:
    for head in heads(_NIGHTS.sub("hotel", description) if "hotel" in kind.open_to else description):
        found = [match.meaning for match in find_topics(head) if match.meaning in kind.open_to]
        found = [topic for topic in found if "general" not in TOPICS[topic]] or found
        if len(set(found).intersection(_MEALS_OF_THE_DAY)) > 1:
            return "meal"
        if found:
            # "Hotel and breakfast" is mostly the first; "hotel breakfast" is the last.
            return found[0] if "and" in head else _only_meal(head) or found[-1]
    if "meal" in kind.topics:
        return _only_meal(words(description[:_LONGEST_TEXT]))  # "out for dinner"
    return None


def _from_name(name: str, open_to: frozenset[str]) -> str | None:
    """A merchant's name ends in its trade: the Taxi Rank Inn is a hotel."""
    sure = [topic for topic in trades(words(name)) if topic in open_to]
    return next((topic for topic in sure if topic == "hotel"), sure[-1] if sure else None)


@lru_cache(maxsize=1 << 14)
def _from_cells(category: str, description: str, telling: Telling) -> tuple[Expense, frozenset[str]]:
    """The expense, and the topics that its merchant or attachment may still refine it to."""
    kind = read_category(category)
    topic, open_to = kind.topics[0] if kind.topics else None, kind.open_to
    source: NamedBy = "category"
    if open_to and (said := _from_description(description, kind)):
        several_meals = said == "meal" and len(find_topics(words(description[:_LONGEST_TEXT]))) > 1
        topic, source = said, "description"
        open_to = frozenset() if several_meals else _refinements(said)
    naming = set(words(category))
    if kind.general:
        naming.update(*heads(description))
    shown = naming.union(words(description[:_LONGEST_TEXT]))
    shown.update([COMPANY[word] for word in shown if word in COMPANY])
    label = topic or " ".join(category.lower().replace("_", " ").split()) or "expense"
    kept = _kept(naming, telling), _kept(shown, telling)
    if topic == "meal":
        is_open = bool(open_to) and not _SEVERAL_MEALS.search(description)
    elif topic in _JOURNEYS:
        is_open = all(match.meaning in _JOURNEYS for match in find_topics(heads(description)[0]))
    else:
        is_open = topic is None and kind.general and not description
    return _shared(Expense(label, source, kind.known, topic, words(category), *kept, is_open)), open_to


@lru_cache(maxsize=8192)
def _from_merchant(
    merchant: str, open_to: frozenset[str], telling: Telling
) -> tuple[str | None, frozenset[str]]:
    return _from_name(merchant, open_to) if open_to else None, _kept(words(merchant), telling)


def _kept(said: Iterable[str], telling: Telling) -> frozenset[str]:
    return frozenset(said) if telling is None else telling.intersection(said) or _NO_WORDS


@lru_cache(maxsize=1 << 14)
def _shared(expense: Expense) -> Expense:
    """One object for all that are equal."""
    return expense


def _from_attachment(text: str, topic: str | None, open_to: frozenset[str]) -> str | None:
    text = text[:_LONGEST_TEXT]
    trade = None
    if topic != "meal":
        letterhead = " ".join(text.strip().split("\n", _LETTERHEAD_LINES)[:_LETTERHEAD_LINES])
        trade = _from_name(letterhead, open_to)
    if "meal" in (topic, trade) and not _MEAL_WORDS.isdisjoint(raw_words(text)):
        return _only_meal(words(text)) or trade
    return trade


def deciding_words(subjects: Iterable[str]) -> frozenset[str]:
    """The only words of a claim that can decide whether one of these subjects takes it in."""
    found = {word for subject in subjects for part in parts(subject) for word in (*part.extra, *part.phrase)}
    found |= {"team"} if "client" in found else set()
    return frozenset(found.union(word for word, company in COMPANY.items() if company in found))


def classify(
    category: str,
    description: str,
    merchant: str,
    attachment_text: str = "",
    telling: Telling = None,
    time: datetime.time | None = None,
) -> Expense:
    """Read the category; description, merchant and then attachment only refine an empty or general one.

    With the `telling_words` of a policy, a packet has few distinct expenses, and their rules can be cached.
    """
    expense, open_to = _from_cells(category, description, telling)
    trade, named = _from_merchant(merchant, open_to, telling)
    if named:
        expense = _shared(expense._replace(shown=expense.shown | named))
    if trade:
        expense, open_to = _refined(expense, trade, "merchant"), _refinements(trade)
    if open_to and attachment_text and (topic := _from_attachment(attachment_text, expense.topic, open_to)):
        expense = _refined(expense, topic, "attachment")
    if time and expense.is_open and expense.topic == "meal":
        meals = (meal for meal, hours in _MEALTIMES.items() if time.hour * 100 + time.minute in hours)
        return _refined(expense, meal, "attachment") if (meal := next(meals, None)) else expense
    return expense


@lru_cache(maxsize=1 << 14)
def _refined(expense: Expense, topic: str, source: NamedBy) -> Expense:
    return expense._replace(
        label=topic, source=source, topic=topic, is_open=expense.is_open and topic == "meal"
    )


def may_be(subject: str, expense: Expense) -> bool:
    """Whether an open expense could turn out to be this subject."""
    topics = _refinements(expense.topic or "other") - {"per diem", "mileage"}
    return not covers(subject, expense) and any(
        part.topic in topics and not part.extra for part in parts(subject)
    )


def _part_covers(part: Part, expense: Expense) -> bool:
    # A firm's gifts and entertaining are for its clients, unless the claim speaks of staff.
    is_usual = (
        part.topic in ("gift", "entertainment") and part.extra == {"client"} and "team" not in expense.shown
    )
    if not (is_usual or part.extra <= expense.shown):
        return False
    if part.topic is None:
        if part.extra <= VAGUE:
            return expense.naming.issuperset(part.phrase)
        return not part.extra.isdisjoint(expense.naming | {COMPANY.get(word) for word in expense.naming})
    if expense.topic is None:
        return False
    if TOPICS[part.topic].get("plain") == expense.topic:
        return FILLER.union(part.phrase, lineage(part.topic)).issuperset(expense.category)
    return part.topic in lineage(expense.topic)


@lru_cache(maxsize=1 << 16)
def covers(subject: str, expense: Expense) -> bool:
    """Whether a rule about `subject` applies to the expense."""
    return any(_part_covers(part, expense) for part in parts(subject))


def speaks_of(subject: str, expense: Expense) -> bool:
    """Whether a clause about `subject` is worth showing beside the expense; one on all travel is not."""
    is_broad = all(part.topic == "travel" for part in parts(subject)) and expense.topic != "travel"
    return not is_broad and (covers(subject, expense) or (expense.is_open and may_be(subject, expense)))


@lru_cache(maxsize=1 << 16)
def related(subject: str, expense: Expense) -> bool:
    """Whether a clause about `subject` may bear on the expense, or on a line of its receipt."""
    own = lineage(expense.topic) if expense.topic else ()
    for part in parts(subject):
        if part.topic is None:
            if not (part.extra - VAGUE).isdisjoint(expense.shown):
                return True
            continue
        wider = lineage(part.topic)
        homes = {home for topic in wider for home in TOPICS[topic].get("found_in", ())}
        if part.topic in own or expense.topic in wider or homes.intersection(own):
            return True
    return False
