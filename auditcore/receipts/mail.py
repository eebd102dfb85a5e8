"""An e-mail's headers and body as text, and the files attached to it."""

import email
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import NamedTuple

from auditcore.receipts.markup import decode_as, visible_text


class Mail(NamedTuple):
    headers: str
    bodies: list[str]  # the same message in each form that it was sent in, HTML first
    files: list[tuple[str, bytes]]  # name and content


def read_mail(data: bytes) -> Mail:
    # The default, older parser: the newer one raises all kinds of errors on malformed addresses.
    message = email.message_from_bytes(data)
    values = ((name, _header(message, name)) for name in ("From", "Subject", "Date"))
    headers = "".join(f"{name}: {value}\n" for name, value in values if value)
    forms: dict[str, list[str]] = {"text/html": [], "text/plain": []}
    files = []
    for part in message.walk():  # into forwarded messages too
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            continue
        kind = part.get_content_type()
        if kind in forms and not part.get_filename():
            text = decode_as(content, part.get_content_charset())
            forms[kind].append(visible_text(text) if kind == "text/html" else text.strip("\n") + "\n")
        else:
            files.append((part.get_filename() or "", content))
    return Mail(headers, ["".join(texts) for texts in forms.values() if texts] or [""], files)


def _header(message: Message, name: str) -> str:
    try:
        pieces = decode_header(message.get(name, ""))
    except HeaderParseError:
        return ""
    text = "".join(
        decode_as(piece, charset) if isinstance(piece, bytes) else piece for piece, charset in pieces
    )
    return " ".join(text.split())
