"""A PDF's text layer, with what was typed onto it; OCR for the pages whose text is not all in that layer."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from auditcore.documents import ocr
from auditcore.documents.blocks import Block
from auditcore.documents.document import Document, File, NoText, PageText
from auditcore.documents.layout import Box, as_lines
from auditcore.documents.limits import MOST_PAGES, check_length, over_limit
from auditcore.documents.pdf_boxes import printed_boxes, typed_boxes
from auditcore.documents.pdf_structure import find_blocks

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM_LOCK = threading.Lock()  # the library is not thread-safe, even across documents
_MOST_SCALE = 300 / 72  # 300 dots an inch
_SCAN_COVERAGE = 0.8  # of the page
_LARGEST_LOGO, _A4 = 25_000, 500_000  # square points
_FULL_PAGE = 2500  # characters; a photo matters where it outweighs the text beside it
_MOST_PAGES_TRIED = 3  # by OCR, of a file whose text layer looks sound
_GARBLED_SHARE = 0.15
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_INVOICE_NAME = re.compile(r"(?:factur-x|zugferd-invoice|xrechnung)\.xml", re.IGNORECASE)


def read(file: File) -> Document:
    """A page's source is "scanner" where its text layer cannot be trusted to hold what it shows."""
    pages, length = [], 0
    with _opened(file.data) as document:
        if len(document) > MOST_PAGES:
            raise over_limit("200 pages", "pdf")
        for page, layer in _pages(document):
            length += layer.count_chars()
            check_length(length, "pdf")
            pages.append(_read_page(document, page, layer))
        invoices = tuple(_invoices(document))
    if all(page.text.isspace() for page in pages):  # the letters may be drawn as outlines
        pages = [page._replace(source="scanner") for page in pages]
    return Document(
        pages,
        enclosed=invoices,
        other_form=lambda: [
            page._replace(text=as_lines(boxes)) for page, boxes in zip(pages, _boxes(file.data), strict=True)
        ],
        by_ocr=partial(_by_ocr, file.data, pages),
        blocks=partial(_blocks, file.data),
        picture=partial(_picture, file.data),
    )


def _read_page(document: Any, page: Any, layer: Any) -> PageText:
    typed = typed_boxes(document, page, layer)
    if typed or page.get_rotation():
        text = as_lines(printed_boxes(layer) + typed)
    else:
        text = layer.get_text_range().replace("\r\n", "\n").replace("\r", "\n").replace("\ufffe", "-")
    is_garbled = len(_NO_CHARACTER.findall(text)) > _GARBLED_SHARE * len(text)
    is_unsure = is_garbled or _is_mostly_picture(page, layer, len(text))
    return PageText(text.rstrip() + "\n", "scanner" if is_unsure else "pdf")


def _is_mostly_picture(page: Any, layer: Any, characters: int) -> bool:
    """A scan, whose text is invisible or lies under its picture; or a photo pasted beside a few words."""
    width, height = page.get_size()
    photos, has_picture, visible_text = [], False, 0
    for part in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]):
        if part.type == raw.FPDF_PAGEOBJ_TEXT:
            visible_text += raw.FPDFTextObj_GetTextRenderMode(part.raw) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            continue
        left, bottom, right, top = edges = part.get_bounds()
        area, has_picture = (right - left) * (top - bottom), True
        if area >= _SCAN_COVERAGE * width * height:
            visible_text = 0
        if area >= _LARGEST_LOGO and characters < _FULL_PAGE:
            photos.append((area / max(width * height, _A4), edges))
    pasted = sum(share for share, edges in photos if not layer.get_text_bounded(*edges).strip())
    return (has_picture and not visible_text) or characters < pasted * _FULL_PAGE


def _invoices(document: Any) -> Iterator[File]:
    """The e-invoice that a Factur-X file carries. A broken one leaves the pages good."""
    with suppress(pypdfium2.PdfiumError, UnicodeError):
        for index in range(document.count_attachments()):
            attachment = document.get_attachment(index)
            if _INVOICE_NAME.fullmatch(name := attachment.get_name()):
                yield File(name, bytes(attachment.get_data()))


def _by_ocr(data: bytes, pages: list[PageText], now: bool) -> list[PageText]:
    """The unsure pages; where there is none, the first few, since a font can give wrong letters."""
    unsure = [at for at, page in enumerate(pages) if page.source == "scanner"]
    wanted = unsure or range(min(len(pages), _MOST_PAGES_TRIED))
    texts = ocr.read_pages(data, lambda: [partial(_picture, data, at) for at in wanted], now)
    read = dict(zip(wanted, texts, strict=False))
    return [read.get(at, page) for at, page in enumerate(pages)]


def _picture(data: bytes, index: int) -> "Image":
    with _opened(data) as document, closing(document[index]) as page:
        scale = min(_MOST_SCALE, ocr.LONGEST_SIDE / max(*page.get_size(), 1))
        with closing(page.render(scale=scale)) as bitmap:
            picture: Image = bitmap.to_pil().convert("RGB")
    return picture


def _boxes(data: bytes) -> list[list[Box]]:
    with _opened(data) as document:
        return [printed_boxes(layer) + typed_boxes(document, page, layer) for page, layer in _pages(document)]


def _blocks(data: bytes) -> list[Block]:
    return find_blocks(_boxes(data))


def _pages(document: Any) -> Iterator[tuple[Any, Any]]:
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as layer:
            yield page, layer


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    with _PDFIUM_LOCK:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                    document.init_forms()
                yield document
        except pypdfium2.PdfiumError as error:
            if re.search("password|security", str(error), re.IGNORECASE):
                raise NoText("unread", "the PDF is protected by a password", "pdf") from None
            raise NoText("invalid", "the PDF is corrupt", "pdf") from None
        except (RecursionError, ctypes.ArgumentError):  # pypdfium2 recurses once for each letter it skips
            raise NoText("unread", "the PDF's text cannot be read", "pdf") from None
