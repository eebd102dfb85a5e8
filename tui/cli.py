"""The command line. Each command imports what it needs, so that none waits for another's libraries."""

from __future__ import annotations

import contextlib
import gc
import io
import json
import sys
import traceback
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditcore.errors import InputError, Refused, ReviewError, WriteError
from auditcore.processes import PolicyAhead, cores
from auditcore.text import one_line
from tui import flags

if TYPE_CHECKING:
    from auditcore.review.session import Session


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything but a command's name means `open`; flags may stand before the name."""
        takes_value = {
            name
            for command in self.commands.values()
            for param in command.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }
        is_free = [previous not in takes_value for previous in ("", *args)]
        first = next((at for at, arg in enumerate(args) if is_free[at] and not arg.startswith("-")), None)
        if first is not None and args[first] in self.commands:
            args = [args[first], *args[:first], *args[first + 1 :]]
        elif args[:1] not in (["--help"], ["-h"], ["--version"]):
            args = ["open", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[WORKSPACE | COMMAND ...]",
)
@click.version_option(package_name="expense-review", message="%(package)s %(version)s")
def cli() -> None:
    """Review a reimbursement packet against the company's own policy, by keyboard, offline.

    A workspace holds in/receipts.csv, in/policy.md and in/receipt_texts/. With no command, the reviewer's
    screen opens on WORKSPACE: by default $WORKSPACE, then the current folder.
    """


@cli.command("open")
@flags.workspace
@flags.session
def open_screen(workspace: Path, **given: Any) -> None:
    """Open the reviewer's screen; the default command."""
    if not (workspace / "in").is_dir():
        remedy = "Name a folder that holds in/receipts.csv and in/policy.md, or try: expense-review demo"
        raise InputError(workspace, "has no in/ folder" if workspace.exists() else "does not exist", remedy)
    if not _has_terminal():
        raise Refused("The reviewer's screen needs a terminal. Without one, run: expense-review audit")
    _run_screen(workspace, given)


@cli.command()
@click.argument("folder", metavar="[DIR]", type=flags.PATH, default="expense-review-demo")
@flags.session
def demo(folder: Path, **given: Any) -> None:
    """Open a sample packet in DIR, or resume it."""
    from auditcore.sample import set_up_demo

    set_up_demo(folder)
    if _has_terminal():
        _run_screen(folder, given)
    click.echo(one_line(f"The demo is in {folder}. Open it in a terminal with: expense-review demo {folder}"))


@cli.command()
@flags.workspace
@flags.as_json
@click.option("--also", multiple=True, metavar="NAMES", help="More exports: payments,notices,workbook,log.")
@flags.accept
@flags.session
def audit(
    workspace: Path, wants_json: bool, also: tuple[str, ...], accept_recommendations: bool, **given: Any
) -> None:
    """Audit without a screen, and write the two files."""
    from auditcore.export import export, outdated_warning
    from auditcore.review.warnings import warnings
    from tui.printing import as_json, reports

    with _session(workspace, given) as session:
        extras = {name.strip() for names in also for name in names.split(",") if name.strip()}
        written = export(session, extras, accept_recommendations)
        left_over = "" if "payments" in extras else outdated_warning(session)
        warned = warnings(session) + [left_over] * bool(left_over)
        if wants_json:
            _print_json(as_json.audit(session, warned))
        else:
            reports.audit(session, warned, written)


@cli.command()
@click.argument("file", type=flags.PATH)
@flags.as_json
@flags.rules
@flags.history
def policy(file: Path, wants_json: bool, rules: Path | None, history: Path | None) -> None:
    """Show a policy's rules and its unchecked clauses."""
    from auditcore.policy import load_policy
    from auditcore.review import rules_file
    from tui.printing import as_json, reports

    read = load_policy(file)
    if rules:
        read = rules_file.corrected(read, rules_file.read_corrections(rules_file.read_text(rules), rules))
    _print_json(as_json.policy(read)) if wants_json else reports.policy(read)


