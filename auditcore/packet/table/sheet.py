"""The rows of a CSV file or of a workbook's tab, as text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from auditcore.model import Progress
from auditcore.packet.table.limits import PROGRESS_EVERY

Place = tuple[int, int]  # a cell's line, and its column counted from 0
# Stored decisions depend on how these two are read, so nothing in them is taken for a form's shorthand.
PLAIN_FILES = ("receipts.csv", "receipts.xlsx")


@dataclass
class Marks:
    """What a workbook shows of its cells, besides their text."""

    currencies: dict[Place, str] = field(default_factory=dict)  # from their number formats
    links: dict[Place, str] = field(default_factory=dict)
    uncalculated: dict[Place, str] = field(default_factory=dict)  # the formulas, as in "=B2*C2"
    hidden_lines: set[int] = field(default_factory=set)


@dataclass(eq=False)
class Sheet:
    file: str  # its path below in/
    name: str = ""  # of its tab
    has_siblings: bool = False
    lines: list[int] = field(default_factory=list)  # of the rows that are not blank
    cells: list[list[str]] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    warnings: list[str] = field(default_factory=list)
    section: int = 0  # the first line of a table that is not the sheet's first

    @property
    def is_plain(self) -> bool:
        return self.file.lower() in PLAIN_FILES

    @property
    def label(self) -> str:
        """As messages name it."""
        return f'in/{self.file}, sheet "{self.name}"' if self.has_siblings else f"in/{self.file}"

    @property
    def key(self) -> str:
        whole = f"{self.file}#{self.name}" if self.has_siblings else self.file
        return f"{whole}, from line {self.section}" if self.section else whole

    def fill(self, rows: Iterable[tuple[int, list[str]]], line_count: int, progress: Progress) -> None:
        for count, (line, cells) in enumerate(rows, 1):
            if "".join(cells).strip():
                self.lines.append(line)
                self.cells.append(cells)
            if count % PROGRESS_EVERY == 0:
                progress("Reading claims", line, line_count)
