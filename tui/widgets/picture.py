"""A photo or a PDF page, where the terminal can draw one legibly."""

import asyncio
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported
from textual.containers import Container

from auditcore.documents import picture
from tui import look


def can_draw(app: App[Any]) -> bool:
    """The library asks the terminal as it is imported, which it can only while Textual stands aside."""
    is_known = "textual_image.widget" in sys.modules
    with suppress(SuspendNotSupported):
        with nullcontext() if is_known else app.suspend():
            from textual_image import renderable, widget  # noqa: F401
        return renderable.Image in (renderable.SixelImage, renderable.TGPImage)  # half-cells are unreadable
    return False


class Picture(Container):
    file_name = ""

    def show(self, name: str, path: Path) -> None:
        """`name` may end in `#page=2`."""
        if name != self.file_name:
            self.file_name, self.border_title = name, look.text(name.rpartition("/")[2])
            self.app.run_worker(self._load(name, path), group="picture", exclusive=True)

    async def _load(self, name: str, path: Path) -> None:
        from textual.widgets import Static
        from textual_image.widget import Image

        await self.remove_children()  # never the last claim's receipt beside this one
        page = name.rpartition("#page=")[2].partition("-")[0]
        image = await asyncio.to_thread(picture, path, int(page) if page.isdecimal() else 1)
        await self.mount(Image(image) if image else Static("This file holds no picture."))
