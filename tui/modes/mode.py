"""A mode: its commands, and what it draws."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from tui.widgets.pane import Content

if TYPE_CHECKING:
    from tui.app import ReviewApp

FAR = 10**9
PAGE = 10
MOVES = {
    "j": 1, "down": 1, "k": -1, "up": -1, "pagedown": PAGE, "pageup": -PAGE,
    "G": FAR, "end": FAR, "g": -FAR, "home": -FAR,
}  # fmt: skip


class Command(NamedTuple):
    """The footer, the help and the palette are all made from these."""

    key: str
    label: str  # in the footer; "" leaves it out
    help: str
    run: Callable[[], object]
    heading: str = ""  # in the help, over this command and those that follow


class Mode:
    def __init__(self, app: ReviewApp) -> None:
        self.app = app

    def commands(self) -> list[Command]:
        return []

    def press(self, key: str) -> None:
        """`key` is the character typed, or the name of a key that has none."""
        for command in self.commands():
            if command.key == key:
                command.run()
                return

    def status(self) -> Text:
        """What Enter will do."""
        return Text()

    def leave(self) -> None:
        self.app.modes.remove(self)


class Page(Mode):
    """A mode that fills the body with up to three panes."""

    layout = "one"
    signs: tuple[tuple[str, str], ...] = ()  # with their meanings, for the help

    def __init__(self, app: ReviewApp) -> None:
        super().__init__(app)
        self.focus, self.zoomed = 0, False
        self.has_list = False  # the first pane is a list, and the others follow its cursor

    def panes(self) -> list[Content]:
        raise NotImplementedError

    def move(self, rows: int) -> None:
        """Move the list's cursor."""

    def pick(self, row: int) -> None:
        """Put the list's cursor on a row that was clicked."""

    def reloaded(self) -> None:
        """The session has been loaded anew, so positions and verdicts may have changed."""

    def commands(self) -> list[Command]:
        return [Command("escape", "back", "Go back", self.leave)]

    def press(self, key: str) -> None:
        if key in ("tab", "shift+tab"):
            self.focus = (self.focus + (1 if key == "tab" else -1)) % len(self.panes())
        elif key in MOVES:
            page = max(self.app.pane(self.focus).size.height - 1, 1)
            self.scroll(self.focus, MOVES[key] // PAGE * page if key.startswith("page") else MOVES[key])
        elif key in ("J", "K"):
            self.scroll(len(self.panes()) - 1, 3 if key == "J" else -3)
        else:
            super().press("escape" if key == "q" and len(self.app.modes) > 1 else key)

    def scroll(self, pane: int, rows: int) -> None:
        if pane == 0 and self.has_list:
            self.move(rows)
        else:
            self.app.draw()
            self.app.pane(pane).scroll_lines(rows)


class ListPage(Page):
    """A page whose first pane is a short list."""

    def __init__(self, app: ReviewApp) -> None:
        super().__init__(app)
        self.has_list = True
        self.cursor = 0

    def length(self) -> int:
        raise NotImplementedError

    def move(self, rows: int) -> None:
        self.pick(self.cursor + rows)

    def pick(self, row: int) -> None:
        self.cursor = max(min(row, self.length() - 1), 0)
