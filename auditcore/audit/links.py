"""Which claims are connected by the keys that they share."""

from collections.abc import Callable, Hashable, Iterable, Iterator


class Links:
    def __init__(self, keys_of: Callable[[int], Iterable[Hashable]]) -> None:
        self._keys_of = keys_of
        # Most keys belong to one claim, and a bare position is a tenth the size of a set.
        self._only: dict[Hashable, int] = {}
        self._several: dict[Hashable, set[int]] = {}

    def add(self, at: int) -> None:
        only = self._only
        for key in self._keys_of(at):
            if (first := only.setdefault(key, at)) != at:
                self._several.setdefault(key, {first}).add(at)

    def remove(self, at: int) -> None:
        """To be called while `keys_of` still gives the keys that the claim was added with."""
        for key in set(self._keys_of(at)):
            members = self._several.get(key)
            if members is None:
                del self._only[key]
                continue
            members.discard(at)
            self._only[key] = next(iter(members))
            if len(members) == 1:
                del self._several[key]

    def holders(self, keys: Iterable[Hashable]) -> set[int]:
        held = (key for key in set(keys) if key in self._only)
        return {at for key in held for at in self._several.get(key, (self._only[key],))}

    def linked(self) -> set[int]:
        return set().union(*self._several.values())

    def families(self, starts: Iterable[int]) -> Iterator[list[int]]:
        """Each connected set that holds one of `starts`, once and in order."""
        seen: set[int] = set()
        followed: set[Hashable] = set()
        for start in starts:
            if start in seen:
                continue
            seen.add(start)
            family = [start]
            for at in family:  # grows as it is walked
                for key in self._keys_of(at):
                    if key in self._several and key not in followed:
                        followed.add(key)
                        family += self._several[key] - seen
                        seen |= self._several[key]
            yield sorted(family)
