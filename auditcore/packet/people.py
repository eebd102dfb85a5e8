"""Who a name means: on a folder, on a card or in a claim. And what the staff list adds to claims."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.packet import Person
from auditcore.packet.merchants import is_latin
from auditcore.text import fold_text, person_key, some

_WORDS = vocabulary.load("inventory")
_LETTERS = re.compile(r"[^\W\d_]+")
_LOGIN = re.compile(r".*@.*|[a-z]+[._][a-z]+")
_CODE = re.compile(r"\b\w{1,2}$")  # a grade such as "Band C" says more than a job title on a form
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_PLAIN_LETTERS = str.maketrans("øłæđı", "oladi")
_SPELT_OUT = re.compile(r"(?<=[aou])e|(?<=a)a")  # cards and folders write Müller as MUELLER
_MOST_SHARING = 50  # a name that more people share tells none of them apart


@lru_cache(maxsize=1 << 14)
def name_words(text: str) -> tuple[str, ...]:
    found = _LETTERS.findall(fold_text(_CAMEL.sub(" ", text)).translate(_PLAIN_LETTERS))
    return tuple(_respelt(word) for word in found if word not in _WORDS["titles"])


def _respelt(word: str) -> str:
    return _SPELT_OUT.sub("", word) if len(word) > 3 else word


def logins(name: str) -> set[str]:
    """A name in one word, as in an address or on a folder: adalind, alind, linda. Spelt by `as_login`."""
    own = name_words(name)
    if len(own) < 2:
        return set()
    first, last = own[0], own[-1]
    return set(map(as_login, ("".join(own), first + last, first[0] + last, last + first[0]))) - {""}


def as_login(text: str) -> str:
    """Empty where it has figures: alind2 is a namesake of alind."""
    return "" if any(map(str.isdigit, text)) else _respelt("".join(name_words(text)))


class People:
    """Each answer is one of the names given, or "" where none or several fit."""

    def __init__(self, names: Iterable[str], ids: Iterable[tuple[str, str]] = ()) -> None:
        """`ids` are employee ids, each with its name, since folders may be named after those."""
        self._given = names
        self._ids = {id_.lower(): name for id_, name in ids if len(id_) > 2}
        self._owners: dict[str, str] = {"": ""}

    @classmethod
    def of(cls, claims: Sequence[Claim], staff: Sequence[Person]) -> "People":
        """Where people's forms lie in folders of their own, a folder is theirs whatever it is called."""
        claimants = cls(claim.employee for claim in claims)
        others = [person.name for person in staff if not claimants.named(person.name)]
        ids = ((claim.employee_id, claim.employee) for claim in claims if claim.employee_id)
        people = cls(chain((claim.employee for claim in claims), others), ids)
        forms = defaultdict(set)
        for file, employee in {(claim.file, claim.employee) for claim in claims if "/" in claim.file}:
            forms[file.rpartition("/")[0]].add(people.named(employee))
        own = {folder: names.pop() for folder, names in forms.items() if len(names) == 1}
        people._owners |= own if len(set(own.values())) > 1 else {}
        return people

    @cached_property
    def _names(self) -> dict[str, str]:
        return {person_key(name): name for name in dict.fromkeys(self._given) if name}

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in self._names.values():
            for word in {*name_words(name), *logins(name)}:
                index[word].append(name)
        return index

    @cached_property
    def has_other_scripts(self) -> bool:
        """A card spells such a name in Latin letters."""
        return not all(map(is_latin, self._names))

    def __bool__(self) -> bool:
        return bool(self._names)

    def named(self, written: str) -> str:
        """Whose name this is: also with initials, cut short, or with a middle name more or less."""
        if known := self._names.get(person_key(written)):
            return known
        said = name_words(written)
        fitting = [name for name in self._sharing(said) if _is_form_of(said, name_words(name))]
        return fitting[0] if len(fitting) == 1 else ""

    def named_in(self, label: str) -> str:
        """The person that a folder's or a file's name speaks of, among other words."""
        said = name_words(label)
        telling = [
            word for word in said if (len(word) > 2 or len(said) == 1) and word not in _WORDS["no_name"]
        ]
        scores = {}
        for name in self._sharing(said):
            own = name_words(name)
            whole = len(set(own) & set(said))
            if whole > 1 or any(name in self._by_word.get(word, ()) for word in telling):
                scores[name] = 2 * whole + any(word[0] in said for word in own)
        best = [name for name in scores if scores[name] == max(scores.values())]
        return best[0] if len(best) == 1 else ""

    def among(self, said: Sequence[str]) -> set[str]:
        """Those whose whole name is among the words, and those who alone have one of the words."""
        sharing, present = self._sharing(said), set(said)
        whole = {name for name in sharing if present.issuperset(name_words(name))}
        return whole | {self.named(word) for word in present if len(word) > 2 and word in self._by_word} - {
            ""
        }

    def owner(self, file: str) -> str:
        """Whose folder or zip the file is in. The innermost one that names somebody counts."""
        folder = file.rpartition("/")[0]
        if folder not in self._owners:
            label = folder.rpartition("/")[2]
            self._owners[folder] = (
                self._names.get(person_key(self._ids.get(label.lower(), label)))
                or self.named_in(label)
                or self.owner(folder)
            )
        return self._owners[folder]

    def _sharing(self, said: Iterable[str]) -> set[str]:
        groups = (self._by_word.get(word, ()) for word in said if len(word) > 1)
        return {name for group in groups if len(group) <= _MOST_SHARING for name in group}


