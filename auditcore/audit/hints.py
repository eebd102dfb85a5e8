"""What is only suspicious about one claim. Hints that compare claims are in lookalikes.py."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from auditcore.model.claims import Claim
from auditcore.model.findings import Finding, Mark
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Rule
from auditcore.packet import is_another_shop
from auditcore.rules import Case, Rulebook, marks_of, nights
from auditcore.subjects import covers
from auditcore.text import fold, person_key, shorten
from auditcore.text.money import ZERO, plain

_POSTING_DAYS = 1  # a card posts, and a late meal ends, the day after
_JUST_UNDER = Decimal("0.95")  # of a threshold
HABIT = 3  # claims


def receipt_hints(case: Case, shared: bool) -> Iterator[Finding]:
    """`shared` says that other claims take the rest of the receipt."""
    claim, file = case.claim, case.receipts[0]
    facts = file.receipt
    if case.total is None and facts.total:
        detail = f"it is for {facts.currency} {plain(facts.total.amount, facts.currency)}"
        yield _hint(
            "other_currency",
            "receipt in another currency",
            detail,
            case.total_marks,
            "the card statement's line",
        )
    elif case.total is not None and claim.amount is not None and claim.amount < case.total and not shared:
        detail = f"the receipt is for {case.shown(case.total)}"
        yield _hint("below_receipt", "claim below the receipt", detail, case.total_marks)
    if facts.date != claim.date and _date_differs(case, file):
        detail = f"the receipt is dated {facts.date}, the claim {claim.date}"
        yield _hint("date_differs", "date differs", detail, marks_of(file, facts.date_line))
    if not file.rests_on_ocr and is_another_shop(claim, file):
        detail = f"the receipt names {shorten(facts.merchant or '')}, the claim {shorten(claim.merchant)}"
        yield _hint("merchant_differs", "merchant differs", detail, marks_of(file, facts.merchant_line))
    if not facts.adds_up:
        marks = marks_of(file, facts.subtotal, facts.tax, facts.tip, facts.total)
        detail = "its figures do not come to its total"
        yield _hint("receipt_arithmetic", "receipt does not add up", detail, marks, "a corrected receipt")


def claim_hints(case: Case, book: Rulebook) -> Iterator[Finding]:
    claim = case.claim
    if not case.expense.known and (category := fold(claim.category)):
        subjects = (rule.subject for rules in book.covering(case.expense).values() for rule in rules)
        is_named = any(subject and covers(subject, case.expense) for subject in subjects)
        if not is_named and f" {category.removesuffix('s')}" not in book.words:
            detail = f'the policy does not mention "{shorten(claim.category)}"'
            yield _hint("unknown_category", "unknown category", detail, (), "the kind of expense")
    if claim.date and claim.submitted and claim.date > claim.submitted:
        detail = f"the expense is dated {claim.date}, and was submitted on {claim.submitted}"
        yield _hint("after_submission", "dated after its submission", detail)
    for rule in book.once(thresholds):
        if (
            is_just_under(claim, rule)
            and (times := book.once(_habits)[person_key(claim.employee), rule]) >= HABIT
        ):
            detail = (
                f"{times} of this person's claims lie just under the {rule.kind} threshold of {rule.value}"
            )
            yield _hint("just_under_threshold", "often just under a threshold", detail)._replace(rule=rule)
    if claim.offered_files and not case.attachments:
        detail = f"{claim.offered_files[0]} is named after this row's number"
        yield _hint("file_offered", "a file may be its receipt", detail, (), "the receipt")


def thresholds(book: Rulebook) -> list[Rule]:
    return [r for r in book.rules if r.kind in ("approval", "receipt") and r.value and not r.subject]


def is_just_under(claim: Claim, rule: Rule) -> bool:
    """Under a receipt threshold, only a claim that comes without one gains anything."""
    amount, threshold = claim.converted or claim.amount or ZERO, rule.value or ZERO
    return threshold * _JUST_UNDER <= amount <= threshold and not (rule.kind == "receipt" and claim.files)


def _habits(book: Rulebook) -> Counter[tuple[str, Rule]]:
    """How often each person has claimed just under each threshold, here and in what was paid before."""
    pairs = product((claim for _, claim in book.claims()), book.once(thresholds))
    return Counter((person_key(claim.employee), rule) for claim, rule in pairs if is_just_under(claim, rule))


def _hint(
    code: str, title: str, detail: str, marks: tuple[Mark, ...] = (), supply: str = "an explanation"
) -> Finding:
    return Finding(code, title, marks=marks, supply=supply, detail=detail)


def _date_differs(case: Case, file: Attachment) -> bool:
    claimed, facts = case.claim.date, file.receipt
    if claimed is None or facts.date is None or claimed in facts.other_dates:
        return False
    leeway = _POSTING_DAYS + (nights(case).number if facts.nights else 0)
    return abs((claimed - facts.date).days) > leeway
