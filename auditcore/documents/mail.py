"""An e-mail's headers and body as text, and the files attached to it. A forward is the message inside it."""

import email
import re
from collections.abc import Iterator, Mapping
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import compat32
from functools import cache

from auditcore import vocabulary
from auditcore.documents.document import Document, File, PageText
from auditcore.documents.html import decode_as, read_page
from auditcore.text.decoding import decode

_HEADERS = ("From", "To", "Subject", "Date")
_HEADER_LINE = re.compile(r"\*?([^\W\d][\w -]{0,14}?) ?:\*?[ \t]*(.*)")
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)
_MOST_FORWARDS = 5
_LONGEST_NOTE = 80  # lines above a forwarded message, signature included


class _Part(Message):
    """A part whose forwarded message stays a file: the parser would take its base64 for headers."""

    def get_content_type(self) -> str:
        kind = super().get_content_type()
        return "application/x-mail" if kind.startswith("message/") else kind


def read(file: File) -> Document:
    data = file.data
    if b"\0" in data[:100]:  # saved from an editor as UTF-16
        data = decode(data).encode()
    # The older parser: the newer one raises all kinds of errors on malformed addresses.
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), _Part, policy=compat32)
    html, plain, enclosed = [], [], []
    for part in message.walk():
        content, kind = part.get_payload(decode=True), part.get_content_type()
        if not isinstance(content, bytes):
            continue
        if kind == "text/html" and not part.get_filename():
            html.append(decode_as(content, part.get_content_charset()))
        elif kind == "text/plain" and not part.get_filename():
            plain.append(decode_as(content, part.get_content_charset()).strip("\n") + "\n")
        else:
            name = "forwarded.eml" if kind == "application/x-mail" else part.get_filename() or ""
            enclosed.append(File(header_text(name), content))
    headers = {name: header_text(message.get(name, "")) for name in _HEADERS}
    return as_document(headers, "".join(html), "".join(plain), enclosed)


def as_document(headers: Mapping[str, str], html: str, plain: str, enclosed: list[File]) -> Document:
    """`html` and `plain` are the forms in which one message was sent."""
    shown = read_page(html, "mail")
    text, note = _innermost(headers, shown.pages[0].text or plain)
    other_form = (lambda: [PageText(_innermost(headers, plain)[0], "mail")]) if html and plain else None
    return Document([PageText(text, "mail")], note, (*enclosed, *shown.enclosed), other_form)


def header_text(value: str) -> str:
    try:
        pieces = decode_header(value)
    except (HeaderParseError, ValueError):
        return ""
    text = "".join(
        decode_as(piece, charset) if isinstance(piece, bytes) else piece for piece, charset in pieces
    )
    return " ".join(text.split())


def _innermost(headers: Mapping[str, str], body: str) -> tuple[str, str]:
    """The message that was first sent, and the notes of those who forwarded it, the last one last."""
    notes: list[str] = []
    while len(notes) < _MOST_FORWARDS and (forward := _forward(headers.get("Subject", ""), body)):
        note, inner_headers, body = forward
        notes.insert(0, _as_text(headers, note))
        headers = {"Subject": headers.get("Subject", ""), **inner_headers}
    return _as_text(headers, body), "\f\n".join(notes)


def _as_text(headers: Mapping[str, str], body: str) -> str:
    lines = "".join(f"{name}: {headers[name]}\n" for name in _HEADERS if headers.get(name))
    return f"{lines}\n{body}".strip("\n") + "\n"


def _forward(subject: str, body: str) -> tuple[str, dict[str, str], str] | None:
    """The note, and the headers and body below it. A reply quotes a message in the same way, and is none."""
    words = vocabulary.load("mail")
    prefix = subject.partition(":")[0].strip("[ ").casefold()
    if prefix in words["reply_prefixes"]:
        return None
    is_forward = prefix in words["forward_prefixes"]
    lines = _QUOTING.sub("", body).split("\n")
    for start, line in enumerate(lines[:_LONGEST_NOTE]):
        is_forward |= line.strip("-_=*: ").casefold() in words["forward_marks"]
        found = list(_header_lines(lines, start)) if is_forward else []
        headers = {name: value for name, value, _ in found}
        if "From" in headers and len(headers) > 1:
            return "\n".join(lines[:start]), headers, "\n".join(lines[found[-1][2] :]).lstrip("\n")
    return None


def _header_lines(lines: list[str], start: int) -> Iterator[tuple[str, str, int]]:
    """The quoted headers from `start` on, each with its English name and the line after it."""
    seen = set()
    for at, line in enumerate(lines[start : start + 12], start):
        match = _HEADER_LINE.fullmatch(line.strip())
        name = _header_names().get(match[1].casefold()) if match else None
        if match and name and name not in seen:
            seen.add(name)
            yield name, " ".join(match[2].split()), at + 1
        elif not (seen and "@" in line and not match):  # else a long list of addresses goes on
            return


@cache
def _header_names() -> dict[str, str]:
    return {word: name for name, words in vocabulary.load("mail")["headers"].items() for word in words}
