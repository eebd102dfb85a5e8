"""What a sheet holds, told from its content: claims, a card statement, a staff list, rates, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from auditcore.errors import ColumnQuestion, InputError
from auditcore.model.packet import FileRole
from auditcore.packet.card_numbers import cards_in
from auditcore.packet.columns import values
from auditcore.packet.columns.roles import Roles, assign_roles, best_named
from auditcore.packet.columns.shorthand import is_instruction
from auditcore.packet.columns.titles import employee_in
from auditcore.packet.rates import holds_rates
from auditcore.packet.staff import staff_columns
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Cells, Grid, find_header, make_grid
from auditcore.packet.table.headers import header_strength, is_figure, role_scores, understand
from auditcore.packet.table.limits import HEADER_WITHIN
from auditcore.packet.table.words import has_word, quoted, spaced
from auditcore.text.money import read_amount

_BLANK_FORM = "it is a form that nobody filled in"
_WHAT_FOR = {"category", "merchant", "description", "notes", "attachment", "distance"}
_ONLY_CLAIMS_HAVE = ("attachment", "approval", "approver", "distance", "submitted", "nights", "attendees")


def role_of(sheet: Sheet) -> tuple[FileRole, str]:
    """What the sheet is taken for, and why. Only its top is looked at."""
    if not sheet.cells:
        return "unused", "it is empty"
    top = replace(sheet, lines=sheet.lines[: 2 * HEADER_WITHIN], cells=sheet.cells[: 2 * HEADER_WITHIN])
    if holds_rates(top):
        return "rates", "it gives rates for currencies"
    header_at = find_header(top)
    width = len(top.cells[header_at]) if header_at is not None else None
    top.cells = [cells[:width] for cells in top.cells]  # a row that is too long is its reader's to report
    try:
        grid = make_grid(top, header_at)
    except InputError as error:
        return "unused", error.problem
    roles = _roles(grid)
    _, *details = [column.header for column in staff_columns(grid).values()] or [""]
    if details and not _is_spending(roles) and not _lists_events(grid):
        return "staff list", f"it lists people with {quoted(details[0])}, and no expenses"
    if sheet.has_siblings and len(top.cells) == len(sheet.cells) and _is_unfilled(grid):
        return "unused", _BLANK_FORM
    return _kind_of_spending(sheet, grid, roles)


def claims_among(sheets: Sequence[Sheet], told: Mapping[Sheet, tuple[FileRole, str]]) -> list[Sheet]:
    """The sheets of claims in a file that is known to hold claims. Figures on the others are warned of."""
    if len(sheets) == 1:
        return list(sheets)
    roles = {sheet: role for sheet, (role, why) in told.items() if why != _BLANK_FORM}
    found = [sheet for sheet in roles if roles[sheet] == "claims"]
    found = [sheet for sheet in found if not _is_summary(sheet)] or found
    found = found or [sheet for sheet in roles if roles[sheet] == "card statement"]
    found = found or [max(sheets, key=_likeness_to_claims)]
    unread = [
        sheet
        for sheet in roles
        if sheet not in found and roles[sheet] in ("unused", "claims") and _has_spending(sheet)
    ]
    if not unread:
        return found
    names = ", ".join(quoted(sheet.key.rpartition("#")[2]) for sheet in unread)
    warning = (
        f"no claims were read from {names}. If there are any, put them under a header like this sheet's."
    )
    return [replace(found[0], warnings=[*found[0].warnings, warning]), *found[1:]]


def _is_unfilled(grid: Grid) -> bool:
    """A form's own rows hold only their numbers, a rate, zeros, an example and a line to sign on."""
    if not best_named(grid, "date") or not (best_named(grid, "amount") or best_named(grid, "distance")):
        return False
    open_ = [column for column in grid.columns if not column.name.says("rate") and not _counts_rows(column)]
    for row in range(len(grid.lines)):
        cells = [column[row] for column in open_ if column[row]]
        is_own = cells and ((row < 2 and is_instruction(cells)) or has_word(cells[0], "footer"))
        if not is_own and any(map(_is_entry, cells)):
            return False
    return True


def _counts_rows(column: Cells) -> bool:
    numbers = [cell for cell in column.texts() if is_figure(cell)]
    return column.place == 0 and bool(numbers) and numbers == [str(nth + 1) for nth in range(len(numbers))]


def _is_entry(cell: str) -> bool:
    amount = read_amount(cell)
    return bool(amount[0]) if amount else is_figure(cell)


def _is_summary(sheet: Sheet) -> bool:
    """Totals by person or by category, whatever the tab is called."""
    header = sheet.cells[find_header(sheet) or 0]
    roles = {role for cell in header for role in role_scores(cell)}
    amounts = [understand(cell) for cell in header if "amount" in role_scores(cell)]
    is_itemised = roles & (_WHAT_FOR - {"category"}) or roles >= {"date", "category"}
    is_by_kind = "date" in roles and any(map(values.is_kind_of_expense, header))
    return bool(amounts) and all(name.says("total") for name in amounts) and not (is_itemised or is_by_kind)


