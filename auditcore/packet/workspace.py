"""The workspace's in/ folder: which files it holds, and whether they have changed."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from auditcore.errors import InputError
from auditcore.model import Progress, no_progress
from auditcore.packet.table.limits import PROGRESS_EVERY, check_bytes
from auditcore.text.decoding import decode

ATTACHMENTS = "receipt_texts"
CLAIMS_FILES = ("receipts.csv", "receipts.xlsx")
RATES_FILE = "rates.csv"
POLICY_FILE = "policy.md"

_EXPECTED = (
    "A workspace holds in/receipts.csv, in/policy.md and in/receipt_texts/. "
    "Name such a folder, or try `expense-review demo`"
)
_SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "@eadir"}


@dataclass
class Folder:
    """Everything below in/, by its path there with forward slashes."""

    path: Path
    files: dict[str, str] = field(default_factory=dict)  # name -> the path to open
    outside: list[str] = field(default_factory=list)  # links that lead out of in/
    unlisted: list[str] = field(default_factory=list)  # folders that could not be opened

    def find(self, name: str) -> str | None:
        """The name of a file directly in in/, in any letter case."""
        if any(link.lower() == name for link in self.outside):
            remedy = "Copy the file itself into in/"
            raise InputError(self.path / name, "this is a link that leads outside in/", remedy)
        if name in self.files:
            return name
        return next((file for file in self.files if len(file) == len(name) and file.lower() == name), None)

    def read(self, name: str) -> bytes:
        path = Path(self.files[name])
        try:
            check_bytes(f"in/{name}", path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            remedy = "Check its permissions, and close any program that has locked it"
            raise InputError(f"in/{name}", f"the file cannot be read ({error.strerror})", remedy) from error


def inputs_folder(workspace: Path) -> Path:
    """A folder without in/ is itself taken as in/."""
    return workspace / "in" if os.path.isdir(workspace / "in") else workspace  # noqa: PTH112


def list_folder(workspace: Path, progress: Progress = no_progress) -> Folder:
    folder = Folder(workspace / "in")
    if not os.path.isdir(workspace):  # noqa: PTH112 (Path.is_dir raises where permission is missing)
        raise InputError(workspace, "there is no such folder", _EXPECTED)
    if not os.path.isdir(folder.path):  # noqa: PTH112
        raise InputError(workspace, "there is no in/ folder here", _EXPECTED)
    for name, entry in _walk(folder):
        folder.files[name] = entry.path
        if len(folder.files) % PROGRESS_EVERY == 0:
            progress("Listing files", len(folder.files), 0)
    if "" in folder.unlisted:
        raise InputError(folder.path, "the folder cannot be opened", "Check its permissions")
    folder.files = {name: folder.files[name] for name in sorted(folder.files)}
    return folder


def claims_file(folder: Folder) -> str:
    for name in CLAIMS_FILES:
        if found := folder.find(name):
            return found
    tables = [name for name in folder.files if name.lower().endswith((".csv", ".xlsx", ".xls", ".tsv"))]
    tables = [name for name in tables if "/" not in name and name.lower() != RATES_FILE]
    remedy = "Save the claims as in/receipts.csv or in/receipts.xlsx"
    if tables:
        remedy += f"; if they are in {tables[0]}, rename it"
    raise InputError(folder.path / CLAIMS_FILES[0], "there is no claims file", remedy)


def input_stamp(workspace: Path) -> str:
    """A digest of the names, sizes and modification times under in/. It opens no file."""
    stamps = []
    for name, entry in _walk(Folder(workspace / "in")):
        try:
            status = entry.stat()
        except OSError:
            continue  # removed since it was listed
        stamps.append(f"{name}\0{status.st_size}\0{status.st_mtime_ns}")
    return hashlib.sha256("\0".join(sorted(stamps)).encode(errors="backslashreplace")).hexdigest()


def _walk(folder: Folder) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each regular file. Only links are resolved, and each linked folder is entered once."""
    root = Path(os.path.realpath(folder.path))
    pending = [("", str(root))]
    entered = {root}
    while pending:
        prefix, path = pending.pop()
        try:
            with os.scandir(path) as listing:
                entries = [entry for entry in listing if not _is_hidden(entry.name)]
        except OSError:
            folder.unlisted.append(prefix.rstrip("/"))
            continue
        for entry in entries:
            name = prefix + _printable(entry.name)
            if entry.is_symlink():
                target = Path(os.path.realpath(entry.path))
                if not target.is_relative_to(root):
                    folder.outside.append(name)
                    continue
                if not os.path.exists(target) or target in entered or Path(path).is_relative_to(target):  # noqa: PTH110
                    continue
                if target.is_dir():
                    entered.add(target)
            if entry.is_file():
                yield name, entry
            elif entry.is_dir():
                pending.append((f"{name}/", entry.path))


def _is_hidden(name: str) -> bool:
    """Also the lock and backup files that editors leave beside an open file."""
    return (
        name.startswith((".", "~$"))
        or name.endswith(("~", ":Zone.Identifier"))
        or name.lower() in _SYSTEM_FILES
    )


def _printable(name: str) -> str:
    """An archive made on Windows may unpack to names that are not UTF-8."""
    return name if name.isascii() else decode(os.fsencode(name))
