"""What each claim is for in money: its amount and sign, its currency, and its conversion."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import repeat

from auditcore.packet.columns import values
from auditcore.packet.columns.details import texts
from auditcore.packet.columns.numbers import Amount, read_numbers
from auditcore.packet.columns.quotes import quote_in
from auditcore.packet.columns.roles import Roles
from auditcore.packet.columns.titles import currency_in_titles
from auditcore.packet.table.grid import Cells, Grid, Receipts
from auditcore.packet.table.words import has_word, is_one_of, quoted, says_nothing, words_of
from auditcore.text.money import DOLLARS, ZERO, decimals, read_currency

# Symbols that several currencies share, by the code that they are read as.
_SHARED_SYMBOLS = {
    "$": DOLLARS | {"BRL"},
    "JPY": {"CNY"},
    "INR": {"PKR", "LKR", "NPR", "MUR"},
    "GBP": {"EGP"},
}
_ROWS_READ = 500
_SURELY_POSITIVE = re.compile(r"[\d.,' $€£]*")  # spares reading nearly every amount twice


@dataclass
class Money:
    """One entry a row in each list."""

    amounts: list[Decimal | None]
    cells: list[str]
    currencies: list[str | None]
    converted: list[Decimal | None]
    rates: list[Decimal | None]
    converted_currency: str | None = None


def find_credits(grid: Grid, roles: Roles, is_statement: bool) -> tuple[list[int], bool]:
    """The rows where money came back, and whether the file writes charges as negatives."""
    if credit := roles.get("credit"):
        return credit.rows_where(values.figure), False
    if sign := roles.get("sign"):
        return sign.rows_where(lambda cell: is_one_of(cell, "credit")), False
    column = _fullest(roles)
    negative = column.rows_where(
        lambda cell: not _SURELY_POSITIVE.fullmatch(cell) and values.figure(cell) < 0
    )
    positive = column.rows_where(lambda cell: values.figure(cell) > 0) if negative else []
    if not negative or (len(negative) < len(positive) and not is_statement):
        return negative, False
    balance = _worded_as_credits(grid, positive) - _worded_as_credits(grid, negative)
    in_favour, against = len(negative) + balance, len(positive) - balance
    # Turning refunds into claims would pay them out, so there a mere majority of negatives is not enough.
    if is_statement:
        is_inverted = in_favour > against
    elif balance > 0 or not positive or _is_like_a_statement(grid, roles):
        is_inverted = in_favour > max(against, 1)
    else:
        is_inverted = in_favour >= 4 * max(against, 1)
    return (positive if is_inverted else negative), is_inverted


def _worded_as_credits(grid: Grid, rows: list[int]) -> int:
    sample = [grid.row(row) for row in rows[:_ROWS_READ]]
    found = sum(
        any(has_word(each, "refund") or has_word(each, "repayment") for each in row) for row in sample
    )
    return found * len(rows) // len(sample) if sample else 0


def _is_like_a_statement(grid: Grid, roles: Roles) -> bool:
    names_nobody = "employee" not in roles and "first_name" not in roles
    return names_nobody or any(column.name.says("posted", "card", "bank") for column in grid.columns)


def _fullest(roles: Roles) -> Cells:
    """An "original amount" may be filled on foreign rows only, and without a sign."""
    amount = roles["amount"]
    return roles["converted"] if "converted" in roles and amount.name.says("original", "local") else amount


def read_money(grid: Grid, roles: Roles, mark: str | None, receipts: Receipts, inverted: bool) -> Money:
    """`inverted` says that the file writes charges as negatives."""
    spent, cells = _figures(grid, roles, "amount", mark, receipts), roles["amount"].texts()
    converted, converted_cells = _figures(grid, roles, "converted", mark), texts(grid, roles, "converted")
    for role in [role for role in roles if role.startswith("addition")]:
        grid.note(roles[role], f"added to {quoted(roles['amount'].header)}")
        _add(spent, cells, _figures(grid, roles, role, mark), roles[role].texts())
    if "credit" in roles:
        debits = (converted, converted_cells) if "converted" in roles else (spent, cells)
        _subtract_credits(grid, roles, *debits, _figures(grid, roles, "credit", mark))
    amounts, currencies = [each[0] if each else None for each in spent], _currencies(grid, roles, spent)
    money = Money(amounts, cells, currencies, [None] * len(cells), _rates(grid, roles, mark, currencies))
    if "converted" in roles:
        _add_conversions(roles, money, converted, converted_cells)
    if "sign" in roles:
        grid.note(roles["sign"], "says which amounts are credits")
        _set_signs(money, roles["sign"].read(lambda cell: is_one_of(cell, "credit")))
    elif inverted:
        _set_signs(money, [amount is not None and amount > 0 for amount in money.amounts])
        grid.note(roles["amount"], "charges are written as negatives")
    return money


def _figures(
    grid: Grid, roles: Roles, role: str, mark: str | None, receipts: Receipts = tuple
) -> list[Amount | None]:
    column = roles.get(role)
    if column is None:
        return [None] * len(grid.lines)
    like = [roles[role] for role in ("amount", "credit", "converted", "rate") if role in roles]
    stated = roles.get("converted_currency" if role == "converted" else "currency")
    usual = column.name.currency or currency_in_titles(grid.titles)
    currencies = (
        stated.read(lambda cell: read_currency(cell) or usual) if stated else [usual] * len(grid.lines)
    )
    found = read_numbers(grid, column, mark, like=like, receipts=receipts, currencies=currencies)
    if role == "converted":
        _warn_of_unreadable(grid, column)
    if column.name.says("minor"):
        grid.note(column, "in the currency's smallest unit")
        places = map(decimals, currencies)
        found = [each and (each[0].scaleb(-n), each[1]) for each, n in zip(found, places, strict=True)]
    return _with_formats(grid, column, found, currencies) if grid.marks.currencies else found


def _with_formats(
    grid: Grid, column: Cells, found: list[Amount | None], currencies: list[str | None]
) -> list[Amount | None]:
    shown = [grid.marks.currencies.get((line, column.place)) for line in grid.lines]
    # A form often has one format all down a column, whatever currency a row or the header names.
    named = currencies if len(set(shown) - {None}) == 1 else [None] * len(shown)
    rows = zip(found, shown, named, strict=True)
    return [each and (each[0], each[1] or (None if said else code)) for each, code, said in rows]


def _rates(grid: Grid, roles: Roles, mark: str | None, currencies: list[str | None]) -> list[Decimal | None]:
    """Home currency per unit, whichever way round the header quotes them."""
    column = roles.get("rate")
    if column is None:
        return [None] * len(currencies)
    like = [roles[role] for role in ("amount", "credit", "converted") if role in roles]
    rates = [each[0] if each else ZERO for each in read_numbers(grid, column, mark, like=like, is_rate=True)]
    _warn_of_unreadable(grid, column)
    quote = quote_in(column.header)
    if any(map(quote.is_inverse, set(currencies) - {None})):
        grid.note(column, "foreign currency per unit of the home currency")
    return [
        quote.per_unit(rate, code) if rate > 0 else None for rate, code in zip(rates, currencies, strict=True)
    ]


def _warn_of_unreadable(grid: Grid, column: Cells) -> None:
    if rows := column.rows_where(values.is_no_number):
        cell, header = quoted(column[rows[0]]), quoted(column.header)
        grid.warn(f"{cell} under {header} is not a number and was not used. Correct or empty the cell.", rows)


def _add(nets: list[Amount | None], cells: list[str], taxes: list[Amount | None], written: list[str]) -> None:
    """A tax that cannot be read, or is in another currency, leaves the amount open."""
    for row, (net, tax, cell) in enumerate(zip(nets, taxes, written, strict=True)):
        if net and (tax[0] if tax else words_of(cell) and not is_one_of(cell, "no_tax")):
            cells[row] += f" + {cell}"
            if tax and len({net[1], tax[1]} - {None}) < 2:
                nets[row] = net[0] + (tax[0].copy_negate() if net[0] < 0 < tax[0] else tax[0]), net[1]
            else:
                nets[row] = None


def _subtract_credits(
    grid: Grid, roles: Roles, debits: list[Amount | None], cells: list[str], credits: list[Amount | None]
) -> None:
    """Make one signed amount of a statement's two columns, whichever sign the bank writes in each."""
    grid.note(roles["credit"], "credits, which count as refunds")
    negatives = sum(1 if debit[0] < 0 else -1 for debit in debits if debit and debit[0])
    for row, (debit, credit, cell) in enumerate(zip(debits, credits, roles["credit"].texts(), strict=True)):
        if debit and negatives > 0:
            debit = debits[row] = (-debit[0], debit[1])
        if credit and (debit or says_nothing(cells[row])) and credit[0]:
            debits[row] = ((debit[0] if debit else ZERO) - abs(credit[0]), credit[1])
            cells[row] = cell
        elif not cells[row]:
            cells[row] = cell


