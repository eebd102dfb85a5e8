"""Whether two names are one shop."""

from functools import lru_cache

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.text import fold, fold_text

_ALIKE = 80  # of 100; a typing slip or an abbreviation scores higher


def is_another_shop(claim: Claim, file: Attachment) -> bool:
    """The receipt names a merchant, and nothing in it resembles the claim's."""
    printed = file.receipt.merchant
    if not claim.merchant or not printed or claim.merchant.lower() == printed.lower():
        return False
    if same_shop(claim.merchant, printed) or is_latin(claim.merchant) != is_latin(printed):
        return False
    if not telling_words(claim.merchant) or not telling_words(printed):
        return False
    # A trading name often stands lower down than the legal one, or only in a web address.
    text = fold_text(file.text)
    return "".join(telling_words(claim.merchant)) not in text.replace(" ", "") and not is_named_in(
        claim.merchant, text
    )


def is_latin(name: str) -> bool:
    """A name in another script cannot be compared."""
    return all(letter < "\u0370" for letter in fold(name))


def is_named_in(merchant: str, folded: str) -> bool:
    """Also run together, as in a web address or by OCR, where the name is too long to be there by chance."""
    own = telling_words(merchant)
    joined, padded = "".join(own), f" {folded} "
    if own and all(f" {word} " in padded for word in own):
        return True
    return (len(joined) > 5 or not joined.isascii()) and joined in folded.replace(" ", "")


def is_alike(one: str, other: str) -> bool:
    """Stricter than `same_shop`, which is content with a shared trade: Elm Tools and Heron Tools."""
    first, second = telling_words(one), telling_words(other)
    if set(first) & set(second):
        return first[0] in second or second[0] in first
    return bool(one) and same_shop(one, other)


def is_on_card_as(merchant: str, descriptor: str) -> bool:
    """A statement cuts names short, drops vowels, and adds a town that the claim's merchant may share."""
    own, listed = telling_words(merchant), telling_words(descriptor)
    if not own or not listed:
        return bool(merchant) and fold(merchant) in fold(descriptor)
    if is_named_in(merchant, fold(descriptor)) or same_shop(merchant, " ".join(listed[:2])):
        return True
    if (len(own) > 1 and listed[0] == _initials(merchant)) or _is_run_on(own[0], listed):
        return True
    return any(len(word) > 3 and _consonants(own[0]) == _consonants(word) for word in listed[:2])


def _is_run_on(word: str, listed: tuple[str, ...]) -> bool:
    """As in "PAYPAL *ZOOMVIDEOCO"."""
    return len(word) > 3 and any(each.startswith(word) and len(each) > len(word) + 3 for each in listed[:2])


def _consonants(word: str) -> str:
    return word[0] + "".join(letter for letter in word[1:] if letter not in "aeiou")


@lru_cache(maxsize=1 << 14)
def same_shop(one: str, other: str) -> bool:
    if fold(one) == fold(other):
        return True
    first, second = telling_words(one), telling_words(other)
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
def telling_words(name: str) -> tuple[str, ...]:
    """Without the words that any shop may have in its name."""
    common = vocabulary.load("merchant_names")["common"]
    return tuple(word for word in fold(name).split() if word not in common and not word.isdigit())
