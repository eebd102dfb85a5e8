"""What earlier packets paid."""

import datetime
from decimal import Decimal
from typing import NamedTuple

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment


class Closing(NamedTuple):
    """One closing of a packet."""

    number: int
    packet: str  # its UUID, which moves with its folder
    name: str
    folder: str
    closed_at: str
    closed_by: str
    currency: str | None
    claims: int
    allowed: Decimal
    held: Decimal
    reopened: bool = False


class PastClaim(NamedTuple):
    """A claim that a closed packet paid or held."""

    closing: Closing
    claim: Claim
    attachments: tuple[Attachment, ...]
    amount: Decimal  # in the home currency
    allowed: Decimal
    held: Decimal
    reason: str  # why it was held

    @property
    def age(self) -> int:
        """In days since its packet was closed."""
        return (datetime.date.today() - datetime.date.fromisoformat(self.closing.closed_at[:10])).days
