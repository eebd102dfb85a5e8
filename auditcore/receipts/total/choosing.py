"""Choose the total: the best candidate, if it has points enough and a margin. When in doubt there is none."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.entries import read_entries
from auditcore.receipts.figures.entry import PAYMENTS, Entry
from auditcore.receipts.figures.labels import FAIR, PLAIN
from auditcore.receipts.figures.sums import CASH_ROUNDING, paid, plain_sum
from auditcore.receipts.figures.tidying import tidied
from auditcore.receipts.page import Page
from auditcore.receipts.scoring import Scored, Weighed, ranked, shown
from auditcore.receipts.total import layouts
from auditcore.receipts.total.candidates import MOST_TOTALS, Candidate, candidates_in
from auditcore.receipts.total.witnesses import AFTER_OCR, LEAST, MARGIN, SMUDGED, WITNESSES, charges_on_top
from auditcore.text.money import ZERO

_CLOSING = PAYMENTS | {"total"}
_MOST_OTHERS = 40
_HOPELESS = -10  # points at which a figure is not even a possible total
_LARGEST_UNLISTED_TIP = Decimal("1.25")


class Bill(NamedTuple):
    page: Page  # the text that the entries point into; its lines are numbered as the original's
    entries: list[Entry]
    entry: Entry | None = None  # where the total is printed; None when none is sure
    total: Figure | None = None
    others: tuple[Figure, ...] = ()  # figures that a true claim may equal


def read_bill(page: Page, *, misread: bool = False) -> Bill:
    """`misread` says that the figures came from OCR, so that arithmetic counts for more against a label."""
    entries = read_entries(page)
    if not misread and (total := _undisputed(page, entries)):
        return Bill(page, entries, total, total.figure())
    printed, scores = _weigh(page, entries, misread)
    if best := _sure(scores):
        others = [o for o in _also_payable(best) if o.amount != best.amount or o.currency]
        return Bill(best.layout.page, best.layout.entries, best.entry, best.figure(), _distinct(others))
    return Bill(printed.page, printed.entries, others=_distinct(_possible_totals(printed, scores)))


def explain_total(page: Page, *, misread: bool = False) -> list[Weighed]:
    """Each amount once, with the witnesses of its best candidate."""
    _, scores = _weigh(page, read_entries(page), misread)
    best, weighed = _sure(scores), dict[Decimal, Weighed]()
    for score in scores:
        c = score.candidate
        added = [f" + {n} {what}" for n, what in ((c.prepaid, "paid before"), (c.tip, "tip")) if n]
        value = f"{c.amount} ({c.entry.amount}{''.join(added)})" if added else str(c.amount)
        is_chosen = best is not None and c.amount == best.amount
        weighed.setdefault(c.amount, shown(score, value, c.entry.line, is_chosen=is_chosen))
    return list(weighed.values())


def _undisputed(page: Page, entries: list[Entry]) -> Entry | None:
    """Most receipts end in their only total, or in a card's payment of it: there is nothing to weigh."""
    ending = [entry for entry in entries if entry.role in _CLOSING]
    if [entry.role for entry in ending] not in (["total"], ["total", "card"]) or entries[
        -len(ending) :
    ] != ending:
        return None
    total = ending[0]
    if total.label.strength < FAIR or total.columns or not 0 < total.amount == ending[-1].amount:
        return None
    if [entry for entry in entries if entry.amount > total.amount]:
        return None
    # Its label is beside it, and no digit before it may be its thousands.
    label = page.text[total.start : total.figure_start]
    is_clear = len(label.strip()) > 2 and not label[-2].isdigit()
    return (
        total if is_clear and not SMUDGED.search(page.text, total.figure_start - 2, total.end + 3) else None
    )


def _weigh(page: Page, entries: list[Entry], misread: bool) -> tuple[layouts.Layout, list[Scored[Candidate]]]:
    tidy = tidied(page)
    printed = layouts.as_printed(tidy, entries if tidy is page else read_entries(tidy))
    found = [candidate for layout in printed for candidate in candidates_in(layout)]
    is_borne_out = any(c.is_stated and c.support > 1 and not c.is_step for c in found)
    if not is_borne_out and (len(entries) > 1 or any(entry.columns for entry in entries)):
        found += [candidate for layout in layouts.realigned(tidy) for candidate in candidates_in(layout)]
    for candidate in found:
        candidate.rivals = found
    return printed[0], ranked(found, AFTER_OCR if misread else WITNESSES)


