"""The part that each sum of money plays: a cap, a rate, or the threshold for a receipt or an approval."""

import re
from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import caps, naming, units
from auditcore.policy.recognisers.mileage import distance_unit, is_bare_rate, read_mileage
from auditcore.policy.recognisers.pieces import Piece, pieces
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.thresholds import Paper, is_threshold, read_threshold
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

_PAPERS: tuple[Paper, ...] = ("receipt", "approval")

_WAIVED = pattern(r"{negation}(?!\ (?:to\ )?{over})|\b(?:without|optional|waived?|exempt|skip|unnecessary)\b")
_NOT_OURS = pattern(r"{unpaid}|{forbidden}|\b(?:own|yourself|difference|reduced|cut|capped|personal)\b")
_NOT_PAID = pattern(r"{negation}\ (?:\w+\ ){{0,3}}(?:{paid}|{pay}|{permitted})")
# Leans on the words before it: "under 25 you do not need one".
_NEEDS_ONE = pattern(r"\b(?:need|require)s?\ (?:one|it|them)\b|\b(?:required|needed|mandatory|optional)\W*$")
_NO_RECEIPT_NEEDED = pattern(
    r"""\b(?:no|without(?:\ an?)?)\ (?:\w+\ )?{receipt}
        | {receipt}\ (?:\w+\ ){{0,3}}(?:not|optional|waived|unnecessary)
      | \b(?:not|no)\ (?:need|require|have\ to|bother|worry|ask)\w*\ (?:\w+\ ){{0,4}}{receipt}
      | \bexempt\ from | \bskip\ the"""
)
_NO_APPROVAL_NEEDED = pattern(
    r"¤\ (?:\w+\ )?(?:not\ (?:need|require)|(?:need|require)s?\ no)\ (?:\w+\ )?{approval}"
)
_UNLESS_SMALL = pattern(r"{receipt}.*\b(?:except|unless|other\ than)\ (?:\w+\ ){{0,5}}$")
_NAMES_SIGNER = pattern(r"\ ?[:–—→-]\ (?:\w+\ ){{0,2}}{approver}")  # "Up to 500: line manager"
_HEADS_RULES = pattern(r"{allowing}|{document}")  # "Eligible examples", "Example policy"
_EXAMPLE_BEFORE = pattern(r"(?:{example}|\be\.g\b)[^()]*$")
# Thresholds for things that the audit does not check.
_ANOTHER_DEMAND = pattern(
    r"""\b(?:addressed|quotes?|quotations?|purchase\ orders?|procurement|tender|disclosed|reported
        |affidavit|declaration|audit\w*|capitali[sz]\w+|assets?|property|taxable|returned)\b"""
)
_KEEP_UNDER = pattern(
    r"{granting}|\b(?:keep|kept|stays?|remains?|aim|must|should|shall|needs?\ to|ha(?:s|ve)\ to)\b"
)
_IS = pattern(r"\b(?:is|are|allows?|allowed|has|have)\ $")
_LOST_RECEIPT = pattern(
    r"""\b(?:missing|lost|lose|misplaced?)\b.{{0,20}}receipt
      | receipts?\ (?:is|are|was)\ (?:missing|lost|unavail)"""
)
_LIMIT_WORD = pattern(r"\b(?:max|limit|cap|allowance|per\ diem|budget|stipend)")
_BRACKETS = re.compile(r"\([^()]*\)")
_NEEDS_RECEIPT = pattern(
    r"\b(?:requires?|needs?)\ (?:an?\ )?receipt|\breceipts?\ (?:is|are)\ (?:required|needed)"
)
# "Any receipt over 500 needs approval" asks for no receipt.
_RECEIPT_AS_CLAIM = pattern(r"^(?:(?:{every}|an?)\ )*(?:receipt|invoice)s?\ (?:{over}|of|totall?ing)\ $")
_SUPPOSING = pattern(r"(?:for\ )?(?:example|instance|say)\b")
_LIMITS_ABOVE = pattern(r"{ceiling}|{granting}|{over}")
# A fee that is charged, and what an insurer pays.
_FEE_OR_COVER = pattern(
    r"""\b(?:incurs?|attracts?|carr(?:y|ies)|charges?|is)\ an?\ \S+\ (?:\w+\ )?(?:fee|surcharge|penalty)\b
      | \binsurance\ (?:policy\ )?(?:covers|has|pays|provides)\b"""
)
_PRICE = pattern(r"(?:\b(?:around|about|costs?|runs?|approx\.?)\ |~)¤")
_ODD_CENTS = re.compile(r"[.,](?!00|50|25|75)\d\d$")
_LONGEST_TERSE = 9  # words
_NO_THING_MAY = pattern(r"no\ \w")
_WORD = pattern(r"[a-z]{{4}}")
_CUT_DOWN = pattern(r"\b(?:reduced|cut|capped|trimmed)\b")
_RELATIVE = pattern(r"""\ (?:(?:above|over|of)\ the\ (?:lowest|cheapest)
            |(?:more|higher|cheaper|less)\ than\ (?:the|an?)\b)""")
