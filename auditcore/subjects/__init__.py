"""Matches the subjects of a policy's rules to claims and receipt lines, and its places to theirs.

The words are in vocabulary/subjects.toml and subjects_lines.toml. A subject that is in neither is matched
by its own words.
"""

from auditcore.subjects.exclusions import (
    excludes_claim,
    excludes_line,
    is_found_in,
    is_headed_as,
    may_exclude_line,
    may_name,
)
from auditcore.subjects.expenses import Expense, classify, covers, deciding_words, may_be, related, speaks_of
from auditcore.subjects.phrasebook import PhraseBook, singular, words
from auditcore.subjects.places import (
    Place,
    country_currency,
    home_country,
    is_area,
    lies_in,
    place_in_cell,
    place_of_address,
    places_described,
    places_named,
    village_of,
)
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

__all__ = [
    "COMPANY", "FILLER", "Expense", "PhraseBook", "Place", "classify", "country_currency", "covers",
    "deciding_words", "excludes_claim", "excludes_line", "find_topics", "home_country", "includes", "is_area",
    "is_found_in", "is_headed_as", "is_private", "lies_in", "lineage", "may_be", "may_exclude_line",
    "may_name", "narrower", "parts", "place_in_cell", "place_of_address", "places_described", "places_named",
    "related", "singular", "speaks_of", "village_of", "words",
]  # fmt: skip
