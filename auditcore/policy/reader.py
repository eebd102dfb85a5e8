"""A policy file to its clauses and rules."""

from pathlib import Path

from auditcore.documents import policy_text
from auditcore.model.rules import Policy
from auditcore.policy.clauses import read_drafts
from auditcore.policy.currency import policy_currency
from auditcore.policy.reconcile import reconcile


def read_policy(text: str) -> Policy:
    """Read the rules that a policy states, and mark each clause enforced, unchecked or informational."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    drafts = list(read_drafts(text))
    warnings = reconcile(drafts)
    return Policy(text, tuple(draft.clause() for draft in drafts), policy_currency(drafts), warnings)


def load_policy(path: Path) -> Policy:
    return read_policy(policy_text(path))
