"""A table's cells of several lines. Files store them cell by cell, wherever their lines stand in the row."""

from collections.abc import Callable, Iterator

from auditcore.documents.layout import Box

Cell = list[Box]

_WIDEST_LEADING = 2.2  # times the type's height
_MOST_LINES = 12  # more is a column of the page


def with_cells_joined(boxes: list[Box], is_mark: Callable[[str], object]) -> Iterator[Box]:
    """Each row becomes one line, and what follows moves up. A list's mark beside its item is no row."""
    at, moved, is_in_table = 0, 0.0, False
    while at < len(boxes):
        row = _row(boxes, at)
        is_row = len(row) > 1 + bool(is_mark(row[0][0].text)) and max(map(len, row)) <= _MOST_LINES
        # A line just above a table is no part of its first cell.
        is_in_table = is_row and (is_in_table or _starts_level(row))
        if not is_in_table:
            yield boxes[at]._replace(middle=boxes[at].middle - moved)
            at += 1
            continue
        middles = [box.middle for cell in row for box in cell]
        yield from (_joined(cell)._replace(middle=min(middles) - moved) for cell in row)
        moved += max(middles) - min(middles)
        at += len(middles)


def _row(boxes: list[Box], start: int) -> list[Cell]:
    row = [[boxes[start]]]
    for at in range(start + 1, len(boxes)):
        box, cell = boxes[at], row[-1]
        is_clear = len(row) < 2 or box.left > max(each.right for each in row[-2])
        if is_clear and len(cell) <= _MOST_LINES and _is_below(box, cell[-1]):
            cell.append(box)
        elif box.left > max(each.right for each in cell) and _is_beside(box, row):
            row.append([box])
        else:
            break
    return row


def _is_below(box: Box, above: Box) -> bool:
    is_alike = abs(box.height - above.height) < 0.1 * box.height
    is_next = 0.5 < (box.middle - above.middle) / max(box.height, 1) < _WIDEST_LEADING
    return is_alike and is_next and box.left < above.right and above.left < box.right


def _is_beside(box: Box, row: list[Cell]) -> bool:
    """A taller cell may start above the others, and none starts below them."""
    bottom = max(cell[-1].middle for cell in row[-_MOST_LINES:])
    return -0.5 < (bottom - box.middle) / max(box.height, 1) < _MOST_LINES


def _starts_level(row: list[Cell]) -> bool:
    first, *others = row
    return first[0].middle > min(cell[0].middle for cell in others) - first[0].height * 0.75


def _joined(cell: Cell) -> Box:
    text = " ".join(box.text for box in cell)
    bold = len(text) if all(box.bold == len(box.text) for box in cell) else cell[0].bold
    left, right = min(box.left for box in cell), max(box.right for box in cell)
    return cell[0]._replace(text=text, left=left, right=right, bold=bold)
