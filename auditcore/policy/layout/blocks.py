"""Lines to blocks: headings, list items, paragraphs and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from auditcore.policy.layout import markup
from auditcore.policy.layout.markup import Line, plain
from auditcore.policy.quantities import CURRENCY, NUMBER_WORDS, has_figure
from auditcore.policy.wording import cue, pattern

BOLD, CAPITALS, QUESTION, PLAIN = 7, 7, 9, 10  # levels of headings that have no "#"

# Unlike "Working late?", which only supposes.
REAL_QUESTION = pattern(r".*\b(?:wh(?:at|y|o|ere|ich)|how)\b|(?:when|can|may|do|does|should|will|is|are)\b")
_QUOTE = re.compile(r"^(?: {0,3}> ?(?![=\d$€£₹]))+")
_HASHES = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[A-Za-z]))")
_UNDERLINE = re.compile(r"(={3,}|-{3,})")
_RULER = re.compile(r"[-=*_~+|: ─━═]{3,}|(?:```|~~~)\w*")
_ALL_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).){1,200}\1:?")
_BULLET = re.compile(r"(?:[-*+–—o]\s+|[•◦▪·●‣■✔✓✅]\ufe0f?\s*|:\s+)(?:\[[ xX]\]\s+)?")
_NUMBERING = re.compile(
    rf"""(?:\*\*)?(?:
        (?:section|article|rule|clause|§)\ ?(?P<named>\d{{1,3}}(?:\.\d{{1,2}}){{0,4}})
          (?:[.:)]|\ [-–—]|(?=\ \())
      | (?:§\ ?)?(?P<dotted>[1-9]\d?(?:\.(?:[1-9]\d?|0(?!\d)|0[1-9](?=\s+(?-i:[A-Z][a-z\ ])))){{1,4}})[.)]?
            (?!\s+(?:per\ (?!diem)|a\ (?:mile|km)|{CURRENCY}\W))
      | (?P<simple>\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,5}})[.)]|\[\d{{1,2}}\])
      | \[?(?P<code>[a-z]{{1,5}}(?:-[a-z]{{1,5}}){{0,2}}-\d{{1,4}}(?:\.\d{{1,2}})?
            |(?-i:[A-Z])\.?\d{{1,2}}(?:\.\d{{1,2}}){{1,3}}|[a-z]\.?\d{{1,2}}(?=[.:\]])
            |(?-i:[A-Z])\.\d{{1,2}})[\].:]?
      | (?P<speaker>[qa]|question|answer):
    )(?:\*\*)?\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_DANGLING = pattern(r"(?:,|(?<!grade\ )(?<!tier\ )(?<!band\ )(?<!class\ )(?<!zone\ ){dangling})$")
_ENDS_IN_SUM = re.compile(r"\d [A-Z]{3}$")  # "650 USD" is whole; "up to USD" is not
_LETTERED = 0  # the depth of "A." where it holds "1."
_LONGEST_TITLE = 8  # words
_INLINE_NUMBER = re.compile(r" \((?:\d|[a-h]|[iv]{1,3})\) ")
_BARE_NUMBER = re.compile(r"^\d{1,2} (?=[A-Z])")


@dataclass
class Block:
    kind: Literal["heading", "item", "text", "row", "header"]
    lines: list[Line]
    rank: tuple[int, int] = (0, 0)  # a heading's level; an item's indent and depth of numbering
    cells: tuple[str, ...] = ()
    crossed: bool = False  # marked with a cross, as things not paid for are


def dangles(text: str) -> bool:
    """Whether a line stops where no sentence can."""
    return bool(_DANGLING.search(text[-30:])) and not _ENDS_IN_SUM.search(text[-30:])


def is_title(text: str) -> bool:
    """Whether a line is a few words that name something and state nothing."""
    return (
        len(text.split()) <= _LONGEST_TITLE
        and text[-1:] not in ".;,!"
        and not dangles(text)
        and not has_figure(text)
        and not cue("verb").search(text)
    )


def read_blocks(text: str) -> Iterator[Block]:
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


def _blocks(text: str) -> Iterator[Block]:
    text, html_tables = markup.lift_html_tables(markup.without_hidden_text(text))
    lines = (_as_row(line).expandtabs(4) for line in text.split("\n"))
    raw = [_QUOTE.sub("", markup.html_as_markdown(line)).rstrip() for line in lines]
    open_block: Block | None = None
    in_table = False
    for number, (line, following) in enumerate(zip(raw, [*raw[1:], ""], strict=True), 1):
        block = None
        bare = line.strip()
        if _is_row(bare, following, in_table):
            block = _row(number, bare, first=not in_table)
            in_table = True
        elif bare and not _RULER.fullmatch(bare):
            in_table = False
            block = _block(number, line, following, open_block)
        elif not bare:
            in_table = False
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
        yield from map(_html_row, html_tables.get(number, ()))
    if open_block:
        yield open_block


