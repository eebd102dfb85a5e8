"""A sheet as a table of claims: its columns' roles, the rows that are claims, and whose they are."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from auditcore.errors import InputError
from auditcore.model import Progress, no_progress
from auditcore.model.claims import InputChoices
from auditcore.packet.columns import people, values
from auditcore.packet.columns.amounts import find_credits
from auditcore.packet.columns.details import texts
from auditcore.packet.columns.form_roles import settle_form
from auditcore.packet.columns.paid import leave_out_paid
from auditcore.packet.columns.roles import (
    Roles,
    assign_roles,
    best_named,
    find_id_by_files,
    has_column,
    settle_statement,
)
from auditcore.packet.columns.shorthand import add_years, fill_down, skip_template_rows
from auditcore.packet.columns.skipping import skip_other_rows, skip_repayments, skip_unfinished
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Grid, find_header, make_grid
from auditcore.packet.table.words import quoted

_SHORT = "fewer cells than the header has; the last ones count as empty. Check that none is shifted."
_HIDDEN = "the row is hidden, and was read as a claim all the same. Delete or reject it if it is none."
_FORMULA = "a formula has not been calculated, so it has no value. Open the workbook and save it again."


@dataclass
class ClaimTable:
    file: str  # its path below in/
    key: str  # the same, with the tab where the workbook has several
    grid: Grid
    roles: Roles
    charges_are_negative: bool
    employees: list[str] = field(default_factory=list)
    links: dict[int, list[str]] = field(default_factory=dict)  # by line; paths below in/ where they are
    tab: str = ""
    ids_count_rows: bool = False
    why_paid: str = ""  # where all its rows were left out as paid already
    day_first: bool = False  # known once the claims are read

    def own_ids(self) -> list[str]:
        return [""] * len(self.grid.lines) if self.ids_count_rows else texts(self.grid, self.roles, "id")

    def employee_ids(self) -> Iterator[tuple[str, str]]:
        """Each with its row's employee."""
        column = best_named(self.grid, "employee_id")
        return zip(column.texts() if column else (), self.employees, strict=False)

    def attachment_cells(self) -> list[str]:
        """A row's links to files stand for its attachment cell."""
        cells = texts(self.grid, self.roles, "attachment")
        if not self.links:
            return cells
        rows = zip(self.grid.lines, cells, strict=True)
        return ["; ".join(self.links.get(line, ())) or cell for line, cell in rows]

    def warn(self, text: str, rows: Sequence[int] = ()) -> None:
        self.grid.warn(text, rows)


def claim_tables(
    sheets: Sequence[Sheet], choices: InputChoices, files: Collection[str], progress: Progress = no_progress
) -> list[ClaimTable]:
    """`files` are all paths below in/. Among several sheets, a chosen column holds for those that have it."""
    tables = []
    for sheet in sheets:
        columns = {
            role: header
            for role, header in choices.columns.items()
            if has_column(sheet, header) or not any(has_column(other, header) for other in sheets)
        }
        tables.append(claim_table(sheet, replace(choices, columns=columns), files, progress))
        _warn_of_rows(tables[-1])
    whys = leave_out_paid(sheets, [(table.grid, table.roles) for table in tables], choices.files)
    for table, why in zip(tables, whys, strict=True):
        table.why_paid = why
    _name_employees(sheets, tables, choices.employee)
    # Every form numbers its rows from 1, which tells no claim of the packet from another.
    counting = [table for table in tables if all(id_.isdigit() for id_ in table.own_ids() if id_)]
    counting = [table for table in counting if [id_.lstrip("0") for id_ in table.own_ids()[:1]] == ["1"]]
    for table in counting:
        table.ids_count_rows = len(counting) > 1
    return tables


def claim_table(
    sheet: Sheet,
    choices: InputChoices,
    files: Collection[str] = (),
    progress: Progress = no_progress,
    *,
    is_statement: bool = False,
) -> ClaimTable:
    if not sheet.cells:
        remedy = "Give it a header row with an amount column, then the claims"
        raise InputError(sheet.label, "the file is empty", remedy)
    grid = make_grid(sheet, find_header(sheet, list(choices.columns.values())), progress)
    roles = assign_roles(grid, choices.columns)
    find_id_by_files(grid, roles, choices.columns, files)
    if not sheet.is_plain:
        settle_form(grid, roles, choices.columns)
        skip_template_rows(grid, roles)
        add_years(grid, roles)
    skip_other_rows(grid, roles)
    skip_unfinished(grid)
    if not (sheet.is_plain or is_statement):
        fill_down(grid, roles)
    credits, charges_are_negative = find_credits(grid, roles, is_statement)
    skip_repayments(grid, roles, credits, is_statement)
    if is_statement or charges_are_negative or "credit" in roles or "sign" in roles:
        settle_statement(roles, choices.columns)
    table = ClaimTable(sheet.file, sheet.key, grid, roles, charges_are_negative, tab=sheet.name)
    table.links = _links(table, files) if sheet.marks.links else {}
    return table


