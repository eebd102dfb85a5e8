"""Fuzz the unpacking of zips, or the inventory and the matching of a whole folder.

    python -m tests.fuzz.fuzz_months zips|inventory [--seconds 600] [--seed 1]

A case fails when it raises anything but InputError, breaks an invariant, or is slow. Its folder is then kept,
and the exit status is 1.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
import traceback
import zipfile
from pathlib import Path

from auditcore.errors import InputError
from auditcore.model.claims import InputChoices
from auditcore.model.packet import whole_file
from auditcore.packet import input_stamp, load_packet
from tests.months import HEADER, POLICY, form, write_month, zipped
from tests.packets import slip

SLOW_SECONDS = 3  # of processor time, for one case
PEOPLE = [
    "Ada Lind",
    "Bo Reyes",
    "A. Lind",
    "Ada",
    "",
    "Dr",
    "李 明",
    "E102",
    "ada@example.org",
    "Zoë Müller",
]
SHOPS = ["Fern Deli", "Zip Cab", "", "The", "7", "Café *", "FERNDELI 22"]
AMOUNTS = [
    "18.40",
    "14.80",
    "9.20",
    "36.80",
    "0",
    "-18.40",
    "",
    "999999999999.99",
    "0.01",
    "18.40 EUR",
    "¥2000",
]
DATES = ["2026-03-02", "2026-03-03", "03/02/2026", "", "0001-01-01", "9999-12-31"]
FOLDERS = ["", "Ada Lind/", "reyes/", "receipt_texts/", "old/x/", "out/", "#page=2/", "Dr/"]
CARD = "Cardholder,Card no.,Posted,Payee,Debit"
CELLS = ["", "Yes", "0.txt", "1", "z.zip", "../0.txt", "file:", "0.txt; 1.txt", "z.zip/0.txt", "0.csv", "c:"]
ROLES = ["claims", "policy", "receipt", "approval", "card statement", "staff list", "rates", "unused", "?"]

FORM_ROWS = [
    "Name:,Ada Lind,,", "March 2026,,,", "Date,Details,Amount,", ",,Net,Total", "Date,Km,Qty,Amount",
    "Bo Reyes,,,", "Name,Date,Type,Amount", "Part B: Mileage,,,", "3 Mar,Taxi,9.00,", "29.02.,Hotel,2,90",
    "1,,,0", "do.,ditto,x,1", "Total,,9.00,", "e.g. 1/1/2026,(why),1,", "Card **** 4417 Ada Lind,,,",
    "Date,USD,EUR,", "2026-03-02,1.1,0,", "Month,Currency,Rate,", "13/2026,USD/EUR,1,", "Name,Grade,Card,",
    ",2026-03-02,Tagegeld,28", "9999-12-31,,1,1",
]  # fmt: skip


def rows(rng, *columns):
    return [",".join(map(rng.choice, columns)) for _ in range(rng.randint(0, 6))]


def some_file(rng):
    shop, amount, date, person = map(rng.choice, (SHOPS, AMOUNTS, DATES, PEOPLE))
    lines = rng.sample(
        ["Tip 2.40", "Pie 9.20", "VOID", "APPROVED", "Subtotal 16.00", person], rng.randint(0, 3)
    )
    receipt = "txt", slip(amount, *lines, shop=shop, date=date)
    return rng.choice([
        receipt, receipt, receipt, receipt, ("md", POLICY), ("pdf", ""), ("txt", ""),
        ("csv", form(*rows(rng, PEOPLE, DATES, SHOPS, SHOPS, AMOUNTS, CELLS), header=f"{HEADER},Receipt")),
        ("csv", form(*rows(rng, PEOPLE, ["12"], DATES, SHOPS, AMOUNTS), header=CARD)),
        ("csv", form(*rows(rng, PEOPLE, PEOPLE, ["A", ""]), header="Name,Manager,Grade")),
        *[("csv", "\n".join(rng.choices(FORM_ROWS, k=rng.randint(1, 12))))] * 2,
        ("eml", f"From: {person}\nTo: Ada\n\nApproved: {shop} {amount}\n"),
    ])  # fmt: skip


def some_files(rng):
    files = (some_file(rng) for _ in range(rng.randint(0, 12)))
    return {f"{rng.choice(FOLDERS)}{rng.randrange(4)}.{suffix}": text for suffix, text in files}


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 2, 8])):
        at = rng.choice([rng.randrange(len(data) + 1), max(0, len(data) - rng.randrange(150))])
        size = rng.choice([1, 1, 2, 4])
        data[at : at + rng.choice([size, size, size, 0, 99])] = rng.choice(
            [rng.randbytes(size), b"\xff" * size]
        )
    return bytes(data)


def some_zip(rng, depth=0):
    files = some_files(rng) | {rng.choice(["../x", "/x", "C:\\x", "a\0b", "é/"]): "x"}
    if depth < 4 and rng.random() < 0.4:
        files["z.zip"] = some_zip(rng, depth + 1)
    return damaged(
        rng, zipped(files, rng.choice([zipfile.ZIP_STORED, *[zipfile.ZIP_DEFLATED] * 4, zipfile.ZIP_LZMA]))
    )


def run_case(rng, target, folder):
    month = {"m.csv": form(*rows(rng, PEOPLE, DATES, SHOPS, ["Lunch"], AMOUNTS))}
    month |= (
        {"z.zip": some_zip(rng)} if target == "zips" else some_files(rng) | {"z.zip": zipped(some_files(rng))}
    )
    chosen = {rng.choice(list(month)): rng.choice(ROLES)} if rng.random() < 0.2 else {}
    workspace, cache = write_month(folder / "workspace", month), folder / "cache"
    os.environ["EXPENSE_REVIEW_CACHE"] = str(cache)
    before = input_stamp(workspace)
    try:
        packet = load_packet(workspace, InputChoices(files=chosen), ocr=False)
    except InputError:
        return
    finally:
        assert input_stamp(workspace) == before and set(folder.iterdir()) <= {workspace, cache}
    assert {line.name for line in packet.inventory} >= set(packet.paths), "a file is passed over"
    assert all(packet.path_of(name).resolve().is_relative_to(folder) for name in packet.attachments)
    offered = [match.file for matches in packet.likely.values() for match in matches]
    for name in (*offered, *(name for claim in packet.claims for name in claim.files)):
        assert name in packet.attachments and whole_file(name, packet.paths) in packet.paths
    assert not any(packet.claims[at].files for at in packet.likely)
    charges = [(match.charge.file, match.charge.line) for match in packet.on_card.values()]
    assert len(charges) == len(set(charges)), "a charge explains two claims"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("target", choices=["zips", "inventory"])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    end, cases = time.monotonic() + given.seconds, 0
    while time.monotonic() < end:
        cases += 1
        folder, start = Path(tempfile.mkdtemp(prefix="fuzz-month-")).resolve(), time.process_time()
        try:
            run_case(random.Random(f"{given.seed}:{cases}"), given.target, folder)
            assert time.process_time() - start < SLOW_SECONDS, "slow"
        except Exception:
            traceback.print_exc()
            sys.exit(f"Case {cases} failed; it is kept in {folder}")
        shutil.rmtree(folder)
    sys.stdout.write(f"{cases:,} cases, no failure\n")


if __name__ == "__main__":
    main()
