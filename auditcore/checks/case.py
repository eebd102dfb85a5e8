"""A claim with all that the checks need to know of it, the reviewer's corrections applied."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from auditcore.checks.currency import Exchange, same_currency
from auditcore.checks.merchants import is_another_shop
from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment, Figure
from auditcore.model.verdicts import UNCORRECTED, Corrections, Mark
from auditcore.money import cents, plain
from auditcore.subjects import Expense, classify


class Case(NamedTuple):
    claim: Claim
    amount: Decimal | None  # in the home currency; None without a readable amount or a rate
    foreign: bool
    attachments: tuple[Attachment, ...]
    receipts: tuple[Attachment, ...]  # those attachments that show this purchase, one for each receipt
    total: Decimal | None  # what they support, in the claim's currency
    expense: Expense
    corrections: Corrections = UNCORRECTED

    def at_home(self, amount: Decimal) -> Decimal:
        """A figure in the claim's currency, converted at the claim's own rate and rounded."""
        if self.foreign and self.amount is not None and self.claim.amount:
            return cents(amount * self.amount / self.claim.amount)
        return cents(amount)

    def shown(self, amount: Decimal) -> str:
        """A figure in the claim's currency, for a message."""
        return f"{self.claim.currency} {plain(amount)}" if self.foreign else plain(amount)

    @property
    def remarks(self) -> str:
        claim = self.claim
        return f"{claim.description}. {claim.notes}" if claim.description and claim.notes else self.purpose

    @property
    def purpose(self) -> str:
        return self.claim.description or self.claim.notes

    @property
    def total_marks(self) -> tuple[Mark, ...]:
        return tuple(mark for file in self.receipts for mark in marks_of(file, file.receipt.total))


def marks_of(file: Attachment, *places: Figure | int | None) -> tuple[Mark, ...]:
    lines = (place.line if isinstance(place, Figure) else place for place in places)
    return tuple(Mark(file.name, line) for line in lines if line)


def prepare(
    claim: Claim,
    files: Mapping[str, Attachment],
    exchange: Exchange,
    fix: Corrections,
    telling: frozenset[str],
) -> Case:
    if fix is not UNCORRECTED:
        claim = _corrected(claim, fix, exchange)
    attachments = tuple([files[name] for name in claim.files if name in files])
    if fix.total is not None and attachments:
        attachments = _with_total(attachments, fix.total)
    receipts, total = _support(claim, attachments, claim.currency or exchange.home, fix.total is not None)
    remarks = f"{claim.description}. {claim.notes}" if claim.description and claim.notes else ""
    expense = classify(
        claim.category,
        remarks or claim.description or claim.notes,
        claim.merchant,
        receipts[0].text if receipts else "",
        telling,
    )
    foreign = exchange.is_foreign(claim.currency)
    return Case(claim, exchange.convert(claim), foreign, attachments, receipts, total, expense, fix)


def _corrected(claim: Claim, fix: Corrections, exchange: Exchange) -> Claim:
    if fix.amount is not None and exchange.convert(claim) is None:
        if claim.amount is None and not exchange.is_foreign(claim.currency):
            claim = claim._replace(amount=fix.amount)
        else:
            claim = claim._replace(converted=fix.amount)
    return claim._replace(
        category=claim.category if fix.category is None else fix.category,
        files=tuple(dict.fromkeys(claim.files + fix.linked)),
    )


def _with_total(attachments: tuple[Attachment, ...], total: Decimal) -> tuple[Attachment, ...]:
    """The reviewer has read the original, so its total is sure and no longer rests on OCR."""
    first, *others = sorted(attachments, key=lambda file: file.receipt.total is None)
    line = first.receipt.total.line if first.receipt.total else 0
    facts = first.receipt._replace(
        total=Figure(total, line), other_totals=(), problem=None, currency=None, adds_up=True
    )
    return (first._replace(receipt=facts), *others)


def _support(
    claim: Claim, attachments: tuple[Attachment, ...], currency: str | None, corrected: bool
) -> tuple[tuple[Attachment, ...], Decimal | None]:
    """The receipts of this purchase and what they come to; no total where they are in another currency."""
    if corrected and attachments:
        return attachments[:1], _total_in(attachments[0], currency, claim.amount)
    found = []
    for file in attachments:
        total = _total_in(file, currency, claim.amount)
        if total is not None and total == claim.amount:
            return (file,), total
        if file.receipt.problem is None:
            found.append((file, total))
    # Receipts from several shops that add up to the claim are all its own.
    if len(found) < 2 or sum(total or 0 for _, total in found) != claim.amount:
        found = [(file, total) for file, total in found if not is_another_purchase(claim, file, currency)]
    priced = _one_each([(file, total) for file, total in found if total is not None])
    if not priced or any(total is None for _, total in found):
        return tuple(file for file, _ in found), None
    return tuple(file for file, _ in priced), sum((total for _, total in priced), Decimal(0))


def _total_in(file: Attachment, currency: str | None, claimed: Decimal | None) -> Decimal | None:
    """The receipt's total in the claim's currency. The claim picks among the figures that may be true."""
    facts = file.receipt
    if facts.problem and facts.problem.kind != "unread":
        return None
    total = facts.total.amount if facts.total and same_currency(facts.currency, currency) else None
    for figure in facts.other_totals:
        if not same_currency(figure.currency or facts.currency, currency):
            continue
        if figure.amount == claimed and (total is None or figure.amount > total):
            return figure.amount
        if total is None and facts.total and figure.currency:
            total = figure.amount
    return total


def is_another_purchase(claim: Claim, file: Attachment, currency: str | None) -> bool:
    """Merchant and amount both differ. OCR garbles names too often to say so."""
    facts = file.receipt
    if facts.total is None or claim.amount in (None, facts.total.amount) or file.rests_on_ocr:
        return False
    return same_currency(facts.currency, currency) and is_another_shop(claim, file)


def _one_each(priced: Sequence[tuple[Attachment, Decimal]]) -> list[tuple[Attachment, Decimal]]:
    """A bill, its copy and its card slip are one receipt, which the highest total stands for."""
    if len(priced) < 2:
        return list(priced)
    kept: list[tuple[Attachment, Decimal]] = []
    for file, total in sorted(priced, key=lambda pair: -pair[1]):
        if not any(same_sale(file, other) for other, _ in kept):
            kept.append((file, total))
    return kept


def same_sale(smaller: Attachment, larger: Attachment) -> bool:
    """Whether two papers show one sale: a bill and its copy, or its card slip with the tip."""
    one, other = smaller.receipt, larger.receipt
    if not (one.total and other.total) or (one.date and other.date and one.date != other.date):
        return False
    if other.tip and other.total.amount - other.tip.amount == one.total.amount:
        return True
    if one.document != other.document:
        return one.total.amount == other.total.amount or one.merchant == other.merchant
    if one.number and other.number:
        return one.number == other.number
    return one.total.amount == other.total.amount and (
        one.time == other.time or None in (one.time, other.time)
    )
