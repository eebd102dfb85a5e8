"""A receipt's figures and its total: read plainly, and in other ways only where that leaves a doubt."""

from typing import NamedTuple

from auditcore.receipts import realigning
from auditcore.receipts.entries import read_entries
from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import FAIR, WEAK, read_label
from auditcore.receipts.ledger import ledger_total, undo_running_balance, with_deposit
from auditcore.receipts.page import Page
from auditcore.receipts.roles import settle_doubtful_roles
from auditcore.receipts.sums import CASH_ROUNDING, bridges, itemised, paid
from auditcore.receipts.tidying import tidied
from auditcore.receipts.totals import SURE_LEAD, Choice, choose_total, plain_total, support
from auditcore.receipts.witnesses import settled_sum

_LONGEST_REREAD = 50_000  # characters; a longer text is read once
_BEYOND_DOUBT = 5  # both the payment and the parts bear the total out


class Bill(NamedTuple):
    page: Page  # the text that the entries point into; its lines are numbered as the original's
    entries: list[Entry]
    choice: Choice


def read_bill(page: Page, *, misread: bool = False) -> Bill:
    entries = read_entries(page)
    if not misread and (total := plain_total(entries)):
        return Bill(page, entries, Choice(total, total.figure()))
    is_terse = len(entries) < 2 and not any(entry.columns for entry in entries)
    if is_terse or len(page.text) > _LONGEST_REREAD:
        return Bill(page, entries, choose_total(entries, misread=misread))
    tidy = tidied(page)
    first = _weigh(tidy, entries if tidy is page else read_entries(tidy), misread)
    if _support(first) >= _BEYOND_DOUBT:
        return first
    best, others = first, []
    for realign in (realigning.labels_above, realigning.headings_above, realigning.labels_below):
        if text := realign(tidy):
            moved = Page(text)
            others.append(_weigh(moved, read_entries(moved), misread))
            best = _better(best, others[-1], is_usual=realign is not realigning.labels_below)
    return _cross_checked(best, first.entries, others)


def _weigh(page: Page, entries: list[Entry], misread: bool) -> Bill:
    undo_running_balance(entries)
    settle_doubtful_roles(page, entries)
    choice = choose_total(entries, misread=misread)
    total = ledger_total(page, entries) if len(entries) > 2 and not _is_stated(choice) else None
    if total := total or (choice.entry and with_deposit(entries, choice.entry)):
        choice = Choice(total, total.figure(), tuple(other for other in choice.others if other.currency))
    return Bill(page, entries, choice)


def _is_stated(choice: Choice) -> bool:
    entry = choice.entry
    return bool(
        entry and entry.role == "total" and entry.label.strength >= FAIR and "paid" not in entry.label.tags
    )


def _support(bill: Bill) -> int:
    """Points for the witnesses to a reading's total, by which readings are compared."""
    total, entries = bill.choice.entry, bill.entries
    if not total:
        return -1
    # A total in the heading has its parts above the place where it is printed again.
    again = [entry for entry in entries if entry.role == "total" and entry.amount == total.amount][-1:]
    points = max(support(entries, entry) for entry in (total, *again))
    if total.role in ("card", "cash") and not total.columns:
        return min(points, SURE_LEAD)  # a payment is no witness to itself
    earlier = [e for e in entries if e.role == "total" and e.end < total.end and e.amount != total.amount]
    if earlier and not itemised(entries, total) and _leads_to(entries, earlier[-1], total):
        points += SURE_LEAD
    payments = [payment.amount for payment in paid(entries)]
    is_only_near = total.amount not in payments and any(
        abs(p - total.amount) <= CASH_ROUNDING for p in payments
    )
    return points - is_only_near


def _leads_to(entries: list[Entry], start: Entry, end: Entry) -> bool:
    return bridges(start.amount, [entry for entry in entries if start.end < entry.end < end.end], end.amount)


def _better(old: Bill, new: Bill, *, is_usual: bool) -> Bill:
    """Moving labels is a guess, so arithmetic must bear it out. `is_usual` lets it win a tie."""
    was, now = old.choice.entry, new.choice.entry
    if not now or now.role != "total" or not _differ_at(old, new, now.line):
        return old
    before, after = _support(old), _support(new)
    if was and was.role == "total" and was.label.strength > WEAK:
        is_restated = now.currency and was.currency and now.currency != was.currency and now.line < was.line
        if not is_restated and not _differ_at(old, new, was.line):
            steps = [entry for entry in new.entries if entry.line == was.line]
            goes_on = steps and was.line < now.line and _leads_to(new.entries, steps[-1], now)
            is_better = (
                after >= max(before, SURE_LEAD) if goes_on else after >= max(before + 1, _BEYOND_DOUBT)
            )
            return new if is_better else old
        if not is_restated and not read_label(old.page.before(was.figure_start)).is_blank:
            # A total that has its label beside it gives way only to much better evidence.
            if after >= _BEYOND_DOUBT or (after >= SURE_LEAD > before):
                return new
            return old if before or was.amount == now.amount else _unsure(old, now)
    wins_tie = is_usual or not was or was.role != "total"
    if after >= SURE_LEAD and after + wins_tie > before:
        return new
    if (not is_usual and before < 0) or before >= SURE_LEAD or (was and was.amount == now.amount):
        return old
    return _unsure(old, now) if is_usual or (was and was.label.strength <= WEAK) else old


def _cross_checked(best: Bill, entries: list[Entry], others: list[Bill]) -> Bill:
    """Figures keep their order whatever befalls their labels, so their own arithmetic has the last word."""
    found, total = settled_sum(entries), best.choice.total
    if not found or (total and total.amount == found.amount):
        return best
    if total and (
        _support(best) >= _BEYOND_DOUBT or (found.line < total.line and found.amount < total.amount)
    ):
        return best
    for other in others:
        if (
            other.choice.entry
            and other.choice.entry.role == "total"
            and other.choice.entry.amount == found.amount
        ):
            return other
    own = best.choice.entry
    if found.role != "item" or (own and found.currency not in (None, own.currency)):
        return best
    if own and (not _support(best) or _leads_to(entries, own, found)) and best.entries is entries:
        return best._replace(choice=Choice(found, found.figure()))
    return _unsure(best, found)


def _unsure(bill: Bill, rival: Entry) -> Bill:
    candidates = (rival.figure(), *filter(None, [bill.choice.total]), *bill.choice.others)
    return bill._replace(choice=Choice(others=tuple(dict.fromkeys(candidates))))


def _differ_at(old: Bill, new: Bill, line: int) -> bool:
    return old.page.text.split("\n")[line - 1] != new.page.text.split("\n")[line - 1]
