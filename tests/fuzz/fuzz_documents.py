"""Fuzz the readers of each format for crashes, slow inputs and broken promises.

python -m tests.fuzz.fuzz_documents READER [--seconds 600] [--seed 1]
"""

import argparse
import io
import os
import random
import re
import sys
import tempfile
import time
from decimal import Decimal

from PIL import Image

from auditcore.documents import File, NoText, read_document
from auditcore.documents.blocks import as_markdown
from auditcore.receipts.contents import read_contents
from tests.documents import samples
from tests.receipts import samples as receipts

SLOW = 3.0  # CPU seconds for one input, of at most some 100 kB
ITEMS = [("Soup", Decimal("12.00")), ("Bread", Decimal("3.5"))]
PAGE = (
    b"<html><meta charset=latin-1><nav>Home</nav><h2>Meals</h2><ul><li><b>Lunch</b> 12.00<ol><li>x</ol></ul>"
    b"<table><tr><th colspan=2>A<tr><td rowspan=2>B<td><p hidden>1.00<tr><td>Total<br>&euro;15.50</table>"
    b"<pre>a\tb</pre><![if x]><!-- c --><img src='data:image/png;base64,iVBORw0K'><script>1</script>"
)
FORWARD = "Mine\n--- Forwarded message ---\nFrom: Wren <a@b.example>\nSent: 4 March 2026\n\n> Total 15.50\n"
WORD = samples.word_parts(
    samples.paragraph("Meals", "Heading1")
    + samples.paragraph("Wine", "ListBullet")
    + samples.table(["Total", "15.50"]),
    "Wren",
)
FORM = samples.pdf(
    samples.text_at(50, 740, "Wren", 18, "B")
    + samples.lines("• Soup 12.00", "1. Total")
    + samples.text_at(300, 700, "x"),
    samples.lines("Anvil", "2026-03-05", "Total 4.00"),
    page="/Annots[4 0 R 5 0 R]/Rotate 90",
    catalog="/AcroForm<</Fields[4 0 R]>>",
    objects=[
        "<</Subtype/Widget/FT/Tx/T(a)/V(15.50)/Rect[200 670 300 690]>>",
        "<</Subtype/FreeText/Contents(Paid)/Rect[9 9 90 30]>>",
    ],
)


def picture(mode, kind, **options):
    saved = io.BytesIO()
    Image.linear_gradient("L").resize((24, 24)).convert(mode).save(saved, kind, **options)
    return saved.getvalue()


def mutate(chance, data):
    """By bytes, or by words and tags, which leaves more of a text format whole."""
    pieces = (
        re.findall(rb"<[^<>]*>|\w+|.", data, re.DOTALL)
        if chance.random() < 0.6
        else [bytes([b]) for b in data]
    )
    for _ in range(chance.randint(1, 6)):
        at, source = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        new = chance.choice(
            [
                [chance.randbytes(1)],
                pieces[source : source + chance.randint(1, 6)],
                [b"%d" % chance.randint(-9, 9999)],
            ]
        )
        if chance.random() < 0.004:  # a long run shows up work that is not linear
            new *= 100_000 // (len(b"".join(new)) + 1)
        pieces[at : at + chance.choice([0, len(new[:6]), len(new[:6]), 3])] = new
    return b"".join(pieces)


def word_input(chance):
    if chance.random() < 0.3:
        return mutate(chance, samples.packed(WORD))
    name = chance.choice(list(WORD))
    return samples.packed(WORD | {name: mutate(chance, WORD[name].encode())})


def one_of(*files):
    return lambda chance: mutate(chance, chance.choice(files))


INNER = samples.message("a@b.example", "Receipt", receipts.TEXT, header=24)
READERS = {
    "word": ("a.docx", word_input),
    "html": ("a.html", one_of(PAGE, receipts.html())),
    "invoice": ("a.xml", one_of(samples.ubl(ITEMS, 1), samples.cii(ITEMS, 1))),
    "pdf": ("a.pdf", one_of(FORM, receipts.pdf())),
    "outlook": (
        "a.msg",
        one_of(samples.outlook(samples.message("c@d.example", "Fw: x", FORWARD, b"Total 1.00", INNER))),
    ),
    "mail": (
        "a.eml",
        one_of(
            receipts.mail(FORWARD, receipts.mail(receipts.TEXT)), receipts.mail(PAGE.decode(), subtype="html")
        ),
    ),
    "photo": (
        "a.jpg",
        one_of(
            picture("I;16", "PNG"),
            picture("F", "TIFF"),
            picture("CMYK", "JPEG"),
            picture("P", "GIF"),
            picture("LA", "TIFF"),
            picture("RGB", "WEBP"),
        ),
    ),
}


def check(file):
    """Below `read_attachment`, which would turn a crash into a finding."""
    text, _, receipt, parts = read_contents(file, ocr=False)
    assert (receipt.total is None) != (receipt.problem is None)
    assert not receipt.total or receipt.total.line <= text.count("\n")
    assert len(parts) != 1
    try:
        document = read_document(file)
        assert not document.blocks or as_markdown(document.blocks()).endswith("\n")
        assert not document.picture or document.pages or document.picture(0).mode == "RGB"
    except NoText as failure:
        assert failure.problem.reason


def fuzz(reader, seconds, seed):
    name, make = READERS[reader]
    chance, deadline, began = random.Random(seed), time.monotonic() + seconds, time.process_time()
    runs, faults, slowest = 0, 0, 0.0
    while time.monotonic() < deadline and faults < 10:
        file, start = File(name, make(chance)), time.process_time()
        try:
            check(file)
            slowest = max(slowest, time.process_time() - start)
            assert time.process_time() - start < SLOW, "too slow"
        except Exception as error:
            faults += 1
            with tempfile.NamedTemporaryFile(suffix=name, delete=False) as kept:
                kept.write(file.data)
            print(f"input {runs}, kept as {kept.name}: {error!r:.200}", flush=True)
        runs += 1
    used = time.process_time() - began
    print(f"{reader}: {runs} inputs in {used:.0f} CPU seconds, {faults} faults, slowest {slowest:.2f} s")
    return faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["EXPENSE_REVIEW_CACHE"] = cache
        sys.exit(1 if fuzz(**vars(parser.parse_args())) else 0)
