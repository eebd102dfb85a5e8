"""Which claims a demand for a receipt, an approval or a detail applies to."""

from typing import NamedTuple

from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import CURRENCY
from auditcore.policy.recognisers import naming
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import family

_EXEMPT = pattern(
    r"""\b(?:other\ than|except(?:\ for|ing)?|excluding|apart\ from|with\ the\ exception\ of|but\ not
        |(?<=thing\ )but|(?<=all\ )but|(?<=case\ )bar|save\ for|besides|aside\ from)\ (?P<what>[^;:()]*?)
        (?=,?\ (?:{verb}|{supplying}|which)|[;:()]|$)
      | [(,]\ ?(?P<it>[\w\ -]{{1,40}})\ (?:excepted|aside|(?:is|are)\ exempt)\b"""
)
_FOR = pattern(r"\bfor\ (?=[a-z])")
_POINTS_BACK = pattern(
    r"""\b(?:it|them|these|those|this|that|such|they|the\ (?:fare|price|bill))\b
      | ^(?:requires?|needs?|must|is|are)\b"""
)
# Channels and people that sound like topics.
_NOT_A_PURCHASE = pattern(
    r"""\b(?:expenses?|travel|accounting|mobile)\ (?:software|app|portal|system|form|agent|desk|office
        |team|policy|end|completion)\b|\b(?:by|via|through|in|using)\ (?:the|our|your)\ [\w\ -]{{0,30}}"""
)
# "The travel manager" approves more than travel.
_SIGNER = pattern(r"\b\w+\ (?:manager|director|coordinator|officer|lead)\b|\b(?:head|director)\ of\ \w+")
_NO_NAME = pattern(
    r"""{approval}|{receipt}|\bproof\b|{demand}|{supplying}|{grade}|{approver}|\bofficer\b|{currency}
      | \b(?:original|prior|written|must|small\w*|larg\w*|tax|audit|records?)\b""",
    currency=CURRENCY,
)
# "Every expense" leaves its section behind; "any item" is one of the section's items.
EVERY_CLAIM = pattern(r"{every}\ (?:\w+\ ){{0,2}}(?:expense|claim|reimbursement|expenditure|transaction)")
# After these, the opening words are likelier a verb than a thing: "talk to", "hang on".
_AFTER_VERB = pattern(
    r"""(?:to|on|with|by|before|after|if|when|from\ (?:your|the))\b|,\ (?:we|you|{every})
      | requires?\ .*\ for\ (?:\w+\ )?{all_claims}"""
)
_ANY_CLAIM = pattern(
    r"\ball\ of\ (?:it|them|these)\b|^if\ it\ (?:is|costs|will)\b|\ban?\ {all_claims}|^all\ that\b"
)
_ANY_TRIP = pattern(r"(?:(?:{every}|an?)\ )?trips?\ ")
_CLAIMS_FIRST = pattern(r"(?:purchases|expenses|items|orders|costs)\ ")  # the rest only describes them
_GENERAL = pattern(r"(?:(?:{general_kind}|{all_claims})\ ?)+")


class Scope(NamedTuple):
    subjects: tuple[str | None, ...]  # (None,) for all claims
    exempt: tuple[str, ...] = ()
    stated: bool = True  # False when it comes from the context


def _open_subject(text: str) -> str | None:
    starts = [0, *(found.end() for found in _FOR.finditer(text))]
    for start in starts[:4]:
        phrase, rest = naming.first_phrase(text[start:])
        name = naming.open_name(phrase) if start or not _AFTER_VERB.match(rest) else None
        if name and not _NO_NAME.search(phrase) and not cue("not_a_purchase").search(name):
            return None if _GENERAL.fullmatch(name) or _CLAIMS_FIRST.match(name) else name
    return None


def scope_of(text: str, statement: Statement, *, open_ended: bool = True) -> Scope:
    """From the words themselves, else from the label, lead-in or heading above them."""
    exempt: tuple[str, ...] = ()
    if found := _EXEMPT.search(text):
        exempt = tuple(mention.name for mention in naming.mentions(found["what"] or found["it"] or ""))
        text = text.replace(found[0], " ") if exempt else text
    text = _SIGNER.sub(" ", _NOT_A_PURCHASE.sub(" ", text))
    says_all = naming.means_all_claims(text)
    for group in naming.groups(text, strict=True)[:1]:
        if not (says_all and group[0].topic == "travel" and len(group) == 1):
            return Scope(naming.names(text, group), exempt)
    if _ANY_TRIP.match(text):
        return Scope(("travel",), exempt)
    if open_ended and not says_all and (name := _open_subject(text)):
        return Scope((name,), exempt)
    labels = tuple(frame for frame in statement.frames if frame.kind in ("label", "column"))
    subjects = naming.context_subjects(labels if EVERY_CLAIM.search(text) else statement.frames)
    if not subjects and not says_all and _POINTS_BACK.search(text) and not _ANY_CLAIM.search(text):
        subjects = earlier_subjects(statement)
    if [naming.topic_of(each) for each in subjects] == ["travel"] and not naming.context_subjects(labels):
        subjects = ()  # a travel policy's chapter on travel
    return Scope(subjects or (None,), exempt, stated=says_all and not subjects)


def earlier_subjects(statement: Statement) -> tuple[str, ...]:
    """What the sentences before it in the paragraph were about."""
    for text in statement.earlier:
        found = naming.groups(cue("giving_examples").split(text)[0], strict=True)
        if found and found[0][0].topic not in family("alcohol"):  # it comes up in passing, beside meals
            return naming.names(text, found[0])
    return ()
