"""The command line."""

import json
import sys
from pathlib import Path

import click

from auditcore.errors import ReviewError
from tui.printing import as_json


@click.group()
def cli() -> None:
    """Review a reimbursement packet."""


@cli.command()
@click.argument("file", type=Path)
@click.option("--json", "_json", is_flag=True)
def policy(file: Path, _json: bool) -> None:
    from auditcore.policy import load_policy

    print(json.dumps(as_json.policy(load_policy(file)), indent=1))


@cli.command()
@click.argument("files", nargs=-1, type=Path)
@click.option("--json", "_json", is_flag=True)
def receipt(files: tuple[Path, ...], _json: bool) -> None:
    from auditcore.receipts import read_attachment

    print(json.dumps([as_json.receipt(read_attachment(file, str(file))) for file in files], indent=1))


def main() -> None:
    try:
        cli()
    except ReviewError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
