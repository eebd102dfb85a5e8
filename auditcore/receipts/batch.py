"""Read a packet's attachments, on several cores where that pays."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain

from auditcore.model import Progress, no_progress
from auditcore.model.receipts import Attachment
from auditcore.receipts.files import read_attachment

Chunks = Iterable[list[Attachment]]

_FEWEST_FOR_WORKERS = 4000  # files; fewer are read before a worker has started
_REPORT_EVERY = 200
_READING = "Reading attachments"


@contextmanager
def reading_ahead(files: Mapping[str, str], workers: int) -> Iterator[Chunks]:
    """Start reading on other cores, where that pays, while the caller does something else."""
    if workers < 2 or len(files) < _FEWEST_FOR_WORKERS:
        yield ()
        return
    from auditcore.receipts.workers import read_in_workers

    with closing(read_in_workers(files, workers)) as chunks:
        yield chain([next(chunks, [])], chunks)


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

    def finish(self) -> None:
        """Read all that is left. Pictures come last: they take seconds each, and OCR uses every core."""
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
        for done, (name, path) in enumerate(self._unread.items()):
            self._progress("Reading photos and scans", done, len(self._unread))
            self.renew(read_attachment(path, name))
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
