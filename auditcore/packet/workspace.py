"""The workspace's in/ folder: which files it holds, and whether they have changed."""

import hashlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from auditcore.errors import InputError
from auditcore.model import Progress, no_progress
from auditcore.packet.table.limits import PROGRESS_EVERY, check_bytes
from auditcore.text import some
from auditcore.text.decoding import decode

ATTACHMENTS = "receipt_texts"
EXPECTED = "Name a folder that holds the claims, the policy and the receipts, or try `expense-review demo`"

_SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "@eadir"}
_OUR_FOLDERS = ("out", "review")
_JUNCTION = 0xA0000003  # Windows' other kind of link
_NOT_OPENED = {
    "link": "a link that leads outside in/ is never opened. Copy the file itself into in/",
    "folder": "the folder cannot be opened. Check its permissions",
    "zip": "could not be unpacked, since the zip is damaged or has a password. Unpack it into in/ yourself",
}


@dataclass
class Folder:
    """Everything below in/, by its path there with forward slashes. A zip counts as a folder."""

    path: Path
    left_out: tuple[str, ...] = ()  # its own folders that hold no input
    files: dict[str, str] = field(default_factory=dict)  # name -> the path to open
    unopened: dict[str, str] = field(default_factory=dict)  # name -> why
    hashes: dict[str, str] = field(default_factory=dict)  # of the files that were read

    def find(self, name: str) -> str | None:
        """The name of a file directly in in/, in any letter case."""
        if any(each.lower() == name and why == _NOT_OPENED["link"] for each, why in self.unopened.items()):
            remedy = "Copy the file itself into in/"
            raise InputError(self.path / name, "this is a link that leads outside in/", remedy)
        if name in self.files:
            return name
        return next((file for file in self.files if len(file) == len(name) and file.lower() == name), None)

    def read(self, name: str) -> bytes:
        path = Path(self.files[name])
        try:
            check_bytes(f"in/{name}", path.stat().st_size)
            data = path.read_bytes()
        except OSError as error:
            remedy = "Check its permissions, and close any program that has locked it"
            raise InputError(f"in/{name}", f"the file cannot be read ({error.strerror})", remedy) from error
        self.hashes[name] = hashlib.sha256(data).hexdigest()
        return data

    def warnings(self) -> Iterator[str]:
        for problem in _NOT_OPENED.values():
            if names := sorted(f"in/{name}" for name, why in self.unopened.items() if why == problem):
                yield f"{some(names, 3)}: {problem}."


def is_in_usual_place(name: str) -> bool:
    return name[: len(ATTACHMENTS) + 1].lower() == f"{ATTACHMENTS}/"


def inputs_folder(workspace: Path) -> Path:
    """A folder without in/ is itself taken as in/."""
    return workspace / "in" if os.path.isdir(workspace / "in") else workspace  # noqa: PTH112


def list_folder(workspace: Path, unused: Collection[str] = (), progress: Progress = no_progress) -> Folder:
    """Zips are unpacked, unless they are among the `unused`."""
    if not os.path.isdir(workspace):  # noqa: PTH112 (Path.is_dir raises where permission is missing)
        raise InputError(workspace, "there is no such folder", EXPECTED)
    folder = _folder(workspace)
    for name, entry in _walk(folder):
        if name[-4:].lower() == ".zip" and name not in unused:
            progress("Unpacking zips", len(folder.files), 0)
            _unpack(folder, name, entry.path)
            continue
        folder.files[name] = entry.path
        if len(folder.files) % PROGRESS_EVERY == 0:
            progress("Listing files", len(folder.files), 0)
    if "" in folder.unopened:
        raise InputError(folder.path, "the folder cannot be opened", "Check its permissions")
    folder.files = {name: folder.files[name] for name in sorted(folder.files)}
    return folder


def input_stamp(workspace: Path) -> str:
    """A digest of the names, sizes and modification times under in/. It opens no file."""
    stamps = []
    for name, entry in _walk(_folder(workspace)):
        try:
            status = entry.stat()
        except OSError:
            continue  # removed since it was listed
        stamps.append(f"{name}\0{status.st_size}\0{status.st_mtime_ns}")
    return hashlib.sha256("\0".join(sorted(stamps)).encode(errors="backslashreplace")).hexdigest()


def _folder(workspace: Path) -> Folder:
    path = inputs_folder(workspace)
    return Folder(path, _OUR_FOLDERS if path == workspace else ())


def _unpack(folder: Folder, name: str, path: str) -> None:
    from auditcore.packet import zips

    unpacked = zips.Unpacking(name, path, lambda member: not any(map(_is_hidden, member.split("/"))))
    folder.files |= unpacked.files
    folder.unopened |= dict.fromkeys(unpacked.failed, _NOT_OPENED["zip"])
    zips.forget_old_zips()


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
            folder.unopened[prefix.rstrip("/")] = _NOT_OPENED["folder"]
            continue
        for entry in entries:
            name = prefix + _printable(entry.name)
            if _is_link(entry) and not _is_followed(entry, name, folder, root, entered):
                continue
            if entry.is_file():
                yield name, entry
            elif entry.is_dir() and name.lower() not in folder.left_out:
                pending.append((f"{name}/", entry.path))


def _is_link(entry: os.DirEntry[str]) -> bool:
    if os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION:
        return True
    return entry.is_symlink()


def _is_followed(link: os.DirEntry[str], name: str, folder: Folder, root: Path, entered: set[Path]) -> bool:
    target = Path(os.path.realpath(link.path))
    if not target.is_relative_to(root):
        folder.unopened[name] = _NOT_OPENED["link"]
        return False
    if not os.path.exists(target) or target in entered or Path(link.path).is_relative_to(target):  # noqa: PTH110
        return False
    if target.is_dir():
        entered.add(target)
    return True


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
