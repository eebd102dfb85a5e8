"""The policy's own text."""

from functools import lru_cache

from rich.text import Text

from auditcore.review.session import Session
from tui import look
from tui.widgets.pane import Content

SIGNS = {"enforced": ("✓", look.GOOD), "unchecked": ("?", look.WARN), "informational": ("·", look.QUIET)}


def source_pane(session: Session, first: int, last: int) -> Content:
    """With those lines lit, and each clause's status in the margin."""
    source, statuses = _lines(session.policy.text), dict[int, str]()

    def row(nth: int, _: int) -> Text:
        if not statuses:  # of clauses on one line, the one that needs most care shows
            order = ("informational", "enforced", "unchecked")
            for clause in sorted(session.audit.book.clauses, key=lambda each: order.index(each.status)):
                statuses.update(dict.fromkeys(range(clause.line, clause.end_line + 1), clause.status))
        sign, colour = SIGNS.get(statuses.get(nth + 1, ""), (" ", ""))
        return look.text((f"{sign} ", colour), source[nth][:5000].expandtabs(4))

    lines, title = (max(first - 1, 0), max(last - 1, 0)), session.packet.policy_name.rpartition("/")[2]
    lit = range(first - 1, last)
    return Content(title, len(source), row, lines, reveal=lines, indent=2, lit=lit, version=session.audit)


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.rstrip().split("\n")
