"""What a text says about itself: that it is void, lost, illegible or a stand-in."""

import re
from itertools import islice

from auditcore.model.receipts import Problem
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.sums import itemised
from auditcore.receipts.page import Page, find_words, word_set

_LONGEST_NOTE = 20_000  # characters searched; a longer text is no note about a receipt
_MOST_VERDICTS = 50
_PAPER = r"(?:receipt|invoice|bill|folio|attachment|original|scan|photo|image|picture|document|file|copy)"
_ANY = r"(?:[a-z']+ ){0,3}"

_UNREADABLE = (
    r"(?:illegible|unreadable|not (?:legible|readable)|(?:cannot|can't|not) be read|too \w+ to read)"
)
_DAMAGED = r"(?:faded|smudged|blurry|blurred|corrupt|corrupted|damaged|torn|cut off)"
_LOSING = r"(?:lost|misplaced|mislaid|forgot|missing|(?:not|n't) (?:find|locate|get|keep|receive|have))"
_GONE = r"(?:lost|misplaced|mislaid|missing|unavailable|not (?:available|provided|attached|issued|kept))"
_LOST = re.compile(
    rf"{_LOSING} (?!luggage|baggage|ticket|key|badge|card|property){_ANY}{_PAPER}\b"
    rf"|\b{_PAPER}(?: for {_ANY}\w+)?:? (?:(?:was|is|has|been|got|went|-) ){{0,2}}{_GONE}"
    r"|\bno (?:itemi[sz]ed )?(?:receipt|attachment)\b(?! (?:no|number|needed|required))"
    r"|^\W{0,9}(?:lost|missing)\W{0,9}$",
    re.MULTILINE,
)
_NO_PAPER = re.compile(r"no (?:itemi|receipt|attachment)")
_STAND_IN = re.compile(
    r"\bplaceholder\b|\blorem ipsum\b|\A\W{0,9}(?:todo\b|(?:tbd|tba|n/a|pending)\W{0,9}\Z)"
    r"|\b(?:to|will) be (?:uploaded|attached|scanned)\b"
    rf"|\b{_PAPER} (?:is |will )?(?:(?:to )?follow\b|to come|pending|goes here|coming soon)"
    rf"|\b{_PAPER} (?:to|will) be (?:provided|supplied|added)|\bawaiting (?:the )?{_PAPER}"
    rf"|\b(?:will|to) (?:upload|attach|send|provide|submit) (?:the |a |it )?(?:{_PAPER} )?later\b"
    rf"|\b(?:insert|attach|paste) (?:the |your )?{_PAPER} here\b",
    re.MULTILINE,
)
_ILLEGIBLE = re.compile(rf"\b{_UNREADABLE}")
_ILLEGIBLE_OR_DAMAGED = re.compile(rf"\b(?:{_UNREADABLE}|{_DAMAGED}\b)")
_WHOLLY_ILLEGIBLE = re.compile(
    rf"\b(?:{_PAPER}|total|amount)\W{{1,4}}{_ANY}{_UNREADABLE}|\b{_UNREADABLE} {_PAPER}"
    rf"|\A\W*{_UNREADABLE}\W{{0,9}}\n"
)
_NOT_COMPLETED = re.compile(
    r"\b(?:transaction|payment|sale|card) (?:was )?not (?:completed|approved|authori[sz]ed)"
)
_LATER_SUCCESS = re.compile(r"(?<!not )\b(?:approved|accepted|successful|paid\b(?!\W*0[.,]00)|cash\W+[1-9])")
# Terms of sale speak of lost and void receipts too.
_SMALL_PRINT = re.compile(
    r"\b(?:if|unless|when|without|refunds?|returns?|exchanges?|responsible|replaced?|policy|fee|pays|warranty)\b"
)
_CLAUSE = re.compile(r"[^\n,;:.!*()\[\]|-]+")
_SALE_WAS = re.compile(
    rf"\b(?:sale|transaction|payment|order|purchase|charge|card|booking|{_PAPER}) (?:\S*[0-9]\S* )?"
    r"(?:was|has been|is) (void|voided|cancell?ed|reversed|declined)\b"
)
_CANCELLING_FEE = re.compile(r"(?:cancell?ation|no.show) (?:fee|charge)\W{1,60}(?:[a-z]{3} )?[1-9]")
_CONDITIONAL = re.compile(r"\b(?:if|unless|when|where|after|once|without|policy|will)\b|: *(?:no|0)\b")
# One of its words must be in the text before a pattern is tried.
_GUARDS = {
    _NOT_COMPLETED: {"completed", "approved", "authorized", "authorised"},
    _WHOLLY_ILLEGIBLE: {"illegible", "unreadable", "legible", "readable", "read"},
    _STAND_IN: {
        "placeholder", "lorem", "todo", "tbd", "tba", "pending", "uploaded", "attached", "scanned", "follow",
        "later", "here", "awaiting", "soon", "provided", "supplied", "added",
    },
    _LOST: {"lost", "misplaced", "mislaid", "forgot", "missing", "unavailable", "not", "t"},
}  # fmt: skip
_WARNING_WORDS = frozenset().union(*_GUARDS.values())
_HEADING_LENGTH = 80


