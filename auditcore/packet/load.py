"""Read a workspace's claims, rates and attachments."""

import gc
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from auditcore.model import Progress, no_progress
from auditcore.model.claims import InputChoices, Rate
from auditcore.model.packet import Packet
from auditcore.model.receipts import Receipt
from auditcore.packet.columns import claim_tables, read_claims
from auditcore.packet.files import is_attachment, match_files
from auditcore.packet.rates import read_rates
from auditcore.packet.sheet_roles import claims_among
from auditcore.packet.table import read_sheets
from auditcore.packet.table.grid import Cells
from auditcore.packet.workspace import ATTACHMENTS, RATES_FILE, Folder, claims_file, list_folder
from auditcore.receipts.batch import Attachments, Chunks, reading_ahead

_NO_CHOICES = InputChoices()


def load_packet(
    workspace: Path,
    reading: InputChoices = _NO_CHOICES,
    *,
    ocr: bool = True,
    progress: Progress = no_progress,
) -> Packet:
    """Everything under in/ but the policy. Unusable input raises `InputError` or `ColumnQuestion`."""
    with loading_packet(workspace, reading, ocr=ocr, workers=1, progress=progress) as packet:
        return packet


@contextmanager
def loading_packet(
    workspace: Path, reading: InputChoices, *, ocr: bool, workers: int, progress: Progress
) -> Iterator[Packet]:
    """As `load_packet`, but `workers` may still be reading attachments until the block ends."""
    with _collector_paused():
        folder = list_folder(workspace, progress)
        name = claims_file(folder)
    with reading_ahead({n: path for n, path in folder.files.items() if is_attachment(n)}, workers) as ahead:
        with _collector_paused():
            packet, attachments = _read(folder, name, reading, ocr, ahead, progress)
        del folder
        if not ahead:
            attachments.finish()
        yield packet
        attachments.finish()


def _read(
    folder: Folder, name: str, reading: InputChoices, ocr: bool, ahead: Chunks, progress: Progress
) -> tuple[Packet, Attachments]:
    hashes: dict[str, str] = {}

    def content(name: str) -> bytes:
        data = folder.read(name)
        hashes[name] = hashlib.sha256(data).hexdigest()
        return data

    def receipts() -> list[Receipt | None]:
        attachments.finish()
        return [attachments[each[0]].receipt if each else None for each in files]

    sheets = claims_among(read_sheets(name, content(name), reading.encoding, progress))
    tables = claim_tables(sheets, reading, folder.files, progress)
    del sheets
    matches = [
        match_files(each.grid, folder, Cells.of("", each.attachment_cells()), each.own_ids())
        for each in tables
    ]
    files = [files for each in matches for files in each.files]
    offered = [files for each in matches for files in each.offered]
    wanted = {name: folder.files[name] for each in matches for name in each.to_read}
    attachments = Attachments(wanted, ocr=ocr, ahead=ahead, progress=progress)
    claims, table, warnings = read_claims(tables, reading, files, offered, receipts, progress)
    rates: tuple[Rate, ...] = ()
    warnings += _folder_warnings(folder, name)
    if rates_file := folder.find(RATES_FILE):
        sheet = read_sheets(rates_file, content(rates_file), reading.encoding)[0]
        rates, more = read_rates(sheet, reading, tables[0].day_first)
        warnings += more
    return Packet(claims, table, attachments, rates, tuple(warnings), hashes, paths=folder.files), attachments


def _folder_warnings(folder: Folder, claims_name: str) -> list[str]:
    warnings = []
    if not any(map(is_attachment, folder.files)) and not (folder.path / ATTACHMENTS).exists():
        warnings.append(f"There is no in/{ATTACHMENTS}/ folder. Put the receipts there.")
    if claims_name.lower().endswith(".csv") and "receipts.xlsx" in folder.files:
        warnings.append(
            f"in/receipts.xlsx was not read, since there is also in/{claims_name}. Keep one of them."
        )
    for names, problem in (
        (folder.outside, "a link that leads outside in/ is never opened. Copy the file itself into in/"),
        (folder.unlisted, "the folder cannot be opened. Check its permissions"),
    ):
        if names:
            more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
            warnings.append(f"in/{min(names)}{more}: {problem}.")
    return warnings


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
