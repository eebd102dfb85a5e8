"""What a form says outside its table: whose claims these are, and in which currency."""

import re
from collections.abc import Iterator

from auditcore.packet.table.headers import is_figure, role_scores
from auditcore.text.money import read_currency

_LEAST_NAME_SCORE = 7  # "Name" does, "Project name" does not
# "Expense report for Dana Okafor", "Expense claim - Dana Okafor"
_TITLE_WITH_NAME = re.compile(
    r"(?i:(?:expenses?|claims?|reimbursements?)(?: report| claim| form| sheet)?(?: for| of| by|:| [-–—])) "
    r"([^\d,;:(|–—]+)"
)
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:january|february|march|april|may|june|july|august|september|october|november|december|month|week|"
    r"quarter|year|team|department|office|trip|travel|all|inc|ltd|llc|gmbh|group|company|report|review|export)\b"
)
_AMOUNTS_IN = re.compile(r"(?i)\b(?:amounts?|figures|values|prices|costs) (?:are )?in ([a-z$€£]{1,8})")


def employee_in(rows: list[list[str]]) -> str | None:
    """The name after a label such as "Employee:", or in a title such as "Expenses for Dana Okafor"."""
    named = [
        (role_scores(label).get("employee", 0), value)
        for label, value in _labelled(rows)
        if not is_figure(value) and value.strip("_. ")
    ]
    score, name = max(named, key=lambda pair: pair[0], default=(0, ""))
    if score >= _LEAST_NAME_SCORE:
        return name
    return next(filter(None, (_name_in_title(cell) for cells in rows for cell in cells)), None)


def currency_in_titles(rows: list[list[str]]) -> str | None:
    stated = [value for label, value in _labelled(rows) if "currency" in role_scores(label)]
    stated += [match[1] for cells in rows for cell in cells if (match := _AMOUNTS_IN.search(cell))]
    return next(filter(None, map(read_currency, stated)), None)


def _labelled(rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Labels and their values, in one cell ("Name: Dana") or in two."""
    for cells in rows:
        filled = [cell for cell in cells if cell]
        for cell, following in zip(filled, [*filled[1:], ""], strict=False):
            label, _, value = cell.partition(":")
            if value.strip():
                yield label, value.strip()
            elif following and ":" not in following:
                yield label, following


def _name_in_title(title: str) -> str | None:
    match = _TITLE_WITH_NAME.search(title[:200])
    if match is None:
        return None
    name = match[1].split(" - ")[0].strip()
    words = name.split()
    is_name = 2 <= len(words) <= 4 and words[0][0].isupper() and words[-1][0].isupper()
    return name if is_name and not _NOT_A_NAME.search(name) else None
