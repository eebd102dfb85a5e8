"""The two bottom lines: what Enter will do, and the keys that matter now."""

from collections.abc import Sequence

from rich.text import Text

from tui import look


def key_name(key: str) -> str:
    return {" ": "space", "escape": "esc"}.get(key, key)


def keys_line(labels: Sequence[tuple[str, str]], has_help: bool, width: int) -> Text:
    """As many as fit; the last one, and the help that lists the rest, always do."""
    pairs = [(key_name(key), label) for key, label in labels if label]
    last = [("?", "help")] if has_help else []
    while len(pairs) > 1 and sum(len(key) + len(label) + 3 for key, label in pairs + last) - 2 > width:
        pairs.pop(0 if pairs[0][0] == "enter" else -2)  # the line above says what enter does
    return Text("  ").join(
        look.text((key, look.KEY), (f" {label}", look.QUIET)) for key, label in pairs + last
    )


def with_message(status: Text, keys: Text, message: Text, width: int) -> tuple[Text, Text]:
    """A message stands beside the status, or else covers the keys: the status must stay in sight."""
    if not message or message.cell_len > width:
        return status, keys
    gap = width - status.cell_len - message.cell_len
    if not status:
        return message, keys
    return (Text.assemble(status, " " * gap, message), keys) if gap > 1 else (status, message)
