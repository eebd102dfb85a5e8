"""The text layer of a PDF, and its pages as pictures where it has none of its own."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from auditcore.receipts.layout import Box, as_lines
from auditcore.receipts.limits import MOST_PAGES, NoText, Text, check_length, over_limit

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM_LOCK = threading.Lock()  # the library is not thread-safe, even across documents
_RENDERED_SIDE = 2000  # pixels
_MOST_SCALE = 300 / 72  # 300 dots an inch
_MOST_PAGES_LAID_OUT = 5
_MOST_BOXES = 1500  # on one page
_SCAN_COVERAGE = 0.8


def text_layer(data: bytes) -> Text:
    """The source is "scanner" when a page is a picture, with no text or only what a scanner made of it."""
    pages, length, is_scan = [], 0, False
    with _opened(data) as document:
        if len(document) > MOST_PAGES:
            raise over_limit("200 pages", "pdf")
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as layer:
                length += layer.count_chars()
                check_length(length, "pdf")
                text = layer.get_text_range().replace("\r\n", "\n").replace("\r", "\n").replace("\ufffe", "-")
                is_scan = is_scan or _is_scan(page)
                pages.append(text.rstrip() + "\n")
    text = "".join(pages)
    return Text(text, "scanner" if is_scan or text.isspace() else "pdf")


def text_by_position(data: bytes) -> str:
    """The first pages' text as it is laid out, for files that store all labels first and then all figures."""
    pages = []
    with _opened(data) as document:
        for index in range(min(len(document), _MOST_PAGES_LAID_OUT)):
            with closing(document[index]) as page, closing(page.get_textpage()) as layer:
                boxes = []
                for number in range(min(layer.count_rects(), _MOST_BOXES)):
                    left, bottom, right, top = edges = layer.get_rect(number)
                    if text := " ".join(layer.get_text_bounded(*edges).split()):
                        boxes.append(Box(text, left, right, -(top + bottom) / 2, top - bottom))
                pages.append(as_lines(boxes))
    return "".join(pages)


def pictures(data: bytes) -> Iterator["Image"]:
    """Each page as a picture. The lock is held only while one is drawn, since OCR takes seconds."""
    with _opened(data) as document:
        count = len(document)
    for index in range(count):
        with _opened(data) as document, closing(document[index]) as page:
            scale = min(_MOST_SCALE, _RENDERED_SIDE / max(*page.get_size(), 1))
            with closing(page.render(scale=scale)) as bitmap:
                picture = bitmap.to_pil().convert("RGB")
        yield picture


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    with _PDFIUM_LOCK:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise NoText("unread", "the PDF is protected by a password", "pdf") from None
            raise NoText("invalid", "the PDF is corrupt", "pdf") from None


def _is_scan(page: Any) -> bool:
    """A scanner hides its text: it is invisible, or lies under a picture of the whole page."""
    width, height = page.get_size()
    has_picture, visible_text = False, 0
    for part in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]):
        if part.type == raw.FPDF_PAGEOBJ_TEXT:
            visible_text += raw.FPDFTextObj_GetTextRenderMode(part.raw) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        else:
            has_picture = True
            left, bottom, right, top = part.get_bounds() if hasattr(part, "get_bounds") else part.get_pos()
            if (right - left) * (top - bottom) >= _SCAN_COVERAGE * width * height:
                visible_text = 0
    return has_picture and not visible_text
