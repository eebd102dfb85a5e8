"""Towns, states, countries and regions: where a text says that money was spent, and which lies in which."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from auditcore import vocabulary
from auditcore.subjects.phrasebook import PhraseBook, words
from auditcore.subjects.topics import find_topics
from auditcore.text import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_STATE_AFTER = re.compile(r",? ([A-Z]{2,3})\b(?![a-z'’])")
_NIGHTS_AFTER = re.compile(r",? \d+ nights?\b")
_STATE_LINE = re.compile(r"([^\W\d][^\d,|·•]{1,40}?),? ([A-Z]{2,3})(?:,? +(\d{4,5}|[A-Z]\d[A-Z])\b|,| ?\||$)")
_ADDRESS_BREAK = re.compile(r"[,|·•]| [-–] | {2,}")
_POSTCODE = re.compile(r"\b\d{4} ?[A-Z]{2}\b|\S*\d\S*")
_NO_ADDRESS = re.compile(
    r"(?i)\d[.,]\d\d\b(?!\.)|\b(?:bill(?:ed)? to|(?:guest|customer|name)(?::| name)|head office)"
)
_BEFORE_STATE = re.compile(r" (?=[A-Z]{2,3}$)")
_ADDRESS_LINES = 8
_WHERE = frozenset(("in", "near", "hotel", "stay", "night", "nights"))
_JOURNEY = frozenset(("trip", "visit", "travel", "conference", "stay", "office", "departure", "return"))
_NOT_WHERE = frozenset(("from", "with", "w", "and", "by", "for", "to"))


class Place(NamedTuple):
    name: str  # as it was written
    town: str = ""
    area: str = ""  # "GB", or with the state "US-TX"; "" where namesakes leave it open
    namesakes: tuple[str, ...] = ()  # the areas that have a town of this name, the largest town first

    @property
    def country(self) -> str:
        return self.area[:2]

    @property
    def is_small(self) -> bool:
        """Known by its name alone, which a village that the gazetteer lacks may have too."""
        return bool(self.namesakes) and self.town not in _gazetteer().large


class _Gazetteer:
    def __init__(self) -> None:
        table = json.loads(files(vocabulary).joinpath("towns.json").read_bytes())
        names = vocabulary.load("place_names")
        countries = {code: listed.split(",") for code, listed in table["countries"].items()}
        self.currency: dict[str, str] = {code: currency for code, (_, _, currency) in countries.items()}
        self.towns = {
            town: areas
            for size in ("small", "large")
            for areas, listed in table[size].items()
            for town in listed.split(",")
        }
        self.large = {town for listed in table["large"].values() for town in listed.split(",")}
        self.areas = {fold(name): {code} for code, name in table["states"].items()}
        self.areas |= {fold(name): {code} for code, (name, _, _) in countries.items()}
        for listed, members in names["regions"].items():
            inside = {code for code, each in countries.items() if {code, f"[{each[1]}]"} & {*members.split()}}
            self.areas |= dict.fromkeys(_listed(listed), inside)
        self.states = {code[3:]: code for code in table["states"]}
        self.states |= {code: at for at, listed in names["provinces"].items() for code in listed.split()}
        self.usual = {name: name for name in (*self.towns, *self.areas)}
        self.usual |= {name: usual for usual, each in names["other_names"].items() for name in _listed(each)}
        self.ambiguous, self.agents = set(_listed(names["ambiguous"])), _listed(names["agents"])
        self.book = PhraseBook({tuple(name.split()): usual for name, usual in self.usual.items()})

    def place(self, written: str, usual: str) -> Place:
        if areas := tuple(self.towns.get(usual, "").split()) if self.is_town(usual) else ():
            return Place(written, usual, areas[0] if len({at[:2] for at in areas}) == 1 else "", areas)
        inside = self.areas.get(usual, ())
        return Place(written, "", min(inside)) if len(inside) == 1 else Place(written, usual * (not inside))

    def is_town(self, usual: str) -> bool:
        """Washington is the town, but Mexico and Indiana are not the small towns of those names."""
        return usual in self.large or (usual in self.towns and usual not in self.areas)


_gazetteer = cache(_Gazetteer)


def _listed(names: str) -> list[str]:
    return [fold(name) for name in names.split(",")]


def _named(text: str) -> Iterator[tuple[Place, str, list[str], str]]:
    """Each place that capitalised words name, with its usual name, the words before and the text after."""
    known, spans = _gazetteer(), list(_WORD.finditer(text))
    said = [fold(span[0]) for span in spans]
    for match in known.book.find(said):
        start, end = spans[match.start].start(), spans[match.end - 1].end()
        written = text[start:end]
        if written.islower() or (len(written) < 3 and not written.isupper()):
            continue
        place, after = known.place(written, match.meaning), text[end : end + 40]
        before = said[max(match.start - 2, 0) : match.start]
        if (state := _STATE_AFTER.match(after)) and state[1] in known.states and place.town:
            place = place._replace(area=known.states[state[1]], namesakes=())
        elif match.meaning in known.ambiguous and not (before[-1:] == ["in"] or _NIGHTS_AFTER.match(after)):
            continue
        if written != "March" and not (written == "LA" and text[:start].endswith(", ")):
            yield place, match.meaning, before, after


def places_named(text: str) -> tuple[str, ...]:
    """The large towns, states, countries and regions that a text names, as it writes them, in lower case."""
    known = _gazetteer()
    found = (place.name for place, usual, _, _ in _named(text) if usual in known.large or not place.town)
    return tuple(dict.fromkeys(name.lower() for name in found))


def without_places(text: str) -> str:
    """Without the places that stand alone or after "in". "A bottle of Bordeaux" keeps its name."""
    for place, _, before, after in list(_named(text[:400])):
        if before[-1:] != ["of"] and not find_topics(words(place.name)) and _stands_alone("", after):
            text = text.replace(place.name, "")
    return text


def _one_of(places: list[Place]) -> Place | None:
    """ "Lyon, France" is one place, and "Leeds or York" none."""
    towns, areas = ([each for each in places if bool(each.town) == is_town] for is_town in (True, False))
    if len({each.town for each in towns}) > 1 or len({each.country for each in areas}) > 1:
        return None
    if towns and areas and areas[0].area:
        return towns[0]._replace(area=areas[0].area, namesakes=())
    return next(iter(towns + areas), None)


@lru_cache(maxsize=1 << 12)
def place_in_cell(cell: str) -> Place:
    """A city column holds a place, also one that the gazetteer lacks."""
    town = fold(cell.partition(",")[0])
    if "," not in cell and town in _gazetteer().usual:
        return _gazetteer().place(cell, _gazetteer().usual[town])
    found = _one_of([each[0] for each in _named(cell if cell != cell.lower() else cell.title())])
    if found and (found.town or "," not in cell):
        return found
    return Place(cell, town, found.area if found else _gazetteer().states.get(cell[-4:].strip(", "), ""))


@lru_cache(maxsize=1 << 14)
def places_described(text: str) -> tuple[Place | None, Place | None]:
    """The place that a description states ("2 nights in Leeds"), and one that it names ("Dinner, Leeds")."""
    stated, named = list[Place](), list[Place]()
    for place, usual, before, after in _named(text[:400]):
        last = before[-1] if before else ""
        is_qualified = bool(place.town and place.area and not place.namesakes)
        is_destination = last == "to" and not _JOURNEY.isdisjoint(before)
        if last in _WHERE or is_destination or (stated and not place.town):
            stated.append(place)
        elif is_qualified or ((usual in _gazetteer().large or not place.town) and _stands_alone(last, after)):
            named.append(place)
    return _one_of(stated), _one_of(named)


def _stands_alone(before: str, after: str) -> bool:
    """Not "from Leeds", "J. Austin" or "Leeds project"."""
    following = re.match(r" ([^\W\d]+)(\.? ?\d)?", after)
    if before in _NOT_WHERE or (len(before) == 1 and before.isalpha()):
        return False
    if not following or following[2]:
        return True
    return following[1].lower() in _JOURNEY or bool(find_topics(words(following[1])))


def place_of_address(text: str) -> Place | None:
    """From the address at the head of a receipt."""
    known = _gazetteer()
    lines = [line.strip() for line in text[:1000].split("\n") if line.strip()][:_ADDRESS_LINES]
    if any(f" {agent} " in f" {fold(' '.join(lines[:2]))} " for agent in known.agents):
        return None
    for line in lines:
        own, *others = _NO_ADDRESS.split(line)
        if (place := _address_line(own.strip())) or others:
            return place
    return None


def village_of(text: str, remarks: str) -> Place | None:
    """A place that the gazetteer lacks, where both the receipt's address and the claim name it."""
    for line in text[:1000].split("\n")[1:_ADDRESS_LINES]:
        street, *pieces = _ADDRESS_BREAK.split(line)
        names = [name for piece in pieces if (name := _POSTCODE.sub("", piece).strip(" ."))]
        names[-1:] = [part for name in names[-1:] for part in _BEFORE_STATE.split(name)]
        area = _gazetteer().states.get(names[-1], "") if names else ""
        village = ["", *(names[:-1] if area else names)][-1]
        is_address = _POSTCODE.search(street) and not _NO_ADDRESS.search(line)
        if is_address and village.istitle() and f" {fold(village)} " in f" {fold(remarks[:400])} ":
            return Place(village, fold(village), area)
    return None


