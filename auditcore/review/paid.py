"""What runs have paid that bears on a packet: its own claims, and the purchases of others."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from pathlib import Path

from auditcore.audit import Audit
from auditcore.errors import InputError
from auditcore.ledger import History, receipt_tags
from auditcore.model.claims import Claim
from auditcore.model.history import Closing, Line, PastClaim, Purchase, Run, Settled
from auditcore.model.packet import Packet
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Policy
from auditcore.model.verdicts import UNCORRECTED, Corrections, digest
from auditcore.review.keys import Facts, facts_of, is_corrected_name, own_id
from auditcore.review.log import Log, Step
from auditcore.review.state import closing_step
from auditcore.text import count, one_line, some

ClaimWithFiles = tuple[Claim, tuple[Attachment, ...]]

_RECURRING = 7  # days between two receipts, from which an undated claim is another of its kind


class Paid:
    """`own` holds the purchase of each claim that this packet, or a copy or backup of it, has paid."""

    def __init__(self, history: History, workspace: Path, log: Log) -> None:
        self._history, self._packet = history, log.packet
        self.folder = one_line(str(workspace.resolve()))  # as the history names it
        self._steps = log.steps
        self.extent = history.extent()
        closings = history.closings(log.packet) if log.packet else []
        self.closing = _own_closing(closings, self.folder, log)
        self.unpaid = [] if self.closing else _unpaid_runs(history, closings, log.steps)
        self.own: dict[int, Purchase] = {}
        self.settled: dict[int, Settled] = {}  # those of them that have not been taken back in full
        self.others: list[Purchase] = []  # in the order of `past`
        self.has_later_runs = False  # than its closing
        self._files: set[tuple[str, bool]] = set()

    def look_up(self, packet: Packet, policy: Policy, fixes: Mapping[int, Corrections], whole: bool) -> None:
        """Unless `whole`, later runs are left out, so that a closed packet's files stay as they were."""
        if not self.extent[0]:
            return
        claimed = list(_with_attachments(packet, fixes))
        self._files = {(file.digest, file.is_pending) for _, own in claimed for file in own}
        periods = {rule.per or "" for rule in policy.rules + policy.unsure if rule.kind == "cap"}
        found = self._history.purchases(self._packet, claimed, periods, self.unpaid)
        own = [each for each in found if each.run.packet == self._packet]
        self.own = _match(claimed, own, self.was_from_here)
        self.settled = dict(_settled(self.own, packet.claims, {"", *map(step_mark, self._steps)}))
        matched = set(map(id, self.own.values()))
        others = [each for each in found if id(each) not in matched and (each.allowed or each.paid)]
        earlier = [each for each in others if not self.closing or each.since.number <= self.closing.last_run]
        self.others, self.has_later_runs = others if whole else earlier, len(earlier) < len(others)

    @property
    def past(self) -> list[PastClaim]:
        return list(map(_as_past, self.others))

    @property
    def warnings(self) -> list[str]:
        gone = [
            f"{each.latest.claim.name} (run {each.run.number})"
            for each in self.others
            if (each.run.packet, each.run.folder) == (self._packet, self.folder)
        ]
        return [
            f"{count(len(gone), 'paid claim is', 'paid claims are')} no longer in the packet: {some(gone)}. "
            "Nothing is taken back; to take one back, put it back and reject it."
        ] * bool(gone)

    def is_current(self, audit: Audit) -> bool:
        """Whether nothing was recorded since the look-up, and no claim has a receipt that it did not see."""
        if self.extent != self._history.extent():
            return False
        files = (file for case in audit.cases for file in case.attachments)
        return not self.extent[0] or all((file.digest, file.is_pending) in self._files for file in files)

    def was_from_here(self, record: Run | Closing) -> bool:
        """Or its packet is no longer in the folder that it was from."""
        try:
            return record.folder == self.folder or Log(Path(record.folder)).packet != record.packet
        except InputError:
            return True

    def lacks_steps(self) -> bool:
        """Whether its claims were paid on steps that this copy or backup of the review lacks."""
        runs = (line.run for purchase in self.own.values() for line in purchase.lines)
        marks = {run.last_step for run in runs if run.last_step and run.packet == self._packet}
        return bool(marks and marks.difference(map(step_mark, self._steps)))

    def lines_of(self, at: int) -> list[Line]:
        return list(self.own[at].lines) if at in self.own else []


