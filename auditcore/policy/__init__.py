"""Reads a company's policy from its own prose.

text ─▶ layout ─▶ tagged phrases ─▶ each kind's patterns ─▶ clauses ─▶ reconcile ─▶ Policy
"""

from auditcore.policy.reader import load_policy, read_policy

__all__ = ["load_policy", "read_policy"]
