"""What keeps a decision with its claim when rows are added, reordered or saved again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from auditcore.audit import fingerprint
from auditcore.audit.duplicates import claim_id
from auditcore.model.claims import Claim
from auditcore.model.verdicts import digest
from auditcore.text import fold

_ALONE = "alone"


class ClaimKey(NamedTuple):
    id: str  # "" unless the id is real and unique
    # Finds the claim while its id is not unique. It reads stem:details:place, where the stem is the id and
    # the main fields, and twins with one stem (two rides at one fare) differ in details or else in place.
    fields: str


class Keys:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        ids = [_own_id(claim) for claim in claims]
        uses = Counter(ids)
        self._by_id = {each: at for at, each in enumerate(ids) if each and uses[each] == 1}
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for at, each in enumerate(ids):
            if each not in self._by_id:
                self._by_stem[_stem(claims[at])].append(at)
        self._twins: dict[int, str] = {}
        for stem, members in self._by_stem.items():
            if len(members) > 1:
                self._tell_apart(stem, members)
        self._by_fields = {fields: at for at, fields in self._twins.items()}

    def of(self, at: int) -> ClaimKey:
        claim = self._claims[at]
        own_id = _own_id(claim)
        fields = self._twins.get(at) or f"{_stem(claim)}:{_details(claim)}:{_ALONE}"
        return ClaimKey(own_id if own_id in self._by_id else "", fields)

    def find(self, key: ClaimKey) -> int | None:
        if key.id in self._by_id:
            return self._by_id[key.id]
        stem, details, place = key.fields.rsplit(":", 2)
        members = self._by_stem.get(stem, [])
        if len(members) > 1:
            return self._by_fields.get(f"{stem}:{details}:{0 if place == _ALONE else place}")
        at = members[0] if members else self._by_id.get(stem.rpartition(":")[0])  # the id has become unique
        if at is None or _stem(self._claims[at]) != stem:
            return None
        # A lone claim is found though its details were edited; a twin never inherits from one that has gone.
        return at if place == _ALONE or (details, place) == (_details(self._claims[at]), "0") else None

    def _tell_apart(self, stem: str, members: list[int]) -> None:
        claims, places = self._claims, Counter[str]()
        # Not in file order alone, so that they keep their places when the rows are sorted anew.
        for at in sorted(members, key=lambda at: (fold(claims[at].approval), str(claims[at].submitted))):
            details = _details(claims[at])
            self._twins[at] = f"{stem}:{details}:{places[details]}"
            places[details] += 1


def _own_id(claim: Claim) -> str:
    return claim_id(claim.receipt_id) if claim.has_own_id else ""


def _stem(claim: Claim) -> str:
    return f"{_own_id(claim)}:{fingerprint.of_fields(claim)}"


def _details(claim: Claim) -> str:
    texts = claim.description, claim.notes, claim.category, claim.city, claim.trip
    return digest(claim_id(claim.attachment_cell), *map(fold, texts))
