"""Claims that their own sheet calls paid: by its name, or by a record of the payment in their rows."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePosixPath
from typing import NamedTuple

from auditcore.packet.columns import values
from auditcore.packet.columns.roles import Roles
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import has_word, is_one_of, is_yes, quoted, spaced, words_of
from auditcore.text.dates import month_number, read_date
from auditcore.text.money import read_amount

_BETWEEN_PARTS = re.compile(r"[/,(|–—]| - ")


class PaidRows(NamedTuple):
    rows: Sequence[int]
    why: str
    is_sure: bool = True  # else it may be the employee who paid


def leave_out_paid(
    sheets: Sequence[Sheet], tables: Sequence[tuple[Grid, Roles]], chosen: Mapping[str, str]
) -> list[str]:
    """Skip the paid rows, or warn of those that stay. Returns why each table was left out whole, or "".

    Where all is paid, a past month is being audited, so nothing is skipped.
    """
    found = [_paid(sheet, *table) for sheet, table in zip(sheets, tables, strict=True)]
    is_whole = [len(paid.rows) == len(grid.lines) for paid, (grid, _) in zip(found, tables, strict=True)]
    has_others = not all(whole and paid.is_sure for whole, paid in zip(is_whole, found, strict=True))
    gone: set[tuple[datetime.date, Decimal]] = set()
    for sheet, (grid, roles), (rows, why, is_sure), whole in zip(
        sheets, tables, found, is_whole, strict=True
    ):
        stays = chosen.get(sheet.file) == "claims" or (sheet.is_plain and not whole)
        if rows and is_sure and has_others and not stays:
            remedy = "change that, or take the file for claims on the page of files (F)"
            grid.warn(f"left out as paid already, since {why}. If they are still due, {remedy}.", rows)
            gone.update(key for row in rows for key in _purchase(roles, row))
            grid.skip(dict.fromkeys(rows, "paid already"))
        elif rows:
            remedy = "They were read as claims; reject or remove those that were paid."
            grid.warn(f"these may have been paid already, since {why}. {remedy}", rows)
    for grid, roles in tables if gone else ():
        _warn_of_twins(grid, roles, gone)
    return ["" if grid.lines else paid.why for paid, (grid, _) in zip(found, tables, strict=True)]


def _warn_of_twins(grid: Grid, roles: Roles, paid: set[tuple[datetime.date, Decimal]]) -> None:
    if rows := [row for row in range(len(grid.lines)) if not paid.isdisjoint(_purchase(roles, row))]:
        grid.warn("the date and amount are those of a paid claim. Reject it if it is the same.", rows)


def _purchase(roles: Roles, row: int) -> set[tuple[datetime.date, Decimal]]:
    """In both orders of day and month, which are not settled yet."""
    amount, cell = read_amount(roles["amount"][row]), roles["date"][row] if "date" in roles else ""
    return {(date, amount[0]) for order in (True, False) if amount and (date := read_date(cell, order))}


def _paid(sheet: Sheet, grid: Grid, roles: Roles) -> PaidRows:
    if grid.lines and (label := next(_paid_labels(sheet, grid), None)):
        return PaidRows(range(len(grid.lines)), f"it is called {quoted(label)}")
    taken = [roles.get(role) for role in ("date", "submitted", "amount", "converted")]
    records = [_record(column, roles) for column in grid.columns if column not in taken]
    found = [record for record in records if record and record.rows]
    return max(found, key=lambda paid: (paid.is_sure, len(paid.rows)), default=PaidRows((), ""))


def _paid_labels(sheet: Sheet, grid: Grid) -> Iterator[str]:
    """A line above the header may be an instruction, so all its words must be known."""
    path = PurePosixPath(sheet.file)
    for name in (sheet.name, path.stem, *path.parent.parts):
        if _says_paid(spaced(name), is_title=False):
            yield name
    for title, *others in filter(None, (list(filter(None, cells)) for cells in grid.titles)):
        if not others and not title.endswith(":") and _says_paid(title, is_title=True):
            yield title


def _says_paid(label: str, is_title: bool) -> bool:
    """ "Claims paid in February", unlike "Paid in cash", "Paid media" and "To be paid"."""
    if not has_word(label, "paid_out") or has_word(label, "not_paid_out"):
        return False
    for words in map(words_of, _BETWEEN_PARTS.split(label)):
        for at, word in enumerate(words):
            beside = words[at + 1 :] + words[:at] * is_title
            if is_one_of(word, "paid_out") and all(map(_says_when, beside)):
                return True
    return False


def _says_when(word: str) -> bool:
    is_known = is_one_of(word, "paid_when") or is_one_of(word, "form_word")
    return is_known or month_number(word) is not None or any(map(str.isdigit, word))


def _by_status(column: Cells) -> PaidRows | None:
    """A card payment is "Settled" too."""
    sure = column.rows_where(lambda cell: is_one_of(cell, "reimbursed"))
    rows = sure or column.rows_where(
        lambda cell: is_one_of(cell, "paid_out") and not is_one_of(cell, "completed")
    )
    return (
        PaidRows(rows, f"{quoted(column.header)} is {quoted(column[rows[0]])}", bool(sure)) if rows else None
    )


def _is_yes_or_date(cell: str) -> bool:
    return is_yes(cell) or values.is_written_date(cell)


def _is_a_run(column: Cells, rows: Sequence[int], roles: Roles) -> bool:
    """One payment for several days' purchases. Any other, or one beside "Paid with", may be their own."""
    if "date" not in roles or roles.get("paid_by", column) is not column:
        return False
    return len({column[row] for row in rows}) < len({roles["date"][row] for row in rows})


def _record(column: Cells, roles: Roles) -> PaidRows | None:
    header, why = spaced(column.header), f"{quoted(column.header)} is filled in"
    if column.name.says("status"):
        return _by_status(column)
    if has_word(header, "not_paid_out"):
        return None
    if has_word(header, "reimbursed"):
        is_money = values.share(column, lambda cell: values.figure(cell) > 1) > 0  # where 1 is no yes
        return PaidRows(column.rows_where(values.is_written_date if is_money else _is_yes_or_date), why)
    if has_word(header, "payment_reference"):
        rows = column.rows_where(lambda cell: any(map(str.isdigit, cell)))
        return PaidRows(rows, why, _is_a_run(column, rows, roles))
    if not column.name.says("paid", "payment") or column.name.meanings - {"paid", "payment", "date"}:
        return None
    if values.TESTS["yes or no"](column):
        return PaidRows(column.rows_where(is_yes), why, False)
    rows = column.rows_where(values.is_date)
    readings = values.day_pairs(roles["date"], column) if "date" in roles else ()
    days = next((days for days in readings if days and all(spent < paid for spent, paid in days)), set())
    if has_word(header, "paid_on") and days:
        return PaidRows(rows, why, _is_a_run(column, rows, roles))
    # "Date paid" is the employee's, but purchases of several days that were paid on one look like a run.
    return (
        PaidRows(rows, why, False)
        if len({paid for _, paid in days}) < len({day for day, _ in days})
        else None
    )
