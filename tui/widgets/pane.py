"""A bordered pane that draws only the rows in view, so its cost does not grow with the packet."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui import look
from tui.widgets.line import as_strip

_HANGING = re.compile(r" *(?:[^\w\s\"'(] +)?")  # a row's indent and sign, under which it wraps


@dataclass
class Content:
    title: str
    size: int
    row: Callable[[int, int], Text]  # by position and width
    subject: Hashable = None  # while this stays the same, so does the scroll position
    wrap: bool = True
    cursor: int | None = None
    reveal: tuple[int, int] = (0, 0)  # first and last row to bring into view for a new subject
    subtitle: str = ""
    indent: int | None = None  # of wrapped lines; by default, under the row's first word


def document(title: str, rows: Sequence[Text], subject: Hashable = None) -> Content:
    return Content(title, len(rows), lambda at, _: rows[at], subject or title)


class Pane(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        pane: "Pane"
        row: int | None

    def __init__(self, id: str, resized: Callable[[], object], is_current: Callable[[], bool]) -> None:
        """`is_current` tells whether the rows behind the content last shown can still be asked for."""
        super().__init__(id=id)
        self._resized, self._is_current = resized, is_current
        self._laid_out_for = Size()
        self._content = document("", [])
        self._top = (0, 0)  # a row, and a line within it
        self._is_new = False
        self._to_scroll = 0  # kept until the pane has a size
        self._wrapped: dict[int, list[Text]] = {}
        self._visible: list[tuple[int, Text]] = []
        self._titles = ("", "")

    def show(self, content: Content) -> None:
        self._is_new |= content.subject != self._content.subject
        self._content = content
        self._wrapped.clear()
        self._lay_out()

    def scroll_lines(self, lines: int) -> None:
        self._to_scroll += lines
        self._lay_out()

    def on_resize(self) -> None:
        self._resized()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        row = self._visible[offset.y][0] if offset and offset.y < len(self._visible) else None
        self.post_message(self.Clicked(self, row))

    def render_line(self, y: int) -> Strip:
        if self._laid_out_for != self.size and self._is_current():  # a new size is painted before it is told
            self._lay_out(titles=False)
        line = self._visible[y][1].copy() if y < len(self._visible) else Text()
        line.truncate(self.size.width, overflow="ellipsis", pad=True)
        return as_strip(line, self)

    def _lay_out(self, titles: bool = True) -> None:
        content, height = self._content, self.size.height
        if height < 1 or self.size.width < 4:
            return
        if self._laid_out_for != self.size:
            self._laid_out_for, self._is_new = self.size, True
            self._wrapped.clear()
        if self._is_new or self._top[0] >= content.size:
            self._top, self._is_new = (0, 0), False
            if content.size and content.reveal != (0, 0):
                self._bring_into_view(*content.reveal)
        self._top, self._to_scroll = self._moved(self._top, self._to_scroll), 0
        if content.cursor is not None and content.size:
            self._bring_into_view(content.cursor, content.cursor)
        if content.size:
            self._top = min(self._top, self._moved(self._end_of(content.size - 1), 1 - height))
        visible: list[tuple[int, Text]] = []
        at, skip = self._top
        while at < content.size and len(visible) <= height:
            visible += [(at, line) for line in self._lines(at)[skip : skip + height + 1]]
            at, skip = at + 1, 0
        more = "↑" * (self._top > (0, 0)) + "↓" * (len(visible) > height)
        if titles:  # a border changed in the middle of a paint is not painted again
            self._set_titles(content.title, content.subtitle or (more and f"{more} more"))
        looks = [(line.plain, line.style, line.spans) for _, line in visible]
        if looks != [(line.plain, line.style, line.spans) for _, line in self._visible]:
            self.refresh()
        self._visible = visible

    def _set_titles(self, title: str, subtitle: str) -> None:
        if (title, subtitle) != self._titles:
            self._titles = title, subtitle
            self.border_title, self.border_subtitle = look.text(title), look.text(subtitle)

    def _bring_into_view(self, first: int, last: int) -> None:
        """With a line of context around them; where they do not all fit, the first wins."""
        margin = min(1, self.size.height // 4)
        lowest = self._moved(self._end_of(min(last, self._content.size - 1)), 1 + margin - self.size.height)
        self._top = min(max(self._top, lowest), self._moved((min(first, self._content.size - 1), 0), -margin))

    def _end_of(self, at: int) -> tuple[int, int]:
        return at, len(self._lines(at)) - 1

    def _moved(self, place: tuple[int, int], lines: int) -> tuple[int, int]:
        at, line = place[0], place[1] + lines
        last = max(self._content.size - 1, 0)
        if not self._content.wrap or abs(lines) > 1000 or not self._content.size:
            return min(max(at + line, 0), last), 0
        while line < 0 < at:
            at -= 1
            line += len(self._lines(at))
        while at < last and line >= len(self._lines(at)):
            line -= len(self._lines(at))
            at += 1
        return at, min(max(line, 0), len(self._lines(at)) - 1)

    def _lines(self, at: int) -> list[Text]:
        if at not in self._wrapped:
            width = self.size.width
            row = self._content.row(at, width)
            wraps = self._content.wrap and (row.cell_len > width or "\n" in row.plain)
            lines = self._wrap(row, width) if wraps else [row]
            if at == self._content.cursor:
                lines = [line.copy() for line in lines]
                for line in lines:
                    line.style = f"{line.style} {look.CURSOR}"
            self._wrapped[at] = lines
        return self._wrapped[at]

    def _wrap(self, row: Text, width: int) -> list[Text]:
        hanging = _HANGING.match(row.plain)
        indent = min(self._content.indent or (hanging.end() if hanging else 0), width // 2)
        lines = row[indent:].wrap(self.app.console, width - indent, no_wrap=False, overflow="fold")
        return [
            Text.assemble(" " * indent if nth else row[:indent], line, style=row.style)
            for nth, line in enumerate(lines)
        ]
