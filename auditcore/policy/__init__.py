"""Reads a company's policy from its own prose.

text ─▶ layout ─▶ statements ─▶ recognisers ─▶ clauses ─▶ reconcile ─▶ Policy
"""

from auditcore.policy.reader import load_policy, read_policy

__all__ = ["load_policy", "read_policy"]
