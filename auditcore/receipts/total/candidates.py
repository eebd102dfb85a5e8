"""The figures that may be a receipt's total, each with what the arithmetic around it shows."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate, combinations, pairwise, takewhile

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.entry import CHARGES, PAYMENTS, Entry
from auditcore.receipts.figures.sums import CASH_ROUNDING, add_up_to, bridges, paid, plain_sum
from auditcore.receipts.total.layouts import Layout
from auditcore.text.money import ZERO

MOST_TOTALS = 24  # more than this is a list of purchases, not a receipt
_LAST_FIGURES = 12  # only payments, a table of taxes and small print follow a total
_MOST_PARTS = 100


@dataclass(slots=True, eq=False)
class Candidate:
    entry: Entry
    layout: Layout
    above: list[Entry]
    below: list[Entry]
    prepaid: Decimal = ZERO  # a deposit or gift balance that was taken off the printed figure
    tip: Decimal = ZERO  # written below the printed figure
    adds_up: bool = False
    off_payment: Decimal | None = None  # how far it is from what was paid, if only by cash rounding
    is_step: bool = False  # towards a later total
    rivals: list["Candidate"] = field(default_factory=list)  # all the receipt's candidates

    @property
    def amount(self) -> Decimal:
        return self.entry.amount + self.prepaid + self.tip

    @property
    def support(self) -> int:
        """How many kinds of arithmetic bear it out."""
        return self.adds_up + (self.off_payment is not None)

    @property
    def is_stated(self) -> bool:
        return self.entry.role == "total"

    def figure(self) -> Figure:
        return Figure(self.amount, self.entry.line)


def candidates_in(layout: Layout) -> list[Candidate]:
    """The labelled totals, what was paid, a receipt's only figure, and any that arithmetic bears out."""
    figures = [entry for entry in layout.entries if entry.amount and not entry.is_rate]
    labelled = [entry for entry in figures if entry.role in ("total", "balance")]
    if len(labelled) > MOST_TOTALS:
        return []
    payments = paid(figures) or paid(layout.entries)
    found = [_candidate(entry, layout, figures, payments) for entry in labelled]
    if layout.kind == "folio":
        return [each for each in found if each.entry.label.is_blank]
    if layout.kind != "printed":
        return _with_steps([c for c in found if c.is_stated], layout)
    sole = only_figure(figures)
    last = [e for e in figures if e.role != "aside"][-_LAST_FIGURES:]
    for entry in last:
        if entry.role in ("item", "subtotal") or entry is sole:
            other = _candidate(entry, layout, figures, payments)
            found += [other] if entry is sole or (other.support and entry.amount > 0) else []
    paid_sums = [p for p in payments if p.role == "card" or p.columns or add_up_to(figures, p.amount)]
    found += [_candidate(payment, layout, figures, payments) for payment in paid_sums]
    return _with_steps(found, layout)


def only_figure(figures: list[Entry]) -> Entry | None:
    """A terse note that shows one sum, perhaps with the tax in it or a tip on top, needs no label."""
    sums = [
        entry
        for entry in figures
        if entry.role not in ("aside", "tip")
        if entry.role in ("cash", "card") or not entry.says("included") or entry is figures[0]
    ]
    is_sole = len(sums) == 1 and sums[0].role in ("item", "cash", "card", "service")
    return sums[0] if is_sole and not sums[0].says("tendered") else None


def _candidate(entry: Entry, layout: Layout, figures: list[Entry], payments: list[Entry]) -> Candidate:
    above = [each for each in figures if each.figure_start < entry.figure_start]
    below = [each for each in figures if each.figure_start > entry.figure_start]
    found = Candidate(entry, layout, above, below)
    found.adds_up = _is_sum(entry, above, below)
    if entry.role in ("total", "balance") and (prepaid := _prepaid(entry, above)):
        found.prepaid, found.adds_up = prepaid, True
    found.tip = _later_tip(found, payments)
    settled = [each.amount for each in payments]
    settled += [e.amount for e in figures if e.role == "total" and e.says("paid") and e is not entry]
    settled += _paid_right_below(entry, below, found.adds_up)
    gaps = [abs(each - amount) for each in settled for amount in (entry.amount, found.amount)]
    found.off_payment = min((gap for gap in gaps if gap <= CASH_ROUNDING), default=None)
    return found


def _is_sum(entry: Entry, above: list[Entry], below: list[Entry]) -> bool:
    """Of its own columns, of the lines above, or, as in an e-mail, of those below."""
    if entry.role == "item":
        return _closes_run(entry.amount, [each for each in above if each.role != "aside"][-_MOST_PARTS:])
    if entry.role in PAYMENTS:
        return add_up_to(above, entry.amount)
    if len(entry.columns) > 2 and any(
        a + b == entry.amount for a, b in combinations(filter(None, entry.columns), 2)
    ):
        return True
    if entry.role == "subtotal":
        return add_up_to(above, entry.amount)
    parts = list(takewhile(lambda each: each.role not in ("total", *PAYMENTS), below))
    leads = len(parts) > 1 and not any(each.role == "item" for each in above)
    return (
        add_up_to(above, entry.amount)
        or _closes_run(entry.amount, above[-_MOST_PARTS:])
        or (leads and add_up_to(parts, entry.amount))
    )


