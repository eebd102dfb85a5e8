"""Closing a packet into the history, and reopening it."""

import contextlib
from pathlib import Path

from auditcore.errors import InputError, Refused
from auditcore.ledger.history import History
from auditcore.model.history import Closing
from auditcore.review import payments
from auditcore.review.deciding import decide
from auditcore.review.log import Log, Step, now
from auditcore.review.session import Session
from auditcore.review.state import closing_step
from auditcore.review.warnings import changed_since_closing
from auditcore.text import count, one_line

_WAS = {True: "whose payments had gone out", False: "whose payments had not gone out"}


def must_be_decided(session: Session, accept_recommendations: bool, purpose: str) -> None:
    if pending := len(session.pending()):
        raise Refused(f"{count(pending, 'attachment is', 'attachments are')} still being read. Try later.")
    undecided = session.audit.totals.undecided
    if undecided and not accept_recommendations:
        raise Refused(
            f"{count(undecided, 'flagged claim is', 'flagged claims are')} undecided, and {purpose} "
            "every one decided. Decide them on the screen, or pass --accept-recommendations."
        )


def close(session: Session, accept_recommendations: bool = False) -> Closing:
    """Record what was paid, and lock the review. Run again, it finishes a closing that was cut short."""
    session.must_be_ours()
    logged = closing_step(session.log.steps)
    if logged and (session.closing or changed_since_closing(session)):
        raise Refused(
            f"This packet was closed on {logged.at[:10]} by {logged.reviewer}. Reopen it to change it."
        )
    if session.closing is None:
        must_be_decided(session, accept_recommendations, "closing needs")
        if undecided := [at for at, verdict in enumerate(session.audit.verdicts) if verdict.undecided]:
            decide(session, undecided, None)
        packet, folder, totals = session.log.identify(), session.workspace.resolve(), session.audit.totals
        about = one_line(folder.name), one_line(str(folder)), now(), session.reviewer, session.audit.currency
        closing = Closing(0, packet, *about, totals.claims, totals.allowed, totals.held)
        # The history first: a review that only looks closed would let its claims be paid again.
        session.history.record(closing, session.audit.verdicts)
        session.closing = session.history.closing_of(packet)
    assert session.closing is not None
    _log_closing(session)
    return session.closing


def reopen(session: Session, reason: str, paid: bool = True) -> None:
    """Unlock the review, and withdraw its payments from the history. The audit needs a new `load`.

    `paid` says that the money has gone out, so that later payments are only the difference.
    """
    session.must_be_ours()
    reason = one_line(reason).strip()
    if not session.is_closed:
        raise Refused("This packet is not closed.")
    if not reason:
        raise Refused("Reopening needs a reason.")
    _must_be_the_closed_one(session)
    logged = closing_step(session.log.steps)
    if logged is None or "payments" not in logged.data:  # a closing cut short has not said whom it paid
        _log_closing(session)
    session.write("reopen", f"Reopened the packet, {_WAS[paid]}", reason=reason, paid=paid)
    if session.closing:
        session.history.withdraw(session.closing, session.reviewer, reason)
        session.closing = None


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
    return session.write("reopen", f"Took the packet as one {_WAS[paid]}", paid=paid)


def _log_closing(session: Session) -> None:
    session.write(
        "close",
        "Closed the packet",
        allowed=str((session.closing or session.audit.totals).allowed),
        history=str(session.history.file.resolve()),
        payments=payments.as_stored(session.audit),
    )


def _must_be_the_closed_one(session: Session) -> None:
    """Reopening a copy would withdraw the original's payments; with another history, none."""
    logged, packet = closing_step(session.log.steps), session.log.packet
    with contextlib.suppress(InputError):  # what cannot be read there is no reason to stay closed
        if session.closing:
            original = Path(session.closing.folder)
            if original != session.workspace.resolve() and Log(original).packet == packet:
                raise Refused(
                    f"This is a copy of {original}, which was closed. Reopen it there; for new claims, "
                    "remove this copy's review/ folder."
                )
        elif logged and History(Path(logged.data["history"])).closing_of(packet):
            raise Refused(f"It was closed into another history. Give --history {logged.data['history']}")
