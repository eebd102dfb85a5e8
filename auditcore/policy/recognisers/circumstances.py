"""When a rule applies: a place, a grade, a kind of trip, the company kept, or some other case."""

import re
from dataclasses import replace
from functools import lru_cache

from auditcore.model.rules import Condition
from auditcore.policy import places
from auditcore.policy.layout.blocks import REAL_QUESTION
from auditcore.policy.layout.passages import Frame
from auditcore.policy.quantities import ANY_CURRENCY
from auditcore.policy.recognisers.naming import mentions
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import COMPANY
from auditcore.subjects.words import words

_CODE = r"(?:[a-z]?\d{1,2}|i{1,3}|iv|(?-i:[A-Z])|[b-dx-z])\b"
_TIER = pattern(r"(?P<scheme>{tier_word})[\ -]?(?P<code>{code})", code=_CODE)
_GRADE_CODE = pattern(r"(?P<scheme>{grade_word})\ (?P<code>{code})|\b(?-i:[LMEG])\d\b", code=_CODE)
_GRADE = pattern(
    r"(?P<kind>{kind_of_staff}\ (?:staff|employees|workers|team\ members|roles)\b|{audience})|{grade}"
)
_COSTLY = pattern(r"{costly_place}(?:\ \w+)?\ {place_word}|\b(?:non-?)?metros\b|\bhigh[\ -]cost\b|^metro$")
_ELSEWHERE = pattern(
    r"""(?:\b(?:all|any)\ )?\b(?:other|standard|remaining|most|regular)\ (?:[\w.]+\ )?{place_word}
      | \brest\ of\ (?:the\ )?\w+ | \b(?:elsewhere|(?:any|every)where\ else|otherwise|all\ others?$
            |^others?$|non-?metros?\b)"""
)
_OUTSIDE = pattern(
    r"""\b(?:outside(?:\ of)?|out\ of|except(?:\ in|\ for)?|other\ than|excluding|not\ in|non(?!-?metro))[\ -]
        (?:the\ |greater\ |central\ )?"""
)
# A name that the vocabulary lacks, known by its capitals.
_NAME = r"[A-Z][^\W\d_A-Z]{2,}(?:[ -][A-Z][^\W\d_A-Z]+)?"
_IN_NAMES = re.compile(rf"\b(?:in|outside(?: of)?) ((?:{_NAME}(?:, | and | or |, and |, or )?)+)")
_LISTED_NAMES = re.compile(
    rf"\((?:e\.g\.,? |such as )?((?:{_NAME}|[A-Z]{{2,3}})(?:(?:, | and | or |/)[^(),]+)*)\)"
)
_UNITED_STATES = re.compile(r"\b(?:US|U\.S\.?)(?![\w$.]| ?\$| dollar)")
_OPEN_LIST = pattern(
    r"\b(?:e\.?g|such\ as|like|for\ example|etc|similar|other\ (?:major|high|large|expensive))\b"
)
_AND_ABOVE = pattern(r"\ ?(?:\+|{or_more}|{or_less})")
# Who approves, or whom to ask, is not whom the rule is for.
_APPROVER = pattern(
    r"""(?:[\w'/+-]+\ ){{0,3}}{approval}(?:\ (?:from|by|of))?(?:\ [\w'/-]+){{0,4}} | \bunless\b.*
      | \b(?:your|their|a|the|line)\ (?:line\ )?(?:manager|director)\b(?!s|\ level|\ grade)"""
)
# "Managers must check…" is a duty, and "contractors and staff" is everyone.
_NO_GRADE = pattern(
    r"""{grade}\ (?:(?:must|should|will|have|has)\ (?:set|agreed|decided|reject|check|review|enforce)
                  | (?:and|or)\ (?:employees|staff)\b)
      | (?:employees|staff)\ (?:and|or)\ {grade}""",
    clues=" set| agreed| decided| reject| check| review| enforce|employees|staff",
)
_HEAD_COUNT = pattern(
    r"""\b(?:(?:groups?|part(?:y|ies))\ of\ )?(?P<more>more\ than\ |over\ )?(?P<count>\d{{1,2}})
        (?:\+|\ or\ more)?\ (?:people|persons|attendees|guests)
        |\b(?:groups?|part(?:y|ies))\ of\ (?P<size>\d{{1,2}})"""
)
_COMPANY_KEPT = pattern(
    r"""\b(?:with|entertaining|hosting|part\ of|for|at|during)\ (?:an?\ |the\ )?(?:\w+\ )??
        (?P<who>client|customer|team|prospect)s?\b"""
)
_ALONE = pattern(r"\b(?:alone|solo|by\ yourself|on\ your\ own)\b")
_CASE = pattern(r"""{case}[^,;:()]*
      | \bfor\ (?:[^,;:()¤]{{1,50}}\ )?(?:{claimant}|staff|folks|those)\b[^,;:()¤]{{0,40}}\ only\b""")
