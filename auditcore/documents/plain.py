"""Plain text, which is also what a file of no known format is tried as."""

import re

from auditcore.documents.document import Document, File, NoText, PageText, unknown_format
from auditcore.text.decoding import decode

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")


def read(file: File) -> Document:
    text = decode(file.data)
    start = text[:2000]
    has_controls = (
        not start.replace("\n", "").isprintable() and len(_CONTROL.findall(start)) > len(start) / 20
    )
    # Binary content can pass for UTF-16, and then comes out as one unbroken run of letters.
    if has_controls or (
        " " not in start and "\n" not in start and not start.isascii() and b"\0" in file.data
    ):
        is_damaged = file.is_named_as_picture or file.name.lower().endswith((".txt", ".md"))
        raise NoText("invalid", "the file is corrupt") if is_damaged else unknown_format()
    return Document([PageText(text, "text")])
