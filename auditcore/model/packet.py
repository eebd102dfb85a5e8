"""A month as it arrived: what each file was taken for, and what belongs to which claim."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from auditcore.model.claims import Claim, Rate, Table
from auditcore.model.receipts import Attachment

FileRole = Literal[
    "claims", "policy", "receipt", "approval", "card statement", "staff list", "rates", "unused"
]  # fmt: skip


class InventoryLine(NamedTuple):
    name: str  # its path below in/
    role: FileRole
    why: str
    chosen: bool = False  # by the reviewer


class Person(NamedTuple):
    """A row of the staff list."""

    name: str
    id: str = ""
    email: str = ""
    grade: str = ""
    manager: str = ""
    cost_centre: str = ""
    card: str = ""  # the last four figures of their company card


class Charge(NamedTuple):
    """A line of a company-card statement. A purchase is positive."""

    cardholder: str
    date: datetime.date | None
    merchant: str
    amount: Decimal
    currency: str | None = None
    file: str = ""
    line: int = 0
    original: Decimal | None = None  # as it was spent abroad, where the statement shows that too
    original_currency: str | None = None
    memo: str = ""  # its other text, which may be just the holder's name
    card: str = ""  # its last four figures


class FileMatch(NamedTuple):
    file: str  # a key of Packet.attachments
    why: str  # such as "same amount and date, in Dana Okafor's folder"


class CardMatch(NamedTuple):
    charge: Charge
    sure: bool
    why: str


@dataclass(frozen=True)
class Packet:
    """The mappings are keyed by a claim's position in `claims`."""

    claims: Sequence[Claim]
    table: Table
    attachments: Mapping[str, Attachment]  # by path below in/, unused files included
    rates: tuple[Rate, ...] = ()
    warnings: tuple[str, ...] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)  # path below in/ -> SHA-256
    inventory: Sequence[InventoryLine] = ()
    policy_file: Path | None = None  # where it can be read
    policy_name: str = "policy.md"  # as findings cite it
    staff: Sequence[Person] = ()
    matched: Mapping[int, FileMatch] = field(default_factory=dict)  # by content; also in Claim.files
    likely: Mapping[int, tuple[FileMatch, ...]] = field(default_factory=dict)  # likeliest first
    on_card: Mapping[int, CardMatch] = field(default_factory=dict)  # out-of-pocket claims only
    unclaimed_charges: Sequence[Charge] = ()
    approvals: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # loose e-mails that may be its
    paths: Mapping[str, str] = field(default_factory=dict)  # path below in/ -> the path to open
    dollar: str = "USD"  # what a bare "$" is, where neither the policy nor the claims say

    def path_of(self, name: str) -> Path:
        """The real file of a name: in in/ or, out of a zip, in the cache. A page gives its whole file."""
        return Path(self.paths[whole_file(name, self.paths)])


def whole_file(name: str, files: Mapping[str, object]) -> str:
    """The file that `trip.pdf#page=2` is a part of. A file's own name may hold a # too."""
    while name not in files and "#" in name:
        name = name.rpartition("#")[0]
    return name
