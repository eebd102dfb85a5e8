"""Asking for a line of text, or for one of several choices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from auditcore.errors import ReviewError
from auditcore.text import one_line
from tui import look
from tui.modes.mode import PAGE, Command, Mode
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.app import ReviewApp


class Dialog(Mode):
    """A mode with a line to type in, drawn over the page. Every printable key is text."""

    def __init__(self, app: ReviewApp, title: str, typed: str = "") -> None:
        super().__init__(app)
        self.title, self.typed, self.caret = title, typed, len(typed)
        self.offered = bool(typed)  # the first key replaces a value that was only offered
        self.on_change: Callable[[str], object] = lambda typed: None
        self.on_cancel: Callable[[], object] = lambda: None

    def content(self) -> Content:
        raise NotImplementedError

    def accept(self) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        self.leave()
        self.on_cancel()

    def commands(self) -> list[Command]:
        return [Command("enter", "accept", "", self.accept), Command("escape", "cancel", "", self.cancel)]

    def press(self, key: str) -> None:
        before, after = self.typed[: self.caret], self.typed[self.caret :]
        carets = {"left": self.caret - 1, "right": self.caret + 1, "home": 0, "end": len(self.typed)}
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+w": ("".join(before.rstrip().rpartition(" ")[:2]), after),
        }
        if len(key) == 1:
            self.insert(key)
        elif key in edits:
            self._set(*edits[key])
        elif key in carets:
            self.caret, self.offered = min(max(carets[key], 0), len(self.typed)), False
        else:
            super().press(key)

    def insert(self, words: str) -> None:
        before, after = ("", "") if self.offered else (self.typed[: self.caret], self.typed[self.caret :])
        self._set(before + one_line(words), after)

    def status(self) -> Text:
        room = self.app.size.width - 8
        start = max(self.caret - room, 0)
        while start < self.caret and cell_len(self.typed[start : self.caret]) > room:  # some letters are wide
            start += 1
        before, under, after = (
            self.typed[start : self.caret],
            self.typed[self.caret : self.caret + 1],
            self.typed[self.caret + 1 :],
        )
        return look.text(
            ("› ", look.KEY), (before, look.CURSOR if self.offered else ""), (under or " ", "reverse"), after
        )

    def _set(self, before: str, after: str) -> None:
        self.typed, self.caret, self.offered = before + after, len(before), False
        self.on_change(self.typed)


class Prompt(Dialog):
    """Stays open, with what was typed, when `then` refuses it."""

    def __init__(
        self, app: ReviewApp, title: str, lines: Sequence[str], then: Callable[[str], object], typed: str = ""
    ) -> None:
        super().__init__(app, title, typed)
        self.lines, self.then, self.problem = lines, then, ""

    def content(self) -> Content:
        rows = [look.text(line) for line in self.lines]
        return document(
            self.title, rows + [look.text(f"✗ {self.problem}", style=look.BAD)] * bool(self.problem)
        )

    def accept(self) -> None:
        self.leave()
        try:
            self.then(self.typed)
        except ReviewError as error:
            self.problem = str(error)
            self.app.modes.append(self)


class Confirm(Prompt):
    def __init__(self, app: ReviewApp, title: str, lines: Sequence[str], then: Callable[[], object]) -> None:
        super().__init__(app, title, lines, lambda _: then())

    def press(self, key: str) -> None:
        Mode.press(self, {"y": "enter", "n": "escape"}.get(key, key))

    def insert(self, words: str) -> None:
        """There is nothing to type."""

    def status(self) -> Text:
        return look.enter(self.title)


class Notice(Confirm):
    def __init__(self, app: ReviewApp, message: str) -> None:
        super().__init__(app, "Not now", [message], lambda: None)

    def commands(self) -> list[Command]:
        return [Command("enter", "", "", self.leave), Command("escape", "back", "", self.leave)]

    def press(self, key: str) -> None:
        Mode.press(self, key)

    def status(self) -> Text:
        return look.enter("Go back")


class Choice(NamedTuple):
    label: str
    run: Callable[[], object]
    detail: str = ""


class Picker(Dialog):
    """Typing narrows the choices."""

    def __init__(self, app: ReviewApp, title: str, choices: Sequence[Choice], cursor: int = 0) -> None:
        super().__init__(app, title)
        self.choices, self.shown, self.cursor = choices, choices, cursor
        self.on_change = self._narrow

    def content(self) -> Content:
        if not self.shown:
            return document(self.title, [look.text("Nothing matches.", style=look.QUIET)])
        return Content(self.title, len(self.shown), self._row, self, wrap=False, cursor=self.cursor)

    def commands(self) -> list[Command]:
        return [Command("↑↓", "choose, or type to narrow", "", lambda: None), *super().commands()]

    def press(self, key: str) -> None:
        rows = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": PAGE, "pageup": -PAGE}.get(key)
        if key in ("j", "k") and not self.typed and not self._is_an_initial(key):
            rows = 1 if key == "j" else -1
        if rows:
            self.cursor = max(min(self.cursor + rows, len(self.shown) - 1), 0)
        else:
            super().press(key)

    def accept(self) -> None:
        if self.shown:
            self.leave()
            self.shown[self.cursor].run()

    def _is_an_initial(self, letter: str) -> bool:
        return any(each.label.casefold().startswith(letter) for each in self.choices)

    def _narrow(self, typed: str) -> None:
        wanted = typed.casefold().split()
        shown = [
            each
            for each in self.choices
            if all(word in f"{each.label} {each.detail}".casefold() for word in wanted)
        ]
        self.shown = sorted(shown, key=lambda each: not each.label.casefold().startswith(typed.casefold()))
        self.cursor = 0

    def _row(self, at: int, width: int) -> Text:
        label, _, detail = self.shown[at]
        room = min(max(len(each.label) for each in self.shown[:200]), width * 3 // 4)
        return look.text(
            ("▸ " if at == self.cursor else "  ", look.KEY),
            look.fit(label, room),
            (f"  {detail}", look.QUIET),
        )
