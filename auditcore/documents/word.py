"""Word documents, by way of HTML. Pasted pictures come along as enclosed files."""

import io
import re
import zipfile

import mammoth
from defusedxml.ElementTree import fromstring

from auditcore.documents.document import Document, File, NoText, PageText, unknown_format
from auditcore.documents.html import read_page
from auditcore.documents.limits import MOST_BYTES, check_archive, check_xml, over_limit

_MOST_XML = 10 * 1024 * 1024  # bytes; the converter takes about a second and 60 MB for each million
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""


def read(file: File) -> Document:
    try:
        letterhead = _checked_letterhead(file.data)
        page = mammoth.convert_to_html(io.BytesIO(file.data), style_map=_STYLES).value
    except NoText:
        raise
    except Exception:  # the converter fails in many ways, also on documents that Word opens
        raise NoText("unread", "the file does not open as a Word document") from None
    document = read_page(page, "word")
    return document._replace(pages=[PageText(letterhead + document.pages[0].text, "word")])


def _checked_letterhead(data: bytes) -> str:
    """The page headers, which the converter leaves out: on an invoice they name the seller."""
    check_archive(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        if not any(name.startswith("word/") for name in sizes):
            raise unknown_format()
        markup = [name for name in sizes if name.endswith((".xml", ".rels"))]
        if sum(sizes[name] for name in markup) > _MOST_XML:
            raise over_limit("10 MB of XML")
        if sum(sizes.values()) > 2 * MOST_BYTES:
            raise over_limit("100 MB unpacked")
        lines = []
        for name in sorted(markup):
            check_xml(content := archive.read(name))
            if re.fullmatch(r"word/header\d*\.xml", name):
                paragraphs = fromstring(content).iterfind(".//{*}p")
                lines += ["".join(run.text or "" for run in each.iterfind(".//{*}t")) for each in paragraphs]
    return "".join(line + "\n" for line in dict.fromkeys(lines) if line.strip())
