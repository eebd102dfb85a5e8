"""A rule in plain words."""

from auditcore.model.rules import Rule
from auditcore.text.money import cents, plain


def describe(rule: Rule) -> str:
    parts = [_core(rule)]
    if rule.before_tax:
        parts.append("before tax")
    if rule.before_tip:
        parts.append("before tip")
    text = ", ".join(parts) + (f" ({provisos})" if (provisos := conditions(rule)) else "")
    return text[0].upper() + text[1:]


def conditions(rule: Rule) -> str:
    """All that limits when the rule applies."""
    parts = [rule.condition.text] if rule.condition else []
    if rule.exempt:
        parts.append(f"except {', '.join(rule.exempt)}")
    if rule.lifted_by_approval and "approv" not in "".join(parts):
        parts.append("unless approved")
    return ", ".join(parts)


def _core(rule: Rule) -> str:
    subject, figure = rule.subject or "every claim", _figure(rule)
    threshold = f" {'from' if rule.inclusive else 'above'} {figure}" if rule.value else ""
    threshold += " per person" * rule.per_person + (
        f" per {rule.per}" if rule.per not in (None, "claim") else ""
    )
    match rule.kind:
        case "cap":
            period = "" if rule.per_person and rule.per == "claim" else f" per {rule.per or 'claim'}"
            return f"{subject}: at most {figure}{' per person' * rule.per_person}{period}"
        case "receipt":
            return f"{subject}: a receipt is required{threshold}"
        case "no_receipt":
            return f"{subject}: no receipt is required"
        case "approval":
            return f"{subject}: approval is required{threshold}"
        case "deadline":
            return f"{subject}: submit within {figure} {'working ' * rule.working_days}days"
        case "tip":
            return f"tips: at most {figure}% of the bill"
        case "mileage":
            return f"{rule.subject or 'mileage'}: {figure} per {rule.per or 'mile'}"
        case "prohibited":
            return f"{subject}: not reimbursable"
        case "claim_field":
            return f"{subject}: must state the {rule.field}{threshold}"
        case "receipt_field":
            return f"{subject}: the receipt must show the {rule.field}{threshold}"
        case "refused_document":
            return f"{subject}: a {rule.field} is not a receipt"
    return f"{subject}: {rule.kind.replace('_', ' ')} {figure}"


def _figure(rule: Rule) -> str:
    if rule.value is None:
        return ""
    if rule.kind in ("deadline", "tip"):
        return f"{rule.value.normalize():f}"
    figure = plain(rule.value) if rule.value == cents(rule.value) else f"{rule.value.normalize():f}"
    return figure if rule.currency in (None, "$") else f"{rule.currency} {figure}"
