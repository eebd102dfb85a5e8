"""Colours and signs, and the one way in which text reaches the screen."""

from collections.abc import Iterable

from rich.text import Text

from auditcore.text import one_line
from tui import actions

# Roles, to which the theme gives colours.
QUIET, ACCENT, GOOD, WARN, BAD, HOLD = "quiet", "accent", "good", "warn", "bad", "hold"
CURSOR, DECIDING_LINE, HINTED_LINE = "cursor", "deciding", "hinted"
HEADING, KEY = "bold", "bold accent"

NARROW = 110  # columns; on fewer, panes are stacked
ACTION_COLOURS = {"approve": GOOD, "reduce": WARN, "hold": HOLD, "reject": BAD}


def text(*parts: str | tuple[str, str], style: str = "") -> Text:
    """Parts, each plain or with its style. Nothing in them is markup, and control characters are dropped."""
    line = Text(style=style, no_wrap=True, end="")
    for part in parts:
        words, part_style = (part, "") if isinstance(part, str) else part
        line.append(one_line(words), part_style or None)
    return line


def lines(*rows: Text) -> Text:
    """One row of a pane that takes several lines."""
    return Text("\n", no_wrap=True, end="").join(rows)


def spread(left: Text, right: Text, width: int, indent: int = 0) -> Text:
    """With `right` at the right edge: on a line of its own, past the pane's indent, where both do not fit."""
    gap = width - left.cell_len - right.cell_len
    if gap > 1:
        return Text.assemble(left, " " * gap, right)
    return lines(left, Text.assemble(" " * (width - indent - right.cell_len), right))


def enter(words: str, colour: str = "") -> Text:
    """What Enter will do."""
    return text(("Enter → ", KEY), (words, f"bold {colour}"))


def key(action_id: str) -> tuple[str, str]:
    """The key of an action, as a part for `text`."""
    return actions.key(action_id), KEY


def quiet(*parts: str | tuple[str, str]) -> Text:
    return text(*parts, style=QUIET)


def blocks(*paragraphs: Iterable[Text]) -> list[Text]:
    """With an empty row between those that have any."""
    return [row for rows in map(list, paragraphs) if rows for row in (*rows, Text())][:-1]


def fit(words: str, width: int) -> str:
    """Exactly `width` cells, padded or cut with an ellipsis."""
    if len(words) <= width and words.isascii() and words.isprintable():
        return words.ljust(width)
    cut = Text(one_line(words[: 4 * max(width, 0)]))
    cut.truncate(max(width, 0), overflow="ellipsis", pad=True)
    return cut.plain if width > 0 else ""


def bar(done: int, total: int, width: int) -> Text:
    filled = width * done // total if total else width
    return text(("━" * filled, GOOD if done >= total else ACCENT), ("─" * (width - filled), QUIET))


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def moment(at: str) -> str:
    return at[:16].replace("T", " ")
