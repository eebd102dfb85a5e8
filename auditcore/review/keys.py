"""What keeps a decision with its claim when rows are added, reordered or saved again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from auditcore.checks.duplicates import claim_id
from auditcore.evaluation import fingerprint
from auditcore.model.claims import Claim


class ClaimKey(NamedTuple):
    id: str  # "" unless the id is real and unique
    fields: str  # id, fields and occurrence: finds the claim while its id is not unique


class Keys:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        ids = [claim_id(claim.receipt_id) if claim.has_own_id else "" for claim in claims]
        uses = Counter(ids)
        self._by_id = {each: at for at, each in enumerate(ids) if each and uses[each] == 1}
        alike = defaultdict(list)
        for at, each in enumerate(ids):
            if each not in self._by_id:
                alike[self._stem(at)].append(at)
        self._fields: dict[int, str] = {}
        for stem, members in alike.items():
            # Two rides at one fare keep their order when the rows are sorted anew.
            members.sort(key=lambda at: (claims[at].files, claims[at].description, claims[at].notes))
            self._fields.update({at: f"{stem}:{occurrence}" for occurrence, at in enumerate(members)})
        self._by_fields = {fields: at for at, fields in self._fields.items()}

    def of(self, at: int) -> ClaimKey:
        if at in self._fields:
            return ClaimKey("", self._fields[at])
        return ClaimKey(claim_id(self._claims[at].receipt_id), f"{self._stem(at)}:0")

    def find(self, key: ClaimKey) -> int | None:
        if key.id in self._by_id:
            return self._by_id[key.id]
        if key.fields in self._by_fields:
            return self._by_fields[key.fields]
        at = self._by_id.get(key.fields.rsplit(":", 2)[0])  # the id has become unique since
        return at if at is not None and self.of(at).fields == key.fields else None

    def _stem(self, at: int) -> str:
        claim = self._claims[at]
        return f"{claim_id(claim.receipt_id) if claim.has_own_id else ''}:{fingerprint.of_fields(claim)}"
