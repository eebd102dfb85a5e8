"""The words that tell what a file is, from vocabulary/inventory.toml."""

import re
from functools import cache

from auditcore import vocabulary


def _any_of(entries: list[str]) -> re.Pattern[str]:
    """For folded text. A * stands for any letters."""
    bounded = (rf"\b{entry}\b".replace(r"\b*", "").replace("*", r"\w*") for entry in entries)
    return re.compile("|".join(bounded))


@cache
def clue(name: str) -> re.Pattern[str]:
    return _any_of(vocabulary.load("inventory")[name])


@cache
def topics_of_policies() -> list[re.Pattern[str]]:
    return [_any_of(entries) for entries in vocabulary.load("inventory")["policy_topics"]]
