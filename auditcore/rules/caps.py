"""A cap as it bears on one claim: what it leaves payable, and how much of it the claim uses."""

import re
from collections.abc import Hashable
from decimal import Decimal
from math import prod
from typing import NamedTuple

from auditcore.model.findings import Finding, Mark
from auditcore.model.rules import Condition, Rule
from auditcore.receipts import priced_lines
from auditcore.rules.case import Case
from auditcore.rules.counts import Count
from auditcore.rules.kind import dates
from auditcore.rules.tally import Deduction, Tally
from auditcore.subjects import classify, covers
from auditcore.text import count, fold
from auditcore.text.money import ZERO, cents

_ADJECTIVES = {"claim": "claim", "day": "daily", "trip": "trip"}  # the others add "ly"
_LINKED = re.compile(r"\b(?:in|for|outside|at|on|within|elsewhere|abroad)\b", re.IGNORECASE)


class Cap(NamedTuple):
    rule: Rule
    sure: bool  # False for a stricter cap that gives only a hint
    each: Decimal  # the rule's figure in the home currency
    per: str
    pot: Hashable | None  # what the claims that share it have in common
    counts: dict[str, Count]  # what it is multiplied by: "night", "person"
    deductions: tuple[Deduction, ...] = ()
    tip_cut: Decimal = ZERO  # what the tip limit has taken off already, in the claim's currency
    is_highest: bool = False  # of several that may apply
    is_lifted: bool = False  # by an approval; the claim still uses its share

    def excess(self, case: Case, payable: Decimal, used: Decimal = ZERO) -> Finding | None:
        """What the cap says of a claim, when others have `used` a part of it."""
        used = min(max(used, ZERO), self.each)  # a refund gives back no more than was used
        limit = (self.each - used) * prod(each.number for each in self.counts.values())
        limit -= sum(each.days * self.each + each.amount for each in self.deductions)
        if payable <= limit or self.is_lifted:  # spares reading the folio
            return None
        limit = cents(max(limit, ZERO), case.home)
        outside, left_out, marks = self._outside(case, payable)
        if payable - outside <= limit:
            return None
        detail = self._limit_in_words(case) + self._rest_in_words(case, used, limit)
        if outside:
            detail += f", plus {case.money(outside)} of {left_out}"
        subject = self.rule.subject if case.expense.source != "category" else None
        if subject and not covers(subject, classify(case.claim.category, "", "")):
            detail += f" (taken as {case.expense.label} from the {case.expense.source})"
        marks += tuple(mark for each in self.counts.values() for mark in each.marks)
        rule = self.deductions[0].rule if self.deductions else self.rule
        title, sums = f"{self._name()} cap exceeded", self._sums(case, used, limit)
        found = Finding("over_cap", title, "reduce", limit + outside, rule, marks, sums, detail=detail)
        return found if self.sure else found._replace(code="stricter_cap", title="a stricter cap may apply")

    def apply(self, tally: Tally, used: Decimal = ZERO) -> None:
        (tally.add if self.sure else tally.hint)(self.excess(tally.case, tally.payable, used))

    def share(self, case: Case, allowed: Decimal) -> Decimal:
        """How much of a shared cap an allowed amount uses up."""
        if allowed > 0 and (self.rule.before_tax or self.rule.before_tip):
            allowed -= self._outside(case, allowed)[0]
        return allowed / self.counts["person"].number if "person" in self.counts else allowed

    def _name(self) -> str:
        """The contract wants the singular, and "supplies" is read as it stands."""
        subject = re.sub(r"[^\w &-]+", " ", self.rule.subject or "").strip()
        return re.sub(r"ies$", "y", subject) or _ADJECTIVES.get(self.per, f"{self.per}ly")

    def _limit_in_words(self, case: Case) -> str:
        """Such as "the limit in Boston is 325.00 a night"."""
        rule, condition, words = self.rule, self.rule.condition, "the limit"
        if self.is_highest:
            words = "the highest limit that can apply"
        elif condition and condition.about in ("place", "grade", "trip"):
            words += f" {_where(condition)}"
        unit = " a person" * rule.per_person + f" a {self.per}" * (self.per != "claim")
        return f"{words} is {case.money(self.each)}{unit}{' before tax' * rule.before_tax}{dates(rule)}"

    def _rest_in_words(self, case: Case, used: Decimal, limit: Decimal) -> str:
        """Such as ", so 975.00 for 3 nights (from the attachment)"."""
        if not (used or self.deductions or self.counts):
            return ""
        taken = f"and other claims for that {self.per} have used {case.money(used)}, which leaves"
        words = f", {taken if used else 'so'} {case.money(limit)}"
        counted = [
            f"{count(each.number, noun, 'people' * (noun == 'person'))} ({each.source})"
            for noun, each in self.counts.items()
        ]
        for link, listed in (("for", counted), ("with", [each.words for each in self.deductions])):
            words += f" {link} {' and '.join(listed)}" if listed else ""
        return words

    def _sums(self, case: Case, used: Decimal, limit: Decimal) -> str:
        factors = [*(str(each.number) for each in self.counts.values()), case.money(self.each - used)]
        less = "".join(f" − {case.money(each.days * self.each + each.amount)}" for each in self.deductions)
        return f"{' × '.join(factors)}{less} = {case.money(limit)}" if self.counts or less else ""

    def _outside(self, case: Case, payable: Decimal) -> tuple[Decimal, str, tuple[Mark, ...]]:
        """The part of the payable amount that the cap does not measure, its name, and the receipt's lines."""
        rule = self.rule
        if case.total is None:
            return ZERO, "", ()
        if self.per == "night" and (folio := _room_charges(case, rule)):
            name = "tax and other charges" if rule.before_tax else "other charges"
            return max(payable - case.at_home(folio[0]), ZERO), name, folio[1]
        outside, names = (-self.tip_cut if rule.before_tip else ZERO), []
        for facts in (file.receipt for file in case.receipts):
            for left_out, figure, name in (
                (rule.before_tax, facts.tax, "tax"),
                (rule.before_tip, facts.tip, "tip"),
            ):
                if left_out and figure:
                    outside += figure.amount
                    names.append(name)
        return min(case.at_home(outside), payable), " and ".join(dict.fromkeys(names)), case.total_marks


