"""A workspace as loaded: its files, its log, and the audit that follows from both."""

import getpass
import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from auditcore.audit import Audit
from auditcore.errors import Refused
from auditcore.ledger import History, history_file
from auditcore.model import Progress, no_progress
from auditcore.model.claims import InputChoices
from auditcore.model.packet import Packet
from auditcore.model.questions import Answer
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Policy
from auditcore.packet import input_stamp, loading_packet
from auditcore.policy import load_policy
from auditcore.receipts import Attachments, read_attachment
from auditcore.review import remembering, rules_file
from auditcore.review.lock import Lock
from auditcore.review.log import Event, Log, Step, StepKind, now
from auditcore.review.paid import Paid
from auditcore.review.state import State, closing_step, saved_reading
from auditcore.text import one_line


@dataclass(frozen=True)
class Options:
    reviewer: str | None = None
    reading: InputChoices = field(default_factory=InputChoices)  # overrides the saved choices, for this run
    rules: Path | None = None  # corrections from another packet, under this one's own
    history: Path | None = None
    ocr: bool = True  # False leaves photos pending, for `read_pending`
    workers: int = 1
    watch: bool = True  # notice changes to in/; a run that exports at once need not pay for that


class Session:
    def __init__(self, workspace: Path, options: Options, progress: Progress = no_progress) -> None:
        self.workspace, self.options = workspace, options
        self.reviewer = one_line(options.reviewer or _login_name())
        self.history = History(options.history or history_file(workspace))
        self.rules_path = workspace / "review" / "rules.toml"
        self._lock: Lock | None = None
        self._stamp = ""
        self._must_match_again = False
        self.counts_later_runs = False  # of a closed packet, as paying it does
        self.load(progress)

    def load(self, progress: Progress = no_progress, packet: Packet | None = None) -> None:
        """Read everything again but `packet`, if given. On an error, the session stays as it was."""
        log = Log(self.workspace)
        stamp = self._stamp if packet else self._stamp_now()
        other_stamp = self._other_stamp_now()
        paid = Paid(self.history, self.workspace, log)
        reading = merged_choices(saved_reading(log.steps), self.options.reading)
        read = cache(load_policy)
        loading = loading_packet(
            self.workspace,
            reading,
            ocr=self.options.ocr,
            workers=self.options.workers,
            progress=progress,
            currency_of=lambda file: read(file).currency,
        )
        with nullcontext(packet) if packet else loading as packet:
            policy_file = packet.policy_file or self.workspace / "in" / "policy.md"
            known = remembering.remembered(self.history, log.steps)
            as_read = read(policy_file)
            policy = self._corrected(as_read, known, is_closed=bool(closing_step(log.steps)))
            state = State(packet, log.steps, hashlib.sha256(policy_file.read_bytes()).hexdigest())
            corrections = {at: state.corrections(at) for at in (*state.entries, *state.successors)}
            paid.look_up(packet, policy, corrections, self.counts_later_runs)
            audit = Audit(
                packet,
                policy,
                corrections,
                {at: decision for at in state.entries if (decision := state.decision(at))},
                paid.past,
                progress,
                remembering.answers(known, log.steps),
                paid.settled,
            )
        self.hashes, self._remembered = {**packet.hashes, packet.policy_name: state.policy_hash}, known
        self.log, self.packet, self.state, self.audit = log, packet, state, audit
        self.policy_as_read, self.policy = as_read, policy
        self.paid, self.closing, self.draft_warnings = paid, paid.closing, list[str]()
        self._stamp, self._other_stamp = stamp, other_stamp

    def audit_again(self) -> None:
        """Without reading the packet's files again."""
        self.load(packet=self.packet)

    def _corrected(self, as_read: Policy, known: dict[str, Answer], is_closed: bool) -> Policy:
        """With the corrections of earlier packets, of --rules and of this packet."""
        given = _corrections_in(self.options.rules) if self.options.rules else []
        own = _corrections_in(self.rules_path) if os.path.lexists(self.rules_path) else []
        if not is_closed:
            remembering.keep_corrections(self.history, own, as_read, self.rules_path, self.reviewer)
        earlier = remembering.earlier_corrections(known, as_read, self.rules_path)
        # A copy of the packet has its added rules twice.
        earlier = [each for each in earlier if each.clause or all(other.clause for other in given + own)]
        return rules_file.corrected(as_read, earlier + given + own)

    def refresh(self, progress: Progress = no_progress) -> bool:
        """Reload if anything on disk has changed, and say whether it had."""
        if not self.options.watch:
            return False
        if self._must_match_again and not self.pending():
            self._must_match_again = False
            self.options = replace(self.options, ocr=True)  # all is cached by now
            self.load(progress)
        elif self._stamp != self._stamp_now() or not self.log.is_current():
            self.load(progress)  # a colleague's steps may include how to read the claims
        elif self._other_stamp != self._other_stamp_now() or not self.paid.is_current(self.audit):
            self.load(progress, self.packet)
        else:
            return False
        return True

    @property
    def is_closed(self) -> bool:
        # Either suffices: closing writes the history and then the log, and may be killed between them.
        return self.closing is not None or closing_step(self.log.steps) is not None

    @property
    def is_as_closed(self) -> bool:
        """Whether the review was closed, and neither the packet nor what it allows has changed since."""
        step, allowed = closing_step(self.log.steps), self.audit.totals.allowed
        return bool(step and dict(step.inputs) == self.hashes and Decimal(step.data["allowed"]) == allowed)

    def take_lock(self) -> str | None:
        """Returns who else has the workspace open, if anyone has."""
        self._lock = self._lock or Lock(self.workspace)
        return self._lock.take(self.reviewer)

    def release_lock(self) -> None:
        if self._lock:
            self._lock.release()

    def must_be_open(self) -> None:
        if self.is_closed:
            raise Refused("This packet is closed. Reopen it to change anything.")
        self.must_be_ours()

    def must_be_ours(self) -> None:
        if holder := self.take_lock():
            raise Refused(f"{holder} has this packet open, so you can look but not decide.")

    def event(self, at: int, data: dict[str, Any]) -> Event:
        claim = self.packet.claims[at]
        return Event(self.state.keys.of(at), claim.receipt_id, claim.employee, data)

    def write(self, kind: StepKind, summary: str, events: Sequence[Event] = (), **data: Any) -> Step:
        if kind == "close":
            data["remembered"] = self._remembered
        step = Step(len(self.log.steps) + 1, kind, summary, self.reviewer, now(), self.hashes, data, events)
        self.log.append(step)
        return step

    def recompute(self, kind: StepKind, claims: Iterable[int]) -> None:
        if kind == "decision":
            self.audit.decide({at: self.state.decision(at) for at in claims})
        elif kind in ("correction", "answer"):
            self.audit.correct({at: self.state.corrections(at) for at in claims})

    def pending(self) -> list[str]:
        """The attachments that wait for OCR."""
        return [file.name for file in self.packet.attachments.values() if file.is_pending]

    def read_pending(self, name: str) -> Attachment:
        """Slow, and safe on another thread; hand the result to `take_reading`."""
        return read_attachment(self.packet.path_of(name), name)

    def take_reading(self, file: Attachment) -> None:
        if file.name in self.packet.attachments and isinstance(self.packet.attachments, Attachments):
            self.packet.attachments.renew(file)
            users = [at for at, case in enumerate(self.audit.cases) if file.name in case.claim.files]
            # It may be a claim's, hold several receipts, or settle a day/month order that was warned of.
            self._must_match_again |= (
                bool(self.packet.warnings and file.receipt.date) or not users or bool(file.parts)
            )
            self.recompute("correction", users)

    def _stamp_now(self) -> str:
        return input_stamp(self.workspace) if self.options.watch else ""

    def _other_stamp_now(self) -> list[tuple[int, int] | None]:
        return [_file_stamp(file) for file in (self.rules_path, self.options.rules, self.history.file)]


def _corrections_in(file: Path) -> list[rules_file.Correction]:
    return rules_file.read_corrections(rules_file.read_text(file), file)


def _file_stamp(file: Path | None) -> tuple[int, int] | None:
    try:
        return (status.st_size, status.st_mtime_ns) if file and (status := file.stat()) else None
    except OSError:
        return None


def merged_choices(saved: InputChoices, given: InputChoices) -> InputChoices:
    return InputChoices(
        {**saved.columns, **given.columns},
        given.employee or saved.employee,
        saved.day_first if given.day_first is None else given.day_first,
        given.decimal_mark or saved.decimal_mark,
        given.encoding or saved.encoding,
        given.policy or saved.policy,
        {**saved.files, **given.files},
    )


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reviewer"
