"""One line of text: the heading, the banner, the status."""

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget


class TextLine(Widget):
    ALLOW_SELECT = False
    line = Text()

    def show(self, line: Text) -> None:
        if (line, line.style) != (self.line, self.line.style):
            self.line = line
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return as_strip(self.line, self.app.console, self.rich_style, self.size.width)


def as_strip(line: Text, console: Console, base: Style, width: int) -> Strip:
    """Exactly `width` cells. The line's own style takes in the whole width."""
    base += console.get_style(line.style or "none")
    if (cells := line.cell_len) > width:
        line, cells = line.copy(), width
        line.truncate(width, overflow="ellipsis", pad=True)
    segments = [Segment(words, base + style) for words, style, _ in line.render(console)]
    return Strip([*segments, Segment(" " * (width - cells), base)], width)
