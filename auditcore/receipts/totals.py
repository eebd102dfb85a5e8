"""Choose a receipt's total, by label and by arithmetic. When in doubt there is none."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from auditcore.model.receipts import Figure
from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import FAIR, PLAIN, WEAK
from auditcore.receipts.sums import CASH_ROUNDING, bridges, itemised, paid, plain_sum
from auditcore.receipts.witnesses import witnessed
from auditcore.text.money import DOLLARS, ZERO

_MOST_TOTALS = 24  # more than this is a list of purchases, not a receipt
_MOST_CANDIDATES = 40
_TERSE_ENTRIES = 5
_CLOSING = frozenset({"total", "cash", "card", "deposit"})
SURE_LEAD = 2  # points by which the best total must beat the next
_LARGEST_DOUBLING_TIP = 10  # above this, a tip as large as the bill is more likely a misplaced figure
_LARGEST_UNLISTED_TIP = Decimal("1.25")


class Choice(NamedTuple):
    entry: Entry | None = None  # where the total is printed; None when none is sure
    total: Figure | None = None
    others: tuple[Figure, ...] = ()


def choose_total(entries: list[Entry], *, misread: bool) -> Choice:
    """`misread` says that the figures came from OCR, so arithmetic may overrule a label."""
    entries, foreign = _split_currencies(entries)
    stated = [entry for entry in entries if entry.role == "total" and entry.amount]
    if not any(entry.label.strength >= FAIR for entry in stated):
        stated = [entry for entry in entries if entry.role in ("total", "balance") and entry.amount]
        # A balance with a name is an account's, unless the charges lead to it.
        stated = [
            e
            for e in stated[: _MOST_TOTALS + 1]
            if e.role == "total" or not e.label.names or itemised(entries, e)
        ]
    foreign += [entry.figure() for entry in stated if "roughly" in entry.label.tags]
    stated = [entry for entry in stated if "roughly" not in entry.label.tags]
    if not stated:  # "net amount" is the total where nothing else is, and the lines above lead to it
        stated = [
            e for e in entries if "net" in e.label.tags and e.role == "subtotal" and _ends_bill(entries, e)
        ]
    if len(stated) > _MOST_TOTALS:
        return Choice(others=_distinct([entry.figure() for entry in stated]))
    best, others = _best_stated(entries, stated) if stated else (None, [])
    if not stated or misread or (best and best.label.strength <= WEAK):
        best = _confirmed_by_arithmetic(entries, best) or best
    if not best and not stated:
        best = _only_figure(entries) or _billed_first(entries) or _settled_subtotal(entries)
    if not best or (best.role in ("total", "balance") and _is_weak(best) and not support(entries, best)):
        sure, likely = witnessed(entries)
        if sure and all(
            entry.label.strength < PLAIN or entry.columns or entry.amount == sure.amount for entry in stated
        ):
            best = sure
        elif not best:
            others += [entry.figure() for entry in likely]
        elif (
            any(entry.end > best.end and entry.amount > best.amount for entry in likely[:1])
            and not best.columns
        ):
            others, best = [best.figure(), *others, likely[0].figure()], None
        elif "refund" in best.label.tags and any(
            e.role == "item" and e.amount > best.amount > 0 for e in entries
        ):
            best, others = None, [entry.figure() for entry in likely]  # what came back of a prepayment
    if not best:
        return Choice(others=_distinct(others + _guesses(entries) + foreign))
    total = _with_later_tip(entries, best)
    if total.amount >= 2 * best.amount > 0 and best.amount > _LARGEST_DOUBLING_TIP:
        return Choice(
            others=_distinct([best.figure(), total._replace(amount=total.amount - best.amount), total])
        )
    if later := _grown_total(entries, best):
        if any(payment.amount == later.amount and payment.columns for payment in paid(entries)):
            return Choice(later, later.figure())
        return Choice(others=_distinct([total, later.figure(), *others, *foreign]))
    if more := _charges_below(entries, best):
        candidates = [total, total._replace(amount=total.amount + more), *others, *foreign]
        return Choice(others=_distinct(candidates))
    others += _other_payable(entries, best, total.amount) + foreign
    return Choice(best, total, _distinct([o for o in others if o.amount != total.amount or o.currency]))


def _is_weak(total: Entry) -> bool:
    return total.label.strength <= WEAK or bool(total.columns)  # a table of taxes has its total too


def plain_total(entries: list[Entry]) -> Entry | None:
    """Most receipts end in their only total, or in a card's payment of it: there is nothing to weigh."""
    ending = [entry for entry in entries if entry.role in _CLOSING]
    if not ending or ending[0].role != "total" or ending[0].label.strength < FAIR or not ending[0].amount:
        return None
    total, last = ending[0], entries[-1]
    if len(ending) == 2 and last.role == "card" and total is entries[-2]:
        return total if last.amount == total.amount else None
    return total if total is last and not total.columns else None


