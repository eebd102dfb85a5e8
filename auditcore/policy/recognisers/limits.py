"""Whether an amount limits what is paid."""

import re

from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import caps, naming, units
from auditcore.policy.recognisers.cap_subjects import known_subjects
from auditcore.policy.recognisers.pieces import Piece, is_terse, pieces
from auditcore.policy.wording import cue, pattern

NOT_OURS = pattern(
    r"""{unpaid}|{forbidden}|\b(?:own|yourself|difference|reduced|cut|capped|personal)\b
      | \bpaid\ at\b | \b(?:is|are)\ yours\b | \bout\ of\ your\b"""
)
NOT_PAID = pattern(r"{negation}\ (?:\w+\ ){{0,3}}(?:{paid}|{pay}|{permitted})")
_KEEP_UNDER = pattern(
    r"{granting}|\b(?:keep|kept|stays?|remains?|aim|must|should|shall|needs?\ to|ha(?:s|ve)\ to)\b"
)
_NEAR = 7  # words after an amount within which a verb still grants it
_NO_NEED = pattern(r"\bnot\ (?:need|require|have\ to)|\b(?:needs?|requires?)\ no\b")
_AS_NOUN = pattern(r"\b(?:claims|reimbursements|refunds)\b")
_GRANTED = pattern(r"{granting}|{paid}|\b(?:fine|ok|okay)\b")
_IS = pattern(r"\b(?:is|are|allows?|allowed|has|have)\ $")
LIMIT_WORD = pattern(r"\b(?:max|limit|cap|allowance|per\ diem|budget|stipend)")
_LIMITS_ABOVE = pattern(r"{ceiling}|{granting}|{over}")
# A fee that is charged, what an insurer pays, and how much to lay out oneself.
_FEE_OR_COVER = pattern(
    r"""\b(?:incurs?|attracts?|carr(?:y|ies)|charges?|is)\ an?\ \S+\ (?:\w+\ )?(?:fee|surcharge|penalty)\b
      | \binsurance\ (?:policy\ )?(?:covers|has|pays|provides)\b | \d.*\bpersonal\ card""",
    clues="fee|surcharge|penalty|insurance|personal card",
)
_ASKS_LIMIT = pattern(r"{limit_word}|\bhow\ much\ (?:can|may)\b")
_PRICE = pattern(r"(?:\b(?:around|about|costs?|runs?|approx\.?|(?<!have\ )got|\w+ed|\w+\ \w+\ charges)\ |~)¤")
_TAKING_GIFTS = pattern(r"\b(?:accept|receiv)\w*\ (?:\w+\ ){{0,2}}gifts?\b", clues="gift")
_ODD_CENTS = re.compile(r"[.,](?!00|50|25|75)\d\d$")


def is_cap(piece: Piece, statement: Statement, *, follows_cap: bool) -> bool:
    text, bound = piece.text, piece.bound
    is_limit = LIMIT_WORD.search(f"{text} {statement.lead}")
    label = statement.lead if statement.frames and statement.frames[0].kind in ("label", "column") else ""
    ahead = statement.text[: piece.amount.start]
    opening = ahead.partition("(")[0] if ahead.count("(") > ahead.count(")") else ""
    if cue("no_cap").search(f"{label} {opening} {text}") or (piece.amount.upper or piece.amount.value) < 1:
        return False
    if any(_heads_other_sums(frame) for frame in statement.frames):
        return False
    is_told = bound != "at most" and (cue("narrative").search(text) or _is_mere_price(text))
    if is_told or _is_count(piece) or _FEE_OR_COVER.search(statement.text) or _TAKING_GIFTS.search(text):
        return False
    if piece.amount.upper:
        return bool(is_limit)  # else a band, or what things usually cost
    if bound in ("over", "at least"):
        shares_denial = follows_cap and not cue("verb").search(text)  # "…, nor dinner more than 40"
        return bound == "over" and bool(shares_denial or _refuses_excess(piece, statement))
    if bound == "under":
        is_waiver = cue("receipt").search(text) or _NO_NEED.search(piece.after)
        is_kept = _KEEP_UNDER.search(_AS_NOUN.sub("", piece.before)) or _GRANTED.search(piece.after)
        return (is_terse(text) or bool(is_kept) or _is_daily_rate(piece, statement)) and not is_waiver
    if bound == "at most":
        return bool(
            piece.amount.currency or is_limit or naming.mentions(text) or is_terse(text) or units.period(text)
        )
    is_labelled = not piece.before and cue("ceiling").search(statement.lead)
    return follows_cap or bool(is_labelled) or _is_allowance(piece, statement)


