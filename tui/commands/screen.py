"""The commands that open the reviewer's screen."""

import gc
import signal
import sys
from pathlib import Path
from typing import Any

import click

from auditcore.errors import InputError, Refused, ReviewError
from auditcore.text import one_line
from tui import flags
from tui.commands.running import has_terminal


@click.command("open")
@flags.workspace
@flags.session
def open_screen(workspace: Path, **given: Any) -> None:
    """Open the reviewer's screen; the default command."""
    if not workspace.is_dir():
        remedy = "Name the folder that holds the month's files, or try: expense-review demo"
        raise InputError(workspace, "is no folder" if workspace.exists() else "does not exist", remedy)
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
    gc.disable()  # until the packet is loaded: what is imported lives on
    from tui.app import ReviewApp

    app = ReviewApp(workspace, lambda: flags.options(given, watch=True))
    signal.signal(signal.SIGTERM, lambda *_: app.end_from_signal())
    problem = app.run()
    if app.crash:
        raise app.crash
    if problem:
        raise ReviewError(problem)
    if app.return_code:
        sys.exit(app.return_code)
