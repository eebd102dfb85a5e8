"""Whether the pages or enclosures of one file are one receipt or several."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from auditcore.model.receipts import Figure, Problem, Receipt
from auditcore.receipts.items.lines import priced_lines
from auditcore.text import fold_text

if TYPE_CHECKING:
    from auditcore.receipts.contents import Contents

_LATER_PAGE = re.compile(
    r"\b(?:page|seite|pagina|página|sida|side|strona):? (?:[2-9]|[1-9][0-9])\b"
    r"|\bcontinued\b|\bbrought forward|übertrag",
    re.IGNORECASE,
)


def page_runs(pages: Sequence["Contents"]) -> list[range]:
    """The pages of each receipt. In doubt a page goes with those before it: half a bill would cut a claim."""
    starts: list[int] = []
    current: list[Contents] = []
    for at, page in enumerate(pages):
        if not _may_be_receipt(page.receipt):
            continue
        if all(_starts_another(page, earlier) for earlier in current):
            starts.append(at if starts else 0)
            current = []
        current.append(page)
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(pages)], strict=False)]


def are_two_sales(one: "Contents", other: "Contents") -> bool:
    """Not a receipt and its copy, its invoice or its card slip."""
    a, b = one.receipt, other.receipt
    if not (a.total and b.total):
        return True
    if a.total.amount != b.total.amount:
        return not (_is_with_tip(a, b) or _is_with_tip(b, a))
    if a.document != b.document or _share_number(one, other):
        return False
    pairs = ((a.number, b.number), (a.date, b.date), (a.time, b.time))
    return any(first and second and first != second for first, second in pairs)


def as_several(whole: Receipt, parts: list[Receipt]) -> Receipt:
    """The file as a whole has no total; a claim for one receipt, or for all, is borne out."""
    totals = [part.total._replace(line=1, currency=part.currency) for part in parts if part.total]
    currencies = {total.currency for total in totals} - {None}
    if len(currencies) < 2:
        totals = [total._replace(currency=None) for total in totals]
        totals += [Figure(sum(total.amount for total in totals[1:]) + totals[0].amount, 1)] if totals else []
    dates = tuple(dict.fromkeys(part.date for part in parts if part.date))
    return Receipt(
        other_totals=tuple(dict.fromkeys(totals)),
        date=whole.date,
        date_line=whole.date_line,
        other_dates=dates,
        merchant=whole.merchant,
        merchant_line=whole.merchant_line,
        currency=min(filter(None, currencies), default=None),
        problem=Problem("unread", "the file holds several receipts"),
    )


def _may_be_receipt(receipt: Receipt) -> bool:
    has_figures = receipt.problem is not None and receipt.problem.kind != "no amount"
    return receipt.total is not None or (has_figures and bool(receipt.date and receipt.merchant))


def _starts_another(page: "Contents", earlier: "Contents") -> bool:
    a, b = earlier.receipt, page.receipt
    if _share_number(page, earlier) or not are_two_sales(page, earlier) or _sums_up(page, earlier):
        return False
    if a.number and b.number:
        return True
    is_other_seller = bool(a.merchant and b.merchant and fold_text(a.merchant) not in fold_text(page.text))
    is_other_moment = bool(a.date and b.date and (a.date, a.time) != (b.date, b.time))
    if _LATER_PAGE.search(page.text) or not (a.total and b.total):
        return is_other_seller and is_other_moment and a.total is not None
    return bool(b.merchant) and (b.date is not None or a.date is None)


def _sums_up(page: "Contents", earlier: "Contents") -> bool:
    """The page's total takes in what the earlier one charges."""
    sums = {figure.amount for figure in (page.receipt.subtotal, page.receipt.total) if figure}
    own = sum(line.amount for line in priced_lines(page.text))
    before = earlier.receipt.total.amount if earlier.receipt.total else 0
    return bool(own and before) and own + before in sums


def _share_number(one: "Contents", other: "Contents") -> bool:
    """A short number turns up by chance, so it counts only as the other's own number."""
    for number, contents in ((one.receipt.number, other), (other.receipt.number, one)):
        if number and number == contents.receipt.number:
            return True
        if number and len(number) > 4 and fold_text(number) in fold_text(contents.text):
            return True
    return False


def _is_with_tip(slip: Receipt, bill: Receipt) -> bool:
    return bool(
        slip.tip and slip.total and bill.total and slip.total.amount - slip.tip.amount == bill.total.amount
    )
