"""Work on other cores.

Each helper is a fresh interpreter that imports only what it needs, and answers over its own pipes.
`multiprocessing` would import the caller's main module again, and its resource tracker needs a real standard
error, which the screen replaces. A helper whose parent dies finds its pipes closed, and ends.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from auditcore.text.decoding import decode

if TYPE_CHECKING:
    from auditcore.model.rules import Policy


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start(module: str, function: str, *args: str) -> "subprocess.Popen[bytes]":
    code = f"import sys; sys.path.insert(0, sys.argv[1]); import {module} as m; m.{function}(*sys.argv[2:])"
    # -P keeps the current folder, which may be a packet from anyone, off the import path.
    command = [sys.executable, "-P", "-c", code, str(Path(__file__).parents[1]), *args]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    if sys.platform == "linux" and process.stdout:
        import fcntl

        # Room for whole answers, so that the helper goes on while this process is too busy to listen.
        with contextlib.suppress(OSError):
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
    return process


class PolicyAhead:
    """Reads a policy while the screen starts: compiling the reader's patterns takes as long as that does."""

    def __init__(self, file: Path) -> None:
        self._file, self._process = file, None
        with contextlib.suppress(OSError):
            self._process = start(__name__, "_answer", str(file))

    def policy(self) -> "Policy | None":
        """None where the file has changed since, or could not be read: the caller then reads it itself."""
        with contextlib.suppress(OSError):
            if self._read and self._read.text == decode(self._file.read_bytes()):
                return self._read
        return None

    @cached_property
    def _read(self) -> "Policy | None":
        answer = self._process.communicate()[0] if self._process else b""
        return pickle.loads(answer) if self._process and self._process.returncode == 0 else None


def _answer(file: str) -> None:
    gc.disable()
    from auditcore.policy import load_policy

    sys.stdout.buffer.write(pickle.dumps(load_policy(Path(file))))
