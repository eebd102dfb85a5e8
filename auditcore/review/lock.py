"""One reviewer at a time. The system frees the lock when its process ends, however it ends."""

import contextlib
import socket
from pathlib import Path

from auditcore.review.log import now


class Lock:
    # Beside review/, not in it: looking at a packet must not create that folder.
    def __init__(self, workspace: Path) -> None:
        from filelock import FileLock

        self._lock = FileLock(workspace / ".expense-review.lock", timeout=0, thread_local=False)
        self._holder = workspace / ".expense-review.who"

    def take(self, reviewer: str) -> str | None:
        """Returns None once the lock is ours, else who has it."""
        from filelock import Timeout

        if self._lock.is_locked:
            return None
        try:
            self._lock.acquire()
            since = now()[:16].replace("T", " ")
            self._holder.write_text(
                f"{reviewer} (on {socket.gethostname()}, since {since})", encoding="utf-8"
            )
        except Timeout:
            with contextlib.suppress(OSError):
                return self._holder.read_text(encoding="utf-8", errors="replace")[:200] or "another reviewer"
            return "another reviewer"
        except OSError:
            pass  # a read-only workspace: the log's own check still stops two reviewers' steps from mixing
        return None

    def release(self) -> None:
        if self._lock.is_locked:
            with contextlib.suppress(OSError):
                self._holder.unlink()
                Path(self._lock.lock_file).unlink()
            self._lock.release()
