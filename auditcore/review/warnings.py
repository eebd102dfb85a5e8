"""What a reviewer should know about the packet as a whole."""

from auditcore.evaluation.audit import Audit
from auditcore.review.session import Session
from auditcore.review.state import closing_step
from auditcore.text import count, some

NO_RULES = (
    "No rule was read from the policy, so no claim was checked against it: only receipts, amounts and "
    "duplicates were. Add its rules on the policy screen (p), or in review/rules.toml."
)


def unused_files(audit: Audit) -> list[str]:
    used = {name for case in audit.cases for name in case.claim.files}
    return [name for name in audit.packet.attachments if name not in used]


def changed_since_closing(session: Session) -> bool:
    step = closing_step(session.log.steps)
    if step is None:
        return False
    return dict(step.inputs) != session.hashes or step.data["allowed"] != str(session.audit.totals.allowed)


def warnings(session: Session) -> list[str]:
    audit, policy, state = session.audit, session.policy, session.state
    found = [] if policy.rules else [NO_RULES]
    if changed_since_closing(session):
        found.append(
            "The packet has changed since it was closed, and the history holds what was paid then. "
            "Reopen it to correct it; put new claims in a new workspace, without this review/ folder."
        )
    if session.options.history and not session.options.history.exists():
        found.append(
            f"The history {session.options.history} does not exist, so no claim was checked against earlier "
            "payments. Check the path, unless this is the first packet to be closed into it."
        )
    found += [*audit.packet.warnings, *policy.warnings]
    if unused := [name.removeprefix("receipt_texts/") for name in unused_files(audit)]:
        found.append(f"No claim uses {count(len(unused), 'file')}: {some(unused)}.")
    if returned := [audit.name(at) for at in sorted(state.entries) if audit.verdicts[at].stale]:
        found.append(
            f"{count(len(returned), 'decision')} returned for review, since the claim, its attachment or the "
            f"recommendation has changed: {some(returned)}."
        )
    lapsed = [f"{audit.name(at)} ({fact})" for at in sorted(state.entries) for fact in state.lapsed(at)]
    if lapsed:
        found.append(f"Corrections no longer apply, since what they corrected has changed: {some(lapsed)}.")
    gone = {event.key: (step, event) for step, event in state.gone if step.kind == "decision"}
    if gone:
        names = [
            f"{event.receipt_id} ({event.data['action']}, by {step.reviewer})"
            for step, event in gone.values()
        ]
        found.append(
            f"{count(len(gone), 'decided claim is', 'decided claims are')} no longer in the packet: "
            f"{some(names, 20)}. The decision log keeps every decision."
        )
    return found
