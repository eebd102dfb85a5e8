"""A document's structure, and the Markdown that holds it."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

BlockKind = Literal["paragraph", "heading", "item", "row", "navigation"]


class Block(NamedTuple):
    kind: BlockKind
    text: str
    level: int = 0  # of a heading or a list's item, from 1; for a row, the number of its table
    bold: int = 0  # how many of its first characters are bold
    cells: tuple[str, ...] = ()  # of a row; a merged cell stands in each row and column that it spans


def as_markdown(blocks: Iterable[Block]) -> str:
    runs = groupby(blocks, key=lambda block: (block.kind, block.kind == "row" and block.level))
    pieces = []
    for (kind, _), run in runs:
        if kind == "row":
            pieces.append(_table([block.cells for block in run]))
        elif kind == "item":
            pieces.append(_list(list(run)))
        elif kind == "heading":
            pieces += [f"{'#' * block.level} {_one_line(block.text)}" for block in run]
        elif kind == "paragraph":
            pieces += [_with_bold(block) for block in run]
    return "\n\n".join(pieces) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _with_bold(block: Block) -> str:
    lead = block.text[: block.bold].rstrip()
    return f"**{lead}**{block.text[len(lead) :]}" if lead and "\n" not in lead else block.text


def _list(items: list[Block]) -> str:
    lines, depth = [], -1
    for item in items:
        depth = max(0, min(item.level - items[0].level, depth + 1))  # a skipped level would be code
        lines.append(f"{'  ' * depth}- {_one_line(_with_bold(item))}")
    return "\n".join(lines)


def _table(rows: list[tuple[str, ...]]) -> str:
    """The first row is the header, and is as wide as any: Markdown drops the cells beyond it."""
    width = max(map(len, rows))
    rows = [rows[0] + ("",) * (width - len(rows[0])), ("---",) * width, *rows[1:]]
    escaped = ([_one_line(cell).replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in escaped)