def _links(table: ClaimTable, files: Collection[str]) -> dict[int, list[str]]:
    """A link that leads to no file of the packet is kept only where the row names no file otherwise."""
    cells = dict(zip(table.grid.lines, texts(table.grid, table.roles, "attachment"), strict=True))
    links: dict[int, list[str]] = {}
    for (line, _), link in sorted(table.grid.marks.links.items()):
        target = unquote(link).replace("\\", "/")
        target = target.removeprefix("file:///") if target.startswith("file:///.") else target
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(table.file), target))
        if beside in files:
            links.setdefault(line, []).append(beside)
        elif values.is_file_name(target) and not values.is_file_name(cells.get(line, "")):
            links.setdefault(line, []).append(target)
    return links


def _warn_of_rows(table: ClaimTable) -> None:
    grid, amount = table.grid, table.roles["amount"]
    if grid.header_line is None:
        grid.warn('there is no header row. Name the columns by number, as in --column "merchant=Column 3".')
    if not grid.lines:
        grid.warn("there are no claims under the header.")
    if table.charges_are_negative:
        grid.warn(
            f"most figures under {quoted(amount.header)} are negative, as on a bank statement, so they were "
            "read as charges and the positive ones as refunds. If they are refunds, say so in their "
            "description."
        )
    read = {column.place for column in table.roles.values()}
    formulas = {
        line for (line, place), text in grid.marks.uncalculated.items() if place in read and "=" in text[:1]
    }
    for lines, problem in (
        (grid.short_lines, _SHORT),
        (grid.marks.hidden_lines, _HIDDEN),
        (formulas, _FORMULA),
    ):
        if lines and (rows := [row for row, line in enumerate(grid.lines) if line in lines]):
            grid.warn(problem, rows)


def _name_employees(sheets: Sequence[Sheet], tables: list[ClaimTable], given: str | None) -> None:
    """A name that the user gives is that of a lone sheet's claimant; among several it only fills blanks."""
    for table in tables:
        table.employees = people.names_in_columns(table.grid, table.roles)
        if not any(table.employees) and (len(tables) > 1 or not given):
            table.employees = people.names_in_headings(table.grid)
    is_one_form = len(tables) == 1 and not given and not sheets[0].is_plain
    if (len(tables) > 1 or is_one_form) and not all(any(table.employees) for table in tables):
        named_after = people.names_of_sheets(sheets, [table.grid for table in tables])
        for table, (name, source) in zip(tables, named_after, strict=True):
            if not is_one_form or source == "foot":
                _name_after(table, name, source)
    for sheet, table in zip(sheets, tables, strict=True):
        if not (any(table.employees) or given or sheet.is_plain):
            _name_after_payees(table)
        _fill_blanks(table, given)


def _name_after_payees(table: ClaimTable) -> None:
    """Bookkeeping programs list an employee as the contact to be paid."""
    payee = table.roles.get("merchant")
    if payee and payee.name.says("payee") and values.are_people(payee):
        table.roles["employee"], table.employees = table.roles.pop("merchant"), payee.texts()
        table.warn(f"no column names the employee, so {quoted(payee.header)} was taken for it.")


def _name_after(table: ClaimTable, name: str, source: str) -> None:
    if name and table.employees and not any(table.employees):
        table.employees = [name] * len(table.employees)
        if " " not in name or source in ("file", "foot"):
            table.warn(f"no heading names the employee, so {quoted(name)} was taken from the {source}.")


def _fill_blanks(table: ClaimTable, given: str | None) -> None:
    if all(table.employees):
        return
    if given:
        table.employees = [name or given for name in table.employees]
    elif not any(table.employees):
        table.warn(
            "no column names the employee, so all claims count as one person's. "
            "Use --employee NAME or --column employee=HEADER."
        )
    else:
        table.warn(
            "the employee is blank; such claims count as one person's. Fill it in or use --employee NAME.",
            [row for row, name in enumerate(table.employees) if not name],
        )
