"""What a decision was made on, in a form that survives a spreadsheet saving the file again."""

from collections.abc import Iterable
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.model.verdicts import digest
from auditcore.text import fold

# Stored decisions hold these digests: a change to what goes into them returns every decision for review.


def of_fields(claim: Claim) -> str:
    """The fields that tell one claim from another."""
    amount = claim.amount_cell.casefold() if claim.amount is None else _number(claim.amount)
    what = claim.merchant or claim.description or claim.notes or claim.category
    return digest(fold(claim.employee), str(claim.date), fold(what), amount)


def of_attachments(attachments: Iterable[Attachment]) -> str:
    return digest(*(" ".join(file.text.casefold().split()) or file.digest for file in attachments))


def of_evidence(claim: Claim, attachments: Iterable[Attachment]) -> str:
    texts = (
        claim.category,
        claim.description,
        claim.notes,
        claim.approval,
        claim.attendees_cell,
        claim.city,
        claim.trip,
    )
    numbers = (claim.nights, claim.distance, claim.converted, claim.rate)
    return digest(
        of_fields(claim),
        *map(fold, texts),
        *map(_number, numbers),
        str(claim.submitted),
        str(claim.company_paid),
        of_attachments(attachments),
    )


def _number(number: Decimal | int | None) -> str:
    return "" if number is None else f"{Decimal(number).normalize():f}"
