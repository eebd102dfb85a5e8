"""What is read from attachments."""

from __future__ import annotations

from pathlib import Path

import click

from auditcore.errors import InputError
from tui import flags
from tui.commands.running import print_json


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=flags.PATH)
@flags.as_json
@click.option(
    "--explain", is_flag=True, help="Show the candidates for total, date and merchant, and their witnesses."
)
@flags.history
def receipt(files: tuple[Path, ...], wants_json: bool, explain: bool, history: Path | None) -> None:
    """Show what is read from attachments."""
    from auditcore.receipts import read_attachments
    from tui.printing import receipt as printing
    from tui.printing.console import progress_bar

    for file in files:
        if not file.is_file():
            raise InputError(file, "is no file" if file.exists() else "does not exist", "Check the path")
    with progress_bar() as progress:
        read = read_attachments({str(file): str(file) for file in files}, progress=progress)
    found = [read[str(file)] for file in files]
    if wants_json:
        print_json(
            [printing.as_json(each) | (printing.why_as_json(each) if explain else {}) for each in found]
        )
        return
    printing.report(found)
    for each in found if explain else ():
        printing.explain(each)