@cli.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=flags.PATH)
@flags.as_json
@flags.history
def receipt(files: tuple[Path, ...], wants_json: bool, history: Path | None) -> None:
    """Show what is read from attachments."""
    from auditcore.receipts import read_attachments
    from tui.printing import as_json, reports

    for file in files:
        if not file.is_file():
            raise InputError(file, "is no file" if file.exists() else "does not exist", "Check the path")
    with reports.progress_bar() as progress:
        read = read_attachments({str(file): str(file) for file in files}, progress=progress)
    found = [read[str(file)] for file in files]
    _print_json([as_json.receipt(each) for each in found]) if wants_json else reports.receipts(found)


@cli.command()
@flags.workspace
@flags.accept
@flags.session
def close(workspace: Path, accept_recommendations: bool, **given: Any) -> None:
    """Record what was paid, and lock the review."""
    from auditcore.export import outdated_warning
    from auditcore.export.wording import money
    from auditcore.review import closing

    with _session(workspace, given) as session:
        closed = closing.close(session, accept_recommendations)
        if warning := outdated_warning(session):
            click.echo(f"Warning: {warning}")
    paid = money(closed.allowed, closed.currency)
    click.echo(
        one_line(
            f"Closed {closed.name}: {paid} paid and {closed.held} held, recorded in {session.history.file}"
        )
    )


@cli.command()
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

    with _session(workspace, given) as session:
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
        if paid is None and _has_terminal():
            paid = click.confirm("Have its payments gone out?", default=True)
    except click.Abort:
        raise Refused("Reopening needs a reason. Give it with --reason TEXT.") from None
    return reason, paid


@cli.command("history")
@flags.workspace
@flags.as_json
@flags.history
def show_history(workspace: Path, wants_json: bool, history: Path | None) -> None:
    """List closed packets, and holds still outstanding."""
    from auditcore.review.history import History, history_file
    from tui.printing import as_json, reports
    from tui.views.history import history_rows

    store = History(history or history_file(workspace))
    _print_json(as_json.history(store)) if wants_json else reports.show(*history_rows(store))


@contextlib.contextmanager
def _session(workspace: Path, given: dict[str, Any]) -> Iterator[Session]:
    from auditcore.review.session import Session
    from tui.printing.reports import progress_bar

    gc.disable()  # nearly all that is made lives until the exit, so collecting would only cost time
    try:
        with progress_bar() as progress:
            session = Session(workspace, flags.options(given), progress)
        kept: list[object] = [session]
        kept.append(kept)  # a frozen cycle is never freed, which spares the exit millions of objects
        try:
            yield session
        finally:
            session.release_lock()
    finally:
        gc.freeze()
        gc.enable()


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _run_screen(workspace: Path, given: dict[str, Any]) -> None:
    flags.columns(given["column"])  # a slip in the flag is told before the screen opens
    ahead = PolicyAhead(workspace / "in" / "policy.md") if cores() > 1 else None
    from tui.app import ReviewApp

    app = ReviewApp(workspace, lambda: replace(flags.options(given, watch=True), policy_ahead=ahead))
    problem = app.run()
    if app.crash:
        raise app.crash
    if problem:
        raise ReviewError(problem)


def _print_json(value: object) -> None:
    print(json.dumps(value))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name that the console cannot show is no reason to fail
            stream.reconfigure(errors="replace")
    try:
        cli(prog_name="expense-review")
    except ReviewError as error:
        print(f"Error: {one_line(str(error))}", file=sys.stderr)
        sys.exit(1 if isinstance(error, WriteError) else 2)
    except Exception as error:
        # Where it failed, but neither its message nor any variable: they may hold claims.
        frames = "".join(traceback.format_tb(error.__traceback__))
        print(
            f"{frames}expense-review crashed ({type(error).__name__}). Saved decisions are safe.",
            file=sys.stderr,
        )
        sys.exit(70)
