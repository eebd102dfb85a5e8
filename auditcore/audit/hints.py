"""What is only suspicious about one claim. Hints that compare claims are in lookalikes.py."""

from collections.abc import Iterator

from auditcore.model.findings import Finding
from auditcore.model.receipts import Attachment
from auditcore.packet.merchants import is_another_shop
from auditcore.rules.case import Case, marks_of
from auditcore.rules.counts import nights
from auditcore.rules.rulebook import Covering, Rulebook
from auditcore.text import fold, shorten
from auditcore.text.money import plain

_POSTING_DAYS = 1  # a card posts, and a late meal ends, the day after
_EXPLANATION = "an explanation from the employee"


def receipt_hints(case: Case, shared: bool) -> Iterator[Finding]:
    """`shared` says that other claims take the rest of the receipt."""
    claim, file = case.claim, case.receipts[0]
    facts = file.receipt
    if case.total is None and facts.total:
        message = (
            f"the receipt is in another currency ({facts.currency} {plain(facts.total.amount)}), "
            "so the amount was not checked"
        )
        yield Finding("other_currency", message, marks=case.total_marks, supply="the card statement's line")
    elif case.total is not None and claim.amount is not None and claim.amount < case.total and not shared:
        message = f"the claim is below the receipt's total of {case.shown(case.total)}"
        yield Finding("below_receipt", message, marks=case.total_marks, supply=_EXPLANATION)
    if facts.date != claim.date and _date_differs(case, file):
        message = f"the receipt is dated {facts.date}, the claim {claim.date}"
        yield Finding("date_differs", message, marks=marks_of(file, facts.date_line), supply=_EXPLANATION)
    if not file.rests_on_ocr and is_another_shop(claim, file):
        message = f"the receipt names {shorten(facts.merchant or '')}, the claim {shorten(claim.merchant)}"
        yield Finding(
            "merchant_differs", message, marks=marks_of(file, facts.merchant_line), supply=_EXPLANATION
        )
    if not facts.adds_up:
        marks = marks_of(file, facts.subtotal, facts.tax, facts.tip, facts.total)
        message = "the receipt's figures do not add up to its total"
        yield Finding("receipt_arithmetic", message, marks=marks, supply="a corrected receipt")


def claim_hints(case: Case, rules: Covering, book: Rulebook) -> Iterator[Finding]:
    claim = case.claim
    if not case.expense.known and (category := fold(claim.category)):
        named = any(rule.subject for each in rules.values() for rule in each if rule.kind != "mileage")
        if not named and f" {category.removesuffix('s')}" not in book.words:
            message = f'the policy does not know the category "{shorten(claim.category)}"'
            yield Finding("unknown_category", message, supply="the kind of expense")
    if case.receipts:
        return
    if claim.offered_files and not case.attachments:
        message = f"{claim.offered_files[0]} is named after this row's number, and may be its receipt"
        yield Finding("file_offered", message, supply="the receipt")


def _date_differs(case: Case, file: Attachment) -> bool:
    claimed, facts = case.claim.date, file.receipt
    if claimed is None or facts.date is None or claimed in facts.other_dates:
        return False
    leeway = _POSTING_DAYS + (nights(case).number if facts.nights else 0)
    return abs((claimed - facts.date).days) > leeway
