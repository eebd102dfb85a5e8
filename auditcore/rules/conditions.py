"""Decides a rule's condition from what a claim shows. None is where the packet does not show it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from auditcore import vocabulary
from auditcore.model.questions import Doubt
from auditcore.model.rules import Condition, Rule
from auditcore.rules import counts
from auditcore.rules.asking import OTHER, choices_from, meant
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.whereabouts import cells_of, flag, is_abroad, place_of
from auditcore.subjects import COMPANY, covers, lies_in, words
from auditcore.text import fold, person_key

_WORDS = vocabulary.load("checks")["conditions"]
_ROUTINE = frozenset(word for each in _WORDS["routine"] for word in words(each))
_RANKS = {words(name): rank for rank, names in enumerate(_WORDS["ranks"]) for name in names.split(",")}
# A class with its code, such as "tier 1", "grade b" or "g2".
_CODED = re.compile(
    r"(?:(tier|zone|band|class|category|group|region|grade|level) (?=\w{1,3}$))?([a-z]{0,2}?)(\d*)"
)
_DOWNWARDS = re.compile(r"below|under|lower|up to")
_PERMISSION = re.compile(r"approv|authori[sz]|permission|consent|sign.?off", re.IGNORECASE)


def parts_of(rule: Rule) -> tuple[Condition, ...]:
    return (rule.condition, *rule.condition.also) if rule.condition else ()


def approval_lifts(rule: Rule) -> bool:
    asks = any(part.about == "exception" and _PERMISSION.search(part.text) for part in parts_of(rule))
    return rule.lifted_by_approval or asks


def holds(part: Condition, rule: Rule, case: Case, book: Rulebook) -> bool | None:
    """ "All other cases" holds, as far as the claim goes: its sibling rules overrule it."""
    if part.otherwise and not (part.values and part.about == "place"):
        return True
    if part.about == "exception":
        return _has_no_exception(part, rule, case, book)
    if part.about == "grade":
        shown = _has_grade(part, case, book)
    elif part.about == "place":
        shown = _is_in(part, case, book)
    elif part.about == "trip" and part.values:
        abroad = is_abroad(case, book)
        shown = None if abroad is None else abroad == (part.values[0] == "international")
    elif part.about == "attendees" and part.values:
        shown = _is_attended(part.values[0], case, book)
    else:
        shown = _is_the_case(part, rule, case, book)
    return None if shown is None else shown != part.negated


def presumed(part: Condition, rule: Rule, case: Case, book: Rulebook) -> bool | None:
    """What is taken for granted of a rule with no alternative, where the claim does not show this part."""
    if part.negated:
        return None
    if {rule.kind, rule.subject} & {"mileage", "per diem"}:  # who claims one says that it applies
        return True
    if part.about == "place" and not place_of(case, book):
        return any(lies_in(book.home_country, value) for value in part.values) or None
    if part.about == "trip" and part.values == ("international",):
        # A flight is paid for at home wherever it goes, and the euro is spent abroad too.
        is_local = case.total is not None and case.home != "EUR" and not covers("airfare", case.expense)
        return False if is_local and rule.kind != "cap" else None
    return (part.about == "trip" and part.values == ("domestic",)) or None


def _is_suggested(part: Condition, rule: Rule, case: Case) -> bool:
    return not _telling(part.text, rule.subject).isdisjoint(_said(case, rule))


def is_called_so(rule: Rule, case: Case) -> bool:
    """Who files a claim under "Overtime meal" says that the rule of that name is for it."""
    name = words(case.claim.category)
    is_own_name = len(name) > 1 and not set(name) <= set(words(rule.subject or ""))
    return is_own_name and f" {' '.join(name)} " in f" {' '.join(words(rule.clause))} "


def is_far_fetched(rule: Rule, case: Case, book: Rulebook) -> bool:
    """Whether a rule is for a special case to which nothing in the claim points."""
    return not is_called_so(rule, case) and any(
        part.about == "case" and holds(part, rule, case, book) is None and not _is_suggested(part, rule, case)
        for part in parts_of(rule)
    )


def _is_in(part: Condition, case: Case, book: Rulebook) -> bool | None:
    tiers = [value for value in part.values if _code(value)[0]]
    if tiers:  # a "2" under "City tier" is "tier 2"
        cells = [("tier", case.claim.city), *cells_of(case, book)]
        headed = (f"{word} {cell}" for header, cell in cells for word in ("", *header.split()))
        shown = [cell for cell in headed if _code(cell)[0]]
        if (stated := _is_coded(tiers, shown)) is not None:
            return stated
    place = place_of(case, book)
    found = {lies_in(place, value) for value in part.values if value not in tiers} if place else set()
    return True if True in found else None if None in found or not found or part.open_ended else False


def grade_of(case: Case, book: Rulebook) -> str:
    """From the staff list or a column, else from the reviewer."""
    claim, grades = case.claim, book.once(_grades)
    for header, cell in [("grade", claim.grade), *cells_of(case, book)]:
        if cell and (fold(header) in _WORDS["grade_headers"] or fold(cell).removesuffix("s") in grades):
            return cell
    choices = choices_from(grades.values())
    text = f"What is {claim.employee or 'the claimant'}'s grade? The policy's limits depend on it."
    answer = book.ask(Doubt(f"grade:{person_key(claim.employee)}", "fact", text, (*choices, OTHER)), case)
    return meant(answer, choices, grades) or answer or ""


def _grades(book: Rulebook) -> dict[str, str]:
    """Those that the policy names, each with the words to offer it in."""
    found: dict[str, str] = {}
    for part in (part for rule in book.rules for part in parts_of(rule) if part.about == "grade"):
        for grade in (fold(value).removesuffix("s") for value in part.values):
            is_range = part.open_ended and len(part.values) == 1 and not part.also
            name = grade.upper() if len(grade) < 4 else grade.capitalize()
            found.setdefault(grade, part.text.removeprefix("for ") if is_range else name)
    return found


def _has_grade(part: Condition, case: Case, book: Rulebook) -> bool | None:
    grade = fold(grade_of(case, book)).removesuffix("s") if part.values else ""
    if grade in ("", OTHER.id):
        return False if grade else None
    if (coded := _is_coded(part.values, [grade])) is not None:
        return coded or (_lies_between(part, _code(grade)[2]) if part.open_ended else False)
    values, is_listed = [fold(value).removesuffix("s") for value in part.values], grade in book.once(_grades)
    if any(grade == value or (f" {value} " in f" {grade} " and not is_listed) for value in values):
        return True  # a senior analyst is an analyst, unless the policy lists both
    return _by_rank(part, grade, values, is_listed)


def _by_rank(part: Condition, grade: str, values: list[str], is_listed: bool) -> bool | None:
    """For a grade that the condition does not name: "directors and above" takes in a vice president."""
    own, ranks = _rank(grade), [rank for value in values if (rank := _rank(value)) is not None]
    if own is not None and ranks and part.open_ended:
        return own <= max(ranks) if _DOWNWARDS.search(part.text) else own >= min(ranks)
    is_lower = own is not None and ranks and own < min(ranks)
    return False if is_lower or (is_listed and not part.open_ended) else None


def _lies_between(part: Condition, number: str) -> bool | None:
    """ "Grades 3 to 5" is sure, but "grade 3 and above" may count up or down."""
    ends = [int(end) for value in part.values if (end := _code(value)[2])]
    return min(ends) <= int(number) <= max(ends) if number and len(ends) > 1 else None


@lru_cache(maxsize=4096)
def _rank(grade: str) -> int | None:
    said = words(grade)
    found = [(len(name), rank) for name, rank in _RANKS.items() if set(name) <= set(said)]
    return max(found)[1] if found else None


@lru_cache(maxsize=4096)
def _code(text: str) -> tuple[str, str, str]:
    """Its scheme, letters and number; all empty where it is no code."""
    found = _CODED.fullmatch(fold(text))
    is_code = found and (found[1] or found[3] or len(found[2]) == 1)
    return (found[1] or "", found[2], found[3]) if found and is_code else ("", "", "")


def _is_coded(values: Iterable[str], cells: Iterable[str]) -> bool | None:
    """Whether a cell holds one of these codes. Only another code of the same scheme says no."""
    wanted, shown = ([code for text in texts if any(code := _code(text))] for texts in (values, cells))
    pairs = [(a, b) for a in wanted for b in shown if a[0] == b[0] or "" in (a[0], b[0])]
    same = (a[1:] == b[1:] or (a[2] and a[2] == b[2] and "" in (a[1], b[1])) for a, b in pairs)
    return any(same) if pairs else None


def _is_attended(value: str, case: Case, book: Rulebook) -> bool | None:
    """`value` is a least head count, or the kind of company kept."""
    present = counts.people(case)
    if value.isdigit():
        is_sure = present.number >= int(value) or not (present.at_least or present is counts.ASSUMED_ONE)
        return present.number >= int(value) if is_sure else None
    flagged = flag(case, book, {word for word, company in COMPANY.items() if company == value})
    if flagged is not None or (present.number == 1 and present is not counts.ASSUMED_ONE):
        return bool(flagged)
    said = words(f"{case.claim.category} {case.english} {case.claim.attendees_cell}")
    kept = {COMPANY.get(word) for word in said}
    if value in kept:  # "dinner after the client visit" may have been eaten alone
        return None if present is counts.ASSUMED_ONE else True
    return False if any(kept) or (case.english and present is counts.ASSUMED_ONE) else None


def _has_no_exception(part: Condition, rule: Rule, case: Case, book: Rulebook) -> bool | None:
    """An exception is for the claimant to invoke, but one to an exclusion stays open: all is at stake."""
    telling = _telling(part.text, rule.subject)
    if company := next((COMPANY[word] for word in sorted(telling) if word in COMPANY), None):
        kept = _is_attended(company, case, book)
        if kept is not False or not _PERMISSION.search(part.text):
            return None if kept is None else not kept
    if approval_lifts(rule):
        return True
    return None if rule.kind == "prohibited" or _is_suggested(part, rule, case) else True


def _is_the_case(part: Condition, rule: Rule, case: Case, book: Rulebook) -> bool | None:
    telling = _telling(part.text, rule.subject)
    if telling <= _said(case, rule):  # "when travelling" narrows nothing
        return None if part.negated and not telling else True
    return flag(case, book, telling)


def _said(case: Case, rule: Rule) -> frozenset[str]:
    return _telling(f"{case.claim.category} {case.english}", rule.subject)


@lru_cache(maxsize=1 << 12)
def _telling(text: str, subject: str | None) -> frozenset[str]:
    """The words that tell one claim of this subject from another."""
    return frozenset((*words(text), *re.findall(r"\d+", text))) - _ROUTINE - set(words(subject or ""))
