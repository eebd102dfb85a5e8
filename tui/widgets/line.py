"""One line of text: the heading, the banner, the status."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget


class Line(Widget):
    ALLOW_SELECT = False
    line = Text()

    def show(self, line: Text) -> None:
        if (line, line.style) != (self.line, self.line.style):
            self.line = line
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return as_strip(self.line, self, self.size.width)


def as_strip(line: Text, widget: Widget, width: int, band: str = "") -> Strip:
    """`band` is a style for the whole width, such as the cursor's."""
    console = widget.app.console
    style = widget.rich_style + console.get_style(line.style or "none") + console.get_style(band or "none")
    if line.cell_len > width:
        line = line.copy()
        line.truncate(width, overflow="ellipsis")
    return Strip(line.render(console)).adjust_cell_length(width).apply_style(style)
