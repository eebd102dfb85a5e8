"""The real process on a real pty, and what a terminal would show of it."""

import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest

_BESIDE_PYTHON = shutil.which("expense-review", path=Path(sys.executable).parent)
EXPENSE_REVIEW = _BESIDE_PYTHON or shutil.which("expense-review")
COMMAND = (EXPENSE_REVIEW,) if EXPENSE_REVIEW else (sys.executable, "-c", "from tui.cli import main; main()")


class Terminal:
    """Runs `expense-review *args`, or `*command *args`. The process never outlives the `with` block."""

    def __init__(self, *args, size=(120, 40), command=COMMAND, env=None, cwd=None):
        if os.name != "posix":
            pytest.skip("needs a pty")
        columns, rows = size
        program, *arguments = map(str, (*command, *args))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self._drawn = 0
        self.ended = False
        self.output = bytearray()  # every byte so far; drawn only when `screen` is asked for
        self._child = pexpect.spawn(
            program,
            arguments,
            dimensions=(rows, columns),
            env={**inherited, "TERM": "xterm-256color", **(env or {})},
            cwd=cwd,
        )
        self._child.delaybeforesend = None
        self._child.ptyproc.delayafterclose = 0
        self.pid = self._child.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._child.close()

    def send(self, text):
        """One burst, as from a fast typist. Enter is "\\r"."""
        self._child.send(text)

    def read(self, timeout=0.0):
        """The next bytes that the process writes; none if it is silent for `timeout` or has ended."""
        try:
            chunk = self._child.read_nonblocking(1 << 16, timeout)
        except pexpect.TIMEOUT:
            return b""
        except pexpect.EOF:
            self.ended = True
            return b""
        self.output += chunk
        return chunk

    @property
    def screen(self):
        while self.read():
            pass
        self._stream.feed(bytes(self.output[self._drawn :]))
        self._drawn = len(self.output)
        return "\n".join(self._screen.display)

    def wait_for(self, text, timeout=60):
        """Returns the screen once it shows `text`."""
        deadline = time.monotonic() + timeout
        while text not in (screen := self.screen):
            if self.ended or time.monotonic() > deadline:
                raise AssertionError(f"{text!r} was not shown. The screen:\n{screen}")
            self.read(0.1)
        return screen

    def kill(self):
        """kill -9. What the process had written can still be seen on `screen`."""
        if self._child.isalive():
            os.kill(self.pid, signal.SIGKILL)
        self.wait()

    def wait(self, timeout=60):
        """The exit status; minus the signal's number where one ended it."""
        deadline = time.monotonic() + timeout
        while self._child.isalive():
            if time.monotonic() > deadline:
                raise AssertionError(f"The process is still running. The screen:\n{self.screen}")
            if not self.read(0.02) and self.ended:
                time.sleep(0.005)
        return -self._child.signalstatus if self._child.signalstatus else self._child.exitstatus
