"""Pieces of text with their places on a page, set into lines as a reader sees them."""

from statistics import median
from typing import NamedTuple


class Box(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # measured down from the top
    height: float
    slope: float = 0.0
    bold: int = 0  # how many of its first characters are bold


def as_lines(boxes: list[Box]) -> str:
    return "".join(_joined(row) + "\n" for row in as_rows(boxes))


def as_rows(boxes: list[Box]) -> list[list[Box]]:
    """The boxes that are level with each other, from left to right, allowing for the tilt of the page."""
    slopes = [box.slope for box in boxes if box.right - box.left > 4 * box.height]
    tilt = median(slopes) if slopes else 0.0
    level = [box._replace(middle=box.middle - tilt * (box.left + box.right) / 2) for box in boxes]
    rows: list[list[Box]] = []
    for box in sorted(level, key=lambda box: box.middle):
        if rows and _belongs(box, rows[-1]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _belongs(box: Box, row: list[Box]) -> bool:
    recent = row[-20:]
    middle = sum(other.middle for other in recent) / len(recent)
    height = max(box.height, min(other.height for other in recent))
    overlaps = any(min(box.right, o.right) - max(box.left, o.left) > 1.5 * height for o in recent)
    return box.middle - middle < 0.55 * height and not overlaps


def _joined(row: list[Box]) -> str:
    line, right = row[0].text, row[0].right
    for box in row[1:]:
        line += ("  " if box.left - right > box.height else " ") + box.text
        right = box.right
    return line
