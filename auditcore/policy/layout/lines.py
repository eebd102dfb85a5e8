"""A policy's lines as markdown-it sees them: headings, list items, table rows and the lines of paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from auditcore.policy.layout import markup
from auditcore.policy.layout.markup import NumberedText

if TYPE_CHECKING:
    from markdown_it.token import Token

_GREATER_THAN = re.compile(r"^([-* ]*)>(?= ?[=\d$€£₹])")  # "> 500" is no quotation
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[A-Za-z])")
_RULER = re.compile(r"[-=*_~+|: ─━═]{3,}|(?:```|~~~)\w*")


class SourceLine(NamedTuple):
    number: int
    text: str  # with its inline markup
    indent: int = 0
    marker: str = ""  # of the list item that it opens: "- " or "2. "
    level: int = 0  # of a heading
    underlined: bool = False
    cells: tuple[NumberedText, ...] = ()
    opens_table: bool = False


def read_lines(text: str, references: dict[str, Any]) -> list[SourceLine]:
    """The lines that hold text. The targets of the policy's links go into `references`."""
    text, html_tables = markup.lift_html_tables(markup.without_hidden_text(text))
    source = [
        _TIGHT_HEADING.sub(r"\1 ", _GREATER_THAN.sub(r"\1\\>", markup.html_as_markdown(line)))
        for line in text.split("\n")
    ]
    tokens: list[Token] = []
    parser = markup.parser()
    parser.block.parse("\n".join(source), parser, references, tokens)
    lines = [line for line in _lines(tokens, source) if not _RULER.fullmatch(line.text)]
    lines += [
        SourceLine(number, "", cells=tuple(row.cells), opens_table=row.opens_table)
        for number, rows in html_tables.items()
        for row in rows
    ]
    return list(_with_loose_rows(sorted(lines, key=lambda line: line.number), source))


def _lines(tokens: Sequence["Token"], source: list[str]) -> Iterator[SourceLine]:
    marker, cells = "", list[NumberedText]()
    for before, token in pairwise(tokens):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} "
        elif token.type == "tr_close":
            yield SourceLine(cells[0].number, "", cells=tuple(cells), opens_table=before.type == "th_close")
            cells = []
        elif token.type == "inline" and token.map and before.tag in ("th", "td"):
            cells.append(NumberedText(token.map[0] + 1, token.content))
        elif token.type == "inline" and token.map:
            texts = token.content.split("\n")
            level = int(before.tag[1]) if before.type == "heading_open" and len(texts) == 1 else 0
            for at, text in enumerate(texts, token.map[0]):
                written = source[at].expandtabs(4).lstrip(">")
                indent = len(written) - len(written.lstrip())
                yield SourceLine(at + 1, text.strip(), indent, marker, level, before.markup in ("=", "-"))
                marker = ""


def _with_loose_rows(lines: list[SourceLine], source: list[str]) -> Iterator[SourceLine]:
    """Rows with no ruler under their header, and rows pasted from a spreadsheet, with tabs."""
    last_row = -2
    for line in lines:
        cells = [cell for cell in line.text.split("\t") if cell.strip()]
        if line.text.startswith("|"):
            cells = line.text[1:].removesuffix("|").split("|")
        elif len(cells) < 3 or line.marker:
            cells = []
        if cells:
            goes_on = line.number == last_row + 1 or (
                line.number == last_row + 2 and source[last_row].strip()
            )
            line = SourceLine(
                line.number,
                "",
                cells=tuple(NumberedText(line.number, cell) for cell in cells),
                opens_table=not goes_on,
            )
        last_row = line.number if line.cells else last_row
        yield line
