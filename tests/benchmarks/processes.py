"""Time and memory of a whole process, its workers included. Memory is read from Linux's /proc."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from tests.terminal import EXPENSE_REVIEW

_SAMPLE_EVERY = 0.05  # seconds
_READ_EVERYTHING = """
import os, sys
import pandas
pandas.read_csv(os.path.join(sys.argv[1], "in", "receipts.csv"), dtype=str)
for entry in os.scandir(os.path.join(sys.argv[1], "in", "receipt_texts")):
    with open(entry.path, encoding="utf-8") as file:
        file.read()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def audit(packet: Path) -> Cost:
    """With no cache and no history."""
    with tempfile.TemporaryDirectory() as home:
        return cost([EXPENSE_REVIEW, "audit", packet], private_folders(home))


def audit_just_read(packet: Path) -> Cost:
    """With as many of its attachments in memory as the system keeps."""
    bare_reading(packet)
    return audit(packet)


def audit_from_disk(packet: Path) -> Cost:
    """With none of its attachments in the system's memory."""
    os.sync()
    for path in (packet / "in/receipt_texts").iterdir():
        with path.open("rb", buffering=0) as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return audit(packet)


def bare_reading(packet: Path) -> Cost:
    """The least that an audit must do: import pandas, read the claims, read every attachment."""
    return cost([sys.executable, "-c", _READ_EVERYTHING, packet])


def private_folders(home) -> dict[str, str]:
    return {"EXPENSE_REVIEW_DATA": f"{home}/data", "EXPENSE_REVIEW_CACHE": f"{home}/cache"}


def cost(command, env=None) -> Cost:
    samples, ended = [0], threading.Event()
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env={**os.environ, **(env or {})}
    )

    def sample():
        while not ended.wait(_SAMPLE_EVERY):
            samples.append(_resident_bytes(process.pid))

    threading.Thread(target=sample, daemon=True).start()
    try:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, command)
        return Cost(time.perf_counter() - started, max(samples) / 1e6)
    finally:
        ended.set()


def _resident_bytes(root: int) -> int:
    """Of a process and its descendants. Shared pages count once for each, so this errs on the high side."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has ended
            parents[int(folder.name)] = int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1])
    tree = [root]
    for pid in tree:
        tree += [child for child, parent in parents.items() if parent == pid]
    # The root's own high-water mark catches a peak that fell between two samples.
    return max(sum(_status_bytes(pid, b"VmRSS:") for pid in tree), _status_bytes(root, b"VmHWM:"))


def _status_bytes(pid: int, field: bytes) -> int:
    try:
        return int(Path(f"/proc/{pid}/status").read_bytes().partition(field)[2].split()[0]) * 1024
    except (OSError, IndexError):  # it has ended
        return 0
