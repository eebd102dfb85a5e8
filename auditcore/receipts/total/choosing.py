"""Choose the total: the best candidate, if it has points enough and a margin. When in doubt there is none."""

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
from auditcore.receipts.total.candidates import Candidate, candidates_in
from auditcore.receipts.total.witnesses import AFTER_OCR, LEAST, MARGIN, SMUDGED, WITNESSES, charges_on_top

_CLOSING = PAYMENTS | {"total"}
_MOST_OTHERS = 40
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
        others = [o for o in _also_payable(best, scores) if o.amount != best.amount or o.currency]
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


def _also_payable(best: Candidate, scores: list[Scored[Candidate]]) -> list[Figure]:
    """A rival total, the sum before rounding or a voucher, cash less change, a card's sum with a tip."""
    total = best.amount
    others = [best.entry.figure(), *best.layout.foreign]
    for rival in (s.candidate for s in scores if s.candidate.layout is best.layout and s.candidate.is_stated):
        is_rounded = any(e.role == "rounding" for e in rival.below[:1]) and abs(rival.amount - total) < 1
        is_own = rival.entry.label.strength >= PLAIN and not rival.is_step and not rival.entry.columns
        if is_own or is_rounded or abs(rival.amount - total) <= CASH_ROUNDING:
            others.append(rival.figure())
    if not best.prepaid and (prepaid := plain_sum(each for each in best.above if each.role == "deposit")):
        others.append(Figure(total + prepaid, best.entry.line))
    for payment in paid(best.layout.entries) if best.layout.kind != "folio" else ():
        most = total * _LARGEST_UNLISTED_TIP if payment.role == "card" else total + CASH_ROUNDING
        is_less_change = len(payment.columns) == 2 and payment.columns[1] > 0
        if total - CASH_ROUNDING <= payment.amount and (payment.amount <= most or is_less_change):
            others.append(payment.figure())
    return others


def _possible_totals(printed: layouts.Layout, scores: list[Scored[Candidate]]) -> list[Figure]:
    """Sums that a true claim may equal, on a receipt without a sure total."""
    figures = list(printed.foreign)
    found = [s.candidate for s in scores if s.points > -10 and (s.candidate.is_stated or s.candidate.support)]
    for c in found:
        figures += [Figure(abs(c.amount), c.entry.line), c.entry.figure()]
        figures += [Figure(c.amount + more, c.entry.line) for more in [charges_on_top(c)] if more]
    # Several receipts in one file are often claimed together.
    apart = [
        c.entry for c in found if c.layout is printed and c.entry.label.strength >= PLAIN and not c.is_step
    ]
    if len(apart) > 1:
        figures += [
            Figure(plain_sum(each), apart[0].line) for each in (apart, {e.amount: e for e in apart}.values())
        ]
    entries = [entry for entry in printed.entries if not entry.is_rate]
    if not scores:
        figures += [entry.figure() for entry in entries if entry.role == "total"]
    subtotal = next((entry for entry in reversed(entries) if entry.role == "subtotal"), None)
    items = [subtotal] if subtotal else [entry for entry in entries if entry.role == "item"]
    below = entries[entries.index(subtotal) :] if subtotal else entries
    extras = [e for e in below if e.role in ("tax", "tip", "service", "discount") and not e.says("included")]
    if items and not any(c.is_stated and c.layout is printed for c in found):
        figures.append(Figure(plain_sum(items + extras), items[-1].line))
    return figures


def _distinct(figures: list[Figure]) -> tuple[Figure, ...]:
    by_amount = {
        (figure.amount, figure.currency): figure for figure in reversed(figures) if figure.amount > 0
    }
    return tuple(reversed(by_amount.values()))[:_MOST_OTHERS]
