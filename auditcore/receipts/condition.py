"""What a text says about itself: that it is void, lost, illegible or a stand-in."""

import re
from functools import cache
from itertools import islice

from auditcore import vocabulary
from auditcore.model.receipts import Problem
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.sums import itemised
from auditcore.receipts.page import Page, find_words, word_set

_LONGEST_NOTE = 20_000  # characters searched; a longer text is no note about a receipt
_HEADING_LENGTH = 80
_MOST_VERDICTS = 50
_REASONS = {
    "not_completed": "the payment was not completed",
    "stand_in": "the file is a placeholder",
    "lost": "the file says that the receipt is lost or not available",
}
_NO_PAPER = re.compile(r"no (?:itemi|receipt|attachment)")
_LATER_SUCCESS = re.compile(r"(?<!not )\b(?:approved|accepted|successful|paid\b(?!\W*0[.,]00)|cash\W+[1-9])")
# Terms of sale speak of lost and void receipts too.
_SMALL_PRINT = re.compile(
    r"\b(?:if|unless|when|without|refunds?|returns?|exchanges?|responsible|replaced?|policy|fee|pays|warranty)\b"
)
_CLAUSE = re.compile(r"[^\n,;:.!*()\[\]|-]+")
_CANCELLING_FEE = re.compile(r"(?:cancell?ation|no.show) (?:fee|charge)\W{1,60}(?:[a-z]{3} )?[1-9]")
_CONDITIONAL = re.compile(r"\b(?:if|unless|when|where|after|once|without|policy|will)\b|: *(?:no|0)\b")


def read_problem(page: Page, entries: list[Entry], total: Entry | None) -> Problem | None:
    """What the text itself declares to be wrong."""
    if problem := _failed_sale(page, entries, total):
        return problem
    denies = "no" in page.words and _NO_PAPER.search(page.text)  # "no" alone is mostly "number"
    if total and not denies and page.words.isdisjoint(word_set("notes", "signs")):
        return None
    is_labelled = total is not None and total.role == "total"
    illegible = "wholly_illegible" if is_labelled else "illegible" if total else "damaged"
    for note in ("not_completed", illegible, "stand_in", "lost"):
        # An itemised bill is a whole receipt, whatever its small print says.
        is_heading_only = is_labelled and len(entries) > 3 and note in ("stand_in", "lost")
        match = _note(note).search(page.text, 0, _HEADING_LENGTH if is_heading_only else _LONGEST_NOTE)
        if match and not _is_excused(page, note, match, total):
            reason = _REASONS.get(note, "the receipt is marked as illegible")
            return Problem("invalid", reason, page.line_at(match.end() - 1))
    return None


def _is_excused(page: Page, note: str, match: re.Match[str], total: Entry | None) -> bool:
    if note == "not_completed" and _LATER_SUCCESS.search(page.text, match.end()):
        return True
    if note == "lost" and total and "itemi" in page.before(match.end()):
        return True  # this is the card slip, which the policy may accept
    return bool(_SMALL_PRINT.search(page.before(match.start()) + page.after(match.start())))


def _failed_sale(page: Page, entries: list[Entry], total: Entry | None) -> Problem | None:
    voided, declined = word_set("void", "voided"), word_set("void", "declined")
    if page.words.isdisjoint(voided) and page.words.isdisjoint(declined):
        return None
    verdicts = ((clause, _verdict(page, clause)) for clause in _CLAUSE.finditer(page.text, 0, _LONGEST_NOTE))
    for clause, verdict in islice((pair for pair in verdicts if pair[1]), _MOST_VERDICTS):
        if verdict in declined and _declines_payment(page, clause, total):
            return Problem("invalid", "the payment was declined", page.line_at(clause.start()))
        if verdict in voided and not _voids_one_line(page, clause, entries, total):
            return _ended_sale(page, verdict, page.line_at(clause.start()), total)
    return None


def _ended_sale(page: Page, verdict: str, line: int, total: Entry | None) -> Problem | None:
    """A refund's own receipt is good, and so is that of a fee for cancelling."""
    if (verdict == "refunded" and total and total.amount < 0) or _CANCELLING_FEE.search(page.text):
        return None
    ending = "voided" if "void" in verdict else "refunded" if verdict == "refunded" else "cancelled"
    return Problem("invalid", f"the sale was {ending}", line)


def _verdict(page: Page, clause: re.Match[str]) -> str:
    """The word, such as "void", that a clause says of the whole sale; else nothing."""
    words = find_words(clause[0])
    rest = [word for word in words if word not in word_set("void", "sale")]
    stated = _note("sale_was").search(clause[0])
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


@cache
def _note(name: str) -> re.Pattern[str]:
    notes = vocabulary.load("receipts")["notes"]
    return re.compile(
        re.sub(r"\{([a-z]+)\}", lambda part: notes[part[1]], "|".join(notes[name])), re.MULTILINE
    )
