"""Which rule binds a claim. What the packet does not show is asked, and goes the claimant's way till then."""

from collections.abc import Sequence
from typing import NamedTuple

from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Condition, Rule
from auditcore.model.verdicts import digest
from auditcore.rules.asking import OTHER, key_of, named, yes_or_no
from auditcore.rules.case import Case
from auditcore.rules.conditions import grade_of, holds, is_suggested, is_usual, parts_of
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.whereabouts import place_of
from auditcore.subjects import is_area
from auditcore.text import fold, person_key, shorten

_MATTER = {"place": "place", "trip": "place", "grade": "grade"}  # any other condition is a "case"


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
    foreign = book.exchange.is_foreign
    if len(rules) == 1 and rules[0].condition is None and not foreign(rules[0].currency):
        return Chosen(rules[0])
    rules = [rule for rule in rules if book.figure(rule, case) is not None]
    own = [rule for rule in rules if case.foreign and rule.currency == case.claim.currency]
    rules = own or [rule for rule in rules if not foreign(rule.currency)] or rules
    options = _settled(_options(rules, case, book), case, book)
    if len(options) == len(rules) == 1 and options[0].unknown:
        return Chosen(None, rules[0])  # where its condition fails, there is no limit at all
    met = [option.rule for option in options if not option.unknown]
    ranked = sorted((option.rule for option in options), key=lambda rule: book.figure(rule, case) or 0)
    if not ranked or ranked[0].value == ranked[-1].value:
        return Chosen(ranked[-1] if ranked else None)
    if len(met) < len(ranked):
        return Chosen(ranked[-1], ranked[0])
    rivals = [rule for rule in ranked if rule.condition == ranked[-1].condition]
    return _one_figure(rivals, case, book) if rivals[0].value != rivals[-1].value else Chosen(ranked[-1])


def _options(rules: Sequence[Rule], case: Case, book: Rulebook) -> list[_Option]:
    options = []
    usual = [rule.value or 0 for rule in rules if all(part.otherwise for part in parts_of(rule))]
    for rule in rules:
        unknown = []
        for part in parts_of(rule):
            shown = holds(part, rule, case, book)
            if shown is None and len(rules) == 1:
                shown = is_usual(part, rule, case, book) or None
            # Nothing in the claim points to this special case, and the usual one is more generous.
            is_remote = part.about == "case" and any(value > (rule.value or 0) for value in usual)
            if shown is False or (shown is None and is_remote and not is_suggested(part, rule, case)):
                break
            unknown += [part] * (shown is None and not part.otherwise)
        else:
            options.append(_Option(rule, tuple(unknown)))
    return _without_overruled(options)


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
    return {
        _matter(part): 1
        if part.about == "trip"
        else 2
        if part.negated or any(map(is_area, part.values))
        else 3
        for part in sorted(parts_of(rule), key=lambda part: part.about != "trip")
        if not part.otherwise and part.about != "exception"
    }


def _matter(part: Condition) -> str:
    return _MATTER.get(part.about, "case")


def _settled(options: list[_Option], case: Case, book: Rulebook) -> list[_Option]:
    """Ask about each matter that is still open, and keep the options that the answers leave."""
    for matter in ("grade", "place", "case"):
        parts = {
            _label(part): option.rule
            for option in options
            for part in option.unknown
            if _matter(part) == matter
        }
        if not parts or (doubt := _doubt(matter, parts, options, case, book)) is None:
            continue
        if (answer := book.ask(doubt, case)) is not None:
            chosen = [
                label for label, choice in zip(parts, doubt.choices, strict=False) if choice.id == answer
            ]
            options = _without_overruled(
                [
                    _Option(rule, tuple(part for part in unknown if _matter(part) != matter))
                    for rule, unknown in options
                    if all(_label(part) in chosen for part in unknown if _matter(part) == matter)
                ]
            )
    return options


def _label(part: Condition) -> str:
    """The text of a condition with several parts names them all, so each goes by its values."""
    return (
        f"{'not ' * part.negated}{', '.join(part.values).title()}" if part.also and part.values else part.text
    )


def _doubt(
    matter: str, parts: dict[str, Rule], options: list[_Option], case: Case, book: Rulebook
) -> Doubt | None:
    """None where the person's grade has been asked for already."""
    labels, rule = digest(*sorted(map(fold, parts))), next(iter(parts.values()))
    unknown = [part for option in options for part in option.unknown if _matter(part) == matter]
    sides = {(part.about, part.negated, part.values) for part in unknown}
    is_complete = any((about, not negated, values) in sides for about, negated, values in sides) or (
        sum(about == "trip" for about, _, _ in sides) > 1
    )
    choices = (*named(label[:1].upper() + label[1:] for label in parts), *[OTHER] * (not is_complete))
    if matter == "grade":
        grade = grade_of(case, book) if any(part.values for part in unknown) else case.claim.employee
        text = f"Under which of the policy's grades does {shorten(grade)} come?"
        return (
            Doubt(f"grades:{person_key(grade)}:{labels}", "fact", text, choices, rule=rule) if grade else None
        )
    if matter == "place" and (place := place_of(case, book)) and place.town:
        text = f"Under which of the policy's places does {shorten(place.name)} come?"
        return Doubt(f"place:{place.town}:{place.country}:{labels}", "fact", text, choices, rule=rule)
    if matter == "place":
        return Doubt(
            f"place:{labels}",
            "claim",
            "The claim does not show where it was. Where was it?",
            choices,
            rule=rule,
        )
    if len(parts) > 1:
        return Doubt(f"case:{labels}", "claim", "Which of these applies to this claim?", choices, rule=rule)
    said = f'The policy\'s rule on {rule.subject or "claims"} says "{shorten(next(iter(parts)), 90)}".'
    if unknown[0].about == "exception":
        choices = yes_or_no("the exception applies", "the rule binds")[::-1]
        return Doubt(f"case:{labels}", "claim", f"{said} Does that exception apply here?", choices, rule=rule)
    choices = yes_or_no("the rule applies", "it does not apply")
    return Doubt(f"case:{labels}", "claim", f"{said} Is that so here?", choices, rule=rule)


def _one_figure(rules: list[Rule], case: Case, book: Rulebook) -> Chosen:
    if any(rule.start or rule.end for rule in rules) and case.date is None:
        doubt = Doubt(
            "date", "claim", "The claim has no date, and the policy's figure depends on it. Which applies?"
        )
    else:
        what = rules[0].subject or rules[0].kind
        doubt = Doubt(
            f"figure:{key_of(rules)}", "rule", f"The policy gives several figures for {what}. Which holds?"
        )
    by_figure = {f"{rule.value:f}": rule for rule in rules}
    choices = tuple(
        Choice(figure, f'{figure}: "{shorten(rule.clause)}"') for figure, rule in by_figure.items()
    )
    answer = book.ask(doubt._replace(choices=choices, rule=rules[0]), case)
    return Chosen(by_figure[answer]) if answer else Chosen(rules[-1], rules[0])
