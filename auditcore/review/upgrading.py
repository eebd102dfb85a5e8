"""Whether what an earlier release stored holds, though this one reads or checks the packet differently."""

import datetime
from collections.abc import Sequence

from auditcore.model.packet import Packet
from auditcore.model.receipts import Attachment
from auditcore.review.log import Event, Step

CHECKS = 2  # raised by a release that reads or checks the same packet differently
_FOR_ALL_CLAIMS = ("rules", "reading", "answer")


def is_earlier(event: Event) -> bool:
    return event.data.get("checks") != CHECKS


def has_same_rules(step: Step, packet: Packet, policy_hash: str, standing: Sequence[Step]) -> bool:
    """Whether the policy, the rates and the reviewer's choices about them are as they were at that step."""
    hashes = {**packet.hashes, packet.policy_name: policy_hash}
    if any(hashes.get(name) != was for name, was in step.inputs.items() if name != packet.table.file):
        return False
    return not any(
        each.kind in _FOR_ALL_CLAIMS and not each.events for each in standing if each.number > step.number
    )


def has_same_claims(step: Step, packet: Packet) -> bool:
    return step.inputs.get(packet.table.file) == packet.hashes.get(packet.table.file)


def has_same_files(decision: Event, files: Sequence[Attachment]) -> bool:
    return set(decision.data["attachments"].values()) == {file.digest for file in files}


def are_older(files: Sequence[Attachment], step: Step, packet: Packet) -> bool:
    """For a step that kept a digest of the files' text and none of their bytes."""
    made = datetime.datetime.fromisoformat(step.at).timestamp() + 1  # it is stored in whole seconds
    return all(packet.path_of(file.name).stat().st_mtime < made for file in files)
