"""What a receipt must show, and the documents that do not count as one."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers.readings import Found, Reading
from auditcore.policy.recognisers.scope import scope_of
from auditcore.policy.wording import cue, pattern

# "No receipt is needed", "receipts are optional", "paid without a receipt"
WAIVED = pattern(
    r"""\bno\ (?:\w+\ )?{receipt}(?:\ (?:is|are|will\ be))?(?:\ (?:required|needed|necessary)|\W*$|\ for\b)
      | (?:{receipt}|\bbills)\ (?:for\ [^,;]{{1,40}}\ )?(?:(?:is|are|will)\ )?
            (?:not\ (?:be\ )?(?:required|needed|necessary)|optional|waived|unnecessary)
      | \b(?: (?:not|no|never)\ (?:need|require|have\ to)\w*\ (?:\w+\ ){{0,4}}
            | (?:needs?|requires?)\ no\ (?:\w+\ )?
            | (?:exempt(?:ed)?|excluded)\ from\ (?:\w+\ ){{0,2}}
            | (?:paid|claimed|reimbursed|payable)\ without\ (?:an?\ )? ){receipt}"""
)
IMPERATIVE = pattern(r"(?:(?:and|please|always|just|do)\ )*{supplying}")
# The words after which the demanded fields stand.
MUST_SHOW = pattern(
    r"""{receipt}(?: \ (?:must|should|shall|(?:needs?|ha(?:s|ve)|is|are)\ to|that|which)
                        \ (?:be\ [\w,\ ]{{1,30}}\ and\ )?(?:\w+ly\ )?{showing}
                   | ,?\ (?:clearly\ )?(?:showing|stating|listing|containing)
                   | \ (?:must|should|shall)\ be\ (?=dated|itemi)
                   | \ (?:without|with\ no|lacking|missing|that\ (?:do|does)\ not\ show)
                        (?=.*(?:{not_enough}|{forbidden}|invalid)) )
      | \b(?:valid|acceptable|proper)\ {receipt}\ (?:is\ one\ that\ )?(?:shows?|states?|includes?|has)"""
)
_DOCUMENTS = {
    "bank statement": pattern(r"\bbank(?:/|\ (?:(?:and|or|/)\ (?:credit[\ -])?(?:card\ )?)?statement)"),
    "card statement": pattern(r"\bcard(?:/|\ (?:(?:and|or)\ bank\ )?statement)"),
    "card slip": pattern(r"\b(?:card|terminal|eftpos|statements\ (?:and|or))\ (?:slip|receipt|stub)"),
    "booking confirmation": pattern(r"\b(?:booking|reservation)\ (?:(?:and|or)\ order\ )?confirmation"),
    "order confirmation": pattern(r"\border\ (?:(?:and|or)\ booking\ )?confirmation"),
    "quote": pattern(r"\b(?:quotes?|quotations?|estimates?|pro[\ -]?forma)\b"),
}
_RECEIPT_FIELDS = ("merchant", "date", "total", "items")
_ITEMISED = pattern(
    r"itemi[sz]ed,?\ (?:\w+\ )?(?:receipt|invoice|bill|folio)|receipts?\ (?:\w+\ ){{1,2}}be\ itemi[sz]ed"
)
# "an itemised receipt, not a card slip"
_NOT_THIS = pattern(r"\bnot\ (?:just\ |only\ )?(?:an?\ |the\ )?(?:credit|bank|card)\ ")
_CONDITIONAL = pattern(r"\b(?:if|when)\b")


def read_refused_documents(statement: Statement) -> Iterator[Reading]:
    if cue("not_enough").search(f"{statement.lead} : {statement.text}") or _NOT_THIS.search(statement.text):
        for document, shape in _DOCUMENTS.items():
            if found := shape.search(statement.text):
                yield Found(Rule("refused_document", field=document), found[0])


def read_receipt_fields(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if not cue("receipt").search(f"{text} {statement.lead}") and "itemi" not in text.lower():
        return
    shown = MUST_SHOW.search(text)
    wanted = text[shown.end() :] if shown else text if MUST_SHOW.search(statement.lead) else ""
    if cue("where_possible").search(text) or _CONDITIONAL.search(wanted):
        return
    is_required = cue("demand").search(text) or IMPERATIVE.match(text)
    wanted += " itemised" if is_required and _ITEMISED.search(text) else ""
    fields = [field for field in _RECEIPT_FIELDS if cue(f"field_{field}").search(wanted)]
    if not fields or WAIVED.search(text):
        return
    amounts = figures(text).amounts
    value = amounts[-1].value if amounts else None
    about = text[: shown.start()] if shown else statement.lead if MUST_SHOW.search(statement.lead) else text
    scope = scope_of(about, statement, open_ended=False)
    for subject in scope.subjects:
        for field in fields:
            yield Found(Rule("receipt_field", value, subject, exempt=scope.exempt, field=field))
