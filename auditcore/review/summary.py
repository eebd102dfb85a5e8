"""Claimed, allowed and held, by employee, category or finding."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.verdicts import Verdict
from auditcore.text import fold
from auditcore.text.money import ZERO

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
    import pandas as pd

    parts = [
        (name, *((verdict.amount, verdict.allowed, verdict.held) if verdict.counted else (ZERO,) * 3))
        for verdict in verdicts
        for name in names_of(verdict, by)
    ]
    if not parts:
        return []
    # Object columns keep the Decimals exact.
    table = pd.DataFrame(parts, columns=["name", "claimed", "allowed", "held"], dtype=object)
    groups = table.groupby(table["name"].map(group_of), sort=False)
    sums = groups[["claimed", "allowed", "held"]].sum().itertuples(index=False)
    rows = [
        Row(name, int(claims), *figures)
        for name, claims, figures in zip(groups["name"].first(), groups.size(), sums, strict=True)
    ]
    return sorted(rows, key=lambda row: (-row.claimed, row.name))


def group_of(name: str) -> str:
    """The same for every spelling of a name."""
    return fold(name) or name
