"""An attachment, and the facts read from it."""

import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

Source = Literal["text", "pdf", "mail", "html", "word", "invoice", "ocr", "scanner"]
DocumentKind = Literal[
    "receipt", "card slip", "bank statement", "card statement", "booking confirmation", "order confirmation",
    "quote", "mileage log",
]  # fmt: skip


class Figure(NamedTuple):
    amount: Decimal
    line: int
    currency: str | None = None  # only where it differs from the receipt's


class PricedLine(NamedTuple):
    text: str
    amount: Decimal  # the line's extended price; a discount is negative
    line: int
    kind: Literal["item", "room", "room tax"] = "item"


class Problem(NamedTuple):
    """Why an attachment supports no claim.

    "invalid" is for the employee to mend: empty, corrupt, a placeholder, declared lost or illegible, void,
    declined. "no amount" is invalid too, except for a mileage log. "unread" may be good, but this program
    cannot tell. "pending" waits for OCR.
    """

    kind: Literal["invalid", "no amount", "unread", "pending"]
    reason: str  # a neutral lower-case phrase, such as "the sale was voided"
    line: int | None = None


class Receipt(NamedTuple):
    total: Figure | None = None  # tip included; None unless it is sure
    # Other figures that a true claim may equal: the total before cash rounding or in a second currency,
    # or the candidates when none is sure. Never cash tendered, a suggested tip or a declared value.
    other_totals: tuple[Figure, ...] = ()
    subtotal: Figure | None = None
    tax: Figure | None = None  # all taxes together, on the first one's line
    tax_included: bool = False  # the prices already hold the tax
    tip: Figure | None = None
    adds_up: bool = True  # False only when the printed parts surely contradict the total
    date: datetime.date | None = None
    date_line: int | None = None
    other_dates: tuple[datetime.date, ...] = ()  # the other day/month order, and other dates shown
    date_is_sure: bool = True  # False when the day/month order was assumed
    time: datetime.time | None = None
    merchant: str | None = None
    merchant_line: int | None = None
    currency: str | None = None  # an ISO code, or "$"
    number: str | None = None  # of this sale: never a phone, tax, card, table or account number
    number_line: int | None = None
    nights: int | None = None
    nights_lines: tuple[int, ...] = ()
    guests: int | None = None
    guests_line: int | None = None
    document: DocumentKind = "receipt"
    problem: Problem | None = None  # always set when `total` is None


class Attachment(NamedTuple):
    name: str  # its path below in/, with forward slashes
    text: str  # lines end in "\n"
    source: Source
    digest: str  # of the file's bytes
    receipt: Receipt
    parts: tuple["Attachment", ...] = ()  # its receipts, where it holds several: "trip.pdf#page=2"

    @property
    def is_pending(self) -> bool:
        return self.receipt.problem is not None and self.receipt.problem.kind == "pending"

    @property
    def is_unread(self) -> bool:
        """It may be good: this program cannot tell, or cannot yet."""
        return self.receipt.problem is not None and self.receipt.problem.kind in ("unread", "pending")

    @property
    def rests_on_ocr(self) -> bool:
        """Our OCR and a scanner's own text layer both misread figures."""
        return self.source in ("ocr", "scanner")
