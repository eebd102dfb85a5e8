"""A table with a column for tax and none for the total: whether its amount lacks the tax."""

from decimal import Decimal

from auditcore.packet.columns import values
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.headers import understand
from auditcore.packet.table.words import has_word, quoted, words_of

_PLAINLY_NET = {"net", "amount", "total", "cost", "money", "expense", "receipt", "invoice", "minor"}
_PLAINLY_TAX = {"tax", "amount", "total", "money", "paid", "cost", "minor", "compound"}
_RATES = tuple(Decimal(half) / 200 for half in range(4, 55))  # 2% to 27%
_CENT = Decimal("0.01")


def added_to(amount: Cells, grid: Grid) -> list[Cells]:
    """The columns that make up the claim together with a net `amount`. Warns where that is open."""
    shown = [column for column in grid.columns if column is not amount and _shows_tax(column)]
    if not shown or amount.name.says("gross"):
        return []
    taxes = [column for column in shown if _holds_tax(column, amount)]
    taxes = [column for column in taxes if column.name.says("total")][:1] or taxes
    if taxes and _is_net(amount):
        return taxes + _tips(grid, amount, taxes)
    if amount.name.says("net") or (taxes and not _is_gross(amount, taxes[0])):
        grid.warn(
            f"{quoted(amount.header)} was taken as the whole claim, and no tax was added from "
            f"{quoted((taxes or shown)[0].header)}. If it is before tax, add a Total column; "
            "else confirm it with --column amount=HEADER."
        )
    return []


def _tips(grid: Grid, amount: Cells, taxes: list[Cells]) -> list[Cells]:
    others = (column for column in grid.columns if column not in (amount, *taxes))
    return [column for column in others if has_word(column.header, "tip") and _holds_money(column, amount)]


def _shows_tax(column: Cells) -> bool:
    is_named = column.name.says("tax") and not column.name.says("id", "number", "code", "reference", "date")
    return is_named and any(values.figure(cell.rstrip("% ")) for cell in column.values)


def _holds_tax(column: Cells, amount: Cells) -> bool:
    """Under a bare "VAT", a whole number beside 47.50 may be the rate."""
    is_plain = column.name.meanings <= _PLAINLY_TAX and not has_word(column.header, "of_which")
    if not is_plain or not _holds_money(column, amount):
        return False
    return values.share(column, values.is_money) > 0 or all(_fit(*pair) for pair in _pairs(amount, column))


def _holds_money(column: Cells, amount: Cells) -> bool:
    is_rate = "%" in column.header and not any(map(str.isdigit, column.header))  # unlike "VAT 19%"
    is_foreign = len({column.name.currency, amount.name.currency} - {None}) > 1
    return not (is_rate or is_foreign or column.name.says("rate")) and any(map(values.figure, column.values))


def _is_net(amount: Cells) -> bool:
    """ "Net payable" may be net of an advance."""
    is_plain = amount.name.meanings <= _PLAINLY_NET and not amount.name.unknown_words
    return amount.name.says("net") and (is_plain or _names_tax(amount))


def _names_tax(amount: Cells) -> bool:
    return any(understand(word).says("tax") for word in words_of(amount.header))


def _is_gross(amount: Cells, tax: Cells) -> bool:
    """By its name, or since the tax is a round rate of the rest more often than of the whole."""
    if amount.name.says("total", "claimed", "claim", "reimbursed", "paid", "debit", "posted"):
        return True
    pairs = _pairs(amount, tax)
    within, on_top = (
        sum(_fit(whole - part, part) for whole, part in pairs),
        sum(_fit(*each) for each in pairs),
    )
    return within > on_top and within >= len(pairs) / 2


def _fit(net: Decimal, tax: Decimal) -> bool:
    return any(abs(net * rate - tax) <= _CENT for rate in _RATES)


def _pairs(amount: Cells, tax: Cells) -> list[tuple[Decimal, Decimal]]:
    rows = tax.rows_where(values.figure)[: values.ROWS_COMPARED]
    return [
        (abs(whole), abs(values.figure(tax[row]))) for row in rows if (whole := values.figure(amount[row]))
    ]