def step_mark(step: Step) -> str:
    return digest(str(step.number), step.at, step.reviewer, step.summary)


def paid_closing(steps: Sequence[Step]) -> Step | None:
    """The last closing that was paid out and then reopened."""
    paid = paid_earlier = last = None
    for step in steps:
        if step.kind == "close":
            paid_earlier, last = paid, step
        elif step.kind == "reopen":
            paid = last if step.data.get("paid") else paid_earlier
    return paid


def _own_closing(closings: list[Closing], folder: str, log: Log) -> Closing | None:
    """A copy that was taken before the closing has the packet's UUID, but is not closed."""
    standing = [each for each in reversed(closings) if not each.reopened]
    if step := closing_step(log.steps):
        logged = [each for each in standing if each.number == step.data.get("closing", each.number)]
        if logged:
            return logged[0]
    # The log lacks a closing that was cut short, or that came after the backup which was restored here.
    return next((each for each in standing if each.folder == folder), None)


def _unpaid_runs(history: History, closings: list[Closing], steps: Sequence[Step]) -> list[int]:
    """Format 1 of the history did not say whether a reopened closing was paid out; only the log did."""
    closes, paid = [step for step in steps if step.kind == "close"], paid_closing(steps)
    if len(closes) != len(closings):
        return []
    unpaid = closings[closes.index(paid) + 1 if paid else 0 :]
    runs = (history.run(each.run) for each in unpaid if each.reopened and each.run)
    return [run.number for run in runs if run and run.kind == "migrated" and not run.void]


def _with_attachments(packet: Packet, fixes: Mapping[int, Corrections]) -> Iterator[ClaimWithFiles]:
    """Also with those that an answer may give it."""
    files = packet.attachments
    for at, claim in enumerate(packet.claims):
        likely = (each.file for each in packet.likely.get(at, ()))
        names = *claim.files, *fixes.get(at, UNCORRECTED).linked, *likely
        yield claim, tuple(files[name] for name in names if name in files)


def _settled(
    own: Mapping[int, Purchase], claims: Sequence[Claim], steps: set[str]
) -> Iterator[tuple[int, Settled]]:
    for at, each in own.items():
        if each.allowed or each.paid:
            amounts = _supported(each), each.latest.payable, each.allowed
            yield at, Settled(each.since.number, *amounts, _unseen(each, claims[at], steps))


def _supported(purchase: Purchase) -> Decimal:
    """The last amount claimed that its receipt bore out, else the first."""
    own = [line for line in purchase.lines if line.run.packet == purchase.run.packet]
    whole = [line for line in own if all(each.code != "amount_mismatch" for each in line.evidence.findings)]
    line = whole[-1] if whole else own[0]
    return line.claim.amount or line.amount


def _unseen(purchase: Purchase, claim: Claim, steps: set[str]) -> str:
    line = purchase.lines[-1]
    if line.run.last_step in steps and line.run.packet == purchase.run.packet:
        return ""
    decision = line.evidence.decision
    was_reviewed = (decision and decision.reason) or line.evidence.corrections
    return line.run.at if was_reviewed or line.claim.amount != claim.amount else ""


def _as_past(purchase: Purchase) -> PastClaim:
    line = purchase.latest
    # File names recur between packets, so each is made one of its run.
    files = tuple(file._replace(name=f"run {purchase.run.number}/{file.name}") for file in line.attachments)
    claim = line.claim._replace(files=tuple(file.name for file in files))
    return PastClaim(purchase.since, claim, files, line.amount, purchase.allowed)


