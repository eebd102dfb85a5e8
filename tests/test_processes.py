from auditcore.policy import load_policy
from auditcore.processes import PolicyAhead
from tests.packets import POLICY


def test_a_policy_read_ahead_is_the_same_until_the_file_changes(tmp_path):
    (file := tmp_path / "policy.md").write_text(POLICY.replace("\n", "\r\n"), encoding="utf-16", newline="")
    ahead = PolicyAhead(file)
    assert ahead.policy() == load_policy(file)
    file.write_text(POLICY.replace("200", "210"))
    assert ahead.policy() is None


def test_a_missing_policy_is_left_for_the_caller_to_explain(tmp_path):
    assert PolicyAhead(tmp_path / "policy.md").policy() is None