def _ends_bill(entries: list[Entry], entry: Entry) -> bool:
    last = next(other for other in reversed(entries) if other.role in ("subtotal", "tax", "service"))
    return entry is last and itemised(entries, entry)


def _split_currencies(entries: list[Entry]) -> tuple[list[Entry], list[Figure]]:
    """Set apart the sums that are repeated in a second currency. The first total's is the receipt's own."""
    currencies = {entry.currency for entry in entries}
    first = next((entry for entry in entries if entry.role == "total"), None)
    if len(currencies) == 1 or not first:
        return entries, []
    own = first.currency or next((e.currency for e in entries if e.currency and e.line <= first.line), None)
    amounts = {entry.amount for entry in entries if entry.currency in (own, None)}
    kept, foreign = [], []
    for entry in entries:
        is_own = entry.amount in amounts or _may_be_same(own, entry.currency)
        if is_own or (not own and entry.role == "total" and entry.label.strength >= first.label.strength):
            kept.append(entry)
        elif entry.role in ("total", "card", "item") and entry.line >= first.line:
            foreign.append(Figure(entry.amount, entry.line, entry.currency))
    return kept, foreign


def _may_be_same(own: str | None, other: str | None) -> bool:
    if "$" in (own, other):
        return {own, other} <= {"$", None, *DOLLARS}
    return other in (own, None)


def _best_stated(entries: list[Entry], stated: list[Entry]) -> tuple[Entry | None, list[Figure]]:
    """The figure labelled as a total that the rest of the receipt bears out, and its serious rivals."""
    if len({entry.amount for entry in stated}) == 1:
        return max(stated, key=lambda entry: entry.label.strength), []
    strengths, unrounded = _standing_totals(entries, stated)
    printed = {entry.amount: entry for entry in sorted(stated, key=lambda entry: entry.label.strength)}
    points = {amount: support(entries, printed[amount]) for amount in strengths}
    ranked = sorted(strengths, key=lambda amount: (strengths[amount] + points[amount], amount), reverse=True)
    best, rest = ranked[0], ranked[1:]
    rivals = [amount for amount in rest if strengths[amount] >= min(PLAIN, strengths[best])]
    lead = min((strengths[best] + points[best] - strengths[a] - points[a] for a in rest), default=SURE_LEAD)
    is_sure = lead >= SURE_LEAD or (lead > 0 and best == max(ranked) and not rivals)
    if is_sure and not any(points[amount] >= SURE_LEAD for amount in rivals):
        return printed[best], [printed[amount].figure() for amount in rivals] + unrounded
    candidates = [printed[amount].figure() for amount in ranked if strengths[amount] >= FAIR or not rivals]
    candidates += [printed[amount].figure() for amount in (best, *rivals)]
    # Several receipts in one file are often claimed together.
    together = Figure(sum(rivals, best), printed[best].line)
    return None, [*candidates, together, *unrounded]


def _standing_totals(entries: list[Entry], stated: list[Entry]) -> tuple[dict[Decimal, int], list[Figure]]:
    """The strength of each amount that is not a mere step towards another, and those before rounding."""
    strengths: dict[Decimal, int] = defaultdict(int)
    for entry in stated:
        strengths[entry.amount] = max(
            strengths[entry.amount], WEAK if entry.columns else entry.label.strength
        )
    steps, unrounded = set(), []
    for earlier, later in pairwise(stated):
        if earlier.amount == later.amount or later.columns:
            continue
        between = [entry for entry in entries if earlier.end <= entry.figure_start < later.figure_start]
        is_rounded = abs(later.amount - earlier.amount) <= CASH_ROUNDING
        if is_rounded or bridges(earlier.amount, between, later.amount):
            steps.add(earlier.amount)
            steps.discard(later.amount)
            strengths[later.amount] = max(strengths[later.amount], strengths[earlier.amount])
            if is_rounded or any(entry.role == "rounding" and entry.amount for entry in between[-1:]):
                unrounded += [earlier.figure()] if abs(later.amount - earlier.amount) < 1 else []
    steps |= _part_totals(entries, stated) - {stated[-1].amount}
    return {amount: n for amount, n in strengths.items() if amount not in steps} or strengths, unrounded


