"""A rule in plain words."""

from collections.abc import Iterable

from auditcore.model.rules import Clause, Rule
from auditcore.rules.kind import dates
from auditcore.rules.kinds import KINDS

_SHORT_CLAUSE = 5  # words


def describe(rule: Rule) -> str:
    text = KINDS[rule.kind].words(rule) + ", before tax" * rule.before_tax + ", before tip" * rule.before_tip
    text += f" ({limits})" if (limits := provisos(rule)) else ""
    return text[0].upper() + text[1:]


def provisos(rule: Rule) -> str:
    """All that limits when the rule applies."""
    parts = [rule.condition.text] if rule.condition else []
    parts += [dates(rule).strip()] if rule.start or rule.end else []
    if rule.exempt:
        parts.append(f"except {', '.join(rule.exempt)}")
    if rule.lifted_by_approval and "approv" not in "".join(parts):
        parts.append("unless approved")
    return ", ".join(parts)


def quotation(rule: Rule, clauses: Iterable[Clause]) -> str:
    """The rule's sentence. A bare list item ("Alcohol") says little without its lead-in or heading."""
    is_sentence = rule.clause.endswith(".") and rule.clause.count(" ") > 2
    if is_sentence or len(rule.clause.split()) > _SHORT_CLAUSE or "|" in rule.clause:
        return rule.clause.replace(" | ", " – ")  # a table's row
    context = next((each.context for each in clauses if each.line <= rule.line <= each.end_line), "")
    context = context.rpartition(" > ")[2].rstrip(": ")
    return f"{context}: {rule.clause}" if context else rule.clause
