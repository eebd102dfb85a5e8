"""What the log's steps come to, for the claims as they are now."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from auditcore.audit import fingerprint
from auditcore.model.claims import Claim, InputChoices
from auditcore.model.packet import Packet
from auditcore.model.verdicts import UNCORRECTED, Corrections, Decision
from auditcore.review.keys import Keys, is_corrected_name
from auditcore.review.log import Event, Step

Entry = tuple[Step, Event]
CHECKS = 2  # raised by a release that reads or checks the same packet differently
_FINAL = ("undo", "close", "reopen", "pay", "void")
_GENERAL = ("rules", "reading", "answer")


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
        self.entries: dict[int, list[Entry]] = defaultdict(list)  # by the claim's position
        self.gone: list[Entry] = []  # their claims are no longer in the packet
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

    def successors(self) -> list[tuple[int, Step, Event]]:
        """Each undecided claim that is like one which was cut and has gone, with the decision that cut it."""
        last = {event.key: (step, event) for step, event in self.gone if step.kind == "decision"}
        cuts = [(step, event) for step, event in last.values() if event.data["action"] != "approve"]
        found = {at: (at, step, event) for step, event in cuts for at in self.keys.like(event.key)}
        return [each for at, each in sorted(found.items()) if not self.of_kind(at, "decision")]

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

    def of_kind(self, at: int, kind: str) -> list[Entry]:
        return [entry for entry in self.entries.get(at, ()) if entry[0].kind == kind]

    def decision(self, at: int) -> Decision | None:
        entries = self.of_kind(at, "decision")
        if not entries:
            return None
        step, event = entries[-1]
        decision = as_decision(event, step.reviewer, step.at)._replace(
            employee=self._as_named(at, event).employee
        )
        if event.data.get("checks") == CHECKS or self._has_changed_since(step, at):
            return decision
        return decision._replace(outlasts_checks=True, on_same_files=self._has_same_files(at, step, event))

    def _has_changed_since(self, step: Step, at: int) -> bool:
        """Whether more than the program has changed what would be recommended."""
        hashes = {**self._packet.hashes, self._packet.policy_name: self.policy_hash}
        others = {name for name in step.inputs if name != self._packet.table.file}
        own = [each for each, _ in self.entries[at] if each.kind in ("correction", "answer")]
        general = [each for each in self.standing[::-1] if each.kind in _GENERAL and not each.events][:1]
        return any(hashes.get(name) != step.inputs[name] for name in others) or any(
            each.number > step.number for each in own + general
        )

    def _has_same_files(self, at: int, step: Step, event: Event) -> bool:
        packet = self._packet
        named = () if at in packet.matched else packet.claims[at].files
        files = (
            packet.attachments[name]
            for name in named + self.corrections(at).linked
            if name in packet.attachments
        )
        return step.inputs.get(packet.table.file) == packet.hashes.get(packet.table.file) and set(
            event.data["attachments"].values()
        ) == {file.digest for file in files}

    def corrections(self, at: int) -> Corrections:
        fix = UNCORRECTED
        for step, event in self.of_kind(at, "correction"):
            fact, value = event.data["fact"], event.data["value"]
            if event.data["basis"] == self.basis(at, fact, fix, event):
                fix = replace(fix, **_changes(fact, value, step, fix))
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
        last = {event.data["fact"]: event for _, event in self.of_kind(at, "correction")}
        return [
            fact for fact, event in last.items() if event.data["basis"] != self.basis(at, fact, fix, event)
        ]

    def basis(self, at: int, fact: str, fix: Corrections, event: Event | None = None) -> str:
        """What a correction was made on, so that it passes to no other claim that takes the same id."""
        claim, files = self._as_named(at, event), self._packet.attachments
        if fact == "total":
            return fingerprint.of_attachments(
                files[name] for name in claim.files + fix.linked if name in files
            )
        return fingerprint.of_fields(claim)


def _changes(fact: str, value: Any, step: Step, fix: Corrections) -> dict[str, Any]:
    if fact in ("total", "amount"):
        return {fact: Decimal(value)}
    if fact in ("linked", "raised", "cleared"):
        return {fact: (*getattr(fix, fact), value)}
    return {fact: step.number if fact == "stands" else value}
