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

    with closing(read_in_workers(list(files.items()), workers)) as chunks:
        yield chain([next(chunks, [])], chunks)


def read_attachments(
    files: Mapping[str, str], *, ocr: bool = True, ahead: Chunks = (), progress: Progress = no_progress
) -> dict[str, Attachment]:
    """Read each file (name to path) that was not read `ahead`, keeping their order.

    Pictures wait until the rest is read: they take seconds each, and OCR uses every core by itself.
    """
    read: dict[str, Attachment] = {}
    progress(_READING, 0, len(files))
    for chunk in ahead:
        read.update((attachment.name, attachment) for attachment in chunk)
        progress(_READING, len(read), len(files))
    for name, path in files.items():
        if name not in read:  # all of them, or what a failed worker left
            read[name] = read_attachment(path, name, ocr=False)
            if len(read) % _REPORT_EVERY == 0 or read[name].source != "text":
                progress(_READING, len(read), len(files))
    progress(_READING, len(files), len(files))
    pending = [name for name, attachment in read.items() if ocr and attachment.is_pending]
    for done, name in enumerate(pending):
        progress("Reading photos and scans", done, len(pending))
        read[name] = read_attachment(files[name], name)
    return {name: read[name] for name in files}
