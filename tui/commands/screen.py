"""The commands that open the reviewer's screen."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditcore.errors import InputError, Refused, ReviewError
from auditcore.text import one_line
from tui import flags
from tui.commands.running import has_terminal

if TYPE_CHECKING:
    pass


@click.command("open")
@flags.workspace
@flags.session
def open_screen(workspace: Path, **given: Any) -> None:
    """Open the reviewer's screen; the default command."""
    if not (workspace / "in").is_dir():
        remedy = "Name a folder that holds in/receipts.csv and in/policy.md, or try: expense-review demo"
        raise InputError(workspace, "has no in/ folder" if workspace.exists() else "does not exist", remedy)
    if not has_terminal():
        raise Refused("The reviewer's screen needs a terminal. Without one, run: expense-review audit")
    _run_screen(workspace, given)


@click.command()
@click.argument("folder", metavar="[DIR]", type=flags.PATH, default="expense-review-demo")
@flags.session
def demo(folder: Path, **given: Any) -> None:
    """Open a sample packet in DIR, or resume it."""
    from auditcore.sample import set_up_demo

    set_up_demo(folder)
    if has_terminal():
        _run_screen(folder, given)
    click.echo(one_line(f"The demo is in {folder}. Open it in a terminal with: expense-review demo {folder}"))


def _run_screen(workspace: Path, given: dict[str, Any]) -> None:
    flags.columns(given["column"])  # a slip in the flag is told before the screen opens
    from tui.app import ReviewApp

    app = ReviewApp(workspace, lambda: flags.options(given, watch=True))
    problem = app.run()
    if app.crash:
        raise app.crash
    if problem:
        raise ReviewError(problem)
