"""A list of things in prose, split into one subject each."""

import re
from typing import NamedTuple

from auditcore.policy.quantities import has_figure
from auditcore.policy.recognisers import naming
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import FILLER, includes, is_private, parts
from auditcore.subjects.words import words

_BRACKETS = re.compile(r" ?\(([^()]*)\)?")
# "Laundry (trips under 5 days)" is refused only then.
_BRACKETED_CASE = pattern(
    r"""\ \((?P<case>(?P<link>(?:when|if|for|on|during|while|where)\ (?!example|instance))[^(),]+
        |[a-z\ ]+\ \d+\ \w+s)\)"""
)
_EXAMPLES = pattern(r",?\ ?(?:{giving_examples}[.,:]*|:|\ [–—-](?=\ ))\ ")
_SEPARATOR = pattern(r"\ ?[,;]\ ?(?:(?:and|or|nor)\ )?|\ (?:and/or|and|or|nor|&)\ |\ ?[/·•]\ ?")
# Where the words that narrow a thing begin: "meals | for a spouse".
_QUALIFIER = pattern(
    r"""\ (?:for|at|in(?![\ -]room)|on|of|to|from|between|during|with|while|when|where|that|which|who|if
        |by|under|over|beyond|you(?:'d)?|within|before|after|not|already
        |(?:\w{{3,}}ed|bought|made|paid|taken|given|eaten)
        (?=\ (?:for|at|in|on|by|to|with|while|during|as)\b|\ ?$))\ """
)
_NARROWS = pattern(
    r"(?:where|when|if|while|(?<=,\ )(?:on|during|at|in|for)\ (?!any|room|example|instance))\b"
)
_LOSS_OF = pattern(r"loss\ of\ \w+$")
_LONGEST_THING = 5  # words
_LONGEST_PHRASE = 10  # words, with its qualifier
_MOST_THINGS = 40
_NOUN_NOT_VERB = pattern(r"\b(?:personal|private|own|for|of|business)\ use\b|\buse\ of\b|\bcover\ charge")
_DANGLING = pattern(r",?\ (?:and|or|etc)$")
_COMPOUND = re.compile(r"(?i)\b\w+(?:-\w+)+|excess \w+ge")  # things whatever their parts: "no-show"
_NAMED_BY_QUALIFIER = pattern(r"\b(?:ticket|fee|fare)s?$")  # "tickets bought with points"
# "Interns are not eligible", "L1-L3: no", "overtime is not paid"
_PEOPLE_OR_PAY = pattern(r"{grade}|[a-z]\d\b.*|overtime|\w+\ (?:leave|pto)")
_MODIFIER = pattern(
    r"""(?:\w+(?:'s|s')|(?:first|business)[\ -]class|{companion}|personal|private|luxury|premium|extra
        |additional|unused|excessive)\ (?=\w)"""
)
_OWN = pattern(r"\b(?:personal|private)\b(?!\ use)")
_PERSONAL = pattern(r"\bpersonal\b")
# An adverb, a participle or a mere opinion; or a verb and its object, "file a form".
_NO_NOUN = pattern(
    r"""\w+(?:(?<!supp)(?<!fami)ly|ed) | (?:gett|go|tak|mak|hav|be|do|us|stay|pay)ing |
        \w+ed\ (?:back|out|off|up)\b.* | excessive | lavish | extravagant
      | (?:to|in|at|with|by|from)\ .* | clients? | customers? | teams?
      | (?!\w+ing\b)\w+\ (?:an?|the|your|my|it|them)\b.*"""
)
_GIVING_EXAMPLES = pattern(r"^{giving_examples}[.,:]*\ ")
_NO_THING = pattern(
    r"(?:etc|and|or|similar)?$|(?:in|for|under|at|of)\ any\b|(?:even|whatever|regardless|however|whether)\b"
)


class Thing(NamedTuple):
    name: str
    topic: str | None  # where the vocabulary knows it
    qualifier: str  # the words after it that narrow it: "for a spouse"
    written: str

    @property
    def is_ordinary(self) -> bool:
        """Whether the bare name would take in everyday business claims."""
        return self.topic is not None and naming.is_ordinary(self.topic) and not parts(self.name)[0].extra

    @property
    def is_purchase(self) -> bool:
        """Whether it is surely something bought, and no everyday business cost."""
        if self.topic:
            return not self.is_ordinary
        return bool(_OWN.search(self.name) or cue("bought").fullmatch(self.name.rpartition(" ")[2]))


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
        narrows = _NARROWS.match(text, joint.end())  # "valet, where there is self-parking"
        if not inside and not goes_on and not narrows:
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
        if (
            not is_modifier
            or len(following) < 2
            or (len(own) == 2 and naming.mentions(own[-1]) and "class" not in own[-1].lower())
        ):
            continue
        for length in (2, 1):
            head = " ".join(following[-length:])
            joined = f"{' '.join(own)} {head}"
            stands_alone = any(not naming.is_ordinary(m.topic) for m in naming.mentions(" ".join(own)))
            if length < len(following) and cue("shared_head").fullmatch(head) and not stands_alone:
                shared[index] = joined
                break
    return shared


