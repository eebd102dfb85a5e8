"""Roles that a column's name leaves open, settled by the rest of the sheet."""

from collections.abc import Mapping

from auditcore.packet.columns import values
from auditcore.packet.columns.roles import Roles
from auditcore.packet.columns.titles import employee_in
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import words_of


def settle_form(grid: Grid, roles: Roles, choices: Mapping[str, str]) -> None:
    if "employee" in roles and "employee" not in choices and _names_others(roles["employee"], grid):
        names = roles.pop("employee")
        if "merchant" not in choices:
            roles.setdefault("merchant", names)
    free = [column for column in grid.columns if column not in roles.values()]
    texts = list(filter(values.is_free_text, free))
    if texts and not {"description", "notes"} & {*roles, *choices}:
        roles["description"] = max(texts, key=lambda each: len("".join(each.sample)))
        grid.note(roles["description"], "recognised by its values")
    is_open = "date" in roles and "submitted" not in {*roles, *choices}
    if entered := [column for column in free if is_open and _is_entered(column, roles["date"])]:
        roles["submitted"] = entered[0]
        grid.note(entered[0], "its dates follow the purchases")


def _names_others(column: Cells, grid: Grid) -> bool:
    """Under one person's name, a column of other names is who was paid."""
    owner = set(words_of(employee_in(grid.titles) or ""))
    is_open = bool(owner) and not column.name.says("employee", "person")
    return is_open and not values.share(column, lambda cell: owner.intersection(words_of(cell)))


def _is_entered(column: Cells, spent: Cells) -> bool:
    """The day on which a claim was captured, entered or reported."""
    name = column.name
    if not name.says("created", "report", "claimed") or name.says("start", "end", "paid", "approval"):
        return False
    gaps = ([(last - first).days for first, last in days] for days in values.day_pairs(spent, column))
    return any(each and min(each) >= 0 < max(each) for each in gaps) and values.TESTS["date"](column)
