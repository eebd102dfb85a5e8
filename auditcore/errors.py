"""The failures that a user can do something about. Each message names the file and the remedy."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditcore.model.packet import FileRole, InventoryLine


class ReviewError(Exception):
    """Base of every expected failure; `str()` is fit to show as it is."""


class InputError(ReviewError):
    """A file cannot be used as it stands."""

    def __init__(self, file: Path | str, problem: str, remedy: str, line: int | None = None) -> None:
        self.file, self.problem, self.remedy, self.line = str(file), problem, remedy, line
        where = f"{file}, line {line}" if line else str(file)
        super().__init__(f"{where}: {problem}. {remedy}.")


class ColumnQuestion(InputError):
    """The claims file does not settle which column plays a role; one of `candidates` does."""

    def __init__(
        self, file: Path | str, problem: str, role: str, candidates: tuple[str, ...], line: int | None = None
    ) -> None:
        self.role, self.candidates = role, candidates
        names = ", ".join(f'"{name}"' for name in candidates)
        super().__init__(file, problem, f"Choose one of {names} with --column {role}=HEADER", line)


class FileQuestion(InputError):
    """The folder does not settle which file is the policy, or holds the claims; a candidate may be it."""

    def __init__(
        self,
        folder: Path,
        problem: str,
        remedy: str,
        role: "FileRole",
        candidates: Sequence[str],
        inventory: "Sequence[InventoryLine]",
    ) -> None:
        self.role, self.candidates, self.inventory = role, tuple(candidates), inventory
        super().__init__(folder, problem, remedy)


class WriteError(ReviewError):
    """A file could not be written; what was there before is untouched."""

    def __init__(self, file: Path | str, cause: Exception) -> None:
        self.file = str(file)
        reason = getattr(cause, "strerror", None) or str(cause)
        super().__init__(
            f"{file}: could not be written ({reason}). Close any program that has it open, "
            "check the disk's free space and the folder's permissions, then try again."
        )


class Refused(ReviewError):
    """The review does not allow this step now, or not with these values."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""