def _roles(grid: Grid) -> Roles:
    """Those that are plain; which of several columns is the amount can be asked later."""
    try:
        return assign_roles(grid, {})
    except ColumnQuestion as question:
        columns = [column for column in grid.columns if column.header in question.candidates]
        money = [column for column in columns if _may_be_the_amount(column, grid)]
        return assign_roles(grid, {"amount": money[0].header}) if money else {}
    except InputError:
        return {}


def _may_be_the_amount(column: Cells, grid: Grid) -> bool:
    """Not an estimate in a register of approvals, nor an odometer's reading in a logbook."""
    is_log = best_named(grid, "distance") and not values.share(column, values.is_money)
    is_other = column.name.says("part") or (is_log and "amount" not in role_scores(column.header))
    return values.TESTS["amount"](column) and not is_other


def _lists_events(grid: Grid) -> bool:
    """A register of approvals has names and approvers too."""
    named = [best_named(grid, role) for role in ("date", "description", "approver")]
    return all(named) and not best_named(grid, "grade")


def _is_spending(roles: Roles) -> bool:
    """A staff list may have a salary and a starting date."""
    if "amount" not in roles:
        return False
    is_named = roles["amount"].name.says("amount", "total", "claimed", "debit")
    return is_named or "merchant" in roles or ("date" in roles and not _WHAT_FOR.isdisjoint(roles))


def _kind_of_spending(sheet: Sheet, grid: Grid, roles: Roles) -> tuple[FileRole, str]:
    if "amount" not in roles:
        return "unused", "no column holds amounts"
    if sheet.has_siblings and has_word(sheet.name, "not_claims_tab"):
        return "unused", f"its tab is called {quoted(sheet.name)}"
    is_dated, is_named = "date" in roles, bool(roles.keys() & {"employee", "first_name", "id"})
    if is_dated + is_named + min(len(roles.keys() & _WHAT_FOR), 2) < 2 or not (is_dated or is_named):
        return "unused", "its rows do not say who spent what, or when"
    of_statement, of_claims = _signs_of_statement(sheet, grid, roles), _signs_of_claims(sheet, grid, roles)
    if is_dated and len(of_statement) > max(len(of_claims), not _is_bare(grid, roles)):
        return "card statement", f"it has {' and '.join(of_statement[:2])}"
    is_blank = not any(map(values.figure, roles["amount"].values))
    if is_blank and not ("date" in roles and values.share(roles["date"], values.is_date)):
        return "unused", "it is a form without any claim"
    paid = roles.get("converted", roles["amount"])
    return "claims", f"its rows are expenses, with their amounts under {quoted(paid.header)}"


def _is_bare(grid: Grid, roles: Roles) -> bool:
    """Nobody claims without giving a name or saying what for, so one sign of a statement is enough."""
    is_named = roles.keys() & {"employee", "first_name"} or employee_in(grid.titles) or "/" in grid.file[3:]
    return not is_named and len(roles.keys() & _WHAT_FOR) < 2


def _signs_of_statement(sheet: Sheet, grid: Grid, roles: Roles) -> list[str]:
    signs = [
        f"the column {quoted(each.header)}"
        for each in grid.columns
        if has_word(each.header, "statement_header")
    ]
    payee = roles.get("merchant") or roles.get("description")
    cells = [cell for column in grid.columns for cell in column.sample]
    tests = {
        "debits and credits": "credit" in roles or "sign" in roles,
        "charges written as negatives": values.share(roles["amount"], lambda cell: "-" in cell) > 0.5,
        "merchants in a bank's capitals": payee is not None and values.share(payee, str.isupper) > 0.6,
        "a repayment of the card": any(has_word(cell, "repayment") for cell in cells),
        "a card's number": "paid_by" not in roles and any(map(cards_in, cells + _titles(sheet, grid))),
        "a statement's title": any(has_word(cell, "statement_title") for cell in _titles(sheet, grid)),
        "a statement's name": has_word(_file_name(sheet), "statement_title"),
    }
    return signs + [sign for sign, holds in tests.items() if holds]


def _signs_of_claims(sheet: Sheet, grid: Grid, roles: Roles) -> list[str]:
    signs = [role for role in _ONLY_CLAIMS_HAVE if role in roles]
    signs += [role for role in ("paid_by", "company_card", "reimbursable") if role in roles]
    signs += [column.header for column in grid.columns if has_word(column.header, "claims_title")][:1]
    labels = *_titles(sheet, grid), _file_name(sheet)
    return signs + [label for label in labels if has_word(label, "claims_title")][:2]


def _file_name(sheet: Sheet) -> str:
    return spaced(PurePosixPath(sheet.file).stem)


def _titles(sheet: Sheet, grid: Grid) -> list[str]:
    return [sheet.name, *(cell for cells in grid.titles for cell in cells if cell)]


def _likeness_to_claims(sheet: Sheet) -> tuple[bool, float]:
    top = sheet.cells[:HEADER_WITHIN]
    return any(is_figure(cell) for cells in top for cell in cells), max(map(header_strength, top), default=0)


def _has_spending(sheet: Sheet) -> bool:
    """Whether a row has two figures, as a date and an amount are, or a figure among several words."""
    rows = ([cell for cell in cells if cell] for cells in sheet.cells[:HEADER_WITHIN])
    is_summary = has_word(sheet.name, "not_claims_tab")
    return not is_summary and any(len(cells) > 2 and any(map(is_figure, cells)) for cells in rows)
