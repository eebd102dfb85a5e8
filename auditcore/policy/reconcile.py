"""Reads each rule in the light of the others: restatements, defaults and conflicts."""

from collections import defaultdict
from itertools import islice, pairwise
from typing import Any

from auditcore.model.rules import Condition
from auditcore.policy.amendments import MOST_COMPARED, amend
from auditcore.policy.clauses import Held, OpenClause, held_in
from auditcore.subjects import includes, narrower, parts
from auditcore.wording import FROM_ABOVE, HINTED, NOTHING, ONLY_A_STEP, Spans, all_of, shown_by, tag

_MOST_WARNINGS = 20
_NAMES = {
    "cap": "cap",
    "mileage": "mileage rate",
    "tip": "tip limit",
    "receipt": "receipt threshold",
    "deadline": "deadline",
}


def reconcile(clauses: list[OpenClause]) -> tuple[str, ...]:
    """Adjust the clauses' rules in place; return a warning for each conflict."""
    amend(clauses)
    _let_caps_allow(clauses)
    _drop_restated_thresholds(clauses)
    _drop_restated_waivers(clauses)
    _settle_passing_demands(clauses)
    _drop_needless_questions(clauses)
    siblings: dict[tuple[Any, ...], list[Held]] = defaultdict(list)
    for held in held_in(clauses, *_NAMES):
        if not held.proposal.doubts:
            siblings[held.rule.kind, _meaning(held.rule.subject), held.rule.per].append(held)
    warnings = []
    for (kind, *_), group in siblings.items():
        if kind in ("cap", "mileage"):
            _name_columns(group)
            _name_cases(group)
            _name_grades(group)
            _mark_default(group)
        elif kind == "receipt":
            _mark_special_receipts(group)
        warnings += _conflict(group)
        for held in group:  # alternatives go by one name, so that the audit weighs them together
            held.change(subject=group[0].rule.subject)
    for held in held_in(clauses, "cap", "mileage"):
        _show_who_may_claim(held)
    return tuple(warnings[:_MOST_WARNINGS])


def _show_who_may_claim(held: Held) -> None:
    """A row's "On-call staff only" is shown with its figure, which binds whoever claims."""
    row = held.clause.passage
    for column, cell in zip(row.header[1:], row.cells[1:], strict=False):
        is_when = tag(column.text).has("when condition conditions eligibility") or tag(cell).find("ONLY$")
        if is_when and cell and not held.rule.condition and not tag(cell).has("MONEY"):
            held.change(condition=Condition(cell, "case", otherwise=True))


def _meaning(subject: str | None) -> frozenset[Any]:
    """Equal for "hotel" and "lodging"."""
    return frozenset(part[:2] for part in parts(subject)) if subject else frozenset()


def _name_columns(group: list[Held]) -> None:
    """Figures for one thing in one row differ by their columns, whatever those are called."""
    rows: dict[tuple[Any, ...], list[Held]] = defaultdict(list)
    for held in group:
        if held.clause.passage.cells:
            rule = held.rule
            rows[id(held.clause), rule.condition, rule.currency, rule.start, rule.end].append(held)
    for held in (held for row in rows.values() if len(row) > 1 for held in row):
        phrase = next(each for each in held.clause.phrases if held.proposal.evidence[0] in each.words)
        column = Condition(phrase.above("column")[0].text, "case")
        held.change(condition=all_of(filter(None, [held.rule.condition, column])))


def _name_cases(group: list[Held]) -> None:
    """Words that seem to narrow nothing do so where another figure stands beside them."""
    plain = [held for held in group if not (held.rule.condition or held.rule.start or held.rule.end)]
    if len({held.rule.value for held in plain}) < 2:
        return
    cases = [_possible_case(held) for held in plain]
    for held, case in zip(plain, cases, strict=True) if len({each.text for each in cases}) > 1 else ():
        if case:
            held.change(condition=all_of(shown_by(case)) or Condition(case.text, "case"))


def _possible_case(held: Held) -> Spans:
    """Its "if", its people, the brackets of its label, or a title that names no expense."""
    phrase = next((each for each in held.clause.phrases if held.proposal.evidence[0] in each.words), None)
    if phrase is None:
        return NOTHING
    own = phrase.spans.tagged("CONDITION").untagged("RELATIVE") or phrase.spans.find("^GRADE")
    brackets = phrase.labels.inside("BRACKETS").untagged("MARK PERIOD PER_PERSON CURRENCY")
    is_subtitle = held.proposal.subject_from == FROM_ABOVE and not phrase.heading.has("TOPIC")
    title = phrase.heading if is_subtitle else phrase.lead.find("^WORD|TOPIC|COMPANY+ COLON$")
    return own or brackets or phrase.labels.find("COMMA TOPIC|WORD|WE|PLAIN+").cut(1) or title


def _name_grades(group: list[Held]) -> None:
    """Beside "Associates", or under "by grade", a label such as "Partners" is a grade too."""
    has_grade = any(held.rule.condition and held.rule.condition.about == "grade" for held in group)
    for held in group:
        condition, phrases = held.rule.condition, held.clause.phrases
        if condition is None or condition.about != "case" or condition.otherwise or condition.also:
            continue
        is_label = any(label.text == condition.text for each in phrases for label in each.above("label"))
        if is_label and (has_grade or phrases[0].lead.has("GRADE_WORD")):
            held.change(condition=Condition(condition.text, "grade", (condition.text.lower(),)))


def _mark_default(group: list[Held]) -> None:
    """A plain limit beside a different one for some case holds only in the other cases."""
    special = [held.rule for held in group if held.rule.condition and not held.rule.condition.otherwise]
    highest = max(special, key=lambda rule: rule.value or 0, default=None)
    for held in group:
        if highest and highest.condition and held.rule.condition is None and held.rule.value != highest.value:
            held.change(condition=Condition("in other cases", highest.condition.about, otherwise=True))


