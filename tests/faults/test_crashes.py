"""A bug in the program: a status that scripts can see, and a traceback that is safe to send on."""

import sys

import pytest

from tests.faults.running import decided, reviewer, run
from tests.packets import five_flagged

CLAIM_DATA = ("Ada Lind", "Bo Reyes", "Shop R", "460.00")
LEAVES_THE_SCREEN = "\x1b[?1049l"
# The real program, with one method made to fail with its arguments in the message, as a KeyError would.
WITH_A_BUG = """
import pkgutil, sys
from tui.cli import main

def bug(*arguments, **_):
    raise KeyError("LEAKED ".lower() + repr(arguments))  # since Python 3.13 a traceback quotes this line

owner, _, name = sys.argv.pop(1).rpartition(".")
setattr(pkgutil.resolve_name(owner), name, bug)
main()
"""


def broken(method):
    return sys.executable, "-c", WITH_A_BUG, method


def assert_private(text):
    assert "crashed (KeyError)" in text and "in bug" in text
    assert not [each for each in ("leaked", *CLAIM_DATA) if each in text]


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_audit(tmp_path, flags):
    result = run(
        "audit", five_flagged(tmp_path), *flags, command=broken("auditcore.model.verdicts.Totals.add")
    )
    assert result.returncode not in (0, 1, 2) and result.stdout == ""
    assert_private(result.stderr)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("method", "keys", "saved"),
    [
        pytest.param("auditcore.model.verdicts.Totals.add", "", [], id="loading"),
        pytest.param("auditcore.review.state.State.push", "\r", ["R2"], id="deciding"),
        pytest.param("auditcore.export.write_together", "\rx\r", ["R2"], id="exporting"),
        pytest.param("tui.widgets.pane.Pane.render_line", "", [], id="drawing"),
    ],
)
def test_the_screen(tmp_path, method, keys, saved):
    with reviewer(five_flagged(tmp_path), command=broken(method)) as terminal:
        if keys:
            terminal.wait_for("0 of 5 decided")
            terminal.send(keys)
        assert terminal.wait() not in (0, 1, 2)
        terminal.wait_for("crashed")
    shown, left, afterwards = terminal.output.decode().rpartition(LEAVES_THE_SCREEN)
    assert left and "leaked" not in shown
    assert_private(afterwards)
    assert decided(tmp_path) == saved
