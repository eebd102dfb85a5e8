"""The command line."""

from __future__ import annotations

import io
import os
import sys
import traceback

import click

from auditcore.errors import ReviewError, WriteError
from auditcore.text import one_line
from tui.commands import answer, audit, payments, policy, receipt, screen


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

    WORKSPACE is a folder with the month's claims, policy and receipts, in it or in its in/ folder. With no
    command, the reviewer's screen opens on it. The default is $WORKSPACE, then the current folder.
    """


for _command in (
    screen.open_screen,
    screen.demo,
    audit.audit,
    answer.answer,
    policy.policy,
    receipt.receipt,
    payments.pay,
    payments.close,
    payments.reopen,
    payments.show_history,
):
    cli.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that lacks most names' letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        try:
            # Click would expand [2], ~ and %OS% in any argument on Windows.
            cli(prog_name="expense-review", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except ReviewError as error:
        print(f"Error: {one_line(str(error))}", file=sys.stderr)
        sys.exit(1 if isinstance(error, WriteError) else 2)
    except Exception as error:
        if isinstance(error, OSError) and _is_output_closed():
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the exit flushes once more
            sys.exit(1)
        # Where it failed, but neither its message nor any variable: they may hold claims.
        frames = "".join(traceback.format_tb(error.__traceback__))
        print(
            f"{frames}expense-review crashed ({type(error).__name__}). Saved decisions are safe.",
            file=sys.stderr,
        )
        sys.exit(70)


def _is_output_closed() -> bool:
    """Tried, since Windows reports a closed pipe as an invalid argument."""
    try:
        print(flush=True)
    except OSError:
        return True
    return False
