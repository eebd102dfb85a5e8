"""A paid claim's receipt as it looks, from its packet's folder, to embed in the evidence file."""

import base64
import hashlib
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from auditcore.documents import File, NoText, format_of, picture, read_document, read_file
from auditcore.errors import ReviewError
from auditcore.export.markup import Html, tag
from auditcore.model.packet import whole_file
from auditcore.model.receipts import Attachment
from auditcore.packet import list_folder

_MOST_PAGES = 10  # of one receipt
_MOST_PIXELS = 1400  # on a picture's longer side
_MOST_BYTES = 100_000_000  # embedded in one file
_PAGES = re.compile(r"#page=(\d+)(?:-(\d+))?")


class Originals:
    def __init__(self) -> None:
        self._files = cache(_files_in)
        self._room = _MOST_BYTES

    def shown(self, folder: str, file: Attachment) -> Iterator[Html]:
        paths = self._files(folder)
        name = whole_file(file.name, paths)
        part = file.name.removeprefix(name)
        try:
            data = read_file(Path(paths[name]))
        except (KeyError, OSError, NoText):
            yield tag("p", "The original file is no longer in the packet's folder.", style="alert")
            return
        digest = hashlib.sha256(data).hexdigest()
        if file.digest != (hashlib.sha256((digest + part).encode()).hexdigest() if part else digest):
            yield tag(
                "p", "The file of this name has changed since the payment, so it is not shown.", style="alert"
            )
            return
        yield tag("p", f"SHA-256 of the file: {digest}", style="quiet")
        kind = format_of(data, name)
        if kind != "plain" and self._room <= 0:
            yield tag(
                "p",
                "The original is left out, to keep this file small. Ask for fewer claims to see it.",
                style="quiet",
            )
        elif kind in ("pdf", "photo"):
            yield from self._pictures(Path(paths[name]), part, File(name, data))
        elif kind != "plain" and not part:  # the other parts may be other people's receipts
            link = self._embedded("application/octet-stream", data)
            yield tag("p", tag("a", "Save the original file", href=link, download=name.rpartition("/")[2]))

    def _pictures(self, path: Path, part: str, file: File) -> Iterator[Html]:
        named, page_count = _PAGES.fullmatch(part), 1
        with suppress(NoText):
            page_count = max(len(read_document(file).pages), 1)
        pages = range(int(named[1]), int(named[2] or named[1]) + 1) if named else range(1, page_count + 1)
        for page in pages[:_MOST_PAGES]:
            if image := picture(path, page):
                image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
                image.convert("RGB").save(data := io.BytesIO(), "JPEG", quality=75)
                yield tag(
                    "img",
                    src=self._embedded("image/jpeg", data.getvalue()),
                    alt=f"Page {page} of the receipt",
                )
        if len(pages) > _MOST_PAGES:
            yield tag("p", f"These are the first {_MOST_PAGES} of {len(pages)} pages.", style="quiet")

    def _embedded(self, media_type: str, data: bytes) -> str:
        self._room -= len(data)
        return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _files_in(folder: str) -> Mapping[str, str]:
    try:
        return list_folder(Path(folder)).files
    except ReviewError:
        return {}
