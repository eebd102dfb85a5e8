"""Runs, their payees and their claims."""

from rich.text import Text

from auditcore.export.wording import money
from auditcore.model.history import Line, Payee, Run
from auditcore.review.person import Claimed
from auditcore.text import count
from auditcore.text.money import plain
from tui import look
from tui.printing.history import evidence_of
from tui.views.attachment import files_pane
from tui.views.claim import headline, title
from tui.widgets.pane import Content


def about_run(run: Run) -> list[str]:
    paid = f"{money(run.total, run.currency)} for {run.name}, recorded on {look.moment(run.at)} by {run.by}."
    return [
        paid,
        *([f"Void since {run.void.at[:10]}, by {run.void.by}: {run.void.reason}"] if run.void else []),
    ]


def payee_row(payee: Payee, currency: str | None, width: int) -> Text:
    about = count(payee.claims, "claim") + f", owes {plain(payee.owed, currency)}" * (payee.owed > 0)
    figure = plain(payee.amount, currency).rjust(10)
    name = look.fit(payee.employee or "(not named)", width - len(about) - len(figure) - 4)
    return look.text(
        f"  {name} ", (f"{about} ", look.WARN if payee.owed > 0 else look.QUIET), (figure, "bold")
    )


def claimed_row(claimed: Claimed, home: str | None, width: int, named: bool) -> Text:
    claim, source = claimed.claim, claimed.source
    where, currency = "now", home
    if isinstance(source, Line):
        where, currency = "void" if source.run.void else f"run {source.run.number}", source.run.currency
    cut = f"{plain(claimed.amount, currency)} → " * (claimed.allowed != claimed.amount)
    figures = f"{cut}{plain(claimed.allowed, currency)}"
    who = f"{look.fit(claim.employee, min(width // 4, 22))} " if named and claim.employee else ""
    what = who + (claim.merchant or claim.description or claim.category)
    start = f"  {claim.date or ''!s:10} {look.fit(what, width - len(figures) - 22)} "
    return look.text(start, (figures, look.WARN if cut else ""), (f" {where:>7}", look.QUIET))


def line_pane(line: Line) -> Content:
    told = (look.text(each, style=look.QUIET * each.startswith(" ")) for each in evidence_of(line))
    above = [*look.blocks(list(headline(line.claim))[:1], told), Text()]
    marks = {mark for finding in line.evidence.findings for mark in finding.marks}
    pane = files_pane(line.attachments, (line.run.number, line.claim), marks, set(), above)
    pane.title = title(line.claim)
    return pane
