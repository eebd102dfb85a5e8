"""Where a claim's money was spent: from its column, the description, or the receipt's address."""

import re
from collections.abc import Iterator, Set

from auditcore import vocabulary
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.subjects import (
    Place,
    country_currency,
    covers,
    place_in_cell,
    place_of_address,
    places_described,
    village_of,
    words,
)
from auditcore.text import fold

_WORDS = vocabulary.load("checks")["conditions"]
_FLAGS = dict.fromkeys(_WORDS["yes"], True) | dict.fromkeys(_WORDS["no"], False)
_ABROAD, _AT_HOME = frozenset(_WORDS["abroad"]), frozenset(_WORDS["at_home"])
# An "International Airport" says nothing of the trip.
_KIND_OF_TRIP = re.compile(
    rf"\b({'|'.join(_ABROAD | _AT_HOME)})\b"
    r"(?= ?$|[,.)]| [-–(]| (?:trip|travel|flight|airfare|hotel|lodging|meal|stay|per))",
    re.IGNORECASE,
)


def place_of(case: Case, book: Rulebook) -> Place | None:
    place = _stated(case, book)
    if place is None or not place.area:
        place = _with_address(place, case)
    currency = _foreign_currency(case, book)
    if place:
        return _among_namesakes(place, currency, case, book)
    country = _country_paying_in(currency)
    return Place(country, "", country) if country else None


def _country_paying_in(currency: str | None) -> str:
    is_national = currency and currency not in ("USD", "EUR") and country_currency(currency[:2]) == currency
    return currency[:2] if currency and is_national else ""


def _stated(case: Case, book: Rulebook) -> Place | None:
    """In the city and country columns, or as "in Leeds" in the description."""
    city = case.claim.city
    place = place_in_cell(city) if city.strip("0123456789") else places_described(case.remarks)[0]
    countries = [cell for header, cell in cells_of(case, book) if cell and fold(header) == "country"]
    if countries and (area := place_in_cell(countries[0]).area) and not (place and place.area[:2] == area):
        return place._replace(area=area) if place else Place(countries[0], "", area)
    return place


def _with_address(stated: Place | None, case: Case) -> Place | None:
    """The receipt's address places a stated town, or stands in for it before any bare name does."""
    printed = place_of_address(case.receipts[0].text) if case.receipts else None
    named = places_described(case.remarks)[1] or places_described(case.claim.trip)[1]
    place = stated or printed or named or _in_hotel_name(case)
    if place is None and case.receipts:
        village = village_of(case.receipts[0].text, case.remarks)
        country = _country_paying_in(case.receipts[0].receipt.currency)
        return village._replace(area=village.area or country) if village else None
    if place and printed and not place.area and (printed.area or not printed.town):
        return place._replace(area=printed.area)
    return place


def _among_namesakes(place: Place, foreign_currency: str | None, case: Case, book: Rulebook) -> Place:
    """The one whose money was paid, else the largest if that is at home."""
    printed_in = case.receipts[0].receipt.currency if case.receipts else None
    paid_in = foreign_currency or (case.home if printed_in else None)
    meant = [area for area in place.namesakes if country_currency(area[:2]) == paid_in]
    currencies = {country_currency(area[:2]) for area in place.namesakes}
    if place.is_small and not meant and case.home not in currencies:
        return Place(place.name, place.town)  # the only Ludlow that it lists is in the US
    meant = meant or [area for area in place.namesakes[:1] if area[:2] == book.home_country.country]
    return place._replace(area=meant[0]) if meant and not place.area else place


def _in_hotel_name(case: Case) -> Place | None:
    """A chain names its hotels after their town, but the Hotel Paris may be anywhere."""
    name = case.claim.merchant.split()
    if len(name) < 3 or not covers("hotel", case.expense):
        return None
    return places_described(" ".join(name[-2:]))[1]


def is_abroad(case: Case, book: Rulebook) -> bool | None:
    if (flagged := flag(case, book, _ABROAD)) is not None:
        return flagged
    if (flagged := flag(case, book, _AT_HOME)) is not None:
        return not flagged
    claim = case.claim
    cells = (claim.trip, claim.category, claim.description, *claim.others)
    if len(said := {word.lower() in _ABROAD for cell in cells for word in _KIND_OF_TRIP.findall(cell)}) == 1:
        return said.pop()
    place, home = place_of(case, book), book.home_country.country
    countries = (
        ({place.country} if place.area else {area[:2] for area in place.namesakes}) if place else set()
    )
    if home and countries and (countries == {home} or home not in countries):
        return home not in countries
    is_elsewhere = bool(countries and case.home) and all(
        country_currency(each) != case.home for each in countries
    )
    return True if is_elsewhere or _foreign_currency(case, book) else None


def _foreign_currency(case: Case, book: Rulebook) -> str | None:
    currencies = (case.claim.currency, *(file.receipt.currency for file in case.receipts))
    return next((each for each in currencies if each != "$" and book.exchange.is_foreign(each)), None)


def cells_of(case: Case, book: Rulebook) -> Iterator[tuple[str, str]]:
    """The columns that have no role, as header and cell; and the trip's, which may hold a yes or no."""
    yield from zip(book.table.other_headers, case.claim.others, strict=False)
    if case.claim.trip:
        yield from (
            (column.header, case.claim.trip) for column in book.table.columns if column.role == "trip"
        )


def flag(case: Case, book: Rulebook, names: Set[str]) -> bool | None:
    """What a yes/no column says, where its header has one of these words."""
    for header, cell in cells_of(case, book):
        said = fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", header)) if fold(cell) in _FLAGS else ""
        if not names.isdisjoint((*said.split(), *words(said))):
            return _FLAGS[fold(cell)]
    return None
