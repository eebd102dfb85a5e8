"""Word lists that are data, not code: one TOML file a topic."""

from functools import cache
from pathlib import Path
from typing import Any

import tomli  # the compiled form of tomllib, three times as fast


@cache
def load(name: str) -> dict[str, Any]:
    return tomli.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
