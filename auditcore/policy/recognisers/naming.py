"""What a statement is about, in the policy's own words."""

import re
from functools import lru_cache
from typing import NamedTuple

from auditcore.policy.layout.passages import Frame
from auditcore.policy.wording import cue, listed, pattern
from auditcore.subjects.topics import COMPANY, FILLER, find_topics, lineage
from auditcore.subjects.words import singular, words

_WORD = re.compile(r"[^\W\d_]+")
_BRACKETS = re.compile(r"\([^()]*\)?")
# From "when", "including" or "to the" up to the next pause or main verb.
_ASIDE = pattern(
    r"""(?<!up\ )(?:{aside}|\bat\ (?=[a-z]+s\b)).*?(?=[,:;]|$|\b(?:we|you)\ (?:will|can|may|pay|cover)\b
        |\ (?:is|are|must|may)\b)"""
)
# Topics that are only a unit or an extra: "per meal", "including breakfast", "tax and tip".
_NOT_THE_SUBJECT = pattern(
    r"""(?:\bper\ |(?<=¤)\ ?(?:/\ ?|a\ |each\ ))(?:meal|ride|flight|trip|conference|course|gift)\b
        (?!\ (?:lim|cap))
      | \b(?:includ|incl\b|exclud|excl\b|inclusive|exclusive|plus\b|before\b|with\b)[^,;:()]{{0,30}}\b
            (?:tips?|gratuit\w+|breakfast)
      | {tax}\ (?:and|&|or)\ {tip} | {tip}\ (?:and|&)\ {tax} | ,\ [\w\ ]{{1,20}}\ included
      | \b(?:including|excluding|(?:in|ex)clusive\ of)\ (?:any\ )?(?:alcohol|wine|drinks)
      | \bfor\ (?:[\w-]+\ ){{1,2}}(?:employees|staff)\b
      | \b(?:tips?|breakfast|gratuity)\ included"""
)
_COORDINATED = pattern(
    r"\ ?(?:{trailing}|fares?|fees?|tickets?|stays?)?\ ?(?:[,/&+]|,?\ ?(?:and/or|and|or))\ ?(?:\w+\ )?"
)
_LEADING = pattern(r"(?:[\s,:(–—-]|{leading}(?!-))*")
_TRAILING = pattern(r"(?:^|\ ){trailing}$")
# Where a noun phrase stops.
_PHRASE_END = pattern(
    r"""[,:;(=<>≤≥$€£₹]|\ [–—-]|\d|{verb}|{aside}|{over}|{under}|{or_more}
      | (?<!-)\b(?:up\ ?to|until|at|in|on|for|of|to|per|with|from|by|that|not|no|never|limited|capped
            |reimbursed|covered|paid|allowed|costing|totall?ing|worth|valued|made|incurred|purchased|bought|always|regardless
            |reimbursable)\b(?!-)"""
)
_WITH_COMPANY = pattern(r"(?:(?:{with_company}|(?<=s\ )to)\ (?:an?\ |the\ |your\ )?|\(|[,–—-]\ )(?P<who>\w+)")
_NOUN_BEFORE = pattern(r"\b(?:an?|my)\ (?:\w+-\w+\ |\w+al\ )?$")  # "a fine" is no adjective
_NO_TOPIC_AFTER = re.compile(r"(?i)\b(?:non[- ]|(?:must|shall|should|to|please|always) )$")
_AMBIGUOUS = frozenset(listed("ambiguous"))
_NEVER = frozenset(listed("never_topics"))
_NO_SINGULAR = frozenset(listed("no_singular"))
_ORDINARY = frozenset(listed("ordinary_topics"))
HOTEL_WORDS = ("hotel", "lodging", "accommodation")
_VAGUE_TOPICS = ("travel", "per diem")
_LONGEST_NAME = 4  # words
_PARTICIPLE = re.compile(r"(?:\w{3}[^e]ed|paid)$")
_EXAMPLES = re.compile(r"\([^(),]*,[^()]*\)")


