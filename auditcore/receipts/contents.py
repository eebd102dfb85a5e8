"""What a file holds: the text that shows its receipt best, and its receipts where it has several."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from auditcore.documents import Document, File, NoText, PageText, check_length, format_of, read_document
from auditcore.model.receipts import Problem, Receipt, Source
from auditcore.receipts.facts import read_receipt
from auditcore.receipts.splitting import are_two_sales, as_several, page_runs

_MOST_ENCLOSED = 200
_DEEPEST = 4  # a file within a message within a message
_SMALLEST_SCAN, _LARGEST_LOGO, _LARGEST_BANNER = 2_000, 8_000, 100_000  # bytes
_WAITING, _READ, _VOID, _UNREAD, _NO_AMOUNT, _INVALID = range(6)  # the first tells most
_LONGEST_COVER_NOTE = 600  # characters
_FROM_PICTURES = ("ocr", "scanner")
_COLUMN_OF_FIGURES = re.compile(r"(?m)(?:^[^\w\n]{0,3}[0-9][0-9., ]{0,12}[.,][0-9]{2}[^\w\n]{0,3}$\n?){2}")


class Contents(NamedTuple):
    text: str  # what follows a form feed came with the receipt
    source: Source
    receipt: Receipt
    parts: tuple[tuple[str, "Contents"], ...] = ()  # each with its place, such as "#page=2"


def read_contents(file: File | Document, ocr: bool, depth: int = 0) -> Contents:
    try:
        document = _opened(file) if isinstance(file, File) else file
        own = _own(document, ocr)
        if document.note:
            own = own._replace(text=f"{own.text}\f\n{document.note}")
        is_stray_text = own.source == "text" and not own.receipt.total
        if is_stray_text and isinstance(file, File) and file.is_named_as_picture:
            raise NoText("invalid", "the file is corrupt")
        return _with_enclosed(own, document, ocr, depth) if document.enclosed and depth < _DEEPEST else own
    except NoText as failure:
        return Contents("", failure.source, Receipt(problem=failure.problem))


def _opened(file: File) -> Document:
    if not file.data:
        raise NoText("invalid", "the file is empty")
    return read_document(file)


def _own(document: Document, ocr: bool) -> Contents:
    """From the document's own pages, without what it encloses."""
    if not document.pages and document.by_ocr:
        return _of_pages(document.by_ocr(ocr))
    found = _of_pages(document.pages)
    if document.other_form and found.source != "scanner" and not found.parts:
        found = _better_form(found, document.other_form)
    shows_no_amount = found.receipt.problem is not None and found.receipt.problem.kind == "no amount"
    if not document.by_ocr or not (found.source == "scanner" or shows_no_amount):
        return found
    try:
        seen = _of_pages(document.by_ocr(ocr))
    except NoText as failure:
        has_stand_in = found.receipt.total or found.parts or found.source != "scanner"
        is_waiting = failure.problem.kind == "pending"
        if is_waiting or not has_stand_in:
            return Contents(found.text, "scanner", Receipt(problem=failure.problem))
        return found
    if found.source != "scanner":
        return seen if seen.receipt.total or seen.receipt.other_totals else found
    # Our own reading is right more often than a scanner's, and a caption's figure is no receipt's total.
    is_caption = len(found.text) < len(seen.text) / 2
    return seen if is_caption else _best((seen, found))


def _better_form(found: Contents, other_form: Callable[[], list[PageText]]) -> Contents:
    if not found.receipt.total:
        return _best((found, _of_pages(other_form())))
    if found.source != "pdf" or not _COLUMN_OF_FIGURES.search(found.text):
        return found
    # The file stores its figures apart from their labels, so its order may pair them wrongly.
    placed = _of_pages(other_form())
    return (
        placed
        if placed.receipt.total and placed.receipt.total.amount != found.receipt.total.amount
        else found
    )


def _of_pages(pages: list[PageText]) -> Contents:
    if len(pages) == 1:
        return _of_text(*pages[0])
    whole = _joined(pages)
    runs = page_runs([_of_text(*page) for page in pages])
    if len(runs) < 2:
        return whole
    places = (f"#page={run.start + 1}" + (f"-{run.stop}" if len(run) > 1 else "") for run in runs)
    parts = [_joined(pages[run.start : run.stop]) for run in runs]
    return _several(whole, list(zip(places, parts, strict=True)))


