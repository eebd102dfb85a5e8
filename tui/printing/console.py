"""Printing for people, and the contract's JSON: money is a string, dates are ISO, unknown is null."""

from __future__ import annotations

import contextlib
import datetime
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from auditcore.model import Progress, no_progress
from tui.look import text

Json = dict[str, Any]


def show(*rows: Text | Table) -> None:
    console = Console(highlight=False)
    for row in rows:
        console.print(row, soft_wrap=isinstance(row, Text))


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """On a terminal, and only once the work has proved long."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield no_progress
        return
    from rich import progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TaskProgressColumn()
    bar = progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task("")

    def report(stage: str, done: int, total: int) -> None:
        bar.update(task, description=stage, completed=done, total=total or None)
        if (bar.tasks[0].elapsed or 0) > 0.8:
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def plain_table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        is_figure = header in ("Claimed", "Allowed", "Total", "Line")
        table.add_column(header, justify="right" if is_figure else "left", no_wrap=is_figure, overflow="fold")
    return table


def cell(words: str) -> Text:
    cell = text(words)
    cell.no_wrap = False
    return cell


def warning(words: str) -> Text:
    return text(("Warning: ", "bold"), words, style="yellow")


def iso(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None
