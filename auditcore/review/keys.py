"""What keeps a decision with its claim when rows are added, reordered, renumbered or saved again.

A claim is known by its facts. Its id only tells twins apart, and finds it again after an edit.
"""

import datetime
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from auditcore.audit import claim_id, fields_fingerprint
from auditcore.model.claims import Claim
from auditcore.model.verdicts import digest
from auditcore.text import fold, person_key

_ALONE = "alone"
_NEAR = 7  # days by which a corrected date may differ


class ClaimKey(NamedTuple):
    id: str  # "" unless the id is real and unique
    fields: str  # a `_Key` as JSON; in format 1, id:fields:details:place


class Facts(NamedTuple):
    person: str
    date: str
    what: str
    amount: str

    def shared(self, other: "Facts") -> int:
        return sum(one == another for one, another in zip(self, other, strict=True))


class _Key(NamedTuple):
    facts: Facts
    details: str
    # Twins share their facts (two rides at one fare), and full twins their details too.
    twins: int
    full_twins: int
    place: int  # among its full twins


class Found(NamedTuple):
    at: int
    is_edited: bool = False  # only its id and some of its facts are as they were


def own_id(claim: Claim) -> str:
    return claim_id(claim.receipt_id) if claim.has_own_id else ""


def facts_of(claim: Claim) -> Facts:
    amount = claim.amount_cell.casefold() if claim.amount is None else f"{claim.amount.normalize():f}"
    what = claim.merchant or claim.description or claim.notes or claim.category
    return Facts(person_key(claim.employee), str(claim.date or ""), fold(what), amount)


def earlier_fingerprints(claim: Claim) -> set[str]:
    """Of the claim's fields, as a release that knew fewer names of columns may have read them."""
    whats = {claim.merchant, claim.description, claim.notes, claim.category, ""}
    bare = claim._replace(description="", notes="", category="")
    return {
        fields_fingerprint(bare._replace(employee=employee, date=date, merchant=what))
        for employee, date, what in product({claim.employee, ""}, {claim.date, None}, whats)
    }


def is_corrected_name(one: str, other: str) -> bool:
    """Turned round, respelt, filled in or with a word added; not a colleague of the same surname."""
    from rapidfuzz.distance import OSA

    def fits(word: str, twin: str) -> bool:
        short, long = sorted((word, twin), key=len)
        return long.startswith(short) or (len(short) > 2 and OSA.distance(word, twin) <= 1 + (len(short) > 6))

    fewer, more = sorted((fold(one).split(), fold(other).split()), key=len)
    return all(any(fits(word, twin) for twin in more) for word in fewer)


