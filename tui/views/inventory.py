"""What each file was taken for."""

from collections.abc import Collection, Sequence

from rich.text import Text

from auditcore.model.packet import InventoryLine
from auditcore.text import count
from tui import look
from tui.widgets.pane import Content

_ORDER = ("policy", "claims", "card statement", "staff list", "rates", "unused", "approval", "receipt")


def in_order(lines: Sequence[InventoryLine], spare: Collection[str] = ()) -> list[InventoryLine]:
    """The few files that the whole packet rests on come first. `spare` are those that no claim uses."""
    return sorted(
        lines, key=lambda line: (_ORDER.index("unused" if line.name in spare else line.role), line.name)
    )


def inventory_pane(lines: Sequence[InventoryLine], cursor: int, spare: Collection[str] = ()) -> Content:
    def row(nth: int, width: int) -> Text:
        name, role, _, chosen = lines[nth]
        room, colour = width - 19, {"unused": look.WARN, "receipt": look.QUIET}.get(role, look.ACCENT)
        shown = name if len(name) <= room else f"…{name[1 - room :]}"
        label, colour = (
            ("spare receipt", look.WARN) if role == "receipt" and name in spare else (role, colour)
        )
        return look.text("  ", (f"{label + ' ✎' * chosen:17}", colour), shown)

    subtitle = count(len(lines), "file") + f", {len(spare):,} in no claim" * bool(spare)
    return Content("Files", len(lines), row, "files", 1, cursor if lines else None, subtitle=subtitle)


def about_file(line: InventoryLine) -> list[Text]:
    taken = look.text("Taken for: ", (line.role, look.KEY))
    return [look.text(line.name, style="bold"), taken, look.quiet(f"Why: {line.why}")]
