"""A claim with all that the checks need to know of it, the reviewer's corrections applied."""

import datetime
from decimal import Decimal
from typing import NamedTuple

from auditcore.model.claims import Claim
from auditcore.model.findings import Mark
from auditcore.model.receipts import Attachment, Figure
from auditcore.model.verdicts import UNCORRECTED, Corrections
from auditcore.subjects import Expense
from auditcore.text.glossary import in_english
from auditcore.text.money import cents, plain


class Case(NamedTuple):
    claim: Claim
    amount: Decimal | None  # in the home currency; None without a readable amount or a rate
    foreign: bool
    attachments: tuple[Attachment, ...]
    receipts: tuple[Attachment, ...]  # those attachments that show this purchase, one for each receipt
    total: Decimal | None  # what they support, in the claim's currency
    expense: Expense
    corrections: Corrections = UNCORRECTED
    home: str | None = None  # the currency
    mails: tuple[Attachment, ...] = ()  # that give or refuse an approval: attached, or loose in the packet

    def at_home(self, amount: Decimal) -> Decimal:
        """A figure in the claim's currency, converted at the claim's own rate and rounded."""
        if self.foreign and self.amount is not None and self.claim.amount:
            return cents(amount * self.amount / self.claim.amount, self.home)
        return cents(amount, self.home)

    def shown(self, amount: Decimal) -> str:
        """A figure in the claim's currency, for a message."""
        currency = self.claim.currency
        return f"{currency} {plain(amount, currency)}" if self.foreign else plain(amount, self.home)

    def money(self, amount: Decimal) -> str:
        """A figure in the home currency, for a message."""
        return plain(amount, self.home)

    @property
    def date(self) -> datetime.date | None:
        return self.claim.date or (self.receipts[0].receipt.date if self.receipts else None)

    @property
    def remarks(self) -> str:
        claim = self.claim
        return f"{claim.description}. {claim.notes}" if claim.description and claim.notes else self.purpose

    @property
    def english(self) -> str:
        """The remarks as the checks read them. Messages quote the remarks themselves."""
        return in_english(self.remarks)

    @property
    def purpose(self) -> str:
        return self.claim.description or self.claim.notes

    @property
    def total_marks(self) -> tuple[Mark, ...]:
        return tuple(mark for file in self.receipts for mark in marks_of(file, file.receipt.total))


def marks_of(file: Attachment, *places: Figure | int | None) -> tuple[Mark, ...]:
    lines = (place.line if isinstance(place, Figure) else place for place in places)
    return tuple(Mark(file.name, line) for line in lines if line)