def _set_signs(money: Money, is_credit: list[bool]) -> None:
    for figures in (money.amounts, money.converted):
        for row, figure in enumerate(figures):
            if figure:
                figures[row] = -abs(figure) if is_credit[row] else abs(figure)


def _currencies(grid: Grid, roles: Roles, spent: list[Amount | None]) -> list[str | None]:
    """From the currency column, else the amount's own symbol, else the header or a line above it."""
    usual = roles["amount"].name.currency or currency_in_titles(grid.titles)
    own = [each[1] if each else None for each in spent]
    column = roles.get("currency")
    if column is None:
        return [usual if not code or _stands_for(code, usual) else code for code in own]
    stated = column.read(_currency_as_written)
    _warn_of_currencies(grid, roles, own, stated)
    return [said or code or usual for code, said in zip(own, stated, strict=True)]


def _warn_of_currencies(grid: Grid, roles: Roles, own: list[str | None], stated: list[str | None]) -> None:
    amount, column = roles["amount"], roles["currency"]

    def rows_against(codes: Iterable[str | None]) -> list[int]:
        pairs = enumerate(zip(codes, stated, strict=False))
        return [row for row, (code, said) in pairs if code and said and not _stands_for(code, said)]

    if rows := column.rows_where(lambda cell: not read_currency(cell) and not says_nothing(cell)):
        grid.warn(
            f"{quoted(column[rows[0]])} under {quoted(column.header)} is not a known currency. Write its "
            "three-letter code, or name another column with --column currency=HEADER.",
            rows,
        )
    if rows := rows_against(repeat(amount.name.currency)):
        grid.warn(
            f"the amount was read as {stated[rows[0]]}, though it is under {quoted(amount.header)}. "
            "If it is converted already, use --column currency= to pass over the currency column.",
            rows,
        )
    if rows := rows_against(own):
        grid.warn(
            f"the amount {quoted(amount[rows[0]])} and the currency {quoted(column[rows[0]])} "
            "disagree; the currency column was followed. Correct one of them.",
            rows,
        )