@lru_cache(maxsize=1 << 14)
def _address_line(line: str) -> Place | None:
    return _town_and_state(line) or _town_among_parts(line)


def _town_and_state(line: str) -> Place | None:
    known = _gazetteer()
    for found in _STATE_LINE.finditer(line):
        said = found[1].split()
        # The street may stand before the town.
        endings = (" ".join(said[start:]) for start in range(len(said)))
        name = next((each for each in endings if known.usual.get(fold(each)) in known.towns), None)
        if found[2] in known.states and (name or found[3]):
            name = name or found[1]
            return Place(name, known.usual.get(fold(name), fold(name)), known.states[found[2]])
    return None


def _town_among_parts(line: str) -> Place | None:
    known, places = _gazetteer(), []
    for piece in _ADDRESS_BREAK.split(line):
        name = _POSTCODE.sub("", piece).strip(" .")
        usual = known.usual.get(fold(name)) if len(name) > 2 or name == "UK" else None
        is_listed = usual in known.large or usual in known.areas or piece != line
        has_postcode = re.search(r"\d{4}|[A-Z]\d", piece)
        if usual and ":" not in piece and (has_postcode or (is_listed and usual not in known.ambiguous)):
            places.append(known.place(name, usual))
    towns = [each for each in places if each.town]  # a district stands before its town
    return _one_of(towns[-1:] + [each for each in places if not each.town])


