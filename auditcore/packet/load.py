"""Read a workspace's in/ folder into a Packet."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from auditcore.model import Progress, no_progress
from auditcore.model.claims import Claim, InputChoices
from auditcore.model.packet import FileMatch, FileRole, InventoryLine, Packet, whole_file
from auditcore.model.receipts import Attachment, Receipt
from auditcore.packet.approvals import approvals_of
from auditcore.packet.cards import reconcile
from auditcore.packet.columns import ClaimTable, claim_tables, read_claims
from auditcore.packet.exchange import Exchange, home_currency
from auditcore.packet.files import Files, named_files
from auditcore.packet.inventory import Inventory
from auditcore.packet.matching import Matching, narrow_to_own_parts
from auditcore.packet.people import People, with_staff
from auditcore.packet.rates import read_rates
from auditcore.packet.staff import read_staff
from auditcore.packet.statement import read_charges
from auditcore.packet.table import Sheet
from auditcore.packet.workspace import ATTACHMENTS, Folder, list_folder
from auditcore.receipts import Attachments, reading_ahead
from auditcore.text import some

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
    with loading_packet(
        workspace, reading, ocr=ocr, workers=1, progress=progress, needs_policy=False
    ) as packet:
        return packet


@contextmanager
def loading_packet(
    workspace: Path,
    reading: InputChoices,
    *,
    ocr: bool,
    workers: int,
    progress: Progress,
    needs_policy: bool = True,
) -> Iterator[Packet]:
    """As `load_packet`, but `workers` may still be reading attachments until the block ends."""
    with _collector_paused():
        folder = list_folder(
            workspace, [n for n, role in reading.files.items() if role == "unused"], progress
        )
        inventory = Inventory(folder, reading)
    documents = {
        n: path
        for n, path in folder.files.items()
        if not inventory.may_be_a_table(n) and n not in inventory.taken
    }
    with reading_ahead(documents, workers) as ahead:
        del documents
        with _collector_paused():
            opener = partial(Attachments, ocr=ocr, progress=progress)
            loader = _Loader(folder, inventory, reading, opener, ahead, progress)
            packet, attachments = loader.packet(needs_policy), loader.attachments
        del loader
        if not ahead:
            attachments.finish()
        yield packet
        attachments.finish()


class _Loader:
    def __init__(
        self,
        folder: Folder,
        inventory: Inventory,
        choices: InputChoices,
        opener: Callable[..., Attachments],
        ahead: Iterable[list[Attachment]],
        progress: Progress,
    ) -> None:
        self._folder, self._inventory, self._choices = folder, inventory, choices
        self._open, self._is_ahead, self._progress = opener, bool(ahead), progress
        self._warnings: list[str] = []
        self._wanted_receipts = False
        inventory.sort_tables(progress)
        self._name_files()
        if inventory.take_for_attachments({name for files in self._files for name in files}):
            self._name_files()
        self.attachments = opener(
            {n: p for n, p in folder.files.items() if n not in inventory.taken}, ahead=ahead
        )

    def packet(self, needs_policy: bool) -> Packet:
        inventory = self._inventory
        if not inventory.policy:
            self.attachments.finish()
            if (question := inventory.find_policy(self.attachments)) and needs_policy:
                raise question
            for name in inventory.taken:
                self.attachments.drop(name)
        packet = self._matched(self._files)
        if self._wanted_receipts and (packet.matched or packet.likely):
            # A column left its day order or decimal mark open, and receipts found since may settle it.
            evidence = [claim.files for claim in packet.claims]
            self._name_files()
            packet = self._matched(evidence)
        if len(self._folder.files) <= len(inventory.taken) and not (self._folder.path / ATTACHMENTS).exists():
            self._warnings.append(
                f"There are no receipts. Put them anywhere in in/, such as in/{ATTACHMENTS}/."
            )
        inventory.sheets.clear()
        return replace(
            packet,
            warnings=(*self._warnings, *inventory.warnings, *self._folder.warnings()),
            inventory=_Lines(partial(_inventory_lines, inventory, packet)),
            policy_file=inventory.policy_file(),
            policy_name=inventory.policy_name(),
        )

    def _name_files(self) -> None:
        sheets, inventory = self._inventory.sheets["claims"], self._inventory
        self._tables: list[ClaimTable] = claim_tables(
            sheets, self._choices, self._folder.files, self._progress
        )
        names = [name for name in self._folder.files if inventory.may_be_named(name)]
        people = People(employee for table in self._tables for employee in table.employees)
        self._files, self._offered = named_files(self._tables, names, self._folder.path, people)

    def _matched(self, evidence: Sequence[Files]) -> Packet:
        def receipts() -> list[Receipt | None]:
            self._wanted_receipts = True
            self.attachments.finish()
            return [
                self.attachments[files[0]].receipt if files and files[0] in self.attachments else None
                for files in evidence
            ]

        choices = self._choices
        claims, table, self._warnings = read_claims(
            self._tables, choices, self._files, self._offered, receipts, self._progress
        )
        day_first = self._tables[0].day_first
        since = min((claim.date for claim in claims if claim.date), default=None)
        rates = self._read("rates", lambda sheet: read_rates(sheet, choices, day_first, since))
        if staff := self._read("staff list", read_staff):
            self._warnings += with_staff(claims, staff)
        people = People.of(claims, staff)
        packet = Packet(claims, table, self.attachments, tuple(rates), (), self._folder.hashes, staff=staff)
        packet, exchange = self._with_files(replace(packet, paths=self._folder.files), claims, people)
        charges = self._read("card statement", lambda sheet: read_charges(sheet, choices))
        on_card, unclaimed = reconcile(claims, charges, people, exchange)
        return replace(packet, on_card=on_card, unclaimed_charges=unclaimed)

    def _with_files(self, packet: Packet, claims: list[Claim], people: People) -> tuple[Packet, Exchange]:
        """Give `claims`, which are the packet's, their own pages and the loose receipts."""
        named = {name for claim in claims for name in claim.files}
        loose = self._loose([name for name in self.attachments if name not in named])
        messages = {file.name: file for file in loose if self._inventory.is_approval(file)}
        receipts = [part for file in loose if file.name not in messages for part in self._parts(file)]
        exchange = Exchange(_likely_home(packet, receipts), packet.rates)
        bundles = {name: self._parts(self.attachments[name]) for name in named if self._may_be_split(name)}
        receipts += narrow_to_own_parts(claims, bundles, exchange)
        found = Matching(
            claims, [at for at, c in enumerate(claims) if not c.files], receipts, people, exchange
        )
        for at, files in found.files.items():
            claims[at] = claims[at]._replace(files=files)
        matched = {at: FileMatch(files[0], found.why[at]) for at, files in found.files.items()}
        approvals = approvals_of(claims, messages.values(), people) if messages else {}
        return replace(packet, matched=matched, likely=found.likely, approvals=approvals), exchange

    def _loose(self, names: list[str]) -> list[Attachment]:
        source = self.attachments
        if self._is_ahead and len(names) * _FEW < len(source):
            source = self._open({name: self._folder.files[name] for name in names})
        source.finish()
        return [source[name] for name in names if name in self._folder.files]

    def _may_be_split(self, name: str) -> bool:
        return name in self.attachments and (name[-4:] != ".txt" or ".zip/" in name.lower())

    def _parts(self, file: Attachment) -> Sequence[Attachment]:
        for part in file.parts:
            self.attachments.renew(part)
        return file.parts or (file,)

    def _read(self, role: FileRole, reader: Callable[[Sheet], tuple[Sequence[T], list[str]]]) -> list[T]:
        found: list[T] = []
        for sheet in self._inventory.sheets[role]:
            rows, warnings = reader(sheet)
            found += rows
            self._warnings += warnings
        return found