def _currency_as_written(cell: str) -> str | None:
    """An unknown currency stays foreign, so that its amount is never paid as if it were the home currency."""
    return read_currency(cell) or (None if says_nothing(cell) else cell.upper()[:20])


def _stands_for(symbol: str, currency: str | None) -> bool:
    return symbol == currency or currency in _SHARED_SYMBOLS.get(symbol, ())


def _add_conversions(roles: Roles, money: Money, converted: list[Amount | None], cells: list[str]) -> None:
    home = money.converted_currency = _converted_currency(roles, money, converted)
    is_extra = roles["amount"].name.says("original", "local")
    not_foreign = {None, home} if is_extra else {None}
    column = roles.get("converted_currency")
    stated = column.read(_currency_as_written) if column else [None] * len(converted)
    for row, (figure, cell) in enumerate(zip(converted, cells, strict=True)):
        amount, currency = money.amounts[row], stated[row] or home
        is_blank = not amount and (amount is not None or says_nothing(money.cells[row]))
        if figure is None or (amount and not figure[0]):
            money.cells[row] = money.cells[row] or cell
        elif is_blank or currency != home or money.currencies[row] in not_foreign:
            # No foreign figure, or none that can be used: the converted one is the claim.
            money.amounts[row], money.cells[row], money.currencies[row] = figure[0], cell, currency
            money.converted[row] = figure[0] if currency == home else None
        elif amount is not None:
            is_credit = figure[0] < 0 or (amount < 0 and not is_extra)
            sign = -1 if is_credit else 1
            money.amounts[row], money.converted[row] = sign * abs(amount), sign * abs(figure[0])


def _converted_currency(roles: Roles, money: Money, converted: list[Amount | None]) -> str | None:
    """From its own column, its header, its symbols, or the rows that conversion leaves unchanged."""
    column = roles.get("converted_currency")
    rows = zip(money.amounts, money.currencies, converted, strict=True)
    sources = (
        column.read(read_currency) if column else [],
        [roles["converted"].name.currency],
        [figure[1] for figure in converted if figure],
        [
            currency
            for amount, currency, figure in rows
            if amount and figure and abs(figure[0]) == abs(amount)
        ],
    )
    found = [counts.most_common(1)[0][0] for source in sources if (counts := Counter(filter(None, source)))]
    if found[:1] == ["$"]:
        return next((code for code in found if code in DOLLARS), "$")
    return found[0] if found else None
