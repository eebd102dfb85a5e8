"""Receipts that no claim names, against the same packet with named ones."""

import csv
import random
import shutil
from collections.abc import Iterator
from functools import partial
from statistics import median

from tests.benchmarks import processes
from tests.benchmarks.figures import Figure
from tests.benchmarks.generator import kept_packet


def unnamed(run) -> Iterator[Figure]:
    named = kept_packet(run.scratch, run.crowd, seed=run.seed)
    fewer = kept_packet(run.scratch, run.crowd // 10, seed=run.seed)
    measures = [
        partial(processes.audit, each) for each in (named, without_names(named), without_names(fewer))
    ]
    turns = [[measure().seconds for measure in measures] for _ in range(run.repeats)]
    with_names, many, few = map(median, zip(*turns, strict=True))
    title = f"`audit`, {run.crowd:,} claims with unnamed receipts"
    yield Figure(title, many, "named ones", with_names, "s", 1.5)
    yield Figure(title, many, f"{run.crowd // 10:,} claims", few, "s", 11)


def without_names(packet):
    """A copy whose attachment cells are empty, and whose files are shuffled and named as by a camera."""
    copy = packet.with_name(f"{packet.name}-unnamed")
    shutil.rmtree(copy, ignore_errors=True)
    (copy / "in" / "receipts").mkdir(parents=True)
    shutil.copy(packet / "in" / "policy.md", copy / "in")
    files = sorted((packet / "in" / "receipt_texts").iterdir())
    random.Random(1).shuffle(files)
    for number, file in enumerate(files):
        shutil.copyfile(file, copy / "in" / "receipts" / f"IMG_{number:05}.txt")
    with (packet / "in" / "receipts.csv").open(newline="", encoding="utf-8") as stream:
        rows = [["" if cell.endswith(".txt") else cell for cell in row] for row in csv.reader(stream)]
    with (copy / "in" / "receipts.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
    return copy