def _joined(pages: list[PageText]) -> Contents:
    source = next((page.source for page in pages if page.source in _FROM_PICTURES), None)
    return _of_text("".join(page.text for page in pages), source or (pages[0].source if pages else "pdf"))


def _of_text(text: str, source: Source) -> Contents:
    check_length(len(text), source)
    is_picture = source in _FROM_PICTURES
    receipt = read_receipt(text, misread=is_picture)
    if is_picture and (problem := receipt.problem) and problem.kind != "unread":
        # The fault may be in the reading, so it is not put to the employee.
        reason = problem.reason if problem.line else "no amount could be read from the picture"
        receipt = receipt._replace(problem=Problem("unread", reason, problem.line))
    return Contents(text if text.endswith("\n") or not text else text + "\n", source, receipt)


def _with_enclosed(body: Contents, document: Document, ocr: bool, depth: int) -> Contents:
    """An enclosed receipt counts for more than the note that came with it.

    The best text leads, so that its line numbers hold, and the others follow it.
    """
    enclosed = _enclosed(body, document, ocr, depth)
    if not enclosed:
        return body
    enclosed_first = [*sorted(enclosed, key=lambda each: each.receipt.tip is None), body]  # slip, then bill
    best = _best(enclosed_first)
    if problem := _hidden_receipt(best, body, enclosed):
        figures = (*filter(None, [body.receipt.total]), *body.receipt.other_totals)
        best = body = body._replace(
            receipt=body.receipt._replace(total=None, other_totals=figures, problem=problem)
        )
    texts = [best.text] + [other.text for other in (body, *enclosed) if other is not best and other.text]
    check_length(sum(map(len, texts)), body.source)
    source = best.source if best.source in _FROM_PICTURES else body.source
    whole = Contents("\f\n".join(texts), source, best.receipt)
    sales: list[Contents] = []
    for each in (part for file in enclosed for part in [part for _, part in file.parts] or [file]):
        if each.receipt.total and all(are_two_sales(each, other) for other in sales):
            sales.append(each)
    if len(sales) < 2 or _rank(best) == _WAITING:
        return whole
    return _several(whole, [(f"#part={number}", sale) for number, sale in enumerate(sales, 1)])


def _hidden_receipt(best: Contents, body: Contents, enclosed: list[Contents]) -> Problem | None:
    """Why a file that may be the receipt was not read. A note's own figure must then cut nothing."""
    unread = [each.receipt.problem for each in enclosed if _rank(each) in (_WAITING, _UNREAD)]
    if not unread:
        return None
    if best is body:
        is_note = len(body.text) < _LONGEST_COVER_NOTE and not (body.receipt.number or body.receipt.subtotal)
        problem = unread[0] if is_note and body.receipt.total else None
    else:
        problem = None if best.receipt.other_totals or best.source == "mail" else best.receipt.problem
    return problem._replace(line=None) if problem and problem.kind in ("pending", "unread") else None


def _enclosed(body: Contents, document: Document, ocr: bool, depth: int) -> list[Contents]:
    """Photos are read only where they may be the receipt: most are logos, and each takes a second."""
    photos: list[File] = []
    found = []
    for each in document.enclosed[:_MOST_ENCLOSED]:
        if isinstance(each, File) and format_of(each.data, each.name) == "photo":
            photos.append(each)
        else:
            found.append(read_contents(each, ocr, depth + 1))
    smallest = _LARGEST_LOGO if len(body.text) < _LONGEST_COVER_NOTE else _LARGEST_BANNER
    if not any(each.receipt.total for each in (body, *found)):
        smallest = _SMALLEST_SCAN
    return found + [read_contents(each, ocr, depth + 1) for each in photos if len(each.data) >= smallest]


def _several(whole: Contents, parts: list[tuple[str, Contents]]) -> Contents:
    receipt = as_several(whole.receipt, [part.receipt for _, part in parts])
    return whole._replace(receipt=receipt, parts=tuple(parts))


def _best(candidates: Iterable[Contents]) -> Contents:
    return min(candidates, key=_rank)


def _rank(contents: Contents) -> int:
    problem = contents.receipt.problem
    if not problem or contents.parts:
        return _READ
    if problem.kind == "invalid" and problem.line:  # void or declined, in so many words
        return _VOID
    return {"pending": _WAITING, "unread": _UNREAD, "no amount": _NO_AMOUNT, "invalid": _INVALID}[
        problem.kind
    ]
