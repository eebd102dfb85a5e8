"""Which column plays which role: by the user's choice, by its name and values, then by its values alone.

Besides the roles of a claim there are helping ones, such as "first_name", "credit" and "approver".
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath

from auditcore import vocabulary
from auditcore.errors import ColumnQuestion, InputError
from auditcore.model.claims import ROLES
from auditcore.packet.columns import values
from auditcore.packet.columns.amount_roles import assign_money_roles
from auditcore.packet.table import Sheet
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.headers import GOOD_ENOUGH, RULED_OUT, role_scores
from auditcore.packet.table.limits import HEADER_WITHIN
from auditcore.packet.table.words import has_word, is_one_of, quoted, words_of
from auditcore.text.money import read_currency

Roles = dict[str, Cells]

# The role of a claim that each helping role feeds.
HELPS = {
    "first_name": "employee", "last_name": "employee", "credit": "amount", "sign": "amount",
    "status": "approval", "approver": "approval", "company_card": "paid_by", "reimbursable": "paid_by",
    "converted_currency": "currency", "addition": "amount",
}  # fmt: skip
_ONLY_SHOWN = ("grade", "manager")  # read as well, but they stay among the other columns
_EMPTY_COST = 2
_KNOWN_ONLY_BY_VALUES = ("status", "company_card", "reimbursable", "code")
_BY_VALUES: dict[str, Callable[[str], object]] = {
    "date": values.is_written_date,
    "attachment": values.is_file_name,
    "currency": read_currency,
    "email": values.is_email,
}
_MAY_NUMBER_CLAIMS = {
    "id", "number", "reference", "code", "report", "invoice", "document", "detail", "claimed", "submitted",
}  # fmt: skip
# Each with the meanings that such a column's name may have all the same.
_STRANGERS: dict[str, tuple[Callable[[Cells], bool], set[str]]] = {
    "id": (values.are_serials, _MAY_NUMBER_CLAIMS),
    "category": (values.are_kinds_of_expense, {"expense", "cost", "detail", "code", "parent", "compound"}),
    "employee": (values.are_people, {"compound"}),
    "merchant": (values.are_descriptors, set()),
}


def assign_roles(grid: Grid, choices: Mapping[str, str]) -> Roles:
    chosen = _chosen(grid, choices)
    roles = {role: column for role, column in chosen.items() if column}
    closed = chosen.keys() | {helper for helper, role in HELPS.items() if role in chosen and role != "amount"}
    scores = {column: _scores(column) for column in grid.columns if column not in roles.values()}
    _assign_by_name(scores, roles, closed)
    _assign_by_values(grid, roles, closed)
    assign_money_roles(grid, scores, roles, closed)
    _settle_employee(roles, closed)
    _settle_id(roles, closed)
    _settle_by_neighbours(grid, roles, closed)
    _assign_strangers(grid, roles, closed)
    if "category" in roles and "category" not in closed:
        roles["category"] = _finest_category(scores, roles)
    elif "account" in roles and "category" not in closed and _names_ledger_accounts(roles["account"]):
        roles["category"] = roles["account"]
    return roles


def find_id_by_files(grid: Grid, roles: Roles, choices: Mapping[str, str], files: Iterable[str]) -> None:
    """Whatever its name, a column of codes that the attachments are named after numbers the claims."""
    if {"id", "attachment"} & {*roles, *map(str.lower, choices)}:
        return
    stems = {PurePosixPath(name).stem.casefold() for name in files}
    for column in grid.columns:
        is_free = column not in roles.values() or column is roles.get("trip")
        if (
            is_free
            and values.are_codes(column)
            and values.share(column, lambda c: c.casefold() in stems) >= 0.5
        ):
            if column is roles.get("trip") and "trip" not in choices:
                del roles["trip"]
            roles["id"] = column
            grid.note(column, "the attachments are named after it")
            return


def settle_statement(roles: Roles, choices: Mapping[str, str]) -> None:
    """On a bank statement, a bare "Name" that changes from row to row is who was paid."""
    name = roles.get("employee")
    if name and name.name.meanings <= {"name", "description"} and "merchant" not in roles:
        varies = len(set(name.sample)) > max(len(name.sample) / 2, 1)
        if varies and not choices.keys() & {"employee", "merchant"}:
            roles["merchant"] = roles.pop("employee")


def _chosen(grid: Grid, choices: Mapping[str, str]) -> dict[str, Cells | None]:
    chosen: dict[str, Cells | None] = {}
    for typed, header in choices.items():
        role = "_".join(words_of(typed))
        if role not in ROLES:
            remedy = f"Use --column ROLE=HEADER with one of {', '.join(ROLES)}"
            raise InputError(grid.file, f"there is no role {quoted(typed)}", remedy)
        column = chosen[role] = _named(grid, header) if header else None
        if column:
            grid.note(column, "as you chose")
        elif header or role == "amount":
            names = tuple(column.header for column in grid.columns)
            problem = f"there is no column {quoted(header)}"
            raise ColumnQuestion(grid.file, problem, role, names, grid.header_line)
    return chosen


def has_column(sheet: Sheet, header: str) -> bool:
    return any(
        words_of(cell) == words_of(header) for cells in sheet.cells[:HEADER_WITHIN] for cell in cells if cell
    )


def _named(grid: Grid, header: str) -> Cells | None:
    spellings: tuple[Callable[[str], object], ...] = (str.strip, str.casefold, words_of)
    for spelling in spellings:
        for column in grid.columns:
            if spelling(header) and spelling(column.header) == spelling(header):
                return column
    return None


def _scores(column: Cells) -> dict[str, float]:
    """How well the column's name fits each role, less what its values take away."""
    named = {role: score for role, score in role_scores(column.header).items() if role not in _ONLY_SHOWN}
    scores = {role: score - _cost_of_values(column, role) for role, score in named.items()}
    return {role: score for role, score in scores.items() if score >= GOOD_ENOUGH}


