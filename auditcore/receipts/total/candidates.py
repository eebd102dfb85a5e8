"""The figures that may be a receipt's total, each with what the arithmetic around it shows."""

from collections.abc import Iterator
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
    """The labelled totals and, as printed, any other figure that stands alone, adds up or was paid."""
    figures = [entry for entry in layout.entries if entry.amount and not entry.is_rate]
    labelled = [entry for entry in figures if entry.role in ("total", "balance")]
    if len(labelled) > MOST_TOTALS:
        return []
    payments = paid(layout.entries)
    found = [_candidate(entry, layout, figures, payments) for entry in labelled]
    if layout.kind == "folio":
        return [each for each in found if each.entry.label.is_blank]
    found += _unlabelled(layout, figures, payments) if layout.kind == "printed" else ()
    _mark_steps(found)
    if layout.kind == "printed":
        return found
    return [c for c in found if c.is_stated and (c.entry.line in layout.moved or c.is_step)]


def _unlabelled(layout: Layout, figures: list[Entry], payments: list[Entry]) -> list[Candidate]:
    sole = only_figure(figures)
    last = [entry for entry in figures if entry.role != "aside"][-_LAST_FIGURES:]
    sums = [entry for entry in last if entry.role in ("item", "subtotal") and entry.amount > 0]
    sums += [p for p in payments if p.role == "card" or p.columns or add_up_to(figures, p.amount)]
    found = [_candidate(entry, layout, figures, payments) for entry in ([sole] if sole else sums)]
    return [each for each in found if sole or each.support]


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
    settled += _paid_beside(entry, below, found.adds_up)
    gaps = [abs(each - amount) for each in settled for amount in (entry.amount, found.amount)]
    found.off_payment = min((gap for gap in gaps if gap <= CASH_ROUNDING), default=None)
    return found


def _is_sum(entry: Entry, above: list[Entry], below: list[Entry]) -> bool:
    """Of its own columns, of the lines above, or, as in an e-mail, of those below."""
    if entry.role == "item":
        return _closes_run(entry.amount, [each for each in above if each.role != "aside"])
    if entry.role in PAYMENTS or entry.role == "subtotal":
        return add_up_to(above, entry.amount)
    if any(a + b == entry.amount for a, b in combinations(filter(None, entry.columns), 2)):
        return True
    parts = list(takewhile(lambda each: each.role not in ("total", *PAYMENTS), below))
    leads = len(parts) > 1 and "item" not in [each.role for each in above]
    return add_up_to(parts if leads else above, entry.amount) or _closes_run(entry.amount, above)


def _closes_run(amount: Decimal, above: list[Entry]) -> bool:
    """Whatever their labels, all the figures above make it up, or a subtotal of theirs and the rest do."""
    amounts = [each.amount for each in reversed(above[-_MOST_PARTS:])]
    if len(set(amounts)) < 2 or amounts[0] == amount:
        return False
    runs = list(accumulate(amounts))
    # Discounts and rounding are often printed without their sign.
    sums = (amount, amount + 2 * amounts[0]) if 2 * amounts[0] < amount else (amount,)
    ends = [n for n in range(1, len(runs)) if runs[n] in sums]
    return any(runs[-1] - runs[n] in (0, amounts[n]) for n in ends) or add_up_to(above, amount)


def _paid_beside(entry: Entry, below: list[Entry], is_sum: bool) -> Iterator[Decimal]:
    """Under labels that are not known: the same figure again, or a round sum less the change."""
    following = [abs(each.amount) for each in below[:1] if each.role in ("item", "card", "cash")]
    is_credited = entry.role == "total" and entry.columns[-2:] == (entry.amount, entry.amount)
    if is_credited or (is_sum and following == [entry.amount]):
        yield entry.amount
    for given, change in pairwise(below[:3]):
        rest = given.amount - abs(change.amount)
        is_cash = given.amount % 1 == 0 and given.role in ("item", "cash")
        if is_cash and change.role in ("item", "change") and (is_sum or rest == entry.amount):
            yield rest


def _prepaid(due: Entry, above: list[Entry]) -> Decimal:
    """What was paid before a figure that is only the rest, where the charges add up to both together."""
    # A card's payment of this very sum is no part of it.
    payments = [e for e in above if e.role == "deposit" or (e.role in PAYMENTS and e.amount != due.amount)]
    earlier = next((each for each in reversed(above) if each.role == "total"), None)
    if earlier:
        between = above[above.index(earlier) + 1 :]
        prepaid = plain_sum(set(payments) & set(between))
        if prepaid and bridges(earlier.amount, between, due.amount + prepaid):
            return prepaid
    prepaid = plain_sum(each for each in payments if each.says("paid", "gift") or not each.says("voucher"))
    return prepaid if add_up_to(above, due.amount + prepaid) and not add_up_to(above, due.amount) else ZERO


def _later_tip(found: Candidate, payments: list[Entry]) -> Decimal:
    """A tip written below the last total comes on top of it, unless the total already holds it."""
    total = found.entry
    last = [e for e in found.below if e.role in ("tip", "total") and e.amount > 0][-1:]
    tip = last[0] if last and last[0].role == "tip" and total.role != "subtotal" else None
    if not tip or tip.says("included"):
        return ZERO
    is_inside = total.says("tip") or _holds_tip(found, tip, payments)
    return tip.amount if total.says("excluded") or not is_inside else ZERO


def _holds_tip(found: Candidate, tip: Entry, payments: list[Entry]) -> bool:
    """The same sum is paid after the tip, or the charges come to it only with the tip."""
    parts = [each for each in found.above + found.below if each.role in CHARGES]
    sums = [
        so_far
        for each, so_far in zip(parts, accumulate(e.amount for e in parts), strict=True)
        if each.end >= tip.end
    ]
    sums += [each.amount for each in found.below + payments if each.end > tip.end and each.role != "item"]
    return found.entry.amount in sums


def _mark_steps(found: list[Candidate]) -> None:
    """Mark the sums that a later one builds on, alone or as sections such as food and drink."""
    sums = [c for c in found if c.entry.role in ("total", "subtotal") and not c.entry.columns]
    sums.sort(key=lambda each: each.entry.end)
    for later in found:
        earlier = [c for c in sums if c.entry.end < later.entry.end and c.amount != later.amount]
        steps = {part.amount for parts in _runs(earlier, later) if _builds_on(later, parts) for part in parts}
        later.adds_up |= bool(steps)
        for each in earlier:
            each.is_step |= each.amount in steps


def _runs(earlier: list[Candidate], later: Candidate) -> list[list[Candidate]]:
    stated = [each for each in earlier if each.is_stated]
    sections = [stated[first:] for first in range(len(stated) - 1)] if later.is_stated else []
    return [parts for parts in (stated[-1:], earlier[-1:], *sections) if parts]


def _builds_on(later: Candidate, parts: list[Candidate]) -> bool:
    start, end = plain_sum(part.entry for part in parts), later.entry.amount
    between = [each for each in later.above if each.end > parts[-1].entry.end]
    if later.is_stated:
        return not later.entry.columns and (abs(end - start) <= CASH_ROUNDING or bridges(start, between, end))
    adjusts = all(each.role in CHARGES - {"item"} and not each.says("included") for each in between)
    return adjusts and end > start + CASH_ROUNDING and bridges(start, between, end)
