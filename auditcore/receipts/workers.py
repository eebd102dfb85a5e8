"""Worker processes that read attachments in chunks."""

import contextlib
import gc
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Generator

from auditcore.model.receipts import Attachment
from auditcore.processes import start
from auditcore.receipts.files import read_attachment

Chunk = list[tuple[str, str]]  # name and path

_CHUNK = 250  # files
_PATIENCE = 0.1  # seconds between chances for the caller to cancel


def read_in_workers(files: Chunk, workers: int) -> Generator[list[Attachment], None, None]:
    """Yield attachments as they are read, in any order and without OCR; closing this stops the workers.

    What a worker could not read, because it did not start or died, is left out.
    """
    waiting: queue.SimpleQueue[Chunk] = queue.SimpleQueue()
    for first in range(0, len(files), _CHUNK):
        waiting.put(files[first : first + _CHUNK])
    done: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    processes, feeders = [], []
    try:
        with contextlib.suppress(OSError):
            for _ in range(workers):
                processes.append(_start())
                feeders.append(
                    threading.Thread(target=_feed, args=(processes[-1], waiting, done), daemon=True)
                )
                feeders[-1].start()
        working = len(feeders)
        while working:
            try:
                answer = done.get(timeout=_PATIENCE)
            except queue.Empty:
                yield []
                continue
            if answer is None:
                working -= 1
            else:
                yield pickle.loads(answer)
    finally:
        for process in processes:
            process.kill()
            process.wait()
        for feeder in feeders:
            feeder.join()


def _start() -> "subprocess.Popen[bytes]":
    return start(__name__, "serve")


def _feed(
    process: "subprocess.Popen[bytes]",
    waiting: queue.SimpleQueue[Chunk],
    done: queue.SimpleQueue[bytes | None],
) -> None:
    """Keep one worker busy until the work runs out or the worker is gone, then say so with None."""
    assert process.stdin and process.stdout
    try:
        with (
            contextlib.suppress(queue.Empty, OSError, EOFError, pickle.PickleError),
            process.stdin,
            process.stdout,
        ):
            while True:
                pickle.dump(waiting.get_nowait(), process.stdin)
                process.stdin.flush()
                done.put(pickle.load(process.stdout))
    finally:
        done.put(None)


def serve() -> None:
    """A worker's whole life. Answers are pickled twice, so that a feeder only has to pass on bytes."""
    gc.freeze()
    gc.disable()  # once a chunk is enough
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            chunk: Chunk = pickle.load(sys.stdin.buffer)
            attachments = [read_attachment(path, name, ocr=False) for name, path in chunk]
            pickle.dump(pickle.dumps(attachments, pickle.HIGHEST_PROTOCOL), sys.stdout.buffer)
            sys.stdout.buffer.flush()
            gc.collect(0)