def _part_totals(entries: list[Entry], stated: list[Entry]) -> set[Decimal]:
    """Totals of sections, such as food and drink, that a later total adds up."""
    for index, whole in reversed(list(enumerate(stated))):
        for first in range(index - 1):
            parts = stated[first:index]
            between = [entry for entry in entries if parts[-1].end <= entry.figure_start < whole.figure_start]
            if bridges(plain_sum(parts), between, whole.amount):
                return {part.amount for part in parts} - {whole.amount}
    return set()


def support(entries: list[Entry], total: Entry) -> int:
    """Points for each independent witness to a total."""
    points = 0
    if any(abs(payment.amount - total.amount) <= CASH_ROUNDING for payment in paid(entries)):
        points += 3
    if itemised(entries, total):
        points += 2
    if sum(entry.amount == total.amount and entry.role == "total" for entry in entries) > 1:
        points += 1
    return points


def _confirmed_by_arithmetic(entries: list[Entry], labelled: Entry | None) -> Entry | None:
    """A figure that two witnesses agree on, where no label is to be trusted."""
    if labelled and support(entries, labelled) >= SURE_LEAD:
        return None
    for payment in paid(entries):
        same = [e for e in entries if e.amount == payment.amount and e.role not in ("cash", "card", "change")]
        if same and (not labelled or len(same) > 1 or itemised(entries, same[-1])):
            return same[-1]
        if itemised(entries, payment) or (not labelled and payment.role == "card" and len(entries) == 1):
            return payment
    if labelled:
        return None
    if _closes_sums(entries):
        return entries[-1]
    unlabelled = [entry for entry in entries if entry.role == "item" and not entry.label.names]
    largest = max(unlabelled, key=lambda entry: entry.amount, default=None)
    if not largest or entries.index(largest) < 2 or not itemised(entries, largest):
        return None
    # With figures below it, it may as well be a subtotal or the cash handed over.
    below = [entry for entry in entries if entry.end > largest.end and "included" not in entry.label.tags]
    return None if any(e.role in ("item", "subtotal", "service") for e in below) else largest


def _closes_sums(entries: list[Entry]) -> bool:
    """The last figure follows the tax and is the sum of all above it: "please remit", "trip cost"."""
    if len(entries) < 3 or entries[-1].role != "item" or entries[-2].role != "tax":
        return False
    return entries[-1].amount > entries[-2].amount > 0 and itemised(entries, entries[-1])


def _only_figure(entries: list[Entry]) -> Entry | None:
    """A terse note that shows one sum, perhaps with the tax in it or a tip on top, needs no label."""
    sums = [
        entry
        for entry in entries
        if entry.role not in ("aside", "tip") and entry.amount and not entry.is_rate
        if entry.role in ("cash", "card") or "included" not in entry.label.tags or entry is entries[0]
    ]
    if len(sums) != 1 or sums[0].role not in ("item", "cash", "card", "service"):
        return None
    return None if "tendered" in sums[0].label.tags else sums[0]


def _billed_first(entries: list[Entry]) -> Entry | None:
    """A message that opens with what a card was billed may go on to advertise other prices."""
    if not entries or entries[0].role != "card" or "paid" not in entries[0].label.tags:
        return None
    return entries[0] if entries[0].amount and all(entry.role == "item" for entry in entries[1:]) else None


def _settled_subtotal(entries: list[Entry]) -> Entry | None:
    """Some tills call their total a subtotal. The change shows that the slip is not merely cut short."""
    sums = [e for e in entries if e.role in ("subtotal", "tax", "service", "tip", "discount") and e.amount]
    sums = [entry for entry in sums if "included" not in entry.label.tags]
    is_settled = sums and any(entry.role == "change" and entry.end > sums[-1].end for entry in entries)
    return sums[-1] if is_settled and sums[-1].role == "subtotal" and not paid(entries) else None


