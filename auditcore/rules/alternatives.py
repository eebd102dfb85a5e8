"""Which rule binds a claim. What the packet does not show is asked, and goes the claimant's way till then."""

from collections.abc import Sequence
from typing import NamedTuple

from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Condition, Rule
from auditcore.model.verdicts import digest
from auditcore.rules.asking import OTHER, choices_from, meant, rules_key, yes_or_no
from auditcore.rules.case import Case
from auditcore.rules.conditions import grade_of, holds, is_called_so, is_far_fetched, parts_of, presumed
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.whereabouts import place_of
from auditcore.subjects import is_area
from auditcore.text import fold, person_key, shorten
from auditcore.text.money import ZERO

_MATTER = {"place": "place", "trip": "place", "grade": "grade"}  # any other condition is a "case"
_BOTH_TRIPS = {(False, ("domestic",)), (False, ("international",))}
_Parts = dict[str, Condition]  # by label


class Chosen(NamedTuple):
    sure: Rule | None  # the most generous that may apply, which gives the finding
    stricter: Rule | None = None  # one that may apply instead


class _Option(NamedTuple):
    rule: Rule
    unknown: tuple[Condition, ...]  # the parts of its condition that are still open


def binds(rule: Rule, case: Case, book: Rulebook) -> bool | None:
    """Whether a rule with no alternative binds the claim; None until the reviewer has said."""
    if rule.condition is None:
        return True
    options = _settled(_options([rule], case, book), case, book)
    return (None if options[0].unknown else True) if options else False


def choose(rules: Sequence[Rule], case: Case, book: Rulebook) -> Chosen:
    if len(rules) == 1 and rules[0].condition is None and not book.exchange.is_foreign(rules[0].currency):
        return Chosen(rules[0])
    rules = _in_nearest_currency(rules, case, book)
    options = _settled(_options(rules, case, book), case, book)
    if len(options) == len(rules) == 1 and options[0].unknown:
        return Chosen(None, rules[0])  # where its condition fails, there is no limit at all
    ranked = sorted((option.rule for option in options), key=lambda rule: book.figure(rule, case) or 0)
    if not ranked or ranked[0].value == ranked[-1].value:
        return Chosen(ranked[-1] if ranked else None)
    if any(option.unknown for option in options):
        return Chosen(ranked[-1], ranked[0])
    top = ranked[-1]
    rivals = [rule for rule in ranked if rule.condition == top.condition or not _fineness(rule)]
    return _one_figure(rivals, case, book) if rivals[0].value != rivals[-1].value else Chosen(top)


def _in_nearest_currency(rules: Sequence[Rule], case: Case, book: Rulebook) -> list[Rule]:
    """Those in the claim's own currency, else in the home currency, else any that can be converted."""
    usable = [rule for rule in rules if book.figure(rule, case) is not None]
    own = [rule for rule in usable if case.foreign and rule.currency == case.claim.currency]
    return own or [rule for rule in usable if not book.exchange.is_foreign(rule.currency)] or usable


def _options(rules: Sequence[Rule], case: Case, book: Rulebook) -> list[_Option]:
    options = []
    usual = [rule.value or 0 for rule in rules if all(part.otherwise for part in parts_of(rule))]
    for rule in rules:
        unknown = []
        for part in parts_of(rule):
            shown = holds(part, rule, case, book)
            if shown is None and len(rules) == 1:
                shown = presumed(part, rule, case, book)
            if shown is False:
                break
            unknown += [part] * (shown is None and _is_open(part, rule, case))
        else:
            is_stricter = unknown and any(value > (rule.value or 0) for value in usual)
            if not (is_stricter and is_far_fetched(rule, case, book)):
                options.append(_Option(rule, tuple(unknown)))
    return _without_overruled(options)


def _is_open(part: Condition, rule: Rule, case: Case) -> bool:
    return not (part.otherwise or (part.about in ("case", "attendees") and is_called_so(rule, case)))


def _without_overruled(options: list[_Option]) -> list[_Option]:
    """A rule that is met overrules one that says less: a town its country, and both "elsewhere" or none."""
    if len(options) < 2:
        return options
    met = [_fineness(option.rule) for option in options if not option.unknown]

    def is_overruled(option: _Option) -> bool:
        own = _fineness(option.rule)
        covering = [other for other in met if all(other.get(matter, 0) >= own[matter] for matter in own)]
        return any(other != own or (option.unknown and "case" not in own) for other in covering)

    return [option for option in options if not is_overruled(option)]


