import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own history or cache."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EXPENSE_REVIEW_DATA", str(home / "data"))
    monkeypatch.setenv("EXPENSE_REVIEW_CACHE", str(home / "cache"))
    monkeypatch.setenv("EXPENSE_REVIEW_CONFIG", str(home / "config"))
    monkeypatch.delenv("WORKSPACE", raising=False)
