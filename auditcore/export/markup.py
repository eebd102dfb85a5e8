"""HTML in which a plain string is always text."""

import html
from collections.abc import Sequence

from auditcore.text import one_line


class Html(str):
    """Markup of our own."""


def tag(name: str, /, *content: str, style: str = "", **attributes: str) -> Html:
    """`style` is a class of the style sheet."""
    attributes |= {"class": style} if style else {}
    opening = "".join(f' {key}="{html.escape(one_line(value))}"' for key, value in attributes.items())
    inside = "".join(part if isinstance(part, Html) else html.escape(one_line(part)) for part in content)
    return Html(f"<{name}{opening}>" if name == "img" else f"<{name}{opening}>{inside}</{name}>")


def table(
    rows: Sequence[Sequence[str]],
    header: Sequence[str] = (),
    figures: int = 0,
    totals: Sequence[Sequence[str]] = (),
) -> Html:
    """The last `figures` columns are set right. Without a header, each row's first cell is its label."""

    def row(cells: Sequence[str], headings: int, style: str = "") -> Html:
        styles = [""] * (len(cells) - figures) + ["figure"] * figures
        parts = (
            tag("th" if at < headings else "td", cell, style=styles[at]) for at, cell in enumerate(cells)
        )
        return tag("tr", *parts, style=style)

    top = [tag("thead", row(header, len(header)))] if header else []
    body = [*(row(cells, 0 if header else 1) for cells in rows), *(row(cells, 1, "sum") for cells in totals)]
    return tag("table", *top, *body, style="" if header else "facts")
