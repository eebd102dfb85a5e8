"""Times on a real pty, taken from the raw bytes as they arrive: no terminal emulator runs meanwhile."""

import contextlib
import itertools
import re
import shutil
import sys
import tempfile
import time

from tests.benchmarks.processes import private_folders
from tests.terminal import Terminal

_QUIET = 0.15  # seconds without a byte, after which a redraw counts as finished
_PATIENCE = 3600
_ROWS = 20  # the cursor goes up and down so many, which a packet of 200 has flagged too
_PAINTED, _READY = "expense-review", "Enter →"
_EMPTY_APP = f"""
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("{_PAINTED}")

Empty().run()
"""
_BARE_LIST = """
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

class Rows(ScrollView, can_focus=True):
    BINDINGS = [("j", "move(1)"), ("k", "move(-1)")]
    cursor = 0

    def on_mount(self):
        self.virtual_size = Size(self.size.width, 200)

    def action_move(self, rows):
        self.cursor += rows
        self.refresh()

    def render_line(self, y):
        row = y + self.scroll_offset.y
        words = f"row {row + 1} of 200" if row == self.cursor else f"row {row + 1}"
        return Strip([Segment(words.ljust(self.size.width), Style(reverse=row == self.cursor))])

class Bare(App):
    def compose(self):
        yield Rows()

Bare().run()
"""


def empty_app() -> float:
    started = time.perf_counter()
    with Terminal("-c", _EMPTY_APP, command=[sys.executable]) as terminal:
        return _shown(terminal, _PAINTED) - started


def first_paint(packet) -> float:
    with _reviewer(packet) as (terminal, started):
        return _shown(terminal, _PAINTED) - started


def ready_to_decide(packet) -> float:
    with _reviewer(packet) as (terminal, started):
        return _redrawn(terminal, _READY) - started


def keys(small, large, presses):
    """Seconds for each move in a bare list, in `small` and in `large`, and each decision in `large`.

    The screens take turns, so that whatever else the machine does slows all alike.
    """
    bare_list = Terminal("-c", _BARE_LIST, command=[sys.executable])
    with bare_list as bare, _reviewer(small) as (few, _), _reviewer(large) as (many, _):
        _redrawn(bare, "1 of 200")
        for terminal in (few, many):
            _redrawn(terminal, _READY)
            _go_to_the_claims(terminal)
        down = [("j", row) for row in range(2, _ROWS + 1)]
        up = [("k", row) for row in range(_ROWS - 1, 0, -1)]
        moves = [
            [_press(terminal, key, rf"\b{row} of [\d,]+\b(?! decided)") for terminal in (bare, few, many)]
            for key, row in itertools.islice(itertools.cycle(down + up), presses)
        ]
        undecided = int(re.search(r"0 of ([\d,]+) decided", many.screen)[1].replace(",", ""))
        decisions = [
            _press(many, "\r", rf"\b{done:,} of [\d,]+ decided")
            for done in range(1, min(presses, undecided) + 1)
        ]
    return *zip(*moves, strict=True), decisions


def _go_to_the_claims(terminal):
    """A search lists no question, and every flagged claim of the generator has an e in it."""
    if "question" in terminal.screen.split("\n")[0]:
        terminal.send("fundecided\r/e\rg")
        _redrawn(terminal, 'undecided · "e"')


@contextlib.contextmanager
def _reviewer(packet):
    shutil.rmtree(packet / "review", ignore_errors=True)
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        try:
            with Terminal(packet, env=private_folders(home)) as terminal:
                yield terminal, started  # closing the pty then hangs up on any workers too

        finally:
            shutil.rmtree(packet / "review", ignore_errors=True)


def _press(terminal, key, pattern) -> float:
    started = time.perf_counter()
    terminal.send(key)
    return _redrawn(terminal, pattern, patience=60) - started


def _shown(terminal, pattern, patience=_PATIENCE) -> float:
    """When bytes that match `pattern` arrived."""
    wanted, start = re.compile(pattern.encode()), len(terminal.output)
    deadline = time.perf_counter() + patience
    while time.perf_counter() < deadline and not terminal.ended:
        if terminal.read(1):
            arrived = time.perf_counter()
            if wanted.search(re.sub(rb"\x1b\[[\d;?]*[a-zA-Z]", b"", terminal.output[start:])):
                return arrived
    raise RuntimeError(f"{pattern!r} was not shown. The screen:\n{terminal.screen}")


def _redrawn(terminal, pattern, patience=_PATIENCE) -> float:
    """When the last byte arrived of the redraw that showed `pattern`."""
    last = _shown(terminal, pattern, patience)
    while terminal.read(_QUIET):
        last = time.perf_counter()
    return last
