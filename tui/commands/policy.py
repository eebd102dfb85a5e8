"""What is read from a policy."""

from pathlib import Path

import click

from tui import flags
from tui.commands.running import print_json


@click.command()
@click.argument("file", type=flags.PATH)
@flags.as_json
@click.option("--explain", is_flag=True, help="Say why each clause was read as it was.")
@flags.rules
@flags.history
def policy(file: Path, wants_json: bool, explain: bool, rules: Path | None, history: Path | None) -> None:
    """Show a policy's rules, the readings that are not sure, and its unchecked clauses."""
    from auditcore.policy import load_policy
    from auditcore.review import rules_file
    from tui.printing import policy as printing

    read = load_policy(file)
    if rules:
        read = rules_file.corrected(read, rules_file.read_corrections(rules_file.read_text(rules), rules))
    if wants_json:
        print_json(printing.as_json(read, explain=explain))
    else:
        printing.report(read, explain=explain)
