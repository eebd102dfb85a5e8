import pytest

from auditcore.model.claims import InputChoices
from auditcore.packet import load_packet


@pytest.fixture
def load(tmp_path):
    """Write a claims file and `files` (by path below in/), and load them with these reading choices."""

    def load(claims, files=(), name="receipts.csv", **choices):
        (tmp_path / "in/receipt_texts").mkdir(parents=True, exist_ok=True)
        contents = files if isinstance(files, dict) else dict.fromkeys(files, "Taxi receipt, total 48.50")
        for path, content in {name: claims, **contents}.items():
            file = tmp_path / "in" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_packet(tmp_path, InputChoices(**choices), ocr=False)

    return load
