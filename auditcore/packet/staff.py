"""The staff list: who has which id, address, grade, manager and cost centre."""

from auditcore.errors import InputError
from auditcore.model.packet import Person
from auditcore.packet.card_numbers import card_column
from auditcore.packet.columns import values
from auditcore.packet.columns.roles import best_named
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Cells, Grid, find_header, make_grid
from auditcore.packet.table.headers import role_scores
from auditcore.packet.table.words import has_word, says_nothing, words_of

_LAYOUT = "Give it a header such as name,id,e-mail,grade,manager,cost centre"
# The roles whose column may hold each field, best first.
_ROLES = {
    "id": ("employee_id", "id"),
    "email": ("email",),
    "grade": ("grade", "category"),
    "manager": ("manager", "approver"),
    "cost_centre": ("cost_centre",),
}


def read_staff(sheet: Sheet) -> tuple[list[Person], list[str]]:
    """The people, and warnings on how they were read."""
    grid = make_grid(sheet, find_header(sheet)) if sheet.cells else None
    columns = staff_columns(grid) if grid else {}
    if grid is None or not columns:
        raise InputError(sheet.label, "no column of the staff list holds names", _LAYOUT)
    cells = {
        field: column.read(lambda cell: "" if _is_blank(cell) else cell) for field, column in columns.items()
    }
    cells["name"] = _whole_names(grid, columns["name"])
    cells["card"] = card_column(grid)
    people = [Person(**dict(zip(cells, row, strict=True))) for row in zip(*cells.values(), strict=True)]
    _warn_of_rows(grid, people)
    rows = zip(people, columns["name"].texts(), strict=True)
    listed = [
        person for person, cell in rows if _is_listed(person, cell == columns["name"].header, len(columns))
    ]
    return _with_managers_named(listed), grid.warnings


def _warn_of_rows(grid: Grid, people: list[Person]) -> None:
    if rows := [row for row, person in enumerate(people) if not person.name and person.email]:
        grid.warn("the row has no name, and was not used.", rows)
    if rows := [
        row for row, line in enumerate(grid.lines) if line in grid.short_lines and any(people[row][1:])
    ]:
        grid.warn("fewer cells than the header has. Check that none is shifted.", rows)


def staff_columns(grid: Grid) -> dict[str, Cells]:
    """By the field of a `Person`, the name first; none where no column holds names."""
    names = [column for column in grid.columns if "employee" in role_scores(column.header)]
    names = [column for column in names if values.TESTS["words"](column) and not values.are_codes(column)]
    whole = max(names, key=lambda column: role_scores(column.header)["employee"], default=None)
    name = whole or best_named(grid, "last_name")
    if name is None:
        return {}
    columns = {"name": name}
    for field, roles in _ROLES.items():
        column = next(filter(None, (best_named(grid, role) for role in roles)), None)
        columns |= {field: column} if column and column is not name else {}
    if "email" not in columns and (addresses := list(filter(_holds_own_addresses, grid.columns))):
        columns["email"] = addresses[0]
    return columns


def _holds_own_addresses(column: Cells) -> bool:
    return values.share(column, values.is_email) >= 0.8 and not column.name.says("manager")


def _whole_names(grid: Grid, name: Cells) -> list[str]:
    """A bare "Name" may be the whole name, or the other half beside "Vorname" or "Apellidos"."""
    first, last = (best_named(grid, half) or name for half in ("first_name", "last_name"))
    return list(map(_joined, first.texts(), last.texts()))


def _joined(given: str, family: str) -> str:
    shorter, longer = sorted((given, family), key=len)
    return longer if set(words_of(shorter)) <= set(words_of(longer)) else f"{given} {family}".strip()


def _is_blank(cell: str) -> bool:
    return says_nothing(cell) and not cell.istitle()  # "Nan" and "Na" are names


def _is_listed(person: Person, is_header: bool, column_count: int) -> bool:
    """Unlike the header again, "Total: 12" or "Exported on 2 March"."""
    is_alone = column_count > 1 and sum(map(bool, person)) <= 2
    is_remark = has_word(person.name, "total") or has_word(person.name, "footer") or ":" in person.name
    return bool(person.name) and not is_header and not (is_alone and is_remark)


def _with_managers_named(people: list[Person]) -> list[Person]:
    """A manager may be given by id or address."""
    names = {key.casefold(): person.name for person in people for key in (person.id, person.email) if key}
    return [
        person._replace(manager=names.get(person.manager.casefold(), person.manager)) for person in people
    ]
