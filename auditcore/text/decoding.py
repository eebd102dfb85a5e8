"""Bytes to text, as people's editors and spreadsheets save it."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """Decode by the byte-order mark, else as UTF-8, else as Windows-1252; every line ends in "\\n".

    Guessing libraries garble short Windows-1252 receipts, so the order is fixed.
    """
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        encoding = _encoding(data)
        is_utf8 = encoding.startswith("utf-8")
        text = _not_quite_utf8(data) if is_utf8 else data.decode(encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _not_quite_utf8(data: bytes) -> str:
    """Windows-1252, unless it is mostly UTF-8: a line pasted in from elsewhere must not garble the rest."""
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode("utf-8", errors="surrogateescape")
    if len(data) - len(text) > len(_STRAY_BYTE.findall(text)):
        return text.translate(_STRAY_BYTES)
    return data.decode("cp1252", errors="replace")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400]
    if b"\0" in start:  # UTF-16 without a mark: Latin letters leave every other byte zero
        even, odd = start[0::2].count(0), start[1::2].count(0)
        if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20:
            return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
