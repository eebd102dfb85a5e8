"""Fuzz the date and receipt readers for crashes, slow inputs and broken promises.

python -m tests.fuzz.fuzz_receipts dates|receipts [--seconds 600] [--seed 1]
"""

import argparse
import faulthandler
import os
import random
import sys
import tempfile
import time

from auditcore import vocabulary
from auditcore.documents import File
from auditcore.receipts import explain_receipt, priced_lines, read_receipt
from auditcore.receipts.contents import read_contents
from auditcore.text.dates import date_order, find_dates, read_date
from tests.receipts import samples

SLOW = 2.0  # CPU seconds for one input, of at most some 100 kB
HANG = 60
MARKS = [*"\n\n\n    .,:;-/()[]$€£¥%@=+#*'?x|\t\r\f\0", "  ", ", ", "İ", "ß", "²", "٣", "\u00a0", "年", "月"]
DATES = [
    "2026-03-04",
    "04/03/26",
    "March 4th, 2026",
    "4. März 2026",
    "20260304",
    "46085",
    "12:30 pm",
    "T",
    "of",
]
WORDS = [
    *(word for words in vocabulary.load("receipts_labels")["tags"].values() for word in words[:8]),
    *(
        word
        for table in vocabulary.load("receipts").values()
        for words in table.values()
        if isinstance(words, list)
        for word in words[:8]
    ),
    *(word for words in vocabulary.load("receipts_merchants").values() for word in words.split(", ")[:8]),
    *["©", "www.wren.com", "a@b.org", "From:", "Subject:", "BHD", "Ft", "K.D.", "Wren Inn", "Ltd", "·"] * 2,
    *["total", "tip", "tax", "subtotal", "cash", "change", "Wren", "USD", "EUR", "at", "per night"] * 8,
]
MONTHS = " ".join(vocabulary.load("months").values()).split()
FILES = {
    "a.pdf": samples.pdf(),
    "a.html": samples.html(),
    "a.eml": samples.mail(samples.html().decode(), samples.pdf(), subtype="html"),
    "a.txt": samples.TEXT.encode("utf-16"),
    "a.png": samples.photo(),
}


def number(chance):
    whole = chance.choice([0, 5, 10, 15, 20, chance.randrange(10 ** chance.randint(1, 14))])
    return chance.choice(["{}", "{}.00", "{}.00", "{},00", "{:,}.50", "-{}.00", "{:02}"]).format(whole)


def scramble(chance, words, most):
    kinds = (lambda: chance.choice(words), lambda: number(chance), lambda: chance.choice(MARKS + DATES))
    pieces = [
        chance.choice(kinds)() + chance.choice(["", " ", " ", "\n"]) for _ in range(chance.randint(1, most))
    ]
    if chance.random() < 0.003:  # a long run shows up a pattern that is not linear
        at = chance.randrange(len(pieces))
        run = "".join(pieces[at : at + chance.randint(1, 4)])
        pieces[at] = run * (100_000 // len(run))
    return "".join(pieces)


def mutate(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 8)):
        at, source = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        data[at : at + chance.randint(0, 8)] = chance.choice(
            [chance.randbytes(2), data[source : source + 30]]
        )
    return bytes(data)


def date_input(chance):
    return scramble(chance, MONTHS, 7)


def check_date(cell):
    order, day_first, month_first = date_order(cell), read_date(cell, True), read_date(cell, False)
    assert (order is None) == (day_first is None) == (month_first is None)
    assert (order == "either") == (day_first != month_first)
    assert all(found.start < found.end for found in find_dates(cell.lower()))


def receipt_input(chance):
    if chance.random() < 0.2:
        name = chance.choice(list(FILES))
        return mutate(chance, FILES[name]), name
    if chance.random() < 0.5:
        return scramble(chance, WORDS, 40)
    rows = (
        f"{chance.choice(WORDS)} {chance.choice(MARKS)} {number(chance)}\n"
        for _ in range(chance.randint(1, 12))
    )
    return "".join(rows)


def check_receipt(case):
    if isinstance(case, str):
        text, receipt = case, read_receipt(case, misread=len(case) % 4 == 0)
        explain_receipt(case)
    else:  # below `read_attachment`, which would turn a crash into a finding
        text, _, receipt, _ = read_contents(File(case[1], case[0]), ocr=False)
    assert (receipt.total is None) != (receipt.problem is None)
    lines = text.count("\n") + text.count("\r") + 1
    figures = (receipt.total, receipt.tax, receipt.tip, *receipt.other_totals, *priced_lines(text))
    assert all(1 <= figure.line <= lines and figure.amount.is_finite() for figure in figures if figure)


READERS = {"dates": (date_input, check_date), "receipts": (receipt_input, check_receipt)}


def fuzz(reader, seconds, seed):
    make, check = READERS[reader]
    chance, deadline = random.Random(seed), time.monotonic() + seconds
    runs, faults, slowest = 0, 0, 0.0
    while time.monotonic() < deadline and faults < 10:
        case, start = make(chance), time.process_time()
        if runs % 100 == 0:
            faulthandler.dump_traceback_later(HANG, exit=True)
        try:
            check(case)
            slowest = max(slowest, time.process_time() - start)
            assert time.process_time() - start < SLOW, "too slow"
        except Exception as error:
            faults += 1
            print(f"input {runs}: {error!r} on {case!r:.400}", flush=True)
        runs += 1
    print(f"{reader}: {runs} inputs, {faults} faults, slowest {slowest:.2f} s")
    return faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["EXPENSE_REVIEW_CACHE"] = cache
        sys.exit(1 if fuzz(**vars(parser.parse_args())) else 0)
