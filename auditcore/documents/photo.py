"""Photos and scans. They have no text but what OCR finds."""

import io
import logging
import warnings
from functools import partial
from typing import TYPE_CHECKING

from auditcore.documents import ocr
from auditcore.documents.document import Document, File, NoText
from auditcore.documents.limits import MOST_PAGES, MOST_PIXELS, over_limit

if TYPE_CHECKING:
    from PIL.Image import Image

_FAILURES = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, IndexError, RuntimeError)

# Of odd tags, and of large pictures, which have a limit here. Set once: pictures are opened on many threads.
warnings.filterwarnings("ignore", module=r"PIL\.")
logging.getLogger("PIL").addHandler(logging.NullHandler())


def read(file: File) -> Document:
    return Document(
        [],
        by_ocr=partial(ocr.read_pages, file.data, partial(_pages, file.data)),
        picture=partial(_upright, file.data),
    )


def _pages(data: bytes) -> list[ocr.Drawing]:
    """A photo, or each page of a TIFF."""
    try:
        image = _opened(data)
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except _FAILURES:
        raise _failure(data) from None
    if pages > MOST_PAGES:
        raise over_limit("200 pages", "ocr")
    return [partial(_upright, data, page) for page in range(pages)]


def _opened(data: bytes) -> "Image":
    from PIL import Image

    try:
        if data[4:8] == b"ftyp":
            import pi_heif

            pi_heif.register_heif_opener()
        return Image.open(io.BytesIO(data))
    except ImportError:
        raise NoText("unread", ocr.NOT_INSTALLED, "ocr") from None
    except Image.DecompressionBombError:
        raise over_limit("100 megapixels", "ocr") from None


def _upright(data: bytes, page: int) -> "Image":
    from PIL import Image, ImageOps

    try:
        image = _opened(data)
        if page:
            image.seek(page)
        if image.width * image.height > MOST_PIXELS:
            raise over_limit("100 megapixels", "ocr")
        scale = min(1, ocr.LONGEST_SIDE / max(*image.size, 1))
        image.draft("RGB", (round(image.width * scale) or 1, round(image.height * scale) or 1))
        image = _eight_bits(ImageOps.exif_transpose(image))
        if image.has_transparency_data:  # what is transparent would turn black
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("RGB")
    except _FAILURES:
        raise _failure(data) from None
    image.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE), Image.Resampling.BILINEAR)
    return image


def _eight_bits(image: "Image") -> "Image":
    """Deeper greys are stretched over 0 to 255; a plain conversion clips them all to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    greys = image.convert("F")
    darkest, lightest = greys.getextrema()
    assert isinstance(darkest, float) and isinstance(lightest, float)
    scale = 255 / (lightest - darkest or 1)
    return greys.point(lambda grey: grey * scale - darkest * scale).convert("L")


def _failure(data: bytes) -> NoText:
    """Every good PNG and GIF opens. The other formats have rare variants, which may be good."""
    is_cut_short = data.startswith(b"\xff\xd8") and b"\xff\xd9" not in data[-1024:]
    if is_cut_short or data.startswith((b"\x89PNG", b"GIF")):
        return NoText("invalid", "the picture is corrupt", "ocr")
    return NoText("unread", "the picture is damaged, or of a kind that this program does not open", "ocr")
