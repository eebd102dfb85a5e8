"""Lines to blocks: headings, list items, paragraphs and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from auditcore.policy.layout import markup
from auditcore.policy.layout.cues import cue, dangles, has_figure, is_asked, is_title
from auditcore.policy.layout.lines import SourceLine, read_lines
from auditcore.policy.layout.markup import NumberedText

BOLD, CAPITALS, QUESTION, PLAIN = 7, 7, 9, 10  # levels of headings that have no "#"

_ALL_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).){1,200}\1:?")
_BULLET = re.compile(r"(?:[-*+–—o]\s+|[•◦▪·●‣■✔✓✅]\ufe0f?\s*|:\s+)(?:\[[ xX]\]\s+)?")
_NUMBERING = re.compile(
    r"""(?:\*\*)?(?:
        (?:section|article|rule|clause|§)\ ?(?P<named>\d{1,3}(?:\.\d{1,2}){0,4})
          (?:[.:)]|\ [-–—]|(?=\ \())
      | (?:§\ ?)?(?P<dotted>[1-9]\d?(?:\.(?:[1-9]\d?|0(?!\d)|0[1-9](?=\s+(?-i:[A-Z][a-z\ ])))){1,4})[.)]?
            (?!\s+(?:per\ (?!diem)|a\ (?:mile|km)
                |(?:usd|eur|gbp|cad|aud|chf|inr)\W|[€£$]|(?:euro|dollar|pound)s?\b))
      | (?P<simple>\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]|\[\d{1,2}\])
      | \[?(?P<code>[a-z]{1,5}(?:-[a-z]{1,5}){0,2}-\d{1,4}(?:\.\d{1,2})?
            |(?-i:[A-Z])\.?\d{1,2}(?:\.\d{1,2}){1,3}|[a-z]\.?\d{1,2}(?=[.:\]])
            |(?-i:[A-Z])\.\d{1,2})[\].:]?
      | (?P<speaker>[qa]|question|answer):
    )(?:\*\*)?\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTERED = 0  # the depth of "A." where it holds "1."
_INLINE_NUMBER = re.compile(r" \((?:\d|[a-h]|[iv]{1,3})\) ")
_CELL_BREAK = re.compile(r"(?i)</li>|<br ?/?>")
_BARE_NUMBER = re.compile(r"^\d{1,2} (?=[A-Z])")


@dataclass
class PolicyBlock:
    kind: Literal["heading", "item", "text", "row", "header"]
    lines: list[NumberedText]
    rank: tuple[int, int] = (0, 0)  # a heading's level; an item's indent and depth of numbering
    cells: tuple[str, ...] = ()
    crossed: bool = False  # marked with a cross, as things not paid for are


def read_blocks(text: str) -> Iterator[PolicyBlock]:
    """Whichever of "A." and "1." comes first under a heading holds the other."""
    outer: int | None = None
    for block in _blocks(text):
        indent, depth = block.rank
        if block.kind == "heading":
            outer = None
        elif block.kind == "item" and depth <= 1:
            outer = depth if outer is None else outer
            block.rank = (indent, 6 if depth < outer else depth)
        yield block


def _blocks(text: str) -> Iterator[PolicyBlock]:
    references: dict[str, Any] = {}
    lines = read_lines(text, references)
    open_block: PolicyBlock | None = None
    for before, line, following in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        if open_block and (line.cells or (before and before.number + 1 < line.number)):
            yield open_block
            open_block = None
        block = (
            _row(line, references)
            if line.cells
            else _block(line, markup.rendered(line.text, references), open_block, references)
        )
        if (
            open_block
            and block
            and block.kind == "text"
            and not _heads_next_list(open_block, line, following)
        ):
            open_block.lines += block.lines
            continue
        if open_block:
            yield open_block
        open_block = block if block and block.kind in ("item", "text") else None
        if block and not open_block:
            yield block
    if open_block:
        yield open_block


def _heads_next_list(above: PolicyBlock, line: SourceLine, following: SourceLine | None) -> bool:
    """A short line at the margin between two items is no part of the first."""
    if above.kind != "item" or not following or following.number > line.number + 1:
        return False
    is_between = _BULLET.match(following.marker + following.text) and not dangles(above.lines[-1].text)
    return bool(is_between and not line.indent and line.text[:1].isupper() and is_title(line.text))