def _fineness(rule: Rule) -> dict[str, int]:
    """For each matter that its condition speaks of, how narrowly: abroad, in a country, in a town."""
    found: dict[str, int] = {}
    for part in parts_of(rule):
        if not part.otherwise and part.about != "exception":
            is_wide = part.negated or any(map(is_area, part.values))
            fineness = 1 if part.about == "trip" else 2 if is_wide else 3
            found[_matter(part)] = max(fineness, found.get(_matter(part), 0))
    return found


def _matter(part: Condition) -> str:
    return _MATTER.get(part.about, "case")


def _settled(options: list[_Option], case: Case, book: Rulebook) -> list[_Option]:
    """Ask about each matter that is still open, and keep the options that the answers leave."""
    for matter, doubt_about in (("grade", _about_grade), ("place", _about_place), ("case", _about_case)):
        asked = [(part, rule) for rule, unknown in options for part in unknown if _matter(part) == matter]
        parts = {_label(part): part for part, _ in asked}
        if not parts or (doubt := doubt_about(parts, case, book)) is None:
            continue
        doubt = doubt._replace(key=f"{doubt.key}:{digest(*sorted(map(fold, parts)))}", rule=asked[0][1])
        if (answer := book.ask(doubt, case)) is not None:
            chosen = meant(answer, doubt.choices, parts)
            left = [
                _Option(rule, tuple(part for part in unknown if _matter(part) != matter))
                for rule, unknown in options
                if all(_label(part) == chosen for part in unknown if _matter(part) == matter)
            ]
            options = _without_overruled(left)
    return options


def _label(part: Condition) -> str:
    """The text of a condition with several parts names them all, so each goes by its values."""
    values = ", ".join(part.values).title()
    return "not " * part.negated + values if part.also and values else part.text


def _choices(parts: _Parts) -> tuple[Choice, ...]:
    """One for each, and one for none unless they leave nothing out: in London, or outside it."""
    sides = {(part.negated, part.values) for part in parts.values() if part.values}
    is_complete = any((not negated, values) in sides for negated, values in sides) or sides >= _BOTH_TRIPS
    return (*choices_from(label[:1].upper() + label[1:] for label in parts), *[OTHER] * (not is_complete))


def _about_grade(parts: _Parts, case: Case, book: Rulebook) -> Doubt | None:
    """None while the person's own grade is still asked for."""
    grade = grade_of(case, book) if any(part.values for part in parts.values()) else case.claim.employee
    text = f"Under which of the policy's grades does {shorten(grade)} come?"
    return Doubt(f"grades:{person_key(grade)}", "fact", text, _choices(parts)) if grade else None


def _about_place(parts: _Parts, case: Case, book: Rulebook) -> Doubt:
    if (place := place_of(case, book)) and place.town:
        text = f"Under which of the policy's places does {shorten(place.name)} come?"
        return Doubt(f"place:{place.town}:{place.country}", "fact", text, _choices(parts))
    text = "The policy's rule depends on the place, which the claim does not show. Where was it?"
    return Doubt("place", "claim", text, _choices(parts))


def _about_case(parts: _Parts, case: Case, book: Rulebook) -> Doubt:
    (label, part), *others = parts.items()
    if others:
        return Doubt("case", "claim", "Which of these applies to this claim?", _choices(parts))
    if part.about == "exception":  # the first choice stands for the rule
        text = f'The policy makes an exception: "{shorten(label, 90)}". Does it apply here?'
        return Doubt("case", "claim", text, yes_or_no("the exception applies", "the rule binds")[::-1])
    text = f'A rule of the policy holds only "{shorten(label, 90)}". Is that so here?'
    return Doubt("case", "claim", text, yes_or_no("the rule applies", "it does not apply"))


def _one_figure(rules: list[Rule], case: Case, book: Rulebook) -> Chosen:
    text = f"The policy gives several figures for {rules[0].subject or rules[0].kind}. Which holds?"
    doubt = Doubt(f"figure:{rules_key(rules)}", "rule", text)
    if case.date is None and any(rule.start or rule.end for rule in rules):
        doubt = Doubt("date", "claim", "The claim has no date, and the figure depends on it. Which applies?")
    by_figure = {f"{(rule.value or ZERO).normalize():f}": rule for rule in rules}
    choices = tuple(
        Choice(figure, f'{figure}: "{shorten(rule.clause)}"') for figure, rule in by_figure.items()
    )
    answer = book.ask(doubt._replace(choices=choices, rule=rules[0]), case)
    return Chosen(by_figure[answer]) if answer else Chosen(rules[-1], rules[0])
