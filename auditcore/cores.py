"""Work on other cores."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Work = TypeVar("Work")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def in_processes(
    function: Callable[[Work], Result], work: Iterable[Work], workers: int
) -> Iterator[list["Future[Result]"]]:
    """Start all the work; leaving the block cancels what is left. No futures where no process can start.

    Workers import the program's main module again, so only a program with a main guard may ask for them.
    """
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    with contextlib.ExitStack() as stack:
        futures = []
        # The pool hands standard error's descriptor on, and the screen's stand-in has none.
        with contextlib.suppress(OSError, BrokenExecutor), contextlib.redirect_stderr(sys.__stderr__):
            # Keeps the current folder, which may be a packet from anyone, off the workers' import path.
            if "PYTHONSAFEPATH" not in os.environ:
                os.environ["PYTHONSAFEPATH"] = "1"
                stack.callback(os.environ.pop, "PYTHONSAFEPATH", None)
            pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
            stack.callback(pool.shutdown, cancel_futures=True)
            futures = [pool.submit(function, each) for each in work]
        yield futures


def _start_worker() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