def _cost_of_values(column: Cells, role: str) -> float:
    rule = vocabulary.load("columns_roles")["roles"][role]
    if values.is_empty(column):
        return RULED_OUT if role in _KNOWN_ONLY_BY_VALUES else _EMPTY_COST
    if "values" in rule and not values.TESTS[rule["values"]](column):
        return float(rule.get("doubt", RULED_OUT))
    return _FURTHER_COSTS[role](column) if role in _FURTHER_COSTS else 0


def _attachment_cost(column: Cells) -> float:
    """File names beat yes/no, which beats links that are never followed."""
    files = values.share(column, values.is_file_name)
    if not files and not column.name.says("attachment", "receipt"):
        return RULED_OUT  # "Invoice" or "Document" then holds the merchant's own number
    if not files and values.share(column, values.is_file_format) >= 0.5:
        return RULED_OUT
    return round(2 * values.share(column, values.is_link)) - round(6 * files)


def _date_cost(column: Cells) -> float:
    if not column.name.says("date", "day") and values.share(column, values.is_written_date) < 0.5:
        return RULED_OUT  # 46085 may be any number
    is_of_the_trip = column.name.says("trip", "travel") and column.name.says("start", "end")
    return 4 if is_of_the_trip else 0


def _answers_cost(column: Cells) -> float:
    """An "International trip?" column names no trip. Trips may be numbered 1, though."""
    return RULED_OUT * all(values.is_yes_or_no(cell) and not cell.isdigit() for cell in column.sample)


def _serials_cost(column: Cells) -> float:
    return RULED_OUT * values.are_serials(column)  # an "Item" column of B1, B2 numbers the claims


_FURTHER_COSTS: dict[str, Callable[[Cells], float]] = {
    "id": lambda column: RULED_OUT * (values.share(column, values.is_file_name) >= 0.5),
    "description": _serials_cost,
    "notes": _serials_cost,
    "attachment": _attachment_cost,
    "date": _date_cost,
    "trip": _answers_cost,
    "city": _answers_cost,
    # Under "Reimbursed", a no is "not yet".
    "reimbursable": lambda column: RULED_OUT * is_one_of(column.header, "reimbursed"),
}


def best_named(grid: Grid, role: str) -> Cells | None:
    """The column whose name fits the role best, whatever other role it has."""
    fitting = [column for column in grid.columns if role in role_scores(column.header)]
    return max(fitting, key=lambda column: role_scores(column.header)[role], default=None)


def _assign_by_name(scores: dict[Cells, dict[str, float]], roles: Roles, closed: set[str]) -> None:
    """Best fits first, and the leftmost of equals. Amounts are weighed against each other later."""
    fits = [(score, role, column) for column, fit in scores.items() for role, score in fit.items()]
    taken = set(roles.values())
    for score, role, column in sorted(fits, key=lambda fit: -fit[0]):
        is_free = role not in roles and role not in closed and column not in taken
        if is_free and role != "amount" and score >= scores[column].get("amount", 0):
            roles[role] = column
            taken.add(column)


