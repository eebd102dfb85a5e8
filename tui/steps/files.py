"""Taking a file for something else."""

from typing import get_args

from auditcore.model.claims import InputChoices
from auditcore.model.packet import FileRole, InventoryLine
from tui.frame.dialogs import Option, Picker


async def ask_role(line: InventoryLine) -> tuple[InputChoices, str]:
    """The choice, and its summary for the log."""
    roles = get_args(FileRole)
    options = [Option(role, role, "(now)" * (role == line.role)) for role in roles]
    role = await Picker(f"Take {line.name} for", options, roles.index(line.role)).ask()
    return taken_for(line.name, role), f"Took {line.name} for: {role}"


def taken_for(name: str, role: str) -> InputChoices:
    return InputChoices(policy=name if role == "policy" else None, files={name: role})
