"""Slow work for another thread, so that the screen never freezes."""

import gc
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

    @property
    def is_noticeable(self) -> bool:
        return time.monotonic() - self._started > NOTICEABLE

    def run(self) -> Result | ReviewError:
        """An expected failure is returned, since one that leaves a worker counts as a crash."""
        gc.disable()  # it would search what is being loaded again and again
        try:
            return self._task(self._progress)
        except Cancelled:
            return ReviewError("Cancelled.")
        except ReviewError as error:
            return error
        finally:
            if self.total:  # a packet is millions of objects that live on: searching them stalls the keys
                gc.freeze()
            gc.enable()

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.done, self.total, self.can_be_cancelled = stage, done, total, True