class Mention(NamedTuple):
    topic: str
    name: str  # singular, lower case
    start: int
    end: int


def tidy(phrase: str) -> str:
    """A phrase as a subject: lower case, only letters, digits, spaces and hyphens, its last word singular."""
    kept = (
        re.sub(r"[^\w -]|_", " ", phrase.lower().replace("&", " and ").replace("'s", "")).strip(" -").split()
    )
    return " ".join([*kept[:-1], *(word if word in _NO_SINGULAR else singular(word) for word in kept[-1:])])


def is_ordinary(topic: str) -> bool:
    """Whether the topic is one that businesses normally pay for."""
    return not _ORDINARY.isdisjoint(lineage(topic)) and topic not in ("valet", "room service")


@lru_cache(maxsize=4096)
def mentions(text: str) -> tuple[Mention, ...]:
    """The known topics in a text. Of two side by side, the second is the thing: "hotel parking"."""
    tokens = list(_WORD.finditer(text))
    said = ["".join(words(token[0])) for token in tokens]
    found: list[Mention] = []
    for topic, first, last in find_topics(said):
        start, end = tokens[first].start(), tokens[last - 1].end()
        name = " ".join(said[first:last])
        alone = (
            len(tokens) <= 2 or cue("limit_word").match(text, end + 1) or text[end : end + 1] in ("/", ",")
        )
        follows_verb = text.endswith((" is ", " are "), 0, start)  # "anything up to 20 is fine, and"
        is_noun = not follows_verb and (alone or _NOUN_BEFORE.search(text, max(0, start - 20), start))
        if _NO_TOPIC_AFTER.search(text, max(0, start - 8), start) and _is_no_topic(text, start, end):
            continue
        if name in _NEVER or (name in _AMBIGUOUS and text[start:end].lower() == name and not is_noun):
            continue
        mention = Mention(topic, tidy(text[start:end]), start, end)
        if found and text[found[-1].end : start] == " ":
            before = found.pop()
            if topic in lineage(before.topic) or topic in _VAGUE_TOPICS[1:]:
                mention = before._replace(end=end)  # "hotel accommodation", "meal per diem"
            elif before.topic not in (*lineage(topic), *_VAGUE_TOPICS):
                mention = mention._replace(name=f"{before.name} {mention.name}", start=before.start)
        found.append(mention)
    return tuple(found)


def _is_no_topic(text: str, start: int, end: int) -> bool:
    """ "Non-alcoholic drinks" name no alcohol, and "must supply a receipt" no supplies."""
    return text[:start].lower().endswith(("non-", "non ")) or text[start:end].lower() in ("supply", "present")


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def without_asides(text: str) -> str:
    """Blank what only qualifies the subject, keeping every other word in its place."""
    return _ASIDE.sub(_blanked, _BRACKETS.sub(_blanked, _NOT_THE_SUBJECT.sub(_blanked, text)))


def groups(text: str, *, strict: bool = False) -> list[list[Mention]]:
    """The topics that a text is about, those joined by "and" or "or" together; vague ones last."""
    found = mentions(without_asides(text))
    if not found and not strict:
        found = mentions(_EXAMPLES.sub(_blanked, _NOT_THE_SUBJECT.sub(_blanked, text)))
    # "Meal (dinner)" is dinner.
    inner = [m for m in mentions(text) if text[: m.start].endswith("(") and text.startswith(")", m.end)]
    if len(found) == 1 and inner and found[0].topic in lineage(inner[0].topic)[1:]:
        found = (inner[0],)
    joined: list[list[Mention]] = []
    for mention in found:
        if joined and _COORDINATED.fullmatch(text, joined[-1][-1].end, mention.start):
            joined[-1].append(mention)
        else:
            joined.append([mention])
    return sorted(joined, key=lambda group: all(each.topic in _VAGUE_TOPICS for each in group))


