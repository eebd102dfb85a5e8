"""One file on disk to an attachment. A bad file is a problem on its claim, never an exception."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from auditcore.documents import File, NoText, read_file
from auditcore.model.receipts import Attachment, Problem, Receipt
from auditcore.receipts.contents import read_contents

_OPENED_AHEAD = 1 << 20  # bytes


def read_attachment(path: Path | str, name: str, *, ocr: bool = True) -> Attachment:
    """With `ocr=False`, a picture that is not in the cache comes back at once as "pending"."""
    return _attachment(name, _opened(path), ocr)


def split(attachment: Attachment) -> list[Attachment]:
    """The receipts in a file that holds several, else the file alone."""
    return list(attachment.parts) or [attachment]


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
        return read_file(path)
    except NoText as failure:
        return failure.problem
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        return Problem("unread", f"the file could not be opened ({cause})")


def _attachment(name: str, data: bytes | Problem, ocr: bool) -> Attachment:
    if isinstance(data, Problem):  # its digest is from its name, so that no two such files look like copies
        return Attachment(name, "", "text", _digest_of_text(f"unread:{name}"), Receipt(problem=data))
    digest = hashlib.sha256(data).hexdigest()
    try:
        text, source, receipt, parts = read_contents(File(name, data), ocr)
    except Exception as error:  # a library may fail in any way on a strange file; the packet goes on
        problem = Problem("unread", f"the file could not be read ({type(error).__name__})")
        return Attachment(name, "", "text", digest, Receipt(problem=problem))
    if not parts:
        return Attachment(name, text, source, digest, receipt)
    own = (
        Attachment(name + at, p.text, p.source, _digest_of_text(digest + at), p.receipt) for at, p in parts
    )
    return Attachment(name, text, source, digest, receipt, tuple(own))


def _digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
