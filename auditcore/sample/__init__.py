"""The demo packet. Its company, people and merchants are invented."""

import shutil
from pathlib import Path

from auditcore.errors import InputError, WriteError

_MARKER = ".expense-review-demo"


def is_demo(workspace: Path) -> bool:
    return (workspace / _MARKER).is_file()


def holds_the_sample(workspace: Path) -> bool:
    """A demo's folder that was filled with real claims is a workspace like any other."""
    claims, sample = workspace / "in" / "receipts.csv", Path(__file__).with_name("in") / "receipts.csv"
    if not (is_demo(workspace) and claims.is_file()):
        return False
    rows, invented = (file.read_bytes().splitlines()[1:] for file in (claims, sample))
    return 2 * len(set(rows) & set(invented)) > len(rows)


def set_up_demo(workspace: Path) -> None:
    """Copy the sample packet into a new or empty folder. An earlier demo there is left to be resumed."""
    try:
        if (
            not is_demo(workspace)
            and workspace.exists()
            and (workspace.is_file() or any(workspace.iterdir()))
        ):
            remedy = "Name a new or empty folder: expense-review demo DIR"
            raise InputError(workspace, "already holds other files, which were left as they are", remedy)
        workspace.mkdir(parents=True, exist_ok=True)
        (workspace / _MARKER).touch()
        if not (workspace / "in").exists():
            staged = workspace / ".in.staged"
            shutil.copytree(
                Path(__file__).with_name("in"), staged, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
            staged.rename(workspace / "in")
    except OSError as error:
        raise WriteError(workspace, error) from None
