"""A page: a heading, up to three panes, the line that says what Enter will do, and the footer."""

from collections.abc import Awaitable, Callable, Collection, Iterator
from functools import partial
from inspect import iscoroutine
from typing import Any, ClassVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen

from auditcore.errors import Cancelled, Refused, ReviewError
from tui import actions, look
from tui.settings import THEME_NAMES, save_theme
from tui.shell import Shell
from tui.widgets.footer import KeyFooter
from tui.widgets.line import TextLine
from tui.widgets.pane import Content, Pane

Handlers = dict[str, Callable[[], object]]  # by the action's name; one that asks or works is a coroutine
_FAR = 10**9
_PANES = {"one": 1, "three": 3, "rules": 3, "claims": 3}


class Page(Screen[None], inherit_bindings=False):
    NAME: ClassVar[str] = "page"  # in the table of actions
    LAYOUT: ClassVar[str] = "one"
    SIGNS: ClassVar[tuple[tuple[str, str], ...]] = ()  # with their meanings, for the help
    HAS_LIST: ClassVar[bool] = True  # the first pane is a list, and the others follow its cursor
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #bottom, ToastRack"

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = list(_key_bindings(cls.NAME))
        super().__init_subclass__(inherit_bindings=False, **options)

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self.panes = [Pane(f"pane-{nth}") for nth in range(_PANES.get(self.LAYOUT, 2))]
        self.actions = {action.name: action for action in actions.actions_of(self.NAME).values()}
        self._bars = {name: TextLine(id=name) for name in ("heading", "banner", "status", "message")}
        self._footer = KeyFooter(compact=True)
        self._offered: list[str] = []

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def is_narrow(self) -> bool:
        return self.app.size.width < look.NARROW

    def contents(self) -> list[Content]:
        """One for each pane."""
        raise NotImplementedError

    def heading(self, width: int) -> tuple[Text, Text]:
        """The top line, and the banner below it."""
        return look.text(("expense-review", look.HEADING)), Text()

    def status(self) -> Text:
        """What Enter will do."""
        return Text()

    def unoffered(self) -> Collection[str]:
        """The actions that are of no use now, which the footer leaves out."""
        return ()

    def length(self) -> int:
        return 0

    def pick(self, row: int) -> None:
        self.cursor = max(min(row, self.length() - 1), 0)

    def move(self, rows: int) -> None:
        self.pick(self.cursor + rows)

    def clicked(self, pane: int, row: int) -> object:
        if pane == 0 and self.HAS_LIST:
            self.pick(row)
        return None

    def handlers(self) -> Handlers:
        page = max(self.app.size.height // 4 if self.is_narrow else self.app.size.height // 2 - 3, 1)
        moves = {"down": 1, "up": -1, "page_down": page, "page_up": -page, "first": -_FAR, "last": _FAR}
        return {name: partial(self._move_focused, rows) for name, rows in moves.items()} | {
            "next_pane": partial(self._change_pane, 1),
            "previous_pane": partial(self._change_pane, -1),
            "scroll_down": partial(self.scroll_pane, self.panes[-1], 3),
            "scroll_up": partial(self.scroll_pane, self.panes[-1], -3),
            "zoom": lambda: self.minimize() if self.maximized else self.maximize(self._pane, False),
            "copy": self._copy,
            "theme": self._choose_theme,
            "palette": self._open_palette,
            "help": self._help,
            "back": self.leave,
            "leave": self.leave,
        }

    def compose(self) -> ComposeResult:
        # Textual sets it only after the first layout, and then lays out again.
        self.add_class("narrow" if self.is_narrow else "wide", update=False)
        self._offered = self._fitting(self.app.size.width - 2)
        yield Container(self._bars["heading"], self._bars["banner"], id="top")
        yield Container(*self.panes, id="body", classes=self.LAYOUT)
        yield Container(self._bars["status"], self._bars["message"], self._footer, id="bottom")

    def on_mount(self) -> None:
        self.set_focus(self.panes[0])
        self.set_interval(0.1, self._draw_progress)
        self.draw()

    def on_screen_resume(self) -> None:
        self.draw()

    def on_resize(self) -> None:
        self.draw()

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        if not self.shell.steps:
            self.attempt(partial(self.clicked, self.panes.index(click.pane), click.row))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "offer" or parameters[0] in self._offered

    def action_perform(self, name: str) -> None:
        self.attempt(self.handlers()[name], self.actions[name].asks)

    action_offer = action_perform

    def attempt(self, handler: Callable[[], object], asks: bool = False) -> None:
        self.shell.say("")
        try:
            result = handler()
        except ReviewError as error:
            result = self._complain(error, asks)
        if iscoroutine(result):
            self.shell.start(self._finish(result, asks))
        else:
            self.draw_front()

    def open_page(self, page: "Page") -> None:
        self.app.push_screen(page)

    def leave(self) -> None:
        self.app.pop_screen()

    def scroll_pane(self, pane: Pane, lines: int) -> None:
        pane.scroll_lines(lines)

    def draw(self) -> None:
        if self.shell.job:
            return
        width = self.app.size.width - 2
        for pane, content in zip(self.panes, self.contents(), strict=True):
            pane.show(content)
        heading, banner = self.heading(width)
        self._bars["heading"].show(heading)
        self._bars["banner"].show(banner)
        self._bars["banner"].display = bool(banner)
        self._show_status(self.status(), width)
        if (offered := self._fitting(width)) != self._offered:
            self._offered = offered
            self.refresh_bindings()

    @property
    def _pane(self) -> Pane:
        return self.focused if isinstance(self.focused, Pane) else self.panes[0]

    async def _finish(self, step: Awaitable[object], asks: bool) -> None:
        try:
            try:
                await step
            except ReviewError as error:
                if notice := self._complain(error, asks):
                    await notice
        except Cancelled:
            pass
        self.draw_front()

    def _complain(self, error: ReviewError, asks: bool) -> Awaitable[None] | None:
        from tui.frame.dialogs import Notice

        if asks and isinstance(error, Refused):
            self.draw_front()
            return Notice("Not now", [str(error)]).ask()
        self.shell.say(f"✗ {error}", look.BAD)
        return None

    def draw_front(self) -> None:
        front = self.app.screen
        if isinstance(front, Page) and front.is_mounted:
            front.draw()

    def _draw_progress(self) -> None:
        if (job := self.shell.job) and job.is_noticeable:
            meter = look.bar(job.done, job.total, 20) if job.total else Text()
            escape = look.text(("  esc cancels" * job.can_be_cancelled, look.QUIET))
            self._bars["status"].show(look.text(f"{job.stage}… ") + meter + escape)

    def _show_status(self, status: Text, width: int) -> None:
        """A message stands beside it, else in the footer's place, else above: the status stays in sight."""
        message = self.shell.message
        gap = width - status.cell_len - message.cell_len
        is_below = gap < 2 and 0 < message.cell_len <= width
        self._bars["status"].show(
            Text.assemble(status, " " * gap, message) if message and gap > 1 else status
        )
        self._bars["message"].show(message)
        self._bars["message"].display, self._footer.display = is_below, not is_below
        if message.cell_len > width:
            self.shell.toast_message()

    def _fitting(self, width: int) -> list[str]:
        """As many as fit the footer; the last ones, and the help that lists the rest, always do."""
        unoffered = self.unoffered()
        room = {
            action.name: len(actions.key(action_id)) + len(action.label) + 3
            for action_id, action in actions.actions_of(self.NAME).items()
            if action.label and action.name not in unoffered
        }
        while len(room) > 3 and sum(room.values()) - 2 > width:
            first, *others = room  # the line above says what enter does
            del room[first if self.actions[first].keys == "enter" else others[max(len(others) - 4, 0)]]
        return list(room)

    def _move_focused(self, rows: int) -> None:
        if self.HAS_LIST and self._pane is self.panes[0]:
            self.move(rows)
        else:
            self.scroll_pane(self._pane, rows)

    def _change_pane(self, step: int) -> None:
        panes = [pane for pane in self.panes if pane.display]
        pane = panes[(panes.index(self._pane) + step) % len(panes)]
        if self.maximized:
            self.maximize(pane, False)
        self.set_focus(pane)

    def _copy(self) -> None:
        pane = self.panes[1] if self.HAS_LIST and self._pane in self.panes[:-1][:1] else self._pane
        selected = self.get_selected_text()
        self.app.copy_to_clipboard(selected or pane.plain())
        self.shell.say(f"✓ Copied {'the selection' if selected else pane.shown.title}")

    async def _choose_theme(self) -> None:
        from tui.frame.dialogs import Option, Picker

        following = (THEME_NAMES.index(self.app.theme) + 1) % len(THEME_NAMES)
        name = await Picker("Theme", [Option(name, name) for name in THEME_NAMES], following).ask()
        self.shell.wear(name)
        save_theme(name)

    def _open_palette(self) -> None:
        commands = [
            (f"{action.help}  ·  {actions.key(action_id)}", partial(self.action_perform, action.name))
            for action_id, action in actions.actions_of(self.NAME).items()
            if action.help and action.name != "palette"
        ]
        self.app.search_commands(commands)

    async def _help(self) -> None:
        from tui.frame.help import Help

        await Help(self.NAME, self.SIGNS).ask()
        self._open_palette()


def _key_bindings(page: str) -> Iterator[Binding]:
    """The footer shows only what is enabled, and a key must answer also where it is not offered."""
    for action_id, action in actions.actions_of(page).items():
        keys = ",".join(action.keys.split())
        if action.label:
            yield Binding(keys, f"offer({action.name!r})", action.label, priority=True, id=action_id)
        yield Binding(keys, f"perform({action.name!r})", show=False, priority=True, id=action_id)
