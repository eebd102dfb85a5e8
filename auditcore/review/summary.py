"""Looking over a packet: totals by employee, category or finding, and a sample of the clean claims."""

import heapq
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from auditcore.model.verdicts import Verdict, digest
from auditcore.text import person_key
from auditcore.text.money import ZERO

By = Literal["employee", "category", "finding"]
GROUPINGS: tuple[By, ...] = ("employee", "category", "finding")
SPOT_CHECK_PERCENT = 5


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
    return person_key(name) or name


def spot_check(verdicts: Sequence[Verdict]) -> frozenset[int]:
    """The positions of a sample of the clean claims, the same for every reviewer and in any row order."""

    def lot(at: int) -> str:
        claim = verdicts[at].claim
        return digest(
            person_key(claim.employee), str(claim.date), claim.merchant, f"{verdicts[at].amount:.2f}"
        )

    clean = [at for at, verdict in enumerate(verdicts) if verdict.recommended == "approve"]
    return frozenset(heapq.nsmallest(math.ceil(len(clean) * SPOT_CHECK_PERCENT / 100), clean, key=lot))
