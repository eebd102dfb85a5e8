"""How large an attachment may be, and the failure that stands for any file that gives no text."""

from typing import Literal, NamedTuple

from auditcore.model.receipts import Problem, Source

MOST_BYTES = 50 * 1024 * 1024
MOST_TEXT = 2 * 1024 * 1024
MOST_PAGES = 200
MOST_PIXELS = 100_000_000


class Text(NamedTuple):
    text: str
    source: Source


class NoText(Exception):
    """A file cannot be turned into text; it carries the problem to report."""

    def __init__(
        self, kind: Literal["invalid", "unread", "pending"], reason: str, source: Source = "text"
    ) -> None:
        super().__init__(reason)
        self.problem = Problem(kind, reason)
        self.source = source


def over_limit(limit: str, source: Source = "text") -> NoText:
    return NoText("unread", f"the file is over the limit of {limit}", source)


def check_length(characters: int, source: Source = "text") -> None:
    if characters > MOST_TEXT:
        raise over_limit("2 MB of text", source)
