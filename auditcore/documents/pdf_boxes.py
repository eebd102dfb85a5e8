"""The pieces of text on a PDF's page, each with its place as the page is read."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from pypdfium2 import raw

from auditcore.documents.layout import Box

_WORD = re.compile(r"[^\s_\x00\x02]+\x02?")  # a rule to write on is no word; 2 is a hyphen that ends a line
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_WIDEST_SPACE = 0.8  # of the type's size; a wider gap parts two columns
_TYPED_SIZE = 12  # points
_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def printed_boxes(layer: Any) -> list[Box]:
    """Runs of words, in the file's order. Asking the library for the text in each place is quadratic."""
    handle, turns = layer.raw, _quarter_turns(layer)
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(layer.count_chars()))
    text = "".join(chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else " " for code in codes)
    runs: list[list[Box]] = []
    first, last, font = raw.FS_RECTF(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    for match in _WORD.finditer(text):
        raw.FPDFText_GetLooseCharBox(handle, match.start(), first)
        raw.FPDFText_GetLooseCharBox(handle, match.end() - 1, last)
        raw.FPDFText_GetFontInfo(handle, match.start(), font, len(font), None)
        word = _box(match[0].replace("\x02", "-"), (first, last), turns)
        if _BOLD_FONT.search(font.value):
            word = word._replace(bold=len(word.text))
        if runs and _follows(word, runs[-1][-1]):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_joined(run) for run in runs]


def typed_boxes(document: Any, page: Any, layer: Any) -> list[Box]:
    """What was filled into a form's fields, typed onto the page or stamped on it."""
    boxes = []
    count = raw.FPDFPage_GetAnnotCount(page)
    turns = _quarter_turns(layer) if count else 0
    for index in range(count):
        annotation, edges = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        lines = [line.strip() for line in _typed_text(document, annotation).splitlines() if line.strip()]
        raw.FPDFAnnot_GetRect(annotation, edges)
        raw.FPDFPage_CloseAnnot(annotation)
        frame = _box("", (edges,), turns)
        for number, line in enumerate(lines):
            middle = frame.middle + (number - (len(lines) - 1) / 2) * _TYPED_SIZE
            right = min(frame.right, frame.left + len(line) * _TYPED_SIZE / 2)
            boxes.append(Box(line, frame.left, right, middle, min(frame.height, 1.5 * _TYPED_SIZE)))
    return boxes


def _typed_text(document: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    stored = partial(raw.FPDFAnnot_GetStringValue, annotation)
    if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        return ""
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _string(partial(stored, b"Contents"))
    if kind == raw.FPDF_ANNOT_STAMP:
        return _string(partial(stored, b"Contents")) or _string(partial(stored, b"Subj"))
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    if not document.formenv:  # the fields are shown even where the file does not list them as a form
        return _string(partial(stored, b"V")) if _string(partial(stored, b"FT")) in ("Tx", "Ch") else ""
    is_text = raw.FPDFAnnot_GetFormFieldType(document.formenv, annotation) in _TEXT_FIELDS
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, document.formenv, annotation)) if is_text else ""


def _string(fill: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(size := fill(None, 0))
    fill(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _quarter_turns(layer: Any) -> int:
    """How most of the text is turned, clockwise, from a sample of its characters."""
    count = layer.count_chars()
    printed = (at for at in range(0, count, count // 50 + 1) if not raw.FPDFText_IsGenerated(layer, at))
    turns = Counter(round(raw.FPDFText_GetCharAngle(layer, at) / (math.pi / 2)) % 4 for at in printed)
    return max(turns, key=turns.__getitem__, default=0)


def _box(text: str, rectangles: tuple[Any, ...], turns: int) -> Box:
    across = [edge for each in rectangles for edge in (each.left, each.right)]
    down = [-edge for each in rectangles for edge in (each.top, each.bottom)]
    for _ in range(turns):
        across, down = down, [-edge for edge in across]
    return Box(text, min(across), max(across), (min(down) + max(down)) / 2, max(down) - min(down))


def _follows(word: Box, before: Box) -> bool:
    is_level = abs(word.middle - before.middle) < before.height / 2
    return is_level and -before.height / 2 < word.left - before.right < _WIDEST_SPACE * before.height


def _joined(words: list[Box]) -> Box:
    text = " ".join(word.text for word in words)
    plain_from = next((at for at, word in enumerate(words) if not word.bold), len(words))
    bold = len(" ".join(word.text for word in words[:plain_from]))
    longest = max(words, key=lambda word: len(word.text))  # not a bullet or a footnote's mark
    return Box(text, words[0].left, words[-1].right, longest.middle, longest.height, bold=bold)
