"""A policy file to its clauses and rules."""

from pathlib import Path

from auditcore.documents import policy_text
from auditcore.model.rules import Policy
from auditcore.policy.clauses import open_clauses
from auditcore.policy.currency import policy_currency
from auditcore.policy.reconcile import reconcile


def read_policy(text: str) -> Policy:
    """Read the rules that a policy states, and mark each clause enforced, unchecked or informational."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    clauses = list(open_clauses(text))
    warnings = reconcile(clauses)
    return Policy(text, tuple(clause.finished() for clause in clauses), policy_currency(clauses), warnings)


def load_policy(path: Path) -> Policy:
    return read_policy(policy_text(path))
