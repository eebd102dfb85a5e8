"""From a claim as it was read to the case that the checks see."""

from collections.abc import Mapping
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment, Figure
from auditcore.model.verdicts import UNCORRECTED, Corrections
from auditcore.packet import Exchange
from auditcore.rules import Case, approval_in, support
from auditcore.subjects import Expense, classify, country_currency, place_of_address
from auditcore.text.glossary import in_english
from auditcore.text.money import DOLLARS


def prepare(
    claim: Claim,
    files: Mapping[str, Attachment],
    exchange: Exchange,
    fix: Corrections,
    telling: frozenset[str],
    loose_mails: tuple[str, ...] = (),
) -> Case:
    if fix is not UNCORRECTED:
        claim = _corrected(claim, fix, exchange)
    attachments = tuple([files[name] for name in claim.files if name in files])
    if fix.total is not None and attachments:
        attachments = _with_total(attachments, fix.total)
    mails = tuple([file for file in attachments if approval_in(file, claim)])
    foreign, is_corrected = exchange.is_foreign(claim.currency), fix.total is not None
    currency = claim.currency if foreign else exchange.home
    bills = [
        _in_own_dollars(file, claim, currency) for file in attachments if is_corrected or file not in mails
    ]
    receipts, total = support(claim, tuple(bills), currency, is_corrected)
    if receipts == attachments:  # as on most claims; one tuple then serves as both
        receipts = attachments
    mails += tuple([files[name] for name in loose_mails if name in files])
    expense, amount = _expense(claim, receipts, telling), exchange.convert(claim)
    return Case(claim, amount, foreign, attachments, receipts, total, expense, fix, exchange.home, mails)


def _expense(claim: Claim, receipts: tuple[Attachment, ...], telling: frozenset[str]) -> Expense:
    remarks = f"{claim.description}. {claim.notes}" if claim.description and claim.notes else ""
    return classify(
        in_english(claim.category) or "mileage" * bool(claim.distance and not claim.merchant),
        in_english(remarks or claim.description or claim.notes),
        claim.merchant,
        receipts[0].text if receipts else "",
        telling,
        receipts[0].receipt.time if len(receipts) == 1 else None,
    )


def _in_own_dollars(file: Attachment, claim: Claim, currency: str | None) -> Attachment:
    """A bare "$" under a New York address is no Canadian dollar, where the claim is for another figure."""
    facts = file.receipt
    if facts.currency != "$" or not facts.total or facts.total.amount == claim.amount:
        return file
    place = place_of_address(file.text)
    own = country_currency(place.country) if place else ""
    return file._replace(receipt=facts._replace(currency=own)) if own in DOLLARS - {currency} else file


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
