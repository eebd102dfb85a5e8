"""Whether two names are one shop."""

from functools import lru_cache

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.text import fold, words

_ALIKE = 80  # of 100; a typing slip or an abbreviation scores higher


def is_another_shop(claim: Claim, file: Attachment) -> bool:
    """The receipt names a merchant, and nothing in it resembles the claim's."""
    printed = file.receipt.merchant
    if not claim.merchant or not printed or claim.merchant.lower() == printed.lower():
        return False
    if same_shop(claim.merchant, printed):
        return False
    claimed = _telling_words(claim.merchant)
    if not claimed or not _telling_words(printed):
        return False
    # A trading name often stands lower down than the legal one, or only in a web address.
    text = words(file.text)
    return "".join(claimed) not in text.replace(" ", "") and not set(claimed) <= set(text.split())


@lru_cache(maxsize=1 << 14)
def same_shop(one: str, other: str) -> bool:
    if fold(one) == fold(other):
        return True
    first, second = _telling_words(one), _telling_words(other)
    if not first or not second:
        return False
    if set(first) & set(second) or first == (_initials(other),) or second == (_initials(one),):
        return True
    from rapidfuzz import fuzz

    joined = "".join(first), "".join(second)
    score = fuzz.partial_ratio if min(map(len, joined)) > 4 else fuzz.ratio
    return score(*joined) >= _ALIKE


def _initials(name: str) -> str:
    return "".join(word[0] for word in fold(name).split())


@lru_cache(maxsize=1 << 14)
def _telling_words(name: str) -> tuple[str, ...]:
    """Without the words that any shop may have in its name."""
    common = vocabulary.load("merchant_names")["common"]
    return tuple(word for word in fold(name).split() if word not in common and not word.isdigit())
