"""Whether a refusal of an everyday expense, such as meals or hotels, holds in every case.

It seldom does, and a wrong "always" would pay nothing for a whole category. So it holds outright only where
nothing around it could narrow it.
"""

from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import naming
from auditcore.policy.recognisers.circumstances import conditions_in
from auditcore.policy.recognisers.refusals import mood
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import FILLER, LINKS, includes
from auditcore.subjects.words import words

_OPENING = pattern(r"(?:if|when|where|for|on|in|at|within|during|while|as|because|since)\b[^,]*(?=,\ )")
_TO_FUND = pattern(r"\b(?:not|never|cannot)\ fund\b")
_PARTLY = pattern(r"\bnot\ (?:always|\w+\ (?:for\ )?(?:all|every))\b|\b(?:together|both)\b")
_STAPLES = ("hotel", "meal", "airfare", "per diem")  # hardly any policy refuses all of these
_WHOLE_STAPLES = (*_STAPLES, "breakfast", "lunch", "dinner")
_PLAIN_WORDS = ("not_a_purchase", "not_a_thing", "general_kind", "document", "money_word", "verb")


def narrowing(name: str, statement: Statement) -> str:
    """The words that may confine the refusal to some case; empty where there are none."""
    text = statement.text
    if opening := _OPENING.match(text):
        return opening[0]
    if purse := cue("purse").search(_TO_FUND.sub("", f"{text} {statement.lead}")):
        return f"from the {purse[0].lower()}"
    if any(map(_PARTLY.search, (text, *(f.text for f in statement.frames[:1] if f.kind == "question")))):
        return "in part"
    for frame in statement.frames:
        if _names_a_case(frame, name):
            return f"under {frame.text.rstrip(':')}"
    is_set_up = any(cue("leisure").search(said) or _OPENING.match(said) for said in statement.earlier)
    if is_set_up or (statement.earlier and naming.topic_of(name) in _WHOLE_STAPLES):
        return "in the case that the paragraph describes"
    return ""


def _names_a_case(frame: Frame, name: str) -> bool:
    """ "Day trips" and "Mileage" do; "General rules", "Not covered" and the expense's own name do not."""
    if frame.kind in ("title", "column", "question") or mood(frame):
        return False
    text = frame.text
    if any(includes(subject, name) for subject in naming.frame_subjects(frame)):
        return bool(cue("leisure").search(text))
    if not naming.is_kind_of(name, *_STAPLES):
        return bool(naming.frame_subjects(frame) or cue("leisure").search(text) or conditions_in(text))
    for listed in _PLAIN_WORDS:
        text = cue(listed).sub("", text)
    return not (FILLER | LINKS | {"and", "or"}).issuperset(words(text))
