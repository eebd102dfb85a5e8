"""Whether an amount is a threshold, and for which paper: a receipt or an approval."""

from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import naming, units
from auditcore.policy.recognisers.limits import LIMIT_WORD, NOT_OURS, NOT_PAID
from auditcore.policy.recognisers.pieces import Piece, is_terse
from auditcore.policy.recognisers.thresholds import Paper, is_threshold
from auditcore.policy.wording import cue, pattern

_PAPERS: tuple[Paper, ...] = ("receipt", "approval")
_WAIVED = pattern(
    r"{negation}(?!\ (?:to\ )?{over})|\b(?:without|optional|waived?|exempt|skip\w*|omitted|unnecessary)\b"
)
# Leans on the words before it: "under 25 you do not need one".
_NEEDS_ONE = pattern(
    r"\b(?:need|require|insist\ on|want)s?\ (?:one|it|them)\b|\b(?:omitted|skipped)\b"
    r"|\b(?:required|needed|mandatory|optional)\W*$"
)
_NO_RECEIPT_NEEDED = pattern(
    r"""\b(?:no|without(?:\ an?)?)\ (?:\w+\ )?{receipt}
        | {receipt}\ (?:\w+\ ){{0,3}}(?:not|optional|waived|unnecessary|skipped|omitted)
      | \b(?:not|no)\ (?:need|require|have\ to|bother|worry|ask)\w*\ (?:\w+\ ){{0,4}}{receipt}
      | \bneed\ not\ (?:\w+\ ){{1,4}}{receipt} | \bexempt\ from | \bskip\ the"""
)
_NO_APPROVAL_NEEDED = pattern(
    r"¤\ (?:\w+\ )?(?:not\ (?:need|require)|(?:need|require)s?\ no)\ (?:\w+\ )?{approval}"
)
_UNLESS_SMALL = pattern(r"{receipt}.*\b(?:except|unless|other\ than)\ (?:\w+\ ){{0,5}}$")
_NAMES_SIGNER = pattern(r"\ ?[:–—→-]\ (?:\w+\ ){{0,2}}{approver}")  # "Up to 500: line manager"
# Thresholds for things that the audit does not check.
_ANOTHER_DEMAND = pattern(
    r"""\b(?:addressed|quotes?|quotations?|purchase\ orders?|procurement|tender|disclosed|reported
        |affidavit|declaration|audit\w*|capitali[sz]\w+|assets?|property|taxable|returned)\b"""
)
# "Any receipt over 500 needs approval" asks for no receipt.
_RECEIPT_AS_CLAIM = pattern(r"^(?:(?:{every}|an?)\ )*(?:receipt|invoice)s?\ (?:{over}|of|totall?ing)\ $")
_NO_THING_MAY = pattern(r"no\ \w")
_WORD = pattern(r"[a-z]{{4}}")
_CUT_DOWN = pattern(r"\b(?:reduced|cut|capped|trimmed)\b")


def papers_for(piece: Piece, statement: Statement, previous: tuple[Paper, ...]) -> tuple[Paper, ...]:
    """What the amount is a threshold for, if it is one. `previous` is what the amount before it was for."""
    text, bound = piece.text, piece.bound
    named = _mentioned(text)
    if len(named) > 1 and _RECEIPT_AS_CLAIM.search(piece.before):
        named = ("approval",)
    if _ANOTHER_DEMAND.search(text) and "approval" not in named:
        return ()
    leans = is_terse(text) or bool(_NEEDS_ONE.search(text))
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


def _from_above(
    piece: Piece, statement: Statement, named: tuple[Paper, ...], borrowed: tuple[Paper, ...]
) -> tuple[Paper, ...]:
    # "No hotel may exceed 200 without approval" is a cap; "a hotel above 200 needs approval" is not.
    is_cap = (
        _NO_THING_MAY.match(piece.before) and naming.groups(piece.before) and not _mentioned(piece.before)
    )
    if _CUT_DOWN.search(piece.after) and not cue("demand").search(piece.text) and "without" not in piece.text:
        return ()  # "dinner receipts over 75 are reduced"
    # "We do not pay over 200 a night without approval" pays the first 200.
    is_unpaid = NOT_PAID.search(piece.text) or cue("unpaid").search(piece.text)
    pays_up_to = is_cap or (units.period(piece.after) in ("night", "day") and is_unpaid)
    if named:
        return () if named == ("approval",) and pays_up_to else named
    is_refused = cue("negation").search(piece.text) or NOT_OURS.search(piece.text)
    if is_refused and not _NEEDS_ONE.search(piece.text):
        return ()
    # "Over 500 goes to the director": whoever is named beside a threshold signs for it.
    signs: tuple[Paper, ...] = ("approval",) if cue("approver").search(piece.after) else ()
    return borrowed or _mentioned(statement.text[piece.amount.end :])[:1] or signs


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
    is_limit = bool(LIMIT_WORD.search(f"{text} {statement.lead}"))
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
        and (cue("approver").search(text) or is_terse(text))
        and not cue("exception").search(text)
    )
    return ("approval",) if "approval" in papers and (is_band or not (has_subject or is_periodic)) else ()


def _mentioned(text: str) -> tuple[Paper, ...]:
    return tuple(paper for paper in _PAPERS if cue(paper).search(text))


def _from_context(statement: Statement, only: str = "") -> tuple[Paper, ...]:
    """The paper that the nearest frame asks for; a frame that names both settles nothing."""
    for frame in statement.frames:
        named = _mentioned(frame.text) if frame.kind != "title" and only in ("", frame.kind) else ()
        if named:
            return named if len(named) == 1 else ()
    return ()