def _sure(scores: list[Scored[Candidate]]) -> Candidate | None:
    """Of the candidates for the winning amount, the one that a reviewer would point to."""
    if not scores or scores[0].points < LEAST:
        return None
    amount = scores[0].candidate.amount
    if any(s.candidate.amount != amount and s.points > scores[0].points - MARGIN for s in scores):
        return None
    same = [s.candidate for s in scores if s.candidate.amount == amount and s.points >= LEAST]
    return max(same, key=lambda c: (c.is_stated, c.entry.label.strength >= FAIR and c.entry.amount == amount))


def _also_payable(best: Candidate) -> Iterator[Figure]:
    """A rival total, the sum before rounding or a voucher, cash less change, a card's sum with a tip."""
    total = best.amount
    yield from (best.entry.figure(), *best.layout.foreign)
    for rival in (each for each in best.rivals if each.layout is best.layout and each.is_stated):
        most = 1 if "rounding" in [each.role for each in rival.below[:1]] else CASH_ROUNDING
        if _stands_apart(rival) or abs(rival.amount - total) <= most:
            yield rival.figure()
    prepaid = plain_sum(each for each in best.above if each.role == "deposit")
    yield Figure(best.entry.amount + best.tip + prepaid, best.entry.line)
    for payment in paid(best.layout.entries):
        most = total * _LARGEST_UNLISTED_TIP if payment.role == "card" else total + CASH_ROUNDING
        is_less_change = len(payment.columns) == 2 and payment.columns[1] > 0
        if total - CASH_ROUNDING <= payment.amount and (payment.amount <= most or is_less_change):
            yield payment.figure()


def _possible_totals(printed: layouts.Layout, scores: list[Scored[Candidate]]) -> Iterator[Figure]:
    """Sums that a true claim may equal, on a receipt without a sure total."""
    yield from printed.foreign
    found = [score.candidate for score in scores if score.points > _HOPELESS]
    for c in found:
        amounts = abs(c.amount), c.entry.amount, c.amount + charges_on_top(c)
        yield from (Figure(amount, c.entry.line) for amount in amounts if c.is_stated or c.support)
    stated = [c for c in found if c.layout is printed and c.is_stated]
    # Several receipts in one file are often claimed together.
    apart = [c.entry.amount for c in stated if _stands_apart(c)]
    yield from (Figure(sum(each, ZERO), stated[0].entry.line) for each in (apart, set(apart)) if apart)
    if not stated:
        yield from _sum_of_parts([entry for entry in printed.entries if not entry.is_rate])


def _sum_of_parts(entries: list[Entry]) -> Iterator[Figure]:
    """From the last subtotal on, else from the first item. A list of purchases has each one's total."""
    totals = [entry.figure() for entry in entries if entry.role == "total"]
    yield from totals if len(totals) > MOST_TOTALS else ()
    roles = [entry.role for entry in entries]
    start = len(roles) - roles[::-1].index("subtotal") - 1 if "subtotal" in roles else 0
    base = "subtotal" if "subtotal" in roles else "item"
    extras = [e for e in entries[start:] if e.role in ("tax", "tip", "service", "discount")]
    if items := [entry for entry in entries[start:] if entry.role == base]:
        yield Figure(
            plain_sum(items + [each for each in extras if not each.says("included")]), items[-1].line
        )
        if items[-1].amount == plain_sum(items[:-1]):  # a total whose label is not known
            yield items[-1].figure()


def _stands_apart(c: Candidate) -> bool:
    return c.entry.label.strength >= PLAIN and not c.is_step and not c.entry.columns


def _distinct(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    by_amount = {(figure.amount, figure.currency): figure for figure in figures if figure.amount > 0}
    return tuple(by_amount.values())[:_MOST_OTHERS]
