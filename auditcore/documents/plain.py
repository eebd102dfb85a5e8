"""Plain text, which is also what a file of no known format is tried as."""

import re

from auditcore.documents.document import Document, File, NoText, Page, unknown_format
from auditcore.text.decoding import decode

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
# Binary content under one of these names is a damaged file, and not one of another format.
_KNOWN_SUFFIXES = ("txt", "md", "pdf", "jpg", "jpeg", "png", "gif", "tif", "tiff", "bmp", "webp")


def read(file: File) -> Document:
    text = decode(file.data)
    start = text[:2000]
    if not start.replace("\n", "").isprintable() and len(_CONTROL.findall(start)) > len(start) / 20:
        raise NoText("invalid", "the file is corrupt") if file.suffix in _KNOWN_SUFFIXES else unknown_format()
    return Document([Page(text, "text")])
