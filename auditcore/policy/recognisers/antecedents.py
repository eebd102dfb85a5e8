"""What "it", "them" or a bare "not reimbursable" stands for in a refusal."""

from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import naming
from auditcore.policy.wording import pattern
from auditcore.subjects.topics import is_private

PRONOUN = pattern(
    r"""(?:(?:even\ so|I'm\ afraid),?\ )?(?:it|they|these|those|this|that|them|such\ \w+|these\ \w+
        |that\ one(?:'s)?
        |either|neither|any|(?:none|neither|any|either)\ of\ (?:them|these|those|which))(?:\ even\ if\ .*)?"""
)
# What a question asks about: "Can I claim …?", "Is … covered?"
ASKS_FOR = pattern(
    r"""\b(?:claim(?:\ for)?|expense|reimburse|cover|pay(?:\ for)?|about)\ (?P<what>.+)
      | \b(?:(?:is|are)\ |put\ (?=.*\ through))(?P<it>.+)\ (?:{paid}|{permitted}|through)"""
)
_LIST_AS_SUBJECT = pattern(r"((?:[\w-]+(?:\ [\w-]+)?,\ )+[\w\ -]{{1,50}}?)\ (?:are|have)\ ")
# The refusal is a second clause: "Sunscreen is personal, | so you cannot claim it".
_FIRST_CLAUSE = pattern(
    r"(?P<clause>.{{8,}}?)(?:[:,]\ |,?\ (?:so|and|because|since|as)\ )"
    r"(?:(?:we|you|I|the\ \w+|they|it|do|will)\ ?)*"
)
_SHORT_QUESTION = 3  # words


def without_first_clause(what: str) -> tuple[str, str]:
    """The pronoun of "Gift cards cause trouble, so they", and the clause that it points to."""
    joint, _, last = what.rpartition(" ")
    found = _FIRST_CLAUSE.fullmatch(f"{joint} ") if PRONOUN.fullmatch(last) else None
    return (last, found["clause"]) if found else (what, "")


def antecedent(statement: Statement, lead: str) -> str:
    """`lead` is what the same sentence says before the refusal."""
    own = _FIRST_CLAUSE.fullmatch(lead)
    before = own["clause"] if own else statement.earlier[0] if statement.earlier else ""
    opening = naming.first_phrase(before)[0]
    if whole := _LIST_AS_SUBJECT.match(before):
        opening = whole[1] if naming.mentions(whole[1]) else opening
    if naming.mentions(opening):
        return opening
    if unusual := _unusual_things(before):
        return unusual  # "If you get a parking fine, that is yours"
    if own and opening and " " in before.removeprefix(opening):
        return opening
    for frame in statement.frames[:2]:
        if frame.kind == "label" or (frame.kind == "lead" and len(frame.text.split()) <= 4):
            return frame.text
        if frame.kind == "question":
            asked = ASKS_FOR.search(frame.text.rstrip("?"))
            is_short = len(frame.text.split()) <= _SHORT_QUESTION  # "Speeding fines?"
            if (
                named := (asked["what"] or asked["it"])
                if asked
                else frame.text
                if is_short
                else _unusual_things(frame.text)
            ):
                return named
    if before:
        return opening
    return statement.frames[0].text if statement.frames and statement.frames[0].kind == "heading" else ""


def _unusual_things(text: str) -> str:
    found = naming.mentions(text)
    private = [each.name for each in found if is_private(each.topic)]
    return ", ".join(
        private or [each.name for each in found[:1] if len(found) == 1 and not naming.is_ordinary(each.topic)]
    )
