"""A claim, and the table that it was read from."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from auditcore.text import one_line, shorten

ROLES = (
    "id", "employee", "date", "submitted", "category", "merchant", "description", "notes", "amount",
    "currency", "converted", "rate", "attachment", "approval", "nights", "attendees", "distance", "city",
    "trip", "paid_by", "cost_centre", "account", "email",
)  # fmt: skip


class Claim(NamedTuple):
    """One row of the claims file. Text is as written, trimmed; an empty or absent cell is "" or None."""

    line: int
    receipt_id: str
    has_own_id: bool = True  # False when the id was made from the row number
    employee: str = ""
    date: datetime.date | None = None
    submitted: datetime.date | None = None
    category: str = ""
    merchant: str = ""
    description: str = ""
    notes: str = ""
    amount: Decimal | None = None  # in `currency`; None when the cell is blank or cannot be read
    amount_cell: str = ""
    currency: str | None = None  # an ISO code, or "$"
    converted: Decimal | None = None  # in the home currency
    rate: Decimal | None = None
    attachment_cell: str = ""
    files: tuple[str, ...] = ()  # keys of Packet.attachments
    offered_files: tuple[str, ...] = ()  # named after a row-number id: only offered to the reviewer
    approval: str = ""
    nights: int | None = None
    attendees: int | None = None  # a count, also where the cell lists names
    attendees_cell: str = ""
    distance: Decimal | None = None
    distance_unit: str | None = None  # "mile" or "km", where the header or the cell says
    city: str = ""
    trip: str = ""
    paid_by: str = ""
    company_paid: bool = False  # a company card: audited, but not paid out
    cost_centre: str = ""
    account: str = ""
    email: str = ""
    others: tuple[str, ...] = ()  # the cells under Table.other_headers
    file: str = ""  # its table's path below in/, and its sheet, where the packet has several
    employee_id: str = ""  # from a column, else from the staff list, like the next two
    grade: str = ""
    manager: str = ""

    @property
    def name(self) -> str:
        """As people know it: an id made from a row number would mean nothing to them."""
        if self.has_own_id:
            return shorten(one_line(self.receipt_id))
        what = self.merchant or self.description or self.category or self.amount_cell
        parts = self.employee, str(self.date or ""), what
        return "(" + ", ".join(shorten(one_line(part), 30) for part in parts if part) + ")"

    @property
    def label(self) -> str:
        """Its name, and whose it is."""
        return f"{self.name} {self.employee}".strip() if self.has_own_id else self.name


@dataclass(frozen=True)
class InputChoices:
    """The user's choices on how to read the packet, from flags or from the screen."""

    columns: Mapping[str, str] = field(default_factory=dict)  # role -> header; "" for no column
    employee: str | None = None
    day_first: bool | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    policy: str | None = None  # the policy's file, where the reviewer names it
    files: Mapping[str, str] = field(default_factory=dict)  # path below in/ -> what to take it for


class Column(NamedTuple):
    header: str
    role: str | None  # one of ROLES; None for a column that is only shown
    note: str = ""  # how it was read, such as "day first, as line 9 shows"


class SkippedRow(NamedTuple):
    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class Table:
    """How the claims file was read."""

    file: str
    columns: tuple[Column, ...]
    other_headers: tuple[str, ...] = ()
    skipped: tuple[SkippedRow, ...] = ()
    converted_currency: str | None = None  # what Claim.converted is in, where the file shows it
    # Where there are several sheets: by Claim.file, the roles that its sheet has no column for.
    absent_roles: Mapping[str, frozenset[str]] = field(default_factory=dict)


class Rate(NamedTuple):
    currency: str
    rate: Decimal  # the price of one unit
    date: datetime.date | None
    line: int
    base: str | None = None  # the currency of that price; None for the home currency
    most_days: int | None = None  # for which it serves; None for any
