"""Statements that change rules stated elsewhere: "these limits leave out tax", "the only exception is…"."""

from collections.abc import Iterator

from auditcore.policy import places
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.readings import Amendment, Definition, Proviso, Reading, Understood
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

_POINTS_BACK = pattern(r"\b(?:this|that|these|those|it|both)\b")
_ALL_LIMITS = pattern(
    r"\b(?:all|any|policy|every)\ (?:\w+\ ){{0,2}}{limit_word}|\b(?:limits|caps|exceptions?)\b"
)
_ANY_EXCESS = pattern(r"\b(?:anything|higher|more|exceptions?)\b")
_COUNTS_IN = pattern(r"\binclu|\bcounts?\ towards?|\bcovers?\b")
_MAKES_EXCEPTION = pattern(
    r"\b(?:an|only|one|sole|the|make|makes)\ exceptions?\b|^exceptions?\ (?:are|may|can|apply)"
)
_IS_ALLOWED = pattern(r"\b(?:is|are|be)\ (?:\w+ly\ )?(?:{paid}|{permitted}|fine|ok)")
_DEFINES = pattern(r"\ (?:are|is|means?|comprises?|(?P<some>includes?))\ ")


def read_amendments(statement: Statement) -> Iterator[Reading]:
    """For statements with no figure of their own."""
    text = statement.text
    speaks_of_limit = cue("limit_word").search(text) or _POINTS_BACK.search(text) or statement.earlier
    found = naming.groups(text, strict=True)
    subjects = naming.names(text, found[0]) if found and found[0][0].topic != "tip" else ()
    is_about_all = _ALL_LIMITS.search(text) and not naming.context_subjects(statement.frames)
    points_back = not subjects and not is_about_all
    if cue("approval").search(text) and cue("beyond").search(text) and not any(map(str.isdigit, text)):
        if (speaks_of_limit or _ANY_EXCESS.search(text)) and not cue("lateness").search(text):
            yield Amendment("lifted_by_approval", subjects, points_back)
    elif speaks_of_limit:
        if units.before_tax(text):
            yield Amendment("before_tax", subjects, points_back)
        if units.before_tip(text):
            yield Amendment("before_tip", subjects, points_back)
        if units.per_person(text):
            yield Amendment("per_person", subjects, points_back)
        if cue("tax_or_tip").search(text) and _COUNTS_IN.search(text):
            yield Understood(enforced=True)


def read_provisos(statement: Statement) -> Iterator[Proviso]:
    """Exceptions to an exclusion that stand in a sentence of their own."""
    text = statement.text
    if cue("no_exception").search(text):
        return
    private = [mention for mention in naming.mentions(text) if is_private(mention.topic)]
    if _MAKES_EXCEPTION.search(text) or statement.lead.lower().rstrip(":s") == "exception":
        yield Proviso(text, ())
    elif (
        private
        and (allowed := _IS_ALLOWED.search(text))
        and not cue("negation").search(text[: allowed.end()])
    ):
        subjects = tuple(mention.name for mention in private if mention.end <= allowed.start())
        if subjects and not cue("leaving_out").search(text) and "without" not in text.lower():
            yield Proviso(text, subjects)


def read_definitions(statement: Statement) -> Iterator[Definition]:
    verb = _DEFINES.search(statement.text)
    term, members = (
        (statement.text[: verb.start()], statement.text[verb.end() :]) if verb else ("", statement.text)
    )
    labels = [frame.text for frame in statement.frames[:2] if frame.kind in ("label", "lead")]
    name = next(filter(None, map(circumstances.class_of_places, [term, *labels])), "")
    if name and places.named_in(members):
        for place in circumstances.conditions_in(f"in {members}", cases=False):
            if place.about == "place" and not place.negated:
                yield Definition(name, place.values, place.open_ended or bool(verb and verb["some"]))
