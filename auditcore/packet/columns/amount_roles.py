"""Which of several money columns is the claim, which its conversion, and which gives its sign."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby, pairwise
from operator import itemgetter

from auditcore.errors import ColumnQuestion, InputError
from auditcore.packet.columns import values
from auditcore.packet.columns.taxes import added_to
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import has_word, is_one_of, quoted, says_nothing, words_of
from auditcore.text.money import read_amount, read_currency

_ROWS_COMPARED = 2_000
_MAY_BE_THE_AMOUNT = {"compound", "converted", "original", "local", "posted"}  # "Billed"
_holds_amounts = values.TESTS["amount"]
_PARTS = ("net", "approval")  # amounts that differ from the claim for other reasons than currency


def assign_money_roles(
    grid: Grid, scores: dict[Cells, dict[str, float]], roles: dict[str, Cells], closed: set[str]
) -> None:
    """Add "amount" to `roles`, and any of "converted", "converted_currency", "sign" and "addition N"."""
    free = {column: fit for column, fit in scores.items() if column not in roles.values()}
    fits = {column: fit["amount"] for column, fit in free.items() if "amount" in fit}
    currencies = [each for each, fit in scores.items() if "currency" in fit and not values.is_empty(each)]
    if "currency" in roles and (roles["currency"] not in currencies or "currency" in closed):
        currencies = [roles["currency"]]
    pair = None if "converted" in closed else _conversion(fits, currencies, roles.get("amount"))
    if pair and not _explained_by_extras(grid, *pair):  # a "base amount" may be the amount before tax
        roles["amount"], roles["converted"] = pair
    elif "amount" not in roles:
        roles["amount"] = _best_amount(grid, fits) if fits else _amount_by_values(grid, roles)
        _gather_mileage(grid, roles["amount"], fits)
        roles |= {f"addition {nth}": each for nth, each in enumerate(added_to(roles["amount"], grid))}
    if "currency" not in closed:
        _assign_currencies(grid, roles, currencies)
    _assign_sign(grid, roles, closed)


def _assign_sign(grid: Grid, roles: dict[str, Cells], closed: set[str]) -> None:
    """Credits have a column of their own, or one that marks them."""
    if not roles.get("converted", roles["amount"]).name.says("debit", "cost", "paid", "payment"):
        roles.pop("credit", None)  # beside a plain "Amount", a "Refund" column is only information
    if "credit" not in roles and (column := next(filter(_gives_sign, grid.columns), None)):
        for role in [role for role in roles.keys() - closed if roles[role] is column]:
            del roles[role]
        roles["sign"] = column


def _conversion(
    fits: dict[Cells, float], currencies: list[Cells], chosen: Cells | None
) -> tuple[Cells, Cells] | None:
    """The amount as it was spent and the same in the home currency, where the file has both."""
    ranked = list(filter(_holds_amounts, sorted(fits, key=lambda column: -fits[column])))
    pairs = [pair for pair in _pairs(ranked, chosen) if not any(column.name.says(*_PARTS) for column in pair)]
    places = {column: place for place, column in enumerate(fits)}

    def rank(column: Cells) -> tuple[bool, int]:
        """Of two plain names, the one to pay out is the conversion; else it stands to the right."""
        return column.name.says("claimed", "reimbursed"), places.get(column, -1)

    for spent, home in pairs:
        if _may_be_foreign(spent, home, currencies) and _names_show_conversion(spent, home, currencies):
            return spent, home
    for spent, home in pairs:
        if rank(spent) < rank(home) and any(
            _values_show_conversion(spent, home, each) for each in currencies
        ):
            return spent, home
    return None


def _may_be_foreign(spent: Cells, home: Cells, currencies: list[Cells]) -> bool:
    has_currency = currencies or spent.name.currency or values.share(spent, _names_a_currency) > 0
    return bool(has_currency) or (home.name.says("converted") and has_word(home.header, "conversion"))


def _pairs(ranked: list[Cells], chosen: Cells | None) -> Iterator[tuple[Cells, Cells]]:
    """Each pairing of the best column with another; a column that the user chose is the amount itself."""
    if chosen:
        yield from ((chosen, other) for other in ranked)
        return
    for other in ranked[1:]:
        yield ranked[0], other
        yield other, ranked[0]


def _names_show_conversion(spent: Cells, home: Cells, currencies: list[Cells]) -> bool:
    if spent.name.says("converted") or home.name.says("original"):
        return False
    if spent.name.says("original") or home.name.says("converted"):
        return True
    if home.name.currency and spent.name.currency:  # the home currency is the one on every row
        differ = home.name.currency != spent.name.currency
        return differ and set(spent.rows_where(read_amount)) < set(home.rows_where(read_amount))
    if home.name.currency or spent.name.currency:
        return bool(home.name.currency)
    if local := next((column for column in currencies if column.name.says("local")), None):
        is_home = _variety(local) == 1 and any(_variety(column) > 1 for column in currencies)
        return (home if is_home else spent).name.says("local")
    # "Reimbursed" or "posted" is a conversion only if it comes with a currency of its own.
    own = home.name.meanings & {"reimbursed", "posted", "company", "payment", "claimed"} - spent.name.meanings
    return len(currencies) > 1 and any(column.name.meanings & own for column in currencies)


def _values_show_conversion(spent: Cells, home: Cells, currency: Cells) -> bool:
    """The two are equal on the rows of one currency, and differ on all others."""
    rows = zip(_numbers(spent), _numbers(home), currency.read(read_currency), strict=False)
    outcomes = {(code, first == second) for first, second, code in rows if first and second and code}
    equal = {code for code, is_equal in outcomes if is_equal}
    different = {code for code, is_equal in outcomes if not is_equal}
    return len(equal) == 1 and bool(different) and not equal & different


def _names_a_currency(cell: str) -> bool:
    amount = read_amount(cell)
    return amount is not None and amount[1] is not None


def _assign_currencies(grid: Grid, roles: dict[str, Cells], currencies: list[Cells]) -> None:
    """Give the amount and its conversion each the currency column that is named most like it."""
    amount, converted = roles["amount"], roles.get("converted")

    def likeness(currency: Cells, money: Cells) -> tuple[int, int]:
        own, other = currency.name.meanings - {"currency", "code"}, money.name.meanings
        distance = abs(grid.columns.index(currency) - grid.columns.index(money))
        return 2 * len(own & other) - len(own - other), -distance

    if not currencies:
        return
    roles.pop("currency", None)
    if converted is None:
        best = max(currencies, key=lambda column: likeness(column, amount))
        if _is_currency_of(amount, best):
            roles["currency"] = best
        elif _variety(best) > 1:
            grid.warn(
                f"{quoted(best.header)} was not taken as the currency of {quoted(amount.header)}. "
                "If it is, use --column currency=HEADER."
            )
    elif len(currencies) > 1:
        pairs = [(first, second) for first in currencies for second in currencies if first is not second]
        roles["currency"], roles["converted_currency"] = max(
            pairs,
            key=lambda pair: (
                likeness(pair[0], amount)[0] + likeness(pair[1], converted)[0],
                _variety(pair[1]) == 1,
                likeness(pair[0], amount)[1] + likeness(pair[1], converted)[1],
            ),
        )
    elif _describes_conversion(currencies[0], amount, converted):
        roles["converted_currency"] = currencies[0]
    else:
        roles["currency"] = currencies[0]


def _is_currency_of(amount: Cells, currency: Cells) -> bool:
    """An "Original currency" may stand beside an amount that is converted already."""
    if amount.name.says("original", "local") or not currency.name.says("original"):
        return True
    is_converted = amount.name.says("converted", "posted", "reimbursed", "money")
    return not is_converted and not has_word(currency.header, "abroad")


def _variety(currency: Cells) -> int:
    return len({read_currency(cell) for cell in currency.sample} - {None})


def _describes_conversion(currency: Cells, amount: Cells, converted: Cells) -> bool:
    """Whether a lone currency column is the home currency: the same on rows converted or not."""
    if currency.name.says("converted"):
        return True
    if currency.name.says("original") or _variety(currency) != 1 or not amount.name.says("original"):
        return False
    rows = range(min(len(currency.codes), _ROWS_COMPARED))
    return any(currency[row] and converted[row] and amount[row] in ("", converted[row]) for row in rows)


def _best_amount(grid: Grid, fits: dict[Cells, float]) -> Cells:
    filled = {column: score for column, score in fits.items() if _holds_amounts(column)}
    plain = {column: score for column, score in fits.items() if score >= 5 and not values.is_empty(column)}
    fits = filled or plain or fits
    fits = {column: score for column, score in fits.items() if not _is_report_total(column, filled)}
    best = max(fits.values())
    rivals = [column for column, score in fits.items() if score == best]
    first = rivals[0]
    if all(_same_amounts(first, other) for other in rivals[1:]):
        return first
    if total := _total_of_parts(grid, rivals):
        return total
    if _gather_currencies(grid, rivals):
        return first
    names = tuple(column.header for column in rivals)
    raise ColumnQuestion(
        grid.file, "more than one column could be the amount", "amount", names, grid.header_line
    )


def _is_report_total(total: Cells, others: Iterable[Cells]) -> bool:
    """A total that is repeated on each line of a report, and that another column adds up to."""
    if not total.name.says("total"):
        return False
    for other in others:
        if not other.name.says("total"):
            rows = zip(_numbers(total), _numbers(other), strict=True)
            runs = [(whole, [row[1] for row in run]) for whole, run in groupby(rows, key=itemgetter(0))]
            adding_up = [whole == sum(parts) for whole, parts in runs if whole and len(parts) > 1]
            if sum(adding_up) > len(adding_up) / 2:
                return True
    return False


def _gather_currencies(grid: Grid, rivals: list[Cells]) -> bool:
    """Where each currency has its own column and each row fills one, move all amounts into the first."""
    if not all(column.name.currency for column in rivals):
        return False
    first, cells = rivals[0], rivals[0].texts()
    for column in rivals[1:]:
        for row in column.rows_where(lambda cell: not says_nothing(cell)):
            if not says_nothing(cells[row]):
                return False
            cells[row] = (
                column[row] if _names_a_currency(column[row]) else f"{column[row]} {column.name.currency}"
            )
    first.replace(cells)
    grid.note(first, "where it is empty, the amount comes from the column of another currency")
    return True


def _gather_mileage(grid: Grid, amount: Cells, fits: Iterable[Cells]) -> None:
    """A form without a total may have the mileage's amount in a column of its own."""
    for column in fits:
        if column is not amount and column.name.says("distance", "mile", "km"):
            pairs = list(zip(amount.texts(), column.texts(), strict=True))
            if any(mileage and not own for own, mileage in pairs):
                amount.replace([own or mileage for own, mileage in pairs])
                grid.note(amount, f"where it is empty, the amount comes from {quoted(column.header)}")