def _heads_next_list(above: Block, line: str, following: str) -> bool:
    """A short line at the margin between two items is no part of the first."""
    is_between = (
        above.kind == "item" and _BULLET.match(following.strip()) and not dangles(above.lines[-1].text)
    )
    return bool(is_between and line[:1].isupper() and is_title(line))


def _as_row(line: str) -> str:
    """A table pasted from a spreadsheet has tabs between its cells."""
    cells = [cell for cell in line.split("\t") if cell.strip()]
    is_row = len(cells) > 2 and "|" not in line and not (_BULLET.match(line) or _NUMBERING.match(line))
    return f"|{'|'.join(cells)}" if is_row else line


def _is_row(line: str, following: str, in_table: bool) -> bool:
    if "|" not in line or _RULER.fullmatch(line):
        return False
    return in_table or line.startswith("|") or ("|" in following and bool(_RULER.fullmatch(following)))


def _cell(text: str) -> str:
    shown = plain(re.sub(r"(?i)<br ?/?>", "; ", text)).strip("; ")
    if not shown and markup.is_crossed(text):
        return "No"
    return "Yes" if not shown and text.strip()[:1] in ("✅", "✓", "✔") else shown


def _row(number: int, line: str, *, first: bool) -> Block:
    cells = tuple(_cell(cell) for cell in line.removeprefix("|").removesuffix("|").split("|"))
    return Block("header" if first else "row", [Line(number, " | ".join(cells))], cells=cells)


def _html_row(row: markup.HtmlRow) -> Block:
    lines = [Line(cell.number, _cell(cell.text)) for cell in row.cells]
    kind: Literal["header", "row"] = "header" if row.opens_table else "row"
    return Block(kind, lines, cells=tuple(line.text for line in lines))


def _without_number(text: str) -> str:
    numbering = _NUMBERING.match(text)
    return text[numbering.end() :] if numbering else text


def _block(number: int, line: str, following: str, above: Block | None) -> Block | None:
    bare = line.strip()
    shown = plain(bare)
    if not any(map(str.isalnum, shown)):
        return None
    if level := _heading_level(line, shown, following.strip(), above):
        crossed = markup.is_crossed(bare.lstrip("# "))
        return Block(
            "heading",
            [Line(number, _BARE_NUMBER.sub("", _without_number(shown.strip("# "))))],
            (level, 0),
            (),
            crossed,
        )
    indent = len(line) - len(line.lstrip())
    bullet = _BULLET.match(bare)
    rest = bare[bullet.end() :] if bullet else bare
    numbering = _NUMBERING.match(rest)
    if numbering and not bullet and above and _wrapped_figure(numbering, above):
        numbering = None
    if numbering and numbering["speaker"]:
        return Block("text", [Line(number, plain(rest[numbering.end() :]))])
    crossed = markup.is_crossed(rest)
    if not bullet and not numbering and not crossed:
        return Block("text", [Line(number, shown)])
    rest = rest[numbering.end() :] if numbering else rest
    return Block("item", [Line(number, plain(rest))], (indent, _depth(bullet, numbering)), (), crossed)


def _wrapped_figure(numbering: re.Match[str], above: Block) -> bool:
    """ "…limited to" and then "250. Dinner…" is a wrapped sentence; "…; and" and then "3." is a list."""
    last = above.lines[-1].text
    if numbering[0][0] == "(" and _INLINE_NUMBER.search(last):
        return True  # "…(2) spas, or" and then "(3) laundry"
    if numbering[0][0] == "(" and last.rpartition(" ")[2].rpartition("-")[2].lower() in NUMBER_WORDS:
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


def _heading_level(line: str, shown: str, following: str, above: Block | None) -> int:
    if hashes := _HASHES.match(line):
        return len(hashes[1])
    bare = line.strip()
    if _BULLET.match(bare) or (above and dangles(above.lines[-1].text)):
        return 0
    title = _without_number(shown)
    if not above and _UNDERLINE.fullmatch(following) and shown[-1] != "." and not has_figure(title):
        return 1 if following[0] == "=" else 2
    begins = not above or above.lines[-1].text[-1:] in ".?!" or title != shown
    is_asked = not has_figure(title) or REAL_QUESTION.match(title) or shown.lower().startswith("q:")
    if shown.endswith("?") and begins and len(shown) < 200 and is_asked:
        return QUESTION
    opens_list = title.endswith(":") and title == shown  # a numbered one is an item, and ends at the next
    is_name = is_title(title) and not title.endswith(":")
    if _ALL_BOLD.fullmatch(bare) and (opens_list or is_name) and not has_figure(title):
        return BOLD + title.endswith(":")
    stands_apart = not above or (above.lines[-1].text.endswith(".") and not above.lines[-1].text.isupper())
    return CAPITALS if stands_apart and shown.isupper() and is_title(title) and title[-1] != ":" else 0
