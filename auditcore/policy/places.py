"""Cities, countries and regions: their other names, and which lies in which."""

from auditcore import vocabulary
from auditcore.subjects.words import PhraseBook, Words, words

_DATA = vocabulary.load("places")


def _index() -> tuple[dict[Words, str], dict[str, set[str]]]:
    names: dict[Words, str] = {}
    within: dict[str, set[str]] = {}

    def add(spellings: str) -> str:
        first, *_ = each = [" ".join(name.split()) for name in spellings.split("=")]
        names.update(dict.fromkeys(map(words, each), first))
        return first

    for region, countries in _DATA["regions"].items():
        for country in countries.split(","):
            within.setdefault(add(country), set()).add(add(region))
    for spellings, cities in _DATA["countries"].items():
        country = add(spellings)
        for city in filter(None, cities.split(",")):
            within[add(city)] = {country, *within.get(country, ())}
    return names, within


_NAMES, _WITHIN = _index()
_BOOK = PhraseBook(_NAMES)
_AREAS = frozenset().union(*_WITHIN.values())


def named_in(text: str) -> tuple[str, ...]:
    """The known places that a text names, each by its usual name."""
    return tuple(dict.fromkeys(match.meaning for match in _BOOK.find(words(text))))


def lies_in(city: str, place: str) -> bool | None:
    """Whether a claim's city is, or is in, a place; None where that takes a better map."""
    known = named_in(city)
    if any(place == name or place in _WITHIN.get(name, ()) for name in known):
        return True
    if f" {' '.join(words(place))} " in f" {' '.join(words(city))} ":
        return True
    if place in _AREAS:
        return False if known else None
    # "Leeds" is not London, but "UK" may be.
    return None if known and _WITHIN.get(place, set()).issuperset(known) else False
