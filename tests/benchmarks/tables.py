"""Turning a table's bytes into claims, against only splitting it into cells."""

import csv
import gc
import io
import time
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from auditcore.model.claims import InputChoices
from auditcore.packet.columns import claim_tables, read_claims
from auditcore.packet.table import read_sheets
from tests.benchmarks.figures import Figure
from tests.benchmarks.generator import kept_packet
from tests.workbooks import xlsx


def tables(run) -> Iterator[Figure]:
    text = (kept_packet(run.scratch, run.large, seed=run.seed) / "in/receipts.csv").read_bytes()
    book = xlsx({"Claims": _split_text(text)})
    for name, data, split, target in (("CSV", text, _split_text, 12), (".xlsx", book, _split_book, 4)):
        turns = [(_seconds(_read, data), _seconds(split, data)) for _ in range(run.repeats)]
        ours, bare = map(min, zip(*turns, strict=True))
        yield Figure(f"reading {run.large:,} rows of {name}", ours, "splitting them", bare, "s", target)


def _split_text(data):
    return list(csv.reader(io.StringIO(data.decode())))


def _split_book(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def _read(data):
    found = claim_tables(read_sheets("receipts", data), InputChoices(), ())
    none = [()] * len(found[0].employees)
    return read_claims(found, InputChoices(), none, none, tuple)


def _seconds(work, data):
    """Of the processor, and without the collector, as a packet is loaded."""
    gc.disable()
    started = time.process_time()
    work(data)
    seconds = time.process_time() - started
    gc.enable()
    return seconds