def _charges_below(entries: list[Entry], total: Entry) -> Decimal:
    """Charges that may come on top of a loosely labelled sum: "price 40.00, booking fee 5.00"."""
    if total is entries[-1] or total.role != "total":
        return ZERO
    is_loose = total.label.strength < PLAIN and "paid" not in total.label.tags and not total.label.names
    below = [
        entry
        for entry in entries
        if entry.end > total.end and entry.role in ("item", "tax", "service") and not entry.is_rate
        if "plus" in entry.label.tags or (is_loose and "included" not in entry.label.tags)
    ]
    if not below or plain_sum(below) == total.amount or support(entries, total) >= SURE_LEAD + 1:
        return ZERO
    return (
        ZERO if is_loose and len(entries) > _TERSE_ENTRIES and itemised(entries, total) else plain_sum(below)
    )


def _grown_total(entries: list[Entry], total: Entry) -> Entry | None:
    """A total plus the tax below it, under a label that is not known: the first may be only a subtotal."""
    below = [entry for entry in entries if entry.end > total.end][:_TERSE_ENTRIES]
    for count, entry in enumerate(below):
        if entry.role == "item" and count and entry.amount > total.amount + CASH_ROUNDING:
            return entry if bridges(total.amount, below[:count], entry.amount) else None
        if entry.role not in ("tax", "service", "rounding", "discount") or "included" in entry.label.tags:
            break
    return None


def _with_later_tip(entries: list[Entry], total: Entry) -> Figure:
    """A tip written below the last total comes on top of it, unless the total already holds it."""
    for tip in reversed(entries):
        if tip.figure_start <= total.figure_start:
            break
        if tip.role == "tip" and tip.amount > 0 and "included" not in tip.label.tags:
            others = [entry for entry in entries if entry is not total]
            repeated = any(e.amount == total.amount and e.end > tip.end and e.role != "item" for e in others)
            parts = [entry for entry in others if entry.role in ("item", "tax", "tip", "service", "discount")]
            is_inside = plain_sum(parts) == total.amount or "tip" in total.label.tags - {"excluded"}
            if "excluded" in total.label.tags or not (repeated or is_inside):
                return Figure(total.amount + tip.amount, total.line)
    return total.figure()


def _other_payable(entries: list[Entry], best: Entry, total: Decimal) -> list[Figure]:
    """What was really paid may be more: a deposit, cash less change, a tip that only the card shows."""
    others = [best.figure()]
    if prepaid := plain_sum([e for e in entries if e.role == "deposit" and e.end < best.end]):
        others.append(Figure(total + prepaid, best.line))  # the total may be only what was left to pay
    for payment in paid(entries):
        most = total * _LARGEST_UNLISTED_TIP if payment.role == "card" else total + CASH_ROUNDING
        is_less_change = len(payment.columns) == 2 and payment.columns[1] > 0
        if total - CASH_ROUNDING <= payment.amount and (payment.amount <= most or is_less_change):
            others.append(payment.figure())
    return others


def _guesses(entries: list[Entry]) -> list[Figure]:
    """Sums that a true claim may equal, on a receipt without a sure total."""
    guesses = [payment.figure() for payment in paid(entries) if payment.role != "cash" or payment.columns]
    subtotal = next((entry for entry in reversed(entries) if entry.role == "subtotal"), None)
    below = entries[entries.index(subtotal) :] if subtotal else entries
    parts = [
        entry
        for entry in below
        if entry.role in ("tax", "tip", "service", "discount") and "included" not in entry.label.tags
    ]
    items = [subtotal] if subtotal else [e for e in entries if e.role == "item" and not e.is_rate]
    if items:
        guesses.append(Figure(plain_sum(items + parts), items[-1].line))
    if len(entries) > 2 and entries[-1].role == "item" and itemised(entries, entries[-1]):
        guesses.append(entries[-1].figure())  # the sum of the rest, under a label that is not known
    return guesses


def _distinct(figures: list[Figure]) -> tuple[Figure, ...]:
    by_amount = {(figure.amount, figure.currency): figure for figure in figures if figure.amount > ZERO}
    return tuple(by_amount.values())[:_MOST_CANDIDATES]
