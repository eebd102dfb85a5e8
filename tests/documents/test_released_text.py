"""Stored decisions fingerprint an attachment's words and bytes. released.json is what version 0.1.0 read."""

import json
from pathlib import Path

import pytest

from auditcore.receipts import read_attachment

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "released.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RELEASED)
def test_a_file_gives_the_released_words_and_digest(name):
    attachment = read_attachment(HERE / "released" / name, name)
    assert attachment.text.split() == RELEASED[name]["text"].split()
    assert attachment.digest == RELEASED[name]["digest"]
