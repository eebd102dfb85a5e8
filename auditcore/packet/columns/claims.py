"""The claims in the rows of a packet's tables."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat

from auditcore.model import Progress, no_progress
from auditcore.model.claims import ROLES, Claim, Column, InputChoices, SkippedRow, Table
from auditcore.model.receipts import Receipt
from auditcore.packet.columns import details
from auditcore.packet.columns.allowances import with_allowances
from auditcore.packet.columns.amounts import Money, read_money
from auditcore.packet.columns.dates import proved_orders, read_dates
from auditcore.packet.columns.roles import HELPS, best_named
from auditcore.packet.columns.tables import ClaimTable
from auditcore.packet.columns.titles import field_in
from auditcore.packet.table.grid import Cells, Receipts
from auditcore.packet.table.limits import PROGRESS_EVERY, check_rows
from auditcore.packet.table.sheet import PLAIN_FILES
from auditcore.text.dates import read_date

Files = tuple[str, ...]
Fields = dict[str, Iterable[object]]  # by the name of a claim's field, its value in each row

_TEXT_ROLES = ("merchant", "description", "notes", "city", "trip", "cost_centre", "account", "email")


def read_claims(
    tables: Sequence[ClaimTable],
    choices: InputChoices,
    files: Sequence[Files],
    offered: Sequence[Files],
    receipts: Receipts,
    progress: Progress = no_progress,
) -> tuple[list[Claim], Table, list[str]]:
    """The claims, how they were read, and warnings. `files`, `offered` and `receipts` span all tables."""
    check_rows("in/", len(files))
    others = tuple(dict.fromkeys(column.header for table in tables for column in _other_columns(table)))
    orders = {
        order for table in tables if "date" in table.roles for order in proved_orders(table.roles["date"])
    }
    claims: list[Claim] = []
    converted_currencies: list[str | None] = []
    for table in tables:
        rows = slice(len(claims), len(claims) + len(table.grid.lines))
        shown = partial(_receipts_of, receipts, rows)
        money = read_money(table.grid, table.roles, choices.decimal_mark, shown, table.charges_are_negative)
        converted_currencies.append(money.converted_currency)
        fields = _fields(table, choices, money, rows.start) | _others(table, others)
        fields |= read_date_columns(table, choices, money, shown, orders if len(tables) > 1 else set())
        fields |= _form_fields(table) | {"files": files[rows], "offered_files": offered[rows]}
        fields["file"] = repeat(table.key if len(tables) > 1 else "")
        made = _claims(fields)
        while batch := list(islice(made, PROGRESS_EVERY)):
            claims += batch
            progress("Preparing claims", len(claims), len(files))
        if table.file.lower() not in PLAIN_FILES:
            claims[rows] = with_allowances(claims[rows], table)
    warnings = [warning for table in tables for warning in table.grid.warnings]
    return claims, _summary(tables, others, next(filter(None, converted_currencies), None)), warnings


def _receipts_of(receipts: Receipts, rows: slice) -> Sequence[Receipt | None]:
    return receipts()[rows]


def _claims(fields: Fields) -> Iterator[Claim]:
    columns = (
        fields[name] if name in fields else repeat(Claim._field_defaults[name]) for name in Claim._fields
    )
    return map(Claim._make, zip(*columns, strict=False))


def _fields(table: ClaimTable, choices: InputChoices, money: Money, claims_before: int) -> Fields:
    grid, roles, ids = table.grid, table.roles, table.own_ids()
    fields: Fields = {role: roles[role].texts() for role in _TEXT_ROLES if role in roles}
    fields["paid_by"], fields["company_paid"] = details.payers(grid, roles)
    fields["distance"], fields["distance_unit"] = details.distances(grid, roles, choices.decimal_mark)
    if "nights" in roles:
        fields["nights"] = details.nights(grid, roles["nights"])
    if "attendees" in roles:
        fields["attendees"] = roles["attendees"].read(details.head_count)
    return fields | {
        "line": grid.lines,
        "receipt_id": [id_ or f"row-{number}" for number, id_ in enumerate(ids, claims_before + 1)],
        "has_own_id": map(bool, ids),
        "employee": table.employees,
        "category": details.categories(grid, roles, money.amounts),
        "amount": money.amounts,
        "amount_cell": money.cells,
        "currency": money.currencies,
        "converted": money.converted,
        "rate": money.rates,
        "attachment_cell": details.texts(grid, roles, "attachment"),
        "approval": details.approvals(grid, roles),
        "attendees_cell": details.texts(grid, roles, "attendees"),
    }


def _other_columns(table: ClaimTable) -> list[Cells]:
    return [each for each in table.grid.columns if each not in table.roles.values() and any(each.values)]


def _others(table: ClaimTable, headers: tuple[str, ...]) -> Fields:
    own = {column.header: column.texts() for column in _other_columns(table)}
    cells = [own.get(header) or repeat("") for header in headers]
    return {"others": zip(*cells, strict=False)} if headers else {}


def _form_fields(table: ClaimTable) -> Fields:
    """What a form says once above its header, where another table has a column."""
    fields: Fields = {}
    for role in ("employee_id", "grade", "manager"):
        if column := best_named(table.grid, role):
            fields[role] = column.texts()
    for role in ("employee_id", "grade", "manager", "email", "cost_centre", "submitted"):
        if role not in fields and (found := _form_field(table, role)):
            fields[role] = repeat(read_date(found[1], table.day_first) if role == "submitted" else found[1])
    return fields


def _form_field(table: ClaimTable, role: str) -> tuple[str, str] | None:
    is_form = role not in table.roles and table.file.lower() not in PLAIN_FILES
    found = field_in(table.grid.titles, role) if is_form else None
    return None if found and role == "submitted" and not read_date(found[1], True) else found


def read_date_columns(
    table: ClaimTable, choices: InputChoices, money: Money, receipts: Receipts, orders_elsewhere: set[bool]
) -> dict[str, list[datetime.date | None]]:
    """The date and the submitted date, where the table has them."""
    grid, dates = table.grid, {}
    currencies = Counter(filter(None, money.currencies)).most_common(1)
    currency = money.converted_currency or (currencies[0][0] if currencies else "$")
    has_commas = any("decimal comma" in note for note in grid.notes.get(table.roles["amount"], ()))
    table.day_first = has_commas or currency not in ("$", "USD")
    settled = choices.day_first
    if settled is None and len(orders_elsewhere) == 1:
        (settled,) = orders_elsewhere
    for role in ("date", "submitted"):
        if column := table.roles.get(role):
            # One packet has one order, unless a column proves otherwise.
            order = choices.day_first if proved_orders(column) else settled
            shown = receipts if role == "date" else tuple
            dates[role], settled = read_dates(grid, column, order, shown, table.day_first)
            table.day_first = table.day_first if settled is None else settled
    return dates


def _summary(tables: Sequence[ClaimTable], others: tuple[str, ...], converted_currency: str | None) -> Table:
    columns = {table.key: _columns(table) for table in tables}
    if len(tables) == 1:
        grid = tables[0].grid
        return Table(
            grid.file, columns[tables[0].key], others, tuple(sorted(grid.skipped)), converted_currency
        )
    distinct = {column[:2]: column for each in columns.values() for column in each}
    skipped = tuple(
        SkippedRow(line, f"{reason}, in {table.key}", text)
        for table in tables
        for line, reason, text in sorted(table.grid.skipped)
    )
    absent = {key: frozenset(ROLES) - {column.role for column in each} for key, each in columns.items()}
    name = f"{len(tables):,} sheets of claims"
    return Table(name, tuple(distinct.values()), others, skipped, converted_currency, absent)


def _columns(table: ClaimTable) -> tuple[Column, ...]:
    columns = []
    for column in table.grid.columns:
        roles = [role.split()[0] for role, holder in table.roles.items() if holder is column]
        notes = list(table.grid.notes.get(column, ()))
        if not notes and roles and roles[0] in HELPS:
            notes = [roles[0].replace("_", " ")]
        columns += [
            Column(column.header, HELPS.get(role, role) or None, "; ".join(notes)) for role in roles or [""]
        ]
    if found := _form_field(table, "submitted"):
        columns.append(Column(found[0], "submitted", "from above the header"))
    return tuple(columns)
