"""Driving is paid at `value` for each mile or km."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from auditcore import vocabulary
from auditcore.model.findings import Finding
from auditcore.model.questions import Doubt
from auditcore.model.rules import Condition, Rule
from auditcore.rules import counts
from auditcore.rules.alternatives import binds, choose
from auditcore.rules.case import Case
from auditcore.rules.kind import (
    DATES,
    RuleKind,
    Rules,
    dates,
    figure_field,
    number,
    option_field,
    rate,
    rule_figure,
)
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.tally import Check
from auditcore.subjects import covers, words
from auditcore.text import person_key
from auditcore.text.money import ZERO, cents, plain
from auditcore.wording import (
    Phrase,
    Piece,
    Proposal,
    Spans,
    all_of,
    condition_of,
    dates_of,
    from_above,
    is_illustration,
    joined,
    qualifiers,
    reservations,
)

UNIT = option_field("per", "Unit", "mile", "km")
_KM_A_MILE = Decimal("1.609344")
_WORDS = vocabulary.load("checks")["mileage"]
_VEHICLES = {word: vehicle for vehicle, names in _WORDS["vehicles"].items() for word in names}
_BAND = re.compile(r"\d{1,3}[,.]?000")
_LATER_BAND = re.compile(
    r"thereafter|subsequent|additional|after that|(?:after|over|above|beyond|exce\w+) [\w ]*\d", re.I
)


def _read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = phrase.pieces()
    for piece in pieces if len(pieces) == 1 or not is_illustration(phrase) else ():
        if (units := _units(phrase, piece)) is None:
            continue
        figure = piece.figure
        in_cents = figure.has("BARE") and joined(phrase.labels, phrase.lead).opened().has("MINOR")
        cases = [each for part in _cases(phrase, piece) for each in condition_of(part, ["mileage"])]
        cases = cases or _other_vehicle(phrase, piece)
        rule = Rule(
            "mileage",
            figure.value / 100 if in_cents else figure.value,
            "mileage",
            units[0].value if units else None,
            currency=figure.unit,
            condition=all_of([*cases, *from_above(phrase)]),
            **dates_of(phrase, piece, pieces[0].before),
        )
        doubts = reservations(phrase) + ["it tells of an earlier rate"] * (
            piece.spans.has("STORY") and not rule.end
        )
        if private := piece.spans.find("for PERSONAL use", "private mileage|miles", "taxable"):
            doubts.append(f'"{private.text}" suggests that the rate is not what a claim is paid')
        yield Proposal(rule, "a rate for each mile or kilometre", joined([figure], units[:1]), doubts)


def _units(phrase: Phrase, piece: Piece) -> Spans | None:
    """The "per mile" of a figure, or None for no such rate. One below 2 needs only the topic."""
    is_small = piece.figure.value < 2
    near = joined(piece.spans, phrase.labels, phrase.lead, phrase.spans if is_small else ()).opened()
    if is_small and phrase.earlier:  # "…40p a mile; from July, 45p"
        near = joined(near, phrase.earlier.words.tagged("PERIOD"))
    units = Spans(span for span in near.tagged("PERIOD") if span.value in ("mile", "km"))
    if piece.after.at(0, "PERIOD") and piece.after[0] not in units:
        return None
    is_named = any(
        span.topic == "mileage" or span.value in ("mile", "km") for span in joined(near, phrase.heading)
    )
    return units if units or (is_small and is_named) else None


def _cases(phrase: Phrase, piece: Piece) -> Iterator[Spans]:
    """Only a kind of vehicle, a stretch of distance or a place sets one rate apart from another."""
    for part in (*qualifiers(piece.spans), *phrase.above("label column"), *piece.spans.split("MONEY PERIOD")):
        words = part.opened()
        band = words.find("first|the_first|after|OVER DISTANCE").without(phrase.taken).has("DISTANCE")
        if band or words.untagged("ECONOMY").has("CASE PLACE CODED COUNT"):
            yield part if len(part) < 8 else words.tagged("CASE PLACE DISTANCE the_first after OVER")


def _other_vehicle(phrase: Phrase, piece: Piece) -> list[Condition]:
    """A vehicle other than a car, though its name may be a word for mileage."""
    for spans in (*phrase.above("label"), piece.spans.tagged("TOPIC")):
        if _vehicle(spans.text) != "car" and not spans.has("AND"):
            return [Condition(spans.text, "case")]
    return []


def is_mileage(case: Case) -> bool:
    if covers("mileage", case.expense):
        return True
    if not case.claim.distance or case.receipts or case.claim.merchant:
        return False
    return not any(covers(fare, case.expense) for fare in _WORDS["fares"])


def _check(check: Check, rules: Rules) -> None:
    case = check.case
    if not is_mileage(case):
        return
    rules = _for_claim(rules, case, check.book) if len(rules) > 1 else rules
    distance = counts.distance(case) or _asked_distance(check, rules[0])
    if distance is None:
        detail = "the claim gives no distance"
        check.hint(
            Finding(
                "mileage_unchecked",
                "mileage not checked",
                rule=rules[0],
                supply="the distance",
                detail=detail,
            )
        )
        return
    limits = {rule: finding for rule in rules if (finding := _limit(check, rule, distance))}
    if all((finding.limit or 0) >= check.payable for finding in limits.values()):
        return
    sure, stricter = choose(rules, case, check.book)
    check.add(limits.get(sure) if sure else None)
    if stricter in limits:
        check.hint(
            limits[stricter]._replace(code="lower_mileage_rate", title="a lower mileage rate may apply")
        )


def _for_claim(rules: Rules, case: Case, book: Rulebook) -> Rules:
    """The rates for the claim's vehicle (a car, unless it says otherwise) and unit."""
    used = _vehicle(f"{case.claim.category} {case.remarks} {' '.join(case.claim.others)}")
    found = [
        rule for rule in rules if _vehicle(f"{rule.subject} {rule.condition and rule.condition.text}") == used
    ]
    found = [rule for rule in found or rules if rule.per == case.claim.distance_unit] or found or list(rules)
    # A lower rate after so many miles a year matters only once that many are on record.
    texts = [rule.condition.text if rule.condition else "" for rule in found]
    if band := _BAND.search(" ".join(texts)):
        driven = book.once(_driven)[person_key(case.claim.employee)]
        if driven <= int(re.sub(r"\D", "", band[0])):
            found = [
                rule for rule, text in zip(found, texts, strict=True) if not _LATER_BAND.search(text)
            ] or found
    return tuple(found)


