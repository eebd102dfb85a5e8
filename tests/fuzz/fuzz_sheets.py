"""Fuzz the readers of workbooks, card statements, staff lists and rates.

    python -m tests.fuzz.fuzz_sheets workbooks|lists [--seconds 600] [--seed 1]

A case fails when it raises anything but InputError, breaks an invariant, or is slow. It is then saved to a
temporary file, and the exit status is 1.
"""

import argparse
import datetime
import faulthandler
import random
import re
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from auditcore.errors import InputError
from auditcore.model.claims import Claim, InputChoices
from auditcore.packet.columns import claim_tables, read_claims
from auditcore.packet.exchange import Exchange
from auditcore.packet.rates import read_rates
from auditcore.packet.sheet_roles import claims_among, role_of
from auditcore.packet.staff import read_staff
from auditcore.packet.statement import read_charges
from auditcore.packet.table import read_sheets
from tests.fuzz.fuzz_claims import HUNG_SECONDS, SLOW_SECONDS, mutate
from tests.workbooks import Cell, ods, parts_of, xlsx, zipped

DAY = datetime.date(2026, 3, 4)
XLS = (Path(__file__).parents[1] / "packet/claims.xls").read_bytes()
LISTS = [
    "Date,Cardholder,Description,Debit,Credit\n03/04/2026,A VOSS,ELM,12.50,\n,,PAYMENT,,9\n",
    "Karte:;Ada\nDatum;Händler;Originalbetrag;Währung;Betrag EUR\n04.03.2026;Elm;-8.250;BHD;-20,10\n",
    "Staff id,First name,Last name,E-mail,Grade,Manager\n7,Ada,Voss,ada@example.com,G2,8\n8,Bo,Lind,,,\n",
    "Currency,Units,Rate per USD,Date\nJPY,100,150,2026-03-01\nEUR,1,3.9E-05,\n",
    "Date,USD,JPY,\n2026-03-04,1.125,N/A,\n2026-03-03,1.1,160,\n",
    "OFXHEADER:100\n<OFX><CURDEF>EUR<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260304<TRNAMT>-1.50<NAME>ELM"
    "<MEMO>Card holder A VOSS</STMTTRN><STMTTRN><TRNAMT>2<CURRENCY><CURSYM>USD</STMTTRN></OFX>",
]
CELLS = [
    None, "", "Ada Voss", "Total", "Name:", DAY, 12.5, 0, -3, 1e300, Cell(3000, "JPY"), Cell(8.25, "KWD"),
    Cell(formula="=A1*2"), Cell(formula='=HYPERLINK("a.txt")'), Cell("View", link="a.txt"),
]  # fmt: skip


def make_list(rng):
    lines = rng.choice(LISTS).split("\n")
    lines += rng.choices(rng.choice(LISTS).split("\n"), k=rng.choice([0, 0, 1, 3]))
    return "\n".join(mutate(rng, line) if rng.random() < 0.3 else line for line in lines).encode()


def make_workbook(rng):
    if rng.random() < 0.25:
        data = bytearray(XLS)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(8, len(data))] = rng.randrange(256)
        return bytes(data)
    sheets = {}
    for name in rng.sample(["Ada Voss", "Page 2", "Summary", "March"], rng.randint(1, 3)):
        sheets[name] = [["Name", "Date", "Amount", "Receipt"]] * (rng.random() < 0.7)
        sheets[name] += [rng.choices(CELLS, k=rng.randint(0, 5)) for _ in range(rng.randint(0, 5))]
    strays = [(rng.randint(10, 50_000), rng.randint(1, 16_000), "x")] * (rng.random() < 0.05)
    parts = parts_of(rng.choice([xlsx, ods])(sheets, hidden_rows=[rng.randint(1, 5)], strays=strays))
    for name in rng.choices([name for name in parts if "theme" not in name], k=rng.randint(0, 2)):
        text = parts[name].decode()
        if rng.random() < 0.5 and (numbers := list(re.finditer(r'\d+(?=")', text))):
            found = rng.choice(numbers)
            text = f"{text[: found.start()]}{rng.choice([0, -1, 70_000, 10**9, 10**30])}{text[found.end() :]}"
        else:
            text = mutate(rng, text)
        parts[name] = text.encode()
    return zipped(parts)


def check(data):
    choices = InputChoices()
    try:
        sheets = read_sheets("file", data)
    except InputError:
        return
    for sheet in sheets:
        assert len(sheet.lines) == len(sheet.cells)
        assert role_of(sheet)[1]
        with suppress(InputError):
            assert all(charge.amount for charge in read_charges(sheet, choices)[0])
        with suppress(InputError):
            assert all(person.name for person in read_staff(sheet)[0])
        with suppress(InputError):
            exchange = Exchange("USD", rates := read_rates(sheet, choices)[0])
            for rate in rates:
                claim = Claim(2, "R1", amount=rate.rate, currency=rate.currency, date=DAY)
                assert rate.rate > 0
                assert (exchange.convert(claim) or 0) >= 0
                exchange.warnings([claim])
    with suppress(InputError):
        tables = claim_tables(
            claims_among(sheets, {each: role_of(each) for each in sheets}), choices, {"a.txt"}
        )
        none = [()] * sum(len(table.attachment_cells()) for table in tables)
        claims, table, _ = read_claims(tables, choices, none, none, tuple)
        assert len(claims) == len(none) == len({(claim.file, claim.line) for claim in claims})
        assert all(len(claim.others) == len(table.other_headers) for claim in claims)


def main():
    makers = {"workbooks": make_workbook, "lists": make_list}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=makers)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, end, cases = random.Random(options.seed), time.monotonic() + options.seconds, 0
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        data, started = makers[options.reader](rng), time.process_time()
        try:
            check(data)
            assert time.process_time() - started < SLOW_SECONDS, "slow"
        except Exception:
            traceback.print_exc()
            with tempfile.NamedTemporaryFile(prefix="fuzz-sheets-", delete=False) as saved:
                saved.write(data)
            print(f"Case {cases} of seed {options.seed} failed; it is in {saved.name}")
            return 1
        cases += 1
    print(f"{cases:,} cases in {options.seconds:g} s, seed {options.seed}: no failure")
    return 0


if __name__ == "__main__":
    sys.exit(main())
