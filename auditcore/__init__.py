"""Audit a reimbursement packet without a screen.

The names in `__all__` are the public API; docs/api.md describes them. The modules below are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from auditcore.errors import InputError, Refused, ReviewError, WriteError

if TYPE_CHECKING:
    from auditcore.api import Review
    from auditcore.model.findings import Finding
    from auditcore.model.questions import Question
    from auditcore.model.verdicts import Totals, Verdict
    from auditcore.review.payments import Payment

__all__ = [
    "Finding",
    "InputError",
    "Payment",
    "Question",
    "Refused",
    "Review",
    "ReviewError",
    "Totals",
    "Verdict",
    "WriteError",
]
_HOMES = {
    "Review": "api",
    "Finding": "model.findings",
    "Payment": "review.payments",
    "Question": "model.questions",
    "Totals": "model.verdicts",
    "Verdict": "model.verdicts",
}


def __getattr__(name: str) -> object:
    # On first use, so that the screen paints, and a worker process starts, without the whole library.
    if name not in __all__:
        raise AttributeError(f"module 'auditcore' has no attribute {name!r}")
    return getattr(import_module(f"auditcore.{_HOMES[name]}"), name)
