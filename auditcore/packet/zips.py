"""Zips, unpacked into the cache under names of our own, so that no name in a zip leads anywhere."""

import contextlib
import hashlib
import io
import os
import re
import shutil
import time
import uuid
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from auditcore.errors import InputError, WriteError
from auditcore.folders import cache_folder

MOST_FILES, MOST_BYTES, DEEPEST = 10_000, 2_000_000_000, 3
_LONGEST_LISTING = 6_000_000  # bytes; zipfile takes ten times a listing's size in memory
_KEPT_FOR = 30 * 24 * 3600  # seconds after a zip was last opened
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError, OSError)


def is_zip(name: str) -> bool:
    return name[-4:].lower() == ".zip"


class Unpacking:
    """One zip of in/, with the zips inside it: the limits hold for them together."""

    def __init__(self, name: str, path: str, is_wanted: Callable[[str], bool]) -> None:
        self.files: dict[str, str] = {}  # name below in/ -> the path to open
        self.failed: list[str] = []  # damaged, locked by a password, or packed in a rare way
        self._name, self._is_wanted, self._count, self._size = name, is_wanted, 0, 0
        # All is listed first, so that a refusal comes before the long work.
        with contextlib.ExitStack() as self._open:
            for member in self._listed(name, path, 1):
                self._unpack(*member)

    def _listed(self, name: str, path: str, depth: int) -> list[tuple[str, zipfile.ZipFile, int, Path]]:
        if depth > DEEPEST:
            raise self._refusal(f"{DEEPEST} zips inside one another")
        try:
            archive = zipfile.ZipFile(self._open.enter_context(_Guarded(io.FileIO(path))))
            place = _place_for(path, archive)
        except _LongListing:
            raise self._refusal(f"{MOST_FILES:,} files") from None
        except _DAMAGED:
            self.files[name] = path
            self.failed.append(name)
            return []
        entries = {n: entry for n, entry in enumerate(archive.infolist()) if entry.filename[-1:] not in "/\\"}
        self._count += len(entries)
        self._size += sum(entry.file_size for entry in entries.values())
        if self._count > MOST_FILES or self._size > MOST_BYTES:
            raise self._refusal(f"{MOST_FILES:,} files" if self._count > MOST_FILES else "2 GB unpacked")
        members = []
        for number, entry in entries.items():
            member = f"{name}/{_name_of(entry)}", archive, number, place
            if not self._is_wanted(member[0]):
                continue
            if not is_zip(member[0]):
                members.append(member)
            elif inner := self._unpack(*member):
                members += self._listed(inner, self.files.pop(inner), depth + 1)
        return members

    def _unpack(self, name: str, archive: zipfile.ZipFile, number: int, place: Path) -> str | None:
        entry = archive.infolist()[number]
        if name in self.files:  # a zip may hold one name twice
            name = re.sub(r"(\.\w+)?\Z", rf" ({number})\1", name, count=1)
        target = place / f"{number}{''.join(re.findall(r'[.][A-Za-z0-9]{1,5}$', name))}"
        if not target.exists() and not _written(archive, entry, target):
            self.failed.append(name)
            return None
        self.files[name] = str(target)
        return name

    def _refusal(self, limit: str) -> InputError:
        remedy = "Split it, or take it out of the folder"
        return InputError(f"in/{self._name}", f"the zip is over the limit of {limit}", remedy)


class _LongListing(Exception):
    pass


class _Guarded(io.BufferedReader):
    """zipfile reads a whole listing at once, before its files can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LONGEST_LISTING:
            raise _LongListing
        return super().read(size)


def _name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        name = name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    return "/".join(part for part in re.split(r"[/\\]", name) if part.strip(".")) or "unnamed"


def _place_for(path: str, archive: zipfile.ZipFile) -> Path:
    """A folder of the cache that only this zip, as it is today, unpacks to."""
    content = (
        os.path.realpath(path),
        [(each.filename, each.CRC, each.file_size) for each in archive.infolist()],
    )
    place = cache_folder() / "zips" / hashlib.sha256(ascii(content).encode()).hexdigest()[:32]
    with contextlib.suppress(OSError):
        os.utime(place)
    return place


def _written(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> bool:
    # The other methods unpack without bound, whatever size the listing states.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return False
    staged = target.with_name(uuid.uuid4().hex)
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with staged.open("wb") as stream:
            is_whole = _copied(archive, entry, stream.write)
        if is_whole:
            staged.replace(target)
    except OSError as error:
        raise WriteError(target.parent, error) from error
    finally:
        with contextlib.suppress(OSError):
            staged.unlink()
    return is_whole


def _copied(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, write: Callable[[bytes], int]) -> bool:
    """A failure to read is the zip's, and a failure to write is the disk's."""
    source = None
    while True:
        try:
            source = source or archive.open(entry)
            piece = source.read(1 << 20)
        except _DAMAGED:
            return False
        if not piece:
            return True
        write(piece)


@cache  # once a process is enough
def forget_old_zips() -> None:
    """Receipts are personal, so their copies do not stay in the cache for ever."""
    with contextlib.suppress(OSError):
        for place in (cache_folder() / "zips").iterdir():
            if place.stat().st_mtime < time.time() - _KEPT_FOR:
                shutil.rmtree(place)