_ADDED = pattern(r"\b(?:add|(?:increas|rais|ris)\w+\ by)\ $")
_MOST_AMOUNTS = 12  # in one statement; each is read beside all the others
_EDITION = pattern(r"(?:\w+\ )?(?:version|revision|issue|edition|number|no)")


def read_amounts(statement: Statement) -> Iterator[Reading]:
    found = pieces(statement.text)
    if len(found) > _MOST_AMOUNTS:
        yield Doubt("it has too many amounts to tell apart")
        return
    papers: tuple[Paper, ...] = ()
    subjects: tuple[str, ...] = ()
    for piece in found:
        if _is_example(piece, statement) or _is_edition(piece, statement):
            yield Understood(enforced=False)
        elif _is_one_story(piece, statement):
            yield Doubt("it is about one case, and may state no rule")
        elif _is_about_lost_receipt(piece, statement):
            yield Doubt("the audit does not follow the procedure for a lost receipt")
        elif _ADDED.search(piece.before) and not units.distance_unit(piece.text):
            yield Doubt("it adds to another figure")
        elif _RELATIVE.match(piece.after):
            yield Doubt("it compares with a price that a packet does not show")
        elif (per := distance_unit(piece, statement, found)) or is_bare_rate(piece, statement):
            yield read_mileage(piece, statement, per, found[0])
        elif papers := _papers(piece, statement, papers):
            for paper in papers:
                yield from read_threshold(paper, piece, statement, found[0])
        elif not piece.amount.value and (nil := _nil_allowance(piece, statement)):
            yield nil
        elif _is_cap(piece, statement, follows_cap=bool(subjects)):
            readings = list(caps.read_cap(piece, statement, found, subjects))
            subjects = tuple(r.rule.subject for r in readings if isinstance(r, Found) and r.rule.subject)
            yield from readings
        elif not any(other is not piece and other.amount.value == piece.amount.value for other in found):
            yield Doubt("its amount is no cap, rate or threshold that the audit knows")


def _is_example(piece: Piece, statement: Statement) -> bool:
    above = [*(frame.text for frame in statement.frames[:2] if frame.kind != "title"), statement.heading]
    titles = [text for text in above if len(text.split()) <= 4 and not _HEADS_RULES.search(text)]
    if any(map(cue("example").search, titles)) or any(
        map(_SUPPOSING.match, (statement.text, *statement.earlier))
    ):
        return True
    return piece.bound == "none" and bool(_EXAMPLE_BEFORE.search(statement.text[: piece.amount.start]))


def _is_one_story(piece: Piece, statement: Statement) -> bool:
    """A question's amounts set nothing, nor do those worked out from them: "My dinner was 90. What now?"."""
    asked = [frame.text for frame in statement.frames[:1] if frame.kind == "question"]
    is_worked_out = any(figures(text).amounts for text in asked) and piece.bound == "none"
    return statement.text.endswith("?") or is_worked_out


def _mentioned(text: str) -> tuple[Paper, ...]:
    return tuple(paper for paper in _PAPERS if cue(paper).search(text))


def _from_context(statement: Statement, only: str = "") -> tuple[Paper, ...]:
    """The paper that the nearest frame asks for; a frame that names both settles nothing."""
    for frame in statement.frames:
        named = _mentioned(frame.text) if frame.kind != "title" and only in ("", frame.kind) else ()
        if named:
            return named if len(named) == 1 else ()
    return ()


