"""OCR in the background, one image at a time, while the reviewer works on."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from auditcore.model.receipts import Attachment
from tui.jobs import Job

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


class Photos:
    def __init__(self, page: Reviewing) -> None:
        self._page = page
        self._waiting: list[str] = []
        self._is_reading = False

    @property
    def left(self) -> int:
        return len(self._waiting)

    def start(self) -> None:
        self._waiting = self._page.session.pending()
        self._read_next()

    def _read_next(self) -> None:
        if self._is_reading or not self._waiting:
            return
        page, at = self._page, self._page.queue.current
        wanted = [] if at is None else page.session.audit.verdicts[at].claim.files  # the open claim's first
        name = next((each for each in wanted if each in self._waiting), self._waiting[0])
        job = Job("", lambda _: page.session.read_pending(name))
        self._is_reading = True
        job.start(partial(page.app.call_later, self._take, job, page.session.packet))

    def _take(self, job: Job[Attachment], packet: object) -> None:
        page = self._page
        if page.app.job:  # the session belongs to that job's thread for now
            page.app.set_timer(0.2, partial(self._take, job, packet))
            return
        self._is_reading = False
        file = job.result()
        if packet is page.session.packet and file.name in self._waiting:
            self._waiting.remove(file.name)
            page.session.take_reading(file)
            page.recomputed()
            page.app.redraw()
        self._read_next()
