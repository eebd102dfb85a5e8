import itertools

import pytest

from auditcore.audit.audit import Audit
from auditcore.model.claims import InputChoices
from auditcore.model.rules import Clause, Policy
from auditcore.packet import load_packet
from auditcore.policy import load_policy
from tests.packets import write_packet


@pytest.fixture
def audited(tmp_path):
    """The audit of claims under rules built by the test, or under a policy's text."""
    numbers = itertools.count()

    def run(claims, *rules, policy="", files=None, rates=None, currency="USD", corrections=None):
        folder = write_packet(tmp_path / str(next(numbers)), claims, policy, files)
        if rates:
            (folder / "in" / "rates.csv").write_text(rates)
        clauses = tuple(Clause("", 1, 1, "enforced", (rule,)) for rule in rules)
        read = load_policy(folder / "in" / "policy.md") if policy else Policy("", clauses, currency)
        return Audit(load_packet(folder, InputChoices()), read, corrections or {}, {}, [])

    return run


@pytest.fixture
def audit(audited):
    """Its verdicts."""
    return lambda *given, **more: audited(*given, **more).verdicts
