"""Claimed, allowed and held, by employee, category or finding; and what each rule touches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.evaluation.audit import Audit
from auditcore.model.rules import Rule
from auditcore.model.verdicts import Verdict
from auditcore.subjects import covers
from auditcore.text import fold

By = Literal["employee", "category", "finding"]
GROUPINGS: tuple[By, ...] = ("employee", "category", "finding")


class Row(NamedTuple):
    name: str
    claims: int
    claimed: Decimal
    allowed: Decimal
    held: Decimal


def names_of(verdict: Verdict, by: By) -> list[str]:
    """The rows that a claim counts in: by finding, it may be several."""
    if by == "finding":
        return list(dict.fromkeys(each.code.replace("_", " ") for each in verdict.findings)) or ["no finding"]
    return [getattr(verdict.claim, by) or f"no {by}"]


def summarise(verdicts: Iterable[Verdict], by: By) -> list[Row]:
    """The largest first. A claim without an exchange rate is counted, but its amount is not."""
    rows = [
        ((name,), (verdict.amount, verdict.allowed, verdict.held) if verdict.counted else (Decimal(0),) * 3)
        for verdict in verdicts
        for name in names_of(verdict, by)
    ]
    found = [Row(names[0], claims, *sums) for names, claims, sums in add_up(rows)]
    return sorted(found, key=lambda row: (-row.claimed, row.name))


def claims_touched(audit: Audit) -> tuple[Counter[Rule], Counter[Rule]]:
    """For each rule, how many claims it bears on, and on how many it gives a finding."""
    bearing, flagging = Counter[Rule](), Counter[Rule]()
    for expense, claims in Counter(case.expense for case in audit.cases).items():
        for kind, rules in audit.book.covering(expense).items():
            if kind != "mileage" or covers("mileage", expense):
                bearing.update(dict.fromkeys(rules, claims))
    for verdict in audit.verdicts:
        if verdict.findings:
            flagging.update({finding.rule for finding in verdict.findings if finding.rule})
    return bearing | flagging, flagging


def add_up(
    rows: Sequence[tuple[tuple[str, ...], tuple[Decimal, ...]]],
) -> list[tuple[tuple[str, ...], int, list[Decimal]]]:
    """For each set of names, however they are spelt: its first spelling, its count and its sums."""
    import pandas as pd

    if not rows:
        return []
    # Object columns keep the Decimals exact.
    amounts = pd.DataFrame([figures for _, figures in rows], dtype=object)
    keys = pd.Series(["\n".join(fold(name) or name for name in names) for names, _ in rows])
    groups = amounts.groupby(keys, sort=False)
    firsts = keys.drop_duplicates().index
    sums = groups.sum().itertuples(index=False)
    return [
        (rows[first][0], int(size), list(each))
        for first, size, each in zip(firsts, groups.size(), sums, strict=True)
    ]
