"""Read a workspace's in/ folder into a Packet."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from auditcore.documents import is_scanned_policy
from auditcore.model import Progress, no_progress
from auditcore.model.claims import Claim, InputChoices
from auditcore.model.packet import FileMatch, FileRole, Packet
from auditcore.model.receipts import Attachment, Receipt
from auditcore.packet.approvals import approvals_of
from auditcore.packet.cards import match_charges, with_holders
from auditcore.packet.columns import ClaimTable, claim_tables, read_claims
from auditcore.packet.columns.claims import Files
from auditcore.packet.dollars import dollar_shown
from auditcore.packet.exchange import Exchange, home_currency
from auditcore.packet.files import named_files
from auditcore.packet.inventory import Inventory, Lines
from auditcore.packet.matching import Matching, narrow_to_own_parts
from auditcore.packet.people import People, with_staff
from auditcore.packet.rates import read_rates
from auditcore.packet.staff import read_staff
from auditcore.packet.statement import read_charges
from auditcore.packet.table import Sheet
from auditcore.packet.workspace import ATTACHMENTS, Folder, list_folder
from auditcore.receipts import Attachments, Chunks, reading_ahead
from auditcore.text.dates import read_date

T = TypeVar("T")
_NO_CHOICES = InputChoices()
_FEW = 10  # where one file in so many is loose, reading those at once beats waiting for the workers


def load_packet(
    workspace: Path,
    reading: InputChoices = _NO_CHOICES,
    *,
    ocr: bool = True,
    progress: Progress = no_progress,
) -> Packet:
    """The packet, with or without a policy. Unusable input raises `InputError` or one of its questions."""
    with loading_packet(workspace, reading, ocr=ocr, workers=1, progress=progress) as packet:
        return packet


@contextmanager
def loading_packet(
    workspace: Path,
    reading: InputChoices,
    *,
    ocr: bool,
    workers: int,
    progress: Progress,
    currency_of: Callable[[Path], str | None] | None = None,
) -> Iterator[Packet]:
    """As `load_packet`, but `workers` may still be reading attachments until the block ends.

    `currency_of` reads a policy's currency. With it, a folder without a sure policy raises `FileQuestion`.
    """
    with _collector_paused():
        unused = [name for name, role in reading.files.items() if role == "unused"]
        folder = list_folder(workspace, unused, progress)
        inventory = Inventory(folder, reading)
    with reading_ahead(inventory.documents(), workers) as ahead:
        with _collector_paused():
            packet, attachments = _Loader(
                folder, inventory, reading, ocr, ahead, progress, currency_of
            ).load()
        if not ahead:
            attachments.finish()
        yield packet
        attachments.finish()


@dataclass
class _Loader:
    folder: Folder
    inventory: Inventory
    choices: InputChoices
    ocr: bool
    ahead: Chunks
    progress: Progress
    currency_of: Callable[[Path], str | None] | None
    wants_receipts: bool = False  # a column left its day order or decimal mark open

    def load(self) -> tuple[Packet, Attachments]:
        inventory, files = self.inventory, self.folder.files
        inventory.sort_tables(self.progress)
        tables = self._tables()
        if inventory.take_for_attachments(tables):
            tables = self._tables()
        inventory.note_paid(tables)
        self._attachments = attachments = self._opened(
            [n for n in files if n not in inventory.taken], self.ahead
        )
        if not inventory.policy:
            attachments.finish()
            if (question := inventory.find_policy(attachments, _first_year(tables))) and self.currency_of:
                raise question
            for name in inventory.taken:
                attachments.drop(name)
        self._names = list(attachments)
        packet = self._packet(tables)
        if self.wants_receipts and packet.matched:  # those found since may settle it
            packet = self._packet(self._tables(), [claim.files for claim in packet.claims])
        warnings = [*packet.warnings, *inventory.warnings, *self.folder.warnings()]
        if not attachments and not (self.folder.path / ATTACHMENTS).exists():
            warnings.append("There are no receipts. Put them beside the claims, in any subfolders.")
        if packet.policy_file and is_scanned_policy(packet.policy_file):
            warnings.append(
                f"The policy {packet.policy_name} is a scan, so its figures may have been misread. Compare "
                "the rules on the policy screen (p) with the paper, or use the Word or PDF original."
            )
        inventory.sheets.clear()
        return replace(packet, warnings=tuple(warnings), inventory=Lines(inventory, packet)), attachments

    def _tables(self) -> list[ClaimTable]:
        return claim_tables(self.inventory.sheets["claims"], self.choices, self.folder.files, self.progress)

    def _opened(self, names: list[str], ahead: Chunks = ()) -> Attachments:
        paths = {name: self.folder.files[name] for name in names}
        return Attachments(paths, ocr=self.ocr, ahead=ahead, progress=self.progress)

    def _packet(self, tables: list[ClaimTable], evidence: Sequence[Files] = ()) -> Packet:
        def receipts() -> list[Receipt | None]:
            self.wants_receipts = True
            self._attachments.finish()
            return [self._attachments[each[0]].receipt if each else None for each in evidence or named]

        def read(role: FileRole, reader: Callable[[Sheet], tuple[Sequence[T], list[str]]]) -> list[T]:
            found = [reader(sheet) for sheet in self.inventory.sheets[role]]
            warnings.extend(warning for _, more in found for warning in more)
            return [row for rows, _ in found for row in rows]

        named, offered = named_files(tables, self._names, self.folder.path)
        claims, table, warnings = read_claims(tables, self.choices, named, offered, receipts, self.progress)
        since = min((claim.date for claim in claims if claim.date), default=None)
        rates = read("rates", lambda sheet: read_rates(sheet, self.choices, tables[0].day_first, since))
        charges = read("card statement", lambda sheet: read_charges(sheet, self.choices))
        staff = read("staff list", read_staff)
        charges = with_holders(charges, staff)
        warnings += with_staff(claims, staff) if staff else []
        policy, people = self.inventory.policy_file(), People.of(claims, staff)
        currency = self.currency_of(policy) if self.currency_of and policy else None
        home, dollar = home_currency(currency, claims, table.converted_currency, "$"), "USD"
        if home == "$":
            home = dollar = dollar_shown(claims, self._attachments.values())
        if dollar != "USD":
            warnings.append(
                f'"$" is taken as {dollar}, which most receipts are in. If that is wrong, name the currency '
                "in the policy or in a Currency column."
            )
        exchange = Exchange(home, rates)
        found, messages = self._match(claims, people, exchange)
        on_card, unclaimed = match_charges(claims, charges, self._attachments, people, exchange)
        return Packet(
            claims,
            table,
            self._attachments,
            tuple(rates),
            tuple(warnings),
            self.folder.hashes,
            policy_file=policy,
            policy_name=self.inventory.policy_name(),
            staff=staff,
            matched={at: FileMatch(files[0], found.why[at]) for at, files in found.files.items()},
            likely=found.likely,
            on_card=on_card,
            unclaimed_charges=unclaimed,
            approvals=approvals_of(claims, messages, people) if messages else {},
            paths=self.folder.files,
            dollar=dollar,
        )

    def _match(
        self, claims: list[Claim], people: People, exchange: Exchange
    ) -> tuple[Matching, list[Attachment]]:
        """Give the claims their own pages and the loose receipts. Also returns the loose approvals."""
        named = {name for claim in claims for name in claim.files}
        loose = [name for name in self._names if name not in named]
        is_few = self.ahead and len(loose) * _FEW < len(self._names)
        source = self._opened(loose) if is_few else self._attachments
        source.finish()
        messages, receipts = list[Attachment](), list[Attachment]()
        for name in loose:
            if self.inventory.is_approval(file := source[name]):
                messages.append(file)
            elif not file.is_pending:  # the matching is done again once it is read
                receipts += self._parts(file)
        # A text file is never split, so the checks need not wait here until all of those are read.
        bundles = (name for name in named if name[-4:] != ".txt" or ".zip/" in name.lower())
        receipts += narrow_to_own_parts(
            claims, {n: self._parts(self._attachments[n]) for n in sorted(bundles)}, exchange
        )
        waiting = [at for at, claim in enumerate(claims) if not claim.files]
        found = Matching(claims, waiting, receipts, people, exchange)
        for at, files in found.files.items():
            claims[at] = claims[at]._replace(files=files)
        return found, messages

    def _parts(self, file: Attachment) -> Sequence[Attachment]:
        for part in file.parts:
            self._attachments.renew(part)
        return file.parts or (file,)


def _first_year(tables: list[ClaimTable]) -> int:
    cells = (cell for table in tables if "date" in table.roles for cell in table.roles["date"].sample)
    return min((date.year for cell in cells if (date := read_date(cell, True))), default=0)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching millions of them for some would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
