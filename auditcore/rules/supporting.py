"""Which of a claim's attachments show its purchase, and what they come to."""

from collections.abc import Sequence
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.packet import is_another_shop, same_currency


def support(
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
    return _added_up(found)


def _added_up(
    found: list[tuple[Attachment, Decimal | None]],
) -> tuple[tuple[Attachment, ...], Decimal | None]:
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
    """Whether two documents show one sale: a bill and its copy, or its card slip with the tip."""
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
