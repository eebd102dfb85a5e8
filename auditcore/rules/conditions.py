"""Whether a rule's condition holds for a claim, and what is presumed where the claim does not show it."""

import re
from functools import lru_cache

from auditcore import vocabulary
from auditcore.model.rules import Condition, Rule
from auditcore.policy.places import named_in
from auditcore.rules.case import Case
from auditcore.rules.condition_facts import holds
from auditcore.text import fold

_WORDS = vocabulary.load("checks")["conditions"]
_ROUTINE = frozenset(word.removesuffix("s") for word in _WORDS["routine"])
# Where the claimant stayed or ate: "2 nights in Leeds", not "Leeds project" or "flight from Leeds".
_WHERE = re.compile(r"\b(?:[Ii]n|[Aa]t|[Hh]otel|[Ss]tay|[Nn]ights?)[ ,:–-]{1,3}([A-Z]\w+(?: [A-Z]\w+){0,2})")
_PERMISSION = re.compile(r"approv|authori[sz]|permission|consent|sign.?off", re.IGNORECASE)


def applies(rule: Rule, case: Case) -> bool | None:
    """Whether the rule's condition holds; None where the packet does not show it."""
    condition, claim = rule.condition, case.claim
    if condition is None:
        return True
    if not claim.city and condition.about == "place" and (city := described_city(case.remarks)):
        claim = claim._replace(city=city)
    shown = holds(condition, claim)
    if shown is None and condition.about == "case" and not (condition.negated or condition.otherwise):
        # "When travelling" narrows nothing.
        return True if not condition.also and not _telling(condition.text, rule.subject) else None
    return shown


def binds(rule: Rule, case: Case) -> bool | None:
    """`applies` for a rule with no alternative: a claim is the usual case unless it suggests otherwise."""
    shown = applies(rule, case)
    if shown is not None or rule.condition is None:
        return shown
    conditions = (rule.condition, *rule.condition.also)
    return all(_is_presumed(condition, rule, case) for condition in conditions) or None


def approval_lifts(rule: Rule) -> bool:
    condition = rule.condition
    asks = condition is not None and condition.about == "exception" and _PERMISSION.search(condition.text)
    return rule.lifted_by_approval or bool(asks)


@lru_cache(maxsize=1 << 12)
def described_city(remarks: str) -> str:
    """The one known place where the description says that the money was spent."""
    places = {place for said in _WHERE.findall(remarks) for place in named_in(said)[:1]}
    return places.pop() if len(places) == 1 else ""


def _is_presumed(condition: Condition, rule: Rule, case: Case) -> bool:
    if condition.negated:
        return False
    if condition.about == "trip":
        return condition.values == (("international",) if case.foreign else ("domestic",))
    if condition.about not in ("case", "exception"):
        return False
    telling = _telling(condition.text, rule.subject)
    said = _telling(f"{case.claim.category} {case.remarks}", rule.subject)
    if condition.about == "exception":  # for the claimant to invoke; an exclusion's stays open
        return rule.kind != "prohibited" and (approval_lifts(rule) or telling.isdisjoint(said))
    return rule.kind == "mileage" or telling <= said


@lru_cache(maxsize=1 << 12)
def _telling(text: str, subject: str | None) -> frozenset[str]:
    """The words that tell one claim of this subject from another."""
    known = {word.removesuffix("s") for word in fold(subject or "").split()}
    return frozenset(word.removesuffix("s") for word in fold(text).split()) - _ROUTINE - known