def _mark_special_receipts(group: list[Held]) -> None:
    """A tax invoice above 100 waives no receipt below it."""
    lowest = min(held.rule.value or 0 for held in group)
    for held in group:
        if (
            (held.rule.value or 0) > lowest
            and held.clause.words.has("ITEMISED TAX invoice")
            and not held.rule.condition
        ):
            held.change(condition=Condition("for a special kind of receipt", "case"))


def _conflict(group: list[Held]) -> list[str]:
    """Two figures for one rule. A cut-off for late claims beside a deadline is no conflict."""
    plain = [held for held in group if not (held.rule.condition or held.rule.start or held.rule.end)]
    if not plain or (
        plain[0].rule.kind in ("receipt", "deadline") and len({held.proposal.pattern for held in plain}) > 1
    ):
        return []
    generous = max(plain, key=lambda held: held.rule.value or 0)
    best = generous.rule
    rivals = (held for held in plain if len({held.rule.currency, best.currency} - {None, "$"}) < 2)
    stricter = next((held for held in rivals if held.rule.value != best.value), None)
    if stricter is None:
        return []
    what = " ".join(filter(None, (best.subject if best.kind != "mileage" else "", _NAMES[best.kind])))
    return [
        f"The policy gives two figures for the {what}: {stricter.rule.value} on line {stricter.line} "
        f"and {best.value} on line {generous.line}. The more generous is enforced."
    ]


def _let_caps_allow(clauses: list[OpenClause]) -> None:
    """What one clause excludes and another caps is excluded only in some cases."""
    caps = [
        cap
        for cap in islice(held_in(clauses, "cap"), MOST_COMPARED)
        if cap.rule.subject and not cap.proposal.doubts
    ]
    for held in islice(held_in(clauses, "prohibited"), 2 * MOST_COMPARED):
        excluded = held.rule.subject or ""
        same = next((cap for cap in caps if _meaning(cap.rule.subject) == _meaning(excluded)), None)
        if same and held.proposal.pattern == HINTED:
            held.drop("")
            continue
        if same and same.clause is held.clause:
            held.proposal.doubts.append("the same sentence gives it a cap")
        if same and not held.rule.condition:
            held.change(condition=Condition(same.clause.passage.text.rstrip("."), "exception"))
        special = (cap.rule.subject for cap in caps if narrower(cap.rule.subject or "", excluded))
        held.change(exempt=tuple(dict.fromkeys(special)))


def _settle_passing_demands(clauses: list[OpenClause]) -> None:
    """ "Attach your receipts" asks for no more than a threshold does, and else is the rule."""
    general = [held for held in held_in(clauses, "receipt") if held.rule.subject is None]
    passing = [held for held in general if held.proposal.manner == "passing"]
    if threshold := next((held for held in general if held.rule.value and not held.proposal.doubts), None):
        for held in passing:
            held.drop("")
            held.clause.unread = f"it is enforced only above the threshold on line {threshold.line}"
    elif all(held.proposal.doubts for held in general):
        for held in [held for held in passing if held.proposal.doubts == [ONLY_A_STEP]][:1]:
            held.proposal.doubts.clear()


def _drop_restated_thresholds(clauses: list[OpenClause]) -> None:
    """ "Up to 500: no approval" adds nothing beside "over 500: a director" or "from 501"."""
    thresholds = [held for held in held_in(clauses, "approval", "receipt") if held.rule.value]
    stated = {
        (held.rule.kind, round(held.rule.value or 0) + step): held
        for held in thresholds
        if held.proposal.manner != "waiver"
        for step in (-1, 0, 1)
    }
    for held in thresholds:
        demand = stated.get((held.rule.kind, round(held.rule.value or 0)))
        if held.proposal.manner != "waiver" or demand is None:
            continue
        if held.rule.kind == "approval" or held.clause.passage.form == "row":
            held.drop(f"it restates the threshold on line {demand.line}")
        else:  # worth quoting to the claimant; the demand settles the figure itself
            held.change(inclusive=demand.rule.inclusive)


def _drop_restated_waivers(clauses: list[OpenClause]) -> None:
    """ "For $20 or less the form is enough" is no cap, and what a demand leaves out needs no waiver."""
    for before, clause in pairwise(clauses):
        demands = list(held_in([before, clause] if clause.passage.follows else [clause], "receipt"))
        for held in list(held_in([clause], "cap", "no_receipt")) if demands else ():
            rule, (demand, *_) = held.rule, demands
            is_threshold = rule.kind == "cap" and rule.per == "claim" and rule.value == demand.rule.value
            if is_threshold and not clause.words.has("LIMIT"):
                held.drop(f"it restates the threshold on line {demand.line}")
            elif rule.kind == "no_receipt" and any(
                includes(each, rule.subject or "") for each in demand.rule.exempt
            ):
                held.drop(f"it amends the receipt on line {demand.line}")


def _drop_needless_questions(clauses: list[OpenClause]) -> None:
    """Nobody need be asked for "the IRS rate", or about a per diem, that another clause settles."""
    sure = [
        held for held in held_in(clauses, "cap", "mileage", "meal_on_per_diem") if not held.proposal.doubts
    ]
    settled = {
        _meaning(held.rule.subject): held
        for held in sure
        if not held.rule.condition and (held.rule.subject or not held.rule.value)
    }
    for held in list(held_in(clauses, "rate_elsewhere", "meal_on_per_diem")):
        other = settled.get(_meaning(held.rule.subject))
        if other and (held.proposal.doubts or held.rule.kind == "rate_elsewhere"):
            held.drop(f"line {other.line} settles it")
