"""Markdown and HTML markup, removed without moving any text to another line."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from auditcore.text import one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = frozenset("*_`[<&\\~")
# What the parser leaves: addresses, footnote marks, template tags, and unclosed emphasis.
_NOISE = re.compile(r"https?://\S+|\[\^\w{1,20}\]|\{[%#][^{}]{0,200}\}|[*`]+|(?<![^\W_])_+|_(?![^\W_])|\\$")
_PICTURES = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200b-\u200f\ufeff\x00-\x08\x0e-\x1f]")
_LEADER = re.compile(r"(?:\. ?){4,}|…{2,}")
_SPAN = re.compile(r"(row|col)span=.?(\d{1,2})", re.IGNORECASE)
_FRONT_MATTER = re.compile(
    r"---\n(?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ -] ).*\n|\n){0,50}---\n|\+\+\+\n(?:.*\n){1,50}?\+\+\+\n"
)
_LONGEST_PARSED = 5000  # characters; no sentence is as long
# A refusal is sometimes only a picture.
_SIGNS = str.maketrans({"❌": " ✗ ", "🚫": " ✗ ", "⛔": " ✗ ", "✘": " ✗ ", "✖": " ✗ "})


class NumberedText(NamedTuple):
    number: int
    text: str


class HtmlRow(NamedTuple):
    cells: list[NumberedText]
    opens_table: bool


@cache
def parser() -> "MarkdownIt":
    """Indented and fenced text is prose in a policy, and so are the lines between HTML tags."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    return markdown.disable(["code", "fence", "html_block"])


def rendered(text: str, references: dict[str, Any]) -> str:
    """The words that a reader of the rendered page sees."""
    text = one_line(text)
    if not _MARKUP.isdisjoint(text) and len(text) < _LONGEST_PARSED:
        shown, struck = [], 0
        for token in parser().parseInline(text, references)[0].children or ():
            struck += token.nesting * (token.tag == "s")
            if not struck:
                shown.append(
                    " " if token.type == "html_inline" else "" if token.type == "image" else token.content
                )
        text = "".join(shown)
    text = _PICTURES.sub("", _NOISE.sub("", text))
    return " ".join(_LEADER.sub(": ", text).split()).replace(" :", ":")


def is_crossed(text: str) -> bool:
    signs = text.translate(_SIGNS).strip(" *\ufe0f")
    return "✗" in (signs[:1], signs[-1:])


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def without_hidden_text(text: str) -> str:
    """Blank the front matter and the comments."""
    if front := _FRONT_MATTER.match(text):
        text = _blank(front[0]) + text[front.end() :]
    shown, *rest = text.split("<!--")
    parts = [shown]
    for part in rest:
        comment, closed, after = part.partition("-->")
        parts.append(_blank(comment) + after if closed else part)
    return "".join(parts)


def lift_html_tables(text: str) -> tuple[str, dict[int, list[HtmlRow]]]:
    """The text without its HTML tables, and their rows by the line on which each table starts."""
    kept: list[str] = []
    tables: dict[int, list[HtmlRow]] = {}
    number = 1
    for part in re.split(r"(?i)(?=<table\b)|(?<=</table>)", text):
        is_table = part[:6].lower() == "<table" and part[-8:].lower() == "</table>"
        if is_table:
            tables.setdefault(number, []).extend(_rows(part, number))
        kept.append(_blank(part) if is_table else part)
        number += part.count("\n")
    return "".join(kept), tables


def _rows(table: str, number: int) -> Iterator[HtmlRow]:
    spanning: dict[
        int, tuple[NumberedText, int]
    ] = {}  # column -> a cell from above, and the rows it still fills
    first = True
    for row in re.split(r"(?i)(?=<tr\b)", table):
        cells: list[NumberedText] = []
        own = 0
        for piece in re.split(r"(?i)(?=<t[dh]\b)", row):
            if piece[:3].lower() in ("<td", "<th") and not piece[3:4].isalpha():
                _fill_from_above(cells, spanning)
                cell = NumberedText(number, piece)
                spans = {way.lower(): int(count) for way, count in _SPAN.findall(piece.partition(">")[0])}
                if spans.get("row", 1) > 1:
                    spanning[len(cells)] = (cell, spans["row"] - 1)
                cells += [cell] + [NumberedText(number, "")] * (spans.get("col", 1) - 1)
                own += 1
            number += piece.count("\n")
        if own:
            yield HtmlRow(cells, first)
            first = False


def _fill_from_above(cells: list[NumberedText], spanning: dict[int, tuple[NumberedText, int]]) -> None:
    while len(cells) in spanning:
        cell, left = spanning.pop(len(cells))
        if left > 1:
            spanning[len(cells)] = (cell, left - 1)
        cells.append(cell)


def html_as_markdown(line: str) -> str:
    """Turn an HTML heading or list item into its Markdown form."""
    if "<" not in line:
        return line
    line = re.sub(r"(?i)^\s{0,40}<h([1-6])\b[^<>]{0,200}>", lambda tag: "#" * int(tag[1]) + " ", line)
    line = re.sub(r"(?i)^(\s{0,40})(?:<[uo]l>)?<li\b[^<>]{0,200}>", r"\1- ", line)
    line = re.sub(r"(?i)</li>\s{0,9}<li>", "; ", line)
    return re.sub(r"(?i)</?(?:b|strong|summary)>", "**", line)
