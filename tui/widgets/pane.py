"""A bordered pane that draws only the lines in view, so its cost does not grow with the packet."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

from rich.style import Style
from rich.text import Text
from textual import events
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip

from tui import look
from tui.widgets.line import as_strip

_HANGING = re.compile(
    r" *(?:[^\w\s\"'(“] +|\w  )?"
)  # a row's indent and its sign or key, under which it wraps
_WRAPPED = 300  # rows on either side of the view; further ones count as one line until they come near
_MOST_COPIED = 5000  # rows


@dataclass
class Content:
    title: str
    size: int
    row: Callable[[int, int], Text]  # by position and width
    subject: Hashable = None  # while this stays the same, so does the scroll position
    row_height: int | None = None  # lines; None wraps each row to as many as it needs
    cursor: int | None = None
    reveal: tuple[int, int] = (0, 0)  # first and last row to bring into view for a new subject
    subtitle: str = ""
    indent: int | None = None  # of wrapped lines; by default, under the row's first word
    lit: range = range(0)  # rows to highlight
    version: Hashable = None  # while this stays the same and is not None, so do the rows


def document(title: str, rows: Sequence[Text], subject: Hashable = None) -> Content:
    return Content(title, len(rows), lambda at, _: rows[at], subject or title)


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = True
    _redrawn: tuple[Region, ...] = ()
    _painting: Style | None = None

    @dataclass
    class Clicked(Message):
        pane: "Pane"
        row: int

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.shown = document("", [])
        self._width = 0
        self._is_new = False
        self._first = 0  # the first wrapped row
        self._starts = [0]  # where each wrapped row begins among `_wrapped`, and where the last ends
        self._wrapped: list[Text] = []
        self._unwrapped: dict[int, list[Text]] = {}
        self._painted: list[object] = []
        self._titles: dict[str, str] = {}

    def show(self, content: Content) -> None:
        has_new_rows = content.version is None or content.version != self.shown.version
        self._is_new |= content.subject != self.shown.subject
        self.shown = content
        self._lay_out(has_new_rows)
        for edge, (y, words) in {
            "title": (-1, content.title),
            "subtitle": (self.size.height, content.subtitle),
        }.items():
            if words != self._titles.get(edge):
                self._titles[edge], self._redrawn = words, (Region(-2, y, self.outer_size.width, 1),)
                setattr(self, f"border_{edge}", look.text(words))
        self._redrawn = ()

    def refresh(self, *regions: Region, **options: bool) -> Self:
        """A new title would have Textual draw the whole pane again, which is most of the cost of a key."""
        return super().refresh(*(regions or self._redrawn), **options)

    def get_line_filters(self) -> list[LineFilter]:
        """Less the one for the terminal's own colours, which no theme here uses."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._painting = self.rich_style  # too slow to ask for each line
        strips = super().render_lines(crop)
        self._painting = None
        return strips

    def scroll_lines(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, force=True)

    def plain(self) -> str:
        rows = range(min(self.shown.size, _MOST_COPIED))
        return "\n".join(self.shown.row(at, 100).plain.rstrip() for at in rows)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        last = selection.end.y + 1 if selection.end else _MOST_COPIED
        lines = (self._line(y)[0].plain for y in range(min(last, self._start_of(self.shown.size))))
        return selection.extract("\n".join(lines)), "\n"

    def on_resize(self) -> None:
        self._is_new = True
        self._lay_out(True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        row, is_at_end = self._row_at(round(new_value))[0], new_value >= self.max_scroll_y
        if self._width and not self._has_wrapped(row):
            self._wrap_around(row)
            self.scroll_to(
                y=self.max_scroll_y if is_at_end else self._start_of(row), animate=False, force=True
            )
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (row := self._row_at(offset.y + self.scroll_offset.y)[0]) < self.shown.size:
            self.post_message(self.Clicked(self, row))

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        line, band = self._line(y)
        if self.text_selection and (span := self.text_selection.get_span(y)):
            line = line.copy()
            line.stylize("reverse", span[0], None if span[1] < 0 else span[1])
        console = self.app.console
        base = (self._painting or self.rich_style) + console.get_style(band or "none")
        strip = as_strip(line, console, base, self._width or self.size.width)
        # Offsets tell the mouse what it selects. A paint has no use for them, and they double its cost.
        return strip if self._painting else strip.apply_offsets(0, y)

    def _lay_out(self, has_new_rows: bool) -> None:
        content, (width, height) = self.shown, self.scrollable_content_region.size
        if height < 1 or width < 4:
            self._width = 0
            return
        first = content.reveal[0] if self._is_new else self._row_at(self.scroll_offset.y)[0]
        wanted = first if content.cursor is None else content.cursor
        if has_new_rows or width != self._width or not self._has_wrapped(wanted):
            self._width = width
            self._wrap_around(wanted)
        top = 0 if self._is_new else self.scroll_offset.y
        if content.cursor is not None:
            top = self._top_to_show(content.cursor, content.cursor, self.scroll_offset.y, height)
        elif self._is_new and content.size:
            top = self._top_to_show(*content.reveal, top, height)
        self._is_new = False
        if top != self.scroll_offset.y:
            self.scroll_lines(top - self.scroll_offset.y)
        self._repaint(height)

    def _repaint(self, height: int) -> None:
        lines = (self._line(self.scroll_offset.y + y) for y in range(height))
        now: list[object] = [(line.plain, line.style, line.spans, band) for line, band in lines]
        changed = [y for y, line in enumerate(now) if [line] != self._painted[y : y + 1]]
        self._painted = now
        if changed:
            self.refresh(*(Region(0, y, self._width, 1) for y in changed))

    def _top_to_show(self, first: int, last: int, top: int, height: int) -> int:
        """With a line of context around those rows; where they do not all fit, the first wins."""
        margin = min(self.shown.row_height or 1, height // 4)
        lowest = self._start_of(min(last + 1, self.shown.size)) + margin - height
        return max(min(max(top, lowest), self._start_of(first) - margin), 0)

    def _has_wrapped(self, row: int) -> bool:
        """That row, and as many after it as can be in view."""
        last = min(row + self.size.height, self.shown.size)
        return bool(self.shown.row_height) or (self._first <= row and last < self._first + len(self._starts))

    def _wrap_around(self, row: int) -> None:
        content = self.shown
        self._first, self._starts, self._wrapped, self._unwrapped = 0, [0], [], {}
        if content.row_height is None:
            self._first = max(min(row, content.size) - _WRAPPED, 0)
            for at in range(self._first, min(row + _WRAPPED, content.size)):
                self._wrapped += self._wrap(content.row(at, self._width))
                self._starts.append(len(self._wrapped))
        lines = self._start_of(content.size)
        self._scroll_over(Size(self._width, lines if lines > self.size.height else 0))

    def _scroll_over(self, size: Size) -> None:
        """A new size has the whole screen laid out again, which only a scrollbar's coming or going needs."""
        if self.show_vertical_scrollbar and size.height and size.width == self.virtual_size.width:
            self.set_reactive(ScrollView.virtual_size, size)
            self.vertical_scrollbar.window_virtual_size = size.height
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)
        else:
            self.virtual_size = size

    def _wrap(self, row: Text) -> list[Text]:
        if row.cell_len <= self._width and "\n" not in row.plain:
            return [row]
        hanging = _HANGING.match(row.plain)
        indent = min(self.shown.indent or (hanging.end() if hanging else 0), self._width // 2)
        lines = row[indent:].wrap(self.app.console, self._width - indent, no_wrap=False, overflow="fold")
        return [
            Text.assemble(" " * indent if nth else row[:indent], line, style=row.style)
            for nth, line in enumerate(lines)
        ]

    def _start_of(self, row: int) -> int:
        """The line on which a row begins."""
        wrapped = min(max(row - self._first, 0), len(self._starts) - 1)
        return self._starts[wrapped] + (row - wrapped) * (self.shown.row_height or 1)

    def _row_at(self, y: int) -> tuple[int, int]:
        """The row of a line, and which of that row's lines it is."""
        if 0 <= y - self._first < len(self._wrapped):
            nth = bisect_right(self._starts, y - self._first) - 1
            return self._first + nth, y - self._first - self._starts[nth]
        extra = len(self._wrapped) - (len(self._starts) - 1) if y >= self._first else 0
        return divmod(y - extra, self.shown.row_height or 1)

    def _line(self, y: int) -> tuple[Text, str]:
        """With the style of its whole width."""
        content, (row, nth) = self.shown, self._row_at(y)
        if row >= content.size or not self._width:
            return Text(), ""
        band = look.CURSOR if row == content.cursor else look.DECIDING_LINE if row in content.lit else ""
        if 0 <= y - self._first < len(self._wrapped):
            line = self._wrapped[y - self._first]
        else:
            if row not in self._unwrapped:
                self._unwrapped[row] = list(content.row(row, self._width).split(allow_blank=True))
            line = self._unwrapped[row][nth]
        if row == content.cursor and not nth and line.plain[:1] == " ":
            line = Text.assemble(("▸", look.KEY), line[1:], style=line.style)
        return line, band
