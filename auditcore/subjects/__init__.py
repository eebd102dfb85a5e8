"""Matches the subjects of a policy's rules to claims and receipt lines.

The words are in vocabulary/subjects.toml and subjects_lines.toml. A subject that is in neither is matched
by its own words.
"""

from auditcore.subjects.exclusions import excludes_claim, excludes_line, mentions
from auditcore.subjects.expenses import Expense, classify, covers, related, telling_words
from auditcore.subjects.topics import narrower

__all__ = [
    "Expense",
    "classify",
    "covers",
    "excludes_claim",
    "excludes_line",
    "mentions",
    "narrower",
    "related",
    "telling_words",
]
