"""Frozen values that pass between the readers, the checks and the exporters.

Those made once a claim are named tuples: a packet may hold a million, and they build and pickle
several times faster than frozen dataclasses. Line numbers start at 1 everywhere.
"""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told (stage, done, total) during long work. It may raise `Cancelled` to stop that work."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller that shows none."""
