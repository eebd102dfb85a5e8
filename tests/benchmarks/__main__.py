"""python -m tests.benchmarks"""

import os
import platform
import tempfile
from pathlib import Path
from types import SimpleNamespace

import click

from tests.benchmarks.figures import GROUPS, warm_up
from tests.benchmarks.tables import tables
from tests.benchmarks.unnamed import unnamed

GROUPS["unnamed"] = unnamed
GROUPS["tables"] = tables
_CLAIMS = click.IntRange(min=200)


@click.command(context_settings={"show_default": True})
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--small", type=_CLAIMS, default=200, help="Claims in the screen's baseline.")
@click.option("--large", type=_CLAIMS, default=100_000, help="Claims for start, keys and audit.")
@click.option(
    "--huge", type=_CLAIMS, default=1_000_000, help="Claims for growth; a million take 4 GB of disk."
)
@click.option("--crowd", type=_CLAIMS, default=20_000, help="Claims for crowds.")
@click.option(
    "--repeats", type=click.IntRange(min=1), default=3, help="Runs of a process; the median counts."
)
@click.option("--presses", type=click.IntRange(min=2), default=100, help="Presses of each key.")
@click.option("--seed", default=1, help="Of the generated packets.")
@click.option(
    "--scratch",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(tempfile.gettempdir(), "expense-review-benchmarks"),
    help="Where generated packets are kept and reused.",
)
def main(groups, **given):
    """Measure the named groups of figures, or all, and print a Markdown table. Needs Linux."""
    run = SimpleNamespace(**given)
    warm_up(run)
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    click.echo(f"Python {platform.python_version()}, {cores} {platform.machine()} cores, load {load:.1f}\n")
    click.echo("| Figure | Measured | Baseline | Ratio | Target, at most | Met |\n|---|---|---|---|---|---|")
    for name in groups or GROUPS:
        for figure in GROUPS[name](run):
            click.echo(figure)


if __name__ == "__main__":
    main(prog_name="python -m tests.benchmarks")
