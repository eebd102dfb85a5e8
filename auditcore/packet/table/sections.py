"""A form's layout: a header of two rows, and further tables below the first, as for mileage."""

from dataclasses import replace
from itertools import accumulate, zip_longest

from auditcore.packet.table.grid import find_header
from auditcore.packet.table.headers import (
    CLEARLY_A_HEADER,
    header_strength,
    is_figure,
    role_scores,
    understand,
)
from auditcore.packet.table.limits import LONGEST_FORM
from auditcore.packet.table.sheet import Sheet
from auditcore.packet.table.words import words_of


def sections(sheet: Sheet) -> list[Sheet]:
    """Each table of the sheet, under the lines that head the whole form."""
    first = find_header(sheet) if sheet.cells and not sheet.is_plain else None
    if first is None:
        return [sheet]
    first = _join_header(sheet, first)
    headers, at = [first], first + 1
    while at < len(sheet.cells) - 1 < LONGEST_FORM:
        if _is_header(sheet.cells[at]):
            at = _join_header(sheet, at)
            headers += [at] * (_names(sheet.cells[at]) != _names(sheet.cells[headers[-1]]))
        at += 1
    if len(headers) == 1:
        return [sheet]
    starts = [at - _is_heading(sheet.cells[at - 1]) * (at > 0) for at in headers]
    return [
        replace(
            sheet,
            section=sheet.lines[start] * (start != starts[0]),
            lines=(sheet.lines[: starts[0]] if start == starts[0] else [0] * starts[0])
            + sheet.lines[start:end],
            cells=sheet.cells[: starts[0]] + sheet.cells[start:end],
            warnings=sheet.warnings * (start == starts[0]),
        )
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]


def _names(cells: list[str]) -> list[list[str]]:
    return list(map(words_of, cells))


def _is_header(cells: list[str]) -> bool:
    """A line to sign on has "Name" and "Date" too, but no column of amounts or distances."""
    roles = {role for cell in cells if cell and ":" not in cell for role in role_scores(cell)}
    if "date" not in roles or roles.isdisjoint({"amount", "distance"}) or any(map(is_figure, cells)):
        return False
    return header_strength(cells) >= CLEARLY_A_HEADER - ("distance" in roles)


def _is_heading(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) == 1 and not is_figure(filled[0])


def _join_header(sheet: Sheet, at: int) -> int:
    """Make one row of a header and the row above or below that completes it. Returns its place."""
    for top in (at, at - 1):
        if 0 <= top < len(sheet.cells) - 2 and _are_stacked(
            sheet.cells[top], sheet.cells[top + 1], top == at
        ):
            upper, lower = sheet.cells[top : top + 2]
            groups = accumulate(upper, _latest)
            names = zip_longest(upper, groups, lower, fillvalue="")
            sheet.cells[top : top + 2] = [
                [_under(group, own) if own else whole for whole, group, own in names]
            ]
            del sheet.lines[top + 1]
            return top
    return at


def _latest(group: str, cell: str) -> str:
    return cell or group


def _are_stacked(upper: list[str], lower: list[str], is_upper_the_header: bool) -> bool:
    """Merged cells leave gaps: under a name that spans both rows, and beside one that spans columns."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    tall = [above for above, below in pairs if above and not below]
    wide = [below for above, below in pairs if below and not above]
    if not wide or not any(map(role_scores, tall)) or any(map(is_figure, (*upper, *lower))):
        return False
    if is_upper_the_header:
        return sum(bool(understand(cell).meanings) for cell in lower) > 1 and not lower[0]
    return (
        not lower[0] and bool(upper[0]) and ":" not in "".join(upper) and len(list(filter(None, upper))) > 2
    )


def _under(group: str, own: str) -> str:
    """Under "Amount (EUR)", the columns "Hotel" and "VAT" are not the amount."""
    above, below = understand(group), understand(own)
    if above.says("original", "local", "converted") or below.meanings in ({"number"}, {"name"}):
        return f"{group} {own}"
    is_money = above.currency and not below.currency and "amount" in role_scores(own)
    return f"{own} ({above.currency})" if is_money else own