_SETTING = pattern(
    r"""\b(?:if|when|while|whenever|(?:on|for|during)\ (?:an?\ )?(?:overnight|travel\ days?))\b
        (?:(?!\ (?:is|are)\ (?:{paid}|{ceiling}))[^,;:()])*""",
    clues="if |when|while|overnight|travel day",
)
_CONJUNCTION = pattern(r"(?:only\ )?(?:if|when|where|once|provided|as\ long\ as|after)\b")
# Makes a routine-sounding condition a real one: "when you work late".
_UNUSUAL = pattern(r"\d|{unusual}")
_DECLARES_CURRENCY = pattern(
    r"{declaring_currency}\ (?:\w+\ ){{0,3}}in\ (?:\w+\ ){{1,3}}\((?-i:[A-Z]){{3}}\)", clues="("
)
_SUPPOSES = pattern(r"(?:if|when|where|while)\ ")
_EXCEPTION = pattern(r"{exception}.*")
_MORE_GRADES = pattern(r"\ ?(?:[–,-]|to\b|and\b)")
_NO_KIND_OF_TRIP = pattern(r"foreign\ (?:currenc|exchange|transaction)|\b(?:home|here)\ (?:or|and)\ abroad")
# "If it costs more than 60" and "the first 60" state the limit itself.
_NO_CASE = pattern(
    r"""provided$ | (?:for\ the\ )?first[\ -](?:class|aid|time|¤) | .*{approval}
      | after\ (?!.*\d|that|the\ first|hours|your|dark|midnight|work)
      | (?:if|when|where|provided|as\ long\ as)\ (?:(?!you\ (?:may|can)|we\ )[\w']+\ ){{1,6}}
        (?:(?:{over}|{under}|at\ most|within)\ ¤|¤(?:\ (?:a|per)\ \w+)?\ {or_less})
      | provided\ (?:that\ )?.*{receipt} | (?:if|when)(?:\ (?:so|not|you))?\W*$ | first$"""
)
# Where a condition with no comma after it runs into the rule itself.
_UP_TO_AMOUNT = pattern(r"\ (?:(?:you|we)\ (?:may|can|will)|and\ must|up\ to|{ceiling})\b.*¤.*|\ ?¤.*")


_PREDICATE = pattern(r"\ {verb}.*")


def _named_places(text: str, *, guess: bool) -> tuple[str, ...]:
    text = ANY_CURRENCY.sub(" ", text)
    found = list(places.named_in(_UNITED_STATES.sub("USA", text)))
    # "Ask in Slack" and "file it in Concur" name no town.
    named = _IN_NAMES.finditer(text) if not text.istitle() else ()
    lists = [match[1] for match in named if not cue("paperwork").search(text[: match.start()][-40:])]
    lists += [match[1] for match in _LISTED_NAMES.finditer(text) if guess or places.named_in(match[1])]
    for name in (name for each in lists for name in re.findall(_NAME, each)):
        is_other_word = mentions(name) or _TIER.match(f"{name} 1") or cue("not_a_place").search(name)
        if not places.named_in(name) and not is_other_word:
            found.append(name.lower())
    return tuple(found)


def _place(text: str) -> Condition | None:
    tier, costly = _TIER.search(text), _COSTLY.search(text)
    if tier and tier["scheme"].lower() not in ("tier", "zone") and not cue("place_word").search(text):
        tier = None
    named = _named_places(text, guess=bool(tier or costly))
    open_ended = bool(_OPEN_LIST.search(text))
    outside = _OUTSIDE.search(text)
    negated = bool(outside and (_named_places("in " + text[outside.end() :][:25], guess=False) or costly))
    if (rest := _ELSEWHERE.search(text)) and not negated and not (named and open_ended):
        return Condition(rest[0], "place", otherwise=True)
    if not (named or tier or costly):
        return None
    values = (*([f"{tier['scheme']} {tier['code']}".lower()] if tier else []), *named)
    shown = ", ".join(name.upper() if len(name) < 4 else name.title() for name in named)
    if kind := tier or costly:
        shown = f"{kind[0]} ({shown})" if shown else kind[0]
    return Condition(
        f"{'outside' if negated else 'in'} {shown}", "place", values, negated, open_ended=open_ended
    )


def _grade(text: str) -> Condition | None:
    if text.startswith("role ") and not cue("everyone_else").search(text):
        role = text.removeprefix("role ")  # as a table names its row
        return Condition(f"for {role}", "grade", (role.lower(),))
    if not any(shape.search(text) for shape in (_GRADE, _GRADE_CODE, cue("everyone_else"))):
        return None
    text = _NO_GRADE.sub(" ", _APPROVER.sub(" ", text))
    if rest := cue("everyone_else").search(text):
        return Condition(rest[0], "grade", otherwise=True)
    found = [*_GRADE_CODE.finditer(text)] or [*_GRADE.finditer(text)]
    if not found:
        return None
    above = _AND_ABOVE.match(text, found[-1].end())
    shown = text[found[0].start() : (above or found[-1]).end()]
    is_range = bool(above or _MORE_GRADES.match(text, found[-1].end()))
    return Condition(f"for {shown}", "grade", tuple(each[0].lower() for each in found), open_ended=is_range)


