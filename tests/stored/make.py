"""Stores a review and a history as today's program writes them: python -m tests.stored.make FOLDER

Run it once for each new schema version. The folders of earlier versions are never made again: they stand
for what users have on their disks.
"""

import datetime
import itertools
import shutil
import sys
import tempfile
from contextlib import ExitStack, chdir
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

from auditcore.model.claims import InputChoices
from auditcore.review.closing import close, reopen
from auditcore.review.correcting import choose_reading, correct, correct_rules
from auditcore.review.deciding import decide, note, undo
from tests.packets import claim, session_of, slip, write_packet

HISTORY = Path("history.sqlite3")
PAID_IN_FEBRUARY = slip("75.00", shop="Print Works", date="2026-02-20", number="4471")
FEBRUARY = [
    claim("F1", "75.00", PAID_IN_FEBRUARY, merchant="Print Works", date="2026-02-20"),
    claim("F2", "18.00", None, date="2026-02-21", employee="Zoë Brandt"),
]
MARCH = [
    claim("R01", "30.00", ref="North"),
    claim("R02", "460.00", category="hotel", description="2 nights"),
    claim("R03", "64.00", None),
    claim("R04", "96.00", slip("69.00", shop="Shop R04")),
    claim("R05", "12.00"),
    claim("R06", "50.00", None),
    claim("R07", "88.00", slip("38.00", shop="Shop R07")),
    claim("R08", "unknown", slip("21.00", shop="Shop R08")),
    claim("R09", "570.00", category="hotel"),
    claim("R10", "60.00", category="meals", date="2026-03-03"),
    claim("R11", "95.00", category="meals", date="2026-03-04"),
    claim("R12", "41.00", None),
    claim("R13", "9.00", merchant="Town Cabs", category="taxi"),
    claim("R14", "9.00", merchant="Town Cabs", category="taxi"),
    claim("R15", "23.00", merchant="Ink Spot"),
    claim("R16", "23.00", merchant="Ink Spot"),
    claim("R17", "15.00", slip("19.00", shop="Shop R17")),
    claim("R18", "75.00", PAID_IN_FEBRUARY, merchant="Print Works", date="2026-02-20"),
    # One id used three times, so that the keys of claims without an id of their own are stored too.
    claim("R19", "7.00", None, description="Stamps"),
    claim("R19", "7.00", None, description="More stamps"),
    claim("R19", "8.00", None, date="2026-03-20"),
]


def february():
    session = session_of(write_packet(Path("february"), FEBRUARY), history=HISTORY)
    close(session, accept_recommendations=True)
    session.release_lock()


def march():
    workspace = write_packet(Path("march"), MARCH, files={"scan.txt": slip("41.00", shop="Shop R12")})
    session = session_of(workspace, history=HISTORY)
    at = {row["id"]: position for position, (row, _) in enumerate(MARCH)}
    choose_reading(session, InputChoices({"cost_centre": "ref"}, day_first=True), "Chose to read ref")
    (hotel,) = (clause for clause in session.policy.clauses if "Hotel" in clause.text)
    correct_rules(session, hotel, [replace(hotel.rules[0], value=Decimal(210))], "Raised the hotel cap")
    session.load()
    for receipt_id, fact, typed in (
        ("R07", "total", "88.00"),
        ("R08", "amount", "21.00"),
        ("R09", "nights", "3"),
        ("R10", "people", "2"),
        ("R11", "category", "supplies"),
        ("R12", "linked", "receipt_texts/scan.txt"),
        ("R14", "separate", ""),
        ("R16", "stands", ""),
        ("R17", "raised", "below_receipt"),
    ):
        correct(session, at[receipt_id], fact, typed)
    decide(session, [at["R02"]], None)
    decide(session, [at["R03"]], "approve", reason="Seen on paper")
    decide(session, [at["R04"]], "reduce", Decimal("70.50"), "Tip paid in cash")
    decide(session, [at["R05"]], "reject", reason="Für den Privatgebrauch")
    decide(session, [at["R06"]], "hold")
    decide(session, [at["R10"]], "reduce", Decimal("30.00"), "Own share")
    note(session, [at["R06"]], "Asked for it on Monday")
    decide(session, [at["R01"]], "reject", reason="A slip of the finger")
    undo(session)
    close(session, accept_recommendations=True)
    reopen(session, "The rules changed")
    session.reviewer = "lou"
    session.load()
    decide(session, [at["R04"]], "reduce", Decimal("71.00"), "Tip paid in cash, recounted")
    close(session, accept_recommendations=True)
    session.release_lock()


def make(target: Path) -> None:
    start = datetime.datetime(2026, 4, 1, 9, tzinfo=datetime.UTC)
    times = ((start + datetime.timedelta(minutes=each)).isoformat() for each in itertools.count())
    resolve = Path.resolve

    def neutral(path, strict=False):
        return (
            Path("/expenses", path)
            if str(path) in ("february", "march", str(HISTORY))
            else resolve(path, strict)
        )

    # Nothing of this machine is recorded: no path, no clock, no login name.
    with tempfile.TemporaryDirectory() as scratch:
        with ExitStack() as stack:
            stack.enter_context(chdir(scratch))
            stack.enter_context(patch.object(Path, "resolve", neutral))
            for module in ("session", "closing", "history"):
                stack.enter_context(patch(f"auditcore.review.{module}.now", lambda: next(times)))
            february()
            march()
        shutil.copytree(scratch, target, ignore=shutil.ignore_patterns(".*", "february"))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
