"""HTML to what a browser would show. Nothing that it links to is fetched."""

import base64
import binascii
import contextlib
import re
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import count

from auditcore.documents.blocks import Block, BlockKind
from auditcore.documents.document import Document, File, PageText
from auditcore.documents.limits import check_length
from auditcore.model.receipts import Source
from auditcore.text.decoding import decode

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({
    *_HEADINGS, "p", "div", "tr", "td", "th", "li", "ul", "ol", "dt", "table", "caption", "hr", "pre", "nav",
    "section", "header", "footer", "main", "aside", "article", "blockquote", "address", "center",
})  # fmt: skip
_EMPTY = frozenset({"br", "hr", "img", "meta", "link", "input", "col", "wbr", "area", "base", "source"})
_UNSEEN = frozenset({"script", "style", "title", "template", "del", "s", "strike"})  # or struck out
# A start tag ends these elements where their end tags were left out.
_ENDS = {"li": ("li",), "td": ("td", "th"), "th": ("td", "th"), "tr": ("tr",)}
_DEEPEST = 200  # elements; deeper ones count as their parent
_MOST_SPANNED = 30  # rows or columns
_LONGEST_CELL = 600  # characters; a longer one lays out the page and is no cell of a table
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u2060\ufeff]")
_FIGURE = re.compile(r"\D{0,5}[0-9][0-9., ]{0,20}\D{0,5}")
_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]{3,20})""", re.IGNORECASE)
_EMBEDDED = re.compile(r"data:(?:image/[\w-]+|application/pdf);base64,([A-Za-z0-9+/=\s]+)")


def read(file: File) -> Document:
    declared = _CHARSET.search(file.data, 0, 2000)
    return read_page(decode_as(file.data, declared[1].decode() if declared else None), "html")


def read_page(page: str, source: Source) -> Document:
    enclosed = []
    for match in _EMBEDDED.finditer(page):
        with contextlib.suppress(binascii.Error):  # a broken picture leaves the page's text good
            enclosed.append(File("", base64.b64decode("".join(match[1].split()))))
    parser = _Parser()
    # It is never closed: like a browser it then drops an unfinished tag, and does so in linear time.
    parser.feed(_EMBEDDED.sub("", page).replace("<![", "<!-[") + "<br>")
    blocks = parser.finish()
    text = "".join(block.text + "\n" for block in blocks if block.text)
    return Document([PageText(text, source)], enclosed=tuple(enclosed), blocks=lambda: blocks)


def decode_as(data: bytes, charset: str | None) -> str:
    """In the declared character set, unless the text is Unicode: programs re-save it and keep the label."""
    with contextlib.suppress(LookupError, ValueError):
        if charset and (data.isascii() or not _is_unicode(data)):
            data = data.decode(charset).encode()
    return decode(data)


def _is_unicode(data: bytes) -> bool:
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or data.decode(errors="ignore").encode() == data


@dataclass
class _Element:
    """An open element, and what it passes down to the text inside it."""

    tag: str
    blocks: list[Block]  # where that text goes: to the page, or to a table's cell
    kind: BlockKind = "paragraph"
    level: int = 0
    lists: int = 0
    is_hidden: bool = False
    is_bold: bool = False
    is_preformatted: bool = False
    table: "_Table | None" = None


def _is_layout(inside: list[Block], texts: list[str]) -> bool:
    """Whether a row only arranges the page, and is no row of a table."""
    has_parts = any(block.kind == "heading" or len(block.cells) > 1 for block in inside)
    return any("\n" in text for text in texts) and (
        has_parts or max(map(len, texts)) > _LONGEST_CELL or len(texts) == 1
    )


@dataclass
class _Table:
    number: int
    cells: list[tuple[list[Block], int, int]] = field(default_factory=list)  # with their rows and columns
    spans: dict[int, tuple[str, int]] = field(default_factory=dict)  # by column: text, and rows left

    def end_row(self) -> list[Block]:
        cells, self.cells = self.cells, []
        inside = [block for blocks, _, _ in cells for block in blocks]
        texts = ["\n".join(block.text for block in blocks if block.text) for blocks, _, _ in cells]
        is_lone_cell = len(cells) == 1 and cells[0][2] == 1 and not self.spans
        if is_lone_cell or _is_layout(inside, texts):
            return inside
        grid: list[str] = []
        for text, (_, rows, columns) in zip(texts, cells, strict=True):
            self._continue_spans(grid)
            self.spans |= {len(grid) + at: (text, rows - 1) for at in range(columns) if rows > 1}
            grid += [text] * columns if len(cells) > 1 or grid else [text]
        self._continue_spans(grid)
        line = _across(list(filter(None, texts)))
        return [Block("row", line, self.number, cells=tuple(grid))] if line else []

    def _continue_spans(self, grid: list[str]) -> None:
        while len(grid) in self.spans:
            text, rows = self.spans.pop(len(grid))
            if rows > 1:
                self.spans[len(grid)] = text, rows - 1
            grid.append(text)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._open = [_Element("", [])]
        self._pieces: list[tuple[str, bool]] = []  # of the current block, and whether each is bold
        self._tables = count(1)
        self._length = 0

    def finish(self) -> list[Block]:
        self._close_from(1)
        self._end_block()
        return self._open[0].blocks

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS:
            self._close_implied(tag)
            self._end_block()
        if tag in ("br", "dd"):
            self._pieces.append(("\n" if tag == "br" else "  ", False))
        if tag not in _EMPTY and len(self._open) < _DEEPEST:
            self._open.append(self._element(tag, {name: value or "" for name, value in attrs}))

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                self._close_from(depth)
                return
            if self._open[depth].tag == "table":  # a stray end tag does not reach out of a table
                break
        if tag in _BLOCKS:
            self._end_block()

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if not element.is_hidden:
            text = data if element.is_preformatted else re.sub(r"\s+", " ", data)
            self._length += len(text)
            check_length(self._length, "html")
            self._pieces.append((_INVISIBLE.sub("", text), element.is_bold))

    def _element(self, tag: str, attributes: dict[str, str]) -> _Element:
        element = replace(self._open[-1], tag=tag)
        is_styled_away = "hidden" in attributes or _HIDING.search(attributes.get("style", "")) is not None
        element.is_hidden |= tag in _UNSEEN or (is_styled_away and tag not in ("html", "body"))
        element.is_bold |= tag in ("b", "strong")
        element.is_preformatted |= tag == "pre"
        element.lists += tag in ("ul", "ol")
        if tag == "nav" or element.kind == "navigation":
            element.kind = "navigation"
        elif tag in _HEADINGS:
            element.kind, element.level = "heading", _HEADINGS[tag]
        elif tag == "li":
            element.kind, element.level = "item", element.lists
        if tag == "table":
            element.table = _Table(next(self._tables))
        elif tag in ("td", "th") and element.table:
            element.blocks = []
            rows, columns = (_span(attributes.get(name, "")) for name in ("rowspan", "colspan"))
            element.table.cells.append((element.blocks, rows, columns))
        return element

    def _close_implied(self, tag: str) -> None:
        if self._open[-1].tag == "p":
            self._close_from(len(self._open) - 1)
        for depth in range(len(self._open) - 1, 0, -1) if tag in _ENDS else ():
            found = self._open[depth].tag
            if found in _ENDS[tag]:
                self._close_from(depth)
            if found in (*_ENDS[tag], "table") or (tag == "li" and found in ("ul", "ol")):
                return

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open[-1]
            if element.tag in _BLOCKS:
                self._end_block()
            if element.tag in ("tr", "table") and element.table and element.table.cells:
                element.blocks += element.table.end_row()
            self._open.pop()

    def _end_block(self) -> None:
        pieces, self._pieces = self._pieces, []
        if text := _tidy("".join(piece for piece, _ in pieces)):
            plain_from = next((at for at, (p, bold) in enumerate(pieces) if not bold and p.strip()), None)
            lead = _tidy("".join(piece for piece, _ in pieces[:plain_from]))
            element = self._open[-1]
            element.blocks.append(Block(element.kind, text, element.level, len(lead)))


def _across(cells: list[str]) -> str:
    """A column of labels beside a column of figures is read line by line."""
    columns = [cell.split("\n") for cell in cells]
    if len(set(map(len, columns))) == 1 and all(map(_FIGURE.fullmatch, columns[-1])):
        return "\n".join(map("  ".join, zip(*columns, strict=True)))
    return "  ".join(cells)


def _span(value: str) -> int:
    return min(max(int(value[:4]), 1), _MOST_SPANNED) if value.isdecimal() else 1


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (line.replace("\t", "  ").strip() for line in text.splitlines())))
