import sys

import pytest


@pytest.fixture(autouse=True)
def bytecode(tmp_path_factory, monkeypatch):
    """Where bytecode is not kept, each process would spend most of its life compiling."""
    if sys.dont_write_bytecode:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
