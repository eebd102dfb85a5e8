"""Headings, lists and tables from the size and place of a PDF's text, since few files tag them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from auditcore.documents.blocks import Block
from auditcore.documents.layout import Box, as_rows
from auditcore.documents.pdf_cells import with_cells_joined

_BULLET = re.compile(r"[•◦▪▫■□●○‣·∙*–—\-\ue000-\uf8ff](?: |$)|o$")
_NUMBER = re.compile(
    r"\(?(?:[0-9]{1,2}(?:\.[0-9]{1,2})*[.)]|[0-9]{1,2}(?:\.[0-9]{1,2})+|[a-z][.)]|[ivx]+\))(?: |$)"
)
_LETTER = re.compile(r"\(?[a-z]{1,4}\) ")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")
_NEXT_COLUMN = 10  # lines; the text goes up by less where it only goes to a row's next cell
_LONGEST_HEADING = 100  # characters
_SHORT_LINE = 40  # characters
_WIDEST_INDENT = 6  # lines
_LARGER = 1.12  # times the size of the body's type


class _Line(NamedTuple):
    cells: list[Box]
    gap: float  # to the line above, in lines; 0 at the top of a page or column
    margin: float  # the right edge of its column's text
    has_bullet: bool

    @property
    def first(self) -> Box:
        return self.cells[0]

    @property
    def is_bold(self) -> bool:
        return self.first.bold == len(self.first.text)


def find_blocks(pages: list[list[Box]]) -> list[Block]:
    lines = [
        line for page in _without_running_heads(pages) for column in _columns(page) for line in _lines(column)
    ]
    if not lines:
        return []
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.first.height)] += len(line.first.text)
    body = max(sizes.most_common(1)[0][0], 1)
    gaps = sorted(line.gap for line in lines if line.gap > 0.7)
    leading = gaps[len(gaps) // 5] if gaps else 1
    larger = sorted((size for size in sizes if size > _LARGER * body), reverse=True)
    indents = sorted({round(line.first.left / body) for line in lines if line.has_bullet})
    placed: list[tuple[Block, Box]] = []
    for run in _runs(lines, leading):
        first = run[0].first
        depth = sum(at <= round(first.left / body) for at in indents)
        blocks = _table(run, len(placed)) if len(run[0].cells) > 1 else [_block(run, larger, depth)]
        placed += [(block, first) for block in blocks]
    return _with_indented(placed)


def _with_indented(placed: list[tuple[Block, Box]]) -> list[Block]:
    """Indented text goes on with the item above it, or is an item of its own: browsers draw their bullets."""
    blocks = [placed[0][0]]
    above, left = placed[0][0], placed[0][1].left
    for block, box in placed[1:]:
        is_indented = (
            block.kind == "paragraph" and 0.5 < (box.left - left) / max(box.height, 1) < _WIDEST_INDENT
        )
        is_lettered = block.kind == "paragraph" and _LETTER.match(block.text) is not None
        if is_indented and above.kind == "item":
            blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text} {block.text}")
        elif (is_indented or is_lettered) and above.text.endswith(":"):
            blocks.append(block._replace(kind="item", level=1))
        else:
            blocks.append(block)
            above, left = block, box.left
    return blocks


def _without_running_heads(pages: list[list[Box]]) -> Iterator[list[Box]]:
    """Page numbers, and the lines at the top or foot that stand in the same place on most pages."""

    def key(box: Box) -> tuple[str, int]:
        return re.sub("[0-9]+", "#", box.text.casefold()), round(box.middle / 4)

    edges = [{box for row in rows[:2] + rows[-2:] for box in row} for rows in map(as_rows, pages)]
    seen = Counter(each for boxes in edges for each in set(map(key, boxes)))
    for page, boxes in zip(pages, edges, strict=True):
        foot = max((box.middle for box in boxes), default=0)
        repeated = {box for box in boxes if seen[key(box)] > max(1, len(pages) / 2)}
        numbers = {box for box in boxes if box.middle == foot and _PAGE_NUMBER.fullmatch(key(box)[0])}
        yield [box for box in page if box not in repeated and box not in numbers]


def _columns(boxes: list[Box]) -> Iterator[list[Box]]:
    start = 0
    for at, (before, box) in enumerate(pairwise(boxes), 1):
        if before.middle - box.middle > _NEXT_COLUMN * box.height and box.left > before.right:
            yield boxes[start:at]
            start = at
    yield boxes[start:]


def _is_mark(text: str) -> bool:
    return bool(_BULLET.fullmatch(text) or _NUMBER.fullmatch(text))


def _lines(boxes: list[Box]) -> Iterator[_Line]:
    margin, above = max((box.right for box in boxes), default=0), None
    for row in as_rows(list(with_cells_joined(boxes, _is_mark))):
        first, *rest = row
        if rest and _is_mark(first.text):  # set off by a tab
            mark, first, rest = first, rest[0], rest[1:]
            lead = "• " if _BULLET.fullmatch(mark.text) else f"{mark.text} "
            first = first._replace(
                text=lead + first.text, left=mark.left, bold=first.bold and first.bold + len(lead)
            )
        if bullet := _BULLET.match(first.text):
            first = first._replace(text=first.text[bullet.end() :], bold=max(0, first.bold - bullet.end()))
        gap = 0 if above is None else (first.middle - above) / max(first.height, 1)
        above = first.middle
        yield _Line([first, *rest], gap, margin, bullet is not None)


def _runs(lines: list[_Line], leading: float) -> Iterator[list[_Line]]:
    """The lines of each paragraph, item, heading or table."""
    run = lines[:1]
    for line in lines[1:]:
        if _continues_table(line, run, leading) if len(run[0].cells) > 1 else _wraps(line, run, leading):
            run.append(line)
        else:
            yield run
            run = [line]
    yield run


def _wraps(line: _Line, run: list[_Line], leading: float) -> bool:
    before, box = run[-1].first, line.first
    is_same_type = abs(box.height - before.height) < 0.1 * box.height
    if len(line.cells) > 1 or line.has_bullet or not is_same_type or line.gap > 1.25 * leading:
        return False
    if run[-1].is_bold != line.is_bold and not box.text[:1].islower():
        return False
    ends_sentence = before.text.endswith((".", ":", ";", "?", "!", ", and", ", or", "; and", "; or"))
    if ends_sentence and (not line.gap or _NUMBER.match(box.text) or box.bold):
        return False
    # The word would have fitted on the line above, had the paragraph gone on.
    word = (box.right - box.left) * (len(box.text.partition(" ")[0]) + 1) / max(len(box.text), 1)
    is_full = before.right + word > run[-1].margin - 4 * box.height
    goes_on = box.text[:1].islower() and not ends_sentence and not _NUMBER.match(box.text)
    return is_full or (goes_on and len(before.text) > _SHORT_LINE)


def _continues_table(line: _Line, run: list[_Line], leading: float) -> bool:
    if len(line.cells) > 1:
        return line.gap < 4 * leading
    second_column = run[0].cells[1].left
    is_in_one_column = line.first.right < second_column or line.first.left > run[0].first.right
    is_heading = line.first.height > _LARGER * run[-1].first.height
    return is_in_one_column and not is_heading and 0 < line.gap < 1.25 * leading and not line.has_bullet


def _block(run: list[_Line], larger: list[int], depth: int) -> Block:
    text = ""
    for line in run:
        text += ("" if not text or re.search(r"\w-$", text[-2:]) else " ") + line.first.text
    size, is_bold = round(run[0].first.height), all(line.is_bold for line in run)
    if run[0].has_bullet:
        return Block("item", text, depth, run[0].first.bold)
    is_title = len(text) <= _LONGEST_HEADING and not text.endswith((".", ","))
    if is_title and (size in larger or (is_bold and not text.endswith(":"))):
        return Block("heading", text, min(6, 1 + sum(size < other for other in larger)))
    return Block("paragraph", text, bold=len(text) if is_bold else run[0].first.bold)


def _table(lines: list[_Line], number: int) -> list[Block]:
    if len(lines) == 1:
        return [Block("paragraph", "  ".join(cell.text for cell in lines[0].cells))]
    columns = max((line.cells for line in lines), key=len)[:_LONGEST_HEADING]
    widest_gap = max(line.gap for line in lines[1:])
    rows: list[list[str]] = []
    for line in lines:
        is_tight = 0 < line.gap < min(0.8 * widest_gap, 1.25)  # the lines of one cell are closer than rows
        if not rows or not (is_tight or len(line.cells) == 1):
            rows.append([""] * len(columns))
        for at, cell in enumerate(line.cells):
            overlaps = [min(cell.right, each.right) - max(cell.left, each.left) for each in columns]
            rows[-1][at if len(line.cells) == len(columns) else overlaps.index(max(overlaps))] += (
                f" {cell.text}"
            )
    return [Block("row", " ".join(row).strip(), number, cells=tuple(row)) for row in rows]