def lies_in(place: Place, name: str) -> bool | None:
    """Whether the place is, or is in, what a policy calls `name`; None where the gazetteer cannot tell."""
    known = _gazetteer()
    usual = known.usual.get(fold(name).removeprefix("the "), fold(name))
    if is_area(usual):
        areas = {place.area} if place.area else set(place.namesakes)
        inside = {bool(known.areas[usual] & {area, area[:2]}) for area in areas}
        return inside.pop() if len(inside) == 1 else None
    countries = {area[:2] for area in known.towns.get(usual, "").split()}
    if place.country and countries and place.country not in countries:
        return False  # Paris, Texas
    if place.town and (usual == place.town or f" {usual} " in f" {fold(place.name)} "):
        return True
    return False if place.town and (countries or len(usual.split()) == 1) else None


def country_currency(country: str) -> str:
    return _gazetteer().currency.get(country, "")


def is_area(name: str) -> bool:
    usual = _gazetteer().usual.get(fold(name), "")
    return usual in _gazetteer().areas and not _gazetteer().is_town(usual)


def home_country(currency: str | None, policy: str) -> Place:
    """The currency's country, else that of its users which the policy names most; else none."""
    users = [code for code, used in _gazetteer().currency.items() if used == currency]
    if currency and currency[:2] in users:
        return Place("", "", currency[:2])
    named = Counter(each[0].country for each in _named(policy[:50_000]) if each[0].country in users)
    return Place("", "", named.most_common(1)[0][0] if named else "")
