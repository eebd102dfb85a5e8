"""Bring labels back to their figures, where a scan or a PDF has set them on other lines.

Each way gives the text anew, with every figure still on its own line, or None where it does not apply.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable

from auditcore.receipts.figures.currencies import currency_named
from auditcore.receipts.figures.labels import FAIR, read_label
from auditcore.receipts.page import CELL, Page, find_words

Way = Callable[[Page], str | None]
_LONGEST_LINE = 120
_MOST_TABLES = 20
_UNIT = r"(?:[a-z]{0,2}[$€£¥₹₩円]|[a-z]{2,3}\.?)"
_NUMBER = r"[0-9]{1,3}(?:[ ,.'][0-9]{3}){1,3}|[0-9]{0,9}"
_MONEY = (
    rf"[-(]?(?:(?P<unit>{_UNIT}) ?)?-?(?:(?:{_NUMBER})[.,][0-9][0-9]|(?<=[$€£¥₹₩])(?=[0-9])(?:{_NUMBER}))"
    rf"(?: ?{_UNIT}| ?[a-z*])?[-)]?"
)
_LAST_FIGURE = re.compile(rf"(?:^|(?<=[ :]))(?:{_MONEY}|^free|^included|^gratis) *$")
_ANY_FIGURE = re.compile(r"[0-9][.,][0-9][0-9](?![0-9]|\.[0-9]| ?%)")
_NUMERIC_CELL = re.compile(rf"(?:{_UNIT} ?)?-?[0-9][0-9.,']*(?: ?(?:%|[€£]))?")
_OPEN_HEADING = frozenset({"total", "amount", "net", "final"})


def labels_above(page: Page) -> str | None:
    """A block of labels and then a block of figures, or each figure one line below its label."""
    return _paired(page, range(page.text.count("\n"), -1, -1))


def labels_below(page: Page) -> str | None:
    return _paired(page, range(page.text.count("\n") + 1))


def _paired(page: Page, order: Iterable[int]) -> str | None:
    """A figure without a label waits for the next one in this order, and so displaces that label's own."""
    lower, lines = page.text.split("\n"), page.original.split("\n")
    waiting: deque[tuple[int, str]] = deque()
    moved: dict[int, str] = {}
    is_pairing = False
    for number in order:
        line = lower[number]
        cut = _figure_start(line)
        has_label = bool(find_words(line[:cut]))
        if len(line) > _LONGEST_LINE or (not has_label and re.search("[0-9]", line[:cut])):
            waiting.clear()
        elif cut < len(line) and not has_label:
            if is_pairing:
                waiting.clear()
            waiting.append((number, lines[number][cut:]))
            is_pairing = False
        elif has_label and waiting and (is_pairing or len(waiting) == 1 or not _heads_column(line)):
            if cut < len(line):
                waiting.append((number, lines[number][cut:]))
            target, figure = waiting.popleft()
            moved[number] = lines[number][cut:]
            moved[target] = f"{lines[number][:cut].rstrip()}  {figure}"
            is_pairing = True
    return "\n".join(moved.get(number, line) for number, line in enumerate(lines)) if moved else None


def _figure_start(line: str) -> int:
    match = _LAST_FIGURE.search(line) if len(line) <= _LONGEST_LINE else None
    if not match:
        return len(line)
    is_word = match["unit"] and not currency_named(match["unit"]) and match["unit"].rstrip(".") != "kr"
    return match.end("unit") if is_word else match.start()


def _heads_column(line: str) -> bool:
    label = read_label(line.strip())
    return label.tags == {"amount"} and not label.names and ":" not in line


def headings_above(page: Page) -> str | None:
    """A row of headings, one of them the total's, over a single row of figures."""
    lines = page.original.split("\n")
    rows = [(n, line) for n, line in enumerate(page.text.split("\n")) if line.strip(" -=_|+:")]
    tables = 0
    for (above, heading), (number, row), (_, following) in zip(
        rows, rows[1:], [*rows[2:], (0, "")], strict=False
    ):
        is_short = max(len(heading), len(row)) <= _LONGEST_LINE
        if is_short and (cells := _under_headings(heading, row)) and not _is_figures(following):
            lines[above], lines[number] = "", "  ".join(cells)
            if (tables := tables + 1) == _MOST_TABLES:
                break
    return "\n".join(lines) if tables else None


def _is_figures(row: str) -> bool:
    row = row[:_LONGEST_LINE]
    return len(_ANY_FIGURE.findall(row)) > 1 and all(len(word) <= 3 for word in find_words(row))


def _under_headings(heading: str, row: str) -> list[str]:
    if (
        not _ANY_FIGURE.search(row)
        or _ANY_FIGURE.search(heading)
        or any(len(word) > 3 for word in find_words(row))
    ):
        return []
    for headings in (CELL.findall(heading), _split_headings(heading)):
        labels = [read_label(each) for each in headings]
        if len(labels) < 2 or not any(each.role == "total" and each.strength >= FAIR for each in labels):
            continue
        for cells in (CELL.findall(row), _NUMERIC_CELL.findall(row)):
            if len(cells) == len(headings):
                pairs = zip(headings, cells, strict=True)
                return [f"{h}  {c}" for h, c in pairs if _ANY_FIGURE.search(c) and not _is_rate(h)]
    return []


def _is_rate(heading: str) -> bool:
    return "rate" in heading or ("%" in heading and not re.search("[0-9]", heading))


def _split_headings(heading: str) -> list[str]:
    """With single spaces only the words tell where a heading ends: "total ht total tva net a payer"."""
    headings: list[str] = []
    for word in heading.split():
        last, own = read_label(headings[-1] if headings else ""), read_label(word)
        both = read_label(f"{headings[-1]} {word}") if headings else own
        is_phrase = not (last.tags | own.tags) <= both.tags or both.names < last.names + own.names
        is_open = len(last.tags) == 1 and last.tags <= _OPEN_HEADING and last.tags != own.tags
        is_open |= not last.tags.isdisjoint({"included", "excluded"}) and "tax" in own.tags - last.tags
        if headings and (own.is_blank or last.is_blank or is_phrase or is_open):
            headings[-1] += f" {word}"
        else:
            headings.append(word)
    return headings
