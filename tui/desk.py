"""What the pages of an open packet share: the review, the queue, the marks and the warnings."""

from decimal import Decimal

from auditcore.api import FullReview
from auditcore.audit import Audit
from auditcore.errors import Refused
from auditcore.model.questions import Question
from auditcore.text.money import plain
from tui.queue import INSTANT, Queue, View


class Desk:
    def __init__(self, review: FullReview) -> None:
        """Slow for a large packet, and safe on another thread."""
        self.review, self.session = review, review.session
        self.name = self.session.workspace.resolve().name
        self.marked: set[int] = set()
        self.read_warnings: set[str] = set()  # they leave the banner
        self.photos_left = 0
        self.changes = 0  # counts up whenever a row of the queue may have changed
        self.audit: Audit = self.session.audit  # as last listed: a reload makes a new one
        self._keys = self.session.state.keys
        has_work = self.flagged or self.audit.questions
        self.queue = Queue([], [], View("flagged" if has_work else "all"))
        self.holder: str | None = None  # who else has the packet open
        self.warnings: list[str] = []
        self._hinted: int | None = None  # counted when it is first needed
        self._steps = 0
        self._list_anew()

    @property
    def at(self) -> int:
        """The open claim, or the one claim that the open question is about."""
        if question := self.queue.question:
            if len(question.claims) > 1:
                raise Refused("This question is about several claims. Answer it, or move to a claim.")
            return question.claims[0]
        if self.queue.claim is None:
            raise Refused("No claim is open.")
        return self.queue.claim

    @property
    def questions(self) -> list[Question]:
        return [*self.audit.questions, *self.audit.answered]

    @property
    def flagged(self) -> int:
        """The claims that need a decision, or have one."""
        return self.audit.totals.decided + self.audit.totals.undecided

    @property
    def left(self) -> int:
        return self.audit.totals.undecided + len(self.audit.questions)

    @property
    def hinted(self) -> int:
        if self._hinted is None:
            self._hinted = sum(1 for verdict in self.audit.verdicts if verdict.hints)
        return self._hinted

    @property
    def may_decide(self) -> bool:
        return not (self.holder or self.session.is_closed)

    @property
    def awaits_photo(self) -> bool:
        """Whether the open claim's receipt may be among the images that are still being read."""
        if self.queue.claim is None or not self.photos_left:
            return False
        verdict = self.audit.verdicts[self.queue.claim]
        return verdict.undecided and all(file.is_pending for file in verdict.attachments)

    def figure(self, amount: Decimal) -> str:
        return plain(amount, self.audit.currency)

    def catch_up(self, show: int | None = None) -> None:
        """Take in what has changed in the review, and put the cursor on `show`."""
        if self.session.audit is not self.audit:
            self._list_anew()
        steps = self.session.log.steps
        changed = self.audit.take_changed()
        if changed or show is not None or len(steps) != self._steps:
            self.queue.update(changed, self.questions, show)
            self.queue.go_to(show)
            self._hinted, self.changes = None, self.changes + 1
        if len(steps) != self._steps:
            self._steps, self.holder = len(steps), None
            if steps[-1].kind not in ("decision", "note", "undo") or len(self.audit.verdicts) <= INSTANT:
                self.warnings = self.review.warnings

    def _list_anew(self) -> None:
        before, session = self.queue, self.session
        key = None if before.claim is None else self._keys.of(before.claim)
        self.audit, self._keys = session.audit, session.state.keys
        self.queue = Queue(self.audit.verdicts, (), before.view)
        self.queue.questions = before.questions  # an answered one stays where it was
        at = key and self._keys.find(key)
        self.queue.update((), self.questions, at)
        if not self.queue.go_to(before.question.id if before.question else at):
            self.queue.go_to_row(0)
            self.queue.go_to_open(from_here=True)
        self.marked.clear()
        self.holder = session.take_lock()
        self.warnings = self.review.warnings
        self._hinted, self._steps = None, len(session.log.steps)