def _where(condition: Condition) -> str:
    """Its words are cut from a sentence or a heading, and must be fitted to follow "the limit"."""
    text, linked = condition.text, _LINKED.search(condition.text)
    if condition.about == "trip" and condition.values and not condition.also:
        return f"for {condition.values[0]} travel"
    lead = fold(text[: linked.start()]) if linked else ""
    is_idle = condition.values and not (condition.negated or condition.also or condition.otherwise)
    if linked and (not lead or (is_idle and not any(fold(each) in lead for each in condition.values))):
        return linked[0].lower() + text[linked.end() :]
    return f"for {text[0].lower() + text[1:] if condition.otherwise else text}"


def _room_charges(case: Case, rule: Rule) -> tuple[Decimal, tuple[Mark, ...]] | None:
    """The room and its taxes, where the folio tells them from other charges."""
    lines = [(file.name, line) for file in case.receipts for line in priced_lines(file.text)]
    price = {
        kind: sum((line.amount for _, line in lines if line.kind == kind), ZERO)
        for kind in ("room", "room tax", "item")
    }
    total = case.total or ZERO
    if not price["room"] or price["item"] < 0 or price["room"] + price["item"] > total:
        return None
    if rule.before_tax:
        # A terse bill gives the nightly rate alone; then the lines do not come near its total.
        if sum(price.values()) * 4 < total * 3:
            return None
        room = price["room"]
    elif price["item"] and price["room tax"] and sum(price.values()) * 10 >= total * 9:
        room = price["room"] + price["room tax"]
    else:
        room = total - price["item"]
    return room, tuple(Mark(name, line.line) for name, line in lines if line.kind != "item")
