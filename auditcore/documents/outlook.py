"""Outlook's own .msg files."""

import io
from email.utils import format_datetime

from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from auditcore.documents.document import Document, File, NoText, unknown_format
from auditcore.documents.mail import as_document, header_text

_PROPERTIES = "__properties_version1.0"
_INNER_HEADER = 24  # bytes before the properties of a message that is attached to another; else 32


def read(file: File) -> Document:
    try:
        with OleFileIO(io.BytesIO(file.data)) as container:
            if not container.exists(_PROPERTIES):  # .doc and .xls have the same container
                raise unknown_format()
            return _message(Storage.from_ole(container), is_inner=False)
    except NoText:
        raise
    except Exception:  # the libraries fail in many ways, also on messages that Outlook opens
        raise NoText("unread", "the file does not open as an Outlook message", "mail") from None


def _message(storage: Storage, is_inner: bool) -> Document:
    message = Message(storage)
    if is_inner:  # the library knows only the outer message's layout
        vars(message)["_properties"] = Properties(storage, _INNER_HEADER)
    enclosed, forwards = [], []
    for each in storage.iter_attachment_storages():
        forwards += [_message(inner, is_inner=True) for inner in each.storages if _is_message(inner)]
        attachment = Attachment(each)
        if content := attachment.file_bytes:
            enclosed.append(File(attachment.file_name or "", content))
    html, plain = message.html_body or "", (message.body or "").replace("\r\n", "\n")
    if not (html or plain or enclosed or forwards):
        raise NoText("unread", "the message has no text or HTML body", "mail")
    document = as_document(_headers(message), html, plain, enclosed)
    return document._replace(enclosed=(*document.enclosed, *forwards))


def _is_message(storage: Storage) -> bool:
    return any(stream.name == _PROPERTIES for stream in storage.streams)


def _headers(message: Message) -> dict[str, str]:
    """The date as it was sent, where that is kept: Outlook's own is in UTC, and may be another day."""
    sent, recipients = message.sent_date, message.recipients
    return {
        "From": header_text(message.sender or ""),
        "To": ", ".join(f"{each.name} <{each.email_address}>" for each in recipients),
        "Subject": header_text(message.subject),
        "Date": header_text(message.message_headers.get("Date") or (format_datetime(sent) if sent else "")),
    }
