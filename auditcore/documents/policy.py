"""A policy's file to the Markdown that the policy reader takes."""

from pathlib import Path

from auditcore.documents.blocks import as_markdown
from auditcore.documents.document import Document, File, NoText
from auditcore.documents.formats import format_of, read_document
from auditcore.documents.limits import MOST_TEXT, check_length, read_file
from auditcore.errors import InputError

_REMEDY = "Save the part about expenses as text, Markdown, Word (.docx), PDF or HTML"


def policy_text(path: Path) -> str:
    """Text and Markdown stay as they are, line for line."""
    if path.exists() and not path.is_file():
        raise InputError(path, "this is not a file", "Give the policy as one file")
    try:
        return _markdown(File(path.name, read_file(path)))
    except FileNotFoundError:
        raise InputError(path, "the policy is missing", "Save the company's expense policy there") from None
    except OSError as error:
        problem = f"the policy cannot be read ({error.strerror})"
        raise InputError(path, problem, "Check the file's permissions") from None
    except NoText as failure:
        raise InputError(path, f"the policy cannot be read: {failure}", _REMEDY) from None


def is_scanned_policy(path: Path) -> bool:
    """Whether `policy_text` has to read it by OCR."""
    try:
        file = File(path.name, read_file(path))
        return format_of(file.data, file.name) in ("pdf", "photo") and _is_scan(read_document(file))
    except (OSError, NoText):
        return False


def _is_scan(document: Document) -> bool:
    pages = len(document.pages)
    unsure = sum(page.source == "scanner" for page in document.pages)
    return 2 * unsure >= pages and (unsure != 1 or pages == 1)  # not just a cover


def _markdown(file: File) -> str:
    if len(file.data) > MOST_TEXT and format_of(file.data, file.name) == "plain":
        check_length(len(file.data))
    document = read_document(file)
    pages = document.pages
    if document.by_ocr and _is_scan(document):
        pages = document.by_ocr(True)
    elif document.blocks:
        return as_markdown(document.blocks())
    text = "\n".join(page.text for page in pages)
    if "\0" in text:
        raise NoText("invalid", "it is not text")
    return text
