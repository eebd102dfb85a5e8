"""Matches the subjects of a policy's rules to claims and receipt lines, and its places to theirs.

The words are in vocabulary/subjects.toml and subjects_lines.toml. A subject that is in neither is matched
by its own words.
"""

from auditcore.subjects.exclusions import excludes_claim, excludes_line, mentions
from auditcore.subjects.expenses import Expense, classify, covers, related, telling_words
from auditcore.subjects.places import places_named
from auditcore.subjects.topics import (
    COMPANY,
    FILLER,
    find_topics,
    includes,
    is_private,
    lineage,
    narrower,
    parts,
)
from auditcore.subjects.words import PhraseBook, singular, words

__all__ = [
    "COMPANY", "FILLER", "Expense", "PhraseBook", "classify", "covers", "excludes_claim", "excludes_line",
    "find_topics", "includes", "is_private", "lineage", "mentions", "narrower", "parts", "places_named",
    "related", "singular", "telling_words", "words",
]  # fmt: skip
