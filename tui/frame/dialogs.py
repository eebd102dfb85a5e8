"""Asking for a line of text, a yes, or one of several options. Escape raises Cancelled in the step."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from auditcore.errors import Cancelled, ReviewError
from auditcore.text import one_line
from tui import look
from tui.shell import Shell

Value = TypeVar("Value")
_MOST_OPTIONS = 200  # typing finds the rest


class Dialog(ModalScreen[bool], Generic[Value]):
    BINDINGS = (Binding("escape", "answer(False)", priority=True),)  # type: ignore[assignment]
    KEYS = "enter accepts · esc cancels"
    value: Value

    def __init__(self, heading: str, lines: Sequence[str] = ()) -> None:
        super().__init__()
        self.heading, self.lines = heading, lines

    async def ask(self) -> Value:
        app = cast(Shell, self.app)
        app.asking = self
        if not await app.push_screen_wait(self):
            raise Cancelled
        return self.value

    def compose(self) -> ComposeResult:
        lines = (Static(one_line(line), markup=False) for line in self.lines)
        box = VerticalScroll(*lines, *self.controls(), id="box", can_focus=False)
        box.border_title, box.border_subtitle = look.text(self.heading), self.KEYS
        yield box

    def controls(self) -> Iterable[Widget]:
        return ()

    def on_mount(self) -> None:
        for line in self.query(Input):  # Textual focuses nothing while the terminal's window is not in front
            line.cursor_blink = False
            self.set_focus(line)

    def action_answer(self, accepted: bool) -> None:
        if self.is_active:  # not twice, on a double click
            self.dismiss(accepted)


class Prompt(Dialog[Value]):
    """Stays open, with what was typed, while `take` refuses it."""

    is_replaced = True  # the first key replaces what is offered

    def __init__(
        self, heading: str, lines: Sequence[str], take: Callable[[str], Value], offered: str = ""
    ) -> None:
        super().__init__(heading, lines)
        self.take, self.offered = take, one_line(offered)
        self.while_typing: Callable[[str], object] = lambda typed: None

    def controls(self) -> Iterable[Widget]:
        return Input(self.offered, compact=True, select_on_focus=self.is_replaced), Static(
            id="problem", markup=False
        )

    def on_input_changed(self, event: Input.Changed) -> None:
        self.while_typing(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.value = self.take(event.value)
        except ReviewError as error:
            problem = self.query_one("#problem", Static)
            problem.update(f"✗ {one_line(str(error))}")
            problem.display = True
        else:
            self.action_answer(True)


class Notice(Dialog[None]):
    """Takes no key but enter and escape, so that an answer typed ahead is no command."""

    BINDINGS = (Binding("enter", "answer(True)", priority=True),)
    AUTO_FOCUS = ""
    KEYS = ""
    value = None

    def controls(self) -> Iterable[Widget]:
        yield Horizontal(*(Button(Content(label), compact=True, name=name) for name, label in self.buttons()))

    def buttons(self) -> list[tuple[str, str]]:
        return [("yes", "Enter → Go back")]

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_answer(event.button.name == "yes")


class Confirm(Notice):
    BINDINGS = (Binding("y", "answer(True)"), Binding("n", "answer(False)"))  # type: ignore[assignment]

    def buttons(self) -> list[tuple[str, str]]:
        return [("yes", f"Enter → {one_line(self.heading)}"), ("no", "Esc → Cancel")]


class Option(NamedTuple, Generic[Value]):
    label: str
    value: Value
    detail: str = ""


class Picker(Dialog[Value]):
    """Typing narrows the options."""

    BINDINGS = (  # type: ignore[assignment]
        Binding("down,tab", "move(1)", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
    )
    KEYS = "↑↓ or type to choose · enter accepts · esc cancels"

    def __init__(self, heading: str, options: Sequence[Option[Value]], cursor: int = 0) -> None:
        super().__init__(heading)
        self.options, self.listed, self.cursor, self.typed = options, options, cursor, ""
        self.list = OptionList(compact=True, markup=False)
        self.list.can_focus = False

    def controls(self) -> Iterable[Widget]:
        return self.list, Input(compact=True)

    def on_mount(self) -> None:
        self._list()

    def on_input_changed(self, event: Input.Changed) -> None:
        typed = event.value.casefold()
        is_initial = any(each.label.casefold().startswith(typed) for each in self.options)
        if typed in ("j", "k") and not self.typed and not is_initial:
            event.input.clear()
            self.action_move(1 if typed == "j" else -1)
        elif typed != self.typed:
            found = [
                each
                for each in self.options
                if all(word in f"{each.label} {each.detail}".casefold() for word in typed.split())
            ]
            self.listed = sorted(found, key=lambda each: not each.label.casefold().startswith(typed))
            self.typed, self.cursor = typed, 0
            self._list()

    def on_input_submitted(self) -> None:
        self._accept(self.cursor)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._accept(event.option_index)

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, len(self.listed[:_MOST_OPTIONS]) - 1), 0)
        self._list()

    def _accept(self, nth: int) -> None:
        if self.listed:
            self.value = self.listed[nth].value
            self.action_answer(True)

    def _list(self) -> None:
        listed = self.listed[:_MOST_OPTIONS]
        room = min(max((len(each.label) for each in listed), default=0), self.app.size.width * 3 // 4)
        rows = [
            Content.assemble(
                "▸ " if nth == self.cursor else "  ",
                look.fit(label, room),
                (f"  {one_line(detail)}", "$text-muted"),
            )
            for nth, (label, _, detail) in enumerate(listed)
        ]
        self.list.set_options(rows or ["Nothing matches."])
        self.list.highlighted = self.cursor if rows else None
