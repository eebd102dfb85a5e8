"""The flags that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from auditcore.cores import cores
from auditcore.errors import InputError

if TYPE_CHECKING:
    from auditcore.review.session import Options

Function = TypeVar("Function", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _named_or_laid_out(context: click.Context, _: click.Parameter, folder: Path) -> Path:
    """A bare command in the home folder must not take all of it for a packet."""
    is_named = context.get_parameter_source("workspace") != click.core.ParameterSource.DEFAULT
    if not is_named and not any((folder / name).is_dir() for name in ("in", "review")):
        remedy = 'Name the month\'s folder ("." for this one), or try: expense-review demo'
        raise InputError(folder, "has no in/ folder", remedy)
    return folder


_workspace = partial(click.argument, "workspace", type=PATH, envvar="WORKSPACE", default=".")
workspace, any_folder = _workspace(callback=_named_or_laid_out), _workspace()
as_json = click.option("--json", "wants_json", is_flag=True, help="Print JSON, and nothing else.")
accept = click.option(
    "--accept-recommendations", is_flag=True, help="Take the recommendation for each undecided claim."
)
rules = click.option(
    "--rules", type=PATH, metavar="FILE", help="Reuse the rule corrections of another packet."
)
history = click.option(
    "--history", type=PATH, metavar="FILE", help="A team's history of paid claims, instead of your own."
)
_SESSION = (
    click.option("--reviewer", metavar="NAME", help="Who decides. The default is the login name."),
    click.option(
        "--column",
        multiple=True,
        metavar="ROLE=HEADER",
        help="Read that column in that role, such as amount=Gross.",
    ),
    click.option("--employee", metavar="NAME", help="Whose claims these are, where no column says."),
    click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 03/04/2026."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The amounts' decimal mark."),
    click.option("--encoding", metavar="NAME", help="The code page of the text files, such as cp1250."),
    click.option("--policy", type=PATH, metavar="FILE", help="The policy, where in/ has none or several."),
    rules,
    history,
)
_ROLE_NAMES = {
    "submitted_date": "submitted",
    "converted_amount": "converted",
    "cost_center": "cost_centre",
    "e_mail": "email",
}


def session(command: Function) -> Function:
    for flag in reversed(_SESSION):
        command = flag(command)
    return command


def columns(pairs: tuple[str, ...]) -> dict[str, str]:
    if not pairs:
        return {}
    from auditcore.model.claims import ROLES

    chosen = {}
    for pair in pairs:
        role, equals, header = pair.partition("=")
        role = role.strip().lower().replace(" ", "_").replace("-", "_")
        role = _ROLE_NAMES.get(role, role)
        if not equals or role not in ROLES:
            raise click.UsageError(f"--column takes ROLE=HEADER, where ROLE is one of {', '.join(ROLES)}.")
        chosen[role] = header.strip()
    return chosen


def options(given: dict[str, Any], watch: bool = False) -> Options:
    from auditcore.model.claims import InputChoices
    from auditcore.review.session import Options

    day_first = None if given["dates"] is None else given["dates"] == "day-first"
    mark = {"point": ".", "comma": ","}.get(given["decimal"])
    policy = str(given["policy"]) if given["policy"] else None
    reading = InputChoices(
        columns(given["column"]), given["employee"], day_first, mark, given["encoding"], policy
    )
    return Options(
        given["reviewer"], reading, given["rules"], given["history"], workers=min(cores(), 8), watch=watch
    )