def company_of(text: str, mention: Mention) -> str | None:
    """ "client" or "team", where a meal or a gift is said to be for them."""
    if not {"meal", "entertainment", "gift"}.intersection(lineage(mention.topic)):
        return None
    before = [word for word in words(text[: mention.start])[-2:] if word not in FILLER][-1:]
    after = _WITH_COMPANY.search(text, mention.end, mention.end + 30)
    said = [*before, *(words(after["who"]) if after else ())]
    return next((COMPANY[word] for word in said if word in COMPANY), None)


def names(text: str, group: list[Mention]) -> tuple[str, ...]:
    """One subject for each topic of a group."""
    found: dict[tuple[str, str | None], str] = {}
    company = None
    for mention in group:
        company = company_of(text, mention) or company
        name = mention.name
        if mention.topic == "hotel":
            name = next((w for w in name.split() if w in HOTEL_WORDS), name)
            name = name.replace("accomodation", "accommodation")
        elif name == "restaurant":
            name = "meal"
        elif words(text[: mention.start])[-1:] == ("airport",):
            name = f"airport {name}"
        hosted = company and {"meal", "entertainment", "gift"}.intersection(lineage(mention.topic))
        if (mention.topic, company) not in found or name == mention.topic:
            found[mention.topic, company] = f"{company} {name}" if hosted else name
    return tuple(found.values())


def strip_leading(text: str) -> str:
    leading = _LEADING.match(text)
    return text[leading.end() if leading else 0 :]


def strip_trailing(phrase: str) -> str:
    phrase = phrase.strip(" ,:.?-–—")
    while ending := _TRAILING.search(phrase):
        phrase = phrase[: ending.start()]
    return phrase


def first_phrase(text: str) -> tuple[str, str]:
    """The noun phrase that a text opens with, and the rest of the text."""
    text = strip_leading(text)
    inside = mentions(text)
    ends = (
        e.start() for e in _PHRASE_END.finditer(text) if not any(m.start <= e.start() < m.end for m in inside)
    )
    end = next(ends, len(text))
    return text[:end].strip(), text[end:].strip()


def open_name(text: str) -> str | None:
    """The opening noun phrase as a subject, where it names a kind of thing that could be bought."""
    phrase = strip_trailing(first_phrase(text)[0])
    length = sum(word not in ("and", "or") for word in phrase.split())
    if not 0 < length <= _LONGEST_NAME or cue("not_a_thing").search(phrase):
        return None
    is_word = len(phrase) > 1 and not _PARTICIPLE.search(phrase)  # not the "F" of "F4", nor "prepaid"
    return tidy(phrase) if is_word and not FILLER.issuperset(words(phrase)) else None


def means_all_claims(text: str) -> bool:
    """Whether the words speak of claims of every kind: "any single purchase", "each line"."""
    return bool(_ALL_CLAIMS.search(text))


_ALL_CLAIMS = pattern(
    r"{every}\ (?:(?:single|individual|business|other|one|your|of|the)\ )*{all_claims}|\b(?:any|every)thing\b"
)


def frame_subjects(frame: Frame) -> tuple[str, ...]:
    """The known topics that a heading, lead-in or label is about. A document's title is about all of it."""
    names_none = frame.kind == "title" or frame.text.startswith("role ")
    found = None if names_none else groups(frame.text, strict=frame.kind == "lead")
    return names(frame.text, found[0]) if found else ()


def context_subjects(frames: tuple[Frame, ...]) -> tuple[str, ...]:
    """The subjects of the nearest frame that has any, preferring a specific one to "travel" or "per diem"."""
    found = [subjects for frame in frames if (subjects := frame_subjects(frame))]
    if found and topic_of(found[0][0]) == "per diem":
        return next((each for each in found if is_kind_of(each[0], "meal", "hotel")), found[0])
    return next((each for each in found if topic_of(each[0]) != "travel"), found[0] if found else ())


def topic_of(subject: str) -> str | None:
    found = mentions(subject)
    return found[-1].topic if found else None


def is_kind_of(subject: str, *topics: str) -> bool:
    topic = topic_of(subject)
    return topic is not None and any(wider in topics for wider in lineage(topic))