def _likely_home(packet: Packet, receipts: list[Attachment]) -> str | None:
    """The policy is not read yet, so the claims say, or else most receipts."""
    if any(claim.currency is None for claim in packet.claims) and not packet.table.converted_currency:
        shown = [file.receipt.currency for file in receipts[:500] if file.receipt.currency]
        if shown:
            return max(sorted(set(shown)), key=shown.count)
    return home_currency(None, packet.claims, packet.table.converted_currency)


def _inventory_lines(inventory: Inventory, packet: Packet) -> list[InventoryLine]:
    users: Mapping[str, list[str]] = defaultdict(list)
    for at, claim in enumerate(packet.claims):
        for name in (*claim.files, *packet.approvals.get(at, ())):
            users[whole_file(name, packet.paths)].append(f"{claim.receipt_id} {claim.employee}".strip())
    return inventory.lines(packet.attachments, {name: f"for {some(users[name], 3)}" for name in users})


class _Lines(Sequence[InventoryLine]):
    """Made when first asked for, since that waits for every file to be read."""

    def __init__(self, make: Callable[[], list[InventoryLine]]) -> None:
        self._make = make

    @cached_property
    def _lines(self) -> list[InventoryLine]:
        return self._make()

    def __getitem__(self, index: Any) -> Any:
        return self._lines[index]

    def __len__(self) -> int:
        return len(self._lines)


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
