"""How large a file may be, and the checks that refuse a larger one before any work is done on it."""

import io
import os
import stat
from pathlib import Path

from auditcore.documents.document import NoText
from auditcore.model.receipts import Source

MOST_BYTES = 50 * 1024 * 1024
MOST_TEXT = 2 * 1024 * 1024
MOST_PAGES = 200
MOST_PIXELS = 100_000_000
_MOST_PACKED_FILES = 10_000
_MOST_UNPACKED = 2 * 1024**3
_PROLOG = 1 << 16  # bytes of a packed file in which a document type is looked for

# Without O_NONBLOCK, opening a named pipe would wait for ever.
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


def over_limit(limit: str, source: Source = "text") -> NoText:
    return NoText("unread", f"the file is over the limit of {limit}", source)


def read_file(path: Path | str) -> bytes:
    """By descriptor, which costs half as much as a file object. Raises `OSError` or `NoText`."""
    descriptor = os.open(path, _READ_ONLY)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise NoText("unread", "it is not an ordinary file")
        if status.st_size > MOST_BYTES:
            raise over_limit("50 MB")
        data = os.read(descriptor, status.st_size)
        while len(data) < status.st_size and (more := os.read(descriptor, status.st_size - len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)


def check_length(characters: int, source: Source = "text") -> None:
    if characters > MOST_TEXT:
        raise over_limit("2 MB of text", source)


def check_xml(data: bytes) -> None:
    if b"<!ENTITY" in data.replace(b"\0", b""):  # in UTF-16 too
        raise NoText("unread", "the file's XML declares entities, which are never expanded")


def check_archive(data: bytes) -> None:
    """For a format that is a zip of XML. A damaged one raises what `zipfile` raises."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if len(members) > _MOST_PACKED_FILES:
            raise over_limit("10,000 packed files")
        if sum(member.file_size for member in members) > _MOST_UNPACKED:
            raise over_limit("2 GB unpacked")
        for member in members:
            with archive.open(member) as stream:
                check_xml(stream.read(_PROLOG))
