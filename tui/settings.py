"""The reviewer's own settings.toml: a theme, and other keys."""

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from auditcore.errors import InputError, WriteError
from tui.actions import ACTIONS, DEFAULT_KEYS, actions_of

THEME_NAMES = ("dark", "light", "high-contrast")


class Settings(NamedTuple):
    theme: str
    keys: dict[str, str]  # by action id


def settings_file() -> Path:
    folder = os.environ.get("EXPENSE_REVIEW_CONFIG") or user_config_path("expense-review", appauthor=False)
    return Path(folder, "settings.toml")


def read_settings() -> Settings:
    file = settings_file()
    try:
        given = tomllib.loads(_text(file))
    except (OSError, ValueError) as error:
        raise InputError(file, f"cannot be read ({error})", "Mend it as UTF-8 TOML, or remove it") from None
    theme, keys = given.pop("theme", THEME_NAMES[0]), _flat(given.pop("keys", {}))
    if given:
        raise InputError(file, f'has no setting called "{min(given)}"', "The settings are theme and [keys]")
    if theme not in THEME_NAMES:
        raise InputError(file, f'names no theme: "{theme}"', f"Choose from {', '.join(THEME_NAMES)}")
    for action_id, chosen in keys.items():
        if action_id not in DEFAULT_KEYS or not (isinstance(chosen, str) and chosen.strip()):
            remedy = 'Name an action and its keys, such as review.approve = "+"'
            raise InputError(file, f'has a line for "{action_id}" that cannot be used', remedy)
    _refuse_clashes(file, keys)
    return Settings(theme, keys)


def save_theme(name: str) -> None:
    import tomlkit

    from auditcore.files import write_together

    file = settings_file()
    try:
        document = tomlkit.parse(_text(file))
    except (OSError, ValueError) as error:
        raise WriteError(file, error) from None
    document["theme"] = name
    write_together({file: tomlkit.dumps(document).encode()})


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig") if file.exists() else ""


def _flat(table: Any, prefix: str = "") -> dict[str, Any]:
    """TOML reads `review.approve` as a table within a table."""
    if not isinstance(table, dict):
        return {prefix.rstrip(".") or "keys": table}
    return {
        path: keys for name, each in table.items() for path, keys in _flat(each, f"{prefix}{name}.").items()
    }


def _refuse_clashes(file: Path, chosen: dict[str, str]) -> None:
    for page in ACTIONS:
        keys = {each: set(chosen.get(each, DEFAULT_KEYS[each]).split()) for each in actions_of(page)}
        for action_id in sorted(chosen.keys() & keys.keys()):
            for other in sorted(keys.keys() - {action_id}):
                if shared := keys[action_id] & keys[other]:
                    problem = f'gives "{min(shared)}" to both {action_id} and {other}'
                    raise InputError(file, problem, "Give one of them another key")
