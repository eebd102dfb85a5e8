"""A policy file to its clauses and rules."""

from pathlib import Path

from auditcore.errors import InputError
from auditcore.model.rules import Policy
from auditcore.policy.clauses import read_drafts
from auditcore.policy.currency import policy_currency
from auditcore.policy.reconcile import reconcile
from auditcore.text.decoding import decode

LARGEST_POLICY = 2 * 1024 * 1024  # bytes
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")


def read_policy(text: str) -> Policy:
    """Read the rules that a policy states, and mark each clause enforced, unchecked or informational."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    drafts = list(read_drafts(text))
    warnings = reconcile(drafts)
    clauses = tuple(draft.clause() for draft in drafts)
    return Policy(text, clauses, policy_currency(clauses), warnings)


def load_policy(path: Path) -> Policy:
    try:
        if path.exists() and not path.is_file():
            raise InputError(path, "this is not a file", "Give the policy as one text or Markdown file")
        with path.open("rb") as stream:
            data = stream.read(LARGEST_POLICY + 1)
    except FileNotFoundError:
        remedy = "Save the company's expense policy there, as text or Markdown"
        raise InputError(path, "the policy is missing", remedy) from None
    except OSError as error:
        problem = f"the policy cannot be read ({error.strerror})"
        raise InputError(path, problem, "Check the file's permissions") from None
    if len(data) > LARGEST_POLICY:
        raise InputError(path, "the policy is over the limit of 2 MB", "Keep only the part about expenses")
    text = decode(data)
    if data.startswith(_BINARY_STARTS) or "\0" in text:
        raise InputError(path, "the policy is not text", "Save it as plain text or Markdown")
    return read_policy(text)
