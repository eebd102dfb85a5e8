"""Slow work on another thread, so that the screen never freezes."""

import gc
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from auditcore.errors import Cancelled, ReviewError
from auditcore.model import Progress

Result = TypeVar("Result")
NOTICEABLE = 0.4  # seconds; shorter work shows no progress, and cannot be cancelled


class Job(Generic[Result]):
    def __init__(self, title: str, task: Callable[[Progress], Result]) -> None:
        self.stage, self.done, self.total = title, 0, 0
        self.cancelled = False
        self.can_be_cancelled = False  # only a task that reports its progress hears of it
        self._task, self._started = task, time.monotonic()
        self._outcome: list[Result] = []
        self._error: Exception | None = None

    @property
    def is_noticeable(self) -> bool:
        return time.monotonic() - self._started > NOTICEABLE

    def start(self, finished: Callable[[], object]) -> None:
        """`finished` is called on the job's thread. That is a daemon: quitting does not wait for OCR."""
        threading.Thread(target=self._run, args=(finished,), daemon=True).start()

    def result(self) -> Result:
        """Raises what the task raised."""
        if self._error:
            raise self._error
        return self._outcome[0]

    def _run(self, finished: Callable[[], object]) -> None:
        gc.disable()  # it would search what is being loaded again and again
        try:
            self._outcome.append(self._task(self._progress))
        except Cancelled:
            self._error = ReviewError("Cancelled.")
        except Exception as error:
            self._error = error
        if self.total:  # a packet is millions of objects that live on: searching them would stall the keys
            gc.freeze()
        gc.enable()
        finished()

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.done, self.total, self.can_be_cancelled = stage, done, total, True
