"""Closed packets, and the holds still outstanding. The screen and the `history` command both show these."""

from rich.text import Text

from auditcore.export.wording import money
from auditcore.ledger.history import History
from auditcore.text import count
from auditcore.text.money import plain
from tui import look


def history_rows(history: History) -> list[Text]:
    closings, holds = history.closings(), history.outstanding()
    rows = [look.text("Closed packets" if closings else "No packet has been closed yet.", style="bold")]
    for each in closings:
        figures = f"{money(each.allowed, each.currency)} paid, {plain(each.held)} held"
        rows += [
            look.text("· ", (each.name, "bold"), f"  {figures}", ("  reopened" * each.reopened, look.WARN)),
            _aside(f"{count(each.claims, 'claim')}, closed {each.closed_at[:10]} by {each.closed_by}"),
        ]
    if closings:
        rows += [Text(), look.text("Holds outstanding" if holds else "No hold is outstanding.", style="bold")]
    for hold in holds:
        age = f"for {count(hold.age, 'day')}" if hold.age else "since today"
        rows += [
            look.text(
                "· ",
                (f"{hold.claim.receipt_id}  {hold.claim.employee}", "bold"),
                f"  {money(hold.held, hold.closing.currency)} held {age}, in {hold.closing.name}",
            ),
            _aside(hold.reason),
        ]
    return [*rows, Text(), look.text(f"Kept in {history.file}", style=look.QUIET)]


def _aside(words: str) -> Text:
    return look.text(f"  {words}", style=look.QUIET)
