"""The keys and signs of a page."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from tui import actions, look
from tui.frame.dialogs import Dialog

Section = tuple[str, Sequence[tuple[str, str]]]


class Help(Dialog[None]):
    """It is accepted by asking for the palette."""

    BINDINGS = (  # type: ignore[assignment]
        Binding("q,?,f1", "answer(False)"),
        Binding("ctrl+p,:", "answer(True)"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
        Binding("G", "scroll(999)"),
        Binding("g", "scroll(-999)"),
    )
    value = None

    def __init__(self, page: str, signs: Sequence[tuple[str, str]]) -> None:
        super().__init__("Help")
        sections: dict[str, list[tuple[str, str]]] = {}
        heading = "Keys"
        for action_id, action in actions.actions_of(page).items():
            heading = action.section or heading
            if action.help:
                sections.setdefault(heading, []).append((" ".join(actions.keys_of(action_id)), action.help))
        self.sections: list[Section] = [*sections.items(), *[("Signs", signs)] * bool(signs)]

    def compose(self) -> ComposeResult:
        half = (len(self.sections) + 1) // 2
        columns = (Static(_column(each)) for each in (self.sections[:half], self.sections[half:]))
        box = VerticalScroll(Horizontal(*columns))
        box.border_title, box.border_subtitle = "Help", "j k scroll · ctrl+p finds a command · esc goes back"
        yield box

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)


def _column(sections: Sequence[Section]) -> Text:
    rows = []
    for heading, pairs in sections:
        rows += [look.text((heading, look.HEADING))]
        rows += [look.text((f"{keys:>8}  ", look.KEY), meaning) for keys, meaning in pairs]
    return Text("\n").join(rows)
