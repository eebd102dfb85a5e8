"""Tell a file's format, and get the best reading of it. Each format's library is imported on first use."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from auditcore.model.receipts import Problem, Receipt, Source
from auditcore.receipts.facts import read_receipt
from auditcore.receipts.limits import NoText, check_length
from auditcore.text.decoding import decode
from auditcore.text.money import ZERO

_PICTURE_MARKS = (b"\xff\xd8\xff", b"\x89PNG", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_PICTURES = frozenset({"jpg", "jpeg", "png", "gif", "tif", "tiff", "bmp", "webp"})
_OTHER_FORMATS = frozenset({
    "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "rtf", "pages", "msg", "zip", "heic", "heif",
    "avif", "svg", "xps", "pkpass",
})  # fmt: skip
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_MOST_ATTACHED = 20
_DEEPEST = 3  # a file within a message within a message
_SMALLEST_PHOTO = 8_000  # bytes; smaller pictures in a message are logos


class Reading(NamedTuple):
    text: str
    source: Source
    receipt: Receipt


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_bytes(data: bytes, name: str, ocr: bool, depth: int = 0) -> Reading:
    """The content decides the format where it can, since files are often misnamed."""
    suffix = name.rpartition(".")[2].lower()
    try:
        if not data:
            raise NoText("invalid", "the file is empty")
        if data.startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in data[:1024]):
            return _pdf(data, ocr)
        if data.startswith(_PICTURE_MARKS) or (suffix in _PICTURES and data.startswith((b"RIFF", b"BM"))):
            return _picture(data, ocr)
        if suffix in _OTHER_FORMATS or data[4:8] == b"ftyp":
            raise NoText("unread", "this program does not read this kind of file")
        if suffix in ("eml", "mht", "mhtml") or data.startswith((b"MIME-Version:", b"Delivered-To:")):
            return _mail(data, ocr, depth)
        if suffix in ("html", "htm") or data[:14].lower().startswith((b"<!doctype html", b"<html")):
            return _html(data, ocr, depth)
        return _plain(data, suffix)
    except NoText as failure:
        return Reading("", failure.source, Receipt(problem=failure.problem))


def _read(text: str, source: Source) -> Reading:
    check_length(len(text), source)
    is_picture = source in ("ocr", "scanner")
    receipt = read_receipt(text, misread=is_picture)
    if is_picture and receipt.problem and receipt.problem.kind != "unread":
        # The fault may be in the reading, so it is not put to the employee.
        reason = (
            receipt.problem.reason if receipt.problem.line else "no amount could be read from the picture"
        )
        receipt = receipt._replace(problem=Problem("unread", reason, receipt.problem.line))
    return Reading(text if text.endswith("\n") or not text else text + "\n", source, receipt)


def _plain(data: bytes, suffix: str) -> Reading:
    text = decode(data)
    start = text[:2000]
    is_binary = not start.replace("\n", "").isprintable() and len(_CONTROL.findall(start)) > len(start) / 20
    if is_binary and suffix not in ("txt", "md", "pdf", *_PICTURES):
        raise NoText("unread", "this program does not read this kind of file")
    if is_binary:
        raise NoText("invalid", "the file is corrupt")
    reading = _read(text, "text")
    if not reading.receipt.total and (suffix == "pdf" or suffix in _PICTURES):
        raise NoText("invalid", "the file is corrupt")
    return reading


def _picture(data: bytes, now: bool) -> Reading:
    from auditcore.receipts import ocr

    return _read(*ocr.read_pictures(digest_of(data), lambda: ocr.frames(data), now=now))


def _pdf(data: bytes, now: bool) -> Reading:
    from auditcore.receipts import ocr, pdf

    layer = _read(*pdf.text_layer(data))
    if layer.receipt.problem and layer.receipt.problem.kind == "unread" and layer.source == "pdf":
        layer = _best((layer, _read(pdf.text_by_position(data), "pdf")))
    problem = layer.receipt.problem
    may_be_in_picture = problem is not None and problem.kind == "no amount" and b"/Image" in data
    if layer.source != "scanner" and not may_be_in_picture:
        return layer
    try:
        ours = _read(*ocr.read_pictures(digest_of(data), lambda: pdf.pictures(data), now=now))
    except NoText as failure:
        if failure.problem.kind == "pending" or not layer.receipt.total:
            return Reading(layer.text, "scanner", Receipt(problem=failure.problem))
        return layer
    return _best((ours, layer))  # our own reading is right more often than a scanner's


def _mail(data: bytes, ocr: bool, depth: int) -> Reading:
    from auditcore.receipts.mail import read_mail

    mail = read_mail(data)
    body = _best(_read(f"{mail.headers}\n{text}".lstrip("\n"), "mail") for text in mail.bodies)
    return _with_attached(body, mail.files, ocr, depth)


def _html(data: bytes, ocr: bool, depth: int) -> Reading:
    from auditcore.receipts import markup

    page = markup.decode_html(data)
    body = _read(markup.visible_text(page), "html")
    return _with_attached(body, [("", file) for file in markup.embedded_files(page)], ocr, depth)


def _with_attached(body: Reading, files: list[tuple[str, bytes]], ocr: bool, depth: int) -> Reading:
    """An attached receipt counts for more than the note that came with it.

    The best reading leads, so that its line numbers hold, and the other texts follow it.
    """
    if depth >= _DEEPEST:
        return body
    documents = [(name, data) for name, data in files if not data.startswith(_PICTURE_MARKS)]
    photos = [(n, d) for n, d in files if d.startswith(_PICTURE_MARKS) and len(d) >= _SMALLEST_PHOTO]
    readings = [read_bytes(data, name, ocr, depth + 1) for name, data in documents[:_MOST_ATTACHED]]
    if not any(reading.receipt.total for reading in (body, *readings)) or (photos and len(body.text) < 600):
        readings += [read_bytes(data, name, ocr, depth + 1) for name, data in photos[:_MOST_ATTACHED]]
    if not readings:
        return body
    best = _best((*readings, body))
    totals = {r.receipt.total.amount: r.receipt.total for r in readings if r.receipt.total}
    receipt = best.receipt
    if len(totals) > 1:
        candidates = [total._replace(line=1) for total in totals.values()]
        candidates.append(candidates[0]._replace(amount=sum(totals, ZERO)))
        problem = Problem("unread", "several receipts are attached, with different totals")
        receipt = receipt._replace(total=None, other_totals=tuple(candidates), problem=problem)
    texts = [best.text] + [other.text for other in (body, *readings) if other is not best and other.text]
    check_length(sum(map(len, texts)), body.source)
    source = best.source if best.source in ("ocr", "scanner") else body.source
    return Reading("\f\n".join(texts), source, receipt)


def _best(readings: Iterable[Reading]) -> Reading:
    """The first that waits for OCR, else the first with a total, else the one that tells most."""

    def rank(reading: Reading) -> int:
        problem = reading.receipt.problem
        if not problem:
            return 1
        if problem.kind == "invalid" and problem.line:  # void or declined, in so many words
            return 2
        return {"pending": 0, "unread": 3, "no amount": 4, "invalid": 5}[problem.kind]

    return min(readings, key=rank)
