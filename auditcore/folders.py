"""Where the user's own history and cache live."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("EXPENSE_REVIEW_DATA") or platformdirs.user_data_dir("expense-review"))


def cache_folder() -> Path:
    return Path(os.environ.get("EXPENSE_REVIEW_CACHE") or platformdirs.user_cache_dir("expense-review"))