def _assign_by_values(grid: Grid, roles: Roles, closed: set[str]) -> None:
    for role, test in _BY_VALUES.items():
        if role in roles or role in closed:
            continue
        for column in grid.columns:
            says_otherwise = role != "attachment" and column.name.meanings - {"compound", "period"}
            if not says_otherwise and column not in roles.values() and values.share(column, test) >= 0.8:
                roles[role] = column
                grid.note(column, "recognised by its values")
                break


def _assign_strangers(grid: Grid, roles: Roles, closed: set[str]) -> None:
    """A name that says little ("Entry", "Surveyor", "Bucket") leaves these roles to the column's values."""
    for role, (test, allowed) in _STRANGERS.items():
        if role in roles or role in closed or (role == "employee" and "first_name" in roles):
            continue
        for column in grid.columns:
            if column not in roles.values() and column.name.meanings <= allowed and test(column):
                roles[role] = column
                grid.note(column, "recognised by its values")
                break


def _settle_employee(roles: Roles, closed: set[str]) -> None:
    """Keep one way of naming the employee: a whole name, two halves, or else an address or a number."""
    first, last, number = (roles.pop(role, None) for role in ("first_name", "last_name", "employee_id"))
    if "employee" in closed:
        return
    whole = roles.pop("employee", None)
    if whole and whole.name.meanings == {"name"} and bool(first) != bool(last):  # "Nom" beside "Prénom"
        roles.update(first_name=first or whole, last_name=last or whole)
    elif first and last and not (whole and _names_employees(whole)):
        roles.update(first_name=first, last_name=last)
    elif column := next(filter(None, (whole, last, first, roles.get("email"), number)), None):
        roles["employee"] = column


def _names_employees(column: Cells) -> bool:
    return column.name.says("employee") and values.TESTS["words"](column)


def _finest_category(scores: dict[Cells, dict[str, float]], roles: Roles) -> Cells:
    """Policies speak of hotels and taxis, so a well-filled subcategory beats "Travel"."""
    broad = roles["category"]
    finer = [
        column
        for column, fit in scores.items()
        if fit.get("category", 0) >= 8
        and column.name.says("sub", "type")
        and column not in roles.values()
        and len(column.sample) >= 0.9 * len(broad.sample)
    ]
    return max([broad, *finer], key=lambda column: len(set(column.sample)))


def _names_ledger_accounts(column: Cells) -> bool:
    """Bookkeeping programs have accounts such as "Travel:Meals" where others have categories."""
    is_bank_account = values.share(column, lambda cell: has_word(cell, "bank_account")) > 0
    return values.TESTS["categories"](column) and len(set(column.sample)) > 1 and not is_bank_account


def _settle_id(roles: Roles, closed: set[str]) -> None:
    """Without an id column, a "Claim" or "Receipt" column of R001, R002 numbers the claims."""
    code, receipt = roles.pop("code", None), roles.get("attachment")
    if "id" in roles or "id" in closed:
        return
    if code:
        roles["id"] = code
    elif receipt and "attachment" not in closed and "code" in _scores(receipt):
        roles["id"] = roles.pop("attachment")


def _settle_by_neighbours(grid: Grid, roles: Roles, closed: set[str]) -> None:
    """Names whose meaning depends on which other columns there are."""
    claim_date = roles.pop("claim_date", None)
    if claim_date and "date" in roles and "submitted" not in closed:
        roles.setdefault("submitted", claim_date)
    for role, is_other in (("city", _is_office), ("rate", _is_unit_price)):
        if role in roles and role not in closed and is_other(grid, roles):
            del roles[role]


def _is_office(grid: Grid, roles: Roles) -> bool:
    """A "Location" beside the department is where the employee works."""
    city = roles["city"]
    before = grid.columns[max(grid.columns.index(city) - 1, 0)]
    return (
        city.name.meanings == {"place"}
        and "location" in city.header.casefold()
        and before.name.says("department")
    )


def _is_unit_price(grid: Grid, roles: Roles) -> bool:
    """A bare "Rate" may be a price per mile or per item, unless it also stands in rows that count none."""
    name = roles["rate"].name
    if name.says("exchange", "currency", "per_currency"):
        return False
    if "currency" not in roles or name.meanings != {"rate"} or name.unknown_words > 0:
        return True
    units = [each for each in grid.columns if each is roles.get("distance") or each.name.says("count")]
    return bool(units) and all(any(each[row] for each in units) for row in roles["rate"].rows_where(bool))
