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
    r"""\bno\ (?:\w+\ )?{receipt}(?:\ (?:is|are|will\ be))?
        (?:\ (?:required|needed|necessary|wanted|asked|expected|to\ be\ \w+)|\W*$|\ for\b)
      | (?:{receipt}|\bbills)\ (?:for\ [^,;]{{1,40}}\ )?(?:(?:is|are|will)\ )?
            (?:not\ (?:be\ )?(?:required|needed|necessary|wanted|asked|expected)|optional|waived|unnecessary
                |dispensed\ with)
      | \b(?: (?:not|no|never)\ (?:need|require|have\ to|ask\ for|owe|call\ for)\w*\ (?:\w+\ ){{0,4}}
            | need\ not\ (?:\w+\ ){{1,4}}
            | (?:needs?|requires?)\ no\ (?:\w+\ )?
            | (?:exempt(?:ed)?|excluded)\ from\ (?:\w+\ ){{0,2}}
            | (?:paid|claimed|reimbursed|payable)\ without\ (?:an?\ )? ){receipt}"""
)
IMPERATIVE = pattern(
    r"(?:(?:for\ (?:every|all|any)|apart\ from|except)[^,]{{1,40}},\ )?"
    r"(?:(?:and|please|always|just|do)\ )*{supplying}"
)
# The words after which the demanded fields stand.
MUST_SHOW = pattern(
    r"""{receipt}(?: \ (?:must|should|shall|(?:needs?|ha(?:s|ve)|is|are)\ to|that|which)
                        \ (?:be\ [\w,\ ]{{1,30}}\ and\ )?(?:\w+ly\ )?{showing}
                   | \ to\ be\ valid,?\ it\ (?:must|has\ to)\ {showing}
                   | ,?\ (?:clearly\ )?(?:showing|stating|listing|containing)
                   | \ (?:must|should|shall|(?:needs?|ha(?:s|ve))\ to)\ be\ (?=dated|itemi)
                   | \ (?:without|with\ no|lacking|missing|that\ (?:do|does)\ not\ show)
                        (?=.*(?:{not_enough}|{forbidden}|invalid)) )
      | \b(?:valid|acceptable|proper)\ {receipt}\ (?:is\ one\ that\ )?(?:shows?|states?|includes?|has)"""
)
_DOCUMENTS = {
    "bank statement": pattern(r"\bbank(?:/|\ (?:(?:and|or|/)\ (?:credit[\ -])?(?:card\ )?)?statement)"),
    "card statement": pattern(r"\bcard(?:/|\ (?:(?:and|or)\ bank\ )?statement)"),
    "card slip": pattern(
        r"\b(?:card|card\ machine|terminal|eftpos|statements\ (?:and|or))\ (?:slip|receipt|stub)"
        r"|\bslip\ (?:from|of)\ the\ card"
    ),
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
_NEITHER = pattern(r"(?:and\ )?(?:neither|nor)\ (?:is|are|will|do|does)\b")
_IT_WILL_NOT = pattern(r"(?:no|it\ (?:will|does|is)\ not)(?:,\ sorry)?$")
_DENIES = pattern(r"{negation}|\b(?:neither|rather\ than|reject\w*|refus\w+)\b")
_STANDS_IN = pattern(
    r"\b(?:if|when|where|unless|lost|lose|missing|need|needed|required?|redact\w*|necessary|only)\b"
)
_AS_PROOF = pattern(r"\b(?:as|for|of)\ (?:an?\ )?{receipt}|\b(?:proof|evidence)\b|\bis\ not\ one\b")
_AS_GROUNDS = pattern(r"{receipt}|\b(?:accept\w*|use|pay|reimburse|anything)\b")
_IT_MUST = pattern(r"\b(?:it|they)\ (?=(?:must|should|ha(?:s|ve)\ to|needs?\ to)\ )")
_ON_THE_RECEIPT = pattern(
    r"""(?: (?P<what>.+)\ (?:must|should|ha(?:s|ve)\ to)\ (?:appear|be\ (?:\w+ed|shown|visible|legible))
          | we\ (?:need|have)\ to\ (?:be\ able\ to\ )?(?:see|read)\ (?P<it>.+)
        )\ on\ (?:the\ |each\ |every\ )?{receipt}"""
)
_CONDITIONAL = pattern(r"\b(?:if|when)\b")


def read_refused_documents(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if is_answer := cue("not_enough").match(text) or _IT_WILL_NOT.match(text):
        text = " ".join((*(frame.text for frame in statement.frames[:1] if frame.kind == "question"), text))
    for document, shape in _DOCUMENTS.items():
        found = shape.search(text)
        if found and (is_answer or _is_refused(text, statement, loosely=document != "quote")):
            yield Found(Rule("refused_document", field=document), found[0])


def _is_refused(text: str, statement: Statement, *, loosely: bool) -> bool:
    """A bank statement comes up beside receipts only to be refused, or accepted where one is lost."""
    if cue("not_enough").search(f"{statement.lead} : {text}") or _NOT_THIS.search(text):
        return True
    before = statement.earlier[0] if statement.earlier else ""
    if _NEITHER.match(text):
        return bool(cue("not_enough").search(before) or _AS_PROOF.search(before))
    is_denied = _DENIES.search(text) and not _STANDS_IN.search(text)
    return bool(is_denied and (_AS_PROOF.search(text) or (loosely and _AS_GROUNDS.search(text))))


def read_receipt_fields(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if statement.earlier and cue("receipt").search(statement.earlier[0]):
        text = _IT_MUST.sub("the receipt ", text)
    if not cue("receipt").search(f"{text} {statement.lead}") and "itemi" not in text.lower():
        return
    if " on " in text and (turned := _ON_THE_RECEIPT.fullmatch(text)):
        text = f"the receipt must show {turned['what'] or turned['it']}"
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