def _is_form_of(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if "".join(one) == "".join(other):
        return True
    # The longest words first, so that an initial does not take the word that a whole name needs.
    left = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        fitting = [each for each in left if each.startswith(word) or word.startswith(each)]
        if not fitting:
            return False
        left.remove(max(fitting, key=len))
    return True


def with_staff(claims: list[Claim], staff: Sequence[Person]) -> list[str]:
    """Fill in what the staff list knows and the claims leave empty. Returns the warnings."""
    people, rows = People(person.name for person in staff), defaultdict(list)
    for person in staff:
        for key in {person_key(person.name), person.id.casefold(), person.email.casefold()} - {""}:
            rows[key].append(person)
        # Initials name nobody on a folder or in an address, but do in a column of employees.
        initials = "".join(word[0] for word in own) if len(own := name_words(person.name)) > 1 else ""
        for login in (logins(person.name) | {initials, person.email.casefold().partition("@")[0]}) - {""}:
            rows[f"@{login}"].append(person)

    @cache
    def fitting(employee: str, id_: str, email: str, cost_centre: str) -> list[Person]:
        written = employee.casefold()
        keys = [id_.casefold(), email.casefold(), written, person_key(people.named(employee)), f"@{written}"]
        keys += [f"@{as_login(written)}"] * written.isalpha()
        found = next((list(dict.fromkeys(rows[key])) for key in keys if key in rows), [])
        return [person for person in found if cost_centre and person.cost_centre == cost_centre] or found

    unknown, namesakes = set[str](), set[str]()
    for at, claim in enumerate(claims):
        found = fitting(claim.employee, claim.employee_id, claim.email, claim.cost_centre)
        if len(found) == 1:
            claims[at] = _as_listed(claim, found[0])
        else:
            (namesakes if found else unknown).add(claim.employee)
    problems = (
        (unknown - {""}, "does not have {}, so no grade or manager is known for them."),
        (namesakes, "has several people called {}. Give their claims an id or e-mail column."),
    )
    return [f"The staff list {text.format(some(sorted(names)))}" for names, text in problems if names]


def _as_listed(claim: Claim, person: Person) -> Claim:
    """A whole name stays as it was written. An id, an address or part of a name gives way to the list's."""
    is_whole = sum(len(word) > 1 for word in name_words(claim.employee)) > 1 and not _LOGIN.fullmatch(
        claim.employee
    )
    return claim._replace(
        employee=claim.employee if is_whole else person.name,
        employee_id=claim.employee_id or person.id,
        email=claim.email or person.email,
        grade=person.grade if _CODE.search(person.grade) else claim.grade or person.grade,
        manager=claim.manager or person.manager,
        cost_centre=claim.cost_centre or person.cost_centre,
    )
