"""Auditing without a screen."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from tui import flags
from tui.commands.running import opened, print_json


class _Also(click.Option):
    """Its help lists the exports, which are loaded only when it is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from auditcore.export import EXTRAS

        self.help = f"More exports: {','.join(EXTRAS)}."
        return super().get_help_record(ctx)


@click.command()
@flags.workspace
@flags.as_json
@click.option("--also", cls=_Also, multiple=True, metavar="NAMES")
@flags.accept
@flags.session
def audit(
    workspace: Path, wants_json: bool, also: tuple[str, ...], accept_recommendations: bool, **given: Any
) -> None:
    """Audit without a screen, and write the two files."""
    from auditcore.export import export, outdated_warning
    from auditcore.review.warnings import warnings
    from tui.printing import audit as printing

    with opened(workspace, given) as session:
        extras = {name.strip() for names in also for name in names.split(",") if name.strip()}
        written = export(session, extras, accept_recommendations)
        left_over = "" if "payments" in extras else outdated_warning(session)
        warned = warnings(session) + [left_over] * bool(left_over)
        if wants_json:
            print_json(printing.as_json(session, warned))
        else:
            printing.report(session, warned, written)
