"""A rule in plain words."""

from auditcore.model.rules import Rule
from auditcore.rules.kind import dates
from auditcore.rules.kinds import KINDS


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
