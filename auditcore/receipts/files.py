"""One file on disk to an attachment. A bad file is a problem on its claim, never an exception."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from auditcore.model.receipts import Attachment, Problem, Receipt
from auditcore.receipts.formats import digest_of, read_bytes
from auditcore.receipts.limits import MOST_BYTES, NoText, over_limit

# Without O_NONBLOCK, opening a named pipe would wait for ever.
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_OPENED_AHEAD = 1 << 20  # bytes


def read_attachment(path: Path | str, name: str, *, ocr: bool = True) -> Attachment:
    """With `ocr=False`, a picture that is not in the cache comes back at once as "pending"."""
    return _attachment(name, _opened(path), ocr)


def read_many(files: Iterable[tuple[str, str]]) -> Iterator[Attachment]:
    """Names and paths, without OCR. Opening a run of files first is faster: system calls spoil the caches."""
    opened: list[tuple[str, bytes | Problem]] = []
    size = 0
    for name, path in files:
        opened.append((name, data := _opened(path)))
        size += len(data) if isinstance(data, bytes) else 0
        if size > _OPENED_AHEAD:
            yield from (_attachment(*each, ocr=False) for each in opened)
            opened, size = [], 0
    yield from (_attachment(*each, ocr=False) for each in opened)


def _opened(path: Path | str) -> bytes | Problem:
    try:
        return _content(path)
    except NoText as failure:
        return failure.problem
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        return Problem("unread", f"the file could not be opened ({cause})")


def _attachment(name: str, data: bytes | Problem, ocr: bool) -> Attachment:
    if isinstance(data, Problem):
        return _without_text(name, "", data)
    try:
        text, source, receipt = read_bytes(data, name, ocr)
    except Exception as error:  # a library may fail in any way on a strange file; the packet goes on
        problem = Problem("unread", f"the file could not be read ({type(error).__name__})")
        return _without_text(name, digest_of(data), problem)
    return Attachment(name, text, source, digest_of(data), receipt)


def _without_text(name: str, digest: str, problem: Problem) -> Attachment:
    """A file that was not read gets a digest from its name, so that no two of them look like copies."""
    digest = digest or digest_of(b"unread:" + name.encode(errors="replace"))
    return Attachment(name, "", "text", digest, Receipt(problem=problem))


def _content(path: Path | str) -> bytes:
    """By descriptor, which costs half as much as a file object."""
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
