"""What the commands print for people."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from auditcore.export import wording
from auditcore.export.missing_docs import unconverted
from auditcore.model import Progress, no_progress
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Policy
from auditcore.money import ZERO, plain
from auditcore.policy.describe import describe
from auditcore.review.session import Session
from auditcore.review.warnings import NO_RULES
from auditcore.text import count
from tui.look import text

_MOST_ROWS = 30
_COLOURS = {"approve": "green", "reduce": "yellow", "hold": "magenta", "reject": "red"}


def show(*rows: Text | Table) -> None:
    console = Console(highlight=False)
    for row in rows:
        console.print(row, soft_wrap=isinstance(row, Text))


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """On a terminal, and only once the work has proved long."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield no_progress
        return
    from rich import progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TaskProgressColumn()
    bar = progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task("")

    def report(stage: str, done: int, total: int) -> None:
        bar.update(task, description=stage, completed=done, total=total or None)
        if (bar.tasks[0].elapsed or 0) > 0.8:
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def audit(session: Session, warnings: list[str], written: Iterable[Path]) -> None:
    totals, currency = session.audit.totals, session.audit.currency
    flagged = [verdict for verdict in session.audit.verdicts if verdict.flagged]
    table = _table("Receipt", "Employee", "Claimed", "Allowed", "Action", "Issue")
    for verdict in flagged[:_MOST_ROWS]:
        action = text(verdict.action + " ✓" * bool(verdict.decision), style=_COLOURS[verdict.action])
        issues = "; ".join(finding.message.partition(":")[0] for finding in verdict.findings)
        cells = (
            verdict.claim.receipt_id,
            verdict.claim.employee,
            plain(verdict.amount),
            plain(verdict.allowed),
        )
        table.add_row(*map(_cell, cells), action, _cell(issues or wording.issue(verdict)))
    more = [text(f"… and {len(flagged) - _MOST_ROWS:,} more in the audit file")] * (len(flagged) > _MOST_ROWS)
    if flagged:
        show(table, *more, Text())
    hinted = sum(bool(verdict.hints) for verdict in session.audit.verdicts)
    show(
        text(
            f"{count(totals.claims, 'claim')}: {totals.flagged:,} flagged, "
            f"{totals.undecided:,} of them undecided; {hinted:,} with hints"
        ),
        text(
            "Claimed ",
            (wording.money(totals.claimed, currency), "bold"),
            ", allowed ",
            (wording.money(totals.allowed, currency), "bold green"),
        ),
        text(
            f"Held {plain(totals.held)}, reduced {plain(totals.reduced)}, rejected {plain(totals.rejected)}"
        ),
        *(
            text(f"Not converted, and in neither total: {plain(amount)} {code}")
            for code, amount in unconverted(flagged).items()
        ),
    )
    if on_card := sum((each.allowed for each in session.audit.verdicts if each.claim.company_paid), ZERO):
        show(text(f"Of the amount allowed, {plain(on_card)} is on company cards and is not paid out"))
    if unchecked := session.audit.book.unchecked:
        lines = ", ".join(dict.fromkeys(str(clause.line) for clause in unchecked[:12])) + ", …" * (
            len(unchecked) > 12
        )
        show(
            text(
                f"{count(len(unchecked), 'policy clause')} went unchecked (policy.md: {lines})",
                style="yellow",
            )
        )
    show(*map(_warning, warnings))
    drafts = Counter(file.parent for file in written if file.suffix == ".eml")
    show(*(text(f"Wrote {file}") for file in written if file.suffix != ".eml"))
    show(*(text(f"Wrote {count(number, 'draft')} in {folder}") for folder, number in drafts.items()))


def policy(read: Policy) -> None:
    rules, unchecked = _table("Line", "Rule"), _table("Line", "Unchecked clause", "Why")
    for rule in read.rules:
        rules.add_row(str(rule.line or "+"), _cell(describe(rule)))
    for clause in read.unchecked:
        unchecked.add_row(str(clause.line), _cell(clause.text), _cell(clause.why_unchecked))
    show(rules if read.rules else _warning(NO_RULES))
    if read.unchecked:
        show(Text(), unchecked)
    show(Text(), text(f"{count(len(read.rules), 'rule')}, {count(len(read.unchecked), 'unchecked clause')}"))
    show(*map(_warning, read.warnings))


def receipts(files: Iterable[Attachment]) -> None:
    table = _table("File", "Total", "Currency", "Date", "Merchant", "Problem")
    for file in files:
        facts = file.receipt
        total, problem = facts.total and plain(facts.total.amount), facts.problem and facts.problem.reason
        table.add_row(
            *(
                _cell(str(cell or ""))
                for cell in (file.name, total, facts.currency, facts.date, facts.merchant, problem)
            )
        )
    show(table)


def _table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        is_figure = header in ("Claimed", "Allowed", "Total", "Line")
        table.add_column(header, justify="right" if is_figure else "left", no_wrap=is_figure, overflow="fold")
    return table


def _cell(words: str) -> Text:
    cell = text(words)
    cell.no_wrap = False
    return cell


def _warning(words: str) -> Text:
    return text(("Warning: ", "bold"), words, style="bold red" if words == NO_RULES else "yellow")
