"""The help and the command palette, both made from the commands of the page beneath."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from tui import look
from tui.modes.dialogs import Choice, Picker
from tui.modes.mode import Page
from tui.views.footer import key_name
from tui.widgets.pane import Content

_MOVING = (
    ("j k ↓ ↑", "Move; the page keys by a page"),
    ("g G", "Go to the first, or the last"),
    ("tab", "Change pane"),
    ("J K", "Scroll the last pane from anywhere"),
    ("ctrl+p :", "Find any command by its name"),
)
_KEY_WIDTH = 8
_SECTIONS_A_PANE = 3


def palette(page: Page) -> Picker:
    choices = [Choice(each.help, each.run, key_name(each.key)) for each in page.commands() if each.help]
    return Picker(page.app, "Commands", choices)


class Help(Page):
    layout = "even"

    def __init__(self, page: Page) -> None:
        super().__init__(page.app)
        sections: dict[str, list[tuple[str, str]]] = {}
        heading = "Keys"
        for command in page.commands():
            heading = command.heading or heading
            if command.help:
                sections.setdefault(heading, []).append((key_name(command.key), command.help))
        self.sections = [*sections.items(), ("Move", _MOVING), *[("Signs", page.signs)] * bool(page.signs)]
        self.on_the_left = min(len(sections), _SECTIONS_A_PANE)

    def panes(self) -> list[Content]:
        # Zoomed, the one pane has the whole of a narrow screen.
        self.zoomed = self.app.size.width < look.NARROW
        if self.zoomed:
            self.focus = 0
            return [_pane("Help", self.sections)]
        return [
            _pane("Help", self.sections[: self.on_the_left]),
            _pane("", self.sections[self.on_the_left :]),
        ]

    def status(self) -> Text:
        return look.text(
            ("j k", look.KEY),
            " scroll, ",
            ("ctrl+p", look.KEY),
            " finds a command by its name, ",
            ("ctrl+q", look.KEY),
            " quits",
        )


def _pane(title: str, sections: Iterable[tuple[str, Iterable[tuple[str, str]]]]) -> Content:
    rows = []
    for heading, pairs in sections:
        rows += [Text(), look.text(heading, style=look.HEADING)]
        rows += [look.text((f"{key:>{_KEY_WIDTH}}  ", look.KEY), meaning) for key, meaning in pairs]
    return Content(title, len(rows) - 1, lambda at, _: rows[at + 1], title, indent=_KEY_WIDTH + 2)
