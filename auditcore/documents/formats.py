"""The table of formats. A new one is a module with `read(file) -> Document`, and a row here."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditcore.documents.document import Document, File, NoText, unknown_format
from auditcore.documents.limits import read_file

if TYPE_CHECKING:
    from PIL.Image import Image


class Format(NamedTuple):
    name: str  # its module in this package, which is imported on first use
    start: bytes  # a pattern for the start of its content
    suffixes: str  # for a file whose start fits no format


_SPACE = rb"(?:\xef\xbb\xbf)?\s*+"
_XML_PROLOG = _SPACE + rb"(?:<\?[^>]*>\s*|<!--(?s:.*?)-->\s*)*+"
_HEADERS = _SPACE + rb"(?:From .*\n)?(?:[\w-]++:.*\n(?:[ \t].*\n)*+)*?"

FORMATS = (
    Format("pdf", rb"%PDF-", ""),
    Format(
        "photo",
        rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II[*+]\0|MM\0[*+]|BM(?s:.{4})\0{4}|RIFF(?s:.{4})WEBP"
        rb"|(?s:.{4})ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avif)",
        "",
    ),
    Format("word", rb"PK\x03\x04", ""),
    Format("outlook", rb"\xd0\xcf\x11\xe0", ""),
    Format("mail", _HEADERS + rb"(?i:mime-version|delivered-to|return-path|content-type):", "eml mht mhtml"),
    Format("html", _XML_PROLOG + rb"<(?i:!doctype html|html)", "html htm xhtml"),
    Format("invoice", _SPACE + rb"<\?xml|" + _XML_PROLOG + rb"<(?:\w+:)?\w*(?:Invoice|CreditNote)\s", "xml"),
    Format(
        "unknown",
        rb"\{\\rtf|(?s:.{4})ftyp",
        "doc docx xls xlsx ppt pptx odt ods rtf pages msg zip svg xps pkpass heic heif avif",
    ),
)

_START = re.compile(b"|".join(b"(?P<%b>%b)" % (each.name.encode(), each.start) for each in FORMATS))
_BY_SUFFIX = {suffix: each.name for each in FORMATS for suffix in each.suffixes.split()}
_START_LENGTH = 20_000  # bytes; a mail's routing headers are long


def format_of(data: bytes, name: str) -> str:
    """The name of a format, or "plain". The content decides where it can, since files are often misnamed."""
    if (found := _START.match(data, 0, _START_LENGTH)) and found.lastgroup:
        return found.lastgroup
    suffix = name.rpartition(".")[2].lower()
    if suffix == "pdf" and b"%PDF-" in data[:1024]:  # viewers allow a server's stray output before it
        return "pdf"
    return _BY_SUFFIX.get(suffix, "plain")


def read_document(file: File) -> Document:
    """Raises `NoText`."""
    return _reader(format_of(file.data, file.name))(file)


def picture(path: Path, page: int = 1) -> "Image | None":
    """A photo the right way up, or a page of a PDF or TIFF; None for a file that cannot be drawn."""
    try:
        draw = read_document(File(path.name, read_file(path))).picture
        return draw(page - 1) if draw else None
    except (OSError, NoText):
        return None


@cache
def _reader(name: str) -> Callable[[File], Document]:
    if name == "unknown":
        raise unknown_format()
    read: Callable[[File], Document] = import_module(f"{__package__}.{name}").read
    return read
