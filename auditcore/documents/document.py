"""What goes into a format's reader, and what comes out."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from auditcore.documents.blocks import Block
from auditcore.model.receipts import Problem, Source

if TYPE_CHECKING:
    from PIL.Image import Image

_PICTURE_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".bmp", ".webp")


class File(NamedTuple):
    name: str
    data: bytes

    @property
    def is_named_as_picture(self) -> bool:
        """Or as a PDF. With other content such a file is damaged, and not one of another format."""
        return self.name.lower().endswith(_PICTURE_SUFFIXES)


class PageText(NamedTuple):
    text: str  # lines end in "\n"
    source: Source


class Document(NamedTuple):
    """The slow parts are functions, so that only a caller who needs them pays."""

    pages: list[PageText]
    note: str = ""  # what came with it and is no part of it, such as the note above a forward
    enclosed: tuple["File | Document", ...] = ()
    other_form: Callable[[], list[PageText]] | None = None  # the same pages, put into text another way
    by_ocr: Callable[[bool], list[PageText]] | None = None  # given False, only what is cached
    blocks: Callable[[], list[Block]] | None = None  # its headings, lists and tables
    picture: Callable[[int], "Image"] | None = None  # of a page, from 0


class NoText(Exception):
    """A file cannot be turned into text; it carries the problem to report."""

    def __init__(
        self, kind: Literal["invalid", "unread", "pending"], reason: str, source: Source = "text"
    ) -> None:
        super().__init__(reason)
        self.problem = Problem(kind, reason)
        self.source = source


def unknown_format() -> NoText:
    return NoText("unread", "this program does not read this kind of file")
