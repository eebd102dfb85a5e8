"""The history, as JSON."""

from __future__ import annotations

from auditcore.ledger.history import History
from auditcore.text.money import plain
from tui.printing.console import Json


def as_json(store: History) -> Json:
    packets = [
        {
            **{
                key: getattr(each, key)
                for key in ("name", "folder", "closed_at", "closed_by", "currency", "claims", "reopened")
            },
            "total_allowed": plain(each.allowed),
            "total_held": plain(each.held),
        }
        for each in store.closings()
    ]
    holds = [
        {
            "packet": hold.closing.name,
            "receipt_id": hold.claim.receipt_id,
            "employee": hold.claim.employee or None,
            "held": plain(hold.held),
            "reason": hold.reason,
            "age_days": hold.age,
        }
        for hold in store.outstanding()
    ]
    return {"packets": packets, "holds": holds}