def _heads_other_sums(frame: Frame) -> bool:
    found = cue("no_cap_title").search(frame.text) if frame.kind in ("heading", "lead") else None
    # "Limits and approval authority" heads both kinds; a lead-in speaks only by its last words.
    return bool(found and " and " not in frame.text.lower() and len(frame.text[found.end() :].split()) <= 4)


def _is_count(piece: Piece) -> bool:
    """ "Up to 2 a year" counts things."""
    is_bare_digit = not piece.amount.currency and len(piece.amount.written) == 1
    return is_bare_digit and units.period(piece.text) not in (None, "day")


def _is_mere_price(text: str) -> bool:
    """What a thing costs, with no word of who pays or of a limit."""
    is_granted = _KEEP_UNDER.search(text.partition("¤")[0]) or cue("paid").search(text)
    return bool(_PRICE.search(text)) and not (is_granted or cue("ceiling").search(text))


def _refuses_excess(piece: Piece, statement: Statement) -> bool:
    """A "not" after the amount must be about paying it."""
    is_denied = cue("negation").search(f"{statement.lead} {piece.before}")
    return bool(
        is_denied or NOT_OURS.search(f"{statement.lead} {piece.text}") or NOT_PAID.search(piece.after)
    )


def _is_for_known_thing(piece: Piece, statement: Statement) -> bool:
    """Whether a note with a bare amount names an expense, or stands under words about spending."""
    above = [frame.text for frame in statement.frames if frame.kind != "title"]
    said = " ; ".join((piece.text, *statement.earlier[:1], *above))
    return bool(naming.mentions(said) or _LIMITS_ABOVE.search(said) or units.period(said))


def _is_allowance(piece: Piece, statement: Statement) -> bool:
    """Whether an amount with no word of a limit is one all the same: "Lunch: 20", "we pay 50 a day"."""
    text = piece.text
    is_counted = bool(units.period(text) or units.per_person(text))
    first = pieces(statement.text)[0]
    is_whole = is_counted and (naming.mentions(text) or first.bound != "none")
    # A sentence's later amounts are no notes, however short their share of it.
    if is_terse(text) and (piece == first or not cue("verb").search(first.text) or is_whole):
        if not (is_counted or _is_for_known_thing(piece, statement)):
            return False
        # With no currency and no period, it may be any number.
        above = " ".join(frame.text for frame in statement.frames[:5] if frame.kind != "title")
        labels = " ".join(frame.text for frame in statement.frames if frame.kind in ("label", "column"))
        if _ODD_CENTS.search(piece.amount.written) and not is_counted and not _LIMITS_ABOVE.search(above):
            return False  # a price, as in a sample entry
        is_named = naming.mentions(f"{text} {labels}") or cue("ceiling").search(above) or units.period(above)
        return bool(piece.amount.currency or is_counted or is_named)
    if cue("negation").search(piece.before):
        return False
    asked = [frame.text for frame in statement.frames[:1] if frame.kind == "question"]
    if piece.amount.currency and any(map(_ASKS_LIMIT.search, asked)):
        return True  # "Is there a limit on dinner?" "Yes, 80 with the tip."
    # "…160 a night. In Paris it is 240."
    is_again = caps.SAME_AGAIN.search(piece.before) and any(
        figures(said).amounts for said in statement.earlier[:1]
    )
    near = f"{piece.before} {' '.join(piece.after.split()[:_NEAR])}"
    is_granted = cue("granting").search(near) or is_again or (is_counted and _IS.search(piece.before))
    return bool(is_granted and (piece.amount.currency or is_counted)) or _is_daily_rate(piece, statement)


def _is_daily_rate(piece: Piece, statement: Statement) -> bool:
    """A policy has little other reason to give a sum a night for hotels, or a day or a head for meals."""
    subjects = known_subjects(piece) or naming.context_subjects(statement.frames[:1])
    per = units.period(piece.text)
    if not subjects or not piece.amount.currency or cue("guessing").search(statement.text):
        return False
    if naming.is_kind_of(subjects[0], "hotel"):
        return per == "night"
    return naming.is_kind_of(subjects[0], "meal") and (per == "day" or units.per_person(piece.text))
