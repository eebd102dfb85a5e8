"""Tests of what a column's cells hold, made on a sample of them."""

import datetime
import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from auditcore.packet.table.grid import Cells
from auditcore.packet.table.words import has_word, is_one_of, is_yes, says_nothing, word_list
from auditcore.text.dates import date_order, read_date
from auditcore.text.glossary import in_english
from auditcore.text.money import ZERO, decimal_mark_of, read_amount, read_currency

# All that the name of a category's own column, such as "Travel (EUR)", may mean.
CATEGORY_MEANINGS = {"distance", "trip", "travel", "additional", "money", "compound", "cost"}
ROWS_COMPARED = 200
_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s]{3,200}")
_FIGURES = re.compile(r"[0-9]+")
_PERSON = re.compile(r"[^\W\d_][^\d,&/ ]{0,25},?(?: [^\W\d_][^\d,&/ ]{0,25}){1,2}")
_CODE = re.compile(r"(?=\D*\d)[\w#/-]{1,40}")


def share(column: Cells, test: Callable[[str], object]) -> float:
    """The part of the filled cells that pass."""
    cells = [cell for cell in column.sample if not says_nothing(cell) or test(cell)]
    return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0


def is_empty(column: Cells) -> bool:
    return all(says_nothing(cell) and not is_yes(cell) and not read_currency(cell) for cell in column.sample)


def figure(cell: str) -> Decimal:
    """Zero where there is none."""
    amount = read_amount(cell)
    return amount[0] if amount else ZERO


def is_no_number(cell: str) -> bool:
    return not says_nothing(cell) and not read_amount(cell)


def day_pairs(first: Cells, second: Cells) -> Iterator[set[tuple[datetime.date, datetime.date]]]:
    """The two columns' dates in the top rows that have both: read day first, then month first."""
    rows = second.rows_where(bool)[:ROWS_COMPARED]
    for day_first in (True, False):
        pairs = ((read_date(first[row], day_first), read_date(second[row], day_first)) for row in rows)
        yield {(one, other) for one, other in pairs if one and other}


def is_money(cell: str) -> bool:
    """An amount with decimals or a currency, unlike a count or a code."""
    amount = read_amount(cell)
    return amount is not None and (amount[1] is not None or decimal_mark_of(cell) is not None)


def is_date(cell: str) -> bool:
    return date_order(cell) is not None


def is_written_date(cell: str) -> bool:
    """A date that cannot be a mere number."""
    return is_date(cell) and read_amount(cell) is None


def is_code(cell: str) -> bool:
    return len(cell) <= 40 and _CODE.fullmatch(cell) is not None


def is_email(cell: str) -> bool:
    return _EMAIL.fullmatch(cell) is not None


def is_link(cell: str) -> bool:
    return cell[:8].lower().startswith(("http://", "https://", "www."))


def is_file_name(cell: str) -> bool:
    stem, _, extension = cell.rpartition(".")
    return bool(stem) and extension.lower() in word_list("file_types") and not is_link(cell)


def is_file_format(cell: str) -> bool:
    """Such as "PDF", ".jpg" or "image/png"."""
    return cell.lower().removeprefix(".").rpartition("/")[2] in word_list("file_types")


def is_yes_or_no(cell: str) -> bool:
    return is_yes(cell) or is_one_of(cell, "no")


def is_unique(column: Cells) -> bool:
    return len(set(column.sample)) >= 0.8 * len(column.sample)


def are_codes(column: Cells) -> bool:
    """One for each row. The label of a total row often stands among them."""
    only_codes = share(column, lambda cell: is_code(cell) or has_word(cell, "total")) == 1
    is_answers = share(column, is_yes_or_no) > 0.5
    return only_codes and share(column, is_code) > 0 and is_unique(column) and not is_answers


def are_serials(column: Cells) -> bool:
    """Codes that differ only in their figures, as "T-1" and "T-2" do; or the rows counted from 1."""
    cells = list(filter(is_code, column.sample))
    if len(cells) < 2 or not are_codes(column):
        return False
    if column.name.says("report") and column.name.says("id", "number"):  # one report may hold several claims
        return False
    shapes = {_FIGURES.sub("", cell).casefold() for cell in cells}
    if shapes == {""}:
        return all(int(cell) == int(cells[0]) + at for at, cell in enumerate(cells[:20]))
    return len(shapes) == 1 and any(map(str.isalpha, shapes.pop())) and not share(column, is_money)


def is_person(cell: str) -> bool:
    return bool(_PERSON.fullmatch(cell)) and cell.istitle() and not _is_trade(cell)


def are_people(column: Cells) -> bool:
    """Given and family names, some of which recur. A shop's name mostly says its trade."""
    cells = set(column.sample)
    names = list(filter(is_person, cells))
    return 0 < 0.75 * len(cells) <= len(names) and len(cells) <= 0.75 * len(column.sample)


def are_descriptors(column: Cells) -> bool:
    """A bank's words for who was paid, in a file without a header."""
    is_unnamed = column.header == f"Column {column.place + 1}"
    return is_unnamed and share(column, lambda cell: " " in cell and cell[:8].isupper()) > 0.6


def is_free_text(column: Cells) -> bool:
    """Words that change from row to row, under a name that says nothing else."""
    is_unknown = column.name.meanings <= {"compound", "transaction", "travel", "job"}
    return (
        is_unknown and share(column, _is_category) > 0.8 and 2 * len(set(column.sample)) > len(column.sample)
    )


def are_kinds_of_expense(column: Cells) -> bool:
    return share(column, is_kind_of_expense) >= 0.7


def is_kind_of_expense(text: str) -> bool:
    from auditcore.subjects import classify

    return text.count(" ") < 3 and classify(in_english(text), "", "").topic is not None


def _is_trade(name: str) -> bool:
    from auditcore.subjects import classify

    return classify("", name, name).topic is not None


def _has_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_money(cell) and not is_yes_or_no(cell)


def _is_category(cell: str) -> bool:
    return _has_words(cell) and not is_code(cell) and not is_one_of(cell, "booking")


def _is_approval(cell: str) -> bool:
    return has_word(cell, "approved") or (has_word(cell, "not_approved") and not has_word(cell, "paid"))


# By the names that vocabulary/columns_roles.toml uses.
TESTS: dict[str, Callable[[Cells], bool]] = {
    "amount": lambda column: share(column, read_amount) >= 0.4,
    "not amounts": lambda column: share(column, is_money) < 0.5,
    "date": lambda column: share(column, is_date) >= 0.4,
    "currency": lambda column: share(column, read_currency) >= 0.4,
    "words": lambda column: share(column, _has_words) >= 0.4,
    "categories": lambda column: share(column, _is_category) >= 0.4,
    "yes or no": lambda column: share(column, is_yes_or_no) >= 0.9,
    "approvals": lambda column: any(map(_is_approval, column.values[:200])),
    "unique": is_unique,
    "codes": are_codes,
}
