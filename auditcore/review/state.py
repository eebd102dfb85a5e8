"""What the log's steps come to, for the claims as they are now."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from auditcore.audit import attachments_fingerprint, fields_fingerprint
from auditcore.model.claims import Claim, InputChoices
from auditcore.model.packet import Packet
from auditcore.model.receipts import Attachment
from auditcore.model.verdicts import UNCORRECTED, Corrections, Decision
from auditcore.review import upgrading
from auditcore.review.keys import Keys, earlier_fingerprints, is_corrected_name
from auditcore.review.log import Event, Step

Logged = tuple[Step, Event]
_FINAL = ("undo", "close", "reopen", "pay", "void")


def standing_steps(steps: list[Step]) -> list[Step]:
    """The steps that can still be undone, oldest first."""
    undone = {step.data["step"] for step in steps if step.kind == "undo"}
    return [step for step in steps if step.kind not in _FINAL and step.number not in undone]


def saved_reading(steps: list[Step]) -> InputChoices:
    choices = [step.data for step in standing_steps(steps) if step.kind == "reading"]
    return InputChoices(**choices[-1]) if choices else InputChoices()


def closing_step(steps: list[Step]) -> Step | None:
    """The step that closed the review, unless it was reopened."""
    last = next((step for step in reversed(steps) if step.kind in ("close", "reopen")), None)
    return last if last and last.kind == "close" else None


def as_decision(event: Event, reviewer: str, at: str) -> Decision:
    data = event.data
    return Decision(
        data["action"],
        Decimal(data["allowed"]),
        data["reason"],
        reviewer,
        at,
        data["evidence"],
        data["recommendation"],
        data["gives_way"],
    )


class State:
    def __init__(self, packet: Packet, steps: list[Step], policy_hash: str = "") -> None:
        self._packet, self.policy_hash = packet, policy_hash
        self.standing: list[Step] = []
        self.entries: dict[int, list[Logged]] = defaultdict(list)  # by the claim's position
        self.gone: list[Logged] = []  # their claims are no longer in the packet
        self._touched: list[list[int]] = []  # by each standing step
        for step in standing_steps(steps):
            self.push(step)

    @cached_property
    def keys(self) -> Keys:
        return Keys(self._packet.claims)

    def push(self, step: Step) -> list[int]:
        """Apply a step. Returns the claims that it touches."""
        self.standing.append(step)
        found = [(self._find(event), event) for event in step.events]
        for at, event in found:
            (self.gone if at is None else self.entries[at]).append((step, event))
        self._touched.append([at for at, _ in found if at is not None])
        return self._touched[-1]

    def pop(self) -> list[int]:
        """Take the last step back. Returns the claims that it touched."""
        step, touched = self.standing.pop(), self._touched.pop()
        for at in touched:
            self.entries[at].pop()
        del self.gone[len(self.gone) - len(step.events) + len(touched) :]
        return touched

    @cached_property
    def successors(self) -> dict[int, Decision]:
        """Each claim that is like one which was cut and has gone, with the decision that cut it."""
        last = {event.key: (step, event) for step, event in self.gone if step.kind == "decision"}
        return {
            at: as_decision(event, step.reviewer, step.at)
            for step, event in last.values()
            if event.data["action"] != "approve"
            for at in self.keys.like(event.key)
            # One that was decided with the question unanswered has been looked at.
            if self.of_kind(at, "answer") or not self.of_kind(at, "decision")
        }

    def _find(self, event: Event) -> int | None:
        found = self.keys.trace(event.key, event.employee)
        if found is None:
            return None
        # After a renumbering, a vanished claim's id may be on one that the review knew under another.
        earlier = self.entries.get(found.at, ()) if found.is_edited else ()
        return None if any(known.key.id != event.key.id for _, known in earlier) else found.at

    def _as_named(self, at: int, event: Event | None) -> Claim:
        """The claim under the name that it had then, if that has only been corrected since."""
        claim = self._packet.claims[at]
        if event and event.employee != claim.employee and is_corrected_name(event.employee, claim.employee):
            return claim._replace(employee=event.employee)
        return claim

    def of_kind(self, at: int, kind: str) -> list[Logged]:
        return [entry for entry in self.entries.get(at, ()) if entry[0].kind == kind]

    def decision(self, at: int) -> Decision | None:
        entries = self.of_kind(at, "decision")
        if not entries:
            return None
        step, event = entries[-1]
        decision = as_decision(event, step.reviewer, step.at)._replace(
            employee=self._as_named(at, event).employee
        )
        since = (each for each, _ in self.entries[at] if each.number > step.number and each.kind != "note")
        if not upgrading.is_earlier(event) or any(since):
            return decision
        if not upgrading.has_same_rules(step, self._packet, self.policy_hash, self._for_all_claims):
            return decision
        files = self._files(at, self.corrections(at), by_name=True)
        is_same = upgrading.has_same_claims(step, self._packet) and upgrading.has_same_files(event, files)
        return decision._replace(outlasts_checks=True, on_same_files=is_same)

    @cached_property
    def _for_all_claims(self) -> list[Step]:
        """As loaded: each such step is followed by a new load."""
        return [step for step in self.standing if not step.events]

    def _files(self, at: int, fix: Corrections, by_name: bool = False) -> list[Attachment]:
        packet = self._packet
        own = () if by_name and at in packet.matched else packet.claims[at].files
        return [packet.attachments[name] for name in own + fix.linked if name in packet.attachments]

    def _holds(self, at: int, fix: Corrections, step: Step, event: Event) -> bool:
        """Whether what a correction corrected is as it was."""
        fact = event.data["fact"]
        if event.data["basis"] == self.basis(at, fact, fix, event):
            return True
        if not upgrading.is_earlier(event):
            return False
        if fact != "total":
            return event.data["basis"] in earlier_fingerprints(self._as_named(at, event))
        files = self._files(at, fix, by_name=True)
        if all(file.source == "text" for file in files):
            return False
        # The text of a photo or an e-mail may be read differently today. A decision kept its bytes' digest.
        decided = next(
            (each for later, each in self.of_kind(at, "decision") if later.number > step.number), None
        )
        return (
            upgrading.has_same_files(decided, files)
            if decided
            else upgrading.are_older(files, step, self._packet)
        )

    def corrections(self, at: int) -> Corrections:
        fix = Corrections(follows=self.successors[at]) if at in self.successors else UNCORRECTED
        for step, event in self.of_kind(at, "correction"):
            if self._holds(at, fix, step, event):
                fix = replace(fix, **_changes(event.data["fact"], event.data["value"], step, fix))
        given = [
            e.data for _, e in self.of_kind(at, "answer") if e.data["basis"] == self.basis_of_answer(at, e)
        ]
        answers = {data["key"]: data["value"] for data in given}
        return replace(fix, answers=answers) if answers else fix

    def basis_of_answer(self, at: int, event: Event | None = None) -> str:
        return self.basis(at, "answer", UNCORRECTED, event)

    def lapsed(self, at: int) -> list[str]:
        """The facts whose correction no longer holds, since what it corrected has changed."""
        fix = self.corrections(at)
        last = {event.data["fact"]: (step, event) for step, event in self.of_kind(at, "correction")}
        return [fact for fact, entry in last.items() if not self._holds(at, fix, *entry)]

    def basis(self, at: int, fact: str, fix: Corrections, event: Event | None = None) -> str:
        """What a correction was made on, so that it passes to no other claim that takes the same id."""
        if fact == "total":
            return attachments_fingerprint(self._files(at, fix))
        return fields_fingerprint(self._as_named(at, event))


def _changes(fact: str, value: Any, step: Step, fix: Corrections) -> dict[str, Any]:
    if fact in ("total", "amount"):
        return {fact: Decimal(value)}
    if fact in ("linked", "raised", "cleared"):
        return {fact: (*getattr(fix, fact), value)}
    return {fact: step.number if fact == "stands" else value}
