"""Who is one payee, and whose a debt is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from auditcore.model.claims import Claim
from auditcore.model.history import Debt
from auditcore.model.packet import Person
from auditcore.text import person_key

Item = TypeVar("Item")


@lru_cache(maxsize=1 << 12)
def _spelling(name: str) -> str:
    """Stricter than `person_key`: an accent tells two people apart, and case and order do not."""
    return " ".join(sorted(re.split(r"[\s,.]+", unicodedata.normalize("NFC", name).casefold()))).strip()


def by_payee(items: Iterable[Item], claim_of: Callable[[Item], Claim]) -> list[tuple[Person, list[Item]]]:
    """In order of name, each under its first spelling. An id or an address tells namesakes apart."""
    named = defaultdict(list)
    for item in items:
        named[_spelling(claim_of(item).employee)].append(item)
    payees = []
    for own in named.values():
        claims = list(map(claim_of, own))
        ids = _completed([claim.employee_id for claim in claims])
        addresses = _completed([claim.email.lower() for claim in claims])
        namesakes = defaultdict(list)
        for at, mark in enumerate(ids if len(set(ids)) > 1 else addresses):
            namesakes[mark].append(at)
        for members in namesakes.values():
            address = next((addresses[at] for at in members if addresses[at]), "")
            person = Person(claims[members[0]].employee, ids[members[0]], address)
            payees.append((person, [own[at] for at in members]))
    return sorted(payees, key=lambda each: (each[0].name.casefold(), each[0].email, each[0].id))


def _completed(cells: list[str]) -> list[str]:
    """Where a name has one value, its empty cells take it."""
    given = set(cells) - {""}
    return [*given] * len(cells) if len(given) == 1 else cells


def debtor(debt: Debt, people: Sequence[Person]) -> Person | None:
    """The one among `people` whose debt this surely is."""
    by_address = [each for each in people if debt.email and each.email == debt.email]
    named = [each for each in people if person_key(each.name) == person_key(debt.employee)]
    fitting = [each for each in named if _may_be(each, debt)]
    spelt = [each for each in fitting if _spelling(each.name) == _spelling(debt.employee)]
    # An assistant's address may stand beside several names, so a part of the name must agree too.
    words = set(person_key(debt.employee).split())
    renamed = [each for each in by_address if words & set(person_key(each.name).split())]
    return next((found[0] for found in (spelt, fitting, renamed) if len(found) == 1), None)


def _may_be(person: Person, debt: Debt) -> bool:
    if person.id and debt.employee_id:
        return person.id == debt.employee_id
    return not (person.email and debt.email) or person.email == debt.email
