"""A company-card statement: its charges, and whose card each is on."""

import re
from dataclasses import replace

from auditcore.model.claims import InputChoices
from auditcore.model.packet import Charge
from auditcore.packet.card_numbers import card_column, cards_in
from auditcore.packet.columns import people
from auditcore.packet.columns.amounts import Money, read_money
from auditcore.packet.columns.claims import read_date_columns
from auditcore.packet.columns.details import texts
from auditcore.packet.columns.tables import ClaimTable, claim_table
from auditcore.packet.table import Sheet
from auditcore.packet.table.words import is_one_of, quoted, word_list

_NAME = r"[^\W\d_][^\d,;:/()*|]{1,60}"


def read_charges(sheet: Sheet, choices: InputChoices) -> tuple[list[Charge], list[str]]:
    """The purchases and refunds as they were billed, and warnings. Repayments of the card are left out."""
    choices = replace(choices, columns={})  # those are the claims' columns
    table = claim_table(sheet, choices, is_statement=True)
    grid, roles = table.grid, table.roles
    money = read_money(grid, roles, choices.decimal_mark, tuple, table.charges_are_negative)
    dates = read_date_columns(table, choices, money, tuple, set()).get("date") or [None] * len(grid.lines)
    worded = [texts(grid, roles, role) for role in ("merchant", "description", "notes") if role in roles]
    merchants, memos, *_ = *worded, *[[""] * len(grid.lines)] * 2
    charges, cards = [], card_column(grid)
    for row, (holder, spent) in enumerate(zip(_holders(table), money.amounts, strict=True)):
        if spent:
            charge = Charge(holder, dates[row], merchants[row], spent, file=sheet.file, line=grid.lines[row])
            charges.append(_billed(charge._replace(memo=memos[row], card=cards[row]), money, row))
    if rows := [row for row, amount in enumerate(money.amounts) if amount is None]:
        cell = quoted(money.cells[rows[0]])
        grid.warn(f"the amount {cell} cannot be read, so no claim was compared with this charge.", rows)
    return charges, grid.warnings


def _billed(charge: Charge, money: Money, row: int) -> Charge:
    billed, currency = money.converted[row], money.currencies[row]
    if not billed or abs(billed) == abs(charge.amount):
        return charge._replace(currency=currency)
    abroad = charge._replace(original=charge.amount, original_currency=currency)
    return abroad._replace(amount=billed.copy_sign(charge.amount), currency=money.converted_currency)


def _holders(table: ClaimTable) -> list[str]:
    """From a column, else from "Cardholder: J SMITH" in the row, else from a line above it."""
    grid = table.grid
    names = people.names_in_columns(grid, table.roles)
    if any(names):
        return names
    labels = "|".join(label.replace(" ", ".?") for label in sorted(word_list("holder_label"), reverse=True))
    holder = re.compile(rf"\b(?:{labels})\b[\s:.-]*({_NAME})", re.IGNORECASE)
    names = people.names_in_headings(grid, _beside_card_number)
    for column in grid.columns:
        found = column.read(
            lambda cell: match[1].strip(" -#") if (match := holder.search(cell[:500])) else ""
        )
        names = [own or general for own, general in zip(found, names, strict=True)]
    return names


def _beside_card_number(heading: str) -> str:
    """The name in "ADA LIND - card ending 4417"."""
    name = [word for word in re.findall(r"[^\W\d_]+", heading) if not is_one_of(word, "card_label")]
    return " ".join(name) if cards_in(heading) and 1 < len(name) < 5 else ""