def _closes_run(amount: Decimal, above: list[Entry]) -> bool:
    """Whatever their labels, all the figures above make it up, or a subtotal of theirs and the rest do."""
    amounts = [each.amount for each in reversed(above)]
    if len(set(amounts)) < 2 or amounts[0] == amount:
        return False
    runs = list(accumulate(amounts))
    # Discounts and rounding are often printed without their sign.
    ends = [n for n in range(1, len(runs)) if runs[n] in (amount, amount + 2 * amounts[0])]
    return any(runs[-1] - runs[n] in (0, amounts[n]) for n in ends) or add_up_to(above, amount)


def _paid_right_below(entry: Entry, below: list[Entry], is_sum: bool) -> list[Decimal]:
    """Under labels that are not known: the same figure again, or a round sum less the change."""
    again = [abs(e.amount) for e in below[:1] if is_sum and e.role in ("item", "card", "cash")]
    again += (
        [entry.amount] if entry.columns[-2:] == (entry.amount, entry.amount) and entry.role == "total" else []
    )
    less_change = [
        given.amount - abs(change.amount)
        for given, change in pairwise(below[:3])
        if given.amount % 1 == 0 and given.role in ("item", "cash") and change.role in ("item", "change")
    ]
    return [amount for amount in again if amount == entry.amount] + [
        amount for amount in less_change if is_sum or amount == entry.amount
    ]


def _prepaid(due: Entry, above: list[Entry]) -> Decimal:
    """What was paid before a figure that is only the rest, where the charges add up to both together."""
    payments = [e for e in above if e.role in PAYMENTS and (not e.says("voucher") or e.says("paid"))]
    earlier = next((each for each in reversed(above) if each.role == "total"), None)
    if earlier and earlier.amount != due.amount:
        between = [each for each in above if each.end > earlier.end]
        prepaid = plain_sum(each for each in between if each.role in PAYMENTS)
        if prepaid and bridges(earlier.amount, between, due.amount + prepaid):
            return prepaid
    prepaid = plain_sum(payments)
    is_rest = prepaid and add_up_to(above, due.amount + prepaid) and not add_up_to(above, due.amount)
    return prepaid if is_rest else ZERO


def _later_tip(found: Candidate, payments: list[Entry]) -> Decimal:
    """A tip written below the last total comes on top of it, unless the total already holds it."""
    total, below = found.entry, found.below
    tip = next((e for e in reversed(below) if e.role == "tip" and e.amount > 0), None)
    if not tip or tip.says("included") or total.role == "subtotal":
        return ZERO
    if any(each.role == "total" and each.end > tip.end for each in below):
        return ZERO
    if total.says("tip", "excluded"):
        return tip.amount if total.says("excluded") else ZERO
    is_settled = any(
        e.amount == total.amount and e.end > tip.end and e.role != "item" for e in below + payments
    )
    parts = [each for each in found.above + below if each.role in CHARGES]
    so_far = zip(parts, accumulate(each.amount for each in parts), strict=True)
    is_inside = any(amount == total.amount and each.end >= tip.end for each, amount in so_far)
    return ZERO if is_settled or is_inside else tip.amount


def _with_steps(found: list[Candidate], layout: Layout) -> list[Candidate]:
    """Mark the sums that a later one builds on, alone or as sections such as food and drink."""
    sums = [c for c in found if c.entry.role in ("total", "subtotal") and not c.entry.columns]
    sums.sort(key=lambda each: each.entry.end)
    for later in found:
        earlier = [c for c in sums if c.entry.end < later.entry.end and c.amount != later.amount]
        stated = [c for c in earlier if c.is_stated]
        sections = [stated[first:] for first in range(len(stated) - 1)] if later.is_stated else []
        for parts in [stated[-1:], earlier[-1:], *sections]:
            if parts and _builds_on(later, parts):
                later.adds_up = True
                for each in earlier:
                    each.is_step |= any(each.amount == part.amount for part in parts)
    return [c for c in found if layout.kind == "printed" or c.entry.line in layout.moved or c.is_step]


def _builds_on(later: Candidate, parts: list[Candidate]) -> bool:
    start, end = plain_sum(part.entry for part in parts), later.entry.amount
    between = [each for each in later.above if each.end > parts[-1].entry.end]
    if later.is_stated:
        return not later.entry.columns and (abs(end - start) <= CASH_ROUNDING or bridges(start, between, end))
    adjusts = all(each.role in CHARGES - {"item"} and not each.says("included") for each in between)
    return adjusts and end > start + CASH_ROUNDING and bridges(start, between, end)
