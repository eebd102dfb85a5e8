"""Audit a reimbursement packet without a screen.

The names in `__all__` are the public API; docs/api.md describes them. The modules below are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from auditcore.errors import InputError, Refused, ReviewError, WriteError

if TYPE_CHECKING:
    from auditcore.api import Review
    from auditcore.model.verdicts import Finding, Totals, Verdict

__all__ = ["Finding", "InputError", "Refused", "Review", "ReviewError", "Totals", "Verdict", "WriteError"]


def __getattr__(name: str) -> object:
    # On first use, so that the screen paints, and a worker process starts, without the whole library.
    if name not in __all__:
        raise AttributeError(f"module 'auditcore' has no attribute {name!r}")
    return getattr(import_module("auditcore.api" if name == "Review" else "auditcore.model.verdicts"), name)
