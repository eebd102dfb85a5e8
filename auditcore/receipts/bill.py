"""A receipt's figures and its total: read plainly, and in other ways only where that leaves a doubt."""

from typing import NamedTuple

from auditcore.model.receipts import Figure
from auditcore.receipts import realigning
from auditcore.receipts.entries import read_entries
from auditcore.receipts.entry import Entry
from auditcore.receipts.labels import FAIR, WEAK, read_label
from auditcore.receipts.ledger import ledger_total, undo_running_balance, with_deposit
from auditcore.receipts.page import Page
from auditcore.receipts.roles import settle_doubtful_roles
from auditcore.receipts.sums import itemised
from auditcore.receipts.tidying import tidied
from auditcore.receipts.totals import SURE_LEAD, Choice, choose_total, plain_total, support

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
    best = first
    for realign in (realigning.labels_above, realigning.headings_above, realigning.labels_below):
        if _support(best) < _BEYOND_DOUBT and (text := realign(tidy)):
            other = Page(text)
            is_usual = realign is not realigning.labels_below
            best = _better(best, _weigh(other, read_entries(other), misread), is_usual)
    return best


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
    return support(bill.entries, bill.choice.entry) if bill.choice.entry else -1


def _better(old: Bill, new: Bill, is_usual: bool) -> Bill:
    """Moving labels is a guess, so arithmetic must bear it out. `is_usual` lets it win a tie."""
    was, now = old.choice.entry, new.choice.entry
    if not now or not new.choice.total or now.role != "total" or not _differ_at(old, new, now.line):
        return old
    if was and was.role == "total" and was.label.strength > WEAK:
        is_restated = now.currency and was.currency and now.currency != was.currency and now.line < was.line
        if not is_restated and not _differ_at(old, new, was.line):
            return old
        if not is_restated and not read_label(old.page.before(was.figure_start)).is_blank:
            # A total that has its label beside it gives way only to much better evidence.
            is_better = _support(new) >= _BEYOND_DOUBT or (not _support(old) and itemised(new.entries, now))
            return new if is_better else old
    if _support(new) >= SURE_LEAD and _support(new) + is_usual > _support(old):
        return new
    if not is_usual or _support(old) >= SURE_LEAD or (was and was.amount == now.amount):
        return old
    candidates: list[Figure] = [new.choice.total, *filter(None, [old.choice.total]), *old.choice.others]
    return old._replace(choice=Choice(others=tuple(candidates)))


def _differ_at(old: Bill, new: Bill, line: int) -> bool:
    return old.page.text.split("\n")[line - 1] != new.page.text.split("\n")[line - 1]
