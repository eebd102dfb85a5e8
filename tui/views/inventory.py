"""What each file was taken for."""

from collections.abc import Sequence
from itertools import takewhile

from rich.text import Text

from auditcore.model.packet import InventoryLine
from tui import look
from tui.widgets.pane import Content

_ORDER = ("policy", "claims", "card statement", "staff list", "rates", "unused", "approval", "receipt")


def in_order(lines: Sequence[InventoryLine]) -> list[InventoryLine]:
    """The few files that the whole packet rests on come first."""
    return sorted(lines, key=lambda line: (_ORDER.index(line.role), line.name))


def inventory_pane(lines: Sequence[InventoryLine], cursor: int) -> Content:
    def row(nth: int, width: int) -> Text:
        name, role, _, chosen = lines[nth]
        room, colour = width - 19, {"unused": look.WARN, "receipt": look.QUIET}.get(role, look.ACCENT)
        shown = name if len(name) <= room else f"…{name[1 - room :]}"
        return look.text("  ", (f"{role + ' ✎' * chosen:17}", colour), shown)

    leading = takewhile(lambda line: line.role != "receipt", lines)  # a packet may hold a million
    subtitle = f"{len(lines):,} files, {sum(line.role == 'unused' for line in leading):,} unused"
    return Content("Files", len(lines), row, "files", 1, cursor if lines else None, subtitle=subtitle)


def about_file(line: InventoryLine) -> list[Text]:
    taken = look.text("Taken for: ", (line.role, look.KEY))
    return [look.text(line.name, style="bold"), taken, look.quiet(f"Why: {line.why}")]
