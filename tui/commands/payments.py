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
    from auditcore.review.session import Session


def _pairs(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in given):
        raise click.BadParameter(f"give it as {flag.metavar}.")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given)}


@click.command()
@flags.workspace
@flags.as_json
@flags.accept
@click.option("--dry-run", is_flag=True, help="Show what is due, and record no run.")
@click.option("--void", type=int, metavar="N", help="Take back run N, which never went out.")
@click.option("--reason", metavar="TEXT", help="Why the run is voided.")
@click.option(
    "--account",
    multiple=True,
    metavar="CATEGORY=ACCOUNT",
    callback=_pairs,
    help="Where a category is posted.",
)
@click.option(
    "--books",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="journal=quickbooks or xero; the payable, receivable or card account; Xero's tax-rate.",
)
@flags.session
def pay(workspace: Path, wants_json: bool, accept_recommendations: bool, **given: Any) -> None:
    """Record a payment run of what is due, and write its files."""
    from auditcore.review import payments
    from auditcore.review.warnings import warnings
    from tui.printing import history as printing
    from tui.printing.console import show

    if (given["void"] is None and given["reason"]) or (given["void"] is not None and given["dry_run"]):
        raise click.UsageError("--reason goes with --void N, and --dry-run does not.")
    with opened(workspace, given) as session:
        if given["void"] is not None:
            run = payments.void(session, given["void"], given["reason"] or "")
            print_json(printing.void_json(run)) if wants_json else show(*printing.void_rows(run))
            return
        payments.choose_books(session, given["books"])
        payments.map_accounts(session, given["account"])
        if has_terminal() and not (wants_json or accept_recommendations or given["dry_run"]):
            payments.must_be_decided(session, False, "paying needs")
            _ask_for_accounts(session)
        payment = (
            payments.preview(session) if given["dry_run"] else payments.pay(session, accept_recommendations)
        )
        payment.warnings.extend(warnings(session))
    print_json(printing.payment_json(payment)) if wants_json else show(*printing.payment_rows(payment))


def _ask_for_accounts(session: Session) -> None:
    from auditcore.review import payments

    if categories := payments.unmapped(session):
        click.echo("Which account does each category go to in the journal? You are asked once.")
    for category in categories:
        payments.map_accounts(
            session, {category: click.prompt(one_line(category), default=one_line(category))}
        )


@click.command()
@flags.workspace
@flags.accept
@flags.session
def close(workspace: Path, accept_recommendations: bool, **given: Any) -> None:
    """Record what is allowed and not yet paid as a run, and lock the review."""
    from auditcore.export import outdated_warning
    from auditcore.export.wording import money
    from auditcore.review import closing

    with opened(workspace, given) as session:
        closed, warnings = closing.close(session, accept_recommendations)
        for warning in filter(None, (*warnings, outdated_warning(session))):
            click.echo(f"Warning: {one_line(warning)}")
    figures = f"{money(closed.allowed, closed.currency)} paid and {closed.held} held"
    click.echo(one_line(f"Closed {closed.name}: {figures}, recorded in {session.history.file}"))
    if closed.run:
        click.echo(f"What no run had paid is run {closed.run}, in out/payments/run-{closed.run}.")


@click.command()
@flags.workspace
@click.option("--reason", metavar="TEXT", help="Why; asked for if it is not given.")
@click.option(
    "--paid/--unpaid",
    default=None,
    help="Whether its closing's payments have gone out. --unpaid voids that run.",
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
            click.echo("Reopened. Close it again when you are done.")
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
@click.option("--run", type=click.IntRange(1, 1 << 62), metavar="N", help="The claims of one run.")
@click.option("--person", metavar="NAME", help="The claims paid to one person.")
@click.option("--search", metavar="WORDS", help="Paid claims by id, name, merchant, date, amount or purpose.")
@click.option("--claim", metavar="ID", help="Only the claims with this id, each with its evidence.")
@click.option(
    "--evidence",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write these claims and their evidence as one HTML file.",
)
@flags.history
def show_history(
    workspace: Path, wants_json: bool, history: Path | None, evidence: Path | None, **wanted: Any
) -> None:
    """List runs, debts, closed packets and outstanding holds, or search the paid claims."""
    from auditcore.ledger import History, history_file
    from tui.printing import history as printing
    from tui.printing.console import show

    store = History(history or history_file(workspace))
    if all(each is None for each in wanted.values()):
        if evidence:
            raise click.UsageError("--evidence goes with --run, --person, --claim or --search.")
        print_json(printing.as_json(store)) if wants_json else show(*printing.history_rows(store))
        return
    lines = store.search(wanted["search"] or "", -1, wanted["run"], wanted["person"], wanted["claim"])
    if evidence:
        from auditcore.export import write_evidence_to

        title = ", ".join(f"{name} {value}" for name, value in wanted.items() if value is not None)
        write_evidence_to(evidence, title.removeprefix("person "), lines)
        click.echo(one_line(f"Wrote {evidence}"), err=wants_json)
    if wants_json:
        print_json({"claims": list(map(printing.line_json, lines))})
    else:
        show(*printing.line_rows(lines, in_full=len(lines) == 1 or wanted["claim"] is not None))
