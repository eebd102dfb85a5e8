"""What the commands share."""

from __future__ import annotations

import contextlib
import gc
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui import flags

if TYPE_CHECKING:
    from auditcore.review.session import Session


@contextlib.contextmanager
def opened(workspace: Path, given: dict[str, Any]) -> Iterator[Session]:
    from auditcore.review.session import Session
    from tui.printing.console import progress_bar

    gc.disable()  # nearly all that is made lives until the exit, so collecting would only cost time
    try:
        with progress_bar() as progress:
            session = Session(workspace, flags.options(given), progress)
        kept: list[object] = [session]
        kept.append(kept)  # a frozen cycle is never freed, which spares the exit millions of objects
        try:
            yield session
        finally:
            session.release_lock()
    finally:
        gc.freeze()
        gc.enable()


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def print_json(value: object) -> None:
    print(json.dumps(value))