def _papers(piece: Piece, statement: Statement, previous: tuple[Paper, ...]) -> tuple[Paper, ...]:
    """What the amount is a threshold for, if it is one. `previous` is what the amount before it was for."""
    text, bound = piece.text, piece.bound
    named = _mentioned(text)
    if len(named) > 1 and _RECEIPT_AS_CLAIM.search(piece.before):
        named = ("approval",)
    if _ANOTHER_DEMAND.search(text) and "approval" not in named:
        return ()
    leans = _is_terse(text) or bool(_NEEDS_ONE.search(text))
    earlier = _mentioned(statement.earlier[0])[:1] if statement.earlier and leans else ()
    asked = _from_context(statement, only="question")
    borrowed = (previous or earlier or _from_context(statement)) if leans else asked
    if bound in ("over", "at least"):
        return _from_above(piece, statement, named, borrowed)
    if bound == "none" and previous and not named and not _WORD.search(piece.before):
        return previous  # "over GBP 40 / EUR 45"
    if is_threshold(piece, statement):
        return named or _from_context(statement)
    signs: tuple[Paper, ...] = ("approval",) if _NAMES_SIGNER.fullmatch(piece.after) else ()
    return _from_below(piece, statement, named or borrowed or signs)


def _from_below(piece: Piece, statement: Statement, papers: tuple[Paper, ...]) -> tuple[Paper, ...]:
    """ "Under 25, no receipt" and "up to 500 without approval" set thresholds; a cap may mention either."""
    text = piece.text
    if piece.bound == "none":
        return ()
    label = (
        naming.open_name(statement.lead) if statement.frames and statement.frames[0].kind == "label" else None
    )
    is_labelled = label and not cue("approver").search(label) and not _mentioned(label)
    names_subject = bool(naming.groups(text, strict=True) or is_labelled)
    has_subject = names_subject or bool(naming.context_subjects(statement.frames))
    is_limit = bool(_LIMIT_WORD.search(f"{text} {statement.lead}"))
    is_periodic = units.period(piece.after) not in (None, "claim")
    if "receipt" in papers and _UNLESS_SMALL.search(piece.before):
        return ("receipt",)
    if "receipt" in papers and _WAIVED.search(text) and not is_periodic and not (is_limit and has_subject):
        return ("receipt",) if not cue("receipt").search(text) or _NO_RECEIPT_NEEDED.search(text) else ()
    is_free = "approval" in papers and (
        _NO_APPROVAL_NEEDED.search(text) or (piece.bound == "under" and "without" in text)
    )
    if is_free and not (is_periodic or is_limit):
        return ("approval",)
    # The lowest band of a scale of approvers: "Under 500: your manager".
    is_band = (
        not names_subject
        and not is_limit
        and (cue("approver").search(text) or _is_terse(text))
        and not cue("exception").search(text)
    )
    return ("approval",) if "approval" in papers and (is_band or not (has_subject or is_periodic)) else ()


def _is_cap(piece: Piece, statement: Statement, *, follows_cap: bool) -> bool:
    text, bound = piece.text, piece.bound
    is_limit = _LIMIT_WORD.search(f"{text} {statement.lead}")
    label = statement.lead if statement.frames and statement.frames[0].kind in ("label", "column") else ""
    if cue("no_cap").search(f"{label} {text}") or (piece.amount.upper or piece.amount.value) < 1:
        return False
    is_told = bound != "at most" and (cue("narrative").search(text) or _is_mere_price(text))
    if is_told or _is_count(piece) or _FEE_OR_COVER.search(statement.text):
        return False
    if piece.amount.upper:
        return bool(is_limit)  # else a band, or what things usually cost
    if bound in ("over", "at least"):
        shares_denial = follows_cap and not cue("verb").search(text)  # "…, nor dinner more than 40"
        return bound == "over" and bool(shares_denial or _refuses_excess(piece, statement))
    if bound == "under":
        return (_is_terse(text) or bool(_KEEP_UNDER.search(text))) and not cue("receipt").search(text)
    if bound == "at most":
        return bool(
            piece.amount.currency
            or is_limit
            or naming.mentions(text)
            or _is_terse(text)
            or units.period(text)
        )
    is_labelled = not piece.before and cue("ceiling").search(statement.lead)
    return follows_cap or bool(is_labelled) or _is_allowance(piece, statement)