def is_best_case(condition: Condition) -> bool:
    """Whether a limit on this condition, with no other beside it, is the most that anyone is granted.

    So it is for directors, for the staff that a policy addresses, and "if you need to stay over". It is not
    for interns, nor "if you work late".
    """
    text = condition.text
    if condition.about == "grade":
        found = _GRADE.search(text)
        return bool(found and found["kind"]) or bool(cue("senior").search(text) and not condition.open_ended)
    return condition.about == "case" and bool(_SUPPOSES.match(text)) and not _UNUSUAL.search(text)


def _trip(text: str) -> Condition | None:
    kinds = [kind for kind in ("domestic", "international") if cue(kind).search(text)]
    if len(kinds) != 1 or _NO_KIND_OF_TRIP.search(text):
        return None
    return Condition(f"{kinds[0]} travel", "trip", (kinds[0],))


def _head_count(text: str) -> Condition | None:
    if alone := _ALONE.search(text):
        return Condition(alone[0], "attendees", ("2",), negated=True)
    if not (found := _HEAD_COUNT.search(text)):
        return None
    return Condition(
        found[0], "attendees", (str(int(found["count"] or found["size"]) + bool(found["more"])),)
    )


def _bare(case: str) -> str:
    """ "Overtime dinner", without "is paid up to…"."""
    return _PREDICATE.sub("", _UP_TO_AMOUNT.sub("", case))


def _case(text: str) -> Condition | None:
    for found in _CASE.finditer(text):
        said = found[0].strip()
        if _NO_CASE.match(said):
            continue
        if kept := _COMPANY_KEPT.search(said):
            return Condition(_UP_TO_AMOUNT.sub("", said), "attendees", (COMPANY[words(kept["who"])[0]],))
        is_routine = cue("routine").search(said) and not _UNUSUAL.search(_UP_TO_AMOUNT.sub("", said))
        if not (_CONJUNCTION.match(said) and is_routine):
            return Condition(_UP_TO_AMOUNT.sub("", said) if _CONJUNCTION.match(said) else _bare(said), "case")
    return None


@lru_cache(maxsize=4096)
def conditions_in(text: str, *, cases: bool = True) -> tuple[Condition, ...]:
    found = [_place(text), _grade(text), _trip(text), _head_count(text)]
    if cases and not any(found):
        found.append(_case(text))
    return tuple(filter(None, found))


def frame_conditions(frames: tuple[Frame, ...]) -> list[Condition]:
    """What the labels, columns and headings above a statement narrow it to."""
    return [
        condition
        for frame in frames
        if frame.kind != "title" and not _DECLARES_CURRENCY.search(frame.text)
        for condition in conditions_in(frame.text, cases=frame.kind in ("label", "column"))
        # "Manager approval" and "For managers" over a list of duties name no grade.
        if condition.about != "grade" or not cue("paperwork").search(frame.text)
    ]


def setting_in(text: str) -> str:
    """Words such as "when travelling", for a rule in which `conditions_in` found nothing that narrows it."""
    found = _SETTING.search(text)
    return _UP_TO_AMOUNT.sub("", found[0]).strip() if found and not _NO_CASE.match(found[0]) else ""


def supposed(question: str) -> tuple[Condition, ...]:
    """ "Working late?" stands for "if you are working late"."""
    is_case = not (REAL_QUESTION.match(question) or ". " in question) and _UNUSUAL.search(question)
    return conditions_in(f"if {question.rstrip('?')}") if is_case else ()


def all_of(conditions: list[Condition] | tuple[Condition, ...]) -> Condition | None:
    """One condition from several, keeping the first of each kind."""
    kinds: dict[str, Condition] = {}
    for condition in conditions:
        kinds.setdefault(condition.about, condition)
    if "place" in kinds and kinds["place"].values and "trip" in kinds:
        del kinds["trip"]  # the place says it all
    if len(kinds) < 2:
        return next(iter(kinds.values()), None)
    first, *others = (
        replace(each, values=(), otherwise=False) if each.otherwise else each for each in kinds.values()
    )
    return replace(first, text=", ".join(each.text for each in kinds.values()), also=tuple(others))


def exception_in(text: str) -> str:
    """The words from "unless" or "except" on, if any."""
    found = _EXCEPTION.search(cue("no_exception").sub("", text))
    return found[0].strip(" ).") if found else ""


def is_only_approval(exception: str) -> bool:
    """Whether an approval is all that the exception asks for."""
    return (
        bool(cue("approval").search(exception))
        and not _COMPANY_KEPT.search(exception)
        and not mentions(exception)
    )


def class_of_places(text: str) -> str:
    """The "tier 1" or "high-cost" that the words name, in one spelling."""
    if tier := _TIER.search(text):
        return f"{tier['scheme']} {tier['code']}".lower()
    costly = cue("costly_place").search(text) if _COSTLY.search(text) else None
    return costly[0].lower().replace("-", " ") if costly else ""
