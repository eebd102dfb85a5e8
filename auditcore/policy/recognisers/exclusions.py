"""Things that are not paid for: said outright, or listed under words that say so."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.things import Thing, things
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import includes

_ADVERB = r"(?:(?:\w+ly|also|ever|always|all|both|therefore|still|considered|deemed|treated\ as|an?|in\ general)\ )*"
_BE = r"(?:(?:is|are|will|shall|may|must|can|should|would|do|does|remains?|counts?\ as)\ ?)"
# "… is not reimbursed", "… are prohibited", "…: never covered"
_IS_REFUSED = pattern(
    r"""(?:^|\ ){be}?{adverb}(?:not|never|no\ longer|under\ no\ circumstances)\ {adverb}(?:to\ )?(?:be\ |get\ )?{adverb}
            (?:{paid}|(?P<weak>{permitted})|qualify|(?:valid\ |legitimate\ )?business\ expenses?|something\ we\ \w+(?:\ for)?)
      | (?:^|\ (?={be})){be}?{adverb}(?:be\ )?{adverb}(?:the\ )?(?:{unpaid}|(?P<weak2>{forbidden}))
      | \ (?:non-?\ ?reimbursable|prohibited|excluded|ineligible)$
      | \ must\ be\ paid\ (?:for\ )?(?:personally|by\ (?:you|the\ (?:employee|travell?er)))""",
    be=_BE,
    adverb=_ADVERB,
)
# "we do not pay for …", "no reimbursement for …", "you pay for your own …"
_REFUSES = pattern(
    r"""(?:\b(?:not|never|cannot|no\ longer|unable\ to)\ {adverb}(?:(?:able|allowed|permitted)\ to\ )?
          |\bunder\ no\ circumstances\ (?:\w+\ ){{1,4}}?){pay}(?:\ or\ {pay})?(?:\ (?:you|employees|staff)\ for|\ for)?
      | \bno\ (?:reimbursement|payment|claims?)\ (?:(?:is|are|will\ be|shall\ be|may\ be|can\ be)\ \w+\ )?for
      | \b(?:reimbursement|payment)\ (?:is|will|shall)\ not\ (?:be\ )?\w+\ for
      | \b(?:personally\ |solely\ )?responsible\ for\ (?:paying\ (?:for\ )?)?(?=(?:any|all|their\ own|your\ own)?\ ?(?:\w+\ )?(?:fines|tickets|penalt))
      | \b(?:you|employees)\ (?:must\ |should\ |will\ )?(?:pay\ for|cover)\ (?=(?:your|their)\ own|.*\b(?:yourself|on\ your\ own)\b)(?:(?:your|their)\ own)?""",
    adverb=_ADVERB,
)
_NO_THING = pattern(
    r"(?:strictly\ |absolutely\ )?(?:no|neither)\ (?P<what>[^.]*?)(?:\ {be}?(?:be\ )?(?:{paid}|{permitted})(?P<rest>.*))?",
    be=_BE,
)
_LEAVES_OUT = pattern(
    r"\b(?:exclud(?:es|ing|e)|excl\.?|not\ including|but\ not|except(?:\ for)?|does\ not\ include)\ (?P<what>[^();]*)"
)
_FROM_A_LIMIT = pattern(
    r"\ ?(?:by|in|under|from|towards?|against)\ (?:the\ |this\ |these\ |your\ )?(?:\w+\ )?(?:per\ diem|{limit_word})"
)
_ONLY_IF = pattern(
    r"\ {be}(?:only\ (?:be\ )?(?:{paid}|{permitted})|(?:be\ )?(?:{paid}|{permitted})\ only)\ (?P<when>.+)",
    be=_BE,
)
_POINTS_ON = pattern(r"\b(?:following|below|these|this|things|anything|what|examples?|items|list)\b|^\W*$")
_PRONOUN = pattern(r"(?:it|they|these|those|this|that|them|such\ \w+|these\ \w+)")
_BUILT_IN = pattern(
    r"{twice}|{receipt}|\b(?:above|over|exceed\w*|beyond|excess)\b.*{limit_word}|\b(?:excess|difference)\b(?!\ \w+ge)"
)
_ASKS_FOR = pattern(
    r"\b(?:claim(?:\ for)?|expense|reimburse|cover|pay\ for|about)\ (?P<what>.+)|\b(?:is|are)\ (?P<it>.+)\ (?:{paid}|{permitted})"
)
_NO = pattern(r"(?:no|nope|never|n|not\ ever)(?:$|\b[,.!]?\ (?=sorry|never|unless|except|not\b|\())")


@lru_cache(maxsize=4096)
def _mood(frame: Frame) -> Literal["refusing", "allowing"] | None:
    """Whether a heading or lead-in opens a list of what is not paid for, or of what is."""
    text = frame.text.rstrip(":?")
    found = _IS_REFUSED.search(text) or _REFUSES.search(text) or cue("refusing_title").search(text)
    found = found or re.fullmatch(r"(?i)do not|never|no|not ok(?:ay)?|what not to \w+", text)
    if not found:
        return "allowing" if cue("allowing").search(text) else None
    before, after = text[: found.start()], text[found.end() :]
    is_mixed = re.search(r"(?i)(?:and|or|vs\.?|&|/) ?(?:what \w+ ?\w* ?)?$", before) and cue(
        "allowing"
    ).search(before)
    turns = re.search(r"(?i)\b(?:except|unless|if|when|where)(?: \w+)?$", text)
    if (
        is_mixed
        or turns
        or _FROM_A_LIMIT.match(after)
        or cue("receipt").search(text)
        or cue("approval").search(before)
    ):
        return "allowing"
    return "refusing"


def refusing_frame(statement: Statement) -> Frame | None:
    for frame in statement.frames:
        if frame.kind != "title" or len(statement.frames) == 1:
            mood = _mood(frame)
            if mood:
                return frame if mood == "refusing" else None
    return None


def read_exclusions(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    yield from _left_out(statement)
    refused, refuses = _IS_REFUSED.search(text), _REFUSES.search(text)
    if refuses and (not refused or refuses.start() <= refused.start() + 12):
        what, rest = text[refuses.end() :].lstrip(" :"), ""
        yield from _exclude(
            what or _object_first(text[: refuses.start()]), rest, statement, lead=text[: refuses.start()]
        )
    elif refused:
        what, rest = text[: refused.start()], text[refused.end() :]
        if _POINTS_ON.search(what) and (listing := re.search(r"(?i)(?::|\binclud\w+|\bare\b) (.+)", rest)):
            what, rest = listing[1], ""
        weak = bool(refused["weak"] or refused["weak2"])
        yield from _exclude(what, rest, statement, known_only=weak, lead=refused[0])
    elif listing := re.match(
        r"(?i)(.{0,60}?) (?:includes?|are)(?:,? but (?:is|are) not limited to,?)?:? (.+)", text
    ):
        if cue("refusing_title").search(listing[1]):
            yield from _exclude(listing[2], "", statement)
    elif _NO.match(text):
        yield from _answered_no(statement)
    elif (
        (bare := _NO_THING.fullmatch(text))
        and not cue("paperwork").search(text)
        and not cue("limit_word").search(text)
    ):
        yield from _exclude(bare["what"], bare["rest"] or "", statement, known_only=bare["rest"] is None)
    elif frame := refusing_frame(statement):
        yield from _listed(statement, frame)
    if not refused and not refuses and (only := _ONLY_IF.search(text)) and not any(figures(text)):
        yield from _allowed_only(text[: only.start()], only["when"])


def _object_first(text: str) -> str:
    """ "Alcohol we do not pay for"."""
    return re.sub(r"(?i)(?:^|,? )(?:which |that )?(?:we|you|the \w+) (?:do|does|will|can|may) ?$", "", text)


def _left_out(statement: Statement) -> Iterator[Reading]:
    """ "Room charges (excluding minibar)": only what is never a business cost is taken as refused."""
    found = _LEAVES_OUT.search(statement.text)
    if not found or refusing_frame(statement) or cue("paperwork").search(statement.text[: found.start()]):
        return
    for thing in things(found["what"]):
        if thing and thing.topic and naming.is_private(thing.topic) and not thing.qualifier:
            yield Found(Rule("prohibited", subject=thing.name), thing.written)


def _allowed_only(what: str, when: str) -> Iterator[Reading]:
    """ "Alcohol is paid only at client dinners" excludes it, with an exception."""
    for thing in things(what):
        if thing and thing.topic and naming.is_private(thing.topic) and not cue("approval").search(when):
            condition = Condition(f"except {when}", "exception")
            yield Found(Rule("prohibited", subject=thing.name, condition=condition), thing.written)


def _answered_no(statement: Statement) -> Iterator[Reading]:
    """ "No" under "Can I claim …?", in a column headed "Reimbursable", or after "Alcohol:"."""
    if not statement.frames or cue("paperwork").search(statement.frames[0].text):
        return
    above, *others = statement.frames
    rest = statement.text.partition(" ")[2]
    if above.kind == "question" and (asked := _ASKS_FOR.search(above.text.rstrip("?"))):
        yield from _exclude(asked["what"] or asked["it"], rest, statement)
    elif above.kind == "column" and others and cue("allowing").search(above.text):
        yield from _exclude(others[0].text, rest, statement)
    elif above.kind == "label":
        yield from _exclude(above.text, rest, statement, known_only=True)


def _listed(statement: Statement, frame: Frame) -> Iterator[Reading]:
    text = statement.text
    labels = [f for f in statement.frames[: statement.frames.index(frame)] if f.kind == "label"]
    main = re.split(
        r"(?i)\(|\b(?:that|which|who|if|when|where|unless|except|even|because|as)\b| [–—-] ", text
    )[0]
    is_prose = bool(
        cue("verb").search(re.sub(r"(?i)\b(?:personal|private|own|for|of) use\b|pay[- ](?:per|tv)", "", main))
    )
    if labels and not statement.earlier:
        text = labels[0].text if is_prose else f"{labels[0].text}: {text}"
    elif is_prose or (statement.earlier and not statement.listed):
        if statement.listed and not statement.earlier:
            yield Doubt("it is listed as not paid for, but names no one thing")
        return
    lead = frame.text if frame.kind == "lead" else ""
    text = (
        re.sub(r"(?i)^(?:claim|expense|submit|buy|charge)(?: for)? ", "", text)
        if not cue("all_claims").fullmatch(text)
        else text
    )
    yield from _exclude(
        text,
        circumstances.exception_in(statement.text if is_prose else "") or circumstances.exception_in(lead),
        statement,
        lead=lead,
    )


def _exclude(
    what: str, rest: str, statement: Statement, *, known_only: bool = False, lead: str = ""
) -> Iterator[Reading]:
    """Rules for the things in `what`; `rest` follows the refusal and may narrow it."""
    exception = circumstances.exception_in(what) or circumstances.exception_in(rest)
    if _FROM_A_LIMIT.match(rest):
        return
    if _BUILT_IN.search(f"{what} {rest}"):
        if not cue("receipt").search(f"{what} {rest}") or cue("twice").search(what):
            yield Understood(enforced=True)
        return
    what = what.replace(exception, "").strip(" ,(") if exception else what.strip(" ,")
    opening = re.match(r"(?i)(?:if|when|where|for|on|during|while|as|because|since)\b[^,]*, ", what)
    what = what[opening.end() :] if opening else what
    if not what or _PRONOUN.fullmatch(what):
        what = _antecedent(statement)
    if statement.text.endswith(":") and _POINTS_ON.search(what):
        return
    narrowing = rest.replace(exception, "").strip(" ,()") if exception else rest.strip(" ,()")
    narrowing = "" if cue("emphasis").match(narrowing) else narrowing
    if opening and circumstances.conditions_in(opening[0]):
        narrowing = opening[0].strip(" ,")
    if hedge := cue("hedge").search(f"{lead} {what}"):
        exception = exception or f"only {hedge[0].lower()}"
    seen: list[str] = []
    for thing in things(what):
        if thing is None or (known_only and not thing.topic and "personal" not in thing.name):
            yield Doubt("it refuses something that the audit cannot recognise in a claim")
        elif not any(includes(wider, thing.name) for wider in seen):
            rule = _rule(thing, exception, narrowing, statement)
            seen += [thing.name] if not thing.qualifier else []
            yield Found(rule, thing.written)


def _antecedent(statement: Statement) -> str:
    """What "it" or a bare "not reimbursable" stands for."""
    for frame in statement.frames[:2]:
        if frame.kind == "label" or (frame.kind == "lead" and len(frame.text.split()) <= 4):
            return frame.text
        if frame.kind == "question" and (asked := _ASKS_FOR.search(frame.text.rstrip("?"))):
            return asked["what"] or asked["it"]
    if statement.earlier:
        return naming.first_phrase(statement.earlier[0])[0]
    return statement.frames[0].text if statement.frames and statement.frames[0].kind == "heading" else ""


def _rule(thing: Thing, exception: str, narrowing: str, statement: Statement) -> Rule:
    name, condition = thing.name, None
    qualifier = "" if cue("emphasis").match(thing.qualifier) and not thing.is_ordinary else thing.qualifier
    is_unauthorised = re.match(r"(?:un|non-?)(?:authori[sz]ed|approved) ", name)
    if is_unauthorised:
        name, condition = name[is_unauthorised.end() :], Condition("unless authorised", "exception")
    if thing.topic and "fine" in thing.topic:
        qualifier = ""  # "fines for speeding or parking"
    if thing.is_ordinary and qualifier:
        # The claim must show the qualifier's words too, or every meal would be "a meal for a spouse".
        name = naming.tidy(" ".join(f"{name} {qualifier}".split()[:8]))
    section = naming.context_subjects(tuple(frame for frame in statement.frames if frame.kind != "label"))
    if exception and circumstances.is_only_approval(exception):
        return Rule("prohibited", subject=name, lifted_by_approval=True)
    if exception:
        condition = Condition(exception, "exception")
    elif qualifier or narrowing:
        condition = Condition(f"only {qualifier or narrowing}", "exception")
    elif (
        thing.is_ordinary
        and section
        and not any(naming.is_kind_of(name, naming.topic_of(s) or "") for s in section)
    ):
        condition = Condition(f"only with {section[0]}", "exception")  # "fuel" under "Mileage"
    return Rule("prohibited", subject=name, condition=condition)
