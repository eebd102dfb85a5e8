"""HTML to the lines that a browser would show. Nothing that it links to is fetched."""

import base64
import binascii
import html
import re

from auditcore.text.decoding import decode

# Each alternative ends at the end of the text if it is never closed, so the scan is linear.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|title)\b.*?(?:</\1\s*>|\Z)|<(/?)([a-z!?][a-z0-9:]*)[^>]*(?:>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = frozenset({
    "p", "div", "br", "tr", "li", "ul", "ol", "dt", "table", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre",
    "section", "header", "footer", "article", "blockquote", "address",
})  # fmt: skip
_CELLS = frozenset({"td", "th", "dd"})
_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u2060\ufeff]")
_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]{3,20})""", re.IGNORECASE)
_EMBEDDED = re.compile(r"data:(?:image/(?:png|jpeg|webp)|application/pdf);base64,([A-Za-z0-9+/=\s]+)")


def decode_html(data: bytes) -> str:
    """As UTF-8 where it is that; else in the character set that the page declares."""
    declared = _CHARSET.search(data, 0, 2000)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decode_as(data, declared[1].decode() if declared else None)


def decode_as(data: bytes, charset: str | None) -> str:
    """In the declared character set, or like any text file where that is unknown or untrue."""
    try:
        return decode(data.decode(charset).encode() if charset else data)
    except (LookupError, ValueError):
        return decode(data)


def visible_text(page: str) -> str:
    """Blocks become lines, and the cells of a row share one."""
    pieces, position, preformatted = [], 0, False
    for tag in _MARKUP.finditer(page + "<br>"):
        text = page[position : tag.start()]
        pieces.append(html.unescape(text if preformatted else re.sub(r"\s+", " ", text)))
        name, position = (tag[3] or "").lower(), tag.end()
        pieces.append("\n" if name in _BLOCKS else "\t" if name in _CELLS else "")
        if name == "pre":
            preformatted = not tag[2]
    lines = _INVISIBLE.sub("", "".join(pieces)).splitlines()
    rows = ("  ".join(filter(None, map(str.strip, line.split("\t")))) for line in lines)
    return "".join(row + "\n" for row in rows if row)


def embedded_files(page: str) -> list[bytes]:
    """The pictures and PDFs that a saved page carries inside itself."""
    files = []
    for match in _EMBEDDED.finditer(page):
        try:
            files.append(base64.b64decode(match[1]))
        except binascii.Error:
            continue  # a broken picture leaves the page's text good
    return files
