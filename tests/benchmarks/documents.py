"""Reading photos, and a PDF of one vast page."""

import io
import os
import random
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

from auditcore.documents import ocr
from auditcore.receipts import read_attachment, read_attachments
from tests.documents import samples

PHOTOS = 16
LINES = 30_000
WARES = ["Tomato soup", "Rye bread", "Sparkling water", "Printer paper A4", "Batteries", "Flat white"]


def photo(chance) -> tuple[bytes, str]:
    """A till receipt of some 25 lines, a little askew, at the size that a phone's mail program sends."""
    prices = [(chance.choice(WARES), chance.randrange(100, 3000)) for _ in range(chance.randint(12, 20))]
    total = f"{sum(cents for _, cents in prices) / 100:.2f}"
    rows = [("Wren and Anvil", ""), ("12 Quay Street, Leith", ""), ("2026-03-04 12:41", "Till 2")]
    rows += [(name, f"{cents / 100:.2f}") for name, cents in prices]
    rows += [("Total", total), ("Visa", total), ("Thank you, and please come again", "")]
    image = Image.new("RGB", (1200, 1600), "#eeeae0")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(40)
    for number, (left, right) in enumerate(rows):
        draw.text((200, 80 + 55 * number), left, "#222", font)
        draw.text((1000, 80 + 55 * number), right, "#222", font, anchor="ra")
    saved = io.BytesIO()
    image.rotate(chance.uniform(-2, 2), Image.Resampling.BILINEAR, fillcolor="#886").save(saved, "JPEG")
    return saved.getvalue(), total


def photo_seconds(seed: int, repeats: int) -> tuple[float, float]:
    """Ours with an empty cache, and RapidOCR's defaults one photo after another. Both engines are loaded."""
    chance, engine = random.Random(seed), ocr.load_engine({})
    with tempfile.TemporaryDirectory() as scratch:
        totals = {}
        for number in range(PHOTOS):
            path = Path(scratch, f"{number}.jpg")
            content, totals[str(path)] = photo(chance)
            path.write_bytes(content)

        def ours(paths):
            with mock.patch.dict(os.environ, EXPENSE_REVIEW_CACHE=tempfile.mkdtemp(dir=scratch)):
                read = read_attachments({path: path for path in paths})
            assert all(str(read[path].receipt.total.amount) == totals[path] for path in paths)

        def defaults(paths):
            assert all(engine(path).txts for path in paths)

        for way in (ours, defaults):
            way(list(totals)[:1])
        runs = [[_seconds(way, totals) for way in (ours, defaults)] for _ in range(repeats)]
    return median(run[0] for run in runs), median(run[1] for run in runs)


def page_seconds(lines: int, repeats: int) -> float:
    """One page with a column of labels stored before its column of figures, so that it is read both ways."""
    labels = (samples.text_at(50, 20 + 14 * row, f"Ware {row}") for row in range(lines))
    figures = (samples.text_at(300, 20 + 14 * row, "1.00") for row in range(lines))
    content = samples.pdf("".join((*labels, *figures)), page=f"/MediaBox[0 0 600 {40 + 14 * lines}]")
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "page.pdf")).write_bytes(content)

        def read(path):
            assert read_attachment(path, path.name, ocr=False).text.count("1.00") == lines

        return median(_seconds(read, path) for _ in range(repeats))


def _seconds(work, argument) -> float:
    start = time.perf_counter()
    work(argument)
    return time.perf_counter() - start
