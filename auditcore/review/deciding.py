"""Decisions, notes and undo. Each is on disk before the audit shows it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from auditcore.errors import Refused
from auditcore.files import write_together
from auditcore.model.findings import Action
from auditcore.model.verdicts import Verdict
from auditcore.review import rules_file
from auditcore.review.log import Event, Step
from auditcore.review.session import Session
from auditcore.review.state import as_decision
from auditcore.review.upgrading import CHECKS
from auditcore.rules import LACKING
from auditcore.text import count, one_line
from auditcore.text.money import ZERO, cents, plain

_PAST = {"approve": "Approved", "reduce": "Reduced", "hold": "Held", "reject": "Rejected"}


class Outcome(NamedTuple):
    action: Action
    allowed: Decimal
    against: bool  # the recommendation, so that it needs a reason


def wants_receipt(verdict: Verdict) -> bool:
    """It has no usable one, and the policy does not waive it."""
    wanting = (*LACKING, "unread_attachment")
    return any(each.code in wanting and each.effect != "approve" for each in verdict.findings)


def lacks_amount(verdict: Verdict) -> bool:
    """No rate or no readable amount: nothing is payable until the reviewer gives one in home currency."""
    return not verdict.counted or (verdict.claim.amount is None and verdict.claim.converted is None)


def outcome(
    verdict: Verdict, action: Action | None, amount: Decimal | None = None, currency: str | None = None
) -> Outcome:
    """What an action would come to; None confirms the recommendation. Raises Refused."""
    name = verdict.claim.name
    if any(file.is_pending for file in verdict.attachments):
        raise Refused(f"The attachment of {name} is still being read. Decide it in a moment.")
    if action is None:
        return Outcome(verdict.recommended, verdict.recommended_allowed, False)
    allowed = ZERO
    if action in ("approve", "reduce"):
        if lacks_amount(verdict):
            raise Refused(f"{name} needs its amount in the home currency first.")
        if action == "reduce" and amount is None:
            raise Refused("A reduction needs an amount.")
        allowed = verdict.amount if action == "approve" or amount is None else cents(amount, currency)
        if not min(verdict.amount, ZERO) <= allowed <= max(verdict.amount, ZERO):
            raise Refused(
                f"The amount must lie between {plain(ZERO, currency)} and the "
                f"{plain(verdict.amount, currency)} claimed on {name}."
            )
        action = "approve" if allowed == verdict.amount else "reduce" if allowed else "reject"
    return Outcome(action, allowed, (action, allowed) != (verdict.recommended, verdict.recommended_allowed))


def decide(
    session: Session,
    claims: Sequence[int],
    action: Action | None,
    amount: Decimal | None = None,
    reason: str = "",
) -> Step:
    """One step of undo, however many claims."""
    session.must_be_open()
    audit, reason = session.audit, one_line(reason).strip()
    claims = sorted(set(claims))
    if not claims:
        raise Refused("There is no claim to decide.")
    events = {at: _event(session, at, action, amount, reason) for at in claims}
    if not reason and any(event.data["against"] for event in events.values()):
        raise Refused("Going against the recommendation needs a reason.")
    if len(claims) > 1 and any(event.data["against"] for event in events.values()):
        # Holding a day's lunch changes what is recommended for its dinner, which must not undo the batch.
        decisions = {at: as_decision(event, "", "") for at, event in events.items()}
        for at, fingerprint in audit.foresee(decisions).items():
            events[at].data["recommendation"] = fingerprint
    only = events[claims[0]].data
    what = audit.name(claims[0]) if len(claims) == 1 else count(len(claims), "claim")
    verb = _PAST[only["action"]] if len(claims) == 1 or action else "Confirmed"
    figure = f" to {only['allowed']}" if len(claims) == 1 and only["action"] == "reduce" else ""
    step = session.write("decision", f"{verb} {what}{figure}", list(events.values()))
    session.recompute("decision", session.state.push(step))
    return step


def note(session: Session, claims: Sequence[int], text: str) -> Step:
    session.must_be_open()
    text = one_line(text).strip()
    if not text:
        raise Refused("The note is empty.")
    what = session.audit.name(claims[0]) if len(claims) == 1 else count(len(claims), "claim")
    step = session.write("note", f"Noted on {what}", [session.event(at, {"text": text}) for at in claims])
    session.state.push(step)
    return step


def undo(session: Session) -> tuple[Step, list[int]]:
    """Take back the last step. Returns it and its claims; one of rules or reading needs a new `load`."""
    session.must_be_open()
    if not session.state.standing:
        raise Refused("There is nothing to undo.")
    step = session.state.standing[-1]
    if step.kind == "rules":
        current = rules_file.read_text(session.rules_path) if session.rules_path.exists() else ""
        if current == step.data["after"]:  # an edit by hand since then is not ours to take back
            write_together({session.rules_path: step.data["before"].encode()})
        elif current != step.data["before"]:
            step = step._replace(
                summary=f"{step.summary} (rules.toml has been edited since, and was left as it is)"
            )
    is_general = step.kind == "answer" and not step.events
    now = session.history.remembered().get(step.data["key"]) if is_general else None
    if now and now.value == step.data["value"]:  # a later packet's answer is not ours to take back
        session.history.remember(step.data["key"], step.data["before"], session.reviewer)
    session.write("undo", f"Undone: {step.summary}", step=step.number)
    claims = session.state.pop()
    session.recompute(step.kind, claims)
    if is_general:
        session.audit_again()
    return step, claims


def _event(session: Session, at: int, action: Action | None, amount: Decimal | None, reason: str) -> Event:
    verdict = session.audit.verdicts[at]
    currency = session.audit.currency
    result = outcome(verdict, action, amount, currency)
    already_gave_way = session.audit.standing(at).gave_way_to is not None
    data = {
        "action": result.action,
        "allowed": plain(result.allowed, currency),
        "reason": reason,
        "checks": CHECKS,
        "against": result.against,
        "gives_way": result.action == "reject" and (result.against or already_gave_way),
        "evidence": session.audit.evidence(at),
        "recommendation": verdict.fingerprint,
        "recommended": f"{verdict.recommended} {plain(verdict.recommended_allowed, currency)}",
        "attachments": {file.name: file.digest for file in verdict.attachments},
    }
    return session.event(at, data)
