"""Bytes to text, as people's editors and spreadsheets save it."""

import re

from auditcore.errors import InputError

WINDOWS_1252 = "cp1252"
# With every code page allowed, chardet garbles short Windows-1252 files.
_EXPECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS_1252)
# A word with a character that is another letter in the Central European or the Turkish code page.
_DOUBTFUL = "".join(
    bytes([byte]).decode(WINDOWS_1252, "ignore")
    for byte in range(128, 256)
    if len({bytes([byte]).decode(page, "ignore") for page in (WINDOWS_1252, "cp1250", "cp1254")} - {""}) > 1
)
_DOUBTFUL_WORD = re.compile(rf"[^\W\d_]{{1,30}}[{_DOUBTFUL}]\w{{0,30}}|[{_DOUBTFUL}][^\W\d_]{{2,30}}")


def decode(data: bytes, code_page: str | None = None) -> str:
    """The text, with every line ending in "\\n". A file that is not Unicode is in `code_page`."""
    return decode_from(data, encoding_of(data, code_page))


def decode_from(data: bytes, encoding: str) -> str:
    text = data.decode(encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes, code_page: str | None = None) -> str:
    """A Unicode encoding, else `code_page`, else Windows-1252."""
    if code_page:
        _check(code_page)
    import chardet

    found = chardet.detect(data, include_encodings=_EXPECTED, max_bytes=len(data) + 1, compat_names=False)
    name = found["encoding"] or WINDOWS_1252
    return code_page or name if name == WINDOWS_1252 else name


def doubtful_word(text: str) -> str | None:
    """A word of a text taken as Windows-1252 that would be spelt otherwise in a neighbouring code page."""
    lines = (line for line in text.split("\n") if not line.isascii())
    return next((found[0] for line in lines if (found := _DOUBTFUL_WORD.search(line))), None)


def _check(code_page: str) -> None:
    try:
        b"text".decode(code_page, errors="replace")
    except (LookupError, ValueError):
        remedy = "Name one such as cp1250 (Central European), cp1251 (Cyrillic) or cp932 (Japanese)"
        raise InputError("--encoding", f'there is no code page "{code_page}"', remedy) from None
