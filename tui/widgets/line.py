"""One line of text: the heading, the status, the keys."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget


class Line(Widget):
    ALLOW_SELECT = False
    content = Text()

    def show(self, content: Text) -> None:
        if content != self.content:
            self.content = content
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.content.copy()
        line.truncate(self.size.width, overflow="ellipsis", pad=True)
        return as_strip(line, self)


def as_strip(line: Text, widget: Widget) -> Strip:
    console = widget.app.console
    style = widget.rich_style + console.get_style(line.style)
    return Strip(line.render(console)).apply_style(style)
