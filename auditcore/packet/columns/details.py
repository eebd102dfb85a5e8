"""The cells of a claim that are neither money, dates nor files."""

import re
from collections import defaultdict
from decimal import Decimal

from auditcore.packet.columns import values
from auditcore.packet.columns.numbers import read_numbers
from auditcore.packet.columns.roles import Roles
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import has_word, is_one_of, is_yes, quoted, says_nothing, words_of

_COUNT = re.compile(
    r"[+']?(\d{1,4})(?:[.,]0*)?(?:\s*[^\W\d_]+\.?)?(?:\s*[(:].*)?", re.DOTALL
)  # "3", "3 nights"
_BETWEEN_NAMES = re.compile(r"[,&+/]|\b(?:and|und|et|plus)\b")
_SEVERAL = re.compile(r"\b(\d{1,3})\b")  # "2 clients"
_GROUP = re.compile(
    r"(?i)\b(?:team|staff|group|clients|customers|guests|colleagues|others|various|all|see|et al)\b"
)
_DISTANCE_UNIT = re.compile(r"(?i)(?:(km|kms|kilomet(?:er|re)s?)|mi|miles?)\.?$")


def texts(grid: Grid, roles: Roles, role: str) -> list[str]:
    return roles[role].texts() if role in roles else [""] * len(grid.lines)


def approvals(grid: Grid, roles: Roles) -> list[str]:
    """A status that withholds approval wins; otherwise the approver's name says more."""
    statuses = texts(grid, roles, "approval")
    if "status" in roles:
        statuses = [own or general for own, general in zip(statuses, roles["status"].texts(), strict=True)]
    if "approver" not in roles:
        return statuses
    yields = {status: _yields_to_name(status) for status in set(statuses)}
    names = roles["approver"].read(lambda name: (name, not says_nothing(name)))
    return [
        name if not status or (is_name and yields[status]) else status
        for status, (name, is_name) in zip(statuses, names, strict=True)
    ]


def _yields_to_name(status: str) -> bool:
    is_given = (
        is_yes(status) or has_word(status, "approved") or has_word(status, "paid") or status[:1].isdigit()
    )
    return is_given and not has_word(status, "not_approved") and not is_one_of(status, "no")


def payers(grid: Grid, roles: Roles) -> tuple[list[str], list[bool]]:
    """Each row's "paid by" cell, and whether the company has paid already."""
    cells = texts(grid, roles, "paid_by")
    by_company = {
        cell: has_word(cell, "company_paid") and not has_word(cell, "employee_paid") for cell in set(cells)
    }
    paid = [by_company[cell] for cell in cells]
    if "company_card" in roles:
        paid = [either or card for either, card in zip(paid, roles["company_card"].read(is_yes), strict=True)]
    if "reimbursable" in roles:
        grid.note(roles["reimbursable"], '"no" means that the company has paid')
        refused = roles["reimbursable"].read(lambda cell: is_one_of(cell, "no"))
        paid = [either or card for either, card in zip(paid, refused, strict=True)]
    return cells, paid


def nights(grid: Grid, column: Cells) -> list[int | None]:
    def is_unreadable(cell: str) -> bool:
        return not _COUNT.fullmatch(cell) and not says_nothing(cell)

    if rows := column.rows_where(is_unreadable):
        grid.warn(f"{quoted(column[rows[0]])} is not a number of nights and was not used. Correct it.", rows)
    return column.read(_count)


def _count(cell: str) -> int | None:
    """Exports write 0 where a count does not apply."""
    match = _COUNT.fullmatch(cell)
    return (int(match[1]) or None) if match else None


def head_count(cell: str) -> int | None:
    """A number, or the people in a list such as "Ann, Bo and 2 clients"; None where it is open-ended."""
    if says_nothing(cell) or is_one_of(cell, "no") or _COUNT.fullmatch(cell):
        return _count(cell)
    text = re.sub(r"\([^()]*\)", "", cell[:2000])
    # Semicolons and line breaks leave the comma to "Okafor, Dana".
    parts = re.split(r"[;\n|]", text) if re.search(r"[;\n|]", text) else _BETWEEN_NAMES.split(text)
    people = 0
    for part in filter(words_of, parts):
        if several := _SEVERAL.search(part):
            people += int(several[1])
        elif _GROUP.search(part):
            return None
        else:
            people += 1
    return people or None


def distances(grid: Grid, roles: Roles, mark: str | None) -> tuple[list[Decimal | None], list[str | None]]:
    """Each row's distance and its unit, which the cell, a unit column or the header gives."""
    column = roles.get("distance")
    if column is None:
        return [None] * len(grid.lines), [None] * len(grid.lines)
    bare = Cells(
        column.header, [_DISTANCE_UNIT.sub("", cell).strip() for cell in column.values], column.codes
    )
    numbers = read_numbers(grid, bare, mark, like=[roles["amount"]])
    grid.notes.setdefault(column, []).extend(grid.notes.pop(bare, []))
    if rows := bare.rows_where(values.is_no_number):
        grid.warn(f"{quoted(column[rows[0]])} is not a distance and was not used. Write a number.", rows)
    lengths = [number[0] if number and number[0] > 0 and not number[1] else None for number in numbers]
    return lengths, [
        unit if length else None for length, unit in zip(lengths, _units(grid, column), strict=True)
    ]


def _units(grid: Grid, column: Cells) -> list[str | None]:
    usual = "km" if column.name.says("km") else "mile" if column.name.says("mile") else None
    units = column.read(_unit)
    for other in grid.columns:
        if other.sample and all(_DISTANCE_UNIT.match(cell) for cell in other.sample):
            units = [own or stated for own, stated in zip(units, other.read(_unit), strict=True)]
    return [unit or usual for unit in units]


def _unit(cell: str) -> str | None:
    match = _DISTANCE_UNIT.search(cell)
    return None if match is None else "km" if match[1] else "mile"


def categories(grid: Grid, roles: Roles, amounts: list[Decimal | None]) -> list[str]:
    """A form may have a column for each category instead; the one that holds the amount names it."""
    found = texts(grid, roles, "category")
    if "category" in roles or not roles["amount"].name.says("total", "gross"):
        return found
    holders: dict[int, list[str]] = defaultdict(list)  # of a kind of expense, whose tax may stand apart
    for column in grid.columns:
        is_category = column.name.meanings <= values.CATEGORY_MEANINGS
        if is_category and column not in roles.values() and len(column.rows_where(bool)) < len(found):
            for row, figure in enumerate(column.read(values.figure)):
                if figure and figure == amounts[row]:
                    found[row] = column.header
                elif figure and values.is_kind_of_expense(column.header):
                    holders[row].append(column.header)
    for row, (header, *others) in holders.items():
        found[row] = found[row] or ("" if others else header)
    return found
