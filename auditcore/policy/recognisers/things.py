"""A list of things in prose, split into one subject each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditcore.policy.quantities import has_figure
from auditcore.policy.recognisers import naming
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import FILLER, parts
from auditcore.subjects.words import words

_BRACKETS = re.compile(r" ?\(([^()]*)\)?")
_EXAMPLES = pattern(r",?\ ?(?:{giving_examples}[.,:]*|:|\ [–—-](?=\ ))\ ")
_SEPARATOR = pattern(r"\ ?[,;]\ ?(?:(?:and|or|nor)\ )?|\ (?:and/or|and|or|nor|&)\ |\ ?/\ ?")
_QUALIFIER = pattern(
    r"\ (?:for|at|in(?![\ -]room)|on|of|to|from|between|during|with|while|when|where|that|which|who|if|by|under|over|beyond|not|already|\w{{3,}}ed(?=\ (?:for|at|in|on|by|to|with|while|during|as)\b))\ "
)
_LONGEST_THING = 5  # words
_MOST_THINGS = 40


class Thing(NamedTuple):
    name: str
    topic: str | None  # where the vocabulary knows it
    qualifier: str  # the words after it that narrow it: "for a spouse"
    written: str

    @property
    def is_ordinary(self) -> bool:
        """Whether the bare name would take in everyday business claims."""
        return self.topic is not None and naming.is_ordinary(self.topic) and not parts(self.name)[0].extra


def _split(text: str) -> list[str]:
    """At commas and conjunctions, but not inside a known phrase or a qualifier ("between home and work")."""
    known = naming.mentions(text)
    found, start = [], 0
    for joint in _SEPARATOR.finditer(text):
        inside = any(mention.start < joint.start() < mention.end for mention in known)
        qualified = _QUALIFIER.search(naming.strip_leading(text[start : joint.start()]) + " ")
        goes_on = (
            qualified
            and "," not in joint[0]
            and not any(m.start >= joint.end() and not naming.is_ordinary(m.topic) for m in known)
        )
        if not inside and not goes_on:
            found.append(text[start : joint.start()])
            start = joint.end()
    return [*found, text[start:]][:_MOST_THINGS]


def _share_heads(phrases: list[str]) -> list[str]:
    """ "parking and speeding fines" are both fines."""
    shared = list(phrases)
    for index in range(len(shared) - 2, -1, -1):
        own, following = (
            naming.strip_leading(shared[index]).split(),
            _QUALIFIER.split(shared[index + 1])[0].split(),
        )
        is_modifier = 0 < len(own) <= 2 and (
            not own[-1].lower().endswith("s") or own[-1].lower() == "business"
        )
        if not is_modifier or len(following) < 2:
            continue
        for length in (2, 1):
            head = " ".join(following[-length:])
            joined = f"{' '.join(own)} {head}"
            stands_alone = any(not naming.is_ordinary(m.topic) for m in naming.mentions(" ".join(own)))
            if length < len(following) and cue("shared_head").fullmatch(head) and not stands_alone:
                shared[index] = joined
                break
    return shared


def _thing(phrase: str) -> Thing | None:
    phrase = re.sub(r"(?i) (?:and|or)$", "", naming.strip_leading(phrase).strip(" .:?"))
    known = naming.mentions(phrase)
    cuts = (
        c.start()
        for c in _QUALIFIER.finditer(f"{phrase} ")
        if not any(m.start < c.start() < m.end for m in known)
    )
    cut = next(cuts, len(phrase))
    head, qualifier = re.sub(r"(?i),? ?\betc$", "", phrase[:cut]), phrase[cut:].strip()
    core = naming.strip_trailing(head)
    if not 0 < len(head.split()) <= _LONGEST_THING or cue("verb").search(head) or has_figure(head):
        return None
    if cue("conduct").search(head) or (cue("not_a_thing").search(core) and not cue("companion").search(core)):
        return None
    if FILLER.issuperset(words(core)) or cue("general_kind").fullmatch(core):
        # "Expenses for a spouse": the qualifier names the thing.
        named = cue("companion").search(qualifier) or re.search(r"(?i)\bpersonal\b", qualifier)
        return Thing(f"{naming.tidy(named[0])} expense", None, "", named[0]) if named and head else None
    topic = parts(core)[0].topic if words(core) else None
    # A known thing needs no "charges" after it; "late charges" do.
    name = naming.tidy(core if topic else head)
    if name.endswith("y") and core.lower().endswith("ies"):
        name = f"{name[:-1]}ies"  # nobody excludes "a toiletry"
    return Thing(name, topic, qualifier, head.split()[0])


def things(text: str) -> Iterator[Thing | None]:
    """Each thing named, examples included; None for a part of the list that names nothing."""
    examples = [found[1] for found in _BRACKETS.finditer(text)]
    main, *more = _EXAMPLES.split(_BRACKETS.sub("", text), maxsplit=1)
    found = [
        _thing(phrase)
        for phrase in _share_heads(_split(main))
        if phrase.strip(" .").lower() not in ("", "etc", "and", "or")
    ]
    yield from found
    for listed in (*more, *examples):
        if cue("verb").search(listed) or cue("exception").match(listed):
            continue
        for phrase in _share_heads(
            _split(
                _EXAMPLES.sub("", f" {listed}", count=1) if cue("giving_examples").match(listed) else listed
            )
        ):
            thing = _thing(phrase)
            # In "fines (parking, speeding)" the examples are not things by themselves.
            if (
                thing
                and not thing.is_ordinary
                and not thing.qualifier
                and (thing.topic or not any(t and t.topic for t in found))
            ):
                yield thing
