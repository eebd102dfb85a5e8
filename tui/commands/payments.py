"""Paying, closing and reopening, and the history of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditcore.errors import Refused
from auditcore.text import one_line
from tui import flags
from tui.commands.running import has_terminal, opened, print_json

if TYPE_CHECKING:
    pass


@click.command()
@flags.workspace
@flags.accept
@flags.session
def close(workspace: Path, accept_recommendations: bool, **given: Any) -> None:
    """Record what was paid, and lock the review."""
    from auditcore.export import outdated_warning
    from auditcore.export.wording import money
    from auditcore.review import closing

    with opened(workspace, given) as session:
        closed = closing.close(session, accept_recommendations)
        if warning := outdated_warning(session):
            click.echo(f"Warning: {warning}")
    paid = money(closed.allowed, closed.currency)
    click.echo(
        one_line(
            f"Closed {closed.name}: {paid} paid and {closed.held} held, recorded in {session.history.file}"
        )
    )


@click.command()
@flags.workspace
@click.option("--reason", metavar="TEXT", help="Why; asked for if it is not given.")
@click.option(
    "--paid/--unpaid",
    default=None,
    help="Whether its payments have gone out. Unless --unpaid, later ones are only the difference.",
)
@flags.session
def reopen(workspace: Path, reason: str | None, paid: bool | None, **given: Any) -> None:
    """Unlock a closed packet, giving a reason."""
    from auditcore.review import closing

    with opened(workspace, given) as session:
        if paid is not None and closing.is_reopened(session):
            closing.say_whether_paid(session, paid)
        else:
            if reason is None and session.is_closed:
                reason, paid = _ask_about_reopening(paid)
            closing.reopen(session, reason or "", paid is not False)
            click.echo("Reopened. Close it again when you are done, so that later packets see what it paid.")
    if paid is False:
        click.echo("Its payments did not go out, so payments.csv will list them again.")
    else:
        click.echo(
            "Its payments count as made, so payments.csv will list only the difference. "
            "If they did not go out, run this again with --unpaid."
        )


def _ask_about_reopening(paid: bool | None) -> tuple[str, bool | None]:
    try:
        reason = click.prompt("Reason for reopening")
        if paid is None and has_terminal():
            paid = click.confirm("Have its payments gone out?", default=True)
    except click.Abort:
        raise Refused("Reopening needs a reason. Give it with --reason TEXT.") from None
    return reason, paid


@click.command("history")
@flags.any_folder
@flags.as_json
@flags.history
def show_history(workspace: Path, wants_json: bool, history: Path | None) -> None:
    """List closed packets, and holds still outstanding."""
    from auditcore.ledger.history import History, history_file
    from tui.printing import history as printing
    from tui.printing.console import show
    from tui.views.history import history_rows

    store = History(history or history_file(workspace))
    print_json(printing.as_json(store)) if wants_json else show(*history_rows(store))
