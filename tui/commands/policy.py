"""What is read from a policy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui import flags
from tui.commands.running import print_json

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("file", type=flags.PATH)
@flags.as_json
@flags.rules
@flags.history
def policy(file: Path, wants_json: bool, rules: Path | None, history: Path | None) -> None:
    """Show a policy's rules and its unchecked clauses."""
    from auditcore.policy import load_policy
    from auditcore.review import rules_file
    from tui.printing import policy as printing

    read = load_policy(file)
    if rules:
        read = rules_file.corrected(read, rules_file.read_corrections(rules_file.read_text(rules), rules))
    print_json(printing.as_json(read)) if wants_json else printing.report(read)
