"""Read a packet's attachments, on several cores where that pays."""

import gc
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from auditcore.cores import cores, in_processes
from auditcore.model import Progress, no_progress
from auditcore.model.receipts import Attachment
from auditcore.receipts.files import read_attachment, read_many

if TYPE_CHECKING:
    from collections.abc import Generator
    from concurrent.futures import Future

Chunks = Iterable[list[Attachment]]

_FEWEST_FOR_WORKERS = 4000  # files; fewer are read before a worker has started
_CHUNK = 500  # files
_PATIENCE = 0.25  # seconds between chances for the caller to cancel
_REPORT_EVERY = 200
_READING = "Reading attachments"


@contextmanager
def reading_ahead(files: Mapping[str, str], workers: int) -> Iterator[Chunks]:
    """Start reading in other processes, where that pays. The caller counts as one of the `workers`."""
    if workers < 2 or len(files) < _FEWEST_FOR_WORKERS:
        yield ()
        return
    pairs = iter(files.items())
    chunks = list(map(pickle.dumps, iter(lambda: list(islice(pairs, _CHUNK)), [])))
    with ExitStack() as pool:
        futures = pool.enter_context(in_processes(_read_chunk, chunks, workers - 1))
        waiting = dict(zip(futures, chunks, strict=False))
        del futures[:], chunks[:]  # a chunk is let go once it is read
        yield _arriving(waiting, pool.close)


def _read_chunk(chunk: bytes) -> bytes:
    """In a worker. Pickled by hand both ways: what waits takes a quarter of the room as bytes."""
    gc.disable()  # once a chunk is enough
    answer = pickle.dumps(list(read_many(pickle.loads(chunk))), pickle.HIGHEST_PROTOCOL)
    gc.collect(0)
    return answer


def _arriving(
    waiting: dict["Future[bytes]", bytes], end_workers: Callable[[], None]
) -> Iterator[list[Attachment]]:
    """Rather than wait, it reads a chunk that no worker has begun. It ends early where a worker has died."""
    from concurrent.futures import BrokenExecutor

    while waiting:
        first = next(iter(waiting))
        if not first.done() and (unbegun := next((each for each in waiting if each.cancel()), None)):
            yield list(read_many(pickle.loads(waiting.pop(unbegun))))
            continue
        try:
            chunk = pickle.loads(first.result(_PATIENCE))
        except TimeoutError:
            yield []
        except BrokenExecutor:
            return
        else:
            del waiting[first]
            if not waiting:
                end_workers()  # their memory is free before the last stages need theirs
            yield chunk


def read_pictures(files: Mapping[str, str]) -> "Generator[Attachment, None, None]":
    """Files (name to path) that wait for OCR, one a core at a time. Closing this cancels the rest."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    pool = ThreadPoolExecutor(cores())
    try:
        for future in as_completed(
            [pool.submit(read_attachment, path, name) for name, path in files.items()]
        ):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Attachments(Mapping[str, Attachment]):
    """Files (name to path) that are being read `ahead`. Looking one up waits until it is read."""

    def __init__(
        self,
        files: Mapping[str, str],
        *,
        ocr: bool = True,
        ahead: Chunks = (),
        progress: Progress = no_progress,
    ) -> None:
        self._ocr, self._ahead, self._progress = ocr, iter(ahead), progress
        self._read: dict[str, Attachment | None] = dict.fromkeys(files)
        self._unread = dict(files)

    def __getitem__(self, name: str) -> Attachment:
        while (file := self._read[name]) is None:
            chunk = next(self._ahead, None)
            if chunk is None:
                self.finish()
            elif chunk:
                self._take(chunk)
            else:
                self._report()
        return file

    def __contains__(self, name: object) -> bool:
        return name in self._read

    def __iter__(self) -> Iterator[str]:
        return iter(self._read)

    def __len__(self) -> int:
        return len(self._read)

    def renew(self, file: Attachment) -> None:
        self._read[file.name] = file

    def drop(self, name: str) -> None:
        """After `finish`: the file has turned out to be no attachment."""
        self._read.pop(name, None)

    def finish(self) -> None:
        """Read all that is left. Pictures come last: they take a second each, and use every core."""
        if not self._unread:
            return
        self._report()
        for chunk in self._ahead:
            self._take(chunk)
            self._report()
        for name, path in list(self._unread.items()):  # all of them, or what a failed worker left
            self._take([file := read_attachment(path, name, ocr=False)])
            if len(self._unread) % _REPORT_EVERY == 0 or file.source != "text":
                self._report()
        with closing(read_pictures(self._unread)) as pictures:
            for done in range(len(self._unread)):
                self._progress("Reading photos and scans", done, len(self._unread))
                self.renew(next(pictures))
        self._unread = {}

    def _take(self, files: list[Attachment]) -> None:
        for file in files:
            if not (self._ocr and file.is_pending):
                self._read[file.name] = file
                del self._unread[file.name]

    def _report(self) -> None:
        self._progress(_READING, len(self._read) - len(self._unread), len(self._read))


def read_attachments(files: Mapping[str, str], progress: Progress = no_progress) -> Attachments:
    """Read each file (name to path) here and now."""
    read = Attachments(files, progress=progress)
    read.finish()
    return read
