"""Demands for a receipt with no threshold, waivers, and what a receipt must be or show."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.scope import earlier_subjects, scope_of
from auditcore.policy.wording import cue, pattern

_UNPAID_WITHOUT = pattern(
    r"""(?:{negation}|{forbidden}|\bheld\b).*\b
            (?:without|lacking|(?:unless|until)(?:\ (?:it|they|you|is|are|we|there))*
               (?:\ (?:accompanied\ by|supported\ by|backed\ by|have|has|attach|provide|submit))?)
            \ (?:[\w-]+\ ){{0,3}}(?!(?:\w+\ )?documentation){receipt}
      | \b(?:without|with\ no|lacking|lacks?|missing|not\ (?:supported|accompanied)\ by|there\ is\ no)
            \ (?:\w+\ ){{0,3}}{receipt}.*(?:\b(?:not|cannot|held|hold|returned|unpaid)\b|{forbidden}|{unpaid})
      | \bno\ {receipt},?\ (?:means\ |=\ )?no\b
      | \b(?:only\ (?:\w+\ ){{0,3}}(?:with|against)|on\ (?:production|presentation)\ of)\ (?:\w+\ ){{0,3}}{receipt}"""
)
_WAIVED = pattern(
    r"""\bno\ (?:\w+\ )?{receipt}(?:\ (?:is|are|will\ be))?(?:\ (?:required|needed|necessary)|\W*$|\ for\b)
      | {receipt}\ (?:(?:is|are|will)\ )?(?:not\ (?:be\ )?(?:required|needed|necessary)|optional|waived|unnecessary)
      | \bbills\ are\ not\ required
      | {receipt}\ for\ [^,;]{{1,40}}\ (?:is|are)\ not\ (?:required|needed)
      | \b(?:not|no|never)\ (?:need|require|have\ to)\w*\ (?:\w+\ ){{0,4}}{receipt} | \b(?:needs?|requires?)\ no\ (?:\w+\ )?{receipt}
      | \bexempt\ from\ (?:\w+\ ){{0,2}}{receipt} | \b(?:paid|claimed|reimbursed|payable)\ without\ (?:an?\ )?{receipt}"""
)
_SMALLER = pattern(r"\b(?:small\w*|below|under|less|lower)\b")
_NO_NEED = pattern(r"\b(?:not|no)\ (?:need|require)|\bnone\b")
_MUST_SHOW = pattern(
    r"""{receipt}\ (?:must|should|shall|(?:needs?|ha(?:s|ve)|is|are)\ to|that|which)
            \ (?:be\ [\w,\ ]{{1,30}}\ and\ )?(?:\w+ly\ )?{showing}
      | {receipt},?\ (?:clearly\ )?(?:showing|stating|listing|containing)
      | \b(?:valid|acceptable|proper)\ {receipt}\ (?:is\ one\ that\ )?(?:shows?|states?|includes?|has)
      | {receipt}\ (?:must|should|shall)\ be\ (?=dated|itemi)
      | {receipt}\ (?:without|with\ no|lacking|missing|that\ (?:do|does)\ not\ show)
            (?=.*(?:{not_enough}|{forbidden}|invalid))"""
)
_ABOUT_THE_PAPER = pattern(
    r"""{receipt}\ (?:must|should|shall|may|can|ha(?:s|ve)\ to)\ (?:be\ )?
        (?!be\b|{supplying}|kept|sent|provided|obtained|furnished|produced|given|shown)"""
)
_DOCUMENTS = (
    (pattern(r"\bbank\ (?:(?:and|or|/)\ (?:credit[\ -])?(?:card\ )?)?statements?|\bbank/"), "bank statement"),
    (pattern(r"\bcard\ (?:(?:and|or)\ bank\ )?statements?|\bcard/"), "card statement"),
    (
        pattern(
            r"\b(?:card|terminal|eftpos|signature)\ (?:slips?|receipts?|stubs?)|\bstatements?\ (?:and|or)\ slips"
        ),
        "card slip",
    ),
    (pattern(r"\b(?:booking|reservation)\ confirmations?"), "booking confirmation"),
    (pattern(r"\border\ confirmations?"), "order confirmation"),
    (pattern(r"\b(?:quotes?|quotations?|estimates?|pro[\ -]?forma)\b"), "quote"),
)
_RECEIPT_FIELDS = ("merchant", "date", "total", "items")
_ALWAYS = pattern(r"(?:yes|y|always|required|mandatory|all|any\ amount|regardless\ of\ amount)\b.{{0,25}}")
_NEVER = pattern(r"(?:no|n|none|never|not\ (?:required|needed)|optional)\b(?:\ ?[(,].*)?")
_MAYBE = pattern(r"\b(?:may|might|could)\b(?!\ only|\ not\ be\ (?:claimed|submitted|made))")
_NOT_A_DEMAND = pattern(
    r"""{receipt_trouble} | {where_possible} | {not_enough} | {twice} | {receipt_limits}
      | ^(?:if|when|once|after)\b | \?$ | \b(?:should|to|will|must)\ invoice\b | \bwith\ receipts$ | \brequirements\b"""
)
_REAL_RECEIPT = pattern(r"receipt|invoice|supporting|attachment|proof|bill|folio")
_IMPERATIVE = pattern(r"(?:(?:and|please|always|just|do)\ )*{supplying}")
_BESIDE_THRESHOLD = pattern(r"\b(?:above|over|exceeding|under|below)\ (?:this|that|the)\b")
_ITEMISED = pattern(
    r"itemi[sz]ed,?\ (?:\w+\ )?(?:receipt|invoice|bill|folio)|receipts?\ (?:\w+\ ){{1,2}}be\ itemi[sz]ed"
)
_ASKS_FOR_LIST = pattern(r"\breceipts?\b.*(?:\bfor|{demand}):?$|{demand}.*\breceipts?\b")
_SAYS_REQUIRED = pattern(r"always\ |required|mandatory|needed|attach\ ")
_NOT_REQUIRED_FOR = pattern(r"not\ (?:required|needed)\ for")
_NOT_THIS = pattern(r"\bnot\ (?:just\ |only\ )?(?:an?\ |the\ )?(?:credit|bank|card)\ ")
_CONDITIONAL = pattern(r"\b(?:if|when)\b")
_ALLOWANCES = ("per diem", "mileage")
_OPENS_LIST = pattern(r"\bfor(?:\ the\ following[\w\ ]*)?:$")


def read_receipts(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    yield from _refused_documents(statement)
    yield from _receipt_fields(statement)
    is_waived = _WAIVED.search(text) and not (_UNPAID_WITHOUT.search(text) and not cue("demand").search(text))
    amounts = figures(text).amounts
    # With an amount it is a threshold, unless the amount is an allowance that needs no receipt.
    if amounts and not (is_waived and any(m.topic in _ALLOWANCES for m in naming.mentions(text))):
        return
    if not cue("receipt").search(text):
        yield from _under_receipt_heading(statement)
    elif is_waived:
        yield from _waiver(statement)
    elif _is_demand(statement):
        yield from _demand(statement)


def _is_demand(statement: Statement) -> bool:
    text = statement.text
    if _OPENS_LIST.search(text):
        return False
    if _UNPAID_WITHOUT.search(text):
        return not _MAYBE.search(text) and not cue("twice").search(text)
    if (_NOT_A_DEMAND.search(text) and not _IMPERATIVE.match(text)) or cue("where_possible").search(text):
        return _finishes_demand(statement) and text.lower().endswith("with receipts")
    if _ABOUT_THE_PAPER.search(text) or not _REAL_RECEIPT.search(text) or cue("receipt_trouble").search(text):
        return False
    return bool(cue("demand").search(text) or _IMPERATIVE.match(text)) or _finishes_demand(statement)


def _demand(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if figures(text).periods and not cue("accompanied").search(text):
        return  # "submit receipts within 30 days" is a deadline
    if _BESIDE_THRESHOLD.search(text):
        yield Understood(enforced=True)
        return
    scope = scope_of(text, statement)
    conditions = [each for each in circumstances.conditions_in(text, cases=False) if each.about == "trip"]
    is_firm = naming.means_all_claims(f"{text} {statement.lead}") or cue("demand").search(text)
    for subject in scope.subjects:
        rule = Rule(
            "receipt", Decimal(0), subject, exempt=scope.exempt, condition=circumstances.all_of(conditions)
        )
        yield Found(rule, "receipt", "plain" if is_firm else "passing")
    for subject in scope.exempt:
        yield Found(Rule("no_receipt", subject=subject))


def _waiver(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if _SMALLER.search(text):
        yield Understood(enforced=True)  # the other side of a threshold
        return
    scope = scope_of(text, statement)
    allowances = [m.name for m in naming.mentions(text) if m.topic in _ALLOWANCES]
    subjects = allowances or [subject for subject in scope.subjects if subject] or earlier_subjects(statement)
    if not subjects or (not allowances and circumstances.conditions_in(text)):
        yield Doubt("it waives receipts in a case that the audit cannot tell")
        return
    for subject in subjects:
        yield Found(Rule("no_receipt", subject=subject), "receipt")


def _under_receipt_heading(statement: Statement) -> Iterator[Reading]:
    """ "Always" in a column of receipts; "All hotel stays" under "Receipts are required for:"."""
    text = statement.text
    if statement.earlier and cue("receipt").search(statement.earlier[0]) and _NO_NEED.search(text):
        yield from _waiver(statement)
        return
    above = statement.frames[0] if statement.frames else None
    if not above or not (statement.listed or above.kind == "question"):
        return
    if not cue("receipt").search(above.text) or _MUST_SHOW.search(above.text):
        return
    opening = naming.first_phrase(text)[0]
    names_claims = not cue("verb").search(text) and bool(
        naming.mentions(opening) or naming.means_all_claims(text)
    )
    asks = (
        _ASKS_FOR_LIST.search(above.text)
        and len(above.text.split()) <= 10
        and not cue("receipt_trouble").search(above.text)
    )
    if (
        _NEVER.fullmatch(text)
        or _NOT_REQUIRED_FOR.match(text)
        or (names_claims and _WAIVED.search(above.text))
    ):
        yield from _waiver(statement)
    elif (
        _SAYS_REQUIRED.match(text)
        or (_ALWAYS.fullmatch(text) and (asks or above.kind != "question"))
        or (names_claims and asks and above.kind != "column" and not figures(above.text).amounts)
    ):
        yield from _demand(statement)


def _refused_documents(statement: Statement) -> Iterator[Reading]:
    if cue("not_enough").search(f"{statement.lead} : {statement.text}") or _NOT_THIS.search(statement.text):
        for shape, document in _DOCUMENTS:
            if found := shape.search(statement.text):
                yield Found(Rule("refused_document", field=document), found[0])


def _receipt_fields(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    shown = _MUST_SHOW.search(text)
    wanted = text[shown.end() :] if shown else text if _MUST_SHOW.search(statement.lead) else ""
    if cue("where_possible").search(text) or _CONDITIONAL.search(wanted) or _WAIVED.search(text):
        return
    is_required = cue("demand").search(text) or _IMPERATIVE.match(text)
    wanted += " itemised" if is_required and _ITEMISED.search(text) else ""
    fields = [field for field in _RECEIPT_FIELDS if cue(f"field_{field}").search(wanted)]
    if not fields:
        return
    amounts = figures(text).amounts
    value = amounts[-1].value if amounts else None
    about = text[: shown.start()] if shown else statement.lead if _MUST_SHOW.search(statement.lead) else text
    scope = scope_of(about, statement, open_ended=False)
    for subject in scope.subjects:
        for field in fields:
            yield Found(Rule("receipt_field", value, subject, exempt=scope.exempt, field=field))


def _finishes_demand(statement: Statement) -> bool:
    """ "Original receipts" under "Each claim needs:", or "Receipts for all expenses" by itself."""
    text = statement.text
    names_it = cue("receipt").search(" ".join(text.split()[:6])) and not cue("verb").search(text)
    return bool(names_it and (naming.means_all_claims(text) or cue("demand").search(statement.lead)))
