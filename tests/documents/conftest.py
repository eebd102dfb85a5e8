import pytest

from auditcore.documents import policy_text
from auditcore.receipts import read_attachment


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return read_attachment(tmp_path / name, name, **options)

    return read


@pytest.fixture
def markdown(tmp_path):
    def markdown(name, content):
        (tmp_path / name).write_bytes(content)
        return policy_text(tmp_path / name)

    return markdown