def _is_count(piece: Piece) -> bool:
    """ "Up to 2 a year" counts things."""
    is_bare_digit = not piece.amount.currency and len(piece.amount.written) == 1
    return is_bare_digit and units.period(piece.text) not in (None, "day")


def _is_mere_price(text: str) -> bool:
    """What a thing costs, with no word of who pays or of a limit."""
    return bool(_PRICE.search(text)) and not (_KEEP_UNDER.search(text) or cue("ceiling").search(text))


def _refuses_excess(piece: Piece, statement: Statement) -> bool:
    """A "not" after the amount must be about paying it."""
    is_denied = cue("negation").search(f"{statement.lead} {piece.before}")
    return bool(
        is_denied or _NOT_OURS.search(f"{statement.lead} {piece.text}") or _NOT_PAID.search(piece.after)
    )


def _is_about_lost_receipt(piece: Piece, statement: Statement) -> bool:
    above = statement.frames[0].text if statement.frames else ""
    return bool(_LOST_RECEIPT.search(f"{piece.text} {above}")) and not _NEEDS_RECEIPT.search(piece.text)


def _is_terse(text: str) -> bool:
    """Whether the words are a note rather than a sentence."""
    text = _BRACKETS.sub("", text)
    return not cue("verb").search(text) and len(text.split()) <= _LONGEST_TERSE


def _from_above(
    piece: Piece, statement: Statement, named: tuple[Paper, ...], borrowed: tuple[Paper, ...]
) -> tuple[Paper, ...]:
    # "No hotel may exceed 200 without approval" is a cap; "a hotel above 200 needs approval" is not.
    is_cap = (
        _NO_THING_MAY.match(piece.before) and naming.groups(piece.before) and not _mentioned(piece.before)
    )
    if _CUT_DOWN.search(piece.after) and not cue("demand").search(piece.text) and "without" not in piece.text:
        return ()  # "dinner receipts over 75 are reduced"
    if named:
        return () if named == ("approval",) and is_cap else named
    is_refused = cue("negation").search(piece.text) or _NOT_OURS.search(piece.text)
    if is_refused and not _NEEDS_ONE.search(piece.text):
        return ()
    # "Over 500 goes to the director": whoever is named beside a threshold signs for it.
    signs: tuple[Paper, ...] = ("approval",) if cue("approver").search(piece.after) else ()
    return borrowed or _mentioned(statement.text[piece.amount.end :])[:1] or signs


def _is_allowance(piece: Piece, statement: Statement) -> bool:
    """Whether an amount with no word of a limit is one all the same: "Lunch: 20", "we pay 50 a day"."""
    text = piece.text
    is_counted = bool(units.period(text) or units.per_person(text))
    if _is_terse(text):
        # With no currency and no period, it may be any number.
        above = " ".join(frame.text for frame in statement.frames[:5] if frame.kind != "title")
        labels = " ".join(frame.text for frame in statement.frames if frame.kind in ("label", "column"))
        if _ODD_CENTS.search(piece.amount.written) and not is_counted and not _LIMITS_ABOVE.search(above):
            return False  # a price, as in a sample entry
        is_named = naming.mentions(f"{text} {labels}") or cue("ceiling").search(above) or units.period(labels)
        return bool(piece.amount.currency or is_counted or is_named)
    if cue("negation").search(piece.before):
        return False
    # "…160 a night. In Paris it is 240."
    is_again = caps.SAME_AGAIN.search(piece.before) and any(
        figures(said).amounts for said in statement.earlier[:1]
    )
    is_granted = cue("granting").search(text) or is_again or (is_counted and _IS.search(piece.before))
    return bool(is_granted and (piece.amount.currency or is_counted))


def _nil_allowance(piece: Piece, statement: Statement) -> Found | None:
    """ "Alcohol: 0"."""
    named = naming.mentions(
        " ".join([piece.text, *(f.text for f in statement.frames[:2] if f.kind == "label")])
    )
    is_allowance = _is_terse(piece.text) or cue("granting").search(piece.before)
    if piece.amount.upper or not is_allowance or len(named) != 1 or not is_private(named[0].topic):
        return None
    return Found(Rule("prohibited", subject=named[0].name))


def _is_edition(piece: Piece, statement: Statement) -> bool:
    """ "Version: 2.1"."""
    return not piece.amount.currency and piece.text == "¤" and bool(_EDITION.fullmatch(statement.lead))