class Keys:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims, self._ids = claims, [own_id(claim) for claim in claims]
        uses = Counter(self._ids)
        self._by_id = {each: at for at, each in enumerate(self._ids) if each and uses[each] == 1}
        self._facts = list(map(facts_of, claims))
        self._alike: dict[tuple[str, ...], dict[str, list[int]]] = defaultdict(dict)
        for at, facts in enumerate(self._facts):
            self._alike[facts[1:]].setdefault(facts.person, []).append(at)
        self._by_details: dict[Facts, dict[str, list[int]]] = {}
        self._keys: dict[int, _Key] = {}

    def of(self, at: int) -> ClaimKey:
        self._full_twins(self._facts[at])
        return ClaimKey(self._ids[at] if self._ids[at] in self._by_id else "", json.dumps(self._keys[at]))

    def find(self, stored: ClaimKey) -> int | None:
        found = self.trace(stored, "")
        return found.at if found else None

    def trace(self, stored: ClaimKey, employee: str) -> Found | None:
        """`employee` is the name that was stored beside the key."""
        if not stored.fields.startswith("["):
            return self._find_by_digest(stored, employee)
        key = _parsed(stored)
        facts, by_id = self._renamed(key.facts), self._by_id.get(stored.id)
        shared = 0 if by_id is None else facts.shared(self._facts[by_id])
        at = self._among_twins(key, facts, bool(stored.id), by_id if shared == len(facts) else None)
        if at is not None:
            return Found(at)
        return Found(by_id, is_edited=True) if by_id is not None and 1 < shared < len(facts) else None

    def like(self, stored: ClaimKey) -> Iterator[int]:
        """The claims that differ from a vanished one in a single fact."""
        if stored.fields.startswith("["):
            facts = _parsed(stored).facts
            for name in Facts._fields:
                for at in self._with_one_fact_blank.get(facts._replace(**{name: "*"}), ()):
                    if self._facts[at] != facts and _are_near(facts.date, self._facts[at].date):
                        yield at

    @cached_property
    def _with_one_fact_blank(self) -> dict[Facts, list[int]]:
        found = defaultdict(list)
        for at, facts in enumerate(self._facts):
            for name in Facts._fields:
                found[facts._replace(**{name: "*"})].append(at)
        return found

    def _renamed(self, facts: Facts) -> Facts:
        people: Collection[str] = self._alike.get(facts[1:], ())
        if facts.person in people:
            return facts
        names = [person for person in people if is_corrected_name(facts.person, person)]
        return facts._replace(person=names[0]) if len(names) == 1 else facts

    def _twins(self, facts: Facts) -> list[int]:
        return self._alike.get(facts[1:], {}).get(facts.person, [])

    def _full_twins(self, facts: Facts) -> dict[str, list[int]]:
        """The claims with these facts, by their details."""
        if facts not in self._by_details:
            twins, full = self._twins(facts), self._by_details.setdefault(facts, {})
            for at in sorted(twins, key=self._order):
                full.setdefault(_details(self._claims[at]), []).append(at)
            for details, own in full.items():
                for place, at in enumerate(own):
                    self._keys[at] = _Key(facts, details, len(twins), len(own), place)
        return self._by_details[facts]

    def _order(self, at: int) -> tuple[int | str, ...]:
        """Not file order alone, so that full twins keep their places when the rows are sorted anew."""
        claim = self._claims[at]
        return len(self._ids[at]), self._ids[at], fold(claim.approval), str(claim.submitted)

    def _among_twins(self, key: _Key, facts: Facts, had_id: bool, by_id: int | None) -> int | None:
        """A lone claim is found though its details were edited; no twin inherits from one that has gone."""
        twins, full = self._twins(facts), self._full_twins(facts).get(key.details, [])
        if len(full) == key.full_twins:
            return full[key.place]
        if by_id is not None and (self._keys[by_id].details == key.details or len(twins) >= key.twins):
            return by_id
        if key.place < len(full) and (len(full) > key.full_twins or not had_id):
            return full[key.place]
        return twins[0] if len(twins) == key.twins == 1 else None

    def _find_by_digest(self, stored: ClaimKey, employee: str) -> Found | None:
        """A key of format 1, which holds the facts only as a digest."""
        old_id, fields, details, place = stored.fields.rsplit(":", 3)
        by_id = self._by_id.get(stored.id)
        if by_id is not None and fields_fingerprint(self._claims[by_id]) == fields:
            return Found(by_id)
        alike = self._by_digest.get(fields) or self._by_earlier_digest.get(fields, [])
        twins = [at for at in alike if self._ids[at] == old_id] or alike
        if place == _ALONE and len(twins) == 1:
            return Found(twins[0])
        full = sorted((at for at in twins if _details(self._claims[at]) == details), key=self._order)
        if (nth := 0 if place == _ALONE else int(place)) < len(full):
            return Found(full[nth])
        if by_id is not None and is_corrected_name(employee, self._claims[by_id].employee):
            return Found(by_id, is_edited=True)
        return None

    @cached_property
    def _by_digest(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, claim in enumerate(self._claims):
            found[fields_fingerprint(claim)].append(at)
        return found

    @cached_property
    def _by_earlier_digest(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, claim in enumerate(self._claims):
            for fields in earlier_fingerprints(claim):
                found[fields].append(at)
        return found


def _parsed(stored: ClaimKey) -> _Key:
    facts, *rest = json.loads(stored.fields)
    return _Key(Facts(*facts), *rest)


def _are_near(one: str, other: str) -> bool:
    if not (one and other):
        return True
    return abs((datetime.date.fromisoformat(one) - datetime.date.fromisoformat(other)).days) <= _NEAR


def _details(claim: Claim) -> str:
    texts = claim.description, claim.notes, claim.category, claim.city, claim.trip
    return digest(claim_id(claim.attachment_cell), *map(fold, texts))
