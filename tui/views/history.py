"""Closed packets, and the holds still outstanding. The screen and the `history` command both show these."""

from rich.text import Text

from auditcore.export.wording import money
from auditcore.money import plain
from auditcore.review.history import History
from auditcore.text import count
from tui import look


def history_rows(history: History) -> list[Text]:
    closings, holds = history.closings(), history.outstanding()
    rows = [look.text("Closed packets" if closings else "No packet has been closed yet.", style="bold")]
    for each in closings:
        paid = money(plain(each.allowed), each.currency)
        figures = f"{count(each.claims, 'claim')}, {paid} paid, {plain(each.held)} held"
        rows.append(
            look.text(
                f"· {each.closed_at[:10]}  ",
                (each.name, "bold"),
                f"  {figures}, by {each.closed_by}",
                ("  reopened" * each.reopened, look.WARN),
            )
        )
    if closings:
        rows += [Text(), look.text("Holds outstanding" if holds else "No hold is outstanding.", style="bold")]
    for hold in holds:
        claim = f"{hold.claim.receipt_id}  {hold.claim.employee}  {plain(hold.held)}"
        rows.append(
            look.text(
                f"· {count(hold.age, 'day')}  ", (claim, "bold"), f"  {hold.closing.name}: {hold.reason}"
            )
        )
    return [*rows, Text(), look.text(f"Kept in {history.file}", style=look.QUIET)]
