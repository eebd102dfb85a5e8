"""Opening and paying a packet, with a long history and with none."""

import datetime
import hashlib
import os
import random
import shutil
import tempfile
from pathlib import Path

from auditcore.ledger import History, tables
from auditcore.review import payments
from auditcore.text.money import ZERO
from tests.benchmarks import generator, processes
from tests.packets import session_of
from tests.terminal import EXPENSE_REVIEW

MONTHS, CLAIMS_A_MONTH = 60, 10  # of each employee, up to the end of the packet's year
YEARLY_CAP = "\n- Equipment: at most $3,000 per year.\n"


def kept_history(scratch: Path, claims: int, seed: int) -> Path:
    """Five years of monthly runs. The packet's own employees are among those paid in every month."""
    made_by = hashlib.sha256(Path(__file__).read_bytes() + "".join(tables.SCHEMA).encode()).hexdigest()[:8]
    file = scratch / f"history-{claims}-seed{seed}-{made_by}.sqlite3"
    if not file.exists():
        staged = file.with_suffix(".unfinished")
        staged.unlink(missing_ok=True)
        _fill(History(staged), claims, generator.kept_packet(scratch, 200, "ordinary", seed), seed)
        staged.rename(file)
    return file


def seconds_to_pay(packet: Path, history: Path | None, more_policy: str = "") -> float:
    """Of the whole command, on copies that are on the disk before it starts."""
    with tempfile.TemporaryDirectory(dir=packet.parent) as home:
        workspace, copy = (
            shutil.copytree(packet / "in", Path(home, "month", "in")).parent,
            Path(home, "history"),
        )
        (workspace / "in" / "policy.md").write_text(generator.POLICY + more_policy, encoding="utf-8")
        if history:
            shutil.copyfile(history, copy)
        os.sync()
        command = [EXPENSE_REVIEW, "pay", workspace, "--accept-recommendations", "--history", copy]
        seconds = processes.cost(command, processes.private_folders(home)).seconds
        (run,) = (workspace / "out" / "payments").iterdir()
        assert (run / "lines.csv").read_text(encoding="utf-8").count("\n") > 100
        return seconds


def _fill(history: History, claims: int, packet: Path, seed: int) -> None:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(packet / "in", Path(home, "in"))
        session = session_of(Path(home), history=Path(home, "history"))
        model = payments.pay(session, accept_recommendations=True)
        session.release_lock()
    names = [payee.employee for payee in model.payees]
    names += [f"Colleague {number}" for number in range(claims // MONTHS // CLAIMS_A_MONTH - len(names))]
    first_year = max(line.claim.date for line in model.lines).year - MONTHS // 12 + 1
    for month in range(MONTHS):
        lines, first = [], datetime.date(first_year + month // 12, month % 12 + 1, 1)
        for number in range(claims * month // MONTHS, claims * (month + 1) // MONTHS):
            date = first + datetime.timedelta(chance.randrange(28))
            lines.append(_another(chance.choice(model.lines), number, names[number % len(names)], date))
        payees = [model.payees[0]._replace(employee=name, person=name) for name in names]
        run = model.run._replace(
            number=month + 1, packet=f"packet {month}", name=f"{first:%B %Y}", total=ZERO
        )
        with history.recording() as recorder:
            recorder.run(run, payees, lines)


def _another(line, number, employee, date):
    files = tuple(
        file._replace(digest=f"{number:064x}", receipt=file.receipt._replace(date=date, number=f"H{number}"))
        for file in line.attachments
    )
    claim = line.claim._replace(receipt_id=f"H{number}", employee=employee, date=date)
    return line._replace(claim=claim, attachments=files)
