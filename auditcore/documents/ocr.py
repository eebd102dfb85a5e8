"""Pictures to text, with the optional `ocr` extra. The text is cached by the file's content."""

import contextlib
import hashlib
import importlib.util
import logging
import os
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditcore.cores import cores
from auditcore.documents.document import NoText, PageText
from auditcore.documents.layout import Box, as_lines
from auditcore.folders import cache_folder

if TYPE_CHECKING:
    from PIL.Image import Image

Drawing = Callable[[], "Image"]  # makes one page's picture, once a core is free to read it

LONGEST_SIDE = 2000  # pixels; the engine works no finer
NOT_INSTALLED = "reading a photo or scan needs the OCR extra: install the program again with [ocr]"
_CACHE = "ocr-2"  # a new name whenever the same picture would be read differently
_DETECTED_SIDE = 960  # pixels at which lines are found; they are then read at full size
_LONG_STRIP = 3  # times its width; the lines of such a till roll are too small to find at that size
_LEGIBLE_CONFIDENCE = 0.5
_UPRIGHT_CONFIDENCE = 0.85  # below this the page may be upside down
# The engine releases the interpreter's lock, and one picture a core beats all cores on one picture.
_FREE_CORES = threading.Semaphore(cores())
_LOADING = threading.Lock()


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("rapidocr", "onnxruntime"))


def read_pages(data: bytes, drawings: Callable[[], Sequence[Drawing]], now: bool) -> list[PageText]:
    """The text of the pictures in a file. They are opened only if it is not cached and `now` is set."""
    path = cache_folder() / _CACHE / f"{hashlib.sha256(data).hexdigest()}.txt"
    with contextlib.suppress(OSError, UnicodeError):
        return [PageText(text, "ocr") for text in path.read_text(encoding="utf-8").split("\f")]
    if not is_installed():
        raise NoText("unread", NOT_INSTALLED, "ocr")
    if not now:
        raise NoText("pending", "the picture is waiting to be read", "ocr")
    waiting, step = drawings(), 2 * cores()
    texts: list[str] = []
    with ThreadPoolExecutor(cores()) as pool:
        for start in range(0, len(waiting), step):  # a program that is ending waits for all that is handed in
            texts += pool.map(_read, waiting[start : start + step])
    with contextlib.suppress(OSError):  # without a cache it is only slower
        _save(path, "\f".join(texts))
    return [PageText(text, "ocr") for text in texts]


def _read(draw: Drawing) -> str:
    with _FREE_CORES:
        return _recognise(draw())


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
    is_long = max(picture.size) > _LONG_STRIP * min(picture.size)
    with _LOADING:
        engine = _engine(LONGEST_SIDE if is_long else _DETECTED_SIDE)
    result = engine(picture)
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
def _engine(detected_side: int) -> Any:
    return load_engine({
        "Global.use_cls": False,
        "Global.text_score": 0,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        "Det.limit_type": "max",
        "Det.limit_side_len": detected_side,
        # Each line is read alone and at its own width: padding a price to a long line's width is wasted work.
        "Rec.rec_batch_num": 1,
        "Rec.rec_img_shape": [3, 48, 48],
    })  # fmt: skip


def load_engine(settings: dict[str, object]) -> Any:
    """RapidOCR, silent and offline, with `settings` over its defaults."""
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
    settings = {"Global.log_level": "critical", **settings}
    for step in ("Det", "Cls", "Rec"):
        model = max(models.glob(f"*_{step.lower()}*.onnx"), default=None)
        if not model:
            raise NoText("unread", f"the OCR models are missing; {NOT_INSTALLED}", "ocr")
        settings[f"{step}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=settings)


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
