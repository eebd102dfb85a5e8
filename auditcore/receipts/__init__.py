"""Attachments: a file becomes text, and the text becomes facts, each with its line."""

from auditcore.receipts.batch import Attachments, read_attachments
from auditcore.receipts.facts import read_receipt
from auditcore.receipts.files import read_attachment
from auditcore.receipts.items import priced_lines

__all__ = ["Attachments", "priced_lines", "read_attachment", "read_attachments", "read_receipt"]
