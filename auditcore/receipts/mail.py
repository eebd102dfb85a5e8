"""An e-mail's headers and body as text, and the files attached to it."""

import email
import email.policy
from email.message import EmailMessage
from typing import NamedTuple

from auditcore.decoding import decode
from auditcore.receipts.markup import visible_text


class Mail(NamedTuple):
    headers: str
    bodies: list[str]  # the same message in each form that it was sent in, HTML first
    files: list[tuple[str, bytes]]  # name and content


def read_mail(data: bytes) -> Mail:
    message = email.message_from_bytes(data, policy=email.policy.default)
    values = ((name, " ".join(str(message.get(name, "")).split())) for name in ("From", "Subject", "Date"))
    headers = "".join(f"{name}: {value}\n" for name, value in values if value)
    forms: dict[str, list[str]] = {"text/html": [], "text/plain": []}
    files = []
    for part in message.walk():  # into forwarded messages too
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            continue
        kind = part.get_content_type()
        if kind in forms and not part.get_filename():
            text = _text(part, content)
            forms[kind].append(visible_text(text) if kind == "text/html" else text.strip("\n") + "\n")
        else:
            files.append((part.get_filename() or "", content))
    return Mail(headers, ["".join(texts) for texts in forms.values() if texts] or [""], files)


def _text(part: EmailMessage, content: bytes) -> str:
    try:
        return decode(content.decode(part.get_content_charset() or "utf-8").encode())
    except (LookupError, ValueError):
        return decode(content)
