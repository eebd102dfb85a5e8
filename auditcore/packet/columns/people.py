"""Whose claims a table holds: from a column, a line above the header, or what the sheet is called."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from auditcore import vocabulary
from auditcore.packet.columns import values
from auditcore.packet.columns.details import texts
from auditcore.packet.columns.roles import Roles
from auditcore.packet.columns.skipping import HEADING
from auditcore.packet.columns.titles import employee_in
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Grid
from auditcore.packet.table.words import is_one_of, word_list, words_of

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_MOST_WORDS = 5


def names_in_columns(grid: Grid, roles: Roles) -> list[str]:
    if "first_name" not in roles:
        return texts(grid, roles, "employee")
    halves = list(zip(roles["first_name"].texts(), roles["last_name"].texts(), strict=True))
    joined = {pair: " ".join(pair).strip() for pair in set(halves)}
    return [joined[pair] for pair in halves]


def names_in_headings(grid: Grid, otherwise: Callable[[str], str] = lambda _: "") -> list[str]:
    """A name above the header holds until a heading further down gives another."""
    above = (otherwise(" ".join(cells)) for cells in reversed(grid.titles))
    starts, names = [0], [employee_in(grid.titles) or next(filter(None, above), "")]
    headings = [each for each in grid.skipped if each.reason == HEADING]
    bare = {each for each in headings if not names[0] and _is_bare_name(each.text)}
    for heading in headings:
        unlabelled = heading.text if len(bare) > 1 and heading in bare else otherwise(heading.text)
        if name := employee_in([heading.text.split(" | ")]) or unlabelled:
            starts.append(heading.line)
            names.append(name)
    return [names[bisect(starts, line) - 1] for line in grid.lines]


def _is_bare_name(heading: str) -> bool:
    return values.is_person(heading) and _name_in(heading) == heading


def names_of_sheets(sheets: Sequence[Sheet], grids: Sequence[Grid]) -> list[tuple[str, str]]:
    """For each sheet, the person that its tab, folder, file or title is named after, and which of these.

    A company's name may stand in any of them too, so the one that differs most from sheet to sheet leads.
    """
    paths = [PurePosixPath(sheet.file) for sheet in sheets]
    labels = {
        "tab": [sheet.name for sheet in sheets],
        "folder": [path.parent.name.removesuffix(".zip") for path in paths],
        "file": [path.stem for path in paths],
        "title": [next((cell for cells in grid.titles for cell in cells if cell), "") for grid in grids],
    }
    names = {source: list(map(_name_in, each)) for source, each in labels.items()}
    variety = {source: len(set(each) - {""}) for source, each in names.items()}
    sources = [
        source for source in names if variety[source] > 1 or names[source].count("") == len(sheets) - 1
    ]
    sources.sort(key=lambda source: (-variety[source], -sum(" " in name for name in names[source])))
    found = [
        next(((names[source][at], source) for source in sources if names[source][at]), ("", ""))
        for at in range(len(sheets))
    ]
    return [_at_foot(grid, *each) for grid, each in zip(grids, found, strict=True)]


def _at_foot(grid: Grid, name: str, source: str) -> tuple[str, str]:
    """The first name below the table is the claimant's, unless the sheet is named after somebody else."""
    below = [each.text.split(" | ") for each in grid.skipped if grid.lines and each.line > grid.lines[-1]]
    signed = next(filter(None, (employee_in([cells]) for cells in below)), "")
    is_same = not name or not set(words_of(name)).isdisjoint(words_of(signed))
    return (signed, "foot") if signed and is_same else (name, source)


def _name_in(label: str) -> str:
    """What is left of "Expenses_Okafor_June 2026 (1)". Alone beside a name, "June" is part of it."""
    words = _WORD.findall(label.replace("-", " ") if " " not in label else label)
    kept = [word for word in words if not _is_form_word(word)]
    is_bare = kept == words and len(words) == 2 and not _is_month(words[1]) and not re.search(r"\d", label)
    name = " ".join(kept if is_bare else [word for word in kept if not _is_month(word)])
    is_name = (
        len(name) > 1 and len(kept) <= _MOST_WORDS and (" " in name or not values.is_kind_of_expense(name))
    )
    return (name.title() if name.islower() else name) if is_name else ""


def _is_form_word(word: str) -> bool:
    folded = "".join(words_of(word))
    return is_one_of(word, "form_word") or folded.endswith(tuple(word_list("form_ending")))


def _is_month(word: str) -> bool:
    folded = "".join(words_of(word))
    months = (month for names in vocabulary.load("months").values() for month in names.split())
    return any(folded in (month, month[:3]) or folded == month[:4] == "sept" for month in months)
