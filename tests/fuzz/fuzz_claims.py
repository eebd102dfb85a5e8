"""Fuzz the amount reader or the claims table reader.

    python tests/fuzz/fuzz_claims.py amounts|table [--seconds 600] [--seed 1]

A case fails when it raises anything but InputError, breaks an invariant, or is slow. It is then saved to a
temporary file, and the exit status is 1.
"""

import argparse
import faulthandler
import io
import random
import sys
import tempfile
import time
import traceback
from decimal import Decimal
from pathlib import Path

import xlsxwriter

from auditcore import vocabulary
from auditcore.errors import InputError
from auditcore.model.claims import InputChoices
from auditcore.packet import load_packet
from auditcore.text.money import cents, decimal_mark_of, read_amount

SLOW_SECONDS = 3  # of processor time, for one case
HUNG_SECONDS = 120
SCRAPS = [
    *"0123456789", *".,' -+()$€£%/:;|=#\"\t\n\r\0", "000", "CR", "USD", "kr",
    "e9", "NaN", "−", "\u00a0", "٣", "²",
    "１", "\u202e", "\ufeff", "İ", "ß", "../", "Total", "9" * 14,
]  # fmt: skip
CELLS = {
    "Amount": ["12.50", "-3", "1,234", "1.234,50 €", "(7.00)", "0", "15.50", "999999999999.999"],
    "Date": ["2026-03-04", "03/04/2026", "13/04/26", "04/13/2026", "4 Mar 2026", "46085", "31/02/2026"],
    "Currency": ["USD", "EUR", "$", "Euro", "XXX"],
    "Id": ["R1", "r001", "007", "Total", "1"],
    "File": ["r1.txt", "R1", "yes", "✓", "../x", "a.txt; b.txt", "https://example.org/r", "sub", "/", "."],
    "Name": [
        "Ada Voss",
        "Total",
        "Name: Bo",
        "Payment received",
        "refund",
        "Approved",
        "Debit",
        "Credit",
        "3 km",
    ],
}
HEADERS = {
    "Amount": ["Amount", "Total", "Original amount", "Amount (EUR)", "Amount USD", "Debit", "Credit", "Tax",
               "Converted amount", "Local amount", "Exchange rate", "Miles", "Nights", "amount_cents"],
    "Date": ["Date", "Submitted", "Posted date"],
    "Currency": ["Currency", "Original currency", "Local currency", "Home currency"],
    "Id": ["Id", "Receipt", "Employee id"],
    "File": ["File", "Receipt", "Reimbursable"],
    "Name": ["Name", "First name", "Last name", "Merchant", "Notes", "Status", "Approver", "Type",
             "Attendees", "Account", "Paid by", "Location", ""],
}  # fmt: skip
HEADER_WORDS = " ".join(vocabulary.load("columns").values()).split()


def mutate(rng, text):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(text))
        scrap = rng.choice(SCRAPS) * rng.choices([1, 3, 20_000], [200, 20, 1])[0]
        text = text[:at] + rng.choice([scrap, scrap, ""]) + text[at + rng.randint(0, 2) :]
    return text


def make_amount(rng):
    if rng.random() < 0.5:
        return mutate(rng, rng.choice(CELLS["Amount"])).encode()
    return "".join(rng.choices(SCRAPS, k=rng.randint(0, 10))).encode()


def check_amount(data, rng, workspace):
    cell = data.decode()
    readings = {mark: read_amount(cell, mark) for mark in (None, ".", ",")}
    for amount, _ in filter(None, readings.values()):
        assert abs(cents(amount)) <= Decimal(10) ** 12
        assert read_amount(f"{amount:.2f}") or abs(cents(amount)) == Decimal(10) ** 12
    assert readings[None] in (readings["."], readings[","])
    if (mark := decimal_mark_of(cell)) in (".", ","):
        assert readings[None] == readings[mark] is not None


def make_table(rng):
    kinds = ["Amount", *rng.choices(list(CELLS), k=rng.randint(0, 8))]
    rng.shuffle(kinds)
    header = [
        rng.choice(HEADERS[kind]) if rng.random() < 0.9 else " ".join(rng.choices(HEADER_WORDS, k=2))
        for kind in kinds
    ]
    rows = [header] * (rng.random() < 0.95)
    for _ in range(rng.randint(0, 10)):
        filled = rng.choice([1, 0.9, 0.3])
        cells = [rng.choice(CELLS[kind]) if rng.random() < filled else "" for kind in kinds]
        row = header if rng.random() < 0.03 else [mutate(rng, c) if rng.random() < 0.03 else c for c in cells]
        rows.insert(0 if rng.random() < 0.03 else len(rows), row)
    data = as_workbook(rows) if rng.random() < 0.05 else as_csv(rng, rows)
    if rng.random() < 0.1:
        at = rng.randint(0, len(data))
        data = data[:at] + rng.randbytes(rng.randint(0, 4)) + data[at + rng.choice([0, 1, 4, 10**6]) :]
    return data


def as_csv(rng, rows):
    separator = rng.choice(",;\t")
    text = "\n".join(separator.join(f'"{c}"' if separator in c else c for c in row) for row in rows)
    text = mutate(rng, text) if rng.random() < 0.2 else text
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), errors="replace")


def as_workbook(rows):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"strings_to_numbers": True, "in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return data.getvalue()


def check_table(data, rng, workspace):
    (workspace / "in/receipts.csv").write_bytes(data)
    rates = data if rng.random() < 0.1 else mutate(rng, "currency,rate,date\nEUR,1.085,03/04/2026\n").encode()
    (workspace / "in/rates.csv").write_bytes(rates if rng.random() < 0.2 else b"")
    columns = {rng.choice(["amount", "converted", "currency", "employee", "id"]): rng.choice(["", "Amount"])}
    choices = InputChoices(columns, "Bo", rng.random() < 0.5, rng.choice(".,"))
    try:
        packet = load_packet(workspace, choices if rng.random() < 0.2 else InputChoices(), ocr=False)
    except InputError:
        return
    lines = [row.line for row in (*packet.claims, *packet.table.skipped)]
    assert len(lines) == len(set(lines))
    for claim in packet.claims:
        assert claim.receipt_id
        assert claim.amount is None or abs(cents(claim.amount)) < Decimal(10) ** 13
        assert all(name in packet.attachments for name in claim.files + claim.offered_files)
        assert len(claim.others) == len(packet.table.other_headers)


def main():
    readers = {"amounts": (make_amount, check_amount), "table": (make_table, check_table)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=readers)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    make, check = readers[options.reader]
    rng, end, cases = random.Random(options.seed), time.monotonic() + options.seconds, 0
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        (workspace / "in/receipt_texts/sub").mkdir(parents=True)
        for name in ("r1.txt", "sub/a.txt"):
            (workspace / "in/receipt_texts" / name).write_text("Elm Inn\n3 April 2026\nTotal 1,234.00\n")
        while time.monotonic() < end:
            if cases % 100 == 0:
                faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
            data, started = make(rng), time.process_time()
            try:
                check(data, rng, workspace)
                assert time.process_time() - started < SLOW_SECONDS, "slow"
            except Exception:
                traceback.print_exc()
                with tempfile.NamedTemporaryFile(prefix="fuzz-claims-", delete=False) as saved:
                    saved.write(data)
                print(f"Case {cases} of seed {options.seed} failed; it is in {saved.name}")
                return 1
            cases += 1
    print(f"{cases:,} cases in {options.seconds:g} s, seed {options.seed}: no failure")
    return 0


if __name__ == "__main__":
    sys.exit(main())