def _share_modifiers(phrases: list[str]) -> list[str]:
    """ "A spouse's flights or meals" are the spouse's meals, not all meals."""
    shared = phrases[:1]
    for phrase in phrases[1:]:
        modifier = _MODIFIER.match(naming.strip_leading(shared[-1]))
        thing = _thing(phrase) if modifier else None
        shared.append(f"{modifier[0]}{phrase}" if modifier and thing and thing.is_ordinary else phrase)
    return shared


def _thing(phrase: str) -> Thing | None:
    phrase = _DANGLING.sub("", naming.strip_leading(phrase).strip(" .:?"))
    known = naming.mentions(phrase)
    starts = (found.start() for found in _QUALIFIER.finditer(f"{phrase} ") if not _LOSS_OF.match(phrase))
    cut = next((i for i in starts if not any(m.start < i < m.end for m in known)), len(phrase))
    head, qualifier = phrase[:cut].rstrip(","), phrase[cut:].strip()
    core = naming.strip_trailing(head)
    if not 0 < len(head.split()) <= _LONGEST_THING or has_verb(head) or has_figure(head):
        return None
    if FILLER.issuperset(words(core)) or cue("general_kind").fullmatch(core):
        # "Anything for a spouse": the qualifier names the thing.
        if _NAMED_BY_QUALIFIER.search(head) and qualifier and not cue("companion").search(qualifier):
            return (
                Thing(naming.tidy(phrase), None, "", head) if len(words(phrase)) <= _LONGEST_PHRASE else None
            )
        named = cue("companion").search(qualifier) or _PERSONAL.search(qualifier)
        return Thing(f"{naming.tidy(named[0])} expense", None, "", named[0]) if named else None
    if _cannot_be_bought(core) or cue("conduct").search(head):
        return None
    topic = parts(core)[0].topic
    # A known thing needs no "charges" after it; "late charges" do.
    name = naming.tidy(core if topic else head)
    if name.endswith("y") and core.lower().endswith("ies"):
        name = f"{name[:-1]}ies"  # nobody excludes "a toiletry"
    return Thing(name, topic, qualifier, head.split()[0])


def _cannot_be_bought(name: str) -> bool:
    if cue("companion").search(name):
        return bool(_NO_NOUN.fullmatch(name))
    is_abstract = cue("not_a_thing").search(_COMPOUND.sub("", name))
    return bool(is_abstract or _PEOPLE_OR_PAY.fullmatch(name) or _NO_NOUN.fullmatch(name) or not words(name))


def things(text: str) -> list[Thing | None]:
    """Each thing named, examples included; None for a part of the list that names nothing."""
    text = _BRACKETED_CASE.sub(lambda case: f" {'' if case['link'] else 'for '}{case['case']}", text)
    main, *examples = _EXAMPLES.split(_BRACKETS.sub("", text), maxsplit=1)
    found = _listed(main)
    wholes = [thing for thing in found if thing]
    if examples and len(found) == 1 and wholes and wholes[0].is_ordinary and text[len(main) :][:1] == ":":
        # "Hotel: minibar, films" sorts what it refuses by category.
        return [thing for thing in _listed(examples[0]) if not (thing and thing.is_ordinary)] or [None]
    for listed in (*examples, *(brackets[1] for brackets in _BRACKETS.finditer(text))):
        if not has_verb(listed) and not cue("exception").match(listed):
            named = _listed(_GIVING_EXAMPLES.sub("", listed))
            found += filter(None, (_as_example(thing, wholes) for thing in named if thing))
    # "Fines or penalties" is one thing.
    distinct = {(parts(t.name)[0][:2], t.qualifier) if t else None: t for t in reversed(found)}
    return [thing for thing in found if thing in distinct.values()]


def has_verb(text: str) -> bool:
    return bool(cue("verb").search(_NOUN_NOT_VERB.sub("", text)))


def _listed(text: str) -> list[Thing | None]:
    phrases = [phrase for phrase in _split(text) if not _NO_THING.match(phrase.strip(" ."))]
    found = [_thing(phrase) for phrase in _share_modifiers(_share_heads(phrases))]
    # "Coffee or lunch at the office" leaves other coffee alone.
    last = found[-1] if found else None
    for index, thing in enumerate(found):
        if thing and last and thing.is_ordinary and not thing.qualifier:
            found[index] = thing._replace(qualifier=last.qualifier)
    return found


def _as_example(thing: Thing, wholes: list[Thing]) -> Thing | None:
    """An example stands by itself only if it is clear alone: not so in "fines (parking, speeding)"."""
    if thing.is_ordinary or thing.qualifier or any(includes(whole.name, thing.name) for whole in wholes):
        return None
    if thing.topic and is_private(thing.topic):
        return thing
    if thing.topic and any(_PERSONAL.search(whole.name) for whole in wholes):
        return thing if _PERSONAL.search(thing.name) else thing._replace(name=f"personal {thing.name}")
    return thing if thing.topic or not any(whole.topic for whole in wholes) else None
