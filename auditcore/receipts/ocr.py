"""Photos and scans to text, with the optional `ocr` extra. Readings are cached by content."""

import contextlib
import importlib.util
import io
import logging
import os
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditcore.folders import cache_folder
from auditcore.receipts.layout import Box, as_lines
from auditcore.receipts.limits import MOST_PAGES, MOST_PIXELS, NoText, Text, over_limit

if TYPE_CHECKING:
    from PIL.Image import Image

_CACHE = "ocr-1"  # a new name whenever the same picture would be read differently
_LONGEST_SIDE = 2000  # pixels; the engine works no finer
_LEGIBLE_CONFIDENCE = 0.5
_UPRIGHT_CONFIDENCE = 0.85  # below this the page may be upside down
_ENGINE_LOCK = threading.Lock()
_NOT_INSTALLED = 'reading a photo or scan needs the OCR extra: pip install "expense-review[ocr]"'


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("rapidocr", "onnxruntime"))


def read_pictures(digest: str, pictures: Callable[[], Iterable["Image"]], *, now: bool) -> Text:
    """The text of a file's pictures. They are opened only if it is not cached and `now` is set."""
    path = cache_folder() / _CACHE / f"{digest}.txt"
    with contextlib.suppress(OSError, UnicodeError):
        return Text(path.read_text(encoding="utf-8"), "ocr")
    if not is_installed():
        raise NoText("unread", _NOT_INSTALLED, "ocr")
    if not now:
        raise NoText("pending", "the picture is waiting to be read", "ocr")
    text = "".join(_recognise(picture) for picture in pictures())
    with contextlib.suppress(OSError):  # without a cache it is only slower
        _save(path, text)
    return Text(text, "ocr")


def frames(data: bytes) -> Iterator["Image"]:
    """A photo the right way up, or each page of a TIFF."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):  # of large pictures, which have a limit here
            image = Image.open(io.BytesIO(data))
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        if pages > MOST_PAGES:
            raise over_limit("200 pages", "ocr")
        for page in range(pages):
            image.seek(page)
            if image.width * image.height > MOST_PIXELS:
                raise over_limit("100 megapixels", "ocr")
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            upright.thumbnail((2 * _LONGEST_SIDE, 2 * _LONGEST_SIDE))
            paper = Image.new("RGB", upright.size, "white")  # what is transparent would turn black
            paper.paste(upright, mask=upright)
            yield paper
    except Image.DecompressionBombError:
        raise over_limit("100 megapixels", "ocr") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise NoText("invalid", "the picture is corrupt", "ocr") from None


def _recognise(picture: "Image") -> str:
    if min(picture.size) < 16 or max(picture.size) > 40 * min(picture.size):
        return ""  # a sliver holds no receipt, and the engine would enlarge it without bound
    boxes, confidence = _boxes(picture)
    standing = sum(box.height > 1.5 * (box.right - box.left) for box in boxes)
    if standing > len(boxes) / 2:  # the page lies on its side
        picture = picture.rotate(90, expand=True)
        boxes, confidence = _boxes(picture)
    if 0 < confidence < _UPRIGHT_CONFIDENCE:
        turned, turned_confidence = _boxes(picture.rotate(180))
        boxes = turned if turned_confidence > confidence else boxes
    return as_lines(boxes)


def _boxes(picture: "Image") -> tuple[list[Box], float]:
    """The pieces of text that are legible, and the engine's mean confidence in all that it found."""
    with _ENGINE_LOCK:
        result = _engine()(picture)
    if not getattr(result, "txts", None):
        return [], 0.0
    boxes = []
    for corners, text, score in zip(result.boxes, result.txts, result.scores, strict=True):
        (left, top_left), (right, top_right), (_, bottom_right), (_, bottom_left) = corners.tolist()
        middle = (top_left + top_right + bottom_right + bottom_left) / 4
        slope = (top_right - top_left) / max(right - left, 1)
        if score >= _LEGIBLE_CONFIDENCE and text.strip():
            boxes.append(Box(text.strip(), left, right, middle, bottom_left - top_left, slope))
    return boxes, sum(result.scores) / len(result.scores)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; otherwise onnxruntime calls out
    logging.getLogger("RapidOCR").disabled = True
    try:
        import onnxruntime
        import rapidocr
    except ImportError as error:
        raise NoText("unread", f"the OCR extra does not load ({error})", "ocr") from None
    onnxruntime.set_default_logger_severity(4)
    # Naming each model's file keeps rapidocr from downloading one.
    models = Path(rapidocr.__file__).with_name("models")
    params: dict[str, object] = {
        "Global.log_level": "critical",
        "Global.use_cls": False,
        "Global.text_score": 0,
    }
    for step in ("Det", "Cls", "Rec"):
        model = max(models.glob(f"*_{step.lower()}*.onnx"), default=None)
        if not model:
            raise NoText("unread", f"the OCR models are missing; {_NOT_INSTALLED}", "ocr")
        params[f"{step}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=params)


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    handle, name = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