class _Known:
    """What a claim is recognised by."""

    def __init__(self, claim: Claim, attachments: tuple[Attachment, ...]) -> None:
        self.id, self.facts, self.description = own_id(claim), facts_of(claim), claim.description
        self.files = frozenset(file.digest for file in attachments)
        self.receipt = next(receipt_tags(attachments), None)
        self._receipts = [file.receipt for file in attachments]

    def may_share_files(self, other: "_Known") -> bool:
        return not (self.files and other.files) or not self.files.isdisjoint(other.files)

    def recurs(self, other: "_Known") -> bool:
        """Only their receipts date them, and far apart: a monthly bill."""
        if self.facts.date and other.facts.date:
            return False
        pairs = product(self._receipts, other._receipts)
        apart = [abs(one.date - another.date).days for one, another in pairs if one.date and another.date]
        return min(apart, default=0) >= _RECURRING

    def has_another_receipt(self, other: "_Known") -> bool:
        """And another id or amount, so that it is not just a better receipt for the same row."""
        if (self.id, self.facts.amount) == (other.id, other.facts.amount):
            return False
        ours, theirs = ({r.number.casefold() for r in each._receipts if r.number} for each in (self, other))
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    def is_renamed(self, other: "_Known") -> bool:
        return self.may_share_files(other) and is_corrected_name(self.facts.person, other.facts.person)


def _but(facts: Facts, name: str) -> Facts:
    return facts._replace(**{name: ""})


def _always(one: _Known, other: _Known) -> bool:
    return True


# From the surest likeness to the loosest. A copied folder may hold next month's claims under the same ids,
# so an id alone proves nothing, and another date means another purchase unless the receipt is the same.
_LIKENESSES: tuple[tuple[Callable[[_Known], Hashable], Callable[[_Known, _Known], bool]], ...] = (
    (lambda each: (each.facts, each.files, each.description, each.id), _always),
    (lambda each: (each.facts, each.files, each.description), _always),
    (lambda each: (each.facts, each.files), _always),
    (lambda each: each.receipt and (each.facts, each.receipt), _always),
    # A row that has the paid receipt goes before one that only repeats the paid row's cells.
    (lambda each: each.receipt and (each.receipt, each.facts.person), _always),
    (lambda each: (each.facts, each.id), _always),
    (lambda each: each.facts, _always),
    (lambda each: each.receipt and each.id and (each.receipt, each.id), _always),
    (lambda each: _but(each.facts, "person"), _Known.is_renamed),
    (lambda each: each.id and (_but(each.facts, "amount"), each.id), _always),
    (lambda each: _but(each.facts, "amount"), _Known.may_share_files),
    (lambda each: _but(each.facts, "what"), _Known.may_share_files),
)


def _match(
    claimed: list[ClaimWithFiles], purchases: list[Purchase], was_from_here: Callable[[Run], bool]
) -> dict[int, Purchase]:
    """Each purchase goes to one claim at most."""
    if not purchases:
        return {}
    claims = {at: _Known(*each) for at, each in enumerate(claimed)}
    paid = {nth: _Known(each.latest.claim, each.latest.attachments) for nth, each in enumerate(purchases)}

    def is_another(nth: int, at: int) -> bool:
        """A bill that is issued anew is put right in the folder that paid it, and not in a copy."""
        was, now = paid[nth], claims[at]
        return not was.may_share_files(now) and (
            was.recurs(now) or (was.has_another_receipt(now) and not was_from_here(purchases[nth].latest.run))
        )

    matched = {}
    for key, fits in _LIKENESSES:
        for nth, at in list(_pairs(paid, claims, key, fits, is_another)):
            matched[at] = purchases[nth]
            del paid[nth], claims[at]
    return matched


def _pairs(
    paid: dict[int, _Known],
    claims: dict[int, _Known],
    key: Callable[[_Known], Hashable],
    fits: Callable[[_Known, _Known], bool],
    is_another: Callable[[int, int], bool],
) -> Iterator[tuple[int, int]]:
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, claim in claims.items() if paid else ():
        waiting[key(claim)].append(at)
    for nth, purchase in paid.items():
        alike = waiting[key(purchase)] if key(purchase) else deque()
        fitting = (at for at in alike if fits(purchase, claims[at]) and not is_another(nth, at))
        if (found := next(fitting, None)) is not None:
            alike.remove(found)
            yield nth, found
