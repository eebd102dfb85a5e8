"""Blocks to passages: sentences, list items and table rows, each with what stands above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal, NamedTuple

from auditcore.policy.layout.blocks import PLAIN, QUESTION, PolicyBlock, read_blocks
from auditcore.policy.layout.cues import cue, has_figure, is_title, says
from auditcore.policy.layout.markup import NumberedText
from auditcore.policy.layout.sentences import sentences
from auditcore.subjects import FILLER, find_topics, words
from auditcore.wording import FrameKind, tag

_INLINE_BULLET = re.compile(r" [-•*] ")
_NOT_PAID = re.compile(r"^no | (?:not|never) \w+$", re.IGNORECASE)
_LONGEST_FRAME = 300  # characters
_DEEPEST = 6  # lead-ins that a passage keeps
_CROSS = "Not reimbursable"
_TITLE_BLOCKS = 3  # a company's name, a department and the document's own name


class Frame(NamedTuple):
    """Words above a passage that it leans on."""

    text: str
    kind: FrameKind
    line: int


@dataclass(frozen=True)
class Passage:
    lines: tuple[NumberedText, ...]
    frames: tuple[Frame, ...]  # nearest first
    form: Literal["sentence", "item", "row", "heading"] = "sentence"
    follows: bool = False  # it goes on from the passage before, in one paragraph or item
    cells: tuple[str, ...] = ()
    header: tuple[Frame, ...] = ()
    loose: bool = False  # a heading with no markup, which may as well be an entry of a list
    bulleted: bool = False

    @property
    def text(self) -> str:
        return " | ".join(self.cells) if self.cells else " ".join(line.text for line in self.lines)

    def line_of(self, words: str) -> int:
        """The line that holds these words, else the first."""
        words = words.lower()
        return next((line.number for line in self.lines if words in line.text.lower()), self.lines[0].number)


@dataclass
class _Outline:
    """What stands above the next block."""

    headings: list[tuple[int, Frame]] = field(default_factory=list)
    parents: list[tuple[tuple[int, int], Frame]] = field(default_factory=list)  # open list items
    lead: Frame | None = None  # the sentence before a list or table
    lead_rank: tuple[int, int] | None = None  # of the first item under it
    header: tuple[Frame, ...] = ()
    above: tuple[str, ...] = ()  # the previous table row
    bare_heading: bool = False  # nothing has followed the last heading yet

    def frames(self) -> tuple[Frame, ...]:
        leads = [frame for _, frame in reversed(self.parents[-_DEEPEST:])]
        leads += [self.lead] if self.lead else []
        return (*leads, *(frame for _, frame in reversed(self.headings)))

    def open_heading(self, level: int, frame: Frame) -> None:
        if level == PLAIN and self.headings and self.headings[-1][0] >= PLAIN:
            # One bare title straight under another is its subtitle.
            level = min(self.headings[-1][0] + self.bare_heading, PLAIN + 1)
        self.headings = [*(each for each in self.headings if each[0] < level), (level, frame)]
        self.parents, self.lead, self.bare_heading = [], None, True


def _frame(text: str, kind: FrameKind, line: int) -> Frame:
    return Frame(text[-_LONGEST_FRAME:], kind, line)


def read_passages(text: str) -> Iterator[Passage]:
    blocks = list(read_blocks(text))
    outline = _Outline()
    titles = _count_titles(blocks)
    for index, (block, following) in enumerate(zip_longest(blocks, blocks[1:])):
        if index < titles:
            for line in block.lines:
                outline.open_heading(0, _frame(line.text, "title", line.number))
                yield Passage((line,), (), "heading")
        elif block.kind == "heading":
            yield _heading(block, outline)
        elif block.kind == "text":
            yield from _paragraph(block, following, outline, not index)
        else:
            yield from _item(block, outline) if block.kind == "item" else _row(block, outline)
            outline.bare_heading = False


def _heading(block: PolicyBlock, outline: _Outline) -> Passage:
    number, text = block.lines[0]
    kind: FrameKind = "question" if text.endswith("?") else "heading"
    level = min(block.rank[0], QUESTION)
    outline.open_heading(level, _frame(f"{_CROSS}: {text}" if block.crossed else text, kind, number))
    return Passage(tuple(block.lines), outline.frames()[1:], "heading")


def _paragraph(
    block: PolicyBlock, following: PolicyBlock | None, outline: _Outline, is_first: bool
) -> Iterator[Passage]:
    found = list(sentences(block.lines))
    _close_lists(outline)
    heads_nothing = len(found) == 1 and (following is None or following.kind == "heading")
    if _opens_with_title(found, outline) and not (heads_nothing and outline.bare_heading):
        title = found.pop(0)
        text = title[0].text
        names_document = is_first and found and not _heads_rules(text)
        outline.open_heading(PLAIN, _frame(text, "title" if names_document else "heading", title[0].number))
        yield Passage(tuple(title), outline.frames()[1:], "heading", loose=True)
        if not found:
            return
    for index, sentence in enumerate(found):
        is_bare = sentence[-1].text[-1] not in ".!?:"
        follows = index > 0 and found[index - 1][-1].text[-1] in ".!?"
        passage = Passage(tuple(sentence), outline.frames(), "item" if is_bare else "sentence", follows)
        yield from _with_inline_list(passage)
        if passage.text.endswith(":"):
            outline.lead = _frame(passage.text, "lead", sentence[0].number)
    outline.lead = (
        _frame(passage.text, "lead", sentence[0].number) if _leads_on(passage.text, following) else None
    )
    outline.lead_rank, outline.bare_heading = None, False


def _close_lists(outline: _Outline) -> None:
    # A lead-in holds for the paragraph straight after its colon, but not for one after its list.
    if outline.lead_rank is not None or not (outline.lead and outline.lead.text.endswith(":")):
        outline.lead = None
    parent = outline.parents[-1][1] if outline.parents else None
    if not (parent and is_title(parent.text) and (outline.parents[-1][0][1] < 7 or parent.text[-1:] == ":")):
        outline.parents = []


def _leads_on(text: str, following: PolicyBlock | None) -> bool:
    is_rule = has_figure(text) and (text[-1] == "." or ": " in text[:-1])
    return text.endswith(":") or (
        following is not None and following.kind in ("item", "header") and not is_rule
    )


def _opens_with_title(found: list[list[NumberedText]], outline: _Outline) -> bool:
    def names_only(sentence: list[NumberedText]) -> bool:
        text = sentence[0].text
        is_refusal = _NOT_PAID.search(text) and find_topics(words(text))  # "Alcohol - not covered"
        return len(sentence) == 1 and is_title(text) and not (":" in text or "," in text or is_refusal)

    if outline.lead or not found or not names_only(found[0]):
        return False
    if len(found) > 1 and found[0][0].text.endswith("?"):
        return False  # a question that its own paragraph answers
    is_bare_list = outline.bare_heading and len(found) > 1 and names_only(found[1])
    return not is_bare_list


def _item(block: PolicyBlock, outline: _Outline) -> Iterator[Passage]:
    outline.parents = [parent for parent in outline.parents if parent[0] < block.rank][-_DEEPEST:]
    if outline.lead_rank is None:
        outline.lead_rank = block.rank
    elif block.rank < outline.lead_rank:
        outline.lead = None
    number = block.lines[0].number
    frames = (Frame(_CROSS, "lead", number),) * block.crossed + outline.frames()
    parent = None
    for index, sentence in enumerate(sentences(block.lines)):
        passage = Passage(tuple(sentence), frames, "sentence" if index else "item", index > 0, bulleted=True)
        yield from _with_inline_list(passage)
        if not index or passage.text.endswith(":"):
            parent = _frame(passage.text, "lead", sentence[0].number)
            if is_title(passage.text) or passage.text.endswith(":"):
                frames = (parent, *frames[: 2 * _DEEPEST])
    if parent:
        outline.parents.append((block.rank, parent))


def _with_inline_list(passage: Passage) -> Iterator[Passage]:
    """A list that lost its line breaks: "Limits: - Lunch: 20 - Dinner: 40"."""
    lead, colon, rest = passage.text.partition(": ")
    if not colon or not _INLINE_BULLET.match(f" {rest}"):
        yield passage
        return
    frames = (_frame(f"{lead}:", "lead", passage.lines[0].number), *passage.frames)
    yield Passage((NumberedText(passage.lines[0].number, f"{lead}:"),), passage.frames)
    few_lines = len(passage.lines) < _DEEPEST
    for item in _INLINE_BULLET.split(f" {rest}")[1:]:
        yield Passage(
            (NumberedText(passage.line_of(item) if few_lines else frames[0].line, item),), frames, "item"
        )


def _row(block: PolicyBlock, outline: _Outline) -> Iterator[Passage]:
    cells = block.cells
    outline.lead_rank = outline.lead_rank or (0, 0)
    if block.kind == "header":
        outline.header, outline.above = (), ()
        if not any(has_figure(cell) for cell in cells[1:]):
            outline.header = tuple(_frame(cell, "column", block.lines[0].number) for cell in cells)
            yield Passage(tuple(block.lines), outline.frames(), "heading", cells=cells)
            return
    if outline.above and not cells[0]:
        cells = (outline.above[0][:_LONGEST_FRAME], *cells[1:])  # an empty first cell repeats the one above
    outline.above = cells
    if any(block.cells):
        yield Passage(tuple(block.lines), outline.frames(), "row", cells=cells, header=outline.header)


def _count_titles(blocks: list[PolicyBlock]) -> int:
    """How many opening blocks name the whole document, and so narrow none of its rules."""
    count = 0
    for block in blocks[:_TITLE_BLOCKS]:
        texts = [line.text for line in block.lines]
        is_bare = block.kind == "text" and all(is_title(text) and ":" not in text for text in texts)
        if not (block.kind == "heading" or is_bare) or any(map(has_figure, texts)):
            break
        stands_alone = block.rank == (1, 0) or not any(
            b.kind == "heading" and b.rank == block.rank for b in blocks[1:]
        )
        names_document = any(says(text, "document") for text in texts) or (not count and stands_alone)
        if not names_document or _heads_rules(texts[-1]):
            break
        count += 1
    return count


def _heads_rules(text: str) -> bool:
    """ "Nightly hotel limits" heads rules about hotels; "Acme Hotel Supplies" and "Travel policy" do not."""
    spans = tag(text)
    kept = spans.without(spans.find("by|per !MARK")).untagged("LIMIT PERIOD")
    said = words(" ".join(span.text for span in kept if span.text.lower() not in cue("document")))
    found = find_topics(said)
    return (
        len(found) == 1
        and found[0].meaning != "travel"
        and FILLER.issuperset(said[: found[0].start] + said[found[0].end :])
    )