def _numbers(column: Cells) -> list[Decimal]:
    return [values.figure(column[row]) for row in range(min(len(column.codes), _ROWS_COMPARED))]


def _same_amounts(first: Cells, second: Cells) -> bool:
    return first.read(read_amount) == second.read(read_amount)


def _total_of_parts(grid: Grid, rivals: list[Cells]) -> Cells | None:
    """A "Total" beside an "Amount" is the claim where the row's other figures, such as tax, explain it."""
    totals = [column for column in rivals if column.name.says("total")]
    if len(totals) != 1 or len(rivals) != 2:
        return None
    total = totals[0]
    base = next(column for column in rivals if column is not total)
    return total if _explained_by_extras(grid, total, base) else None


def _explained_by_extras(grid: Grid, total: Cells, base: Cells) -> bool:
    """Whether tax, tip and fees make up the difference on the rows where the two differ."""
    extras = [
        _numbers(column)
        for column in grid.columns
        if column.name.says("tax", "part") and not column.name.says("rate") and "%" not in column.header
    ]
    rows = zip(_numbers(total), _numbers(base), *extras, strict=True)
    explained = [whole == part + sum(rest) for whole, part, *rest in rows if whole != part]
    return bool(explained) and sum(explained) >= 0.8 * len(explained)


def _amount_by_values(grid: Grid, roles: dict[str, Cells]) -> Cells:
    """No name says "amount": take the only column of money whose name says nothing else, or ask."""
    figures = [column for column in grid.columns if column not in roles.values() and _holds_amounts(column)]
    money = [column for column in figures if values.share(column, values.is_money) >= 0.5]
    if grid.header_line is None and len(money) > 1 and _is_running_balance(money[-1], money[0]):
        del money[1:]
    if len(money) == 1 and not money[0].name.meanings - _MAY_BE_THE_AMOUNT:
        grid.note(money[0], "recognised by its values")
        grid.warn(
            f"no column is named as the amount, so {quoted(money[0].header)} was taken for it. "
            "Use --column amount=HEADER to confirm or change that."
        )
        return money[0]
    by_category = [column for column in money if column.name.meanings <= values.CATEGORY_MEANINGS]
    if any(values.is_kind_of_expense(column.header) for column in by_category) and len(by_category) > 1:
        return _sum_of_categories(grid, by_category)
    candidates = money or figures or grid.columns
    if not candidates:
        raise InputError(grid.file, "there is no table in it", "Give it a header row with an amount column")
    names = tuple(column.header for column in candidates)
    raise ColumnQuestion(grid.file, "no column is named as the amount", "amount", names, grid.header_line)


def _is_running_balance(balance: Cells, amount: Cells) -> bool:
    """Banks list the latest row first or last."""
    steps = [abs(one - other) for one, other in pairwise(_numbers(balance))]
    sizes = set(map(abs, _numbers(amount)))
    return sum(step in sizes for step in steps) > len(steps) / 2


def _sum_of_categories(grid: Grid, columns: list[Cells]) -> Cells:
    """A form with a column for each category and none for the total. Two figures in a row are no amount."""
    rows = zip(*(column.texts() for column in columns), strict=True)
    total = Cells.of("Total", [" + ".join(cell for cell in row if not says_nothing(cell)) for row in rows])
    grid.columns.append(total)
    grid.note(total, f"gathered from {', '.join(quoted(column.header) for column in columns)}")
    return total


def _gives_sign(column: Cells) -> bool:
    """A column of "Debit" and "Credit", unless it is how the purchase was paid."""
    if column.name.says("payment", "method", "paid_by", "card") or not column.sample:
        return False
    is_named = column.name.says("debit", "credit", "type") or words_of(column.header)[:2] in (
        ["d", "c"],
        ["s", "h"],
    )
    return is_named and all(is_one_of(cell, "debit") or is_one_of(cell, "credit") for cell in column.sample)
