"""What kind of document a text is: a receipt, or something that a policy may refuse in place of one."""

import re
from functools import cache
from typing import cast

from auditcore import vocabulary
from auditcore.model.receipts import DocumentKind
from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.page import Page, any_of, find_words

_TITLE_LENGTH = 400
_CALLS_ITSELF_RECEIPT = re.compile(r"(?<!not a )(?<!not an )(?<!no )(?<!or )\b(?:receipt|invoice|folio)\b")
_LEADS_REMARK = re.compile(r"\b(?:your|on|please|per|unlimited|free)\W+$")  # "appears on your card statement"
_NUMBER_FOLLOWS = re.compile(r" *(?:#|no\b|number|code)")
_CARD_TERMINAL = frozenset({"auth", "authorization", "authorisation", "approval", "approved", "cardholder"})
_CARD_DETAILS = re.compile(r"[x*.•]{4} ?[0-9]{4}|\bauth\w{0,12} ?(?:code|#|no|:)|cardholder")


def document_kind(page: Page, entries: list[Entry]) -> DocumentKind:
    """From the title; a card terminal's details without any items make a card slip."""
    kinds = () if page.words.isdisjoint(_key_words()) else _titles().items()
    for kind, (key_words, titles, pattern) in kinds:
        may_be = not page.words.isdisjoint(key_words) and any(map(page.words.issuperset, titles))
        match = pattern.search(page.text, 0, _TITLE_LENGTH) if may_be else None
        if match and _is_title(page, match, kind, entries):
            return kind
    if page.words.isdisjoint(_CARD_TERMINAL) or any(e.role == "item" and e.label.names for e in entries):
        return "receipt"
    return "card slip" if _CARD_DETAILS.search(page.text) else "receipt"


def _is_title(page: Page, match: re.Match[str], kind: DocumentKind, entries: list[Entry]) -> bool:
    """Receipts mention statements, bookings and mileage too."""
    if kind == "card slip":
        return True
    if _CALLS_ITSELF_RECEIPT.search(page.text[: match.start()] + page.text[match.end() : _TITLE_LENGTH]):
        return False
    if kind in ("booking confirmation", "order confirmation"):
        return not _NUMBER_FOLLOWS.match(page.text, match.end())
    if kind == "mileage log" and any(entry.role == "tax" for entry in entries):
        return False  # a hired car's bill
    return not _LEADS_REMARK.search(page.before(match.start()))


@cache
def _key_words() -> frozenset[str]:
    return frozenset().union(*(key_words for key_words, _, _ in _titles().values()))


@cache
def _titles() -> dict[DocumentKind, tuple[frozenset[str], list[list[str]], re.Pattern[str]]]:
    """For each kind, the longest word of each title and all their words (cheap guards), and their pattern."""
    return {
        cast(DocumentKind, kind): (
            frozenset(max(title.split(), key=len) for title in titles),
            [find_words(title) for title in titles],
            re.compile(rf"\b{any_of('documents', kind)}\b"),
        )
        for kind, titles in vocabulary.load("receipts")["documents"].items()
    }
