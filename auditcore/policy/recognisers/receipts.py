"""Demands for a receipt with no threshold, waivers, and what a receipt must be or show."""

import re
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
    r"""(?:{negation}|{forbidden}|\bheld\b).*\b(?:without|unless|lacking|until)\ (?:[\w-]+\ ){{0,5}}{receipt}
      | \b(?:without|with\ no|lacking|lacks?|missing|not\ (?:supported|accompanied)\ by|there\ is\ no)\ (?:\w+\ ){{0,3}}{receipt}
        .*(?:\b(?:not|cannot|held|hold|returned|unpaid)\b|{forbidden}|{unpaid})
      | \bno\ {receipt},?\ (?:means\ |=\ )?no\ | \bonly\ (?:\w+\ ){{0,3}}(?:with|against|on\ production\ of)\ (?:\w+\ ){{0,3}}{receipt}"""
)
_WAIVED = pattern(
    r"""\bno\ (?:\w+\ )?{receipt}(?:\ (?:is|are|will\ be))?(?:\ (?:required|needed|necessary)|\W*$|\ for\b)
      | {receipt}\ (?:(?:is|are|will)\ )?(?:not\ (?:be\ )?(?:required|needed|necessary)|optional|waived|unnecessary)
      | {receipt}\ for\ [^,;]{{1,40}}\ (?:is|are)\ not\ (?:required|needed)
      | \b(?:not|no|never)\ (?:need|require|have\ to)\w*\ (?:\w+\ ){{0,4}}{receipt} | \b(?:needs?|requires?)\ no\ (?:\w+\ )?{receipt}
      | \bexempt\ from\ (?:\w+\ ){{0,2}}{receipt} | \b(?:paid|claimed|reimbursed|payable)\ without\ (?:an?\ )?{receipt}"""
)
_SMALLER = pattern(r"\b(?:small\w*|below|under|less|lower)\b")
_NO_NEED = pattern(r"\b(?:not|no)\ (?:need|require)|\bnone\b")
_MUST_SHOW = pattern(
    r"{receipt}\ (?:(?:must|should|shall|needs?\ to|ha(?:s|ve)\ to|that|which|is\ to|are\ to)\ )(?:be\ [\w,\ ]{{1,30}}\ and\ )?(?:\w+ly\ )?{showing}|{receipt},?\ (?:clearly\ )?(?:showing|stating|listing|containing)|{receipt}\ (?:must|should|shall)\ be\ (?=dated|itemi)"
)
_ABOUT_THE_PAPER = pattern(
    r"{receipt}\ (?:must|should|shall|may|can)\ (?:be\ )?(?!be\b|attached|provided|submitted|uploaded|included|supplied|accompan|kept|sent|obtained|enclosed|support)"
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


def read_receipts(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    yield from _refused_documents(statement)
    yield from _receipt_fields(statement)
    if (
        figures(text).amounts
        and (not _WAIVED.search(text) or _SMALLER.search(text))
        and not _ALSO.search(text)
    ):
        return
    if not cue("receipt").search(text):
        yield from _under_receipt_heading(statement)
    elif _WAIVED.search(text) and not (
        _UNPAID_WITHOUT.search(text) and not re.search(r"(?i)need|requir", text)
    ):
        yield from _waiver(statement)
    elif _is_demand(statement):
        yield from _demand(statement, text)


# "over 25, and for all hotel stays": a second demand with no threshold.
_ALSO = pattern(r"\b(?:and|plus)\ (?:always\ )?(?:for\ )?(?:all|every|any)\ .*|\band\ always\ .*")


def _is_demand(statement: Statement) -> bool:
    text = statement.text
    if _UNPAID_WITHOUT.search(text):
        return not re.search(r"(?i)\b(?:may|might|could)\b(?! only| not be (?:claimed|submitted|made))", text)
    if (
        cue("receipt_trouble").search(text)
        or cue("where_possible").search(text)
        or cue("not_enough").search(text)
    ):
        return False
    if _ABOUT_THE_PAPER.search(text) or re.match(r"(?i)(?:if|when|once|after)\b", text) or text.endswith("?"):
        return False
    if re.search(r"(?i)\bdocumentation\b", text) and not re.search(r"(?i)receipt|invoice|supporting", text):
        return False
    if cue("demand").search(text) or cue("supplying").match(
        re.sub(r"(?i)^(?:please|always|just|do) ", "", text)
    ):
        return True
    above = statement.frames[0].text if statement.listed and statement.frames else ""
    opens_with_it = cue("receipt").search(" ".join(text.split()[:5]))
    is_general = naming.means_all_claims(text) and not cue("verb").search(text)
    return bool(
        opens_with_it and (is_general or (cue("demand").search(above) and not cue("verb").search(text)))
    )


def _demand(statement: Statement, text: str) -> Iterator[Reading]:
    if figures(text).amounts:
        also = _ALSO.search(text)
        if not also or figures(also[0]).amounts or not naming.mentions(also[0]):
            return
        text = also[0]
    elif (
        figures(text).periods
        and not naming.means_all_claims(text)
        and not re.search(r"(?i)\bwith\b|attach", text)
    ):
        return  # "submit receipts within 30 days" is a deadline
    elif re.search(r"(?i)\b(?:above|over|exceeding) (?:this|that|the)\b", text):
        yield Understood(enforced=True)
        return
    scope = scope_of(text, statement)
    conditions = [c for c in circumstances.conditions_in(text, cases=False) if c.about in ("trip", "place")]
    for subject in scope.subjects:
        rule = Rule(
            "receipt", Decimal(0), subject, exempt=scope.exempt, condition=circumstances.all_of(conditions)
        )
        yield Found(rule, "receipt")
    for subject in scope.exempt:
        yield Found(Rule("no_receipt", subject=subject))


def _waiver(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if _SMALLER.search(text):
        yield Understood(enforced=True)  # the other side of a threshold
        return
    scope = scope_of(text, statement)
    allowances = [m.name for m in naming.mentions(text) if m.topic in ("per diem", "mileage")]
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
    above = (
        statement.frames[0]
        if statement.frames and (statement.listed or statement.frames[0].kind == "question")
        else None
    )
    if not above or not cue("receipt").search(above.text) or _MUST_SHOW.search(above.text):
        return
    is_list_of_things = not cue("verb").search(text) and bool(
        naming.groups(text, strict=True) or naming.means_all_claims(text)
    )
    asks = cue("demand").search(above.text) and not cue("receipt_trouble").search(above.text)
    if (
        _NEVER.fullmatch(text)
        or (is_list_of_things and _WAIVED.search(above.text))
        or re.match(r"(?i)not (?:required|needed) for", text)
    ):
        yield from _waiver(statement)
    elif (
        (_ALWAYS.fullmatch(text) and (asks or above.kind != "question"))
        or re.match(r"(?i)(?:always |required|mandatory|needed|attach )", text)
    ) or (is_list_of_things and asks and above.kind != "column" and not figures(above.text).amounts):
        yield from _demand(statement, text)


def _refused_documents(statement: Statement) -> Iterator[Reading]:
    above = statement.frames[0].text if statement.listed and statement.frames else ""
    refusal = cue("not_enough").search(statement.text) or cue("not_enough").search(above)
    if not refusal and not re.search(
        r"(?i)\bnot (?:just |only )?(?:an? |the )?(?:credit |bank |card )", statement.text
    ):
        return
    for shape, document in _DOCUMENTS:
        if found := shape.search(statement.text):
            yield Found(Rule("refused_document", field=document), found[0])


def _receipt_fields(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    above = statement.frames[0].text if statement.listed and statement.frames else ""
    shown = _MUST_SHOW.search(text)
    wanted = text[shown.end() :] if shown else text if _MUST_SHOW.search(above) else ""
    if cue("where_possible").search(text) or re.search(r"(?i)\b(?:if|when)\b", wanted):
        return
    fields = [field for field in _RECEIPT_FIELDS if cue(f"field_{field}").search(wanted)]
    is_required = cue("demand").search(text) or cue("supplying").match(text)
    if (
        not fields
        and re.search(r"(?i)itemi[sz]ed (?:\w+ )?(?:receipt|invoice|bill|folio)", text)
        and is_required
        and not _WAIVED.search(text)
    ):
        fields = ["items"]
    if not fields:
        return
    amounts = figures(text).amounts
    scope = scope_of(
        text[: shown.start()] if shown else above if wanted else text, statement, open_ended=False
    )
    for subject in scope.subjects:
        for field in fields:
            value = amounts[-1].value if amounts else None
            yield Found(Rule("receipt_field", value, subject, exempt=scope.exempt, field=field))
