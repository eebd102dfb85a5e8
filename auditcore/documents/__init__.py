"""A file, known by its content, becomes pages of text; for receipts and policies alike."""

from auditcore.documents.document import Document, File, NoText, PageText
from auditcore.documents.formats import format_of, picture, read_document
from auditcore.documents.limits import check_archive, check_length, read_file
from auditcore.documents.policy import is_scanned_policy, policy_text

__all__ = [
    "Document",
    "File",
    "NoText",
    "PageText",
    "check_archive",
    "check_length",
    "format_of",
    "is_scanned_policy",
    "picture",
    "policy_text",
    "read_document",
    "read_file",
]
