import pytest

from auditcore.errors import InputError
from auditcore.policy import load_policy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_is_read(tmp_path, encoding):
    path = tmp_path / "policy.md"
    path.write_bytes("Expenses\r\n\r\nDinner: max 42,50 €\r\n".encode(encoding))
    (rule,) = load_policy(path).rules
    assert (str(rule.value), rule.currency, rule.line) == ("42.50", "EUR", 3)


@pytest.mark.parametrize(
    ("content", "problem"),
    [(b"%PDF-1.7 rules", "corrupt"), (bytes(range(256)), "corrupt"), (b"a" * (2**21 + 1), "2 MB")],
    ids=["pdf", "binary", "large"],
)
def test_unusable_files_are_refused(tmp_path, content, problem):
    path = tmp_path / "policy.md"
    path.write_bytes(content)
    with pytest.raises(InputError, match=problem):
        load_policy(path)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"policy\.md: the policy is missing"):
        load_policy(tmp_path / "policy.md")
    with pytest.raises(InputError, match="not a file"):
        load_policy(tmp_path)


def test_an_empty_policy_has_no_clauses(tmp_path):
    (tmp_path / "policy.md").write_text("")
    assert load_policy(tmp_path / "policy.md").clauses == ()
