"""Small files of each format, for the tests and the fuzzer."""

import io
from email.message import EmailMessage

from PIL import Image, ImageDraw, ImageFont

LINES = ["Wren and Anvil", "2026-03-04", "Soup  12.00", "Bread  3.50", "Total  15.50"]
TEXT = "\n".join(LINES) + "\n"


def pdf(placed=None, pages=1):
    """`placed` is (x, y, text) for each piece of text."""
    placed = placed or [(50, 700 - 20 * row, line) for row, line in enumerate(LINES)]
    stream = "".join(f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in placed)
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{4 + page} 0 R" for page in range(pages))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}endstream",
        *[f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R/Resources{font}>>"] * pages,
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def photo(kind="PNG", turn=0):
    image = Image.new("RGB", (520, 400), "white")
    ImageDraw.Draw(image).multiline_text((30, 30), TEXT, "black", ImageFont.load_default(36), spacing=24)
    saved = io.BytesIO()
    image.rotate(turn, expand=True).save(saved, kind)
    return saved.getvalue()


def html():
    rows = "".join(f"<tr><td>{'</td><td>'.join(line.split('  '))}</td></tr>" for line in LINES)
    return f"<html><style>p {{ top: 9.99 }}</style><!-- Total 99.00 --><table>{rows}</table></html>".encode()


def mail(body, *attached, subtype="plain"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Wren <till@wren.example>", "Your receipt"
    message.set_content(body, subtype=subtype, cte="quoted-printable")
    for number, content in enumerate(attached):
        message.add_attachment(content, "application", "pdf", filename=f"{number}.pdf")
    if attached:
        message.set_boundary("part")
    return message.as_bytes()