def read_problem(page: Page, entries: list[Entry], total: Entry | None) -> Problem | None:
    """What the text itself declares to be wrong."""
    if problem := _failed_sale(page, entries, total):
        return problem
    denies = "no" in page.words and _NO_PAPER.search(page.text)  # "no" alone is mostly "number"
    if total and not denies and page.words.isdisjoint(_WARNING_WORDS):
        return None
    is_labelled = total is not None and total.role == "total"
    illegible = _WHOLLY_ILLEGIBLE if is_labelled else _ILLEGIBLE if total else _ILLEGIBLE_OR_DAMAGED
    is_itemised = is_labelled and len(entries) > 3  # a whole receipt, whatever its small print says
    for pattern, reason in (
        (_NOT_COMPLETED, "the payment was not completed"),
        (illegible, "the receipt is marked as illegible"),
        (_STAND_IN, "the file is a placeholder"),
        (_LOST, "the file says that the receipt is lost or not available"),
    ):
        if is_labelled and page.words.isdisjoint(_GUARDS[pattern]) and not (denies and pattern is _LOST):
            continue
        is_heading_only = is_itemised and pattern in (_LOST, _STAND_IN)
        match = pattern.search(page.text, 0, _HEADING_LENGTH if is_heading_only else _LONGEST_NOTE)
        if not match or _SMALL_PRINT.search(page.before(match.start()) + page.after(match.start())):
            continue
        if total and pattern is _LOST and "itemi" in page.before(match.end()):
            continue  # this is the card slip, which the policy may accept
        if pattern is not _NOT_COMPLETED or not _LATER_SUCCESS.search(page.text, match.end()):
            return Problem("invalid", reason, page.line_at(match.end() - 1))
    return None


def _failed_sale(page: Page, entries: list[Entry], total: Entry | None) -> Problem | None:
    voided, declined = word_set("void", "voided"), word_set("void", "declined")
    if page.words.isdisjoint(voided) and page.words.isdisjoint(declined):
        return None
    verdicts = ((clause, _verdict(page, clause)) for clause in _CLAUSE.finditer(page.text, 0, _LONGEST_NOTE))
    for clause, verdict in islice((pair for pair in verdicts if pair[1]), _MOST_VERDICTS):
        if verdict in declined and _declines_payment(page, clause, total):
            return Problem("invalid", "the payment was declined", page.line_at(clause.start()))
        if verdict in voided and not _voids_one_line(page, clause, entries, total):
            if (verdict == "refunded" and total and total.amount < 0) or _CANCELLING_FEE.search(page.text):
                return None
            ending = "voided" if "void" in verdict else "refunded" if verdict == "refunded" else "cancelled"
            return Problem("invalid", f"the sale was {ending}", page.line_at(clause.start()))
    return None


def _verdict(page: Page, clause: re.Match[str]) -> str:
    """The word, such as "void", that a clause says of the whole sale; else nothing."""
    words = find_words(clause[0])
    rest = [word for word in words if word not in word_set("void", "sale")]
    stated = _SALE_WAS.search(clause[0])
    if not stated and not (rest and set(rest) - word_set("void", "voided") <= word_set("void", "declined")):
        return ""
    verdict = stated[1] if stated else rest[0]
    line = page.before(clause.start()) + page.after(clause.start())
    is_denied = f"not {verdict}" in line or f"not be {verdict}" in line
    return "" if is_denied or _CONDITIONAL.search(line) else verdict


def _declines_payment(page: Page, clause: re.Match[str], total: Entry | None) -> bool:
    """Not an option that was declined, such as a car's insurance, nor a first card of two."""
    subject = set(find_words(page.before(clause.start())[-40:])) - word_set("void", "sale")
    is_option = (
        subject and len(find_words(clause[0])) == 1 and total and total.line != page.line_at(clause.start())
    )
    return not is_option and not _LATER_SUCCESS.search(page.text, clause.end(), _LONGEST_NOTE)


def _voids_one_line(page: Page, clause: re.Match[str], entries: list[Entry], total: Entry | None) -> bool:
    """A bare "void" among the items strikes out one of them, unless the total still holds them all."""
    words = find_words(clause[0])
    if not total or (len(words) > 1 and "refunded" not in words):
        return False
    line = page.line_at(clause.start())
    on_this_line = [entry for entry in entries if entry.line == line]
    if on_this_line:
        return total not in on_this_line
    is_all_charged = all(entry.amount >= 0 for entry in entries) and itemised(entries, total)
    return entries[0].line <= line < total.line and not is_all_charged
