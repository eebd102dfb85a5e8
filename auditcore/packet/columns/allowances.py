"""Rows of a form that are paid by the unit: mileage, per diems and nights, under a heading or by quantity."""

import re
from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.packet.columns import values
from auditcore.packet.columns.tables import ClaimTable
from auditcore.packet.table.grid import Cells
from auditcore.packet.table.limits import LONGEST_FORM
from auditcore.text.glossary import in_english
from auditcore.text.money import read_amount

_NUMBERING = re.compile(r"^(?:\w+ )?(?:[A-Z]|\d|[IV]+) ?[-–—.):] ")  # "Part B: "


def with_allowances(claims: list[Claim], table: ClaimTable) -> list[Claim]:
    """`claims` are the table's own."""
    if len(claims) > LONGEST_FORM:
        return claims
    if heading := "category" not in table.roles and _heading(table):
        claims = [claim._replace(category=claim.category or heading) for claim in claims]
    free = (column for column in table.grid.columns if column not in table.roles.values())
    if column := next(filter(_holds_quantities, free), None):
        counts = column.read(read_amount)
        claims = [_counted(claim, n[0]) if n else claim for claim, n in zip(claims, counts, strict=True)]
    return claims


def _heading(table: ClaimTable) -> str:
    """The line above the header, or the tab. Other kinds of expense show in their rows' own words."""
    above = " ".join(filter(None, table.grid.titles[-1])) if table.grid.titles else ""
    labels = _NUMBERING.sub("", above), table.tab
    is_by_unit = (each for each in labels if _is("mileage", each) or _is("per diem", each))
    return next((each for each in is_by_unit if not re.search(r"[&+/,]| and ", each)), "")


def _holds_quantities(column: Cells) -> bool:
    meanings = column.name.meanings - {"number", "total"}
    is_named = "count" in meanings or column.header.casefold() == "units" or meanings == {"day"}
    return is_named and values.TESTS["amount"](column)


def _counted(claim: Claim, quantity: Decimal) -> Claim:
    """A quantity of 1 may be the whole journey or stay."""
    what = claim.category or claim.description
    if quantity > 1 and _is("mileage", what):
        return claim._replace(distance=claim.distance or quantity)
    if quantity > 1 and quantity % 1 == 0 and (_is("per diem", what) or _is("hotel", what)):
        return claim._replace(nights=claim.nights or int(quantity))
    return claim


def _is(subject: str, label: str) -> bool:
    from auditcore.subjects import classify, covers

    return bool(label) and covers(subject, classify(in_english(label), "", ""))
