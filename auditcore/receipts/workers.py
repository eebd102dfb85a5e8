"""Worker processes that read attachments in chunks."""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator, Mapping
from itertools import islice

from auditcore.model.receipts import Attachment
from auditcore.processes import start
from auditcore.receipts.files import read_many

_CHUNK = 250  # files
_NICENESS = 4  # the checking goes first: it cannot be shared out, so what is left of it leaves cores idle
_PATIENCE = 0.25  # seconds between chances for the caller to cancel


def read_in_workers(files: Mapping[str, str], workers: int) -> Generator[list[Attachment], None, None]:
    """Yield attachments as they are read, roughly in order and without OCR; closing this stops the workers.

    What a worker could not read, because it did not start or died, is left out.
    """
    chunks = list(_chunks(files))
    done: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    processes, listeners = [], []
    try:
        with contextlib.suppress(OSError):
            for number in range(workers):
                processes.append(_start())
                share = processes[-1], chunks[number::workers], done
                listeners.append(threading.Thread(target=_listen, args=share, daemon=True))
                listeners[-1].start()
        working = len(listeners)
        yield []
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
        for listener in listeners:
            listener.join()


def _chunks(files: Mapping[str, str]) -> Iterator[bytes]:
    """Names and paths, pickled: a worker holds its whole share, and bytes take a quarter of the room."""
    pairs = iter(files.items())
    while chunk := list(islice(pairs, _CHUNK)):
        yield pickle.dumps(chunk)


def _start() -> "subprocess.Popen[bytes]":
    return start(__name__, "serve")


def _listen(
    process: "subprocess.Popen[bytes]", chunks: list[bytes], done: queue.SimpleQueue[bytes | None]
) -> None:
    """Pass on one worker's answers, then None. It gets all its work at once, so that it never waits."""
    assert process.stdin and process.stdout
    try:
        with contextlib.suppress(OSError, EOFError, pickle.PickleError), process.stdout:
            with process.stdin:
                pickle.dump(chunks, process.stdin)
            for _ in chunks:
                done.put(pickle.load(process.stdout))
    finally:
        done.put(None)


def serve() -> None:
    """A worker's whole life. Answers are pickled twice, so that a listener only has to pass on bytes."""
    with contextlib.suppress(AttributeError, OSError):
        os.nice(_NICENESS)
    gc.freeze()
    gc.disable()  # once a chunk is enough
    with contextlib.suppress(EOFError, BrokenPipeError):
        for chunk in pickle.load(sys.stdin.buffer):
            attachments = list(read_many(pickle.loads(chunk)))
            pickle.dump(pickle.dumps(attachments, pickle.HIGHEST_PROTOCOL), sys.stdout.buffer)
            sys.stdout.buffer.flush()
            del attachments
            gc.collect(0)
