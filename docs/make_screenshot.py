"""Writes docs/screenshot.svg from the running screen: python docs/make_screenshot.py"""

import asyncio
import re
import tempfile
from pathlib import Path

from auditcore.review.session import Options
from auditcore.sample import set_up_demo
from tui.app import ReviewApp


async def picture(workspace: Path) -> str:
    set_up_demo(workspace)
    app = ReviewApp(workspace, lambda: Options(reviewer="reviewer"))
    async with app.run_test(size=(120, 26)) as pilot:
        while app.job:
            await pilot.pause(0.05)
        # Link the stray scan to its claim, confirm the hotel, and stop on the dinner.
        await pilot.press("j", "j", "j", "l", "enter", "g", "enter")
        await pilot.pause(0.2)
        return app.export_screenshot()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        svg = asyncio.run(picture(Path(scratch) / "March"))
    # Without the web fonts, so that showing the picture fetches nothing.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)  # some viewers drop leading spaces
    Path(__file__).with_name("screenshot.svg").write_text(svg, encoding="utf-8")
