"""What a form says outside its table: whose claims these are, in which currency, and when they came."""

import re
from collections.abc import Iterator

from auditcore.packet.table.headers import is_figure, role_scores, understand
from auditcore.text.money import read_currency

_LEAST_NAME_SCORE = 7  # "Name" does, "Project name" does not
# "Expense report for Dana Okafor", "Expense claim - Dana Okafor"
_TITLE_WITH_NAME = re.compile(
    r"(?i:(?:expenses?|claims?|reimbursements?)(?: report| claim| form| sheet)?(?: \w+ 20\d\d)?"
    r"(?: for| of| by|:| [-–—])) "
    r"([^\d,;:(|–—]+)"
)
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:january|february|march|april|may|june|july|august|september|october|november|december|month|week|"
    r"quarter|year|team|department|office|trip|travel|all|inc|ltd|llc|gmbh|group|company|report|review|export)\b"
)
_AMOUNTS_IN = re.compile(
    r"(?i)\b(?:amounts?|figures|values|prices|costs|beträge|bedragen|montants|importes|importi|valores|belopp)"
    r" (?:are )?(?:in|en|em|i) ([a-z$€£]{1,8})"
)
_OWN_LABEL = re.compile(r"\D*:")  # unlike the colon in a time of day


def employee_in(rows: list[list[str]]) -> str | None:
    """The name after a label such as "Employee:", or in a title such as "Expenses for Dana Okafor"."""
    fields = [(label, value) for label, value in _labelled(rows) if not is_figure(value)]
    first, last = (_best(fields, half, 5) for half in ("first_name", "last_name"))
    name = _best(fields, "employee", _LEAST_NAME_SCORE)
    if (first and last) or (name and (first or last)):  # "Nom" beside "Prénom" is the other half
        return f"{first or name} {last or name}"
    name = name or next((value for label, value in fields if understand(label).meanings == {"payee"}), None)
    return name or next(filter(None, (_name_in_title(cell) for cells in rows for cell in cells)), None)


def field_in(rows: list[list[str]], role: str) -> tuple[str, str] | None:
    """The label that names the role, such as "Date submitted:", and its value."""
    fields = [(label, value) for label, value in _labelled(rows) if role in role_scores(label)]
    return max(fields, key=lambda field: role_scores(field[0])[role], default=None)


def currency_in_titles(rows: list[list[str]]) -> str | None:
    stated = [value for label, value in _labelled(rows) if "currency" in role_scores(label)]
    stated += [match[1] for cells in rows for cell in cells if (match := _AMOUNTS_IN.search(cell))]
    return next(filter(None, map(read_currency, stated)), None)


def _best(fields: list[tuple[str, str]], role: str, least: int) -> str | None:
    scored = [(role_scores(label).get(role, 0), value) for label, value in fields]
    score, value = max(scored, key=lambda pair: pair[0], default=(0, ""))
    return value if score >= least else None


def _labelled(rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Labels and their values: in one cell ("Name: Dana"), side by side, or one above the other."""
    for cells, below in zip(rows, [*rows[1:], []], strict=False):
        filled = [cell.replace("：", ":") for cell in cells if cell]
        if sum(map(_is_label, filled)) > len(filled) / 2 > 0.5 and not any(map(_is_label, below)):
            pairs = list(zip(cells, below, strict=False))
        else:
            pairs = list(zip(filled, [*filled[1:], ""], strict=False))
        for cell, following in pairs:
            label, _, value = cell.partition(":")
            value = value.strip() or ("" if _OWN_LABEL.match(following) else following)
            if value.strip("_. "):
                yield label, value


def _is_label(cell: str) -> bool:
    label, _, value = cell.partition(":")
    name = understand(label)
    return bool(name.meanings) and not name.unknown_words and not value.strip() and not is_figure(cell)


def _name_in_title(title: str) -> str | None:
    match = _TITLE_WITH_NAME.search(title[:200])
    if match is None:
        return None
    name = match[1].split(" - ")[0].strip()
    words = name.split()
    is_name = 2 <= len(words) <= 4 and words[0][0].isupper() and words[-1][0].isupper()
    return name if is_name and not _NOT_A_NAME.search(name) else None