def _cell(text: str, references: dict[str, Any]) -> str:
    shown = markup.rendered(_CELL_BREAK.sub("; ", text), references).strip("; ")
    if not shown and markup.is_crossed(text):
        return "No"
    return "Yes" if not shown and text.strip()[:1] in ("✅", "✓", "✔") else shown


def _row(line: SourceLine, references: dict[str, Any]) -> PolicyBlock:
    lines = [NumberedText(cell.number, _cell(cell.text, references)) for cell in line.cells]
    return PolicyBlock(
        "header" if line.opens_table else "row", lines, cells=tuple(cell.text for cell in lines)
    )


def _without_number(text: str) -> str:
    numbering = _NUMBERING.match(text)
    return text[numbering.end() :] if numbering else text


def _block(
    line: SourceLine, shown: str, above: PolicyBlock | None, references: dict[str, Any]
) -> PolicyBlock | None:
    number, bare, shown = line.number, line.marker + line.text, line.marker + shown
    if not any(map(str.isalnum, shown)):
        return None
    if level := _heading_level(line, shown, above):
        title = _BARE_NUMBER.sub("", _without_number(shown.strip("# ")))
        return PolicyBlock("heading", [NumberedText(number, title)], (level, 0), (), markup.is_crossed(bare))
    bullet = _BULLET.match(bare)
    rest = bare[bullet.end() :] if bullet else bare
    numbering = _NUMBERING.match(rest)
    if numbering and not bullet and above and _wrapped_figure(numbering, above):
        numbering = None
    crossed = markup.is_crossed(rest)
    if not bullet and not numbering and not crossed:
        return PolicyBlock("text", [NumberedText(number, shown)])
    own = NumberedText(number, markup.rendered(rest[numbering.end() :] if numbering else rest, references))
    if numbering and numbering["speaker"]:
        return PolicyBlock("text", [own])
    return PolicyBlock("item", [own], (line.indent, _depth(bullet, numbering)), (), crossed)


def _wrapped_figure(numbering: re.Match[str], above: PolicyBlock) -> bool:
    """ "…limited to" and then "250. Dinner…" is a wrapped sentence; "…; and" and then "3." is a list."""
    last = above.lines[-1].text
    if numbering[0][0] == "(" and _INLINE_NUMBER.search(last):
        return True  # "…(2) spas, or" and then "(3) laundry"
    if numbering[0][0] == "(" and last.rpartition(" ")[2].rpartition("-")[2].lower() in cue("number"):
        return True  # "…within sixty" and then "(60) days"
    is_figure = numbering[0][0].isdigit() and ")" not in numbering[0]
    return is_figure and dangles(last) and not last.endswith((" and", " or", ","))


def _depth(bullet: re.Match[str] | None, numbering: re.Match[str] | None) -> int:
    """How deep a marker stands among those at one indent: 2. holds 2.1, which holds (a) and bullets."""
    if bullet or not numbering:
        return 9
    if figures := numbering["named"] or numbering["dotted"]:
        return 1 + figures.count(".")
    marker = numbering["simple"] or "1"
    return _LETTERED if marker[0].isupper() else 1 if marker[0].isdigit() or marker[0] == "[" else 7


def _heading_level(line: SourceLine, shown: str, above: PolicyBlock | None) -> int:
    bare = line.marker + line.text
    title = _without_number(shown)
    if line.level and not (line.underlined and (shown[-1] == "." or has_figure(title))):
        return line.level
    if _BULLET.match(bare) or (above and dangles(above.lines[-1].text)):
        return 0
    begins = not above or above.lines[-1].text[-1:] in ".?!" or title != shown
    if shown.endswith("?") and begins and len(shown) < 200 and _is_question(title, shown):
        return QUESTION
    return _level_by_emphasis(bare, shown, title, above)


def _level_by_emphasis(bare: str, shown: str, title: str, above: PolicyBlock | None) -> int:
    opens_list = title.endswith(":") and title == shown  # a numbered one is an item, and ends at the next
    is_name = is_title(title) and not title.endswith(":")
    if _ALL_BOLD.fullmatch(bare) and (opens_list or is_name) and not has_figure(title):
        return BOLD + title.endswith(":")
    stands_apart = not above or (above.lines[-1].text.endswith(".") and not above.lines[-1].text.isupper())
    return CAPITALS if stands_apart and shown.isupper() and is_title(title) and title[-1] != ":" else 0


def _is_question(title: str, shown: str) -> bool:
    return not has_figure(title) or is_asked(title) or shown.lower().startswith("q:")
