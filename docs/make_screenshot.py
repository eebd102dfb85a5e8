"""Writes the manual's pictures from the running screen: python docs/make_screenshot.py"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from auditcore.review.session import Options
from auditcore.sample import set_up_demo
from tui.app import ReviewApp

# The sample's month from start to finish: each picture, and the keys that lead to it from the one before.
WALK = {
    "pictures/files.svg": ["F", "j", "j"],
    "pictures/policy.svg": ["escape", "p"],
    "pictures/question.svg": ["escape", "3"],
    "screenshot.svg": ["enter", "enter"],
    "pictures/bulk.svg": ["g", "j", "2", "m", "enter"],
    "pictures/export.svg": ["enter", "x", "2"],
    "pictures/pay.svg": ["enter", "P"],
    "pictures/history.svg": ["enter", "enter", "enter", "H", "enter", "j"],
}


async def walk(workspace: Path) -> None:
    set_up_demo(workspace)
    app = ReviewApp(workspace, lambda: Options(reviewer="reviewer"))
    async with app.run_test(size=(120, 30)) as pilot:
        for name, keys in WALK.items():
            await pilot.press(*keys)
            await app.gate.waiting.join()
            await app.gate.settled()
            await pilot.pause(1)
            file = Path(__file__).parent / name
            file.parent.mkdir(exist_ok=True)
            file.write_text(self_contained(app.export_screenshot()), encoding="utf-8")


def self_contained(svg: str) -> str:
    """Without the web fonts, so that showing the picture fetches nothing."""
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)  # some viewers drop leading spaces


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EXPENSE_REVIEW_CONFIG"] = scratch  # the default theme and keys
        asyncio.run(walk(Path(scratch) / "March"))
