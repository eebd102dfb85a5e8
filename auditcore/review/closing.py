"""Closing a packet into the history, and reopening it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from auditcore.errors import InputError, Refused
from auditcore.ledger import History, Recorder
from auditcore.model.history import Closing, Hold
from auditcore.review import drafts, payments
from auditcore.review.deciding import decide
from auditcore.review.dues import Dues
from auditcore.review.log import Step
from auditcore.review.session import Session
from auditcore.review.state import closing_step
from auditcore.text import one_line

_WAS = {True: "whose payments had gone out", False: "whose payments had not gone out"}


class Closed(NamedTuple):
    closing: Closing
    warnings: list[str]


def close(session: Session, accept_recommendations: bool = False) -> Closed:
    """Record as a run what is allowed and not yet paid, and lock the review.

    Run again, it finishes a closing that was cut short.
    """
    session.must_be_ours()
    logged, warnings = closing_step(session.log.steps), []
    if logged and (session.closing or not session.is_as_closed):
        raise Refused(
            f"This packet was closed on {logged.at[:10]} by {logged.reviewer}. Reopen it to change it."
        )
    totals = session.audit.totals
    if (then := session.closing) and (then.claims, then.allowed) != (totals.claims, totals.allowed):
        raise Refused(f"This packet was closed on {then.closed_at[:10]} with other amounts. Reopen it first.")
    if session.closing is None:
        payments.must_be_decided(session, accept_recommendations, "closing needs")
        warnings = payments.must_be_in_this_history(session)
        # The history first: a review that only looks closed would let its claims be paid again.
        with payments.recording(session) as recorder:
            payments.must_be_decided(session, accept_recommendations, "closing needs")
            if undecided := [at for at, verdict in enumerate(session.audit.verdicts) if verdict.undecided]:
                decide(session, undecided, None)
            closing, payment = _record(session, recorder)
        session.closing = closing
        warnings += payment.warnings
        if payment.run:
            payments.write_files(session, payment.run, payment.payees, payment.lines)
    warnings += payments.write_missing_files(session)
    _log_closing(session)
    return Closed(session.closing, warnings)


def reopen(session: Session, reason: str, paid: bool = True) -> None:
    """Unlock the review. Unless the closing's run was `paid`, it is voided. The audit needs a new `load`."""
    session.must_be_ours()
    reason = one_line(reason).strip()
    if not session.is_closed and session.log.packet:  # a backup may have been restored under another name
        standing = [each for each in session.history.closings(session.log.packet) if not each.reopened]
        session.closing = (
            next(filter(session.paid.was_from_here, reversed(standing)), None) if reason else None
        )
    if not session.is_closed:
        raise Refused("This packet is not closed.")
    if not reason:
        raise Refused("Reopening needs a reason.")
    _must_be_the_closed_one(session)
    if closing_step(session.log.steps) is None:
        _log_closing(session)
    if closing := session.closing:
        with session.history.recording() as recorder:
            recorder.reopening(closing, session.reviewer, reason)
            if not paid:
                _set_paid(session, recorder, closing, paid, reason)
        session.closing = None
    session.write("reopen", f"Reopened the packet, {_WAS[paid]}", reason=reason, paid=paid)


def is_reopened(session: Session) -> bool:
    return not session.is_closed and any(step.kind == "reopen" for step in session.log.steps)


def was_paid(session: Session) -> bool:
    """The last answer to whether a reopened packet's payments had gone out."""
    return bool(next(step for step in reversed(session.log.steps) if step.kind == "reopen").data.get("paid"))


def say_whether_paid(session: Session, paid: bool) -> Step:
    """Change the answer that was given on reopening."""
    session.must_be_ours()
    if not is_reopened(session):
        raise Refused("This packet is not a reopened one.")
    summary = f"Took the packet as one {_WAS[paid]}"
    number = next(step for step in reversed(session.log.steps) if step.kind == "close").data.get("closing")
    closings = [
        each for each in session.history.closings(session.log.packet) if number in (None, each.number)
    ]
    if closings:
        with session.history.recording() as recorder:
            _set_paid(session, recorder, closings[-1], paid, summary)
    step = session.write("reopen", summary, paid=paid)
    session.audit_again()
    return step


def _record(session: Session, recorder: Recorder) -> tuple[Closing, payments.Payment]:
    """After a draft, the run nets no debt, since what the draft lists is what may have gone out."""
    session.log.identify()
    run, totals = drafts.next_run(session)._replace(kind="closing"), session.audit.totals
    is_drafted = drafts.last_draft(session) is not None
    dues = Dues(session, run, is_whole=True)
    payment = payments.payment_of(session, dues, netted=not is_drafted)
    listed = drafts.listing(session, dues, () if is_drafted else payment.payees)
    payment = payments.record(session, recorder, payment, run)
    closing = Closing(
        *run[:7], totals.claims, totals.allowed, totals.held, payment.run and payment.run.number
    )
    return recorder.closing(closing, _holds(session, closing), listed.decode()), payment


def _holds(session: Session, closing: Closing) -> Iterator[Hold]:
    for verdict in session.audit.verdicts:
        if verdict.action == "hold":
            found = "; ".join(finding.message for finding in verdict.findings if finding.effect == "hold")
            reason = (verdict.decision and verdict.decision.reason) or found or "held by the reviewer"
            yield Hold(closing, verdict.claim, verdict.held, reason)


def _set_paid(session: Session, recorder: Recorder, closing: Closing, paid: bool, reason: str) -> None:
    runs = session.history.runs(closing.packet)
    run = next((each for each in runs if each.number == closing.run), None)
    if run is None or paid == (run.void is None):
        return
    if paid and (later := [each.number for each in runs if each.number > run.number and not each.void]):
        raise Refused(f"Run {later[0]} has paid these claims since. If it did not go out, void it first.")
    recorder.void(run.number, session.reviewer, reason, not paid)


def _log_closing(session: Session) -> None:
    assert session.closing is not None
    number, allowed, history = session.closing.number, session.closing.allowed, payments.history_path(session)
    session.write("close", "Closed the packet", closing=number, allowed=str(allowed), history=history)


def _must_be_the_closed_one(session: Session) -> None:
    """Reopening a copy could void the original's payments; with another history, none."""
    logged, packet = closing_step(session.log.steps), session.log.packet
    if session.closing:
        if not session.paid.was_from_here(session.closing):
            raise Refused(
                f"This is a copy of {session.closing.folder}, which was closed. Reopen it there; "
                "for new claims, remove this copy's review/ folder."
            )
    elif logged and logged.data["history"] != payments.history_path(session):
        with contextlib.suppress(InputError):  # what cannot be read there is no reason to stay closed
            if any(not each.reopened for each in History(Path(logged.data["history"])).closings(packet)):
                raise Refused(f"It was closed into another history. Give --history {logged.data['history']}")