def _vehicle(text: str) -> str:
    return next((_VEHICLES[word] for word in words(text) if word in _VEHICLES), "car")


def _driven(book: Rulebook) -> Counter[str]:
    driven = Counter[str]()
    for _, claim in book.claims():
        driven[person_key(claim.employee)] += int(claim.distance or 0)
    return driven


def _asked_distance(check: Check, rule: Rule) -> counts.Distance | None:
    """Not where no claim of the packet can show one: the rate is then unchecked."""
    roles = check.book.roles.difference(check.book.table.absent_roles.get(check.case.claim.file, ()))
    if not counts.has_legs(check.case) and "distance" not in roles:
        return None
    text = f"The claim does not give its whole distance. How many {_plural(rule.per)} were driven?"
    answer = check.ask(Doubt("distance", "claim", text, figure="count", rule=rule))
    return counts.Distance(Decimal(answer), rule.per, counts.CORRECTED) if answer else None


def _limit(check: Check, rule: Rule, distance: counts.Distance) -> Finding | None:
    case, unit = check.case, rule.per or distance.unit or "mile"
    if (each := check.book.figure(rule, case)) is None:
        return None
    length = _in_unit(distance.length, distance.unit, unit)
    shown = f"{number(distance.length)} {_plural(distance.unit or unit)}"
    shown += f" ({plain(length)} {_plural(unit)})" * (length != distance.length)
    for less in check.rules.get("mileage_deduction", ()):
        if binds(less, case, check.book):
            length = max(length - _in_unit(less.value or ZERO, less.per, unit), ZERO)
            shown += f" less {number(less.value)} that the policy deducts"
    limit = cents(length * each, case.home)
    sums = f"{number(round(length, 2))} × {rate(each)} = {case.money(limit)}"
    detail = f"the rate is {rate(each)} a {unit}{dates(rule)}, so {case.money(limit)} for {shown}"
    detail += f" ({distance.source})" * bool(distance.source)
    return Finding(
        "mileage_over_rate", "mileage rate exceeded", "reduce", limit, rule, (), sums, detail=detail
    )


def _in_unit(length: Decimal, given: str | None, wanted: str) -> Decimal:
    return (
        length if given in (None, wanted) else length * _KM_A_MILE if wanted == "km" else length / _KM_A_MILE
    )


def _plural(unit: str | None) -> str:
    return "km" if unit == "km" else "miles"


KIND = RuleKind(
    "mileage",
    "Mileage rate",
    (figure_field("The rate, such as 0.45:"), UNIT, *DATES),
    lambda rule: f"{rule.subject or 'mileage'}: {rule_figure(rule)} per {rule.per or 'mile'}",
    _check,
    cuts=True,
    bears_on=lambda rule, expense: True,  # a distance may show that a claim is for mileage,
    patterns=_read,
)
