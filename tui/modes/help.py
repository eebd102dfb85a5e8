"""The help and the command palette, both made from the commands of the page beneath."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from tui import look
from tui.modes.dialogs import Choice, Picker
from tui.modes.mode import Command, Page
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.app import ReviewApp

_MOVING = (
    ("j k ↓ ↑", "Move; g and G go to the ends, the page keys by a page"),
    ("tab", "Change pane; J and K scroll the last pane from anywhere"),
    ("ctrl+p :", "Find any command by its name"),
)
_SIGNS = (
    ("!", "Flagged and undecided"),
    ("↻", "Decided, but changed since: decide it again"),
    ("✓ ↓ ‖ ✗", "Approved, reduced, held, rejected"),
    ("?", "A hint: it changes no amount unless you act on it"),
    ("•", "Marked for a bulk action"),
    ("◀ ◁", "A receipt line that a finding, or a hint, rests on"),
)


def key_name(key: str) -> str:
    return {" ": "space", "escape": "esc", "": "ctrl+p"}.get(key, key)


def palette(app: ReviewApp, commands: list[Command]) -> Picker:
    choices = [Choice(each.help, each.run, each.key and key_name(each.key)) for each in commands if each.help]
    return Picker(app, "Commands", choices)


class Help(Page):
    def __init__(self, app: ReviewApp, commands: list[Command]) -> None:
        super().__init__(app)
        self.keys = [(key_name(command.key), command.help) for command in commands if command.help]

    def panes(self) -> list[Content]:
        rows: list[Text] = []
        for heading, pairs in (("Keys", self.keys), ("Moving", _MOVING), ("Signs", _SIGNS)):
            rows.append(look.text(heading, style=look.HEADING))
            rows += [look.text((f"{key:>10}  ", look.KEY), meaning) for key, meaning in pairs]
            rows.append(Text())
        return [document("Help", rows[:-1])]
