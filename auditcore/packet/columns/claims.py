"""From the claims file's bytes to claims, in two steps: their attachments are found in between."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, repeat

from auditcore.errors import InputError
from auditcore.model import Progress
from auditcore.model.claims import Claim, Column, InputChoices, Table
from auditcore.packet.columns import details
from auditcore.packet.columns.amounts import Money, find_credits, read_money
from auditcore.packet.columns.dates import read_dates
from auditcore.packet.columns.roles import HELPS, Roles, assign_roles, find_id_by_files, settle_statement
from auditcore.packet.columns.skipping import skip_other_rows, skip_repayments
from auditcore.packet.files import Matches
from auditcore.packet.table.grid import Grid, Receipts, find_header, make_grid
from auditcore.packet.table.limits import PROGRESS_EVERY
from auditcore.packet.table.rows import read_rows
from auditcore.text.dates import date_order

_STAGE = "Preparing claims"
_TEXT_ROLES = ("merchant", "description", "notes", "city", "trip", "cost_centre", "account", "email")


@dataclass
class Sheet:
    """The rows that are claims, and the role of each column."""

    grid: Grid
    roles: Roles
    charges_are_negative: bool
    day_first: bool = False  # known once the claims are read

    def own_ids(self) -> list[str]:
        return details.texts(self.grid, self.roles, "id")


def read_sheet(
    file: str, data: bytes, reading: InputChoices, files: Iterable[str], progress: Progress
) -> Sheet:
    rows = read_rows(file, data, progress)
    if not rows.cells:
        raise InputError(
            file, "the file is empty", "Give it a header row with an amount column, then the claims"
        )
    grid = make_grid(file, rows, find_header(rows, list(reading.columns.values())), progress)
    del rows
    roles = assign_roles(grid, reading.columns)
    find_id_by_files(grid, roles, reading.columns, files)
    skip_other_rows(grid, roles)
    credits, charges_are_negative = find_credits(grid, roles)
    skip_repayments(grid, roles, credits)
    if charges_are_negative or "credit" in roles or "sign" in roles:
        settle_statement(roles, reading.columns)
    if grid.header_line is None:
        grid.warn('there is no header row. Name the columns by number, as in --column "merchant=Column 3".')
    if not grid.lines:
        grid.warn("there are no claims under the header.")
    if short := [row for row, line in enumerate(grid.lines) if line in grid.short_lines]:
        grid.warn(
            "fewer cells than the header has; the last ones count as empty. Check that none is shifted.",
            short,
        )
    return Sheet(grid, roles, charges_are_negative)


def read_claims(
    sheet: Sheet, reading: InputChoices, matches: Matches, receipts: Receipts, progress: Progress
) -> tuple[list[Claim], Table]:
    grid, roles, size = sheet.grid, sheet.roles, len(sheet.grid.lines)
    money = read_money(grid, roles, reading.decimal_mark, receipts, sheet.charges_are_negative)
    progress(_STAGE, 0, size)
    others = [column for column in grid.columns if column not in roles.values() and any(column.values)]
    ids = sheet.own_ids()
    fields: dict[str, Iterable[object]] = {role: details.texts(grid, roles, role) for role in _TEXT_ROLES}
    fields |= _dates(sheet, reading, money, receipts)
    fields["paid_by"], fields["company_paid"] = details.payers(grid, roles)
    fields["distance"], fields["distance_unit"] = details.distances(grid, roles, reading.decimal_mark)
    fields |= {
        "line": grid.lines,
        "receipt_id": [id_ or f"row-{number}" for number, id_ in enumerate(ids, 1)],
        "has_own_id": map(bool, ids),
        "employee": details.employees(grid, roles, reading),
        "category": details.categories(grid, roles, money.amounts),
        "amount": money.amounts,
        "amount_cell": money.cells,
        "currency": money.currencies,
        "converted": money.converted,
        "rate": money.rates,
        "attachment_cell": details.texts(grid, roles, "attachment"),
        "files": matches.files,
        "offered_files": matches.offered,
        "approval": details.approvals(grid, roles),
        "attendees_cell": details.texts(grid, roles, "attendees"),
    }
    if "nights" in roles:
        fields["nights"] = details.nights(grid, roles["nights"])
    if "attendees" in roles:
        fields["attendees"] = roles["attendees"].read(details.head_count)
    if others:
        fields["others"] = zip(*(column.texts() for column in others), strict=True)
    columns = (
        fields[name] if name in fields else repeat(Claim._field_defaults[name]) for name in Claim._fields
    )
    rows = map(Claim._make, zip(*columns, strict=False))
    claims: list[Claim] = []
    while batch := list(islice(rows, PROGRESS_EVERY)):
        claims += batch
        progress(_STAGE, len(claims), size)
    headers = tuple(column.header for column in others)
    return claims, Table(
        grid.file, _columns(sheet), headers, tuple(sorted(grid.skipped)), money.converted_currency
    )


def _dates(
    sheet: Sheet, reading: InputChoices, money: Money, receipts: Receipts
) -> dict[str, list[datetime.date | None]]:
    """The date and the submitted date, where the file has them."""
    grid, dates = sheet.grid, {}
    currencies = Counter(filter(None, money.currencies)).most_common(1)
    currency = money.converted_currency or (currencies[0][0] if currencies else "$")
    has_commas = any("decimal comma" in note for note in grid.notes.get(sheet.roles["amount"], ()))
    sheet.day_first = has_commas or currency not in ("$", "USD")
    settled = reading.day_first
    for role in ("date", "submitted"):
        if column := sheet.roles.get(role):
            # One file has one order, unless a column proves otherwise.
            is_proved = any(date_order(cell) in ("day", "month") for cell in column.values)
            order = reading.day_first if is_proved else settled
            dates[role], settled = read_dates(
                grid, column, order, receipts if role == "date" else tuple, sheet.day_first
            )
            sheet.day_first = sheet.day_first if settled is None else settled
    return dates


def _columns(sheet: Sheet) -> tuple[Column, ...]:
    columns = []
    for column in sheet.grid.columns:
        roles = [role for role, holder in sheet.roles.items() if holder is column]
        notes = list(sheet.grid.notes.get(column, ()))
        if not notes and roles and roles[0] in HELPS:
            notes = [roles[0].replace("_", " ")]
        for role in roles or [""]:
            columns.append(Column(column.header, HELPS.get(role, role) or None, "; ".join(notes)))
    return tuple(columns)
