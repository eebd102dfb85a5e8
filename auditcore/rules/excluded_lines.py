"""The priced lines of a receipt that the policy excludes."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from auditcore.model.receipts import Attachment, PricedLine
from auditcore.receipts import priced_lines
from auditcore.rules.case import Case
from auditcore.rules.supporting import same_sale
from auditcore.subjects import excludes_line, may_exclude_line, may_name
from auditcore.text.money import ZERO

_END_OF_ITEM = re.compile(r"\b\d{1,9}[.,]\d\d\b|[\n;|]|, ")
_ONES = str.maketrans("23456789", "1" * 8)  # zero stays: "0.0" marks a drink without alcohol
_MOST_FEES = Decimal("0.15")  # of the priced lines: a service charge, a deposit, rounding


def may_list(subjects: tuple[str, ...], case: Case) -> bool:
    """Spares most receipts the reading of their priced lines, which costs more than every other check."""
    for file in case.attachments:
        if may_name(subjects, file.text):
            # An item is the same whatever its price, so more lines are cached.
            lines = file.text.translate(_ONES).split("\n")
            if any(_names_one(subjects, line) for line in lines):
                return True
    return False


@lru_cache(maxsize=8192)
def _names_one(subjects: tuple[str, ...], line: str) -> bool:
    items = _END_OF_ITEM.split(line) if may_name(subjects, line) else ()
    return any(
        excludes_line(each, item) or may_exclude_line(each, item) for item in items for each in subjects
    )


def bills(case: Case) -> Iterator[tuple[Attachment, list[PricedLine]]]:
    """The claim's receipts, then the other files of the same sale, such as the bill behind a card slip."""
    names = {file.name for file in case.receipts}
    others = [file for file in case.attachments if file.name not in names and not file.receipt.problem]
    seen = set()
    for file in (*case.receipts, *(f for f in others if any(same_sale(f, each) for each in case.receipts))):
        lines = [line for line in priced_lines(file.text) if line.amount > 0]
        prices = tuple(line.amount for line in lines)
        if prices not in seen or file in case.receipts:  # else a second copy of the same bill
            yield file, lines
        seen.add(prices)


def are_borne_out(file: Attachment, lines: Sequence[PricedLine]) -> bool:
    """Prices read from an image are trusted where they add up to a sum that it shows."""
    sums = [figure.amount for figure in (file.receipt.subtotal, file.receipt.total) if figure]
    is_listed = all(line.line != (file.receipt.total and file.receipt.total.line) for line in lines)
    return not file.rests_on_ocr or (is_listed and sum(line.amount for line in lines) in sums)


def is_whole_bill(case: Case, files: Sequence[Attachment], price: Decimal) -> bool:
    """A note such as "Total 80.00, of which wine 20.00" prices only a part of what was bought."""
    added = ZERO
    for facts in (file.receipt for file in files):
        if facts.subtotal and len(case.receipts) == 1 and price >= facts.subtotal.amount:
            return True
        extras = (facts.tip, None if facts.tax_included else facts.tax)
        added += sum(figure.amount for figure in extras if figure)
    total = case.total or sum(file.receipt.total.amount for file in case.receipts if file.receipt.total)
    return total - added - price <= price * _MOST_FEES
