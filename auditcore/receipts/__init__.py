"""Attachments: a file becomes text, and the text becomes facts, each with its line."""

from auditcore.receipts.batch import Attachments, Chunks, read_attachments, read_pictures, reading_ahead
from auditcore.receipts.facts import explain_receipt, read_receipt
from auditcore.receipts.files import read_attachment, split
from auditcore.receipts.items.lines import priced_lines

__all__ = [
    "Attachments",
    "Chunks",
    "explain_receipt",
    "priced_lines",
    "read_attachment",
    "read_attachments",
    "read_pictures",
    "read_receipt",
    "reading_ahead",
    "split",
]
