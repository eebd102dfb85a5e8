"""Running the installed command, and looking at what it left."""

import os
import shutil
import subprocess

import pytest

from auditcore.review.log import Log
from tests.terminal import COMMAND, Terminal

OUTPUTS = {"reimbursement_audit.csv", "missing_docs.md"}


def run(*args, command=COMMAND, largest_file=None):
    """With `largest_file`, the disk seems full once a file has so many bytes."""
    resource = None if largest_file is None else pytest.importorskip("resource")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    return subprocess.run(
        [*command, *map(str, args)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        preexec_fn=None if largest_file is None else fill_the_disk,
        # Python would keep a cut-off bytecode file, and fail on it ever after.
        env=os.environ | ({} if largest_file is None else {"PYTHONDONTWRITEBYTECODE": "1"}),
    )


def reviewer(workspace, *args, **options):
    """The screen, wide enough that no message wraps."""
    return Terminal(workspace, *args, size=(400, 30), **options)


def bound_by_permissions():
    """The command as an ordinary user has it. Root may write anywhere, unless it gives that up."""
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    if os.geteuid():
        return COMMAND
    without = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
    if not shutil.which("setpriv") or subprocess.run([*without, "true"], capture_output=True).returncode:
        pytest.skip("permissions do not bind root, and setpriv cannot change that here")
    return (*without, *COMMAND)


def assert_explained(result, status, *words):
    assert result.returncode == status, result.stderr
    assert result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1, result.stderr
    for word in words:
        assert str(word) in result.stderr


def contents(folder):
    """Every file below a folder, hidden ones too."""
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def decided(workspace):
    """The ids of the claims in the saved decisions, oldest first."""
    steps = Log(workspace).steps
    return [event.receipt_id for step in steps if step.kind == "decision" for event in step.events]
