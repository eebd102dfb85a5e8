"""Stores a history and its packets as today's program writes them: python -m tests.stored.make_ledger FOLDER

Run it once for each new format; ledger1 was made by the release that wrote format 1, which had no runs.
"""

import datetime
import itertools
import shutil
import sys
import tempfile
from contextlib import ExitStack, chdir
from pathlib import Path
from unittest.mock import patch

from auditcore.export import export
from auditcore.review import payments
from auditcore.review.closing import close, reopen
from auditcore.review.deciding import decide
from tests.packets import claim, session_of, write_packet

HISTORY = Path("history.sqlite3")


def month(name, number):
    date = f"2026-{number:02}-10"
    rows = [
        claim("A", f"{number}00.00", date=date),
        claim("B", "64.00", None, date=date, employee="Bo Reyes"),
        claim("C", "260.00", date=date, category="hotel", **{"paid by": "company card"}),
    ]
    return session_of(write_packet(Path(name), rows), history=HISTORY)


def reopened(session, paid):
    close(session, accept_recommendations=True)
    reopen(session, "One more look", paid)
    session.load()
    return session


def fill():
    january = reopened(month("january", 1), paid=True)
    decide(january, [1], "approve", reason="Seen on paper")
    close(january)
    reopened(month("february", 2), paid=False)
    reopened(month("march", 3), paid=True)
    if hasattr(payments, "pay"):
        april = month("april", 4)
        payments.map_accounts(april, {"supplies": "6100"})
        payments.void(april, payments.pay(april, True).run.number, "The bank refused the file")
        decide(april, [2], "reject", reason="A private stay")
        payments.pay(april, True)
        export(month("may", 5), ["payments"], True)


def make(target: Path) -> None:
    start = datetime.datetime(2026, 6, 1, 9, tzinfo=datetime.UTC)
    times = ((start + datetime.timedelta(minutes=each)).isoformat() for each in itertools.count())
    resolve = Path.resolve

    def neutral(path, strict=False):
        is_stored = not path.is_absolute() and len(path.parts) == 1
        return Path("/expenses", path) if is_stored else resolve(path, strict)

    # Nothing of this machine is recorded: no path, no clock, no login name.
    with tempfile.TemporaryDirectory() as scratch:
        with ExitStack() as stack:
            stack.enter_context(chdir(scratch))
            stack.enter_context(patch.object(Path, "resolve", neutral))
            for name, module in list(sys.modules.items()):
                if name.startswith("auditcore.") and hasattr(module, "now"):
                    stack.enter_context(patch.object(module, "now", lambda: next(times)))
            fill()
        shutil.copytree(scratch, target, ignore=shutil.ignore_patterns(".*", "out"))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
