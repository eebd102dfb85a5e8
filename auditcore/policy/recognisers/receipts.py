"""Demands for a receipt with no threshold, and waivers."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement, normal
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.documents import IMPERATIVE, MUST_SHOW, WAIVED
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.scope import earlier_subjects, scope_of
from auditcore.policy.wording import cue, pattern

# A demand put as a refusal: "claims without a receipt are held".
_UNPAID_WITHOUT = pattern(
    r"""(?:{negation}|{forbidden}|\bheld\b).*\b
            (?:without|lacking|(?:unless|until)(?:\ (?:it|they|you|is|are|we|there))*
               (?:\ (?:accompanied\ by|supported\ by|backed\ by|have|has|attach|provide|submit))?)
            \ (?:[\w-]+\ ){{0,3}}(?!(?:\w+\ )?documentation){receipt}
      | \b(?:without|with\ no|lacking|lacks?|missing|not\ (?:supported|accompanied)\ by|there\ is\ no)
            \ (?:\w+\ ){{0,3}}{receipt}.*(?:\b(?:not|cannot|held|hold|returned|unpaid)\b|{forbidden}|{unpaid})
      | (?:\bunreceipted|\bmissing\ (?:or\ \w+\ )?{receipt}).*(?:\bnot\b|{forbidden}|{unpaid}|\b(?:0|zero)\b)
      | \bno\ {receipt},?\ (?:means\ |=\ )?no\b
      | \b(?:only\ (?:\w+\ ){{0,3}}(?:with|against|(?:for\ which|if)\ you\ have)
           |on\ (?:production|presentation|submission)\ of)
            \ (?:\w+\ ){{0,3}}{receipt}"""
)
# Every waiver and every such refusal has one of these; looking first spares compiling their patterns.
_NEGATIVE = pattern(
    r"\bno|never|\bun|without|lack|missing|only|optional|waived|exempt|excluded|production|presentation"
    r"|submission"
)
_SMALLER = pattern(r"\b(?:small\w*|below|under|less|lower)\b")
_NO_NEED = pattern(r"\b(?:not|no)\ (?:need|require)(?!\ to\ (?!{supplying}\ (?:one|them|it|any)))|\bnone\b")
# "Receipts must be legible" asks for no receipt.
_ABOUT_THE_PAPER = pattern(
    r"""{receipt}\ (?:must|should|shall|may|can|ha(?:s|ve)\ to)\ (?:be\ )?
        (?!be\b|{supplying}|kept|sent|provided|obtained|furnished|produced|given|shown)"""
)
_ALWAYS = pattern(r"(?:yes|y|always|required|mandatory|all|any\ amount|regardless\ of\ amount)\b.{{0,25}}")
_NEVER = pattern(r"(?:no|n|none|never|not\ (?:required|needed)|optional)\b(?:\ ?[(,].*)?")
_MAYBE = pattern(r"\b(?:may|might|could)\b(?!\ only|\ not\ be\ (?:claimed|submitted|made))")
_NOT_A_DEMAND = pattern(
    r"""{receipt_trouble} | {where_possible} | {not_enough} | {twice} | {receipt_limits}
      | ^(?:if|when|once|after)\b | \?$ | \b(?:should|to|will|must)\ invoice\b | \bwith\ receipts$
            | \brequirements\b | \b(?:verif|check|review|confirm)\w*\ (?:that\ |the\ |all\ )*{receipt}"""
)
_REAL_RECEIPT = pattern(r"receipt|invoice|supporting|attachment|proof|bill|folio|slip")
_BESIDE_THRESHOLD = pattern(r"\b(?:above|over|exceeding|under|below)\ (?:this|that|the)\b")
# A lead-in or heading over the claims that need one.
_ASKS_FOR_LIST = pattern(r"\breceipts?\b.*(?:\bfor|{demand}):?$|{demand}.*\breceipts?\b")
_REQUIRED_FOR = pattern(
    r"\b(?:(?:is|are)\ (?:required|needed|mandatory)|(?:must|shall)\ be\ {supplying})\ (?:for|with|to)\b"
)
# Firm, whatever the sentence goes on to say.
_FOR_ALL = pattern(
    r"""(?:we|you)\ (?:must\ \w+|need|require)\ (?:\w+\ ){{0,2}}{receipt}
        \ for\ (?:all|every|each)[^,]{{0,25}},"""
)
# A supplier's invoice and the reclaiming of tax are no part of a claim.
_ABOUT_BILLING = pattern(
    r"""{tax}\ (?:can|is|may)
      | (?!.*(?:receipt|attach|original|\btax|support|accompan|proof|cop(?:y|ies)|without|{every}))
        .*(?:\binvoices?\ (?:\w+\ ){{1,2}}(?:sent|addressed|emailed|paid)
            |\b(?:on|in)\ (?:\w+\ ){{1,2}}invoice)
      | (?:vendors?|suppliers?|contractors?)\ (?:must|should|shall|need)"""
)
_IS_NO_RECEIPT = pattern(r"(?<!there)\ is\ no\ receipt$")
_NO_DEMAND = pattern(r"\bsubject\ to\b|\bnot\ {demand}")
_SAYS_REQUIRED = pattern(r"always\ |required|mandatory|needed|attach\ ")
_NOT_REQUIRED_FOR = pattern(r"not\ (?:required|needed)\ for")
_DESCRIBES = pattern(r"\ (?:that|which|you)\ ")
_NEEDS_ONE = pattern(r"(?:we|you)\ (?:will\ |always\ )?(?:need|require)\ (?:one|them)\b")
_GOES_ON = pattern(r",?\ (?:because|so\ that|otherwise|or\ (?:we|it|your?))\b")
_WITHOUT = pattern(r"\b(?:without|no|not|lost|lose)\b")
# Leads up to a demand, and narrows nothing.
_PREAMBLE = pattern(
    r"""(?:(?:in\ order\ )?to\ (?:get|be|claim|request|receive)\ [\w\ ]{{1,30}},
         | (?:if|when)\ you\ (?:submit|claim|file|pay)\ (?:(?!without|no\b|lost)[a-z\ -]){{1,30}},
         | (?:please\ )?(?:remember|do\ not\ forget|be\ sure|make\ sure)\ to
         | (?:complete|fill\ (?:in|out))\ [\w\ ]{{1,30}}\ and)\ """
)
_THE_REST = pattern(r"\b(?:all|any)\ (?:other|larger)\b|thing\ else\b")
_ALLOWANCES = ("per diem", "mileage")
_OPENS_LIST = pattern(r"\bfor(?:\ the\ following[\w\ ]*)?:$")


def read_receipts(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if cue("receipt").search(text) and (preamble := _PREAMBLE.match(text)):
        text = text[preamble.end() :]
        statement = statement._replace(text=text)
    is_waived = cue("receipt").search(text) and _is_waived(text)
    amounts = [amount for amount in figures(text).amounts if amount.value]
    # With an amount it is a threshold, unless the amount is an allowance that needs no receipt.
    if amounts and not (is_waived and any(m.topic in _ALLOWANCES for m in naming.mentions(text))):
        return
    if not cue("receipt").search(text):
        yield from _under_receipt_heading(statement)
    elif is_waived:
        yield from _waiver(statement)
    elif _is_demand(statement):
        yield from _demand(statement)


def is_instruction(text: str) -> bool:
    return bool(IMPERATIVE.match(text) or _PREAMBLE.match(normal(text)))


def _is_waived(text: str) -> bool:
    if not _NEGATIVE.search(text) or not WAIVED.search(text) or _IS_NO_RECEIPT.search(text):
        return False
    return bool(cue("demand").search(text)) or not _UNPAID_WITHOUT.search(text)


def _is_demand(statement: Statement) -> bool:
    text = statement.text
    if (paper := cue("receipt").search(text)) and (later := _GOES_ON.search(text, paper.end())):
        text = text[: later.start()]  # what happens otherwise is no part of the demand
    if _OPENS_LIST.search(text):
        return False
    if _ABOUT_BILLING.match(text):
        return False
    if _NEGATIVE.search(text) and _UNPAID_WITHOUT.search(text):
        return not _MAYBE.search(text) and not cue("twice").search(text)
    if _FOR_ALL.match(text):
        return not cue("where_possible").search(text)
    if (_NOT_A_DEMAND.search(text) and not IMPERATIVE.match(text)) or cue("where_possible").search(text):
        return _finishes_demand(statement) and text.lower().endswith("with receipts")
    opens_with_it = cue("receipt").search(text[:35]) and not text.lower().startswith(("you ", "we "))
    shows = opens_with_it and MUST_SHOW.search(text) and not IMPERATIVE.match(text)
    if (
        (shows and not _REQUIRED_FOR.search(text) and not _finishes_demand(statement))
        or _ABOUT_THE_PAPER.search(text)
        or not _REAL_RECEIPT.search(text)
        or cue("receipt_trouble").search(text)
    ):
        return False
    is_demanded = cue("demand").search(_NO_DEMAND.sub("", text))
    return bool(is_demanded or IMPERATIVE.match(text)) or _finishes_demand(statement)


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
        yield Found(rule, "receipt", "plain" if is_firm and not _THE_REST.search(text) else "passing")
    for subject in scope.exempt:
        yield Found(Rule("no_receipt", subject=subject))


def _waiver(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    if _SMALLER.search(text):
        yield Understood(enforced=True)  # the other side of a threshold
        return
    scope = scope_of(text, statement)
    allowances = [m.name for m in naming.mentions(text) if m.topic in _ALLOWANCES]
    named = [subject for subject in scope.subjects if subject]
    # Beside an allowance, other topics are waived only where they are listed with it.
    subjects = named if set(allowances) <= set(named) else allowances
    if not subjects and any(map(units.distance_unit, statement.earlier[:1])):
        subjects = allowances = ["mileage"]  # "40p a mile, and no receipt"
    subjects = subjects or list(earlier_subjects(statement))
    if not subjects or (not allowances and circumstances.conditions_in(text)):
        yield Doubt("it waives receipts in a case that the audit cannot tell")
        return
    for subject in subjects:
        yield Found(Rule("no_receipt", subject=subject), "receipt")


def _under_receipt_heading(statement: Statement) -> Iterator[Reading]:
    """ "Always" in a column of receipts; "All hotel stays" under "Receipts are required for:"."""
    text = statement.text
    if statement.earlier and cue("receipt").search(statement.earlier[0]):
        if _NO_NEED.search(text):
            yield from _waiver(statement)
            return
        if _NEEDS_ONE.match(text):
            yield from _demand(statement)
            return
    above = statement.frames[0] if statement.frames else None
    if not above or not (statement.listed or above.kind == "question"):
        return
    if above.kind == "label" and _SAYS_REQUIRED.match(text) and naming.frame_subjects(above):
        # "Hotels: always required", under the heading "Receipts".
        above = next(iter(statement.frames[1:]), above)
    if not cue("receipt").search(above.text) or MUST_SHOW.search(above.text):
        return
    if above.kind == "question" and _WITHOUT.search(above.text):
        return  # "No" to "Can I claim without one?" is no waiver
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
        or (names_claims and WAIVED.search(above.text))
    ):
        yield from _waiver(statement)
    elif (
        _SAYS_REQUIRED.match(text)
        or (_ALWAYS.fullmatch(text) and (asks or above.kind != "question"))
        or (names_claims and asks and above.kind != "column" and not figures(above.text).amounts)
    ):
        yield from _demand(statement)


def _finishes_demand(statement: Statement) -> bool:
    """ "Original receipts" under "Each claim needs:", or "Receipts for all expenses" by itself."""
    text = statement.text
    opening = " ".join(text.split()[:6])
    is_phrase = not cue("verb").search(_DESCRIBES.split(text)[0]) and not cue("negation").match(text)
    names_it = cue("receipt").search(opening) and is_phrase
    asked = cue("demand").search(statement.lead) or IMPERATIVE.match(statement.lead)
    return bool(names_it and (naming.means_all_claims(text) or asked))
