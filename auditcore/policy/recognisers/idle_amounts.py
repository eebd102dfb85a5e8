"""Amounts that set no rule: those of examples, questions, comparisons and the past."""

from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import units
from auditcore.policy.recognisers.pieces import Piece, pieces
from auditcore.policy.recognisers.readings import Doubt, Understood
from auditcore.policy.wording import cue, pattern

_HEADS_RULES = pattern(r"{allowing}|{document}")  # "Eligible examples", "Example policy"
_EXAMPLE_BEFORE = pattern(r"(?:{example}|\be\.g\b)[^()]*$|\bsuch\ as\ (?:\S+\d\S*\ (?:or|and)\ )?$")
_SUPPOSING = pattern(r"(?:for\ )?(?:example|instance|say)\b")
_STATES_LIMIT = pattern(r"\b(?:is|are)\ (?:limited|capped)\b")  # whatever example went before
_EDITION = pattern(r"(?:\w+\ )?(?:version|revision|issue|edition|number|no)")
_LOST_RECEIPT = pattern(
    r"""\b(?:missing|lost|lose|misplaced?)\b.{{0,20}}receipt
      | receipts?\ (?:is|are|was)\ (?:missing|lost|unavail)""",
    clues="receipt",
)
_NEEDS_RECEIPT = pattern(
    r"\b(?:requires?|needs?)\ (?:an?\ )?receipt|\breceipts?\ (?:is|are)\ (?:required|needed)"
)
_RELATIVE = pattern(r"""\ (?:(?:above|over|of)\ the\ (?:lowest|cheapest)
            |(?:more|higher|cheaper|less)\ than\ (?:the|an?)\b|(?:extra|more|cheaper|left)\b(?:$|\ for\b))""")
_ADDED = pattern(r"\b(?:add|(?:increas|rais|ris|reduc|decreas|lower)\w+\ by)\ $")
_MARGIN = pattern(
    r"\bexceed\w*\ (?:\w+\ ){{1,3}}by\ (?:up\ to\ |no\ more\ than\ )?¤|\bwithin\ ¤\ of\b",
    clues=" by |within ",
)
# Worked out from a rule: "that means 225 for the trip", "75% (56.25)".
_DERIVED = pattern(r"^(?:that|this)\ (?:means|works\ out)\b|%\ \($|\ban?\ \d+-(?:day|night)")
_REASON_FOR_REFUSAL = pattern(
    r"\bnot\ (?:be\ )?(?:{pay}|{paid})[^,]*,?\ (?:since|because)\ ", clues="since |because "
)
_BY = pattern(r"\bby\ $")
# "If you spend 40 on lunch, …", "an employee spends 90 and…"
_SUPPOSED = pattern(r"(?:if|when)\ [^,]*(?<!\bwe\ )\b(?:spend|spent|pay|paid|buy|costs?|is|was)\ (?:an?\ )?$")
_STORY = pattern(
    r"(?:an?\ {claimant}|he|she)\ (?:spends|buys|books|pays|submits|claims|stays|takes)\b",
    clues="spends|buys|books|pays|submits|claims|stays|takes",
)
_PAST = pattern(
    r"\b(?:was|were|used\ to\ be|previously|formerly|up\ from|down\ from|rather\ than|instead\ of"
    r"|used\ to\ \w+)\ $"
)
_INSURED = pattern(r"\b(?:insurance|insurer|insured|policy\ covers|group\ policy)\b")
_INSURANCE_TERMS = pattern(r"¤\ excess|\bexcess\ of\ ¤(?<!in\ excess\ of\ ¤)|\b(?:deductible|million)\b")


def idle_reading(piece: Piece, statement: Statement) -> Doubt | Understood | None:
    """What to make of an amount that sets no rule; None where it may set one."""
    if _is_example(piece, statement) or _is_edition(piece, statement):
        return Understood(enforced=False)
    if _is_one_story(piece, statement):
        return Doubt("it is about one case, and may state no rule")
    if _is_about_lost_receipt(piece, statement):
        return Doubt("the audit does not follow the procedure for a lost receipt")
    together = pieces(statement.text)
    is_change = _BY.search(piece.before) and _ADDED.search(together[0].before)
    if (is_change or _ADDED.search(piece.before)) and not units.distance_unit(piece.text):
        return Doubt("it changes another figure")
    if is_past(piece.before) and piece.amount.upper is None:
        return Doubt("it gives a figure of the past")
    if _INSURED.search(statement.text) and any(_INSURANCE_TERMS.search(p.text) for p in together):
        return Doubt("it gives the terms of an insurance")
    if _REASON_FOR_REFUSAL.search(piece.before):
        return Doubt("its amount only explains a refusal")
    if _DERIVED.search(piece.before):
        return Doubt("it is worked out from another figure")
    if _RELATIVE.match(piece.after) or _MARGIN.search(piece.text):
        return Doubt("it compares with a price that a packet does not show")
    return None


def is_past(before: str) -> bool:
    """Whether the figure after these words no longer holds."""
    return bool(_PAST.search(before))


def is_illustration(statement: Statement) -> bool:
    """Whether the whole statement belongs to an example."""
    above = [*(frame.text for frame in statement.frames[:2] if frame.kind != "title"), statement.heading]
    titles = [text for text in above if len(text.split()) <= 4 and not _HEADS_RULES.search(text)]
    if statement.lead.lower() in ("good", "bad"):
        return True
    said = (statement.text, *([] if _STATES_LIMIT.search(statement.text) else statement.earlier))
    return any(map(cue("example").search, titles)) or any(map(_SUPPOSING.match, said))


def _is_example(piece: Piece, statement: Statement) -> bool:
    if is_illustration(statement):
        return True
    return piece.bound == "none" and bool(_EXAMPLE_BEFORE.search(statement.text[: piece.amount.start]))


def _is_edition(piece: Piece, statement: Statement) -> bool:
    """ "Version: 2.1"."""
    return not piece.amount.currency and piece.text == "¤" and bool(_EDITION.fullmatch(statement.lead))


def _is_one_story(piece: Piece, statement: Statement) -> bool:
    """A question's amounts set nothing, nor do those worked out from them: "My dinner was 90. What now?"."""
    asked = [frame.text for frame in statement.frames[:1] if frame.kind == "question"]
    is_worked_out = any(figures(text).amounts for text in asked) and piece.bound == "none"
    is_told = any(map(_STORY.match, (statement.text, *statement.earlier)))
    is_supposed = piece.bound == "none" and (is_told or _SUPPOSED.match(piece.before))
    return statement.text.endswith("?") or is_worked_out or bool(is_supposed)


def _is_about_lost_receipt(piece: Piece, statement: Statement) -> bool:
    above = statement.frames[0].text if statement.frames else ""
    return bool(_LOST_RECEIPT.search(f"{piece.text} {above}")) and not _NEEDS_RECEIPT.search(piece.text)
