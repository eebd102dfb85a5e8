"""Closing a packet into the history, and reopening it."""

import contextlib
from pathlib import Path

from auditcore.errors import InputError, Refused
from auditcore.model.history import Closing
from auditcore.review.deciding import decide
from auditcore.review.history import History
from auditcore.review.log import Log, now
from auditcore.review.session import Session
from auditcore.review.state import closing_step
from auditcore.review.warnings import changed_since_closing
from auditcore.text import count, one_line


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
    session.write(
        "close",
        "Closed the packet",
        allowed=str(session.closing.allowed),
        history=str(session.history.file.resolve()),
    )
    return session.closing


def reopen(session: Session, reason: str) -> None:
    """Unlock the review, and withdraw its payments from the history. The audit needs a new `load`."""
    session.must_be_ours()
    reason = one_line(reason).strip()
    if not session.is_closed:
        raise Refused("This packet is not closed.")
    if not reason:
        raise Refused("Reopening needs a reason.")
    _must_be_the_closed_one(session)
    session.write("reopen", "Reopened the packet", reason=reason)
    if session.closing:
        session.history.withdraw(session.closing, session.reviewer, reason)
        session.closing = None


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
