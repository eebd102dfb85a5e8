"""A stored correction finds its clause by its words, so a policy is split as version 1 split it.

The .json files hold each clause's lines, text and context as that version read them, less the
definition of a link, which it took for a clause.
"""

import json
from pathlib import Path

import pytest

from auditcore.policy import read_policy
from auditcore.text import fold_text

FOLDER = Path(__file__).with_name("splitting")


@pytest.mark.parametrize("name", ["handbook.md", "memo.txt"])
def test_clauses_are_split_as_stored_corrections_expect(name):
    path = FOLDER / name
    stored = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    clauses = read_policy(path.read_text(encoding="utf-8")).clauses
    assert [(c.line, c.end_line, fold_text(c.text), fold_text(c.context)) for c in clauses] == [
        (line, end_line, fold_text(text), fold_text(context)) for line, end_line, text, context in stored
    ]
