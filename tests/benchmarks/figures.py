"""Each figure, measured beside its baseline."""

import os
from collections.abc import Iterator
from functools import partial
from statistics import median, quantiles
from typing import NamedTuple

from auditcore.sample import set_up_demo
from tests.benchmarks import processes, screens
from tests.benchmarks.generator import kept_packet
from tests.benchmarks.processes import Cost

MOST_MEGABYTES = 600


class Figure(NamedTuple):
    name: str
    value: float
    baseline_name: str
    baseline: float
    unit: str  # "s", "ms" or "MB"; times are held in seconds
    most_times: float | None  # the target: a ratio, or else MOST_MEGABYTES

    @property
    def is_met(self) -> bool:
        return self.value <= (self.most_times * self.baseline if self.most_times else MOST_MEGABYTES)

    def __str__(self) -> str:
        cells = (
            self.name,
            self._with_unit(self.value),
            f"{self._with_unit(self.baseline)} ({self.baseline_name})",
            f"{self.value / self.baseline:.2f}x" if self.baseline else "",
            f"{self.most_times:g}x" if self.most_times else f"{MOST_MEGABYTES} MB",
            "yes" if self.is_met else "no",
        )
        return f"| {' | '.join(cells)} |"

    def _with_unit(self, value: float) -> str:
        return {"s": f"{value:.2f} s", "ms": f"{value * 1000:.1f} ms", "MB": f"{value:,.0f} MB"}[self.unit]


def warm_up(run) -> None:
    """Have everything run from compiled bytecode, as it does once installed."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = str(run.scratch.resolve() / "bytecode")
    small = _packet(run, run.small)
    screens.empty_app()
    for measure in (screens.ready_to_decide, processes.bare_reading, processes.audit):
        measure(small)


def start(run) -> Iterator[Figure]:
    small, large = _packet(run, run.small), _packet(run, run.large)
    seed = run.scratch / "sample"
    set_up_demo(seed)
    empty, paint_small, paint_large, ready, ready_seed = _in_turns(
        run.repeats,
        screens.empty_app,
        partial(screens.first_paint, small),
        partial(screens.first_paint, large),
        partial(screens.ready_to_decide, small),
        partial(screens.ready_to_decide, seed),
    )
    baseline = "an empty Textual app", median(empty), "s"
    yield Figure(f"first paint, {run.small:,} claims", median(paint_small), *baseline, 1.5)
    yield Figure(f"first paint, {run.large:,} claims", median(paint_large), *baseline, 1.5)
    yield Figure(f"ready to decide, {run.small:,} claims", median(ready), *baseline, 3.5)
    yield Figure("ready to decide, the sample packet", median(ready_seed), *baseline, 2)


def keys(run) -> Iterator[Figure]:
    bare, few, many, decisions = screens.keys(_packet(run, run.small), _packet(run, run.large), run.presses)
    for claims, moves in ((run.small, few), (run.large, many)):
        title = f"moving the cursor, median, {claims:,} claims"
        yield Figure(title, median(moves), "a bare line-drawn list", median(bare), "ms", 3)
    for name, of in (("median", median), ("p95", _p95)):
        title = f"moving the cursor, {name}, {run.large:,} claims"
        yield Figure(title, of(many), f"{run.small:,} claims", of(few), "ms", 1.25)
    title = f"deciding, saved and redrawn, median, {run.large:,} claims"
    yield Figure(title, median(decisions), "moving the cursor", median(many), "ms", 2)


def audit(run) -> Iterator[Figure]:
    bare, full = _audit_and_bare_reading(_packet(run, run.large), run.repeats)
    title, baseline = f"`audit`, {run.large:,} claims", "reading the files"
    yield Figure(f"{title}, time", full.seconds, baseline, bare.seconds, "s", 6)
    yield Figure(f"{title}, memory", full.megabytes, baseline, bare.megabytes, "MB", None)


def growth(run) -> Iterator[Figure]:
    """Both ways, since the system may keep the smaller packet's files in memory and not the larger one's."""
    most = round(1.1 * run.huge / run.large, 2)
    for way, measure in (("just read", processes.audit_just_read), ("from disk", processes.audit_from_disk)):
        large = _typical([measure(_packet(run, run.large)) for _ in range(run.repeats)])
        huge = measure(_packet(run, run.huge))  # once: it runs long enough to even out noise
        title, baseline = f"`audit`, {run.huge:,} claims {way}", f"{run.large:,} claims {way}"
        yield Figure(f"{title}, time", huge.seconds, baseline, large.seconds, "s", most)
        yield Figure(f"{title}, memory", huge.megabytes, baseline, large.megabytes, "MB", most)


def crowds(run) -> Iterator[Figure]:
    packets = [_packet(run, run.crowd, shape) for shape in ("ordinary", "alike", "one-file")]
    costs = _in_turns(run.repeats, *(partial(processes.audit, packet) for packet in packets))
    ordinary, alike, one_file = (_typical(each).seconds for each in costs)
    title, baseline = f"`audit`, {run.crowd:,} claims", ("ordinary claims", ordinary, "s", 2)
    yield Figure(f"{title} with one employee, date, merchant and amount", alike, *baseline)
    yield Figure(f"{title} all naming one file", one_file, *baseline)


def attachments(run) -> Iterator[Figure]:
    from tests.benchmarks import documents

    ours, defaults = documents.photo_seconds(run.seed, run.repeats)
    yield Figure(f"Reading {documents.PHOTOS} photos", ours, "RapidOCR's defaults", defaults, "s", 0.5)
    lines = documents.LINES
    tenth, whole = (documents.page_seconds(count, run.repeats) for count in (lines // 10, lines))
    yield Figure(f"One PDF page of {lines:,} lines", whole, f"{lines // 10:,} lines", tenth, "s", 11)


def history(run) -> Iterator[Figure]:
    from tests.benchmarks import ledger

    packet, long = _packet(run, run.small), ledger.kept_history(run.scratch, run.huge, run.seed)
    for caps, more in (("daily caps", ""), ("a yearly cap too", ledger.YEARLY_CAP)):
        measures = (partial(ledger.seconds_to_pay, packet, each, more) for each in (long, None))
        full, empty = map(median, _in_turns(run.repeats, *measures))
        title = f"`pay`, {run.small:,} claims, {caps}, {run.huge:,} paid before"
        yield Figure(title, full, "none paid before", empty, "s", 1.5)


def hostile(run) -> Iterator[Figure]:
    from tests.benchmarks.hostile import LONG, SHORT, policy_seconds, receipt_seconds

    for name, seconds in (("policies", policy_seconds), ("receipts", receipt_seconds)):
        seconds(100)  # compiles the patterns
        short, long = seconds(SHORT), seconds(LONG)
        yield Figure(f"hostile {name} of {LONG:,} characters", long, f"{SHORT:,} characters", short, "s", 16)


GROUPS = {
    group.__name__: group for group in (start, keys, audit, growth, crowds, history, attachments, hostile)
}


def _packet(run, claims, shape="ordinary"):
    return kept_packet(run.scratch, claims, shape, run.seed)


def _audit_and_bare_reading(packet, repeats) -> tuple[Cost, Cost]:
    processes.bare_reading(packet)  # so that both find the files in the system's memory
    bare, full = _in_turns(repeats, partial(processes.bare_reading, packet), partial(processes.audit, packet))
    return _typical(bare), _typical(full)


def _in_turns(repeats, *measures):
    """Each measure's results. They take turns, so that a busy moment does not fall on one alone."""
    return list(zip(*([measure() for measure in measures] for _ in range(repeats)), strict=True))


def _typical(costs) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def _p95(times) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]
