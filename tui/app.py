"""The reviewer's screen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tui.screens.opening import Opening
from tui.shell import Shell

if TYPE_CHECKING:
    from auditcore.review.session import Options


class ReviewApp(Shell):
    CSS_PATH = "app.tcss"

    def __init__(self, workspace: Path, options: Callable[[], Options]) -> None:
        """`options` is called after the first paint, which so waits for none of the library."""
        super().__init__()
        self.opening = Opening(workspace, options)

    def get_default_screen(self) -> Opening:
        return self.opening

    def on_unmount(self) -> None:
        if self.opening.review:
            self.opening.review.session.release_lock()
