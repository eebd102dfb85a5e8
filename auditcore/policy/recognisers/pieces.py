"""A statement with several sums of money, cut into one piece for each, with the bound that it sets."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from auditcore.policy.quantities import Amount, figures
from auditcore.policy.recognisers.naming import mentions
from auditcore.policy.wording import cue, pattern
from auditcore.text.money import ZERO

Bound = Literal["over", "at least", "under", "at most", "none"]

_GAP = r"""(?:\ (?:a|an|the|total|sum|amount|value|cost|maximum|limit|cap|threshold|of|about
        |approximately)\b)*\ ?$"""
# Not the "above" of "grade 4 and above".
_OVER = pattern(
    r"(?:(?!(?<=[\ds]\ and\ )above){over}|>|(?:amount|total|cost|bill|it|that)\ tops){gap}", gap=_GAP
)
_AT_LEAST = pattern(r"(?:{at_least}|>=|=>|≥){gap}", gap=_GAP)
_UNDER = pattern(r"(?:{under}|<){gap}", gap=_GAP)
_AT_MOST = pattern(
    r"(?:\b(?:up\ ?to(?:\ and\ including)?|until|at\ most|at\ or\ (?:under|below))|<=|≤){gap}", gap=_GAP
)
_OR_MORE = pattern(r"\ ?(?:\+(?!\ ?[a-z]{{3,5}}\b)|\+(?=\ (?:need|requ|must))|(?:per\ \w+\ )?{or_more})")
_OR_LESS = pattern(r"\ (?:per\ \w+\ )?{or_less}")
# "not exceed", "no more than", "may not cost more than"
_DENIED = pattern(
    r"""{negation}(?:\ (?:to|be|ever|go|cost|spend|normally|usually|total|come\ to|add\ up|amount|claim
        |for|run|rise|event|case|may|can|one|going|climb|stretch))*\ $"""
)
# Whatever the verb: "must not surpass", "is not to top".
_NOT_PAST = pattern(
    r"\b(?:(?:must|shall|should|may|does)\ (?:not|never)|cannot|not\ to|not(?=\ \w+ing))\ "
    r"(?!{pay}|be\b|inclu)[a-z]+\ (?:of\ )?$",
    clues="not |never ",
)
# Where one piece ends and the next begins, best first.
_CUTS = (
    pattern(r";|\ \||\ (?=(?:rather\ than|instead\ of|up\ from|down\ from)\ $)"),
    pattern(r",\ (?=(?:and|or|nor|but|rising|increasing|with|while|except|plus|of\ which)\b)|\ but\ "),
    pattern(r"\((?![^()]*\))"),
    pattern(r",(?![^()]*\))(?!\ (?:incl|excl|per\b))"),
    pattern(
        r"""(?<!tax)(?<!taxes)\ (?=(?:and|or)\ (?!more|less|above|over\b(?!\ ?$)|under\b(?!\ ?$)|tips?\b
        |gratu))(?![^()]*\))"""
    ),
    pattern(r"\ (?=(?:with|then|plus|if|when|unless)\ )|\ /|/\ |\ [–—-]\ |·"),
)
_OPENS_WITH_AMOUNT = pattern(r"\W*(?:and|or|but)?\W*(?:{ceiling}|{over}|{under})?\W*")
_CLOSES_THEN_OPENS = re.compile(r"[^()]*\)(?=,? (?:and |or )?[^(),]*\([^()]*$)")  # "tea (5) and cake (6)"
_NAME_THEN_AMOUNT = re.compile(r"(?: per \w+| ?/\w+)? ?(?=[^\W\d]+:? $)")
_BRACKETS = re.compile(r"\([^()]*\)")
_LONGEST_TERSE = 9  # words


NO_AMOUNT = Amount(ZERO, None, 0, 0, "")


class Piece(NamedTuple):
    amount: Amount
    before: str
    after: str

    @property
    def text(self) -> str:
        """The piece with a mark where its amount stood."""
        return f"{self.before}¤{self.after}"

    @property
    def bound(self) -> Bound:
        if self.amount.upper is not None:
            return "at least" if self.amount.value else "at most"
        if _AT_MOST.search(self.before) or _OR_LESS.match(self.after):
            return "at most"
        if _AT_LEAST.search(self.before) or _OR_MORE.match(self.after):
            return "at least"
        if over := _OVER.search(self.before):
            return "at most" if _DENIED.search(self.before[: over.start()]) else "over"
        if _UNDER.search(self.before):
            return "under"
        return "at most" if cue("ceiling").search(self.text) or _NOT_PAST.search(self.before) else "none"


def is_terse(text: str) -> bool:
    """Whether the words are a note rather than a sentence."""
    text = _BRACKETS.sub("", text)
    return not cue("verb").search(text) and len(text.split()) <= _LONGEST_TERSE


def pieces(text: str) -> list[Piece]:
    amounts = figures(text).amounts
    cuts = [0, *(a.end + _cut(text[a.end : b.start]) for a, b in pairwise(amounts)), len(text)]
    return [
        Piece(amount, text[start : amount.start], text[amount.end : end])
        for amount, (start, end) in zip(amounts, pairwise(cuts), strict=False)
    ]


def _cut(between: str) -> int:
    if closing := _CLOSES_THEN_OPENS.match(between):
        return closing.end()
    found = [[joint.start() for joint in cut.finditer(between)] for cut in _CUTS]
    if found[1] and mentions(between[found[1][-1] :]):
        return found[1][-1]  # "…, and take a cab home, limit 65"
    # "…in Paris, Rome and Oslo and 100 elsewhere": a joint straight before the amount is the one.
    for joints in found:
        if joints and _OPENS_WITH_AMOUNT.fullmatch(between, joints[-1]):
            return joints[-1]
    for rank, joints in enumerate(found):
        if joints:
            return joints[-1] if rank < 4 else joints[0]
    run_on = _NAME_THEN_AMOUNT.match(between)
    return run_on.end() if run_on else len(between)
